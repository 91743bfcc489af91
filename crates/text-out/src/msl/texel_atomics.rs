//! Atomic operations on textures before MSL 3.1, which go to the buffer that the texture was made from.
//!
//! The rows of that buffer are padded to the alignment in a function constant.

use base::{Diagnostic, HashMap, HashSet, Result};
use ir::{
    Builder, Const, Dim, Global, GlobalData, ImageOp, ImageOperands, Module, Op, Rewrite, Scalar, Space,
    Specialization, Value,
};
use raise::{Handle, ImageUse, WordArray};

use super::{Options, Version};

const ALIGNMENT_ID: u32 = 65535;
const ALIGNMENT: u32 = 4;

pub fn need_buffers(options: &Options) -> bool {
    options.version < Version(3, 1)
}

/// Adds the buffers that [`redirect`] would, to a module without code.
pub fn declare_buffers(module: &mut Module, uses: &[ImageUse]) -> Vec<(Global, Global)> {
    let mut has_buffer = HashSet::default();
    let mut buffers = Vec::new();
    for image_use in uses {
        let ty = raise::element_of(module, image_use.image);
        if image_use.op.is_none()
            && let Some(image) = module.types.as_image(ty)
            && has_buffer.insert(image_use.image)
        {
            buffers.push((image_use.image, add_buffer(module, image_use.image, image.scalar)));
        }
    }
    buffers
}

/// Gives each texture that needs a buffer, with that buffer.
pub fn redirect(module: &mut Module, options: &Options) -> Result<Vec<(Global, Global)>> {
    let mut buffers = HashMap::default();
    let mut alignment = None;
    module.rewrite_only(
        |op| op == Op::TexelPointer,
        |b, inst| {
            let (Op::TexelPointer, &[pointer, coordinate, _]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let (handle, _) = Handle::trace(b, pointer)?;
            let image = handle.image(b.module)?;
            if image.arrayed || image.multisampled || matches!(image.dim, Dim::Dim3D | Dim::Cube) {
                let message = "before MSL 3.1, atomic operations need a texture that a buffer can back";
                return Err(Diagnostic::error(b.span, message).hint("MSL 3.1 has them for any texture"));
            }
            let global = *buffers
                .entry(handle.global)
                .or_insert_with(|| add_buffer(b.module, handle.global, image.scalar));
            let coordinate = b.convert(coordinate, Scalar::U32);
            let mut index = b.extract(coordinate, 0);
            if image.dimensions() == 2 {
                let bytes = *alignment.get_or_insert_with(|| add_alignment(b, options));
                let pitch = row_pitch(b, &handle, bytes.into());
                let row = b.extract(coordinate, 1);
                let start = b.op(Op::Mul, &[row, pitch]);
                index = b.op(Op::Add, &[start, index]);
            }
            let buffer = Handle { global, ..handle }.pointer(b);
            let texels = b.access(buffer, 0);
            Ok(Rewrite::Replace(b.element(texels, index)))
        },
    )?;
    Ok(buffers.into_iter().collect())
}

fn add_alignment(b: &mut Builder<'_>, options: &Options) -> Const {
    let id = Some(options.row_alignment_id.unwrap_or(ALIGNMENT_ID));
    // No row is less aligned than a texel.
    let default = options.row_alignment.unwrap_or(ALIGNMENT).max(ALIGNMENT).into();
    let data = Specialization { is_set_by_name: false, id, default, span: b.span };
    b.module.specialization("texture_row_alignment".into(), data)
}

fn add_buffer(module: &mut Module, image: Global, scalar: Scalar) -> Global {
    let GlobalData { name, binding, span, .. } = module.globals[image].clone();
    let members = vec![ir::Member::new("texels", module.array_of(ir::Type::of(scalar), None))];
    let block = module
        .types
        .add_struct(ir::StructData { name: "Texels".into(), members, ..ir::StructData::default() });
    let whole = module.pointer_of(image).pointee;
    let mut layout = WordArray::layout_of(module, block);
    if module.types.is_array(whole) {
        layout = module.layouts.intern(ir::LayoutData::Buffers(layout));
    }
    let pointee = module.with_innermost(whole, block);
    let ty = module.types.pointer(pointee, Space::StorageBuffer, Some(layout));
    module.globals.push(GlobalData {
        name: format!("{name}_atomic").into(),
        ty,
        binding,
        span,
        ..GlobalData::default()
    })
}

/// How many texels lie between the starts of two rows.
fn row_pitch(b: &mut Builder<'_>, handle: &Handle, alignment: Value) -> Value {
    let image = handle.load(b);
    let size = b.image(ImageOp::Size, image, &ImageOperands::default());
    let width = b.extract(size, 0);
    let one = b.number(1u32);
    let texel_bytes = b.number(4u32);
    let step = b.op(Op::Div, &[alignment, texel_bytes]);
    // The width, rounded up to a multiple of the step.
    let beyond = b.op(Op::Add, &[width, step]);
    let last = b.op(Op::Sub, &[beyond, one]);
    let steps = b.op(Op::Div, &[last, step]);
    b.op(Op::Mul, &[steps, step])
}
