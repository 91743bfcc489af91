//! What each instruction and enumerant is called, which operands it takes, and what a module must declare to use it.

use std::fmt;

use crate::generated::tables::{INSTRUCTIONS, KINDS, SETS};
use crate::name_index::named;
use crate::{Capability, DebugInfo, Glsl, Kind, Op, Version};

/// An instruction or an enumerant.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub number: u32,
    pub operands: &'static [Slot],
    /// Any one of these enables it. For a capability, these are the ones that it implies.
    pub capabilities: &'static [Capability],
    /// Any one of these provides it before `version`.
    pub extensions: &'static [&'static str],
    pub aliases: &'static [&'static str],
    /// The first version that has it without an extension.
    pub version: Option<Version>,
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
        PLACES
            .get(self.0 as usize)
            .map_or_else(|| numbered(INSTRUCTIONS, self.0), |&at| INSTRUCTIONS.get(usize::from(at)))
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
    pub fn has_result_type(&self) -> bool {
        self.operands.first().is_some_and(|slot| slot.kind == Kind::IdResultType)
    }

    pub fn has_result(&self) -> bool {
        self.operands.iter().take(2).any(|slot| slot.kind == Kind::IdResult)
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(f, self.entry(), self.0)
    }
}

impl fmt::Debug for Glsl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(f, self.entry(), self.0)
    }
}

pub(crate) fn write_name(f: &mut fmt::Formatter<'_>, entry: Option<&Entry>, number: u32) -> fmt::Result {
    match entry {
        Some(entry) => f.write_str(entry.name),
        None => write!(f, "{number}"),
    }
}

fn numbered(entries: &'static [Entry], number: u32) -> Option<&'static Entry> {
    let search = || entries.binary_search_by_key(&number, |entry| entry.number).ok().map(|index| &entries[index]);
    entries.get(number as usize).filter(|entry| entry.number == number).or_else(search)
}

/// The words in which the generated tables are written.
pub(crate) mod notation {
    pub use super::{Category, Entry, ExtendedSet, KindTable};
    use super::{Quantity, Slot, Version};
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

    pub const fn entry(name: &'static str, number: u32, operands: &'static [Slot]) -> Entry {
        Entry { name, number, operands, capabilities: &[], extensions: &[], aliases: &[], version: Some(Version::V1_0) }
    }

    impl Entry {
        pub(crate) const fn capabilities(self, capabilities: &'static [C]) -> Self {
            Self { capabilities, ..self }
        }

        pub(crate) const fn extensions(self, extensions: &'static [&'static str]) -> Self {
            Self { extensions, ..self }
        }

        pub(crate) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
            Self { aliases, ..self }
        }

        pub(crate) const fn since(self, minor: u8) -> Self {
            Self { version: Some(Version { major: 1, minor }), ..self }
        }

        pub(crate) const fn never_core(self) -> Self {
            Self { version: None, ..self }
        }
    }
}
