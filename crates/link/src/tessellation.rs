//! Takes the tessellator's settings to the stage in which the target wants them.
//!
//! HLSL states them in the control shader, GLSL in the evaluation shader, and SPIR-V in either. Metal needs them in both.

use base::{Diagnostic, SideTable};
use ir::{Annotation, ExecutionMode as M, Global, Module, Op, Space, Stage};
use raise::{type_for_one_vertex, vertex_count};

use crate::{Api, Problem, Result, entry_span, stage_of};

/// Each setting, and the modes that are its values.
const SETTINGS: [(&str, &[M]); 5] = [
    ("domain", &[M::Triangles, M::Quads, M::Isolines]),
    ("spacing", &[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd]),
    ("winding", &[M::VertexOrderCw, M::VertexOrderCcw]),
    ("point mode", &[M::PointMode]),
    ("number of control points", &[M::OutputVertices]),
];

pub fn share_modes(stages: &mut [Module], api: Api) -> Result<()> {
    let Some(stage) = stages
        .iter()
        .position(|module| stage_of(module) == Stage::TessellationEvaluation)
    else {
        return Ok(());
    };
    let (earlier, later) = stages.split_at_mut(stage);
    let evaluation = &mut later[0];
    let Some(control) = earlier
        .last_mut()
        .filter(|module| stage_of(module) == Stage::TessellationControl)
    else {
        if api == Api::OpenGl {
            return Ok(());
        }
        let message = "only OpenGL tessellates without a control shader";
        return Err(Problem::new(stage, Diagnostic::error(entry_span(evaluation), message)));
    };
    for (setting, values) in SETTINGS {
        let mode = match (value_in(control, values), value_in(evaluation, values)) {
            (Some(one), Some(another)) if one != another => {
                let message = format!("the two tessellation shaders disagree on the {setting}");
                let problem = Problem::new(stage, Diagnostic::error(entry_span(evaluation), message));
                return Err(problem.and(stage - 1, entry_span(control), "this is the control shader"));
            }
            (Some(mode), _) | (None, Some(mode)) => mode,
            (None, None) => continue,
        };
        let is_for_both = matches!(api, Api::Direct3D | Api::Metal);
        let is_for_control = mode.kind == M::OutputVertices;
        for (module, is_wanted) in [(&mut *control, is_for_control), (&mut *evaluation, !is_for_control)] {
            let entry = &mut module.entry_points[0];
            if is_wanted || is_for_both {
                entry.set_mode(mode.kind, &mode.words);
            } else {
                entry.modes.retain(|it| it.kind != mode.kind);
            }
        }
    }
    if let Some(&[count]) = control.entry_points[0].mode(M::OutputVertices) {
        shorten_inputs(evaluation, count);
    }
    Ok(())
}

/// GLSL declares room for the largest patch, and whatever copies an input would read past the end of a smaller one.
fn shorten_inputs(module: &mut Module, count: u32) {
    let mut is_read_whole = SideTable::<Global, bool>::default();
    for function in module.functions.values() {
        for inst in function.walk().filter(|&inst| function[inst].op != Op::Element) {
            for global in function.operands(inst).iter().filter_map(|operand| operand.as_global()) {
                is_read_whole[global] = true;
            }
        }
    }
    for global in module.globals.handles() {
        if vertex_count(module, global) > Some(count) && count > 0 && !is_read_whole[global] {
            let patch = module.array(type_for_one_vertex(module, global), count);
            raise::retype(module, global, patch, Space::Input);
        }
    }
}

fn value_in(module: &Module, values: &[M]) -> Option<Annotation<M>> {
    module.entry_points[0]
        .modes
        .iter()
        .find(|mode| values.contains(&mode.kind))
        .cloned()
}
