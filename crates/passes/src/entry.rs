//! Narrows a module to one entry point.

use base::{Diagnostic, Result, Span};
use ir::{EntryPoint, Module, Space, TypeData};

/// Keeps the one entry point that `wanted` accepts, and drops the functions, inputs and outputs of the others.
pub fn select_entry(module: &mut Module, wanted: impl Fn(&EntryPoint) -> bool) -> Result<()> {
    let mut matches = module.entry_points.iter().filter(|entry| wanted(entry));
    let entry = match (matches.next(), matches.next()) {
        (Some(entry), None) => entry.clone(),
        (None, _) if module.entry_points.is_empty() => {
            return Err(Diagnostic::error(Span::NONE, "the module has no entry point"));
        }
        (first, _) => {
            let all: Vec<String> = module
                .entry_points
                .iter()
                .map(|entry| format!("`{}` ({})", entry.name, entry.stage.name()))
                .collect();
            let problem = if first.is_some() {
                "one entry point must be chosen"
            } else {
                "there is no such entry point"
            };
            return Err(Diagnostic::error(Span::NONE, problem).hint(format!("the entry points are {}", all.join(", "))));
        }
    };
    let had_others = module.entry_points.len() > 1;
    let used_by_any = had_others.then(|| module.globals_used(module.functions.handles()));
    module.entry_points = vec![entry];
    module.remove_unused_functions()?;
    let mut keep = module.globals_used(module.functions.handles());
    for &global in &module.entry_points[0].interface {
        keep[global] = true;
    }
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let is_resource = module.globals[global].binding.is_some();
        // Any other resource keeps its slot anyway, but OpenGL declares a texture only for a use.
        let is_texture = matches!(module.types.get(module.types.innermost(pointer.pointee)), TypeData::Image(_));
        module.globals[global].is_held |=
            is_texture && !keep[global] && used_by_any.as_ref().is_some_and(|it| it[global]);
        keep[global] |= is_resource || !had_others && !matches!(pointer.space, Space::Input | Space::Output);
    }
    module.retain_globals(|global, _| keep[global]);
    Ok(())
}
