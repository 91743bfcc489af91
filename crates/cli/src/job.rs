//! One compilation: an input, and what to make of it.

use std::path::{Path, PathBuf};

use hachure::{Compiler, Diagnostic, Language, Options, ReadOptions, Severity, Shader, Target, WarningFilter};

use crate::failure::Failure;
use crate::files::{self, Destination, Files};
use crate::host::{Direct, Host};
use crate::messages::Format;
use crate::{depfile, pipeline};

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
        let bytes = match &self.wrap {
            Some(wrap) => wrap(output.bytes()),
            None => output.into_bytes(),
        };
        (self.destination.clone(), bytes)
    }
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
    /// For a job that reads several shaders, or is one of several.
    pub compiler: Option<Compiler>,
    pub options: Options,
    pub products: Vec<Product>,
    /// Whether the input is only checked, and so may be a header.
    pub is_check: bool,
    pub depfile: Option<Depfile>,
    /// Whether to print the files that were read, as MSVC does.
    pub shows_includes: bool,
    pub warnings: WarningFilter,
    /// Whether to pass on an output's advice.
    pub shows_notes: bool,
    pub format: Format,
}

impl Job {
    /// What messages call the input.
    pub fn input_name(&self) -> String {
        if self.input == Path::new("-") {
            "<stdin>".into()
        } else {
            self.input.to_string_lossy().into_owned()
        }
    }

    /// The input with its includes read and its macros expanded.
    pub fn preprocess(&self) -> Result<String, Failure> {
        let source = files::read(&self.input)?;
        let is_hlsl = self.read.language == Some(Language::Hlsl);
        let run = if is_hlsl { hachure::hlsl::preprocess } else { hachure::glsl::preprocess };
        Ok(run(&self.input_name(), &source, &self.read, &mut Direct::new(self))?)
    }

    /// Writes all the products, or none.
    pub fn run(self) -> Result<(), Failure> {
        let mut folders = Vec::new();
        if self.pipeline.is_some() {
            folders.extend(self.products.iter().filter_map(|product| product.destination.clone()));
        }
        let outputs = self.compile()?;
        for folder in folders {
            std::fs::create_dir_all(&folder).map_err(|error| format!("cannot make `{}`: {error}", folder.display()))?;
        }
        files::write_all(&outputs)
    }

    pub fn compile(self) -> Result<Files, Failure> {
        let host = &mut Direct::new(&self);
        self.compile_in(host)
    }

    /// Like [`Self::compile`], where the `host` finds the files and takes the warnings.
    pub fn compile_in(mut self, host: &mut dyn Host) -> Result<Files, Failure> {
        let compiled = match self.pipeline.take() {
            Some(inputs) => pipeline::compile(&mut self, inputs, host),
            None if self.is_check => self.check(host).map(|()| Vec::new()),
            None => self.compile_shader(host),
        };
        let mut outputs = compiled.map_err(|failure| self.without_hidden_warnings(failure))?;
        self.add_dependencies(&mut outputs, host)?;
        Ok(outputs)
    }

    /// Reads the input, and tells of its warnings.
    pub fn read_shader(&mut self) -> Result<Shader, Failure> {
        let host = &mut Direct::new(self);
        self.read_shader_in(host)
            .map_err(|failure| self.without_hidden_warnings(failure))
    }

    pub fn read_shader_in(&mut self, host: &mut dyn Host) -> Result<Shader, Failure> {
        self.read.keep_tree |= self.products.iter().any(|product| matches!(product.target, Target::Tree));
        let source = self.read_files(host)?;
        self.read_source(&source, host)
    }

    /// Gives the bytes of the input, and puts those of the linked files into the options.
    fn read_files(&mut self, host: &mut dyn Host) -> Result<Vec<u8>, Failure> {
        let source = host.read(&self.input)?;
        for path in &self.linked {
            let file = (path.to_string_lossy().into_owned(), host.read(path)?);
            self.read.glsl.linked_files.push(file);
        }
        Ok(source)
    }

    fn read_source(&self, source: &[u8], host: &mut dyn Host) -> Result<Shader, Failure> {
        let shader = match &self.compiler {
            Some(compiler) => compiler.read(&self.input_name(), source, &self.read, host)?,
            None => Shader::read_with_includes(&self.input_name(), source, &self.read, host)?,
        };
        self.warn(shader.warnings(), host)?;
        Ok(shader)
    }

    /// Tells just what an editor would be told.
    fn check(&mut self, host: &mut dyn Host) -> Result<(), Failure> {
        let (name, source) = (self.input_name(), self.read_files(host)?);
        let language = self.read.language.or_else(|| Language::detect(&name, &source));
        if !matches!(language, Some(Language::Hlsl | Language::Glsl | Language::Wgsl)) {
            return self.read_source(&source, host).map(drop);
        }
        let analysis = Compiler::new().analyze(&name, &source, &self.read, host);
        let diagnostics: Vec<Diagnostic> = analysis.problems().iter().map(|it| it.diagnostic.clone()).collect();
        if diagnostics.iter().any(|it| it.severity == Severity::Error) {
            return Err(Failure::Shader(diagnostics.into()));
        }
        self.warn(&diagnostics, host)
    }

    fn compile_shader(&mut self, host: &mut dyn Host) -> Result<Files, Failure> {
        let shader = self.read_shader_in(host)?;
        let mut outputs = Vec::new();
        if let Some((last, others)) = self.products.split_last() {
            for product in others {
                let output = shader.write(&product.target, &self.options)?;
                self.tell_of(&output, host)?;
                outputs.push(product.file(output));
            }
            let output = shader.into_output(&last.target, &self.options)?;
            self.tell_of(&output, host)?;
            outputs.push(last.file(output));
        }
        Ok(outputs)
    }

    pub fn warn(&self, warnings: &[Diagnostic], host: &mut dyn Host) -> Result<(), Failure> {
        if !warnings.is_empty() {
            host.tell(&self.warnings.sift(warnings)?);
        }
        Ok(())
    }

    fn without_hidden_warnings(&self, mut failure: Failure) -> Failure {
        if let Failure::Shader(error) = &mut failure {
            error.diagnostics.retain(|it| self.warnings.shows(it));
        }
        failure
    }

    fn tell_of(&self, output: &hachure::Output, host: &mut dyn Host) -> Result<(), Failure> {
        if self.shows_notes {
            host.tell(output.notes());
        }
        self.warn(output.warnings(), host)
    }

    /// Adds to `outputs` the lists of the files that were read, if any is asked for.
    fn add_dependencies(&self, outputs: &mut Files, host: &dyn Host) -> Result<(), Failure> {
        if let Some(depfile) = &self.depfile {
            let mut targets: Vec<&Path> = depfile.targets.iter().map(PathBuf::as_path).collect();
            if targets.is_empty() {
                targets.extend(outputs.iter().filter_map(|(destination, _)| destination.as_deref()));
            }
            let rule = depfile::rule(&targets, &host.files_read())?;
            outputs.push((depfile.destination.clone(), rule.into()));
        }
        if self.shows_includes {
            outputs.push((None, depfile::notes(&host.files_read())?.into()));
        }
        Ok(())
    }
}
