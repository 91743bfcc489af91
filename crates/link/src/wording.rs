//! What messages call varyings, resources and types: what the stage's own language does.

use ir::{Global, Module, SourceLanguage, Type, TypeData};
use raise::ResourceClass;

/// By its semantic, its name or its location, whichever it has first.
pub fn varying(module: &Module, global: Global) -> String {
    let io = &module.globals[global].io;
    let name = if io.semantic.is_empty() {
        raise::slots::outside_name(module, global)
    } else {
        &io.semantic
    };
    match io.location {
        Some(location) if name.is_empty() => format!("at location {location}"),
        Some(location) if !io.is_location_implicit => format!("`{name}` at location {location}"),
        _ => format!("`{name}`"),
    }
}

pub fn type_name(module: &Module, ty: Type) -> String {
    if let TypeData::Array { element, .. } = module.types.get(ty) {
        let length = module.part_count(ty).map(|count| count.to_string()).unwrap_or_default();
        return format!("{}[{length}]", type_name(module, element));
    }
    let Some(scalar) = ty.scalar() else {
        return module.types.as_struct(ty).map_or("?".into(), |data| data.name.to_string());
    };
    match (module.origin.language, ty.columns(), ty.lanes()) {
        (SourceLanguage::WGSL, 1, 1) => scalar.name().into(),
        (SourceLanguage::WGSL, 1, lanes) => format!("vec{lanes}<{}>", scalar.name()),
        (SourceLanguage::WGSL, columns, rows) => format!("mat{columns}x{rows}<{}>", scalar.name()),
        (_, 1, 1) => scalar.glsl_name().into(),
        (SourceLanguage::HLSL, 1, lanes) => format!("{}{lanes}", scalar.glsl_name()),
        (SourceLanguage::HLSL, columns, rows) => format!("{}{columns}x{rows}", scalar.glsl_name()),
        (_, 1, lanes) => format!("{}vec{lanes}", scalar.glsl_prefix()),
        (_, columns, rows) => format!("{}mat{columns}x{rows}", scalar.glsl_prefix()),
    }
}

/// Such as "the uniform buffer `camera`".
pub fn resource(module: &Module, global: Global) -> String {
    let kind = match ResourceClass::of(module, global) {
        Some(ResourceClass::UniformBuffer) => "uniform buffer",
        Some(ResourceClass::StorageBuffer) => "storage buffer",
        Some(ResourceClass::PushConstants) => "push constants",
        Some(ResourceClass::Texture) => "texture",
        Some(ResourceClass::StorageTexture) => "storage texture",
        Some(ResourceClass::Sampler) => "sampler",
        _ => "resource",
    };
    format!("the {kind} {}", raise::slots::describe(module, global))
}
