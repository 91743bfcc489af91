//! Stands in for what Direct3D has no means for, and says so in a warning each time.

use base::{Diagnostic, Result, Warning};
use ir::{BuiltIn, ExecutionMode as M, Module, Op, Rewrite, Scalar, Space, Stage, Type};

use super::Options;

/// Drops the calls of a debugger, which change no result.
pub fn drop_debugging(module: &mut Module) -> Result<Option<Diagnostic>> {
    let is_for_debugger =
        |raw: &ir::RawData| raw.set == "NonSemantic.DebugPrintf" || raw.set == "NonSemantic.DebugBreak";
    if !module.raws.values().any(is_for_debugger) {
        return Ok(None);
    }
    let mut first = None;
    module.rewrite(|b, inst| {
        if !matches!(b.function[inst].op, Op::Raw(raw) if is_for_debugger(&b.module.raws[raw])) {
            return Ok(Rewrite::Keep);
        }
        first.get_or_insert(b.span);
        Ok(Rewrite::Remove)
    })?;
    Ok(first.map(|span| {
        Diagnostic::warning(
            Warning::TargetLacks,
            span,
            "Direct3D cannot print or break into a debugger, so the output does not",
        )
    }))
}

/// Direct3D draws every point one pixel wide, so the coordinate within one becomes its centre.
pub fn centre_points(module: &mut Module, options: &Options) -> Result<Option<Diagnostic>> {
    // Vulkan has wide points, and its HLSL no word for this.
    let may_stand_in = options.central_point_coordinate || !options.vulkan_attributes;
    if !may_stand_in || raise::find_built_in(module, BuiltIn::PointCoord, Space::Input).is_none() {
        return Ok(None);
    }
    let mut first = None;
    raise::replace_built_ins(module, |b, kind| {
        if kind != BuiltIn::PointCoord {
            return Ok(None);
        }
        first.get_or_insert(b.span);
        Ok(Some(b.constant(Type::vector(Scalar::F32, 2), 0.5f32)))
    })?;
    let (Some(span), false) = (first, options.central_point_coordinate) else { return Ok(None) };
    let warning = Diagnostic::warning(
        Warning::TargetLacks,
        span,
        "Direct3D's points are one pixel wide, so this is always (0.5, 0.5)",
    );
    Ok(Some(warning.hint("draw a quad for each point")))
}

/// GLSL sets up the tessellator in the evaluation shader, and HLSL in the hull shader. What a control shader leaves open
/// gets GLSL's defaults, and the domain that has just the levels which the shader writes.
pub fn assume_tessellator(module: &mut Module) -> Option<Diagnostic> {
    if module.entry_points[0].stage != Stage::TessellationControl {
        return None;
    }
    let domain = written_domain(module);
    let entry = &mut module.entry_points[0];
    let mut assumed = Vec::new();
    let choices: [(&[M], _); 3] = [
        (&[M::Triangles, M::Quads, M::Isolines], domain),
        (
            &[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd],
            (M::SpacingEqual, "equal spacing"),
        ),
        (
            &[M::VertexOrderCw, M::VertexOrderCcw, M::PointMode, M::Isolines],
            (M::VertexOrderCcw, "counterclockwise winding"),
        ),
    ];
    for (modes, (default, words)) in choices {
        if modes.iter().all(|&mode| entry.mode(mode).is_none()) {
            entry.set_mode(default, &[]);
            assumed.push(words);
        }
    }
    if assumed.is_empty() {
        return None;
    }
    let message = format!(
        "the shader leaves the tessellator to the next stage, so its HLSL takes {}",
        assumed.join(", ")
    );
    let hint = "they must be the evaluation shader's, from which `hachure pipeline` takes them";
    Some(Diagnostic::warning(Warning::Tessellation, module.functions[entry.function].span, message).hint(hint))
}

fn written_domain(module: &Module) -> (M, &'static str) {
    let (mut outer, mut inner) = (0, 0);
    for function in module.functions.values() {
        for inst in function.walk().filter(|&inst| function[inst].op == Op::Store) {
            let place = function.operands(inst)[0];
            let count = match function.root(place).as_global().and_then(|it| module.globals[it].io.built_in) {
                Some(BuiltIn::TessLevelOuter) => &mut outer,
                Some(BuiltIn::TessLevelInner) => &mut inner,
                _ => continue,
            };
            let index = function
                .definition(place)
                .and_then(|(_, operands)| module.as_u32(*operands.last()?));
            *count = index.map_or(4, |index| index.saturating_add(1)).max(*count);
        }
    }
    match (outer, inner) {
        (4.., _) | (_, 2..) => (M::Quads, "quads"),
        (1..=2, 0) => (M::Isolines, "isolines"),
        _ => (M::Triangles, "triangles"),
    }
}
