//! Numbers the resources of several stages once, and holds each stage to the result.
//!
//! A back end knows best which slots a stage needs: it splits and joins samplers, and adds buffers. So each stage is
//! first asked for the slots that it would take alone. Each of those is a [`Claim`], and the claims are numbered
//! together. The stage is then written with [`Pins`]. The same keeps one stage's slots still while it is optimised.

use base::{HashMap, Name, SideTable};
use ir::{Global, Module, TypeData};

use crate::slots::{Policy, Table};
use crate::{ResourceClass, Slot};

/// What tells one thing that takes a slot from all others, in any stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// That of the [`Identity`](ir::Identity). What a back end adds has none.
    pub number: Option<u32>,
    pub sampler: Option<u32>,
    class: ResourceClass,
    /// GLSL has a sampler for each way in which a texture is used.
    is_shadow: bool,
    /// Empty for a buffer, which stages may see under different names.
    name: Name,
    /// How many globals before this one are the same in all else.
    twins: u32,
}

/// What one stage knows about a slot that it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// Only in a module whose resources have identities.
    pub key: Option<Key>,
    pub table: Table,
    /// How many slots in a row it takes.
    pub count: u32,
    /// Whether neither the source nor an option names the slot.
    pub is_invented: bool,
    /// Whether it is a sampler that compares depths.
    pub compares: bool,
    pub(crate) policy: Policy,
    /// Whether it takes all the registers that follow.
    pub(crate) is_unbounded: bool,
    /// Whether it is an array without a length in an argument buffer, which nothing may follow.
    pub(crate) ends_set: bool,
    /// The slots of its table that the back end keeps for itself.
    pub(crate) reserved: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pin {
    pub table: Table,
    pub space: Option<u32>,
    pub index: u32,
    pub count: u32,
}

/// Slots that are settled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pins(pub(crate) HashMap<Key, Pin>);

/// Two resources that need one slot, each by its stage and its place among that stage's slots.
pub struct Clash(pub [(usize, usize); 2]);

/// The key of each resource, if the resources have identities.
pub(crate) fn keys(module: &Module) -> SideTable<Global, Option<Key>> {
    let mut keys = SideTable::default();
    if module.globals.values().all(|data| data.identity.is_none()) {
        return keys;
    }
    let mut counts = HashMap::<Key, u32>::default();
    for (global, data) in module.globals.iter() {
        let Some(class) = ResourceClass::of(module, global) else { continue };
        let pointer = module.pointer_of(global);
        let element = module.types.get(module.types.innermost(pointer.pointee));
        let is_buffer = matches!(class, ResourceClass::UniformBuffer | ResourceClass::StorageBuffer);
        let key = Key {
            number: data.identity.map(|it| it.number),
            sampler: data.identity.and_then(|it| it.sampler),
            class,
            is_shadow: matches!(element, TypeData::Combined(image) if image.depth),
            name: if is_buffer { Name::default() } else { data.name.clone() },
            twins: 0,
        };
        let count = counts.entry(key.clone()).or_default();
        keys[global] = Some(Key { twins: *count, ..key });
        *count += 1;
    }
    keys
}

/// A claim, and the first slot that made it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    at: (usize, usize),
    slot: &'a Slot,
    claim: &'a Claim,
    key: &'a Key,
    /// The most that any stage asks for.
    count: u32,
    is_invented: bool,
}

impl Entry<'_> {
    fn own_pin(self) -> Pin {
        let count = if self.claim.is_unbounded { u32::MAX } else { self.count };
        Pin { table: self.claim.table, space: self.slot.space, index: self.slot.index, count }
    }
}

impl Pin {
    fn end(self) -> u32 {
        self.index.saturating_add(self.count)
    }

    fn overlaps(self, other: Self) -> bool {
        (self.table, self.space) == (other.table, other.space) && self.index < other.end() && other.index < self.end()
    }
}

impl Pins {
    /// Keeps each of `slots` where it is.
    pub fn of(slots: &[Slot]) -> Self {
        let mut pins = Self::default();
        for entry in entries(&[slots]) {
            pins.0.insert(entry.key.clone(), Pin { count: entry.count, ..entry.own_pin() });
        }
        pins
    }

