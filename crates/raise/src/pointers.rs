//! Finds pointers, and follows the ways that they take into variables.

use ir::{Builder, Module, Op, Space, Value};

/// Whether the module has a type of device address.
pub fn has_addresses(module: &Module) -> bool {
    module
        .types
        .handles()
        .filter_map(|ty| module.types.as_pointer(ty))
        .any(|it| it.space == Space::PhysicalStorageBuffer)
}

/// What `pointer` starts from, and the index of each member or element on the way.
pub fn path_of(b: &mut Builder<'_>, mut pointer: Value) -> (Value, Vec<Value>) {
    let mut path = Vec::new();
    loop {
        let (outer, index) = match b.function.definition(pointer) {
            Some((Op::Member(index), &[outer])) => (outer, b.number(index)),
            Some((Op::Element, &[outer, index])) => (outer, index),
            _ => break,
        };
        path.push(index);
        pointer = outer;
    }
    path.reverse();
    (pointer, path)
}

/// The place that the members and elements of `path` lead to from `whole`.
pub fn place_at(b: &mut Builder<'_>, whole: Value, path: &[u32]) -> Value {
    path.iter().fold(whole, |place, &step| b.access(place, step))
}
