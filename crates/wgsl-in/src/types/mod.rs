//! WGSL's types, which say more than the IR's: atomics, access modes, and what each may be used for.

mod leaf;
mod record;
mod spell;

use base::{Arena, HashMap, Name, Result, Span, Symbol, limits};
use ir::{Access, Const, ImageType, Module, Placement, Scalar, Space, Type, TypeData};
pub use leaf::{ABSTRACT_FLOAT, ABSTRACT_INT, Leaf};
pub use record::Record;

use crate::syntax::tree::Decl;

base::handle! {
    pub struct ArrayId;
    pub struct BindingsId;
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
    /// The same, of abstract numbers.
    Abstract(Type),
    Atomic(Scalar),
    Array(ArrayId),
    Struct(StructId),
    Pointer(PointerId),
    Sampler,
    ComparisonSampler,
    Texture(Texture),
    /// An array of resources.
    Bindings(BindingsId),
    AccelerationStructure(Vertices),
    RayQuery(Vertices),
}

impl Ty {
    pub const BOOL: Ty = Ty::Numeric(Type::BOOL);
    pub const U32: Ty = Ty::Numeric(Type::U32);
    pub const F32: Ty = Ty::Numeric(Type::F32);

    /// The scalar, vector or matrix that this is; `void` for any other type.
    pub fn numeric(self) -> Type {
        if let Ty::Numeric(ty) | Ty::Abstract(ty) = self { ty } else { Type::VOID }
    }

    /// What it is made of, if it is a scalar, vector or matrix.
    pub fn leaf(self) -> Option<Leaf> {
        Some(Leaf { scalar: self.numeric().scalar()?, is_abstract: matches!(self, Ty::Abstract(_)) })
    }

    /// The scalar or vector of the same numbers.
    pub fn with_lanes(self, lanes: u32) -> Ty {
        self.leaf().map_or(self, |leaf| leaf.shaped(self.numeric().with_lanes(lanes)))
    }

    /// Whether it is a scalar that can serve as an `i32` or a `u32`.
    pub fn is_index(self) -> bool {
        self.numeric().is_scalar() && self.leaf().is_some_and(Leaf::is_word)
    }

    pub fn is_handle(self) -> bool {
        matches!(self, Ty::Sampler | Ty::ComparisonSampler | Ty::Texture(_) | Ty::AccelerationStructure(_))
    }
}

/// Whether a ray query can give the positions of the triangle that it has hit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Vertices {
    Hidden,
    Returned,
}

impl Vertices {
    fn template(self) -> &'static str {
        if self == Self::Returned { "<vertex_return>" } else { "" }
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
    /// Set by the pipeline, which only an array of resources, or in the workgroup's memory, may be.
    Override(Const),
    Runtime,
}

impl Length {
    pub fn constant(self, module: &mut Module) -> Option<Const> {
        match self {
            Self::Fixed(count) => Some(module.number(count)),
            Self::Override(length) => Some(length),
            Self::Runtime => None,
        }
    }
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
    /// The position of each member of a declared struct. The IR's type names those of the others.
    pub indices: HashMap<Symbol, u32>,
    pub origin: Origin,
    pub facts: Facts,
}

/// Where a struct comes from. Only a built-in one may hold abstract numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Declared(Decl),
    BuiltIn(Record),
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
    /// What a struct starts from, before [`Self::add_member`].
    pub fn empty_struct() -> Self {
        Self { is_plain: true, alignment: 1, ..Self::default() }
    }

    /// Adds a member to the end of a struct.
    pub fn add_member(&mut self, member: &Facts, placement: Placement) {
        let alignment = placement.alignment.unwrap_or(member.alignment);
        let offset = self.size.next_multiple_of(alignment.into());
        self.size = offset + placement.size.map_or(member.size, u64::from);
        self.alignment = self.alignment.max(alignment);
        self.depth = self.depth.max(member.depth + 1);
        self.has_bool |= member.has_bool;
        self.has_atomic |= member.has_atomic;
        self.has_array |= member.has_array;
        self.has_runtime_length |= member.has_runtime_length;
    }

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
    pub bindings: Arena<BindingsId, Array>,
    pub structs: Arena<StructId, Struct>,
    pub pointers: Arena<PointerId, Pointer>,
    known_arrays: HashMap<Array, Ty>,
    known_pointers: HashMap<Pointer, Ty>,
    known_bindings: HashMap<Array, Ty>,
    known_records: HashMap<Record, Ty>,
}

