//! Tells a shader for OpenGL from one for Vulkan, which GLSL has no word to say.
//!
//! A shader is Vulkan's until it does something that only OpenGL allows, such as leaving out a binding. That is a *lapse*,
//! and from there on it is OpenGL's. The end of the shader may still show the lapses to be mistakes.

use base::{Diagnostic, Result, Span};

use crate::Client;
use crate::dialect::Dialect;
use crate::error::ensure;

/// So many lapses are kept, in case they are mistakes.
const MOST_KEPT: usize = 16;

/// What the shader has shown of its API.
#[derive(Clone, Default)]
pub struct Signs {
    /// What Vulkan has against it.
    lapses: Vec<Diagnostic>,
    /// Whether it uses something that only Vulkan has.
    pub has_vulkans: bool,
    /// Whether its `#version` is spelt as in most of Vulkan's shaders.
    pub has_vulkans_version: bool,
}

impl Signs {
    pub fn has_lapsed(&self) -> bool {
        !self.lapses.is_empty()
    }

    /// The lapses, if the shader is Vulkan's after all. Under such a version, a lone one is more likely a slip.
    pub fn mistakes(&self) -> &[Diagnostic] {
        let is_slip = self.has_vulkans_version && self.lapses.len() == 1;
        if self.has_vulkans || is_slip { &self.lapses } else { &[] }
    }
}

impl Dialect {
    /// For what only OpenGL allows. `refusal` is what Vulkan has against it.
    pub fn require_opengl(&mut self, refusal: impl FnOnce() -> Diagnostic) -> Result<()> {
        let is_settled = self.is_opengl && !self.signs.has_lapsed();
        if is_settled || self.signs.lapses.len() == MOST_KEPT {
            return Ok(());
        }
        if self.client != Client::Unnamed {
            return Err(refusal());
        }
        let mut lapse = refusal();
        lapse
            .hint
            .get_or_insert_with(|| "or read the shader as OpenGL's, with `--opengl`".into());
        self.signs.lapses.push(lapse);
        self.is_opengl = true;
        Ok(())
    }

    /// Refuses `what` in a shader that is held to OpenGL's rules.
    pub fn require_vulkan(&mut self, what: &str, span: Span) -> Result<()> {
        ensure!(!self.client.is_opengl(), span, "only Vulkan has `{what}`");
        self.signs.has_vulkans = true;
        Ok(())
    }

    /// What messages call the consumer of the shader.
    pub fn api(&self) -> &'static str {
        if self.client.is_opengl() { "OpenGL's SPIR-V" } else { "Vulkan" }
    }
}
