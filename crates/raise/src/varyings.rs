//! Lists the scalars and vectors of an input or output, each with its own location and semantic.

use base::{Diagnostic, Name, Result, limits};
use ir::{Global, GlobalData, Interpolation, Io, Module, Sampling, Type};
use smallvec::SmallVec;

use super::type_for_one_vertex;

/// One scalar or vector of an input or output.
pub struct VaryingPart {
    /// The way to it, from the value of one vertex.
    pub path: SmallVec<[u32; 4]>,
    pub ty: Type,
    /// What it would have as a global of its own, but for the type.
    pub data: GlobalData,
}

/// The parts that one vertex has in `whole`.
pub fn varying_parts(module: &Module, whole: Global) -> Result<Vec<VaryingPart>> {
    split(module, whole, 0)
}

/// The same, where `before` parts of other globals count towards the limit.
pub(crate) fn split(module: &Module, whole: Global, before: usize) -> Result<Vec<VaryingPart>> {
    let data = module.globals[whole].clone();
    let next = data.io.location.unwrap_or(0);
    let mut splitter = Splitter { module, path: SmallVec::new(), next, visited: before, parts: Vec::new() };
    splitter.split(type_for_one_vertex(module, whole), data)?;
    Ok(splitter.parts)
}

struct Splitter<'a> {
    module: &'a Module,
    path: SmallVec<[u32; 4]>,
    /// The next location, or for a built-in the next component.
    next: u32,
    /// Empty structs count too, though they give no parts.
    visited: usize,
    parts: Vec<VaryingPart>,
}

impl Splitter<'_> {
    fn split(&mut self, ty: Type, data: GlobalData) -> Result<()> {
        self.visited += 1;
        limits::VARYING_PARTS.check(self.visited, data.span)?;
        if ty.is_scalar() || ty.is_vector() {
            self.add_part(ty, data);
            return Ok(());
        }
        let Some(count) = self.module.part_count(ty) else {
            return Err(Diagnostic::error(
                data.span,
                format!("`{}` has a type that cannot pass between stages", data.name),
            ));
        };
        for index in 0..count {
            let mut part = data.clone();
            part.name = match self.module.types.members(ty).get(index as usize) {
                Some(member) => {
                    self.next = member.io.location.unwrap_or(self.next);
                    inherit(&mut part.io, &member.io);
                    part.relaxed |= member.relaxed;
                    joined(&data.name, &member.name)
                }
                None => joined(&data.name, &index.to_string()),
            };
            self.path.push(index);
            self.split(self.module.types.part(ty, index).unwrap_or_default(), part)?;
            self.path.pop();
        }
        Ok(())
    }

    fn add_part(&mut self, ty: Type, mut data: GlobalData) {
        if data.io.built_in.is_none() {
            data.io.location = Some(self.next);
        } else if !self.path.is_empty() {
            (data.io.location, data.io.component) = (Some(self.next / 4), Some(self.next % 4));
        }
        if !self.path.is_empty() {
            data.io.semantic = counted_on(&data.io.semantic, self.parts.len());
        }
        let locations = (ty.scalar().map_or(4, |scalar| scalar.bytes()) * ty.lanes()).div_ceil(16);
        self.next = self.next.saturating_add(locations);
        self.parts.push(VaryingPart { path: self.path.clone(), ty, data });
    }
}

/// The HLSL semantic that is `steps` after `semantic`, as `COLOR2` is one after `COLOR1`.
pub(crate) fn counted_on(semantic: &str, steps: usize) -> Name {
    match ir::split_semantic(semantic) {
        ("", _) => Name::default(),
        (name, Some(first)) => format!("{name}{}", u64::from(first) + steps as u64).into(),
        // Whoever needs the index refuses it.
        (_, None) => semantic.into(),
    }
}

pub(crate) fn joined(outer: &str, inner: &str) -> Name {
    if outer.is_empty() {
        return inner.into();
    }
    // Two underscores in a row are reserved nearly everywhere.
    format!("{outer}_{}", inner.trim_start_matches('_')).into()
}

pub(crate) fn inherit(io: &mut Io, member: &Io) {
    io.component = member.component.or(io.component);
    io.invariant |= member.invariant;
    io.patch |= member.patch;
    io.per_primitive |= member.per_primitive;
    if member.interpolation != Interpolation::Perspective {
        io.interpolation = member.interpolation;
    }
    if member.sampling != Sampling::Center {
        io.sampling = member.sampling;
    }
}
