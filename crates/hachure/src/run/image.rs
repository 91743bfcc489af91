//! Images and samplers, as the host gives and gets them.

use interp::Texture;
use ir::ImageType;

/// Texels of four floats, row after row from the top, and layer after layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    size: [u32; 3],
    texels: Vec<[f32; 4]>,
}

impl Image {
    /// An image with what `texel` gives for each x, y and layer. The layers are also the slices of a 3D image, or the
    /// faces of cubes, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub fn from_fn(size: [u32; 3], texel: impl FnMut([u32; 3]) -> [f32; 4]) -> Self {
        let [width, height, layers] = size;
        let places = (0..layers).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
        Self { size, texels: places.map(texel).collect() }
    }

    /// The width, the height and the number of layers.
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    /// All the texels.
    pub fn texels(&self) -> &[[f32; 4]] {
        &self.texels
    }

    /// The texel at an x, a y and a layer, if that is inside.
    pub fn texel(&self, at: [u32; 3]) -> Option<[f32; 4]> {
        let ([x, y, z], [width, height, layers]) = (at.map(|it| it as usize), self.size.map(|it| it as usize));
        (x < width && y < height && z < layers).then(|| self.texels[(z * height + y) * width + x])
    }

    pub(super) fn to_texture(&self, image: ImageType) -> base::Result<Texture> {
        let texture = Texture::new(image, self.size)?;
        texture.paint(0..1, &mut |at, channel| self.texel(at).unwrap_or_default()[channel].into());
        texture.make_levels();
        Ok(texture)
    }

    pub(super) fn from_texture(texture: &Texture) -> Self {
        Self::from_fn(texture.size(0), |at| {
            let offset = texture.locate(at.map(i64::from), 0, 0).unwrap_or(0);
            texture.read(offset).0.map(|channel| channel as f32)
        })
    }
}

/// How an image is sampled. The default is linear, repeats, and compares with less-or-equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampler {
    /// Within a level, and between levels.
    pub filter: Filter,
    /// On every axis.
    pub address: Address,
    /// For depth.
    pub comparison: Comparison,
}

/// How texels are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Not at all.
    Nearest,
    /// By their distance.
    #[default]
    Linear,
}

/// What lies beyond the edge of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Address {
    /// The image again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The texel at the edge.
    Clamp,
    /// Transparent black.
    Border,
}

/// How the reference must compare with the texel to pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comparison {
    /// `<`.
    Less,
    /// `<=`.
    #[default]
    LessEqual,
    /// `==`.
    Equal,
    /// `!=`.
    NotEqual,
    /// `>=`.
    GreaterEqual,
    /// `>`.
    Greater,
}

impl Sampler {
    pub(super) fn lower(self) -> interp::Sampler {
        interp::Sampler {
            filter: match self.filter {
                Filter::Nearest => interp::Filter::Nearest,
                Filter::Linear => interp::Filter::Linear,
            },
            address: match self.address {
                Address::Repeat => interp::Address::Repeat,
                Address::Mirror => interp::Address::Mirror,
                Address::Clamp => interp::Address::Clamp,
                Address::Border => interp::Address::Border,
            },
            passes: match self.comparison {
                Comparison::Less => [true, false, false],
                Comparison::LessEqual => [true, true, false],
                Comparison::Equal => [false, true, false],
                Comparison::NotEqual => [true, false, true],
                Comparison::GreaterEqual => [false, true, true],
                Comparison::Greater => [false, false, true],
            },
        }
    }
}
