//! The built-in functions on textures. A row lists parameters by role, and the texture settles their types.

use base::{Result, Span};
use ir::{Access, Builder, Dim, ImageOp, ImageOperands, ImageType, Lanes, Op, Scalar, Stage, Type, Value};

use self::Role::{
    Bias, Channel, Compare, Comparison, Coordinate, Ddx, Ddy, Image, Layer, Level, Lod, Offset, Position, Sample,
    Sampler, Texel,
};
use crate::analysis::uniformity::Rule;
use crate::check::{Checker, Operand, Phase, convert, fail};
use crate::types::{Flavor, Texture, Ty};

/// One overload, or several that differ only in the texture.
pub struct Row {
    pub name: &'static str,
    accepts: fn(Texture) -> bool,
    roles: &'static [Role],
    action: Action,
}

/// What a parameter is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Image,
    Sampler,
    Comparison,
    /// Floats.
    Coordinate,
    /// Integers.
    Position,
    /// Only where the texture is an array.
    Layer,
    /// An integer.
    Level,
    /// A float.
    Lod,
    Sample,
    Bias,
    Compare,
    Channel,
    Ddx,
    Ddy,
    Texel,
    /// May be left out.
    Offset,
}

/// How a call becomes IR.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Plain(ImageOp),
    /// Samples at a level that comes from derivatives.
    Implicit,
    /// Samples level 0.
    BaseLevel,
    /// Samples level 0, no nearer to an edge than half a texel.
    ClampedToEdge,
    Dimensions,
    Layers,
}

/// Whether it has levels, and is none of the special kinds.
fn mipmapped(texture: Texture) -> bool {
    !texture.image.storage && !texture.image.multisampled && texture.flavor != Flavor::External
}

fn filterable(texture: Texture) -> bool {
    mipmapped(texture) && texture.image.scalar == Scalar::F32
}

fn color(texture: Texture) -> bool {
    filterable(texture) && !texture.image.depth
}

fn depth(texture: Texture) -> bool {
    mipmapped(texture) && texture.image.depth
}

fn gatherable(texture: Texture) -> bool {
    mipmapped(texture) && !texture.image.depth && matches!(texture.image.dim, Dim::Dim2D | Dim::Cube)
}

fn loadable_by_level(texture: Texture) -> bool {
    mipmapped(texture) && texture.image.dim != Dim::Cube
}

fn loadable_without_level(texture: Texture) -> bool {
    texture.flavor == Flavor::External || (texture.image.storage && texture.access != Access::WRITE_ONLY)
}

fn writable(texture: Texture) -> bool {
    texture.image.storage && texture.access != Access::READ_ONLY
}

/// Whether it may be sampled with a bias, or with gradients.
fn color_beyond_1d(texture: Texture) -> bool {
    color(texture) && texture.image.dim != Dim::Dim1D
}

/// `texture_2d<f32>` or `texture_external`.
fn plain_2d(texture: Texture) -> bool {
    texture.image == ImageType::new(Dim::Dim2D, Scalar::F32)
}

const fn row(name: &'static str, accepts: fn(Texture) -> bool, roles: &'static [Role], action: Action) -> Row {
    Row { name, accepts, roles, action }
}

#[rustfmt::skip]
pub static ROWS: &[Row] = {
    use {Action::{BaseLevel, ClampedToEdge, Dimensions, Implicit, Layers, Plain}, ImageOp::{Gather, Read, Write}};
    const EXPLICIT: Action = Plain(ImageOp::Sample);
    &[
        row("textureDimensions", |_| true, &[Image], Dimensions),
        row("textureDimensions", mipmapped, &[Image, Level], Dimensions),
        row("textureGather", gatherable, &[Channel, Image, Sampler, Coordinate, Layer, Offset], Plain(Gather)),
        row("textureGather", depth, &[Image, Sampler, Coordinate, Layer, Offset], Plain(Gather)),
        row("textureGatherCompare", depth, &[Image, Comparison, Coordinate, Layer, Compare, Offset], Plain(Gather)),
        row("textureLoad", loadable_by_level, &[Image, Position, Layer, Level], Plain(Read)),
        row("textureLoad", |texture| texture.image.multisampled, &[Image, Position, Sample], Plain(Read)),
        row("textureLoad", loadable_without_level, &[Image, Position, Layer], Plain(Read)),
        row("textureNumLayers", |texture| texture.image.arrayed, &[Image], Layers),
        row("textureNumLevels", mipmapped, &[Image], Plain(ImageOp::Levels)),
        row("textureNumSamples", |texture| texture.image.multisampled, &[Image], Plain(ImageOp::Samples)),
        row("textureSample", filterable, &[Image, Sampler, Coordinate, Layer, Offset], Implicit),
        row("textureSampleBaseClampToEdge", plain_2d, &[Image, Sampler, Coordinate], ClampedToEdge),
        row("textureSampleBias", color_beyond_1d, &[Image, Sampler, Coordinate, Layer, Bias, Offset], Implicit),
        row("textureSampleCompare", depth, &[Image, Comparison, Coordinate, Layer, Compare, Offset], Implicit),
        row("textureSampleCompareLevel", depth, &[Image, Comparison, Coordinate, Layer, Compare, Offset], BaseLevel),
        row("textureSampleGrad", color_beyond_1d, &[Image, Sampler, Coordinate, Layer, Ddx, Ddy, Offset], EXPLICIT),
        row("textureSampleLevel", color, &[Image, Sampler, Coordinate, Layer, Lod, Offset], EXPLICIT),
        row("textureSampleLevel", depth, &[Image, Sampler, Coordinate, Layer, Level, Offset], EXPLICIT),
        row("textureStore", writable, &[Image, Position, Layer, Texel], Plain(Write)),
    ]
};

