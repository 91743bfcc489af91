//! Decides where each local is declared.

use base::SideTable;
use ir::{Block, Inst, Local, Op};
use smallvec::SmallVec;

use super::Context;
use super::plan::Role;

/// Declares each local just before the first statement that touches it, in the innermost block that holds them all. If
/// that is in a loop and the local might carry a value round it, it goes before the outermost loop instead.
pub(super) fn declarations(context: Context<'_>, roles: &SideTable<Inst, Role>) -> Vec<(Inst, Local)> {
    /// The statements that enclose the first use, outermost first, and how many of their blocks hold every use.
    type Path = (SmallVec<[(Block, Inst); 4]>, usize);

    fn visit(
        context: Context<'_>,
        roles: &SideTable<Inst, Role>,
        block: Block,
        stack: &mut Vec<(Block, Inst)>,
        paths: &mut SideTable<Local, Path>,
    ) {
        let function = context.function;
        for &inst in function[block].iter().filter(|&&inst| roles[inst] != Role::Dead) {
            if !function.nests(inst) && function.operands(inst).iter().all(|operand| operand.as_local().is_none()) {
                continue;
            }
            stack.push((block, inst));
            for local in function.operands(inst).iter().filter_map(|operand| operand.as_local()) {
                let (path, shared) = &mut paths[local];
                if path.is_empty() {
                    (*path, *shared) = (SmallVec::from_slice(stack), stack.len());
                }
                *shared = path[..*shared]
                    .iter()
                    .zip(&*stack)
                    .take_while(|(first, now)| first.0 == now.0)
                    .count();
            }
            for child in function.children(inst) {
                visit(context, roles, child, stack, paths);
            }
            stack.pop();
        }
    }

    let function = context.function;
    let mut paths = SideTable::with_len(function.locals.len());
    visit(context, roles, function.body, &mut Vec::with_capacity(16), &mut paths);
    let place = |(local, (path, shared)): (Local, &Path)| {
        let (enclosing, (_, first)) = (&path[..shared.checked_sub(1)?], path[shared - 1]);
        let starts_afresh = function[first].op == Op::Store && function.operands(first)[0] == local.into();
        let outermost_loop = enclosing
            .iter()
            .find(|&&(_, inst)| matches!(function[inst].op, Op::Loop { .. }));
        match outermost_loop {
            Some(&(_, repeated)) if !starts_afresh => Some((repeated, local)),
            _ => Some((first, local)),
        }
    };
    let mut declarations: Vec<_> = paths.iter().filter_map(place).collect();
    declarations.sort();
    declarations
}
