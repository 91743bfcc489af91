//! Task shaders, which Direct3D calls amplification shaders. They dispatch exactly once, on every way through.
//!
//! ```text
//! if (c) EmitMeshTasksEXT(1, 1, 1);      =>      if (c) groups = uint3(1, 1, 1); else groups = uint3(0, 0, 0);
//! else EmitMeshTasksEXT(0, 0, 0);                DispatchMesh(groups.x, groups.y, groups.z, payload);
//! ```

use base::Result;
use ir::{Builder, Inst, Module, Op, Operands, Rewrite, Scalar, Space, Type, Value};

use super::native::Native;
use super::rays::{declare_one, make_struct};

const EMIT: spirv::Op = spirv::Op::EmitMeshTasksEXT;

pub fn raise(module: &mut Module) -> Result<()> {
    raise::bring_into_entry(module, &[EMIT])?;
    let payload = declare_one(module, Space::TaskPayloadWorkgroupEXT);
    let dispatch = |b: &mut Builder<'_>, [x, y, z]: [Value; 3]| {
        Native::DispatchMesh.emit(b, Type::VOID, &[x, y, z, payload.into()]);
    };
    if emits_once_at_the_end(module) {
        replace_emissions(module, dispatch)?;
    } else {
        let ty = Type::vector(Scalar::U32, 3);
        let groups = module.add_global("groups", ty, Space::Private).into();
        replace_emissions(module, |b, counts| {
            let counts = b.construct(ty, &counts);
            b.store(groups, counts);
            b.exit(Op::Return);
        })?;
        raise::at_the_end(module, |b| {
            let counts = b.load(groups);
            let counts = [0, 1, 2].map(|lane| b.extract(counts, lane));
            dispatch(b, counts);
            Ok(())
        })?;
    }
    make_struct(module, payload, "Payload")?;
    raise::move_to(module, payload, Space::Workgroup);
    passes::limit_exits(module, passes::Fallthrough::Forbidden)
}

fn emits_once_at_the_end(module: &Module) -> bool {
    let main = &module.functions[module.entry_points[0].function];
    let emits = |inst: &Inst| raise::core_op(module, main[*inst].op) == Some(EMIT);
    let endings = main.walk().filter(|inst| emits(inst) || main[*inst].op == Op::Return);
    endings.count() == 1 && main[main.body].iter().any(emits)
}

fn replace_emissions(module: &mut Module, replace: impl Fn(&mut Builder<'_>, [Value; 3])) -> Result<()> {
    module.rewrite(|b, inst| {
        if raise::core_op(b.module, b.function[inst].op) != Some(EMIT) {
            return Ok(Rewrite::Keep);
        }
        let operands = Operands::from_slice(b.function.operands(inst));
        let counts = [0, 1, 2].map(|axis| b.convert(operands[axis], Scalar::U32));
        replace(b, counts);
        Ok(Rewrite::Remove)
    })
}
