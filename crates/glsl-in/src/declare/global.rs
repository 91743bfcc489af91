//! Variables outside functions.

use base::{Diagnostic, Name, Result, Span, Warning};
use ir::{Annotation, Dim, GlobalData, ImageFormat, ImageType, Scalar, Space, Stage, TypeData};
use sema::{Expr, Type, Variable};
use spirv::Decoration;

use super::layout::{Id, Sites};
use super::{Qualifiers, Words};
use crate::Client;
use crate::builtins::variables::redeclared_built_in;
use crate::context::Context;
use crate::declare::layout::check_layout;
use crate::declare::loose::{declare_loose_uniform, declare_plain_uniform};
use crate::declare::modes::{arrayed_length, set_modes};
use crate::declare::{check_precision, initialize, linked_variable};
use crate::dialect::{Dialect, NEVER, since, stages};
use crate::error::{ensure, error};
use crate::interface::{Arrayed, Interface};
use crate::names::{Entity, Names};
use crate::program::{Class, Program};
use crate::tokens::Identifier;

/// Declares a variable outside functions, or again one that is built in or that another file has.
pub fn declare_global(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    mut ty: Type,
    qualifiers: &Qualifiers,
    value: Option<Expr>,
) -> Result<()> {
    let mut space = qualifiers.global_space()?;
    let span = name.span;
    if name.text.starts_with("gl_") && qualifiers.decorations.is_empty() {
        check_layout(&cx.names, qualifiers, Sites::BUILT_IN)?;
        let index = redeclared_built_in(cx, name, space)?;
        return redeclare(cx, index, ty, qualifiers, span);
    }
    // OpenGL's own uniforms have a location each, and an initial value.
    let is_plain_uniform = space == Space::Uniform && cx.dialect.client.is_opengl() && cx.program.is_plain(ty);
    if is_plain_uniform {
        return declare_plain_uniform(cx, name, ty, qualifiers, value);
    }
    let mut value = match value {
        Some(value) => initial_value(cx, value, space, span)?,
        None => None,
    };
    if let Some(earlier) = linked_variable(&cx.names, &cx.program, name, ty)?
        .or_else(|| unsized_declaration(&cx.names, &cx.program, name, ty))
    {
        if let Some(index) = cx.program.traits[earlier].global
            && cx.interface.globals[index].variable.is_some()
            && !cx.program.lacks_length(ty)
        {
            cx.interface.retype(&mut cx.program, index, ty);
        }
        cx.names.bind(name.symbol, Entity::Variable(earlier));
        if let Some(value) = value {
            initialize(&cx.dialect, &mut cx.program, &cx.interface, earlier, value, span)?;
        }
        return Ok(());
    }
    let relaxed = check_precision(&cx.dialect, &cx.program, &cx.interface, ty, qualifiers, span)?;
    if space == Space::Uniform {
        if !cx.program.holds(ty, Class::Handle) && cx.program.class_of(ty) != Some(Class::Foreign) {
            return declare_loose_uniform(cx, name, ty);
        }
        ty = handle_type(&cx.dialect, &cx.names, &mut cx.program, ty, qualifiers, span)?;
        space = if qualifiers.has(Id::TileAttachment) {
            Space::TileAttachmentQCOM
        } else {
            Space::UniformConstant
        };
    } else if space == Space::TileImageEXT {
        ensure!(is_attachment(&cx.program, ty), span, "only an attachment can be a tile image");
        ensure!(qualifiers.has(Id::Location), span, "a tile image needs a `layout(location = ...)`");
        qualifiers.permit(Words::VALUE, "a tile image")?;
        check_layout(&cx.names, qualifiers, Sites::PAYLOAD)?;
        cx.program.tree.module.note_spirv_only("a tile image", span);
    } else {
        check_storage(cx, ty, space, qualifiers, span)?;
    }
    let index = qualified_global(cx, name.text.into(), ty, space, qualifiers, span)?;
    cx.program.tree.module.globals[cx.interface.globals[index].handle].relaxed = relaxed;
    let variable = cx
        .interface
        .view(&mut cx.program, index, None, name.text, qualifiers.words, span);
    cx.program.traits[variable].is_relaxed = relaxed;
    cx.define(name, Entity::Variable(variable))?;
    if value.is_none() && space == Space::Private {
        value = super::zero::start_value(cx, ty, span);
    }
    if let Some(value) = value {
        initialize(&cx.dialect, &mut cx.program, &cx.interface, variable, value, span)?;
    }
    Ok(())
}

