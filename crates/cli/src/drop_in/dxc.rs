//! The flags of `dxc`.

use crate::job::Failure;

pub fn run(_arguments: Vec<String>) -> Result<(), Failure> {
    Err(String::from("the `dxc` drop-in is not supported").into())
}
