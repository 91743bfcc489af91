//! Variables outside functions.

use base::{Diagnostic, Name, Result, Span};
use ir::{Annotation, Dim, GlobalData, ImageFormat, ImageType, MatrixOrder, Packing, Scalar, Space, Stage, TypeData};
use sema::{Expr, Field, Storage, Type, Variable};
use spirv::Decoration;

use super::layout::{Id, Sites};
use super::{Qualifiers, Words};
use crate::dialect::{NEVER, since, stages};
use crate::parser::{Entity, Identifier, Parser, ensure, error};
use crate::types::Class;

/// What an input or output has an element for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrayed {
    Inputs,
    Vertices,
    Primitives,
    /// The vertices of all primitives.
    Indices,
}

/// A global whose type in the IR waits for the end, since later code may settle the lengths of its arrays.
pub struct Global {
    pub handle: ir::Global,
    /// Absent for a block without an instance name.
    pub variable: Option<Variable>,
    pub ty: Type,
    pub space: Space,
    pub packing: Option<(Packing, MatrixOrder)>,
    pub arrayed: Option<Arrayed>,
    pub set: u32,
    pub binding: Option<u32>,
    /// For itself or a member, the length that the constant indices into it call for.
    pub extents: Vec<(Option<u32>, u32)>,
    pub is_runtime_sized: bool,
    /// The members of the block of loose uniforms, which is never closed.
    pub loose: Vec<Field>,
}

impl Global {
    pub fn note_index(&mut self, member: Option<u32>, index: u32) {
        match self.extents.iter_mut().find(|it| it.0 == member) {
            Some((_, extent)) => *extent = (index + 1).max(*extent),
            None => self.extents.push((member, index + 1)),
        }
    }

    pub fn extent(&self, member: Option<u32>) -> u32 {
        self.extents.iter().find(|it| it.0 == member).map_or(1, |it| it.1)
    }
}

impl<'a> Parser<'a> {
    /// Adds a global that has no variable yet, and gives its place in [`Parser::globals`].
    pub fn add_global(&mut self, data: GlobalData, ty: Type, space: Space) -> usize {
        let handle = self.tree.module.globals.push(data);
        let (variable, packing, arrayed, set, binding, extents, is_runtime_sized, loose) = Default::default();
        self.globals.push(Global {
            handle,
            variable,
            ty,
            space,
            packing,
            arrayed,
            set,
            binding,
            extents,
            is_runtime_sized,
            loose,
        });
        self.globals.len() - 1
    }

    /// A variable for a global, or for one of its members.
    pub fn view(
        &mut self,
        index: usize,
        member: Option<(u32, Type)>,
        name: &str,
        words: Words,
        span: Span,
    ) -> Variable {
        let Global { handle, ty, space, .. } = self.globals[index];
        let is_read_only = matches!(
            space,
            Space::Input | Space::Uniform | Space::UniformConstant | Space::PushConstant | Space::ShaderRecordBufferKHR
        ) || space == Space::HitAttributeKHR && self.dialect.stage != Stage::Intersection
            || space == Space::TaskPayloadWorkgroupEXT && self.dialect.stage == Stage::Mesh;
        let words = if is_read_only { words | Words::CONST } else { words };
        let (storage, ty) =
            member.map_or((Storage::Global(handle), ty), |(member, ty)| (Storage::Member(handle, member), ty));
        let variable = self.add_variable(name, ty, storage, words, span);
        self.traits[variable].global = Some(index);
        self.globals[index].variable = member.is_none().then_some(variable);
        variable
    }

    pub fn retype(&mut self, index: usize, ty: Type) {
        self.globals[index].ty = ty;
        if let Some(variable) = self.globals[index].variable {
            self.tree.variables[variable].ty = ty;
        }
    }

