//! Parses types, and answers questions about them.

use base::{Diagnostic, Result, Span, limits};
use ir::{ImageType, OpaqueData, OpaqueOperand, Scalar, TypeData};
use preprocess::{Punctuation as P, TokenKind};
use sema::{ObjectType, Shape, Type};
use smallvec::SmallVec;

use crate::dialect::since;
use crate::keywords::{Keyword, type_named};
use crate::parser::{Entity, Parser, ensure, error};

/// The [`ObjectType::class`] of each kind of object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// What a descriptor holds. A `samplerShadow` has a count of 1.
    Handle,
    /// A ray query or a hit object, which is never copied.
    Query,
    /// A buffer reference, whose argument is its block.
    Reference,
    /// A cooperative matrix or vector, whose argument is its component.
    Cooperative,
    /// A `spirv_type`.
    Foreign,
}

impl Class {
    pub const NAMES: [&str; 5] = ["handle", "query", "reference", "cooperative", "spirv_type"];
    const ALL: [Class; 5] = [Self::Handle, Self::Query, Self::Reference, Self::Cooperative, Self::Foreign];
}

pub type Lengths = SmallVec<[Option<ir::Const>; 2]>;

impl Parser<'_> {
    pub fn object(&mut self, class: Class, argument: Option<Type>, lowered: ir::Type) -> Type {
        self.tree.types.object(ObjectType { class: class as u32, argument, count: 0, lowered })
    }

    pub fn handle(&mut self, data: TypeData) -> Type {
        let lowered = self.tree.module.types.intern(data);
        self.object(if data == TypeData::RayQuery { Class::Query } else { Class::Handle }, None, lowered)
    }

    pub fn class_of(&self, ty: Type) -> Option<Class> {
        self.tree.types.as_object(ty).map(|object| Class::ALL[object.class as usize])
    }

    /// The argument of an object of that class.
    pub fn argument_of(&self, ty: Type, class: Class) -> Option<Type> {
        self.tree.types.as_object(ty).filter(|object| object.class == class as u32)?.argument
    }

    /// What an object is in the IR.
    pub fn object_data(&self, ty: Type) -> Option<TypeData> {
        self.tree.types.as_object(ty).map(|object| self.tree.module.types.get(object.lowered))
    }

    pub fn opaque_data(&self, ty: Type) -> Option<&OpaqueData> {
        if let Some(TypeData::Opaque(it)) = self.object_data(ty) { Some(&self.tree.module.types[it]) } else { None }
    }

    pub fn image_of(&self, ty: Type) -> Option<ImageType> {
        self.tree.module.types.as_image(self.tree.types.as_object(ty)?.lowered)
    }

    /// Whether `test` holds for `ty`, or for an element or field of it at any depth.
    pub fn contains(&self, ty: Type, test: impl Fn(Type) -> bool) -> bool {
        let (mut pending, mut seen) = (SmallVec::<[Type; 8]>::from_slice(&[ty]), base::HashSet::default());
        while let Some(next) = pending.pop() {
            match next {
                _ if test(next) => return true,
                Type::Array(_) => pending.push(self.tree.types.part(next, 0)),
                Type::Struct(_) if next == ty || seen.insert(next) => {
                    pending.extend(self.tree.types.fields(next).iter().map(|field| field.ty));
                }
                _ => {}
            }
        }
        false
    }

    /// Whether `ty` holds something that has no value to copy or compare.
    pub fn is_opaque(&self, ty: Type) -> bool {
        self.tree.types.summary(ty).holds_objects
            && self.contains(ty, |part| matches!(self.class_of(part), Some(Class::Handle | Class::Query)))
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        self.tree.types.as_array(ty).is_some_and(|array| array.length.is_none())
    }

    /// Whether any dimension of `ty` lacks a length.
    pub fn lacks_length(&self, ty: Type) -> bool {
        self.tree.types.as_array(ty).is_some_and(|array| array.length.is_none() || self.lacks_length(array.element))
    }

    /// `ty`, with `inner` in place of what its arrays hold.
    pub fn with_innermost(&mut self, ty: Type, inner: Type) -> Result<Type> {
        let Some(array) = self.tree.types.as_array(ty) else { return Ok(inner) };
        let element = self.with_innermost(array.element, inner)?;
        self.tree.types.array(&mut self.tree.module, element, array.length)
    }

    pub fn at_type(&self) -> bool {
        self.peek_word().is_some_and(|word| match self.find(word.symbol) {
            Some(entity) => matches!(entity, Entity::Type(_)),
            None if self.is_free_in_opengl(word.text) && !matches!(self.peek_at(1), TokenKind::Word(_)) => false,
            None => matches!(word.text, "struct" | "spirv_type") || type_named(word.text).is_some(),
        })
    }

    /// A type with its array dimensions.
    pub fn parse_type(&mut self) -> Result<Type> {
        let Some(word) = self.peek_word() else { return self.expected("a type") };
        self.advance();
        let ty = match self.find(word.symbol) {
            Some(Entity::Type(ty)) => ty,
            None if word.text == "struct" => self.nested(&limits::BLOCK_DEPTH, Self::structure)?,
            None if word.text == "spirv_type" => self.nested(&limits::BLOCK_DEPTH, Self::spirv_type)?,
            None if let Some((keyword, gate)) = type_named(word.text) => {
                self.require(gate, word.text, word.span)?;
                self.keyword_type(keyword, word.span)?
            }
            _ => return Err(self.unknown(word, "a type")),
        };
        self.dimensions(ty)
    }

    fn keyword_type(&mut self, keyword: Keyword, span: Span) -> Result<Type> {
        Ok(match keyword {
            Keyword::Plain(ty) => ty,
            Keyword::Handle(data) => self.handle(data),
            Keyword::ShadowSampler => {
                let lowered = self.tree.module.types.intern(TypeData::Sampler);
                self.tree.types.object(ObjectType { class: Class::Handle as u32, argument: None, count: 1, lowered })
            }
            Keyword::Opaque(op) => {
                let lowered = self.tree.module.types.opaque(OpaqueData { op, operands: Vec::new() });
                self.object(Class::Query, None, lowered)
            }
            Keyword::Parametric(op, scalar) => {
                self.nested(&limits::BLOCK_DEPTH, |this| this.parametric(op, scalar, span))?
            }
            Keyword::AtomicCounter if self.dialect.is_opengl => {
                return Err(Diagnostic::unsupported(span, "`atomic_uint`"));
            }
            Keyword::AtomicCounter => return error(span, "Vulkan has no atomic counters; use a `uint` in a buffer"),
        })
    }

    /// What follows `coopmat` and the like.
    fn parametric(&mut self, op: spirv::Op, implied: Option<Scalar>, span: Span) -> Result<Type> {
        self.expect(P::Less)?;
        let scalar = match implied {
            Some(kind) if kind.is_float() => Scalar::float(self.known_integer(Self::type_argument)?),
            Some(kind) => Scalar::integer(self.known_integer(Self::type_argument)?, kind.is_signed()),
            None => Some(self.parse_type()?).filter(|ty| ty.shape() == Shape::Scalar).and_then(Type::scalar),
        };
        let is_tensor = op == spirv::Op::TypeTensorARM;
        let Some(scalar) = scalar.filter(|&it| is_tensor || it != Scalar::Bool) else {
            return error(span, "the components must be numbers");
        };
        let mut operands = vec![OpaqueOperand::Type(ir::Type::of(scalar))];
        while self.eat(P::Comma) {
            let argument = self.type_argument()?;
            let constant = self.integer_constant(argument)?;
            let known = self.tree.module.as_u32(constant);
            operands.push(OpaqueOperand::Const(known.map_or(constant, |known| self.tree.module.number(known))));
        }
        self.expect(P::Greater)?;
        let count = match op {
            spirv::Op::TypeCooperativeMatrixKHR => 5,
            spirv::Op::TypeCooperativeMatrixNV => 4,
            _ => 2,
        };
        ensure!(operands.len() == count, span, "this type takes {count} arguments");
        self.tree.module.vulkan_memory_model |= op == spirv::Op::TypeCooperativeMatrixKHR;
        let lowered = self.tree.module.types.opaque(OpaqueData { op, operands });
        Ok(self.object(if is_tensor { Class::Handle } else { Class::Cooperative }, Some(Type::of(scalar)), lowered))
    }

    /// Any number of `[length]`, outermost first.
    pub fn lengths(&mut self) -> Result<Lengths> {
        let mut lengths = Lengths::new();
        while self.eat(P::LeftBracket) {
            let span = self.span();
            let length =
                (!self.at(P::RightBracket)).then(|| self.conditional().and_then(|it| self.integer_constant(it)));
            let length = length.transpose()?;
            let default = length.and_then(|it| self.tree.module.as_number(self.tree.module.default_of(it)));
            let is_valid = default.is_none_or(|it| (1..=i32::MAX.into()).contains(&it.to_integer()));
            ensure!(is_valid, span, "the length of an array must be positive");
            lengths.push(length);
            self.expect(P::RightBracket)?;
        }
        Ok(lengths)
    }

    pub fn array_of(&mut self, mut ty: Type, lengths: &Lengths) -> Result<Type> {
        let span = self.span();
        for &length in lengths.iter().rev() {
            ensure!(ty != Type::Void, span, "an array cannot hold `void`");
            if matches!(ty, Type::Array(_)) {
                let gate = since(150, 310).or("ARB_arrays_of_arrays");
                self.require(gate, "[][]", span)?;
            }
            ty = self.tree.types.array(&mut self.tree.module, ty, length).map_err(|it| it.or_at(span))?;
        }
        Ok(ty)
    }

    /// `ty`, in the array dimensions that follow.
    pub fn dimensions(&mut self, ty: Type) -> Result<Type> {
        if self.peek() != TokenKind::Punctuation(P::LeftBracket) {
            return Ok(ty);
        }
        let lengths = self.lengths()?;
        self.array_of(ty, &lengths)
    }

    /// How GLSL spells `ty`.
    pub fn describe(&self, ty: Type) -> String {
        let types = &self.tree.types;
        match ty {
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Numeric(base, shape) => describe_numeric(base.scalar, shape),
            Type::Struct(id) => types.structs[id].name.to_string(),
            Type::Array(_) => {
                let arrays = std::iter::successors(types.as_array(ty), |array| types.as_array(array.element));
                let lengths = arrays.map(|it| it.length.map_or("[]".into(), |_| format!("[{}]", it.count)));
                self.describe(types.innermost(ty)) + &lengths.collect::<String>()
            }
            Type::Object(_) => match self.object_data(ty) {
                Some(TypeData::Combined(image)) => describe_image("sampler", image),
                Some(TypeData::Image(image)) => describe_image(if image.storage { "image" } else { "texture" }, image),
                Some(TypeData::Sampler) => "sampler".into(),
                Some(TypeData::AccelerationStructure) => "accelerationStructureEXT".into(),
                Some(TypeData::RayQuery) => "rayQueryEXT".into(),
                _ if let Some(block) = self.argument_of(ty, Class::Reference) => self.describe(block),
                _ => self.opaque_data(ty).and_then(|it| it.op.entry()).map_or("spirv_type", |it| it.name()).into(),
            },
        }
    }
}

