//! Expressions as places, which are found once and then read, written, or both.

use base::{Diagnostic, Result, limits};
use ir::{ImageOp, ImageOperands, Lanes, Op, Operands, Value};

use super::Lowerer;
use crate::{Expr, ExprKind, Shape, Storage, Type, UpdateForm, Variable};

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
}

impl Lowerer<'_> {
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

    /// The variable under a chain of assignments to it.
    fn unassigned(&self, expr: Expr) -> Expr {
        match self.exprs[expr].kind {
            ExprKind::Assign(target, _) | ExprKind::Update { target, .. } => self.unassigned(target),
            _ => expr,
        }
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
                let (place, index) = (self.place(whole)?, self.value(index)?);
                self.element(place, exprs[whole].ty, index)?
            }
            ExprKind::Swizzle(whole, lanes) => match self.place(whole)? {
                Place::Lanes(inner, first) => Place::Lanes(inner, lanes.iter().map(|lane| first.get(lane)).collect()),
                place if lanes.count() == 1 => self.element_at(place, exprs[whole].ty, lanes.get(0))?,
                place => Place::Lanes(Box::new(place), lanes),
            },
            ExprKind::MatrixSwizzle(whole, vectors, lanes) => {
                let (place, ty) = (self.place(whole)?, exprs[whole].ty);
                let scalar = |(vector, lane)| {
                    let vector = self.element_at(place.clone(), ty, vector)?;
                    self.element_at(vector, self.types.part(ty, 0), lane)
                };
                let mut scalars = vectors.iter().zip(lanes.iter()).map(scalar).collect::<Result<Vec<_>>>()?;
                if scalars.len() == 1 { scalars.remove(0) } else { Place::Scattered(scalars) }
            }
            ExprKind::Dereference(pointer) => Place::Pointer(self.value(pointer)?),
            ExprKind::Texel(image, at) => Place::Texel(Box::new(self.place(image)?), self.value(at)?, exprs[expr].ty),
            ExprKind::Comma(first, last) => self.effect(first).and_then(|()| self.place(last))?,
            ExprKind::Assign(target, _)
            | ExprKind::Update { target, form: UpdateForm::Prefix | UpdateForm::Compound, .. }
                if self.is_assigned =>
            {
                self.value(expr)?;
                self.place(self.unassigned(target))?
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
            Storage::Parts(_) | Storage::Interleaved(_) => Place::Parts(variable, outer),
            Storage::Local | Storage::Parameter(_) => match &self.program.places[variable] {
                Some(place) => place.clone(),
                None => {
                    let ty = self.lower_type(data.ty);
                    Place::Pointer(self.allocate(variable, ty))
                }
            },
        })
    }

    /// `variable`, seen as a `ty`.
    fn variable_as(&mut self, variable: Variable, outer: Option<Value>, ty: Type) -> Result<Place> {
        let (place, stored) = (self.variable(variable, outer)?, self.variables[variable].ty);
        let is_alike = self.types.summary(ty).holds_objects || self.lower_type(stored) == self.lower_type(ty);
        Ok(if is_alike { place } else { Place::Converted(Box::new(place), stored, ty) })
    }

    fn stored_part(&mut self, variable: Variable, index: u32, outer: Option<Value>) -> Result<Place> {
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
        Ok(if field.bits.is_some() { Place::Bits(Box::new(member), ty, index) } else { member })
    }

    fn element_at(&mut self, place: Place, ty: Type, index: u32) -> Result<Place> {
        let index = self.b.number(index as i32);
        self.element(place, ty, index)
    }

    fn element(&mut self, place: Place, ty: Type, index: Value) -> Result<Place> {
        let count = self.types.part_count(ty);
        let known = self.b.module.as_u32(index).filter(|&index| Some(index) < count);
        Ok(match (place, known) {
            (Place::Parts(variable, outer), Some(index)) => self.stored_part(variable, index, outer)?,
            (Place::Parts(variable, _), _) if let Storage::Interleaved(element) = self.variables[variable].storage => {
                self.variable_as(element, Some(index), self.types.part(ty, 0))?
            }
            (Place::Run(all, first, ty), _) => self.advance(all, first, self.types.part(ty, 0), index)?,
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
        let (index, stride) =
            (self.b.convert(index, ir::Scalar::U32), self.b.number(self.types.summary(ty).leaves as u32));
        let offset = self.b.op(Op::Mul, &[index, stride]);
        let at = self.b.op(Op::Add, &[first, offset]);
        let at = if diverges { self.b.op(Op::NonUniform, &[at]) } else { at };
        if self.types.as_array(ty).is_some() {
            return Ok(Place::Run(all, at, ty));
        }
        let whole = self.variable(all, None)?;
        self.element(whole, self.variables[all].ty, at)
    }

    pub fn load(&mut self, place: &Place) -> Result<Value> {
        Ok(match *place {
            Place::Value(value) => value,
            Place::Pointer(pointer) => self.b.load(pointer),
            Place::Buffers(pointer, ty) if self.types.as_array(ty).is_none() => pointer,
            Place::Buffers(_, ty) | Place::Run(.., ty) => {
                let lowered = self.lower_type(ty);
                self.load_parts(lowered, ty, |this, index| this.element_at(place.clone(), ty, index))?
            }
            Place::Parts(variable, outer) => {
                let ty = self.variables[variable].ty;
                let lowered = self.lower_type(ty);
                self.load_parts(lowered, ty, |this, index| this.stored_part(variable, index, outer))?
            }
            Place::Lanes(ref whole, lanes) => self.load(whole).map(|whole| self.b.swizzle(whole, lanes))?,
            Place::Part(ref whole, index) => self.load(whole).map(|whole| self.b.extract_at(whole, index))?,
            Place::Scattered(ref scalars) => {
                let lanes = scalars.iter().map(|scalar| self.load(scalar)).collect::<Result<Operands>>()?;
                self.b.construct(self.b.type_of(lanes[0]).with_lanes(lanes.len() as u32), &lanes)
            }
            Place::Bits(ref unit, ty, index) => {
                let unit = self.load(unit)?;
                self.extract_bits(unit, &self.types.fields(ty)[index as usize])
            }
            Place::Texel(ref image, coordinate, ty) => {
                let (image, kind) = self.image(image)?;
                let zero = self.b.number(0);
                let lod = (!kind.storage && !kind.multisampled && kind.dim != ir::Dim::Buffer).then_some(zero);
                let sample = kind.multisampled.then_some(zero);
                let operands = ImageOperands { coordinate: Some(coordinate), lod, sample, ..Default::default() };
                let texel = self.b.image(ImageOp::Read, image, &operands);
                self.convert(texel, Type::vector(kind.scalar, 4), ty)?
            }
            Place::Converted(ref inner, stored, seen) => {
                let value = self.load(inner)?;
                self.convert(value, stored, seen)?
            }
            Place::Mirrored(ref inner) => self.load(inner).map(|value| self.mirror(value))?,
        })
    }

    fn load_parts(
        &mut self,
        lowered: ir::Type,
        ty: Type,
        mut part: impl FnMut(&mut Self, u32) -> Result<Place>,
    ) -> Result<Value> {
        if matches!(self.b.module.types.get(lowered), ir::TypeData::Array { length: None, .. }) {
            return Err(Diagnostic::error(self.b.span, "an array without a length cannot be copied"));
        }
        limits::EXPANDED_PARTS.check(self.types.summary(ty).leaves, self.b.span)?;
        let parts =
            (0..self.types.part_count(ty).unwrap_or(1)).map(|index| part(self, index).and_then(|it| self.load(&it)));
        let parts = parts.collect::<Result<Operands>>()?;
        Ok(self.assemble(ty, &parts))
    }

    /// The image in a place that holds one, with or without a sampler.
    pub fn image(&mut self, place: &Place) -> Result<(Value, ir::ImageType)> {
        let value = self.load(place)?;
        match self.b.module.types.get(self.b.type_of(value)) {
            ir::TypeData::Image(kind) => Ok((value, kind)),
            ir::TypeData::Combined(kind) => Ok((self.b.op(Op::ImageOf, &[value]), kind)),
            _ => Err(Diagnostic::internal(self.b.span, "an image is expected")),
        }
    }

    pub fn store(&mut self, place: &Place, value: Value) -> Result<()> {
        match *place {
            Place::Value(_) | Place::Buffers(..) | Place::Run(..) => {
                Err(Diagnostic::error(self.b.span, "this cannot be assigned to"))
            }
            Place::Pointer(pointer) => self.store_pointer(pointer, value),
            Place::Parts(variable, outer) => {
                let ty = self.variables[variable].ty;
                (0..self.types.part_count(ty).unwrap_or(0)).try_for_each(|index| {
                    let (place, part) = (self.stored_part(variable, index, outer)?, self.part(value, ty, index));
                    self.store(&place, part)
                })
            }
            Place::Lanes(ref whole, lanes) => self.store_lanes(whole, lanes, value),
            Place::Part(ref whole, index) => {
                let old = self.load(whole)?;
                let new = self.replace_part(old, index, value);
                self.store(whole, new)
            }
            Place::Scattered(ref scalars) => scalars.iter().zip(0..).try_for_each(|(scalar, lane)| {
                let lane = self.b.extract(value, lane);
                self.store(scalar, lane)
            }),
            Place::Bits(ref unit, ty, index) => {
                let old = self.load(unit)?;
                let new = self.insert_bits(old, &self.types.fields(ty)[index as usize], value);
                self.store(unit, new)
            }
            Place::Texel(ref image, coordinate, ty) => {
                let (image, kind) = self.image(image)?;
                let lanes = self.convert(
                    value,
                    ty,
                    Type::vector(kind.scalar, self.types.summary(ty).leaves.clamp(1, 4) as u32),
                )?;
                let texel = Some(self.widen_texel(lanes));
                let sample = kind.multisampled.then(|| self.b.number(0));
                let operands = ImageOperands { coordinate: Some(coordinate), texel, sample, ..Default::default() };
                self.b.image(ImageOp::Write, image, &operands);
                Ok(())
            }
            Place::Converted(ref inner, stored, seen) => {
                let value = self.convert(value, seen, stored)?;
                self.store(inner, value)
            }
            Place::Mirrored(ref inner) => {
                let value = self.mirror(value);
                self.store(inner, value)
            }
        }
    }

    /// Like [`ir::Builder::texel`], but not folded, so that the padding of a constant stays apart too.
    fn widen_texel(&mut self, lanes: Value) -> Value {
        let ty = self.b.type_of(lanes);
        if ty.lanes() == 4 {
            return lanes;
        }
        let padding = self.b.module.undefined(ty.with_lanes(4 - ty.lanes()));
        self.b.push(Op::Construct, ty.with_lanes(4), &[lanes, padding.into()]).into()
    }

    fn mirror(&mut self, vector: Value) -> Value {
        let lane = self.b.extract(vector, 1);
        let negated = self.b.op(Op::Negate, &[lane]);
        self.b.op(Op::Insert(1), &[vector, negated])
    }

    pub(super) fn store_pointer(&mut self, pointer: Value, value: Value) -> Result<()> {
        if self.b.pointee(pointer) != self.b.type_of(value) {
            return Err(Diagnostic::unsupported(self.b.span, "keeping resources of different formats in one variable"));
        }
        self.b.store(pointer, value);
        Ok(())
    }

    fn replace_part(&mut self, whole: Value, index: Value, part: Value) -> Value {
        let ty = self.b.type_of(whole);
        match self.b.module.as_u32(index).filter(|&index| Some(index) < self.b.module.fixed_part_count(ty)) {
            _ if ty.is_scalar() => part,
            Some(index) => self.b.op(Op::Insert(index), &[whole, part]),
            None if ty.is_vector() => self.b.op(Op::InsertLane, &[whole, part, index]),
            None => {
                let copy = self.b.spill(whole);
                let element = self.b.element(copy, index);
                self.b.store(element, part);
                self.b.load(copy)
            }
        }
    }

    /// In memory the other lanes are left alone, since another invocation may be writing them.
    fn store_lanes(&mut self, whole: &Place, lanes: Lanes, value: Value) -> Result<()> {
        let Place::Pointer(pointer) = *whole else {
            let mut vector = self.load(whole)?;
            for (lane, source) in lanes.iter().zip(0..) {
                let (lane, part) = (self.b.number(lane), self.b.extract(value, source));
                vector = self.replace_part(vector, lane, part);
            }
            return self.store(whole, vector);
        };
        if self.b.pointee(pointer).lanes() == lanes.count() {
            let source = |lane| lanes.iter().position(|it| it == lane).unwrap_or(0) as u32;
            let value = self.b.swizzle(value, (0..lanes.count()).map(source).collect());
            return self.store_pointer(pointer, value);
        }
        for (lane, source) in lanes.iter().zip(0..) {
            let (target, part) = (self.b.access(pointer, lane), self.b.extract(value, source));
            self.b.store(target, part);
        }
        Ok(())
    }

    /// The pointer to a place, if it has one; for a texel, one that only atomic operations can use.
    pub fn pointer(&mut self, place: &Place) -> Result<Option<Value>> {
        Ok(match *place {
            Place::Pointer(pointer) => Some(pointer),
            Place::Lanes(ref whole, lanes) if lanes.count() == 1 => self.pointer(whole)?.map(|whole| {
                if self.b.pointee(whole).is_scalar() { whole } else { self.b.access(whole, lanes.get(0)) }
            }),
            Place::Texel(ref image, coordinate, Type::Numeric(_, Shape::Scalar | Shape::Vector(1))) => {
                let image = match **image {
                    Place::Pointer(pointer) => pointer,
                    _ => self.load(image).map(|image| self.b.spill(image))?,
                };
                let sample = self.b.number(0u32);
                Some(self.b.op(Op::TexelPointer, &[image, coordinate, sample]))
            }
            _ => None,
        })
    }

    /// Stores `value`, which is a `ty`, to the argument `target`, converting it on the way.
    pub fn assign(&mut self, target: Expr, value: Value, ty: Type) -> Result<()> {
        let (place, value) = (self.target(target)?, self.convert(value, ty, self.exprs[target].ty)?);
        self.store(&place, value)
    }
}
