//! glslang (through shaderc) and SPIRV-Tools, by their C interfaces.

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::null_mut;

use hachure::Language;
use libloading::Library;

use crate::corpus::Case;

type Handle = *mut c_void;

/// `spv_binary_t` and `spv_text_t` alike.
#[repr(C)]
struct Buffer {
    data: *const u8,
    length: usize,
}

const UNIVERSAL_1_6: c_int = 24;
const INDENT_AND_FRIENDLY_NAMES: u32 = 1 << 3 | 1 << 6;

pub struct Libraries {
    shaderc: Library,
    tools: Library,
    optimizer: Library,
    compiler: Handle,
    context: Handle,
}

/// Calls a C function, whose signature the caller vouches for.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $ty:ty),*) -> $result:ty) => {
        // SAFETY: each use spells the signature that the library's header declares, and passes live arguments.
        unsafe {
            let function = $library.get::<unsafe extern "C" fn($($ty),*) -> $result>(stringify!($name).as_bytes());
            function.expect(stringify!($name))($($argument),*)
        }
    };
}

impl Libraries {
    pub fn open(prefix: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: these libraries do nothing harmful when they are loaded.
        let open = |name: &str| unsafe { Library::new(prefix.join("lib").join(libloading::library_filename(name))) };
        let (shaderc, tools, optimizer) = (open("shaderc")?, open("SPIRV-Tools")?, open("SPIRV-Tools-opt")?);
        let compiler = call!(shaderc, shaderc_compiler_initialize() -> Handle);
        let context = call!(tools, spvContextCreate(UNIVERSAL_1_6 => c_int) -> Handle);
        Ok(Self { shaderc, tools, optimizer, compiler, context })
    }

    /// Without optimisation, so HLSL is only legalised.
    pub fn compile(&self, case: &Case, language: Language) -> Option<usize> {
        let kind = ["vert", "frag", "comp", "geom", "tesc", "tese"]
            .iter()
            .position(|&stage| stage == case.stage)? as c_int;
        let (library, entry) = (&self.shaderc, CString::new(case.entry.as_str()).ok()?);
        let options = call!(library, shaderc_compile_options_initialize() -> Handle);
        call!(library, shaderc_compile_options_set_source_language(options => Handle, (language == Language::Hlsl).into() => c_int) -> ());
        call!(library, shaderc_compile_options_set_target_env(options => Handle, 0 => c_int, 1 << 22 | 1 << 12 => u32) -> ());
        let result = call!(library, shaderc_compile_into_spv(
            self.compiler => Handle, case.bytes.as_ptr() => *const u8, case.bytes.len() => usize, kind => c_int,
            c"shader".as_ptr() => *const c_char, entry.as_ptr() => *const c_char, options => Handle
        ) -> Handle);
        let length = call!(library, shaderc_result_get_length(result => Handle) -> usize);
        call!(library, shaderc_result_release(result => Handle) -> ());
        call!(library, shaderc_compile_options_release(options => Handle) -> ());
        Some(length).filter(|&length| length > 0)
    }

    pub fn assemble(&self, text: &[u8]) -> Option<usize> {
        let mut binary = null_mut();
        let status = call!(self.tools, spvTextToBinary(
            self.context => Handle, text.as_ptr() => *const u8, text.len() => usize, &mut binary => *mut *mut Buffer, null_mut() => Handle
        ) -> c_int);
        call!(self.tools, spvBinaryDestroy(binary => *mut Buffer) -> ());
        (status == 0).then_some(text.len())
    }

    pub fn disassemble(&self, words: &[u32]) -> Option<Vec<u8>> {
        let mut text: *mut Buffer = null_mut();
        call!(self.tools, spvBinaryToText(
            self.context => Handle, words.as_ptr() => *const u32, words.len() => usize, INDENT_AND_FRIENDLY_NAMES => u32,
            &mut text => *mut *mut Buffer, null_mut() => Handle
        ) -> c_int);
        // SAFETY: the library has left the pointer null, or pointed it at so many bytes.
        let copy = unsafe {
            text.as_ref()
                .map(|text| std::slice::from_raw_parts(text.data, text.length).to_vec())
        };
        call!(self.tools, spvTextDestroy(text => *mut Buffer) -> ());
        copy
    }

    /// `spirv-opt -O --skip-validation`.
    pub fn optimize(&self, words: &[u32]) -> Option<Vec<u32>> {
        let (library, mut binary) = (&self.optimizer, null_mut::<Buffer>());
        let optimizer = call!(library, spvOptimizerCreate(UNIVERSAL_1_6 => c_int) -> Handle);
        let options = call!(self.tools, spvOptimizerOptionsCreate() -> Handle);
        call!(self.tools, spvOptimizerOptionsSetRunValidator(options => Handle, false => bool) -> ());
        call!(library, spvOptimizerRegisterPerformancePasses(optimizer => Handle) -> ());
        let status = call!(library, spvOptimizerRun(
            optimizer => Handle, words.as_ptr() => *const u32, words.len() => usize, &mut binary => *mut *mut Buffer, options => Handle
        ) -> c_int);
        // SAFETY: the library has left the pointer null, or pointed it at so many words.
        let copy = unsafe {
            binary
                .as_ref()
                .map(|it| std::slice::from_raw_parts(it.data.cast(), it.length).to_vec())
        };
        call!(self.tools, spvBinaryDestroy(binary => *mut Buffer) -> ());
        call!(self.tools, spvOptimizerOptionsDestroy(options => Handle) -> ());
        call!(library, spvOptimizerDestroy(optimizer => Handle) -> ());
        if status == 0 { copy } else { None }
    }
}
