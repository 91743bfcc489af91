//! `shaderc_compile_options_t`.

use std::ffi::{c_char, c_int, c_void};

use drop_in::glslang::{self, Binding, limits};
use hachure::glsl::Client;
use hachure::{DebugInfo, Environment, Language, Optimization, SpirvVersion, Stage};

use crate::include::{Callbacks, Release, Resolve};
use crate::kinds::{Kind, PROFILES, RESOURCES, row};
use crate::{bytes, text};

#[derive(Clone)]
pub struct Options {
    pub shared: glslang::Options,
    pub language: Language,
    pub callbacks: Option<Callbacks>,
    pub hides_warnings: bool,
    pub warnings_are_errors: bool,
    pub max_id_bound: u32,
    /// The first thing that could not be set.
    pub mistake: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            shared: glslang::Options::shaderc(),
            language: Language::Glsl,
            callbacks: None,
            hides_warnings: false,
            warnings_are_errors: false,
            max_id_bound: u32::MAX,
            mistake: None,
        }
    }
}

impl Options {
    fn attempt(&mut self, set: impl FnOnce(&mut Self) -> Result<(), String>) {
        if let Err(mistake) = set(self) {
            self.mistake.get_or_insert(mistake);
        }
    }

    /// Asks something of the bindings of the stage that is the shader `kind`, or of every stage.
    fn bind(&mut self, kind: Option<c_int>, binding: Result<Binding, String>) {
        let stage_of = |kind| {
            Kind::numbered(kind)
                .and_then(Kind::stage)
                .ok_or(format!("the kind {kind} is no stage"))
        };
        self.attempt(|options| {
            let stage: Option<Stage> = kind.map(stage_of).transpose()?;
            options.shared.bindings.push((stage, binding?));
            Ok(())
        });
    }
}

fn shift(resource: c_int, amount: u32) -> Result<Binding, String> {
    Ok(Binding::Shift { resource: row(&RESOURCES, resource, "kind of uniform")?, set: None, amount })
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_clone(options: Option<&Options>) -> Box<Options> {
    Box::new(options.cloned().unwrap_or_default())
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_release(_: Option<Box<Options>>) {}

macro_rules! switches {
    ($($name:ident => $($field:ident).+;)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(options: &mut Options, is_on: bool) {
            options.shared.$($field).+ = is_on;
        }
    )*};
}

switches! {
    shaderc_compile_options_set_auto_bind_uniforms => auto_bind;
    shaderc_compile_options_set_auto_combined_image_sampler => combine_samplers;
    shaderc_compile_options_set_auto_map_locations => read.glsl.auto_map_locations;
    shaderc_compile_options_set_hlsl_16bit_types => read.hlsl.enable_16bit_types;
    shaderc_compile_options_set_hlsl_functionality1 => write.spirv.hlsl_reflection;
    shaderc_compile_options_set_hlsl_io_mapping => read.hlsl.shift_by_register_class;
    shaderc_compile_options_set_hlsl_offsets => read.glsl.glslang.hlsl_offsets;
    shaderc_compile_options_set_invert_y => invert_y;
    shaderc_compile_options_set_nan_clamp => write.edits.prefer_numbers;
    shaderc_compile_options_set_preserve_bindings => preserve_bindings;
    shaderc_compile_options_set_vulkan_rules_relaxed => read.glsl.opengl;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_add_macro_definition(
    options: &mut Options,
    name: *const c_char,
    name_length: usize,
    body: *const c_char,
    body_length: usize,
) {
    let [name, body] = unsafe { [bytes(name, name_length), bytes(body, body_length)] }.map(String::from_utf8_lossy);
    options.shared.define(&format!("{name}={body}"));
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_source_language(options: &mut Options, language: c_int) {
    options.attempt(|options| {
        options.language = row(&[Language::Glsl, Language::Hlsl], language, "language")?;
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_generate_debug_info(options: &mut Options) {
    options.shared.write.spirv.debug = DebugInfo::Lines;
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_optimization_level(options: &mut Options, level: c_int) {
    options.attempt(|options| {
        let levels = [Optimization::None, Optimization::Size, Optimization::Speed];
        options.shared.write.optimization = row(&levels, level, "level of optimisation")?;
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_forced_version_profile(
    options: &mut Options,
    version: c_int,
    profile: c_int,
) {
    options.attempt(|options| {
        // ESSL 1.00 does not spell its profile.
        let profile = if version == 100 { "" } else { row(&PROFILES, profile, "profile")? };
        options.shared.read.glsl.forced_version = Some(format!("{version} {profile}"));
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_include_callbacks(
    options: &mut Options,
    resolve: Option<Resolve>,
    release: Option<Release>,
    user: *mut c_void,
) {
    options.callbacks = resolve
        .zip(release)
        .map(|(resolve, release)| Callbacks { resolve, release, user });
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_suppress_warnings(options: &mut Options) {
    options.hides_warnings = true;
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_warnings_as_errors(options: &mut Options) {
    options.warnings_are_errors = true;
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_target_env(options: &mut Options, target: c_int, version: u32) {
    options.attempt(|Options { shared, .. }| {
        (shared.read.glsl.glslang.client, shared.environment) = match (target, version) {
            (0, 0) => (Client::Vulkan, None),
            // Vulkan packs the numbers of its versions so.
            (0, _) => (
                Client::Vulkan,
                Some(format!("vulkan{}.{}", version >> 22, version >> 12 & 0x3ff).parse()?),
            ),
            (1, _) => (Client::OpenGl, None),
            _ => return Err("SPIR-V is only for Vulkan and for OpenGL's core profile".into()),
        };
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_target_spirv(options: &mut Options, word: u32) {
    options.attempt(|options| {
        let [_, major, minor, _] = word.to_be_bytes();
        let version = SpirvVersion::of_environment(&format!("spv{major}.{minor}"));
        options.shared.spirv =
            Some(Environment::universal(version.ok_or(format!("there is no SPIR-V {major}.{minor}"))?));
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_limit(options: &mut Options, limit: c_int, value: c_int) {
    options.attempt(|options| {
        let (name, _) = row(limits::ALL, limit, "limit")?;
        options.shared.read.glsl.glslang.limits.push(limits::changed(name, value)?);
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_max_id_bound(options: &mut Options, bound: u32) {
    options.max_id_bound = bound;
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_binding_base(options: &mut Options, resource: c_int, base: u32) {
    options.bind(None, shift(resource, base));
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_binding_base_for_stage(
    options: &mut Options,
    kind: c_int,
    resource: c_int,
    base: u32,
) {
    options.bind(Some(kind), shift(resource, base));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding(
    options: &mut Options,
    register: *const c_char,
    set: *const c_char,
    binding: *const c_char,
) {
    options.bind(None, unsafe { Binding::register(&text(register), &text(set), &text(binding)) });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    options: &mut Options,
    kind: c_int,
    register: *const c_char,
    set: *const c_char,
    binding: *const c_char,
) {
    options.bind(Some(kind), unsafe { Binding::register(&text(register), &text(set), &text(binding)) });
}
