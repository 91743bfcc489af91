//! Functions on textures and images. A name spells its operands, as `textureProjLodOffset` does.

use base::Result;
use ir::{Access, Dim, ImageOp, ImageOperands, ImageType, Op, Scalar, TypeData, Value};
use sema::{Arguments, Direction, Expr, Lowerer, Type};
use smallvec::SmallVec;

use super::Action;
use crate::dialect::{ALWAYS, Gate, NEVER, since, with};
use crate::keywords::take;
use crate::parser::{Identifier, Parser, ensure};

/// What an argument after the image is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Coordinate,
    Reference,
    Lod,
    Ddx,
    Ddy,
    Offset,
    Offsets,
    MinLod,
    Sample,
    Texel,
    /// Where a sparse read leaves its texel.
    Result,
    Component,
    Bias,
}

#[derive(Clone, Copy)]
pub struct ImageCall {
    op: ImageOp,
    roles: [Role; 8],
    is_projective: bool,
    /// Whether the stage has no derivatives to choose a level by.
    takes_first_level: bool,
    /// The lane of the coordinate that holds the depth to compare with.
    reference_lane: Option<u32>,
    /// The instruction of `SPV_AMD_shader_fragment_mask` that it is, if it is one.
    fragment: Option<spirv::Op>,
}

