//! The defaults and options of the tools that hachure stands in for, so that a drop-in command and its C twin agree.
//!
//! It promises no stability.

pub mod glslang;
pub mod dxc;
pub mod spirv_cross;
