//! Refuses what shader models 4.0 and 4.1, those of Direct3D 10, lack. Stages and types are checked where they are written.

use base::{Result, Span};
use ir::{BuiltIn, Dim, ExecutionMode, Global, Module, Op, RegisterClass, Sampling, Scalar, Space, Type};

use super::native::Native;
use super::{Options, Version};

/// What a shader does, and the first model that can.
type Need = Option<(&'static str, Version)>;

const MODEL_4_1: Version = Version(4, 1);
const MODEL_5: Version = Version(5, 0);

/// Comes when images and buffers are used through HLSL's own operations.
pub fn check(module: &Module, options: &Options) -> Result<()> {
    if options.version >= MODEL_5 {
        return Ok(());
    }
    let require = |need: Need, span: Span| match need {
        Some((what, first)) => options.require(what, first).map_err(|error| error.or_at(span)),
        None => Ok(()),
    };
    let entry = &module.entry_points[0];
    for mode in &entry.modes {
        require(need_of_mode(mode.kind, &mode.words), module.functions[entry.function].span)?;
    }
    let used = module.globals_used(module.functions.handles());
    for (global, data) in module.globals.iter() {
        if used[global] || data.resource.is_some() {
            require(need_of_global(module, global), data.span)?;
        }
    }
    for function in module.functions.values() {
        for inst in function.walk() {
            let first = function
                .operands(inst)
                .first()
                .map_or(Type::VOID, |&it| module.type_of(function, it));
            require(need_of_operation(function[inst].op, function[inst].ty, first), function.spans[inst])?;
        }
    }
    Ok(())
}

fn need_of_mode(mode: ExecutionMode, words: &[u32]) -> Need {
    match (mode, words) {
        (ExecutionMode::EarlyFragmentTests, _) => Some(("early fragment tests", MODEL_5)),
        (ExecutionMode::DepthGreater | ExecutionMode::DepthLess, _) => Some(("a promise about depth", MODEL_5)),
        (ExecutionMode::Invocations, [2..=u32::MAX]) => Some(("invocations of a geometry shader", MODEL_5)),
        _ => None,
    }
}

fn need_of_global(module: &Module, global: Global) -> Need {
    let data = &module.globals[global];
    let pointer = module.pointer_of(global);
    let image = module.types.as_image(module.types.innermost(pointer.pointee));
    match data.io.built_in {
        Some(BuiltIn::SampleId) => Some(("shading by sample", MODEL_4_1)),
        Some(BuiltIn::SampleMask) if pointer.space == Space::Output => Some(("writing the coverage", MODEL_4_1)),
        Some(BuiltIn::SampleMask | BuiltIn::FullyCoveredEXT) => Some(("reading the coverage", MODEL_5)),
        Some(BuiltIn::FragStencilRefEXT) => Some(("writing the stencil reference", MODEL_5)),
        Some(BuiltIn::InvocationId) => Some(("invocations of a geometry shader", MODEL_5)),
        _ if data.io.sampling == Sampling::Sample => Some(("shading by sample", MODEL_4_1)),
        _ if data.resource.is_some_and(|it| it.class == RegisterClass::UnorderedAccess) => {
            Some(("a writable buffer or image", MODEL_5))
        }
        _ if image.is_some_and(|it| it.dim == Dim::Cube && it.arrayed) => Some(("an array of cubes", MODEL_4_1)),
        // Model 4.0 wants the number of samples in the type, and the IR has none.
        _ if image.is_some_and(|it| it.multisampled) => Some(("a multisampled texture", MODEL_4_1)),
        _ => None,
    }
}

/// For an operation that gives a `ty`, and whose first operand is a `first`.
fn need_of_operation(op: Op, ty: Type, first: Type) -> Need {
    match op {
        Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb => Some(("counting or reversing bits", MODEL_5)),
        Op::PackHalf2x16 | Op::UnpackHalf2x16 => Some(("the bits of a 16-bit float", MODEL_5)),
        Op::Bitcast if [ty, first].iter().any(|it| it.scalar() == Some(Scalar::F16)) => {
            Some(("the bits of a 16-bit float", MODEL_5))
        }
        Op::DdxFine | Op::DdyFine | Op::DdxCoarse | Op::DdyCoarse => Some(("a fine or coarse derivative", MODEL_5)),
        _ if raise::interpolates(op) => Some(("interpolating at a chosen place", MODEL_5)),
        Op::Native(row) => match Native::of(row) {
            Native::GatherRed | Native::GatherGreen | Native::GatherBlue | Native::GatherAlpha | Native::GatherCmp => {
                Some(("gathering a chosen channel", MODEL_5))
            }
            Native::CalculateLevelOfDetail | Native::CalculateLevelOfDetailUnclamped => {
                Some(("asking for the level of detail", MODEL_4_1))
            }
            Native::SamplePosition => Some(("the position of a sample", MODEL_4_1)),
            _ => None,
        },
        _ => None,
    }
}
