//! The qualifiers in front of a declaration.

use base::{Result, Span};
use ir::{Access, Annotation, Interpolation, Io, Sampling, Scope, Space};
use preprocess::Punctuation as P;
use smallvec::SmallVec;
use spirv::Decoration;

use super::Instruction;
use super::layout::{Id, Setting};
use crate::declare::layout::parse_layout;
use crate::declare::spirv_intrinsics::parse_spirv_qualifier;
use crate::dialect::{ALWAYS, Gate, NEVER, since, stages::*, with};
use crate::error::{ensure, error};
use crate::parser::Parser;

bitflags::bitflags! {
    /// The qualifiers that are one word and name no memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Words: u32 {
        const CONST = 1;
        const IN = 1 << 1;
        const OUT = 1 << 2;
        const HIGHP = 1 << 3;
        const MEDIUMP = 1 << 4;
        const LOWP = 1 << 5;
        const PRECISE = 1 << 6;
        const NON_UNIFORM = 1 << 7;
        const SMOOTH = 1 << 8;
        const FLAT = 1 << 9;
        const NOPERSPECTIVE = 1 << 10;
        const PER_VERTEX = 1 << 11;
        const EXPLICIT = 1 << 12;
        const CENTROID = 1 << 13;
        const SAMPLE = 1 << 14;
        const PATCH = 1 << 15;
        const INVARIANT = 1 << 16;
        const PER_PRIMITIVE = 1 << 17;
        const PER_VIEW = 1 << 18;
        const PER_TASK = 1 << 19;
        const READONLY = 1 << 20;
        const WRITEONLY = 1 << 21;
        const COHERENT = 1 << 22;
        const VOLATILE = 1 << 23;
        const RESTRICT = 1 << 24;
        const NONTEMPORAL = 1 << 25;
        const BY_REFERENCE = 1 << 26;
        const LITERAL = 1 << 27;

        const INOUT = Self::IN.bits() | Self::OUT.bits();
        const PRECISION = Self::HIGHP.bits() | Self::MEDIUMP.bits() | Self::LOWP.bits();
        /// What any value may have.
        const VALUE = Self::PRECISION.bits() | Self::PRECISE.bits() | Self::NON_UNIFORM.bits();
        const INTERPOLATION = Self::SMOOTH.bits() | Self::FLAT.bits() | Self::NOPERSPECTIVE.bits()
            | Self::PER_VERTEX.bits() | Self::EXPLICIT.bits();
        const AUXILIARY = Self::CENTROID.bits() | Self::SAMPLE.bits() | Self::PATCH.bits();
        /// What only inputs and outputs may have.
        const INTERFACE = Self::INTERPOLATION.bits() | Self::AUXILIARY.bits() | Self::INVARIANT.bits()
            | Self::PER_PRIMITIVE.bits() | Self::PER_VIEW.bits() | Self::PER_TASK.bits();
        const MEMORY = Self::READONLY.bits() | Self::WRITEONLY.bits() | Self::COHERENT.bits()
            | Self::VOLATILE.bits() | Self::RESTRICT.bits() | Self::NONTEMPORAL.bits();
    }
}

impl Words {
    pub fn access(self) -> Access {
        let mut access = Access::empty();
        access.set(Access::READ_ONLY, self.contains(Self::READONLY));
        access.set(Access::WRITE_ONLY, self.contains(Self::WRITEONLY));
        access.set(Access::COHERENT, self.contains(Self::COHERENT));
        access.set(Access::VOLATILE, self.contains(Self::VOLATILE));
        access.set(Access::RESTRICT, self.contains(Self::RESTRICT));
        access
    }
}

#[derive(Clone, Copy)]
pub enum Qualifier {
    Word(Words),
    Storage(Space),
    /// An output of the vertex stage, and an input of the fragment stage.
    Varying,
}

