//! shaderc, through its C interface.

use std::ffi::{CStr, CString, c_char, c_int, c_void};

use ::shaderc as _;
use hachure::{Language, Stage};

use crate::{check_message, read_options};

type Handle = *mut c_void;

unsafe extern "C" {
    fn shaderc_compiler_initialize() -> Handle;
    fn shaderc_compiler_release(compiler: Handle);
    fn shaderc_compile_options_initialize() -> Handle;
    fn shaderc_compile_options_release(options: Handle);
    fn shaderc_compile_options_set_source_language(options: Handle, language: c_int);
    fn shaderc_compile_options_set_optimization_level(options: Handle, level: c_int);
    fn shaderc_compile_options_set_target_env(options: Handle, target: c_int, version: u32);
    fn shaderc_compile_options_set_auto_bind_uniforms(options: Handle, is_on: bool);
    fn shaderc_compile_options_set_auto_combined_image_sampler(options: Handle, is_on: bool);
    fn shaderc_compile_options_set_auto_map_locations(options: Handle, is_on: bool);
    fn shaderc_compile_options_set_hlsl_offsets(options: Handle, is_on: bool);
    fn shaderc_compile_options_set_invert_y(options: Handle, is_on: bool);
    fn shaderc_compile_options_set_vulkan_rules_relaxed(options: Handle, is_on: bool);
    fn shaderc_compile_into_spv(
        compiler: Handle,
        source: *const u8,
        length: usize,
        kind: c_int,
        name: *const c_char,
        entry: *const c_char,
        options: Handle,
    ) -> Handle;
    fn shaderc_result_get_error_message(result: Handle) -> *const c_char;
    fn shaderc_result_release(result: Handle);
}

const SWITCHES: [unsafe extern "C" fn(Handle, bool); 6] = [
    shaderc_compile_options_set_auto_bind_uniforms,
    shaderc_compile_options_set_auto_combined_image_sampler,
    shaderc_compile_options_set_auto_map_locations,
    shaderc_compile_options_set_hlsl_offsets,
    shaderc_compile_options_set_invert_y,
    shaderc_compile_options_set_vulkan_rules_relaxed,
];

/// In the order of `shaderc_shader_kind`, whose next value leaves the stage to the source.
const KINDS: [Stage; 6] = [
    Stage::Vertex,
    Stage::Fragment,
    Stage::Compute,
    Stage::Geometry,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
];

/// Compiles `input`, whose length picks the options.
pub fn shaderc(input: &[u8]) {
    let read = read_options(Language::Hlsl, input);
    let kind = KINDS.iter().position(|&it| Some(it) == read.stage).unwrap_or(KINDS.len()) as c_int;
    let Ok(entry) = CString::new(read.entry.unwrap_or("main".into())) else { return };
    let choice = input.len();
    // SAFETY: each handle comes from the library, and is released once, after its last use.
    unsafe {
        let (compiler, options) = (shaderc_compiler_initialize(), shaderc_compile_options_initialize());
        shaderc_compile_options_set_source_language(options, (read.language == Some(Language::Hlsl)).into());
        shaderc_compile_options_set_optimization_level(options, (choice % 3) as c_int);
        shaderc_compile_options_set_target_env(
            options,
            choice.is_multiple_of(7).into(),
            1 << 22 | (choice as u32 % 5) << 12,
        );
        for (bit, set) in SWITCHES.iter().enumerate() {
            set(options, choice >> bit & 1 == 1);
        }
        let name = c"input".as_ptr();
        let result =
            shaderc_compile_into_spv(compiler, input.as_ptr(), input.len(), kind, name, entry.as_ptr(), options);
        let messages = CStr::from_ptr(shaderc_result_get_error_message(result));
        if !messages.is_empty() {
            check_message(&messages.to_string_lossy());
        }
        shaderc_result_release(result);
        shaderc_compile_options_release(options);
        shaderc_compiler_release(compiler);
    }
}
