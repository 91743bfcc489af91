//! What the host binds: resources, constant buffers, push constants, and the uniforms outside any buffer.

use base::{Diagnostic, Name, Result, Span, limits};
use ir::{Access, BindingRequest, LayoutData, Packing, RegisterClass, ResourceRole, Space};
use sema::{Expr, ExprKind, Field, Storage, StructId, Type, VariableData};

use super::variable::Site;
use super::{Checker, error};
use crate::objects::{Buffer, Kind};
use crate::syntax::{self, Annotations, Attribute, Modifiers};

/// A buffer whose members are variables of their own, and which is still being declared.
pub struct Block {
    global: ir::Global,
    id: StructId,
    fields: Vec<Field>,
    space: Space,
    packing: Packing,
    /// Whether the last member is a number, a vector or a matrix of minimum precision.
    ends_relaxed: bool,
}

/// A declaration that takes bindings, and the globals that it has made so far.
struct Declaration {
    role: ResourceRole,
    request: BindingRequest,
    globals: Vec<(ir::Global, Kind)>,
}

impl Declaration {
    /// Of a resource for which the source has no declaration of its own.
    fn implied(role: ResourceRole, global: ir::Global, kind: Kind) -> Self {
        Self { role, request: BindingRequest::default(), globals: vec![(global, kind)] }
    }
}

impl<'a> Checker<'a> {
    fn open_block(&mut self, name: Name, space: Space, span: Span) -> Block {
        let type_name = if self.rules.has_anonymous_blocks { name.clone() } else { format!("type.{name}").into() };
        let id = self.tree.types.declare_struct(&mut self.tree.module, type_name, span);
        let global = self.tree.module.add_global(
            if self.rules.has_anonymous_blocks { Name::default() } else { name },
            ir::Type::U32,
            Space::Private,
        );
        self.tree.module.globals[global].span = span;
        // To Direct3D, a `tbuffer` is a constant buffer in all but its register.
        let packing = if self.options.is_for_direct3d() { Packing::ConstantBuffer } else { self.packing(space) };
        Block { global, id, fields: Vec::new(), space, packing, ends_relaxed: false }
    }

