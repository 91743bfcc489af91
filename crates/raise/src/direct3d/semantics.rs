//! Gives the inputs and outputs of a stage their order, their semantics and their interpolation.

use base::{Diagnostic, HashSet, Name, Result, Span};
use ir::{BuiltIn as B, ExecutionMode, Global, Interpolation, Io, Module, Sampling, Scalar, Space, Stage, Type};

use super::{Options, Version};
pub use crate::is_level;
use crate::{is_attribute, type_for_one_vertex};

/// Whether `global` is a struct, of which some members say what others do not.
pub fn has_qualified_members(module: &Module, global: Global) -> bool {
    let members = module.types.members(crate::element_of(module, global));
    let own = |io: &Io| Io { per_primitive: false, patch: false, ..io.clone() };
    members.iter().any(|member| own(&member.io) != Io::default())
}

/// Whether the input or output `global` must be split into scalars and vectors.
pub fn needs_flattening(module: &Module, global: Global) -> bool {
    let io = &module.globals[global].io;
    // An element stays as the source had it, but `GetAttributeAtVertex` takes no arrays.
    if io.element.is_some() && io.interpolation != Interpolation::PerVertex {
        return false;
    }
    let ty = type_for_one_vertex(module, global);
    !ty.is_scalar() && !ty.is_vector() && !is_level(module, global)
}

/// Whether a mesh shader has the output `global` for each primitive, or a pixel shader gets it so.
pub fn is_per_primitive(module: &Module, global: Global) -> bool {
    let io = &module.globals[global].io;
    let members = module.types.members(type_for_one_vertex(module, global));
    io.per_primitive
        || members.first().is_some_and(|member| member.io.per_primitive)
        || matches!(
            io.built_in,
            Some(B::PrimitiveId | B::Layer | B::ViewportIndex | B::CullPrimitiveEXT | B::PrimitiveShadingRateKHR)
        )
}

/// Direct3D links stages by order. So a pixel shader that reads what the stage before it writes after the position must
/// declare the position too.
pub fn declare_position(module: &mut Module) {
    let followers = [B::Layer, B::ViewportIndex, B::ClipDistance, B::CullDistance];
    let is_read = |kind| crate::find_built_in(module, kind, Space::Input).is_some();
    if module.entry_points[0].stage == Stage::Fragment && followers.into_iter().any(is_read) {
        crate::built_in(module, B::FragCoord, Space::Input, Type::vector(Scalar::F32, 4));
    }
}

/// Direct3D takes a promise about the depth only from a shader that reads the position at a centroid or a sample, if at
/// all. Moving the position would change results; dropping the promise only costs the early test.
pub fn drop_depth_promise(module: &mut Module) {
    let position = crate::find_built_in(module, B::FragCoord, Space::Input);
    let is_central = position.is_some_and(|global| module.globals[global].io.sampling == Sampling::Center);
    if is_central {
        let modes = &mut module.entry_points[0].modes;
        modes.retain(|mode| !matches!(mode.kind, ExecutionMode::DepthGreater | ExecutionMode::DepthLess));
    }
}

/// Puts the members of one record in order, and leaves in each what it is to be declared with.
pub fn settle_members(module: &mut Module, members: &mut [Global], options: &Options) -> Result<()> {
    members.sort_by_key(|&member| {
        let io = &module.globals[member].io;
        let position = io.element.map_or(u32::MAX, |element| element.position);
        (position, rank(io.built_in), io.built_in, io.location, io.index)
    });
    // Semantics that came with the source are kept, unless that would leave a member without one of its own.
    let mut seen = HashSet::default();
    let mut varyings = members
        .iter()
        .map(|&member| &module.globals[member].io)
        .filter(|io| io.built_in.is_none());
    let all_have_semantics =
        varyings.all(|io| is_user_semantic(&io.semantic) && seen.insert(io.semantic.to_ascii_uppercase()));

    for &member in &*members {
        let data = &module.globals[member];
        let semantic = match data.io.built_in {
            Some(kind) => system_semantic(module, member, kind, options).map_err(|error| error.or_at(data.span))?,
            None if is_render_target(module, member) => {
                format!("SV_Target{}", data.io.location.unwrap_or(0) + data.io.index.unwrap_or(0)).into()
            }
            None if all_have_semantics || data.io.element.is_some() => data.io.semantic.clone(),
            None => format!("TEXCOORD{}", data.io.location.unwrap_or(0)).into(),
        };
        let (interpolation, sampling) = interpolation(module, member);
        let data = &mut module.globals[member];
        data.io = Io { semantic, interpolation, sampling, ..data.io };
        if let Some(kind) = data.io.built_in {
            data.name = kind.to_string().into();
        } else if data.name.is_empty() {
            data.name = "value".into();
        }
    }
    Ok(())
}

