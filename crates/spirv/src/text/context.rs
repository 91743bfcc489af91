//! What earlier instructions say about the operands of later ones: the types of numbers, and the imported sets.

use base::HashMap;

use super::number::NumberType;
use crate::binary::string_bytes;
use crate::grammar::{Entry, ExtendedSet, Slot, notation::many};
use crate::{Kind, Op};

#[derive(Clone, Copy)]
pub struct Import {
    pub set: Option<&'static ExtendedSet>,
    pub non_semantic: bool,
}

impl Import {
    /// The operands of an instruction. Those of a non-semantic one are all ids, so it need not be known.
    pub fn operands(self, number: u32) -> Option<&'static [Slot]> {
        if self.non_semantic {
            return Some(const { &[many(Kind::IdRef)] });
        }
        Some(self.instruction(number)?.operands())
    }

    pub fn instruction(self, number: u32) -> Option<&'static Entry> {
        self.set?.instruction(number)
    }
}

#[derive(Default)]
pub struct Context {
    /// By id: the scalar type that it is, or that it has.
    numbers: Vec<Option<NumberType>>,
    imports: HashMap<u32, Import>,
}

impl Context {
    /// Takes note of an instruction.
    pub fn record(&mut self, entry: &Entry, operands: &[u32]) {
        let (id, number) = match (Op(entry.number), operands) {
            (Op::TypeInt, &[id, width, signedness]) => (id, NumberType::integer(width, signedness != 0)),
            (Op::TypeFloat, &[id, width, ref encoding @ ..]) => (id, NumberType::float(width, encoding)),
            (Op::ExtInstImport, &[id, ref name @ ..]) => {
                let name: String = string_bytes(name).map(char::from).collect();
                let import = Import { set: ExtendedSet::named(&name), non_semantic: name.starts_with("NonSemantic.") };
                self.imports.insert(id, import);
                return;
            }
            (_, &[type_id, id, ..]) if entry.has_result_type() => (id, self.number_type(type_id)),
            _ => return,
        };
        let id = id as usize;
        if number.is_some() && id <= base::limits::ID_BOUND.max {
            self.numbers.resize(self.numbers.len().max(id + 1), None);
            self.numbers[id] = number;
        }
    }

    /// The type of the literals of a constant or a switch, given its first operand.
    pub fn number_type(&self, id: u32) -> Option<NumberType> {
        *self.numbers.get(id as usize)?
    }

    pub fn import(&self, id: u32) -> Option<Import> {
        self.imports.get(&id).copied()
    }
}
