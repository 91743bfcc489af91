//! Gives each operation of ESSL an operand of the precision that it needs.
//!
//! In the IR an operation has 32 bits unless it is marked as relaxed. In ESSL it has the highest precision among its
//! operands, a literal has none, and some functions give less than they were given.
//!
//! ```text
//! mediump float x;  x * 100000.0      =>      float t = x;  t * 100000.0
//! ```

use base::{Result, SideTable};
use ir::{Builder, BuiltIn, Const, Effect, Flags, Inst, Module, Op, Operands, Rewrite, Scalar, Signature, Type, Value};

use crate::common::spelt;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    /// That of literals and booleans, which take it from their neighbours.
    #[default]
    None,
    Low,
    Medium,
    High,
}

/// Comes last, when each instruction is printed as it stands.
pub fn widen_operands(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let mut known = Precisions::default();
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                known.0[inst] = known.settle(b, inst);
                Ok(Rewrite::Keep)
            })
        })?;
    }
    Ok(())
}

/// The least precision that each value may be printed with, whether in place or as a temporary.
#[derive(Default)]
struct Precisions(SideTable<Inst, Precision>);

impl Precisions {
    fn of(&self, b: &Builder<'_>, value: Value) -> Precision {
        match value {
            Value::Inst(inst) => self.0[inst],
            Value::Const(_) => Precision::None,
            Value::Local(local) => declared(b.function.locals[local].relaxed),
            Value::Parameter(index) => declared(b.function.parameters[index as usize].relaxed),
            Value::Global(global) => {
                let data = &b.module.globals[global];
                data.io.built_in.map_or(declared(data.relaxed), built_in_precision)
            }
        }
    }

    /// Widens an operand of `inst` if it must, and gives the precision of the result.
    fn settle(&mut self, b: &mut Builder<'_>, inst: Inst) -> Precision {
        let (op, ty) = (b.function[inst].op, b.function[inst].ty);
        let operands = Operands::from_slice(b.function.operands(inst));
        let needed = declared(b.function[inst].attributes.flags.contains(Flags::RELAXED));
        let member = |whole: Type, index: u32| b.module.types.members(whole).get(index as usize).map(|it| it.relaxed);
        let given = match op {
            Op::Member(index) => declared(member(b.pointee(operands[0]), index) == Some(true)),
            Op::Extract(index) if let Some(relaxed) = member(b.type_of(operands[0]), index) => declared(relaxed),
            Op::Load | Op::Element | Op::Extract(_) | Op::ExtractLane | Op::Swizzle(_) | Op::Splat | Op::NonUniform => {
                self.of(b, operands[0])
            }
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => self.of(b, operands[0]),
            // A texel has the precision of its texture.
            Op::Raw(_) => operands.first().map_or(Precision::High, |&first| self.of(b, first)),
            Op::Call(_) | Op::Atomic(..) | Op::ArrayLength => Precision::High,
            Op::Store | Op::Return | Op::Switch(_) => Precision::None,
            _ => self.operate(b, inst, &operands, needed),
        };
        match op {
            _ if ty.is_bool() => Precision::None,
            Op::BitCount | Op::FindLsb | Op::FindMsb => Precision::Low,
            Op::UnpackHalf2x16 | Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 => Precision::Medium,
            _ if given == Precision::None && needed == Precision::Medium => needed,
            _ => given.min(needed),
        }
    }

    /// The precision at which `inst` runs, which is at least the one `needed` wherever that makes a difference.
    fn operate(&mut self, b: &mut Builder<'_>, inst: Inst, operands: &[Value], needed: Precision) -> Precision {
        let op = b.function[inst].op;
        // The distance of a shift, the place of a bit field and the like lend none of theirs to the result.
        let only_first = matches!(op.signature(), Signature::First(..)) && op != Op::Scale;
        let counted = if only_first && self.of(b, operands[0]) != Precision::None { &operands[..1] } else { operands };
        let numbers = counted.iter().copied().filter(|&it| has_precision(b.type_of(it)));
        let Some(best) = numbers.max_by_key(|&it| self.of(b, it)) else { return Precision::None };
        let found = self.of(b, best);
        let is_narrow = |operand: &Value| operand.as_const().is_none_or(|it| fits(b.module, it, found));
        if found == Precision::None || found >= needed || is_exact(op) && operands.iter().all(is_narrow) {
            return found;
        }
        let copy = spelt(b, "$r = $0;", Effect::Pure, b.type_of(best), &[best]);
        for operand in b.function.operands_mut(inst) {
            if *operand == best {
                *operand = copy;
            }
        }
        needed
    }
}

fn declared(is_relaxed: bool) -> Precision {
    if is_relaxed { Precision::Medium } else { Precision::High }
}

fn built_in_precision(kind: BuiltIn) -> Precision {
    use BuiltIn as B;
    match kind {
        B::SampleId => Precision::Low,
        B::PointCoord | B::SamplePosition | B::ViewIndex => Precision::Medium,
        B::SubgroupSize | B::SubgroupLocalInvocationId | B::SubgroupId | B::NumSubgroups => Precision::Medium,
        _ => Precision::High,
    }
}

fn has_precision(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::F32 | Scalar::I32 | Scalar::U32))
}

/// Whether `op` only compares or picks, and so loses nothing at the precision of its operands.
fn is_exact(op: Op) -> bool {
    matches!(op.signature(), Signature::Test(..))
        || matches!(op, Op::Construct | Op::Select | Op::Min | Op::Max | Op::Clamp | Op::Transpose)
}

/// Whether every number in `constant` keeps its value at `precision`.
fn fits(module: &Module, constant: Const, precision: Precision) -> bool {
    let Some(number) = module.as_splat(constant) else {
        let parts = module.constant_operands(constant);
        return module.is_known(constant) && parts.iter().all(|&part| fits(module, part, precision));
    };
    if number.scalar().is_float() {
        return number.convert(Scalar::F16).to_float() == number.to_float();
    }
    number.to_integer().abs() < if precision == Precision::Low { 1 << 8 } else { 1 << 15 }
}
