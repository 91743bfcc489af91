//! The flags of `spirv-cross`.

use crate::job::Failure;

pub fn run(_arguments: Vec<String>) -> Result<(), Failure> {
    Err(String::from("the `spirv-cross` drop-in is not supported").into())
}
