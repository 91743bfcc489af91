//! Hull and domain shaders.
//!
//! The IR has one function that runs for each control point and also writes the patch's values. HLSL wants two, so that
//! function is called from both: once for one point, and in a loop over all points for the patch. If it has a barrier,
//! the loop runs twice, and the second round sees every point of the first.

use base::{Diagnostic, Result, Span, Warning};
use ir::{
    Builder, BuiltIn, ExecutionMode as M, Function, Global, Inst, Module, Op, Rewrite, Scalar, Space, Stage, Type,
};
use passes::resources::{Usage, trace_resources};

use crate::is_arrayed;

#[derive(Clone, Copy)]
pub struct Domain {
    pub name: &'static str,
    pub outer_levels: u32,
    pub inner_levels: u32,
}

pub fn domain(module: &Module) -> Result<Domain> {
    let domains = [
        (M::Triangles, Domain { name: "tri", outer_levels: 3, inner_levels: 1 }),
        (M::Quads, Domain { name: "quad", outer_levels: 4, inner_levels: 2 }),
        (M::Isolines, Domain { name: "isoline", outer_levels: 2, inner_levels: 0 }),
    ];
    mode_among(module, "the domain", &domains)
}

pub fn partitioning(module: &Module) -> Result<&'static str> {
    let spacings = [
        (M::SpacingEqual, "integer"),
        (M::SpacingFractionalEven, "fractional_even"),
        (M::SpacingFractionalOdd, "fractional_odd"),
    ];
    mode_among(module, "the spacing", &spacings)
}

pub fn topology(module: &Module) -> Result<&'static str> {
    let topologies = [
        (M::PointMode, "point"),
        (M::Isolines, "line"),
        (M::VertexOrderCw, "triangle_cw"),
        (M::VertexOrderCcw, "triangle_ccw"),
    ];
    mode_among(module, "the winding", &topologies)
}

/// What goes with the first of the `choices` that the entry point has.
fn mode_among<T: Copy>(module: &Module, what: &str, choices: &[(M, T)]) -> Result<T> {
    for &(mode, choice) in choices {
        if module.entry_points[0].mode(mode).is_some() {
            return Ok(choice);
        }
    }
    let message = format!("HLSL needs {what} of tessellation in this stage, and the shader leaves it to the other");
    Err(Diagnostic::error(Span::NONE, message))
}

/// How many control points the hull shader makes, if this stage says.
pub fn output_point_count(module: &Module) -> Option<u32> {
    crate::mode_count(module, M::OutputVertices)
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
    Some(Diagnostic::warning(Warning::Tessellation, module.globals[points].span, message).hint(hint))
}

/// An input that has an element for each control point.
fn incoming_points(module: &Module) -> Option<Global> {
    module
        .globals
        .handles()
        .find(|&it| module.pointer_of(it).space == Space::Input && is_arrayed(module, it))
}

/// For a hull shader, gives how many rounds the function for the patch must make.
pub fn raise(module: &mut Module) -> Result<Option<u32>> {
    let domain = domain(module)?;
    let is_hull = module.entry_points[0].stage == Stage::TessellationControl;
    let rounds = if is_hull { Some(remove_barriers(module)? + 1) } else { None };
    let vertices = incoming_points(module).and_then(|global| module.part_count(module.pointer_of(global).pointee));
    // Only in a triangle has `SV_DomainLocation` three lanes.
    let mut pair = None;
    if !is_hull && domain.outer_levels != 3 {
        if let Some(old) = crate::find_built_in(module, BuiltIn::TessCoord, Space::Input) {
            module.globals[old].io.element = None;
        }
        let new = module.add_global("", Type::vector(Scalar::F32, 2), Space::Input);
        module.globals[new].io.built_in = Some(BuiltIn::TessCoord);
        pair = Some(new);
    }
    crate::replace_built_ins(module, |b, kind| {
        Ok(match (kind, pair) {
            (BuiltIn::PatchVertices, _) => vertices.map(|count| b.number(count)),
            (BuiltIn::TessCoord, Some(pair)) => {
                let pair = b.load(pair.into());
                Some(b.resize(pair, 3))
            }
            _ => None,
        })
    })?;
    let space = if is_hull { Space::Output } else { Space::Input };
    resize_levels(module, BuiltIn::TessLevelOuter, domain.outer_levels, space)?;
    resize_levels(module, BuiltIn::TessLevelInner, domain.inner_levels, space)?;
    if is_hull {
        restart_statics(module)?;
    }
    Ok(rounds)
}

