//! `GL_NV_shader_texture_footprint`: which texels a sample would read.

use base::{Result, Span};
use ir::{Dim, Effect, Op, RawData, RawOperand, Scalar, TypeData, Value};
use sema::{Arguments, Direction, Expr, Field, Lowerer, Type};
use spirv::ImageOperands as Mask;

use crate::builtins::Action;
use crate::context::Context;
use crate::dialect::with;
use crate::error::ensure;
use crate::expression::call::{no_overload, pass_argument, passing_rank};
use crate::program::Program;
use crate::tokens::Identifier;

/// `gl_TextureFootprint2DNV` or `gl_TextureFootprint3DNV`.
pub fn footprint_type(program: &mut Program, dimensions: u32) -> Result<Type> {
    let slot = dimensions as usize - 2;
    if let Some(ty) = program.footprints[slot] {
        return Ok(ty);
    }
    let id = program.declare_struct(&format!("gl_TextureFootprint{dimensions}DNV"), Span::NONE);
    let fields = [("anchor", dimensions), ("offset", dimensions), ("mask", 2), ("lod", 1), ("granularity", 1)]
        .map(|(name, lanes)| Field::new(name, Type::vector(Scalar::U32, lanes), Span::NONE));
    program.tree.types.complete(&mut program.tree.module, id, fields.into())?;
    program.footprints[slot] = Some(Type::Struct(id));
    Ok(Type::Struct(id))
}

/// `None` if `name` is none of these functions.
pub fn footprint_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    let (has_lod, has_gradients, has_clamp) = match name.text {
        "textureFootprintNV" => (false, false, false),
        "textureFootprintClampNV" => (false, false, true),
        "textureFootprintLodNV" => (true, false, false),
        "textureFootprintGradNV" => (false, true, false),
        "textureFootprintGradClampNV" => (false, true, true),
        _ => return Ok(None),
    };
    cx.dialect.require(with("NV_shader_texture_footprint"), name.text, name.span)?;
    let dimensions = match arguments
        .first()
        .and_then(|&first| cx.program.object_data(cx.program.type_of(first)))
    {
        Some(TypeData::Combined(image))
            if (image.dim == Dim::Dim2D || image.dim == Dim::Dim3D && !has_gradients)
                && !(image.arrayed || image.multisampled || image.depth) =>
        {
            image.dimensions()
        }
        _ => return Err(no_overload(&cx.names, &cx.program, name, arguments)),
    };
    let (point, footprint) = (Type::vector(Scalar::F32, dimensions), footprint_type(&mut cx.program, dimensions)?);
    let has_bias = !has_lod && !has_gradients && arguments.len() > 5 + usize::from(has_clamp);
    ensure!(
        !has_bias || cx.interface.has_derivatives(),
        name.span,
        "a bias needs derivatives, which this stage lacks"
    );
    // Each parameter: whether it is there, its type, its place among the instruction's operands, and its flag.
    let parameters = [
        (true, point, 1, Mask::None),
        (has_lod, Type::F32, 5, Mask::Lod),
        (has_gradients, point, 6, Mask::Grad),
        (has_gradients, point, 7, Mask::Grad),
        (has_clamp, Type::F32, 8, Mask::MinLod),
        (true, Type::I32, 2, Mask::None),
        (true, Type::BOOL, 3, Mask::None),
        (true, footprint, 9, Mask::None),
        (has_bias, Type::F32, 4, Mask::Bias),
    ];
    let parameters: Vec<_> = parameters.into_iter().filter(|&(is_there, ..)| is_there).collect();
    let direction = |ty| if ty == footprint { Direction::Out } else { Direction::In };
    let fits = arguments.len() == parameters.len() + 1
        && arguments[1..].iter().zip(&parameters).all(|(&argument, &(_, ty, ..))| {
            passing_rank(&cx.dialect, &cx.program, cx.program.type_of(argument), ty, direction(ty)).is_some()
        });
    if !fits {
        return Err(no_overload(&cx.names, &cx.program, name, arguments));
    }
    let (mut placed, mut mask) = (vec![(0, arguments[0])], 0);
    for (&argument, &(_, ty, place, flag)) in arguments[1..].iter().zip(&parameters) {
        placed.push((place, pass_argument(cx, argument, ty, direction(ty))?));
        mask |= flag.0;
    }
    placed.sort_by_key(|&(place, _)| place);
    let passed: Arguments = placed.into_iter().map(|(_, argument)| argument).collect();
    cx.program
        .intrinsic(Action::Footprint(mask), &passed, Type::BOOL, name.span)
        .map(Some)
}

/// The instruction gives a boolean and the footprint's members in one struct. The last argument takes the members.
pub fn lower(l: &mut Lowerer<'_>, mask: u32, arguments: &[Expr]) -> Result<Value> {
    let (inputs, target) = (&arguments[..arguments.len() - 1], arguments[arguments.len() - 1]);
    let values = l.values(inputs)?;
    let ty = l.exprs[target].ty;
    let footprint = l.lower_type(ty);
    let b = &mut l.b;
    let mut members = vec![ir::Member::new("is_single_level", ir::Type::BOOL)];
    members.extend_from_slice(b.module.types.members(footprint));
    let whole = b.module.types.add_struct(ir::StructData { members, ..Default::default() });
    let mut operands = vec![RawOperand::Value; values.len()];
    if mask != 0 {
        operands.insert(4, RawOperand::Literal(mask));
    }
    let data =
        RawData { set: "".into(), opcode: spirv::Op::ImageSampleFootprintNV.0, operands, effect: Effect::Convergent };
    let raw = b.module.raws.push(data);
    let result = b.push(Op::Raw(raw), whole, &values).into();
    let parts = b.construct_with(footprint, |b, index| b.extract(result, index + 1));
    l.assign(target, parts, ty)?;
    Ok(l.b.extract(result, 0))
}
