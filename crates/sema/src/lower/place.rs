//! Expressions as places, which are found once and then read, written, or both.

use base::{Diagnostic, Result};
use ir::{Lanes, Op, Value};

use super::assignment::{lower_assignment, lower_update};
use crate::{Expr, ExprKind, Lowerer, Storage, Type, UpdateForm, Variable};

/// Where a value is, or how to get at one that is not kept as the language shows it.
#[derive(Clone, Debug)]
pub enum Place {
    /// Only to be read.
    Value(Value),
    Pointer(Value),
    /// The pointer to a buffer or to an array of them, which is this type.
    Buffers(Value, Type),
    /// A variable that is stored in parts, and the index into the arrays under it if it is interleaved.
    Parts(Variable, Option<Value>),
    /// Part of a [`Storage::Linear`]: the one array, the index in it of the first element, and the type seen there.
    Run(Variable, Value, Type),
    Lanes(Box<Place>, Lanes),
    /// A part of something that can only be read and written whole.
    Part(Box<Place>, Value),
    /// Scalars that together are a vector.
    Scattered(Vec<Place>),
    /// The member that holds a bit-field, the struct, and the number of the field.
    Bits(Box<Place>, Type, u32),
    /// An image, a coordinate, and the type of the texel.
    Texel(Box<Place>, Value, Type),
    /// Something of the first type, seen as the second.
    Converted(Box<Place>, Type, Type),
    /// A vector that is stored with its second lane negated.
    Mirrored(Box<Place>),
    /// A matrix, or arrays of them, that is [kept transposed](crate::Field::is_transposed).
    Transposed(Box<Place>),
    /// One vector of such a matrix: the place, the matrix as it is seen, and the index.
    Across(Box<Place>, Type, Value),
}

