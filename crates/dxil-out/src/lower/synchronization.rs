//! Turns barriers, discards and the instructions that hand on primitives into DXIL's calls.

use base::Result;
use ir::{Builder, Module, Op, Rewrite, Scope, Semantics, Stage, Type, Value};
use raise::direct3d::Version;
use spirv::Op as S;

use super::path::by;
use super::{Instruction, core_op, rewrite};
use crate::operation::Operation;

const SYNC_GROUP: u32 = 1;
const FENCE_DEVICE: u32 = 2;
const FENCE_GROUP_MEMORY: u32 = 8;

pub fn lower(module: &mut Module, version: Version) -> Result<()> {
    if version < Version(6, 6) {
        track_helpers(module)?;
    }
    let is_wanted = |op| {
        matches!(
            op,
            Op::Barrier { .. } | Op::Discard | Op::Demote | Op::IsHelper | Op::Raw(_) | Op::If { .. }
        )
    };
    rewrite(module, is_wanted, |b, instruction| Ok(lower_one(b, instruction)))
}

/// Where no operation tells, a helper is an invocation that covers no sample, or that has been discarded.
fn track_helpers(module: &mut Module) -> Result<()> {
    let entry = &module.entry_points[0];
    if !module.functions[entry.function].may_hold(|op| matches!(op, Op::IsHelper)) {
        return Ok(());
    }
    let is_pixel = entry.stage == Stage::Fragment;
    let flag = module.edit(entry.function, |b| Value::Local(b.local("is_helper", Type::BOOL)));
    raise::prepend(module, |b| {
        let coverage = if is_pixel {
            Operation::Coverage.emit(b, Type::U32, &[])
        } else {
            b.number(1u32)
        };
        let covers_nothing = by(b, Op::Equal, coverage, 0);
        b.store(flag, covers_nothing);
        Ok(())
    })?;
    rewrite(
        module,
        |op| matches!(op, Op::IsHelper | Op::Demote),
        |b, instruction| {
            if instruction.op == Op::IsHelper {
                return Ok(Rewrite::Replace(b.load(flag)));
            }
            let yes = b.number(true);
            b.store(flag, yes);
            Ok(Rewrite::Keep)
        },
    )
}

fn lower_one(b: &mut Builder<'_>, &Instruction { op, ty, ref operands, .. }: &Instruction) -> Rewrite {
    let call = |b: &mut Builder<'_>, operation: Operation, operands: &[Value]| {
        operation.emit(b, Type::VOID, operands);
    };
    match (op, core_op(b.module, op)) {
        (Op::IsHelper, _) => return Rewrite::Replace(Operation::IsHelperLane.emit(b, ty, &[])),
        (Op::Barrier { execution, semantics, .. }, _) => {
            let mode = barrier_mode(b.module, execution, semantics);
            if mode != 0 {
                let mode = b.number(mode);
                call(b, Operation::Barrier, &[mode]);
            }
        }
        // DXIL's discard takes its condition.
        (Op::If { then, otherwise }, _)
            if b.function[otherwise].is_empty()
                && matches!(b.function[then], [only] if b.function[only].op == Op::Demote) =>
        {
            call(b, Operation::Discard, operands);
        }
        (Op::Demote | Op::Discard, _) => {
            let always = b.number(true);
            call(b, Operation::Discard, &[always]);
            if op == Op::Discard {
                b.exit(Op::Return);
            }
        }
        (_, Some(core @ (S::EmitVertex | S::EmitStreamVertex | S::EndPrimitive | S::EndStreamPrimitive))) => {
            let stream = operands.first().copied().unwrap_or_else(|| b.number(0u32));
            let emits = matches!(core, S::EmitVertex | S::EmitStreamVertex);
            call(b, if emits { Operation::EmitStream } else { Operation::CutStream }, &[stream]);
        }
        (_, Some(S::SetMeshOutputsEXT)) => call(b, Operation::SetMeshOutputCounts, operands),
        // The views are declared as ordered by the rasterizer, which covers the whole shader.
        (_, Some(S::BeginInvocationInterlockEXT | S::EndInvocationInterlockEXT)) => {}
        _ => return Rewrite::Keep,
    }
    Rewrite::Remove
}

fn barrier_mode(module: &Module, execution: Option<Scope>, semantics: Semantics) -> u32 {
    let fences_device = semantics.intersects(Semantics::BUFFER | Semantics::IMAGE | Semantics::ATOMIC_COUNTER);
    let mut mode = if fences_device { FENCE_DEVICE } else { 0 };
    if !module.entry_points[0].stage.has_workgroups() {
        return mode;
    }
    // The lanes of a wave need not wait for each other.
    let waits = execution.is_some_and(|scope| !matches!(scope, Scope::Subgroup | Scope::Invocation));
    if waits {
        mode |= SYNC_GROUP;
    }
    // Direct3D has no barrier that orders no memory.
    if semantics.contains(Semantics::WORKGROUP) || mode == SYNC_GROUP {
        mode |= FENCE_GROUP_MEMORY;
    }
    mode
}
