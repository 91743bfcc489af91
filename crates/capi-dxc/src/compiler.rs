//! The compiler, through its present interface and its older ones.

use std::path::Path;
use std::sync::LazyLock;

use drop_in::dxc::{Action, Arguments, Extras, Outputs, Source, VERSION};
use hachure::{Error, Language, Options, ReadOptions, Shader, Target};

use crate::arguments::{self, Array, Define};
use crate::blob::{self, AnyBlob, Buffer};
use crate::com::{self, Fault, Guid, Interface, Out, Owned, Result, Status, This, give, guard, interface};
use crate::includes::{AnyHandler, Handled};
use crate::result::{Kind, Outcome, Output};
use crate::wide::{self, WideChar, WideText};

/// `IDxcCompiler3`.
const PRESENT: Interface<Compiler> =
    interface!(Compiler, [0x228b4687_5a6a_4730_900c_9702b2203f54], [compile, disassemble]);

/// `IDxcCompiler` and `IDxcCompiler2`.
const OLDER: Interface<Compiler> = interface!(
    Compiler,
    [0x8c210bf3_011f_4422_8d70_6f9acb8db617, 0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37],
    [compile_blob, preprocess_blob, disassemble_blob, compile_with_debug]
);

/// `IDxcVersionInfo`.
const VERSION_INFO: Interface<Compiler> =
    interface!(Compiler, [0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e], [get_version, get_flags]);

/// What DXC calls a source that has no name.
const NAMELESS: &str = "hlsl.hlsl";

/// Engines make an instance for each shader or thread, as DXC advises, so all instances keep their headers in one place.
static SHARED: LazyLock<hachure::Compiler> = LazyLock::new(|| hachure::Compiler::with_memory(256 << 20));

struct Compiler;

pub fn create() -> Owned {
    com::create(Compiler, &[PRESENT, OLDER, VERSION_INFO])
}

impl Compiler {
    /// Without a `name`, that of the source is among the `words`.
    fn run(&self, bytes: &[u8], name: Option<String>, words: Vec<String>, handler: Option<AnyHandler>) -> Outcome {
        let arguments = match Arguments::parse(words, is_path).and_then(without_command_flags) {
            Ok(arguments) => arguments,
            Err(message) => return Outcome::refusal(Fault::INVALID_ARGUMENT, message),
        };
        let name = name
            .as_deref()
            .or(arguments.inputs.last().map(String::as_str))
            .unwrap_or(NAMELESS);
        let source = Source { name, bytes, files: &mut Handled::new(handler), compiler: Some(&SHARED) };
        if arguments.action == Action::Preprocess {
            preprocessed(&arguments, arguments.preprocess(source))
        } else {
            compiled(
                &arguments,
                arguments.compile(source, Extras { listing: false, reflection: true, database: true }),
            )
        }
    }
}

/// The name of a source need not be that of a file.
fn is_path(word: &str) -> bool {
    let may_hold_path = ["/D", "/I", "/F"].iter().any(|flag| word.starts_with(flag));
    !may_hold_path && word[1..].contains(['/', '.']) || Path::new(word).is_file()
}

/// As in DXC, some flags are the command's alone.
fn without_command_flags(arguments: Arguments) -> std::result::Result<Arguments, String> {
    let flags = [
        ("help", arguments.action == Action::Help),
        ("version", arguments.action == Action::Version),
        ("M", arguments.action == Action::ListIncludes),
        ("MD", arguments.wants_dependencies),
        ("Fh", arguments.files.header.is_some()),
        ("Fc", arguments.files.listing.is_some()),
    ];
    match flags.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => Err(format!("the flag -{flag} is not supported in the library")),
        None => Ok(arguments),
    }
}

/// Callers count on a result, if an empty one, after a failure too.
fn failed(arguments: &Arguments, primary: Kind, error: &Error) -> Outcome {
    let mut outcome = Outcome::new(Err(Fault::FAILED), primary, &error.diagnostics, arguments.files.messages.clone());
    outcome.add(primary, blob::copy(&[], 0), None);
    outcome
}

fn preprocessed(arguments: &Arguments, text: std::result::Result<String, Error>) -> Outcome {
    let text = match text {
        Ok(text) => text,
        Err(error) => return failed(arguments, Kind::PREPROCESSED, &error),
    };
    let mut outcome = Outcome::new(Ok(()), Kind::PREPROCESSED, &[], arguments.files.messages.clone());
    outcome.add(
        Kind::PREPROCESSED,
        blob::narrow_text(text.as_bytes()),
        arguments.files.preprocessed.clone(),
    );
    outcome
}