impl Lowerer<'_> {
    /// Finds the place that `expr` names, evaluating its indices. What names none gives a [`Place::Value`].
    pub fn place(&mut self, expr: Expr) -> Result<Place> {
        self.within(expr, |this| this.locate(expr))
    }

    /// Like [`Self::place`], for one that will be written, which an assignment or a conversion may then be too.
    pub fn target(&mut self, expr: Expr) -> Result<Place> {
        let outer = std::mem::replace(&mut self.is_assigned, true);
        let place = self.place(expr);
        self.is_assigned = outer;
        place
    }

    fn locate(&mut self, expr: Expr) -> Result<Place> {
        let exprs = self.exprs;
        Ok(match exprs[expr].kind {
            ExprKind::Variable(variable) => self.variable(variable, None)?,
            ExprKind::Field(whole, index) => {
                let place = self.place(whole)?;
                self.field(place, exprs[whole].ty, index)?
            }
            ExprKind::Index(whole, index) => {
                let place = self.place(whole)?;
                let index = self.value(index)?;
                self.element(place, exprs[whole].ty, index)?
            }
            ExprKind::Swizzle(whole, lanes) => match self.place(whole)? {
                Place::Lanes(inner, first) => Place::Lanes(inner, lanes.iter().map(|lane| first.get(lane)).collect()),
                place if lanes.count() == 1 => self.element_at(place, exprs[whole].ty, lanes.get(0))?,
                place @ Place::Across(..) => self.scatter(&place, exprs[whole].ty, lanes)?,
                place => Place::Lanes(Box::new(place), lanes),
            },
            ExprKind::MatrixSwizzle(whole, vectors, lanes) => {
                let place = self.place(whole)?;
                let ty = exprs[whole].ty;
                let mut scalars = Vec::new();
                for (vector, lane) in vectors.iter().zip(lanes.iter()) {
                    let vector = self.element_at(place.clone(), ty, vector)?;
                    scalars.push(self.element_at(vector, self.types.part(ty, 0), lane)?);
                }
                if scalars.len() == 1 { scalars.remove(0) } else { Place::Scattered(scalars) }
            }
            ExprKind::Dereference(pointer) => Place::Pointer(self.value(pointer)?),
            ExprKind::Texel(image, at) => Place::Texel(Box::new(self.place(image)?), self.value(at)?, exprs[expr].ty),
            ExprKind::Comma(first, last) => {
                self.effect(first)?;
                self.place(last)?
            }
            ExprKind::Assign(target, value) if self.is_assigned => lower_assignment(self, target, value)?.place,
            ExprKind::Update { target, value, form } if self.is_assigned && form != UpdateForm::Postfix => {
                lower_update(self, target, value, form)?.place
            }
            ExprKind::Convert(operand) if self.is_assigned && exprs[operand].ty != exprs[expr].ty => {
                Place::Converted(Box::new(self.place(operand)?), exprs[operand].ty, exprs[expr].ty)
            }
            _ => Place::Value(self.value(expr)?),
        })
    }

    fn variable(&mut self, variable: Variable, outer: Option<Value>) -> Result<Place> {
        let data = &self.variables[variable];
        let mut global = |global: ir::Global| outer.map_or(global.into(), |index| self.b.element(global.into(), index));
        Ok(match data.storage {
            Storage::Global(handle) => Place::Pointer(global(handle)),
            Storage::Member(handle, index) => {
                let whole = global(handle);
                Place::Pointer(self.b.access(whole, index))
            }
            Storage::Buffer(handle) => Place::Buffers(handle.into(), data.ty),
            Storage::Constant(constant) => Place::Value(constant.into()),
            Storage::Linear(all) => Place::Run(all, self.b.number(0u32), data.ty),
            Storage::Converted(stored) => self.variable_as(stored, outer, data.ty)?,
            Storage::Mirrored(stored) => Place::Mirrored(Box::new(self.variable(stored, outer)?)),
            Storage::Transposed(stored) => Place::Transposed(Box::new(self.variable(stored, outer)?)),
            Storage::Parts(_) | Storage::Interleaved(_) => Place::Parts(variable, outer),
            Storage::Local | Storage::Parameter(_) => match &self.program.places[variable] {
                Some((place, home)) if *home == self.program.current => place.clone(),
                // A method of a struct that is declared in a function can name that function's variables.
                Some(_) => {
                    let message = format!("`{}` belongs to another function, and cannot be used here", data.name);
                    return Err(Diagnostic::error(self.b.span, message));
                }
                None => {
                    let ty = self.lower_type(data.ty);
                    Place::Pointer(self.allocate(variable, ty))
                }
            },
        })
    }

    /// `variable`, seen as a `ty`.
    fn variable_as(&mut self, variable: Variable, outer: Option<Value>, ty: Type) -> Result<Place> {
        let place = self.variable(variable, outer)?;
        let stored = self.variables[variable].ty;
        let is_alike = self.types.summary(ty).holds_objects || self.lower_type(stored) == self.lower_type(ty);
        Ok(if is_alike { place } else { Place::Converted(Box::new(place), stored, ty) })
    }

    pub(super) fn stored_part(&mut self, variable: Variable, index: u32, outer: Option<Value>) -> Result<Place> {
        let data = &self.variables[variable];
        let ty = self.types.part(data.ty, index);
        match data.storage {
            Storage::Parts(ref parts) => self.variable_as(parts[index as usize], outer, ty),
            Storage::Interleaved(element) => {
                let index = self.b.number(index as i32);
                self.variable_as(element, Some(index), ty)
            }
            _ => self.variable(variable, outer),
        }
    }

    fn field(&mut self, place: Place, ty: Type, index: u32) -> Result<Place> {
        let field = &self.types.fields(ty)[index as usize];
        let member = match place {
            Place::Parts(variable, outer) => return self.stored_part(variable, index, outer),
            Place::Pointer(pointer) => Place::Pointer(self.b.op(Op::Member(field.member), &[pointer])),
            Place::Value(value) => Place::Value(self.b.extract(value, field.member)),
            place => Place::Part(Box::new(place), self.b.number(field.member)),
        };
        if field.is_transposed {
            return Ok(Place::Transposed(Box::new(member)));
        }
        Ok(if field.bits.is_some() {
            Place::Bits(Box::new(member), ty, index)
        } else {
            member
        })
    }

    /// The `lanes` of the vector in `place`, which is a `ty`, each as a place of its own.
    pub(super) fn scatter(&mut self, place: &Place, ty: Type, lanes: Lanes) -> Result<Place> {
        let scalars = lanes.iter().map(|lane| self.element_at(place.clone(), ty, lane));
        Ok(Place::Scattered(scalars.collect::<Result<_>>()?))
    }

    pub(super) fn element_at(&mut self, place: Place, ty: Type, index: u32) -> Result<Place> {
        let index = self.b.number(index as i32);
        self.element(place, ty, index)
    }

    /// The element, vector or lane at `index` of the `ty` in `place`.
    fn element(&mut self, place: Place, ty: Type, index: Value) -> Result<Place> {
        let count = self.types.part_count(ty);
        let known = self.b.module.as_u32(index).filter(|&index| Some(index) < count);
        Ok(match (place, known) {
            (Place::Parts(variable, outer), Some(index)) => self.stored_part(variable, index, outer)?,
            (Place::Parts(variable, _), _) if let Storage::Interleaved(element) = self.variables[variable].storage => {
                self.variable_as(element, Some(index), self.types.part(ty, 0))?
            }
            (Place::Run(all, first, ty), _) => self.advance(all, first, self.types.part(ty, 0), index)?,
            (Place::Transposed(stored), _) if ty.base().is_some() => Place::Across(stored, ty, index),
            (Place::Transposed(stored), _) => Place::Transposed(Box::new(self.element(*stored, ty, index)?)),
            (Place::Across(stored, matrix, vector), _) => {
                let matrix = matrix.with_shape(matrix.shape().transposed());
                let lanes = self.element(*stored, matrix, index)?;
                self.element(lanes, self.types.part(matrix, 0), vector)?
            }
            (place, _) if ty.base().is_some() && count.unwrap_or(1) == 1 => place,
            (Place::Pointer(pointer), _) => Place::Pointer(self.b.element(pointer, index)),
            (Place::Buffers(pointer, ty), _) => Place::Buffers(self.b.element(pointer, index), self.types.part(ty, 0)),
            (Place::Value(value), _) => Place::Value(self.b.extract_at(value, index)),
            (Place::Lanes(inner, lanes), Some(index)) => Place::Lanes(inner, Lanes::range(lanes.get(index), 1)),
            (Place::Scattered(mut scalars), Some(index)) => scalars.swap_remove(index as usize),
            (place, _) => Place::Part(Box::new(place), index),
        })
    }

    /// The `ty` that is `index` of its like after the element `first` of `all`.
    fn advance(&mut self, all: Variable, first: Value, ty: Type, index: Value) -> Result<Place> {
        let is_divergent = |value| matches!(self.b.function.definition(value), Some((Op::NonUniform, _)));
        let diverges = is_divergent(first) || is_divergent(index);
        let index = self.b.convert(index, ir::Scalar::U32);
        let stride = self.b.number(self.types.summary(ty).leaves as u32);
        let offset = self.b.op(Op::Mul, &[index, stride]);
        let at = self.b.op(Op::Add, &[first, offset]);
        let at = if diverges { self.b.op(Op::NonUniform, &[at]) } else { at };
        if self.types.as_array(ty).is_some() {
            return Ok(Place::Run(all, at, ty));
        }
        let whole = self.variable(all, None)?;
        self.element(whole, self.variables[all].ty, at)
    }
}
