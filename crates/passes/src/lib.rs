//! Transformations and analyses of the IR, one to a file.

mod exits;
pub mod resources;

pub use exits::{Fallthrough, limit_exits};