impl ImageCall {
    pub fn writes(self) -> bool {
        self.op == ImageOp::Write || self.roles.contains(&Role::Result)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct Form: u16 {
        const PROJ = 1;
        const LOD = 1 << 1;
        const GRAD = 1 << 2;
        const OFFSETS = 1 << 3;
        const OFFSET = 1 << 4;
        const CLAMP = 1 << 5;
        const SPARSE = 1 << 6;
        /// It works on storage images.
        const IMAGE = 1 << 7;
        const SUBPASS = 1 << 8;
        /// As `shadow2D`, which gives four lanes.
        const OLD = 1 << 9;
        const FRAGMENT = 1 << 10;
        const MASK = 1 << 11;
    }
}

fn parse(mut name: &str) -> Option<(ImageOp, Form, Gate)> {
    let (size, samples) =
        (since(420, 310).or("ARB_shader_image_size"), since(450, NEVER).or("ARB_shader_texture_image_samples"));
    let (lod, fragment) = (with("AMD_shader_image_load_store_lod"), with("AMD_shader_fragment_mask"));
    Some(match name {
        "textureSize" => (ImageOp::Size, Form::empty(), since(130, 300)),
        "textureQueryLevels" => (ImageOp::Levels, Form::empty(), since(430, NEVER).or("ARB_texture_query_levels")),
        "textureQueryLod" | "textureQueryLOD" => {
            (ImageOp::Lod, Form::empty(), since(400, NEVER).or("ARB_texture_query_lod EXT_texture_query_lod"))
        }
        "textureSamples" => (ImageOp::Samples, Form::empty(), samples),
        "imageSize" => (ImageOp::Size, Form::IMAGE, size),
        "imageSamples" => (ImageOp::Samples, Form::IMAGE, samples),
        "imageLoad" => (ImageOp::Read, Form::IMAGE, ALWAYS),
        "imageStore" => (ImageOp::Write, Form::IMAGE, ALWAYS),
        "sparseImageLoadARB" => (ImageOp::Read, Form::IMAGE | Form::SPARSE, with("ARB_sparse_texture2")),
        "imageLoadLodAMD" => (ImageOp::Read, Form::IMAGE | Form::LOD, lod),
        "imageStoreLodAMD" => (ImageOp::Write, Form::IMAGE | Form::LOD, lod),
        "sparseImageLoadLodAMD" => (ImageOp::Read, Form::IMAGE | Form::LOD | Form::SPARSE, lod),
        "subpassLoad" => (ImageOp::Read, Form::IMAGE | Form::SUBPASS, ALWAYS),
        "fragmentFetchAMD" => (ImageOp::Read, Form::FRAGMENT, fragment),
        "fragmentMaskFetchAMD" => (ImageOp::Read, Form::FRAGMENT | Form::MASK, fragment),
        _ => {
            let name = &mut name;
            let mut form = if take(name, "sparseT") { Form::SPARSE } else { Form::empty() };
            let is_shadow = take(name, "shadow");
            (is_shadow || form == Form::SPARSE || take(name, "t")).then_some(())?;
            let (op, gate) = match () {
                _ if take(name, "exelFetch") => (ImageOp::Read, since(130, 300)),
                _ if take(name, "extureGather") => {
                    (ImageOp::Gather, since(400, 310).or("ARB_texture_gather ARB_gpu_shader5"))
                }
                _ if is_shadow || take(name, "exture") => (ImageOp::Sample, since(130, 300)),
                _ => return None,
            };
            form.set(Form::OLD, ["1D", "2DRect", "2D", "3D", "Cube"].iter().any(|dim| take(name, dim)));
            for (word, flag) in ["Proj", "Lod", "Grad", "Offsets", "Offset", "Clamp"].into_iter().zip(Form::all()) {
                form.set(flag, take(name, word));
            }
            let gate = match (*name, op) {
                _ if form.contains(Form::LOD | Form::GRAD) || form.contains(Form::OFFSETS) && op != ImageOp::Gather => {
                    return None;
                }
                ("" | "EXT" | "ARB", ImageOp::Sample) if form.contains(Form::OLD) => ALWAYS,
                ("AMD", ImageOp::Gather) if form.contains(Form::LOD) => with("AMD_texture_gather_bias_lod"),
                (_, ImageOp::Gather | ImageOp::Read)
                    if form.intersects(Form::PROJ | Form::LOD | Form::GRAD | Form::CLAMP) =>
                {
                    return None;
                }
                ("ARB", _) if form.contains(Form::CLAMP) => with("ARB_sparse_texture_clamp"),
                ("ARB", _) if form.contains(Form::SPARSE) => with("ARB_sparse_texture2"),
                ("", _) if !is_shadow && !form.intersects(Form::SPARSE | Form::CLAMP) => gate,
                _ => return None,
            };
            (op, form, gate)
        }
    })
}

/// The parameters after the image, of which those from `required` on may be left out.
struct Parameters {
    all: SmallVec<[(Role, Type); 8]>,
    required: usize,
    result: Type,
    reference_lane: Option<u32>,
}

/// `None` if the function does not work on such an image. `given` is the second argument's number of lanes.
fn parameters(op: ImageOp, form: Form, image: ImageType, given: u32) -> Option<Parameters> {
    let (floats, integers) = (|lanes| Type::vector(Scalar::F32, lanes), |lanes| Type::vector(Scalar::I32, lanes));
    let has_levels = !image.storage && !image.multisampled && !matches!(image.dim, Dim::Buffer | Dim::Rect);
    let (texel, lanes, is_cube) = (Type::vector(image.scalar, 4), image.coordinate_lanes(), image.dim == Dim::Cube);
    let (mut all, mut reference_lane) = (SmallVec::<[(Role, Type); 8]>::new(), None);
    let result = match op {
        ImageOp::Size => integers(image.size_lanes()),
        ImageOp::Levels | ImageOp::Samples => Type::I32,
        ImageOp::Lod => floats(2),
        ImageOp::Write => Type::Void,
        ImageOp::Read if form.contains(Form::MASK) => Type::U32,
        ImageOp::Sample if image.depth && !form.contains(Form::OLD) => Type::F32,
        _ => texel,
    };
    let mut add = |role, ty, is_present: bool| all.extend(is_present.then_some((role, ty)));
    let fits = match op {
        ImageOp::Size => {
            add(Role::Lod, Type::I32, has_levels);
            true
        }
        ImageOp::Levels => has_levels,
        ImageOp::Samples => image.multisampled,
        ImageOp::Lod => {
            add(Role::Coordinate, floats(image.dimensions()), true);
            has_levels
        }
        ImageOp::Read | ImageOp::Write => {
            add(Role::Coordinate, integers(lanes), image.dim != Dim::SubpassData);
            add(Role::Lod, Type::I32, has_levels || form.contains(Form::LOD));
            add(
                Role::Sample,
                if form.contains(Form::FRAGMENT) { Type::U32 } else { Type::I32 },
                image.multisampled && !form.contains(Form::MASK),
            );
            add(Role::Texel, texel, op == ImageOp::Write);
            !image.depth && (image.storage || !is_cube)
        }
        ImageOp::Sample | ImageOp::Gather => {
            let is_packed = op == ImageOp::Sample && image.depth && lanes < 4;
            reference_lane = is_packed.then_some(lanes.max(2));
            let count = match reference_lane {
                _ if form.contains(Form::PROJ) => {
                    if image.depth || given == 4 {
                        4
                    } else {
                        lanes + 1
                    }
                }
                Some(lane) => lane + 1,
                None => lanes,
            };
            add(Role::Coordinate, floats(count.min(4)), true);
            add(Role::Reference, Type::F32, image.depth && !is_packed);
            add(Role::Lod, Type::F32, form.contains(Form::LOD));
            add(Role::Ddx, floats(image.dimensions()), form.contains(Form::GRAD));
            add(Role::Ddy, floats(image.dimensions()), form.contains(Form::GRAD));
            let can_gather = matches!(image.dim, Dim::Dim2D | Dim::Cube | Dim::Rect);
            !image.multisampled
                && image.dim != Dim::Buffer
                && (op == ImageOp::Sample || can_gather)
                && !(form.contains(Form::PROJ) && (image.arrayed || is_cube))
                && (has_levels || !form.contains(Form::LOD))
        }
    };
    add(Role::Offset, integers(image.dimensions()), form.contains(Form::OFFSET));
    add(Role::Offsets, integers(2), form.contains(Form::OFFSETS));
    add(Role::MinLod, Type::F32, form.contains(Form::CLAMP));
    add(Role::Result, result, form.contains(Form::SPARSE));
    let required = all.len();
    let is_implicit =
        matches!(op, ImageOp::Sample | ImageOp::Gather) && has_levels && !form.intersects(Form::LOD | Form::GRAD);
    all.extend((op == ImageOp::Gather && !image.depth).then_some((Role::Component, Type::I32)));
    all.extend(is_implicit.then_some((Role::Bias, Type::F32)));
    let has_offsets = !is_cube && !image.multisampled && image.dim != Dim::Buffer;
    let result = if form.contains(Form::SPARSE) { Type::I32 } else { result };
    (fits && (has_offsets || !form.intersects(Form::OFFSET | Form::OFFSETS))).then_some(Parameters {
        all,
        required,
        result,
        reference_lane,
    })
}

impl Parser<'_> {
    pub(super) fn texture_call(&mut self, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
        let Some((op, form, gate)) = parse(name.text) else { return Ok(None) };
        let span = name.span;
        self.require(gate, name.text, span)?;
        ensure!(
            !form.contains(Form::OLD) || self.dialect.is_opengl,
            span,
            "in Vulkan `{}` has given way to `texture`",
            name.text
        );
        let image = match arguments.first().and_then(|&it| self.object_data(self.type_of(it))) {
            Some(TypeData::Combined(image)) if !form.contains(Form::IMAGE) => Some(image),
            Some(TypeData::Image(image)) if image.storage => Some(image).filter(|it| {
                form.contains(Form::FRAGMENT)
                    || form.contains(Form::IMAGE) && form.contains(Form::SUBPASS) == (it.dim == Dim::SubpassData)
            }),
            Some(TypeData::Image(image))
                if !form.contains(Form::IMAGE) && !matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::Lod) =>
            {
                let is_plain = image.dim == Dim::Buffer && op == ImageOp::Read;
                self.require(
                    if is_plain { ALWAYS } else { with("EXT_samplerless_texture_functions") },
                    name.text,
                    span,
                )?;
                Some(image)
            }
            _ => None,
        };
        let lanes = arguments.get(1).map_or(0, |&it| self.type_of(it).shape().count());
        let wanted = image.and_then(|image| parameters(op, form, image, lanes));
        let Some(wanted) = wanted.filter(|it| (it.required..=it.all.len()).contains(&(arguments.len() - 1))) else {
            return Err(self.no_overload(name, arguments));
        };
        let forbidden = match op {
            ImageOp::Read => Access::WRITE_ONLY,
            ImageOp::Write => Access::READ_ONLY,
            _ => Access::empty(),
        };
        ensure!(
            !self.access_of(arguments[0]).intersects(forbidden),
            span,
            "this image's memory qualifiers forbid `{}`",
            name.text
        );
        ensure!(
            op != ImageOp::Lod || self.has_derivatives(),
            span,
            "`{}` needs derivatives, which this stage lacks",
            name.text
        );
        let (mut passed, mut roles) = (Arguments::from_slice(&arguments[..1]), [Role::Coordinate; 8]);
        for ((&argument, &(role, ty)), slot) in arguments[1..].iter().zip(&wanted.all).zip(&mut roles) {
            let ty = if role == Role::Offsets { self.tree.array(ty, 4)? } else { ty };
            let direction = if role == Role::Result { Direction::Out } else { Direction::In };
            if self.passing_rank(self.type_of(argument), ty, direction).is_none() {
                return Err(self.no_overload(name, arguments));
            }
            let argument = self.pass(argument, ty, direction)?;
            self.check_operand(op, role, argument)?;
            passed.push(argument);
            *slot = role;
        }
        let fragment =
            if form.contains(Form::MASK) { spirv::Op::FragmentMaskFetchAMD } else { spirv::Op::FragmentFetchAMD };
        let call = ImageCall {
            op,
            roles,
            is_projective: form.contains(Form::PROJ),
            takes_first_level: op == ImageOp::Sample
                && !form.intersects(Form::LOD | Form::GRAD)
                && !self.has_derivatives(),
            reference_lane: wanted.reference_lane,
            fragment: form.contains(Form::FRAGMENT).then_some(fragment),
        };
        self.intrinsic(Action::Image(call), &passed, wanted.result, span).map(Some)
    }

    fn check_operand(&mut self, op: ImageOp, role: Role, argument: Expr) -> Result<()> {
        let span = self.tree[argument].span;
        match role {
            Role::Offset if op == ImageOp::Gather || self.dialect.has("EXT_texture_offset_non_const") => {}
            Role::Offset | Role::Offsets => _ = self.constant(argument)?,
            Role::Component => {
                let component = self.constant(argument).map(|it| self.tree.module.as_number(it))?;
                ensure!(component.is_none_or(|it| it.bits() < 4), span, "the component must be from 0 to 3");
            }
            Role::Bias if op == ImageOp::Gather => {
                self.require(with("AMD_texture_gather_bias_lod"), "textureGather(..., bias)", span)?
            }
            Role::Bias => ensure!(self.has_derivatives(), span, "a bias needs derivatives, which this stage lacks"),
            _ => {}
        }
        Ok(())
    }
}

