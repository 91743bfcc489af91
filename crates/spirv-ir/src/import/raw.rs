//! Extended instructions, and whatever else the IR has no operation for and carries through as it is.

use base::{Name, Result, Span};
use ir::{Effect, Op, RawData, RawOperand, Type, Value};
use spirv::grammar::{Category, ExtendedSet};
use spirv::{Glsl, OperandReader};

use super::instruction::Reader;
use super::{Meaning, malformed, split};

impl Reader<'_, '_, '_> {
    /// Reads an `OpExtInst`. One that only describes the source is dropped.
    pub fn extended(&mut self, ty: Type, words: &[u32]) -> Result<Value> {
        let ([set, number], words) = split(words)?;
        let set = self
            .index
            .strings
            .get(&set)
            .ok_or_else(|| malformed("an extended instruction has no set"))?;
        if set == Glsl::SET {
            return self.glsl(Glsl(number), ty, words);
        }
        let has_effect = set == "NonSemantic.DebugPrintf" || set == "NonSemantic.DebugBreak";
        if !has_effect && (set.starts_with("NonSemantic.") || set.contains("DebugInfo")) {
            return Ok(self.b.module.undefined(ty).into());
        }
        let entry = ExtendedSet::named(set).and_then(|set| set.instruction(number));
        let entry = entry.ok_or_else(|| {
            base::Diagnostic::unsupported(Span::NONE, format_args!("instruction {number} of `{set}`"))
        })?;
        self.raw(set.clone(), entry, ty, words)
    }

    /// Carries an instruction through, with the grammar telling its ids from its literals. `set` is empty for a core
    /// one.
    pub fn raw(&mut self, set: Name, entry: &spirv::grammar::Entry, ty: Type, words: &[u32]) -> Result<Value> {
        if set.is_empty() && is_declaration(spirv::Op(entry.number)) {
            return Err(malformed(format!("{} stands in a function", entry.name())));
        }
        // The grammar counts the result's type and id among the operands.
        let whole = if entry.has_result_type() { [&[0, 0], words].concat() } else { words.to_vec() };
        let mut parsed = Vec::new();
        OperandReader { words: &whole, number_words: 1, operands: &mut parsed }.read_all(entry)?;
        let mut operands = Vec::new();
        let mut values = Vec::new();
        for operand in &parsed[whole.len() - words.len()..] {
            let id = operand.words[0];
            match (operand.kind.table().category, self.ids.get(id), self.index.strings.get(&id)) {
                (Category::Id, Meaning::Type(_) | Meaning::Function(_), _) | (Category::Id, _, Some(_))
                    if set.is_empty() && !spirv::Op(entry.number).takes_more_than_values() =>
                {
                    return Err(malformed(format!("{} is given %{id}, which is not a value", entry.name())));
                }
                (Category::Id, Meaning::Type(ty), _) => operands.push(RawOperand::Type(ty)),
                (Category::Id, Meaning::Function(function), _) => operands.push(RawOperand::Function(function)),
                (Category::Id, _, Some(text)) => operands.push(RawOperand::String(text.clone())),
                (Category::Id, ..) if self.ids.has_untyped && self.is_untyped(id) => {
                    let what = format_args!("giving an untyped pointer to {}", entry.name());
                    return Err(base::Diagnostic::unsupported(Span::NONE, what));
                }
                (Category::Id, ..) => {
                    values.push(self.ids.value(id)?);
                    operands.push(RawOperand::Value);
                }
                _ => operands.extend(operand.words.iter().map(|&word| RawOperand::Literal(word))),
            }
        }
        let touches_memory = values
            .iter()
            .any(|&value| self.b.module.types.as_pointer(self.b.type_of(value)).is_some());
        let calls = operands.iter().any(|operand| matches!(operand, RawOperand::Function(_)));
        let core = set.is_empty().then_some(spirv::Op(entry.number));
        // What is not known might depend on the other invocations, or write through its pointers or its functions.
        let effect = match core.and_then(known_effect) {
            Some(effect) if ty != Type::VOID => effect,
            _ if ty == Type::VOID || touches_memory || calls => Effect::Write,
            _ => Effect::Convergent,
        };
        let raw = self.b.module.raws.push(RawData { set, opcode: entry.number, operands, effect });
        Ok(self.b.push(Op::Raw(raw), ty, &values).into())
    }
}

/// The effect of an instruction that gives a value, where its operands do not tell.
fn known_effect(op: spirv::Op) -> Option<Effect> {
    use spirv::Op as S;
    match op {
        S::PtrAccessChain | S::PtrEqual | S::PtrNotEqual | S::PtrDiff | S::ImageSparseTexelsResident => {
            Some(Effect::Pure)
        }
        S::ReportIntersectionKHR | S::ReadClockKHR => Some(Effect::Write),
        _ => op.reads_ray_query().then_some(Effect::Read),
    }
}

/// Whether `op` belongs before the functions: to the source, the names, the module's header or its decorations.
fn is_declaration(op: spirv::Op) -> bool {
    use spirv::Op as S;
    let ranges =
        [(S::SourceContinued, S::String), (S::MemoryModel, S::Capability), (S::Decorate, S::GroupMemberDecorate)];
    ranges.iter().any(|(first, last)| (first.0..=last.0).contains(&op.0))
}
