//! Tells an editor where macros are defined and used, and which lines are skipped.

use base::index::{Definition, Kind, Mention};
use base::{Span, Symbol};

use crate::definition::Operand;
use crate::lexer::Lexeme;
use crate::preprocessor::Preprocessor;

impl Preprocessor<'_> {
    /// `line` follows the `#define` of `name`, which has been obeyed.
    pub fn index_macro(&mut self, name: Symbol, line: &[Lexeme]) {
        if !self.diagnostics.is_indexing() {
            return;
        }
        let detail = format!("#define {}", self.spell(line));
        let Some(definition) = self.macros.definition(name, self.interner).cloned() else { return };
        let Some(facts) = self.diagnostics.facts() else { return };
        let defined = Definition::new(&self.interner[name], line[0].span, Kind::Macro, detail);
        facts.definitions.push(Definition { is_global: true, ..defined });
        for part in &definition.body {
            if let (Operand::Token, Some(word)) = (part.operand, part.lexeme.word()) {
                let word = Mention::new(&self.interner[word], part.lexeme.span);
                facts.macro_words.push((self.interner.name(name), word));
            }
        }
    }

    #[inline]
    pub fn index_macro_use(&mut self, name: Symbol, span: Span) {
        if let Some(facts) = self.diagnostics.facts() {
            facts.macro_uses.push(Mention::new(&self.interner[name], span));
        }
    }

    /// The lines from `start` are skipped, up to the one that holds `end`.
    pub fn index_skipped(&mut self, start: u32, end: u32) {
        let Some(facts) = self.diagnostics.facts() else { return };
        let text = self.sources.text(Span::new(start, end));
        if let Some(length) = text.rfind(['\n', '\r']) {
            facts
                .inactive
                .push(Span::new(start, start + text[..length].trim_end().len() as u32));
        }
    }
}
