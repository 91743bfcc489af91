//! The passes that an option turns on: each stands in for something that Vulkan has and Metal or some GPU lacks.

pub mod cubes;
pub mod depths;
pub mod discards;
pub mod formats;
pub mod grid;
pub mod outputs;
pub mod shapes;
pub mod subgroups;
pub mod swizzles;
pub mod views;

#[cfg(test)]
mod tests;
