//! How types are laid out in buffers.

use base::Result;
use ir::{LayoutData, MatrixOrder, Packing, Space};
use sema::Type;

use super::Declarations;
use super::objects::plain_struct;
use super::types::Declared;
use crate::BufferLayout;

/// The rules that the options choose for the buffers in `space`.
pub fn packing_of(file: &Declarations<'_>, space: Space) -> Packing {
    let (uniform, storage) = match file.options.layout {
        BufferLayout::Relaxed => (Packing::RelaxedStd140, Packing::RelaxedStd430),
        BufferLayout::OpenGl => (Packing::Std140, Packing::Std430),
        BufferLayout::DirectX => (Packing::ConstantBuffer, Packing::Natural),
        BufferLayout::Scalar => (Packing::Natural, Packing::Natural),
    };
    if space == Space::Uniform { uniform } else { storage }
}

/// The type of a pointer to `contents` as the whole of a buffer.
pub fn buffer_pointer(file: &mut Declarations<'_>, contents: Type, space: Space) -> Result<ir::Type> {
    packed_pointer(file, contents, space, packing_of(file, space))
}

/// Like [`buffer_pointer`], whatever the packing of the space.
pub fn packed_pointer(file: &mut Declarations<'_>, contents: Type, space: Space, packing: Packing) -> Result<ir::Type> {
    let lowered = file.tree.lower_type(contents);
    let order = file.default_order();
    let module = &mut file.tree.module;
    let mut layout = module.lay_out(lowered, packing, order)?.layout;
    // What a device address points to is not bound, and so is no block.
    if space != Space::PhysicalStorageBuffer {
        layout = module.layouts.block(layout);
    }
    Ok(module.types.pointer(lowered, space, Some(layout)))
}

/// Whether a field of type `ty`, whose matrices are declared with that `order`, is kept transposed.
pub fn needs_transposing(file: &Declarations<'_>, ty: Type, order: Option<MatrixOrder>) -> bool {
    file.tree.types.needs_transposing(ty, order.unwrap_or(file.default_order()))
}

/// What a member's type and qualifiers say about its place in a buffer.
pub fn placement_of(file: &Declarations<'_>, Declared { ty, mut order, .. }: Declared) -> ir::Placement {
    // HLSL that is written for Direct3D keeps its structs, so each member must say its order.
    if file.options.is_for_direct3d() && file.tree.types.innermost(ty).shape().is_matrix() {
        order = order.or(Some(file.default_order()));
    }
    let mut alignment = None;
    let is_wide = ty.scalar().is_some_and(|scalar| scalar.bits() == 64) && !ty.shape().is_grid();
    if is_wide && file.rules.aligns_wide_vectors_strictly {
        alignment = Some(8 * ty.shape().count().next_power_of_two());
    }
    ir::Placement { order, alignment, ..Default::default() }
}

/// Direct3D gives each column of a matrix a register, or each row, even where that is a single number.
pub fn stored_in_registers(file: &mut Declarations<'_>, ty: Type, order: Option<ir::MatrixOrder>) -> Result<Type> {
    if file.options.layout != crate::BufferLayout::DirectX {
        return Ok(ty);
    }
    if let Type::Struct(id) = ty {
        if let Some(&known) = file.objects.in_registers.get(&id) {
            return Ok(known);
        }
        let sema::StructType { name, mut fields, .. } = file.tree.types.structs[id].clone();
        for field in &mut fields {
            field.ty = stored_in_registers(file, field.ty, field.placement.order)?;
        }
        let is_same = fields
            .iter()
            .zip(file.tree.types.fields(ty))
            .all(|(stored, seen)| stored.ty == seen.ty);
        let stored = if is_same { ty } else { plain_struct(file, &name, fields)? };
        return Ok(*file.objects.in_registers.entry(id).or_insert(stored));
    }
    if let Some(array) = file.tree.types.as_array(ty) {
        let element = stored_in_registers(file, array.element, order)?;
        return file.tree.types.array(&mut file.tree.module, element, array.length);
    }
    // To the IR such a matrix is a vector, which would be packed tightly, so it is stored as an array.
    let (rows, columns) = ty.shape().extent();
    let is_by_rows = order.unwrap_or(file.default_order()) == MatrixOrder::ColumnMajor;
    let (registers, lanes) = if is_by_rows { (rows, columns) } else { (columns, rows) };
    let is_spread = ty.shape().is_matrix() && lanes == 1 && registers > 1;
    if is_spread {
        file.tree.array(ty.with_shape(sema::Shape::Scalar), registers)
    } else {
        Ok(ty)
    }
}

/// If `ty` is a pointer to a buffer or arrays of such, the pointer to as many buffers.
pub fn buffers_pointer(module: &mut ir::Module, ty: ir::Type) -> Option<ir::Type> {
    let ir::TypeData::Array { element, length } = module.types.get(ty) else {
        return module.types.as_pointer(ty).map(|_| ty);
    };
    let inner = buffers_pointer(module, element).and_then(|inner| module.types.as_pointer(inner))?;
    let array = module.array_of(inner.pointee, length);
    let layout = module.layouts.intern(LayoutData::Buffers(inner.layout?));
    Some(module.types.pointer(array, inner.space, Some(layout)))
}
