//! One compilation: an input, and what to make of it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use hachure::{Diagnostic, FileIncluder, Includer, Language, Options, Quoting, ReadOptions, Shader, Target};

use crate::files::{self, Destination};
use crate::messages::Format;
use crate::{pipeline, sources};

/// Why the command ends with status 1.
pub enum Failure {
    Shader(hachure::Error),
    Other(String),
    /// The user has been told already.
    Reported,
}

impl From<hachure::Error> for Failure {
    fn from(error: hachure::Error) -> Self {
        Self::Shader(error)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Shader(error) => error.fmt(f),
            Self::Other(message) => message.fmt(f),
            Self::Reported => Ok(()),
        }
    }
}

/// Turns the target's bytes into the file's, as for a C header.
pub type Wrap = Box<dyn Fn(&[u8]) -> Vec<u8>>;

pub struct Product {
    pub target: Target,
    pub destination: Destination,
    pub wrap: Option<Wrap>,
}

impl Product {
    pub fn new(target: Target, destination: Destination) -> Self {
        Self { target, destination, wrap: None }
    }

    fn file(&self, output: hachure::Output) -> (Destination, Vec<u8>) {
        let wrapped = self.wrap.as_ref().map(|wrap| wrap(output.bytes()));
        (self.destination.clone(), wrapped.unwrap_or_else(|| output.into_bytes()))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Warnings {
    #[default]
    Shown,
    Hidden,
    Fatal,
}

pub struct Depfile {
    pub destination: Destination,
    /// What the rule is for; if empty, the products' files.
    pub targets: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Job {
    pub input: PathBuf,
    /// More GLSL files of the same stage.
    pub linked: Vec<PathBuf>,
    /// In place of the input. The destination of each product is then a folder.
    pub pipeline: Option<pipeline::Inputs>,
    pub read: ReadOptions,
    pub include_directories: Vec<PathBuf>,
    pub options: Options,
    pub products: Vec<Product>,
    pub depfile: Option<Depfile>,
    pub warnings: Warnings,
    /// Whether to pass on an output's advice.
    pub shows_notes: bool,
    pub format: Format,
}

impl Job {
    /// Defines a macro from `NAME` or `NAME=BODY`.
    pub fn define(&mut self, definition: &str) {
        let (name, body) = definition.split_once('=').unwrap_or((definition, "1"));
        self.read.defines.push((name.into(), body.into()));
    }

    /// What messages call the input.
    pub fn input_name(&self) -> String {
        if self.input == Path::new("-") {
            "<stdin>".into()
        } else {
            self.input.to_string_lossy().into_owned()
        }
    }

    /// Makes reflection list the slots of the targets that are written beside it, and of the default ones otherwise.
    pub fn reflect_own_targets(&mut self) {
        let targets = || self.products.iter().map(|product| product.target.clone());
        if targets().any(|target| matches!(target, Target::Reflection)) {
            self.options.reflected_targets = targets().chain(hachure::reflection::default_targets()).collect();
        }
    }

    /// All that an option for some target applies to.
    pub fn targets(&mut self) -> impl Iterator<Item = &mut Target> {
        self.products
            .iter_mut()
            .map(|product| &mut product.target)
            .chain(&mut self.options.reflected_targets)
    }

    /// The input with its includes read and its macros expanded.
    pub fn preprocess(&self) -> Result<String, Failure> {
        self.preprocess_source(&files::read(&self.input)?)
    }

    /// The same for a `source` that stands in for the input.
    pub fn preprocess_source(&self, source: &[u8]) -> Result<String, Failure> {
        let is_hlsl = self.read.language == Some(Language::Hlsl);
        let run = if is_hlsl { hachure::hlsl::preprocess } else { hachure::glsl::preprocess };
        let mut includer = Noting { files: FileIncluder::new(&self.include_directories), note: &mut |_, _| {} };
        Ok(run(&self.input_name(), source, &self.read, &mut includer)?)
    }

    /// Writes all the products, or none.
    pub fn run(self) -> Result<(), Failure> {
        let folders = self.products.iter().filter_map(|product| product.destination.clone());
        let folders: Vec<PathBuf> = if self.pipeline.is_some() { folders.collect() } else { Vec::new() };
        let outputs = self.compile()?;
        for folder in folders {
            std::fs::create_dir_all(&folder).map_err(|error| format!("cannot make `{}`: {error}", folder.display()))?;
        }
        files::write_all(&outputs)
    }

    pub fn compile(self) -> Result<Vec<(Destination, Vec<u8>)>, Failure> {
        self.compile_noting(&mut |_, _| {})
    }

    /// Reads the input, and tells of its warnings.
    pub fn read_shader(&mut self, note: &mut dyn FnMut(&Path, &[u8])) -> Result<(Shader, FileIncluder), Failure> {
        self.read.keep_tree |= self.products.iter().any(|product| matches!(product.target, Target::Tree));
        let source = files::read(&self.input)?;
        note(&self.input, &source);
        for path in &self.linked {
            let bytes = files::read(path).inspect(|bytes| note(path, bytes))?;
            self.read.glsl.linked_files.push((path.to_string_lossy().into_owned(), bytes));
        }
        let mut includer = Noting { files: FileIncluder::new(&self.include_directories), note };
        let shader = Shader::read_with_includes(&self.input_name(), &source, &self.read, &mut includer)?;
        self.warn(shader.warnings())?;
        Ok((shader, includer.files))
    }

    pub fn warn(&self, warnings: &[Diagnostic]) -> Result<(), Failure> {
        if warnings.is_empty() || self.warnings == Warnings::Hidden {
            return Ok(());
        }
        self.format.diagnostics(warnings);
        if self.warnings == Warnings::Fatal {
            return Err(String::from("warnings count as errors").into());
        }
        Ok(())
    }

    fn tell_of(&self, output: &hachure::Output) -> Result<(), Failure> {
        // A build would give the same advice for each of its shaders.
        static HAS_NOTED: AtomicBool = AtomicBool::new(false);
        if self.shows_notes && !output.notes().is_empty() && !HAS_NOTED.swap(true, Ordering::Relaxed) {
            self.format.diagnostics(output.notes());
        }
        self.warn(output.warnings())
    }

    /// Like [`Self::compile`], and shows `note` each file that is read.
    pub fn compile_noting(
        mut self,
        note: &mut dyn FnMut(&Path, &[u8]),
    ) -> Result<Vec<(Destination, Vec<u8>)>, Failure> {
        if let Some(inputs) = self.pipeline.take() {
            return pipeline::compile(self, inputs, note);
        }
        let (shader, includer) = self.read_shader(note)?;
        let mut outputs = Vec::new();
        if let Some((last, others)) = self.products.split_last() {
            for product in others {
                let output = shader.write(&product.target, &self.options)?;
                self.tell_of(&output)?;
                outputs.push(product.file(output));
            }
            let output = shader.into_output(&last.target, &self.options)?;
            self.tell_of(&output)?;
            outputs.push(last.file(output));
        }
        let named = [&self.input].into_iter().chain(&self.linked).map(PathBuf::as_path);
        self.add_depfile(&mut outputs, named.chain(includer.files_read()))?;
        Ok(outputs)
    }

    /// Adds the depfile to `outputs`, if one is asked for.
    pub fn add_depfile<'a>(
        &self,
        outputs: &mut Vec<(Destination, Vec<u8>)>,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<(), Failure> {
        let Some(depfile) = &self.depfile else { return Ok(()) };
        let mut targets: Vec<&Path> = depfile.targets.iter().map(PathBuf::as_path).collect();
        if targets.is_empty() {
            targets.extend(outputs.iter().filter_map(|(destination, _)| destination.as_deref()));
        }
        let inputs: Vec<&Path> = inputs.filter(|&it| it != "-").collect();
        let rule = files::dependency_rule(&targets, &inputs)?;
        outputs.push((depfile.destination.clone(), rule.into()));
        Ok(())
    }
}

/// Shows `note` each file that is included.
struct Noting<'a> {
    files: FileIncluder,
    note: &'a mut dyn FnMut(&Path, &[u8]),
}

impl Includer for Noting<'_> {
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>> {
        let found = self.files.include(name, from, quoting)?;
        if let Some((path, bytes)) = &found {
            sources::note(Path::new(path));
            (self.note)(Path::new(path), bytes);
        }
        Ok(found)
    }
}
