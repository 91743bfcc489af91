//! The `hachure` command. Its own options and each drop-in's flags are only ways to fill in a `Job`.
//!
//! It is a library only so that a fuzzer can reach into it, and promises no stability.
#![doc(hidden)]

mod build;
mod depfile;
mod drop_in;
mod files;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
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
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prepare();
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let program = arguments.first().and_then(|path| Path::new(path).file_stem());
    let by_name = program.and_then(drop_in::named).map(|run| (run, 1));
    let outcome = match by_name.or_else(|| drop_in::named(arguments.get(1)?).map(|run| (run, 2))) {
        Some((run, skipped)) => drop_in::text_arguments(&arguments[skipped..]).and_then(run),
        None if arguments.get(1).is_some_and(|word| word == "build") => build::run(&arguments[1..]),
        None if arguments.get(1).is_some_and(|word| word == "lsp") => lsp::run(&arguments[1..]),
        None if arguments.get(1).is_some_and(|word| word == "run") => run::run(&arguments[1..]),
        None if arguments.get(1).is_some_and(|word| word == "verify") => return run::verify(&arguments[1..]),
        None => options::run(&arguments[1.min(arguments.len())..]),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            messages::Format::Text.failure(&failure);
            ExitCode::FAILURE
        }
    }
}
