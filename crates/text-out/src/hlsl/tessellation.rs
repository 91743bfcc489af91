//! Hull and domain shaders.
//!
//! The IR has one function that runs for each control point and also writes the patch's values. HLSL wants two, so that
//! function is called from both: once for one point, and in a loop over all points for the patch. If it has a barrier,
//! the loop runs twice, and the second round sees every point of the first.

use base::{Diagnostic, Result, Span};
use ir::{BuiltIn, Effect, ExecutionMode as M, Global, Module, Op, Rewrite, Scalar, Space, Stage, Type};
use passes::resources::{Usage, trace_resources};

use super::dialect::Hlsl;
use super::signature::Group;
use crate::common::put;
use raise::is_arrayed;

/// The name of the domain, and how many outer and inner levels it has.
pub fn domain(module: &Module) -> Result<(&'static str, [u32; 2])> {
    mode_among(
        module,
        "the domain",
        &[(M::Triangles, ("tri", [3, 1])), (M::Quads, ("quad", [4, 2])), (M::Isolines, ("isoline", [2, 0]))],
    )
}

fn mode_among<T: Copy>(module: &Module, what: &str, choices: &[(M, T)]) -> Result<T> {
    let found = choices.iter().find(|it| module.entry_points[0].mode(it.0).is_some());
    found.map(|it| it.1).ok_or_else(|| {
        Diagnostic::error(
            Span::NONE,
            format!("HLSL needs {what} of tessellation in this stage, and the shader leaves it to the other"),
        )
    })
}

pub fn is_level(module: &Module, global: Global) -> bool {
    matches!(module.globals[global].io.built_in, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner))
}

/// GLSL does not say how many control points come in, and declares the most that there can be.
pub fn unknown_patch_size(module: &Module) -> Option<Diagnostic> {
    const MOST: u32 = 32;
    let entry = &module.entry_points[0];
    let is_stated = entry.stage == Stage::TessellationEvaluation && entry.mode(M::OutputVertices).is_some();
    if is_stated || module.origin.language == spirv::SourceLanguage::HLSL {
        return None;
    }
    let points = incoming_points(module)?;
    if module.part_count(module.pointer_of(points).pointee) != Some(MOST) {
        return None;
    }
    let message = format!("the shader does not say how many control points a patch has, so its HLSL takes {MOST}");
    let hint = "Direct3D needs the true number: correct it in the entry point's parameter";
    Some(Diagnostic::warning(module.globals[points].span, message).hint(hint))
}

/// An input that has an element for each control point.
fn incoming_points(module: &Module) -> Option<Global> {
    module.globals.handles().find(|&it| module.pointer_of(it).space == Space::Input && is_arrayed(module, it))
}

/// Gives how many rounds the function for the patch must make.
pub fn raise(module: &mut Module) -> Result<u32> {
    let (is_hull, (_, counts)) = (module.entry_points[0].stage == Stage::TessellationControl, domain(module)?);
    let rounds = if is_hull { remove_barriers(module)? } else { 0 };
    let vertices = incoming_points(module).and_then(|global| module.part_count(module.pointer_of(global).pointee));
    let pair = (!is_hull && counts[0] != 3).then(|| {
        let pair = module.add_global("", Type::vector(Scalar::F32, 2), Space::Input);
        module.globals[pair].io.built_in = Some(BuiltIn::TessCoord);
        pair
    });
    raise::replace_built_ins(module, |b, kind| {
        Ok(match kind {
            BuiltIn::PatchVertices => vertices.map(|count| b.number(count)),
            BuiltIn::TessCoord => pair.map(|pair| {
                let pair = b.load(pair.into());
                b.resize(pair, 3)
            }),
            _ => None,
        })
    })?;
    let space = if is_hull { Space::Output } else { Space::Input };
    for (kind, count) in [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner].into_iter().zip(counts) {
        resize_levels(module, kind, count, space)?;
    }
    if is_hull {
        restart_statics(module)?;
    }
    Ok(rounds)
}

fn remove_barriers(module: &mut Module) -> Result<u32> {
    let (usage, mut barriers) = (trace_resources(module, module.roots())?.usage, 0);
    module.rewrite(|b, inst| {
        let is_barrier = matches!(b.function[inst].op, Op::Barrier { .. });
        barriers += u32::from(matches!(b.function[inst].op, Op::Barrier { execution: Some(_), .. }));
        Ok(if is_barrier { Rewrite::Remove } else { Rewrite::Keep })
    })?;
    if let Some(global) = module
        .globals
        .handles()
        .find(|&it| usage[it].contains(Usage::WRITTEN) && raise::ResourceClass::of(module, it).is_some())
    {
        return Err(Diagnostic::unsupported(module.globals[global].span, "writing to a resource from a hull shader"));
    }
    if barriers > 1 || barriers == 1 && writes_point_late(module) {
        return Err(Diagnostic::unsupported(Span::NONE, "a hull shader whose control points depend on each other"));
    }
    Ok(barriers + 1)
}

