//! Tells the driver which floats need only minimum precision. In DXIL those are `half`s, which it may keep wider.
//!
//! ```text
//! %p = mul relaxed %a, %b      =>      %p = widen(mul(narrow(%a), narrow(%b)))
//! ```
//!
//! Narrowing undoes a widening, so a chain of such operations converts only at its ends.

use base::{HashMap, Result};
use ir::{Block, Builder, Flags, Local, Module, Number, Op, Operands, Rewrite, Scalar, Type, Value};

use super::path::assemble;
use super::{Instruction, rewrite};
use crate::operation::Operation;

const HALF: Type = Type::of(Scalar::F16);

/// Says whether the shader has any such arithmetic. It leaves needless conversions for the sweep.
pub fn narrow_relaxed_floats(module: &mut Module) -> Result<bool> {
    let function = &module.functions[module.entry_points[0].function];
    let is_relaxed =
        |inst: ir::Inst| function[inst].attributes.flags.contains(Flags::RELAXED) && function[inst].ty == Type::F32;
    if !function.walk().any(is_relaxed) {
        return Ok(false);
    }
    let is_status = |op| matches!(Operation::of(op), Some(Operation::Status));
    let mut narrower = Narrower {
        halves: HashMap::default(),
        narrowed: HashMap::default(),
        reads_status: function.may_hold(is_status) && function.walk().any(|inst| is_status(function[inst].op)),
    };
    rewrite(module, |_| true, |b, instruction| Ok(narrower.lower(b, instruction)))?;
    Ok(true)
}

struct Narrower {
    /// What stands in for each relaxed local.
    halves: HashMap<Local, Local>,
    /// The last conversion of each wide value, and its block.
    narrowed: HashMap<Value, (Value, Block)>,
    /// If so, some result of sampling is wanted whole.
    reads_status: bool,
}

impl Narrower {
    fn lower(&mut self, b: &mut Builder<'_>, instruction: &Instruction) -> Rewrite {
        let &Instruction { inst, op, ty, ref operands } = instruction;
        let is_relaxed = b.function[inst].attributes.flags.contains(Flags::RELAXED);
        let narrowed = match (op, &operands[..]) {
            (Op::Store, &[Value::Local(local), value]) if let Some(half) = self.half_for(b, local) => {
                let value = self.narrow(b, value);
                b.store(half.into(), value);
                return Rewrite::Remove;
            }
            (Op::Load, &[Value::Local(local)]) if let Some(half) = self.half_for(b, local) => b.load(half.into()),
            (Op::Extract(_), _) => return b.simplify(op, ty, operands).into(),
            // The validator refuses a precise operation on halves.
            _ if b.function[inst].attributes.flags.contains(Flags::PRECISE) => return Rewrite::Keep,
            _ if is_relaxed && !self.reads_status && gives_texel(b, op, ty) => {
                return Rewrite::Replace(sample_halves(b, instruction));
            }
            (Op::Convert, &[whole]) if is_relaxed && ty == Type::F32 && b.type_of(whole).is_integer() => {
                self.narrow(b, whole)
            }
            _ if is_relaxed && op == Operation::F16ToF32.op() => {
                let unpacked = b.emit(op, ty, operands);
                self.narrow(b, unpacked)
            }
            _ if is_relaxed && ty == Type::F32 && has_half_form(op) => {
                let halves: Operands = operands.iter().map(|&operand| self.narrow(b, operand)).collect();
                b.emit(op, HALF, &halves)
            }
            // The rest lose nothing by working on the halves that their operands came from.
            (Op::Convert, &[wide]) if let Some(half) = widened_from(b, wide) => {
                return Rewrite::Replace(b.emit(op, ty, &[half]));
            }
            (Op::Select, &[condition, x, y]) if let Some([x, y]) = self.both_halves(b, [x, y], is_relaxed) => {
                b.select(condition, x, y)
            }
            (_, &[x, y])
                if ty.is_bool()
                    && !matches!(op, Op::Native(_) | Op::Raw(_))
                    && let Some(halves) = self.both_halves(b, [x, y], false) =>
            {
                return Rewrite::Replace(b.emit(op, ty, &halves));
            }
            _ => return Rewrite::Keep,
        };
        Rewrite::Replace(b.convert(narrowed, Scalar::F32))
    }

    fn narrow(&mut self, b: &mut Builder<'_>, value: Value) -> Value {
        if let Some(half) = widened_from(b, value) {
            return half;
        }
        if let Some(&(half, block)) = self.narrowed.get(&value)
            && b.is_open(block)
        {
            return half;
        }
        let half = b.convert(value, Scalar::F16);
        self.narrowed.insert(value, (half, b.open_block()));
        half
    }

    /// `values` as halves, if one was widened, and the other was too or is a constant that fits or `may_round`.
    fn both_halves(&mut self, b: &mut Builder<'_>, values: [Value; 2], may_round: bool) -> Option<[Value; 2]> {
        let fits = |number: Number| {
            may_round || Number::from_float(Scalar::F16, number.to_float()).to_float() == number.to_float()
        };
        let was_widened = |&value: &Value| widened_from(b, value).is_some();
        let is_half = |value: &Value| was_widened(value) || b.module.as_number(*value).is_some_and(fits);
        (values.iter().any(was_widened) && values.iter().all(is_half))
            .then(|| values.map(|value| self.narrow(b, value)))
    }

    fn half_for(&mut self, b: &mut Builder<'_>, local: Local) -> Option<Local> {
        let is_wanted = b.function.locals[local].relaxed && b.pointee(local.into()) == Type::F32;
        let add = || {
            let half = b.local("", HALF);
            b.describe_part(half, local, &[]);
            half
        };
        is_wanted.then(|| *self.halves.entry(local).or_insert_with(add))
    }
}

fn has_half_form(op: Op) -> bool {
    matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Negate)
        || matches!(Operation::of(op), Some(Operation::Dot2 | Operation::Dot3 | Operation::Dot4))
        || Operation::for_arithmetic(op, Scalar::F16).is_some()
}

fn gives_texel(b: &Builder<'_>, op: Op, ty: Type) -> bool {
    use Operation::{Gather, Sample, SampleBias, SampleGrad, SampleLevel, TextureFetch};
    matches!(
        Operation::of(op),
        Some(Sample | SampleBias | SampleLevel | SampleGrad | Gather | TextureFetch)
    ) && b.module.types.innermost(ty) == Type::F32
}

fn sample_halves(b: &mut Builder<'_>, &Instruction { op, ty, ref operands, .. }: &Instruction) -> Value {
    let halves = b.module.array(HALF, 4);
    let texel = b.emit(op, halves, operands);
    let lanes = [0, 1, 2, 3].map(|lane| {
        let half = b.extract(texel, lane);
        b.convert(half, Scalar::F32)
    });
    assemble(b, ty, &lanes)
}

fn widened_from(b: &Builder<'_>, value: Value) -> Option<Value> {
    let (Op::Convert, &[original]) = b.function.definition(value)? else { return None };
    (b.type_of(value) == Type::F32 && b.type_of(original) == HALF).then_some(original)
}
