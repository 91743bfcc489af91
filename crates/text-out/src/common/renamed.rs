//! Lists the names that a host may look up, and that a target cannot keep.

use base::{HashSet, Name};
use ir::{Module, Space, Stage};
use raise::ResourceClass;

use super::Names;

/// A name in the source, and the one that stands for it in the output.
pub type Renamed = Vec<(Name, Name)>;

/// Those among the entry point, the resources, their members, the vertex attributes and the specialization constants.
/// `entry` is what the target calls the entry point.
pub fn renamed(module: &Module, names: &Names, entry: Name) -> Renamed {
    let stage = module.entry_points[0].stage;
    let mut pairs = vec![(module.entry_points[0].name.clone(), entry)];
    let mut structs = Vec::new();
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        let is_attribute = stage == Stage::Vertex && pointer.space == Space::Input && data.io.built_in.is_none();
        if is_attribute || ResourceClass::of(module, global).is_some() {
            let name = raise::slots::outside_name(module, global);
            pairs.push((name.clone(), names.spelling(name)));
            structs.push((module.types.innermost(pointer.pointee), data.name.is_empty()));
        }
    }
    let mut seen = HashSet::default();
    while let Some((ty, is_open)) = structs.pop() {
        for member in module.types.members(ty) {
            let name = &member.name;
            pairs.push((name.clone(), if is_open { names.spelling(name) } else { names.member_spelling(name) }));
            let inner = module.types.innermost(member.ty);
            if module.types.as_struct(inner).is_some() && seen.insert(inner) {
                structs.push((inner, false));
            }
        }
    }
    for (&constant, name) in &module.constant_names {
        if matches!(module[constant].kind, ir::ConstKind::Specialization(_)) {
            pairs.push((name.clone(), names.spelling(name)));
        }
    }
    pairs.retain(|(old, new)| old != new && !old.is_empty() && !new.is_empty());
    pairs
}
