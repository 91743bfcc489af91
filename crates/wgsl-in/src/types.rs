//! WGSL's types, which say more than the IR's: atomics, access modes, and what each may be used for.

use base::{Arena, HashMap, Name, Result, Span, Symbol, limits};
use ir::{Access, Const, Dim, ImageType, Module, Scalar, Space, Type, TypeData};

use crate::syntax::tree::Decl;

/// WGSL has no 64-bit numbers, so those stand for its abstract ones. They are only ever constants.
pub const ABSTRACT_INT: Scalar = Scalar::I64;
pub const ABSTRACT_FLOAT: Scalar = Scalar::F64;

base::handle! {
    pub struct ArrayId;
    pub struct StructId;
    pub struct PointerId;
}

/// A type. Arrays and pointers are interned in [`Types`], so two types are the same if they are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ty {
    /// What a call that returns nothing gives.
    Void,
    /// A scalar, vector or matrix.
    Numeric(Type),
    Atomic(Scalar),
    Array(ArrayId),
    Struct(StructId),
    Pointer(PointerId),
    Sampler,
    ComparisonSampler,
    Texture(Texture),
}

impl Ty {
    pub const BOOL: Ty = Ty::Numeric(Type::BOOL);
    pub const U32: Ty = Ty::Numeric(Type::U32);

    /// The scalar, vector or matrix that this is; `void` for any other type.
    pub fn numeric(self) -> Type {
        if let Ty::Numeric(ty) = self { ty } else { Type::VOID }
    }

