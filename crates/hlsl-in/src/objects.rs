//! The built-in object types: textures, samplers, buffers, streams and patches.

use ir::{Dim, RegisterClass, ResourceKind};

use crate::Options;

/// What the checker needs to know of a class of objects. Several classes may be of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Texture(Texture),
    Sampler,
    ComparisonSampler,
    Structured(Buffer),
    ByteAddress(Buffer),
    ConstantBuffer,
    TextureBuffer,
    InputPatch,
    OutputPatch,
    Stream(ir::ExecutionMode),
    AccelerationStructure,
    RayQuery,
    BufferPointer,
    /// A descriptor heap, and an element of one before its use gives it a type.
    Heap,
    HeapElement,
    /// `texture.mips` or `texture.sample`, and the same after its first index.
    Slices,
    Slice,
    /// The types of inline SPIR-V.
    Spirv,
    IntegralConstant,
    Literal,
}

/// A typed `Buffer` and a subpass input count as textures too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    pub dim: Dim,
    pub traits: Traits,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u8 {
        const ARRAY = 1;
        const MULTISAMPLED = 2;
        const WRITABLE = 4;
        const ORDERED = 8;
        /// It has a sampler of its own.
        const COMBINED = 16;
    }
}

/// What can be done with a structured or a byte address buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffer {
    ReadOnly,
    Writable,
    Ordered,
    Append,
    Consume,
}

const fn texture(dim: Dim, traits: u8) -> Kind {
    Kind::Texture(Texture { dim, traits: Traits::from_bits_retain(traits) })
}

/// The bits of [`Traits`], which can be combined in a constant.
const ARRAY: u8 = Traits::ARRAY.bits();
const MS: u8 = Traits::MULTISAMPLED.bits();
const RW: u8 = Traits::WRITABLE.bits();
const ORDERED: u8 = RW | Traits::ORDERED.bits();
const COMBINED: u8 = Traits::COMBINED.bits();

