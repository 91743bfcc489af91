//! The options that one shader and a pipeline have in common: the library's table, and those that only a command has.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, value_parser};
use hachure::{Setting, SettingScope, SettingValue, Settings};

use crate::job::{Depfile, Job, Product};
use crate::messages::Format;

/// The options of the table that have a letter, as in C compilers.
const LETTERS: [(&str, char); 3] = [("define", 'D'), ("include-directory", 'I'), ("no-warnings", 'w')];

#[derive(Clone, clap::Args)]
#[group(skip)]
struct Own {
    /// Optimise for speed; -Os for size, -O0 not at all
    #[arg(short = 'O', value_name = "s|0", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = ["", "s", "0"], hide_possible_values = true)]
    level: Option<String>,
    /// Keep source text and lines; -gV adds functions and variables
    #[arg(short = 'g', value_name = "V", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = ["", "V"], hide_possible_values = true)]
    debug_level: Option<String>,
    /// Write the files that the outputs depend on, for Make or Ninja
    #[arg(long, value_name = "PATH")]
    depfile: Option<PathBuf>,
    /// Print those files as MSVC does, for Ninja's `deps = msvc`
    #[arg(long)]
    show_includes: bool,
    /// Give no advice, such as to compile the stages together
    #[arg(long)]
    no_notes: bool,
    /// How errors and warnings are written
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    message_format: Format,
}

/// All of a command line but its inputs and its products.
#[derive(Clone)]
pub struct Request {
    pub settings: Settings,
    own: Own,
}

/// Adds the options to a command that compiles what `scope` says.
///
/// Declaring an option costs more than parsing it. So if the `words` are given, only those that they name are declared.
pub fn declare(mut command: Command, scope: SettingScope, words: Option<&[OsString]>) -> Command {
    for (index, &(heading, rows)) in Settings::table().iter().enumerate() {
        for row in rows {
            let is_wanted = words.is_none_or(|words| words.iter().any(|word| may_name(word, row)));
            if is_wanted && [SettingScope::Any, scope].contains(&row.scope) {
                // The first group goes with the command's own.
                command = command.arg(argument(row).help_heading((index > 0).then_some(heading)));
            }
        }
    }
    <Own as clap::Args>::augment_args(command).args_override_self(true)
}

fn letter(row: &Setting) -> Option<char> {
    LETTERS.iter().find(|(name, _)| *name == row.name).map(|&(_, letter)| letter)
}

fn may_name(word: &OsString, row: &Setting) -> bool {
    match word.as_encoded_bytes() {
        [b'-', b'-', long @ ..] => long.starts_with(row.name.as_bytes()),
        [b'-', first, ..] => letter(row) == Some(char::from(*first)),
        _ => false,
    }
}

fn argument(row: &'static Setting) -> Arg {
    let mut argument = Arg::new(row.name).long(row.name).short(letter(row)).help(row.help);
    if row.value == SettingValue::Flag {
        return argument.action(ArgAction::SetTrue);
    }
    argument = argument.value_name(row.form);
    if row.repeats {
        argument = argument.action(ArgAction::Append);
    }
    match row.name {
        "optimize" => argument = argument.overrides_with("level"),
        "debug" => argument = argument.overrides_with("debug_level"),
        "no-warning" => argument = argument.help("Turn off warnings by name; -Wno-NAME says the same"),
        "include-directory" | "link" => return argument.value_parser(value_parser!(PathBuf)),
        _ => {}
    }
    if row.choices.is_empty() {
        return argument;
    }
    let choice = |&(name, help): &(&'static str, &'static str)| match help {
        "" => PossibleValue::new(name),
        _ => PossibleValue::new(name).help(help),
    };
    argument
        .value_parser(PossibleValuesParser::new(row.choices.iter().map(choice)))
        .value_delimiter(row.repeats.then_some(','))
}

impl Request {
    /// Takes what was matched by a command that [`declare`] has made.
    pub fn new(matches: &ArgMatches) -> Result<Self, String> {
        let own = Own::from_arg_matches(matches).map_err(|error| error.to_string())?;
        let mut settings = Settings::default();
        // In the table's order, so that a rarer setting refines a flag wherever it stands.
        for row in Settings::table().iter().flat_map(|(_, rows)| *rows) {
            if !matches.ids().any(|id| id == row.name) {
                continue;
            }
            for value in matches.get_raw(row.name).into_iter().flatten() {
                match row.name {
                    // A path need not be Unicode.
                    "include-directory" => settings.include_directories.push(value.into()),
                    "link" => settings.linked.push(value.into()),
                    name => settings.set(name, &value.to_string_lossy())?,
                }
            }
        }
        match own.level.as_deref() {
            None => {}
            Some("0") => settings.set("optimize", "none")?,
            Some("s") => settings.set("optimize", "size")?,
            Some(_) => settings.set("optimize", "speed")?,
        }
        if let Some(level) = &own.debug_level {
            settings.set("debug", if level == "V" { "full" } else { "lines" })?;
        }
        Ok(Self { settings, own })
    }

    pub fn lists_dependencies(&self) -> bool {
        self.own.depfile.is_some() || self.own.show_includes
    }

    /// The job, which still lacks its input.
    pub fn into_job(self, mut products: Vec<Product>) -> Job {
        let Self { mut settings, own } = self;
        let mut targets: Vec<_> = products.iter().map(|product| product.target.clone()).collect();
        settings.prepare(&mut targets);
        for (product, target) in products.iter_mut().zip(targets) {
            product.target = target;
        }
        Job {
            linked: settings.linked,
            read: settings.read,
            include_directories: settings.include_directories,
            options: settings.write,
            products,
            depfile: own.depfile.map(|path| Depfile { destination: Some(path), targets: Vec::new() }),
            shows_includes: own.show_includes,
            warnings: settings.warnings,
            shows_notes: !own.no_notes,
            format: own.message_format,
            ..Job::default()
        }
    }
}
