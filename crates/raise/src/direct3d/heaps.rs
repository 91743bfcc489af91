//! The descriptor heaps of shader model 6.6.
//!
//! The IR sees a heap through arrays, one for each kind of resource. HLSL gives an element of a heap its type by
//! assigning it, and DXC crashes on a cast, so each array becomes a function.
//!
//! ```text
//! textures[i]      =>      Texture2D<float4> textures(uint index) { return ResourceDescriptorHeap[index]; }
//!                          textures(i)
//! ```

use base::{Diagnostic, Result};
use ir::{Heap, Module, Value};

use super::{Options, Version, was_read_for_direct3d};

pub const RESOURCES: &str = "ResourceDescriptorHeap";
pub const SAMPLERS: &str = "SamplerDescriptorHeap";

/// Refuses the heaps that HLSL cannot reach, and finds those that a source in HLSL had.
pub fn prepare(module: &mut Module, options: &Options) -> Result<()> {
    if options.vulkan_attributes {
        // DXC would give a heap a binding.
        return crate::refuse_heaps(module, "HLSL for Vulkan");
    }
    let is_from_hlsl = module.origin.language == spirv::SourceLanguage::HLSL;
    if is_from_hlsl && !was_read_for_direct3d(module) && options.version >= Version(6, 6) {
        recover_heaps(module);
    }
    for data in module.globals.values_mut() {
        let Some(Heap { stride }) = data.heap else { continue };
        if [RESOURCES, SAMPLERS].contains(&data.name.as_str()) {
            data.name = if data.name == SAMPLERS { "sampler_at" } else { "resource_at" }.into();
        }
        options
            .require("a descriptor heap", Version(6, 6))
            .map_err(|error| error.or_at(data.span))?;
        if stride != 0 {
            return Err(Diagnostic::error(data.span, "a descriptor heap in HLSL has no stride but the device's"));
        }
    }
    Ok(())
}

/// On the way to Vulkan, a heap becomes arrays with a binding, which keep its name.
fn recover_heaps(module: &mut Module) {
    for global in module.globals.handles() {
        let is_unbounded = crate::slots::is_unbounded(module, global);
        let data = &mut module.globals[global];
        if is_unbounded && [RESOURCES, SAMPLERS].contains(&data.name.as_str()) {
            data.binding = None;
            data.heap = Some(Heap { stride: 0 });
        }
    }
}

pub fn is_heap(module: &Module, value: Value) -> bool {
    value.as_global().is_some_and(|global| module.globals[global].heap.is_some())
}
