//! Compares what two shaders left behind, scalar by scalar.

use interp::{Memory, Place, Port, Resource, Shape, State};
use ir::{BuiltIn, Number, Scalar, Stage};

use super::Trial;
use super::inputs::Round;
use super::pairing::Pairing;
use crate::run::{json, variables};

/// Where the reference keeps a result.
#[derive(Clone, Copy)]
enum Channel {
    Resource {
        slot: usize,
        resource: usize,
    },
    /// Of the vertex or the fragment at that place.
    Output([u32; 2]),
}

pub struct Mismatch {
    channel: Channel,
    offset: u64,
    expected: Number,
    found: Option<(Number, State)>,
}

/// A mismatch in words: where it is, and what each shader has there.
pub struct Finding {
    pub output: String,
    pub expected: String,
    pub found: String,
}

#[derive(Default)]
pub struct Tally {
    pub compared: u64,
    pub skipped: u64,
    pub mismatches: Vec<Mismatch>,
}

/// Both shaders have the same arithmetic, but a target may spell an operation out, and so round more often.
fn is_close(a: Number, b: Number, strictness: f64) -> bool {
    let (relative, absolute) = match (a.scalar(), b.scalar()) {
        (Scalar::F16, _) | (_, Scalar::F16) => (1e-2, 2e-3),
        (Scalar::F64, Scalar::F64) => (1e-9, 1e-12),
        (Scalar::F32, _) | (_, Scalar::F32) => (2e-4, 1e-5),
        _ => return b.convert(a.scalar()) == a,
    };
    (a.to_float() - b.to_float()).abs() * strictness <= absolute + relative * a.to_float().abs()
}

impl Tally {
    /// `is_news` tells whether the reference wrote the scalar.
    fn note(&mut self, channel: Channel, offset: u64, is_news: bool, values: [Option<(Number, State)>; 2]) {
        let [Some((expected, state)), found] = values else { return };
        // A GPU need not keep NaN and the infinities.
        if state != State::Defined || !expected.to_float().is_finite() {
            self.skipped += u64::from(is_news);
        } else if found.is_some_and(|(found, _)| found == expected || is_close(expected, found, 1.0)) {
            self.compared += u64::from(is_news);
        } else {
            self.mismatches.push(Mismatch { channel, offset, expected, found });
        }
    }

    fn resources(&mut self, pairing: &Pairing<'_>, before: &[Resource], expected: &Trial, found: &Trial) {
        for pair in &pairing.pairs {
            if !pair.slot.is_writable && !pair.partners.iter().any(|it| it.is_writable) {
                continue;
            }
            for resource in pair.slot.resources.clone() {
                let other = pairing
                    .counterpart(resource)
                    .map_or(&before[resource], |it| &found.resources[it]);
                let [Some(old), Some(first), Some(second)] =
                    [&before[resource], &expected.resources[resource], other].map(Resource::memory)
                else {
                    continue;
                };
                let shape = if let Resource::Texture(texture) = other {
                    texture.shape()
                } else {
                    pair.shape().clone()
                };
                shape.walk(0, first.size(), &mut |offset, scalar| {
                    let [old, first, second] = [old, first, second].map(|memory| memory.read(offset, scalar));
                    self.note(Channel::Resource { slot: pair.index, resource }, offset, old != first, [first, second]);
                });
            }
        }
    }

    fn outputs(&mut self, pairing: &Pairing<'_>, expected: &Memory, found: &Memory, [width, height, _]: [u32; 3]) {
        let (first, second) = (&pairing.reference.outputs, &pairing.candidate.outputs);
        // A discard explains every other difference, so it comes first.
        let (discards, others): (Vec<&Port>, _) = first.ports.iter().partition(|port| port.place == Place::Discarded);
        for port in discards.into_iter().chain(others) {
            let partner = second.ports.iter().find(|other| other.place == port.place);
            // Direct3D and WebGPU have no size of points.
            if partner.is_none() && port.place == Place::BuiltIn(BuiltIn::PointSize, 0) {
                continue;
            }
            for record in 0..width * height {
                let offset = u64::from(record) * first.size + port.offset;
                let value = expected.read(offset, port.scalar);
                let other = partner.and_then(|it| found.read(u64::from(record) * second.size + it.offset, it.scalar));
                let is_news = value.is_some_and(|(number, state)| {
                    state != State::Unwritten && (port.place != Place::Discarded || number.to_bool())
                });
                self.note(Channel::Output([record % width, record / width]), offset, is_news, [value, other]);
            }
        }
    }

    /// The first mismatch at which a `second` run of the reference agrees with the first.
    pub fn first_firm(&mut self, pairing: &Pairing<'_>, second: &Trial, found: &Trial) -> Option<Finding> {
        if found.outcome.failure.is_some() {
            return Some(Finding { output: "the run".into(), expected: "finished".into(), found: "stopped".into() });
        }
        let is_firm = |mismatch: &&Mismatch| {
            let memory = match mismatch.channel {
                Channel::Resource { resource, .. } => second.resources[resource].memory(),
                Channel::Output(_) => Some(&second.outcome.outputs),
            };
            let again = memory.and_then(|memory| memory.read(mismatch.offset, mismatch.expected.scalar()));
            again.is_some_and(|(again, state)| state == State::Defined && is_close(mismatch.expected, again, 2.0))
        };
        self.skipped += self.mismatches.len() as u64;
        let mismatch = self.mismatches.iter().find(is_firm)?;
        let found = match mismatch.found {
            None => "missing".into(),
            Some((_, State::Undefined | State::Unwritten)) => "undefined".into(),
            found => json::scalar(found),
        };
        let expected = json::scalar(Some((mismatch.expected, State::Defined)));
        Some(Finding { output: name(mismatch, pairing, second), expected, found })
    }
}

pub fn tally(pairing: &Pairing<'_>, before: &[Resource], expected: &Trial, found: &Trial, round: &Round) -> Tally {
    let mut tally = Tally::default();
    tally.outputs(pairing, &expected.outcome.outputs, &found.outcome.outputs, round.extent);
    tally.resources(pairing, before, expected, found);
    tally
}

fn name(&Mismatch { channel, offset, .. }: &Mismatch, pairing: &Pairing<'_>, trial: &Trial) -> String {
    let program = pairing.reference;
    let path = |shape: &Shape, offset: u64| shape.path(offset).unwrap_or_else(|| format!(" at byte {offset}"));
    match channel {
        Channel::Resource { slot, resource } => {
            let variable = variables::resource(program, slot, resource, &program.slots[slot].title());
            match &trial.resources[resource] {
                Resource::Texture(texture) => variable.name + &path(&texture.shape(), offset),
                _ => variable.name + &path(&variable.shape, offset.saturating_sub(variable.offset)),
            }
        }
        Channel::Output([x, y]) => {
            let offset = offset % program.outputs.size;
            let at = if program.stage == Stage::Fragment {
                format!("[{y}][{x}]")
            } else {
                format!("[{x}]")
            };
            let field = program.outputs.fields.iter().rfind(|field| field.offset <= offset);
            field
                .map(|field| format!("{}{at}{}", field.name, path(&field.shape, offset - field.offset)))
                .unwrap_or_default()
        }
    }
}
