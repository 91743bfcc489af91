//! Looks at what globals hold, and gives them other types and address spaces.

use ir::{Builder, Global, ImageType, Module, Op, Space, Type, Value};

/// The globals of `space`, in the order of their declarations.
pub fn globals_in(module: &Module, space: Space) -> impl Iterator<Item = Global> {
    module
        .globals
        .handles()
        .filter(move |&global| module.pointer_of(global).space == space)
}

/// What `global` holds, without any arrays around it.
#[inline]
pub fn element_of(module: &Module, global: Global) -> Type {
    module.types.innermost(module.pointer_of(global).pointee)
}

/// The image that `global` is, or is an array of.
#[inline]
pub fn image_of(module: &Module, global: Global) -> Option<ImageType> {
    module.types.as_image(element_of(module, global))
}

/// Makes `global` point to `pointee`, in `space` and without a layout.
pub fn retype(module: &mut Module, global: Global, pointee: Type, space: Space) {
    module.globals[global].ty = module.types.pointer(pointee, space, None);
}

/// Makes an input or output an ordinary variable of `space`.
pub fn move_to(module: &mut Module, global: Global, space: Space) {
    move_all_to(module, &[global], space);
}

/// Like [`move_to`] for each of `globals`, with one walk of the code.
pub fn move_all_to(module: &mut Module, globals: &[Global], space: Space) {
    let mut has_parts = false;
    for &global in globals {
        let pointee = module.pointer_of(global).pointee;
        has_parts |= !pointee.is_scalar();
        retype(module, global, pointee, space);
        let data = &mut module.globals[global];
        if let Some(built_in) = data.io.built_in
            && (data.name.is_empty() || data.name.starts_with("gl_"))
        {
            data.name = built_in.entry().map_or("", |entry| entry.name()).into();
        }
        (data.io, data.decorations) = Default::default();
    }
    if has_parts {
        follow_spaces(module);
    }
}

/// Gives each pointer into a global the address space that the global has now.
pub fn follow_spaces(module: &mut Module) {
    for id in module.functions.handles() {
        module.edit(id, follow_spaces_in);
    }
}

fn follow_spaces_in(b: &mut Builder<'_>) {
    for inst in b.function.insts.handles() {
        if matches!(b.function[inst].op, Op::Member(_) | Op::Element)
            && let Value::Global(global) = b.function.root(inst.into())
            && let Some(part) = b.module.types.as_pointer(b.function[inst].ty)
            && let whole = b.module.pointer_of(global)
            && whole.space != part.space
        {
            b.function[inst].ty = b.module.types.pointer(part.pointee, whole.space, whole.layout.and(part.layout));
        }
    }
}
