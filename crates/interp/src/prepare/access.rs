//! Pointers, loads and stores. A pointer that is known stays a constant, so most variables are plain registers.

use std::sync::Arc;

use base::Result;
use ir::{Op, Scalar, Type, Value};

use super::Preparer;
use crate::code::{Element, List, Register, Step};
use crate::shape::Placing;
use crate::{Form, Shape};

/// A pointer, with the shape of what it points to.
pub(super) struct Target {
    pub pointer: Register,
    shape: Arc<Shape>,
    /// Whether it is an address in memory, and not the number of a register.
    is_memory: bool,
}

impl Preparer<'_> {
    pub(super) fn target(&mut self, value: Value) -> Result<Target> {
        let Some(pointer) = self.module.types.as_pointer(self.type_of(value)) else {
            return Err(self.unsupported("an untyped pointer"));
        };
        let placing = Placing::of(pointer);
        let shape = self.shapes.get(pointer.pointee, placing)?;
        Ok(Target { pointer: self.register(value)?, shape, is_memory: placing != Placing::Registers })
    }

    /// The pointer to a member.
    pub(super) fn member(&mut self, whole: &Target, index: u32) -> Result<Register> {
        let offset = whole.shape.fields()[index as usize].offset;
        match self.bits_by_register.get(&whole.pointer) {
            Some(&address) => self.bits(address.wrapping_add(offset)),
            None if offset == 0 => Ok(whole.pointer),
            None => {
                let offset = self.bits(offset)?;
                self.lane(Op::Add, Scalar::U64, &[(whole.pointer, Scalar::U64), (offset, Scalar::U64)])
            }
        }
    }

    /// The pointer to an element. Unless its index is known to be in bounds, a step checks that.
    pub(super) fn element(&mut self, whole: &Target, index: Value) -> Result<Register> {
        let Form::Array { count, stride, .. } = whole.shape.form else {
            return Err(self.unsupported("an index into this type"));
        };
        let known = self
            .module
            .as_u32(index)
            .filter(|&index| count.is_some_and(|count| index < count));
        if let Some((&address, index)) = self.bits_by_register.get(&whole.pointer).zip(known) {
            return self.bits(address.wrapping_add(stride.wrapping_mul(index.into())));
        }
        let scalar = self.scalar_of(index);
        let index = self.register(index)?;
        let to = self.allocate(1)?;
        self.emit(Step::Element(Element { pointer: whole.pointer, index, scalar, count, stride, to }));
        Ok(to)
    }

    pub(super) fn array_length(&mut self, array: &Target) -> Result<Register> {
        let (_, stride) = array
            .shape
            .tail()
            .ok_or_else(|| self.unsupported("the length of an array of resources"))?;
        let to = self.allocate(1)?;
        self.emit(Step::ArrayLength { pointer: array.pointer, stride, to });
        Ok(to)
    }

    /// Emits the cheapest step that loads a `ty`, if any is needed, and returns the registers that hold it.
    pub(super) fn load(&mut self, source: &Target, ty: Type) -> Result<List> {
        let count = self.shape(ty)?.size as usize;
        let pointer = source.pointer;
        let variable = self.variable_of(source);
        if let Some(from) = variable
            && let Some(held) = (from..from + count).map(|scalar| self.held.get(&scalar).copied()).collect()
        {
            return Ok(held);
        }
        let (to, list) = self.fresh(ty)?;
        match variable {
            Some(from) => {
                self.emit(Step::Read { from, count, to });
                self.note_held(from, &list);
            }
            None if source.is_memory => self.emit(Step::Load { pointer, parts: self.parts(source)?, to }),
            None => self.emit(Step::Gather { pointer, count, to }),
        }
        Ok(list)
    }

    pub(super) fn store(&mut self, target: &Target, from: List) -> Result<()> {
        self.spend(from.len() as u64)?;
        let pointer = target.pointer;
        match self.variable_of(target) {
            Some(to) => {
                self.note_held(to, &from);
                self.emit(Step::Assign { from, to });
            }
            None if target.is_memory => self.emit(Step::Store { pointer, parts: self.parts(target)?, from }),
            None => self.emit(Step::Scatter { pointer, from }),
        }
        Ok(())
    }

    /// The first register of what `target` points to, if that is a known part of a variable.
    fn variable_of(&self, target: &Target) -> Option<Register> {
        let address = self.bits_by_register.get(&target.pointer)?;
        (!target.is_memory).then_some(*address as Register)
    }

    fn note_held(&mut self, variable: Register, values: &[Register]) {
        // A long array is not worth following.
        if values.len() > 16 {
            return self.forget_held();
        }
        self.held.extend((variable..).zip(values.iter().copied()));
    }

    pub(super) fn forget_held(&mut self) {
        self.held = Default::default();
    }

    /// The offset and the type of each scalar behind a pointer into memory.
    fn parts(&self, target: &Target) -> Result<Box<[(u64, Scalar)]>> {
        if target.shape.tail().is_some() {
            return Err(self.unsupported("a copy of an array that is sized at run time"));
        }
        let mut parts = Vec::new();
        target.shape.walk(0, 0, &mut |offset, scalar| parts.push((offset, scalar)));
        Ok(parts.into())
    }

    /// Puts a vector in a variable of its own, to be indexed like any other. Gives the whole, and the lane.
    pub(super) fn spill(&mut self, vector: Value, index: Value) -> Result<(Target, Target)> {
        let ty = self.type_of(vector);
        let from = self.list(vector)?;
        let (to, _) = self.fresh(ty)?;
        self.emit(Step::Copy { from, to });
        let whole = Target { pointer: self.bits(to as u64)?, shape: self.shape(ty)?, is_memory: false };
        let pointer = self.element(&whole, index)?;
        let shape = self.shape(ty.with_lanes(1))?;
        Ok((whole, Target { pointer, shape, is_memory: false }))
    }

    pub(super) fn compare_pointers(&mut self, op: Op, result: Scalar, operands: &[Value]) -> Result<Register> {
        let &[left, right] = operands else { return Err(self.unsupported("this comparison of pointers")) };
        let operands = [self.target(left)?, self.target(right)?].map(|target| (target.pointer, Scalar::I64));
        self.lane(op, result, &operands)
    }

    /// How many elements lie between two pointers. The stride is that of the array that one of them was taken from.
    pub(super) fn pointer_difference(&mut self, ty: Type, operands: &[Value]) -> Result<Register> {
        let function = self.function;
        let array_of = |&pointer| match function.definition(pointer) {
            Some((Op::Element, &[array, _])) => Some(array),
            _ => None,
        };
        let array = match operands.iter().find_map(array_of) {
            Some(array) => Some(self.target(array)?),
            None => None,
        };
        let form = array.as_ref().map(|array| &array.shape.form);
        let (Some(&Form::Array { stride, .. }), Some(result)) = (form, ty.scalar()) else {
            return Err(self.unsupported("the difference of pointers whose array is not known"));
        };
        let bytes = self.compare_pointers(Op::Sub, Scalar::I64, operands)?;
        let stride = self.bits(stride)?;
        self.lane(Op::Div, result, &[(bytes, Scalar::I64), (stride, Scalar::I64)])
    }

    pub(super) fn check_atomic(&self, target: &Target) -> Result<()> {
        if target.is_memory {
            Ok(())
        } else {
            Err(self.unsupported("an atomic operation on a private variable"))
        }
    }
}