fn compiled(arguments: &Arguments, outputs: std::result::Result<Outputs, Error>) -> Outcome {
    let outputs = match outputs {
        Ok(outputs) => outputs,
        Err(error) => return failed(arguments, Kind::OBJECT, &error),
    };
    let files = &arguments.files;
    let mut outcome = Outcome::new(Ok(()), Kind::OBJECT, &outputs.warnings, files.messages.clone());
    for (kind, bytes, name) in [
        (Kind::OBJECT, Some(outputs.object), &files.object),
        (Kind::HASH, outputs.hash, &files.hash),
        (Kind::REFLECTION, outputs.reflection, &files.reflection),
        (Kind::ROOT_SIGNATURE, outputs.root_signature, &files.root_signature),
    ] {
        if let Some(bytes) = bytes {
            outcome.add(kind, blob::copy(&bytes, 0), name.clone());
        }
    }
    if let Some(database) = outputs.database {
        outcome.add(Kind::DATABASE, blob::copy(&database.bytes, 0), Some(database.name));
    }
    outcome
}

/// Of SPIR-V. We do not read DXIL.
fn listing(object: &[u8]) -> Result<Owned> {
    if object.starts_with(b"DXBC") {
        return Err(Fault::NOT_IMPLEMENTED);
    }
    let mut read = ReadOptions::default();
    read.language = Some(Language::Spirv);
    let text = Shader::read("module.spv", object, &read)
        .and_then(|shader| shader.into_output(&Target::SpirvAssembly(None), &Options::default()));
    Ok(blob::narrow_text(text.map_err(|_| Fault::INVALID_ARGUMENT)?.bytes()))
}

extern "system" fn compile(
    this: This<Compiler>,
    source: Option<&Buffer>,
    words: Array<WideText>,
    word_count: u32,
    handler: Option<AnyHandler>,
    interface: Option<&Guid>,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || {
        let text = source.ok_or(Fault::INVALID_ARGUMENT)?.text()?;
        this.run(&text, None, words.words(word_count)?, handler)
            .into_object()
            .query(interface)
    })
}

extern "system" fn disassemble(
    _: This<Compiler>,
    object: Option<&Buffer>,
    interface: Option<&Guid>,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || {
        let text = listing(object.ok_or(Fault::INVALID_ARGUMENT)?.bytes()?)?;
        let mut outcome = Outcome::new(Ok(()), Kind::DISASSEMBLY, &[], None);
        outcome.add(Kind::DISASSEMBLY, text, None);
        outcome.into_object().query(interface)
    })
}

extern "system" fn compile_blob(
    this: This<Compiler>,
    source: Option<AnyBlob>,
    name: WideText,
    entry: WideText,
    profile: WideText,
    words: Array<WideText>,
    word_count: u32,
    defines: Array<Define>,
    define_count: u32,
    handler: Option<AnyHandler>,
    out: Out<Option<Owned>>,
) -> Status {
    let (no_name, no_database) = (Out::NOWHERE, Out::NOWHERE);
    compile_with_debug(
        this,
        source,
        name,
        entry,
        profile,
        words,
        word_count,
        defines,
        define_count,
        handler,
        out,
        no_name,
        no_database,
    )
}

extern "system" fn preprocess_blob(
    this: This<Compiler>,
    source: Option<AnyBlob>,
    name: WideText,
    words: Array<WideText>,
    word_count: u32,
    defines: Array<Define>,
    define_count: u32,
    handler: Option<AnyHandler>,
    out: Out<Option<Owned>>,
) -> Status {
    give(out, || {
        let words = [vec!["-P".into()], words.words(word_count)?, defines.words(define_count)?];
        let text = source.ok_or(Fault::INVALID_ARGUMENT)?.text()?;
        Ok(this.run(&text, name.optional()?, words.concat(), handler).into_object())
    })
}

extern "system" fn disassemble_blob(_: This<Compiler>, object: Option<AnyBlob>, out: Out<Option<Owned>>) -> Status {
    give(out, || listing(object.ok_or(Fault::INVALID_ARGUMENT)?.bytes()?))
}

/// Only DXIL under `-Zi` has a database.
extern "system" fn compile_with_debug(
    this: This<Compiler>,
    source: Option<AnyBlob>,
    name: WideText,
    entry: WideText,
    profile: WideText,
    words: Array<WideText>,
    word_count: u32,
    defines: Array<Define>,
    define_count: u32,
    handler: Option<AnyHandler>,
    out: Out<Option<Owned>>,
    database_name: Out<*mut WideChar>,
    database: Out<Option<Owned>>,
) -> Status {
    database_name.offer(std::ptr::null_mut());
    database.offer(None);
    give(out, || {
        let words = [arguments::selection(entry, profile)?, words.words(word_count)?, defines.words(define_count)?];
        let text = source.ok_or(Fault::INVALID_ARGUMENT)?.text()?;
        let outcome = this.run(&text, name.optional()?, words.concat(), handler);
        if let Some(Output { blob, name: Some(name), .. }) = outcome.find(Kind::DATABASE) {
            database.offer(Some(blob.keep()));
            if database_name.is_wanted() {
                database_name.offer(wide::for_caller_to_free(name));
            }
        }
        Ok(outcome.into_object())
    })
}

extern "system" fn get_version(_: This<Compiler>, major: Out<u32>, minor: Out<u32>) -> Status {
    guard(|| {
        major.set(VERSION.0)?;
        minor.set(VERSION.1)
    })
}

extern "system" fn get_flags(_: This<Compiler>, flags: Out<u32>) -> Status {
    flags.set(0).into()
}
