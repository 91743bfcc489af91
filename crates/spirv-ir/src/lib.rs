//! Between SPIR-V and the IR.

mod import;
mod opcodes;

pub use import::import;
