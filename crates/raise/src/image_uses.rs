//! Lists the ways in which code uses images, for the targets that declare something for each way.

use base::HashSet;
use ir::{Function, Global, ImageMask, ImageOp, Inst, Module, Op, TypeData, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageUse {
    /// None for an atomic operation on a texel.
    pub op: Option<ImageOp>,
    pub image: Global,
    /// The separate sampler that the image is combined with.
    pub sampler: Option<Global>,
    /// Whether it compares depths.
    pub compares: bool,
}

/// Each use once, in the order in which a pass over the module meets them.
pub fn image_uses(module: &Module) -> Vec<ImageUse> {
    let mut uses = Vec::new();
    for function in module.functions.values() {
        if function.may_hold(|op| crate::takes_image(op) || matches!(op, Op::Raw(_))) {
            for inst in function.walk() {
                note_uses(module, function, inst, &mut uses);
            }
        }
    }
    let mut seen = HashSet::default();
    uses.retain(|&image_use| seen.insert(image_use));
    uses
}

fn note_uses(module: &Module, function: &Function, inst: Inst, uses: &mut Vec<ImageUse>) {
    let operands = function.operands(inst);
    let mut note = |handle, op, compares| {
        if let Some((image, sampler)) = globals_behind(function, handle) {
            uses.push(ImageUse { op, image, sampler, compares });
        }
    };
    match function[inst].op {
        Op::Image(op, mask) => note(operands[0], Some(op), mask.contains(ImageMask::REFERENCE)),
        Op::TexelPointer => note(operands[0], None, false),
        // An instruction of an extension samples whatever it takes with a sampler.
        Op::Raw(_) => {
            for &operand in operands {
                if let TypeData::Combined(_) = module.types.get(module.type_of(function, operand)) {
                    note(operand, Some(ImageOp::Sample), false);
                }
            }
        }
        _ => {}
    }
}

/// The image and the sampler that [`Handle::trace`](crate::Handle::trace) would find.
fn globals_behind(function: &Function, value: Value) -> Option<(Global, Option<Global>)> {
    if let Value::Global(global) = value {
        return Some((global, None));
    }
    match function.definition(value)? {
        (Op::Combine, &[image, sampler]) => {
            let (image, _) = globals_behind(function, image)?;
            let (sampler, _) = globals_behind(function, sampler)?;
            Some((image, Some(sampler)))
        }
        (Op::ImageOf, &[combined]) => Some((globals_behind(function, combined)?.0, None)),
        (Op::Load | Op::Element | Op::Extract(_) | Op::NonUniform, &[inner, ..]) => globals_behind(function, inner),
        _ => None,
    }
}
