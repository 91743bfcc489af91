//! Buffers whose members are variables of their own: a `cbuffer`, a `tbuffer`, and that of the loose uniforms.

use base::{Name, Result, Span};
use ir::{Access, Packing, Space};
use sema::{Field, StructId, Type};

use super::Declarations;
use super::layout::{packed_pointer, packing_of};
use super::objects::plain_struct;
use crate::error::error;

/// A buffer whose members are variables of their own, and which is still being declared.
#[derive(Clone)]
pub struct Block {
    pub global: ir::Global,
    pub id: StructId,
    pub fields: Vec<Field>,
    pub space: Space,
    pub packing: Packing,
    /// Whether the last member is a number, a vector or a matrix of minimum precision.
    pub ends_relaxed: bool,
}

/// Declares a buffer that has no members yet. Its global has the right type only once it is closed.
pub fn open_block(file: &mut Declarations<'_>, name: Name, space: Space, span: Span) -> Block {
    let (type_name, global_name) = if file.rules.has_anonymous_blocks {
        (name, Name::default())
    } else {
        (format!("type.{name}").into(), name)
    };
    let id = file.tree.types.declare_struct(&mut file.tree.module, type_name, span);
    let global = file.tree.module.add_global(global_name, ir::Type::U32, Space::Private);
    file.tree.module.globals[global].span = span;
    // To Direct3D, a `tbuffer` is a constant buffer in all but its register.
    let packing = if file.options.is_for_direct3d() {
        Packing::ConstantBuffer
    } else {
        packing_of(file, space)
    };
    Block { global, id, fields: Vec::new(), space, packing, ends_relaxed: false }
}

/// Lays the members out, and gives the global its type.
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
    let module = &file.tree.module;
    let block = &file.tree.types.structs[id];
    let members = module.types.members(block.lowered).iter().zip(&block.fields);
    let mut placed = Vec::new();
    for (offset, (member, field)) in member_offsets(module, pointer).zip(members) {
        if field.placement.offset.is_some() {
            placed.push((offset, member.ty, field));
        }
    }
    placed.sort_by_key(|&(offset, ..)| offset);
    let mut end = 0;
    for (offset, ty, field) in placed {
        if offset < end {
            return error(field.span, format!("`{}` overlaps another member", field.name));
        }
        // Of a matrix or an aggregate, only the first byte is minded here.
        let size = match ty.scalar() {
            Some(scalar) if !ty.is_matrix() => scalar.bytes() * ty.lanes(),
            _ => 1,
        };
        let must_fit = file.options.layout != crate::BufferLayout::Scalar && ty.is_vector() && size <= 16;
        if must_fit && offset % 16 + size > 16 {
            return error(field.span, format!("`{}` would cross a boundary of 16 bytes", field.name));
        }
        end = offset.saturating_add(size);
    }
    Ok(())
}

/// The offset of each member of the buffer that `pointer` points to.
fn member_offsets(module: &ir::Module, pointer: ir::Type) -> impl Iterator<Item = u32> {
    let members = match module.types.as_pointer(pointer).and_then(|pointer| pointer.layout) {
        Some(layout) => module.layouts.members(layout),
        None => &[],
    };
    members.iter().map(|&(offset, _)| offset)
}

/// Members without a `register(cN)` or a `packoffset` go after all of those that have one.
pub fn place_after_registers(file: &mut Declarations<'_>, mut block: Block) -> Result<Block> {
    if block.fields.iter().all(|field| field.placement.offset.is_none()) {
        return Ok(block);
    }
    // Code refers to the members by their indices already, so a sorted copy is laid out and only its offsets are kept.
    let mut order: Vec<_> = (0..block.fields.len()).collect();
    order.sort_by_key(|&index| block.fields[index].placement.offset.unwrap_or(u32::MAX));
    let sorted = plain_struct(file, "", order.iter().map(|&index| block.fields[index].clone()).collect())?;
    let pointer = packed_pointer(file, sorted, block.space, block.packing)?;
    for (index, offset) in order.into_iter().zip(member_offsets(&file.tree.module, pointer)) {
        block.fields[index].placement.offset = Some(offset);
    }
    Ok(block)
}
