//! The calls that an editor makes. Each checks the file again, on the headers that its options keep.

use std::ffi::c_char;
use std::ops::Range;

use hachure::analysis::{Analysis, Kind, Place};
use serde_json::{Value, json};

use crate::call::{Call, Failure};
use crate::{HachureOptions, HachureResult, bytes, optional_text, text};

/// Checks HLSL, GLSL or WGSL as it is read for `target`, which may be null. The source may be a header, and may have any
/// errors. The output is a JSON object of its `problems`, with their places and fixes, and its `inactive` regions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_analyze(
    name: *const c_char,
    source: *const u8,
    size: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are a string, so many bytes, and a string or null.
    let (name, source, target) = unsafe { (text(name), bytes(source, size), optional_text(target)) };
    Call::run(&name, options, |call| {
        let analysis = analyze(call, &name, source, target.as_deref())?;
        let placed = |place: &Place| place_json(&analysis, &place.file, &place.range);
        let mut problems = Vec::new();
        for problem in analysis
            .problems()
            .iter()
            .filter(|it| call.settings.warnings.shows(&it.diagnostic))
        {
            let mut entry = json!(problem.diagnostic);
            if let Some(place) = &problem.place {
                entry["place"] = placed(place);
            }
            if let Some(fix) = &problem.fix {
                entry["fix"] = json!({ "title": fix.title, "place": placed(&fix.place), "text": fix.text });
            }
            problems.push(entry);
        }
        let inactive: Value = analysis
            .inactive(&name)
            .iter()
            .map(|lines| place_json(&analysis, &name, lines))
            .collect();
        Ok(HachureResult::of_json(&json!({ "problems": problems, "inactive": inactive })))
    })
}

/// Tells of the name at the byte `offset` of `file`, which is one of the source's includes, or null for the source itself.
/// The output is a JSON object of its `place`, its declaration as `code`, and `notes`; or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_hover(
    name: *const c_char,
    source: *const u8,
    size: usize,
    file: *const c_char,
    offset: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are a string, so many bytes, and two strings or nulls.
    let (name, source, file, target) =
        unsafe { (text(name), bytes(source, size), optional_text(file), optional_text(target)) };
    Call::run(&name, options, |call| {
        let analysis = analyze(call, &name, source, target.as_deref())?;
        let file = call.options.name_of(file.as_deref(), &name);
        let hover = analysis.hover(&file, offset).map(|hover| {
            json!({ "place": place_json(&analysis, &file, &hover.range), "code": hover.code, "notes": hover.notes })
        });
        Ok(HachureResult::of_json(&hover.into()))
    })
}

/// Lists the names that may stand at such an offset, the nearest first, whatever has been typed of the word. The output is
/// a JSON array of `name`, `kind` and `detail`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_complete(
    name: *const c_char,
    source: *const u8,
    size: usize,
    file: *const c_char,
    offset: usize,
    target: *const c_char,
    options: Option<&HachureOptions>,
) -> Box<HachureResult> {
    // SAFETY: they are a string, so many bytes, and two strings or nulls.
    let (name, source, file, target) =
        unsafe { (text(name), bytes(source, size), optional_text(file), optional_text(target)) };
    Call::run(&name, options, |call| {
        prepare(call, target.as_deref())?;
        let file = call.options.name_of(file.as_deref(), &name);
        let names =
            call.options
                .compiler
                .complete(&name, source, &call.settings.read, &mut call.options, (&file, offset));
        let list = names
            .iter()
            .map(|it| json!({ "name": it.name, "kind": kind_name(it.kind), "detail": it.detail }));
        Ok(HachureResult::of_json(&list.collect()))
    })
}

fn prepare(call: &mut Call<'_>, target: Option<&str>) -> Result<(), Failure> {
    call.prepare([target.unwrap_or("spirv")])?;
    Ok(call.settings.read_linked(&mut call.options)?)
}

fn analyze(call: &mut Call<'_>, name: &str, source: &[u8], target: Option<&str>) -> Result<Analysis, Failure> {
    prepare(call, target)?;
    Ok(call
        .options
        .compiler
        .analyze(name, source, &call.settings.read, &mut call.options))
}

/// Many editors count units of UTF-16, and only the analysis has the text of every file.
fn place_json(analysis: &Analysis, file: &str, range: &Range<usize>) -> Value {
    let text = analysis.text(file).unwrap_or_default();
    let units = |offset| text[..text.floor_char_boundary(offset)].encode_utf16().count();
    json!({ "file": file, "bytes": [range.start, range.end], "utf16": [units(range.start), units(range.end)] })
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Macro => "macro",
        Kind::Namespace => "namespace",
        Kind::Type => "type",
        Kind::Function => "function",
        Kind::Field => "field",
        Kind::Constant => "constant",
        Kind::Local => "local",
        Kind::Keyword => "keyword",
        _ => "variable",
    }
}
