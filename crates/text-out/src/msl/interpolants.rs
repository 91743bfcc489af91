//! Reads through its methods each input that is interpolated at a place of the shader's choice. In MSL such an input
//! is an object, and its methods give all of its lanes.
//!
//! ```text
//! uv.x + interpolateAtSample(uv.y, 1)      =>      uv.interpolate_at_center().x + uv.interpolate_at_sample(1).y
//! ```

use base::{Diagnostic, Result, SideTable};
use ir::{Builder, BuiltIn, Global, Inst, Interpolation, Module, Op, Rewrite, Sampling, Space, Type};
use passes::resources::{Usage, trace_resources};

use super::Options;
use super::native::Native;

/// Gives the inputs that must be declared as objects. Comes after flattening, and takes the `usage` from before.
pub fn read(module: &mut Module, usage: &SideTable<Global, Usage>, options: &Options) -> Result<Vec<Global>> {
    if !usage.iter().any(|(_, usage)| usage.contains(Usage::INTERPOLATED)) {
        return Ok(Vec::new());
    }
    let usage = trace_resources(module, module.roots())?.usage;
    let mut interpolants = Vec::new();
    let mut is_interpolant = SideTable::<Global, bool>::default();
    for (global, data) in module.globals.iter() {
        if usage[global].contains(Usage::INTERPOLATED) && is_varying(module, global) && !is_flat(module, global) {
            let outcome = options.require("interpolating at a sample or an offset", [(2, 3); 2]);
            outcome.map_err(|error| error.or_at(data.span))?;
            interpolants.push(global);
            is_interpolant[global] = true;
        }
    }
    module.rewrite(|b, inst| {
        let op = b.function[inst].op;
        if op != Op::Load && !raise::interpolates(op) {
            return Ok(Rewrite::Keep);
        }
        let pointer = b.function.operands(inst)[0];
        match b.function.root(pointer).as_global() {
            Some(input) if is_interpolant[input] => Ok(call_method(b, inst, input)),
            _ if op == Op::Load => Ok(Rewrite::Keep),
            // A flat input is the same everywhere.
            Some(input) if is_varying(b.module, input) => Ok(Rewrite::Replace(b.load(pointer))),
            _ => {
                let message = "Metal interpolates at a chosen place only what an earlier stage hands on";
                Err(Diagnostic::error(b.span, message))
            }
        }
    })?;
    Ok(interpolants)
}

fn is_varying(module: &Module, global: Global) -> bool {
    module.pointer_of(global).space == Space::Input && module.globals[global].io.built_in.is_none()
}

fn is_flat(module: &Module, input: Global) -> bool {
    let io = &module.globals[input].io;
    io.interpolation == Interpolation::Flat || io.per_primitive || !module.pointer_of(input).pointee.is_float()
}

/// Interpolates the whole of `input` where `inst` reads it, and then picks the lane if `inst` reads only one.
fn call_method(b: &mut Builder<'_>, inst: Inst, input: Global) -> Rewrite {
    let mut operands = b.function.copy_operands(inst);
    let pointer = std::mem::replace(&mut operands[0], input.into());
    let method = match (b.function[inst].op, b.module.globals[input].io.sampling) {
        (Op::InterpolateAtOffset, _) => Native::AtOffset,
        (Op::InterpolateAtSample, _) => Native::AtSample,
        (Op::InterpolateAtCentroid, _) | (_, Sampling::Centroid) => Native::AtCentroid,
        (_, Sampling::Center) => Native::AtCenter,
        (_, Sampling::Sample) => {
            operands.push(raise::load_built_in(b, BuiltIn::SampleId, Type::U32));
            Native::AtSample
        }
    };
    let whole = method.emit(b, b.module.pointer_of(input).pointee, &operands);
    match b.function.definition(pointer) {
        Some((Op::Element, &[_, lane])) => Rewrite::Replace(b.extract_at(whole, lane)),
        _ => Rewrite::Replace(whole),
    }
}
