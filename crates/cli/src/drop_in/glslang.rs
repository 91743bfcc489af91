//! The flags of `glslang`.

use crate::job::Failure;

pub fn run(_arguments: Vec<String>) -> Result<(), Failure> {
    Err(String::from("the `glslang` drop-in is not supported").into())
}
