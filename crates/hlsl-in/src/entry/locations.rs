//! Numbers the inputs and outputs that are not built-ins, and that the source gave no location.

use base::Result;
use ir::{Global, Interpolation, Module, Space, Stage, TypeData};
use spirv::Decoration;

use crate::Options;
use crate::error::error;

/// The locations that a global has, or would have.
#[derive(Clone, Copy)]
struct Claim {
    start: u32,
    count: u32,
    /// Two globals may share locations if they differ in this: the source of dual-source blending, and the stream.
    channel: (u32, u32),
}

impl Claim {
    fn end(self) -> u32 {
        self.start.saturating_add(self.count)
    }

    fn overlaps(self, other: Self) -> bool {
        self.start < other.end() && other.start < self.end()
    }
}

/// Goes through the `interface` of an entry point in its order.
pub fn assign(module: &mut Module, stage: Stage, interface: &[Global], options: &Options) -> Result<()> {
    for space in [Space::Input, Space::Output] {
        let mut globals = interface.to_vec();
        globals.retain(|&it| module.pointer_of(it).space == space && module.globals[it].io.built_in.is_none());
        // The two tessellation stages declare the same values in orders that need not agree.
        let is_between = matches!(
            (stage, space),
            (Stage::TessellationControl, Space::Output) | (Stage::TessellationEvaluation, Space::Input)
        );
        if options.alphabetical_locations || is_between && options.rules().sorts_tessellation_locations {
            globals.sort_by(|&a, &b| module.globals[a].io.semantic.cmp(&module.globals[b].io.semantic));
        }
        number(module, stage, &globals)?;
    }
    Ok(())
}

/// Checks the locations that the source chose, and puts the other `globals` in order in the gaps between those.
fn number(module: &mut Module, stage: Stage, globals: &[Global]) -> Result<()> {
    let mut chosen = Vec::new();
    for &global in globals {
        if let Some(location) = module.globals[global].io.location {
            chosen.push(claim(module, stage, global, location));
        }
    }
    let mut next = 0;
    for &global in globals {
        let data = &module.globals[global];
        let mut own = claim(module, stage, global, data.io.location.unwrap_or(next));
        if data.io.location.is_some() {
            let holders = chosen
                .iter()
                .filter(|other| other.overlaps(own) && other.channel == own.channel)
                .count();
            let may_share = data.decorations.iter().any(|it| it.kind == Decoration::Component);
            if holders > 1 && !may_share {
                return error(data.span, format!("location {} is taken twice", own.start));
            }
            continue;
        }
        while let Some(other) = chosen.iter().find(|other| other.overlaps(own)) {
            own.start = other.end();
        }
        let io = &mut module.globals[global].io;
        io.location = Some(own.start);
        io.is_location_implicit = true;
        next = own.end();
    }
    Ok(())
}

/// What `global` takes if it starts at `start`. The array that has a value for each vertex takes no more.
fn claim(module: &Module, stage: Stage, global: Global, start: u32) -> Claim {
    let data = &module.globals[global];
    let pointer = module.pointer_of(global);
    let is_arrayed = match (stage, pointer.space) {
        (Stage::TessellationControl, _) | (Stage::TessellationEvaluation, Space::Input) => !data.io.patch,
        (Stage::Geometry, Space::Input) | (Stage::Mesh, Space::Output) => true,
        _ => data.io.interpolation == Interpolation::PerVertex,
    };
    let ty = match module.types.get(pointer.pointee) {
        TypeData::Array { element, .. } if is_arrayed => element,
        _ => pointer.pointee,
    };
    let stream = data
        .decorations
        .iter()
        .find(|it| it.kind == Decoration::Stream)
        .and_then(|it| it.words.first());
    let channel = (data.io.index.unwrap_or(0), stream.copied().unwrap_or(0));
    Claim { start, count: module.location_count(ty), channel }
}
