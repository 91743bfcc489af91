//! One compilation: an input, and what to make of it.

use std::io::Write;
use std::path::{Path, PathBuf};

use hachure::{FileIncluder, Options, ReadOptions, Shader, Target};

use crate::files::{self, Destination};

/// Why the command ends with status 1.
pub enum Failure {
    Shader(hachure::Error),
    Other(String),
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
            Self::Other(message) => write!(f, "hachure: error: {message}"),
        }
    }
}

/// Writes a message to standard error in one piece, so that parallel builds do not mix theirs.
pub fn report(message: &dyn std::fmt::Display) {
    // If standard error is closed there is nobody left to tell.
    let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub struct Product {
    pub target: Target,
    pub destination: Destination,
    /// Turns the target's bytes into the file's, as for a C header.
    pub wrap: Option<Box<dyn Fn(&[u8]) -> Vec<u8>>>,
}

impl Product {
    pub fn new(target: Target, destination: Destination) -> Self {
        Self { target, destination, wrap: None }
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
    pub read: ReadOptions,
    pub include_directories: Vec<PathBuf>,
    pub options: Options,
    pub products: Vec<Product>,
    pub depfile: Option<Depfile>,
    pub warnings: Warnings,
}

impl Job {
    /// Defines a macro from `NAME` or `NAME=BODY`.
    pub fn define(&mut self, definition: &str) {
        let (name, body) = definition.split_once('=').unwrap_or((definition, "1"));
        self.read.defines.push((name.into(), body.into()));
    }

    /// What messages call the input.
    pub fn input_name(&self) -> String {
        if self.input == Path::new("-") { "<stdin>".into() } else { self.input.to_string_lossy().into_owned() }
    }

    /// Writes all the products, or none.
    pub fn run(self) -> Result<(), Failure> {
        files::write_all(&self.compile()?)
    }

    pub fn compile(mut self) -> Result<Vec<(Destination, Vec<u8>)>, Failure> {
        self.read.keep_tree |= self.products.iter().any(|product| matches!(product.target, Target::Tree));
        let mut includer = FileIncluder::new(&self.include_directories);
        let shader =
            Shader::read_with_includes(&self.input_name(), &files::read(&self.input)?, &self.read, &mut includer)?;
        shader.warnings().iter().filter(|_| self.warnings != Warnings::Hidden).for_each(|warning| report(warning));
        if self.warnings == Warnings::Fatal && !shader.warnings().is_empty() {
            return Err(String::from("warnings count as errors").into());
        }
        let mut outputs = Vec::new();
        for Product { target, destination, wrap } in &self.products {
            let bytes = shader.write(target, &self.options)?.into_bytes();
            outputs.push((destination.clone(), wrap.as_ref().map(|wrap| wrap(&bytes)).unwrap_or(bytes)));
        }
        if let Some(depfile) = &self.depfile {
            let mut targets: Vec<&Path> = depfile.targets.iter().map(PathBuf::as_path).collect();
            if targets.is_empty() {
                targets.extend(self.products.iter().filter_map(|product| product.destination.as_deref()));
            }
            let inputs: Vec<&Path> =
                [self.input.as_path()].into_iter().filter(|&it| it != "-").chain(includer.files_read()).collect();
            outputs.push((depfile.destination.clone(), files::dependency_rule(&targets, &inputs)?.into()));
        }
        Ok(outputs)
    }
}
