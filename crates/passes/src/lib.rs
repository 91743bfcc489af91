//! Transformations and analyses of the IR, one to a file.

pub mod bits;
mod entry;
mod exits;
mod locals;
pub mod resources;

pub use entry::select_entry;
pub use exits::{Fallthrough, limit_exits};
pub use locals::whole_locals;

/// Verifies a module that `producer`, one of our own parts, has just made.
pub fn check(module: &ir::Module, producer: &str) -> base::Result<()> {
    ir::verify(module)
        .map_err(|error| base::Diagnostic::internal(error.span, format_args!("after {producer}: {}", error.message)))
}
