//! Versions, extensions and stages: which features a shader may use.

use base::{Diagnostic, Interner, Result, Span, Warning};
use ir::Stage;
use preprocess::{TokenKind, Unit};

use crate::Client;
use crate::api::Signs;
use crate::error::{ensure, error};
use crate::{extensions, version};

/// A set of stages.
pub mod stages {
    use ir::Stage;

    pub const fn of(stage: Stage) -> u16 {
        1 << stage as u16
    }

    pub const VERTEX: u16 = of(Stage::Vertex);
    pub const CONTROL: u16 = of(Stage::TessellationControl);
    pub const EVALUATION: u16 = of(Stage::TessellationEvaluation);
    pub const GEOMETRY: u16 = of(Stage::Geometry);
    pub const FRAGMENT: u16 = of(Stage::Fragment);
    pub const COMPUTE: u16 = of(Stage::Compute);
    pub const TASK: u16 = of(Stage::Task);
    pub const MESH: u16 = of(Stage::Mesh);
    pub const GENERATION: u16 = of(Stage::RayGeneration);
    pub const INTERSECTION: u16 = of(Stage::Intersection);
    pub const ANY_HIT: u16 = of(Stage::AnyHit);
    pub const CLOSEST_HIT: u16 = of(Stage::ClosestHit);
    pub const MISS: u16 = of(Stage::Miss);
    pub const CALLABLE: u16 = of(Stage::Callable);

    pub const TESSELLATION: u16 = CONTROL | EVALUATION;
    /// The stages that give vertices.
    pub const VERTICES: u16 = VERTEX | TESSELLATION | GEOMETRY;
    pub const GRAPHICS: u16 = VERTICES | FRAGMENT;
    pub const WORKGROUPS: u16 = COMPUTE | TASK | MESH;
    pub const HIT: u16 = ANY_HIT | CLOSEST_HIT;
    /// The stages that know an object, then those that know a ray.
    pub const OBJECT: u16 = HIT | INTERSECTION;
    pub const RAY: u16 = OBJECT | MISS;
    pub const TRACING: u16 = GENERATION | CLOSEST_HIT | MISS;
    pub const RAY_PIPELINE: u16 = RAY | GENERATION | CALLABLE;
}

/// What a feature needs: a version, or else one of some extensions; and one of some stages.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    desktop: u16,
    es: u16,
    /// Without `GL_`, with spaces between.
    pub extensions: &'static str,
    stages: u16,
}

pub const NEVER: u16 = u16::MAX;
pub const ALWAYS: Gate = since(0, 0);
/// The conveniences that came with GLSL 4.20, and that ESSL never got.
pub const PACK_420: Gate = since(420, NEVER).or("ARB_shading_language_420pack");

pub const fn since(desktop: u16, es: u16) -> Gate {
    Gate { desktop, es, extensions: "", stages: u16::MAX }
}

pub const fn with(extensions: &'static str) -> Gate {
    since(NEVER, NEVER).or(extensions)
}

pub const fn only(stages: u16) -> Gate {
    ALWAYS.only(stages)
}

impl Gate {
    pub const fn or(self, extensions: &'static str) -> Gate {
        Gate { extensions, ..self }
    }

    pub const fn only(self, stages: u16) -> Gate {
        Gate { stages, ..self }
    }
}

#[derive(Clone)]
pub struct Dialect {
    pub version: u16,
    pub is_es: bool,
    pub stage: Stage,
    /// Whether the shader was written for OpenGL.
    pub is_opengl: bool,
    pub signs: Signs,
    pub client: Client,
    /// Whether vectors in blocks are placed as in HLSL.
    pub has_hlsl_offsets: bool,
    /// Whether each texture is declared with a sampler of its own.
    pub combines_samplers: bool,
    /// Without `GL_`.
    pub enabled: Vec<&'static str>,
}

impl Dialect {
    pub fn has(&self, extension: &str) -> bool {
        self.enabled.contains(&extension)
    }

    pub fn is_in(&self, set: u16) -> bool {
        set & stages::of(self.stage) != 0
    }

    fn provides(&self, gate: Gate) -> bool {
        self.version >= if self.is_es { gate.es } else { gate.desktop }
            || !self.enabled.is_empty() && gate.extensions.split(' ').any(|extension| self.has(extension))
    }

    pub fn allows(&self, gate: Gate) -> bool {
        self.is_in(gate.stages) && self.provides(gate)
    }

