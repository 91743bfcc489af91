//! Keeps the slots of a stage that is translated alone where its host expects them: optimising moves none, and the
//! entry points of one file agree.

use base::{Handle, Result};
use ir::{Global, Identity, Module};
use raise::pins::Pins;
use raise::{ResourceClass, Slot, Survey};

use crate::{Diagnostic, Severity, Target, text};

/// The slots that `module` gets as it is, with the resources of the file's other entry points in their places. There
/// are none if the target cannot bind all that, and the stage is then numbered by what is left of it.
pub fn pin_slots(module: &mut Module, target: &Target, common: &text::Options) -> Option<Pins> {
    let mut common = common.clone();
    common.strip_unused = false;
    let survey = survey_whole(module.clone(), &common).ok()?;
    for (global, data) in survey.declarations.globals.iter() {
        if module.globals.contains(global) {
            module.globals[global].identity = data.identity;
        }
    }
    Some(Pins::of(&text::slots(&survey, target, &common).ok()?))
}

/// Surveys `module` with what the other entry points hold. The identity of each resource is its handle.
pub fn survey_whole(mut module: Module, common: &text::Options) -> Result<Survey> {
    module.globals.restore_held();
    let mut survey = Survey::of(module, common)?;
    for global in survey.declarations.globals.handles() {
        if ResourceClass::of(&survey.declarations, global).is_some() {
            let usage = survey.resources.usage[global].lasting();
            let identity = Identity { number: global.index() as u32, usage, ..Identity::default() };
            survey.declarations.globals[global].identity = Some(identity);
        }
    }
    Ok(survey)
}

/// The resource that a slot from [`survey_whole`] is for, unless the back end has added it.
pub fn resource_of(slot: &Slot) -> Option<Global> {
    let number = slot.claim.as_ref()?.key.as_ref()?.number?;
    Some(Global::from_index(number as usize))
}

/// Keeps the optimiser from dropping the unused resources that hold others in their places.
pub fn keep_arguments(module: &mut Module, target: &Target) {
    if has_argument_buffers(target) {
        let bound = module.globals.iter().filter(|(_, data)| data.binding.is_some());
        module.entry_points[0].interface.extend(bound.map(|(global, _)| global));
    }
}

/// Whether the target gathers resources in structs, which the application fills by offset.
pub fn has_argument_buffers(target: &Target) -> bool {
    match target {
        #[cfg(feature = "msl-out")]
        Target::Msl(options) => options.argument_buffers,
        _ => false,
    }
}

/// Says that the next stage may be given one of `slots` for something else, where the two have one table.
pub fn invented_slot_note(file: &str, stage: Option<ir::Stage>, target: &Target, slots: &[Slot]) -> Option<Diagnostic> {
    let shares_tables = match target {
        #[cfg(feature = "glsl-out")]
        Target::Glsl(_) => true,
        #[cfg(feature = "wgsl-out")]
        Target::Wgsl(_) => true,
        _ => false,
    };
    if !shares_tables || !matches!(stage, Some(ir::Stage::Vertex | ir::Stage::Fragment)) {
        return None;
    }
    let is_invented = |slot: &&Slot| {
        slot.claim.as_ref().is_some_and(|claim| claim.is_invented)
            && slot.binding != Some(ir::Binding { set: slot.space.unwrap_or(0), binding: slot.index })
    };
    let Slot { name, index, .. } = slots.iter().find(is_invented)?;
    let message = format!("`{name}` is given slot {index}, which another stage may use for something else");
    let hint = Some("`hachure pipeline` numbers all the stages together".into());
    Some(Diagnostic { severity: Severity::Note, hint, ..Diagnostic::error(file, message) })
}
