//! Numbers the resources of all the stages once.

use base::{Diagnostic, HashMap, Span};
use link::Problem;
use raise::pins::{Clash, Pins};
use raise::{Slot, Survey};

use super::stages::Stages;
use crate::{Error, text};

/// What one stage declares, and where. SPIR-V keeps its bindings, and has no slots.
pub struct Settled {
    pub survey: Survey,
    pub slots: Vec<Slot>,
}

/// Leaves the result in the options of each stage too.
pub fn settle(stages: &mut Stages<'_>) -> Result<Vec<Settled>, Error> {
    if stages.settings[0].target.is_spirv() {
        return Ok(Vec::new());
    }
    let mut settled = Vec::new();
    for (index, module) in stages.modules.iter().enumerate() {
        let common = &stages.settings[index].common;
        let survey = Survey::of(module.clone(), common).map_err(|error| stages.error_in(index, error))?;
        settled.push(Settled { slots: slots_of(stages, index, &survey)?, survey });
    }
    let alone: Vec<&[Slot]> = settled.iter().map(|stage| &stage.slots[..]).collect();
    let pins = Pins::number_once(&alone).map_err(|Clash([one, another])| {
        let [one, another] = [one, another].map(|(stage, position)| (stage, &alone[stage][position]));
        let message = format!("`{}` and `{}` both need slot {}", one.1.name, another.1.name, one.1.index);
        conflict(stages, one, another, |span| Diagnostic::error(span, message).hint("remap one of them"))
    })?;
    for (index, stage) in settled.iter_mut().enumerate() {
        stages.settings[index].common.pins = Some(pins.clone());
        stage.slots = slots_of(stages, index, &stage.survey)?;
    }
    check_names(stages, &settled)?;
    Ok(settled)
}

fn slots_of(stages: &Stages<'_>, index: usize, survey: &Survey) -> Result<Vec<Slot>, Error> {
    let setting = &stages.settings[index];
    text::slots(survey, &setting.target, &setting.common).map_err(|error| stages.error_in(index, error))
}

/// Linking has given the resources distinct names, but a back end makes more from those.
fn check_names(stages: &Stages<'_>, settled: &[Settled]) -> Result<(), Error> {
    let mut firsts = HashMap::default();
    for (stage, slots) in settled.iter().map(|stage| &stage.slots).enumerate() {
        for slot in slots.iter().filter(|slot| number_of(slot).is_some()) {
            let first = *firsts.entry(&slot.name).or_insert((stage, slot));
            if (first.1.class, first.1.space, first.1.index) != (slot.class, slot.space, slot.index) {
                let what = format!("a pipeline in which two resources would be called `{}`", slot.name);
                return Err(conflict(stages, (stage, slot), first, |span| Diagnostic::unsupported(span, what)));
            }
        }
    }
    Ok(())
}

/// The number of the resource that a slot is for, unless the back end has added it.
pub fn number_of(slot: &Slot) -> Option<u32> {
    slot.claim.as_ref()?.key.as_ref()?.number
}

/// An error at the resource of one slot, which also shows that of another.
pub fn conflict(
    stages: &Stages<'_>,
    one: (usize, &Slot),
    another: (usize, &Slot),
    error: impl FnOnce(Span) -> Diagnostic,
) -> Error {
    let span_of = |(stage, slot): (usize, &Slot)| {
        let mut globals = stages.modules[stage].globals.values();
        let data = globals.find(|data| data.identity.is_some_and(|it| Some(it.number) == number_of(slot)));
        data.map_or(Span::NONE, |data| data.span)
    };
    let note = format!("this is the {} shader's", stages.stage(another.0).name());
    stages.error(&Problem::new(one.0, error(span_of(one))).and(another.0, span_of(another), note))
}