/// An object's class is its place in this table. Names that no source can spell have a space in them.
pub static CLASSES: &[(&str, Kind)] = &[
    ("Texture1D", texture(Dim::Dim1D, 0)),
    ("Texture1DArray", texture(Dim::Dim1D, ARRAY)),
    ("Texture2D", texture(Dim::Dim2D, 0)),
    ("Texture2DArray", texture(Dim::Dim2D, ARRAY)),
    ("Texture2DMS", texture(Dim::Dim2D, MS)),
    ("Texture2DMSArray", texture(Dim::Dim2D, MS | ARRAY)),
    ("Texture3D", texture(Dim::Dim3D, 0)),
    ("TextureCube", texture(Dim::Cube, 0)),
    ("TextureCubeArray", texture(Dim::Cube, ARRAY)),
    ("Buffer", texture(Dim::Buffer, 0)),
    ("RWTexture1D", texture(Dim::Dim1D, RW)),
    ("RWTexture1DArray", texture(Dim::Dim1D, RW | ARRAY)),
    ("RWTexture2D", texture(Dim::Dim2D, RW)),
    ("RWTexture2DArray", texture(Dim::Dim2D, RW | ARRAY)),
    ("RWTexture2DMS", texture(Dim::Dim2D, RW | MS)),
    ("RWTexture2DMSArray", texture(Dim::Dim2D, RW | MS | ARRAY)),
    ("RWTexture3D", texture(Dim::Dim3D, RW)),
    ("RWBuffer", texture(Dim::Buffer, RW)),
    ("RasterizerOrderedTexture1D", texture(Dim::Dim1D, ORDERED)),
    ("RasterizerOrderedTexture1DArray", texture(Dim::Dim1D, ORDERED | ARRAY)),
    ("RasterizerOrderedTexture2D", texture(Dim::Dim2D, ORDERED)),
    ("RasterizerOrderedTexture2DArray", texture(Dim::Dim2D, ORDERED | ARRAY)),
    ("RasterizerOrderedTexture3D", texture(Dim::Dim3D, ORDERED)),
    ("RasterizerOrderedBuffer", texture(Dim::Buffer, ORDERED)),
    ("SubpassInput", texture(Dim::SubpassData, 0)),
    ("SubpassInputMS", texture(Dim::SubpassData, MS)),
    ("SampledTexture1D", texture(Dim::Dim1D, COMBINED)),
    ("SampledTexture1DArray", texture(Dim::Dim1D, COMBINED | ARRAY)),
    ("SampledTexture2D", texture(Dim::Dim2D, COMBINED)),
    ("SampledTexture2DArray", texture(Dim::Dim2D, COMBINED | ARRAY)),
    ("SampledTexture2DMS", texture(Dim::Dim2D, COMBINED | MS)),
    ("SampledTexture2DMSArray", texture(Dim::Dim2D, COMBINED | MS | ARRAY)),
    ("SampledTexture3D", texture(Dim::Dim3D, COMBINED)),
    ("SampledTextureCUBE", texture(Dim::Cube, COMBINED)),
    ("SampledTextureCUBEArray", texture(Dim::Cube, COMBINED | ARRAY)),
    ("sampler1D", texture(Dim::Dim1D, COMBINED)),
    ("sampler2D", texture(Dim::Dim2D, COMBINED)),
    ("sampler3D", texture(Dim::Dim3D, COMBINED)),
    ("samplerCUBE", texture(Dim::Cube, COMBINED)),
    ("SamplerState", Kind::Sampler),
    ("SamplerComparisonState", Kind::ComparisonSampler),
    ("StructuredBuffer", Kind::Structured(Buffer::ReadOnly)),
    ("RWStructuredBuffer", Kind::Structured(Buffer::Writable)),
    ("RasterizerOrderedStructuredBuffer", Kind::Structured(Buffer::Ordered)),
    ("AppendStructuredBuffer", Kind::Structured(Buffer::Append)),
    ("ConsumeStructuredBuffer", Kind::Structured(Buffer::Consume)),
    ("ByteAddressBuffer", Kind::ByteAddress(Buffer::ReadOnly)),
    ("RWByteAddressBuffer", Kind::ByteAddress(Buffer::Writable)),
    ("RasterizerOrderedByteAddressBuffer", Kind::ByteAddress(Buffer::Ordered)),
    ("ConstantBuffer", Kind::ConstantBuffer),
    ("TextureBuffer", Kind::TextureBuffer),
    ("InputPatch", Kind::InputPatch),
    ("OutputPatch", Kind::OutputPatch),
    ("PointStream", Kind::Stream(ir::ExecutionMode::OutputPoints)),
    ("LineStream", Kind::Stream(ir::ExecutionMode::OutputLineStrip)),
    ("TriangleStream", Kind::Stream(ir::ExecutionMode::OutputTriangleStrip)),
    ("RaytracingAccelerationStructure", Kind::AccelerationStructure),
    ("RayQuery", Kind::RayQuery),
    ("BufferPointer", Kind::BufferPointer),
    ("descriptor heap", Kind::Heap),
    ("element of a descriptor heap", Kind::HeapElement),
    ("levels of a texture", Kind::Slices),
    ("level of a texture", Kind::Slice),
    ("SpirvType", Kind::Spirv),
    ("SpirvOpaqueType", Kind::Spirv),
    ("integral_constant", Kind::IntegralConstant),
    ("Literal", Kind::Literal),
];

/// What one of Direct3D 9's samplers stands for: a texture with its sampler, or in glslang's dialect just a sampler.
pub fn modern_name<'n>(name: &'n str, options: &Options) -> &'n str {
    match name {
        "sampler" if options.dx9_compatible && options.rules().has_bare_legacy_sampler => "sampler2D",
        "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE"
            if options.dx9_compatible || options.rules().always_has_legacy_samplers =>
        {
            name
        }
        "sampler" | "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE" => "SamplerState",
        _ => name,
    }
}

pub fn class_named(name: &str) -> Option<u32> {
    // The parser asks this of every word. For each first letter, a bit for each length spares most the search.
    const LENGTHS: [u64; 256] = {
        let (mut lengths, mut rest) = ([0; 256], CLASSES);
        while let [(name, _), others @ ..] = rest {
            lengths[name.as_bytes()[0] as usize] |= 1 << name.len();
            rest = others;
        }
        lengths
    };
    if LENGTHS[usize::from(*name.as_bytes().first()?)] >> (name.len() % 64) & 1 == 0 {
        return None;
    }
    CLASSES.iter().position(|&(known, _)| known == name).map(|class| class as u32)
}

/// The first class of that kind.
pub fn class_of(kind: Kind) -> u32 {
    CLASSES.iter().position(|&(_, known)| known == kind).unwrap_or_default() as u32
}

