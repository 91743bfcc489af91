//! `hachure run` and `hachure verify`. Beside their own options they take all those of a compilation.

mod execute;
mod picture;
mod values;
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
    let (mut own, mut others) = (words[..1].to_vec(), Vec::new());
    let mut words = words[1..].iter().cloned();
    while let Some(word) = words.next() {
        let Some(takes_next) = declared(&command, &word.to_string_lossy()) else {
            others.push(word);
            continue;
        };
        own.push(word);
        if takes_next {
            own.extend(words.next());
        }
    }
    if others.is_empty() {
        own.push("--help".into());
    }
    (own, others)
}

/// If `word` is an option of `command`, whether the next word is its value.
fn declared(command: &clap::Command, word: &str) -> Option<bool> {
    let mut arguments = command.get_arguments();
    let (argument, is_alone) = if let Some(long) = word.strip_prefix("--") {
        let name = long.split_once('=').map_or(long, |(name, _)| name);
        (arguments.find(|it| it.get_long() == Some(name))?, name == long)
    } else {
        let letter = word.strip_prefix('-')?.chars().next()?;
        (arguments.find(|it| it.get_short() == Some(letter))?, word.len() == 2)
    };
    Some(is_alone && argument.get_action().takes_values())
}

/// The compilation that `words` ask for. Bad usage ends the process with status 2.
fn job(words: Vec<OsString>) -> Job {
    crate::options::job(words).unwrap_or_else(|error| error.exit())
}

/// The compilation that only reads a shader.
fn checking(words: &[OsString]) -> Job {
    job([&["check".into()], words].concat())
}
