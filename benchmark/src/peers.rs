//! naga, with its validation, and SPIRV-Cross. Each function gives the size of what the peer wrote.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use spirv_cross2::compile::CompilableTarget;
use spirv_cross2::{Compiler, Module, compile, targets};

use crate::corpus::Case;

fn validate(module: &naga::Module) -> Option<ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(module)
        .ok()
}

fn naga_spirv(module: &naga::Module, case: &Case) -> Option<usize> {
    use naga::back::spv;
    let entry = module.entry_points.iter().find(|entry| entry.name == case.entry)?;
    let pipeline = spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
    let options = spv::Options { lang_version: (1, 3), ..spv::Options::default() };
    spv::write_vec(module, &validate(module)?, &options, Some(&pipeline))
        .ok()
        .map(|words| words.len())
}

pub fn naga_wgsl(case: &Case) -> Option<usize> {
    naga_spirv(&naga::front::wgsl::parse_str(case.text()?).ok()?, case)
}

pub fn naga_glsl(case: &Case) -> Option<usize> {
    let stage = match case.stage.as_str() {
        "vert" => naga::ShaderStage::Vertex,
        "frag" => naga::ShaderStage::Fragment,
        "comp" => naga::ShaderStage::Compute,
        _ => return None,
    };
    naga_spirv(&naga::front::glsl::Frontend::default().parse(&stage.into(), case.text()?).ok()?, case)
}

pub fn naga_msl(case: &Case) -> Option<usize> {
    let module = naga::front::spv::parse_u8_slice(&case.bytes, &Default::default()).ok()?;
    let options = naga::back::msl::Options { lang_version: (3, 0), ..Default::default() };
    naga::back::msl::write_string(&module, &validate(&module)?, &options, &Default::default())
        .ok()
        .map(|(text, _)| text.len())
}

fn cross<T: CompilableTarget>(case: &Case, adjust: impl FnOnce(&mut T::Options)) -> Option<usize> {
    let mut options = T::options();
    adjust(&mut options);
    Some(
        Compiler::<T>::new(Module::from_words(&case.words))
            .ok()?
            .compile(&options)
            .ok()?
            .as_ref()
            .len(),
    )
}

pub fn cross_msl(case: &Case) -> Option<usize> {
    cross::<targets::Msl>(case, |options| options.version = compile::msl::MslVersion::new(3, 0, 0))
}

pub fn cross_glsl(case: &Case) -> Option<usize> {
    cross::<targets::Glsl>(case, |options| {
        (options.version, options.vulkan_semantics) = (compile::glsl::GlslVersion::Glsl450, true)
    })
}

pub fn cross_hlsl(case: &Case) -> Option<usize> {
    cross::<targets::Hlsl>(case, |options| options.shader_model = compile::hlsl::HlslShaderModel::ShaderModel6_0)
}
