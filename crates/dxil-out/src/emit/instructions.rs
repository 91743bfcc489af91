//! Spells the instructions that LLVM has itself, and the values and types that they work on.

use base::{Diagnostic, Result, Span};
use ir::{Access, Atomic, Flags, Global, Local, Op, Scalar, Space, Stage};
use smallvec::SmallVec;

use super::FunctionWriter;
use crate::features::Features;
use crate::llvm::{self, AddressSpace, Binary, Cast, ConstKind, Modification, Predicate, Type, TypeData, Value};
use crate::lower::payloads::is_payload;
use crate::lower::waves::BREAK_CONDITION;
use crate::operation::{Operation, by_kind};

fn binary(op: Op, scalar: Scalar) -> Option<Binary> {
    use Binary::*;
    let choices = match op {
        Op::Add => [FAdd, Add, Add],
        Op::Sub => [FSub, Sub, Sub],
        Op::Mul => [FMul, Mul, Mul],
        Op::Div => [FDiv, SDiv, UDiv],
        Op::Rem => [FRem, SRem, URem],
        Op::And => [And; 3],
        Op::Or => [Or; 3],
        Op::Xor => [Xor; 3],
        Op::ShiftLeft => [Shl; 3],
        Op::ShiftRight => [AShr, AShr, LShr],
        _ => return None,
    };
    Some(by_kind(scalar, choices))
}

fn predicate(op: Op, scalar: Scalar) -> Option<Predicate> {
    use Predicate::*;
    let choices = match op {
        Op::Equal => [Oeq, Eq, Eq],
        Op::NotEqual => [Une, Ne, Ne],
        Op::OrderedNotEqual => [One, Ne, Ne],
        Op::Less => [Olt, Slt, Ult],
        Op::LessEqual => [Ole, Sle, Ule],
        Op::Greater => [Ogt, Sgt, Ugt],
        Op::GreaterEqual => [Oge, Sge, Uge],
        _ => return None,
    };
    Some(by_kind(scalar, choices))
}

