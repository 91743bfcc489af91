//! What Direct3D's two targets, HLSL and DXIL, must agree on: resources, registers, semantics and limits.

mod added_buffers;
pub mod amplification;
pub mod atomics;
pub mod bindings;
pub mod heaps;
pub mod limits;
pub mod mesh;
pub mod nv_task;
mod options;
pub mod registers;
pub mod scans;
pub mod semantics;
mod settings;
pub mod spirv_cross_names;
mod staging;
pub mod tessellation;

use ir::{Module, Platform};
pub use options::{Attribute, Options, RegisterKind, Version};

pub fn was_read_for_direct3d(module: &Module) -> bool {
    module.origin.platform == Platform::Direct3D
}
