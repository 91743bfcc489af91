//! The resources that the lowered code uses, as DXIL describes them.

use base::{Diagnostic, HashMap, Name, Result, Span};
use ir::{
    Access, Dim, Global, ImageType, Layout, LayoutData, MatrixOrder, Module, Register, RegisterClass, ResourceKind,
    Scalar, Texel, TexelRange, Type,
};
use raise::direct3d::{Options, Version, was_read_for_direct3d};
use raise::slots;

use crate::lower::handles::global_of;
use crate::operation::Operation;

/// The buffer of the uniforms that are outside any. It comes first.
const LOOSE_UNIFORMS: &str = "$Globals";

/// What DXIL calls the kind of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Texture1D = 1,
    Texture2D,
    Texture2DMs,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMsArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    ConstantBuffer,
    Sampler,
    TextureBuffer,
    AccelerationStructure,
}

pub struct Resource {
    pub global: Global,
    pub name: Name,
    pub class: RegisterClass,
    /// Its number among those of its class.
    pub id: u32,
    /// A view of a descriptor heap has none.
    pub register: Option<Register>,
    /// All ones for an array without a length.
    pub count: u32,
    pub shape: Shape,
    pub texel: Option<Texel>,
    /// In bytes: of a buffer of constants, or of an element of a structured buffer.
    pub size: u32,
    pub is_coherent: bool,
    pub is_ordered: bool,
    pub is_comparison: bool,
    pub has_counter: bool,
    pub has_wide_atomics: bool,
    pub span: Span,
}

impl Resource {
    /// DXIL's number for the class.
    pub fn class_code(&self) -> u32 {
        class_code(self.class)
    }

    /// Its space, its first register and its last.
    pub fn range(&self) -> [u32; 3] {
        let Register { space, number, .. } = self.register.unwrap_or_default();
        let last = if self.count == u32::MAX {
            u32::MAX
        } else {
            number.saturating_add(self.count - 1)
        };
        [space, number, last]
    }

    pub fn is_writable(&self) -> bool {
        self.class == RegisterClass::UnorderedAccess
    }

    /// What a texel is made of. Those of 64 bits are pairs of words.
    pub fn component_type(&self) -> Option<u32> {
        let Texel { scalar, range, .. } = self.texel?;
        let stored = if scalar.bits() == 64 || scalar == Scalar::Bool { Scalar::U32 } else { scalar };
        Some(component_type(stored, range))
    }

    /// The two words by which a handle says all this, from shader model 6.6 on.
    pub fn properties(&self) -> [u32; 2] {
        let traits = [self.is_writable(), self.is_ordered, self.is_coherent, self.is_comparison || self.has_counter];
        let traits: u32 = (12..).zip(traits).map(|(bit, holds)| u32::from(holds) << bit).sum();
        let texel = self
            .component_type()
            .zip(self.texel)
            .map(|(component, texel)| component | texel.lanes << 8);
        [self.shape as u32 | traits, texel.unwrap_or(self.size)]
    }
}

/// The number of a class, which DXIL and the tables of a root signature agree on.
pub fn class_code(class: RegisterClass) -> u32 {
    match class {
        RegisterClass::ShaderResource => 0,
        RegisterClass::UnorderedAccess => 1,
        RegisterClass::ConstantBuffer => 2,
        RegisterClass::Sampler => 3,
    }
}

/// DXIL's number for the type of a texel's, a member's or an element's scalars.
pub fn component_type(scalar: Scalar, range: TexelRange) -> u32 {
    match (scalar, range) {
        (Scalar::Bool, _) => 1,
        (Scalar::I8 | Scalar::I16, _) => 2,
        (Scalar::U8 | Scalar::U16, _) => 3,
        (Scalar::I32, _) => 4,
        (Scalar::U32, _) => 5,
        (Scalar::I64, _) => 6,
        (Scalar::U64, _) => 7,
        (Scalar::F16, TexelRange::Full) => 8,
        (Scalar::F32, TexelRange::Full) => 9,
        (Scalar::F64, _) => 10,
        (Scalar::F16, TexelRange::Snorm) => 11,
        (Scalar::F16, TexelRange::Unorm) => 12,
        (Scalar::F32, TexelRange::Snorm) => 13,
        (Scalar::F32, TexelRange::Unorm) => 14,
        // A small float, which no resource of DXIL holds.
        _ => 0,
    }
}

/// Sorted by class, in the order of the container's tables.
#[derive(Default)]
pub struct Resources {
    all: Vec<Resource>,
    positions: HashMap<Global, usize>,
}

