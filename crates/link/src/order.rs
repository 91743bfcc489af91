//! Which stages make a pipeline, and in what order.

use base::Diagnostic;
use ir::{Module, Stage};

use crate::{Problem, Result, entry_span, stage_of};

/// Sorting by this puts stages in the order in which they run.
pub fn rank(stage: Stage) -> usize {
    match stage {
        Stage::Vertex => 0,
        Stage::TessellationControl => 1,
        Stage::TessellationEvaluation => 2,
        Stage::Geometry => 3,
        Stage::Task | Stage::TaskNv => 4,
        Stage::Mesh | Stage::MeshNv => 5,
        Stage::Fragment => 6,
        _ => 7 + stage as usize,
    }
}

/// Refuses `stages`, which are sorted by [`rank`], unless they are one pipeline.
pub fn check_order(stages: &[Module]) -> Result<()> {
    for (index, pair) in stages.windows(2).enumerate() {
        let (before, after) = (stage_of(&pair[0]), stage_of(&pair[1]));
        let message = if rank(before) == rank(after) {
            format!("the pipeline has two {} shaders", after.name())
        } else if !may_follow(before, after) {
            format!("a {} shader cannot follow a {} shader", after.name(), before.name())
        } else {
            continue;
        };
        let error = Diagnostic::error(entry_span(&pair[1]), message).hint("name each stage, as in `vertex=FILE:ENTRY`");
        let other = format!("`{}` is a {} shader", pair[0].entry_points[0].name, before.name());
        return Err(Problem::new(index + 1, error).and(index, entry_span(&pair[0]), other));
    }
    let (Some(first), Some(last)) = (stages.first(), stages.last()) else { return Ok(()) };
    let (stage, needed) = match (stage_of(first), stage_of(last)) {
        (Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry | Stage::Fragment, _) => {
            (0, "a vertex shader before it")
        }
        (_, Stage::TessellationControl) => (stages.len() - 1, "a tessellation evaluation shader after it"),
        (_, Stage::Task | Stage::TaskNv) => (stages.len() - 1, "a mesh shader after it"),
        _ => return Ok(()),
    };
    let message = format!("the {} shader needs {needed}", stage_of(&stages[stage]).name());
    Err(Problem::new(stage, Diagnostic::error(entry_span(&stages[stage]), message)))
}

fn may_follow(before: Stage, after: Stage) -> bool {
    use Stage::{Fragment, Geometry, Mesh, MeshNv, Task, TaskNv, TessellationControl, TessellationEvaluation, Vertex};
    match before {
        // OpenGL tessellates without a control shader.
        Vertex => matches!(after, TessellationControl | TessellationEvaluation | Geometry | Fragment),
        TessellationControl => after == TessellationEvaluation,
        TessellationEvaluation => matches!(after, Geometry | Fragment),
        Geometry | Mesh | MeshNv => after == Fragment,
        Task => after == Mesh,
        TaskNv => after == MeshNv,
        _ => before.is_ray_tracing() && after.is_ray_tracing(),
    }
}
