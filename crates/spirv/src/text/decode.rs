//! Walks a module for the printers, splitting each instruction into checked operands.

use base::Result;

use super::context::{Context, Import};
use super::number::NumberType;
use crate::binary::malformed;
use crate::grammar::Entry;
use crate::{Instruction, Kind, Module, Op, Operand, OperandReader};

pub struct Decoded<'a> {
    pub op: Op,
    pub entry: &'static Entry,
    /// Every word after the first.
    pub words: &'a [u32],
    pub result_type: Option<u32>,
    pub result: Option<u32>,
    /// Those after the result.
    pub operands: &'a [Operand<'a>],
    /// The type of a constant's value, or of the cases of a switch.
    pub number_type: NumberType,
    /// The set of an extended instruction.
    pub import: Option<Import>,
}

/// Calls `visit` on each instruction.
pub fn decode(module: &Module, mut visit: impl FnMut(&Decoded<'_>) -> Result<()>) -> Result<()> {
    let (mut context, mut operands) = (Context::default(), Vec::new());
    for Instruction { op, operands: words } in module.instructions() {
        let entry = op.entry().ok_or_else(|| malformed(format!("there is no opcode {}", op.0)))?;
        let number_type = match (op, words) {
            (Op::Constant | Op::SpecConstant | Op::Switch, &[id, ..]) => context
                .number_type(id)
                .ok_or_else(|| malformed(format!("{} needs a scalar type of at most 64 bits", entry.name())))?,
            _ => NumberType::WORD,
        };
        operands.clear();
        let mut reader = OperandReader { words, number_words: number_type.words(), operands: &mut operands };
        let mut import = None;
        if let (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[_, _, set, number, ..]) = (op, words) {
            import = context.import(set);
            let unknown = || malformed(format!("%{set} is no set with an extended instruction {number}"));
            reader.read_slots(&entry.operands()[..4], entry)?;
            reader.read_slots(import.and_then(|import| import.operands(number)).ok_or_else(unknown)?, entry)?;
            reader.expect_end(entry)?;
        } else {
            reader.read_all(entry)?;
        }
        let mut operands = &operands[..];
        let mut take = |kind| {
            operands.first().filter(|operand| operand.kind == kind)?;
            Some(operands.split_off_first()?.words[0])
        };
        let (result_type, result) = (take(Kind::IdResultType), take(Kind::IdResult));
        context.record(entry, words);
        visit(&Decoded { op, entry, words, result_type, result, operands, number_type, import })?;
    }
    Ok(())
}