/// `value`, if a global in `space` can start with it. That of a uniform that is gathered into a block is dropped.
fn initial_value(cx: &mut Context<'_>, value: Expr, space: Space, span: Span) -> Result<Option<Expr>> {
    match space {
        Space::Private => Ok(Some(value)),
        Space::Workgroup if cx.dialect.has("EXT_null_initializer") && cx.program.is_zero(value) => Ok(Some(value)),
        Space::Uniform if cx.dialect.is_opengl || cx.dialect.client == Client::Unnamed => {
            let message = "the application must set this uniform, whose initial value is dropped";
            cx.diagnostics
                .push(Diagnostic::warning(Warning::IgnoredInitializer, span, message));
            Ok(None)
        }
        _ => error(span, "a variable with this storage cannot be initialised"),
    }
}

fn is_attachment(program: &Program, ty: Type) -> bool {
    program
        .image_of(program.tree.types.innermost(ty))
        .is_some_and(|image| image.dim == Dim::TileImageDataEXT)
}

/// The array without a length that this declaration repeats.
fn unsized_declaration(names: &Names<'_>, program: &Program, name: Identifier<'_>, ty: Type) -> Option<Variable> {
    let Some(Entity::Variable(variable)) = names.own(name.symbol) else { return None };
    let (old, new) = program
        .tree
        .types
        .as_array(program.tree.variables[variable].ty)
        .zip(program.tree.types.as_array(ty))?;
    (old.length.is_none() && old.element == new.element).then_some(variable)
}

fn check_storage(cx: &Context<'_>, ty: Type, space: Space, qualifiers: &Qualifiers, span: Span) -> Result<()> {
    let is_query = space == Space::Private && cx.program.holds(ty, Class::Query);
    ensure!(
        is_query || !cx.program.is_opaque(ty),
        span,
        "`{}` must be a uniform or a parameter",
        cx.program.describe(ty)
    );
    let is_below_byte = |part| cx.program.scalar_of(part).is_some_and(|scalar| scalar.bits() < 8);
    ensure!(
        space == Space::Private || !cx.program.contains(ty, is_below_byte),
        span,
        "a variable with this storage cannot hold numbers of less than a byte"
    );
    let (words, site) = match space {
        Space::Input => (Words::IN | Words::INTERFACE, Sites::INPUT),
        Space::Output => (Words::OUT | Words::INTERFACE, Sites::OUTPUT),
        Space::StorageBuffer => return error(span, "`buffer` declares blocks, not single variables"),
        Space::Private => (Words::CONST, Sites::empty()),
        Space::Workgroup | Space::TaskPayloadWorkgroupEXT => (Words::MEMORY, Sites::empty()),
        _ => (Words::MEMORY, Sites::PAYLOAD),
    };

    qualifiers.permit(words | cx.program.memory_words(ty) | Words::VALUE, "a variable with this storage")?;
    check_layout(&cx.names, qualifiers, site)?;
    if matches!(space, Space::Input | Space::Output) {
        check_interface(&cx.dialect, &cx.program, ty, space, qualifiers.words, span)
    } else {
        Ok(())
    }
}

/// Checks an input or an output, or a member of one.
pub fn check_interface(
    dialect: &Dialect,
    program: &Program,
    ty: Type,
    space: Space,
    words: Words,
    span: Span,
) -> Result<()> {
    let stage = dialect.stage;
    let inner = program.tree.types.innermost(ty);
    let has_any = dialect.is_in(stages::GRAPHICS)
        || stage == Stage::Mesh && space == Space::Output
        || words.contains(Words::PER_TASK);
    ensure!(has_any, span, "a {} shader cannot declare this input or output", stage.name());
    ensure!(
        !program.contains(ty, |it| it.scalar() == Some(Scalar::Bool)),
        span,
        "an input or output cannot hold a `bool`"
    );
    let is_computed_only =
        |part: Type| program.component_of(part).is_some() || part.scalar().is_some_and(Scalar::is_small_float);
    ensure!(
        !program.contains(ty, is_computed_only),
        span,
        "an input or output cannot be `{}`",
        program.describe(ty)
    );
    let is_patch_allowed = (space == Space::Output) == (stage == Stage::TessellationControl);
    ensure!(
        is_patch_allowed || !words.contains(Words::PATCH),
        span,
        "`patch` passes from tessellation control to evaluation"
    );
    let is_invariant_allowed = space == Space::Output || !dialect.allows(since(420, 300));
    ensure!(
        is_invariant_allowed || !words.contains(Words::INVARIANT),
        span,
        "only an output can be `invariant`"
    );
    match (stage, space) {
        (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output) => {
            let is_plain = inner.base().is_some() || program.class_of(inner).is_some();
            let is_allowed = if stage == Stage::Vertex {
                !dialect.is_es || inner == ty
            } else {
                !inner.shape().is_matrix() && inner.scalar().is_none_or(|it| it.bits() < 64)
            };
            ensure!(is_plain && is_allowed, span, "this input or output cannot be `{}`", program.describe(ty));
            ensure!(
                !words.intersects(Words::INTERPOLATION | Words::AUXILIARY),
                span,
                "this input or output is not interpolated"
            );
        }
        (Stage::Fragment, _) if !words.intersects(Words::FLAT | Words::PER_VERTEX | Words::EXPLICIT) => {
            let is_exact = |ty: Type| {
                ty.scalar()
                    .is_some_and(|it| it.is_integer() && it.bits() >= 32 || it == Scalar::F64)
            };
            ensure!(!program.contains(ty, is_exact), span, "an input of integers or doubles must be `flat`");
        }
        _ => {}
    }
    Ok(())
}

