//! Collects what the module uses, then picks the capabilities and extensions that allow it all.

use base::{Diagnostic, Name, Result, Span};
use spirv::grammar::Entry;
use spirv::{Capability, Op, Version};

use crate::Options;

pub const NON_SEMANTIC: &str = "SPV_KHR_non_semantic_info";

/// Extensions that cannot be used with the first versions.
const LATE_EXTENSIONS: [(&str, Version); 11] = [
    ("SPV_KHR_ray_tracing", Version::V1_4),
    ("SPV_EXT_mesh_shader", Version::V1_4),
    ("SPV_KHR_workgroup_memory_explicit_layout", Version::V1_4),
    ("SPV_EXT_shader_invocation_reorder", Version::V1_4),
    ("SPV_NV_shader_invocation_reorder", Version::V1_4),
    ("SPV_NV_cluster_acceleration_structure", Version::V1_4),
    ("SPV_NV_linear_swept_spheres", Version::V1_4),
    ("SPV_QCOM_image_processing", Version::V1_4),
    ("SPV_QCOM_image_processing2", Version::V1_4),
    ("SPV_KHR_vulkan_memory_model", Version::V1_3),
    ("SPV_QCOM_cooperative_matrix_conversion", Version::V1_3),
];

/// What the module has used so far. An instruction may be allowed by any of several capabilities, so none is chosen
/// until [`Self::resolve`].
pub struct Requirements {
    capabilities: Vec<Capability>,
    extensions: Vec<Name>,
    /// How many of those, from the first, the source asks for by name.
    named_extensions: usize,
    /// The instructions and enumerants used that need something.
    entries: Vec<&'static Entry>,
    /// One bit for each opcode that has been seen.
    ops: [u64; 128],
    /// The source of what is being written.
    pub span: Span,
    /// Where each capability, extension and entry was first needed, by name.
    first_needs: Vec<(Name, Span)>,
}

/// What goes at the top of the module.
pub struct Declarations {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<Name>,
}

/// Something that the version being written lacks.
pub struct Shortfall {
    what: Name,
    span: Span,
    /// The first version that has it.
    pub version: Version,
}

impl Shortfall {
    pub fn into_error(self, target: Version) -> Diagnostic {
        let environment = match self.version.minor {
            ..=3 => "vulkan1.1",
            4 => "vulkan1.1spv1.4",
            5 => "vulkan1.2",
            _ => "vulkan1.3",
        };
        let what = match ir::feature_of(&self.what) {
            Some(feature) if self.span != Span::NONE => format!("this {feature} operation"),
            _ => self.what.to_string(),
        };
        Diagnostic::error(self.span, format!("{what} needs SPIR-V {}, but the target has {target}", self.version))
            .hint(format!("choose the environment `{environment}`"))
    }
}

impl Requirements {
    /// Starts with what the module declares itself.
    pub fn new(module: &ir::Module) -> Self {
        let mut all = Self {
            capabilities: Vec::new(),
            extensions: Vec::new(),
            named_extensions: 0,
            entries: Vec::new(),
            ops: [0; 128],
            span: Span::NONE,
            first_needs: Vec::new(),
        };
        all.capability(Capability::Shader);
        for &capability in &module.capabilities {
            all.capability(capability);
        }
        for extension in &module.extensions {
            all.extension(extension);
        }
        if module.origin.language == spirv::SourceLanguage::HLSL {
            all.named_extensions = all.extensions.len();
        }
        if module.vulkan_memory_model {
            all.capability(Capability::VulkanMemoryModel);
        }
        all
    }

