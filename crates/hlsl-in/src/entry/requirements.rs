//! What an entry point needs, or cannot have, because of the code that it reaches.

use base::{Diagnostic, Result};
use ir::{BuiltIn, EntryPoint, ExecutionMode as Mode, ImageMask, ImageOp, Module, Op, Space, Stage};

fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    match op {
        Image(ImageOp::Sample, mask) => !mask.intersects(ImageMask::LOD | ImageMask::DDX),
        Image(ImageOp::Lod, _) | Ddx | Ddy | Fwidth | DdxFine | DdyFine | DdxCoarse | DdyCoarse => true,
        _ => false,
    }
}

pub fn finish(module: &mut Module, entry: &mut EntryPoint) -> Result<()> {
    passes::check_stage_rules(module, entry)?;
    let functions = module.callees_first([entry.function])?;
    for function in functions.iter().map(|&id| &module.functions[id]) {
        for inst in function.walk() {
            check(module, entry, function[inst].op).map_err(|error| error.or_at(function.spans[inst]))?;
        }
    }
    for (global, _) in module.globals_used(functions.iter().copied()).iter().filter(|&(_, &is_used)| is_used) {
        if matches!(module.pointer_of(global).space, Space::Input | Space::Output) && !entry.interface.contains(&global)
        {
            entry.interface.push(global);
        }
        // A ray tracing stage may go on in another wave after a call.
        let data = &mut module.globals[global];
        if entry.stage.is_ray_tracing()
            && matches!(data.io.built_in, Some(BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId))
        {
            data.access |= ir::Access::VOLATILE;
        }
    }
    Ok(())
}

fn check(module: &Module, entry: &mut EntryPoint, op: Op) -> Result<()> {
    let stage = entry.stage;
    let refuse =
        |what: &str| Err(Diagnostic::error(base::Span::NONE, format!("a {} shader cannot {what}", stage.name())));
    match op {
        Op::Raw(raw) if module.raws[raw].core() == Some(spirv::Op::BeginInvocationInterlockEXT) => {
            entry.set_mode(interlock(module, entry), &[])
        }
        _ if stage == Stage::Fragment => {}
        Op::Discard | Op::Demote => return refuse("discard"),
        _ if !takes_derivatives(op) => {}
        _ => match entry.workgroup_size.map(|size| size.map(|it| module.as_u32(module.default_of(it)).unwrap_or(1))) {
            None => {
                return refuse("take derivatives")
                    .map_err(|error| error.hint("to sample a texture, use `SampleLevel`"));
            }
            Some([x, 1, 1]) if x % 4 == 0 => entry.set_mode(Mode::DerivativeGroupLinearKHR, &[]),
            Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => entry.set_mode(Mode::DerivativeGroupQuadsKHR, &[]),
            Some(_) => return refuse("take derivatives unless its group is made of whole quads"),
        },
    }
    Ok(())
}

/// Rasterizer-ordered views are ordered as finely as the shader runs.
fn interlock(module: &Module, entry: &EntryPoint) -> Mode {
    let inputs = || entry.interface.iter().map(|&global| &module.globals[global].io);
    if inputs().any(|io| io.built_in == Some(BuiltIn::SampleId) || io.sampling == ir::Sampling::Sample) {
        Mode::SampleInterlockOrderedEXT
    } else if inputs().any(|io| io.built_in == Some(BuiltIn::ShadingRateKHR)) {
        Mode::ShadingRateInterlockOrderedEXT
    } else {
        Mode::PixelInterlockOrderedEXT
    }
}
