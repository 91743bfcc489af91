//! The text forms: the assembly language of SPIRV-Tools in both directions, and glslang's listing.

mod assemble;
mod buffer;
mod context;
mod decode;
mod disassemble;
mod float;
mod friendly_names;
mod lexer;
mod listing;
mod listing_names;
mod number;

pub use assemble::{AssembleOptions, assemble};
pub use disassemble::{DisassembleOptions, disassemble};
pub use listing::listing;
