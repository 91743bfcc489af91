//! The IR as text, which parses back. It holds all of a module but its spans.
//!
//! ```text
//! type t0 = pointer u32 Private none
//! global g0 t0 "count"
//! function f0 void "main" {
//!     %0 u32 = load g0
//!     %1 u32 = add %0 1:u32
//!     store g0 %1
//! }
//! entry "main" GLCompute 0 ( ) 1:u32 1:u32 1:u32
//! ```
//!
//! Each line is a list of words. A thing is declared before it is used, but for structs' members and functions.

mod fields;
mod parse;
mod print;

pub use parse::parse;
pub use print::print;
