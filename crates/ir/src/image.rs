//! Image types, and the named operands of the operations on them.

use smallvec::SmallVec;

use crate::{Dim, ImageFormat, Scalar, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    pub dim: Dim,
    /// The scalar type of a texel.
    pub scalar: Scalar,
    pub arrayed: bool,
    pub multisampled: bool,
    /// What the declaration says. Only the uses tell whether an image is compared with.
    pub depth: bool,
    /// Read and written without a sampler. Subpass inputs count as storage.
    pub storage: bool,
    pub format: ImageFormat,
}

impl ImageType {
    /// A plain sampled image.
    pub const fn new(dim: Dim, scalar: Scalar) -> Self {
        let format = ImageFormat::Unknown;
        Self { dim, scalar, arrayed: false, multisampled: false, depth: false, storage: false, format }
    }

    /// The lanes of a sampling coordinate, a gradient or an offset, without the layer.
    pub fn dimensions(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// The lanes of a coordinate, with the layer. A storage cube array counts faces and layers in one lane.
    pub fn coordinate_lanes(self) -> u32 {
        self.dimensions() + u32::from(self.arrayed && !(self.storage && self.dim == Dim::Cube))
    }

    /// The lanes of [`ImageOp::Size`]'s result.
    pub fn size_lanes(self) -> u32 {
        self.dimensions() - u32::from(self.dim == Dim::Cube) + u32::from(self.arrayed)
    }
}

/// WebGPU's names for the formats that it has. SPIR-V has no format for `bgra8unorm`, so `Rgba8` stands twice.
#[rustfmt::skip]
pub const WEBGPU_FORMATS: [(&str, ImageFormat); 40] = {
    use ImageFormat as F;
    [
        ("r8unorm", F::R8), ("r8snorm", F::R8Snorm), ("r8uint", F::R8ui), ("r8sint", F::R8i),
        ("rg8unorm", F::Rg8), ("rg8snorm", F::Rg8Snorm), ("rg8uint", F::Rg8ui), ("rg8sint", F::Rg8i),
        ("rgba8unorm", F::Rgba8), ("rgba8snorm", F::Rgba8Snorm), ("rgba8uint", F::Rgba8ui), ("rgba8sint", F::Rgba8i),
        ("r16unorm", F::R16), ("r16snorm", F::R16Snorm), ("r16uint", F::R16ui), ("r16sint", F::R16i),
        ("rg16unorm", F::Rg16), ("rg16snorm", F::Rg16Snorm), ("rg16uint", F::Rg16ui), ("rg16sint", F::Rg16i),
        ("rgba16unorm", F::Rgba16), ("rgba16snorm", F::Rgba16Snorm),
        ("rgba16uint", F::Rgba16ui), ("rgba16sint", F::Rgba16i),
        ("r16float", F::R16f), ("rg16float", F::Rg16f), ("rgba16float", F::Rgba16f),
        ("r32uint", F::R32ui), ("r32sint", F::R32i), ("r32float", F::R32f),
        ("rg32uint", F::Rg32ui), ("rg32sint", F::Rg32i), ("rg32float", F::Rg32f),
        ("rgba32uint", F::Rgba32ui), ("rgba32sint", F::Rgba32i), ("rgba32float", F::Rgba32f),
        ("bgra8unorm", F::Rgba8), ("rgb10a2uint", F::Rgb10a2ui), ("rgb10a2unorm", F::Rgb10A2),
        ("rg11b10ufloat", F::R11fG11fB10f),
    ]
};

/// A texel is always four lanes of the image's scalar, in results and in [`ImageOp::Write`]; a comparison gives one
/// float. A coordinate has exactly [`ImageType::coordinate_lanes`], and one more if it is projective.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageOp {
    /// Of a combined image. Without `lod` or gradients, the level comes from derivatives.
    Sample,
    /// Of a combined image, with a `component` or a `reference`.
    Gather,
    /// One texel of a sampled image, a storage image or a subpass input, at integer coordinates.
    Read,
    Write,
    /// Integers of either sign; at `lod`, if the image has levels.
    Size,
    Levels,
    Samples,
    /// Of a combined image: the level that would be read, and the unclamped one. The coordinate has no layer.
    Lod,
}

macro_rules! image_operands {
    ($($(#[$meta:meta])* $field:ident $flag:ident = $bit:literal,)*) => {
        bitflags::bitflags! {
            /// Which [`ImageOperands`] follow the image, in the order of these bits.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct ImageMask: u16 {
                $(const $flag = 1 << $bit;)*
                const PROJECTIVE = 1 << 14;
                const SPARSE = 1 << 15;
            }
        }

        /// The operands of an [`Op::Image`](crate::Op::Image) after the first, which is the image.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct ImageOperands {
            $($(#[$meta])* pub $field: Option<Value>,)*
            /// The coordinate and the reference are divided by the coordinate's last lane.
            pub projective: bool,
            /// The result is a struct of a residency code and the texel.
            pub sparse: bool,
        }

        impl ImageOperands {
            pub fn pack(&self, image: Value) -> (ImageMask, SmallVec<[Value; 8]>) {
                let (mut mask, mut values) = (ImageMask::empty(), SmallVec::from_slice(&[image]));
                $(mask.set(ImageMask::$flag, self.$field.is_some());
                values.extend(self.$field);)*
                mask.set(ImageMask::PROJECTIVE, self.projective);
                mask.set(ImageMask::SPARSE, self.sparse);
                (mask, values)
            }

            /// Names the `operands` of an instruction, of which the first is the image.
            pub fn unpack(mask: ImageMask, operands: &[Value]) -> Self {
                let mut rest = operands.iter().copied().skip(1);
                Self {
                    $($field: mask.contains(ImageMask::$flag).then(|| rest.next()).flatten(),)*
                    projective: mask.contains(ImageMask::PROJECTIVE),
                    sparse: mask.contains(ImageMask::SPARSE),
                }
            }
        }
    };
}

image_operands! {
    coordinate COORDINATE = 0,
    /// The depth to compare with.
    reference REFERENCE = 1,
    /// The channel to gather.
    component COMPONENT = 2,
    /// The value to write.
    texel TEXEL = 3,
    bias BIAS = 4,
    /// A float for sampling, else an integer.
    lod LOD = 5,
    ddx DDX = 6,
    ddy DDY = 7,
    offset OFFSET = 8,
    /// A constant array of four offsets, for a gather.
    offsets OFFSETS = 9,
    sample SAMPLE = 10,
    min_lod MIN_LOD = 11,
}

impl ImageMask {
    /// Where the operand `flag` stands among an instruction's operands, if it is present.
    pub fn position(self, flag: ImageMask) -> Option<usize> {
        self.contains(flag)
            .then(|| 1 + (self.bits() & (flag.bits() - 1)).count_ones() as usize)
    }
}