    pub fn is_handle(self) -> bool {
        matches!(self, Ty::Sampler | Ty::ComparisonSampler | Ty::Texture(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Texture {
    pub image: ImageType,
    /// Empty except for a storage texture that may only be read, or only written.
    pub access: Access,
    pub flavor: Flavor,
}

/// What sets a texture apart from others of the same image type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Flavor {
    Plain,
    External,
    /// `bgra8unorm`, which SPIR-V lacks: an `rgba8` image with red and blue swapped.
    Bgra,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Length {
    Fixed(u32),
    /// Set by the pipeline, which only an array in the workgroup's memory may be.
    Override(Const),
    Runtime,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Ty,
    pub length: Length,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub pointee: Ty,
    pub space: Space,
    pub access: Access,
}

pub struct Struct {
    pub name: Name,
    pub members: Vec<Ty>,
    /// The position of each member of a declared struct. [`Outcome::members`] names those of the others.
    pub indices: HashMap<Symbol, u32>,
    pub origin: Origin,
    pub facts: Facts,
}

/// Where a struct comes from. Only one that is returned may hold abstract numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Declared(Decl),
    /// What a built-in function returns for an argument of this type.
    Returned(Outcome, Type),
}

/// The structs that built-in functions return, which a shader cannot name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    Frexp,
    Modf,
    CompareExchange,
}

impl Outcome {
    pub fn members(self, ty: Type) -> [(&'static str, Type); 2] {
        let exponent = if ty.scalar() == Some(ABSTRACT_FLOAT) { ABSTRACT_INT } else { Scalar::I32 };
        match self {
            Self::Frexp => [("fract", ty), ("exp", ty.with_scalar(exponent))],
            Self::Modf => [("fract", ty), ("whole", ty)],
            Self::CompareExchange => [("old_value", ty), ("exchanged", Type::BOOL)],
        }
    }
}

/// What is worked out once for each type.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// What stands for it in the IR, if it is plain.
    pub ir: Type,
    /// In bytes. An array whose length is not fixed counts as one element.
    pub size: u64,
    pub alignment: u32,
    /// How deeply arrays and structs nest in it.
    pub depth: usize,
    /// Whether it is a number, an atomic, an array or a struct.
    pub is_plain: bool,
    pub has_bool: bool,
    pub has_atomic: bool,
    pub has_array: bool,
    pub has_runtime_length: bool,
    pub has_override_length: bool,
}

impl Facts {
    /// Whether its size is known when the shader is compiled.
    pub fn is_sized(&self) -> bool {
        self.is_plain && !self.has_runtime_length && !self.has_override_length
    }

    /// Whether its values can be made, loaded, stored, passed and returned.
    pub fn is_constructible(&self) -> bool {
        self.is_sized() && !self.has_atomic
    }

    pub fn check_limits(self, span: Span) -> Result<Self> {
        limits::TYPE_DEPTH.check(self.depth, span)?;
        limits::TYPE_BYTES.check(self.size.try_into().unwrap_or(usize::MAX), span)?;
        Ok(self)
    }
}

/// The arrays, structs and pointers of one shader.
#[derive(Default)]
pub struct Types {
    pub arrays: Arena<ArrayId, (Array, Facts)>,
    pub structs: Arena<StructId, Struct>,
    pub pointers: Arena<PointerId, Pointer>,
    known_arrays: HashMap<Array, Ty>,
    known_pointers: HashMap<Pointer, Ty>,
    known_outcomes: HashMap<Origin, Ty>,
}

impl Types {
    pub fn facts(&self, ty: Ty) -> Facts {
        match ty {
            Ty::Numeric(ir) => {
                // An abstract number counts as the concrete one that it will become.
                let bytes = ir.scalar().map_or(4, Scalar::bytes).min(4);
                let alignment = bytes * ir.lanes().next_power_of_two();
                let size = if ir.is_matrix() { alignment * ir.columns() } else { bytes * ir.lanes() };
                Facts { ir, size: size.into(), alignment, is_plain: true, has_bool: ir.is_bool(), ..Facts::default() }
            }
            Ty::Atomic(scalar) => Facts { has_atomic: true, ..self.facts(Ty::Numeric(Type::of(scalar))) },
            Ty::Array(id) => self.arrays[id].1,
            Ty::Struct(id) => self.structs[id].facts,
            _ => Facts::default(),
        }
    }

    /// The IR's type for any `ty`. That of a plain one is also in its [`Facts`].
    pub fn lower(&self, module: &mut Module, ty: Ty) -> Result<Type> {
        Ok(match ty {
            Ty::Sampler | Ty::ComparisonSampler => module.types.intern(TypeData::Sampler),
            Ty::Texture(texture) => module.types.intern(TypeData::Image(texture.image)),
            Ty::Pointer(id) => {
                let Pointer { pointee, space, .. } = self.pointers[id];
                let pointee = self.facts(pointee).ir;
                let layout = if is_buffer(space) { Some(lay_out(module, pointee)?) } else { None };
                module.types.pointer(pointee, space, layout)
            }
            _ => self.facts(ty).ir,
        })
    }

    pub fn as_array(&self, ty: Ty) -> Option<Array> {
        if let Ty::Array(id) = ty { Some(self.arrays[id].0) } else { None }
    }

    pub fn as_pointer(&self, ty: Ty) -> Option<Pointer> {
        if let Ty::Pointer(id) = ty { Some(self.pointers[id]) } else { None }
    }

    pub fn pointer(&mut self, pointer: Pointer) -> Ty {
        *self
            .known_pointers
            .entry(pointer)
            .or_insert_with(|| Ty::Pointer(self.pointers.push(pointer)))
    }

    pub fn array(&mut self, module: &mut Module, array: Array) -> Ty {
        if let Some(&ty) = self.known_arrays.get(&array) {
            return ty;
        }
        let mut facts = self.facts(array.element);
        let (length, count) = match array.length {
            Length::Fixed(count) => (Some(module.number(count)), count),
            Length::Override(length) => (Some(length), 1),
            Length::Runtime => (None, 1),
        };
        let stride = facts.size.next_multiple_of(facts.alignment.into());
        facts.ir = module.array_of(facts.ir, length);
        facts.size = stride.saturating_mul(count.into());
        facts.depth += 1;
        facts.has_array = true;
        facts.has_runtime_length = length.is_none();
        facts.has_override_length = matches!(array.length, Length::Override(_));
        let ty = Ty::Array(self.arrays.push((array, facts)));
        self.known_arrays.insert(array, ty);
        ty
    }

    /// The struct that a built-in function returns for an argument of type `ty`.
    pub fn outcome(&mut self, module: &mut Module, outcome: Outcome, ty: Type) -> Ty {
        let origin = Origin::Returned(outcome, ty);
        let first = self.facts(Ty::Numeric(ty));
        *self.known_outcomes.entry(origin).or_insert_with(|| {
            let stem = match outcome {
                Outcome::Frexp => "frexp",
                Outcome::Modf => "modf",
                Outcome::CompareExchange => "exchange",
            };
            let name = Name::from(format!("{stem}_result_{ty}"));
            let parts = outcome.members(ty);
            let members = parts.iter().map(|&(name, ty)| ir::Member::new(name, ty)).collect();
            let ir = module
                .types
                .add_struct(ir::StructData { name: name.clone(), members, ..Default::default() });
            let facts = Facts { ir, size: 2 * first.size, depth: 1, ..first };
            let members = parts.iter().map(|&(_, ty)| Ty::Numeric(ty)).collect();
            Ty::Struct(
                self.structs
                    .push(Struct { name, members, indices: HashMap::default(), origin, facts }),
            )
        })
    }

    /// The type of a lane, column, element or member. Only a struct looks at `index`.
    pub fn part(&self, ty: Ty, index: u32) -> Option<Ty> {
        match ty {
            Ty::Numeric(ty) if ty.is_matrix() => Some(Ty::Numeric(ty.with_lanes(ty.lanes()))),
            Ty::Numeric(ty) if ty.is_vector() => Some(Ty::Numeric(ty.with_lanes(1))),
            Ty::Array(id) => Some(self.arrays[id].0.element),
            Ty::Struct(id) => self.structs[id].members.get(index as usize).copied(),
            _ => None,
        }
    }

    /// The scalar that an automatic conversion of `ty` would change.
    pub fn leaf(&self, ty: Ty) -> Option<Scalar> {
        match ty {
            Ty::Numeric(ty) => ty.scalar(),
            Ty::Array(id) => self.leaf(self.arrays[id].0.element),
            Ty::Struct(id) => match self.structs[id].origin {
                Origin::Returned(_, ty) => ty.scalar(),
                Origin::Declared(_) => None,
            },
            _ => None,
        }
    }

    /// `ty` with `scalar` as its [`Self::leaf`].
    pub fn with_leaf(&mut self, module: &mut Module, ty: Ty, scalar: Scalar) -> Ty {
        match ty {
            Ty::Numeric(ty) => Ty::Numeric(ty.with_scalar(scalar)),
            Ty::Array(id) => {
                let Array { element, length } = self.arrays[id].0;
                let element = self.with_leaf(module, element, scalar);
                self.array(module, Array { element, length })
            }
            Ty::Struct(id) => match self.structs[id].origin {
                Origin::Returned(outcome, ty) => self.outcome(module, outcome, ty.with_scalar(scalar)),
                Origin::Declared(_) => ty,
            },
            _ => ty,
        }
    }

    /// `ty` as messages write it.
    pub fn spell(&self, ty: Ty) -> String {
        match ty {
            Ty::Void => "nothing".into(),
            Ty::Numeric(ty) => match (ty.scalar().map_or("nothing", scalar_name), ty.columns(), ty.lanes()) {
                (name, 1, 1) => name.into(),
                (name, 1, lanes) => format!("vec{lanes}<{name}>"),
                (name, columns, rows) => format!("mat{columns}x{rows}<{name}>"),
            },
            Ty::Atomic(scalar) => format!("atomic<{}>", scalar.name()),
            Ty::Array(id) => match self.arrays[id].0 {
                Array { element, length: Length::Fixed(count) } => format!("array<{}, {count}>", self.spell(element)),
                Array { element, length: Length::Override(_) } => format!("array<{}, override>", self.spell(element)),
                Array { element, length: Length::Runtime } => format!("array<{}>", self.spell(element)),
            },
            Ty::Struct(id) => self.structs[id].name.to_string(),
            Ty::Pointer(id) => {
                let Pointer { pointee, space, access } = self.pointers[id];
                let access = if access.is_empty() { "read_write" } else { "read" };
                format!("ptr<{}, {}, {access}>", space_name(space), self.spell(pointee))
            }
            Ty::Sampler => "sampler".into(),
            Ty::ComparisonSampler => "sampler_comparison".into(),
            Ty::Texture(Texture { flavor: Flavor::External, .. }) => "texture_external".into(),
            Ty::Texture(Texture { image, .. }) => {
                let word = |holds: bool, word: &'static str| if holds { word } else { "" };
                let kind = [
                    word(image.storage, "storage_"),
                    word(image.depth, "depth_"),
                    word(image.multisampled, "multisampled_"),
                ];
                let dim = if image.dim == Dim::Cube {
                    "cube"
                } else {
                    ["1d", "2d", "3d"][image.dimensions() as usize - 1]
                };
                let texel = if image.depth || image.storage {
                    String::new()
                } else {
                    format!("<{}>", image.scalar.name())
                };
                format!("texture_{}{dim}{}{texel}", kind.concat(), word(image.arrayed, "_array"))
            }
        }
    }
}

pub const SPACES: [(&str, Space); 6] = [
    ("function", Space::Function),
    ("private", Space::Private),
    ("workgroup", Space::Workgroup),
    ("uniform", Space::Uniform),
    ("storage", Space::StorageBuffer),
    ("immediate", Space::PushConstant),
];

pub fn space_name(space: Space) -> &'static str {
    SPACES
        .iter()
        .find(|&&(_, known)| known == space)
        .map_or("handle", |&(name, _)| name)
}

/// Whether the host shares this memory, which therefore has a layout.
pub fn is_buffer(space: Space) -> bool {
    matches!(space, Space::Uniform | Space::StorageBuffer | Space::PushConstant)
}

/// WGSL's one layout is std430, with each member's `@align` and `@size` on top.
pub fn lay_out(module: &mut Module, ty: Type) -> Result<ir::Layout> {
    module
        .lay_out(ty, ir::Packing::Std430, ir::MatrixOrder::ColumnMajor)
        .map(|placed| placed.layout)
}

pub fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        ABSTRACT_INT => "abstract-int",
        ABSTRACT_FLOAT => "abstract-float",
        _ => scalar.name(),
    }
}

/// What `scalar` becomes where nothing asks for another type.
pub fn concrete(scalar: Scalar) -> Scalar {
    match scalar {
        ABSTRACT_INT => Scalar::I32,
        ABSTRACT_FLOAT => Scalar::F32,
        _ => scalar,
    }
}

/// Whether the conversion is automatic.
pub fn converts(from: Scalar, to: Scalar) -> bool {
    from == to || from == ABSTRACT_INT && to != Scalar::Bool || from == ABSTRACT_FLOAT && to.is_float()
}

/// The one of two scalars that the other converts to.
pub fn common(a: Scalar, b: Scalar) -> Option<Scalar> {
    if converts(a, b) { Some(b) } else { converts(b, a).then_some(a) }
}