impl Resources {
    /// Of `modules` that all come from one, so that a global means the same in each.
    pub fn used_by(modules: &[&Module], options: &Options) -> Result<Self> {
        let mut found = HashMap::<Global, Resource>::default();
        for &module in modules {
            let function = &module.functions[module.entry_points[0].function];
            for inst in function.walk() {
                let (Some(operation), Some(&first)) =
                    (Operation::of(function[inst].op), function.operands(inst).first())
                else {
                    continue;
                };
                if let (Operation::Handle, Some(global)) = (operation, first.as_global())
                    && !found.contains_key(&global)
                {
                    let span = module.globals[global].span;
                    found.insert(global, describe(module, global, options).map_err(|error| error.or_at(span))?);
                }
                if let Some(resource) = global_of(function, first).and_then(|global| found.get_mut(&global)) {
                    let is_atomic = matches!(operation, Operation::AtomicBinOp | Operation::AtomicCompareExchange);
                    resource.has_counter |= operation == Operation::UpdateCounter;
                    resource.has_wide_atomics |= is_atomic && function[inst].ty == Type::of(Scalar::U64);
                }
            }
        }
        let mut all: Vec<Resource> = found.into_values().collect();
        all.sort_by_key(|it| (it.class, it.register.is_none(), it.name != LOOSE_UNIFORMS, it.global));
        for class in all.chunk_by_mut(|left, right| left.class == right.class) {
            for (id, resource) in (0..).zip(class) {
                resource.id = id;
            }
        }
        let positions = all.iter().enumerate().map(|(position, it)| (it.global, position)).collect();
        let resources = Self { all, positions };
        resources.check()?;
        Ok(resources)
    }

    /// Takes back the registers that the source of `module` did not name.
    pub fn unbind(&mut self, module: &Module) {
        for resource in &mut self.all {
            let request = module.globals[resource.global].resource.unwrap_or_default().request;
            if let (Some(register), None) = (&mut resource.register, request.register) {
                register.number = u32::MAX;
                register.space = request.space.unwrap_or(u32::MAX);
            }
        }
    }

    /// Those that are not in a descriptor heap.
    pub fn bound(&self) -> impl Iterator<Item = &Resource> {
        self.all.iter().filter(|resource| resource.register.is_some())
    }

    fn check(&self) -> Result<()> {
        if let Some(resource) = self.all.iter().find(|it| it.has_counter && it.is_coherent) {
            return Err(Diagnostic::error(resource.span, "a buffer with a counter cannot be `globallycoherent`"));
        }
        let mut bound: Vec<&Resource> = self.bound().collect();
        bound.sort_by_key(|it| it.register);
        for pair in bound.windows(2) {
            let ([space, _, last], [next_space, next, _]) = (pair[0].range(), pair[1].range());
            if pair[0].class == pair[1].class && space == next_space && next <= last {
                let register = pair[1].register.unwrap_or_default();
                let message = format!("`{}` and `{}` are both at `{register}`", pair[0].name, pair[1].name);
                return Err(Diagnostic::error(pair[1].span, message));
            }
        }
        Ok(())
    }
}

impl std::ops::Index<Global> for Resources {
    type Output = Resource;

    fn index(&self, global: Global) -> &Resource {
        &self.all[self.positions[&global]]
    }
}

