//! Declares an image that has no format, and is only written, with the lanes that the code gives it.
//!
//! ```text
//! RWTexture2D<float4> image;  image[at] = float4(color, 0.0);      =>      RWTexture2D<float3> image;  image[at] = color;
//! ```

use base::SideTable;
use ir::{ConstKind, Function, Global, ImageFormat, ImageOp, ImageOperands, Module, Op, Value};
use passes::resources::Usage;

use super::was_read_for_direct3d;

/// Comes when resources have been described, and before the operations on images are lowered.
pub fn narrow(module: &mut Module, usage: &SideTable<Global, Usage>) {
    let is_candidate = |module: &Module, global: Global| {
        let image = module.types.as_image(module.types.innermost(module.pointer_of(global).pointee));
        let uses = usage[global] & (Usage::READ | Usage::WRITTEN | Usage::ATOMIC);
        uses == Usage::WRITTEN && image.is_some_and(|image| image.format == ImageFormat::Unknown)
    };
    if was_read_for_direct3d(module) || !module.globals.handles().any(|global| is_candidate(module, global)) {
        return;
    }
    let mut written = SideTable::<Global, u32>::default();
    for function in module.functions.values() {
        for inst in function.walk() {
            let Op::Image(ImageOp::Write, mask) = function[inst].op else { continue };
            let operands = function.operands(inst);
            let Some(image) = global_behind(function, operands[0]) else { return };
            let lanes = ImageOperands::unpack(mask, operands)
                .texel
                .map_or(4, |texel| defined_lanes(module, function, texel));
            written[image] = written[image].max(lanes);
        }
    }
    for global in module.globals.handles() {
        if is_candidate(module, global)
            && let Some(texel) = module.globals[global].resource.as_mut().and_then(|it| it.texel.as_mut())
        {
            texel.lanes = written[global].max(1);
        }
    }
}

fn global_behind(function: &Function, mut image: Value) -> Option<Global> {
    while let Some((Op::Load | Op::Element | Op::NonUniform, operands)) = function.definition(image) {
        image = operands[0];
    }
    image.as_global()
}

/// How many lanes `texel` has before those that are undefined.
fn defined_lanes(module: &Module, function: &Function, texel: Value) -> u32 {
    let parts: Vec<Value> = match (texel, function.definition(texel)) {
        (Value::Const(constant), _) => module.constant_operands(constant).iter().map(|&part| part.into()).collect(),
        (_, Some((Op::Construct, parts))) => parts.to_vec(),
        _ => return 4,
    };
    let is_undefined = |part: &&Value| part.as_const().is_some_and(|it| module[it].kind == ConstKind::Undefined);
    let padding = parts.iter().rev().take_while(is_undefined);
    4 - padding.map(|&part| module.type_of(function, part).lanes()).sum::<u32>().min(3)
}
