//! The built-ins that are system values in HLSL, and those that it must compute.

use base::{Diagnostic, Result};
use ir::{Builder, BuiltIn as B, Module, Op, Scalar, Space, Type, Value};

use super::bindings::Bindings;
use super::native::Native;
use super::{Options, Version, rays, was_read_for_direct3d};

/// Replaces the reads of those that have no system value.
pub fn compute(module: &mut Module, added: &Bindings, options: &Options) -> Result<()> {
    if !options.vulkan_attributes
        && let Some(size) = raise::find_built_in(module, B::PointSize, Space::Output)
    {
        // Direct3D draws every point one pixel wide.
        raise::move_to(module, size, Space::Private);
    }
    raise::replace_built_ins(module, |b, kind| Ok(raise::subgroup_mask(b, kind)))?;
    raise::replace_built_ins(module, |b, kind| value_of(b, kind, added, options).map_err(|error| error.or_at(b.span)))?;
    if module.entry_points[0].stage.is_ray_tracing() {
        // There is no signature, and what is left of these must not be made ready for one.
        passes::remove_dead_code(module)?;
        raise::strip(module, |module, global| module.pointer_of(global).space == Space::Input);
    }
    Ok(())
}

fn value_of(b: &mut Builder<'_>, kind: B, added: &Bindings, options: &Options) -> Result<Option<Value>> {
    Ok(Some(match kind {
        _ if b.module.entry_points[0].stage.is_ray_tracing()
            && let Some((function, ty)) = rays::system_value(kind) =>
        {
            if kind == B::RayGeometryIndexKHR {
                options.require("the index of a geometry", Version(6, 5))?;
            }
            function.emit(b, ty, &[])
        }
        B::BaseVertex | B::BaseInstance | B::VertexIndex | B::InstanceIndex if let Some(buffer) = added.draw_bases => {
            let place = b.access(buffer.into(), u32::from(matches!(kind, B::BaseInstance | B::InstanceIndex)));
            let base = b.load(place);
            if matches!(kind, B::BaseVertex | B::BaseInstance) {
                return Ok(Some(base));
            }
            let index = raise::load_built_in(b, kind, Type::I32);
            b.op(Op::Add, &[index, base])
        }
        B::HitTriangleVertexPositionsKHR | B::CullMaskKHR => {
            return Err(Diagnostic::unsupported(b.span, format!("{} in HLSL", b.module.describe_built_in(kind))));
        }
        B::SubgroupSize => {
            options.require("the size of a subgroup", Version(6, 0))?;
            Native::WaveGetLaneCount.emit(b, Type::U32, &[])
        }
        B::SubgroupLocalInvocationId => {
            options.require("an index within a subgroup", Version(6, 0))?;
            Native::WaveGetLaneIndex.emit(b, Type::U32, &[])
        }
        B::HelperInvocation => {
            options.require("asking for helper invocations", Version(6, 6))?;
            Native::IsHelperLane.emit(b, Type::BOOL, &[])
        }
        B::NumWorkgroups if let Some(buffer) = added.group_counts => {
            let place = b.access(buffer.into(), 0);
            b.load(place)
        }
        B::SamplePosition if !options.vulkan_attributes => {
            let sample = raise::load_built_in(b, B::SampleId, Type::U32);
            Native::SamplePosition.emit(b, Type::vector(Scalar::F32, 2), &[sample])
        }
        // Direct3D gives W, where the others give its reciprocal.
        B::FragCoord if !options.vulkan_attributes && !was_read_for_direct3d(b.module) => {
            let position = raise::load_built_in(b, kind, Type::vector(Scalar::F32, 4));
            let one = b.number(1f32);
            let w = b.extract(position, 3);
            let reciprocal = b.op(Op::Div, &[one, w]);
            b.op(Op::Insert(3), &[position, reciprocal])
        }
        _ => return Ok(None),
    }))
}

/// The scalar that a built-in must be declared with, if it is a number: every integer is unsigned.
pub fn scalar(kind: B) -> Option<Scalar> {
    match kind {
        B::Position | B::FragCoord | B::PointSize | B::ClipDistance | B::CullDistance | B::FragDepth => None,
        B::FrontFacing | B::BaryCoordKHR | B::BaryCoordNoPerspKHR | B::PointCoord | B::SamplePosition => None,
        B::TessCoord | B::TessLevelOuter | B::TessLevelInner => None,
        B::CullPrimitiveEXT => Some(Scalar::Bool),
        _ => Some(Scalar::U32),
    }
}
