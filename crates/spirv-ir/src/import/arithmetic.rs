//! The instructions that only compute. SPIR-V lets integer operands differ in sign; here they get casts.

use base::Result;
use ir::{Lanes, Op, Operands, Scalar, Scan, Scope, Signature, Type, Value};
use spirv::{Glsl, Op as S};

use super::instruction::Reader;
use super::{malformed, split};
use crate::opcodes::{self, Class, Opcode};

impl Reader<'_, '_, '_> {
    /// `None` if the IR has no operation for `op`.
    pub fn compute(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let value = match (op, words) {
            (S::Undef, _) => self.b.module.undefined(ty).into(),
            (S::CopyObject | S::ExpectKHR, &[value, ..]) => self.ids.value(value)?,
            (S::CopyLogical, &[value]) => self.reshape(self.ids.value(value)?, ty)?,
            (S::CompositeExtract, &[whole, ref path @ ..]) => {
                let mut part = self.ids.value(whole)?;
                for &index in path {
                    part = self.inferred(Op::Extract(index), &[part])?;
                }
                part
            }
            (S::CompositeInsert, &[part, whole, ref path @ ..]) => {
                self.insert(self.ids.value(whole)?, path, self.ids.value(part)?)?
            }
            (S::VectorShuffle, &[first, second, ref lanes @ ..]) => {
                self.shuffle(ty, self.ids.value(first)?, self.ids.value(second)?, lanes)?
            }
            (S::GroupNonUniformBallotBitCount, &[_, scan, value]) => {
                let count = self.inferred(Op::BallotCount(scan_of(scan)?), &[self.ids.value(value)?])?;
                self.coerce(count, ty)?
            }
            _ => match self.subgroup(op, ty, words)? {
                Some(value) => value,
                None => return self.on_values(op, ty, words),
            },
        };
        Ok(Some(value))
    }

    /// The instructions whose operands are all values.
    fn on_values(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let values = match self.ids.values(words) {
            Ok(values) => values,
            Err(error) if opcodes::operation_of(Opcode::Core(op)).is_some() => return Err(error),
            // An instruction that the IR does not know may take literals or types.
            Err(_) => return Ok(None),
        };
        let mut negated = |op| self.inferred(op, &values).and_then(|value| self.inferred(Op::Not, &[value]));
        let value = match (op, &values[..]) {
            (S::FUnordEqual, _) => negated(Op::OrderedNotEqual)?,
            (S::FUnordLessThan, _) => negated(Op::GreaterEqual)?,
            (S::FUnordLessThanEqual, _) => negated(Op::Greater)?,
            (S::FUnordGreaterThan, _) => negated(Op::LessEqual)?,
            (S::FUnordGreaterThanEqual, _) => negated(Op::Less)?,
            (S::CompositeConstruct, _) if self.b.module.types.as_long_vector(ty).is_some() => {
                let lanes = self.lanes_of(&values)?;
                self.checked(Op::Construct, ty, &lanes)?
            }
            (S::CompositeConstruct, _) => self.checked(Op::Construct, ty, &values)?,
            (S::CompositeConstructReplicateEXT, &[part]) => {
                let count = if self.b.module.types.is_replicated(ty, 1) { 1 } else { self.part_count(ty)? };
                self.checked(Op::Construct, ty, &vec![part; count as usize])?
            }
            (S::VectorTimesScalar | S::MatrixTimesScalar, _) => self.checked(Op::Scale, ty, &values)?,
            (S::VectorTimesMatrix | S::MatrixTimesVector | S::MatrixTimesMatrix, _) => {
                self.checked(Op::MatrixMul, ty, &values)?
            }
            (S::Bitcast | S::ConvertUToPtr | S::ConvertPtrToU, &[value]) => self.bitcast(value, ty)?,
            (S::FConvert, &[value]) => self.convert(value, Class::Float, ty, Class::Float)?,
            (S::ConvertFToS, &[value]) => self.convert(value, Class::Float, ty, Class::Signed)?,
            (S::ConvertFToU, &[value]) => self.convert(value, Class::Float, ty, Class::Unsigned)?,
            (S::ConvertSToF | S::SConvert, &[value]) => self.convert(value, Class::Signed, ty, Class::Integer)?,
            (S::ConvertUToF | S::UConvert, &[value]) => self.convert(value, Class::Unsigned, ty, Class::Integer)?,
            (S::IAddCarry | S::ISubBorrow | S::UMulExtended | S::SMulExtended, &[a, b]) => {
                self.double_width(op, ty, a, b)?
            }
            _ => match opcodes::operation_of(Opcode::Core(op)) {
                Some((op, class)) => self.tabled(op, class, ty, values)?,
                None => return Ok(None),
            },
        };
        Ok(Some(value))
    }

    /// Emits an operation from the table of opcodes. Its integer operands are cast to the sign that `class` calls for,
    /// and its result to `ty`.
    pub fn tabled(&mut self, op: Op, class: Class, ty: Type, mut operands: Operands) -> Result<Value> {
        if let (Some(&first), Class::Integer | Class::Signed | Class::Unsigned) = (operands.first(), class) {
            let own = self.b.type_of(first);
            let types = &self.b.module.types;
            let width = |ty| types.scalar(ty).filter(|scalar| scalar.is_integer()).map(Scalar::bits);
            let same_size = |other| width(other).is_some() && width(other) == width(own);
            // Where the sign is free, a constant takes that of the other operand.
            let variable = operands
                .iter()
                .find(|operand| operand.as_const().is_none())
                .map(|&operand| self.b.type_of(operand));
            let free = match variable {
                _ if same_size(ty) => ty,
                Some(compared) if ty.is_bool() => compared,
                _ => own,
            };
            // How many of the first operands must have one type.
            let alike = match op.signature() {
                Signature::Same(count, _) | Signature::Test(count, _) => count,
                _ => 1 + usize::from(op == Op::BitFieldInsert),
            };
            let wanted = self.classed(free, class);
            for operand in operands.iter_mut().take(alike) {
                *operand = self.coerce(*operand, wanted)?;
            }
        }
        if let (Op::Ldexp, [_, exponent]) = (op, &mut operands[..]) {
            *exponent = self.with_class(*exponent, Class::Signed)?;
        }
        let result = self.inferred(op, &operands)?;
        self.coerce(result, ty)
    }

    /// A number as a `ty`, which has as many lanes and differs only in sign or width.
    pub fn coerce(&mut self, value: Value, ty: Type) -> Result<Value> {
        let from = self.b.type_of(value);
        if from == ty || self.b.module.types.scalar(from).is_none() {
            Ok(value)
        } else {
            self.checked(Op::Convert, ty, &[value])
        }
    }

    /// `value` with the sign that `class` calls for.
    pub fn with_class(&mut self, value: Value, class: Class) -> Result<Value> {
        let ty = self.classed(self.b.type_of(value), class);
        self.coerce(value, ty)
    }

    /// `ty` with the sign that `class` calls for, if it is made of integers.
    fn classed(&mut self, ty: Type, class: Class) -> Type {
        let types = &mut self.b.module.types;
        match (types.scalar(ty).filter(|scalar| scalar.is_integer()), class) {
            (Some(scalar), Class::Signed) => types.with_scalar(ty, scalar.to_signed()),
            (Some(scalar), Class::Unsigned) => types.with_scalar(ty, scalar.to_unsigned()),
            _ => ty,
        }
    }

    /// A conversion to a float of 8 bits that is decorated as saturating.
    pub fn saturate(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Value> {
        let class = match op {
            S::FConvert => Class::Float,
            S::ConvertSToF => Class::Signed,
            S::ConvertUToF => Class::Unsigned,
            _ => return Err(malformed("only a conversion to a float can saturate")),
        };
        let value = self.with_class(self.ids.value(split::<1>(words)?.0[0])?, class)?;
        self.checked(Op::ConvertSaturated, ty, &[value])
    }

    /// Converts `value`, read as a `from`, to a `to`: the opcode says the signs, whatever the types do.
    fn convert(&mut self, value: Value, from: Class, ty: Type, to: Class) -> Result<Value> {
        let value = self.with_class(value, from)?;
        let classed = self.classed(ty, to);
        let converted = self.checked(Op::Convert, classed, &[value])?;
        self.coerce(converted, ty)
    }

    /// A device address may be cast to or from an integer of any width.
    fn bitcast(&mut self, value: Value, ty: Type) -> Result<Value> {
        let from = self.b.type_of(value);
        let address = Type::of(Scalar::U64);
        match (self.b.module.types.scalar(from), self.b.module.types.scalar(ty)) {
            (Some(_), None) if from.is_scalar() => {
                let integer = self.coerce(value, address)?;
                self.checked(Op::Bitcast, ty, &[integer])
            }
            (None, Some(_)) if ty.is_scalar() => {
                let integer = self.checked(Op::Bitcast, address, &[value])?;
                self.coerce(integer, ty)
            }
            _ => self.checked(Op::Bitcast, ty, &[value]),
        }
    }

    /// An operation that gives a struct of its low half, and its carry, borrow or high half.
    fn double_width(&mut self, op: S, ty: Type, a: Value, b: Value) -> Result<Value> {
        let part = self.b.type_of(a);
        let class = if op == S::SMulExtended { Class::Signed } else { Class::Unsigned };
        let a = self.with_class(a, class)?;
        let b = self.with_class(b, class)?;
        let low = match op {
            S::IAddCarry => self.inferred(Op::Add, &[a, b])?,
            S::ISubBorrow => self.inferred(Op::Sub, &[a, b])?,
            _ => self.inferred(Op::Mul, &[a, b])?,
        };
        let high = match op {
            S::IAddCarry => self.inferred(Op::Less, &[low, a])?,
            S::ISubBorrow => self.inferred(Op::Less, &[a, b])?,
            _ => self.inferred(Op::MulHigh, &[a, b])?,
        };
        let parts = [self.coerce(low, part)?, self.coerce(high, part)?];
        self.checked(Op::Construct, ty, &parts)
    }

    /// Rebuilds `value`, part by part, as another type of the same shape.
    fn reshape(&mut self, value: Value, ty: Type) -> Result<Value> {
        if self.b.type_of(value) == ty {
            return Ok(value);
        }
        base::limits::FUNCTION_SIZE.check(self.b.function.insts.len(), self.b.span)?;
        let count = self.part_count(ty)?;
        let part = |index| {
            let part = self.inferred(Op::Extract(index), &[value])?;
            self.reshape(part, self.b.module.types.part(ty, index).unwrap_or_default())
        };
        let parts: Operands = (0..count).map(part).collect::<Result<_>>()?;
        self.checked(Op::Construct, ty, &parts)
    }

    /// `whole` with `part` at the end of `path`.
    fn insert(&mut self, whole: Value, path: &[u32], mut part: Value) -> Result<Value> {
        let Some((&index, rest)) = path.split_first() else { return Ok(part) };
        if !rest.is_empty() {
            let inner = self.inferred(Op::Extract(index), &[whole])?;
            part = self.insert(inner, rest, part)?;
        }
        self.inferred(Op::Insert(index), &[whole, part])
    }

    /// The lanes of scalars and of vectors of any length, one after another.
    fn lanes_of(&mut self, values: &[Value]) -> Result<Operands> {
        let mut lanes = Operands::new();
        for &value in values {
            let ty = self.b.type_of(value);
            let count = self.b.module.long_vector_lanes(ty).map_or(ty.lanes(), |(_, count)| count);
            base::limits::EXPANDED_PARTS.check(lanes.len().saturating_add(count as usize), self.b.span)?;
            for lane in 0..count {
                lanes.push(if ty.is_scalar() { value } else { self.inferred(Op::Extract(lane), &[value])? });
            }
        }
        Ok(lanes)
    }

    /// Builds a vector from one swizzle for each run of lanes that come from the same source.
    fn shuffle(&mut self, ty: Type, first: Value, second: Value, lanes: &[u32]) -> Result<Value> {
        if [ty, self.b.type_of(first), self.b.type_of(second)]
            .iter()
            .any(|ty| ty.scalar().is_none())
        {
            let all = self.lanes_of(&[first, second])?;
            let picked: Option<Operands> = lanes
                .iter()
                .map(|&lane| all.get(lane as usize).or(all.first()).copied())
                .collect();
            return self.checked(Op::Construct, ty, &picked.unwrap_or_default());
        }
        let split = self.b.type_of(first).lanes();
        // An undefined lane may be any.
        let source = |lane: u32| match lane {
            u32::MAX => (first, 0),
            _ if lane < split => (first, lane),
            _ => (second, (lane - split).min(4)),
        };
        let part = |run: &[u32]| {
            let vector = source(run[0]).0;
            let lanes: Lanes = run.iter().map(|&lane| source(lane).1).collect();
            let pick = if run.len() == 1 { Op::Extract(lanes.get(0)) } else { Op::Swizzle(lanes) };
            self.inferred(pick, &[vector])
        };
        let parts: Operands = lanes
            .chunk_by(|&a, &b| source(a).0 == source(b).0)
            .map(part)
            .collect::<Result<_>>()?;
        self.checked(Op::Construct, ty, &parts)
    }

    /// `None` if `op` is no subgroup operation that the IR has.
    fn subgroup(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let code = Opcode::Core(op);
        let (op, class, words) = match (opcodes::subgroup_operation_of(code), opcodes::combiner_of(code), words) {
            (Some((op, class)), _, [scope, rest @ ..]) if self.scope(*scope)? == Scope::Subgroup => (op, class, rest),
            (_, Some((combiner, class)), &[_, scan @ 0..=3, ref rest @ ..]) => {
                (Op::Subgroup(combiner, scan_of(scan)?), class, rest)
            }
            _ => return Ok(None),
        };
        let mut operands = self.ids.values(words)?;
        if let Some(index) = operands.get_mut(1) {
            *index = self.coerce(*index, Type::U32)?;
        }
        self.tabled(op, class, ty, operands).map(Some)
    }

    /// An instruction of GLSL.std.450. Those with two results give a struct, or store the second through a pointer.
    pub fn glsl(&mut self, op: Glsl, ty: Type, words: &[u32]) -> Result<Value> {
        let operands = self.ids.values(words)?;
        if let Some((op, class)) = opcodes::operation_of(Opcode::Glsl(op)) {
            return self.tabled(op, class, ty, operands);
        }
        let value = self.ids.value(split::<1>(words)?.0[0])?;
        let [first, second] = match op {
            Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32 => return self.checked(Op::Bitcast, ty, &[value]),
            Glsl::Modf | Glsl::ModfStruct => {
                let own = self.b.type_of(value);
                if !own.is_float() || own.is_matrix() {
                    return Err(malformed("the operand of `Modf` has the wrong type"));
                }
                self.b.fraction_and_whole(value)
            }
            Glsl::Frexp | Glsl::FrexpStruct => {
                [self.inferred(Op::Significand, &[value])?, self.inferred(Op::Exponent, &[value])?]
            }
            _ => return Err(malformed(format!("GLSL.std.450 has no instruction {op}"))),
        };
        if let Some(&pointer) = operands.get(1) {
            let second = self.coerce(second, self.b.pointee(pointer))?;
            self.checked(Op::Store, Type::VOID, &[pointer, second])?;
            return Ok(first);
        }
        let second = self.coerce(second, self.b.module.types.part(ty, 1).unwrap_or_default())?;
        self.checked(Op::Construct, ty, &[first, second])
    }
}

fn scan_of(number: u32) -> Result<Scan> {
    Scan::ALL
        .get(number as usize)
        .copied()
        .ok_or_else(|| malformed("a group operation is unknown"))
}
