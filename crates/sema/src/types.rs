//! Types as the source languages see them, which is finer than the IR does.

use base::{Arena, HashMap, Name, PagedArena, Result, Span, limits};
use ir::Scalar;

base::handle! {
    pub struct ArrayId;
    pub struct StructId;
    pub struct ObjectId;
}

/// Two types are the same if they are equal: arrays and objects are interned, and structs are nominal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    String,
    Numeric(Base, Shape),
    Array(ArrayId),
    Struct(StructId),
    Object(ObjectId),
}

/// What a scalar, vector or matrix is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Base {
    pub scalar: Scalar,
    pub flavor: Flavor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    Plain,
    /// A literal without a suffix, which takes its width from its use.
    Literal,
    /// 16-bit precision will do, as for `min16float`.
    Relaxed,
    /// A narrower type, of so many bits, that is computed as its scalar but that overloads tell apart.
    Nominal(u8),
    /// A type of its own with the values of its scalar, such as an enumeration, by the language's number for it.
    Named(TypeNumber),
    /// Like [`Self::Relaxed`], but a type of its own, which is only sure to keep so many bits.
    Least(u8),
    /// Four bytes in a word, which overloads tell apart from the word and by their sign.
    Packed {
        is_signed: bool,
    },
}

/// Two bytes, since a `u16` would need an alignment that takes a [`Type`] past one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeNumber([u8; 2]);

const _: () = assert!(size_of::<Type>() == 8);

impl From<u16> for TypeNumber {
    fn from(number: u16) -> Self {
        Self(number.to_le_bytes())
    }
}

impl From<TypeNumber> for usize {
    fn from(number: TypeNumber) -> Self {
        u16::from_le_bytes(number.0).into()
    }
}

impl Flavor {
    /// Whether 16-bit precision will do.
    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Relaxed | Self::Least(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    /// One to four lanes.
    Vector(u8),
    /// `m[i]` is one of `vectors`, with `lanes` lanes: a row in HLSL, a column in GLSL, and a column in the IR either
    /// way. Where the IR has no such matrix, it is lowered to a scalar, a vector or an array of vectors.
    Matrix {
        vectors: u8,
        lanes: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    pub element: Type,
    /// Without one, it is sized at run time or by its initialiser.
    pub length: Option<ir::Const>,
    /// The length while nothing is specialized; 0 without one.
    pub count: u32,
}

/// A texture, buffer, stream or the like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectType {
    /// The language's own number for the kind of object.
    pub class: u32,
    /// The type and the number that stand in its angle brackets.
    pub argument: Option<Type>,
    pub count: u32,
    /// The type of its values in the IR. That of a buffer is a pointer.
    pub lowered: ir::Type,
}

#[derive(Clone, Debug)]
pub struct StructType {
    pub name: Name,
    pub fields: Vec<Field>,
    pub lowered: ir::Type,
    pub is_complete: bool,
    pub span: Span,
    summary: Summary,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub placement: ir::Placement,
    pub io: ir::Io,
    pub decorations: Vec<ir::Annotation<spirv::Decoration>>,
    /// The width of a bit-field.
    pub bits: Option<u8>,
    /// Whether the arithmetic that feeds it must be neither fused nor reordered.
    pub is_precise: bool,
    /// Whether its matrices are kept transposed. The IR has only arrays of vectors for those that are not of floats,
    /// and no layout can turn an array around.
    pub is_transposed: bool,
    pub span: Span,
    /// The member of the IR's struct that holds it, and a bit-field's lowest bit. [`Types::complete`] sets them.
    pub member: u32,
    pub first_bit: u8,
}

/// What is known of a whole type without walking it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub depth: usize,
    /// How many scalars and objects it is made of, saturating.
    pub leaves: usize,
    /// Like `leaves`, but an empty struct counts too, so it bounds the work of spelling a value out.
    pub weight: usize,
    /// How many fields it has at any depth, those of an array's elements once, which bounds a walk of the type.
    fields: usize,
    pub holds_objects: bool,
    pub holds_arrays: bool,
    pub holds_precise: bool,
    pub holds_transposed: bool,
}

