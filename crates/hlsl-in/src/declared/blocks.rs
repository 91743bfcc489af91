//! Buffers whose members are variables of their own: a `cbuffer`, a `tbuffer`, and that of the loose uniforms.

use base::{Name, Result, Span};
use ir::{Access, Packing, Space};
use sema::{Field, StructId, Type};

use super::Declarations;
use super::layout::{packed_pointer, packing_of};
use super::objects::plain_struct;
use crate::error::error;

/// A buffer whose members are variables of their own, and which is still being declared.
pub struct Block {
    pub global: ir::Global,
    pub id: StructId,
    pub fields: Vec<Field>,
    pub space: Space,
    pub packing: Packing,
    /// Whether the last member is a number, a vector or a matrix of minimum precision.
    pub ends_relaxed: bool,
}

pub fn open_block(file: &mut Declarations<'_>, name: Name, space: Space, span: Span) -> Block {
    let type_name = if file.rules.has_anonymous_blocks { name.clone() } else { format!("type.{name}").into() };
    let id = file.tree.types.declare_struct(&mut file.tree.module, type_name, span);
    let global = file.tree.module.add_global(
        if file.rules.has_anonymous_blocks { Name::default() } else { name },
        ir::Type::U32,
        Space::Private,
    );
    file.tree.module.globals[global].span = span;
    // To Direct3D, a `tbuffer` is a constant buffer in all but its register.
    let packing = if file.options.is_for_direct3d() { Packing::ConstantBuffer } else { packing_of(file, space) };
    Block { global, id, fields: Vec::new(), space, packing, ends_relaxed: false }
}

pub fn close_block(file: &mut Declarations<'_>, block: Block) -> Result<()> {
    let span = file.tree.types.structs[block.id].span;
    file.tree.types.complete(&mut file.tree.module, block.id, block.fields)?;
    let ty =
        packed_pointer(file, Type::Struct(block.id), block.space, block.packing).map_err(|error| error.or_at(span))?;
    check_offsets(file, block.id, ty)?;
    let data = &mut file.tree.module.globals[block.global];
    data.ty = ty;
    data.access.set(Access::READ_ONLY, block.space == Space::StorageBuffer);
    Ok(())
}

/// Refuses explicit offsets at which members overlap, or a vector crosses from one register into the next.
fn check_offsets(file: &Declarations<'_>, id: StructId, pointer: ir::Type) -> Result<()> {
    let (module, block) = (&file.tree.module, &file.tree.types.structs[id]);
    let layout = module.types.as_pointer(pointer).and_then(|pointer| pointer.layout);
    let members =
        layout.map_or(&[][..], |layout| module.layouts.members(layout)).iter().zip(module.types.members(block.lowered));
    let mut placed: Vec<_> = members.zip(&block.fields).filter(|(_, field)| field.placement.offset.is_some()).collect();
    placed.sort_by_key(|&((&(offset, _), _), _)| offset);
    let mut end = 0;
    for ((&(offset, _), member), field) in placed {
        let size = member.ty.scalar().map_or(1, |scalar| scalar.bytes() * member.ty.lanes());
        let must_fit = file.options.layout != crate::BufferLayout::Scalar && member.ty.is_vector() && size <= 16;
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
pub fn place_after_registers(file: &mut Declarations<'_>, mut block: Block) -> Result<Block> {
    if block.fields.iter().all(|field| field.placement.offset.is_none()) {
        return Ok(block);
    }
    let mut order: Vec<_> = (0..block.fields.len()).collect();
    order.sort_by_key(|&index| block.fields[index].placement.offset.unwrap_or(u32::MAX));
    let sorted = plain_struct(file, "", order.iter().map(|&index| block.fields[index].clone()).collect())?;
    let pointer = packed_pointer(file, sorted, block.space, block.packing)?;
    let layout = file.tree.module.types.as_pointer(pointer).and_then(|pointer| pointer.layout);
    for (&index, &(offset, _)) in
        order.iter().zip(layout.map_or(&[][..], |layout| file.tree.module.layouts.members(layout)))
    {
        block.fields[index].placement.offset = Some(offset);
    }
    Ok(block)
}
