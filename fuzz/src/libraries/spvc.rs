//! SPIRV-Cross, through its C interface.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use ::spvc as _;

use crate::check_message;

type Handle = *mut c_void;

/// The numbers of GLSL, HLSL and MSL among the back ends.
const BACK_ENDS: [u32; 3] = [1, 2, 3];
const CAPTURE_BY_COPY: u32 = 0;
const BINDING: u32 = 33;
/// So many ids of a module are asked about.
const MOST_IDS: u32 = 1024;

unsafe extern "C" {
    fn spvc_context_create(context: &mut Handle) -> i32;
    fn spvc_context_destroy(context: Handle);
    fn spvc_context_get_last_error_string(context: Handle) -> *const c_char;
    fn spvc_context_parse_spirv(context: Handle, words: *const u32, count: usize, parsed: &mut Handle) -> i32;
    fn spvc_context_create_compiler(
        context: Handle,
        back_end: u32,
        parsed: Handle,
        capture: u32,
        out: &mut Handle,
    ) -> i32;
    fn spvc_compiler_get_current_id_bound(compiler: Handle) -> u32;
    fn spvc_compiler_create_shader_resources(compiler: Handle, resources: &mut Handle) -> i32;
    fn spvc_compiler_get_active_interface_variables(compiler: Handle, set: &mut Handle) -> i32;
    fn spvc_compiler_get_entry_points(compiler: Handle, start: &mut Handle, count: &mut usize) -> i32;
    fn spvc_compiler_get_active_buffer_ranges(compiler: Handle, id: u32, start: &mut Handle, count: &mut usize) -> i32;
    fn spvc_compiler_get_type_handle(compiler: Handle, id: u32) -> Handle;
    fn spvc_compiler_get_declared_struct_size(compiler: Handle, ty: Handle, size: &mut usize) -> i32;
    fn spvc_compiler_has_decoration(compiler: Handle, id: u32, kind: u32) -> bool;
    fn spvc_compiler_set_decoration(compiler: Handle, id: u32, kind: u32, argument: u32);
    fn spvc_compiler_set_name(compiler: Handle, id: u32, name: *const c_char);
    fn spvc_compiler_compile(compiler: Handle, source: &mut *const c_char) -> i32;
}

/// Reflects the module that `input` is, edits it and compiles it, for each back end.
pub fn spvc(input: &[u8]) {
    let words: Vec<u32> = input.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (mut context, mut parsed, mut compiler) = (null_mut(), null_mut(), null_mut());
    // SAFETY: each handle comes from a call that succeeded, and lasts as long as the context.
    unsafe {
        assert_eq!(spvc_context_create(&mut context), 0);
        if spvc_context_parse_spirv(context, words.as_ptr(), words.len(), &mut parsed) == 0 {
            for back_end in BACK_ENDS {
                if spvc_context_create_compiler(context, back_end, parsed, CAPTURE_BY_COPY, &mut compiler) != 0 {
                    continue;
                }
                reflect_and_edit(compiler);
                if spvc_compiler_compile(compiler, &mut null()) != 0 {
                    check_message(&CStr::from_ptr(spvc_context_get_last_error_string(context)).to_string_lossy());
                }
            }
        }
        spvc_context_destroy(context);
    }
}

unsafe fn reflect_and_edit(compiler: Handle) {
    // SAFETY: the caller passes a compiler, and the library checks each id.
    unsafe {
        spvc_compiler_create_shader_resources(compiler, &mut null_mut());
        spvc_compiler_get_active_interface_variables(compiler, &mut null_mut());
        spvc_compiler_get_entry_points(compiler, &mut null_mut(), &mut 0);
        for id in 0..=spvc_compiler_get_current_id_bound(compiler).min(MOST_IDS) {
            let ty = spvc_compiler_get_type_handle(compiler, id);
            if !ty.is_null() {
                spvc_compiler_get_declared_struct_size(compiler, ty, &mut 0);
            }
            if spvc_compiler_has_decoration(compiler, id, BINDING) {
                spvc_compiler_get_active_buffer_ranges(compiler, id, &mut null_mut(), &mut 0);
                spvc_compiler_set_decoration(compiler, id, BINDING, id % 8);
                spvc_compiler_set_name(compiler, id, c"main".as_ptr());
            }
        }
    }
}
