//! Atomic operations on textures before MSL 3.1, which go to the buffer that the texture was made from.
//!
//! The rows of that buffer are padded to the alignment in function constant 65535, which is 4 bytes unless it is set.

use base::{Diagnostic, HashMap, Result};
use ir::{
    Builder, Dim, Global, GlobalData, ImageOp, ImageOperands, Module, Op, Rewrite, Scalar, Space, Specialization, Value,
};

use raise::{Handle, WordArray};

const ALIGNMENT_ID: u32 = 65535;

pub fn redirect(module: &mut Module) -> Result<()> {
    let (mut buffers, mut alignment) = (HashMap::default(), None);
    module.rewrite(|b, inst| {
        let (Op::TexelPointer, &[pointer, coordinate, _]) = (b.function[inst].op, b.function.operands(inst)) else {
            return Ok(Rewrite::Keep);
        };
        let (handle, _) = Handle::trace(b, pointer)?;
        let image = handle.image(b.module)?;
        if image.arrayed || image.multisampled || matches!(image.dim, Dim::Dim3D | Dim::Cube) {
            let message = "before MSL 3.1, atomic operations need a texture that a buffer can back";
            return Err(Diagnostic::error(b.span, message).hint("MSL 3.1 has them for any texture"));
        }
        let global = *buffers.entry(handle.global).or_insert_with(|| add_buffer(b.module, handle.global, image.scalar));
        let coordinate = b.convert(coordinate, Scalar::U32);
        let mut index = b.extract(coordinate, 0);
        if image.dimensions() == 2 {
            let bytes = *alignment.get_or_insert_with(|| {
                let data = Specialization {
                    is_set_by_name: false,
                    id: Some(ALIGNMENT_ID),
                    default: 4u32.into(),
                    span: b.span,
                };
                b.module.specialization("texture_row_alignment".into(), data)
            });
            let (pitch, row) = (row_pitch(b, &handle, bytes.into()), b.extract(coordinate, 1));
            let start = b.op(Op::Mul, &[row, pitch]);
            index = b.op(Op::Add, &[start, index]);
        }
        let buffer = Handle { global, ..handle }.pointer(b);
        let texels = b.access(buffer, 0);
        Ok(Rewrite::Replace(b.element(texels, index)))
    })
}

fn add_buffer(module: &mut Module, image: Global, scalar: Scalar) -> Global {
    let GlobalData { name, binding, span, .. } = module.globals[image].clone();
    let members = vec![ir::Member::new("texels", module.array_of(ir::Type::of(scalar), None))];
    let block = module.types.add_struct(ir::StructData { name: "Texels".into(), members, ..ir::StructData::default() });
    let (whole, mut layout) = (module.pointer_of(image).pointee, WordArray::layout_of(module, block));
    if module.types.is_array(whole) {
        layout = module.layouts.intern(ir::LayoutData::Buffers(layout));
    }
    let pointee = raise::with_innermost(module, whole, block);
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
    let (width, one, four) = (b.extract(size, 0), b.number(1u32), b.number(4u32));
    let step = b.op(Op::Div, &[alignment, four]);
    let steps = [(Op::Add, step), (Op::Sub, one), (Op::Div, step), (Op::Mul, step)];
    steps.into_iter().fold(width, |value, (op, operand)| b.op(op, &[value, operand]))
}
