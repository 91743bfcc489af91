//! The flags of `dxc` that only matter without `-spirv`.

use std::path::PathBuf;

use hachure::dxil::{self, Denormals, RootSignatureVersion, ShaderModel};
use hachure::hlsl::Platform;
use hachure::{DebugInfo, Optimization, Target};

use crate::files;
use crate::job::{Failure, Job, Product};

#[derive(Default)]
pub struct Flags {
    options: dxil::Options,
    /// The macro that holds the root signature.
    root_signature_macro: Option<String>,
    root_signature_file: Option<PathBuf>,
    reflection_file: Option<PathBuf>,
    strips_debug: bool,
    /// Whether `-auto-binding-space` was given, without which a library has only the registers that it names.
    pub binds_all: bool,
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

impl Flags {
    /// Notes a flag without a value, and says whether it is one of these.
    pub fn flag(&mut self, flag: &str) -> bool {
        match flag {
            "Qstrip_reflect" => self.options.strip_reflection = true,
            "Qstrip_rootsignature" => self.options.strip_root_signature = true,
            "Qstrip_debug" => self.strips_debug = true,
            "all_resources_bound" | "all-resources-bound" => self.options.all_resources_bound = true,
            "res_may_alias" | "res-may-alias" => self.options.resources_may_alias = true,
            "Zs" | "Zss" | "fcgl" | "enable-payload-qualifiers" => self.refuse(flag),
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
            ("Frs", _) => self.root_signature_file = Some(value.into()),
            ("Fre", _) => self.reflection_file = Some(value.into()),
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

    /// Refuses what SPIR-V has no place for.
    pub fn check_for_spirv(&self) -> Result<(), Failure> {
        let needs_dxil = [
            ("Frs", self.root_signature_file.is_some()),
            ("Fre", self.reflection_file.is_some()),
            ("denorm", self.options.denormals != Denormals::Any),
        ];
        match needs_dxil.into_iter().find(|&(_, is_given)| is_given) {
            Some((flag, _)) => Err(format!("-{flag} is not supported with -spirv").into()),
            None => Ok(()),
        }
    }

    /// Makes `job` read for Direct3D, and gives the target and its listing. `is_optimized` is false after `-Od`.
    pub fn prepare(&mut self, job: &mut Job, is_optimized: bool) -> Result<[Target; 2], Failure> {
        let (major, minor) = job.read.hlsl.shader_model;
        // As in DXC, an older profile is taken for 6.0.
        let version = if major < 6 {
            Some(ShaderModel::default())
        } else {
            ShaderModel::new(major, minor)
        };
        self.options.version =
            version.ok_or_else(|| format!("shader model {major}.{minor} is not supported in DXIL"))?;
        self.options.library = job.read.hlsl.library;
        self.options.leave_unbound = !self.binds_all;
        self.options.skip_driver_optimization = !is_optimized;
        if job.options.spirv.debug != DebugInfo::None && !self.strips_debug {
            self.refuse("Zi");
        }
        if let Some(flag) = &self.unmet {
            return Err(format!("-{flag} is not supported in DXIL").into());
        }
        job.read.platform = Some(Platform::Direct3D);
        job.read.hlsl.shader_model = self.options.version.numbers();
        // DXC passes over Vulkan's flags here.
        job.read.hlsl.invert_y = false;
        job.read.hlsl.flatten_resource_arrays = false;
        job.read.hlsl.legacy_buffer_matrix_order = false;
        job.read.hlsl.nv_ray_tracing = false;
        job.options.rename_entry = None;
        // The back end optimizes in any case.
        job.options.optimization = Optimization::None;
        job.read.prepare_for([&Target::Dxil(self.options.clone())]);
        job.read.hlsl.root_signature_macro = self.root_signature_macro.take();
        Ok([Target::Dxil(self.options.clone()), Target::DxilAssembly(self.options.clone())])
    }

    /// The files that only DXIL has.
    pub fn products(self) -> Vec<Product> {
        let mut products = Vec::new();
        if let Some(path) = self.reflection_file {
            let mut options = self.options.clone();
            options.strip_reflection = false;
            products.push(Product::new(Target::Dxil(options), Some(path)));
        }
        if let Some(path) = self.root_signature_file {
            let mut options = self.options;
            options.only_root_signature = true;
            products.push(Product::new(Target::Dxil(options), Some(path)));
        }
        products
    }
}

/// What the profiles `rootsig_1_0` and `rootsig_1_1` make of the macro `name`.
pub fn compile_root_signature(job: &Job, name: &str, version: RootSignatureVersion) -> Result<Vec<u8>, Failure> {
    Ok(dxil::root_signature(&string_of_macro(job, name)?, version)?)
}

/// The text of the string literals that the macro `name` stands for at the end of the input.
fn string_of_macro(job: &Job, name: &str) -> Result<String, Failure> {
    const MARK: &str = "__hachure_root_signature";
    let mut source = files::read(&job.input)?;
    source.extend(format!("\n\n{MARK} {name}\n").bytes());
    let text = job.preprocess_source(&source)?;
    let expansion = text.rsplit_once(MARK).map_or("", |(_, expansion)| expansion);
    let expansion: String = expansion.lines().filter(|line| !line.starts_with('#')).collect();
    let pieces: Vec<&str> = expansion.split('"').collect();
    if pieces.len() < 3 || pieces.iter().step_by(2).any(|between| !between.trim().is_empty()) {
        return Err(format!("`{name}` is not a macro that stands for a string").into());
    }
    Ok(pieces.into_iter().skip(1).step_by(2).collect())
}
