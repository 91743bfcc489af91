//! `hachure run` and `hachure verify`. Beside their own options they take all those of a compilation.

mod execute;
mod picture;
mod verify;

use std::ffi::OsString;

pub use execute::{Arguments as RunArguments, run};
use hachure::run::RunOptions;
pub use verify::{Arguments as VerifyArguments, verify};

use crate::job::Job;

/// The options that both subcommands have.
#[derive(clap::Args)]
struct Machine {
    /// How many times in all an invocation may go round loops and call functions [default: 1000000; in verify, 20000]
    #[arg(long, value_name = "COUNT")]
    budget: Option<u64>,
    /// 4, 8, 16, 32 or 64
    #[arg(long, value_name = "SIZE", default_value_t = 32)]
    subgroup_size: u32,
}

impl Machine {
    fn apply(&self, job: &Job, options: &mut RunOptions) {
        options.compile = job.options.clone();
        options.budget = self.budget.unwrap_or(options.budget);
        options.subgroup_size = self.subgroup_size;
    }
}

/// Parts a command line into the options that `command` declares, after the subcommand's name, and the other words.
fn split(mut command: clap::Command, words: &[OsString]) -> (Vec<OsString>, Vec<OsString>) {
    command.build();
    let (mut own, mut others, mut words) = (words[..1].to_vec(), Vec::new(), words[1..].iter().cloned());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let (flag, is_alone) = match text.strip_prefix("--") {
            Some(long) => (long.split('=').next(), !long.contains('=')),
            None => (text.get(..2), text.len() == 2),
        };
        let is_named = |it: &&clap::Arg| {
            flag.is_some()
                && (it.get_long() == flag && text.starts_with("--")
                    || it.get_short().map(|it| format!("-{it}")).as_deref() == flag)
        };
        match command.get_arguments().find(is_named) {
            Some(argument) => {
                own.push(word);
                own.extend(
                    (is_alone && argument.get_action().takes_values())
                        .then(|| words.next())
                        .flatten(),
                );
            }
            None => others.push(word),
        }
    }
    if others.is_empty() {
        own.push("--help".into());
    }
    (own, others)
}

/// The compilation that `words` ask for. Bad usage ends the process with status 2.
fn job(words: Vec<OsString>) -> Job {
    crate::options::job(words).unwrap_or_else(|error| error.exit())
}

/// The compilation that only reads a shader.
fn checking(words: &[OsString]) -> Job {
    job([&["check".into()], words].concat())
}
