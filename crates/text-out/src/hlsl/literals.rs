//! Gives a type to the literals that would take a wrong one from their surroundings.
//!
//! To DXC, `-8` and `0.1` have no type yet. Beside a typed operand they take its type, which is right but for a shift,
//! whose count may be unsigned. Among other literals they are computed with 64 bits, or with a sign that DXC guesses.
//!
//! ```text
//! -8 >> count                 =>      int(-8) >> count
//! asuint(up ? 0.1 : 3.0)      =>      asuint(up ? 0.1f : 3.0)
//! ```

use base::{HashMap, Result};
use ir::{Builder, Function, Inst, Module, Op, Rewrite, Scalar, Signature, Value};

use super::dialect::has_decimal;
use super::native::Native;

/// Comes after all folding, which would make new literals.
pub fn type_literals(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let untyped = find_untyped(module, &module.functions[id]);
        if untyped.is_empty() {
            continue;
        }
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                if let Some(&position) = untyped.get(&inst) {
                    let operand = typed(b, b.function.operands(inst)[position]);
                    b.function.operands_mut(inst)[position] = operand;
                }
                Ok(Rewrite::Keep)
            })
        })?;
    }
    Ok(())
}

/// `value`, spelt so that it has its type wherever it stands.
pub fn typed(b: &mut Builder<'_>, value: Value) -> Value {
    if !is_bare(b.module, value) {
        return value;
    }
    let ty = b.type_of(value);
    let row = if ty.is_float() { Native::FloatLiteral } else { Native::Typed };
    row.emit(b, ty, &[value])
}

/// Whether `value` is written as a literal without a suffix.
fn is_bare(module: &Module, value: Value) -> bool {
    let Some(number) = module.as_number(value) else { return false };
    match number.scalar() {
        Scalar::F32 => has_decimal(number),
        scalar => scalar.is_signed() && scalar.bits() <= 32,
    }
}

/// The instructions that have no operand to take their type from, each with the position of the one that should give it.
fn find_untyped(module: &Module, function: &Function) -> HashMap<Inst, usize> {
    let all_bare = |values: &[Value]| values.iter().all(|&value| is_bare(module, value));
    let has_choices = function.may_hold(|op| op == Op::Select);
    let mut untyped = HashMap::default();
    for inst in function.walk() {
        let op = function[inst].op;
        let operands = function.operands(inst);
        let deciding = match (op.signature(), op) {
            (Signature::Same(..) | Signature::Test(..) | Signature::Reduce(..), _) => operands,
            (Signature::First(..), _) | (_, Op::Convert | Op::Bitcast | Op::VoteEqual | Op::Subgroup(..)) => {
                &operands[..1]
            }
            _ => &[],
        };
        if !deciding.is_empty() && all_bare(deciding) {
            untyped.insert(inst, 0);
        }
        // A choice between literals is a literal too. Only a variable or a result is sure to give it the right type.
        if has_choices && !matches!(op, Op::Store | Op::Return) {
            for choice in operands.iter().filter_map(|operand| operand.as_inst()) {
                if function[choice].op == Op::Select && all_bare(&function.operands(choice)[1..]) {
                    untyped.insert(choice, 1);
                }
            }
        }
    }
    untyped
}
