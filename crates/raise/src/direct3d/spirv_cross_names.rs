//! Gives constant buffers and samplers the names by which an application that was written for SPIRV-Cross finds them.
//!
//! ```text
//! uniform Scene { vec4 tint; } scene;      =>      cbuffer Scene { float4 scene_tint; };
//! uniform sampler2D albedo;                        Texture2D albedo;  SamplerState _albedo_sampler;
//! ```

use ir::{Global, GlobalData, Module, Space, TypeData};

use super::bindings::is_open_block;
use crate::SplitSamplers;

/// Comes when each block has a struct of its own.
pub fn rename_blocks(module: &mut Module) {
    for global in module.globals.handles() {
        if !is_open_block(module, global) {
            continue;
        }
        let instance = module.globals[global].name.clone();
        let Some(block) = module.types.as_struct_mut(module.pointer_of(global).pointee) else { continue };
        if !instance.is_empty() {
            for member in &mut block.members {
                member.name = format!("{instance}_{}", member.name.trim_start_matches('_')).into();
            }
        }
        if !block.name.is_empty() {
            module.globals[global].name = block.name.clone();
        }
    }
}

/// `combined` are the images that came with a sampler. A multisampled one keeps it too, for the application to bind.
pub fn name_samplers(module: &mut Module, combined: &[Global], split: &SplitSamplers) {
    for &image in combined {
        let whole = module.pointer_of(image).pointee;
        let name = format!("_{}_sampler", module.globals[image].name.trim_start_matches('_')).into();
        if let Some(sampler) = split.of(image) {
            module.globals[sampler].name = name;
        } else if module
            .types
            .as_image(module.types.innermost(whole))
            .is_some_and(|it| it.multisampled)
        {
            let one = module.types.intern(TypeData::Sampler);
            let all = module.with_innermost(whole, one);
            let ty = module.types.pointer(all, Space::UniformConstant, None);
            let binding = module.globals[image].binding;
            module.globals.push(GlobalData { name, ty, binding, ..GlobalData::default() });
        }
    }
}