pub fn kind_of(types: &sema::Types, ty: sema::Type) -> Option<Kind> {
    types.as_object(ty).map(|object| CLASSES[object.class as usize].1)
}

impl Texture {
    pub fn has(self, traits: Traits) -> bool {
        self.traits.intersects(traits)
    }

    /// Whether it has levels of detail, and so can be sampled.
    pub fn has_levels(self) -> bool {
        !self.has(Traits::WRITABLE | Traits::MULTISAMPLED) && !matches!(self.dim, Dim::Buffer | Dim::SubpassData)
    }

    /// What `$name` means in the signature of one of its methods.
    pub fn lanes(self, name: u8) -> u32 {
        let image = self.image(ir::Scalar::F32);
        match name {
            b'c' => image.coordinate_lanes(),
            b'd' => image.dimensions(),
            b'l' => image.coordinate_lanes() + u32::from(self.has_levels()),
            b'o' if matches!(image.dim, Dim::Cube | Dim::Buffer) || image.storage => 0,
            b'o' => image.dimensions(),
            b's' => (!self.has(Traits::COMBINED)).into(),
            b'm' => image.multisampled.into(),
            b'y' => (image.size_lanes() > 1).into(),
            _ => (image.size_lanes() > 2).into(),
        }
    }

    /// The IR's type for it, without a format.
    pub fn image(self, scalar: ir::Scalar) -> ir::ImageType {
        ir::ImageType {
            arrayed: self.has(Traits::ARRAY),
            multisampled: self.has(Traits::MULTISAMPLED),
            storage: self.has(Traits::WRITABLE) || self.dim == Dim::SubpassData,
            ..ir::ImageType::new(self.dim, scalar)
        }
    }
}

impl Kind {
    /// The registers in which such a resource goes; `None` if it is no resource.
    pub fn resource_class(self) -> Option<RegisterClass> {
        Some(match self {
            Kind::Texture(texture) if texture.has(Traits::WRITABLE) => RegisterClass::UnorderedAccess,
            Kind::Structured(Buffer::ReadOnly) | Kind::ByteAddress(Buffer::ReadOnly) => RegisterClass::ShaderResource,
            Kind::Texture(_) | Kind::TextureBuffer | Kind::AccelerationStructure => RegisterClass::ShaderResource,
            Kind::Structured(_) | Kind::ByteAddress(_) => RegisterClass::UnorderedAccess,
            Kind::Sampler | Kind::ComparisonSampler => RegisterClass::Sampler,
            Kind::ConstantBuffer => RegisterClass::ConstantBuffer,
            _ => return None,
        })
    }

    /// What the IR calls it, if it is a resource.
    pub fn resource_kind(self) -> Option<ResourceKind> {
        Some(match self {
            Kind::Texture(_) => ResourceKind::Texture,
            Kind::Sampler => ResourceKind::Sampler,
            Kind::ComparisonSampler => ResourceKind::ComparisonSampler,
            Kind::Structured(Buffer::Append) => ResourceKind::Append,
            Kind::Structured(Buffer::Consume) => ResourceKind::Consume,
            Kind::Structured(_) => ResourceKind::Structured,
            Kind::ByteAddress(_) => ResourceKind::ByteAddress,
            Kind::ConstantBuffer => ResourceKind::ConstantBuffer,
            Kind::TextureBuffer => ResourceKind::TextureBuffer,
            Kind::AccelerationStructure => ResourceKind::AccelerationStructure,
            _ => return None,
        })
    }

    /// Whether it is a rasterizer-ordered view.
    pub fn is_ordered(self) -> bool {
        match self {
            Kind::Texture(texture) => texture.has(Traits::ORDERED),
            _ => matches!(self, Kind::Structured(Buffer::Ordered) | Kind::ByteAddress(Buffer::Ordered)),
        }
    }

    /// Whether its name is in the namespace `vk`.
    pub fn is_vulkan(self) -> bool {
        matches!(self, Kind::BufferPointer | Kind::Spirv | Kind::IntegralConstant | Kind::Literal)
    }
}

/// The order of the matrices that are a structured buffer's elements. Its type's `count` is 1 if that is not
/// the default.
pub fn element_order(options: &crate::Options, count: u32) -> ir::MatrixOrder {
    if options.row_major == (count == 1) {
        ir::MatrixOrder::RowMajor
    } else {
        ir::MatrixOrder::ColumnMajor
    }
}
