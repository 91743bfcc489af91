//! Warns of the tessellator's settings that cannot be carried over. HLSL states them in the hull shader and SPIR-V in
//! either stage, but GLSL only in the evaluation shader, which is compiled by itself.

use base::{Diagnostic, Warning};
use ir::{ExecutionMode as M, Module, Stage};

use super::modes::qualifier_of;

const SPACINGS: [M; 3] = [M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd];

/// The settings that differ from what GLSL assumes.
const UNUSUAL: [M; 4] = [M::SpacingFractionalEven, M::SpacingFractionalOdd, M::VertexOrderCw, M::PointMode];

pub fn lost_modes(module: &Module) -> Option<Diagnostic> {
    let entry = &module.entry_points[0];
    let span = module.functions[entry.function].span;
    let has = |mode: &M| entry.mode(*mode).is_some();
    match entry.stage {
        Stage::TessellationControl if UNUSUAL.iter().any(has) => {
            let mut qualifiers = Vec::new();
            for mode in UNUSUAL.into_iter().filter(has) {
                qualifiers.extend(qualifier_of(mode, Stage::TessellationEvaluation, 1).map(|qualifier| qualifier.text));
            }
            let message = "a control shader in GLSL cannot set the spacing, the winding or the point mode";
            let hint = format!("the evaluation shader needs `layout({}) in;`", qualifiers.join(", "));
            Some(Diagnostic::warning(Warning::Tessellation, span, message).hint(hint))
        }
        Stage::TessellationEvaluation if !SPACINGS.iter().any(has) => {
            let message = "this shader leaves the spacing to the control shader, and GLSL assumes `equal_spacing, ccw`";
            let hint =
                "if the control shader has another spacing or winding, add those to the output's `layout(..) in;`";
            Some(Diagnostic::warning(Warning::Tessellation, span, message).hint(hint))
        }
        _ => None,
    }
}
