//! Reads and writes places.

use base::{Diagnostic, Result, limits};
use ir::{ImageOp, ImageOperands, Lanes, Op, Operands, Value};
use smallvec::SmallVec;

use super::Place;
use super::convert::{extract_bits, insert_bits, take_part, transpose};
use crate::{Expr, Lowerer, Shape, Type};

impl Lowerer<'_> {
    /// The value in a place.
    pub fn load(&mut self, place: &Place) -> Result<Value> {
        Ok(match *place {
            Place::Value(value) => value,
            Place::Pointer(pointer) if self.is_hollow(self.b.pointee(pointer)) => self.b.zero(self.b.pointee(pointer)),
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
            Place::Lanes(ref whole, lanes) => {
                let whole = self.load(whole)?;
                self.b.swizzle(whole, lanes)
            }
            Place::Part(ref whole, index) => {
                let whole = self.load(whole)?;
                self.b.extract_at(whole, index)
            }
            Place::Scattered(ref scalars) => {
                let lanes = scalars.iter().map(|scalar| self.load(scalar)).collect::<Result<Operands>>()?;
                self.b
                    .construct(self.b.type_of(lanes[0]).with_lanes(lanes.len() as u32), &lanes)
            }
            Place::Bits(ref unit, ty, index) => {
                let unit = self.load(unit)?;
                extract_bits(&mut self.b, self.types, unit, &self.types.fields(ty)[index as usize])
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
            Place::Mirrored(ref inner) => {
                let value = self.load(inner)?;
                self.mirror(value)
            }
            Place::Transposed(ref stored) => {
                let value = self.load(stored)?;
                transpose(&mut self.b, value)
            }
            Place::Across(_, matrix, _) => {
                let lanes = self.all_lanes(place, matrix)?;
                self.load(&lanes)?
            }
        })
    }

    /// A `ty` from the place of each of its parts.
    fn load_parts(
        &mut self,
        lowered: ir::Type,
        ty: Type,
        mut part: impl FnMut(&mut Self, u32) -> Result<Place>,
    ) -> Result<Value> {
        if matches!(self.b.module.types.get(lowered), ir::TypeData::Array { length: None, .. }) {
            return Err(Diagnostic::error(self.b.span, "an array without a length cannot be copied"));
        }
        limits::EXPANDED_PARTS.check(self.types.summary(ty).weight, self.b.span)?;
        let mut parts = Operands::new();
        for index in 0..self.types.part_count(ty).unwrap_or(1) {
            let place = part(self, index)?;
            parts.push(self.load(&place)?);
        }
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

    /// Writes `value`, which has the place's type, to a place.
    pub fn store(&mut self, place: &Place, value: Value) -> Result<()> {
        match *place {
            Place::Value(_) | Place::Buffers(..) | Place::Run(..) => {
                Err(Diagnostic::error(self.b.span, "this cannot be assigned to"))
            }
            Place::Pointer(pointer) => self.store_pointer(pointer, value),
            Place::Parts(variable, outer) => {
                let ty = self.variables[variable].ty;
                for index in 0..self.types.part_count(ty).unwrap_or(0) {
                    let place = self.stored_part(variable, index, outer)?;
                    let part = take_part(&mut self.b, self.types, value, ty, index);
                    self.store(&place, part)?;
                }
                Ok(())
            }
            Place::Lanes(ref whole, lanes) => self.store_lanes(whole, lanes, value),
            Place::Part(ref whole, index) => {
                let old = self.load(whole)?;
                let new = self.replace_part(old, index, value);
                self.store(whole, new)
            }
            Place::Scattered(ref scalars) => {
                for (scalar, lane) in scalars.iter().zip(0..) {
                    let lane = self.b.extract(value, lane);
                    self.store(scalar, lane)?;
                }
                Ok(())
            }
            Place::Bits(ref unit, ty, index) => {
                let old = self.load(unit)?;
                let new = insert_bits(&mut self.b, old, &self.types.fields(ty)[index as usize], value);
                self.store(unit, new)
            }
            Place::Texel(ref image, coordinate, ty) => {
                let (image, kind) = self.image(image)?;
                let count = self.types.summary(ty).leaves.clamp(1, 4) as u32;
                let lanes = self.convert(value, ty, Type::vector(kind.scalar, count))?;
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
            Place::Transposed(ref stored) => {
                let value = transpose(&mut self.b, value);
                self.store(stored, value)
            }
            Place::Across(_, matrix, _) => {
                let lanes = self.all_lanes(place, matrix)?;
                self.store(&lanes, value)
            }
        }
    }

    /// The lanes of `place`, which holds one vector of a `matrix`.
    fn all_lanes(&mut self, place: &Place, matrix: Type) -> Result<Place> {
        let vector = self.types.part(matrix, 0);
        self.scatter(place, vector, Lanes::range(0, vector.shape().count()))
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
            return Err(Diagnostic::unsupported(
                self.b.span,
                "keeping resources of different formats in one variable",
            ));
        }
        if !self.is_hollow(self.b.type_of(value)) {
            self.b.store(pointer, value);
        }
        Ok(())
    }

    /// Whether `ty` is a struct of nothing but such structs, which Mesa can neither load nor store.
    fn is_hollow(&self, ty: ir::Type) -> bool {
        let types = &self.b.module.types;
        types.as_struct(ty).is_some() && !types.contains(ty, |part| types.as_struct(part).is_none())
    }

    /// `whole`, with `part` at `index`.
    fn replace_part(&mut self, whole: Value, index: Value, part: Value) -> Value {
        let ty = self.b.type_of(whole);
        if ty.is_scalar() {
            return part;
        }
        let module = &self.b.module;
        match module.as_u32(index).filter(|&index| Some(index) < module.fixed_part_count(ty)) {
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
                let lane = self.b.number(lane);
                let part = self.b.extract(value, source);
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
            let target = self.b.access(pointer, lane);
            let part = self.b.extract(value, source);
            self.b.store(target, part);
        }
        Ok(())
    }

    /// The pointer to a place, if it has one; for a texel, one that only atomic operations can use.
    pub fn pointer(&mut self, place: &Place) -> Result<Option<Value>> {
        Ok(match *place {
            Place::Pointer(pointer) => Some(pointer),
            Place::Lanes(ref whole, lanes) if lanes.count() == 1 => self.pointer(whole)?.map(|whole| {
                if self.b.pointee(whole).is_scalar() {
                    whole
                } else {
                    self.b.access(whole, lanes.get(0))
                }
            }),
            Place::Texel(ref image, coordinate, Type::Numeric(_, Shape::Scalar | Shape::Vector(1))) => {
                let image = match **image {
                    Place::Pointer(pointer) => pointer,
                    _ => {
                        let image = self.load(image)?;
                        self.b.spill(image)
                    }
                };
                let sample = self.b.number(0u32);
                Some(self.b.op(Op::TexelPointer, &[image, coordinate, sample]))
            }
            _ => None,
        })
    }

    /// Stores `value`, which is a `ty`, to the argument `target`, converting it on the way.
    pub fn assign(&mut self, target: Expr, value: Value, ty: Type) -> Result<()> {
        self.assign_all(&[target], &[value], ty)
    }

    /// Like [`Self::assign`], for several arguments. All are found before any is written, as at a call.
    pub fn assign_all(&mut self, targets: &[Expr], values: &[Value], ty: Type) -> Result<()> {
        let mut places = SmallVec::<[Place; 2]>::new();
        for &target in targets {
            places.push(self.target(target)?);
        }
        for ((place, &target), &value) in places.iter().zip(targets).zip(values) {
            let value = self.convert(value, ty, self.exprs[target].ty)?;
            self.store(place, value)?;
        }
        Ok(())
    }
}
