//! Turns inputs and outputs into scalars and vectors with a location each, which is all that a signature may hold.
//!
//! ```text
//! layout(location = 2) in mat2 m;      layout(location = 2) in vec2 m_0;
//!                                  =>  layout(location = 3) in vec2 m_1;
//!                                      mat2 m;  // filled at the start of the entry point
//! ```

use base::{Diagnostic, Result, limits};
use ir::{Builder, Global, GlobalData, Lanes, Module, Op, Rewrite, Space, Value};
use smallvec::SmallVec;

use super::varyings::{VaryingPart, split, varying_parts, vertex_count};
use super::{before_outputs, prepend, retype};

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
    let copy_all = |b: &mut Builder<'_>, leaves: &[Leaf], space| {
        for leaf in leaves {
            for vertex in (0..leaf.vertices.unwrap_or(1)).map(|vertex| leaf.vertices.and(Some(vertex))) {
                let inside = vertex
                    .iter()
                    .chain(&leaf.path)
                    .fold(leaf.whole.into(), |place, &step| b.access(place, step));
                let outside = vertex.iter().fold(leaf.part.into(), |place, &step| b.access(place, step));
                let (from, to) = if space == Space::Input { (outside, inside) } else { (inside, outside) };
                let value = b.load(from);
                b.store(to, value);
            }
            limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
        }
        Ok(())
    };
    prepend(module, |b| copy_all(b, &inputs, Space::Input))?;
    before_outputs(module, |b| copy_all(b, &outputs, Space::Output))
}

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

/// What `pointer` starts from, and the index of each member or element on the way.
pub fn path_of(b: &mut Builder<'_>, mut pointer: Value) -> (Value, Vec<Value>) {
    let mut path = Vec::new();
    loop {
        let (outer, index) = match b.function.definition(pointer) {
            Some((Op::Member(index), &[outer])) => (outer, b.number(index)),
            Some((Op::Element, &[outer, index])) => (outer, index),
            _ => break,
        };
        path.push(index);
        pointer = outer;
    }
    path.reverse();
    (pointer, path)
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

/// Makes an input or output an ordinary variable of `space`.
pub fn move_to(module: &mut Module, global: Global, space: Space) {
    move_all_to(module, &[global], space);
}

/// Like [`move_to`] for each of `globals`, with one walk of the code.
pub fn move_all_to(module: &mut Module, globals: &[Global], space: Space) {
    let mut has_parts = false;
    for &global in globals {
        let pointee = module.pointer_of(global).pointee;
        has_parts |= !pointee.is_scalar();
        retype(module, global, pointee, space);
        let data = &mut module.globals[global];
        if let Some(built_in) = data.io.built_in
            && (data.name.is_empty() || data.name.starts_with("gl_"))
        {
            data.name = built_in.entry().map_or("", |entry| entry.name()).into();
        }
        (data.io, data.decorations) = Default::default();
    }
    if has_parts {
        follow_spaces(module);
    }
}

/// Gives each pointer into a global the address space that the global has now.
pub fn follow_spaces(module: &mut Module) {
    for id in module.functions.handles() {
        module.edit(id, follow_spaces_in);
    }
}

fn follow_spaces_in(b: &mut Builder<'_>) {
    for inst in b.function.insts.handles() {
        if matches!(b.function[inst].op, Op::Member(_) | Op::Element)
            && let Value::Global(global) = b.function.root(inst.into())
            && let Some(part) = b.module.types.as_pointer(b.function[inst].ty)
            && let whole = b.module.pointer_of(global)
            && whole.space != part.space
        {
            b.function[inst].ty = b.module.types.pointer(part.pointee, whole.space, whole.layout.and(part.layout));
        }
    }
}

/// Joins the chosen scalars and vectors that share a location into one vector, which starts at component zero.
pub fn merge_components(module: &mut Module, is_chosen: impl Fn(&Module, Global) -> bool) -> Result<()> {
    let key = |module: &Module, global: Global| {
        let io = &module.globals[global].io;
        (module.pointer_of(global).space, io.built_in, io.location, io.index.unwrap_or(0))
    };
    let is_candidate = |&global: &Global| {
        let pointer = module.pointer_of(global);
        matches!(pointer.space, Space::Input | Space::Output)
            && pointer.pointee.scalar().is_some()
            && is_chosen(module, global)
    };
    let mut candidates: Vec<_> = module
        .globals
        .handles()
        .filter(is_candidate)
        .map(|it| (key(module, it), it))
        .collect();
    candidates.sort();
    for group in candidates.chunk_by(|left, right| left.0 == right.0) {
        let lanes = |global: Global| {
            Lanes::range(
                module.globals[global].io.component.unwrap_or(0).min(3),
                module.pointer_of(global).pointee.lanes(),
            )
        };
        let parts: Vec<(Global, Lanes)> = group.iter().map(|&(_, global)| (global, lanes(global))).collect();
        if parts.iter().any(|(_, lanes)| lanes.get(0) > 0) {
            merge(module, &parts)?;
        }
    }
    Ok(())
}

fn merge(module: &mut Module, parts: &[(Global, Lanes)]) -> Result<()> {
    let (first, mut data) = (module.pointer_of(parts[0].0), module.globals[parts[0].0].clone());
    let count = parts.iter().flat_map(|(_, lanes)| lanes.iter()).max().unwrap_or(0) + 1;
    if count > 4
        || parts
            .iter()
            .any(|&(part, _)| module.pointer_of(part).pointee.scalar() != first.pointee.scalar())
    {
        return Err(Diagnostic::unsupported(data.span, "packing values of different types into one location"));
    }
    data.ty = module.types.pointer(first.pointee.with_lanes(count), first.space, None);
    data.io.component = None;
    data.name = format!("location_{}", data.io.location.unwrap_or(0)).into();
    let merged = Value::Global(module.globals.push(data));
    let globals: Vec<Global> = parts.iter().map(|&(part, _)| part).collect();
    move_all_to(module, &globals, Space::Private);
    if first.space == Space::Input {
        return prepend(module, |b| {
            let whole = b.load(merged);
            for &(part, lanes) in parts {
                let value = b.swizzle(whole, lanes);
                b.store(part.into(), value);
            }
            Ok(())
        });
    }
    before_outputs(module, |b| {
        for &(part, lanes) in parts {
            let value = b.op(Op::Load, &[part.into()]);
            for (index, lane) in (0..).zip(lanes.iter()) {
                let (place, value) = (b.access(merged, lane), b.extract(value, index));
                b.store(place, value);
            }
        }
        Ok(())
    })
}