    pub(super) fn global(
        &mut self,
        name: Identifier<'a>,
        mut ty: Type,
        qualifiers: &Qualifiers,
        value: Option<Expr>,
    ) -> Result<()> {
        let (mut space, span) = (qualifiers.global_space()?, name.span);
        if name.text.starts_with("gl_") && qualifiers.decorations.is_empty() {
            self.check_layout(qualifiers, Sites::BUILT_IN)?;
            let index = self.redeclared_built_in(name, space)?;
            return self.redeclare(index, ty, qualifiers, span);
        }
        let is_zero = |this: &mut Self| {
            value.and_then(|it| this.evaluate(it)).is_some() && this.dialect.has("EXT_null_initializer")
        };
        let may_initialize = space == Space::Private || space == Space::Workgroup && is_zero(self);
        if value.is_some() && space == Space::Uniform && self.dialect.is_opengl {
            self.diagnostics.push(Diagnostic::warning(
                span,
                "the application must set this uniform, whose initial value is dropped",
            ));
        } else {
            ensure!(value.is_none() || may_initialize, span, "a variable with this storage cannot be initialised");
        }
        let value = value.filter(|_| may_initialize);
        if let Some(earlier) = self.linked_variable(name, ty)?.or_else(|| self.unsized_declaration(name, ty)) {
            if let Some(index) =
                self.traits[earlier].global.filter(|&it| self.globals[it].variable.is_some() && !self.lacks_length(ty))
            {
                self.retype(index, ty);
            }
            self.scopes.define(self.scope, name.symbol, Entity::Variable(earlier));
            return value.map_or(Ok(()), |value| self.initialize(earlier, value, span));
        }
        let relaxed = self.is_relaxed(ty, qualifiers, span)?;
        if space == Space::Uniform {
            if self.class_of(self.tree.types.innermost(ty)) != Some(Class::Handle)
                && self.class_of(ty) != Some(Class::Foreign)
            {
                return self.loose_uniform(name, ty);
            }
            ty = self.handle_type(ty, qualifiers, span)?;
            space = if qualifiers.has(Id::TileAttachment) { Space::TileAttachmentQCOM } else { Space::UniformConstant };
        } else {
            self.check_storage(ty, space, qualifiers, span)?;
        }
        let index = self.qualified_global(name.text.into(), ty, space, qualifiers, span)?;
        self.tree.module.globals[self.globals[index].handle].relaxed = relaxed;
        let variable = self.view(index, None, name.text, qualifiers.words, span);
        self.traits[variable].is_relaxed = relaxed;
        self.define(name, Entity::Variable(variable))?;
        value.map_or(Ok(()), |value| self.initialize(variable, value, span))
    }

    /// The array without a length that this declaration repeats.
    fn unsized_declaration(&self, name: Identifier<'_>, ty: Type) -> Option<Variable> {
        let Some(Entity::Variable(variable)) = self.scopes.own(self.scope, name.symbol) else { return None };
        let (old, new) =
            self.tree.types.as_array(self.tree.variables[variable].ty).zip(self.tree.types.as_array(ty))?;
        (old.length.is_none() && old.element == new.element).then_some(variable)
    }

    fn check_storage(&self, ty: Type, space: Space, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let is_query = space == Space::Private && self.class_of(self.tree.types.innermost(ty)) == Some(Class::Query);
        ensure!(is_query || !self.is_opaque(ty), span, "`{}` must be a uniform or a parameter", self.describe(ty));
        let (words, site) = match space {
            Space::Input => (Words::IN | Words::INTERFACE, Sites::INPUT),
            Space::Output => (Words::OUT | Words::INTERFACE, Sites::OUTPUT),
            Space::StorageBuffer => return error(span, "`buffer` declares blocks, not single variables"),
            Space::Private => (Words::CONST, Sites::empty()),
            Space::Workgroup | Space::TaskPayloadWorkgroupEXT => (Words::MEMORY, Sites::empty()),
            _ => (Words::MEMORY, Sites::PAYLOAD),
        };

        qualifiers.permit(words | self.memory_words(ty) | Words::VALUE, "a variable with this storage")?;
        self.check_layout(qualifiers, site)?;
        if matches!(space, Space::Input | Space::Output) {
            self.check_interface(ty, space, qualifiers.words, span)
        } else {
            Ok(())
        }
    }