    /// Gives one slot to each thing that any of the `stages` claims. A slot that the source or an option names stays,
    /// and the rest take the lowest free ones, in the order of their bindings.
    pub fn number_once(stages: &[&[Slot]]) -> Result<Self, Clash> {
        let (mut invented, named): (Vec<_>, Vec<_>) = entries(stages).into_iter().partition(|it| it.is_invented);
        let (mut unbounded, named): (Vec<_>, Vec<_>) = named.into_iter().partition(|it| it.claim.is_unbounded);
        let mut placed: Vec<(Pin, Entry<'_>)> = Vec::new();
        for entry in named {
            let pin = entry.own_pin();
            // Each stage has checked its own slots.
            let is_rival = |other: &Entry<'_>| !share_a_stage(stages, entry, *other);
            match placed.iter().find(|(taken, other)| taken.overlaps(pin) && is_rival(other)) {
                Some(_) if entry.claim.policy == Policy::Distinct => invented.push(entry),
                Some((_, other)) if entry.claim.policy != Policy::Descriptors && !is_view_of(entry, *other) => {
                    return Err(Clash([entry.at, other.at]));
                }
                _ => placed.push((pin, entry)),
            }
        }
        unbounded.extend(invented.extract_if(.., |it| it.claim.is_unbounded));
        invented.sort_by_key(|entry| (entry.claim.ends_set, entry.slot.binding.is_none(), entry.slot.binding));
        let reserved = reserved_slots(stages);
        for entry in invented {
            // Each stage may see the array that ends a set as another type.
            let view = placed.last().filter(|(_, last)| {
                entry.claim.ends_set && last.claim.ends_set && last.slot.binding == entry.slot.binding
            });
            let taken = placed.iter().map(|&(pin, _)| pin).chain(reserved.iter().copied());
            placed.push((view.map_or_else(|| first_free(entry.own_pin(), taken), |&(pin, _)| pin), entry));
        }
        // An array without a length needs the rest of a space to itself.
        for entry in unbounded {
            let mut pin = entry.own_pin();
            if placed
                .iter()
                .any(|&(taken, other)| taken.overlaps(pin) && !share_a_stage(stages, entry, other))
            {
                let last = placed.iter().map(|(taken, _)| taken.space).max().flatten();
                pin = Pin { space: last.map(|space| space.saturating_add(1)), index: 0, ..pin };
            }
            placed.push((pin, entry));
        }
        let pins = placed
            .into_iter()
            .map(|(pin, entry)| (entry.key.clone(), Pin { count: entry.count, ..pin }));
        Ok(Self(pins.collect()))
    }
}

fn entries<'a>(stages: &[&'a [Slot]]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry<'a>> = Vec::new();
    let mut positions = HashMap::default();
    for (stage, slots) in stages.iter().enumerate() {
        for (position, slot) in slots.iter().enumerate() {
            let Some(claim @ Claim { key: Some(key), count, is_invented, .. }) = &slot.claim else { continue };
            let new = Entry { at: (stage, position), slot, claim, key, count: *count, is_invented: *is_invented };
            let known = *positions.entry(key).or_insert(entries.len());
            match entries.get_mut(known) {
                Some(entry) => {
                    entry.count = entry.count.max(new.count);
                    // It may have had to give way in one stage only.
                    entry.is_invented |= new.is_invented;
                }
                None => entries.push(new),
            }
        }
    }
    entries
}

/// Whether some stage has both, just where they ask to be.
fn share_a_stage(stages: &[&[Slot]], one: Entry<'_>, another: Entry<'_>) -> bool {
    let is_in = |slots: &[Slot], entry: Entry<'_>| {
        slots.iter().any(|slot| {
            slot.claim.as_ref().is_some_and(|claim| claim.key.as_ref() == Some(entry.key))
                && (slot.space, slot.index) == (entry.slot.space, entry.slot.index)
        })
    };
    stages.iter().any(|slots| is_in(slots, one) && is_in(slots, another))
}

/// Whether the two are declarations of one descriptor.
fn is_view_of(one: Entry<'_>, another: Entry<'_>) -> bool {
    let identity = |entry: Entry<'_>| (entry.slot.binding, entry.slot.class, entry.slot.sampler);
    one.slot.binding.is_some() && identity(one) == identity(another)
}

fn reserved_slots(stages: &[&[Slot]]) -> Vec<Pin> {
    let mut pins = Vec::new();
    for claim in stages.iter().copied().flatten().filter_map(|slot| slot.claim.as_ref()) {
        for &index in &claim.reserved {
            let pin = Pin { table: claim.table, space: None, index, count: 1 };
            if !pins.contains(&pin) {
                pins.push(pin);
            }
        }
    }
    pins
}

/// `wanted`, moved to the lowest place in its table where it fits.
fn first_free(wanted: Pin, taken: impl Iterator<Item = Pin>) -> Pin {
    let mut rivals: Vec<Pin> = taken
        .filter(|it| (it.table, it.space) == (wanted.table, wanted.space))
        .collect();
    rivals.sort_by_key(|rival| rival.index);
    let mut pin = Pin { index: 0, ..wanted };
    for rival in rivals {
        if rival.overlaps(pin) {
            pin.index = rival.end();
        }
    }
    pin
}
