//! The operations that give values.

use base::Result;
use ir::{Atomic, Effect, ImageMask, Op, Raw, RawOperand, Scalar, Scope, Semantics, Type, Value};
use smallvec::SmallVec;

use super::Preparer;
use crate::code::{Instruction, Lane, List, Operand, Register, Step};
use crate::wave::kernel;

impl Preparer<'_> {
    /// Emits an operation, and returns the registers of its result. Those on pointers are here, and hand the rest on.
    pub(super) fn operation(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<List> {
        let pointer = match (op, operands) {
            (Op::Member(index), &[whole]) => {
                let whole = self.target(whole)?;
                self.member(&whole, index)?
            }
            (Op::Element, &[whole, index]) => {
                let whole = self.target(whole)?;
                self.element(&whole, index)?
            }
            (Op::ArrayLength, &[array]) => {
                let array = self.target(array)?;
                self.array_length(&array)?
            }
            // A fragment has one sample, at its centre.
            (Op::Load | Op::InterpolateAtCentroid | Op::InterpolateAtSample, &[source, ..]) => {
                let source = self.target(source)?;
                return self.load(&source, ty);
            }
            (Op::Store, &[target, value]) => {
                let target = self.target(target)?;
                let from = self.list(value)?;
                self.store(&target, from)?;
                return Ok(List::default());
            }
            _ => return self.rearrange(op, ty, operands),
        };
        Ok([pointer].into())
    }

    /// What only moves scalars about.
    fn rearrange(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<List> {
        Ok(match (op, operands) {
            (Op::NonUniform, &[value]) => self.list(value)?,
            (Op::Construct | Op::Combine, _) => {
                // This refuses a type that cannot be run.
                self.shape(ty)?;
                self.joined(&mut operands.iter().copied())?
            }
            (Op::Splat, &[lane]) => vec![self.register(lane)?; ty.lanes() as usize].into(),
            (Op::ImageOf, &[combined]) => [self.register(combined)?].into(),
            (Op::Swizzle(lanes), &[whole]) => {
                let whole = self.list(whole)?;
                lanes.iter().map(|lane| whole[lane as usize]).collect()
            }
            (Op::Extract(index), &[whole]) => self.list(whole)?[self.range(whole, index)?].into(),
            (Op::Insert(index), &[whole, part]) => {
                let mut all = self.list(whole)?.to_vec();
                self.spend(all.len() as u64)?;
                all[self.range(whole, index)?].copy_from_slice(&self.list(part)?);
                all.into()
            }
            (Op::ExtractLane, &[whole, index]) => {
                let (_, lane) = self.spill(whole, index)?;
                self.load(&lane, ty)?
            }
            (Op::InsertLane, &[whole, new, index]) => {
                let (whole, lane) = self.spill(whole, index)?;
                let new = self.list(new)?;
                self.store(&lane, new)?;
                self.load(&whole, ty)?
            }
            (Op::Transpose, &[matrix]) => {
                let all = self.list(matrix)?;
                let rows = ty.columns() as usize;
                (0..rows).flat_map(|row| all[row..].iter().copied().step_by(rows)).collect()
            }
            (Op::Bitcast, &[from]) if ty.scalar().is_none() || self.type_of(from).scalar().is_none() => {
                return Err(self.unsupported("a shader with device addresses"));
            }
            (Op::Bitcast, &[from]) if self.type_of(from).lanes() == ty.lanes() => self.list(from)?,
            _ => self.compute(op, ty, operands)?,
        })
    }

    /// Where a part lies in the list of `whole`.
    fn range(&mut self, whole: Value, index: u32) -> Result<std::ops::Range<usize>> {
        let shape = self.shape(self.type_of(whole))?;
        let (offset, part) = shape
            .part(index)
            .ok_or_else(|| self.unsupported("a constant index out of bounds"))?;
        Ok(offset as usize..(offset + part.size) as usize)
    }

    /// What needs a step. The common products of `f32`s have fast steps of their own.
    fn compute(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<List> {
        use Op::*;

        // Not the operation of that name.
        use crate::code::Step;
        let lists = operands.iter().map(|&value| self.list(value)).collect::<Result<Vec<List>>>()?;
        let is_single = ty.scalar() == Some(Scalar::F32);
        let step = match (op, &lists[..]) {
            (Select, [condition, accept, reject]) => return self.select(condition, accept, reject),
            // As selections, they are defined if either operand settles them.
            (And, [a, b]) if ty.is_bool() => {
                let no = self.bits(0)?;
                return self.select(a, b, &[no]);
            }
            (Or, [a, b]) if ty.is_bool() => {
                let yes = self.bits(1)?;
                return self.select(a, &[yes], b);
            }
            (Dot, [a, b]) if is_single => return Ok([self.dot(a.clone(), b.clone(), false)?].into()),
            (Length, [a]) if is_single => return Ok([self.dot(a.clone(), a.clone(), true)?].into()),
            (MatrixMul, [a, b]) if is_single => return self.product(a, self.type_of(operands[0]), b),
            (Raw(raw), _) => return self.raw(raw, ty, operands),
            (InterpolateAtOffset, _) => return self.interpolate(ty, operands[0], &lists[1]),
            (IsHelper, _) => {
                let (to, list) = self.fresh(ty)?;
                self.emit(Step::IsHelper(to));
                return Ok(list);
            }
            (Image(..) | TexelPointer, _) => return self.image(op, ty, operands),
            (CounterOf, _) => return Err(self.unsupported("a counter that is passed around")),
            (Atomic(..), _) => {
                let target = self.target(operands[0])?;
                self.check_atomic(&target)?;
                Step::Atomic as fn(_) -> _
            }
            (
                Any | All | Bitcast | Dot | Length | Distance | Normalize | Cross | Reflect | Refract | FaceForward,
                _,
            )
            | (MatrixMul | OuterProduct | Determinant | Inverse, _)
            | (PackSnorm4x8 | PackUnorm4x8 | PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16, _)
            | (UnpackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16, _) => Step::Mixed,
            (Ddx | Ddy | Fwidth | DdxFine | DdyFine | FwidthFine | DdxCoarse | DdyCoarse | FwidthCoarse, _) => {
                self.program.code.is_convergent = true;
                Step::Derivative
            }
            _ if op.listed_effect() == Effect::Convergent => {
                self.program.code.is_convergent = true;
                Step::Subgroup
            }
            _ => return self.lanewise(op, ty, operands, &lists),
        };
        let instruction = self.instruction(op, ty, operands)?;
        let list = instruction.result.registers.clone();
        self.emit(step(instruction));
        Ok(list)
    }

    /// What the scalars of a value are; for an array, those of its elements.
    pub(super) fn scalar_of(&self, value: Value) -> Scalar {
        self.module.types.innermost(self.type_of(value)).scalar().unwrap_or(Scalar::U64)
    }

    fn operands(&mut self, values: &[Value]) -> Result<Vec<Operand>> {
        let operand = |&value| {
            Ok(Operand { ty: self.type_of(value), scalar: self.scalar_of(value), registers: self.list(value)? })
        };
        values.iter().map(operand).collect()
    }

    /// An operation with its operands as they are, and new registers for its result.
    fn instruction(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<Box<Instruction>> {
        let operands = self.operands(operands)?;
        let result = Operand { ty, scalar: ty.scalar().unwrap_or(Scalar::U64), registers: self.fresh(ty)?.1 };
        Ok(Box::new(Instruction { op, operands, result }))
    }

    /// A scalar operand serves every lane.
    fn lanewise(&mut self, op: Op, ty: Type, operands: &[Value], lists: &[List]) -> Result<List> {
        let result = ty
            .scalar()
            .ok_or_else(|| self.unsupported(format_args!("`{}` on this type", op.name())))?;
        let is_masked = matches!(self.function.definition(operands[0]), Some((Op::And, [_, Value::Const(_)])));
        let first = self.here();
        let mut list = Vec::new();
        for index in 0..(ty.lanes() * ty.columns()) as usize {
            let mut lanes = SmallVec::<[_; 4]>::new();
            for (&value, registers) in operands.iter().zip(lists) {
                lanes.push((registers[index % registers.len()], self.scalar_of(value)));
            }
            list.push(self.lane(op, result, &lanes)?);
        }
        if ty.is_scalar()
            && let Some(Step::Lane(lane)) = self.program.code.steps.get_mut(first)
        {
            lane.sets_field = op == Op::BitFieldInsert || op == Op::Or && is_masked;
        }
        Ok(list.into())
    }

    /// Emits an operation on scalars, and returns the register of its result.
    pub(super) fn lane(&mut self, op: Op, result: Scalar, operands: &[(Register, Scalar)]) -> Result<Register> {
        let padded = [0, 1, 2, 3].map(|index| *operands.get(index).unwrap_or(&operands[0]));
        let to = self.allocate(1)?;
        let count = operands.len() as u8;
        let operands = padded.map(|(register, _)| register);
        let scalars = padded.map(|(_, scalar)| scalar);
        self.emit(Step::Lane(Lane {
            op,
            kernel: kernel(op, scalars, result),
            operands,
            scalars,
            count,
            sets_field: false,
            result,
            to,
        }));
        Ok(to)
    }

    /// A list of one serves every lane.
    fn select(&mut self, condition: &[Register], accept: &[Register], reject: &[Register]) -> Result<List> {
        let count = accept.len().max(reject.len());
        let mut list = Vec::with_capacity(count);
        for index in 0..count {
            let [condition, accept, reject] = [condition, accept, reject].map(|list| list[index % list.len()]);
            let to = self.allocate(1)?;
            self.emit(Step::Select { condition, accept, reject, to });
            list.push(to);
        }
        Ok(list.into())
    }

    /// A dot product, or with `root` its square root.
    fn dot(&mut self, left: List, right: List, root: bool) -> Result<Register> {
        let to = self.allocate(1)?;
        self.emit(Step::Dot { left, right, root, to });
        Ok(to)
    }

    /// A product of matrices or vectors, as a dot product for each scalar. A vector on the left is one row.
    fn product(&mut self, left: &[Register], left_type: Type, right: &[Register]) -> Result<List> {
        let rows = if left_type.is_matrix() { left_type.lanes() as usize } else { 1 };
        let mut list = Vec::new();
        for column in right.chunks(left.len() / rows) {
            for row in 0..rows {
                let row = left[row..].iter().copied().step_by(rows).collect();
                list.push(self.dot(row, column.into(), false)?);
            }
        }
        Ok(list.into())
    }

    /// Inputs change at a steady rate across the picture, so derivatives tell the value anywhere.
    fn interpolate(&mut self, ty: Type, input: Value, offset: &[Register]) -> Result<List> {
        let scalar = ty.scalar().ok_or_else(|| self.unsupported("the interpolation of this type"))?;
        let source = self.target(input)?;
        let centre = self.load(&source, ty)?;
        let mut value = centre.clone();
        self.program.code.is_convergent = true;
        for (op, &distance) in [Op::DdxFine, Op::DdyFine].into_iter().zip(offset) {
            let operand = |registers| Operand { ty, scalar, registers };
            let (_, rates) = self.fresh(ty)?;
            let operands = vec![operand(centre.clone())];
            let result = operand(rates.clone());
            self.emit(Step::Derivative(Box::new(Instruction { op, operands, result })));
            let moved =
                |(&rate, &from)| self.lane(Op::Fma, scalar, &[(rate, scalar), (distance, Scalar::F32), (from, scalar)]);
            value = rates.iter().zip(&*value).map(moved).collect::<Result<_>>()?;
        }
        Ok(value)
    }

    fn image(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<List> {
        let types = &self.module.types;
        let first = self.type_of(operands[0]);
        let image = types.as_image(first).or(types.as_image(types.pointee(first)));
        let image = image
            .filter(|image| image.scalar.bits() <= 32)
            .ok_or_else(|| self.unsupported("a 64-bit image"))?;
        let mut instruction = self.instruction(op, ty, operands)?;
        match op {
            Op::Image(_, mask) if mask.contains(ImageMask::SPARSE) => return Err(self.unsupported("a sparse image")),
            Op::Image(..) => {}
            // A texel pointer is given the pointer to its image, and the step wants the handle.
            _ => {
                let handle = self.target(operands[0])?;
                instruction.operands[0].registers = self.load(&handle, types.pointee(first))?;
            }
        }
        let list = instruction.result.registers.clone();
        self.emit(Step::Image(image, instruction));
        Ok(list)
    }

    /// The few instructions that can be run although the IR has no operation for them.
    fn raw(&mut self, raw: Raw, ty: Type, operands: &[Value]) -> Result<List> {
        let data = &self.module.raws[raw];
        match (data.set.as_str(), &data.operands[..]) {
            ("NonSemantic.DebugPrintf", [RawOperand::String(format), rest @ ..]) if rest.len() == operands.len() => {
                let operands = self.operands(operands)?;
                self.emit(Step::Print(format.clone(), operands.into()));
                Ok(List::default())
            }
            _ if !ty.is_scalar() => Err(self.unsupported(data.name())),
            _ => match data.name() {
                "OpAtomicSMin" => self.reinterpreted(Atomic::Min, Scalar::to_signed, ty, operands),
                "OpAtomicSMax" => self.reinterpreted(Atomic::Max, Scalar::to_signed, ty, operands),
                "OpAtomicUMin" => self.reinterpreted(Atomic::Min, Scalar::to_unsigned, ty, operands),
                "OpAtomicUMax" => self.reinterpreted(Atomic::Max, Scalar::to_unsigned, ty, operands),
                "OpPtrEqual" => Ok([self.compare_pointers(Op::Equal, Scalar::Bool, operands)?].into()),
                "OpPtrNotEqual" => Ok([self.compare_pointers(Op::NotEqual, Scalar::Bool, operands)?].into()),
                "OpPtrDiff" => Ok([self.pointer_difference(ty, operands)?].into()),
                name => Err(self.unsupported(name)),
            },
        }
    }

    /// An atomic operation whose signedness is not that of its memory.
    fn reinterpreted(
        &mut self,
        atomic: Atomic,
        sign: fn(Scalar) -> Scalar,
        ty: Type,
        operands: &[Value],
    ) -> Result<List> {
        let &[pointer, _, _, value] = operands else {
            return Err(self.unsupported("this atomic operation"));
        };
        let fits = self.type_of(value) == ty && self.module.types.pointee(self.type_of(pointer)) == ty;
        if !fits {
            return Err(self.unsupported("an atomic operation on mixed types"));
        }
        let target = self.target(pointer)?;
        self.check_atomic(&target)?;
        let mut instruction =
            self.instruction(Op::Atomic(atomic, Scope::Device, Semantics::empty()), ty, &[pointer, value])?;
        instruction.operands[1].scalar = sign(instruction.result.scalar);
        let list = instruction.result.registers.clone();
        self.emit(Step::Atomic(instruction));
        Ok(list)
    }
}
