//! Numbers the inputs and outputs that are not built-ins.

use base::{Name, Result};
use ir::{Space, Stage};

use super::Wrapper;
use crate::check::error;

/// A global that needs a location.
pub struct Located {
    pub global: ir::Global,
    pub slots: u32,
    pub stream: u32,
}

impl Wrapper<'_, '_> {
    pub(super) fn assign_locations(&mut self) -> Result<()> {
        let (is_lax, is_alphabetical) = (self.c.is_lax(), self.c.options.alphabetical_locations);
        let module = &mut self.c.tree.module;
        for space in [Space::Input, Space::Output] {
            let mut located: Vec<_> =
                self.located.iter().filter(|it| module.pointer_of(it.global).space == space).collect();
            // The two tessellation stages declare the same values in orders that need not agree.
            let is_between = matches!(
                (self.stage, space),
                (Stage::TessellationControl, Space::Output) | (Stage::TessellationEvaluation, Space::Input)
            );
            if is_alphabetical || is_between && !is_lax {
                located.sort_by_key(|it| Name::clone(&module.globals[it.global].io.semantic));
            }
            let explicit = |it: &&Located| {
                Some((module.globals[it.global].io.location?, it.slots, module.globals[it.global].io.index, it.stream))
            };
            let taken: Vec<_> = located.iter().filter_map(explicit).collect();
            let overlaps = |start: u32, slots: u32, (other, width, ..): (u32, u32, _, _)| {
                start < other.saturating_add(width) && other < start.saturating_add(slots)
            };
            let mut next = 0;
            for it in &located {
                let data = &mut module.globals[it.global];
                if let Some(location) = data.io.location {
                    let rivals = taken.iter().filter(|&&other| {
                        overlaps(location, it.slots, other)
                            && (other.2.unwrap_or(0), other.3) == (data.io.index.unwrap_or(0), it.stream)
                    });
                    if rivals.count() > 1 && !data.decorations.iter().any(|it| it.kind == spirv::Decoration::Component)
                    {
                        return error(data.span, format!("location {location} is taken twice"));
                    }
                    continue;
                }
                while let Some(&(start, slots, ..)) = taken.iter().find(|&&other| overlaps(next, it.slots, other)) {
                    next = start.saturating_add(slots);
                }
                (data.io.location, next) = (Some(next), next.saturating_add(it.slots));
            }
        }
        Ok(())
    }
}
