//! Types. A logical type with a layout becomes a decorated copy of itself, in which booleans are `u32`s.

use base::{HashMap, HashSet, SideTable};
use ir::{
    Dim, ImageType, Layout, LayoutData, MatrixOrder, Module, OpaqueOperand, Pointer, Scalar, Space, Type, TypeData,
};
use smallvec::smallvec;
use spirv::{Capability as C, Decoration as D, Op, Version};

use super::instruction::Words;
use super::{Id, Writer};
use crate::opcodes::ENCODINGS;

/// What it takes to compute with each narrow scalar.
const NARROW_ARITHMETIC: [([Scalar; 2], C); 3] =
    [([Scalar::I8, Scalar::U8], C::Int8), ([Scalar::I16, Scalar::U16], C::Int16), ([Scalar::F16; 2], C::Float16)];

/// The types that have been declared.
pub struct TypeIds {
    logical: SideTable<Type, Id>,
    /// By type, layout, and whether it is a `BufferBlock`.
    laid_out: HashMap<(Type, Layout, bool), Id>,
    pointers: HashMap<(Space, Id), Id>,
    signatures: HashMap<Vec<Id>, Id>,
    /// Device addresses that have been declared forward, and are defined once no type is open.
    forward: Vec<(Id, Pointer)>,
    /// How many types are being declared, one inside another.
    open: u32,
    /// The structs that pass between stages.
    interface: HashSet<Type>,
    /// Whether storage buffers are `BufferBlock`s in `Uniform`, as they were before SPIR-V 1.3.
    uses_buffer_blocks: bool,
    /// Whether any type of 8 or 16 bits has been declared.
    pub has_narrow: bool,
    /// The widths, 8 and 16 as flags, that a storage capability has been required for.
    pub stored_widths: u32,
}

impl TypeIds {
    /// Decides what must be known before any type is written: the interface's structs, and the form of storage buffers.
    pub fn new(module: &Module, version: Version) -> Self {
        let mut interface = HashSet::default();
        let mut needs_storage_class = module
            .extensions
            .iter()
            .any(|name| name.contains("storage_buffer_storage_class") || name.contains("variable_pointers"));
        // Neither a heap nor the loads of a cooperative type can reach a `BufferBlock`.
        needs_storage_class |= module.globals.values().any(|data| data.heap.is_some())
            || module
                .raws
                .values()
                .any(|raw| raw.core().is_some_and(spirv::Op::is_cooperative));
        for pointer in module.globals.handles().map(|global| module.pointer_of(global)) {
            let mut pending = smallvec::SmallVec::<[Type; 4]>::new();
            if matches!(pointer.space, Space::Input | Space::Output) {
                pending.push(pointer.pointee);
            }
            while let Some(ty) = pending.pop().map(|ty| module.types.innermost(ty)) {
                if module.types.as_struct(ty).is_some() && interface.insert(ty) {
                    pending.extend(module.types.members(ty).iter().map(|member| member.ty));
                }
            }
            needs_storage_class |= pointer.space == Space::StorageBuffer && holds_bits(module, pointer.pointee, 8);
        }
        Self {
            logical: SideTable::with_len(module.types.count()),
            laid_out: HashMap::default(),
            pointers: HashMap::with_capacity_and_hasher(28, Default::default()),
            signatures: HashMap::default(),
            forward: Vec::new(),
            open: 0,
            interface,
            uses_buffer_blocks: version < Version::V1_3 && !needs_storage_class,
            has_narrow: false,
            stored_widths: 0,
        }
    }
}

pub fn holds_bits(module: &Module, ty: Type, bits: u32) -> bool {
    let types = &module.types;
    types.contains(ty, |part| types.scalar(part).is_some_and(|scalar| scalar.bits() == bits))
}

