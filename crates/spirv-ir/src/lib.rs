//! Between SPIR-V and the IR.

mod export;
mod import;
mod opcodes;
mod options;

pub use export::{Locals, export, is_allowed};
pub use import::import;
pub use options::{DebugInfo, Environment, Options};
