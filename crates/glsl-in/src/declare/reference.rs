//! Buffer references.

use base::Result;
use ir::{Layout, MatrixOrder, Packing, Space};
use preprocess::Punctuation as P;
use sema::{Field, Type};

use super::Qualifiers;
use super::block::Member;
use super::layout::Id;
use crate::context::Context;
use crate::declare::block::{block_packing, check_offsets, complete_struct};
use crate::names::Entity;
use crate::parser::Parser;
use crate::program::{Class, Referent};
use crate::tokens::Identifier;

/// `layout(buffer_reference) buffer Name;`. The layout is not known yet, so its references point to a word.
pub fn parse_forward_reference(p: &mut Parser<'_, '_>) -> Result<()> {
    let name = p.identifier()?;
    let program = &mut p.cx.program;
    let block = program.declare_struct(name.text, name.span);
    let types = &mut program.tree.module.types;
    let lowered = types.pointer(ir::Type::U32, Space::PhysicalStorageBuffer, Some(Layout::PLAIN));
    let ty = program.object(Class::Reference, Some(Type::Struct(block)), lowered);
    p.cx.define(name, Entity::Type(ty))?;
    p.tokens.expect(P::Semicolon)
}

pub fn declare_reference(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    qualifiers: &Qualifiers,
    members: &[Member<'_>],
    fields: Vec<Field>,
) -> Result<()> {
    let announced = match cx.names.find(name.symbol) {
        Some(Entity::Type(ty)) if let Some(Type::Struct(id)) = cx.program.argument_of(ty, Class::Reference) => Some(id),
        _ => None,
    };
    let announced = announced.filter(|&id| !cx.program.tree.types.structs[id].is_complete);
    let id = announced.unwrap_or_else(|| cx.program.declare_struct(name.text, name.span));
    let block = complete_struct(&cx.dialect, &mut cx.program, &cx.interface, id, members, fields)?;
    let (packing, order) = block_packing(&cx.dialect, &cx.interface, Space::PhysicalStorageBuffer, qualifiers)?
        .unwrap_or((Packing::Std430, MatrixOrder::ColumnMajor));
    check_offsets(&mut cx.program, block, (packing, order))?;
    let module = &mut cx.program.tree.module;
    let pointee = cx.program.tree.types.structs[id].lowered;
    let placed = module.lay_out(pointee, packing, order).map_err(|it| it.or_at(name.span))?;
    let layout = module.layouts.block(placed.layout);
    let size = module
        .extent(pointee, layout)
        .next_multiple_of(qualifiers.get(Id::ReferenceAlign).unwrap_or(16));
    let lowered = module.types.pointer(pointee, Space::PhysicalStorageBuffer, Some(layout));
    let pointer = cx.program.object(Class::Reference, Some(block), lowered);
    let stride = members.last().is_some_and(|it| !cx.program.is_unsized(it.ty)).then_some(size);
    cx.program.referents.insert(block, Referent { pointer, stride });
    if announced.is_some() {
        Ok(())
    } else {
        cx.define(name, Entity::Type(pointer))
    }
}