fn prefix(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "b",
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        Scalar::F32 => "",
        Scalar::F64 => "d",
        sized => sized.name(),
    }
}

fn describe_numeric(scalar: Scalar, shape: Shape) -> String {
    let kind = if scalar.is_float() {
        "float"
    } else if scalar.is_signed() {
        "int"
    } else {
        "uint"
    };
    match (shape, scalar) {
        (Shape::Vector(lanes), _) => format!("{}vec{lanes}", prefix(scalar)),
        (Shape::Matrix { vectors, lanes }, _) if vectors == lanes => format!("{}mat{lanes}", prefix(scalar)),
        (Shape::Matrix { vectors, lanes }, _) => format!("{}mat{vectors}x{lanes}", prefix(scalar)),
        (_, Scalar::Bool) => "bool".into(),
        (_, Scalar::F64) => "double".into(),
        _ if scalar.bits() == 32 => kind.into(),
        _ => format!("{kind}{}_t", scalar.bits()),
    }
}

fn describe_image(kind: &str, image: ImageType) -> String {
    let (kind, dim) = match image.dim {
        ir::Dim::SubpassData => ("subpassInput", ""),
        ir::Dim::Rect => (kind, "2DRect"),
        dim => (kind, dim.entry().map_or("", |entry| entry.name())),
    };
    let flags = [(image.multisampled, "MS"), (image.arrayed, "Array"), (image.depth, "Shadow")];
    [prefix(image.scalar), kind, dim].into_iter().chain(flags.iter().filter(|it| it.0).map(|it| it.1)).collect()
}
