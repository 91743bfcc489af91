//! Interned constants: known values, specialization constants, and operations on those.

use std::sync::Arc;

use base::{Arena, HashMap, Name, Span};

use crate::{Module, Number, Op, Scalar, Type, TypeData, Value, fold};

base::handle! {
    pub struct Const;
    pub struct Spec;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConstData {
    pub ty: Type,
    pub kind: ConstKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    Number(Number),
    /// One constant for each lane, column, element or member.
    Composite(Arc<[Const]>),
    /// Never of a scalar, vector or matrix, whose zeros are spelt out.
    Zero,
    Undefined,
    Specialization(Spec),
    /// An operation for which [`fold::is_specializable`] holds, on constants of which one or more is not known.
    /// An [`Op::Raw`] has no operands, and only the device knows its value.
    Operation(Op, Arc<[Const]>),
}

/// A scalar that the application may set when it makes a pipeline.
#[derive(Clone, Debug, PartialEq)]
pub struct Specialization {
    pub id: Option<u32>,
    /// Whether the source gave it no id. WGSL's applications then set it by its name, and cannot by an id.
    pub is_set_by_name: bool,
    pub default: Number,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Constants {
    /// Each constant, and what it is while nothing is specialized.
    table: Arena<Const, (ConstData, Option<Const>)>,
    numbers: HashMap<Number, Const>,
    others: HashMap<ConstData, Const>,
}

impl Default for Constants {
    /// With room for the constants of most shaders.
    fn default() -> Self {
        let (mut table, numbers) = (Arena::default(), HashMap::with_capacity_and_hasher(56, Default::default()));
        table.reserve(64);
        Self { table, numbers, others: HashMap::default() }
    }
}

impl std::ops::Index<Const> for Module {
    type Output = ConstData;

    #[inline]
    fn index(&self, constant: Const) -> &ConstData {
        &self.constants.table[constant].0
    }
}

impl Module {
    /// Every constant, each after those that it is made of.
    pub fn constants(&self) -> impl DoubleEndedIterator<Item = Const> + ExactSizeIterator + use<> {
        self.constants.table.handles()
    }

    /// Makes room for so many more numbers.
    pub fn reserve_numbers(&mut self, count: usize) {
        self.constants.table.reserve(count);
        self.constants.numbers.reserve(count);
    }

    pub fn number(&mut self, number: impl Into<Number>) -> Const {
        let number = number.into();
        match self.constants.numbers.get(&number) {
            Some(&known) => known,
            None => self.add_number(number),
        }
    }

    #[inline(never)]
    fn add_number(&mut self, number: Number) -> Const {
        let data = ConstData { ty: Type::of(number.scalar()), kind: ConstKind::Number(number) };
        let constant = self.constants.table.push((data, None));
        self.constants.numbers.insert(number, constant);
        constant
    }

    pub fn composite(&mut self, ty: Type, parts: &[Const]) -> Const {
        let default = (!parts.iter().all(|&part| self.is_known(part))).then(|| {
            let defaults: Vec<Const> = parts.iter().map(|&part| self.default_of(part)).collect();
            self.composite(ty, &defaults)
        });
        self.intern(ty, ConstKind::Composite(parts.into()), default)
    }

    /// A scalar, vector or matrix with `number`, converted to its scalar type, in every lane.
    pub fn splat(&mut self, ty: Type, number: impl Into<Number>) -> Const {
        let number = number.into();
        let mut constant = self.number(self.types.scalar(ty).map_or(number, |scalar| number.convert(scalar)));
        if ty.scalar().is_none() {
            return self.composite(ty, &[constant]);
        }
        if ty.lanes() > 1 {
            constant = self.composite(ty.with_lanes(ty.lanes()), &[constant; 4][..ty.lanes() as usize]);
        }
        if ty.is_matrix() {
            self.composite(ty, &[constant; 4][..ty.columns() as usize])
        } else {
            constant
        }
    }

    pub fn zero(&mut self, ty: Type) -> Const {
        if ty.scalar().is_some() {
            self.splat(ty, 0)
        } else {
            self.intern(ty, ConstKind::Zero, None)
        }
    }

    pub fn undefined(&mut self, ty: Type) -> Const {
        self.intern(ty, ConstKind::Undefined, None)
    }

    /// A new specialization constant.
    pub fn specialization(&mut self, name: Name, data: Specialization) -> Const {
        let default = self.number(data.default);
        let kind = ConstKind::Specialization(self.specializations.push(data));
        let constant = self.intern(self[default].ty, kind, Some(default));
        self.constant_names.insert(constant, name);
        constant
    }

    /// `op` on constants: its value if they are all known, else a constant that is worked out at specialization.
    /// `None` if it can be neither.
    pub fn operation(&mut self, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
        if let Some(value) = fold::evaluate(self, op, ty, operands) {
            return Some(value);
        }
        if operands.iter().all(|&operand| self.is_known(operand)) || !fold::is_specializable(self, op, ty, operands) {
            return None;
        }
        let defaults: Vec<Const> = operands.iter().map(|&operand| self.default_of(operand)).collect();
        let default = fold::evaluate(self, op, ty, &defaults).unwrap_or_else(|| self.zero(ty));
        Some(self.intern(ty, ConstKind::Operation(op, operands.into()), Some(default)))
    }

    /// A `u32` that the device works out by an instruction without values, such as a cooperative matrix's length.
    pub fn device_constant(&mut self, data: crate::RawData) -> Const {
        let known = self.raws.iter().find(|(_, known)| **known == data).map(|(raw, _)| raw);
        let raw = known.unwrap_or_else(|| self.raws.push(data));
        let default = self.number(0u32);
        self.intern(Type::U32, ConstKind::Operation(Op::Raw(raw), [].into()), Some(default))
    }

    /// Works the default of every constant out again, after that of a specialization constant has changed.
    pub fn refresh_defaults(&mut self) {
        for constant in self.constants().filter(|&it| !self.is_known(it)).collect::<Vec<_>>() {
            let defaults: Vec<Const> = self.constant_operands(constant).iter().map(|&it| self.default_of(it)).collect();
            let ty = self[constant].ty;
            self.constants.table[constant].1 = Some(match self[constant].kind {
                ConstKind::Specialization(spec) => self.number(self.specializations[spec].default),
                ConstKind::Operation(op, _) => fold::evaluate(self, op, ty, &defaults).unwrap_or_else(|| self.zero(ty)),
                _ => self.composite(ty, &defaults),
            });
        }
    }

    /// Makes every constant its default. Two handles may then stand for one value, which only costs a missed identity.
    pub fn freeze_defaults(&mut self) {
        for constant in self.constants() {
            // Its operands are older, so one that is still unknown waits for the device.
            let waits = self.constant_operands(constant).iter().any(|&operand| !self.is_known(operand));
            if waits || matches!(self[constant].kind, ConstKind::Operation(Op::Raw(_), _)) {
                continue;
            }
            let (data, default) = (self[self.default_of(constant)].clone(), self.constants.table[constant].1.take());
            // Its parts stay, since they are older than it is, unlike those of its default.
            if default.is_some() && !matches!(self[constant].kind, ConstKind::Composite(_)) {
                self.constants.table[constant].0 = data;
            }
        }
    }

    /// Whether no specialization constant has a say in it.
    #[inline]
    pub fn is_known(&self, constant: Const) -> bool {
        self.constants.table[constant].1.is_none()
    }

    /// The known constant that this is while nothing is specialized.
    pub fn default_of(&self, constant: Const) -> Const {
        self.constants.table[constant].1.unwrap_or(constant)
    }

    /// The value, if it is a known scalar.
    #[inline]
    pub fn as_number(&self, value: impl Into<Value>) -> Option<Number> {
        match self[value.into().as_const()?].kind {
            ConstKind::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The value, if it is a known integer that fits.
    #[inline]
    pub fn as_u32(&self, value: impl Into<Value>) -> Option<u32> {
        self.as_number(value)?.as_u32()
    }

    /// The number in every lane, if the value is a known scalar, or a vector or matrix with one number throughout.
    pub fn as_splat(&self, value: impl Into<Value>) -> Option<Number> {
        let data = &self[value.into().as_const()?];
        match &data.kind {
            &ConstKind::Number(number) => Some(number),
            ConstKind::Composite(parts) if data.ty.scalar().is_some() && parts.iter().all(|&it| it == parts[0]) => {
                self.as_splat(parts[0])
            }
            _ => None,
        }
    }

    /// A lane, column, element or member, where it can be told without specializing.
    pub fn constant_part(&mut self, constant: Const, index: u32) -> Option<Const> {
        let ty = self.types.part(self[constant].ty, index)?;
        match &self[constant].kind {
            ConstKind::Composite(parts) => parts.get(index as usize).copied(),
            ConstKind::Zero => Some(self.zero(ty)),
            ConstKind::Undefined => Some(self.undefined(ty)),
            _ => None,
        }
    }

    /// The constants that `constant` is made of.
    pub fn constant_operands(&self, constant: Const) -> &[Const] {
        if let ConstKind::Composite(parts) | ConstKind::Operation(_, parts) = &self[constant].kind {
            parts
        } else {
            &[]
        }
    }

    /// The type of an array with a known length.
    pub fn array(&mut self, element: Type, length: u32) -> Type {
        let length = Some(self.number(length));
        self.types.intern(TypeData::Array { element, length })
    }

    /// The type of an array whose length is any integer constant, or is set at run time.
    pub fn array_of(&mut self, element: Type, length: Option<Const>) -> Type {
        match length.and_then(|length| self.as_u32(length)) {
            Some(length) => self.array(element, length),
            None => self.types.intern(TypeData::Array { element, length }),
        }
    }

    /// `innermost`, in as many arrays as `ty` has, and of the same lengths.
    pub fn with_innermost(&mut self, ty: Type, innermost: Type) -> Type {
        let TypeData::Array { element, length } = self.types.get(ty) else { return innermost };
        let element = self.with_innermost(element, innermost);
        self.array_of(element, length)
    }

    /// How many lanes, columns, elements or members `ty` has. A length that can be specialized counts as its default.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.types.get(ty) {
            TypeData::Vector(_, count) | TypeData::Matrix { columns: count, .. } => Some(count),
            TypeData::Array { length, .. } => self.as_u32(self.default_of(length?)),
            TypeData::Struct(handle) => Some(self.types.structs[handle].members.len() as u32),
            _ => None,
        }
    }

    /// The scalar and the length of a long vector. A length that can be specialized counts as its default.
    pub fn long_vector_lanes(&self, ty: Type) -> Option<(Scalar, u32)> {
        let (scalar, length) = self.types.as_long_vector(ty)?;
        Some((scalar, self.as_u32(self.default_of(length))?))
    }

    /// Like [`Self::part_count`], but `None` for a length that can be specialized.
    pub fn fixed_part_count(&self, ty: Type) -> Option<u32> {
        match self.types.get(ty) {
            TypeData::Array { length, .. } => self.as_u32(length?),
            _ => self.part_count(ty),
        }
    }

    fn intern(&mut self, ty: Type, kind: ConstKind, default: Option<Const>) -> Const {
        let Constants { table, others, .. } = &mut self.constants;
        *others
            .entry(ConstData { ty, kind })
            .or_insert_with_key(|data| table.push((data.clone(), default)))
    }
}