impl Writer<'_> {
    #[inline]
    pub fn ty(&mut self, ty: Type) -> Id {
        match self.types.logical[ty] {
            0 => self.nested(|this| {
                let id = this.declare_type(ty);
                this.types.logical[ty] = id;
                id
            }),
            id => id,
        }
    }

    /// `ty` as it lies in memory with `layout`.
    pub fn laid_out(&mut self, ty: Type, layout: Option<Layout>) -> Id {
        self.laid_out_in(ty, layout, false)
    }

    /// Like [`Self::laid_out`]. A `BufferBlock` is a type of its own, since the same struct may also be a `Block`.
    fn laid_out_in(&mut self, ty: Type, layout: Option<Layout>, is_buffer_block: bool) -> Id {
        let layout = match (layout, self.module.types.get(ty)) {
            (Some(layout), TypeData::Array { .. } | TypeData::Struct(_)) => layout,
            (Some(_), _) if ty.is_bool() => return self.ty(ty.with_scalar(Scalar::U32)),
            _ => return self.ty(ty),
        };
        let is_buffer_block = is_buffer_block
            && matches!(
                self.module.layouts[layout],
                LayoutData::Buffers(_) | LayoutData::Struct { block: true, .. }
            );
        let key = (ty, layout, is_buffer_block);
        if let Some(&id) = self.types.laid_out.get(&key) {
            return id;
        }
        self.nested(|this| {
            let id = this.aggregate(ty, Some(layout), is_buffer_block);
            this.types.laid_out.insert(key, id);
            id
        })
    }

    /// Runs `declare`. The outermost call then defines the forward pointers, whose structs can be finished by now.
    fn nested(&mut self, declare: impl FnOnce(&mut Self) -> Id) -> Id {
        self.types.open += 1;
        let id = declare(self);
        while self.types.open == 1
            && let Some((id, pointer)) = self.types.forward.pop()
        {
            let pointee = self.laid_out(pointer.pointee, pointer.layout);
            self.sections
                .declarations
                .push(Op::TypePointer, &[id, pointer.space.0, pointee], &[]);
        }
        self.types.open -= 1;
        id
    }

    pub fn declare(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.requirements.op(op);
        self.sections.declarations.push(op, &[id], operands);
        id
    }

    fn declare_type(&mut self, ty: Type) -> Id {
        let (op, operands): (_, Words) = match self.module.types.get(ty) {
            TypeData::Void => (Op::TypeVoid, smallvec![]),
            TypeData::Scalar(Scalar::Bool) => (Op::TypeBool, smallvec![]),
            TypeData::Scalar(scalar) => {
                self.types.has_narrow |= scalar.bits() < 32;
                if scalar.bits() == 64 {
                    self.requirements
                        .capability(if scalar.is_float() { C::Float64 } else { C::Int64 });
                }
                if let Some((_, encoding)) = ENCODINGS.iter().find(|(small, _)| *small == scalar) {
                    self.requirements.entry(encoding.entry());
                    (Op::TypeFloat, smallvec![scalar.bits(), encoding.0])
                } else if scalar.is_float() {
                    (Op::TypeFloat, smallvec![scalar.bits()])
                } else {
                    (Op::TypeInt, smallvec![scalar.bits(), scalar.is_signed().into()])
                }
            }
            TypeData::Vector(scalar, lanes) => (Op::TypeVector, smallvec![self.ty(Type::of(scalar)), lanes]),
            TypeData::Matrix { columns, rows, .. } => {
                (Op::TypeMatrix, smallvec![self.ty(ty.with_lanes(rows)), columns])
            }
            TypeData::Array { .. } | TypeData::Struct(_) => return self.aggregate(ty, None, false),
            TypeData::Pointer(pointer) => return self.pointer(pointer),
            TypeData::Image(image) => (Op::TypeImage, self.image_operands(image).into()),
            TypeData::Sampler => (Op::TypeSampler, smallvec![]),
            TypeData::Combined(image) => {
                let plain = self.module.types.intern(TypeData::Image(image));
                // A texel buffer has no use for a sampler, and from SPIR-V 1.6 on it may not have one.
                if image.dim == Dim::Buffer {
                    return self.ty(plain);
                }
                (Op::TypeSampledImage, smallvec![self.ty(plain)])
            }
            TypeData::AccelerationStructure => (Op::TypeAccelerationStructureKHR, smallvec![]),
            TypeData::RayQuery => (Op::TypeRayQueryKHR, smallvec![]),
            TypeData::Opaque(handle) => {
                let data = self.module.types[handle].clone();
                match (data.op, self.module.types.scalar(ty)) {
                    (Op::TypeCooperativeMatrixKHR, Some(Scalar::BF16)) => {
                        self.requirements.capability(C::BFloat16CooperativeMatrixKHR)
                    }
                    (Op::TypeCooperativeMatrixKHR, Some(Scalar::E5M2 | Scalar::E4M3)) => {
                        self.requirements.capability(C::Float8CooperativeMatrixEXT)
                    }
                    _ => {}
                }
                let word = |operand| match operand {
                    OpaqueOperand::Literal(word) => word,
                    OpaqueOperand::Type(ty) => {
                        self.computes_with(ty);
                        self.ty(ty)
                    }
                    OpaqueOperand::Const(constant) => self.constant(constant),
                };
                (data.op, data.operands.into_iter().map(word).collect())
            }
        };
        self.declare(op, &operands)
    }

    /// Notes that values of `ty` are more than loaded, stored and widened, which the storage capabilities alone allow.
    #[inline]
    pub fn computes_with(&mut self, ty: Type) {
        if self.types.has_narrow || ty.scalar().is_some_and(|scalar| scalar.bits() < 32) {
            for (scalars, capability) in NARROW_ARITHMETIC {
                let is_one = |part: Type| part.scalar().is_some_and(|scalar| scalars.contains(&scalar));
                if self.module.types.contains(ty, is_one) {
                    self.requirements.capability(capability);
                }
            }
        }
    }

    /// The storage class that stands for `space`.
    pub fn storage_class(&self, space: Space) -> Space {
        if space == Space::StorageBuffer && self.types.uses_buffer_blocks {
            Space::Uniform
        } else {
            space
        }
    }

    /// Several of the IR's pointers may be one of SPIR-V's, so they are looked up by storage class and pointee's id.
    fn pointer(&mut self, pointer: Pointer) -> Id {
        let class = self.storage_class(pointer.space);
        self.requirements.entry(class.entry());
        if class == Space::PhysicalStorageBuffer {
            self.stores(pointer);
            // The struct may hold this very pointer.
            if self.module.types.as_struct(pointer.pointee).is_some() {
                let id = self.fresh();
                self.sections.declarations.push(Op::TypeForwardPointer, &[id, class.0], &[]);
                self.types.forward.push((id, pointer));
                return id;
            }
        }
        let pointee = self.laid_out_in(pointer.pointee, pointer.layout, class != pointer.space);
        if let Some(&id) = self.types.pointers.get(&(class, pointee)) {
            return id;
        }
        let id = self.declare(Op::TypePointer, &[class.0, pointee]);
        self.types.pointers.insert((class, pointee), id);
        id
    }

    /// Requires what it takes to keep narrow numbers behind `pointer`.
    pub fn stores(&mut self, pointer: Pointer) {
        let capabilities = match pointer.space {
            Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::ShaderRecordBufferKHR => {
                [C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess]
            }
            Space::Uniform => [C::UniformAndStorageBuffer8BitAccess, C::UniformAndStorageBuffer16BitAccess],
            Space::PushConstant => [C::StoragePushConstant8, C::StoragePushConstant16],
            Space::Input | Space::Output => [C::Int8, C::StorageInputOutput16],
            Space::Workgroup if pointer.layout.is_some() => {
                self.requirements.capability(C::WorkgroupMemoryExplicitLayoutKHR);
                [C::WorkgroupMemoryExplicitLayout8BitAccessKHR, C::WorkgroupMemoryExplicitLayout16BitAccessKHR]
            }
            _ => return self.computes_with(pointer.pointee),
        };
        for (bits, capability) in [8, 16].into_iter().zip(capabilities) {
            if holds_bits(self.module, pointer.pointee, bits) {
                self.types.stored_widths |= bits;
                self.requirements.capability(capability);
            }
        }
    }

    fn aggregate(&mut self, ty: Type, layout: Option<Layout>, is_buffer_block: bool) -> Id {
        let TypeData::Array { element, length } = self.module.types.get(ty) else {
            return self.structure(ty, layout, is_buffer_block);
        };
        let element_layout = layout.map(|layout| self.module.layouts.part(layout, 0));
        let element = self.laid_out_in(element, element_layout, is_buffer_block);
        let id = match length.map(|length| self.constant(length)) {
            Some(length) => self.declare(Op::TypeArray, &[element, length]),
            None => self.declare(Op::TypeRuntimeArray, &[element]),
        };
        if let Some(&LayoutData::Array { stride, .. }) = layout.map(|layout| &self.module.layouts[layout]) {
            self.decorate(&[id], D::ArrayStride, &[stride]);
        }
        id
    }

    /// Declares a struct. Its members' decorations go only on a copy that is laid out, or that passes between stages.
    fn structure(&mut self, ty: Type, layout: Option<Layout>, is_buffer_block: bool) -> Id {
        let data = self.module.types.as_struct(ty).cloned().unwrap_or_default();
        let places = layout.map_or(Vec::new(), |layout| self.module.layouts.members(layout).to_vec());
        let mut members = Vec::with_capacity(data.members.len());
        for (number, member) in data.members.iter().enumerate() {
            let member_layout = places.get(number).map(|&(_, layout)| layout);
            members.push(self.laid_out(member.ty, member_layout));
        }
        let id = self.declare(Op::TypeStruct, &members);
        let is_interface = layout.is_none() && self.types.interface.contains(&ty);
        let is_buffer =
            layout.is_some_and(|layout| matches!(self.module.layouts[layout], LayoutData::Struct { block: true, .. }));
        if is_buffer && self.options.dxc_block_names && !data.name.starts_with("type.") {
            self.name(id, &format!("type.{}.{}", dxc_block_kind(self.module, ty, layout), data.name));
        } else {
            self.name(id, &data.name);
        }
        if is_buffer || (is_interface && data.io_block) {
            self.decorate(&[id], if is_buffer_block { D::BufferBlock } else { D::Block }, &[]);
        }
        for (number, member) in (0..).zip(&data.members) {
            let target = [id, number];
            if !member.name.is_empty() && !self.options.strip_names {
                self.sections.names.push_text(Op::MemberName, &target, &member.name);
            }
            if let Some(&(offset, layout)) = places.get(number as usize) {
                self.place_member(&target, offset, layout);
            }
            if is_interface {
                self.decorate_io(&target, &member.io);
            }
            if is_interface || layout.is_some() {
                self.annotate(&target, &member.decorations);
            }
            if member.relaxed {
                self.decorate(&target, D::RelaxedPrecision, &[]);
            }
        }
        id
    }

    /// SPIR-V says how matrices lie on the member that holds them, through any arrays.
    fn place_member(&mut self, target: &[u32], offset: u32, mut layout: Layout) {
        self.decorate(target, D::Offset, &[offset]);
        while let LayoutData::Array { element, .. } = self.module.layouts[layout] {
            layout = element;
        }
        if let LayoutData::Matrix { stride, order } = self.module.layouts[layout] {
            self.decorate(target, if order == MatrixOrder::RowMajor { D::RowMajor } else { D::ColMajor }, &[]);
            self.decorate(target, D::MatrixStride, &[stride]);
        }
    }

    /// The operands of `OpTypeImage`. Also requires the capabilities that such an image needs.
    fn image_operands(&mut self, image: ImageType) -> Vec<u32> {
        let by_use = |sampled, storage| Some(if image.storage { storage } else { sampled });
        let is_multisampled_storage = image.multisampled && image.storage && image.dim != Dim::SubpassData;
        let needs = [
            match image.dim {
                Dim::Dim1D => by_use(C::Sampled1D, C::Image1D),
                Dim::Buffer => by_use(C::SampledBuffer, C::ImageBuffer),
                Dim::Rect => by_use(C::SampledRect, C::ImageRect),
                Dim::Cube if image.arrayed => by_use(C::SampledCubeArray, C::ImageCubeArray),
                dim => dim.entry().and_then(|entry| entry.capabilities().first().copied()),
            },
            is_multisampled_storage.then_some(C::StorageImageMultisample),
            (is_multisampled_storage && image.arrayed).then_some(C::ImageMSArray),
            (image.scalar.is_integer() && image.scalar.bits() == 64).then_some(C::Int64ImageEXT),
            (image.scalar == Scalar::F16).then_some(C::Float16ImageAMD),
        ];
        for capability in needs.into_iter().flatten() {
            self.requirements.capability(capability);
        }
        self.requirements.entry(image.format.entry());
        self.computes_with(Type::of(image.scalar));
        let texel = self.ty(Type::of(image.scalar));
        let [depth, arrayed, multisampled] = [image.depth, image.arrayed, image.multisampled].map(u32::from);
        let sampled = if image.storage { 2 } else { 1 };
        vec![texel, image.dim.0, depth, arrayed, multisampled, sampled, image.format.0]
    }

    /// The type of a function, from the ids of its result and its parameters.
    pub fn signature(&mut self, types: Vec<Id>) -> Id {
        if let Some(&id) = self.types.signatures.get(&types) {
            return id;
        }
        let id = self.declare(Op::TypeFunction, &types);
        self.types.signatures.insert(types, id);
        id
    }
}

/// What DXC puts before the name of a struct that is the whole of a buffer.
fn dxc_block_kind(module: &Module, ty: Type, layout: Option<Layout>) -> &'static str {
    let mut pointers = module.globals.handles().map(|global| module.pointer_of(global));
    let holds_it = |pointer: &Pointer| {
        module.types.innermost(pointer.pointee) == ty
            && pointer.layout.map(|it| module.layouts.one_buffer(it)) == layout
    };
    match pointers.find(holds_it).map(|pointer| pointer.space) {
        Some(Space::PushConstant) => "PushConstant",
        Some(Space::StorageBuffer) => "TextureBuffer",
        _ => "ConstantBuffer",
    }
}
