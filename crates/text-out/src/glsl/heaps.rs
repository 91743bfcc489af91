//! Gives the views of the descriptor heaps a binding, for applications that map that binding onto their heaps.
//!
//! ```text
//! layout(descriptor_heap) uniform texture2D all[];      =>      layout(set = 1, binding = 2) uniform texture2D all[];
//! ```

use base::{Diagnostic, Result};
use ir::{Binding, Heap, Module};

pub fn bind(module: &mut Module, binding: Binding) -> Result<()> {
    for data in module.globals.values_mut() {
        let Some(Heap { stride }) = data.heap else { continue };
        if stride != 0 {
            return Err(Diagnostic::error(data.span, "a descriptor heap with a binding cannot say its stride"));
        }
        (data.heap, data.binding) = (None, Some(binding));
    }
    Ok(())
}
