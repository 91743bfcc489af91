//! Makes types, answers questions about them, and spells them.

use base::{Result, Span, limits};
use ir::{ImageFormat, ImageType, OpaqueData, Scalar, TypeData};
use sema::{Expr, ObjectType, Shape, StructId, Type};
use smallvec::SmallVec;

use crate::declare::Words;
use crate::interface::is_per_view;
use crate::program::Program;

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
    /// A `vector` that is no plain one of two to four lanes. Its argument is its component.
    LongVector,
    /// The layout or the view of a tensor, through which a cooperative matrix is loaded and stored.
    Addressing,
}

impl Class {
    pub const NAMES: [&str; 7] = ["handle", "query", "reference", "cooperative", "spirv_type", "vector", "addressing"];
    const ALL: [Class; 7] = [
        Self::Handle,
        Self::Query,
        Self::Reference,
        Self::Cooperative,
        Self::Foreign,
        Self::LongVector,
        Self::Addressing,
    ];
}

impl Program {
    pub fn object(&mut self, class: Class, argument: Option<Type>, lowered: ir::Type) -> Type {
        self.tree
            .types
            .object(ObjectType { class: class as u32, argument, count: 0, lowered })
    }

    /// Without a `length`, a later declaration or use must settle it.
    pub fn array(&mut self, element: Type, length: Option<ir::Const>) -> Result<Type> {
        self.tree.types.array(&mut self.tree.module, element, length)
    }

    /// A struct whose members are still to come.
    pub fn declare_struct(&mut self, name: &str, span: Span) -> StructId {
        self.tree.types.declare_struct(&mut self.tree.module, name.into(), span)
    }

    /// What a struct is in the IR.
    pub fn lowered_struct(&mut self, id: StructId) -> &mut ir::StructData {
        let lowered = self.tree.types.structs[id].lowered;
        self.tree
            .module
            .types
            .as_struct_mut(lowered)
            .expect("a struct is lowered to one")
    }

    pub fn handle(&mut self, data: TypeData) -> Type {
        let lowered = self.tree.module.types.intern(data);
        self.object(if data == TypeData::RayQuery { Class::Query } else { Class::Handle }, None, lowered)
    }

    pub fn class_of(&self, ty: Type) -> Option<Class> {
        self.tree.types.as_object(ty).map(|object| Class::ALL[object.class as usize])
    }

    /// Whether `ty` is an object of that class, or arrays of them.
    pub fn holds(&self, ty: Type, class: Class) -> bool {
        self.class_of(self.tree.types.innermost(ty)) == Some(class)
    }

    /// The argument of an object of that class.
    pub fn argument_of(&self, ty: Type, class: Class) -> Option<Type> {
        self.tree
            .types
            .as_object(ty)
            .filter(|object| object.class == class as u32)?
            .argument
    }

    /// What an object is in the IR.
    pub fn object_data(&self, ty: Type) -> Option<TypeData> {
        self.tree
            .types
            .as_object(ty)
            .map(|object| self.tree.module.types.get(object.lowered))
    }

    pub fn opaque_data(&self, ty: Type) -> Option<&OpaqueData> {
        if let Some(TypeData::Opaque(it)) = self.object_data(ty) {
            Some(&self.tree.module.types[it])
        } else {
            None
        }
    }

    pub fn image_of(&self, ty: Type) -> Option<ImageType> {
        self.tree.module.types.as_image(self.tree.types.as_object(ty)?.lowered)
    }

