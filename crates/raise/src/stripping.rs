//! Drops the globals that no code mentions.

use base::{HashSet, SideTable};
use ir::{BuiltIn, Global, Module, Space, Stage};

use crate::ResourceClass;

/// Drops the globals that no code mentions, if `may_go` agrees.
pub fn strip(module: &mut Module, may_go: impl Fn(&Module, Global) -> bool) {
    let mut goes = SideTable::<Global, bool>::default();
    for global in module.globals.handles().filter(|&global| may_go(module, global)) {
        goes[global] = true;
    }
    if !goes.is_empty() {
        let used = module.globals_used(module.functions.handles());
        module.retain_globals(|global, _| used[global] || !goes[global]);
    }
}

/// Drops the resources and inputs that no code mentions.
pub fn strip_unused(module: &mut Module) {
    strip(module, is_strippable);
}

/// Drops the resources, inputs and colours that no instruction names. It comes before dead code goes.
pub fn strip_unmentioned(module: &mut Module) {
    // A target may read a subpass input from a colour, which must then be there.
    let has_subpass = module.globals.values().any(|data| data.input_attachment.is_some());
    let may_lose_colors = module.entry_points[0].stage == Stage::Fragment && !has_subpass;
    strip(module, |module, global| {
        let is_color = may_lose_colors && module.pointer_of(global).space == Space::Output;
        is_strippable(module, global) || is_color && module.globals[global].initializer.is_none()
    });
}

/// Drops the unused resources that the entry point does not list.
pub fn strip_unlisted(module: &mut Module) {
    let unlisted: HashSet<Global> = module.origin.unlisted.iter().copied().collect();
    strip(module, |module, global| unlisted.contains(&global) && is_strippable(module, global));
}

/// Whether `global` is something that the options may ask to leave out if it is unused.
pub fn is_strippable(module: &Module, global: Global) -> bool {
    ResourceClass::of(module, global).is_some() || module.pointer_of(global).space == Space::Input
}

/// Whether nothing outside the shader would notice if `global`, being unused, were gone.
pub fn is_invisible(module: &Module, global: Global) -> bool {
    match (module.pointer_of(global).space, module.globals[global].io.built_in) {
        (Space::Input, Some(kind)) => kind != BuiltIn::SampleId,
        (space, _) => matches!(space, Space::Private | Space::Workgroup),
    }
}
