//! The inputs of a pixel shader that Direct3D declares or reads in a way of its own.

use base::Result;
use ir::{BuiltIn, ExecutionMode, GlobalData, Interpolation, Module, Sampling, Scalar, Space, Stage, Type};

use super::native::Native;
use super::{Options, Version};

/// Makes each input that has a value for each vertex a private array, which is filled by `GetAttributeAtVertex`. Comes
/// after flattening, so the values are scalars and vectors.
pub fn read_at_vertices(module: &mut Module, options: &Options) -> Result<()> {
    if module.entry_points[0].stage != Stage::Fragment {
        return Ok(());
    }
    for array in module.globals.handles() {
        if !raise::is_arrayed(module, array) {
            continue;
        }
        let mut data = module.globals[array].clone();
        options
            .require("reading an input at each vertex", Version(6, 1))
            .map_err(|error| error.or_at(data.span))?;
        let whole = module.pointer_of(array).pointee;
        let ty = module.types.innermost(whole);
        let count = module.part_count(whole).unwrap_or(3).min(3);
        data.io.interpolation = Interpolation::Flat;
        let pointer = module.types.pointer(ty, Space::Input, None);
        let input = module.globals.push(GlobalData { ty: pointer, ..data });
        raise::move_to(module, array, Space::Private);
        raise::prepend(module, |b| {
            for vertex in 0..count {
                let index = b.number(vertex as i32);
                let value = Native::GetAttributeAtVertex.emit(b, ty, &[input.into(), index]);
                let place = b.access(array.into(), vertex);
                b.store(place, value);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Direct3D links stages by order. So a pixel shader that reads what the stage before it writes after the position must
/// declare the position too.
pub fn declare_position(module: &mut Module) {
    let followers = [BuiltIn::Layer, BuiltIn::ViewportIndex, BuiltIn::ClipDistance, BuiltIn::CullDistance];
    let is_read = |kind| raise::find_built_in(module, kind, Space::Input).is_some();
    if module.entry_points[0].stage == Stage::Fragment && followers.into_iter().any(is_read) {
        raise::built_in(module, BuiltIn::FragCoord, Space::Input, Type::vector(Scalar::F32, 4));
    }
}

/// Direct3D takes a promise about the depth only from a shader that reads the position at a centroid or a sample, if at
/// all. Moving the position would change results; dropping the promise only costs the early test.
pub fn drop_depth_promise(module: &mut Module) {
    let position = raise::find_built_in(module, BuiltIn::FragCoord, Space::Input);
    let is_central = position.is_some_and(|global| module.globals[global].io.sampling == Sampling::Center);
    if is_central {
        let modes = &mut module.entry_points[0].modes;
        modes.retain(|mode| !matches!(mode.kind, ExecutionMode::DepthGreater | ExecutionMode::DepthLess));
    }
}