impl From<Scalar> for Base {
    fn from(scalar: Scalar) -> Self {
        Self { scalar, flavor: Flavor::Plain }
    }
}

impl Shape {
    /// A vector, or with one lane a scalar.
    pub const fn of(lanes: u32) -> Shape {
        if lanes == 1 { Shape::Scalar } else { Shape::Vector(lanes as u8) }
    }

    /// How many vectors there are, and how many lanes each has.
    pub fn extent(self) -> (u32, u32) {
        match self {
            Shape::Scalar => (1, 1),
            Shape::Vector(lanes) => (1, lanes.into()),
            Shape::Matrix { vectors, lanes } => (vectors.into(), lanes.into()),
        }
    }

    pub fn count(self) -> u32 {
        self.extent().0 * self.extent().1
    }

    pub fn transposed(self) -> Shape {
        if let Shape::Matrix { vectors, lanes } = self {
            Shape::Matrix { vectors: lanes, lanes: vectors }
        } else {
            self
        }
    }

    pub fn is_matrix(self) -> bool {
        matches!(self, Shape::Matrix { .. })
    }

    /// Whether it is too wide to be lowered to a scalar or a vector.
    pub fn is_grid(self) -> bool {
        self.extent().0 > 1 && self.extent().1 > 1
    }
}

impl Type {
    pub const BOOL: Type = Type::of(Scalar::Bool);
    pub const I32: Type = Type::of(Scalar::I32);
    pub const U32: Type = Type::of(Scalar::U32);
    pub const F32: Type = Type::of(Scalar::F32);

    pub const fn of(scalar: Scalar) -> Type {
        Self::vector(scalar, 1)
    }

    /// A vector, or with one lane a scalar.
    pub const fn vector(scalar: Scalar, lanes: u32) -> Type {
        Type::Numeric(Base { scalar, flavor: Flavor::Plain }, Shape::of(lanes))
    }

    pub fn base(self) -> Option<Base> {
        if let Type::Numeric(base, _) = self { Some(base) } else { None }
    }

    pub fn scalar(self) -> Option<Scalar> {
        self.base().map(|base| base.scalar)
    }

    /// That of a scalar for a type that is not numeric.
    pub fn shape(self) -> Shape {
        if let Type::Numeric(_, shape) = self { shape } else { Shape::Scalar }
    }

    pub fn flavor(self) -> Flavor {
        self.base().map_or(Flavor::Plain, |base| base.flavor)
    }

    pub fn with_base(self, base: impl Into<Base>) -> Type {
        Type::Numeric(base.into(), self.shape())
    }

    /// A type that is not numeric stays as it is.
    pub fn with_shape(self, shape: Shape) -> Type {
        self.base().map_or(self, |base| Type::Numeric(base, shape))
    }
}

impl Field {
    pub fn new(name: impl Into<Name>, ty: Type, span: Span) -> Self {
        let (placement, io, decorations) = Default::default();
        Self {
            name: name.into(),
            ty,
            placement,
            io,
            decorations,
            bits: None,
            is_precise: false,
            is_transposed: false,
            span,
            member: 0,
            first_bit: 0,
        }
    }
}

#[derive(Clone, Default)]
pub struct Types {
    arrays: Arena<ArrayId, (ArrayType, Summary)>,
    array_ids: HashMap<ArrayType, ArrayId>,
    objects: Arena<ObjectId, ObjectType>,
    object_ids: HashMap<ObjectType, ObjectId>,
    pub structs: PagedArena<StructId, StructType, 4>,
}

