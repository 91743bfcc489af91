//! Refuses statements that are nested more deeply than a browser accepts.

use base::{Result, limits};
use ir::{Module, Op};

pub fn check(module: &Module) -> Result<()> {
    // No construct counts more than three levels.
    let may_be_deep = |function: &&ir::Function| 3 * function.blocks.len() > limits::WGSL_NESTING.max;
    for function in module.functions.values().filter(may_be_deep) {
        // The function's braces are one level, and a plain statement in them is another.
        let mut pending = vec![(function.body, 2)];
        while let Some((block, depth)) = pending.pop() {
            for &inst in function[block].iter().filter(|&&inst| function.nests(inst)) {
                // Tint counts a statement, its braces, and a case between the two.
                let levels = if matches!(function[inst].op, Op::Switch(_) | Op::Scope(_)) { 3 } else { 2 };
                limits::WGSL_NESTING.check(depth + levels, function.spans[inst])?;
                pending.extend(function.children(inst).into_iter().map(|child| (child, depth + levels)));
            }
        }
    }
    Ok(())
}
