//! Between SPIR-V and the IR.

mod export;
mod import;
mod opcodes;
mod options;

pub use export::{Locals, export};
pub use import::import;
pub use options::{DebugInfo, Environment, Options};
