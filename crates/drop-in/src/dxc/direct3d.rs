//! The flags that only matter without `-spirv`.

use hachure::dxil::{self, Branches, Denormals, RootSignatureVersion, ShaderModel};
use hachure::hlsl::Platform;
use hachure::{DebugInfo, Optimization};

use super::arguments::Arguments;

#[derive(Default)]
pub struct Flags {
    pub options: dxil::Options,
    pub strips_root_signature: bool,
    /// Whether `-auto-binding-space` was given, without which a library has only the registers that it names.
    pub binds_all: bool,
    /// The macro that holds the root signature.
    root_signature_macro: Option<String>,
    pub strips_debug: bool,
    /// The first flag that asks for something that we cannot put in DXIL.
    unmet: Option<String>,
}

pub fn root_signature_version(profile: &str) -> Option<RootSignatureVersion> {
    match profile {
        "rootsig_1_0" => Some(RootSignatureVersion::V1_0),
        "rootsig_1_1" => Some(RootSignatureVersion::V1_1),
        _ => None,
    }
}

/// Whether the `path` of `-Fd` leaves the name of the file to the shader's hash.
pub fn is_directory(path: &str) -> bool {
    path.ends_with(std::path::is_separator)
}

impl Flags {
    /// Notes a flag without a value, and says whether it is one of these.
    pub fn flag(&mut self, flag: &str) -> bool {
        match flag {
            "Qstrip_reflect" => self.options.strip_reflection = true,
            "Qstrip_rootsignature" => self.strips_root_signature = true,
            "Qstrip_debug" => self.strips_debug = true,
            "all_resources_bound" | "all-resources-bound" => self.options.all_resources_bound = true,
            "res_may_alias" | "res-may-alias" => self.options.resources_may_alias = true,
            "Gfa" => self.options.branches = Branches::Flatten,
            "Gfp" => self.options.branches = Branches::Keep,
            "Zss" | "Zsb" => self.options.invocation.hashes_source = flag == "Zss",
            "Zs" | "fcgl" | "enable-payload-qualifiers" | "enable-lifetime-markers" => self.refuse(flag),
            _ => return false,
        }
        true
    }

    /// The same for one with a `value`.
    pub fn valued_flag(&mut self, flag: &str, value: &str) -> bool {
        match (flag, value) {
            ("rootsig-define", _) => self.root_signature_macro = Some(value.into()),
            ("force-rootsig-ver" | "force_rootsig_ver", _) if let Some(version) = root_signature_version(value) => {
                self.options.root_signature_version = version;
            }
            ("denorm", "any") => self.options.denormals = Denormals::Any,
            ("denorm", "preserve") => self.options.denormals = Denormals::Preserve,
            ("denorm", "ftz") => self.options.denormals = Denormals::Flush,
            ("validator-version", "1.8") => {}
            ("validator-version", _) => self.refuse(&format!("{flag} {value}")),
            _ => return false,
        }
        true
    }

    fn refuse(&mut self, flag: &str) {
        self.unmet.get_or_insert_with(|| flag.into());
    }
}

impl Arguments {
    pub(super) fn settle_for_direct3d(&mut self) -> Result<(), String> {
        let (flags, hlsl) = (&mut self.direct3d, &mut self.read.hlsl);
        let invocation = &mut flags.options.invocation;
        if self.wants_debug || self.vulkan.asks_for_debug() {
            self.options.spirv.debug = DebugInfo::NonSemantic;
            invocation.defines = self.read.defines.iter().map(|(name, body)| format!("{name}={body}")).collect();
            invocation.database = self.files.database.clone().filter(|path| !is_directory(path));
        } else if self.files.database.is_some() || invocation.hashes_source {
            return Err("-Fd and -Zss are not supported without -Zi".into());
        }
        if let Some(flag) = &flags.unmet {
            return Err(format!("-{flag} is not supported in DXIL"));
        }
        if let Some(flag) = &self.vulkan.needs_spirv {
            return Err(format!("-{flag} needs -spirv"));
        }
        // As in DXC, an older profile is taken for 6.0.
        let (major, minor) = hlsl.shader_model.max((6, 0));
        let lacking = || format!("shader model {major}.{minor} is not supported in DXIL");
        flags.options.version = ShaderModel::new(major, minor).ok_or_else(lacking)?;
        flags.options.library = hlsl.library;
        flags.options.leave_unbound = !flags.binds_all;
        flags.options.skip_driver_optimization = self.is_unoptimized;
        hlsl.shader_model = (major, minor);
        hlsl.root_signature_macro = flags.root_signature_macro.take();
        self.read.platform = Some(Platform::Direct3D);

        // DXC passes over Vulkan's other flags here.
        hlsl.invert_y = false;
        hlsl.finite_math = false;
        hlsl.flatten_resource_arrays = false;
        hlsl.legacy_buffer_matrix_order = false;
        hlsl.nv_ray_tracing = false;
        self.options.rename_entry = None;
        // The back end optimizes in any case.
        self.options.optimization = Optimization::None;
        Ok(())
    }
}
