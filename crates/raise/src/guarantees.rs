//! Sees to it that no execution mode, decoration or qualifier is dropped in silence.
//!
//! What a language can say, its back end writes. What it cannot, but the application may be able to do without or to
//! ask of the platform, is a warning. What is not listed here is refused. `docs/guarantees.md` is the user's view.

use base::{Diagnostic, Result, Span, Warning};
use ir::{Effect, ExecutionMode, Flags, InstData, Module, Op, Scope, SourceLanguage, Space, Stage};
use spirv::Decoration;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Languages: u8 {
        const VULKAN_GLSL = 1;
        const OPENGL = 2;
        const HLSL = 4;
        const MSL = 8;
        const WGSL = 16;
    }
}

impl Languages {
    fn name(self) -> &'static str {
        match self {
            Self::VULKAN_GLSL => "GLSL",
            Self::OPENGL => "OpenGL's GLSL",
            Self::HLSL => "HLSL",
            Self::MSL => "MSL",
            _ => "WGSL",
        }
    }
}

const ALL: Languages = Languages::all();
const NONE: Languages = Languages::empty();
const GLSL: Languages = Languages::VULKAN_GLSL.union(Languages::OPENGL);
const HLSL: Languages = Languages::HLSL;

/// The languages in which `mode` holds, and what it asks for.
fn mode_support(mode: ExecutionMode, stage: Stage) -> Option<(Languages, &'static str)> {
    use ExecutionMode as M;
    Some(match mode {
        M::SpacingFractionalEven | M::SpacingFractionalOdd | M::VertexOrderCw | M::PointMode
            if stage == Stage::TessellationEvaluation =>
        {
            let holds_in = if mode == M::PointMode { GLSL } else { ALL.difference(HLSL) };
            (holds_in, "a spacing, a winding or points in this stage of tessellation")
        }
        // These describe a stage, or go with operations. A language that has the stage or the operations has them too.
        M::InputPoints | M::InputLines | M::InputLinesAdjacency | M::Triangles | M::InputTrianglesAdjacency => {
            (ALL, "")
        }
        M::OutputPoints | M::OutputLineStrip | M::OutputTriangleStrip | M::Invocations | M::OutputVertices => (ALL, ""),
        M::OutputLinesEXT | M::OutputTrianglesEXT | M::OutputPrimitivesEXT | M::Quads | M::Isolines => (ALL, ""),
        M::SpacingEqual | M::SpacingFractionalEven | M::SpacingFractionalOdd => (ALL, ""),
        M::VertexOrderCw | M::VertexOrderCcw | M::OriginUpperLeft | M::EarlyFragmentTests => (ALL, ""),
        M::DepthReplacing | M::StencilRefReplacingEXT => (ALL, ""),
        M::PixelInterlockOrderedEXT | M::PixelInterlockUnorderedEXT => (ALL, ""),
        M::SampleInterlockOrderedEXT | M::SampleInterlockUnorderedEXT => (ALL, ""),
        // These are promises to the driver, without which it can only be slower.
        M::DepthGreater | M::DepthLess | M::DepthUnchanged => (ALL, ""),
        M::StencilRefUnchangedFrontAMD | M::StencilRefGreaterFrontAMD | M::StencilRefLessFrontAMD => (ALL, ""),
        M::StencilRefUnchangedBackAMD | M::StencilRefGreaterBackAMD | M::StencilRefLessBackAMD => (ALL, ""),

        M::PointMode => (GLSL.union(HLSL), "tessellation into points"),
        M::DerivativeGroupLinearKHR | M::DerivativeGroupQuadsKHR => (GLSL.union(HLSL), "derivatives in this stage"),
        M::PostDepthCoverage => (ALL.difference(Languages::WGSL), "coverage after the depth test"),
        M::OriginLowerLeft => (GLSL, "an origin at the lower left"),
        M::PixelCenterInteger => (GLSL, "pixel centres at whole numbers"),
        M::Xfb => (GLSL, "transform feedback"),
        M::QuadDerivativesKHR => (GLSL, "derivatives that are defined within any whole quad"),
        M::RequireFullQuadsKHR => (GLSL, "full quads"),
        M::EarlyAndLateFragmentTestsAMD => (NONE, "both early and late fragment tests"),
        M::MaximallyReconvergesKHR => (NONE, "maximal reconvergence"),
        M::SubgroupUniformControlFlowKHR => (NONE, "reconvergence within a subgroup"),
        M::DenormPreserve => (NONE, "denormals to be kept"),
        M::DenormFlushToZero => (NONE, "denormals to be flushed"),
        M::RoundingModeRTE | M::RoundingModeRTZ => (NONE, "a rounding mode"),
        M::SignedZeroInfNanPreserve => (NONE, "signed zeros, infinities and NaNs to be kept"),
        M::FPFastMathDefault => (NONE, "limits on fast math"),
        _ => return None,
    })
}

