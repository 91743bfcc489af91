//! Structs and interface blocks.

use base::{HashSet, Result, Span};
use ir::{Access, Annotation, MatrixOrder, Packing, Space, Stage};
use preprocess::Punctuation as P;
use sema::{Field, StructId, Type};
use spirv::Decoration;

use super::layout::{Id, Sites};
use super::{Qualifiers, Words};
use crate::builtins::variables::{built_in_array, built_in_member, redeclared_built_in};
use crate::context::Context;
use crate::declare::check_precision;
use crate::declare::global::{arrayed_by, check_interface, qualified_global, redeclare};
use crate::declare::layout::check_layout;
use crate::declare::modes::set_modes;
use crate::declare::qualifier::parse_qualifiers;
use crate::declare::reference::declare_reference;
use crate::dialect::{ALWAYS, Dialect, since, with};
use crate::error::{ensure, error};
use crate::interface::{Arrayed, Defaults, Interface};
use crate::names::{Entity, Names};
use crate::parser::Parser;
use crate::program::{NonUniform, Program};
use crate::tokens::Identifier;
use crate::types::{array_of, parse_dimensions, parse_lengths, parse_type};

pub struct Member<'a> {
    name: Identifier<'a>,
    pub ty: Type,
    qualifiers: Qualifiers,
}

/// How a member keeps its memory qualifiers.
pub const MEMORY_DECORATIONS: [(Access, Decoration); 5] = [
    (Access::READ_ONLY, Decoration::NonWritable),
    (Access::WRITE_ONLY, Decoration::NonReadable),
    (Access::COHERENT, Decoration::Coherent),
    (Access::VOLATILE, Decoration::Volatile),
    (Access::RESTRICT, Decoration::Restrict),
];

/// Those of the struct or block at `owner`.
fn parse_members<'a>(p: &mut Parser<'a, '_>, owner: Span) -> Result<Vec<Member<'a>>> {
    p.tokens.expect(P::LeftBrace)?;
    let mut members = Vec::new();
    let mut names = HashSet::default();
    while members.is_empty() || !p.tokens.eat(P::RightBrace) {
        let qualifiers = parse_qualifiers(p)?;
        let base = parse_type(p)?;
        ensure!(!p.tokens.at(P::Semicolon), p.tokens.span(), "a member needs a name");
        p.list(P::Semicolon, |p| {
            let name = p.identifier()?;
            let ty = parse_dimensions(p, base)?;
            ensure!(ty != Type::Void, name.span, "a member cannot be `void`");
            ensure!(names.insert(name.symbol), name.span, "there already is a member `{}`", name.text);
            p.cx.index_field(name, ty, owner);
            members.push(Member { name, ty, qualifiers: qualifiers.clone() });
            Ok(())
        })?;
    }
    Ok(members)
}

/// What follows `struct`.
pub fn parse_struct(p: &mut Parser<'_, '_>) -> Result<Type> {
    let span = p.tokens.span();
    let name = if p.tokens.at(P::LeftBrace) { None } else { Some(p.identifier()?) };
    let members = parse_members(p, span)?;
    for Member { name, ty, qualifiers } in &members {
        qualifiers.permit(Words::VALUE, "a member of a struct")?;
        check_layout(&p.cx.names, qualifiers, Sites::empty())?;
        ensure!(qualifiers.space.is_none(), name.span, "a member of a struct has no storage");
        ensure!(!p.cx.program.lacks_length(*ty), name.span, "`{}` needs a length", name.text);
        ensure!(!name.text.starts_with("gl_"), name.span, "names that start with `gl_` are reserved");
    }
    let ty = match name.and_then(|name| p.cx.names.linked_entity(name.symbol)) {
        Some(Entity::Type(earlier)) if has_members(&p.cx.program, earlier, &members) => earlier,
        _ => {
            let id = p.cx.program.declare_struct(name.map_or("", |it| it.text), span);
            let fields = members.iter().map(|it| Field::new(it.name.text, it.ty, it.name.span)).collect();
            complete_struct(&p.cx.dialect, &mut p.cx.program, &p.cx.interface, id, &members, fields)?
        }
    };
    if let Some(name) = name {
        p.cx.define(name, Entity::Type(ty))?;
    }
    Ok(ty)
}

