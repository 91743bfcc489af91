//! Has a control or an evaluation shader take its inputs as attributes, which the application describes.
//!
//! An attribute is a scalar or a vector with a location, so each input vertex is put together where it is read:
//!
//! ```text
//! layout(location = 1) in mat2 m[];      in vec2 m_0[];  /* attribute(1) */   in vec2 m_1[];  /* attribute(2) */
//! x = m[i];                          =>  x = mat2(m_0[i], m_1[i]);
//! ```
//!
//! The built-ins take the lowest locations that are free, in the order of their numbers.

use std::collections::BTreeMap;

use base::{Diagnostic, Result, SideTable, limits};
use ir::{Builder, BuiltIn, Global, Io, Module, Op, Rewrite, Scalar, Space, Stage, Type, Value};
use raise::{is_arrayed, load_built_in};

use super::memory::threadgroup_barrier;
use super::native::Native;
use super::{added, stage_io, tessellation};

/// `counts` is the buffer of a control shader.
pub fn take(module: &mut Module, counts: Option<Global>) -> Result<()> {
    raise::split_whole_accesses(module, raise::is_whole_arrayed)?;
    let mut free = FreeLocations::of(module);
    let attributes = split_vertices(module, &mut free)?;
    match (module.entry_points[0].stage, counts) {
        (Stage::TessellationControl, Some(counts)) => share_vertices(module, &attributes, counts),
        _ => take_levels(module, &mut free),
    }
}

/// Hands out the locations that no input has.
struct FreeLocations {
    taken: Vec<std::ops::Range<u32>>,
    next: u32,
}

impl FreeLocations {
    fn of(module: &Module) -> Self {
        let mut taken = Vec::new();
        for (global, data) in module.globals.iter() {
            if let (Some(first), Space::Input) = (data.io.location, module.pointer_of(global).space) {
                let count = module.location_count(raise::type_for_one_vertex(module, global));
                taken.push(first..first.saturating_add(count));
            }
        }
        Self { taken, next: 0 }
    }

    fn take(&mut self) -> u32 {
        while let Some(range) = self.taken.iter().find(|range| range.contains(&self.next)) {
            self.next = range.end;
        }
        let location = self.next;
        self.next = location.saturating_add(1);
        location
    }
}

/// Where one scalar or vector of an input is.
#[derive(Clone, Copy)]
struct Part {
    location: u32,
    component: u32,
}

/// For each location, the array that has its value at each vertex.
type Attributes = BTreeMap<u32, Global>;

