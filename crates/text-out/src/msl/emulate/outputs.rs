//! Adds, drops and changes outputs, in place of the state that Vulkan's pipelines have and Metal's lack.

use base::{Diagnostic, Result, Span};
use ir::{BuiltIn, Dim, ExecutionMode, Global, Module, Op, Scalar, Space, Stage, Type};
use raise::{built_in, find_built_in, load_built_in};

use crate::msl::{Options, stage_io};

const FLOAT4: Type = Type::vector(Scalar::F32, 4);

/// Makes ordinary variables of the outputs that the options leave out. Comes after flattening.
pub fn drop(module: &mut Module, options: &Options) {
    if options.dropped_colors == 0 && !options.drop_depth && !options.drop_stencil && !options.no_clip_varyings {
        return;
    }
    let is_fragment = module.entry_points[0].stage == Stage::Fragment;
    let mut dropped = stage_io::sorted(module, Space::Output);
    dropped.retain(|&global| {
        let io = &module.globals[global].io;
        match (io.built_in, io.location) {
            (None, Some(location @ ..32)) => is_fragment && options.dropped_colors >> location & 1 != 0,
            (Some(BuiltIn::FragDepth), _) => options.drop_depth,
            (Some(BuiltIn::FragStencilRefEXT), _) => options.drop_stencil,
            // Only the copies for the fragment shader have locations.
            (Some(BuiltIn::ClipDistance | BuiltIn::CullDistance), Some(_)) => options.no_clip_varyings,
            _ => false,
        }
    });
    raise::move_all_to(module, &dropped, Space::Private);
}

/// Starts the size of points as `size`.
pub fn give_point_size(module: &mut Module, size: f32) -> Result<()> {
    if !size.is_finite() {
        return Err(Diagnostic::error(Span::NONE, "the size of points must be finite"));
    }
    let output = built_in(module, BuiltIn::PointSize, Space::Output, Type::F32);
    raise::prepend(module, |b| {
        let size = b.number(size);
        b.store(output.into(), size);
        Ok(())
    })
}

/// Has a shader with a subpass input write the depth that the fragment has anyway.
pub fn pass_depth_through(module: &mut Module) -> Result<()> {
    let has_subpass_input = module.globals.handles().any(|global| {
        let image = raise::image_of(module, global);
        image.is_some_and(|image| image.dim == Dim::SubpassData)
    });
    if !has_subpass_input || module.entry_points[0].mode(ExecutionMode::EarlyFragmentTests).is_some() {
        return Ok(());
    }
    let output = built_in(module, BuiltIn::FragDepth, Space::Output, Type::F32);
    raise::prepend(module, |b| {
        let position = load_built_in(b, BuiltIn::FragCoord, FLOAT4);
        let depth = b.extract(position, 2);
        b.store(output.into(), depth);
        Ok(())
    })
}

/// Leaves only the samples of `mask` in the coverage that comes in, and in that which goes out. Both are `uint`s by now.
pub fn mask_samples(module: &mut Module, mask: u32) -> Result<()> {
    let masked = |b: &mut ir::Builder<'_>, coverage: Global| {
        let terms = [b.load(coverage.into()), b.number(mask)];
        b.op(Op::And, &terms)
    };
    if let Some(input) = find_built_in(module, BuiltIn::SampleMask, Space::Input) {
        raise::replace_built_ins(module, |b, kind| Ok((kind == BuiltIn::SampleMask).then(|| masked(b, input))))?;
    }
    let output = built_in(module, BuiltIn::SampleMask, Space::Output, Type::U32);
    raise::prepend(module, |b| {
        let all = b.number(u32::MAX);
        b.store(output.into(), all);
        Ok(())
    })?;
    raise::before_exits(module, |b| {
        let coverage = masked(b, output);
        b.store(output.into(), coverage);
        Ok(())
    })
}
