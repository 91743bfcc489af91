//! Transformations and analyses of the IR, one to a file.

pub mod resources;
