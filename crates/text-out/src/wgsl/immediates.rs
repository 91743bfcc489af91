//! Takes the arrays out of the push constants, because immediates may hold none.
//!
//! ```text
//! var<immediate> c: array<f32, 2>;      var<immediate> c: struct { element: f32, element_1: f32 };
//!                                   =>  var<private> copy: array<f32, 2>;  // filled at the start of the entry point
//! ```

use base::{HashMap, Result, Span};
use ir::{Member, Module, Scalar, Space, StructData, Type};
use raise::{move_to, prepend};

use super::absent;

/// No device has room for so many immediates.
const LONGEST: u32 = 256;

pub fn remove_arrays(module: &mut Module) -> Result<()> {
    for copy in module.globals.handles() {
        let (pointer, span) = (module.pointer_of(copy), module.globals[copy].span);
        if pointer.space != Space::PushConstant {
            continue;
        }
        let ty = without_arrays(module, pointer.pointee, &mut HashMap::default()).map_err(|error| error.or_at(span))?;
        if ty != pointer.pointee {
            move_to(module, copy, Space::Private);
            let name = std::mem::replace(&mut module.globals[copy].name, "immediates".into());
            let immediates = module.add_global(name, ty, Space::PushConstant);
            prepend(module, |b| {
                let value = b.load(immediates.into());
                let value = b.reshape(value, pointer.pointee);
                b.store(copy.into(), value);
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// A type with the layout of `ty`, in which each array but for padding is a struct.
fn without_arrays(module: &mut Module, ty: Type, known: &mut HashMap<Type, Type>) -> Result<Type> {
    if ty.scalar().is_some() || module.types.part(ty, 0) == Some(Type::of(Scalar::U8)) {
        return Ok(ty);
    } else if let Some(&known) = known.get(&ty) {
        return Ok(known);
    }
    let mut data = module.types.as_struct(ty).cloned().unwrap_or_default();
    if let ir::TypeData::Array { element, .. } = module.types.get(ty) {
        let count = module.fixed_part_count(ty).filter(|&count| count <= LONGEST);
        let count = count.ok_or_else(|| absent(Span::NONE, "push constants with an array of this length"))?;
        let members = vec![Member::new("element", element); count as usize];
        data = StructData { name: "Elements".into(), members, ..data };
    }
    for member in &mut data.members {
        member.ty = without_arrays(module, member.ty, known)?;
    }
    let new = if data.members == module.types.members(ty) {
        ty
    } else {
        module.types.add_struct(data)
    };
    known.insert(ty, new);
    Ok(new)
}
