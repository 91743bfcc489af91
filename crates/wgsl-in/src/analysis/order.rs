//! Puts declarations in an order in which each comes after those that it names.

use base::{Diagnostic, Diagnostics, SideTable};

use crate::syntax::tree::{Decl, Tree};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Unseen,
    /// On the path from the root, so that to meet it again is to find a cycle.
    Open,
    Placed,
}

/// Keeps the order of the source where it can, and reports each cycle.
pub fn sort(tree: &Tree, diagnostics: &mut Diagnostics) -> Vec<Decl> {
    let mut states = SideTable::<Decl, State>::with_len(tree.declarations.len());
    let mut order = Vec::with_capacity(tree.declarations.len());
    // The search keeps its own stack, since a chain of declarations may be of any length.
    let mut path = Vec::new();
    for root in tree.declarations.handles() {
        if states[root] == State::Unseen {
            path.push((root, tree.dependencies(root)));
        }
        while let Some((decl, dependencies)) = path.last_mut() {
            states[*decl] = State::Open;
            match dependencies.find(|&(used, _)| states[used] != State::Placed) {
                Some((used, name)) if states[used] == State::Open => {
                    let message = format!("`{}` depends on itself", &tree.names[name.symbol]);
                    diagnostics.push(Diagnostic::error(name.span, message).hint("WGSL has no recursion"));
                }
                Some((used, _)) => path.push((used, tree.dependencies(used))),
                None => {
                    states[*decl] = State::Placed;
                    order.push(*decl);
                    path.pop();
                }
            }
        }
    }
    order
}