impl Row {
    pub fn describe_parameters(&self) -> Vec<String> {
        let describe = |role: &Role| match role {
            Image => "texture",
            Sampler => "sampler",
            Comparison => "sampler_comparison",
            Coordinate | Position => "coordinates",
            Layer => "index if an array",
            Level | Lod => "level",
            Sample => "sample_index",
            Bias => "bias",
            Compare => "depth_reference",
            Channel => "component",
            Ddx => "ddx",
            Ddy => "ddy",
            Texel => "value",
            Offset => "optional offset",
        };
        self.roles.iter().map(describe).map(String::from).collect()
    }
}

impl Role {
    /// The numeric type that it takes. `i32` stands for either integer, but in an offset.
    fn ty(self, image: ImageType) -> Type {
        match self {
            Image | Sampler | Comparison => Type::VOID,
            Coordinate | Ddx | Ddy => Type::vector(Scalar::F32, image.dimensions()),
            Position | Offset => Type::vector(Scalar::I32, image.dimensions()),
            Layer | Level | Sample | Channel => Type::I32,
            Lod | Bias | Compare => Type::F32,
            Texel => Type::vector(image.scalar, 4),
        }
    }

    fn takes_either_integer(self) -> bool {
        matches!(self, Position | Layer | Level | Sample | Channel)
    }

    fn takes(self, ty: Ty, image: ImageType) -> bool {
        let wanted = self.ty(image);
        let given = ty.numeric();
        match (self, ty.leaf(), wanted.scalar()) {
            (Image, ..) => matches!(ty, Ty::Texture(_)),
            (Sampler, ..) => ty == Ty::Sampler,
            (Comparison, ..) => ty == Ty::ComparisonSampler,
            (Offset, ..) if !matches!(image.dim, Dim::Dim2D | Dim::Dim3D) => false,
            (_, Some(from), Some(to)) => {
                given.with_scalar(to) == wanted && (from.converts(to) || from.is_word() && self.takes_either_integer())
            }
            _ => false,
        }
    }
}

impl Row {
    /// The roles of the parameters that a call on `image` has.
    fn roles(&self, image: ImageType) -> impl Iterator<Item = Role> + Clone {
        self.roles.iter().copied().filter(move |&role| role != Layer || image.arrayed)
    }

    /// Which argument is the texture. Only the channel to gather comes before it.
    fn image_position(&self) -> usize {
        usize::from(self.roles[0] == Channel)
    }

    /// The texture, if this row takes `operands`.
    fn matches(&self, operands: &[Operand]) -> Option<Texture> {
        let Ty::Texture(texture) = operands.get(self.image_position())?.ty else { return None };
        let roles = self.roles(texture.image);
        let is_complete =
            operands.len() <= roles.clone().count() && roles.clone().skip(operands.len()).all(|role| role == Offset);
        let fits = roles.zip(operands).all(|(role, operand)| role.takes(operand.ty, texture.image));
        (is_complete && fits && (self.accepts)(texture)).then_some(texture)
    }
}

/// The arguments of one call, by role.
#[derive(Default)]
struct Arguments([Option<Value>; Offset as usize + 1]);

impl Arguments {
    fn get(&self, role: Role) -> Option<Value> {
        self.0[role as usize]
    }
}

pub fn call(c: &mut Checker, rows: &'static [Row], operands: &[Operand], span: Span) -> Result<Operand> {
    let Some((row, texture)) = rows.iter().find_map(|row| Some((row, row.matches(operands)?))) else {
        return Err(c.no_overload(rows[0].name, operands, span));
    };
    let mut arguments = Arguments::default();
    for (role, &operand) in row.roles(texture.image).zip(operands) {
        let operand = match role.ty(texture.image).scalar() {
            Some(scalar) if !role.takes_either_integer() => convert::to_scalar(c, operand, scalar)?,
            _ => convert::to_concrete(c, operand)?,
        };
        if let Offset | Channel = role {
            let (least, greatest) = if role == Offset { (-8, 7) } else { (0, 3) };
            let lanes = convert::constant_lanes(c, &operand);
            if !lanes.is_some_and(|lanes| lanes.iter().all(|lane| (least..=greatest).contains(&lane.to_integer()))) {
                return fail(operand.span, format!("this must be a constant expression from {least} to {greatest}"));
            }
        }
        arguments.0[role as usize] = Some(operand.value);
    }
    let image = operands[row.image_position()].value;
    let mut value = emit(&mut c.b, row.action, texture, image, &arguments);
    if let (Action::Implicit, Value::Inst(inst)) = (row.action, value) {
        c.restrict(&[Stage::Fragment], row.name, span);
        c.require_uniformity(inst, Rule::Derivative, None);
    }
    // The IR's texels have four lanes, of which a depth texture gives only the first.
    if c.b.type_of(value).lanes() == 4 && row.action != Action::Plain(ImageOp::Gather) {
        value = if texture.image.depth {
            c.b.extract(value, 0)
        } else {
            reorder(&mut c.b, texture, value)
        };
    }
    convert::result(c, value, texture.image.scalar.into(), Phase::Runtime, span)
}