impl Types {
    /// A known `length` may be of any integer type.
    pub fn array(&mut self, module: &mut ir::Module, element: Type, length: Option<ir::Const>) -> Result<Type> {
        let length = length.map(|length| module.as_u32(length).map_or(length, |known| module.number(known)));
        let count = length.and_then(|length| module.as_u32(module.default_of(length))).unwrap_or(0);
        let inner = self.summary(element);
        limits::TYPE_DEPTH.check(inner.depth + 1, Span::NONE)?;
        let leaves = inner.leaves.saturating_mul(count as usize);
        if !inner.holds_objects {
            let bytes = self.innermost(element).scalar().map_or(4, Scalar::bytes);
            limits::TYPE_BYTES.check(leaves.saturating_mul(bytes as usize), Span::NONE)?;
        }
        let summary = Summary {
            depth: inner.depth + 1,
            leaves,
            weight: inner.weight.saturating_mul(count as usize),
            holds_arrays: true,
            ..inner
        };
        let array = ArrayType { element, length, count };
        let entry = self.array_ids.entry(array);
        Ok(Type::Array(*entry.or_insert_with(|| self.arrays.push((array, summary)))))
    }

    pub fn object(&mut self, object: ObjectType) -> Type {
        Type::Object(*self.object_ids.entry(object).or_insert_with(|| self.objects.push(object)))
    }

    /// A struct that has no fields until it is [completed](Self::complete).
    pub fn declare_struct(&mut self, module: &mut ir::Module, name: Name, span: Span) -> StructId {
        let lowered = module
            .types
            .add_struct(ir::StructData { name: name.clone(), span, ..Default::default() });
        let summary = Summary::default();
        self.structs
            .push(StructType { name, fields: Vec::new(), lowered, is_complete: false, span, summary })
    }

    /// Gives a struct its fields. Neighbouring bit-fields of one width share a member while they fit.
    pub fn complete(&mut self, module: &mut ir::Module, id: StructId, mut fields: Vec<Field>) -> Result<()> {
        let mut members: Vec<ir::Member> = Vec::with_capacity(fields.len());
        let mut summary = Summary::default();
        let mut open_unit = None;
        for field in &mut fields {
            let width = field.ty.scalar().map_or(0, Scalar::bits);
            let shared = field.bits.zip(open_unit).and_then(|(bits, (unit, used)): (u8, (u32, u8))| {
                (unit == width && bits > 0 && u32::from(used + bits) <= width).then_some(used)
            });
            if shared.is_none() {
                let stored = if field.is_transposed { self.transposed(module, field.ty)? } else { field.ty };
                members.push(ir::Member {
                    placement: field.placement,
                    io: field.io.clone(),
                    relaxed: field.ty.flavor().is_relaxed(),
                    decorations: field.decorations.clone(),
                    ..ir::Member::new(field.name.clone(), self.lower(module, stored))
                });
            }
            field.member = members.len() as u32 - 1;
            field.first_bit = shared.unwrap_or(0);
            open_unit = field.bits.map(|bits| (width, field.first_bit + bits));
            let inner = self.summary(field.ty);
            summary.depth = summary.depth.max(inner.depth + 1);
            summary.leaves = summary.leaves.saturating_add(inner.leaves);
            summary.weight = summary.weight.saturating_add(inner.weight);
            summary.fields = summary.fields.saturating_add(inner.fields + 1);
            summary.holds_objects |= inner.holds_objects;
            summary.holds_arrays |= inner.holds_arrays;
            summary.holds_transposed |= inner.holds_transposed || field.is_transposed;
            summary.holds_precise |= inner.holds_precise || field.is_precise;
        }
        let data = &mut self.structs[id];
        limits::TYPE_DEPTH.check(summary.depth, data.span)?;
        limits::EXPANDED_PARTS.check(summary.fields, data.span)?;
        summary.weight = summary.weight.max(1);
        data.fields = fields;
        data.summary = summary;
        data.is_complete = true;
        if let Some(lowered) = module.types.as_struct_mut(data.lowered) {
            lowered.members = members;
        }
        Ok(())
    }

