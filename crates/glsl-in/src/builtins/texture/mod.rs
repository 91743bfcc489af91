//! Checks calls of the functions on textures and images.

pub mod footprint;
mod lower;
pub mod name;
mod parameters;

use base::Result;
use ir::{Access, Dim, ImageOp, ImageType, TypeData};
pub use lower::lower;
use sema::{Arguments, Direction, Expr};

use self::name::{Form, parse};
use self::parameters::{Role, parameters};
use super::Action;
use crate::context::Context;
use crate::dialect::{Dialect, with};
use crate::error::ensure;
use crate::expression::call::{no_overload, pass_argument, passing_rank};
use crate::interface::Interface;
use crate::program::Program;
use crate::tokens::Identifier;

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

pub fn texture_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    let Some((op, form, gate)) = parse(name.text) else { return Ok(None) };
    let span = name.span;
    cx.dialect.require(gate, name.text, span)?;
    let is_current = !form.contains(Form::OLD) || cx.dialect.is_opengl;
    ensure!(is_current, span, "in Vulkan `{}` has given way to `texture`", name.text);
    let Some(&first) = arguments.first() else { return Err(no_overload(&cx.names, &cx.program, name, arguments)) };
    let image = image_argument(&cx.dialect, &cx.program, name, op, form, first)?;
    let lanes = arguments.get(1).map_or(0, |&it| cx.program.type_of(it).shape().count());
    let wanted = image.and_then(|image| parameters(op, form, image, lanes));
    let Some(wanted) = wanted.filter(|it| (it.required..=it.all.len()).contains(&(arguments.len() - 1))) else {
        return Err(no_overload(&cx.names, &cx.program, name, arguments));
    };
    let forbidden = match op {
        ImageOp::Read => Access::WRITE_ONLY,
        ImageOp::Write => Access::READ_ONLY,
        _ => Access::empty(),
    };
    let is_allowed = !cx.program.access_of(arguments[0]).intersects(forbidden);
    ensure!(is_allowed, span, "this image's memory qualifiers forbid `{}`", name.text);
    let is_possible = op != ImageOp::Lod || cx.interface.has_derivatives();
    ensure!(is_possible, span, "`{}` needs derivatives, which this stage lacks", name.text);
    let mut passed = Arguments::from_slice(&arguments[..1]);
    let mut roles = [Role::Coordinate; 8];
    for ((&argument, &(role, ty)), slot) in arguments[1..].iter().zip(&wanted.all).zip(&mut roles) {
        let ty = if role == Role::Offsets { cx.program.tree.array(ty, 4)? } else { ty };
        let direction = if role == Role::Result { Direction::Out } else { Direction::In };
        if passing_rank(&cx.dialect, &cx.program, cx.program.type_of(argument), ty, direction).is_none() {
            return Err(no_overload(&cx.names, &cx.program, name, arguments));
        }
        let argument = pass_argument(cx, argument, ty, direction)?;
        check_operand(&cx.dialect, &mut cx.program, &cx.interface, op, role, argument)?;
        if role == Role::Offset && op != ImageOp::Gather {
            crate::limits::check_texel_offset(cx, argument)?;
        }
        passed.push(argument);
        *slot = role;
    }
    let fragment = if form.contains(Form::MASK) {
        spirv::Op::FragmentMaskFetchAMD
    } else {
        spirv::Op::FragmentFetchAMD
    };
    let call = ImageCall {
        op,
        roles,
        is_projective: form.contains(Form::PROJ),
        takes_first_level: op == ImageOp::Sample
            && !form.intersects(Form::LOD | Form::GRAD)
            && !cx.interface.has_derivatives(),
        reference_lane: wanted.reference_lane,
        fragment: form.contains(Form::FRAGMENT).then_some(fragment),
    };
    cx.program
        .intrinsic(Action::Image(call), &passed, wanted.result, span)
        .map(Some)
}

/// The image of `argument`, if it is of a kind that the function takes.
fn image_argument(
    dialect: &Dialect,
    program: &Program,
    name: Identifier<'_>,
    op: ImageOp,
    form: Form,
    argument: Expr,
) -> Result<Option<ImageType>> {
    let wants_storage = form.contains(Form::IMAGE);
    Ok(match program.object_data(program.type_of(argument)) {
        Some(TypeData::Image(image)) if image.dim == Dim::TileImageDataEXT => None,
        Some(TypeData::Combined(image)) if !wants_storage => Some(image),
        Some(TypeData::Image(image)) if image.storage => {
            let fits = wants_storage && form.contains(Form::SUBPASS) == (image.dim == Dim::SubpassData);
            (fits || form.contains(Form::FRAGMENT)).then_some(image)
        }
        Some(TypeData::Image(image))
            if !wants_storage && !matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::Lod) =>
        {
            if image.dim != Dim::Buffer || op != ImageOp::Read {
                dialect.require(with("EXT_samplerless_texture_functions"), name.text, name.span)?;
            }
            Some(image)
        }
        _ => None,
    })
}

fn check_operand(
    dialect: &Dialect,
    program: &mut Program,
    interface: &Interface,
    op: ImageOp,
    role: Role,
    argument: Expr,
) -> Result<()> {
    let span = program.tree[argument].span;
    match role {
        Role::Offset if op == ImageOp::Gather || dialect.has("EXT_texture_offset_non_const") => {}
        Role::Offset | Role::Offsets => {
            program.constant(argument)?;
        }
        Role::Component => {
            let component = program.constant(argument).map(|it| program.tree.module.as_number(it))?;
            ensure!(component.is_none_or(|it| it.bits() < 4), span, "the component must be from 0 to 3");
        }
        Role::Bias if op == ImageOp::Gather => {
            dialect.require(with("AMD_texture_gather_bias_lod"), "textureGather(..., bias)", span)?
        }
        Role::Bias => {
            ensure!(interface.has_derivatives(), span, "a bias needs derivatives, which this stage lacks")
        }
        _ => {}
    }
    Ok(())
}
