//! Turns inputs and outputs into scalars and vectors with a location each, which is all that a signature may hold.
//!
//! ```text
//! layout(location = 2) in mat2 m;      layout(location = 2) in vec2 m_0;
//!                                  =>  layout(location = 3) in vec2 m_1;
//!                                      mat2 m;  // filled at the start of the entry point
//! ```

use base::{Result, limits};
use ir::{Builder, Global, GlobalData, Module, Op, Rewrite, Space};
use smallvec::SmallVec;

use super::varyings::{VaryingPart, split, varying_parts};
use super::{before_outputs, move_all_to, path_of, place_at, prepend, vertex_count};

/// One scalar or vector of an input or output.
pub struct Leaf {
    pub whole: Global,
    /// The way to it, from the value of one vertex.
    pub path: SmallVec<[u32; 4]>,
    /// The global that now stands for it.
    pub part: Global,
    /// How many vertices there are, if `part` has a value for each.
    vertices: Option<u32>,
}

/// Makes each chosen input or output private, and copies between it and new globals for its scalars and vectors. The
/// elements of a built-in array count their locations and components from zero, four to a location.
pub fn flatten(module: &mut Module, is_chosen: impl Fn(&Module, Global) -> bool) -> Result<()> {
    let (mut wholes, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
    for whole in module.globals.handles() {
        let pointer = module.pointer_of(whole);
        if !matches!(pointer.space, Space::Input | Space::Output) || !is_chosen(module, whole) {
            continue;
        }
        let leaves = if pointer.space == Space::Input { &mut inputs } else { &mut outputs };
        let vertices = vertex_count(module, whole);
        for part in split(module, whole, leaves.len())? {
            leaves.push(add_leaf(module, whole, part, vertices));
        }
        wholes.push(whole);
    }
    move_all_to(module, &wholes, Space::Private);
    if inputs.is_empty() && outputs.is_empty() {
        return Ok(());
    }
    interpolate_leaves(module, &inputs)?;

    prepend(module, |b| copy_all(b, &inputs, Space::Input))?;
    before_outputs(module, |b| copy_all(b, &outputs, Space::Output))
}

/// Copies between the `leaves` and the variables that they were split from, in the direction that `space` has.
fn copy_all(b: &mut Builder<'_>, leaves: &[Leaf], space: Space) -> Result<()> {
    for leaf in leaves {
        for index in 0..leaf.vertices.unwrap_or(1) {
            let vertex = leaf.vertices.and(Some(index));
            let one_vertex = place_at(b, leaf.whole.into(), vertex.as_slice());
            let inside = place_at(b, one_vertex, &leaf.path);
            let outside = place_at(b, leaf.part.into(), vertex.as_slice());
            let (from, to) = if space == Space::Input { (outside, inside) } else { (inside, outside) };
            let value = b.load(from);
            b.store(to, value);
        }
        limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
    }
    Ok(())
}

/// Whether `op` interpolates an input at a place of its own choice.
pub fn interpolates(op: Op) -> bool {
    matches!(op, Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset)
}

/// Only an input itself can be interpolated, not a copy of it.
fn interpolate_leaves(module: &mut Module, leaves: &[Leaf]) -> Result<()> {
    module.rewrite_only(interpolates, |b, inst| {
        if !interpolates(b.function[inst].op) {
            return Ok(Rewrite::Keep);
        }
        let (op, mut operands) = (b.function[inst].op, b.function.copy_operands(inst));
        let (whole, path) = path_of(b, operands[0]);
        // An index that is known only at run time may mean several leaves. All are interpolated, and one is kept.
        let mut result = None;
        for leaf in leaves
            .iter()
            .filter(|leaf| whole == leaf.whole.into() && leaf.path.len() <= path.len())
        {
            let steps = || path.iter().copied().zip(leaf.path.iter().copied());
            if steps().any(|(index, step)| b.module.as_u32(index).is_some_and(|known| known != step)) {
                continue;
            }
            operands[0] = path[leaf.path.len()..]
                .iter()
                .fold(leaf.part.into(), |place, &lane| b.element(place, lane));
            let value = b.op(op, &operands);
            let Some(earlier) = result.replace(value) else { continue };
            let mut picked = value;
            for (index, step) in steps() {
                if b.module.as_u32(index).is_none() {
                    let is_meant = b.equals_any(index, [step.into()]);
                    picked = b.select(is_meant, picked, earlier);
                }
            }
            result = Some(picked);
        }
        limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
        Ok(result.into())
    })
}

/// Adds a global for each scalar and vector that one vertex or primitive has in the array `whole`.
pub fn split_per_vertex(module: &mut Module, whole: Global) -> Result<Vec<Leaf>> {
    let parts = varying_parts(module, whole)?;
    Ok(parts.into_iter().map(|part| add_leaf(module, whole, part, None)).collect())
}

fn add_leaf(module: &mut Module, whole: Global, part: VaryingPart, vertices: Option<u32>) -> Leaf {
    let ty = vertices.map_or(part.ty, |count| module.array(part.ty, count));
    let ty = module.types.pointer(ty, module.pointer_of(whole).space, None);
    Leaf { whole, path: part.path, part: module.globals.push(GlobalData { ty, ..part.data }), vertices }
}
