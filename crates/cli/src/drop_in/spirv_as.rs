//! The flags of `spirv-as`.

use crate::job::Failure;

pub fn run(_arguments: Vec<String>) -> Result<(), Failure> {
    Err(String::from("the `spirv-as` drop-in is not supported").into())
}
