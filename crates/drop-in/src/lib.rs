//! The defaults and options of the tools that hachure stands in for, so that a drop-in command and its C twin agree.
//!
//! It promises no stability.

pub mod dxc;
pub mod glslang;
pub mod spirv_cross;
