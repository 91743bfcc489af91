//! The flags of `glslc`.

use crate::job::Failure;

pub fn run(_arguments: Vec<String>) -> Result<(), Failure> {
    Err(String::from("the `glslc` drop-in is not supported").into())
}