/// Between two scalars that LLVM tells apart, of which the second is no boolean.
fn conversion(from: Scalar, to: Scalar) -> Cast {
    let widens = from == Scalar::Bool || from.bits() < to.bits();
    match (from.is_float(), to.is_float()) {
        (true, true) if widens => Cast::FpExt,
        (true, true) => Cast::FpTrunc,
        (true, false) if to.is_signed() => Cast::FpToSi,
        (true, false) => Cast::FpToUi,
        (false, true) if from.is_signed() => Cast::SiToFp,
        (false, true) => Cast::UiToFp,
        (false, false) if !widens => Cast::Trunc,
        (false, false) if from.is_signed() => Cast::SExt,
        (false, false) => Cast::ZExt,
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn instruction(&mut self, inst: ir::Inst) -> Result<()> {
        let function = self.function;
        let ir::InstData { op, ty, attributes, .. } = function[inst];
        let operands = function.operands(inst);
        self.is_precise = attributes.flags.contains(Flags::PRECISE);
        self.results[inst] = match (op, operands) {
            (Op::Load, &[ir::Value::Local(local)]) if ty.is_scalar() => {
                Some(self.local_value(local, self.locals[local]))
            }
            (Op::Store, &[ir::Value::Local(local), value]) if self.local_type(local).is_scalar() => {
                self.locals[local] = Some(self.value(value)?);
                let is_defined = value
                    .as_const()
                    .is_none_or(|it| self.module[it].kind != ir::ConstKind::Undefined);
                self.note(local, if is_defined { self.locals[local] } else { None });
                None
            }
            // Only an instruction that is about to be refused still wants one.
            (Op::Load, _) if self.module.types.is_handle(ty) => None,
            // One instruction goes the whole way to a scalar.
            (Op::Member(_) | Op::Element, _) if !self.module.types.pointee(ty).is_scalar() => None,
            (Op::Member(_) | Op::Element, _) => Some(self.element_pointer(inst.into())?),
            (Op::Raw(raw), _) => {
                let what = format!("`{}` in DXIL", self.module.raws[raw].name());
                return Err(Diagnostic::unsupported(Span::NONE, what));
            }
            _ if let Some(operation) = Operation::of(op) => Some(self.native(operation, ty, operands)?),
            _ => Some(self.compute(op, ty, operands)?),
        };
        Ok(())
    }

    fn compute(&mut self, op: Op, result: ir::Type, operands: &[ir::Value]) -> Result<Value> {
        let refusal = || Diagnostic::unsupported(Span::NONE, format!("this `{}` in DXIL", op.name()));
        let &first = operands.first().ok_or_else(refusal)?;
        if !result.is_scalar() && result != ir::Type::VOID {
            return Err(refusal());
        }
        let from = self.module.type_of(self.function, first);
        let scalar = from
            .scalar()
            .or(self.module.types.pointee(from).scalar())
            .unwrap_or(Scalar::U32);
        let values = operands
            .iter()
            .map(|&operand| self.value(operand))
            .collect::<Result<SmallVec<[Value; 4]>>>()?;
        let ty = self.ty(result);
        let x = values[0];
        let by_zero = || scalar.is_integer() && self.writer.llvm.bits(values[1]) == Some(0);
        let (op, values) = match op {
            // The validator refuses these, and the hardware would give this.
            Op::Div | Op::Rem if by_zero() => return Ok(self.writer.llvm.number(ty, u64::MAX)),
            _ if let Some(operator) = binary(op, scalar) => (llvm::Op::Binary(operator), values),
            _ if let Some(predicate) = predicate(op, scalar) => (llvm::Op::Compare(predicate), values),
            _ if let Some(operation) = Operation::for_arithmetic(op, scalar) => {
                return self.arithmetic(operation, scalar, ty, &values);
            }
            Op::Negate => {
                // Only a negative zero leaves the sign of a zero right.
                let zero = self.writer.llvm.number(ty, u64::from(scalar.is_float()) << (scalar.bits() - 1));
                let subtract = if scalar.is_float() { Binary::FSub } else { Binary::Sub };
                (llvm::Op::Binary(subtract), [zero, x][..].into())
            }
            Op::Not => (llvm::Op::Binary(Binary::Xor), [x, self.writer.llvm.number(ty, u64::MAX)][..].into()),
            Op::Convert | Op::Bitcast if self.ty(from) == ty => return Ok(x),
            Op::Convert if result.is_bool() => {
                let from = self.ty(from);
                let differs = by_kind(scalar, [Predicate::Une, Predicate::Ne, Predicate::Ne]);
                (llvm::Op::Compare(differs), [x, self.writer.llvm.number(from, 0)][..].into())
            }
            Op::Convert => (llvm::Op::Cast(conversion(scalar, result.scalar().unwrap_or(scalar))), values),
            Op::Bitcast => (llvm::Op::Cast(Cast::Bitcast), values),
            Op::Select => (llvm::Op::Select, values),
            Op::Extract(index) if matches!(x, Value::Inst(_)) => (llvm::Op::Extract(index), values),
            Op::Load => (llvm::Op::Load, values),
            Op::Store => (llvm::Op::Store, values),
            Op::Atomic(atomic, ..) if scalar.is_integer() => return Ok(self.atomic(atomic, scalar, &values)),
            _ => return Err(refusal()),
        };
        Ok(self.push(op, ty, &values))
    }

    /// On the memory of a workgroup.
    fn atomic(&mut self, atomic: Atomic, scalar: Scalar, operands: &[Value]) -> Value {
        let ty = self.writer.scalar(scalar);
        let zero = self.writer.llvm.number(ty, 0);
        let place = operands[0];
        let mut value = operands.get(1).copied().unwrap_or(zero);
        if scalar.bits() == 64 {
            self.entry.features |= Features::WIDE_ATOMICS_ON_GROUP;
        }
        let modification = match atomic {
            Atomic::CompareExchange => {
                let members = vec![ty, self.writer.scalar(Scalar::Bool)];
                let pair = self.writer.llvm.named_struct("", members);
                let outcome = self.push(llvm::Op::CompareExchange, pair, &[place, operands[2], value]);
                return self.push(llvm::Op::Extract(0), ty, &[outcome]);
            }
            Atomic::Sub => {
                value = self.push(llvm::Op::Binary(Binary::Sub), ty, &[zero, value]);
                Modification::Add
            }
            Atomic::Add => Modification::Add,
            Atomic::Exchange | Atomic::Store => Modification::Exchange,
            Atomic::And => Modification::And,
            Atomic::Or | Atomic::Load => Modification::Or,
            Atomic::Xor => Modification::Xor,
            Atomic::Min if scalar.is_signed() => Modification::Min,
            Atomic::Max if scalar.is_signed() => Modification::Max,
            Atomic::Min => Modification::UMin,
            Atomic::Max => Modification::UMax,
        };
        self.push(llvm::Op::Modify(modification), ty, &[place, value])
    }

    fn element_pointer(&mut self, pointer: ir::Value) -> Result<Value> {
        let mut operands = SmallVec::<[Value; 4]>::new();
        let mut root = pointer;
        while let Some((op, steps)) = self.function.definition(root) {
            root = steps[0];
            let count = self
                .module
                .part_count(self.module.types.pointee(self.module.type_of(self.function, root)));
            operands.push(match op {
                Op::Member(index) => self.writer.llvm.integer(32, index),
                // Going past the end is undefined, and the validator refuses it where it can see that.
                _ if self.module.as_number(steps[1]).is_some()
                    && self.module.as_u32(steps[1]).is_none_or(|it| Some(it) >= count) =>
                {
                    self.writer.llvm.integer(32, 0u32)
                }
                _ => self.value(steps[1])?,
            });
        }
        let root = self.value(root)?;
        operands.extend([self.writer.llvm.integer(32, 0u32), root]);
        operands.reverse();
        let whole = self.writer.llvm.type_of(&self.body, root);
        let TypeData::Pointer(_, space) = self.writer.llvm.types[whole] else {
            return Err(Diagnostic::internal(Span::NONE, "an element of what is not in memory"));
        };
        let element = self.ty(self.module.types.pointee(self.module.type_of(self.function, pointer)));
        let ty = self.writer.llvm.pointer(element, space);
        Ok(self.push(llvm::Op::ElementPointer, ty, &operands))
    }

    pub(super) fn place(&mut self, op: llvm::Op, ty: Type, operands: &[Value]) -> llvm::Inst {
        let data = llvm::InstData {
            op,
            ty,
            operands: SmallVec::from_slice(operands),
            blocks: SmallVec::new(),
            is_precise: self.is_precise,
            attachment: None,
        };
        let inst = self.body.insts.push(data);
        match self.current {
            Some(block) => self.body.blocks[block].push(inst),
            None => self.prologue.push(inst),
        }
        if let Some(trace) = &mut self.trace
            && self.current.is_some()
        {
            trace.spans[inst] = trace.span;
        }
        inst
    }

    pub(super) fn push(&mut self, op: llvm::Op, ty: Type, operands: &[Value]) -> Value {
        Value::Inst(self.place(op, ty, operands))
    }

    /// Puts what `fill` writes at the start of the function.
    fn in_prologue<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> T {
        let current = self.current.take();
        let result = fill(self);
        self.current = current;
        result
    }

    fn allocate(&mut self, held: Type) -> Value {
        let pointer = self.writer.llvm.pointer(held, AddressSpace::Thread);
        let one = self.writer.llvm.integer(32, 1u32);
        self.in_prologue(|this| this.push(llvm::Op::Alloca, pointer, &[one]))
    }

    pub(super) fn ty(&mut self, ty: ir::Type) -> Type {
        let module = self.module;
        match module.types.get(ty) {
            ir::TypeData::Scalar(scalar) => self.writer.scalar(scalar),
            ir::TypeData::Array { element, .. } => {
                let element = self.ty(element);
                self.writer
                    .llvm
                    .types
                    .intern(TypeData::Array(element, module.part_count(ty).unwrap_or(0)))
            }
            ir::TypeData::Struct(_) if let Some(&known) = self.structs.get(&ty) => known,
            ir::TypeData::Struct(handle) => {
                let data = &module.types.structs[handle];
                let members = data.members.iter().map(|member| self.ty(member.ty)).collect();
                let name = self.writer.llvm.free_struct_name(format!("struct.{}", data.name));
                *self.structs.entry(ty).or_insert(self.writer.llvm.named_struct(name, members))
            }
            _ => self.writer.llvm.void(),
        }
    }

    pub(super) fn local_type(&self, local: Local) -> ir::Type {
        self.module.types.pointee(self.function.locals[local].ty)
    }

    /// What a scalar local `holds`, or zero if nothing has been stored to it.
    pub(super) fn local_value(&mut self, local: Local, holds: Option<Value>) -> Value {
        holds.unwrap_or_else(|| {
            let ty = self.ty(self.local_type(local));
            self.writer.llvm.number(ty, 0)
        })
    }

    pub(super) fn value(&mut self, value: ir::Value) -> Result<Value> {
        let missing = || Diagnostic::unsupported(Span::NONE, "this use of a value in DXIL");
        Ok(match value {
            ir::Value::Inst(inst) => self.results[inst].ok_or_else(missing)?,
            ir::Value::Const(constant) => self.constant(constant),
            ir::Value::Global(global) if let Some(known) = self.globals[global] => known,
            ir::Value::Global(global) => {
                let address = self.global(global)?;
                *self.globals[global].insert(address)
            }
            ir::Value::Local(local) if self.local_type(local).is_scalar() => return Err(missing()),
            ir::Value::Local(local) if let Some(known) = self.locals[local] => known,
            ir::Value::Local(local) => {
                let held = self.ty(self.local_type(local));
                let address = self.allocate(held);
                self.in_prologue(|this| this.note(local, Some(address)));
                *self.locals[local].insert(address)
            }
            ir::Value::Parameter(_) => return Err(missing()),
        })
    }

    fn constant(&mut self, constant: ir::Const) -> Value {
        if let Some(known) = self.constants[constant] {
            return known;
        }
        let data = &self.module[constant];
        let ty = self.ty(data.ty);
        let value = match &data.kind {
            ir::ConstKind::Number(number) => self.writer.llvm.number(ty, number.bits()),
            ir::ConstKind::Composite(parts) => {
                let parts = parts.iter().map(|&part| self.constant(part)).collect();
                self.writer.llvm.constant(ty, ConstKind::Aggregate(parts))
            }
            _ => self.writer.llvm.constant(ty, ConstKind::Zero),
        };
        *self.constants[constant].insert(value)
    }

    fn global(&mut self, global: Global) -> Result<Value> {
        let data = &self.module.globals[global];
        let pointer = self.module.pointer_of(global);
        let held = self.ty(pointer.pointee);
        let space = match (pointer.space, self.stage()) {
            (Space::TaskPayloadWorkgroupEXT, Stage::Mesh) => {
                let ty = self.writer.llvm.pointer(held, AddressSpace::Thread);
                return self.in_prologue(|this| this.call(Operation::GetMeshPayload, Some(ty), &[]));
            }
            (Space::TaskPayloadWorkgroupEXT, _) => {
                self.entry.payload = self.writer.llvm.size(held);
                AddressSpace::Group
            }
            (Space::Workgroup, stage) if stage.has_workgroups() => AddressSpace::Group,
            (Space::Workgroup, stage) => {
                return Err(Diagnostic::error(
                    data.span,
                    format!("a {} shader has no memory of a workgroup", stage.name()),
                ));
            }
            (Space::Private, _) => AddressSpace::Thread,
            (space, _) if is_payload(space) => return Ok(self.allocate(held)),
            _ => return Err(Diagnostic::unsupported(data.span, "this kind of variable in DXIL")),
        };
        let is_break_condition = data.name == BREAK_CONDITION && data.span == Span::NONE;
        if is_break_condition && let Some(shared) = self.writer.break_condition {
            return Ok(Value::Variable(shared));
        }
        let initializer = match data.initializer {
            Some(constant) => self.constant(constant),
            None => self.writer.llvm.constant(held, ConstKind::Undefined),
        };
        let llvm = &mut self.writer.llvm;
        let name = if is_break_condition {
            BREAK_CONDITION.into()
        } else {
            format!("g.{}.{}", llvm.variables.len(), data.name.replace('\0', ""))
        };
        let variable = llvm.add_variable(name, held, space);
        llvm.variables[variable].initializer = Some(initializer);
        llvm.variables[variable].is_internal = space == AddressSpace::Thread;
        llvm.variables[variable].is_constant = data.access == Access::READ_ONLY && space == AddressSpace::Thread;
        if space == AddressSpace::Group {
            self.entry.group_memory = self.entry.group_memory.saturating_add(llvm.size(held));
        }
        if is_break_condition {
            self.writer.break_condition = Some(variable);
        }
        Ok(Value::Variable(variable))
    }
}