impl Types {
    pub fn facts(&self, ty: Ty) -> Facts {
        match ty {
            Ty::Numeric(ir) | Ty::Abstract(ir) => {
                // An abstract number counts as the concrete one that it will become.
                let bytes = ty.leaf().map_or(4, |leaf| leaf.concrete().scalar.bytes());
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

    /// The IR's type for any `ty` but an array of resources. That of a plain one is also in its [`Facts`].
    pub fn lower(&self, module: &mut Module, ty: Ty) -> Result<Type> {
        Ok(match ty {
            Ty::Sampler | Ty::ComparisonSampler => module.types.intern(TypeData::Sampler),
            Ty::Texture(texture) => module.types.intern(TypeData::Image(texture.image)),
            Ty::AccelerationStructure(_) => module.types.intern(TypeData::AccelerationStructure),
            Ty::RayQuery(_) => module.types.intern(TypeData::RayQuery),
            Ty::Pointer(id) => {
                let Pointer { pointee, space, .. } = self.pointers[id];
                let pointee = self.lower(module, pointee)?;
                let layout = if is_buffer(space) { Some(lay_out(module, pointee)?) } else { None };
                module.types.pointer(pointee, space, layout)
            }
            _ => self.facts(ty).ir,
        })
    }

    pub fn as_array(&self, ty: Ty) -> Option<Array> {
        if let Ty::Array(id) = ty { Some(self.arrays[id].0) } else { None }
    }

    pub fn as_bindings(&self, ty: Ty) -> Option<Array> {
        if let Ty::Bindings(id) = ty { Some(self.bindings[id]) } else { None }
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

    pub fn binding_array(&mut self, array: Array) -> Ty {
        *self
            .known_bindings
            .entry(array)
            .or_insert_with(|| Ty::Bindings(self.bindings.push(array)))
    }

    pub fn array(&mut self, module: &mut Module, array: Array) -> Ty {
        if let Some(&ty) = self.known_arrays.get(&array) {
            return ty;
        }
        let mut facts = self.facts(array.element);
        let length = array.length.constant(module);
        let count = if let Length::Fixed(count) = array.length { count } else { 1 };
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

    /// The type of a lane, column, element or member. Only a struct looks at `index`.
    pub fn part(&self, ty: Ty, index: u32) -> Option<Ty> {
        match ty {
            _ if ty.numeric().is_matrix() => Some(ty.with_lanes(ty.numeric().lanes())),
            _ if ty.numeric().is_vector() => Some(ty.with_lanes(1)),
            Ty::Array(id) => Some(self.arrays[id].0.element),
            Ty::Struct(id) => self.structs[id].members.get(index as usize).copied(),
            _ => None,
        }
    }

    /// The scalar that an automatic conversion of `ty` would change.
    pub fn leaf(&self, ty: Ty) -> Option<Leaf> {
        match ty {
            Ty::Array(id) => self.leaf(self.arrays[id].0.element),
            Ty::Struct(id) if let Origin::BuiltIn(mut record) = self.structs[id].origin => record.argument()?.leaf(),
            _ => ty.leaf(),
        }
    }

    /// `ty` with `leaf` as its [`Self::leaf`].
    pub fn with_leaf(&mut self, module: &mut Module, ty: Ty, leaf: Leaf) -> Ty {
        match ty {
            Ty::Numeric(shape) | Ty::Abstract(shape) => leaf.shaped(shape),
            Ty::Array(id) => {
                let Array { element, length } = self.arrays[id].0;
                let element = self.with_leaf(module, element, leaf);
                self.array(module, Array { element, length })
            }
            Ty::Struct(id) if let Origin::BuiltIn(mut record) = self.structs[id].origin => {
                if let Some(argument) = record.argument() {
                    *argument = leaf.shaped(argument.numeric());
                }
                self.record(module, record)
            }
            _ => ty,
        }
    }
}

pub const SPACES: [(&str, Space); 7] = [
    ("function", Space::Function),
    ("private", Space::Private),
    ("workgroup", Space::Workgroup),
    ("uniform", Space::Uniform),
    ("storage", Space::StorageBuffer),
    ("immediate", Space::PushConstant),
    ("task_payload", Space::TaskPayloadWorkgroupEXT),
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

/// Whether the invocations of one workgroup share this memory.
pub fn is_shared(space: Space) -> bool {
    matches!(space, Space::Workgroup | Space::TaskPayloadWorkgroupEXT)
}

/// WGSL's one layout is std430, with each member's `@align` and `@size` on top.
pub fn lay_out(module: &mut Module, ty: Type) -> Result<ir::Layout> {
    module
        .lay_out(ty, ir::Packing::Std430, ir::MatrixOrder::ColumnMajor)
        .map(|placed| placed.layout)
}
