//! The passes that leave only what DXIL can say: scalars, flat arrays, and its own operations.
//!
//! Each replaces a composite value by a construction from scalars. The builder sees through those, so at the end
//! nothing uses them.

pub mod arithmetic;
pub mod buffers;
pub mod built_ins;
pub mod constant_locals;
pub mod dead_stores;
pub mod handles;
pub mod hull;
pub mod images;
pub mod outputs;
mod path;
pub mod payloads;
pub mod precision;
pub mod rays;
pub mod scalarize;
pub mod stage_io;
pub mod synchronization;
pub mod variables;
pub mod waves;
pub mod widths;

use base::Result;
use ir::{Builder, Inst, Module, Op, Operands, Rewrite, Type};
use raise::core_op;

/// An instruction as a pass sees it.
pub struct Instruction {
    pub inst: Inst,
    pub op: Op,
    pub ty: Type,
    pub operands: Operands,
}

/// Shows `lower` each instruction whose operation is `wanted`, and no other.
fn rewrite(
    module: &mut Module,
    wanted: impl Fn(Op) -> bool,
    mut lower: impl FnMut(&mut Builder<'_>, &Instruction) -> Result<Rewrite>,
) -> Result<()> {
    module.rewrite_only(&wanted, |b, inst| {
        let ir::InstData { op, ty, .. } = b.function[inst];
        if !wanted(op) {
            return Ok(Rewrite::Keep);
        }
        base::limits::FUNCTION_SIZE.check(b.function.insts.len() / EXPANSION, b.span)?;
        lower(b, &Instruction { inst, op, ty, operands: b.function.copy_operands(inst) })
    })
}

/// How many times the usual limit a function may grow to while it is taken apart.
const EXPANSION: usize = 4;

fn is_raw(op: Op) -> bool {
    matches!(op, Op::Raw(_))
}
