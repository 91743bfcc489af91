//! Gives each operation of ESSL an operand of the precision that it needs.
//!
//! In the IR an operation has 32 bits unless it is marked as relaxed. In ESSL it has the highest precision among its
//! operands, a literal has none, and some functions give less than they were given.
//!
//! ```text
//! mediump float x;  x * 100000.0      =>      float t = x;  t * 100000.0
//! ```

use base::{Result, SideTable};
use ir::{Builder, BuiltIn, Const, Flags, Inst, Module, Number, Op, Rewrite, Scalar, Signature, Type, Value};

use super::native::Native;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// That of literals and booleans, which take it from their neighbours.
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    /// That of what the IR marks as relaxed, or does not.
    pub fn declared(is_relaxed: bool) -> Self {
        if is_relaxed { Self::Medium } else { Self::High }
    }
}

/// Comes last, when each instruction is printed as it stands.
pub fn widen_operands(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let mut known =
            Precisions { least: SideTable::default(), is_narrowed: narrowed_at_once(&module.functions[id]) };
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                known.least[inst] = known.settle(b, inst);
                Ok(Rewrite::Keep)
            })
        })?;
    }
    Ok(())
}

struct Precisions {
    /// The least precision that each value may be printed with, whether in place or as a temporary.
    least: SideTable<Inst, Precision>,
    is_narrowed: SideTable<Inst, bool>,
}

/// Which values are only stored to relaxed variables. Widening those would gain nothing, and would take the step out of
/// a loop's header, where WebGL 1 wants it.
fn narrowed_at_once(function: &ir::Function) -> SideTable<Inst, bool> {
    let mut is_narrowed = SideTable::default();
    for inst in function.walk() {
        let operands = function.operands(inst);
        // It stays so until some other use is seen.
        is_narrowed[inst] = true;
        if let (Op::Store, &[Value::Local(local), _]) = (function[inst].op, operands)
            && function.locals[local].relaxed
        {
            continue;
        }
        for used in operands.iter().filter_map(|operand| operand.as_inst()) {
            is_narrowed[used] = false;
        }
    }
    is_narrowed
}

impl Precisions {
    fn of(&self, b: &Builder<'_>, value: Value) -> Precision {
        match value {
            Value::Inst(inst) => self.least[inst],
            Value::Const(_) => Precision::None,
            Value::Local(local) => Precision::declared(b.function.locals[local].relaxed),
            Value::Parameter(index) => Precision::declared(b.function.parameters[index as usize].relaxed),
            Value::Global(global) => {
                let data = &b.module.globals[global];
                data.io.built_in.map_or(Precision::declared(data.relaxed), built_in_precision)
            }
        }
    }

    /// Widens an operand of `inst` if it must, and gives the precision of the result.
    fn settle(&mut self, b: &mut Builder<'_>, inst: Inst) -> Precision {
        let (op, ty) = (b.function[inst].op, b.function[inst].ty);
        let operands = b.function.copy_operands(inst);
        let needed = Precision::declared(b.function[inst].attributes.flags.contains(Flags::RELAXED));
        let member = |whole: Type, index: u32| b.module.types.members(whole).get(index as usize).map(|it| it.relaxed);
        let given = match op {
            Op::Member(index) => Precision::declared(member(b.pointee(operands[0]), index) == Some(true)),
            Op::Extract(index) if let Some(relaxed) = member(b.type_of(operands[0]), index) => {
                Precision::declared(relaxed)
            }
            Op::Load | Op::Element | Op::Extract(_) | Op::ExtractLane | Op::Swizzle(_) | Op::Splat | Op::NonUniform => {
                self.of(b, operands[0])
            }
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => self.of(b, operands[0]),
            // A texel has the precision of its texture.
            Op::Raw(_) | Op::Native(_) => operands.first().map_or(Precision::High, |&first| self.of(b, first)),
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
        let counted = if only_first && self.of(b, operands[0]) != Precision::None {
            &operands[..1]
        } else {
            operands
        };
        let numbers = counted.iter().copied().filter(|&it| has_precision(b.type_of(it)));
        let Some(best) = numbers.max_by_key(|&it| self.of(b, it)) else { return Precision::None };
        let found = self.of(b, best);
        if found == Precision::None || found >= needed {
            return found;
        }
        // A comparison or a narrowed result cannot show a constant's rounding beside that of a relaxed operand.
        let may_round =
            matches!(op.signature(), Signature::Test(..)) || self.is_narrowed[inst] && found == Precision::Medium;
        let is_kept = |number| is_in_range(number, found) && (may_round || is_half(number));
        let mut constants = operands.iter().filter_map(|operand| operand.as_const());
        if (may_round || only_picks(op)) && constants.all(|constant| all_numbers(b.module, constant, &is_kept)) {
            return found;
        }
        let copy = Native::Copy.emit(b, b.type_of(best), &[best]);
        for operand in b.function.operands_mut(inst) {
            if *operand == best {
                *operand = copy;
            }
        }
        needed
    }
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

pub fn has_precision(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::F32 | Scalar::I32 | Scalar::U32))
}

/// Whether `op` loses nothing at the precision of its operands.
fn only_picks(op: Op) -> bool {
    matches!(op, Op::Construct | Op::Select | Op::Min | Op::Max | Op::Clamp | Op::Transpose)
}

fn all_numbers(module: &Module, constant: Const, test: &dyn Fn(Number) -> bool) -> bool {
    if let Some(number) = module.as_splat(constant) {
        return test(number);
    }
    let parts = module.constant_operands(constant);
    module.is_known(constant) && parts.iter().all(|&part| all_numbers(module, part, test))
}

/// By the least that ESSL promises.
fn is_in_range(number: Number, precision: Precision) -> bool {
    if number.scalar().is_float() {
        let size = number.to_float().abs();
        return size == 0.0 || (1.0 / 16384.0..=16384.0).contains(&size);
    }
    number.to_integer().abs() < if precision == Precision::Low { 1 << 8 } else { 1 << 15 }
}

/// Whether 16 bits hold `number` without rounding it.
fn is_half(number: Number) -> bool {
    !number.scalar().is_float() || number.convert(Scalar::F16).to_float() == number.to_float()
}
