//! Mesh shaders. Their outputs and their payload are parameters of the entry point, so all that uses those is inlined.
//!
//! ```text
//! out vec4 color[];  color[i] = c;      =>      void main(out vertices Output output[3]) { output[i].color = c; }
//! ```

use base::{Diagnostic, Result, Span};
use ir::{Builder, BuiltIn, ExecutionMode, Global, Module, Rewrite, Scalar, Space, Type, TypeData, Value};

use super::{Options, semantics, staging};

pub(super) const SET_COUNTS: spirv::Op = spirv::Op::SetMeshOutputsEXT;

/// Emits the target's call that sets the counts of vertices and primitives.
pub type SetCounts = fn(&mut Builder<'_>, [Value; 2]);

pub fn raise(module: &mut Module, options: &Options, set_counts: SetCounts) -> Result<()> {
    declare_outputs(module)?;
    crate::split_members(module, |module, global| {
        !options.whole_varyings || semantics::has_qualified_members(module, global)
    })?;
    distances_to_vectors(module)?;
    crate::bring_into_entry(module, &[SET_COUNTS])?;
    crate::bring_uses_into_entry(module, is_parameter)?;
    if staging::can_write_directly(module) {
        return replace_counts(module, set_counts);
    }
    staging::stage_outputs(module, set_counts)?;
    crate::bring_uses_into_entry(module, is_parameter)
}

/// What `[outputtopology]` says, the built-in that has the indices, and how many each primitive has.
pub fn topology(module: &Module) -> Result<(&'static str, BuiltIn, u32)> {
    let has = |mode| module.entry_points[0].mode(mode).is_some();
    if has(ExecutionMode::OutputTrianglesEXT) {
        Ok(("triangle", BuiltIn::PrimitiveTriangleIndicesEXT, 3))
    } else if has(ExecutionMode::OutputLinesEXT) {
        Ok(("line", BuiltIn::PrimitiveLineIndicesEXT, 2))
    } else {
        Err(Diagnostic::error(Span::NONE, "a mesh shader in Direct3D makes only lines or triangles"))
    }
}

/// The most vertices or primitives, as `mode` says.
pub fn most(module: &Module, mode: ExecutionMode) -> u32 {
    crate::mode_count(module, mode).unwrap_or(1).max(1)
}

pub fn is_indices(module: &Module, global: Global) -> bool {
    let kind = module.globals[global].io.built_in;
    matches!(kind, Some(BuiltIn::PrimitiveTriangleIndicesEXT | BuiltIn::PrimitiveLineIndicesEXT))
}

pub(super) fn is_output(module: &Module, global: Global) -> bool {
    module.pointer_of(global).space == Space::Output
}

fn is_parameter(module: &Module, global: Global) -> bool {
    matches!(module.pointer_of(global).space, Space::Output | Space::TaskPayloadWorkgroupEXT)
}

/// Drops the built-ins that are only declared, and adds the two that every mesh shader has.
fn declare_outputs(module: &mut Module) -> Result<()> {
    crate::strip(module, |module, global| {
        let io = &module.globals[global].io;
        is_output(module, global) && io.built_in.is_some() && io.element.is_none()
    });
    let (_, indices, corners) = topology(module)?;
    let ty = module.array(Type::vector(Scalar::U32, corners), most(module, ExecutionMode::OutputPrimitivesEXT));
    crate::built_in(module, indices, Space::Output, ty);
    let ty = module.array(Type::vector(Scalar::F32, 4), most(module, ExecutionMode::OutputVertices));
    crate::built_in(module, BuiltIn::Position, Space::Output, ty);

    let is_packed = |&global: &Global| is_output(module, global) && module.globals[global].io.component > Some(0);
    match module.globals.handles().find(is_packed) {
        Some(packed) => Err(Diagnostic::unsupported(
            module.globals[packed].span,
            "a component of a mesh shader's output in Direct3D",
        )),
        None => Ok(()),
    }
}

/// An array would take a row of the signature for each distance, and there are only two rows for them.
fn distances_to_vectors(module: &mut Module) -> Result<()> {
    for global in module.globals.handles() {
        let data = &module.globals[global];

        let whole = module.pointer_of(global).pointee;
        let TypeData::Array { element: list, length } = module.types.get(whole) else { continue };
        if !crate::is_distance(module, global) || data.io.element.is_some() {
            continue;
        }
        // More need two vectors, which only staging can fill.
        let Some(count @ 1..=4) = module.fixed_part_count(list) else { continue };
        let vector = Type::vector(Scalar::F32, count);
        let one = crate::Stored::same(Type::F32);
        let shape = if count == 1 { crate::Shape::Single(one) } else { crate::Shape::Elements(one) };
        let vectors = module.array_of(vector, length);
        let mut stored = base::SideTable::default();
        stored[global] = Some(crate::Stored::new(
            whole,
            vectors,
            crate::Shape::Elements(crate::Stored::new(list, vector, shape)),
        ));
        crate::relocate(module, &stored)?;
    }
    Ok(())
}

pub(super) fn replace_counts(module: &mut Module, replace: impl Fn(&mut Builder<'_>, [Value; 2])) -> Result<()> {
    module.rewrite(|b, inst| {
        if crate::core_op(b.module, b.function[inst].op) != Some(SET_COUNTS) {
            return Ok(Rewrite::Keep);
        }
        let operands = b.function.copy_operands(inst);
        let counts = [0, 1].map(|index| b.convert(operands[index], Scalar::U32));
        replace(b, counts);
        Ok(Rewrite::Remove)
    })
}
