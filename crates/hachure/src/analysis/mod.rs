//! What an editor needs to know of HLSL, GLSL and WGSL, from the front ends that compile them.
//!
//! ```
//! use hachure::{Compiler, FileIncluder, ReadOptions};
//!
//! let source = "static const int taps = 2 * 4 + 1;\nfloat weight() { return 1.0 / taps; }";
//! let mut includer = FileIncluder::default();
//! let analysis = Compiler::new().analyze("blur.hlsli", source.as_bytes(), &ReadOptions::default(), &mut includer);
//! assert!(analysis.problems().is_empty());
//! let hover = analysis.hover("blur.hlsli", source.rfind("taps").unwrap()).unwrap();
//! assert_eq!(hover.code, "const int taps = 9");
//! ```
//!
//! Offsets count the bytes of a file's [text](Analysis::text), whatever `#line` says.

mod completion;
mod hover;
mod outline;
mod problem;
mod scan;
mod signature;
mod symbols;

use std::ops::Range;

use base::index::Index;
pub use base::index::Kind;
use base::{Diagnostics, SourceMap, Span};

pub use self::completion::Completion;
pub use self::hover::Hover;
pub use self::outline::Item;
pub use self::problem::{Fix, Problem};
pub use self::signature::{Call, Signature};
use crate::read::Reading;
use crate::readings::Conditions;
use crate::shader::{Body, read_text};
use crate::{Compiler, Includer, Language, ReadOptions, Severity, Stage};

/// Some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The name under which the file was given, or which the includer gave it.
    pub file: String,
    /// In its text.
    pub range: Range<usize>,
}

/// All that is known of one file and of what it includes, however many errors they have.
#[derive(Clone, Debug)]
pub struct Analysis {
    language: Option<Language>,
    sources: SourceMap,
    index: Index,
    /// Only if there is no error. It knows the bindings and the offsets.
    module: Option<Box<ir::Module>>,
    problems: Vec<Problem>,
}

impl Compiler {
    /// Checks a file as [`Self::read`] would, but the file may be a header, without an entry point.
    pub fn analyze(&self, name: &str, bytes: &[u8], options: &ReadOptions, includer: &mut dyn Includer) -> Analysis {
        self.analyze_into(Index::default(), name, bytes, options, includer)
    }

    fn analyze_into(
        &self,
        index: Index,
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
        includer: &mut dyn Includer,
    ) -> Analysis {
        let language = options.language_of(name, bytes);
        let mut best: Option<Analysis> = None;
        for options in readings(language, name, bytes, options) {
            let analysis = self.analyze_once(index.clone(), language, (name, bytes), &options, includer);
            if analysis.error_count() == 0 {
                return analysis;
            }
            if best.as_ref().is_none_or(|best| analysis.error_count() < best.error_count()) {
                best = Some(analysis);
            }
        }
        best.expect("every file has a reading")
    }

    fn analyze_once(
        &self,
        index: Index,
        language: Option<Language>,
        (name, bytes): (&str, &[u8]),
        options: &ReadOptions,
        includer: &mut dyn Includer,
    ) -> Analysis {
        let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::with_index(index));
        let body = match language {
            Some(language @ (Language::Hlsl | Language::Glsl | Language::Wgsl)) => {
                diagnostics.report(sources.add_bytes(name, bytes)).and_then(|file| {
                    let (sources, diagnostics, tree) = (&mut sources, &mut diagnostics, &mut None);
                    let compiler = Some(self);
                    read_text(language, Reading { sources, file, options, includer, compiler, diagnostics, tree })
                })
            }
            _ => {
                let error = base::Diagnostic::error(Span::NONE, "only HLSL, GLSL and WGSL can be analysed");
                diagnostics.report(Err(error.hint("name the language, as with `--from hlsl`")))
            }
        };
        let module = if let Some(Body::Ir(module)) = body { Some(module) } else { None };
        let mut analysis =
            Analysis { language, sources, index: diagnostics.take_index(), module, problems: Vec::new() };
        analysis.problems = diagnostics.iter().map(|it| analysis.problem(it, name)).collect();
        analysis
    }
}

/// The ways to read a file, the likeliest first. Only a header of GLSL has several, since it tells no stage or version.
fn readings(language: Option<Language>, name: &str, bytes: &[u8], options: &ReadOptions) -> Vec<ReadOptions> {
    if language == Some(Language::Hlsl) {
        return vec![Conditions::first(options).apply(options)];
    }
    if language != Some(Language::Glsl) || options.stage.is_some() || Stage::from_file_name(name).is_some() {
        return vec![options.clone()];
    }
    let has_version = options.glsl.default_version.is_some() || bytes.windows(8).any(|word| word == b"#version");
    let mut all = Vec::new();
    for stage in [Stage::Fragment, Stage::Compute, Stage::Vertex] {
        let staged = ReadOptions { stage: Some(stage), ..options.clone() };
        if !has_version {
            let mut modern = staged.clone();
            modern.glsl.default_version = Some("460".into());
            all.push(modern);
        }
        all.push(staged);
    }
    all
}

impl Analysis {
    /// The errors and the warnings, in the order in which they were found.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The text of the analysed file or of one that it includes, without a byte order mark.
    pub fn text(&self, file: &str) -> Option<&str> {
        Some(&self.file(file)?.text)
    }

    fn error_count(&self) -> usize {
        self.problems
            .iter()
            .filter(|it| it.diagnostic.severity == Severity::Error)
            .count()
    }

    fn file(&self, name: &str) -> Option<&base::File> {
        self.sources.files().map(|(_, file)| file).find(|file| file.name == name)
    }

    /// A span that runs past its file, as one that ends in a macro may, is cut to its start.
    fn place(&self, span: Span) -> Option<Place> {
        let file = &self.sources[self.sources.file_of(span)?];
        let start = file.text.floor_char_boundary((span.start - file.start) as usize);
        Some(Place { file: file.name.to_string(), range: start..start + self.sources.text(span).len() })
    }
}