    /// Tells the globals of a finished declaration what they are, which is all that numbering goes by.
    fn record_resources(&mut self, declaration: Declaration, registers: &[syntax::Register]) {
        for (global, kind) in declaration.globals {
            let resource = self.tree.module.globals[global].resource.get_or_insert_default();
            resource.kind = kind.resource_kind().unwrap_or_default();
            resource.class = kind.resource_class().unwrap_or_default();
            resource.is_ordered = kind.is_ordered();
            resource.role = declaration.role;
            resource.declaration = self.resource_count;
            resource.request = declaration.request;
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
        self.resource_count += 1;
    }

    pub(super) fn close_block(&mut self, block: Block) -> Result<()> {
        let span = self.tree.types.structs[block.id].span;
        self.tree.types.complete(&mut self.tree.module, block.id, block.fields)?;
        let ty = self
            .packed_pointer(Type::Struct(block.id), block.space, block.packing)
            .map_err(|error| error.or_at(span))?;
        self.check_offsets(block.id, ty)?;
        let data = &mut self.tree.module.globals[block.global];
        data.ty = ty;
        data.access.set(Access::READ_ONLY, block.space == Space::StorageBuffer);
        Ok(())
    }

    /// Refuses explicit offsets at which members overlap, or a vector crosses from one register into the next.
    fn check_offsets(&self, id: StructId, pointer: ir::Type) -> Result<()> {
        let (module, block) = (&self.tree.module, &self.tree.types.structs[id]);
        let layout = module.types.as_pointer(pointer).and_then(|pointer| pointer.layout);
        let members = layout
            .map_or(&[][..], |layout| module.layouts.members(layout))
            .iter()
            .zip(module.types.members(block.lowered));
        let mut placed: Vec<_> =
            members.zip(&block.fields).filter(|(_, field)| field.placement.offset.is_some()).collect();
        placed.sort_by_key(|&((&(offset, _), _), _)| offset);
        let mut end = 0;
        for ((&(offset, _), member), field) in placed {
            let size = member.ty.scalar().map_or(1, |scalar| scalar.bytes() * member.ty.lanes());
            let must_fit = self.options.layout != crate::BufferLayout::Scalar && member.ty.is_vector() && size <= 16;
            if offset < end {
                return error(field.span, format!("`{}` overlaps another member", field.name));
            } else if must_fit && offset % 16 + size > 16 {
                return error(field.span, format!("`{}` would cross a boundary of 16 bytes", field.name));
            }
            end = offset.saturating_add(if member.ty.is_matrix() { 1 } else { size });
        }
        Ok(())
    }

    /// Members without a `register(cN)` or a `packoffset` go after all of those that have one.
    pub(super) fn place_after_registers(&mut self, mut block: Block) -> Result<Block> {
        if block.fields.iter().all(|field| field.placement.offset.is_none()) {
            return Ok(block);
        }
        let mut order: Vec<_> = (0..block.fields.len()).collect();
        order.sort_by_key(|&index| block.fields[index].placement.offset.unwrap_or(u32::MAX));
        let sorted = self.plain_struct("", order.iter().map(|&index| block.fields[index].clone()).collect())?;
        let pointer = self.packed_pointer(sorted, block.space, block.packing)?;
        let layout = self.tree.module.types.as_pointer(pointer).and_then(|pointer| pointer.layout);
        for (&index, &(offset, _)) in
            order.iter().zip(layout.map_or(&[][..], |layout| self.tree.module.layouts.members(layout)))
        {
            block.fields[index].placement.offset = Some(offset);
        }
        Ok(block)
    }

    /// The space that attributes ask for in place of a binding.
    fn special_space(&self, attributes: &[Attribute]) -> Option<Space> {
        let is_record =
            ["vk::shader_record_ext", "vk::shader_record_nv"].iter().any(|it| self.has_attribute(attributes, it));
        let is_pushed = self.has_attribute(attributes, "vk::push_constant");
        is_pushed.then_some(Space::PushConstant).or(is_record.then_some(Space::ShaderRecordBufferKHR))
    }

    pub(super) fn buffer(&mut self, buffer: &'a syntax::Buffer<'a>) -> Result<()> {
        let (space, kind) = if buffer.is_texture {
            (Space::StorageBuffer, Kind::TextureBuffer)
        } else {
            (Space::Uniform, Kind::ConstantBuffer)
        };
        let special = self.special_space(buffer.attributes).or(self.special_space(buffer.annotations.layout));
        let request = self.binding_request(buffer.attributes, buffer.annotations, kind.resource_class())?;
        let block = self.open_block(self.name(buffer.name), special.unwrap_or(space), buffer.span);
        let outer = self.open_buffer.replace(block);
        self.declarations(buffer.members);
        let Some(mut block) = std::mem::replace(&mut self.open_buffer, outer) else { return Ok(()) };
        if special.is_none() && !block.fields.is_empty() {
            let globals = vec![(block.global, kind)];
            self.record_resources(Declaration { role: ResourceRole::Block, request, globals }, &[]);
        }
        if self.options.is_for_direct3d() {
            block = self.place_after_registers(block)?;
        }
        self.close_block(block)
    }

    /// What a declaration says about its bindings. One of a struct has no `class`.
    fn binding_request(
        &mut self,
        attributes: &[Attribute],
        annotations: &Annotations,
        class: Option<RegisterClass>,
    ) -> Result<BindingRequest> {
        let mut request = BindingRequest::default();
        if let Some(register) = annotations.register {
            let written = register.slot.and_then(|(letter, number)| Some((RegisterClass::of_letter(letter)?, number)));
            // Direct3D 9 kept textures in the samplers' registers.
            let is_legacy = |pair| pair == (RegisterClass::Sampler, RegisterClass::ShaderResource);
            if written.zip(class).is_some_and(|((written, _), class)| written != class && !is_legacy((written, class)))
                && !self.rules.ignores_register_classes
            {
                return error(register.span, "this kind of resource cannot go in this kind of register");
            }
            (request.register, request.space) = (written, register.space);
        }
        for attributes in [attributes, annotations.layout] {
            if let Some(attribute) = self.attribute(attributes, "vk::binding") {
                request.binding = Some(self.number_argument(attribute, 0)?);
                request.set = attribute.arguments.get(1).map(|set| self.unsigned(set)).transpose()?;
            }
            request.set = self.attribute_number(attributes, "vk::set")?.or(request.set);
        }
        request.counter_binding = self.attribute_number(attributes, "vk::counter_binding")?;
        request.is_combined = self.has_attribute(attributes, "vk::combinedImageSampler");
        Ok(request)
    }

    /// A variable outside any function that is not `static`.
    pub(super) fn uniform(&mut self, site: &Site<'_>) -> Result<VariableData> {
        let (mut ty, span) = (site.declared.ty, site.span);
        if let Some(space) = self.special_space(site.attributes) {
            ty = if self.kind_of(ty) == Some(Kind::ConstantBuffer) { self.argument_of(ty) } else { ty };
            if !matches!(ty, Type::Struct(_)) {
                return error(span, "a push constant or a shader record must be a struct");
            }
            let pointer = self.buffer_pointer(ty, space).map_err(|error| error.or_at(span))?;
            let global = self.tree.module.globals.push(ir::GlobalData {
                name: site.name.clone(),
                ty: pointer,
                span,
                ..Default::default()
            });
            return Ok(VariableData {
                is_const: true,
                ..VariableData::new(site.name.clone(), ty, Storage::Global(global), span)
            });
        }
        if !self.holds_resources(ty) {
            return self.buffer_member(site, site.name.clone(), ty);
        }
        if let Some(format) = self.image_format(site.attributes)? {
            ty = self.with_format(ty, format)?;
        }
        let class = self.kind_of(self.tree.types.innermost(ty)).and_then(Kind::resource_class);
        let annotations = site.declarator.annotations;
        let mut declaration = Declaration {
            role: if class.is_some() { ResourceRole::Variable } else { ResourceRole::Member },
            request: self.binding_request(site.attributes, annotations, class)?,
            globals: Vec::new(),
        };
        let data = self.split(site, site.name.clone(), ty, &mut declaration)?;
        self.record_resources(declaration, annotations.registers);
        Ok(data)
    }

    /// Declares as uniforms the parameters of the entry function that are marked so or are resources, as glslang does.
    pub(super) fn declare_entry_uniforms(&mut self, entry: &str) -> Result<()> {
        let function = self.free_functions.iter().copied().rfind(|&it| self.tree.functions[it].name == entry);
        let Some((function, syntax)) = function.and_then(|it| Some((it, self.syntax_of(it)?))) else { return Ok(()) };
        for (source, parameter) in syntax.parameters.iter().zip(self.tree.functions[function].parameters.clone()) {
            let VariableData { ty, name, span, .. } = self.tree.variables[parameter].clone();
            if source.ty.modifiers.contains(Modifiers::UNIFORM) || self.holds_resources(ty) {
                let (attributes, modifiers, declarator) = (source.attributes, source.ty.modifiers, &source.declarator);
                let declared = super::Declared { is_coherent: modifiers.contains(Modifiers::COHERENT), ..ty.into() };
                let data = self.uniform(&Site { attributes, modifiers, declarator, declared, name, span })?;
                self.entry_uniforms.insert(parameter, self.tree.variables.push(data));
            }
        }
        Ok(())
    }

    fn holds_resources(&self, ty: Type) -> bool {
        let ty = self.tree.types.innermost(ty);
        let is_resource = self.kind_of(ty).and_then(Kind::resource_class).is_some();
        is_resource
            || self.tree.types.summary(ty).holds_objects
                && self.tree.types.fields(ty).iter().any(|it| self.holds_resources(it.ty))
    }

    fn image_format(&mut self, attributes: &[Attribute]) -> Result<Option<ir::ImageFormat>> {
        let spelt = attributes
            .iter()
            .find_map(|it| self.text(it.name).strip_prefix("format_").map(|name| (Name::from(name), it)));
        let named = self
            .attribute(attributes, "vk::image_format")
            .map(|it| self.text_argument(it, 0).map(|name| (name, it)))
            .transpose()?;
        let Some((name, attribute)) = named.or(spelt) else { return Ok(None) };
        let name = name.replace('_', "").replace("r11g11b10f", "r11fg11fb10f");
        let formats = spirv::Kind::ImageFormat.table().enumerants;
        let format = formats
            .iter()
            .find(|format| format.name().eq_ignore_ascii_case(&name))
            .map(|it| ir::ImageFormat(it.number));
        format.map(Some).ok_or_else(|| Diagnostic::error(attribute.name.span, format!("unknown image format `{name}`")))
    }

    /// Adds a member to the open `cbuffer`, or else to the buffer of loose uniforms.
    fn buffer_member(&mut self, site: &Site<'_>, name: Name, ty: Type) -> Result<VariableData> {
        self.require_sized(ty, site.span)?;
        if self.open_buffer.is_none() && self.loose_uniforms.is_none() {
            let block = self.open_block(self.rules.loose_uniforms_name.into(), Space::Uniform, site.span);
            let declaration = Declaration::implied(ResourceRole::LooseUniforms, block.global, Kind::ConstantBuffer);
            self.record_resources(declaration, &[]);
            self.loose_uniforms = Some(block);
        }
        if let Some(attribute) = self.attribute(site.attributes, "vk::global_cbuffer_binding") {
            let binding = self.number_argument(attribute, 0)?;
            let set = attribute.arguments.get(1).map_or(Ok(0), |set| self.unsigned(set))?;
            if let Some(block) = &self.loose_uniforms
                && let Some(resource) = &mut self.tree.module.globals[block.global].resource
            {
                resource.request.binding = Some(binding);
                resource.request.set = Some(set);
            }
        }
        let stored = self.stored_in_registers(ty, site.declared.order)?;
        let mut field = Field::new(name.clone(), stored, site.span);
        let is_transposed = self.needs_transposing(stored, site.declared.order);
        field.is_transposed = is_transposed;
        field.placement = self.placement(super::Declared { ty, ..site.declared });
        if self.rules.aligns_loose_uniforms_strictly && self.open_buffer.is_none() && !ty.shape().is_grid() {
            // glslang packs its buffer of loose uniforms by plain std140.
            field.placement.alignment =
                ty.scalar().map(|scalar| scalar.bytes() * ty.shape().count().next_power_of_two());
        }
        let annotations = site.declarator.annotations;
        let is_misplaced = |it: &syntax::Register| it.slot.is_some_and(|(letter, _)| "tsu".contains(letter));
        if let Some(register) = annotations
            .register
            .filter(|it| is_misplaced(it) && ty == site.declared.ty && !self.rules.ignores_register_classes)
        {
            return error(register.span, "only a resource can go in this kind of register");
        }
        let register = annotations
            .register
            .and_then(|it| it.slot)
            .filter(|&(letter, _)| letter == 'c' && self.open_buffer.is_none());
        let offset = self.attribute_number(site.attributes, "vk::offset")?.or(annotations.pack_offset);
        field.placement.offset = offset.or(register.map(|(_, number)| number.saturating_mul(16)));
        let Some(block) = self.open_buffer.as_mut().or(self.loose_uniforms.as_mut()) else { return super::follow_up() };
        // DXC starts a new register wherever minimum precision begins or ends.
        let is_relaxed = ty.base().is_some_and(|base| base.flavor.is_relaxed());
        let was_relaxed = std::mem::replace(&mut block.ends_relaxed, is_relaxed);
        if is_relaxed != was_relaxed && field.placement.offset.is_none() && self.options.is_for_direct3d() {
            field.placement.alignment = Some(16);
        }
        block.fields.push(field);
        let mut storage = Storage::Member(block.global, block.fields.len() as u32 - 1);
        if is_transposed {
            let member = VariableData::new(name.clone(), stored, storage, site.span);
            storage = Storage::Transposed(self.tree.variables.push(member));
        }
        if stored != ty {
            storage = Storage::Converted(self.tree.variables.push(VariableData::new(
                name.clone(),
                stored,
                storage,
                site.span,
            )));
        }
        Ok(VariableData { is_const: true, ..VariableData::new(name, ty, storage, site.span) })
    }

    /// Direct3D gives each column of a matrix a register, or each row, even where that is a single number.
    pub fn stored_in_registers(&mut self, ty: Type, order: Option<ir::MatrixOrder>) -> Result<Type> {
        if self.options.layout != crate::BufferLayout::DirectX {
            return Ok(ty);
        }
        if let Type::Struct(id) = ty {
            if let Some(&known) = self.made.in_registers.get(&id) {
                return Ok(known);
            }
            let sema::StructType { name, mut fields, .. } = self.tree.types.structs[id].clone();
            for field in &mut fields {
                field.ty = self.stored_in_registers(field.ty, field.placement.order)?;
            }
            let is_same = fields.iter().zip(self.tree.types.fields(ty)).all(|(stored, seen)| stored.ty == seen.ty);
            let stored = if is_same { ty } else { self.plain_struct(&name, fields)? };
            return Ok(*self.made.in_registers.entry(id).or_insert(stored));
        }
        if let Some(array) = self.tree.types.as_array(ty) {
            let element = self.stored_in_registers(array.element, order)?;
            return self.tree.types.array(&mut self.tree.module, element, array.length);
        }
        let ((rows, columns), is_by_rows) =
            (ty.shape().extent(), order.unwrap_or(self.default_order()) == ir::MatrixOrder::ColumnMajor);
        let (registers, lanes) = if is_by_rows { (rows, columns) } else { (columns, rows) };
        let is_spread = ty.shape().is_matrix() && lanes == 1 && registers > 1;
        if is_spread { self.tree.array(ty.with_shape(sema::Shape::Scalar), registers) } else { Ok(ty) }
    }

    /// Makes a global of each resource in a `ty`, which get bindings in a row.
    fn split(&mut self, site: &Site<'_>, name: Name, ty: Type, declaration: &mut Declaration) -> Result<VariableData> {
        let types = &self.tree.types;
        let is_whole =
            types.as_array(ty).is_none_or(|array| !self.options.flatten_resource_arrays || array.length.is_none());
        let storage = match self.kind_of(types.innermost(ty)).filter(|kind| kind.resource_class().is_some()) {
            _ if !self.holds_resources(ty) => return self.buffer_member(site, name, ty),
            // Vulkan has no arrays of arrays of resources.
            Some(_) if is_whole && types.summary(ty).depth > 1 => {
                let (element, count) = (types.innermost(ty), types.summary(ty).leaves);
                limits::TYPE_BYTES.check(count, site.span)?;
                let length = (count > 0).then(|| self.tree.module.number(count as u32));
                let all = self.tree.types.array(&mut self.tree.module, element, length)?;
                let all = self.split(site, name.clone(), all, declaration)?;
                Storage::Linear(self.tree.variables.push(all))
            }
            Some(kind) if is_whole => {
                let (global, storage) = self.resource_global(name.clone(), ty, site.declared.range, site.span)?;
                let decorations = self.decorations(site.attributes)?;
                let limits = [("vk::nonwritable", Access::READ_ONLY), ("vk::nonreadable", Access::WRITE_ONLY)];
                let access: Access =
                    limits.into_iter().filter(|it| self.has_attribute(site.attributes, it.0)).map(|it| it.1).collect();
                let attachment = self.attribute_number(site.attributes, "vk::input_attachment_index")?;
                let data = &mut self.tree.module.globals[global];
                data.access.set(Access::COHERENT, site.declared.is_coherent || kind.is_ordered());
                data.access |= access;
                (data.decorations, data.input_attachment) =
                    ([std::mem::take(&mut data.decorations), decorations].concat(), attachment);
                declaration.globals.push((global, kind));
                storage
            }
            _ => {
                self.require_sized(ty, site.span)?;
                limits::UNROLL_ITERATIONS.check(declaration.globals.len() / 64, site.span)?;
                let mut parts = Vec::new();
                for index in 0..self.tree.types.part_count(ty).unwrap_or(0) {
                    let field = self.tree.types.fields(ty).get(index as usize);
                    let name =
                        field.map_or_else(|| format!("{name}[{index}]"), |field| format!("{name}.{}", field.name));
                    let mut declared = site.declared;
                    if let Type::Struct(id) = ty
                        && let Some(field) = self.made.qualified_fields.get(&(id, index))
                    {
                        declared.is_coherent |= field.is_coherent;
                        declared.range = field.range;
                    }
                    let site = &Site { declared, name: site.name.clone(), ..*site };
                    let part = self.split(site, name.into(), self.tree.types.part(ty, index), declaration)?;
                    parts.push(self.tree.variables.push(part));
                }
                Storage::Parts(parts)
            }
        };
        Ok(VariableData { is_const: true, ..VariableData::new(name, ty, storage, site.span) })
    }

    /// The global of one resource or of an array of them.
    fn resource_global(
        &mut self,
        name: Name,
        ty: Type,
        range: ir::TexelRange,
        span: Span,
    ) -> Result<(ir::Global, Storage)> {
        let element = self.tree.types.innermost(ty);
        let (kind, lowered) = (self.kind_of(element), self.tree.lower_type(ty));
        let as_buffers = buffers_pointer(&mut self.tree.module, lowered);
        let pointer =
            as_buffers.unwrap_or_else(|| self.tree.module.types.pointer(lowered, Space::UniformConstant, None));
        let mut data = ir::GlobalData { name, ty: pointer, span, ..Default::default() };
        let is_read_only = matches!(
            kind,
            Some(Kind::Structured(Buffer::ReadOnly) | Kind::ByteAddress(Buffer::ReadOnly) | Kind::TextureBuffer)
        );
        data.access.set(Access::READ_ONLY, is_read_only);
        data.relaxed = as_buffers.is_none() && self.argument_of(element).flavor().is_relaxed();
        if let Some(Kind::Texture(_)) = kind
            && let Some(image) = self.tree.module.types.as_image(self.tree.module.types.innermost(lowered))
        {
            let texel = self.argument_of(element);
            let scalar = texel.scalar().filter(|it| it.bits() == 16).unwrap_or(image.scalar);
            let lanes = self.tree.types.summary(texel).leaves as u32;
            data.resource =
                Some(ir::Resource { texel: Some(ir::Texel { scalar, lanes, range }), ..Default::default() });
        }
        if self.options.reflect {
            let mut words = Vec::new();
            spirv::push_string(&mut words, &self.spell(element).to_ascii_lowercase().replacen('<', ":<", 1));
            data.decorations.push(ir::Annotation::new(spirv::Decoration::UserTypeGOOGLE, &words));
        }
        let global = self.tree.module.globals.push(data);
        Ok((global, if as_buffers.is_some() { Storage::Buffer(global) } else { Storage::Global(global) }))
    }

    /// The resource of type `ty` at `index` in a descriptor heap. Each type sees the heap as an array of its own.
    pub(super) fn heap_element(&mut self, index: Expr, ty: Type, span: Span) -> Result<Expr> {
        let heap =
            match (self.made.heaps.get(&ty), self.kind_of(ty).and_then(|kind| Some((kind, kind.resource_class()?)))) {
                (Some(&heap), _) => heap,
                (None, None) => return error(span, format!("a descriptor heap holds no `{}`", self.spell(ty))),
                (None, Some((kind, class))) => {
                    let name = if class == RegisterClass::Sampler {
                        "SamplerDescriptorHeap"
                    } else {
                        "ResourceDescriptorHeap"
                    };
                    let array = self.tree.types.array(&mut self.tree.module, ty, None)?;
                    let (global, storage) = self.resource_global(name.into(), array, ir::TexelRange::Full, span)?;
                    self.record_resources(Declaration::implied(ResourceRole::Heap, global, kind), &[]);
                    let heap = self
                        .tree
                        .variables
                        .push(VariableData { is_const: true, ..VariableData::new(name, array, storage, span) });
                    *self.made.heaps.entry(ty).or_insert(heap)
                }
            };
        let heap = self.read(heap, span)?;
        self.tree.add(ExprKind::Index(heap, index), ty, span)
    }

    /// Only a whole view of a heap can be coherent. It is, if any variable, parameter, field or result of its type is.
    pub(super) fn make_heaps_coherent(&mut self) {
        for (&ty, &heap) in &self.made.heaps {
            let is_coherent = self.made.coherent_types.contains(&ty) || self.kind_of(ty).is_some_and(Kind::is_ordered);
            if is_coherent && let Storage::Global(global) | Storage::Buffer(global) = self.tree.variables[heap].storage
            {
                self.tree.module.globals[global].access |= Access::COHERENT;
            }
        }
    }
}

/// If `ty` is a pointer to a buffer or arrays of such, the pointer to as many buffers.
pub fn buffers_pointer(module: &mut ir::Module, ty: ir::Type) -> Option<ir::Type> {
    let ir::TypeData::Array { element, length } = module.types.get(ty) else {
        return module.types.as_pointer(ty).map(|_| ty);
    };
    let inner = buffers_pointer(module, element).and_then(|inner| module.types.as_pointer(inner))?;
    let (array, layout) =
        (module.array_of(inner.pointee, length), module.layouts.intern(LayoutData::Buffers(inner.layout?)));
    Some(module.types.pointer(array, inner.space, Some(layout)))
}