fn split_vertices(module: &mut Module, free: &mut FreeLocations) -> Result<Attributes> {
    let mut attributes = Attributes::new();
    let mut parts = SideTable::<Global, Option<Vec<Part>>>::default();
    let is_used = module.globals_used(module.functions.handles());
    for whole in stage_io::sorted(module, Space::Input) {
        let built_in = module.globals[whole].io.built_in;
        if !is_arrayed(module, whole) || built_in.is_some() && !is_used[whole] {
            continue;
        }
        let mut own = Vec::new();
        for leaf in raise::split_per_vertex(module, whole)? {
            let data = &mut module.globals[leaf.part];
            if let Some(kind) = built_in {
                data.name = super::built_ins::name(kind).into();
                data.io = Io { location: Some(free.take()), ..Io::default() };
            }
            let part =
                Part { location: data.io.location.unwrap_or(0), component: data.io.component.take().unwrap_or(0) };
            add_attribute(module, &mut attributes, leaf.part, part, whole)?;
            own.push(part);
        }
        parts[whole] = Some(own);
    }
    module.rewrite_only(
        |op| op == Op::Load,
        |b, inst| {
            let (Op::Load, &[pointer]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let Some(whole) = b.function.root(pointer).as_global() else { return Ok(Rewrite::Keep) };
            let Some(parts) = &parts[whole] else { return Ok(Rewrite::Keep) };
            limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
            let (_, path) = raise::path_of(b, pointer);
            let ty = raise::type_for_one_vertex(b.module, whole);
            let mut value = assemble(b, ty, path[0], &mut parts.iter(), &attributes);
            for &index in &path[1..] {
                value = b.extract_at(value, index);
            }
            Ok(Rewrite::Replace(value))
        },
    )?;
    passes::remove_dead_code(module)?;
    module.retain_globals(|global, _| parts[global].is_none());
    Ok(attributes)
}

/// Makes `leaf`, which is a `part` of `whole`, the attribute at its location, or else widens the one that is there.
fn add_attribute(
    module: &mut Module,
    attributes: &mut Attributes,
    leaf: Global,
    part: Part,
    whole: Global,
) -> Result<()> {
    let ty = module.pointer_of(leaf).pointee;
    let attribute = *attributes.entry(part.location).or_insert(leaf);
    let known = raise::element_of(module, attribute);
    let lanes = part.component.saturating_add(ty.lanes()).max(known.lanes());
    if known.scalar() != ty.scalar() || lanes > 4 {
        let span = module.globals[whole].span;
        return Err(Diagnostic::unsupported(span, "packing values of different types into one location"));
    }
    let vertices = module.part_count(module.pointer_of(whole).pointee).unwrap_or(1);
    let array = module.array(ty.with_lanes(lanes), vertices);
    raise::retype(module, attribute, array, Space::Input);
    if attribute != leaf {
        module.retain_globals(|global, _| global != leaf);
    }
    Ok(())
}

/// The `ty` that the next `parts` make at `vertex`.
fn assemble(
    b: &mut Builder<'_>,
    ty: Type,
    vertex: Value,
    parts: &mut std::slice::Iter<'_, Part>,
    attributes: &Attributes,
) -> Value {
    if !ty.is_scalar() && !ty.is_vector() {
        return b.construct_with(ty, |b, index| {
            let part = b.module.types.part(ty, index).unwrap_or_default();
            assemble(b, part, vertex, parts, attributes)
        });
    }
    let Some(part) = parts.next() else { return b.zero(ty) };
    let place = b.element(attributes[&part.location].into(), vertex);
    let attribute = b.load(place);
    raise::lanes(b, attribute, part.component, ty.lanes())
}

/// Each thread of a control shader is given one input vertex, and there are threads for all inputs and all outputs.
fn share_vertices(module: &mut Module, attributes: &Attributes, counts: Global) -> Result<()> {
    let mut pairs = Vec::new();
    for &shared in attributes.values() {
        let own = module.globals.push(module.globals[shared].clone());
        raise::retype(module, own, raise::type_for_one_vertex(module, shared), Space::Input);
        pairs.push((own, shared));
    }
    raise::prepend(module, |b| {
        let thread = load_built_in(b, BuiltIn::InvocationId, Type::U32);
        if !pairs.is_empty() {
            let inputs = added::word(b, counts, 0);
            let has_input = b.op(Op::Less, &[thread, inputs]);
            b.if_then(has_input, |b| {
                for &(own, shared) in &pairs {
                    let (place, value) = (b.element(shared.into(), thread), b.load(own.into()));
                    Native::StoreInput.emit(b, Type::VOID, &[place, value]);
                }
            });
            threadgroup_barrier(b);
        }
        let outputs = b.number(tessellation::vertex_count(b.module).unwrap_or(1));
        let is_spare = b.op(Op::GreaterEqual, &[thread, outputs]);
        b.if_then(is_spare, |b| b.exit(Op::Return));
        Ok(())
    })
}

/// The levels of a triangle are one attribute, with the inner one last. Those of a quad are two.
fn take_levels(module: &mut Module, free: &mut FreeLocations) -> Result<()> {
    let is_used = module.globals_used(module.functions.handles());
    let [has_outer, has_inner] = [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner]
        .map(|kind| raise::find_built_in(module, kind, Space::Input).is_some_and(|global| is_used[global]));
    let has_triangles = tessellation::has_triangles(module);
    let mut add = |name: &str, lanes| {
        let global = module.add_global(name, Type::vector(Scalar::F32, lanes), Space::Input);
        module.globals[global].io = Io { location: Some(free.take()), patch: true, ..Io::default() };
        global
    };
    // Each is an attribute, and the lanes of it that are levels.
    let (outer, inner) = if has_triangles {
        let levels = (has_outer || has_inner).then(|| add("levels", 4));
        (levels.map(|it| (it, 0..3)), levels.map(|it| (it, 3..4)))
    } else {
        let outer = has_outer.then(|| (add("outer_levels", 4), 0..4));
        (outer, has_inner.then(|| (add("inner_levels", 2), 0..2)))
    };
    raise::replace_built_ins(module, |b, kind| {
        let (attribute, lanes, length) = match (kind, &outer, &inner) {
            (BuiltIn::TessLevelOuter, Some((attribute, lanes)), _) => (*attribute, lanes, 4),
            (BuiltIn::TessLevelInner, _, Some((attribute, lanes))) => (*attribute, lanes, 2),
            _ => return Ok(None),
        };
        let (ty, levels) = (b.module.array(Type::F32, length), b.load(attribute.into()));
        Ok(Some(b.construct_with(ty, |b, index| match lanes.start + index {
            lane if lane < lanes.end => b.extract(levels, lane),
            _ => b.zero(Type::F32),
        })))
    })
}
