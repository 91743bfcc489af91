//! Buffer references.

use base::{Result, Span};
use ir::{Layout, MatrixOrder, Op, Packing, Space};
use preprocess::Punctuation as P;
use sema::{Expr, Field, ObjectType, Type};

use super::Qualifiers;
use super::block::Member;
use super::layout::Id;
use crate::builtins::Action;
use crate::parser::{Entity, Identifier, Parser, error};
use crate::types::Class;

/// What the references to a block need to know of it.
#[derive(Clone, Copy)]
pub struct Referent {
    pointer: Type,
    stride: Option<u32>,
}

impl<'a> Parser<'a> {
    /// `layout(buffer_reference) buffer Name;`. The layout is not known yet, so its references point to a word.
    pub(super) fn forward_reference(&mut self) -> Result<()> {
        let name = self.identifier()?;
        let block = self.tree.types.declare_struct(&mut self.tree.module, name.text.into(), name.span);
        let lowered = self.tree.module.types.pointer(ir::Type::U32, Space::PhysicalStorageBuffer, Some(Layout::PLAIN));
        let ty = self.object(Class::Reference, Some(Type::Struct(block)), lowered);
        self.define(name, Entity::Type(ty)).and_then(|()| self.expect(P::Semicolon))
    }

    pub(super) fn reference(
        &mut self,
        name: Identifier<'a>,
        qualifiers: &Qualifiers,
        members: &[Member<'a>],
        fields: Vec<Field>,
    ) -> Result<()> {
        let announced = match self.find(name.symbol) {
            Some(Entity::Type(ty)) if let Some(Type::Struct(id)) = self.argument_of(ty, Class::Reference) => Some(id),
            _ => None,
        };
        let announced = announced.filter(|&id| !self.tree.types.structs[id].is_complete);
        let id = announced
            .unwrap_or_else(|| self.tree.types.declare_struct(&mut self.tree.module, name.text.into(), name.span));
        let block = self.complete(id, members, fields)?;
        let (packing, order) = self
            .packing(Space::PhysicalStorageBuffer, qualifiers)?
            .unwrap_or((Packing::Std430, MatrixOrder::ColumnMajor));
        self.check_offsets(block, (packing, order))?;
        let (module, pointee) = (&mut self.tree.module, self.tree.types.structs[id].lowered);
        let placed = module.lay_out(pointee, packing, order).map_err(|it| it.or_at(name.span))?;
        let layout = module.layouts.block(placed.layout);
        let size = module.extent(pointee, layout).next_multiple_of(qualifiers.get(Id::ReferenceAlign).unwrap_or(16));
        let lowered = module.types.pointer(pointee, Space::PhysicalStorageBuffer, Some(layout));
        let pointer = self.tree.types.object(ObjectType {
            class: Class::Reference as u32,
            argument: Some(block),
            count: 0,
            lowered,
        });
        let stride = members.last().is_some_and(|it| !self.is_unsized(it.ty)).then_some(size);
        self.referents.insert(block, Referent { pointer, stride });
        if announced.is_some() { Ok(()) } else { self.define(name, Entity::Type(pointer)) }
    }

    fn referent(&self, reference: Type) -> Option<Referent> {
        self.referents.get(&self.argument_of(reference, Class::Reference)?).copied()
    }

    /// How far apart the blocks behind a reference lie, if they have a size.
    pub fn stride_of(&self, reference: Type) -> Option<u32> {
        self.referent(reference)?.stride
    }

    /// A reference as a pointer that knows its block's layout.
    pub fn laid_out_reference(&mut self, reference: Expr) -> Result<Expr> {
        let (ty, span): (Type, Span) = (self.type_of(reference), self.tree[reference].span);
        match self.referent(ty) {
            Some(referent) if referent.pointer == ty => Ok(reference),
            Some(referent) => self.intrinsic(Action::Emit(Op::Bitcast), &[reference], referent.pointer, span),
            None => error(span, format!("`{}` has no members yet", self.describe(ty))),
        }
    }
}
