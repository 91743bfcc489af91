//! Makes each member of an input or output a variable of its own. Unlike [`flatten`](crate::flatten()) it copies nothing,
//! so it suits outputs that invocations share, and it leaves arrays and matrices whole.
//!
//! ```text
//! out Block { vec4 a; mat2 b; } v[];      =>      out vec4 v_a[];  out mat2 v_b[];
//! v[i].b = m;                                     v_b[i] = m;
//! ```

use base::{Result, SideTable, limits};
use ir::{Global, GlobalData, Module, Op, Rewrite, Space, TypeData, Value};

use crate::varyings::{counted_on, inherit, joined};
use crate::{split_whole_accesses, type_for_one_vertex};

/// Splits the chosen inputs and outputs that are structs, and then those of their members that are chosen too. Gives
/// all the globals that it has made.
pub fn split_members(module: &mut Module, is_chosen: impl Fn(&Module, Global) -> bool) -> Result<Vec<Global>> {
    let mut made = Vec::new();
    loop {
        let mut parts = SideTable::<Global, Option<Vec<Global>>>::default();
        let mut structs = Vec::new();
        for whole in module.globals.handles() {
            let ty = type_for_one_vertex(module, whole);
            let is_varying = matches!(module.pointer_of(whole).space, Space::Input | Space::Output);
            if is_varying && module.types.as_struct(ty).is_some() && is_chosen(module, whole) {
                let members = declare_members(module, whole);
                made.extend(&members);
                limits::VARYING_PARTS.check(made.len() + structs.len(), module.globals[whole].span)?;
                parts[whole] = Some(members);
                structs.push(ty);
            }
        }
        if structs.is_empty() {
            return Ok(made);
        }
        split_whole_accesses(module, |module, _, pointer| {
            let is_varying = matches!(pointer.space, Space::Input | Space::Output);
            is_varying && structs.contains(&module.types.innermost(pointer.pointee))
        })?;
        redirect(module, &parts)?;
        passes::remove_dead_code(module)?;
        module.retain_globals(|global, _| parts[global].is_none());
    }
}

fn declare_members(module: &mut Module, whole: Global) -> Vec<Global> {
    let pointer = module.pointer_of(whole);
    let outer = module.globals[whole].clone();
    let record = type_for_one_vertex(module, whole);
    let first = outer.io.location.unwrap_or(0);
    let mut next = first;
    let mut parts = Vec::new();
    for member in module.types.members(record).to_vec() {
        let ty = match module.types.get(pointer.pointee) {
            TypeData::Array { length, .. } => module.array_of(member.ty, length),
            _ => member.ty,
        };
        let mut data = GlobalData {
            name: joined(&outer.name, &member.name),
            ty: module.types.pointer(ty, pointer.space, None),
            relaxed: outer.relaxed || member.relaxed,
            ..outer.clone()
        };
        next = member.io.location.unwrap_or(next);
        inherit(&mut data.io, &member.io);
        data.io.location = Some(next);
        data.io.semantic = counted_on(&outer.io.semantic, next.saturating_sub(first) as usize);
        data.decorations
            .retain(|it| member.decorations.iter().all(|own| own.kind != it.kind));
        data.decorations.extend(member.decorations);
        next = next.saturating_add(module.location_count(member.ty));
        parts.push(module.globals.push(data));
    }
    parts
}

fn redirect(module: &mut Module, parts: &SideTable<Global, Option<Vec<Global>>>) -> Result<()> {
    module.rewrite_only(
        |op| matches!(op, Op::Member(_)),
        |b, inst| {
            let (Op::Member(index), &[record]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let (whole, vertex) = match b.function.definition(record) {
                Some((Op::Element, &[array, vertex])) => (array, Some(vertex)),
                _ => (record, None),
            };
            let Some(members) = whole.as_global().and_then(|whole| parts[whole].as_ref()) else {
                return Ok(Rewrite::Keep);
            };
            let part = Value::Global(members[index as usize]);
            Ok(Rewrite::Replace(vertex.map_or(part, |vertex| b.element(part, vertex))))
        },
    )
}
