//! The options of a compilation.

use std::collections::HashMap;
use std::ffi::{c_char, c_void};

use hachure::{Compiler, Settings};
use serde_json::json;

use crate::includes::{Callback, normalized};
use crate::{HachureIncluder, HachureResolver, HachureResult, bytes, text};

/// How to compile. Options also keep the headers that have been checked under them, or under any of their copies, so that
/// each is checked only once. That changes no result.
#[derive(Clone, Default)]
pub struct HachureOptions {
    pub(crate) settings: Settings,
    pub(crate) compiler: Compiler,
    /// The first mistake in setting them, which each compilation then reports.
    pub(crate) mistake: Option<String>,
    /// By their [`normalized`] names.
    pub(crate) files: HashMap<String, Vec<u8>>,
    pub(crate) callback: Option<(Callback, *mut c_void)>,
}

/// The default options. Free them with `hachure_options_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_new() -> Box<HachureOptions> {
    Box::default()
}

/// A copy, to which a permutation can add. It shares the checked headers. Free it with `hachure_options_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_clone(options: &HachureOptions) -> Box<HachureOptions> {
    Box::new(options.clone())
}

/// Forgets the headers that these options keep, and from now on forgets them whenever they have grown past about so many
/// `bytes`. The default is 512 MiB. Only the copies that are made after this share them.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_set_memory(options: &mut HachureOptions, bytes: usize) {
    options.compiler = Compiler::with_memory(bytes);
}

/// `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_free(options: Option<Box<HachureOptions>>) {
    drop(options);
}

/// Sets an option by the name of the command's long flag. A flag takes `true` or `false`. After a mistake it returns
/// false, and compiling with these options fails with a message that names it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_options_set(
    options: &mut HachureOptions,
    key: *const c_char,
    value: *const c_char,
) -> bool {
    // SAFETY: both are strings.
    let (key, value) = unsafe { (text(key), text(value)) };
    let Err(mistake) = options.settings.set(&key, &value) else { return true };
    options.mistake.get_or_insert(mistake);
    false
}

/// Lists every option as JSON, with its help and its values. Free the result with `hachure_result_free`.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_list() -> Box<HachureResult> {
    let mut list = Vec::new();
    for (group, rows) in Settings::table() {
        for row in *rows {
            let mut entry = json!(row);
            entry["group"] = json!(group);
            entry["choices"] = row
                .choices
                .iter()
                .map(|(value, help)| json!({ "value": value, "help": help }))
                .collect();
            list.push(entry);
        }
    }
    Box::new(HachureResult::of_json(&list.into()))
}

/// Copies a file for `#include` to find. `name` is its path, with `/` between folders: a name in quotes is looked for
/// beside the including file, then in each `include-directory`, then as it is spelt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hachure_options_add_file(
    options: &mut HachureOptions,
    name: *const c_char,
    data: *const u8,
    size: usize,
) {
    // SAFETY: they are a string, and so many bytes.
    let (name, data) = unsafe { (text(name), bytes(data, size)) };
    options.files.entry(normalized(&name)).or_insert_with(|| data.into());
}

/// Includes are looked for among the added files, then by `resolver`, then on disk if there is an `include-directory`.
/// It takes the place of any includer.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_set_resolver(
    options: &mut HachureOptions,
    resolver: HachureResolver,
    user: *mut c_void,
) {
    options.callback = Some((Callback::Resolver(resolver), user));
}

/// Like `hachure_options_set_resolver`, for a callback whose files are called what `#include` calls them.
#[unsafe(no_mangle)]
pub extern "C" fn hachure_options_set_includer(
    options: &mut HachureOptions,
    includer: HachureIncluder,
    user: *mut c_void,
) {
    options.callback = Some((Callback::Includer(includer), user));
}
