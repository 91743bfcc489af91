//! The version of GLSL, as far as it decides macros and line numbers. The parser judges whether there is such a version.

use base::{Diagnostic, Result, Span};

use crate::DirectiveKind;
use crate::lexer::Lexeme;
use crate::preprocessor::Preprocessor;

#[derive(Clone, Copy)]
pub struct Version {
    pub number: u32,
    pub es: bool,
    is_compatibility: bool,
}

/// A version that the file does not state.
#[derive(Clone, Copy)]
pub enum GivenVersion {
    /// It holds unless the file has a `#version`.
    Default(Version),
    /// It holds even then.
    Forced(Version),
}

impl Version {
    pub(crate) const FIRST: Self = Self { number: 110, es: false, is_compatibility: false };

    pub fn new(number: u32, profile: &str) -> Self {
        Self { number, es: profile == "es" || number == 100, is_compatibility: profile == "compatibility" }
    }

    /// Each macro that some version has, and whether this one does.
    fn macros(self) -> [(&'static str, bool); 4] {
        [
            ("GL_ES", self.es),
            ("GL_FRAGMENT_PRECISION_HIGH", self.es || self.number >= 130),
            ("GL_core_profile", !self.es && self.number >= 150),
            ("GL_compatibility_profile", self.is_compatibility),
        ]
    }
}

impl Preprocessor<'_> {
    pub fn assume_version(&mut self) {
        if let Some(GivenVersion::Default(version) | GivenVersion::Forced(version)) = self.given_version {
            self.change_version(version);
        }
    }

    /// Obeys `#version`.
    pub fn state_version(&mut self, line: &[Lexeme], span: Span) -> Result<()> {
        if self.begun {
            return Err(Diagnostic::error(span, "`#version` must come before anything else"));
        }
        let number = line.get(..1).and_then(|number| self.spell(number).parse().ok());
        let number = number.ok_or_else(|| Diagnostic::error(span, "expected a number after `#version`"))?;
        let profile = line.get(1).and_then(Lexeme::word).map_or("", |word| &self.interner[word]);
        if !matches!(self.given_version, Some(GivenVersion::Forced(_))) {
            self.change_version(Version::new(number, profile));
        }
        self.pass_on(DirectiveKind::Version, line, span);
        Ok(())
    }

    fn change_version(&mut self, version: Version) {
        let earlier = std::mem::replace(&mut self.version, version);
        for ((name, is_defined), (_, was_defined)) in version.macros().into_iter().zip(earlier.macros()) {
            if is_defined == was_defined {
                continue;
            }
            let name = self.interner.intern(name);
            if is_defined {
                self.macros.define_by_text(name, " 1", self.interner);
            } else {
                self.macros.undefine(name, self.interner);
            }
        }
    }
}