pub fn qualifier_named(name: &str) -> Option<(Qualifier, Gate)> {
    let word = |words, gate| (Qualifier::Word(words), gate);
    let storage = |space, gate| (Qualifier::Storage(space), gate);
    let ray = |set| with(if name.ends_with("NV") { "NV_ray_tracing" } else { "EXT_ray_tracing" }).only(set);
    let memory = since(420, 310).or("ARB_shader_image_load_store");
    let scopes = with("KHR_memory_scope_semantics");
    Some(match name {
        "const" => word(Words::CONST, ALWAYS),
        "in" => word(Words::IN, ALWAYS),
        "out" => word(Words::OUT, ALWAYS),
        "inout" => word(Words::INOUT, ALWAYS),
        "highp" => word(Words::HIGHP, ALWAYS),
        "mediump" => word(Words::MEDIUMP, ALWAYS),
        "lowp" => word(Words::LOWP, ALWAYS),
        "precise" => word(Words::PRECISE, since(400, 320).or("ARB_gpu_shader5 EXT_gpu_shader5 OES_gpu_shader5")),
        "nonuniformEXT" => word(Words::NON_UNIFORM, with("EXT_nonuniform_qualifier")),
        "smooth" => word(Words::SMOOTH, since(130, 300)),
        "flat" => word(Words::FLAT, since(130, 300)),
        "noperspective" => word(Words::NOPERSPECTIVE, since(130, NEVER).or("NV_shader_noperspective_interpolation")),
        "pervertexEXT" => word(Words::PER_VERTEX, with("EXT_fragment_shader_barycentric").only(FRAGMENT)),
        "pervertexNV" => word(Words::PER_VERTEX, with("NV_fragment_shader_barycentric").only(FRAGMENT)),
        "__explicitInterpAMD" => word(Words::EXPLICIT, with("AMD_shader_explicit_vertex_parameter")),
        "centroid" => word(Words::CENTROID, since(120, 300)),
        "sample" => word(Words::SAMPLE, since(400, 320).or("OES_shader_multisample_interpolation ARB_gpu_shader5")),
        "patch" => word(
            Words::PATCH,
            since(400, 320)
                .or("EXT_tessellation_shader OES_tessellation_shader ARB_tessellation_shader")
                .only(TESSELLATION),
        ),
        "invariant" => word(Words::INVARIANT, ALWAYS),
        "perprimitiveEXT" => word(Words::PER_PRIMITIVE, with("EXT_mesh_shader").only(MESH | FRAGMENT)),
        "perprimitiveNV" => word(Words::PER_PRIMITIVE, with("NV_mesh_shader").only(MESH | FRAGMENT)),
        "perviewNV" => word(Words::PER_VIEW, with("NV_mesh_shader").only(MESH)),
        "taskNV" => word(Words::PER_TASK, with("NV_mesh_shader").only(MESH | TASK)),
        "readonly" => word(Words::READONLY, memory),
        "writeonly" => word(Words::WRITEONLY, memory),
        "coherent" => word(Words::COHERENT, memory),
        "volatile" => word(Words::VOLATILE, memory),
        "restrict" => word(Words::RESTRICT, memory),
        // Coherent memory is not private, and a wider scope does all that a narrower one does.
        "nonprivate" | "devicecoherent" | "queuefamilycoherent" | "workgroupcoherent" | "subgroupcoherent" => {
            word(Words::COHERENT, scopes)
        }
        "shadercallcoherent" => word(Words::COHERENT, with("EXT_ray_tracing")),
        "nontemporal" => word(Words::NONTEMPORAL, with("EXT_nontemporal_keyword")),
        "spirv_by_reference" => word(Words::BY_REFERENCE, with("EXT_spirv_intrinsics")),
        "spirv_literal" => word(Words::LITERAL, with("EXT_spirv_intrinsics")),
        "attribute" => storage(Space::Input, ALWAYS.only(VERTEX)),
        "varying" => (Qualifier::Varying, ALWAYS.only(VERTEX | FRAGMENT)),
        "uniform" => storage(Space::Uniform, ALWAYS),
        "buffer" => storage(Space::StorageBuffer, since(430, 310).or("ARB_shader_storage_buffer_object")),
        "shared" => storage(Space::Workgroup, since(420, 310).or("ARB_compute_shader").only(WORKGROUPS)),
        "taskPayloadSharedEXT" => storage(Space::TaskPayloadWorkgroupEXT, with("EXT_mesh_shader").only(TASK | MESH)),
        "rayPayloadEXT" | "rayPayloadNV" => storage(Space::RayPayloadKHR, ray(TRACING | ANY_HIT)),
        "rayPayloadInEXT" | "rayPayloadInNV" => storage(Space::IncomingRayPayloadKHR, ray(HIT | MISS)),
        "hitAttributeEXT" | "hitAttributeNV" => storage(Space::HitAttributeKHR, ray(OBJECT)),
        "callableDataEXT" | "callableDataNV" => storage(Space::CallableDataKHR, ray(TRACING | CALLABLE)),
        "callableDataInEXT" | "callableDataInNV" => storage(Space::IncomingCallableDataKHR, ray(CALLABLE)),
        "hitObjectAttributeNV" => {
            storage(Space::HitObjectAttributeNV, with("NV_shader_invocation_reorder").only(TRACING))
        }
        "hitObjectAttributeEXT" => {
            storage(Space::HitObjectAttributeEXT, with("EXT_shader_invocation_reorder").only(TRACING))
        }
        "tileImageEXT" => storage(Space::TileImageEXT, crate::keywords::TILE_IMAGES),
        _ => return None,
    })
}

#[derive(Clone, Default)]
pub struct Qualifiers {
    pub words: Words,
    pub space: Option<Space>,
    pub layout: SmallVec<[Setting; 3]>,
    /// From `spirv_decorate`.
    pub decorations: Vec<Annotation<Decoration>>,
    pub instruction: Option<Instruction>,
    pub span: Span,
}

impl Qualifiers {
    pub(super) fn get(&self, id: Id) -> Option<u32> {
        self.layout
            .iter()
            .rfind(|setting| setting.id == id)
            .map(|setting| setting.value)
    }

    pub(super) fn has(&self, id: Id) -> bool {
        self.get(id).is_some()
    }

