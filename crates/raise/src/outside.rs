//! Changes what a shader shows to the application and to the other stages, as the options ask.

use base::Result;
use ir::{BuiltIn, Global, Module, Space, Stage};
use passes::resources::{Usage, trace_resources};

use crate::{Options, StageOutput, move_all_to, split_members, type_for_one_vertex};

/// Gives the names of [`Options::name_by_ids`].
pub fn name_by_ids(module: &mut Module) {
    for &(global, id) in &module.origin.unnamed {
        module.globals[global].name = format!("_{id}").into();
    }
    name_members_by_index(module);
}

/// Calls an unnamed member `_m` and its index.
pub fn name_members_by_index(module: &mut Module) {
    for data in module.types.structs.values_mut() {
        for (index, member) in data.members.iter_mut().enumerate() {
            if member.name.is_empty() {
                member.name = format!("_m{index}").into();
            }
        }
    }
}

/// Gives the names of [`Options::input_names`] and [`Options::output_names`].
pub fn rename_varyings(module: &mut Module, options: &Options) {
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let names = match pointer.space {
            Space::Input => &options.input_names,
            Space::Output => &options.output_names,
            _ => continue,
        };
        let own = module.globals[global].io.location;
        let Some((location, name)) = names.iter().rfind(|&&(location, _)| Some(location) == own) else { continue };
        module.globals[global].name = name.into();
        // Stages that link by name must agree on a struct's names too. These are what SPIRV-Cross gives the other stage.
        if let Some(data) = module.types.as_struct_mut(module.types.innermost(pointer.pointee)) {
            data.name = format!("SPIRV_Cross_Interface_Location{location}").into();
            for (index, member) in data.members.iter_mut().enumerate() {
                member.name = format!("InterfaceMember{index}").into();
            }
        }
    }
}

/// Makes the `dropped` outputs ordinary variables.
///
/// The invocations of a control or mesh shader may read one another's outputs. What they do read stays, unless the target
/// has memory for them to share, which is `shared`.
pub fn drop_outputs(module: &mut Module, dropped: &[StageOutput], shared: Option<Space>) -> Result<()> {
    let stage = module.entry_points[0].stage;
    if dropped.is_empty() || stage == Stage::Fragment {
        return Ok(());
    }
    split_members(module, |module, global| holds_dropped_member(module, global, dropped))?;
    let usage = trace_resources(module, module.roots())?.usage;
    let shares_outputs = matches!(stage, Stage::TessellationControl | Stage::Mesh | Stage::MeshNv);
    let (read_by_others, own): (Vec<Global>, Vec<Global>) = module
        .globals
        .handles()
        .filter(|&global| describe(module, global).is_some_and(|output| dropped.contains(&output)))
        .partition(|&global| shares_outputs && usage[global].contains(Usage::READ));
    move_all_to(module, &own, Space::Private);
    if let Some(space) = shared {
        move_all_to(module, &read_by_others, space);
    }
    Ok(())
}

fn describe(module: &Module, global: Global) -> Option<StageOutput> {
    if module.pointer_of(global).space != Space::Output {
        return None;
    }
    let io = &module.globals[global].io;
    Some(match io.built_in {
        None => StageOutput::At { location: io.location?, component: io.component.unwrap_or(0) },
        Some(BuiltIn::Position) => StageOutput::Position,
        Some(BuiltIn::PointSize) => StageOutput::PointSize,
        Some(BuiltIn::ClipDistance) => StageOutput::ClipDistance,
        Some(BuiltIn::CullDistance) => StageOutput::CullDistance,
        Some(_) => return None,
    })
}

fn holds_dropped_member(module: &Module, global: Global, dropped: &[StageOutput]) -> bool {
    let Some(block) = module.types.as_struct(type_for_one_vertex(module, global)) else { return false };
    if !block.io_block || module.pointer_of(global).space != Space::Output {
        return false;
    }
    let mut next = module.globals[global].io.location.unwrap_or(0);
    block.members.iter().any(|member| {
        let location = member.io.location.unwrap_or(next);
        next = location.saturating_add(module.location_count(member.ty));
        dropped.contains(&StageOutput::At { location, component: member.io.component.unwrap_or(0) })
    })
}
