//! The attributes by which values pass between stages.

use base::{HashSet, Result, Span};
use ir::{BuiltIn, ExecutionMode, Interpolation, Io, Sampling, Scalar, Stage, Type};

use super::{Checker, WITH_WORKGROUPS, WITH_WRITES, attribute, fail};
use crate::syntax::tree::{Attribute, AttributeKind, Expr, Extension, List};
use crate::types::{Array, Length, Ty};

/// A parameter, result or member with a location or a built-in value.
#[derive(Clone)]
pub struct Slot {
    pub io: Io,
    /// The built-in value, with its name in the source.
    pub built_in: Option<(&'static str, BuiltInValue)>,
    /// The promise that follows `frag_depth`, if any.
    pub depth_mode: Option<ExecutionMode>,
    pub span: Span,
}

impl Slot {
    pub fn is(&self, built_in: &str) -> bool {
        self.built_in.is_some_and(|(name, _)| name == built_in)
    }
}

/// A row of [`BUILT_IN_VALUES`].
#[derive(Clone, Copy)]
pub struct BuiltInValue {
    /// `None` for what only tells a task or mesh shader where to find its results.
    built_in: Option<BuiltIn>,
    /// `void` for an array, whose length varies.
    ty: Type,
    /// The stages that may take it, and those that may return it.
    pub input_of: &'static [Stage],
    pub output_of: &'static [Stage],
    extension: Option<Extension>,
}

#[rustfmt::skip]
const BUILT_IN_VALUES: &[(&str, BuiltInValue)] = {
    use {BuiltIn as B, Stage::{Fragment, Mesh, Task, Vertex}};
    const U32X3: Type = Type::vector(Scalar::U32, 3);
    const fn input(built_in: BuiltIn, ty: Type, input_of: &'static [Stage]) -> BuiltInValue {
        BuiltInValue { built_in: Some(built_in), ty, input_of, output_of: &[], extension: None }
    }
    const fn meshes(built_in: Option<BuiltIn>, ty: Type, output_of: &'static [Stage]) -> BuiltInValue {
        BuiltInValue { built_in, ty, input_of: &[], output_of, extension: Some(Extension::MeshShader) }
    }
    const fn output(output_of: &'static [Stage], value: BuiltInValue) -> BuiltInValue {
        BuiltInValue { output_of, ..value }
    }
    const fn needs(extension: Extension, value: BuiltInValue) -> BuiltInValue {
        BuiltInValue { extension: Some(extension), ..value }
    }
    &[
        ("vertex_index", input(B::VertexIndex, Type::U32, &[Vertex])),
        ("instance_index", input(B::InstanceIndex, Type::U32, &[Vertex])),
        ("clip_distances",
            needs(Extension::ClipDistances, output(&[Vertex, Mesh], input(B::ClipDistance, Type::VOID, &[])))),
        ("position", output(&[Vertex, Mesh], input(B::Position, Type::vector(Scalar::F32, 4), &[Fragment]))),
        ("front_facing", input(B::FrontFacing, Type::BOOL, &[Fragment])),
        ("frag_depth", output(&[Fragment], input(B::FragDepth, Type::F32, &[]))),
        ("primitive_index",
            needs(Extension::PrimitiveIndex, output(&[Mesh], input(B::PrimitiveId, Type::U32, &[Fragment])))),
        ("sample_index", input(B::SampleId, Type::U32, &[Fragment])),
        ("sample_mask", output(&[Fragment], input(B::SampleMask, Type::U32, &[Fragment]))),
        ("local_invocation_id", input(B::LocalInvocationId, U32X3, WITH_WORKGROUPS)),
        ("local_invocation_index", input(B::LocalInvocationIndex, Type::U32, WITH_WORKGROUPS)),
        ("global_invocation_id", input(B::GlobalInvocationId, U32X3, WITH_WORKGROUPS)),
        ("global_invocation_index", input(B::GlobalInvocationId, Type::U32, WITH_WORKGROUPS)),
        ("workgroup_id", input(B::WorkgroupId, U32X3, WITH_WORKGROUPS)),
        ("workgroup_index", input(B::WorkgroupId, Type::U32, WITH_WORKGROUPS)),
        ("num_workgroups", input(B::NumWorkgroups, U32X3, WITH_WORKGROUPS)),
        ("subgroup_invocation_id",
            needs(Extension::Subgroups, input(B::SubgroupLocalInvocationId, Type::U32, WITH_WRITES))),
        ("subgroup_size", needs(Extension::Subgroups, input(B::SubgroupSize, Type::U32, WITH_WRITES))),
        ("subgroup_id", needs(Extension::Subgroups, input(B::SubgroupId, Type::U32, WITH_WORKGROUPS))),
        ("num_subgroups", needs(Extension::Subgroups, input(B::NumSubgroups, Type::U32, WITH_WORKGROUPS))),
        ("mesh_task_size", meshes(None, U32X3, &[Task])),
        ("vertices", meshes(None, Type::VOID, &[])),
        ("primitives", meshes(None, Type::VOID, &[])),
        ("vertex_count", meshes(None, Type::U32, &[])),
        ("primitive_count", meshes(None, Type::U32, &[])),
        ("point_index", meshes(Some(B::PrimitivePointIndicesEXT), Type::U32, &[Mesh])),
        ("line_indices", meshes(Some(B::PrimitiveLineIndicesEXT), Type::vector(Scalar::U32, 2), &[Mesh])),
        ("triangle_indices", meshes(Some(B::PrimitiveTriangleIndicesEXT), U32X3, &[Mesh])),
        ("cull_primitive", meshes(Some(B::CullPrimitiveEXT), Type::BOOL, &[Mesh])),
    ]
};

pub fn is_io_attribute(kind: AttributeKind) -> bool {
    use AttributeKind::{BlendSource, BuiltIn, Interpolate, Invariant, Location, PerPrimitive};
    matches!(kind, BlendSource | BuiltIn | Interpolate | Invariant | Location | PerPrimitive)
}

/// What `attributes` make of a value of type `ty`, as far as that holds in any stage.
pub fn slot(c: &mut Checker, attributes: List<Attribute>, ty: Ty, span: Span) -> Result<Option<Slot>> {
    if attributes.is_empty() {
        return Ok(None);
    }
    let tree = c.tree;
    let arguments = |kind| tree.attribute(attributes, kind).map(|attribute| &tree[attribute.arguments]);
    let mut slot = Slot { io: Io::default(), built_in: None, depth_mode: None, span };
    slot.io.location = attribute::integer(c, attributes, AttributeKind::Location)?;
    slot.io.index = attribute::integer(c, attributes, AttributeKind::BlendSource)?;
    slot.io.invariant = arguments(AttributeKind::Invariant).is_some();
    if let Some(arguments) = arguments(AttributeKind::BuiltIn) {
        built_in(c, arguments, ty, &mut slot)?;
    }
    let interpolate = arguments(AttributeKind::Interpolate);
    if let Some(arguments) = interpolate {
        (slot.io.interpolation, slot.io.sampling) = interpolation(c, arguments)?;
    }
    if slot.io.index.is_some() {
        c.require(Extension::DualSourceBlending, span)?;
    }
    if arguments(AttributeKind::PerPrimitive).is_some() {
        c.require(Extension::MeshShader, span)?;
        slot.io.per_primitive = true;
        // Vulkan wants an integer flat even where nothing could interpolate it.
        if ty.numeric().is_integer() && slot.io.location.is_some() {
            slot.io.interpolation = Interpolation::Flat;
        }
    }
    let io = &slot.io;
    let shape = ty.numeric();
    let fault = match io.location {
        Some(_) if slot.built_in.is_some() => "a value cannot have both `@location` and `@builtin`",
        Some(_) if !(shape.is_float() || shape.is_integer()) || shape.is_matrix() => {
            "`@location` needs a numeric scalar or vector"
        }
        Some(_) if shape.scalar().is_some_and(|scalar| scalar.bits() > 32) => "`@location` takes no numbers of 64 bits",
        None if io.per_primitive && slot.built_in.is_none() => "`@per_primitive` needs `@location`",
        Some(_) if interpolate.is_some() && shape.is_integer() && io.interpolation != Interpolation::Flat => {
            "integers can only be interpolated `flat`"
        }
        None if interpolate.is_some() => "`@interpolate` needs `@location`",
        location if io.index.is_some_and(|index| index > 1 || location != Some(0)) => {
            "`@blend_src` is 0 or 1, and needs `@location(0)`"
        }
        _ if io.invariant && io.built_in != Some(BuiltIn::Position) => "`@invariant` needs `@builtin(position)`",
        location => return Ok((location.is_some() || slot.built_in.is_some()).then_some(slot)),
    };
    fail(span, fault)
}

/// Reads the arguments of `@builtin` into `slot`.
fn built_in(c: &Checker, arguments: &[Expr], ty: Ty, slot: &mut Slot) -> Result<()> {
    let (name, value) = attribute::word(c, arguments[0], BUILT_IN_VALUES, "the name of a built-in value")?;
    let comes_with_meshes = name == "primitive_index" && c.tree.extensions.contains(&Extension::MeshShader);
    if let Some(extension) = value.extension.filter(|_| !comes_with_meshes) {
        c.require(extension, slot.span)?;
    }
    let fits = match c.types.as_array(ty) {
        Some(Array { element, length: Length::Fixed(count) }) if value.ty == Type::VOID => match value.built_in {
            Some(_) => element == Ty::F32 && count <= 8,
            None => matches!(element, Ty::Struct(_)),
        },
        _ => ty == Ty::Numeric(value.ty),
    };
    if !fits {
        return fail(slot.span, format!("`{name}` cannot be of type `{}`", c.types.spell(ty)));
    }
    if let Some(&mode) = arguments.get(1) {
        let modes = [("less", ExecutionMode::DepthLess), ("greater", ExecutionMode::DepthGreater)];
        let modes = if value.built_in == Some(BuiltIn::FragDepth) { &modes[..] } else { &[] };
        let (_, mode) = attribute::word(c, mode, modes, "`less` or `greater`, after `frag_depth`")?;
        slot.depth_mode = Some(mode);
    }
    slot.io.built_in = value.built_in;
    slot.built_in = Some((name, value));
    Ok(())
}

fn interpolation(c: &Checker, arguments: &[Expr]) -> Result<(Interpolation, Sampling)> {
    let kinds =
        [("perspective", Interpolation::Perspective), ("linear", Interpolation::Linear), ("flat", Interpolation::Flat)];
    let (_, kind) = attribute::word(c, arguments[0], &kinds, "`perspective`, `linear` or `flat`")?;
    let Some(&second) = arguments.get(1) else { return Ok((kind, Sampling::Center)) };
    let (_, sampling) = if kind == Interpolation::Flat {
        // The IR does not say which vertex gives a flat value.
        let vertices = [("first", Sampling::Center), ("either", Sampling::Center)];
        attribute::word(c, second, &vertices, "`first` or `either`")?
    } else {
        let points = [("center", Sampling::Center), ("centroid", Sampling::Centroid), ("sample", Sampling::Sample)];
        attribute::word(c, second, &points, "`center`, `centroid` or `sample`")?
    };
    Ok((kind, sampling))
}

/// Checks that no two slots are the same, and that sources of blending come as a pair with no other location.
pub fn check_distinct<'s>(slots: impl Iterator<Item = &'s Slot> + Clone) -> Result<()> {
    let mut seen = HashSet::default();
    for slot in slots.clone() {
        let name = slot.built_in.map(|(name, _)| name);
        if !seen.insert((name, slot.io.location, slot.io.index)) {
            return fail(slot.span, "this location or built-in value is already taken");
        }
    }
    let mut located = slots.filter(|slot| slot.io.location.is_some());
    let Some(source) = located.clone().find(|slot| slot.io.index.is_some()) else { return Ok(()) };
    if located.clone().count() != 2 || located.any(|slot| slot.io.index.is_none()) {
        return fail(source.span, "`@blend_src(0)` and `@blend_src(1)` go together, with no other location");
    }
    Ok(())
}
