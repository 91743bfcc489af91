//! Splits an instruction into operands, as the grammar describes them.

use base::Result;

use crate::binary::{malformed, string_words};
use crate::grammar::{Category, Entry, Quantity, Slot};
use crate::{Kind, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    /// Never a pair: its halves come one after the other.
    pub kind: Kind,
    pub words: &'a [u32],
}

/// The flags of a mask, lowest first, which is the order of their operands.
pub fn flags(mask: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS - mask.leading_zeros())
        .map(move |bit| mask & 1 << bit)
        .filter(|&flag| flag != 0)
}

/// Reads operands off the front of some words.
pub struct OperandReader<'a, 'o> {
    pub words: &'a [u32],
    /// The width of a number whose size depends on a type: a constant's value, or the cases of a switch.
    pub number_words: usize,
    pub operands: &'o mut Vec<Operand<'a>>,
}

impl<'a> OperandReader<'a, '_> {
    /// Reads all the words as the operands of `entry`, with the parameters of each enumerant after it.
    pub fn read_all(&mut self, entry: &Entry) -> Result<()> {
        self.read_slots(entry.operands(), entry)?;
        self.expect_end(entry)
    }

    pub(crate) fn expect_end(&self, entry: &Entry) -> Result<()> {
        if self.words.is_empty() {
            Ok(())
        } else {
            Err(malformed(format!("{} has too many operands", entry.name())))
        }
    }

    pub(crate) fn read_slots(&mut self, slots: &[Slot], owner: &Entry) -> Result<()> {
        for slot in slots {
            if slot.quantity == Quantity::One || !self.words.is_empty() {
                self.read(slot.kind, owner)?;
            }
            while slot.quantity == Quantity::Many && !self.words.is_empty() {
                self.read(slot.kind, owner)?;
            }
        }
        Ok(())
    }

    fn read(&mut self, kind: Kind, owner: &Entry) -> Result<()> {
        if let Some(halves) = kind.halves() {
            for half in halves {
                self.read(half, owner)?;
            }
            return Ok(());
        }
        let length = match kind {
            Kind::LiteralString => string_words(self.words)?,
            Kind::LiteralContextDependentNumber => self.number_words.max(1),
            _ => 1,
        };
        let words = self.words.split_off(..length);
        let words = words.ok_or_else(|| malformed(format!("{} has too few operands", owner.name())))?;
        self.operands.push(Operand { kind, words });
        let unknown = |number| malformed(format!("{} has an unknown {} {number}", owner.name(), kind.table().name));
        let enumerant = |number| kind.enumerant(number).ok_or_else(|| unknown(number));
        match kind.table().category {
            Category::ValueEnum => self.read_slots(enumerant(words[0])?.operands(), owner),
            Category::BitEnum => {
                for flag in flags(words[0]) {
                    self.read_slots(enumerant(flag)?.operands(), owner)?;
                }
                Ok(())
            }
            _ if kind == Kind::LiteralSpecConstantOpInteger => {
                let inner = Op(words[0])
                    .entry()
                    .filter(|inner| inner.has_result_type() && inner.number != owner.number);
                self.read_slots(&inner.ok_or_else(|| unknown(words[0]))?.operands()[2..], owner)
            }
            _ => Ok(()),
        }
    }
}
