//! The calls that compile.

use std::ffi::c_char;

use hachure::{Pipeline, Settings, Stage};
use serde_json::json;

use crate::call::{Call, Failure};
use crate::{HachureOptions, HachureResult, bytes, optional_text, text};

/// Compiles `source` for `target`, which is spelt as for `--to`. The extension of `name` may tell the language.
/// `options` may be null, here and below. The result never is; free it with `hachure_result_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_compile(
    name: *const c_char,
    source: *const u8,
    size: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are two strings, and so many bytes.
    let (name, source, target) = unsafe { (text(name), bytes(source, size), text(target)) };
    Call::run(&name, options, |call| {
        let [target] = call.prepare([&target])?;
        let output = call.read_alone(&name, source)?.into_output(&target, &call.settings.write)?;
        call.warn(output.warnings());
        Ok(HachureResult::of_output(&output))
    })
}

/// Gives the reflection of `source` as JSON. It lists the slots that `target` would have in place of those of its
/// language's default version. `target` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_reflect(
    name: *const c_char,
    source: *const u8,
    size: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are a string, so many bytes, and a string or null.
    let (name, source, target) = unsafe { (text(name), bytes(source, size), optional_text(target)) };
    Call::run(&name, options, |call| {
        call.prepare(["reflect", target.as_deref().unwrap_or("reflect")])?;
        let reflection = call.read_alone(&name, source)?.reflect(&call.settings.write)?;
        Ok(HachureResult::of_bytes(reflection.to_json().as_bytes()))
    })
}

/// Gives the entry points of `source` as a JSON array of `name` and `stage`, whichever the options choose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_entry_points(
    name: *const c_char,
    source: *const u8,
    size: usize,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are a string, and so many bytes.
    let (name, source) = unsafe { (text(name), bytes(source, size)) };
    Call::run(&name, options, |call| {
        let read = &mut call.settings.read;
        (read.entry, read.takes_all_entries) = (None, true);
        // Only GLSL cannot tell its stage by itself.
        if read.language.or_else(|| hachure::Language::detect(&name, source)) != Some(hachure::Language::Glsl) {
            read.stage = None;
        }
        let reflection = call.read_alone(&name, source)?.reflect(&hachure::Options::default())?;
        let mut entries = Vec::new();
        for entry in reflection.entry_points {
            entries.push(json!({ "name": entry.name, "stage": entry.mode.parse().map_or(entry.mode, Stage::name) }));
        }
        Ok(HachureResult::of_json(&entries.into()))
    })
}

/// Gives the text of HLSL or GLSL with its includes read and its macros expanded, as it is when it is compiled for
/// `target`. That may be null, and is then SPIR-V.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_preprocess(
    name: *const c_char,
    source: *const u8,
    size: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are a string, so many bytes, and a string or null.
    let (name, source, target) = unsafe { (text(name), bytes(source, size), optional_text(target)) };
    Call::run(&name, options, |call| {
        call.prepare([target.as_deref().unwrap_or("spirv")])?;
        let text = hachure::preprocess(&name, source, &call.settings.read, &mut call.options)?;
        Ok(HachureResult::of_bytes(text.as_bytes()))
    })
}

/// One source of a pipeline.
#[repr(C)]
pub struct HachureInput {
    pub name: *const c_char,
    pub source: *const u8,
    pub size: usize,
    /// As for `--stage`. It may be null, like `entry`; the source then gives all the stages that it has.
    pub stage: *const c_char,
    pub entry: *const c_char,
}

/// Compiles the stages of `count` inputs so that they fit each other. The result's output is the pipeline's
/// description as JSON, and `hachure_result_stage` gives each stage's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_compile_pipeline(
    inputs: *const HachureInput,
    count: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: it is a string.
    let target = unsafe { text(target) };
    Call::run("pipeline", options, |call| {
        let [target] = call.prepare([&target])?;
        let Settings { read, write, linked, .. } = &call.settings;
        if read.entry.is_some() || read.stage.is_some() || write.first_entry || !linked.is_empty() {
            return Err(Failure::Misuse(
                "`entry`, `stage`, `first-entry` and `link` are not for a pipeline".into(),
            ));
        }
        let mut shaders = Vec::new();
        for index in 0..count {
            // SAFETY: there are so many inputs, and each keeps the contract of its type.
            let (name, source, stage, entry) = unsafe {
                let it = &*inputs.add(index);
                (text(it.name), bytes(it.source, it.size), optional_text(it.stage), optional_text(it.entry))
            };
            let stage = stage.map(|stage| stage.parse()).transpose()?;
            let read = call.settings.read.for_stage(&name, stage, entry.map(String::from))?;
            shaders.push(call.read(&name, source, &read)?);
        }
        let written = Pipeline::new(shaders)
            .prune(call.settings.prune)
            .write(&target, &call.settings.write)?;
        call.warn(written.warnings());
        let stages = written
            .stages()
            .iter()
            .map(|(_, output)| HachureResult::of_output(output))
            .collect();
        Ok(HachureResult::of_bytes(written.description().to_json().as_bytes()).with_stages(stages))
    })
}
