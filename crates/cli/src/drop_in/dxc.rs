//! `dxc`: the files around what [`drop_in::dxc`] does.

use std::path::{Path, PathBuf};

use drop_in::dxc::{Action, Arguments, Extras, Outputs, Source, VERSION, is_directory};
use hachure::{Diagnostic, FileIncluder};

use super::header;
use crate::failure::Failure;
use crate::files::{self, Files};
use crate::messages::{self, Format};
use crate::{depfile, sources};

const HELP: &str = "\
Usage: dxc [-spirv] -T PROFILE [-E ENTRY] [FLAGS...] INPUT [-Fo OUTPUT]

Compiles HLSL to DXIL, or to SPIR-V, with the flags of DXC. They are listed in docs/moving/dxc.md.
";

pub fn run(words: Vec<String>) -> Result<(), Failure> {
    let mut arguments = Arguments::parse(with_response_files(words)?, is_path)?;
    match arguments.action {
        Action::Help => return super::print(HELP),
        Action::Version => return super::print(version()),
        _ => {}
    }
    let input = take_input(&mut arguments)?;
    let outcome = make(&arguments, &input);
    let Some(path) = arguments.files.messages else {
        let (made, warnings) = outcome?;
        Format::Text.diagnostics(&warnings);
        return files::write_all(&made);
    };
    let lines = |diagnostics: &[Diagnostic]| diagnostics.iter().map(|it| format!("{it}\n")).collect::<String>().into();
    match outcome {
        Ok((mut made, warnings)) => {
            made.push((Some(path.into()), lines(&warnings)));
            files::write_all(&made)
        }
        Err(Failure::Shader(error)) => {
            files::write_all(&[(Some(path.into()), lines(&error.diagnostics))])?;
            Err(Failure::Reported)
        }
        Err(other) => Err(other),
    }
}

/// In the form of DXC's, from which scripts take the first two numbers.
fn version() -> String {
    use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
    let (major, minor) = VERSION;
    format!(
        "{DLL_PREFIX}dxcompiler{DLL_SUFFIX}: {major}.{minor}(hachure;{})\n",
        env!("CARGO_PKG_VERSION")
    )
}

/// A word that starts with a slash is a path if there is such a file, or such a directory to put one in.
fn is_path(word: &str) -> bool {
    let path = Path::new(word);
    path.parent()
        .is_some_and(|parent| parent.is_dir() && (parent != "/" || path.exists()))
}

fn with_response_files(arguments: Vec<String>) -> Result<Vec<String>, Failure> {
    let mut words = Vec::new();
    for argument in arguments {
        match argument.strip_prefix('@') {
            Some(path) => words.extend(split_words(&String::from_utf8_lossy(&files::read(path.as_ref())?))),
            None => words.push(argument),
        }
    }
    Ok(words)
}

/// The words of a response file, which quotes may hold together. A line that starts with `#` is a comment.
fn split_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.trim_start_matches('\u{feff}').lines() {
        if line.trim_start().starts_with('#') {
            continue;
        }
        let mut is_quoted = false;
        let is_gap = |character: char| {
            is_quoted ^= character == '"';
            character.is_whitespace() && !is_quoted
        };
        for word in line.split(is_gap).filter(|word| !word.is_empty()) {
            words.push(word.replace('"', ""));
        }
    }
    words
}

fn take_input(arguments: &mut Arguments) -> Result<PathBuf, Failure> {
    let inputs = &mut arguments.inputs;
    // The older spelling of `-P -Fi OUTPUT` is `-P OUTPUT`.
    if arguments.action == Action::Preprocess && inputs.len() == 2 {
        let output = if Path::new(&inputs[1]).exists() { 0 } else { 1 };
        arguments.files.preprocessed = Some(inputs.remove(output));
    }
    // As in DXC, the last input counts.
    let input = inputs.pop().ok_or_else(|| String::from("name an input file"))?;
    for ignored in inputs {
        messages::write(&format!("hachure: warning: `{ignored}` is ignored\n"));
    }
    Ok(input.into())
}

/// All that is to be written, and the warnings.
fn make(arguments: &Arguments, input: &Path) -> Result<(Files, Vec<Diagnostic>), Failure> {
    let named = &arguments.files;
    let name = if input == "-" { "<stdin>".into() } else { input.to_string_lossy() };
    let mut includer = FileIncluder::new([""]);
    let source = Source { name: &name, bytes: &files::read(input)?, files: &mut includer, compiler: None };
    let made = match arguments.action {
        Action::Compile => compile(arguments, source),
        Action::Preprocess => arguments.preprocess(source).map_err(Failure::from).map(|text| {
            let path = named
                .preprocessed
                .as_ref()
                .map_or_else(|| input.with_extension("i"), PathBuf::from);
            (vec![(Some(path), text.into())], Vec::new())
        }),
        _ => arguments.preprocess(source).map(|_| Default::default()).map_err(Failure::from),
    };
    let mut read = includer.files_read();
    for path in &read {
        sources::note(path);
    }
    let (mut made, warnings) = made?;
    if arguments.wants_dependencies || arguments.action == Action::ListIncludes {
        if input != "-" {
            read.insert(0, input);
        }
        let beside_input = arguments.wants_dependencies.then(|| input.with_extension("d"));
        let rule = depfile::rule(&[named.object.as_ref().map_or(input, Path::new)], &read)?;
        made.push((named.dependencies.as_ref().map(PathBuf::from).or(beside_input), rule.into()));
    }
    Ok((made, warnings))
}

fn compile(arguments: &Arguments, source: Source<'_>) -> Result<(Files, Vec<Diagnostic>), Failure> {
    let named = &arguments.files;
    let listing = named.listing.is_some() || named.object.is_none() && named.header.is_none();
    if listing && let Some(flag) = &arguments.listing_style {
        return Err(format!("the flag -{flag} is not supported in a listing").into());
    }
    let extras = Extras { listing, reflection: named.reflection.is_some(), database: named.database.is_some() };
    let Outputs { object, listing, reflection, root_signature, hash, database, warnings } =
        arguments.compile(source, extras)?;
    let database_path = match (&named.database, &database) {
        (Some(path), Some(database)) if is_directory(path) => Some(format!("{path}{}", database.name)),
        (path, _) => path.clone(),
    };

    let mut made = Files::new();
    made.extend(listing.map(|text| (named.listing.as_ref().map(PathBuf::from), text)));
    if let Some(path) = &named.header {
        let variable = arguments.variable.clone().unwrap_or_else(|| format!("g_{}", arguments.entry()));
        made.push((Some(path.into()), header::byte_array(variable)?(&object)));
    }
    for (path, bytes, what) in [
        (&named.object, Some(object), "code"),
        (&named.reflection, reflection, "reflection"),
        (&named.root_signature, root_signature, "root signature"),
        (&named.hash, hash, "hash"),
        (&database_path, database.map(|it| it.bytes), "debug database"),
    ] {
        if let Some(path) = path {
            made.push((Some(path.into()), bytes.ok_or_else(|| format!("the shader has no {what} for `{path}`"))?));
        }
    }
    Ok((made, warnings))
}
