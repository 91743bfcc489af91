//! The flags that only matter with `-spirv`.

use hachure::hlsl::{BufferLayout, ResourceClass, Slot};
use hachure::{DebugInfo, Environment, Optimization};

use super::arguments::{Arguments, number};

#[derive(Default)]
pub struct Flags {
    pub environment: Option<Environment>,
    /// A flag that DXC refuses without `-spirv`.
    pub needs_spirv: Option<String>,
    debug: Option<Detail>,
    describes: bool,
    preserves_interface: bool,
    most_ids: Option<u32>,
}

/// The kinds of `-fspv-debug`. Each has all that those before it have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Files,
    Text,
    Lines,
}

impl Flags {
    pub fn asks_for_debug(&self) -> bool {
        self.debug.is_some()
    }

    /// Refuses a `module` that goes past `-fspv-max-id`.
    pub fn check_ids(&self, module: &[u8]) -> Result<(), String> {
        let bound = module.as_chunks().0.get(3).map_or(0, |&word| u32::from_le_bytes(word));
        match self.most_ids {
            Some(most) if bound > most => Err(format!("the module needs {bound} ids, and -fspv-max-id allows {most}")),
            _ => Ok(()),
        }
    }
}

impl Arguments {
    /// Notes a flag that has no joined value, and says whether it is one of these.
    pub(super) fn vulkan_flag(&mut self, flag: &str) -> Result<bool, String> {
        let hlsl = &mut self.read.hlsl;
        match flag {
            "ffinite-math-only" | "fno-finite-math-only" => hlsl.finite_math = flag == "ffinite-math-only",
            "fvk-use-gl-layout" => hlsl.layout = BufferLayout::OpenGl,
            "fvk-use-dx-layout" => hlsl.layout = BufferLayout::DirectX,
            "fvk-use-scalar-layout" => hlsl.layout = BufferLayout::Scalar,
            "fspv-preserve-interface" => self.vulkan.preserves_interface = true,
            "fvk-invert-y" => hlsl.invert_y = true,
            "fvk-use-dx-position-w" => hlsl.dx_position_w = true,
            "fvk-support-nonzero-base-vertex" => hlsl.nonzero_base_vertex = true,
            "fvk-support-nonzero-base-instance" => hlsl.nonzero_base_instance = true,
            "fvk-auto-shift-bindings" => hlsl.shift_implicit_bindings = true,
            "fspv-reflect" => (hlsl.reflect, self.options.spirv.hlsl_reflection) = (true, true),
            "fspv-preserve-bindings" => hlsl.preserve_bindings = true,
            "fspv-flatten-resource-arrays" => hlsl.flatten_resource_arrays = true,
            "fspv-use-legacy-buffer-matrix-order" => hlsl.legacy_buffer_matrix_order = true,
            "fspv-use-unknown-image-format" => hlsl.unknown_image_format = true,
            "fspv-use-descriptor-heap" => hlsl.descriptor_heap = true,
            "fspv-enable-maximal-reconvergence" => hlsl.maximal_reconvergence = true,
            "fvk-b-shift" => self.shift(flag, ResourceClass::ConstantBuffer)?,
            "fvk-t-shift" => self.shift(flag, ResourceClass::Texture)?,
            "fvk-s-shift" => self.shift(flag, ResourceClass::Sampler)?,
            "fvk-u-shift" => self.shift(flag, ResourceClass::UnorderedAccess)?,
            "fvk-bind-register" | "vkbr" => self.bind_register(flag)?,
            "fvk-bind-globals" => self.read.hlsl.globals_slot = Some(self.next_slot(flag)?),
            "fvk-bind-resource-heap" => self.read.hlsl.resource_heap_slot = Some(self.next_slot(flag)?),
            "fvk-bind-sampler-heap" => self.read.hlsl.sampler_heap_slot = Some(self.next_slot(flag)?),
            "fvk-bind-counter-heap" => self.read.hlsl.counter_heap_slot = Some(self.next_slot(flag)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The same for one with a `value`.
    pub(super) fn vulkan_valued_flag(&mut self, flag: &str, value: &str) -> Result<bool, String> {
        let hlsl = &mut self.read.hlsl;
        match (flag, value) {
            ("fspv-target-env", _) => self.vulkan.environment = Some(value.parse()?),
            ("fspv-extension", _) => {
                hlsl.demote_on_discard |= value == "SPV_EXT_demote_to_helper_invocation";
                hlsl.nv_ray_tracing |= value == "SPV_NV_ray_tracing";
                self.options.spirv.allowed_extensions.push(value.into());
            }
            ("fspv-entrypoint-name", _) => self.options.rename_entry = Some(value.into()),
            ("fspv-debug", "file" | "tool") => self.debug(Detail::Files),
            ("fspv-debug", "source") => self.debug(Detail::Text),
            ("fspv-debug", "line") => self.debug(Detail::Lines),
            ("fspv-debug", "vulkan" | "rich" | "vulkan-with-source" | "rich-with-source") => {
                self.vulkan.describes = true;
                self.debug(if value.ends_with("source") { Detail::Lines } else { Detail::Files });
            }
            ("fspv-max-id", _) => self.vulkan.most_ids = Some(number(flag, value)?),
            ("fvk-stage-io-order", "alpha" | "decl") => hlsl.alphabetical_locations = value == "alpha",
            ("Oconfig", "-O") => self.optimize(Optimization::Speed),
            ("Oconfig", "-Os") => self.optimize(Optimization::Size),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn debug(&mut self, detail: Detail) {
        self.vulkan.debug = self.vulkan.debug.max(Some(detail));
    }

    fn next_number(&mut self, flag: &str) -> Result<u32, String> {
        number(flag, &self.next(flag)?)
    }

    fn next_slot(&mut self, flag: &str) -> Result<Slot, String> {
        Ok(Slot { binding: self.next_number(flag)?, set: self.next_number(flag)? })
    }

    fn shift(&mut self, flag: &str, class: ResourceClass) -> Result<(), String> {
        let amount = self.next_number(flag)?;
        let space = match self.next(flag)?.as_str() {
            "all" => None,
            space => Some(number(flag, space)?),
        };
        self.read.hlsl.shift(class, space, amount);
        self.vulkan.needs_spirv = Some(flag.into());
        Ok(())
    }

    fn bind_register(&mut self, flag: &str) -> Result<(), String> {
        let (register, space, slot) = (self.next(flag)?, self.next_number(flag)?, self.next_slot(flag)?);
        let class = register.chars().next().and_then(ResourceClass::of_register);
        let class = class.ok_or_else(|| format!("`{register}` is not a register"))?;
        self.read.hlsl.bind_register(class, number(flag, &register[1..])?, space, slot);
        Ok(())
    }

    pub(super) fn settle_for_vulkan(&mut self) -> Result<(), String> {
        let needs_dxil = [
            ("Frs", self.files.root_signature.is_some()),
            ("Fre", self.files.reflection.is_some()),
            ("Fsh", self.files.hash.is_some()),
            ("denorm", self.direct3d.options.denormals != Default::default()),
        ];
        if let Some((flag, _)) = needs_dxil.into_iter().find(|&(_, is_given)| is_given) {
            return Err(format!("-{flag} is not supported with -spirv"));
        }
        if self.vulkan.environment.is_none() {
            self.vulkan.environment = Some("vulkan1.0".parse()?);
        }
        // In DXC it is the optimizer that drops them.
        self.read.hlsl.preserve_bindings |= self.is_unoptimized;
        // Ours makes more of a missing `return` than DXC's does, and would drop inputs that DXC keeps.
        let keeps_inputs =
            self.is_unoptimized || self.vulkan.preserves_interface || self.read.hlsl.allow_missing_return;
        self.options.edits.drop_unused_inputs = !keeps_inputs;

        let spirv = &mut self.options.spirv;
        spirv.dxc_block_names = true;
        let Some(detail) = self.vulkan.debug.or(self.wants_debug.then_some(Detail::Lines)) else { return Ok(()) };
        spirv.debug = if self.vulkan.describes { DebugInfo::NonSemantic } else { DebugInfo::Lines };
        spirv.debug_without_text = detail < Detail::Text;
        spirv.debug_without_lines = detail < Detail::Lines && !self.vulkan.describes;
        // Asking for debug information allows the extension that carries it.
        if self.vulkan.describes && !spirv.allowed_extensions.is_empty() {
            spirv.allowed_extensions.push("SPV_KHR_non_semantic_info".into());
        }
        Ok(())
    }
}
