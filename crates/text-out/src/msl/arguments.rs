//! Finds which of the entry point's parameters and variables each other function must be handed.

use base::SideTable;
use ir::{FunctionId, Global, Module};

use super::signature::Signature;
use crate::common::Inventory;

/// What each function takes after its own parameters, under the names that the entry point has for them.
pub type Arguments = SideTable<FunctionId, Vec<Global>>;

pub fn find(module: &Module, inventory: &Inventory, signature: &Signature) -> Arguments {
    let mut arguments = Arguments::default();
    // Callees come first.
    for &id in &inventory.functions {
        if id == module.entry_points[0].function {
            continue;
        }
        let mut is_needed = module.globals_used([id]);
        for callee in module.callees(id) {
            for &global in &arguments[callee] {
                is_needed[global] = true;
            }
        }
        arguments[id] = signature.shared.iter().copied().filter(|&global| is_needed[global]).collect();
    }
    arguments
}
