//! Task shaders, which Direct3D calls amplification shaders. They dispatch exactly once, on every way through.
//!
//! ```text
//! if (c) EmitMeshTasksEXT(1, 1, 1);      =>      if (c) groups = uint3(1, 1, 1); else groups = uint3(0, 0, 0);
//! else EmitMeshTasksEXT(0, 0, 0);                DispatchMesh(groups.x, groups.y, groups.z, payload);
//! ```

use base::Result;
use ir::{Builder, Inst, Module, Op, Rewrite, Scalar, Space, Type, Value};

const EMIT: spirv::Op = spirv::Op::EmitMeshTasksEXT;

/// `dispatch` emits the target's call for so many groups.
pub fn dispatch_once(module: &mut Module, dispatch: impl Fn(&mut Builder<'_>, [Value; 3])) -> Result<()> {
    crate::bring_into_entry(module, &[EMIT])?;
    if emits_once_at_the_end(module) {
        return replace_emissions(module, dispatch);
    }
    let ty = Type::vector(Scalar::U32, 3);
    let groups = module.add_global("groups", ty, Space::Private).into();
    replace_emissions(module, |b, counts| {
        let counts = b.construct(ty, &counts);
        b.store(groups, counts);
        b.exit(Op::Return);
    })?;
    crate::at_the_end(module, |b| {
        let counts = b.load(groups);
        let counts = [0, 1, 2].map(|lane| b.extract(counts, lane));
        dispatch(b, counts);
        Ok(())
    })
}

fn emits_once_at_the_end(module: &Module) -> bool {
    let main = &module.functions[module.entry_points[0].function];
    let emits = |inst: &Inst| crate::core_op(module, main[*inst].op) == Some(EMIT);
    let endings = main.walk().filter(|inst| emits(inst) || main[*inst].op == Op::Return);
    endings.count() == 1 && main[main.body].iter().any(emits)
}

fn replace_emissions(module: &mut Module, replace: impl Fn(&mut Builder<'_>, [Value; 3])) -> Result<()> {
    module.rewrite(|b, inst| {
        if crate::core_op(b.module, b.function[inst].op) != Some(EMIT) {
            return Ok(Rewrite::Keep);
        }
        let operands = b.function.copy_operands(inst);
        let counts = [0, 1, 2].map(|axis| b.convert(operands[axis], Scalar::U32));
        replace(b, counts);
        Ok(Rewrite::Remove)
    })
}
