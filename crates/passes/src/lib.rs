//! Transformations and analyses of the IR, one to a file.
//!
//! A pass on one function takes a [`Builder`](ir::Builder) and says whether it changed anything. [`legalize()`] and
//! [`optimize()`] are the pipelines that put them in order.

mod algebra;
pub mod bits;
pub mod built_ins;
mod copy;
mod dead;
mod debugging;
mod entry;
mod exits;
mod extended;
mod flow;
mod inline;
mod legalize;
mod localize;
mod locals;
mod non_uniform;
mod numbers;
mod optimize;
mod parameters;
mod pick;
mod pointers;
mod propagate;
mod qualifiers;
pub mod resources;
mod robust;
mod route;
mod simplify;
mod specialize;
mod split;
mod stage_rules;
pub mod uniformity;
mod unroll;
mod unused_inputs;
mod writes;

pub use dead::remove_dead_code;
pub use debugging::keep_variables;
pub use entry::select_entry;
pub use exits::{Fallthrough, keep_continues_out_of_switches, limit_exits};
pub use extended::lower_extended;
pub use inline::inline_calls;
pub use legalize::legalize;
pub use localize::localize;
pub use locals::{is_immutable, whole_locals, written_in};
pub use non_uniform::spread_non_uniform;
pub use numbers::prefer_numbers;
pub use optimize::{Goal, clean_functions, clean_scalars, optimize};
pub use parameters::bind_parameters;
pub use pointers::{Comparisons, resolve_variable_pointers};
pub use qualifiers::mark_shared_accesses;
pub use robust::clamp_accesses;
pub use specialize::{freeze_specializations, has_specialization, specialize};
pub use stage_rules::check_stage_rules;
pub use unused_inputs::drop_unused_inputs;
pub use writes::Writes;

/// How much a pass has done to a function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    /// It has only put values in the place of equal ones, and their users have seen that.
    Forwarded,
    /// As before, but some operands may have lost their last user, or become constant.
    Simplified,
    /// Going over the function again may find more.
    Reshaped,
}

/// Verifies a module that `producer`, one of our own parts, has just made.
pub fn check(module: &ir::Module, producer: &str) -> base::Result<()> {
    ir::verify(module)
        .map_err(|error| base::Diagnostic::internal(error.span, format_args!("after {producer}: {}", error.message)))
}
