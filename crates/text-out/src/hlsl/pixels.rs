//! The inputs of a pixel shader that Direct3D declares or reads in a way of its own.

use base::Result;
use ir::{GlobalData, Interpolation, Module, Space, Stage};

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
