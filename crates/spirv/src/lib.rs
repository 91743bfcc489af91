//! SPIR-V as it is stored: its vocabulary, its grammar, and its binary and text forms. Nothing here loses a word.

mod binary;
mod facts;
mod generated;
pub mod grammar;
mod name_index;
mod operands;
mod strip;
mod text;

pub use binary::{Header, Instruction, Instructions, MAGIC, Module, Version, is_binary, push_string, read_string};
pub use generated::enums::*;
pub use operands::{Operand, OperandReader, flags};
pub use strip::{Strip, strip};
pub use text::{AssembleOptions, DisassembleOptions, assemble, disassemble, listing};
