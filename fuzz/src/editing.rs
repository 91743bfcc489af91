//! What a program does that keeps one `Compiler` while files change.

use std::io;

use hachure::analysis::{Analysis, Place};
use hachure::{Compiler, Error, Includer, Language, Options, Quoting, Shader};

use crate::{Mirror, check_message, read_options};

/// Asks all that an editor can, at some offsets. Each place in an answer must be one that the file has.
pub fn analyze(input: &[u8]) {
    let (compiler, options) = (Compiler::new(), read_options(Language::Hlsl, input));
    let analysis = compiler.analyze("input", input, &options, &mut Mirror(input));
    for problem in analysis.problems() {
        check_message(&problem.diagnostic.message);
        let fixed = problem.fix.as_ref().map(|fix| &fix.place);
        check_places(&analysis, problem.place.iter().chain(fixed));
    }
    let Some(text) = analysis.text("input") else { return };
    let outline = analysis.outline("input").into_iter().map(|item| item.range);
    for range in outline.chain(analysis.inactive("input")) {
        assert!(text.get(range).is_some());
    }
    for offset in (0..=text.len() + 1).rev().step_by(text.len() / 16 + 1) {
        assert!(
            analysis
                .hover("input", offset)
                .is_none_or(|hover| text.get(hover.range).is_some())
        );
        analysis.signatures("input", offset);
        check_places(&analysis, &analysis.definitions("input", offset));
        check_places(&analysis, &analysis.references("input", offset));
        check_places(&analysis, &analysis.rename("input", offset).unwrap_or_default());
    }
    for offset in [text.len(), text.rfind('.').map_or(text.len() / 2, |dot| dot + 1)] {
        compiler.complete("input", input, &options, &mut Mirror(input), ("input", offset));
    }
}

fn check_places<'a>(analysis: &Analysis, places: impl IntoIterator<Item = &'a Place>) {
    for place in places {
        let text = analysis.text(&place.file).and_then(|text| text.get(place.range.clone()));
        assert!(text.is_some(), "{place:?} is nowhere");
    }
}

/// Makes a header of the lines of `input` up to each of some places. One compiler reads them all in turn, under changing
/// macros, and must give each time what none does.
pub fn warm_against_cold(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let start = lines
        .iter()
        .position(|line| line.starts_with("#version"))
        .map_or(0, |version| version + 1);
    let ends: Vec<usize> = (start..lines.len()).filter(|&at| lines[at].starts_with('}')).collect();
    let mut options = read_options(Language::Hlsl, input);
    options.keep_tree = false;
    let compiler = Compiler::new();
    for (round, choice) in [0, 1, 0, 0].into_iter().enumerate() {
        let end = ends
            .get((input.len() + choice) % ends.len().max(1))
            .map_or(lines.len(), |last| last + 1);
        let source = format!("{}#include \"header\"\n{}", lines[..start].concat(), lines[end..].concat());
        let mut header = Header(lines[start..end].concat());
        options.defines = vec![("A".into(), (round / 3).to_string())];
        let warm = compiler.read("input", source.as_bytes(), &options, &mut header);
        let cold = Shader::read_with_includes("input", source.as_bytes(), &options, &mut header);
        assert_eq!(outcome(warm), outcome(cold));
    }
}

fn outcome(shader: Result<Shader, Error>) -> Result<impl PartialEq + std::fmt::Debug, Error> {
    let shader = shader?;
    let written =
        ["spvasm", "msl"].map(|target| shader.write(&target.parse().expect("it is a target"), &Options::default()));
    Ok((shader.warnings().to_vec(), written))
}

/// Answers an include of `header` with its text.
struct Header(String);

impl Includer for Header {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        Ok((name == "header").then(|| (name.into(), self.0.clone().into())))
    }
}
