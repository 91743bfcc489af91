//! `shaderc_compiler_t`, and what it compiles.

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use drop_in::glslang::{Settled, declared_stage};
use hachure::{Diagnostic, Language, Severity, Target};

use crate::include::Includes;
use crate::kinds::Kind;
use crate::options::Options;
use crate::result::{Outcome, Status};
use crate::{bytes, text};

#[derive(Default)]
pub struct Compiler(hachure::Compiler);

/// Each of the first two has a `shaderc_shader_kind`.
#[derive(Clone, Copy)]
enum Goal {
    Binary(c_int),
    Assembly(c_int),
    Preprocessed,
    /// The source is SPIR-V assembly.
    Assembled,
}

struct Request<'a> {
    compiler: &'a Compiler,
    source: &'a [u8],
    name: &'a str,
    entry: &'a str,
    goal: Goal,
}

type Failure = (Status, Vec<Diagnostic>);

impl Request<'_> {
    fn answer(&self, options: Option<&Options>) -> Box<Outcome> {
        let defaults = std::cell::LazyCell::new(Options::default);
        let options = options.unwrap_or_else(|| &defaults);
        let attempt = catch_unwind(AssertUnwindSafe(|| self.compile(options)));
        let attempt = attempt
            .unwrap_or_else(|_| Err(self.failure(Status::InternalError, "internal error: the compiler panicked")));
        let (mut status, mut output, mut diagnostics) = match attempt {
            Ok((output, warnings)) => (Status::Success, output, warnings),
            Err((status, diagnostics)) => (status, Vec::new(), diagnostics),
        };
        diagnostics.retain(|it| it.severity == Severity::Error || !options.hides_warnings);
        if options.warnings_are_errors {
            for diagnostic in &mut diagnostics {
                diagnostic.severity = Severity::Error;
            }
            if status == Status::Success && !diagnostics.is_empty() {
                (status, output) = (Status::CompilationError, Vec::new());
            }
        }
        Box::new(Outcome::new(status, &output, &diagnostics))
    }

    fn failure(&self, status: Status, message: impl Into<String>) -> Failure {
        (status, vec![Diagnostic::error(self.name, message)])
    }

    fn settle(&self, options: &Options) -> Result<Settled, Failure> {
        if let Some(mistake) = &options.mistake {
            return Err(self.failure(Status::ConfigurationError, mistake));
        }
        let (language, kind) = match self.goal {
            Goal::Binary(kind) | Goal::Assembly(kind) => (options.language, Kind::numbered(kind)),
            Goal::Preprocessed => (options.language, Some(Kind::Inferred)),
            Goal::Assembled => (Language::SpirvAssembly, Some(Kind::Inferred)),
        };
        let stage = match kind {
            Some(Kind::Forced(stage)) => Some(stage),
            Some(kind) => declared_stage(self.source).or(kind.stage()),
            None => None,
        };
        if stage.is_none() && matches!(self.goal, Goal::Binary(_) | Goal::Assembly(_)) {
            // The status says it all, and callers compare the message with an empty one.
            return Err((Status::InvalidStage, Vec::new()));
        }
        let mut settled = options
            .shared
            .settle(language, stage)
            .map_err(|it| self.failure(Status::ConfigurationError, it))?;
        settled.read.glsl.glslang.forces_stage = matches!(kind, Some(Kind::Forced(_)));
        if language == Language::Hlsl && !self.entry.is_empty() {
            settled.read.entry = Some(self.entry.into());
        }
        Ok(settled)
    }

    /// The output and the warnings.
    fn compile(&self, options: &Options) -> Result<(Vec<u8>, Vec<Diagnostic>), Failure> {
        let Settled { read, write, environment } = self.settle(options)?;
        let includes = &mut Includes::new(options.callbacks);
        let status = if matches!(self.goal, Goal::Assembled) {
            Status::InvalidAssembly
        } else {
            Status::CompilationError
        };
        let refusal = |error: hachure::Error| (status, error.diagnostics);
        let target = match self.goal {
            Goal::Binary(_) | Goal::Assembled => Target::Spirv(environment),
            Goal::Assembly(_) => Target::SpirvAssembly(environment),
            Goal::Preprocessed => {
                let is_hlsl = options.language == Language::Hlsl;
                let preprocess = if is_hlsl { hachure::hlsl::preprocess } else { hachure::glsl::preprocess };
                return Ok((preprocess(self.name, self.source, &read, includes).map_err(refusal)?.into(), Vec::new()));
            }
        };
        let shader = self.compiler.0.read(self.name, self.source, &read, includes).map_err(refusal)?;
        let mut warnings = shader.warnings().to_vec();
        let output = shader.into_output(&target, &write).map_err(refusal)?;
        warnings.extend_from_slice(output.warnings());
        // It bounds the ids of the optimiser.
        let is_bounded = matches!(self.goal, Goal::Binary(_)) && write.optimization != hachure::Optimization::None;
        if is_bounded && output.words()[3] > options.max_id_bound {
            return Err(self.failure(Status::TransformationError, "the module needs more ids than the bound allows"));
        }
        Ok((output.into_bytes(), warnings))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> Box<Compiler> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_release(_: Option<Box<Compiler>>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_spv(
    compiler: &Compiler,
    source: *const c_char,
    length: usize,
    kind: c_int,
    name: *const c_char,
    entry: *const c_char,
    options: Option<&Options>,
) -> Box<Outcome> {
    let (source, name, entry) = unsafe { (bytes(source, length), text(name), text(entry)) };
    Request { compiler, source, name: &name, entry: &entry, goal: Goal::Binary(kind) }.answer(options)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_spv_assembly(
    compiler: &Compiler,
    source: *const c_char,
    length: usize,
    kind: c_int,
    name: *const c_char,
    entry: *const c_char,
    options: Option<&Options>,
) -> Box<Outcome> {
    let (source, name, entry) = unsafe { (bytes(source, length), text(name), text(entry)) };
    Request { compiler, source, name: &name, entry: &entry, goal: Goal::Assembly(kind) }.answer(options)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_preprocessed_text(
    compiler: &Compiler,
    source: *const c_char,
    length: usize,
    _kind: c_int,
    name: *const c_char,
    entry: *const c_char,
    options: Option<&Options>,
) -> Box<Outcome> {
    let (source, name, entry) = unsafe { (bytes(source, length), text(name), text(entry)) };
    Request { compiler, source, name: &name, entry: &entry, goal: Goal::Preprocessed }.answer(options)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_assemble_into_spv(
    compiler: &Compiler,
    source: *const c_char,
    length: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    let source = unsafe { bytes(source, length) };
    Request { compiler, source, name: "assembly", entry: "", goal: Goal::Assembled }.answer(options)
}
