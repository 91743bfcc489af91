//! The command's own options.

mod completions;
mod pipeline;
mod shared;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Parser;
use clap::error::ErrorKind;
use hachure::{SettingScope, Target};

pub use self::completions::completions;
pub use self::shared::Request;
use crate::failure::Failure;
use crate::job::{Job, Product};

const EXAMPLES: &str = "\
Examples:
  hachure lit.hlsl -o lit.spv -o lit.metal          One run, two targets, told by their extensions
  hachure sky.frag --to glsl:es300                  To standard output
  hachure blur.spv -O --to spirv:vulkan1.2 -o o.spv
  hachure check lit.hlsl                            Only report errors
  hachure pipeline a.vert a.frag --to wgsl -o out   Compile stages so that they fit each other
  hachure build                                     Build what hachure.toml lists
  hachure run sky.frag -o sky.png                   Run a shader without a GPU
  hachure verify lit.hlsl --to wgsl                 Check that a translation keeps its meaning
  hachure lsp                                       Serve an editor
  hachure completions bash                          Print a completion script

Drop-ins, also chosen by a symlink of that name:
  hachure dxc | glslang | glslc | spirv-cross | spirv-as | spirv-dis | spirv-opt  FLAGS...";

/// A shader compiler: HLSL, GLSL, WGSL and SPIR-V in; SPIR-V, DXIL, GLSL, MSL, HLSL, WGSL and reflection out.
#[derive(Parser)]
#[command(name = "hachure", version, after_help = EXAMPLES, arg_required_else_help = true)]
struct Arguments {
    /// The shader, or `-` for standard input
    input: PathBuf,
    /// spirv[:vulkan1.N|spv1.N], spvasm, listing, glsl[:vulkan|120..460|es100..es320], msl[:1.1..4.0],
    /// hlsl[:4.0..6.8], dxil[:6.0..6.8], dxilasm, wgsl, reflect, rust, c, tree or ir; one for each -o
    /// [default: by -o's extension]
    #[arg(long, value_name = "TARGET")]
    to: Vec<Target>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Vec<PathBuf>,
}

/// Compiles or checks a shader, or compiles a pipeline. Bad usage ends the process with status 2.
pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let job = job(words).unwrap_or_else(|error| error.exit());
    let format = job.format;
    job.run().map_err(|failure| format.report(&failure))
}

/// The job that a command line, without the program's name, asks for.
pub fn job(words: impl IntoIterator<Item = impl Into<OsString>>) -> Result<Job, clap::Error> {
    let mut words = command_line(words);
    let subcommand = ["check", "pipeline"]
        .into_iter()
        .find(|&name| words.get(1).is_some_and(|word| word == name));
    if subcommand.is_some() {
        words.remove(1);
    }
    if subcommand == Some("pipeline") {
        return pipeline::job(&words);
    }
    let (Arguments { input, to, output }, request) = parse(&words, SettingScope::Shader)?;
    let products = match subcommand {
        Some(_) => Vec::new(),
        None => products(to, output).map_err(misuse::<Arguments>)?,
    };
    Ok(Job { input, is_check: subcommand.is_some(), ..request.into_job(products) })
}

/// What `words` ask for, which may name no input and no product.
pub fn request(words: &[String], scope: SettingScope) -> Result<Request, String> {
    #[derive(Parser)]
    #[command(disable_help_flag = true)]
    struct Nothing {
        #[arg(long, short = 'o', aliases = ["to"])]
        output: Vec<String>,
    }
    // The parser's usage and hints are about a command line, which the user has not written.
    let first_line = |error: clap::Error| {
        let text = error.to_string();
        text.trim_start_matches("error: ").lines().next().unwrap_or_default().to_owned()
    };
    let (Nothing { output }, request) = parse(&command_line(words), scope).map_err(first_line)?;
    if !output.is_empty() || request.lists_dependencies() {
        return Err("the build chooses --to, --output and --depfile itself".into());
    }
    Ok(request)
}

/// Puts the program's name before `words`, and respells the forms of C compilers that the parser does not know.
fn command_line(words: impl IntoIterator<Item = impl Into<OsString>>) -> Vec<OsString> {
    let mut line = vec![OsString::from("hachure")];
    let mut has_ended = false;
    for word in words {
        let word: OsString = word.into();
        has_ended |= word == "--";
        line.push(match word.to_str() {
            _ if has_ended => word,
            // These take a level only when it is joined to them.
            Some(joined @ ("-Os" | "-O0" | "-gV")) => format!("{}={}", &joined[..2], &joined[2..]).into(),
            Some(text) if text.starts_with("-Wno-") => text.replacen("-Wno-", "--no-warning=", 1).into(),
            _ => word,
        });
    }
    line
}

/// The command that has the arguments `A`, and every option.
fn whole<A: Parser>(scope: SettingScope) -> clap::Command {
    shared::declare(A::command(), scope, None)
}

fn parse<A: Parser>(words: &[OsString], scope: SettingScope) -> Result<(A, Request), clap::Error> {
    // Help and the hints of an error need every option.
    let matches = shared::declare(A::command(), scope, Some(words))
        .try_get_matches_from(words)
        .or_else(|_| whole::<A>(scope).try_get_matches_from(words))?;
    Ok((A::from_arg_matches(&matches)?, Request::new(&matches).map_err(misuse::<A>)?))
}

fn misuse<A: Parser>(problem: String) -> clap::Error {
    A::command().error(ErrorKind::ValueValidation, problem)
}

/// Pairs targets with outputs, in order.
fn products(mut targets: Vec<Target>, outputs: Vec<PathBuf>) -> Result<Vec<Product>, String> {
    if targets.is_empty() {
        let by_name = |path: &PathBuf| {
            Target::from_file_name(path)
                .ok_or_else(|| format!("the extension of `{}` names no target; add --to", path.display()))
        };
        targets = outputs.iter().map(by_name).collect::<Result<_, _>>()?;
    }
    let is_binary = targets
        .iter()
        .any(|target| matches!(target, Target::Spirv(_) | Target::Dxil(_)));
    match (targets.len(), outputs.len()) {
        (0, _) => Err("say what to write, with --to or -o".into()),
        (_, 0) if is_binary && std::io::stdout().is_terminal() => {
            Err("the output is binary; add -o, or use --to spvasm or dxilasm".into())
        }
        (wanted, given) if given != 0 && given != wanted => {
            Err(format!("there are {wanted} of --to but {given} of -o; give one for each"))
        }
        _ => {
            let mut outputs = outputs.into_iter();
            Ok(targets.into_iter().map(|target| Product::new(target, outputs.next())).collect())
        }
    }
}
