//! What each instruction and enumerant is called, which operands it takes, and what a module must declare to use it.

use std::fmt;

use crate::generated::tables::{CAPABILITIES, INSTRUCTIONS, KINDS, NAMES, SETS, SLOTS, WORDS};
use crate::name_index::named;
use crate::{Capability, DebugInfo, Glsl, Kind, Op, Version};

/// An instruction or an enumerant. It holds no pointers, since there are thousands to relocate at each start.
#[derive(Debug)]
pub struct Entry {
    name: Run,
    pub number: u32,
    operands: Run,
    capabilities: Run,
    extensions: Run,
    aliases: Run,
    /// The first version that has it without an extension.
    pub version: Option<Version>,
}

/// Part of one of the generated arrays: its start, above a byte for its length.
#[derive(Clone, Copy, Debug)]
struct Run(u32);

impl Run {
    const fn new((start, length): (u32, u8)) -> Self {
        Self(start << 8 | length as u32)
    }

    #[inline]
    const fn of<T>(self, all: &[T]) -> &[T] {
        all.split_at(self.0 as usize >> 8).1.split_at(self.0 as u8 as usize).0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub kind: Kind,
    pub quantity: Quantity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    One,
    Optional,
    Many,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Id,
    Literal,
    ValueEnum,
    BitEnum,
    /// A pair of other kinds.
    Composite,
}

pub struct KindTable {
    pub name: &'static str,
    pub category: Category,
    /// Sorted by number.
    pub enumerants: &'static [Entry],
}

#[derive(Debug)]
pub struct ExtendedSet {
    /// The name that imports it, or the start of such names where they end in a version.
    pub name: &'static str,
    /// Sorted by number.
    pub instructions: &'static [Entry],
}

impl ExtendedSet {
    pub fn named(name: &str) -> Option<&'static ExtendedSet> {
        SETS.iter().find(|set| name.starts_with(set.name))
    }

    pub fn instruction(&self, number: u32) -> Option<&'static Entry> {
        numbered(self.instructions, number)
    }

    pub fn instruction_named(&self, name: &str) -> Option<&'static Entry> {
        named(self.instructions, name)
    }
}

impl Kind {
    pub fn table(self) -> &'static KindTable {
        &KINDS[self as usize]
    }

    pub fn enumerant(self, number: u32) -> Option<&'static Entry> {
        numbered(self.table().enumerants, number)
    }

    pub fn enumerant_named(self, name: &str) -> Option<&'static Entry> {
        named(self.table().enumerants, name)
    }

    /// The two halves of a pair.
    pub fn halves(self) -> Option<[Kind; 2]> {
        match self {
            Kind::PairLiteralIntegerIdRef => Some([Kind::LiteralContextDependentNumber, Kind::IdRef]),
            Kind::PairIdRefLiteralInteger => Some([Kind::IdRef, Kind::LiteralInteger]),
            Kind::PairIdRefIdRef => Some([Kind::IdRef, Kind::IdRef]),
            _ => None,
        }
    }
}

impl Op {
    #[inline]
    pub fn entry(self) -> Option<&'static Entry> {
        /// Where each of the dense, low opcodes stands in the table.
        static PLACES: [u16; 512] = {
            let (mut places, mut place) = ([u16::MAX; 512], 0);
            while INSTRUCTIONS[place].number < 512 {
                places[INSTRUCTIONS[place].number as usize] = place as u16;
                place += 1;
            }
            places
        };
        match PLACES.get(self.0 as usize) {
            Some(&place) => INSTRUCTIONS.get(usize::from(place)),
            None => numbered(INSTRUCTIONS, self.0),
        }
    }

    /// The instruction called `name`, with its `Op`.
    pub fn from_name(name: &str) -> Option<Op> {
        named(INSTRUCTIONS, name).map(|entry| Op(entry.number))
    }
}

impl Glsl {
    pub const SET: &str = "GLSL.std.450";

    pub fn entry(self) -> Option<&'static Entry> {
        ExtendedSet::named(Self::SET)?.instruction(self.0)
    }
}

impl DebugInfo {
    pub const SET: &str = "NonSemantic.Shader.DebugInfo.100";
}

impl Entry {
    #[inline]
    pub const fn name(&self) -> &'static str {
        NAMES
            .split_at(self.name.0 as usize >> 8)
            .1
            .split_at(self.name.0 as u8 as usize)
            .0
    }

    #[inline]
    pub fn operands(&self) -> &'static [Slot] {
        self.operands.of(SLOTS)
    }

    /// Any one of these enables it. For a capability, these are the ones that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities.of(CAPABILITIES)
    }

    /// Any one of these provides it before `version`.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.extensions.of(WORDS)
    }

    pub const fn aliases(&self) -> &'static [&'static str] {
        self.aliases.of(WORDS)
    }

    pub fn has_result_type(&self) -> bool {
        self.operands().first().is_some_and(|slot| slot.kind == Kind::IdResultType)
    }

    pub fn has_result(&self) -> bool {
        self.operands().iter().take(2).any(|slot| slot.kind == Kind::IdResult)
    }
}

/// Shows each of these types by its name in the grammar, or else by its number.
macro_rules! shown_by_name {
    ($($name:ident),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::grammar::write_name(f, self.entry(), self.0)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    )*};
}
pub(crate) use shown_by_name;

shown_by_name!(Op, Glsl);

pub(crate) fn write_name(f: &mut fmt::Formatter<'_>, entry: Option<&Entry>, number: u32) -> fmt::Result {
    match entry {
        Some(entry) => f.write_str(entry.name()),
        None => write!(f, "{number}"),
    }
}

fn numbered(entries: &'static [Entry], number: u32) -> Option<&'static Entry> {
    // Most lists count from 0 without a gap.
    if let Some(entry) = entries.get(number as usize)
        && entry.number == number
    {
        return Some(entry);
    }
    let index = entries.binary_search_by_key(&number, |entry| entry.number).ok()?;
    Some(&entries[index])
}

/// The words in which the generated tables are written.
pub(crate) mod notation {
    pub use super::{Category, Entry, ExtendedSet, KindTable, Slot};
    use super::{Quantity, Run, Version};
    pub use crate::{Capability as C, Kind as K};

    pub const fn one(kind: K) -> Slot {
        Slot { kind, quantity: Quantity::One }
    }

    pub const fn optional(kind: K) -> Slot {
        Slot { kind, quantity: Quantity::Optional }
    }

    pub const fn many(kind: K) -> Slot {
        Slot { kind, quantity: Quantity::Many }
    }

    pub const fn entry(name: (u32, u8), number: u32, operands: (u32, u8)) -> Entry {
        let (name, operands, none, version) = (Run::new(name), Run::new(operands), Run(0), Some(Version::V1_0));
        Entry { name, number, operands, capabilities: none, extensions: none, aliases: none, version }
    }

    impl Entry {
        pub(crate) const fn with_capabilities(self, run: (u32, u8)) -> Self {
            Self { capabilities: Run::new(run), ..self }
        }

        pub(crate) const fn with_extensions(self, run: (u32, u8)) -> Self {
            Self { extensions: Run::new(run), ..self }
        }

        pub(crate) const fn with_aliases(self, run: (u32, u8)) -> Self {
            Self { aliases: Run::new(run), ..self }
        }

        pub(crate) const fn since(self, minor: u8) -> Self {
            Self { version: Some(Version { major: 1, minor }), ..self }
        }

        pub(crate) const fn never_core(self) -> Self {
            Self { version: None, ..self }
        }
    }
}
