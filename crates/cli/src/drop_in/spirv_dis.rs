//! The flags of `spirv-dis`.

use crate::job::Failure;

pub fn run(_arguments: Vec<String>) -> Result<(), Failure> {
    Err(String::from("the `spirv-dis` drop-in is not supported").into())
}
