//! Where glslang's listing spells a name otherwise than the grammar does.

use crate::grammar::Entry;
use crate::{Kind, Op};

pub fn instruction_name(entry: &Entry) -> &'static str {
    let renamed = INSTRUCTIONS.iter().find(|(op, _)| op.0 == entry.number);
    renamed.map_or(&entry.name[2..], |(_, name)| name)
}

pub fn enumerant_name(kind: Kind, number: u32) -> Option<&'static str> {
    let renamed = ENUMERANTS.iter().find(|row| (row.0, row.1) == (kind, number));
    renamed.map(|row| row.2).or_else(|| Some(kind.enumerant(number)?.name))
}

const INSTRUCTIONS: &[(Op, &str)] = &[(Op::DemoteToHelperInvocation, "DemoteToHelperInvocationEXT")];

const ENUMERANTS: &[(Kind, u32, &str)] = &[];