/// Checks an opaque uniform, and gives its type with its format.
fn handle_type(
    dialect: &Dialect,
    names: &Names<'_>,
    program: &mut Program,
    ty: Type,
    qualifiers: &Qualifiers,
    span: Span,
) -> Result<Type> {
    check_layout(names, qualifiers, Sites::HANDLE)?;
    ensure!(!is_attachment(program, ty), span, "an attachment is a `tileImageEXT`, not a uniform");
    let inner = program.tree.types.innermost(ty);
    let image = program.image_of(inner).filter(|image| image.storage);
    let has_memory = image.is_some() || program.opaque_data(inner).is_some();
    qualifiers.permit(Words::VALUE | if has_memory { Words::MEMORY } else { Words::empty() }, "this uniform")?;
    let is_subpass = image.is_some_and(|image| image.dim == Dim::SubpassData);
    let is_indexed = is_subpass == qualifiers.has(Id::InputAttachment)
        || qualifiers.has(Id::TileAttachment)
        || is_subpass && dialect.has("EXT_optional_input_attachment_index");
    ensure!(is_indexed, span, "subpass inputs, and only they, need an `input_attachment_index`");
    let format = qualifiers.last(|id| if let Id::Format(format, scalar) = id { Some((format, scalar)) } else { None });
    let Some(image) = image.filter(|image| image.dim != Dim::SubpassData) else {
        ensure!(format.is_none(), span, "only an image has a format");
        return Ok(ty);
    };
    let Some((format, scalar)) = format else {
        let is_excused = qualifiers.words.contains(Words::WRITEONLY) && !dialect.is_es
            || dialect.has("EXT_shader_image_load_formatted");
        ensure!(
            is_excused,
            span,
            "an image that is read needs a format, or `#extension GL_EXT_shader_image_load_formatted : require`"
        );
        return Ok(ty);
    };
    ensure!(scalar == image.scalar, span, "this format does not suit `{}`", program.describe(inner));
    let is_word = matches!(format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
    let is_one_way = qualifiers.words.intersects(Words::READONLY | Words::WRITEONLY);
    ensure!(
        is_word || is_one_way || !dialect.is_es,
        span,
        "in ESSL an image of this format must be `readonly` or `writeonly`"
    );
    let formatted = program.handle(TypeData::Image(ImageType { format, ..image }));
    program.with_innermost(ty, formatted)
}

/// Adds a global with all that its qualifiers say.
pub fn qualified_global(
    cx: &mut Context<'_>,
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
    let is_resource = matches!(
        space,
        Space::UniformConstant | Space::TileAttachmentQCOM | Space::Uniform | Space::StorageBuffer
    );
    if is_resource {
        data.access = qualifiers.words.access();
        if cx.dialect.client != Client::OpenGl {
            data.io.location = None;
        }
        data.heap = check_binding(cx, ty, qualifiers, span)?;
    } else if matches!(space, Space::Input | Space::Output) {
        check_location(cx, &data, ty, space, qualifiers)?;
        data.io.invariant = space == Space::Output && (data.io.invariant || cx.interface.defaults.is_invariant);
    }
    if let Some(position) = data.decorations.iter().position(|it| it.kind == Decoration::BuiltIn) {
        data.io.built_in = data.decorations.remove(position).words.first().map(|&it| ir::BuiltIn(it));
    }
    let is_passthrough = qualifiers.has(Id::Flag(Decoration::PassthroughNV));
    let is_single = data.io.built_in.is_some() || is_passthrough && !matches!(ty, Type::Array(_));
    let arrayed = if is_single { None } else { arrayed_by(&cx.dialect, space, qualifiers.words) };
    ensure!(
        arrayed.is_none() || matches!(ty, Type::Array(_)),
        span,
        "this has a value for each vertex or primitive, so it must be an array"
    );
    let element = cx.program.tree.types.as_array(ty).map_or(ty, |array| array.element);
    ensure!(
        !cx.program.lacks_length(element) || qualifiers.words.contains(Words::PER_VIEW),
        span,
        "only the outermost length may be left out"
    );
    if cx.program.is_unsized(ty) && arrayed.is_none() && !is_resource {
        cx.dialect.require(since(110, NEVER), "[]", span)?;
    }
    let is_view = data.heap.is_some();
    let index = cx.interface.add_global(&mut cx.program, data, ty, space);
    let global = &mut cx.interface.globals[index];
    global.is_runtime_sized = is_view;
    global.set = qualifiers.get(Id::Set).unwrap_or(cx.options.glslang.default_set);
    global.binding = qualifiers.get(Id::Binding);
    global.arrayed = arrayed;
    add_capture(&cx.dialect, &mut cx.program, &mut cx.interface, index, qualifiers)?;
    size_arrayed(&cx.dialect, &mut cx.program, &mut cx.interface, index, span)?;
    Ok(index)
}

/// Checks that a resource can be found, and tells if that is in a heap.
fn check_binding(cx: &mut Context<'_>, ty: Type, qualifiers: &Qualifiers, span: Span) -> Result<Option<ir::Heap>> {
    let inner = cx.program.tree.types.innermost(ty);
    if qualifiers.has(Id::Heap) {
        let is_flat = cx
            .program
            .tree
            .types
            .as_array(ty)
            .is_some_and(|it| it.length.is_none() && it.element == inner);
        ensure!(is_flat, span, "a view of a heap must be an array of one dimension, without a length");
        let is_combined =
            matches!(cx.program.object_data(inner), Some(TypeData::Combined(it)) if it.dim != Dim::Buffer);
        ensure!(!is_combined, span, "textures and samplers are in separate heaps");
        ensure!(
            !qualifiers.has(Id::Binding) && !qualifiers.has(Id::Set),
            span,
            "a heap has no set or binding"
        );
        return Ok(Some(ir::Heap { stride: qualifiers.get(Id::HeapStride).unwrap_or(0) }));
    }
    ensure!(!qualifiers.has(Id::HeapStride), span, "`descriptor_stride` needs `descriptor_heap`");
    let is_tensor = cx.program.opaque_data(inner).is_some();
    let is_bound = qualifiers.has(Id::Binding) || is_tensor || cx.options.auto_map_bindings;
    // Even in SPIR-V, OpenGL can bind a sampler or an image later.
    let is_set_later = cx.dialect.client == Client::OpenGl && cx.program.is_opaque(ty);
    if is_bound || is_set_later {
        return Ok(None);
    }
    if cx.dialect.has("EXT_descriptor_heap") && !cx.dialect.is_opengl && qualifiers.decorations.is_empty() {
        let message = "this has neither `binding` nor `descriptor_heap`, so it gets the lowest free binding";
        cx.diagnostics.push(Diagnostic::warning(Warning::Binding, span, message));
    } else {
        check_missing_slot(&mut cx.dialect, qualifiers, "binding", span)?;
    }
    Ok(None)
}

/// A global may lack its slot if that is left to OpenGL's linker, or is given by `spirv_decorate`.
fn check_missing_slot(dialect: &mut Dialect, qualifiers: &Qualifiers, slot: &str, span: Span) -> Result<()> {
    let api = dialect.api();
    let refusal = || Diagnostic::error(span, format!("{api} needs a `layout({slot} = ...)` here"));
    match dialect.client {
        _ if !qualifiers.decorations.is_empty() => Ok(()),
        Client::OpenGl => Err(refusal()),
        _ => dialect.require_opengl(refusal),
    }
}

fn check_location(
    cx: &mut Context<'_>,
    data: &GlobalData,
    ty: Type,
    space: Space,
    qualifiers: &Qualifiers,
) -> Result<()> {
    let io = &data.io;
    let span = data.span;
    let first = cx.program.tree.types.fields(cx.program.tree.types.innermost(ty)).first();
    let is_placed = io.location.is_some()
        || first.is_some_and(|it| it.io.location.is_some() || !it.decorations.is_empty())
        || qualifiers.words.contains(Words::PER_TASK)
        || cx.options.auto_map_locations;
    if !is_placed {
        check_missing_slot(&mut cx.dialect, qualifiers, "location", span)?;
    }
    ensure!(
        io.location.is_some() || io.component.or(io.index).is_none(),
        span,
        "this needs a `location` too"
    );
    let is_limited = (cx.dialect.stage, space) == (Stage::Fragment, Space::Output);
    ensure!(!is_limited || io.location < Some(32), span, "there are at most 32 colour attachments");
    Ok(())
}

/// Decorates an output with its stream and its place in transform feedback.
fn add_capture(
    dialect: &Dialect,
    program: &mut Program,
    interface: &mut Interface,
    index: usize,
    qualifiers: &Qualifiers,
) -> Result<()> {
    set_modes(dialect, interface, qualifiers)?;
    let global = &interface.globals[index];
    if global.space != Space::Output {
        return Ok(());
    }
    let fields = program.tree.types.fields(program.tree.types.innermost(global.ty));
    let has_offsets = fields
        .iter()
        .flat_map(|field| &field.decorations)
        .any(|it| it.kind == Decoration::Offset);
    let offset = if has_offsets { None } else { qualifiers.get(Id::XfbOffset) };
    let buffer = (offset.is_some() || has_offsets)
        .then(|| qualifiers.get(Id::XfbBuffer).unwrap_or(interface.defaults.xfb_buffer));
    let stream = Some(qualifiers.get(Id::Stream).unwrap_or(interface.defaults.stream)).filter(|&stream| stream > 0);
    for (decoration, value) in
        [(Decoration::Offset, offset), (Decoration::XfbBuffer, buffer), (Decoration::Stream, stream)]
    {
        if let Some(value) = value {
            program.tree.module.globals[global.handle]
                .decorations
                .push(Annotation::new(decoration, &[value]));
        }
    }
    Ok(())
}

/// What an input or output with these qualifiers has an element for in this stage, if anything.
pub fn arrayed_by(dialect: &Dialect, space: Space, words: Words) -> Option<Arrayed> {
    match (space, dialect.stage) {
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
pub fn size_arrayed(
    dialect: &Dialect,
    program: &mut Program,
    interface: &mut Interface,
    index: usize,
    span: Span,
) -> Result<()> {
    let global = &interface.globals[index];
    let length = global.arrayed.and_then(|it| arrayed_length(dialect, interface, it));
    let Some((length, array)) = length.zip(program.tree.types.as_array(global.ty)) else { return Ok(()) };
    if array.length.is_none() {
        let ty = program.tree.array(array.element, length.max(1))?;
        interface.retype(program, index, ty);
    } else {
        let fits = array.count == length.max(1) || dialect.stage == Stage::Fragment && array.count < length;
        ensure!(
            fits,
            span,
            "`{}` must have {length} elements",
            program.tree.module.globals[global.handle].name
        );
    }
    Ok(())
}

/// Gives a built-in variable the length and the qualifiers of its redeclaration.
pub fn redeclare(cx: &mut Context<'_>, index: usize, ty: Type, qualifiers: &Qualifiers, span: Span) -> Result<()> {
    let (own, handle) = (cx.interface.globals[index].ty, cx.interface.globals[index].handle);
    let fits = cx.program.tree.types.innermost(ty) == cx.program.tree.types.innermost(own)
        && cx.program.tree.types.summary(ty).depth == cx.program.tree.types.summary(own).depth;
    ensure!(fits, span, "this built-in variable is a `{}`", cx.program.describe(own));
    if cx.program.sized_like(own, ty) == ty {
        cx.interface.retype(&mut cx.program, index, ty);
    }
    if qualifiers.words.contains(Words::PRECISE) {
        let variable = cx.interface.variable_of(&mut cx.program, index, span);
        cx.program.tree.variables[variable].is_precise = true;
    }
    let io = qualifiers.io();
    let data = &mut cx.program.tree.module.globals[handle];
    data.io.invariant |= io.invariant && cx.interface.globals[index].space == Space::Output;
    data.decorations.extend(
        qualifiers
            .other_decorations()
            .into_iter()
            .filter(|it| it.kind != Decoration::PerViewNV),
    );
    add_capture(&cx.dialect, &mut cx.program, &mut cx.interface, index, qualifiers)
}
