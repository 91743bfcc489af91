//! The globals that the host binds, and what numbering will need to know of each.

use base::{HashMap, HashSet, Name, Result, Span};
use ir::{Access, BindingRequest, RegisterClass, ResourceRole, Space};
use sema::{Expr, ExprKind, Storage, StructId, Tree, Type, Variable, VariableData};

use super::Declarations;
use super::blocks::Block;
use super::layout::buffers_pointer;
use super::types::Declared;
use crate::error::error;
use crate::objects::{Buffer, Kind, kind_of};
use crate::syntax::Register;

/// What is known of resources beyond their globals.
#[derive(Clone, Default)]
pub struct Resources {
    /// How many declarations of resources there have been, which is the order in which they get their bindings.
    count: u32,
    /// The buffer of the uniforms that are declared outside any. It stays open to the end of the file.
    pub loose_uniforms: Option<Block>,
    /// The `cbuffer` that is being declared.
    pub open_buffer: Option<Block>,
    /// The uniform that stands for a parameter of the entry function.
    pub entry_uniforms: HashMap<Variable, Variable>,
    /// The array as which each type sees a descriptor heap.
    heaps: HashMap<Type, Variable>,
    /// The types that some declaration calls `globallycoherent`.
    pub coherent_types: HashSet<Type>,
    /// The fields that are coherent, `unorm` or `snorm`.
    pub qualified_fields: HashMap<(StructId, u32), Declared>,
}

impl Resources {
    /// Tells the globals of a finished declaration what they are, which is all that numbering goes by.
    pub fn record(&mut self, module: &mut ir::Module, group: ResourceGroup, registers: &[Register]) {
        for (global, kind) in group.globals {
            let resource = module.globals[global].resource.get_or_insert_default();
            resource.kind = kind.resource_kind().unwrap_or_default();
            resource.class = kind.resource_class().unwrap_or_default();
            resource.is_ordered = kind.is_ordered();
            resource.role = group.role;
            resource.declaration = self.count;
            resource.request = group.request;
            // A struct may name a register for each class of its members.
            for register in registers {
                if let Some((letter, number)) = register.slot
                    && letter == resource.class.letter()
                {
                    resource.request.register = Some((resource.class, number));
                    resource.request.space = register.space;
                    break;
                }
            }
        }
        self.count += 1;
    }

    /// Only a whole view of a heap can be coherent. It is, if any variable, parameter, field or result of its type is.
    pub fn make_heaps_coherent(&self, tree: &mut Tree) {
        for (&ty, &heap) in &self.heaps {
            let is_ordered = kind_of(&tree.types, ty).is_some_and(Kind::is_ordered);
            if (is_ordered || self.coherent_types.contains(&ty))
                && let Storage::Global(global) | Storage::Buffer(global) = tree.variables[heap].storage
            {
                tree.module.globals[global].access |= Access::COHERENT;
            }
        }
    }
}

/// A declaration that takes bindings, and the globals that it has made so far.
pub struct ResourceGroup {
    pub role: ResourceRole,
    pub request: BindingRequest,
    pub globals: Vec<(ir::Global, Kind)>,
}

impl ResourceGroup {
    /// Of a resource for which the source has no declaration of its own.
    pub fn implied(role: ResourceRole, global: ir::Global, kind: Kind) -> Self {
        Self { role, request: BindingRequest::default(), globals: vec![(global, kind)] }
    }
}

/// Whether a `ty` is or holds something that takes a binding. Other objects, such as pointers, are plain data.
pub fn holds_resources(tree: &Tree, ty: Type) -> bool {
    let ty = tree.types.innermost(ty);
    if let Some(kind) = kind_of(&tree.types, ty) {
        return kind.resource_class().is_some();
    }
    tree.types.summary(ty).holds_objects && tree.types.fields(ty).iter().any(|field| holds_resources(tree, field.ty))
}

/// The global of one resource or of an array of them.
pub fn resource_global(
    file: &mut Declarations<'_>,
    name: Name,
    ty: Type,
    range: ir::TexelRange,
    span: Span,
) -> Result<(ir::Global, Storage)> {
    let element = file.tree.types.innermost(ty);
    let kind = file.kind_of(element);
    let lowered = file.tree.lower_type(ty);
    // The value of a buffer is a pointer already, while a texture or a sampler is loaded from its global.
    let as_buffers = buffers_pointer(&mut file.tree.module, lowered);
    let pointer = as_buffers.unwrap_or_else(|| file.tree.module.types.pointer(lowered, Space::UniformConstant, None));
    let mut data = ir::GlobalData { name, ty: pointer, span, ..Default::default() };
    let is_read_only = matches!(
        kind,
        Some(Kind::Structured(Buffer::ReadOnly) | Kind::ByteAddress(Buffer::ReadOnly) | Kind::TextureBuffer)
    );
    data.access.set(Access::READ_ONLY, is_read_only);
    data.relaxed = as_buffers.is_none() && file.argument_of(element).flavor().is_relaxed();
    // The image's type has lost the texel's width and lanes, which some targets must spell.
    if let Some(Kind::Texture(_)) = kind
        && let Some(image) = file.tree.module.types.as_image(file.tree.module.types.innermost(lowered))
    {
        let texel = file.argument_of(element);
        let scalar = texel.scalar().filter(|it| it.bits() == 16).unwrap_or(image.scalar);
        let lanes = file.tree.types.summary(texel).leaves as u32;
        data.resource = Some(ir::Resource { texel: Some(ir::Texel { scalar, lanes, range }), ..Default::default() });
    }
    if file.options.reflect {
        // DXC spells it as in `structuredbuffer:<float4>`.
        let mut words = Vec::new();
        spirv::push_string(&mut words, &file.spell(element).to_ascii_lowercase().replacen('<', ":<", 1));
        data.decorations
            .push(ir::Annotation::new(spirv::Decoration::UserTypeGOOGLE, &words));
    }
    let global = file.tree.module.globals.push(data);
    let storage = if as_buffers.is_some() {
        Storage::Buffer(global)
    } else {
        Storage::Global(global)
    };
    Ok((global, storage))
}

/// The resource of type `ty` at `index` in a descriptor heap. Each type sees the heap as an array of its own.
pub fn heap_element(file: &mut Declarations<'_>, index: Expr, ty: Type, span: Span) -> Result<Expr> {
    let heap = match file.resources.heaps.get(&ty) {
        Some(&heap) => heap,
        None => declare_heap(file, ty, span)?,
    };
    let heap = file.read(heap, span)?;
    file.tree.add(ExprKind::Index(heap, index), ty, span)
}

/// The array without a length as which `ty` sees its heap. All such arrays of one heap will share a binding.
fn declare_heap(file: &mut Declarations<'_>, ty: Type, span: Span) -> Result<Variable> {
    let Some(kind) = file.kind_of(ty).filter(|kind| kind.resource_class().is_some()) else {
        return error(span, format!("a descriptor heap holds no `{}`", file.spell(ty)));
    };
    let is_sampler = kind.resource_class() == Some(RegisterClass::Sampler);
    let name = if is_sampler { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
    let array = file.tree.types.array(&mut file.tree.module, ty, None)?;
    let (global, storage) = resource_global(file, name.into(), array, ir::TexelRange::Full, span)?;
    file.resources
        .record(&mut file.tree.module, ResourceGroup::implied(ResourceRole::Heap, global, kind), &[]);
    let heap = file
        .tree
        .variables
        .push(VariableData { is_const: true, ..VariableData::new(name, array, storage, span) });
    file.resources.heaps.insert(ty, heap);
    Ok(heap)
}
