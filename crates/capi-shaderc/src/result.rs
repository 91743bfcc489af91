//! `shaderc_compilation_result_t`.

use std::ffi::{CString, c_char};

use hachure::{Diagnostic, Severity};

/// `shaderc_compilation_status`, as far as it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    InvalidAssembly = 5,
    TransformationError = 7,
    ConfigurationError = 8,
}

pub struct Outcome {
    status: Status,
    /// The output, aligned for SPIR-V and followed by a NUL.
    words: Vec<u32>,
    length: usize,
    messages: CString,
    warnings: usize,
    errors: usize,
}

impl Outcome {
    pub fn new(status: Status, output: &[u8], diagnostics: &[Diagnostic]) -> Self {
        let word = |bytes: &[u8]| u32::from_ne_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
        let count = |severity| diagnostics.iter().filter(|it| it.severity == severity).count();
        let messages: String = diagnostics.iter().map(|it| format!("{it}\n")).collect();
        Self {
            status,
            words: output.chunks(4).map(word).chain([0]).collect(),
            length: output.len(),
            messages: CString::new(messages.replace('\0', " ")).unwrap_or_default(),
            warnings: count(Severity::Warning),
            errors: count(Severity::Error),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_release(_: Option<Box<Outcome>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_length(outcome: &Outcome) -> usize {
    outcome.length
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_warnings(outcome: &Outcome) -> usize {
    outcome.warnings
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_errors(outcome: &Outcome) -> usize {
    outcome.errors
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_compilation_status(outcome: &Outcome) -> Status {
    outcome.status
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_bytes(outcome: &Outcome) -> *const c_char {
    outcome.words.as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_error_message(outcome: &Outcome) -> *const c_char {
    outcome.messages.as_ptr()
}