/// The languages that can take a variable or a member with `decoration`.
fn decoration_support(decoration: Decoration) -> Languages {
    use Decoration as D;
    match decoration {
        // Passes have carried these to each access, or to the entry point's modes.
        D::Coherent | D::Volatile | D::Offset | D::XfbBuffer | D::XfbStride | D::ArrayStrideIdEXT => ALL,
        // These promise or describe, and ask for nothing.
        D::NonWritable | D::NonReadable | D::Restrict | D::Aliased | D::RestrictPointer | D::AliasedPointer => ALL,
        D::Alignment | D::Uniform | D::UserSemantic | D::UserTypeGOOGLE | D::LinkageAttributes => ALL,
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::PerTaskNV | D::NonUniform => ALL,
        D::Stream => GLSL.union(HLSL),
        // The one other language with geometry shaders has its own words for refusing this.
        D::PassthroughNV => GLSL.union(HLSL),
        D::ExplicitInterpAMD | D::WeightTextureQCOM | D::BlockMatchTextureQCOM => GLSL,
        D::BlockMatchSamplerQCOM => GLSL,
        _ => NONE,
    }
}

/// Gives a warning for each thing that `language`, which is one language, does without.
pub fn check(module: &Module, language: Languages) -> Result<Vec<Diagnostic>> {
    check_decorations(module, language)?;
    let entry = &module.entry_points[0];
    let entry_span = module.functions[entry.function].span;
    let mut lost: Vec<(Span, &str)> = Vec::new();
    for mode in &entry.modes {
        let Some((holds_in, what)) = mode_support(mode.kind, entry.stage) else {
            let name = mode.kind.entry().map_or("unknown", |entry| entry.name());
            let what = format!("the execution mode `{name}` in {}", language.name());
            return Err(Diagnostic::unsupported(entry_span, what));
        };
        if !holds_in.contains(language) && !lost.contains(&(entry_span, what)) {
            lost.push((entry_span, what));
        }
    }
    let mut note = |place: Option<Span>, what| lost.extend(place.map(|span| (span, what)));
    if language == Languages::WGSL {
        note(find(module, |data| data.attributes.flags.contains(Flags::PRECISE)), "precise arithmetic");
        note(first_coherent(module), "memory that is coherent between workgroups");
    }
    if language.intersects(Languages::MSL | Languages::WGSL) {
        note(first_invariant(module), "an invariant output other than the position");
        // Where the target has fences, `fence_atomics` has left none.
        let ordering = find(module, |data| crate::fences::orders_memory(data.op));
        note(ordering, "an atomic operation that orders other memory");
    }
    if language == Languages::OPENGL {
        note(first_demotion_that_matters(module), "derivatives to stay defined after this");
    }
    let warn = |(span, what)| {
        Diagnostic::warning(
            Warning::TargetLacks,
            span,
            format!("{} cannot ask for {what}, and the output does not", language.name()),
        )
    };
    Ok(lost.into_iter().map(warn).collect())
}

fn check_decorations(module: &Module, language: Languages) -> Result<()> {
    let of_globals = module.globals.values().map(|data| (&data.decorations, data.span));
    let structs = module.types.structs.values();
    let of_members = structs.flat_map(|data| data.members.iter().map(|member| (&member.decorations, data.span)));
    for (decorations, span) in of_globals.chain(of_members) {
        if let Some(refused) = decorations.iter().find(|it| !decoration_support(it.kind).contains(language)) {
            let name = refused.kind.entry().map_or("unknown", |entry| entry.name());
            return Err(Diagnostic::unsupported(span, format!("the qualifier `{name}` in {}", language.name())));
        }
    }
    Ok(())
}

/// The place of the first instruction that `test` accepts.
fn find(module: &Module, test: impl Fn(&InstData) -> bool) -> Option<Span> {
    for function in module.functions.values().filter(|function| function.insts.values().any(&test)) {
        if let Some(inst) = function.walk().find(|&inst| test(&function[inst])) {
            return Some(function.spans[inst]);
        }
    }
    None
}

fn first_coherent(module: &Module) -> Option<Span> {
    // Compilers of WGSL call every buffer coherent, so only a language in which the author says so counts.
    if !matches!(module.origin.language, SourceLanguage::GLSL | SourceLanguage::ESSL | SourceLanguage::HLSL) {
        return None;
    }
    find(module, |data| {
        matches!(data.attributes.coherence, Some(Scope::Device | Scope::QueueFamily))
    })
}

fn first_invariant(module: &Module) -> Option<Span> {
    let is_invariant = |io: &ir::Io| io.invariant && io.built_in.is_none();
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        let members = module.types.members(module.types.innermost(pointer.pointee));
        if pointer.space == Space::Output && (is_invariant(&data.io) || members.iter().any(|it| is_invariant(&it.io))) {
            return Some(data.span);
        }
    }
    None
}

/// A `demote` after which a derivative may be taken. OpenGL has only `discard`, which may end the invocation.
fn first_demotion_that_matters(module: &Module) -> Option<Span> {
    let demotion = find(module, |data| data.op == Op::Demote)?;
    let is_convergent = |function, inst| module.effect(function, inst) == Effect::Convergent;
    let entry = &module.functions[module.entry_points[0].function];
    let mut later = entry
        .walk()
        .skip_while(|&inst| !matches!(entry[inst].op, Op::Demote | Op::Call(_)));
    let mut others = module.functions.values().filter(|&function| !std::ptr::eq(function, entry));
    let matters = later.any(|inst| is_convergent(entry, inst))
        || others.any(|function| function.walk().any(|inst| is_convergent(function, inst)));
    matters.then_some(demotion)
}