    /// Checks an input or an output, or a member of one.
    pub(super) fn check_interface(&self, ty: Type, space: Space, words: Words, span: Span) -> Result<()> {
        let (stage, inner) = (self.dialect.stage, self.tree.types.innermost(ty));
        let has_any = self.dialect.is_in(stages::GRAPHICS)
            || stage == Stage::Mesh && space == Space::Output
            || words.contains(Words::PER_TASK);
        ensure!(has_any, span, "a {} shader cannot declare this input or output", stage.name());
        ensure!(
            !self.contains(ty, |it| it.scalar() == Some(Scalar::Bool)),
            span,
            "an input or output cannot hold a `bool`"
        );
        let is_patch_allowed = (space == Space::Output) == (stage == Stage::TessellationControl);
        ensure!(
            is_patch_allowed || !words.contains(Words::PATCH),
            span,
            "`patch` passes from tessellation control to evaluation"
        );
        let is_invariant_allowed = space == Space::Output || !self.dialect.allows(since(420, 300));
        ensure!(is_invariant_allowed || !words.contains(Words::INVARIANT), span, "only an output can be `invariant`");
        match (stage, space) {
            (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output) => {
                let is_plain = inner.base().is_some() || self.class_of(inner).is_some();
                let is_allowed = if stage == Stage::Vertex {
                    !self.dialect.is_es || inner == ty
                } else {
                    !inner.shape().is_matrix() && inner.scalar().is_none_or(|it| it.bits() < 64)
                };
                ensure!(is_plain && is_allowed, span, "this input or output cannot be `{}`", self.describe(ty));
                ensure!(
                    !words.intersects(Words::INTERPOLATION | Words::AUXILIARY),
                    span,
                    "this input or output is not interpolated"
                );
            }
            (Stage::Fragment, _) if !words.intersects(Words::FLAT | Words::PER_VERTEX | Words::EXPLICIT) => {
                let is_exact =
                    |ty: Type| ty.scalar().is_some_and(|it| it.is_integer() && it.bits() >= 32 || it == Scalar::F64);
                ensure!(!self.contains(ty, is_exact), span, "an input of integers or doubles must be `flat`");
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks an opaque uniform, and gives its type with its format.
    fn handle_type(&mut self, ty: Type, qualifiers: &Qualifiers, span: Span) -> Result<Type> {
        self.check_layout(qualifiers, Sites::HANDLE)?;
        let inner = self.tree.types.innermost(ty);
        let image = self.image_of(inner).filter(|image| image.storage);
        let has_memory = image.is_some() || self.opaque_data(inner).is_some();
        qualifiers.permit(Words::VALUE | if has_memory { Words::MEMORY } else { Words::empty() }, "this uniform")?;
        let is_subpass = image.is_some_and(|image| image.dim == Dim::SubpassData);
        let is_indexed = is_subpass == qualifiers.has(Id::InputAttachment)
            || qualifiers.has(Id::TileAttachment)
            || is_subpass && self.dialect.has("EXT_optional_input_attachment_index");
        ensure!(is_indexed, span, "subpass inputs, and only they, need an `input_attachment_index`");
        let format =
            qualifiers.last(|id| if let Id::Format(format, scalar) = id { Some((format, scalar)) } else { None });
        let Some(image) = image.filter(|_| !is_subpass) else {
            ensure!(format.is_none(), span, "only an image has a format");
            return Ok(ty);
        };
        let Some((format, scalar)) = format else {
            let is_excused = qualifiers.words.contains(Words::WRITEONLY) && !self.dialect.is_es
                || self.dialect.has("EXT_shader_image_load_formatted");
            ensure!(
                is_excused,
                span,
                "an image that is read needs a format, or `#extension GL_EXT_shader_image_load_formatted : require`"
            );
            return Ok(ty);
        };
        ensure!(scalar == image.scalar, span, "this format does not suit `{}`", self.describe(inner));
        let is_word = matches!(format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
        let is_one_way = qualifiers.words.intersects(Words::READONLY | Words::WRITEONLY);
        ensure!(
            is_word || is_one_way || !self.dialect.is_es,
            span,
            "in ESSL an image of this format must be `readonly` or `writeonly`"
        );
        let formatted = self.handle(TypeData::Image(ImageType { format, ..image }));
        self.with_innermost(ty, formatted)
    }

    /// Adds a global with all that its qualifiers say.
    pub(super) fn qualified_global(
        &mut self,
        name: Name,
        ty: Type,
        space: Space,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> Result<usize> {
        let mut data = GlobalData {
            name,
            span,
            io: qualifiers.io(),
            decorations: qualifiers.other_decorations(),
            ..GlobalData::default()
        };
        data.input_attachment = qualifiers.get(Id::InputAttachment);
        let is_resource =
            matches!(space, Space::UniformConstant | Space::TileAttachmentQCOM | Space::Uniform | Space::StorageBuffer);
        if is_resource {
            (data.access, data.io.location) = (qualifiers.words.access(), None);
            data.heap = self.check_binding(ty, qualifiers, span)?;
        } else if matches!(space, Space::Input | Space::Output) {
            self.check_location(&data, ty, space, qualifiers)?;
            data.io.invariant = space == Space::Output && (data.io.invariant || self.defaults.is_invariant);
        }
        if let Some(position) = data.decorations.iter().position(|it| it.kind == Decoration::BuiltIn) {
            data.io.built_in = data.decorations.remove(position).words.first().map(|&it| ir::BuiltIn(it));
        }
        let arrayed = self.arrayed(space, qualifiers.words).filter(|_| data.io.built_in.is_none());
        let is_passthrough = qualifiers.has(Id::Flag(Decoration::PassthroughNV));
        let arrayed = arrayed.filter(|_| !is_passthrough || matches!(ty, Type::Array(_)));
        ensure!(
            arrayed.is_none() || matches!(ty, Type::Array(_)),
            span,
            "this has a value for each vertex or primitive, so it must be an array"
        );
        let element = self.tree.types.as_array(ty).map_or(ty, |array| array.element);
        ensure!(
            !self.lacks_length(element) || qualifiers.words.contains(Words::PER_VIEW),
            span,
            "only the outermost length may be left out"
        );
        if self.is_unsized(ty) && arrayed.is_none() && !is_resource {
            self.require(since(110, NEVER), "[]", span)?;
        }
        let is_view = data.heap.is_some();
        let index = self.add_global(data, ty, space);
        let global = &mut self.globals[index];
        global.is_runtime_sized = is_view;
        (global.set, global.binding, global.arrayed) =
            (qualifiers.get(Id::Set).unwrap_or(0), qualifiers.get(Id::Binding), arrayed);
        self.capture(index, qualifiers)?;
        self.size_arrayed(index, span).map(|()| index)
    }

    /// Checks that a resource can be found, and tells if that is in a heap.
    fn check_binding(&mut self, ty: Type, qualifiers: &Qualifiers, span: Span) -> Result<Option<ir::Heap>> {
        let inner = self.tree.types.innermost(ty);
        if qualifiers.has(Id::Heap) {
            let is_flat = self.tree.types.as_array(ty).is_some_and(|it| it.length.is_none() && it.element == inner);
            ensure!(is_flat, span, "a view of a heap must be an array of one dimension, without a length");
            let is_combined = matches!(self.object_data(inner), Some(TypeData::Combined(it)) if it.dim != Dim::Buffer);
            ensure!(!is_combined, span, "textures and samplers are in separate heaps");
            ensure!(!qualifiers.has(Id::Binding) && !qualifiers.has(Id::Set), span, "a heap has no set or binding");
            return Ok(Some(ir::Heap { stride: qualifiers.get(Id::HeapStride).unwrap_or(0) }));
        }
        ensure!(!qualifiers.has(Id::HeapStride), span, "`descriptor_stride` needs `descriptor_heap`");
        let is_tensor = self.opaque_data(inner).is_some();
        let is_bound = qualifiers.has(Id::Binding) || is_tensor || self.options.auto_map_bindings;
        if !is_bound && !self.needs_no_slot(qualifiers) {
            ensure!(self.dialect.has("EXT_descriptor_heap"), span, "Vulkan needs a `layout(binding = ...)` here");
            let message = "this has neither `binding` nor `descriptor_heap`, so it gets the lowest free binding";
            self.diagnostics.push(Diagnostic::warning(span, message));
        }
        Ok(None)
    }

    /// Whether a global is OpenGL's, or is given its place by `spirv_decorate`.
    fn needs_no_slot(&self, qualifiers: &Qualifiers) -> bool {
        self.dialect.is_opengl || !qualifiers.decorations.is_empty()
    }

    fn check_location(&self, data: &GlobalData, ty: Type, space: Space, qualifiers: &Qualifiers) -> Result<()> {
        let (io, span) = (&data.io, data.span);
        let first = self.tree.types.fields(self.tree.types.innermost(ty)).first();
        let is_placed = io.location.is_some()
            || first.is_some_and(|it| it.io.location.is_some() || !it.decorations.is_empty())
            || qualifiers.words.contains(Words::PER_TASK)
            || self.options.auto_map_locations;
        ensure!(is_placed || self.needs_no_slot(qualifiers), span, "Vulkan needs a `layout(location = ...)` here");
        ensure!(io.location.is_some() || io.component.or(io.index).is_none(), span, "this needs a `location` too");
        let is_limited = self.dialect.is_es && (self.dialect.stage, space) == (Stage::Fragment, Space::Output);
        ensure!(!is_limited || io.location < Some(32), span, "there are at most 32 colour attachments");
        Ok(())
    }

    /// Decorates an output with its stream and its place in transform feedback.
    fn capture(&mut self, index: usize, qualifiers: &Qualifiers) -> Result<()> {
        self.set_modes(qualifiers)?;
        let global = &self.globals[index];
        if global.space != Space::Output {
            return Ok(());
        }
        let fields = self.tree.types.fields(self.tree.types.innermost(global.ty));
        let has_offsets = fields.iter().flat_map(|field| &field.decorations).any(|it| it.kind == Decoration::Offset);
        let offset = qualifiers.get(Id::XfbOffset).filter(|_| !has_offsets);
        let buffer = (offset.is_some() || has_offsets)
            .then(|| qualifiers.get(Id::XfbBuffer).unwrap_or(self.defaults.xfb_buffer));
        let stream = Some(qualifiers.get(Id::Stream).unwrap_or(self.defaults.stream)).filter(|&stream| stream > 0);
        for (decoration, value) in
            [(Decoration::Offset, offset), (Decoration::XfbBuffer, buffer), (Decoration::Stream, stream)]
        {
            self.tree.module.globals[global.handle]
                .decorations
                .extend(value.map(|value| Annotation::new(decoration, &[value])));
        }
        Ok(())
    }

    pub fn arrayed(&self, space: Space, words: Words) -> Option<Arrayed> {
        match (space, self.dialect.stage) {
            _ if words.intersects(Words::PATCH | Words::PER_TASK) => None,
            (Space::Input, Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry) => {
                Some(Arrayed::Inputs)
            }
            (Space::Input, _) if words.contains(Words::PER_VERTEX) => Some(Arrayed::Inputs),
            (Space::Output, Stage::Mesh) if words.contains(Words::PER_PRIMITIVE) => Some(Arrayed::Primitives),
            (Space::Output, Stage::TessellationControl | Stage::Mesh) => Some(Arrayed::Vertices),
            _ => None,
        }
    }

    /// Gives an arrayed input or output the length that the stage's layout calls for.
    pub fn size_arrayed(&mut self, index: usize, span: Span) -> Result<()> {
        let global = &self.globals[index];
        let length = global.arrayed.and_then(|it| self.arrayed_length(it));
        let Some((length, array)) = length.zip(self.tree.types.as_array(global.ty)) else { return Ok(()) };
        if array.length.is_none() {
            let ty = self.tree.array(array.element, length.max(1))?;
            self.retype(index, ty);
        } else {
            let fits = array.count == length.max(1) || self.dialect.stage == Stage::Fragment && array.count < length;
            ensure!(fits, span, "`{}` must have {length} elements", self.tree.module.globals[global.handle].name);
        }
        Ok(())
    }

    /// Gives a built-in variable the length and the qualifiers of its redeclaration.
    pub(super) fn redeclare(&mut self, index: usize, ty: Type, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let (own, handle) = (self.globals[index].ty, self.globals[index].handle);
        let fits = self.tree.types.innermost(ty) == self.tree.types.innermost(own)
            && self.tree.types.summary(ty).depth == self.tree.types.summary(own).depth;
        ensure!(fits, span, "this built-in variable is a `{}`", self.describe(own));
        if self.sized_like(own, ty) == ty {
            self.retype(index, ty);
        }
        if qualifiers.words.contains(Words::PRECISE) {
            let variable =
                self.globals[index].variable.unwrap_or_else(|| self.view(index, None, "", Words::empty(), span));
            self.tree.variables[variable].is_precise = true;
        }
        let (io, data) = (qualifiers.io(), &mut self.tree.module.globals[handle]);
        data.io.invariant |= io.invariant && self.globals[index].space == Space::Output;
        data.decorations
            .extend(qualifiers.other_decorations().into_iter().filter(|it| it.kind != Decoration::PerViewNV));
        self.capture(index, qualifiers)
    }
}
