//! Finds the globals of built-ins, and adds those that a pass needs.

use ir::{Builder, BuiltIn, Global, Module, Op, Space, Type, Value};

pub fn find_built_in(module: &Module, kind: BuiltIn, space: Space) -> Option<Global> {
    let is_wanted =
        |&global: &Global| module.globals[global].io.built_in == Some(kind) && module.pointer_of(global).space == space;
    module.globals.handles().find(is_wanted)
}

/// The global of a built-in, which is added with the type `ty` if the module lacks it.
pub fn built_in(module: &mut Module, kind: BuiltIn, space: Space, ty: Type) -> Global {
    if let Some(global) = find_built_in(module, kind, space) {
        return global;
    }
    let global = module.add_global("", ty, space);
    module.globals[global].io.built_in = Some(kind);
    global
}

/// The value of a built-in input, as a `ty`.
pub fn load_built_in(b: &mut Builder<'_>, kind: BuiltIn, ty: Type) -> Value {
    let global = built_in(b.module, kind, Space::Input, ty);
    let value = b.load(global.into());
    b.emit(Op::Convert, ty, &[value])
}
