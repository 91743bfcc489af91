//! The commands that stand in for other tools. Each is chosen as a subcommand or by the program's own name.

mod dxc;
mod glslang;
mod glslc;
mod header;
mod spirv_as;
mod spirv_cross;
mod spirv_dis;
mod spirv_opt;
mod words;

use std::ffi::{OsStr, OsString};

use crate::failure::Failure;

pub type DropIn = fn(Vec<String>) -> Result<(), Failure>;

pub const ALL: [(&str, DropIn); 8] = [
    ("dxc", dxc::run),
    ("glslang", glslang::run),
    ("glslangValidator", glslang::run),
    ("glslc", glslc::run),
    ("spirv-as", spirv_as::run),
    ("spirv-cross", spirv_cross::run),
    ("spirv-dis", spirv_dis::run),
    ("spirv-opt", spirv_opt::run),
];

pub fn named(name: &OsStr) -> Option<DropIn> {
    ALL.iter().find(|(known, _)| name == *known).map(|&(_, run)| run)
}

fn print(text: impl Into<Vec<u8>>) -> Result<(), Failure> {
    crate::files::write_all(&[(None, text.into())])
}

pub fn text_arguments(arguments: &[OsString]) -> Result<Vec<String>, Failure> {
    let text = |argument: &OsString| {
        argument
            .to_str()
            .map(String::from)
            .ok_or_else(|| format!("{argument:?} is not UTF-8").into())
    };
    arguments.iter().map(text).collect()
}

/// Answers `--help` and `--version`, and makes a bad flag an ordinary failure, as it is in SPIRV-Tools.
fn parse<Flags: clap::Parser>(arguments: Vec<String>) -> Result<Flags, Failure> {
    Flags::try_parse_from(arguments).map_err(|error| {
        if !error.use_stderr() {
            error.exit();
        }
        error.to_string().trim_start_matches("error: ").trim_end().to_owned().into()
    })
}

/// Each of `problems` is whether it holds, and its message.
fn refuse_first(problems: &[(bool, &str)]) -> Result<(), String> {
    match problems.iter().find(|(holds, _)| *holds) {
        Some(&(_, message)) => Err(message.into()),
        None => Ok(()),
    }
}