/// Where a member stands in its struct. Direct3D links stages by the order of their members, and a stage may leave out
/// the last ones, so the less likely a pixel shader is to read something, the later it goes.
fn rank(built_in: Option<B>) -> u32 {
    match built_in {
        None => 0,
        Some(B::Position | B::FragCoord) => 1,
        Some(B::Layer | B::ViewportIndex) => 2,
        Some(B::ClipDistance | B::CullDistance) => 3,
        Some(B::PrimitiveShadingRateKHR | B::ShadingRateKHR) => 4,
        // FXC wants what the hardware may generate after all that is passed on (error X4576).
        Some(_) => 5,
    }
}

fn is_render_target(module: &Module, global: Global) -> bool {
    module.entry_points[0].stage == Stage::Fragment && module.pointer_of(global).space == Space::Output
}

fn system_semantic(module: &Module, global: Global, kind: B, options: &Options) -> Result<Name> {
    let io = &module.globals[global].io;
    let stem = match kind {
        B::ClipDistance => "SV_ClipDistance",
        B::CullDistance => "SV_CullDistance",
        _ => {
            let semantic = semantic(module, kind, options)?;
            // The source's own may end in an index.
            let is_own = io.element.is_some() && is_system_semantic(&io.semantic);
            return Ok(if is_own { io.semantic.clone() } else { semantic.into() });
        }
    };
    if io.component > Some(0) {
        let what = "more than one clip or cull distance as a geometry shader's input in HLSL";
        return Err(Diagnostic::unsupported(Span::NONE, what));
    }
    let index = io.location.unwrap_or(0);
    // An element may be an array, and its index is only a name.
    let is_too_far = if io.element.is_some() { scalar_count(module, global) > 8 } else { index > 1 };
    if is_too_far {
        return Err(Diagnostic::error(Span::NONE, "HLSL has no more than 8 clip or cull distances"));
    }
    Ok(format!("{stem}{index}").into())
}

fn scalar_count(module: &Module, global: Global) -> u32 {
    let ty = type_for_one_vertex(module, global);
    let vectors = if module.types.is_array(ty) { module.part_count(ty).unwrap_or(1) } else { 1 };
    vectors.saturating_mul(module.types.innermost(ty).lanes())
}

/// The modifiers that `global` is declared with.
fn interpolation(module: &Module, global: Global) -> (Interpolation, Sampling) {
    let io = &module.globals[global].io;
    let pointer = module.pointer_of(global);

    let is_float = !module
        .types
        .contains(pointer.pointee, |part| part.is_integer() || part.is_bool());
    match io.built_in {
        Some(_) if io.element.is_some() => (io.interpolation, io.sampling),
        Some(B::FragCoord) if io.sampling != Sampling::Center => (Interpolation::Linear, io.sampling),
        Some(B::BaryCoordNoPerspKHR) => (Interpolation::Linear, Sampling::Center),
        Some(_) => Default::default(),
        None if is_attribute(module, global) || is_render_target(module, global) => Default::default(),
        // HLSL takes no other word beside this one.
        None if io.interpolation == Interpolation::Flat || !is_float || is_per_primitive(module, global) => {
            (Interpolation::Flat, Sampling::Center)
        }
        None => (io.interpolation, io.sampling),
    }
}

fn is_system_semantic(text: &str) -> bool {
    text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
}

