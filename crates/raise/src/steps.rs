//! Runs one pass of a target's list. A debug build then verifies the module, and names the line of a pass that broke it.

use std::panic::Location;

use base::{Diagnostic, Result};
use ir::Module;

#[track_caller]
pub fn run<T>(module: &mut Module, pass: impl FnOnce(&mut Module) -> Result<T>) -> Result<T> {
    let outcome = pass(module)?;
    if cfg!(debug_assertions)
        && let Err(fault) = ir::verify_raised(module)
    {
        let message = format!("after the pass at {}: {}", Location::caller(), fault.message);
        return Err(Diagnostic::internal(fault.span, message));
    }
    Ok(outcome)
}

/// Like [`run`], for a pass that refuses nothing.
#[track_caller]
pub fn apply<T>(module: &mut Module, pass: impl FnOnce(&mut Module) -> T) -> Result<T> {
    run(module, |module| Ok(pass(module)))
}