/// Between the order of a texel's channels in WGSL and in the image.
fn reorder(b: &mut Builder, texture: Texture, texel: Value) -> Value {
    if texture.flavor == Flavor::Bgra {
        b.swizzle(texel, [2, 1, 0, 3].into_iter().collect())
    } else {
        texel
    }
}

/// The extents and layers of an image, at level 0 unless another is given.
fn size(b: &mut Builder, ty: ImageType, image: Value, level: Option<Value>) -> Value {
    let has_levels = !ty.storage && !ty.multisampled;
    let lod = if level.is_none() && has_levels { Some(b.number(0)) } else { level };
    b.image(ImageOp::Size, image, &ImageOperands { lod, ..ImageOperands::default() })
}

/// The coordinate as the IR takes it, with the layer as its last lane.
fn coordinate(b: &mut Builder, arguments: &Arguments) -> Option<Value> {
    let within = arguments.get(Coordinate).or(arguments.get(Position))?;
    let Some(layer) = arguments.get(Layer) else { return Some(within) };
    let shape = b.type_of(within);
    let layer = b.emit(Op::Convert, shape.with_lanes(1), &[layer]);
    Some(b.construct(shape.with_lanes(shape.lanes() + 1), &[within, layer]))
}

/// Emits a call whose arguments have been checked and converted.
fn emit(b: &mut Builder, action: Action, texture: Texture, mut image: Value, arguments: &Arguments) -> Value {
    let ty = texture.image;
    let op = match action {
        Action::Dimensions | Action::Layers => {
            let size = size(b, ty, image, arguments.get(Level));
            let extents = ty.size_lanes() - u32::from(ty.arrayed);
            return if action == Action::Layers {
                b.extract(size, extents)
            } else {
                b.swizzle(size, Lanes::range(0, extents))
            };
        }
        Action::Plain(op) => op,
        _ => ImageOp::Sample,
    };
    let mut coordinate = coordinate(b, arguments);
    if action == Action::ClampedToEdge {
        coordinate = coordinate.map(|coordinate| clamp_to_edge(b, ty, image, coordinate));
    }
    let lod = match (action, arguments.get(Level)) {
        (Action::BaseLevel | Action::ClampedToEdge, _) => Some(b.number(0f32)),
        (_, Some(level)) if op == ImageOp::Sample => Some(b.convert(level, Scalar::F32)),
        _ if texture.flavor == Flavor::External => Some(b.number(0)),
        (_, level) => level.or(arguments.get(Lod)),
    };
    let [reference, ddx, ddy, offset, sample] = [Compare, Ddx, Ddy, Offset, Sample].map(|role| arguments.get(role));
    // WGSL clamps the bias to this range.
    let bias = arguments.get(Bias).map(|bias| {
        let operands = [bias, b.number(-16f32), b.number(15.99f32)];
        b.op(Op::Clamp, &operands)
    });
    let mut component = None;
    if op == ImageOp::Gather && reference.is_none() {
        component = Some(arguments.get(Channel).unwrap_or_else(|| b.number(0)));
    }
    let texel = arguments.get(Texel).map(|texel| reorder(b, texture, texel));
    if let Some(sampler) = arguments.get(Sampler).or(arguments.get(Comparison)) {
        image = b.op(Op::Combine, &[image, sampler]);
    }
    let operands = ImageOperands {
        coordinate,
        reference,
        component,
        texel,
        bias,
        lod,
        ddx,
        ddy,
        offset,
        sample,
        ..Default::default()
    };
    b.image(op, image, &operands)
}

/// Keeps a coordinate half a texel from the edges.
fn clamp_to_edge(b: &mut Builder, ty: ImageType, image: Value, coordinate: Value) -> Value {
    let size = size(b, ty, image, None);
    let size = b.convert(size, Scalar::F32);
    let [half, one] = [0.5f32, 1.0].map(|number| b.constant(b.type_of(size), number));
    let low = b.op(Op::Div, &[half, size]);
    let high = b.op(Op::Sub, &[one, low]);
    b.op(Op::Clamp, &[coordinate, low, high])
}