/// Whether `text` is an identifier, and not that of a system value.
pub fn is_user_semantic(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_system_semantic(text)
}

/// The semantic that goes with `[[vk::builtin]]`, if that is how the built-in is declared for Vulkan.
pub fn vulkan_semantic(kind: B) -> Option<&'static str> {
    Some(match kind {
        B::PointSize => "PSIZE",
        B::BaseVertex => "BASE_VERTEX",
        B::BaseInstance => "BASE_INSTANCE",
        B::DrawIndex => "DRAW_INDEX",
        B::DeviceIndex => "DEVICE_INDEX",
        _ => return None,
    })
}

/// The semantic of a built-in other than a clip or cull distance.
fn semantic(module: &Module, kind: B, options: &Options) -> Result<&'static str> {
    if options.vulkan_attributes
        && let Some(semantic) = vulkan_semantic(kind)
    {
        return Ok(semantic);
    }
    let Some(semantic) = system_value(module, kind) else {
        let what = module.describe_built_in(kind);
        return Err(Diagnostic::error(Span::NONE, format!("HLSL has no system value for {what}")));
    };
    let first = first_model(kind);
    if options.version < first {
        options.require(&format!("the system value `{semantic}`"), first)?;
    }
    Ok(semantic)
}

fn system_value(module: &Module, kind: B) -> Option<&'static str> {
    let entry = &module.entry_points[0];
    Some(match kind {
        B::Position | B::FragCoord => "SV_Position",
        B::VertexIndex | B::VertexId => "SV_VertexID",
        B::InstanceIndex | B::InstanceId => "SV_InstanceID",
        B::PrimitiveId => "SV_PrimitiveID",
        B::TessLevelOuter => "SV_TessFactor",
        B::TessLevelInner => "SV_InsideTessFactor",
        B::TessCoord => "SV_DomainLocation",
        B::InvocationId if entry.stage == Stage::TessellationControl => "SV_OutputControlPointID",
        B::InvocationId => "SV_GSInstanceID",
        B::Layer => "SV_RenderTargetArrayIndex",
        B::ViewportIndex => "SV_ViewportArrayIndex",
        B::FrontFacing => "SV_IsFrontFace",
        B::SampleId => "SV_SampleIndex",
        B::FullyCoveredEXT => "SV_InnerCoverage",
        B::SampleMask => "SV_Coverage",
        B::FragDepth if entry.mode(ExecutionMode::DepthGreater).is_some() => "SV_DepthGreaterEqual",
        B::FragDepth if entry.mode(ExecutionMode::DepthLess).is_some() => "SV_DepthLessEqual",
        B::FragDepth => "SV_Depth",
        B::FragStencilRefEXT => "SV_StencilRef",
        B::WorkgroupId => "SV_GroupID",
        B::LocalInvocationId => "SV_GroupThreadID",
        B::GlobalInvocationId => "SV_DispatchThreadID",
        B::LocalInvocationIndex => "SV_GroupIndex",
        B::CullPrimitiveEXT => "SV_CullPrimitive",
        B::ViewIndex => "SV_ViewID",
        B::BaryCoordNoPerspKHR if crate::find_built_in(module, B::BaryCoordKHR, Space::Input).is_some() => {
            "SV_Barycentrics1"
        }
        B::BaryCoordKHR | B::BaryCoordNoPerspKHR => "SV_Barycentrics",
        B::ShadingRateKHR | B::PrimitiveShadingRateKHR => "SV_ShadingRate",
        B::BaseVertex => "SV_StartVertexLocation",
        B::BaseInstance => "SV_StartInstanceLocation",
        _ => return None,
    })
}

/// The shader model that brought the system value.
fn first_model(kind: B) -> Version {
    match kind {
        B::ViewIndex | B::BaryCoordKHR | B::BaryCoordNoPerspKHR => Version(6, 1),
        B::ShadingRateKHR | B::PrimitiveShadingRateKHR => Version(6, 4),
        B::BaseVertex | B::BaseInstance => Version(6, 8),
        _ => Version(4, 0),
    }
}
