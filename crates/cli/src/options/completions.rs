//! `hachure completions`.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use hachure::SettingScope;

use super::{Arguments, pipeline, whole};
use crate::failure::Failure;

/// Prints a script that completes hachure's options.
#[derive(Parser)]
#[command(name = "hachure completions")]
struct Completions {
    shell: clap_complete::Shell,
}

pub fn completions(words: &[OsString]) -> Result<(), Failure> {
    let mut script = Vec::new();
    let own = [
        ("check", whole::<Arguments>(SettingScope::Shader)),
        ("pipeline", whole::<pipeline::Arguments>(SettingScope::Pipeline)),
        ("build", crate::build::Arguments::command()),
        ("run", crate::run::RunArguments::command()),
        ("verify", crate::run::VerifyArguments::command()),
        ("lsp", crate::lsp::Arguments::command()),
        ("completions", Completions::command()),
    ];
    let drop_ins = crate::drop_in::ALL.map(|(name, _)| (name, clap::Command::new(name)));
    let subcommands = own.into_iter().chain(drop_ins).map(|(name, command)| command.name(name));
    let mut command = whole::<Arguments>(SettingScope::Shader).subcommands(subcommands);
    clap_complete::generate(Completions::parse_from(words).shell, &mut command, "hachure", &mut script);
    crate::files::write_all(&[(None, script)])
}