fn has_members(program: &Program, ty: Type, members: &[Member<'_>]) -> bool {
    let declared = program
        .tree
        .types
        .fields(ty)
        .iter()
        .map(|field| (field.name.as_str(), field.ty));
    declared.eq(members.iter().map(|member| (member.name.text, member.ty)))
}

pub fn complete_struct(
    dialect: &Dialect,
    program: &mut Program,
    interface: &Interface,
    id: StructId,
    members: &[Member<'_>],
    mut fields: Vec<Field>,
) -> Result<Type> {
    for (field, member) in fields.iter_mut().zip(members) {
        field.is_precise = member.qualifiers.words.contains(Words::PRECISE);
    }
    program.tree.types.complete(&mut program.tree.module, id, fields)?;
    for (index, member) in members.iter().enumerate() {
        if member.qualifiers.words.contains(Words::NON_UNIFORM) {
            program.non_uniform.insert(NonUniform::Member(Type::Struct(id), index as u32));
        }
        let relaxed = check_precision(dialect, program, interface, member.ty, &member.qualifiers, member.name.span)?;
        program.lowered_struct(id).members[index].relaxed = relaxed;
    }
    Ok(Type::Struct(id))
}

/// A block, from its name on.
pub fn parse_block(p: &mut Parser<'_, '_>, mut qualifiers: Qualifiers) -> Result<()> {
    let name = p.identifier()?;
    let mut members = parse_members(p, name.span)?;
    let instance = if p.tokens.at(P::Semicolon) { None } else { Some(p.identifier()?) };
    let lengths = parse_lengths(p)?;
    p.end_statement()?;
    ensure!(p.cx.names.is_global_scope(), name.span, "a block must stand outside functions");
    let mut space = block_space(&p.cx.dialect, &p.cx.names, &qualifiers, name.span)?;
    if name.text.starts_with("gl_") && members[0].qualifiers.decorations.is_empty() {
        return parse_redeclared_block(p, name, instance, &lengths, &qualifiers, members);
    }
    let packing = block_packing(&p.cx.dialect, &p.cx.interface, space, &qualifiers)?;
    let fields = block_fields(p.cx, space, &mut qualifiers, &mut members)?;
    if space == Space::PhysicalStorageBuffer {
        declare_reference(p.cx, name, &qualifiers, &members, fields.clone())?;
        if instance.is_none() {
            return Ok(());
        }
        space = Space::StorageBuffer;
    }
    let index = match earlier_block(p.cx, name, space) {
        Some(index) => {
            let is_linked = p.cx.names.linked_entity(name.symbol).is_some() && p.cx.names.own(name.symbol).is_none();
            let earlier = p.cx.program.tree.types.innermost(p.cx.interface.globals[index].ty);
            let is_alike = has_members(&p.cx.program, earlier, &members);
            ensure!(is_linked && is_alike, name.span, "there already is another block `{}`", name.text);
            index
        }
        None => {
            let id = p.cx.program.declare_struct(name.text, name.span);
            let block = complete_struct(&p.cx.dialect, &mut p.cx.program, &p.cx.interface, id, &members, fields)?;
            p.cx.program.lowered_struct(id).io_block = matches!(space, Space::Input | Space::Output);
            if let Some(packing) = packing {
                check_offsets(&mut p.cx.program, block, packing)?;
            }
            ensure!(
                lengths.is_empty() || space != Space::PushConstant,
                name.span,
                "push constants cannot be an array"
            );
            let ty = array_of(p, block, &lengths)?;
            qualified_global(p.cx, instance.map_or("", |it| it.text).into(), ty, space, &qualifiers, name.span)?
        }
    };
    p.cx.interface.globals[index].packing = packing;
    if !qualifiers.has(Id::BufferReference) {
        p.cx.define(name, Entity::Block)?;
    }
    match instance {
        Some(instance) => define_view(p.cx, instance, index, None, qualifiers.words),
        None => define_members(p.cx, index, &members, qualifiers.words),
    }
}

/// Without an instance name, each member is a name of its own.
fn define_members(cx: &mut Context<'_>, block: usize, members: &[Member<'_>], shared: Words) -> Result<()> {
    for (member, position) in members.iter().zip(0..) {
        define_view(cx, member.name, block, Some((position, member.ty)), member.qualifiers.words | shared)?;
    }
    Ok(())
}

fn define_view(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    block: usize,
    member: Option<(u32, Type)>,
    words: Words,
) -> Result<()> {
    let variable = cx.interface.view(&mut cx.program, block, member, name.text, words, name.span);
    cx.define(name, Entity::Variable(variable))
}

/// The block that leaves no room for another of this name in this space.
fn earlier_block(cx: &Context<'_>, name: Identifier<'_>, space: Space) -> Option<usize> {
    let Context { dialect, names, program, interface, .. } = cx;
    let is_single =
        space == Space::ShaderRecordBufferKHR || space == Space::PushConstant && !dialect.has("NV_push_constant_bank");
    if !is_single && names.find(name.symbol).is_none() && names.linked_entity(name.symbol).is_none() {
        return None;
    }
    let is_named = |ty| matches!(ty, Type::Struct(id) if program.tree.types.structs[id].name == name.text);
    interface
        .globals
        .iter()
        .position(|it| it.space == space && (is_single || is_named(program.tree.types.innermost(it.ty))))
}

/// Checks a block's qualifiers, and tells where it lives.
fn block_space(dialect: &Dialect, names: &Names<'_>, qualifiers: &Qualifiers, span: Span) -> Result<Space> {
    let space = qualifiers.global_space()?;
    let io = since(150, 320).or("EXT_shader_io_blocks OES_shader_io_blocks EXT_mesh_shader NV_mesh_shader");
    let (gate, words, site) = match (space, dialect.stage) {
        (Space::Private, _) => return error(span, "a block needs `uniform`, `buffer`, `in` or `out`"),
        (Space::Input, Stage::Vertex) | (Space::Output, Stage::Fragment) => {
            return error(span, "this input or output cannot be a block");
        }
        (Space::Input, _) => (io, Words::IN | Words::INTERFACE, Sites::INPUT | Sites::BUILT_IN),
        (Space::Output, _) => (io, Words::OUT | Words::INTERFACE, Sites::OUTPUT),
        (Space::Uniform, _) => (since(140, 300).or("ARB_uniform_buffer_object"), Words::MEMORY, Sites::UNIFORM_BLOCK),
        (Space::StorageBuffer, _) => (ALWAYS, Words::MEMORY, Sites::STORAGE_BLOCK),
        (Space::Workgroup, _) => (with("EXT_shared_memory_block"), Words::MEMORY, Sites::SHARED_BLOCK),
        _ => (ALWAYS, Words::MEMORY, Sites::PAYLOAD),
    };
    dialect.require(gate, "block", span)?;
    qualifiers.permit(words | Words::PRECISION, "this block")?;
    check_layout(names, qualifiers, site)?;
    let special = qualifiers.last(|id| match id {
        Id::PushConstant => Some(Space::PushConstant),
        Id::ShaderRecord => Some(Space::ShaderRecordBufferKHR),
        Id::BufferReference => Some(Space::PhysicalStorageBuffer),
        _ => None,
    });
    let is_banked =
        qualifiers.has(Id::Number(Decoration::BankNV)) || qualifiers.has(Id::Number(Decoration::MemberOffsetNV));
    ensure!(
        !is_banked || special == Some(Space::PushConstant),
        span,
        "only push constants lie in a bank"
    );
    let is_bound = qualifiers.has(Id::Binding) || qualifiers.has(Id::Set);
    ensure!(
        !is_bound || special.is_none_or(|it| it == Space::PhysicalStorageBuffer),
        span,
        "this block has no set or binding"
    );
    Ok(special.unwrap_or(space))
}

pub fn block_packing(
    dialect: &Dialect,
    interface: &Interface,
    space: Space,
    qualifiers: &Qualifiers,
) -> Result<Option<(Packing, MatrixOrder)>> {
    let kind = Defaults::kind(qualifiers.space);
    let default = match space {
        Space::Uniform => interface.defaults.packings[0].unwrap_or(Packing::Std140),
        Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Workgroup => {
            interface.defaults.packings[kind].unwrap_or(Packing::Std430)
        }
        Space::PushConstant | Space::ShaderRecordBufferKHR => Packing::Std430,
        _ => return Ok(None),
    };
    let packing = qualifiers
        .last(|id| if let Id::Packing(it) = id { Some(it) } else { None })
        .unwrap_or(default);
    if (space, packing) == (Space::Uniform, Packing::Std430) {
        dialect.require(with("EXT_scalar_block_layout"), "layout(std430) uniform", qualifiers.span)?;
    }
    let packing = match packing {
        Packing::Std140 if dialect.has_hlsl_offsets => Packing::RelaxedStd140,
        Packing::Std430 if dialect.has_hlsl_offsets => Packing::RelaxedStd430,
        _ => packing,
    };
    Ok(Some((packing, order_of(qualifiers).unwrap_or(interface.defaults.orders[kind]))))
}

/// Checks the members. What they have of the block's qualifiers may move to them, and what they share to it.
fn block_fields(
    cx: &mut Context<'_>,
    space: Space,
    block: &mut Qualifiers,
    members: &mut [Member<'_>],
) -> Result<Vec<Field>> {
    let is_io = matches!(space, Space::Input | Space::Output);
    let has_locations = members.iter().any(|member| member.qualifiers.has(Id::Location));
    let mut location = block.get(Id::Location);
    let mut captured = block.get(Id::XfbOffset);
    let mut fields = Vec::with_capacity(members.len());
    let last = members.len() - 1;
    for (index, member) in members.iter_mut().enumerate() {
        check_member(&cx.names, &cx.program, space, block, member)?;
        let Member { name, ty, qualifiers } = member;
        let may_be_open = index == last && block.space == Some(Space::StorageBuffer)
            || !cx.dialect.is_es && space != Space::PhysicalStorageBuffer
            || qualifiers.words.contains(Words::PER_VIEW);
        ensure!(
            may_be_open || !cx.program.is_unsized(*ty),
            name.span,
            "only the last member of a buffer may lack a length"
        );
        if !qualifiers.words.intersects(Words::INTERPOLATION) {
            qualifiers.words |= block.words & (Words::INTERPOLATION - Words::PER_VERTEX);
        }
        qualifiers.words |= block.words & ((Words::MEMORY | Words::INTERFACE) - Words::INTERPOLATION);
        let mut field = field_of(*name, *ty, qualifiers, block);
        if is_io {
            check_interface(&cx.dialect, &cx.program, *ty, space, qualifiers.words | block.words, name.span)?;
            if has_locations {
                field.io.location = field.io.location.or(location);
                let is_placed = field.io.location.is_some()
                    && (location.is_some() || index == 0)
                    && (block.has(Id::Location) || qualifiers.has(Id::Location));
                ensure!(is_placed, name.span, "the block or else every member needs a `location`");
                location = field
                    .io
                    .location
                    .map(|first| first.saturating_add(cx.program.location_count(*ty)));
            }
            qualifiers
                .layout
                .extend(block.layout.iter().copied().filter(|it| it.id == Id::XfbBuffer));
            set_modes(&cx.dialect, &mut cx.interface, qualifiers)?;
            let offset = next_capture(&cx.program, *ty, qualifiers, &mut captured, block);
            if let Some(offset) = offset {
                field.decorations.push(Annotation::new(Decoration::Offset, &[offset]));
            }
        }
        fields.push(field);
    }
    block.layout.retain(|setting| !has_locations || setting.id != Id::Location);
    let mut shared = Words::MEMORY;
    for member in members {
        shared &= member.qualifiers.words;
    }
    block.words |= shared;
    block.words -= (Words::INTERPOLATION - Words::PER_VERTEX) | Words::CENTROID | Words::SAMPLE | Words::INVARIANT;
    Ok(fields)
}

/// A member with all that its qualifiers say.
fn field_of(name: Identifier<'_>, ty: Type, qualifiers: &Qualifiers, block: &Qualifiers) -> Field {
    let mut field = Field::new(name.text, ty, name.span);
    field.io = qualifiers.io();
    field.decorations = qualifiers.other_decorations();
    field.placement.offset = qualifiers.get(Id::Offset);
    field.placement.alignment = qualifiers.get(Id::Align).or(block.get(Id::Align));
    field.placement.order = order_of(qualifiers);
    for (access, decoration) in MEMORY_DECORATIONS {
        if qualifiers.words.access().contains(access) {
            field.decorations.push(Annotation::new(decoration, &[]));
        }
    }
    field
}

fn check_member(
    names: &Names<'_>,
    program: &Program,
    space: Space,
    block: &Qualifiers,
    member: &Member<'_>,
) -> Result<()> {
    let &Member { name, ty, ref qualifiers } = member;
    let (words, site) = match space {
        Space::Input => (Words::INTERFACE, Sites::INPUT),
        Space::Output => (Words::INTERFACE, Sites::OUTPUT),
        _ => (Words::MEMORY, Sites::MEMBER),
    };
    let own = qualifiers.global_space()?;
    let agrees = own == Space::Private || own == block.global_space()?;
    ensure!(agrees, name.span, "a member cannot have another storage than its block");
    ensure!(!program.is_opaque(ty), name.span, "a block cannot hold `{}`", program.describe(ty));
    let is_open_inside = matches!(ty, Type::Array(_)) && program.lacks_length(program.tree.types.part(ty, 0));
    ensure!(
        !is_open_inside || site != Sites::MEMBER,
        name.span,
        "only the outermost length may be left out"
    );
    qualifiers.permit(Words::VALUE | Words::INOUT | words, "this member")?;
    check_layout(names, qualifiers, site)
}

/// Where transform feedback puts a member: where it says, or after the last if the whole block is captured.
fn next_capture(
    program: &Program,
    ty: Type,
    qualifiers: &Qualifiers,
    next: &mut Option<u32>,
    block: &Qualifiers,
) -> Option<u32> {
    if !qualifiers.has(Id::XfbOffset) && !block.has(Id::XfbOffset) {
        return None;
    }
    let (size, alignment) = program.captured_size(ty);
    let mut offset = qualifiers.get(Id::XfbOffset);
    if offset.is_none() {
        offset = next.and_then(|next| next.checked_next_multiple_of(alignment));
    }
    *next = offset.map(|offset| offset.saturating_add(size));
    offset
}

/// Checks that the members with an `offset` are aligned, and that none overlap.
pub fn check_offsets(program: &mut Program, block: Type, (packing, order): (Packing, MatrixOrder)) -> Result<()> {
    let fields = program.tree.types.fields(block);
    if fields.iter().all(|field| field.placement.offset.is_none()) {
        return Ok(());
    }
    let lowered = program.tree.lower_type(block);
    let module = &mut program.tree.module;
    let mut taken = Vec::new();
    let layout = module.lay_out(lowered, packing, order)?.layout;
    for (index, field) in program.tree.types.fields(block).iter().enumerate() {
        let placed =
            module.lay_out(module.types.members(lowered)[index].ty, packing, field.placement.order.unwrap_or(order))?;
        let alignment = match field.ty.scalar() {
            Some(scalar) if !field.ty.shape().is_matrix() => scalar.bytes(),
            _ => placed.alignment,
        };
        ensure!(
            field.placement.offset.is_none_or(|it| it % alignment == 0),
            field.span,
            "the offset must be a multiple of {alignment}"
        );
        let start = module.layouts.members(layout)[index].0;
        taken.push((start, placed.size, field.span));
    }
    taken.sort_by_key(|&(start, ..)| start);
    for (&(start, size, _), &(next, _, span)) in taken.iter().zip(&taken[1..]) {
        ensure!(start + size <= next, span, "this member overlaps another");
    }
    Ok(())
}

/// `gl_PerVertex` and its like, each of whose members is a global of its own.
fn parse_redeclared_block(
    p: &mut Parser<'_, '_>,
    name: Identifier<'_>,
    instance: Option<Identifier<'_>>,
    lengths: &crate::types::Lengths,
    block: &Qualifiers,
    members: Vec<Member<'_>>,
) -> Result<()> {
    let is_known = matches!(name.text, "gl_PerVertex" | "gl_PerFragment") || name.text.starts_with("gl_MeshPer");
    ensure!(is_known, name.span, "names that start with `gl_` are reserved");
    let space = block.global_space()?;
    let mut captured = block.get(Id::XfbOffset);
    let mut array = None;
    if let Some(instance) = instance {
        array = built_in_array(&p.cx.dialect, instance);
        ensure!(
            array.is_some_and(|(own, _)| own == space),
            instance.span,
            "this block has another instance name"
        );
    }
    let is_arrayed = arrayed_by(&p.cx.dialect, space, block.words).is_some()
        && (array.is_some() || !block.has(Id::Flag(Decoration::PassthroughNV)));
    ensure!(
        is_arrayed == array.is_some() && lengths.len() == usize::from(is_arrayed),
        name.span,
        "this block must be redeclared as it is built in"
    );
    set_modes(&p.cx.dialect, &mut p.cx.interface, block)?;
    for mut member in members {
        let (index, ty) = match array {
            Some(array) => (built_in_member(p.cx, array, member.name)?, array_of(p, member.ty, lengths)?),
            None if block.has(Id::Flag(Decoration::PassthroughNV)) => (
                built_in_member(p.cx, (space, Arrayed::Inputs), member.name)?,
                p.cx.program.array(member.ty, None)?,
            ),
            None => (redeclared_built_in(p.cx, member.name, space)?, member.ty),
        };
        // Without a length of its own, the array keeps the one that it has.
        let ty = match p.cx.program.tree.types.as_array(p.cx.interface.globals[index].ty) {
            Some(own) if array.is_some() && p.cx.program.is_unsized(ty) => p.cx.program.array(member.ty, own.length)?,
            _ => ty,
        };
        let offset = next_capture(&p.cx.program, member.ty, &member.qualifiers, &mut captured, block);
        member.qualifiers.layout.insert_many(0, block.layout.iter().copied());
        for setting in &mut member.qualifiers.layout {
            if setting.id == Id::XfbOffset {
                setting.value = offset.unwrap_or(0);
            }
        }
        member.qualifiers.words |= block.words;
        redeclare(p.cx, index, ty, &member.qualifiers, member.name.span)?;
    }
    Ok(())
}

fn order_of(qualifiers: &Qualifiers) -> Option<MatrixOrder> {
    qualifiers.last(|id| if let Id::Order(order) = id { Some(order) } else { None })
}
