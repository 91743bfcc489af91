//! What an entry point needs, or cannot have, because of the code that it reaches.

use base::{Diagnostic, Result};
use ir::{BuiltIn, EntryPoint, ExecutionMode as Mode, ImageMask, ImageOp, Module, Op, Space, Stage};

/// Whether `op` looks at the other invocations of its quad, as sampling does to choose a level.
fn takes_derivatives(op: Op) -> bool {
    use Op::*;
    match op {
        Image(ImageOp::Sample, mask) => !mask.intersects(ImageMask::LOD | ImageMask::DDX),
        Image(ImageOp::Lod, _) | Ddx | Ddy | Fwidth | DdxFine | DdyFine | DdxCoarse | DdyCoarse => true,
        _ => false,
    }
}

/// Checks the legal code of an entry point against its stage, and adds the modes and built-ins that the code implies.
pub fn finish(module: &mut Module, entry: &mut EntryPoint) -> Result<()> {
    passes::check_stage_rules(module, entry)?;
    let functions = module.callees_first([entry.function])?;
    for function in functions.iter().map(|&id| &module.functions[id]) {
        for inst in function.walk() {
            check(module, entry, function[inst].op).map_err(|error| error.or_at(function.spans[inst]))?;
        }
    }
    let used = module.globals_used(functions.iter().copied());
    for (global, _) in used.iter().filter(|&(_, &is_used)| is_used) {
        // Intrinsics such as `WaveGetLaneIndex` read built-ins that no parameter names.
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

/// Refuses `op` if the stage cannot have it, and adds the mode that it needs.
fn check(module: &Module, entry: &mut EntryPoint, op: Op) -> Result<()> {
    if let Op::Raw(raw) = op
        && module.raws[raw].core() == Some(spirv::Op::BeginInvocationInterlockEXT)
    {
        entry.set_mode(interlock(module, entry), &[]);
    }
    if entry.stage == Stage::Fragment {
        return Ok(());
    }
    if matches!(op, Op::Discard | Op::Demote) {
        return Err(refusal(entry.stage, "discard"));
    }
    if takes_derivatives(op) {
        entry.set_mode(derivative_group(module, entry)?, &[]);
    }
    // From model 6.6 on, the quads of a flat group are squares for these too. Vulkan's are rows unless it is told.
    if matches!(op, Op::QuadSwap | Op::QuadBroadcast)
        && module.origin.platform == ir::Platform::Vulkan
        && module.origin.version >= 660
        && derivative_group(module, entry) == Ok(Mode::DerivativeGroupQuadsKHR)
    {
        entry.set_mode(Mode::DerivativeGroupQuadsKHR, &[]);
    }
    Ok(())
}

/// Which threads of a group make a quad. As in Direct3D, that follows from the group's shape.
fn derivative_group(module: &Module, entry: &EntryPoint) -> Result<Mode> {
    let Some(size) = entry.workgroup_size else {
        return Err(refusal(entry.stage, "take derivatives").hint("to sample a texture, use `SampleLevel`"));
    };
    match size.map(|extent| module.as_u32(module.default_of(extent)).unwrap_or(1)) {
        [x, 1, 1] if x % 4 == 0 => Ok(Mode::DerivativeGroupLinearKHR),
        [x, y, _] if x % 2 == 0 && y % 2 == 0 => Ok(Mode::DerivativeGroupQuadsKHR),
        _ => Err(refusal(entry.stage, "take derivatives unless its group is made of whole quads")),
    }
}

fn refusal(stage: Stage, what: &str) -> Diagnostic {
    Diagnostic::error(base::Span::NONE, format!("a {} shader cannot {what}", stage.name()))
}

/// Rasterizer-ordered views are ordered as finely as the shader runs.
fn interlock(module: &Module, entry: &EntryPoint) -> Mode {
    let inputs = || entry.interface.iter().map(|&global| &module.globals[global].io);
    if inputs().any(|io| io.built_in == Some(BuiltIn::SampleId) || io.sampling == ir::Sampling::Sample) {
        Mode::SampleInterlockOrderedEXT
    } else if module.origin.platform == ir::Platform::Vulkan
        && inputs().any(|io| io.built_in == Some(BuiltIn::ShadingRateKHR))
    {
        Mode::ShadingRateInterlockOrderedEXT
    } else {
        Mode::PixelInterlockOrderedEXT
    }
}