    /// `ty`, which is a matrix or arrays of them, with vectors and lanes swapped.
    fn transposed(&mut self, module: &mut ir::Module, ty: Type) -> Result<Type> {
        let Some(array) = self.as_array(ty) else { return Ok(ty.with_shape(ty.shape().transposed())) };
        let element = self.transposed(module, array.element)?;
        self.array(module, element, array.length)
    }

    /// Whether a `ty` must be [kept transposed](Field::is_transposed) for its matrices to lie in memory in `order`.
    pub fn needs_transposing(&self, ty: Type, order: ir::MatrixOrder) -> bool {
        let matrix = self.innermost(ty);
        order == ir::MatrixOrder::RowMajor && matrix.shape().is_grid() && !matrix.scalar().is_some_and(Scalar::is_float)
    }

    pub fn summary(&self, ty: Type) -> Summary {
        match ty {
            Type::Array(id) => self.arrays[id].1,
            Type::Struct(id) => self.structs[id].summary,
            Type::Numeric(_, shape) => {
                Summary { leaves: shape.count() as usize, weight: shape.count() as usize, ..Summary::default() }
            }
            _ => Summary { leaves: 1, weight: 1, holds_objects: true, ..Summary::default() },
        }
    }

    pub fn as_array(&self, ty: Type) -> Option<ArrayType> {
        if let Type::Array(id) = ty { Some(self.arrays[id].0) } else { None }
    }

    pub fn as_object(&self, ty: Type) -> Option<ObjectType> {
        if let Type::Object(id) = ty { Some(self.objects[id]) } else { None }
    }

    /// The fields of a struct; none for any other type.
    pub fn fields(&self, ty: Type) -> &[Field] {
        if let Type::Struct(id) = ty { &self.structs[id].fields } else { &[] }
    }

    /// `ty` with its array dimensions taken off.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some(array) = self.as_array(ty) {
            ty = array.element;
        }
        ty
    }

    /// The array dimensions of `ty`, as both languages spell them: `[2][]`.
    pub fn spell_dimensions(&self, mut ty: Type) -> String {
        let mut text = String::new();
        while let Some(array) = self.as_array(ty) {
            match array.length {
                Some(_) => text += &format!("[{}]", array.count),
                None => text += "[]",
            }
            ty = array.element;
        }
        text
    }

    /// How many lanes, vectors, elements or fields `ty` has; `None` for a scalar or an object.
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Numeric(_, Shape::Vector(count) | Shape::Matrix { vectors: count, .. }) => Some(count.into()),
            Type::Array(id) => Some(self.arrays[id].0.count),
            Type::Struct(id) => Some(self.structs[id].fields.len() as u32),
            _ => None,
        }
    }

    /// The type of a lane, vector, element or field. Only a struct looks at `index`.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Numeric(base, Shape::Matrix { lanes, .. }) => Type::Numeric(base, Shape::Vector(lanes)),
            Type::Array(id) => self.arrays[id].0.element,
            Type::Struct(id) => self.structs[id].fields[index as usize].ty,
            _ => ty.with_shape(Shape::Scalar),
        }
    }

    /// The type of the values of `ty` in the IR.
    pub fn lower(&self, module: &mut ir::Module, ty: Type) -> ir::Type {
        match ty {
            Type::Void | Type::String => ir::Type::VOID,
            Type::Numeric(Base { scalar, .. }, shape) => match shape.extent() {
                _ if !shape.is_grid() => ir::Type::vector(scalar, shape.count()),
                (vectors, lanes) if scalar.is_float() => ir::Type::matrix(scalar, vectors, lanes),
                (vectors, lanes) => module.array(ir::Type::vector(scalar, lanes), vectors),
            },
            Type::Array(id) => {
                let ArrayType { element, length, .. } = self.arrays[id].0;
                let element = self.lower(module, element);
                module.array_of(element, length)
            }
            Type::Struct(id) => self.structs[id].lowered,
            Type::Object(id) => self.objects[id].lowered,
        }
    }
}
