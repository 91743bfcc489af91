//! Lays a long chain of branches out flat. Compilers count each `else if` as one more level of nesting, and Tint allows
//! only 127.
//!
//! ```text
//! if (a) { A } else if (b) { B } else { C }      =>      do { if (a) { A; break; } if (b) { B; break; } C } while (false);
//! ```

use base::SideTable;
use ir::{Block, Builder, Function, Inst, Module, Op};

/// A chain stays as it is if it ends within so many blocks. Tint counts two levels for each.
const DEEPEST: usize = 40;

/// Flattening a shorter chain would gain nothing.
const SHORTEST: usize = 3;

/// Comes before [`passes::limit_exits`], because an exit from the chain now has one more construct to cross.
pub fn flatten_chains(module: &mut Module) {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if function.blocks.len() > DEEPEST && function.depth() > DEEPEST {
            let links = count_links(function);
            module.edit(id, |b| flatten_in(b, &links, b.function.body, 0));
        }
    }
}

/// For each branch, how many follow one another from there on, each being the last thing in an arm of the one before.
fn count_links(function: &Function) -> SideTable<Inst, usize> {
    let mut links = SideTable::default();
    for inst in function.walk().collect::<Vec<_>>().into_iter().rev() {
        if let Op::If { then, otherwise } = function[inst].op {
            links[inst] = 1 + links_after(function, &links, then).max(links_after(function, &links, otherwise));
        }
    }
    links
}

fn links_after(function: &Function, links: &SideTable<Inst, usize>, arm: Block) -> usize {
    last_of(function, arm).map_or(0, |at| links[function[arm][at]])
}

/// The position of the last instruction of `block` that can be reached.
fn last_of(function: &Function, block: Block) -> Option<usize> {
    function[block].iter().rposition(|&inst| function[inst].op != Op::Unreachable)
}

fn flatten_in(b: &mut Builder<'_>, links: &SideTable<Inst, usize>, block: Block, depth: usize) {
    for at in 0..b.function[block].len() {
        let mut inst = b.function[block][at];
        if links[inst] >= SHORTEST && depth + links[inst] > DEEPEST {
            inst = flatten(b, links, inst);
            b.function.blocks[block][at] = inst;
            // The links now stand side by side, and are not to be taken for chains again.
            let side_by_side = b.function[b.function.children(inst)[0]].to_vec();
            for link in side_by_side {
                for child in b.function.children(link) {
                    flatten_in(b, links, child, depth + 2);
                }
            }
            continue;
        }
        for child in b.function.children(inst) {
            flatten_in(b, links, child, depth + 1);
        }
    }
}

/// The scope that does what the chain from `first` does.
fn flatten(b: &mut Builder<'_>, links: &SideTable<Inst, usize>, first: Inst) -> Inst {
    b.span = b.function.spans[first];
    let (scope, mut flat) = (b.reserve(), vec![first]);
    while let Some(&Op::If { then, otherwise }) = flat.last().map(|&link| &b.function[link].op) {
        let goes_left = links_after(b.function, links, then) > links_after(b.function, links, otherwise);
        let (onward, aside) = if goes_left { (then, otherwise) } else { (otherwise, then) };
        let Some(last) = last_of(b.function, onward) else { break };
        b.resume_block(aside);
        b.exit(Op::Break(scope));
        b.end_block();
        flat.extend(&b.take_block(onward)[..=last]);
    }
    b.function[scope].op = Op::Scope(b.function.blocks.push(flat));
    scope
}
