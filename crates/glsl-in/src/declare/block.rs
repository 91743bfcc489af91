//! Structs and interface blocks.

use base::{HashSet, Result, Span};
use ir::{Access, Annotation, MatrixOrder, Packing, Space, Stage};
use preprocess::Punctuation as P;
use sema::{Field, StructId, Type};
use spirv::Decoration;

use super::layout::{Id, Sites};
use super::{Qualifiers, Words};
use crate::dialect::{since, with};
use crate::parser::{Entity, Identifier, Parser, ensure, error};

pub(super) struct Member<'a> {
    name: Identifier<'a>,
    pub ty: Type,
    qualifiers: Qualifiers,
}

const MEMORY_DECORATIONS: [(Access, Decoration); 5] = [
    (Access::READ_ONLY, Decoration::NonWritable),
    (Access::WRITE_ONLY, Decoration::NonReadable),
    (Access::COHERENT, Decoration::Coherent),
    (Access::VOLATILE, Decoration::Volatile),
    (Access::RESTRICT, Decoration::Restrict),
];

impl<'a> Parser<'a> {
    fn members(&mut self) -> Result<Vec<Member<'a>>> {
        self.expect(P::LeftBrace)?;
        let (mut members, mut names) = (Vec::new(), HashSet::default());
        while members.is_empty() || !self.eat(P::RightBrace) {
            let (qualifiers, base) = (self.qualifiers()?, self.parse_type()?);
            ensure!(!self.at(P::Semicolon), self.span(), "a member needs a name");
            self.list(P::Semicolon, |this| {
                let (name, ty) = (this.identifier()?, this.dimensions(base)?);
                ensure!(ty != Type::Void, name.span, "a member cannot be `void`");
                ensure!(names.insert(name.symbol), name.span, "there already is a member `{}`", name.text);
                members.push(Member { name, ty, qualifiers: qualifiers.clone() });
                Ok(())
            })?;
        }
        Ok(members)
    }

    /// What follows `struct`.
    pub fn structure(&mut self) -> Result<Type> {
        let (span, name) = (self.span(), (!self.at(P::LeftBrace)).then(|| self.identifier()).transpose()?);
        let members = self.members()?;
        for Member { name, ty, qualifiers } in &members {
            qualifiers.permit(Words::VALUE, "a member of a struct")?;
            self.check_layout(qualifiers, Sites::empty())?;
            ensure!(qualifiers.space.is_none(), name.span, "a member of a struct has no storage");
            ensure!(!self.lacks_length(*ty), name.span, "`{}` needs a length", name.text);
            ensure!(!name.text.starts_with("gl_"), name.span, "names that start with `gl_` are reserved");
        }
        let ty = match name.and_then(|name| self.linked_entity(name)) {
            Some(Entity::Type(earlier)) if self.has_members(earlier, &members) => earlier,
            _ => {
                let id =
                    self.tree.types.declare_struct(&mut self.tree.module, name.map_or("", |it| it.text).into(), span);
                self.complete(
                    id,
                    &members,
                    members.iter().map(|it| Field::new(it.name.text, it.ty, it.name.span)).collect(),
                )?
            }
        };
        name.map_or(Ok(()), |name| self.define(name, Entity::Type(ty))).map(|()| ty)
    }

    fn has_members(&self, ty: Type, members: &[Member<'_>]) -> bool {
        self.tree
            .types
            .fields(ty)
            .iter()
            .map(|it| (it.name.as_str(), it.ty))
            .eq(members.iter().map(|it| (it.name.text, it.ty)))
    }

    pub(super) fn complete(&mut self, id: StructId, members: &[Member<'_>], mut fields: Vec<Field>) -> Result<Type> {
        for (field, member) in fields.iter_mut().zip(members) {
            field.is_precise = member.qualifiers.words.contains(Words::PRECISE);
        }
        self.tree.types.complete(&mut self.tree.module, id, fields)?;
        for (index, member) in members.iter().enumerate() {
            let relaxed = self.is_relaxed(member.ty, &member.qualifiers, member.name.span)?;
            if let Some(lowered) = self.tree.module.types.as_struct_mut(self.tree.types.structs[id].lowered) {
                lowered.members[index].relaxed = relaxed;
            }
        }
        Ok(Type::Struct(id))
    }

    /// A block, from its name on.
    pub(super) fn block(&mut self, mut qualifiers: Qualifiers) -> Result<()> {
        let (name, mut members) = (self.identifier()?, self.members()?);
        let instance = (!self.at(P::Semicolon)).then(|| self.identifier()).transpose()?;
        let lengths = self.lengths()?;
        self.expect(P::Semicolon)?;
        ensure!(self.is_global_scope(), name.span, "a block must stand outside functions");
        let mut space = self.block_space(&qualifiers, name.span)?;
        if name.text.starts_with("gl_") && members[0].qualifiers.decorations.is_empty() {
            return self.redeclare_block(name, instance, &lengths, &qualifiers, members);
        }
        let packing = self.packing(space, &qualifiers)?;
        let fields = self.block_fields(space, &mut qualifiers, &mut members)?;
        if space == Space::PhysicalStorageBuffer {
            self.reference(name, &qualifiers, &members, fields.clone())?;
            if instance.is_none() {
                return Ok(());
            }
            space = Space::StorageBuffer;
        }
        let index = match self.earlier_block(name, space) {
            Some(index) => {
                let is_linked =
                    self.linked_entity(name).is_some() && self.scopes.own(self.scope, name.symbol).is_none();
                let is_alike = self.has_members(self.tree.types.innermost(self.globals[index].ty), &members);
                ensure!(is_linked && is_alike, name.span, "there already is another block `{}`", name.text);
                index
            }
            None => {
                let id = self.tree.types.declare_struct(&mut self.tree.module, name.text.into(), name.span);
                let block = self.complete(id, &members, fields)?;
                if let Some(lowered) = self.tree.module.types.as_struct_mut(self.tree.types.structs[id].lowered) {
                    lowered.io_block = matches!(space, Space::Input | Space::Output);
                }
                packing.map_or(Ok(()), |packing| self.check_offsets(block, packing))?;
                ensure!(
                    lengths.is_empty() || space != Space::PushConstant,
                    name.span,
                    "push constants cannot be an array"
                );
                let ty = self.array_of(block, &lengths)?;
                self.qualified_global(instance.map_or("", |it| it.text).into(), ty, space, &qualifiers, name.span)?
            }
        };
        self.globals[index].packing = packing;
        if !qualifiers.has(Id::BufferReference) {
            self.define(name, Entity::Block)?;
        }
        if let Some(instance) = instance {
            let variable = self.view(index, None, instance.text, qualifiers.words, instance.span);
            return self.define(instance, Entity::Variable(variable));
        }
        members.iter().zip(0..).try_for_each(|(Member { name, ty, qualifiers: own }, member)| {
            let variable = self.view(index, Some((member, *ty)), name.text, own.words | qualifiers.words, name.span);
            self.define(*name, Entity::Variable(variable))
        })
    }

    /// The block that leaves no room for another of this name in this space.
    fn earlier_block(&self, name: Identifier<'_>, space: Space) -> Option<usize> {
        let is_single = matches!(space, Space::PushConstant | Space::ShaderRecordBufferKHR);
        (is_single || self.find(name.symbol).or(self.linked_entity(name)).is_some()).then_some(())?;
        let is_named = |ty| matches!(ty, Type::Struct(id) if self.tree.types.structs[id].name == name.text);
        self.globals
            .iter()
            .position(|it| it.space == space && (is_single || is_named(self.tree.types.innermost(it.ty))))
    }

    fn block_space(&self, qualifiers: &Qualifiers, span: Span) -> Result<Space> {
        let space = qualifiers.global_space()?;
        let io = since(150, 320).or("EXT_shader_io_blocks OES_shader_io_blocks EXT_mesh_shader NV_mesh_shader");
        let (gate, words, site) = match (space, self.dialect.stage) {
            (Space::Private, _) => return error(span, "a block needs `uniform`, `buffer`, `in` or `out`"),
            (Space::Input, Stage::Vertex) | (Space::Output, Stage::Fragment) => {
                return error(span, "this input or output cannot be a block");
            }
            (Space::Input, _) => (io, Words::IN | Words::INTERFACE, Sites::INPUT | Sites::BUILT_IN),
            (Space::Output, _) => (io, Words::OUT | Words::INTERFACE, Sites::OUTPUT),
            (Space::Uniform, _) => {
                (since(140, 300).or("ARB_uniform_buffer_object"), Words::MEMORY, Sites::UNIFORM_BLOCK)
            }
            (Space::StorageBuffer, _) => (since(0, 0), Words::MEMORY, Sites::STORAGE_BLOCK),
            (Space::Workgroup, _) => (with("EXT_shared_memory_block"), Words::MEMORY, Sites::SHARED_BLOCK),
            _ => (since(0, 0), Words::MEMORY, Sites::PAYLOAD),
        };
        self.require(gate, "block", span)?;
        qualifiers.permit(words | Words::PRECISION, "this block")?;
        self.check_layout(qualifiers, site)?;
        let special = qualifiers.last(|id| match id {
            Id::PushConstant => Some(Space::PushConstant),
            Id::ShaderRecord => Some(Space::ShaderRecordBufferKHR),
            Id::BufferReference => Some(Space::PhysicalStorageBuffer),
            _ => None,
        });
        let is_bound = qualifiers.has(Id::Binding) || qualifiers.has(Id::Set);
        ensure!(
            !is_bound || special.is_none_or(|it| it == Space::PhysicalStorageBuffer),
            span,
            "this block has no set or binding"
        );
        Ok(special.unwrap_or(space))
    }

    pub(super) fn packing(&self, space: Space, qualifiers: &Qualifiers) -> Result<Option<(Packing, MatrixOrder)>> {
        let kind = super::Defaults::kind(qualifiers.space);
        let default = match space {
            Space::Uniform => self.defaults.packings[0].unwrap_or(Packing::Std140),
            Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Workgroup => {
                self.defaults.packings[kind].unwrap_or(Packing::Std430)
            }
            Space::PushConstant | Space::ShaderRecordBufferKHR => Packing::Std430,
            _ => return Ok(None),
        };
        let packing = qualifiers.last(|id| if let Id::Packing(it) = id { Some(it) } else { None }).unwrap_or(default);
        if (space, packing) == (Space::Uniform, Packing::Std430) {
            self.require(with("EXT_scalar_block_layout"), "layout(std430) uniform", qualifiers.span)?;
        }
        Ok(Some((packing, order_of(qualifiers).unwrap_or(self.defaults.orders[kind]))))
    }

    /// Checks the members. What they have of the block's qualifiers may move to them, and what they share to it.
    fn block_fields(&mut self, space: Space, block: &mut Qualifiers, members: &mut [Member<'a>]) -> Result<Vec<Field>> {
        let is_io = matches!(space, Space::Input | Space::Output);
        let has_locations = members.iter().any(|member| member.qualifiers.has(Id::Location));
        let (mut location, mut captured) = (block.get(Id::Location), block.get(Id::XfbOffset));
        let (mut fields, last) = (Vec::with_capacity(members.len()), members.len() - 1);
        for (index, member) in members.iter_mut().enumerate() {
            self.check_member(space, block, member)?;
            let Member { name, ty, qualifiers } = member;
            let may_be_open = index == last && block.space == Some(Space::StorageBuffer)
                || !self.dialect.is_es && block.space != Some(Space::StorageBuffer)
                || qualifiers.words.contains(Words::PER_VIEW);
            ensure!(
                may_be_open || !self.is_unsized(*ty),
                name.span,
                "only the last member of a buffer may lack a length"
            );
            if !qualifiers.words.intersects(Words::INTERPOLATION) {
                qualifiers.words |= block.words & (Words::INTERPOLATION - Words::PER_VERTEX);
            }
            qualifiers.words |= block.words & ((Words::MEMORY | Words::INTERFACE) - Words::INTERPOLATION);
            let mut field = Field {
                io: qualifiers.io(),
                decorations: qualifiers.other_decorations(),
                ..Field::new(name.text, *ty, name.span)
            };
            field.placement.offset = qualifiers.get(Id::Offset);
            field.placement.alignment = qualifiers.get(Id::Align).or(block.get(Id::Align));
            field.placement.order = order_of(qualifiers);
            let memory = MEMORY_DECORATIONS.iter().filter(|it| qualifiers.words.access().contains(it.0));
            field.decorations.extend(memory.map(|it| Annotation::new(it.1, &[])));
            if is_io {
                self.check_interface(*ty, space, qualifiers.words | block.words, name.span)?;
                if has_locations {
                    field.io.location = field.io.location.or(location);
                    let is_placed = field.io.location.is_some()
                        && (location.is_some() || index == 0)
                        && (block.has(Id::Location) || qualifiers.has(Id::Location));
                    ensure!(is_placed, name.span, "the block or else every member needs a `location`");
                    location = field.io.location.map(|first| first.saturating_add(self.location_count(*ty)));
                }
                qualifiers.layout.extend(block.layout.iter().copied().filter(|it| it.id == Id::XfbBuffer));
                self.set_modes(qualifiers)?;
                let offset = self.next_capture(*ty, qualifiers, &mut captured, block.has(Id::XfbOffset));
                field.decorations.extend(offset.map(|offset| Annotation::new(Decoration::Offset, &[offset])));
            }
            fields.push(field);
        }
        block.layout.retain(|setting| !has_locations || setting.id != Id::Location);
        block.words |= members.iter().fold(Words::MEMORY, |shared, member| shared & member.qualifiers.words);
        block.words -= (Words::INTERPOLATION - Words::PER_VERTEX) | Words::CENTROID | Words::SAMPLE | Words::INVARIANT;
        Ok(fields)
    }

    fn check_member(&mut self, space: Space, block: &Qualifiers, member: &Member<'a>) -> Result<()> {
        let &Member { name, ty, ref qualifiers } = member;
        let (words, site) = match space {
            Space::Input => (Words::INTERFACE, Sites::INPUT),
            Space::Output => (Words::INTERFACE, Sites::OUTPUT),
            _ => (Words::MEMORY, Sites::MEMBER),
        };
        let own = qualifiers.global_space()?;
        let agrees = own == Space::Private || own == block.global_space()?;
        ensure!(agrees, name.span, "a member cannot have another storage than its block");
        ensure!(!self.is_opaque(ty), name.span, "a block cannot hold `{}`", self.describe(ty));
        let is_open_inside = matches!(ty, Type::Array(_)) && self.lacks_length(self.tree.types.part(ty, 0));
        ensure!(!is_open_inside || site != Sites::MEMBER, name.span, "only the outermost length may be left out");
        qualifiers.permit(Words::VALUE | Words::INOUT | words, "this member")?;
        self.check_layout(qualifiers, site)
    }

    /// Where transform feedback puts a member: where it says, or after the last if the whole block is captured.
    fn next_capture(&self, ty: Type, qualifiers: &Qualifiers, next: &mut Option<u32>, is_whole: bool) -> Option<u32> {
        let (size, alignment) = self.captured_size(ty);
        let offset = qualifiers
            .get(Id::XfbOffset)
            .or(next.filter(|_| is_whole).and_then(|it| it.checked_next_multiple_of(alignment)));
        *next = offset.map(|offset| offset.saturating_add(size));
        offset
    }

    pub(super) fn check_offsets(&mut self, block: Type, (packing, order): (Packing, MatrixOrder)) -> Result<()> {
        if self.tree.types.fields(block).iter().all(|field| field.placement.offset.is_none()) {
            return Ok(());
        }
        let lowered = self.tree.lower_type(block);
        let (module, mut taken) = (&mut self.tree.module, Vec::new());
        let layout = module.lay_out(lowered, packing, order)?.layout;
        for (index, field) in self.tree.types.fields(block).iter().enumerate() {
            let placed = module.lay_out(
                module.types.members(lowered)[index].ty,
                packing,
                field.placement.order.unwrap_or(order),
            )?;
            let alignment =
                field.ty.scalar().filter(|_| !field.ty.shape().is_matrix()).map_or(placed.alignment, ir::Scalar::bytes);
            ensure!(
                field.placement.offset.is_none_or(|it| it % alignment == 0),
                field.span,
                "the offset must be a multiple of {alignment}"
            );
            taken.push((module.layouts.members(layout)[index].0, placed.size, field.span));
        }
        taken.sort_by_key(|it| it.0);
        match taken.windows(2).find(|pair| pair[0].0 + pair[0].1 > pair[1].0) {
            Some(pair) => error(pair[1].2, "this member overlaps another"),
            None => Ok(()),
        }
    }

    fn redeclare_block(
        &mut self,
        name: Identifier<'a>,
        instance: Option<Identifier<'a>>,
        lengths: &crate::types::Lengths,
        block: &Qualifiers,
        members: Vec<Member<'a>>,
    ) -> Result<()> {
        let is_known = matches!(name.text, "gl_PerVertex" | "gl_PerFragment") || name.text.starts_with("gl_MeshPer");
        ensure!(is_known, name.span, "names that start with `gl_` are reserved");
        let (space, mut captured) = (block.global_space()?, block.get(Id::XfbOffset));
        let array = instance
            .map(|it| {
                self.built_in_array(it)
                    .filter(|it| it.0 == space)
                    .map_or_else(|| error(it.span, "this block has another instance name"), Ok)
            })
            .transpose()?;
        let is_arrayed = self.arrayed(space, block.words).is_some()
            && (array.is_some() || !block.has(Id::Flag(Decoration::PassthroughNV)));
        ensure!(
            is_arrayed == array.is_some() && lengths.len() == usize::from(is_arrayed),
            name.span,
            "this block must be redeclared as it is built in"
        );
        self.set_modes(block)?;
        for mut member in members {
            let (index, ty) = match array {
                Some(array) => (self.built_in_member(array, member.name)?, self.array_of(member.ty, lengths)?),
                None if block.has(Id::Flag(Decoration::PassthroughNV)) => (
                    self.built_in_member((space, super::Arrayed::Inputs), member.name)?,
                    self.tree.types.array(&mut self.tree.module, member.ty, None)?,
                ),
                None => (self.redeclared_built_in(member.name, space)?, member.ty),
            };
            let ty = match self
                .tree
                .types
                .as_array(self.globals[index].ty)
                .filter(|_| array.is_some() && self.is_unsized(ty))
            {
                Some(own) => self.tree.types.array(&mut self.tree.module, member.ty, own.length)?,
                None => ty,
            };
            let offset = self.next_capture(member.ty, &member.qualifiers, &mut captured, block.has(Id::XfbOffset));
            member.qualifiers.layout.insert_many(0, block.layout.iter().copied());
            member
                .qualifiers
                .layout
                .iter_mut()
                .filter(|it| it.id == Id::XfbOffset)
                .for_each(|it| it.value = offset.unwrap_or(0));
            member.qualifiers.words |= block.words;
            self.redeclare(index, ty, &member.qualifiers, member.name.span)?;
        }
        Ok(())
    }
}

fn order_of(qualifiers: &Qualifiers) -> Option<MatrixOrder> {
    qualifiers.last(|id| if let Id::Order(order) = id { Some(order) } else { None })
}
