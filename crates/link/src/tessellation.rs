//! Takes the tessellator's settings to the stage in which the target wants them.
//!
//! HLSL states them in the control shader, GLSL in the evaluation shader, and SPIR-V in either. Metal needs them in both.

use base::Diagnostic;
use ir::{Annotation, ExecutionMode as M, Module, Stage};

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
    Ok(())
}

fn value_in(module: &Module, values: &[M]) -> Option<Annotation<M>> {
    module.entry_points[0]
        .modes
        .iter()
        .find(|mode| values.contains(&mode.kind))
        .cloned()
}