/// Whether a control point may be written after an output has been read.
fn writes_point_late(module: &Module) -> bool {
    let order = module.callees_first(module.roots()).unwrap_or_default();
    order.into_iter().map(|id| &module.functions[id]).any(|function| {
        let output = |inst| {
            function
                .root(*function.operands(inst).first()?)
                .as_global()
                .filter(|&it| module.pointer_of(it).space == Space::Output)
        };
        let mut later = function.walk().skip_while(|&inst| function[inst].op != Op::Load || output(inst).is_none());
        later
            .any(|inst| function[inst].op == Op::Store && output(inst).is_some_and(|global| is_arrayed(module, global)))
    })
}

/// HLSL's arrays of levels have exactly the length that the domain needs, and both stages must declare them.
fn resize_levels(module: &mut Module, kind: BuiltIn, count: u32, space: Space) -> Result<()> {
    let old = raise::find_built_in(module, kind, space);
    old.into_iter().for_each(|old| raise::move_to(module, old, Space::Private));
    if count == 0 {
        return Ok(());
    }
    let ty = module.array(Type::F32, count);
    let new = raise::built_in(module, kind, space, ty);
    module.globals[new].io.patch = true;
    let copy = |b: &mut ir::Builder<'_>| {
        crate::common::spelt(b, "", Effect::Write, Type::VOID, &[new.into()]);
        for (old, index) in old.into_iter().flat_map(|old| (0..count).map(move |index| (old, index))) {
            let [inside, outside] = [old, new].map(|global| b.access(global.into(), index));
            let (from, to) = if space == Space::Input { (outside, inside) } else { (inside, outside) };
            let level = b.load(from);
            b.store(to, level);
        }
        Ok(())
    };
    if space == Space::Input { raise::prepend(module, copy) } else { raise::before_exits(module, copy) }
}

/// Each call stands for a new invocation, whose variables start afresh.
fn restart_statics(module: &mut Module) -> Result<()> {
    raise::prepend(module, |b| {
        for global in b.module.globals.handles() {
            let data = &mut b.module.globals[global];
            if let Some(value) = data.initializer.take_if(|_| data.access.is_empty()) {
                b.store(global.into(), value.into());
            }
        }
        Ok(())
    })
}

impl Hlsl<'_> {
    /// Writes the two functions of a hull shader, which call `shade`.
    pub fn write_hull(&self, shade: &str, out: &mut String) -> Result<()> {
        let (module, signature) = (self.program.module, self.signature);
        let Some((main, constants)) = &signature.hull else { return Ok(()) };
        let spacings = [
            (M::SpacingEqual, "integer"),
            (M::SpacingFractionalEven, "fractional_even"),
            (M::SpacingFractionalOdd, "fractional_odd"),
        ];
        let topologies = [
            (M::PointMode, "point"),
            (M::Isolines, "line"),
            (M::VertexOrderCw, "triangle_cw"),
            (M::VertexOrderCcw, "triangle_ccw"),
        ];
        let count =
            module.entry_points[0].mode(M::OutputVertices).and_then(|words| words.first().copied()).unwrap_or(1);
        let name_of =
            |kind| raise::find_built_in(module, kind, Space::Input).map(|it| self.program.names.globals[it].as_str());
        let (index, primitive) = (name_of(BuiltIn::InvocationId), name_of(BuiltIn::PrimitiveId));
        let Group { ty, variable, length, .. } = &signature.vertices;
        let mut parameters = format!("InputPatch<{ty}, {length}> stage_points, uint patch_index : SV_PrimitiveID");
        let mut prologue = format!(
            "    for (uint scratch = 0; scratch < {length}; scratch++) {{\n        {variable}[scratch] = stage_points[scratch];\n    }}\n"
        );
        primitive.into_iter().for_each(|name| put!(prologue, "    {name} = patch_index;\n"));

        put!(out, "\n{} {constants}({parameters}) {{\n{prologue}", signature.patch.ty);
        put!(
            out,
            "    for (uint point_call = 0; point_call < {}; point_call++) {{\n",
            count.saturating_mul(self.raised.hull_rounds)
        );
        index.into_iter().for_each(|name| put!(out, "        {name} = point_call % {count};\n"));
        put!(out, "        {shade}();\n    }}\n    return {};\n}}\n\n", signature.patch.variable);

        put!(
            out,
            "[domain(\"{}\")]\n[partitioning(\"{}\")]\n",
            domain(module)?.0,
            mode_among(module, "the spacing", &spacings)?
        );
        put!(
            out,
            "[outputtopology(\"{}\")]\n[outputcontrolpoints({count})]\n",
            mode_among(module, "the winding", &topologies)?
        );
        parameters.push_str(", uint point_index : SV_OutputControlPointID");
        put!(out, "[patchconstantfunc(\"{constants}\")]\n{} {main}({parameters}) {{\n{prologue}", signature.output.ty);
        index.into_iter().for_each(|name| put!(out, "    {name} = point_index;\n"));
        put!(out, "    {shade}();\n    return {}[point_index];\n}}\n", signature.output.variable);
        Ok(())
    }
}
