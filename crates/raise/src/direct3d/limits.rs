//! Refuses what is past Direct3D's fixed limits, which its compilers enforce. Vulkan leaves them to the device.

use base::{Diagnostic, HashMap, Result, Span, Warning};
use ir::{BuiltIn, ExecutionMode, Global, Module, Scalar, Space, Stage, Type, TypeData};

use super::{Options, Version};
use crate::is_arrayed;

/// Comes last, when the signatures are flat and unused variables are gone.
pub fn check(module: &Module) -> Result<()> {
    let entry = &module.entry_points[0];
    let span = module.functions[entry.function].span;
    let count = |mode| crate::mode_count(module, mode).map_or(0, u64::from);
    match entry.stage {
        Stage::Compute => check_group(module, 1024, 32 << 10, span)?,
        Stage::Task => check_group(module, 128, 32 << 10, span)?,
        Stage::Mesh => {
            check_group(module, 128, 28 << 10, span)?;
            at_most(256, count(ExecutionMode::OutputVertices), "vertices in a mesh", span)?;
            at_most(256, count(ExecutionMode::OutputPrimitivesEXT), "primitives in a mesh", span)?;
        }
        Stage::Geometry => {
            let vertices = count(ExecutionMode::OutputVertices);
            at_most(32, count(ExecutionMode::Invocations), "invocations of a geometry shader", span)?;
            at_most(
                1024,
                vertices * output_scalars(module).max(1),
                "scalars in a geometry shader's vertices",
                span,
            )?;
            check_position_is_written(module)?;
        }
        stage if stage.is_ray_tracing() && entry.direct3d.root_signature.is_some() => {
            let error = Diagnostic::error(span, "in Direct3D a stage of ray tracing takes no `[RootSignature]`");
            return Err(error.hint("declare a `GlobalRootSignature` or a `LocalRootSignature`"));
        }
        Stage::TessellationControl => at_most(32, count(ExecutionMode::OutputVertices), "control points", span)?,
        _ => {}
    }
    for global in module.globals.handles() {
        check_varying(module, global)?;
    }
    check_signature_sizes(module)
}

/// A source's own signature cannot be shortened, though a geometry shader that emits nothing writes none of it.
fn check_position_is_written(module: &Module) -> Result<()> {
    let Some(position) = crate::find_built_in(module, BuiltIn::Position, Space::Output) else { return Ok(()) };
    let data = &module.globals[position];
    if data.io.element.is_none() || module.globals_used(module.functions.handles())[position] {
        return Ok(());
    }
    Err(Diagnostic::error(
        data.span,
        "Direct3D needs a shader that declares `SV_Position` to write it",
    ))
}

/// Refuses a `count` of `what` that is over the `most`.
fn at_most(most: u64, count: u64, what: &str, span: Span) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Diagnostic::error(
        span,
        format!("Direct3D allows at most {most} {what}, and this needs {count}"),
    ))
}

fn check_group(module: &Module, most_invocations: u64, most_bytes: u64, span: Span) -> Result<()> {
    if let Some(size) = module.entry_points[0].workgroup_size {
        let [x, y, z] = size.map(|length| module.as_u32(module.default_of(length)).map_or(1, u64::from));
        at_most(most_invocations, (x * y).saturating_mul(z), "invocations in a workgroup", span)?;
        if module.entry_points[0].stage == Stage::Compute {
            at_most(64, z, "invocations along a workgroup's Z", span)?;
        }
    }
    let mut bytes = 0u64;
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        if pointer.space == Space::Workgroup {
            bytes = bytes.saturating_add(packed_size(module, pointer.pointee, &mut Default::default()));
            at_most(most_bytes, bytes, "bytes of memory for a workgroup", data.span)?;
        }
    }
    Ok(())
}

/// The size of a `ty` without any padding. `known` keeps structs that hold one another many times cheap.
fn packed_size(module: &Module, ty: Type, known: &mut HashMap<Type, u64>) -> u64 {
    if let Some(scalar) = ty.scalar() {
        let bytes = if scalar.is_float() { scalar.bytes() } else { scalar.bytes().max(4) };
        return u64::from(bytes * ty.lanes() * ty.columns());
    }
    if let Some(&size) = known.get(&ty) {
        return size;
    }
    let size = match module.types.get(ty) {
        TypeData::Array { element, .. } => {
            packed_size(module, element, known).saturating_mul(module.part_count(ty).unwrap_or(0).into())
        }
        _ => {
            let sizes = module
                .types
                .members(ty)
                .iter()
                .map(|member| packed_size(module, member.ty, known));
            sizes.fold(0, u64::saturating_add)
        }
    };
    known.insert(ty, size);
    size
}

/// How many scalars one vertex has.
fn output_scalars(module: &Module) -> u64 {
    let pointers = module.globals.handles().map(|global| module.pointer_of(global));
    pointers
        .filter(|it| it.space == Space::Output)
        .map(|it| u64::from(it.pointee.lanes()))
        .sum()
}

fn check_varying(module: &Module, global: Global) -> Result<()> {
    let pointer = module.pointer_of(global);
    let data = &module.globals[global];
    if !matches!(pointer.space, Space::Input | Space::Output) || data.io.built_in.is_some() {
        return Ok(());
    }
    if module.types.innermost(pointer.pointee).scalar().map(Scalar::bits) == Some(64) {
        let error = Diagnostic::error(data.span, "Direct3D has no inputs or outputs of 64 bits");
        return Err(error.hint("pass the two halves as 32-bit integers"));
    }
    if pointer.space == Space::Input && is_arrayed(module, global) {
        return at_most(32, module.part_count(pointer.pointee).map_or(0, u64::from), "control points", data.span);
    }
    if (module.entry_points[0].stage, pointer.space) == (Stage::Fragment, Space::Output) {
        return at_most(8, data.io.location.map_or(0, u64::from) + 1, "render targets", data.span);
    }
    Ok(())
}

/// A signature has 32 rows of four scalars. DXC crashes on some that are larger, so this counts what no packing saves.
fn check_signature_sizes(module: &Module) -> Result<()> {
    let mut totals = HashMap::<(Space, bool), u64>::default();
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        let takes_rows = matches!(data.io.built_in, None | Some(BuiltIn::Position | BuiltIn::FragCoord));
        if !takes_rows || !matches!(pointer.space, Space::Input | Space::Output) {
            continue;
        }

        let scalars = if crate::is_attribute(module, global) {
            4
        } else {
            module.types.innermost(pointer.pointee).lanes()
        };
        let total = totals.entry((pointer.space, data.io.patch)).or_default();
        *total += u64::from(scalars);
        at_most(32, total.div_ceil(4), "vectors of inputs or of outputs", data.span)?;
    }
    Ok(())
}

/// `[WaveSize]` is written in any shader model, so that nothing is lost, but an older one refuses it.
pub fn unmet_wave_size(module: &Module, options: &Options) -> Option<Diagnostic> {
    let entry = &module.entry_points[0];
    let first = match entry.direct3d.wave_sizes.len() {
        0 => return None,
        1 => Version(6, 6),
        _ => Version(6, 8),
    };
    let span = module.functions[entry.function].span;
    (options.version < first)
        .then(|| Diagnostic::warning(Warning::DeviceFeature, span, format!("this `WaveSize` needs {first}")))
}
