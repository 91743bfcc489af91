//! Writes switches as branches, where a language has none, or none on that type.
//!
//! ```text
//! switch (x) { case 1: a(); case 2: b(); break; }      bool falls = false;
//!                                                  =>  if (x == 1) { a(); falls = true; }
//!                                                      if (falls || x == 2) { b(); }
//! ```

use base::Result;
use ir::{Builder, Case, Inst, Module, Op, Rewrite, Type, Value};

/// Rewrites the switches whose selector has a type that the target `lacks` them for.
pub fn switches_to_branches(module: &mut Module, lacks: impl Fn(Type) -> bool) -> Result<()> {
    let mut changed = false;
    module.rewrite_only(
        |op| matches!(op, Op::Switch(_)),
        |b, inst| {
            if let Op::Switch(cases) = b.function[inst].op
                && lacks(b.type_of(b.function.operands(inst)[0]))
            {
                changed = true;
                let (selector, cases) = (b.function.operands(inst)[0], b.function.cases[cases].clone());
                let body = b.block(|b| branches(b, inst, selector, &cases));
                b.function[inst].op = Op::Scope(body);
                b.function.set_operands(inst, &[]);
            }
            Ok(Rewrite::Keep)
        },
    )?;
    if changed {
        passes::limit_exits(module, passes::Fallthrough::Allowed)
    } else {
        Ok(())
    }
}

fn branches(b: &mut Builder<'_>, switch: Inst, selector: Value, cases: &[Case]) {
    let falls = cases.iter().any(|case| case.falls_through).then(|| {
        let (falls, no) = (b.local("falls", Type::BOOL).into(), b.number(false));
        b.store(falls, no);
        falls
    });
    for (index, case) in cases.iter().enumerate() {
        let mut condition = if case.is_default {
            let others = cases.iter().filter(|other| !other.is_default).flat_map(|other| &other.values);
            let is_other = b.equals_any(selector, others.copied());
            b.op(Op::Not, &[is_other])
        } else {
            b.equals_any(selector, case.values.iter().copied())
        };
        if index > 0
            && cases[index - 1].falls_through
            && let Some(falls) = falls
        {
            let fell = b.load(falls);
            condition = b.op(Op::Or, &[fell, condition]);
        }
        b.resume_block(case.body);
        match falls {
            Some(falls) if case.falls_through => {
                let yes = b.number(true);
                b.store(falls, yes);
            }
            _ => b.exit(Op::Break(switch)),
        }
        b.end_block();
        let otherwise = b.block(|_| {});
        b.branch(condition, case.body, otherwise);
    }
}
