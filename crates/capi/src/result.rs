//! What a call has made, kept in the forms that C reads.

use std::ffi::{CString, c_char, c_void};

use hachure::reflection::Slot;
use hachure::{Diagnostic, Output};
use serde_json::{Value, json};

use crate::c_string;

/// What one compilation made.
#[derive(Default)]
pub struct HachureResult {
    /// In words, so that SPIR-V is aligned, and with a NUL after its `size` bytes.
    output: Option<Vec<u32>>,
    size: usize,
    messages: CString,
    messages_json: CString,
    slots: Vec<HachureSlot>,
    slots_json: CString,
    /// What the slots point to.
    names: Vec<CString>,
    stages: Vec<HachureResult>,
}

/// Where DXIL or a shading language binds one resource. Each number that it lacks is -1.
#[repr(C)]
pub struct HachureSlot {
    /// What the output calls it.
    pub name: *const c_char,
    /// `UniformBuffer`, `StorageBuffer`, `PushConstants`, `Texture`, `StorageTexture`, `Sampler` or
    /// `AccelerationStructure`.
    pub kind: *const c_char,
    /// The binding, register or index.
    pub index: u32,
    /// The set, register space or argument buffer.
    pub space: i64,
    /// Its set in the input.
    pub set: i64,
    /// Its binding in the input.
    pub binding: i64,
    /// The set of the sampler that OpenGL joins to a texture.
    pub sampler_set: i64,
    /// The binding of that sampler.
    pub sampler_binding: i64,
}

impl HachureResult {
    pub(crate) fn of_failure(diagnostics: &[Diagnostic]) -> Self {
        Self { slots_json: c"[]".into(), ..Self::default() }.with_messages(diagnostics)
    }

    pub(crate) fn of_bytes(bytes: &[u8]) -> Self {
        let word = |bytes: &[u8]| u32::from_ne_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
        let words = bytes.chunks(4).map(word).chain([0]).collect();
        Self { output: Some(words), size: bytes.len(), ..Self::of_failure(&[]) }
    }

    pub(crate) fn of_json(value: &Value) -> Self {
        Self::of_bytes(value.to_string().as_bytes())
    }

    pub(crate) fn of_output(output: &Output) -> Self {
        let slots: Vec<Slot> = output.slots().iter().cloned().map(Slot::from).collect();
        let mut result = Self::of_bytes(output.bytes());
        result.slots_json = c_string(&json!(slots).to_string());
        for slot in slots {
            let (name, kind) = (result.keep(&slot.name), result.keep(&slot.class));
            let number = |number: Option<u32>| number.map_or(-1, i64::from);
            result.slots.push(HachureSlot {
                name,
                kind,
                index: slot.index,
                space: number(slot.space),
                set: number(slot.from.as_ref().map(|it| it.set)),
                binding: number(slot.from.as_ref().map(|it| it.binding)),
                sampler_set: number(slot.sampler.as_ref().map(|it| it.set)),
                sampler_binding: number(slot.sampler.as_ref().map(|it| it.binding)),
            });
        }
        result
    }

    /// A string that lasts as long as the result.
    fn keep(&mut self, text: &str) -> *const c_char {
        self.names.push(c_string(text));
        self.names[self.names.len() - 1].as_ptr()
    }

    pub(crate) fn with_messages(self, diagnostics: &[Diagnostic]) -> Self {
        let messages = c_string(&diagnostics.iter().map(|it| format!("{it}\n")).collect::<String>());
        let messages_json = c_string(&serde_json::to_string(diagnostics).unwrap_or_default());
        Self { messages, messages_json, ..self }
    }

    pub(crate) fn with_stages(self, stages: Vec<Self>) -> Self {
        Self { stages, ..self }
    }
}

/// The output, or null if the compilation failed. It is aligned for `uint32_t`, and a NUL follows it.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_data(result: &HachureResult) -> *const c_void {
    result.output.as_ref().map_or(std::ptr::null(), |words| words.as_ptr().cast())
}

/// The size of the output in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_size(result: &HachureResult) -> usize {
    result.size
}

/// The errors and warnings as the command prints them.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_messages(result: &HachureResult) -> *const c_char {
    result.messages.as_ptr()
}

/// The errors and warnings as a JSON array.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_messages_json(result: &HachureResult) -> *const c_char {
    result.messages_json.as_ptr()
}

/// A slot of the output, counting from 0, or null past the last. SPIR-V has none: it keeps the bindings of reflection.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_slot(result: &HachureResult, index: usize) -> Option<&HachureSlot> {
    result.slots.get(index)
}

/// The slots as a JSON array, in the form that reflection has them.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_slots_json(result: &HachureResult) -> *const c_char {
    result.slots_json.as_ptr()
}

/// The output and the slots of a pipeline's stage, counting from 0 in the order in which they run, or null past the
/// last. It is freed with the pipeline's result.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_stage(result: &HachureResult, index: usize) -> Option<&HachureResult> {
    result.stages.get(index)
}

/// Frees the result and all that was got from it. `result` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_result_free(result: Option<Box<HachureResult>>) {
    drop(result);
}
