//! What the application must know of a written stage, beside its slots.

use base::Name;
use ir::{Global, Io, Module, Space, Type};

/// The names and the types that the output has, which the application may have to ask for or to match.
#[derive(Clone, Debug, Default)]
pub struct Outside {
    pub entry: Name,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

/// An input or an output that is not built in.
#[derive(Clone, Debug)]
pub struct Port {
    pub name: Name,
    pub io: Io,
    /// A scalar, a vector or a matrix.
    pub ty: Type,
    /// If it is an array of those.
    pub length: Option<u32>,
}

impl Outside {
    /// `global_name` and `member_name` give what the output calls a global, and a member of a struct.
    pub fn of(
        module: &Module,
        entry: Name,
        global_name: impl Fn(Global) -> Name,
        member_name: impl Fn(Type, usize) -> Name,
    ) -> Self {
        let mut outside = Self { entry, ..Self::default() };
        for (global, data) in module.globals.iter() {
            let pointer = module.pointer_of(global);
            let ports = match pointer.space {
                Space::Input => &mut outside.inputs,
                Space::Output => &mut outside.outputs,
                _ => continue,
            };
            ports.extend(port(module, global_name(global), &data.io, pointer.pointee));
            for (index, member) in module.types.members(pointer.pointee).iter().enumerate() {
                ports.extend(port(module, member_name(pointer.pointee, index), &member.io, member.ty));
            }
        }
        outside
    }

    /// For an output that keeps the module's own names.
    pub fn as_named(module: &Module) -> Self {
        Self::of(
            module,
            module.entry_points[0].name.clone(),
            |global| module.globals[global].name.clone(),
            |ty, index| module.types.members(ty)[index].name.clone(),
        )
    }
}

fn port(module: &Module, name: Name, io: &Io, ty: Type) -> Option<Port> {
    let element = module.types.innermost(ty);
    if io.built_in.is_some() || element.scalar().is_none() {
        return None;
    }
    let length = if element == ty { None } else { module.part_count(ty) };
    Some(Port { name, io: io.clone(), ty: element, length })
}