    pub fn capability(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
            self.note_need(capability.entry().map_or("", Entry::name));
        }
    }

    pub fn extension(&mut self, extension: &str) {
        if !self.has_extension(extension) {
            self.extensions.push(extension.into());
            self.note_need(extension);
        }
    }

    fn note_need(&mut self, name: &str) {
        if self.span != Span::NONE {
            self.first_needs.push((name.into(), self.span));
        }
    }

    fn first_need(&self, name: &str) -> Span {
        self.first_needs
            .iter()
            .find(|(needed, _)| needed == name)
            .map_or(Span::NONE, |&(_, span)| span)
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.extensions.iter().any(|known| known == extension)
    }

    #[inline]
    pub fn op(&mut self, op: Op) {
        let bit = 1 << (op.0 % 64);
        if let Some(word) = self.ops.get_mut(op.0 as usize / 64) {
            if *word & bit != 0 {
                return;
            }
            *word |= bit;
        }
        self.entry(op.entry());
    }

    /// Notes the use of an instruction or an enumerant.
    pub fn entry(&mut self, entry: Option<&'static Entry>) {
        let is_free = |entry: &Entry| {
            entry.version == Some(Version::V1_0)
                && matches!(entry.capabilities(), [] | [Capability::Shader | Capability::Matrix, ..])
        };
        if let Some(entry) = entry
            && !is_free(entry)
            && !self.entries.iter().any(|&known| std::ptr::eq(known, entry))
        {
            self.entries.push(entry);
            self.note_need(entry.name());
        }
    }

    /// Whether `wanted` is declared, or comes with a capability that is.
    fn implies(&self, wanted: Capability) -> bool {
        fn reaches(from: Capability, wanted: Capability) -> bool {
            from == wanted
                || from
                    .entry()
                    .is_some_and(|entry| entry.capabilities().iter().any(|&next| reaches(next, wanted)))
        }
        self.capabilities.iter().any(|&declared| reaches(declared, wanted))
    }

    /// Gives each of `entries` a capability that allows it, unless it has one.
    fn choose_capabilities(&mut self, entries: &[&'static Entry], version: Version) {
        let rank = |capability: &Capability| capability.entry().map_or(9, |entry| capability_rank(entry, version));
        for entry in entries {
            let choices = entry.capabilities();
            if !choices.iter().any(|&choice| self.implies(choice))
                && let Some(best) = choices.iter().copied().min_by_key(rank)
            {
                self.span = self.first_need(entry.name());
                self.capability(best);
            }
        }
    }

    /// Settles what to declare. A [`Shortfall`] is mended by a later version, and an error by none.
    pub fn resolve(&mut self, version: Version, options: &Options) -> Result<Result<Declarations, Shortfall>> {
        // What leaves no choice goes first, since it may settle the rest.
        let mut entries = std::mem::take(&mut self.entries);
        entries.sort_by_key(|entry| entry.capabilities().len());
        self.choose_capabilities(&entries, version);

        // Whatever is not in the core of this version needs an extension.
        let capabilities = self.capabilities.iter().filter_map(|capability| capability.entry());
        let all: Vec<&Entry> = capabilities
            .chain(entries)
            .filter(|entry| entry.version.is_none_or(|first| first > version))
            .collect();
        for (number, entry) in all.iter().enumerate() {
            self.span = self.first_need(entry.name());
            let is_earlier = |needed: &Entry| all[..number].iter().any(|&earlier| std::ptr::eq(needed, earlier));
            let comes_with_capability = entry
                .capabilities()
                .iter()
                .any(|capability| capability.entry().is_some_and(is_earlier));
            let rank = |name: &&str| (!is_allowed(name, options), vendor_rank(name));
            let best = entry.extensions().iter().copied().min_by_key(rank);
            match (best, entry.version) {
                _ if entry.extensions().iter().any(|name| self.has_extension(name)) => {}
                (Some(extension), _) => self.extension(extension),
                (None, Some(version)) if !comes_with_capability => {
                    return Ok(Err(Shortfall { what: entry.name().into(), span: self.span, version }));
                }
                (None, _) => {}
            }
        }
        for (name, first) in LATE_EXTENSIONS {
            if first > version && self.has_extension(name) {
                return Ok(Err(Shortfall { what: name.into(), span: self.first_need(name), version: first }));
            }
        }
        for extension in &self.extensions[self.named_extensions..] {
            if !is_allowed(extension, options) {
                let message = format!("the shader needs {extension}, which is not among the allowed extensions");
                return Err(Diagnostic::error(self.first_need(extension), message));
            }
        }
        let capabilities = self.capabilities.clone();
        Ok(Ok(Declarations { capabilities, extensions: self.extensions.clone() }))
    }
}

/// Whether the `options` allow an extension. An empty list allows everything, and `KHR` in it all of Khronos's extensions.
pub fn is_allowed(extension: &str, options: &Options) -> bool {
    let allowed = &options.allowed_extensions;
    allowed.is_empty()
        || allowed
            .iter()
            .any(|name| name == extension || name == "KHR" && extension.starts_with("SPV_KHR_"))
}

/// Lower is better: core before extensions, and never one that only OpenCL has.
fn capability_rank(entry: &Entry, version: Version) -> u8 {
    match entry.name() {
        "Kernel" | "Addresses" | "Groups" | "GenericPointer" => 8,
        _ if entry.version.is_some_and(|first| first <= version) => 0,
        "RayQueryKHR" => 1,
        _ => 2 + entry.extensions().iter().map(|name| vendor_rank(name)).min().unwrap_or(3),
    }
}

fn vendor_rank(extension: &str) -> u8 {
    ["SPV_KHR_", "SPV_EXT_"]
        .iter()
        .position(|prefix| extension.starts_with(prefix))
        .map_or(2, |rank| rank as u8)
}
