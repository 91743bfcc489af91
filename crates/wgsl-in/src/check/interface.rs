//! The attributes by which values pass between stages.

use base::{HashSet, Result, Span};
use ir::{BuiltIn, ExecutionMode, Interpolation, Io, Sampling, Scalar, Stage, Type};

use super::{Checker, attribute, fail};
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

/// A row of [`BUILT_IN_VALUES`].
#[derive(Clone, Copy)]
pub struct BuiltInValue {
    pub built_in: BuiltIn,
    /// `void` for the clip distances, whose number varies.
    ty: Type,
    /// The stages that may take it, and those that may return it.
    pub input_of: &'static [Stage],
    pub output_of: &'static [Stage],
    extension: Option<Extension>,
}

#[rustfmt::skip]
const BUILT_IN_VALUES: &[(&str, BuiltInValue)] = {
    use {BuiltIn as B, Stage::{Compute, Fragment, Vertex}};
    const U32X3: Type = Type::vector(Scalar::U32, 3);
    const fn input(built_in: BuiltIn, ty: Type, input_of: &'static [Stage]) -> BuiltInValue {
        BuiltInValue { built_in, ty, input_of, output_of: &[], extension: None }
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
        ("clip_distances", needs(Extension::ClipDistances, output(&[Vertex], input(B::ClipDistance, Type::VOID, &[])))),
        ("position", output(&[Vertex], input(B::Position, Type::vector(Scalar::F32, 4), &[Fragment]))),
        ("front_facing", input(B::FrontFacing, Type::BOOL, &[Fragment])),
        ("frag_depth", output(&[Fragment], input(B::FragDepth, Type::F32, &[]))),
        ("primitive_index", needs(Extension::PrimitiveIndex, input(B::PrimitiveId, Type::U32, &[Fragment]))),
        ("sample_index", input(B::SampleId, Type::U32, &[Fragment])),
        ("sample_mask", output(&[Fragment], input(B::SampleMask, Type::U32, &[Fragment]))),
        ("local_invocation_id", input(B::LocalInvocationId, U32X3, &[Compute])),
        ("local_invocation_index", input(B::LocalInvocationIndex, Type::U32, &[Compute])),
        ("global_invocation_id", input(B::GlobalInvocationId, U32X3, &[Compute])),
        ("global_invocation_index", input(B::GlobalInvocationId, Type::U32, &[Compute])),
        ("workgroup_id", input(B::WorkgroupId, U32X3, &[Compute])),
        ("workgroup_index", input(B::WorkgroupId, Type::U32, &[Compute])),
        ("num_workgroups", input(B::NumWorkgroups, U32X3, &[Compute])),
        ("subgroup_invocation_id",
            needs(Extension::Subgroups, input(B::SubgroupLocalInvocationId, Type::U32, &[Compute, Fragment]))),
        ("subgroup_size", needs(Extension::Subgroups, input(B::SubgroupSize, Type::U32, &[Compute, Fragment]))),
        ("subgroup_id", needs(Extension::Subgroups, input(B::SubgroupId, Type::U32, &[Compute]))),
        ("num_subgroups", needs(Extension::Subgroups, input(B::NumSubgroups, Type::U32, &[Compute]))),
    ]
};

pub fn is_io_attribute(kind: AttributeKind) -> bool {
    use AttributeKind::{BlendSource, BuiltIn, Interpolate, Invariant, Location};
    matches!(kind, BlendSource | BuiltIn | Interpolate | Invariant | Location)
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
    let io = &slot.io;
    let shape = ty.numeric();
    let fault = match io.location {
        Some(_) if io.built_in.is_some() => "a value cannot have both `@location` and `@builtin`",
        Some(_) if !(shape.is_float() || shape.is_integer()) || shape.is_matrix() => {
            "`@location` needs a numeric scalar or vector"
        }
        Some(_) if interpolate.is_some() && shape.is_integer() && io.interpolation != Interpolation::Flat => {
            "integers can only be interpolated `flat`"
        }
        None if interpolate.is_some() => "`@interpolate` needs `@location`",
        location if io.index.is_some_and(|index| index > 1 || location != Some(0)) => {
            "`@blend_src` is 0 or 1, and needs `@location(0)`"
        }
        _ if io.invariant && io.built_in != Some(BuiltIn::Position) => "`@invariant` needs `@builtin(position)`",
        location => return Ok((location.is_some() || io.built_in.is_some()).then_some(slot)),
    };
    fail(span, fault)
}

/// Reads the arguments of `@builtin` into `slot`.
fn built_in(c: &Checker, arguments: &[Expr], ty: Ty, slot: &mut Slot) -> Result<()> {
    let (name, value) = attribute::word(c, arguments[0], BUILT_IN_VALUES, "the name of a built-in value")?;
    if let Some(extension) = value.extension {
        c.require(extension, slot.span)?;
    }
    let fits = match c.types.as_array(ty) {
        Some(Array { element, length: Length::Fixed(..=8) }) => {
            value.ty == Type::VOID && element.numeric() == Type::F32
        }
        _ => ty == Ty::Numeric(value.ty),
    };
    if !fits {
        return fail(slot.span, format!("`{name}` cannot be of type `{}`", c.types.spell(ty)));
    }
    if let Some(&mode) = arguments.get(1) {
        let modes = [("less", ExecutionMode::DepthLess), ("greater", ExecutionMode::DepthGreater)];
        let modes = if value.built_in == BuiltIn::FragDepth { &modes[..] } else { &[] };
        let (_, mode) = attribute::word(c, mode, modes, "`less` or `greater`, after `frag_depth`")?;
        slot.depth_mode = Some(mode);
    }
    slot.io.built_in = Some(value.built_in);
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
