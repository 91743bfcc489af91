//! Runs the IR on the CPU.
//!
//! A [`Program`] is an entry point as flat code over registers, each of which holds one scalar for up to 64
//! invocations. Such a *wave* runs in lock step under a mask, which gives quads and subgroups for free and spreads the
//! cost of dispatch. In a compute shader a wave is a subgroup. The waves of a workgroup take turns between barriers,
//! and workgroups run on all cores.
//!
//! * The arithmetic is [`ir::fold`]'s, so a value is the same whether it is folded or run.
//! * Every scalar knows whether it is defined. Copying an undefined one is harmless; it is a [`Fault`] once it decides
//!   something.

mod built_in;
mod code;
mod fault;
mod launch;
mod memory;
mod prepare;
mod program;
mod shape;
mod texture;
mod wave;

pub use fault::{Fault, FaultKind};
pub use launch::{Launch, Outcome, Settings};
pub use memory::{Memory, State};
pub use program::{Class, Place, Port, Program, Resource, Slot, Varyings};
pub use shape::{Field, Form, Shape};
pub use texture::{Address, Filter, Sampler, Texture};
