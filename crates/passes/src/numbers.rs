//! Makes the minima, maxima and clamps of floats pass over a NaN.
//!
//! ```text
//! %m = min %a, %b      =>      %m = min_number %a, %b
//! ```

use base::Result;
use ir::{Module, Op, Operands, Rewrite};

fn for_numbers(op: Op) -> Option<Op> {
    match op {
        Op::Min => Some(Op::MinNumber),
        Op::Max => Some(Op::MaxNumber),
        Op::Clamp => Some(Op::ClampNumber),
        _ => None,
    }
}

pub fn prefer_numbers(module: &mut Module) -> Result<()> {
    module.rewrite_only(
        |op| for_numbers(op).is_some(),
        |b, inst| {
            Ok(match for_numbers(b.function[inst].op) {
                Some(op) if b.function[inst].ty.is_float() => {
                    let operands = Operands::from_slice(b.function.operands(inst));
                    Rewrite::Replace(b.op(op, &operands))
                }
                _ => Rewrite::Keep,
            })
        },
    )
}