    /// Whether `test` holds for `ty`, or for an element or field of it at any depth.
    pub fn contains(&self, ty: Type, test: impl Fn(Type) -> bool) -> bool {
        let mut pending = SmallVec::<[Type; 8]>::from_slice(&[ty]);
        let mut seen = base::HashSet::default();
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

    /// Whether it is made of numbers alone, as far as can be told.
    pub fn is_plain(&self, ty: Type) -> bool {
        !self.is_opaque(ty) && self.class_of(ty) != Some(Class::Foreign)
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        self.tree.types.as_array(ty).is_some_and(|array| array.length.is_none())
    }

    /// Whether any dimension of `ty` lacks a length.
    pub fn lacks_length(&self, ty: Type) -> bool {
        self.tree
            .types
            .as_array(ty)
            .is_some_and(|array| array.length.is_none() || self.lacks_length(array.element))
    }

    /// `ty`, with `inner` in place of what its arrays hold.
    pub fn with_innermost(&mut self, ty: Type, inner: Type) -> Result<Type> {
        let Some(array) = self.tree.types.as_array(ty) else { return Ok(inner) };
        let element = self.with_innermost(array.element, inner)?;
        self.array(element, array.length)
    }

    /// `given`, if it is `ty` with the missing lengths filled in; otherwise `ty`.
    pub fn sized_like(&self, ty: Type, given: Type) -> Type {
        let types = &self.tree.types;
        let (Some(wanted), Some(found)) = (types.as_array(ty), types.as_array(given)) else { return ty };
        let fits = found.length.is_some()
            && (wanted.length.is_none() || wanted.length == found.length)
            && self.sized_like(wanted.element, found.element) == found.element;
        if fits { given } else { ty }
    }

    /// Whether two types differ at most in the formats of their images.
    pub fn is_alike(&self, a: Type, b: Type) -> bool {
        let plain = |ty| {
            self.image_of(ty)
                .filter(|it| it.storage)
                .map(|it| ImageType { format: ImageFormat::Unknown, ..it })
        };
        match self.tree.types.as_array(a).zip(self.tree.types.as_array(b)) {
            Some((a, b)) => a.length == b.length && self.is_alike(a.element, b.element),
            None => plain(a).is_some() && plain(a) == plain(b),
        }
    }

    /// A buffer reference may have memory qualifiers wherever it is kept.
    pub fn memory_words(&self, ty: Type) -> Words {
        if self.holds(ty, Class::Reference) { Words::MEMORY } else { Words::empty() }
    }

    /// How many locations a value takes.
    pub fn location_count(&self, ty: Type) -> u32 {
        let types = &self.tree.types;
        match ty {
            Type::Numeric(base, shape) => shape.extent().0 * (shape.extent().1 * base.scalar.bytes()).div_ceil(16),
            Type::Array(_) => {
                let count = types.part_count(ty).unwrap_or(1).max(1);
                count.saturating_mul(self.location_count(types.part(ty, 0)))
            }
            Type::Struct(_) if types.summary(ty).leaves > limits::EXPANDED_PARTS.max => u32::MAX,
            Type::Struct(_) => {
                let mut count = 0u32;
                for field in types.fields(ty) {
                    let placed = match types.as_array(field.ty) {
                        // All views share the same locations.
                        Some(views) if is_per_view(&field.decorations) => views.element,
                        _ => field.ty,
                    };
                    count = count.saturating_add(self.location_count(placed));
                }
                count
            }
            _ => 1,
        }
    }

    /// The size and the alignment of a value in a transform feedback buffer. Each scalar is aligned to its size, and a
    /// struct to its widest scalar.
    pub fn captured_size(&self, ty: Type) -> (u32, u32) {
        let types = &self.tree.types;
        match ty {
            Type::Numeric(base, shape) => (shape.count() * base.scalar.bytes(), base.scalar.bytes()),
            Type::Array(_) => {
                let (size, alignment) = self.captured_size(types.part(ty, 0));
                (size.saturating_mul(types.part_count(ty).unwrap_or(0)), alignment)
            }
            Type::Struct(_) if types.summary(ty).leaves > limits::EXPANDED_PARTS.max => (u32::MAX, 4),
            Type::Struct(_) => {
                let round_up = |bytes: u32, alignment| bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
                let (mut end, mut widest) = (0, 1);
                for field in types.fields(ty) {
                    let (size, alignment) = self.captured_size(field.ty);
                    end = round_up(end, alignment).saturating_add(size);
                    widest = widest.max(alignment);
                }
                (round_up(end, widest), widest)
            }
            _ => (4, 4),
        }
    }

    /// How GLSL spells `ty`.
    pub fn describe(&self, ty: Type) -> String {
        let types = &self.tree.types;
        match ty {
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Numeric(base, shape) => describe_numeric(base.scalar, shape),
            Type::Struct(id) => types.structs[id].name.to_string(),
            Type::Array(_) => self.describe(types.innermost(ty)) + &types.spell_dimensions(ty),
            Type::Object(_) => match self.object_data(ty) {
                Some(TypeData::Combined(image)) => describe_image("sampler", image),
                Some(TypeData::Image(image)) => describe_image(if image.storage { "image" } else { "texture" }, image),
                Some(TypeData::Sampler) => "sampler".into(),
                Some(TypeData::AccelerationStructure) => "accelerationStructureEXT".into(),
                Some(TypeData::RayQuery) => "rayQueryEXT".into(),
                _ if let Some(block) = self.argument_of(ty, Class::Reference) => self.describe(block),
                _ => self.describe_opaque(ty),
            },
        }
    }

    fn describe_opaque(&self, ty: Type) -> String {
        use spirv::Op;
        let module = &self.tree.module;
        let Some(data) = self.opaque_data(ty) else { return "spirv_type".into() };
        let name = match data.op {
            Op::TypeHitObjectEXT => return "hitObjectEXT".into(),
            Op::TypeHitObjectNV => return "hitObjectNV".into(),
            Op::TypeVectorIdEXT if self.class_of(ty) == Some(Class::LongVector) => "vector",
            Op::TypeVectorIdEXT => "coopvecNV",
            Op::TypeCooperativeMatrixKHR => "coopmat",
            Op::TypeCooperativeMatrixNV => "coopmatNV",
            Op::TypeTensorARM => "tensorARM",
            Op::TypeTensorLayoutNV => "tensorLayoutNV",
            Op::TypeTensorViewNV => "tensorViewNV",
            _ => return "spirv_type".into(),
        };
        let arguments = data.operands.iter().map(|operand| match *operand {
            ir::OpaqueOperand::Type(ty) => ty.scalar().map_or("?", Scalar::glsl_name).into(),
            ir::OpaqueOperand::Const(constant) if let Some(number) = module.as_number(constant) => {
                number.to_integer().to_string()
            }
            ir::OpaqueOperand::Const(constant) => module.constant_names.get(&constant).map_or("?", |it| it).into(),
            ir::OpaqueOperand::Literal(word) => word.to_string(),
        });
        format!("{name}<{}>", arguments.collect::<Vec<String>>().join(", "))
    }

    pub fn describe_all(&self, arguments: &[Expr]) -> String {
        arguments
            .iter()
            .map(|&it| self.describe(self.type_of(it)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

fn describe_numeric(scalar: Scalar, shape: Shape) -> String {
    match shape {
        Shape::Vector(lanes) => format!("{}vec{lanes}", scalar.glsl_prefix()),
        Shape::Matrix { vectors, lanes } if vectors == lanes => format!("{}mat{lanes}", scalar.glsl_prefix()),
        Shape::Matrix { vectors, lanes } => format!("{}mat{vectors}x{lanes}", scalar.glsl_prefix()),
        Shape::Scalar => scalar.glsl_name().into(),
    }
}

fn describe_image(kind: &str, image: ImageType) -> String {
    let (kind, dim) = match image.dim {
        ir::Dim::SubpassData => ("subpassInput", ""),
        ir::Dim::TileImageDataEXT => ("attachmentEXT", ""),
        ir::Dim::Rect => (kind, "2DRect"),
        dim => (kind, dim.entry().map_or("", |entry| entry.name())),
    };
    let mut name = format!("{}{kind}{dim}", image.scalar.glsl_prefix());
    for (is_set, suffix) in [(image.multisampled, "MS"), (image.arrayed, "Array"), (image.depth, "Shadow")] {
        if is_set {
            name += suffix;
        }
    }
    name
}