pub fn lower(l: &mut Lowerer<'_>, call: ImageCall, arguments: &[Expr], ty: Type) -> Result<Value> {
    let mut image = l.value(arguments[0])?;
    let (mut operands, mut target) = (ImageOperands { projective: call.is_projective, ..Default::default() }, None);
    for (&argument, role) in arguments[1..].iter().zip(call.roles) {
        let slot = match role {
            Role::Coordinate => &mut operands.coordinate,
            Role::Reference => &mut operands.reference,
            Role::Lod => &mut operands.lod,
            Role::Ddx => &mut operands.ddx,
            Role::Ddy => &mut operands.ddy,
            Role::Offset => &mut operands.offset,
            Role::Offsets => &mut operands.offsets,
            Role::MinLod => &mut operands.min_lod,
            Role::Sample => &mut operands.sample,
            Role::Texel => &mut operands.texel,
            Role::Component => &mut operands.component,
            Role::Bias => &mut operands.bias,
            Role::Result => {
                target = Some(argument);
                continue;
            }
        };
        *slot = Some(l.value(argument)?);
    }
    let (lowered, b) = (l.lower_type(ty), &mut l.b);
    let Some(kind) = b.module.types.as_image(b.type_of(image)) else { return Ok(b.module.undefined(lowered).into()) };
    let needs_sampler = matches!(call.op, ImageOp::Sample | ImageOp::Gather | ImageOp::Lod);
    if !needs_sampler && matches!(b.module.types.get(b.type_of(image)), TypeData::Combined(_)) {
        image = b.op(Op::ImageOf, &[image]);
    }
    if let Some(whole) = operands.coordinate.filter(|_| call.op == ImageOp::Sample) {
        operands.reference = call.reference_lane.map(|lane| b.extract(whole, lane)).or(operands.reference);
        let divisor = call.is_projective.then_some(b.type_of(whole).lanes() - 1);
        operands.coordinate = Some(b.swizzle(whole, (0..kind.coordinate_lanes()).chain(divisor).collect()));
    }
    if kind.dim == Dim::SubpassData {
        operands.coordinate = Some(b.zero(ir::Type::vector(Scalar::I32, 2)));
    }
    if call.op == ImageOp::Gather && operands.reference.is_none() {
        operands.component.get_or_insert_with(|| b.number(0));
    }
    if call.takes_first_level {
        operands.lod = Some(operands.min_lod.take().unwrap_or_else(|| b.number(0f32)));
    }
    if let Some(op) = call.fragment {
        let values: ir::Operands = [image].into_iter().chain(operands.coordinate).chain(operands.sample).collect();
        return Ok(b.raw(op, ir::Effect::Read, lowered, &values));
    }
    let Some(target) = target else {
        let result = b.image(call.op, image, &operands);
        let result = lowered.scalar().map_or(result, |scalar| b.convert(result, scalar));
        return Ok(if lowered.is_vector() { b.splat(result, lowered.lanes()) } else { result });
    };
    let lanes = if call.op == ImageOp::Sample && operands.reference.is_some() { 1 } else { 4 };
    let members =
        vec![ir::Member::new("code", ir::Type::I32), ir::Member::new("texel", ir::Type::vector(kind.scalar, lanes))];
    let pair = b.module.types.add_struct(ir::StructData { name: "SparseResult".into(), members, ..Default::default() });
    let (mask, values) = ImageOperands { sparse: true, ..operands }.pack(image);
    let result = b.push(Op::Image(call.op, mask), pair, &values).into();
    let (code, texel) = (b.extract(result, 0), b.extract(result, 1));
    l.assign(target, texel, Type::vector(kind.scalar, lanes)).map(|()| code)
}
