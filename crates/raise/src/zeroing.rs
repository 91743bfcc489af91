//! Gives a value to the variables that may be read without one.
//!
//! ```text
//! int n;                                 int n = 0;
//! if (c) n = 1;      use(n);     =>      if (c) n = 1;      use(n);
//! ```

use ir::{ConstKind, Module, Space};

use crate::find_unassigned;

pub fn zero_variables(module: &mut Module) {
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let lacks_value = pointer.space == Space::Private && module.globals[global].initializer.is_none();
        if lacks_value && module.types.has_zero(pointer.pointee) {
            module.globals[global].initializer = Some(module.zero(pointer.pointee));
        }
    }
    for id in module.functions.handles() {
        let read_early = find_unassigned(module, &module.functions[id]).read_early;
        module.edit(id, |b| {
            let code = b.take_block(b.function.body);
            for local in b.function.locals.handles().filter(|&local| read_early[local]) {
                let ty = b.pointee(local.into());
                if b.module.types.has_zero(ty) {
                    let zero = b.zero(ty);
                    b.store(local.into(), zero);
                }
            }
            b.function.blocks[b.function.body].extend(code);
        });
    }
}

/// For a target that zeroes every variable by itself.
pub fn drop_zero_initializers(module: &mut Module) {
    for global in module.globals.handles() {
        let Some(constant) = module.globals[global].initializer else { continue };
        if module[constant].kind == ConstKind::Zero || module.as_splat(constant).is_some_and(|it| it.bits() == 0) {
            module.globals[global].initializer = None;
        }
    }
}
