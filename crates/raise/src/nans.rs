//! Picks the shorter operation wherever two differ only for a NaN.
//!
//! ```text
//! isnan(a) ? b : isnan(b) ? a : min(a, b)      =>      min(a, b)
//! !(a < b)                                     =>      a >= b
//! ```

use base::Result;
use ir::{Module, Op, Rewrite, Type};

pub fn ignore_nans(module: &mut Module) -> Result<()> {
    module.rewrite(|b, inst| {
        if let (Op::Not, &[test]) = (b.function[inst].op, b.function.operands(inst))
            && let Some((comparison, &[left, right])) = b.function.definition(test)
            && let Some(opposite) = comparison.opposite(Type::I32)
        {
            return Ok(Rewrite::Replace(b.op(opposite, &[left, right])));
        }
        let op = &mut b.function[inst].op;
        *op = match *op {
            Op::MinNumber => Op::Min,
            Op::MaxNumber => Op::Max,
            Op::ClampNumber => Op::Clamp,
            Op::OrderedNotEqual => Op::NotEqual,
            other => other,
        };
        Ok(Rewrite::Keep)
    })
}