    /// What `pick` makes of the last layout qualifier that it knows.
    pub(super) fn last<T>(&self, pick: impl Fn(Id) -> Option<T>) -> Option<T> {
        self.layout.iter().rev().find_map(|setting| pick(setting.id))
    }

    /// Refuses any other words on `what`.
    pub(super) fn permit(&self, words: Words, what: &str) -> Result<()> {
        match (self.words - words).iter_names().next() {
            Some((name, _)) => {
                let word = name.to_ascii_lowercase().replace('_', "");
                error(self.span, format!("{what} cannot be `{word}`"))
            }
            None => Ok(()),
        }
    }

    /// Where a global with these qualifiers lives.
    pub(super) fn global_space(&self) -> Result<Space> {
        Ok(match (self.space, self.words.contains(Words::IN), self.words.contains(Words::OUT)) {
            (space, false, false) => space.unwrap_or(Space::Private),
            (None, true, false) => Space::Input,
            (None, false, true) => Space::Output,
            _ => return error(self.span, "a global has one storage qualifier, which is not `inout`"),
        })
    }

    pub(super) fn io(&self) -> Io {
        let has = |words| self.words.contains(words);
        let interpolation = if has(Words::FLAT) {
            Interpolation::Flat
        } else if has(Words::NOPERSPECTIVE) {
            Interpolation::Linear
        } else if has(Words::PER_VERTEX) {
            Interpolation::PerVertex
        } else {
            Interpolation::Perspective
        };
        let sampling = if has(Words::CENTROID) {
            Sampling::Centroid
        } else if has(Words::SAMPLE) {
            Sampling::Sample
        } else {
            Sampling::Center
        };
        Io {
            location: self.get(Id::Location),
            component: self.get(Id::Component),
            index: self.get(Id::Index),
            interpolation,
            sampling,
            invariant: has(Words::INVARIANT),
            patch: has(Words::PATCH),
            per_primitive: has(Words::PER_PRIMITIVE),
            ..Io::default()
        }
    }

    /// The decorations that the IR has no field for.
    pub(super) fn other_decorations(&self) -> Vec<Annotation<Decoration>> {
        let words = [
            (Words::EXPLICIT, Decoration::ExplicitInterpAMD),
            (Words::PER_VIEW, Decoration::PerViewNV),
            (Words::PER_TASK, Decoration::PerTaskNV),
        ];
        let flags = words
            .into_iter()
            .filter(|it| self.words.contains(it.0))
            .map(|it| Annotation::new(it.1, &[]));
        let settings = self.layout.iter().filter_map(|setting| match setting.id {
            Id::Flag(decoration) => Some(Annotation::new(decoration, &[])),
            Id::Number(decoration) => Some(Annotation::new(decoration, &[setting.value])),
            _ => None,
        });
        flags.chain(settings).chain(self.decorations.iter().cloned()).collect()
    }
}

pub fn parse_qualifiers(p: &mut Parser<'_, '_>) -> Result<Qualifiers> {
    let mut all = Qualifiers { span: p.tokens.span(), ..Qualifiers::default() };
    while let Some(word) = p.tokens.peek_word() {
        if p.tokens.second_is(P::LeftParen) {
            match word.text {
                "layout" => parse_layout(p, &mut all)?,
                _ if parse_spirv_qualifier(p, word, &mut all)? => {}
                _ => break,
            }
            continue;
        }
        let Some((qualifier, gate)) = qualifier_named(word.text) else { break };
        // In a version without this qualifier, the shader may have declared the word.
        if p.cx.names.find(word.symbol).is_some() {
            break;
        }
        let is_old = matches!(word.text, "attribute" | "varying");
        ensure!(
            !is_old || !p.cx.dialect.allows(since(420, 300)) || p.cx.dialect.is_opengl && !p.cx.dialect.is_es,
            word.span,
            "`{}` has given way to `in` and `out`",
            word.text
        );
        p.cx.dialect.require(gate, word.text, word.span)?;
        p.tokens.advance();
        match word.text {
            "devicecoherent" => p.cx.interface.coherence = Scope::Device,
            "nontemporal" => p.cx.ignore_hint(word),
            _ => {}
        }
        let space = match qualifier {
            Qualifier::Storage(space) => space,
            Qualifier::Varying if p.cx.dialect.is_in(FRAGMENT) => Space::Input,
            Qualifier::Varying => Space::Output,
            Qualifier::Word(words) => {
                let groups = [Words::PRECISION, Words::INTERPOLATION, Words::AUXILIARY];
                let rivals = groups.into_iter().find(|it| it.contains(words)).unwrap_or(words);
                let may_repeat = words == Words::COHERENT && p.cx.dialect.has("KHR_memory_scope_semantics");
                ensure!(
                    may_repeat || !all.words.intersects(rivals),
                    word.span,
                    "`{}` repeats or contradicts an earlier qualifier",
                    word.text
                );
                all.words |= words;
                continue;
            }
        };
        ensure!(
            all.space.replace(space).is_none(),
            word.span,
            "`{}` is a second storage qualifier",
            word.text
        );
    }
    p.cx.program.tree.mentions_precise |= all.words.contains(Words::PRECISE);
    Ok(all)
}
