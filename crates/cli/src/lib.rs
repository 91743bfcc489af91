//! The `hachure` command. Its own options and each drop-in's flags are only ways to fill in a `Job`.
//!
//! It is a library only so that a fuzzer can reach into it, and promises no stability.
#![doc(hidden)]

mod build;
mod depfile;
mod drop_in;
mod failure;
mod files;
mod host;
mod job;
mod lsp;
mod messages;
mod options;
mod pipeline;
mod run;
mod sources;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

pub use build::check_manifest;

pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let program = arguments.first().and_then(|path| Path::new(path).file_stem());
    let words = arguments.get(1..).unwrap_or_default();
    let subcommand = words.first().map(OsString::as_os_str).unwrap_or_default();
    let outcome = if let Some(run) = program.and_then(drop_in::named) {
        drop_in::text_arguments(words).and_then(run)
    } else if let Some(run) = drop_in::named(subcommand) {
        drop_in::text_arguments(&words[1..]).and_then(run)
    } else {
        match subcommand.to_str() {
            Some("build") => build::run(words),
            Some("completions") => options::completions(words),
            Some("lsp") => lsp::run(words),
            Some("run") => run::run(words),
            Some("verify") => return run::verify(words),
            _ => options::run(words),
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            messages::Format::Text.failure(&failure);
            ExitCode::FAILURE
        }
    }
}
