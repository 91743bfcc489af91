//! Removes what a person would not have written. Nothing here is needed for the output to be right.

mod conditionals;
mod copies;
mod counters;
mod fold;
mod parameters;
mod swizzles;
mod wrappers;

use base::Result;
pub use fold::tidy;
use ir::{Function, Local, Module};
pub use swizzles::store_to_swizzles;

/// How deep a nest of `?:`, `&&` and `||` is recovered.
const ROUNDS: usize = 3;

/// Undoes what compilers do to structured code on the way to SPIR-V.
pub fn recover_source(module: &mut Module) -> Result<()> {
    parameters::pass_by_value(module)?;
    wrappers::unwrap_bodies(module)?;
    counters::share_counters(module)?;
    copies::forward_copies(module)?;
    for _ in 0..ROUNDS {
        if !conditionals::recover_conditionals(module)? {
            break;
        }
        copies::forward_copies(module)?;
    }
    Ok(())
}

/// Whether a compiler made `local`, so that no reader will miss it.
fn is_made_up(function: &Function, local: Local) -> bool {
    let name = &function.locals[local].name;
    name.is_empty() || name == "param" || name.contains('.')
}
