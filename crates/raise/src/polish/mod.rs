//! Removes what a person would not have written. Nothing here is needed for the output to be right.

mod conditionals;
mod copies;
mod counters;
mod fold;
mod parameters;
mod swizzles;
mod wrappers;

use base::Result;
pub use conditionals::recover_conditionals;
pub use copies::forward_copies;
pub use counters::share_counters;
pub use fold::tidy;
use ir::{Function, Local, Module};
pub use parameters::pass_by_value;
pub use swizzles::store_to_swizzles;
pub use wrappers::unwrap_bodies;

use crate::run;

/// How deep a nest of `?:`, `&&` and `||` is recovered.
const ROUNDS: usize = 3;

/// Undoes what compilers do to structured code on the way to SPIR-V.
pub fn recover_source(module: &mut Module) -> Result<()> {
    run(module, pass_by_value)?;
    run(module, unwrap_bodies)?;
    run(module, share_counters)?;
    run(module, forward_copies)?;
    for _ in 0..ROUNDS {
        if !run(module, recover_conditionals)? {
            break;
        }
        run(module, forward_copies)?;
    }
    Ok(())
}

/// Whether a compiler made `local`, so that no reader will miss it.
fn is_made_up(function: &Function, local: Local) -> bool {
    let name = &function.locals[local].name;
    name.is_empty() || name == "param" || name.contains('.')
}