    /// Refuses `what` unless the gate is open, and names the line that would open it.
    pub fn require(&self, gate: Gate, what: &str, span: Span) -> Result<()> {
        if !self.is_in(gate.stages) {
            return error(span, format!("`{what}` cannot be used in the {} stage", self.stage.name()));
        }
        if self.provides(gate) {
            return Ok(());
        }
        let (version, profile) = if self.is_es { (gate.es, " es") } else { (gate.desktop, "") };
        let mut lines = Vec::new();
        if version != NEVER {
            lines.push(format!("`#version {version}{profile}`"));
        }
        let extension = gate.extensions.split_ascii_whitespace().next();
        let directive = extension.map(|name| format!("#extension GL_{name} : require"));
        if let Some(directive) = &directive {
            lines.push(format!("`{directive}`"));
        }
        if lines.is_empty() {
            return error(span, format!("`#version {}{profile}` has no `{what}`", self.version));
        }
        let mut error = Diagnostic::error(span, format!("`{what}` needs {}", lines.join(" or ")));
        error.fix = directive.map(base::Fix::Enable);
        Err(error)
    }

    /// Acts on what follows `#version`.
    pub fn set_version(&mut self, text: &str, span: Span) -> Result<()> {
        let Some(is_es) = version::is_es(text) else { return error(span, format!("GLSL has no version `{text}`")) };
        let (number, profile) = version::split(text);
        (self.version, self.is_es) = (number, is_es);
        self.signs.has_vulkans_version = self.provides(since(450, 310)) && profile != "core";
        let is_older = |gate| !self.provides(gate) || profile == "compatibility";
        let is_too_old = match self.client {
            Client::Vulkan => !self.is_opengl && is_older(since(140, 310)),
            Client::OpenGl => is_older(since(330, 310)),
            Client::Unnamed | Client::OpenGlSource => false,
        };
        let least = if self.client == Client::OpenGl { 330 } else { 140 };
        ensure!(
            !is_too_old,
            span,
            "SPIR-V needs `#version {least}` or `310 es` at least, without `compatibility`"
        );
        self.is_opengl |= is_older(since(140, 310));
        Ok(())
    }

    /// Acts on `#extension name : behavior`, and may give a warning.
    pub fn set_extension(&mut self, name: &str, behavior: &str, span: Span) -> Result<Option<Diagnostic>> {
        match (extensions::offered(name, self.is_opengl), behavior) {
            (_, "disable") if name == "all" => self.enabled.clear(),
            (_, "warn") if name == "all" => self.enabled = extensions::all().collect(),
            (Some(known), "disable") => self.enabled.retain(|&it| it != known),
            (Some(known), "require" | "enable" | "warn") => self.enable(known),
            (None, "require" | "enable") if name == "all" => return error(span, "not all extensions can be enabled"),
            // Build scripts probe for an extension by these very words, which are glslang's.
            (None, "require") => return error(span, format!("extension not supported: {name}")),
            (None, "enable" | "warn" | "disable") => {
                let message = format!("extension not supported: {name}");
                return Ok(Some(Diagnostic::warning(Warning::UnknownExtension, span, message)));
            }
            _ => return error(span, "expected `require`, `enable`, `warn` or `disable`"),
        }
        Ok(None)
    }

    fn enable(&mut self, extension: &'static str) {
        if !self.has(extension) {
            self.enabled.push(extension);
            for it in extensions::implied(extension).split_ascii_whitespace() {
                self.enable(it);
            }
        }
    }
}

/// The stage of `#pragma shader_stage(...)`.
pub fn declared_stage(unit: &Unit, interner: &Interner) -> Option<Stage> {
    let name = unit.directives.iter().find_map(|directive| {
        match [directive.tokens.first()?.kind, directive.tokens.get(2)?.kind] {
            [TokenKind::Word(pragma), TokenKind::Word(stage)] if &interner[pragma] == "shader_stage" => {
                Some(&interner[stage])
            }
            _ => None,
        }
    });
    Some(match name? {
        "vertex" => Stage::Vertex,
        "tesscontrol" => Stage::TessellationControl,
        "tesseval" => Stage::TessellationEvaluation,
        "geometry" => Stage::Geometry,
        "fragment" => Stage::Fragment,
        "compute" => Stage::Compute,
        "task" => Stage::Task,
        "mesh" => Stage::Mesh,
        "raygen" => Stage::RayGeneration,
        "intersect" => Stage::Intersection,
        "anyhit" => Stage::AnyHit,
        "closest" => Stage::ClosestHit,
        "miss" => Stage::Miss,
        "callable" => Stage::Callable,
        _ => return None,
    })
}