fn describe(module: &Module, global: Global, options: &Options) -> Result<Resource> {
    let data = &module.globals[global];
    let declared = data.resource.unwrap_or_default();
    let pointer = module.pointer_of(global);
    let one = module.types.innermost(pointer.pointee);
    let layout = module.layouts.one_buffer(pointer.layout.unwrap_or(Layout::PLAIN));
    let (shape, size) = match (declared.kind, module.types.as_image(one)) {
        (_, Some(image)) => (texture_shape(image, options)?, 0),
        (ResourceKind::ConstantBuffer, _) => (Shape::ConstantBuffer, at_most(1 << 16, used_size(module, one, layout))?),
        (ResourceKind::TextureBuffer, _) => (Shape::TextureBuffer, used_size(module, one, layout)),
        (ResourceKind::Sampler | ResourceKind::ComparisonSampler, _) => (Shape::Sampler, 0),
        (ResourceKind::ByteAddress, _) => (Shape::RawBuffer, 0),
        (ResourceKind::AccelerationStructure | ResourceKind::Texture, _) => (Shape::AccelerationStructure, 0),
        _ if let Some(&(_, elements)) = module.layouts.members(layout).first()
            && let LayoutData::Array { stride, .. } = module.layouts[elements] =>
        {
            (Shape::StructuredBuffer, at_most(2048, stride)?)
        }
        _ => return Err(Diagnostic::internal(data.span, "a structured buffer has no elements")),
    };
    let mut texel = declared.texel;
    if let Some(texel) = &mut texel {
        if texel.scalar.bytes() * texel.lanes > 16 {
            return Err(Diagnostic::error(data.span, "a texel in Direct3D has at most 16 bytes"));
        }
        if data.relaxed && was_read_for_direct3d(module) {
            texel.scalar = narrowed(texel.scalar);
        }
    }
    let is_unbounded = slots::is_unbounded(module, global);
    // A source for Direct3D need not say that an ordered view is coherent, though the IR does.
    let goes_unsaid = declared.is_ordered && was_read_for_direct3d(module);
    let is_shared = data.access.intersects(Access::COHERENT | Access::VOLATILE) && !goes_unsaid;
    let name = match declared.role {
        ir::ResourceRole::LooseUniforms => LOOSE_UNIFORMS.into(),
        _ => slots::outside_name(module, global).clone(),
    };
    Ok(Resource {
        global,
        name,
        class: declared.class,
        id: 0,
        register: if data.heap.is_some() { None } else { data.register },
        count: if is_unbounded { u32::MAX } else { slots::slot_count(module, global).max(1) },
        shape,
        texel,
        size,
        is_coherent: is_shared && declared.class == RegisterClass::UnorderedAccess,
        is_ordered: declared.is_ordered,
        is_comparison: declared.kind == ResourceKind::ComparisonSampler,
        has_counter: false,
        has_wide_atomics: false,
        span: data.span,
    })
}

/// The scalar that a `scalar` of minimum precision is declared as.
pub fn narrowed(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::F32 => Scalar::F16,
        Scalar::I32 => Scalar::I16,
        Scalar::U32 => Scalar::U16,
        _ => scalar,
    }
}

fn at_most(most: u32, size: u32) -> Result<u32> {
    if size <= most {
        return Ok(size);
    }
    Err(Diagnostic::error(
        Span::NONE,
        format!("Direct3D allows this at most {most} bytes, and it has {size}"),
    ))
}

fn texture_shape(image: ImageType, options: &Options) -> Result<Shape> {
    let is_storage = image.storage && image.dim != Dim::SubpassData;
    if is_storage && image.multisampled {
        options.require("a multisampled storage image", Version(6, 7))?;
    }
    let [single, arrayed] = match image.dim {
        Dim::Buffer => [Shape::TypedBuffer; 2],
        Dim::Dim1D => [Shape::Texture1D, Shape::Texture1DArray],
        Dim::Dim3D => [Shape::Texture3D; 2],
        Dim::Cube if is_storage => [Shape::Texture2DArray; 2],
        Dim::Cube => [Shape::TextureCube, Shape::TextureCubeArray],
        _ if image.multisampled => [Shape::Texture2DMs, Shape::Texture2DMsArray],
        _ => [Shape::Texture2D, Shape::Texture2DArray],
    };
    Ok(if image.arrayed { arrayed } else { single })
}

/// The bytes up to the end of the last scalar. Unlike [`Module::extent`], it does not count the last stride whole.
pub fn used_size(module: &Module, ty: Type, layout: Layout) -> u32 {
    let repeated =
        |count: u32, stride: u32, last: u32| count.saturating_sub(1).saturating_mul(stride).saturating_add(last);
    let bytes = ty.scalar().map_or(0, Scalar::bytes);
    match &module.layouts[layout] {
        &LayoutData::Matrix { stride, order: MatrixOrder::RowMajor } => {
            repeated(ty.lanes(), stride, bytes * ty.columns())
        }
        &LayoutData::Matrix { stride, .. } => repeated(ty.columns(), stride, bytes * ty.lanes()),
        &LayoutData::Array { stride, element } => {
            let last = used_size(module, module.types.part(ty, 0).unwrap_or_default(), element);
            repeated(module.part_count(ty).unwrap_or(0), stride, last)
        }
        LayoutData::Struct { members, .. } => {
            let last = members
                .iter()
                .zip(module.types.members(ty))
                .max_by_key(|((offset, _), _)| offset);
            last.map_or(0, |(&(offset, layout), member)| {
                offset.saturating_add(used_size(module, member.ty, layout))
            })
        }
        _ => bytes * ty.lanes(),
    }
}
