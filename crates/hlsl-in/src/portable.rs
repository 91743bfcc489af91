//! Finds Direct3D's registers from a module that was read for Vulkan, which spares reflection a second reading.

use base::{Interner, Result};
use ir::{GlobalData, Module, Platform, ResourceKind, ResourceRole};

/// With one of these words, a source may declare or use other resources on one platform than on the other.
const PLATFORM_WORDS: [&str; 12] = [
    "__spirv__",
    "__SPIRV_MAJOR_VERSION__",
    "__SPIRV_MINOR_VERSION__",
    "__feature_hlsl_vk_buffer_pointer",
    "combinedImageSampler",
    "constant_id",
    "ext_storage_class",
    "image_format",
    "input_attachment_index",
    "push_constant",
    "shader_record_ext",
    "shader_record_nv",
];

/// Whether a source has the same resources on every platform. `words` has all that preprocessing met in it.
pub(crate) fn has_portable_resources(words: &Interner) -> bool {
    PLATFORM_WORDS.iter().all(|word| words.find(word).is_none())
}

/// `module` with the registers that reading its source for Direct3D would give, if those can be told from it. Nothing
/// else about it is Direct3D's.
pub fn with_direct3d_registers(module: &Module) -> Result<Option<Module>> {
    if !module.origin.has_portable_resources || module.globals.values().any(is_declared_otherwise) {
        return Ok(None);
    }
    let mut module = module.clone();
    module.origin.platform = Platform::Direct3D;
    crate::registers::assign(&mut module, 0)?;
    Ok(Some(module))
}

/// Whether Direct3D declares a resource in another form, or numbers it by neighbours that the module has dropped.
fn is_declared_otherwise(data: &GlobalData) -> bool {
    // What is bound and was never declared is a counter, which may have outlived its buffer.
    let Some(resource) = data.resource else { return data.binding.is_some() };
    data.counter.is_some()
        || resource.kind == ResourceKind::TextureBuffer
        || matches!(resource.role, ResourceRole::Member | ResourceRole::Heap)
}
