//! Joins the inputs or outputs that share a location, for the targets that cannot start one at a component.
//!
//! ```text
//! layout(location = 1) in vec2 uv;                         layout(location = 1) in vec3 location_1;
//! layout(location = 1, component = 2) in float fog;   =>   vec2 uv = location_1.xy;  float fog = location_1.z;
//! ```

use base::{Diagnostic, Result};
use ir::{Global, Lanes, Module, Op, Space, Value};

use crate::{before_outputs, move_all_to, prepend};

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
    let is_mixed = parts
        .iter()
        .any(|&(part, _)| module.pointer_of(part).pointee.scalar() != first.pointee.scalar());
    if count > 4 || is_mixed {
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