/// Gives how many of them made invocations wait for each other.
fn remove_barriers(module: &mut Module) -> Result<u32> {
    // Each call would write again.
    let usage = trace_resources(module, module.roots())?.usage;
    for (global, data) in module.globals.iter() {
        if usage[global].contains(Usage::WRITTEN) && crate::ResourceClass::of(module, global).is_some() {
            return Err(Diagnostic::unsupported(data.span, "writing to a resource from a hull shader"));
        }
    }
    let mut barriers = 0;
    module.rewrite(|b, inst| {
        let Op::Barrier { execution, .. } = b.function[inst].op else { return Ok(Rewrite::Keep) };
        barriers += u32::from(execution.is_some());
        Ok(Rewrite::Remove)
    })?;
    let functions = module.callees_first(module.roots())?;
    if barriers > 1 || barriers == 1 && functions.iter().any(|&id| writes_point_late(module, &module.functions[id])) {
        return Err(Diagnostic::unsupported(
            Span::NONE,
            "a hull shader whose control points depend on each other",
        ));
    }
    Ok(barriers)
}

/// Whether `function` may write a control point after it has read an output.
fn writes_point_late(module: &Module, function: &Function) -> bool {
    let output_of = |inst: Inst| {
        let global = function.root(function.operands(inst)[0]).as_global()?;
        (module.pointer_of(global).space == Space::Output).then_some(global)
    };
    let mut has_read = false;
    for inst in function.walk() {
        match function[inst].op {
            Op::Load => has_read |= output_of(inst).is_some(),
            Op::Store if has_read && output_of(inst).is_some_and(|global| is_arrayed(module, global)) => return true,
            _ => {}
        }
    }
    false
}

/// HLSL's arrays of levels have exactly the length that the domain needs, and both stages must declare them.
fn resize_levels(module: &mut Module, kind: BuiltIn, count: u32, space: Space) -> Result<()> {
    let old = crate::find_built_in(module, kind, space);
    let element = old.and_then(|old| module.globals[old].io.element);
    if let Some(old) = old {
        crate::move_to(module, old, Space::Private);
    }
    if count == 0 {
        return Ok(());
    }
    let ty = module.array(Type::F32, count);
    let new = crate::built_in(module, kind, space, ty);
    module.globals[new].io.patch = true;
    module.globals[new].io.element = element;
    let Some(old) = old else { return Ok(()) };
    let copy = |b: &mut Builder<'_>| {
        for index in 0..count {
            let [inside, outside] = [old, new].map(|global| b.access(global.into(), index));
            let (from, to) = if space == Space::Input { (outside, inside) } else { (inside, outside) };
            let level = b.load(from);
            b.store(to, level);
        }
        Ok(())
    };
    if space == Space::Input {
        crate::prepend(module, copy)
    } else {
        crate::before_exits(module, copy)
    }
}

/// Each call stands for a new invocation, whose variables start afresh.
fn restart_statics(module: &mut Module) -> Result<()> {
    crate::prepend(module, |b| {
        for global in b.module.globals.handles() {
            let data = &mut b.module.globals[global];
            if data.access.is_empty()
                && let Some(value) = data.initializer.take()
            {
                b.store(global.into(), value.into());
            }
        }
        Ok(())
    })
}
