//! What only GLSL 1.20 and ESSL 1.00 have: a sampling function for each type of sampler, `gl_FragData`, and few types.

use base::{Diagnostic, Result, SideTable};
use ir::{Access, Builder, ConstKind, Dim, Global, ImageType, Module, Op, Rewrite, Scalar, Space, Stage, Type, Value};
use raise::{Shape, Stored};

use super::dialect::image_name;
use super::features::{self as f, Features};
use super::native::Native;
use super::textures::Level;
use crate::common::Form;

/// The spelling of `row` on a sampler of the type `image`, if it samples. It requires what that needs.
pub fn sampling(row: Native, image: ImageType, stage: Stage, features: &mut Features) -> Result<Option<Form>> {
    let (variant, level) = match row {
        Native::Texture => ("", Level::Implicit),
        Native::TextureProj => ("Proj", Level::Implicit),
        Native::TextureLod => ("Lod", Level::Explicit),
        Native::TextureProjLod => ("ProjLod", Level::Explicit),
        Native::TextureGrad => ("Grad", Level::Gradients),
        Native::TextureProjGrad => ("ProjGrad", Level::Gradients),
        _ => return Ok(None),
    };
    let is_es = features.version.es;
    if image.depth && (image.dim == Dim::Cube || is_es && level != Level::Implicit) {
        features.require(f::SHADOW_VARIANTS)?;
    }
    let needs_extension = match level {
        Level::Implicit => false,
        Level::Explicit => !is_es || stage == Stage::Fragment,
        Level::Gradients => true,
    };
    if needs_extension {
        features.require(f::TEXTURE_LOD)?;
    }
    let suffix = if is_es && (needs_extension || image.depth) {
        "EXT"
    } else if !is_es && level == Level::Gradients {
        "ARB"
    } else {
        ""
    };
    let family = if image.depth { "shadow" } else { "texture" };
    let stem = image_name(ImageType { depth: false, ..image }, family, features)?;
    // OpenGL gives the outcome of a comparison in four lanes.
    let lane = if image.depth && !is_es { ".x" } else { "" };
    Ok(Some(Form::postfix(format!("{stem}{variant}{suffix}($*){lane}"))))
}

/// Every attribute is made of floats, so one of integers is converted from those.
pub fn read_attributes_as_floats(module: &mut Module) -> Result<()> {
    if module.entry_points[0].stage != Stage::Vertex {
        return Ok(());
    }
    let mut stored = SideTable::default();
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        if pointer.space == Space::Input && data.io.built_in.is_none() && pointer.pointee.is_integer() {
            stored[global] =
                Some(Stored::new(pointer.pointee, pointer.pointee.with_scalar(Scalar::F32), Shape::Converted));
        }
    }
    raise::relocate(module, &stored)
}

/// ESSL 1.00 cannot declare an array with its value, so the entry point stores that.
pub fn fill_arrays(module: &mut Module) -> Result<()> {
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let data = &mut module.globals[global];
        if pointer.space == Space::Private
            && module.types.contains(pointer.pointee, |part| module.types.is_array(part))
            && let Some(value) = data.initializer.take()
        {
            data.access = Access::empty();
            raise::prepend(module, |b| {
                if b.module[value].kind == ConstKind::Zero {
                    b.store(global.into(), value.into());
                    return Ok(());
                }
                // A long array would be stored by a loop, from a copy that is no easier to fill.
                for index in 0..b.module.part_count(pointer.pointee).unwrap_or(0) {
                    let (place, element) = (b.access(global.into(), index), b.extract(value.into(), index));
                    b.store(place, element);
                }
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// Nor can it make a struct that holds an array, so a constant one is stored member by member.
pub fn store_members(module: &mut Module) -> Result<()> {
    fn store(b: &mut Builder<'_>, place: Value, value: Value) -> Result<()> {
        if !holds_array(b, value) {
            b.store(place, value);
            return Ok(());
        }
        raise::each_part(b, value, |b, index, part| {
            let place = raise::part_pointer(b, place, index);
            store(b, place, part)
        })
    }
    module.rewrite_only(
        |op| op == Op::Store,
        |b, inst| match (b.function[inst].op, b.function.operands(inst)) {
            (Op::Store, &[place, value @ Value::Const(_)]) if holds_array(b, value) => {
                store(b, place, value)?;
                Ok(Rewrite::Remove)
            }
            _ => Ok(Rewrite::Keep),
        },
    )
}

/// Whether `value` is a struct with an array in it, or an array of those.
fn holds_array(b: &Builder<'_>, value: Value) -> bool {
    let types = &b.module.types;
    types.contains(types.innermost(b.type_of(value)), |part| types.is_array(part))
}

/// Makes a fragment shader's colours the elements of `gl_FragData`, and gives that. Comes after flattening.
pub fn gather_colors(module: &mut Module, features: &mut Features) -> Result<Option<Global>> {
    let mut locations = SideTable::<Global, Option<u32>>::default();
    let mut last = None;
    for (global, data) in module.globals.iter() {
        if module.pointer_of(global).space == Space::Output && data.io.built_in.is_none() {
            check_color(module, global, features).map_err(|error| error.or_at(data.span))?;
            locations[global] = Some(data.io.location.unwrap_or(0));
            last = last.max(locations[global]);
        }
    }
    let Some(last) = last else { return Ok(None) };
    let ty = module.array(Type::vector(Scalar::F32, 4), last.saturating_add(1));
    let colors = module.add_global("gl_FragData", ty, Space::Output);
    module.rewrite(|b, inst| {
        for index in 0..b.function.operands(inst).len() {
            let Some(output) = b.function.operands(inst)[index].as_global() else { continue };
            let Some(location) = locations[output] else { continue };
            let color = b.access(colors.into(), location);
            let ty = b.module.globals[output].ty;
            b.function.operands_mut(inst)[index] = match b.module.types.pointee(ty).lanes() {
                1 => b.access(color, 0),
                2 => Native::TwoLanes.emit(b, ty, &[color]),
                3 => Native::ThreeLanes.emit(b, ty, &[color]),
                _ => color,
            };
        }
        Ok(Rewrite::Keep)
    })?;
    module.retain_globals(|global, _| locations[global].is_none());
    Ok(Some(colors))
}

fn check_color(module: &Module, output: Global, features: &mut Features) -> Result<()> {
    let data = &module.globals[output];
    let ty = module.pointer_of(output).pointee;
    if ty.is_integer() {
        features.require(f::INTEGERS)?;
    }
    if data.io.index.is_some_and(|index| index > 0) {
        features.require(f::DUAL_SOURCE)?;
    }
    if ty.scalar() != Some(Scalar::F32) {
        return Err(Diagnostic::error(
            data.span,
            format!("{} has colour outputs only of 32 bits", features.version),
        ));
    }
    Ok(())
}
