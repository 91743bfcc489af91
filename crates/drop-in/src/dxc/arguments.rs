//! Reads DXC's arguments. The flags for one kind of output alone are in `direct3d` and `vulkan`.

use std::collections::VecDeque;

use hachure::dxil::RootSignatureVersion;
use hachure::{Language, Optimization, Options, ReadOptions, Stage, Target};

use super::warnings::Warnings;
use super::{direct3d, vulkan};

/// The flags that take a value, which may be joined to them. A flag comes before any that it starts with.
const WITH_VALUE: &str = "Frs Fre Fsh Fo Fh Fc Fi Fe Fd Vn HV MF T E D I auto-binding-space encoding \
    fdiagnostics-format default-linkage denorm force-rootsig-ver force_rootsig_ver rootsig-define validator-version \
    fspv-target-env fspv-extension fspv-debug fspv-entrypoint-name fspv-max-id fvk-stage-io-order Oconfig";

/// The flags that cannot change what is written: DXC does nothing for them either, or they ask for what we always do.
const WITHOUT_EFFECT: &str = "nologo Qunused-arguments Ges Vd Qstrip_priv Qsource_in_debug_module \
    pack-prefix-stable pack_prefix_stable export-shaders-only disable-payload-qualifiers disable-lifetime-markers \
    fdiagnostics-show-option fno-diagnostics-show-option \
    fspv-fix-func-call-arguments fvk-allow-rwstructuredbuffer-arrays";

const STAGES: &[(&str, Option<Stage>)] = &[
    ("vs", Some(Stage::Vertex)),
    ("hs", Some(Stage::TessellationControl)),
    ("ds", Some(Stage::TessellationEvaluation)),
    ("gs", Some(Stage::Geometry)),
    ("ps", Some(Stage::Fragment)),
    ("cs", Some(Stage::Compute)),
    ("as", Some(Stage::Task)),
    ("ms", Some(Stage::Mesh)),
    ("lib", None),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Compile,
    Preprocess,
    ListIncludes,
    Help,
    Version,
}

/// The files that the `-F` flags name.
#[derive(Default)]
pub struct Files {
    pub object: Option<String>,
    pub listing: Option<String>,
    pub header: Option<String>,
    pub preprocessed: Option<String>,
    pub messages: Option<String>,
    pub reflection: Option<String>,
    pub root_signature: Option<String>,
    pub hash: Option<String>,
    pub database: Option<String>,
    pub dependencies: Option<String>,
}

#[derive(Default)]
pub struct Arguments {
    pub action: Action,
    pub inputs: Vec<String>,
    pub files: Files,
    /// The name of the array in a header.
    pub variable: Option<String>,
    pub wants_dependencies: bool,
    /// A flag that asks for a listing in another style than ours.
    pub listing_style: Option<String>,
    pub(super) include_directories: Vec<String>,
    pub(super) read: ReadOptions,
    pub(super) options: Options,
    pub(super) warnings: Warnings,
    pub(super) wants_spirv: bool,
    pub(super) direct3d: direct3d::Flags,
    pub(super) vulkan: vulkan::Flags,
    /// After `-Od` or `-O0`.
    pub(super) is_unoptimized: bool,
    pub(super) wants_debug: bool,
    pub(super) embeds_debug: bool,
    /// If the profile asks only for a root signature.
    pub(super) root_signature_profile: Option<RootSignatureVersion>,
    has_profile: bool,
    entry: Option<String>,
    words: VecDeque<String>,
}

pub(super) fn number(flag: &str, text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("-{flag} needs a number, not `{text}`"))
}

impl Arguments {
    /// A word that starts with a slash is a flag, unless it `is_path`.
    pub fn parse(words: Vec<String>, is_path: impl Fn(&str) -> bool) -> Result<Self, String> {
        let mut this = Self::default();
        this.read.language = Some(Language::Hlsl);
        this.read.hlsl.recorded_flags = vec![format!("dxc-cl-option: {}", words.join(" "))];
        this.direct3d.options.invocation.arguments.clone_from(&words);
        this.words = words.into();
        while let Some(word) = this.words.pop_front() {
            let flag = match word.strip_prefix('/') {
                Some(flag) if !is_path(&word) => Some(flag),
                _ => word.strip_prefix("--").or(word.strip_prefix('-')),
            };
            match flag {
                Some(flag) if !flag.is_empty() => this.flag(flag)?,
                _ => this.input(word),
            }
            if matches!(this.action, Action::Help | Action::Version) {
                return Ok(this);
            }
        }
        this.settle()?;
        Ok(this)
    }

    pub fn entry(&self) -> &str {
        self.entry.as_deref().unwrap_or("main")
    }

    pub(super) fn next(&mut self, flag: &str) -> Result<String, String> {
        self.words.pop_front().ok_or_else(|| format!("-{flag} needs another argument"))
    }

    /// Debug information names the input apart from the other arguments.
    fn input(&mut self, word: String) {
        let recorded = &mut self.direct3d.options.invocation.arguments;
        recorded.remove(recorded.len() - self.words.len() - 1);
        self.inputs.push(word);
    }

    fn flag(&mut self, flag: &str) -> Result<(), String> {
        let hlsl = &mut self.read.hlsl;
        match flag {
            "help" | "?" => self.action = Action::Help,
            "version" => self.action = Action::Version,
            "P" => self.action = Action::Preprocess,
            "M" => self.action = Action::ListIncludes,
            "MD" => self.wants_dependencies = true,
            "spirv" => self.wants_spirv = true,
            "O0" | "Od" => self.optimize(Optimization::None),
            "O1" | "O2" | "O3" | "O4" => self.optimize(Optimization::Speed),
            "Zi" => self.wants_debug = true,
            "Qembed_debug" => self.embeds_debug = true,
            "Zpr" | "Zpc" => hlsl.row_major = flag == "Zpr",
            "Gec" => hlsl.dx9_compatible = true,
            "Gis" => hlsl.precise = true,
            "enable-16bit-types" => hlsl.enable_16bit_types = true,
            "flegacy-macro-expansion" => hlsl.legacy_macro_expansion = true,
            "no-warnings" | "w" => self.warnings.all_off = true,
            "Cc" | "Lx" | "Ni" | "No" => self.listing_style = Some(flag.into()),
            _ if let Some(rest) = flag.strip_prefix('W') => self.warnings.flag(rest)?,
            _ if WITHOUT_EFFECT.split(' ').any(|known| known == flag) => {}
            _ => {
                if !self.direct3d.flag(flag) && !self.vulkan_flag(flag)? {
                    let (name, value) = self.value_of(flag)?;
                    self.valued_flag(name, value)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn optimize(&mut self, optimization: Optimization) {
        self.options.optimization = optimization;
        self.is_unoptimized = optimization == Optimization::None;
    }

    /// The flag that `word` starts with, and its value.
    fn value_of(&mut self, word: &str) -> Result<(&'static str, String), String> {
        let known = WITH_VALUE.split(' ').find_map(|name| Some((name, word.strip_prefix(name)?)));
        match known.ok_or_else(|| format!("the flag -{word} is not supported"))? {
            (name, "") => Ok((name, self.next(name)?)),
            (name, joined) => Ok((name, joined.strip_prefix('=').unwrap_or(joined).into())),
        }
    }

    fn valued_flag(&mut self, flag: &str, value: String) -> Result<(), String> {
        match (flag, value.as_str()) {
            ("T", _) => self.profile(&value)?,
            ("E", _) => self.entry = Some(value),
            ("D", _) => {
                let (name, body) = value.split_once('=').unwrap_or((&value, "1"));
                self.read.defines.push((name.into(), body.into()));
            }
            ("I", _) => self.include_directories.push(value),
            ("Fo", _) => self.files.object = Some(value),
            ("Fc", _) => self.files.listing = Some(value),
            ("Fh", _) => self.files.header = Some(value),
            ("Fi", _) => self.files.preprocessed = Some(value),
            ("Fe", _) => self.files.messages = Some(value),
            ("Fre", _) => self.files.reflection = Some(value),
            ("Frs", _) => self.files.root_signature = Some(value),
            ("Fsh", _) => self.files.hash = Some(value),
            ("Fd", _) => self.files.database = Some(value),
            ("MF", _) => (self.wants_dependencies, self.files.dependencies) = (true, Some(value)),
            ("Vn", _) => self.variable = Some(value),
            ("HV", "2016" | "2017" | "2018" | "2021") => self.read.hlsl.version = number(flag, &value)?,
            // The front end knows the draft by this year.
            ("HV", "202x") => self.read.hlsl.version = 2028,
            ("auto-binding-space", _) => {
                self.read.hlsl.default_set = number(flag, &value)?;
                self.direct3d.binds_all = true;
            }
            ("encoding", "utf8") | ("default-linkage", "internal") | ("fdiagnostics-format", "clang") => {}
            _ => {
                if !self.direct3d.valued_flag(flag, &value) && !self.vulkan_valued_flag(flag, &value)? {
                    return Err(format!("-{flag} {value} is not supported"));
                }
            }
        }
        Ok(())
    }

    fn profile(&mut self, profile: &str) -> Result<(), String> {
        self.has_profile = true;
        self.root_signature_profile = direct3d::root_signature_version(profile);
        if self.root_signature_profile.is_none() {
            let invalid = || format!("`{profile}` is not a profile such as ps_6_0");
            (self.read.stage, self.read.hlsl.shader_model) = parse_profile(profile).ok_or_else(invalid)?;
            self.read.hlsl.library = self.read.stage.is_none();
        }
        Ok(())
    }

    /// Decides what depends on several flags.
    fn settle(&mut self) -> Result<(), String> {
        if self.action == Action::Compile && !self.has_profile {
            return Err("name a profile, as with -T ps_6_0".into());
        }
        if self.embeds_debug && !self.wants_debug {
            return Err("-Qembed_debug needs -Zi".into());
        }
        self.read.entry = (!self.read.hlsl.library).then(|| self.entry().into());
        self.read.hlsl.allow_missing_return = self.warnings.allows_missing_return();
        // Headers have many of these, which are not worth wording and placing only to be dropped.
        self.read.hlsl.warn_of_truncation = self.warnings.shows("conversion");
        if self.wants_spirv {
            self.settle_for_vulkan()?;
        } else {
            self.settle_for_direct3d()?;
        }
        let [target, _] = self.targets();
        self.read.prepare_for([&target]);
        Ok(())
    }

    /// That of the object, and that of its listing.
    pub(super) fn targets(&self) -> [Target; 2] {
        if self.wants_spirv {
            [Target::Spirv, Target::SpirvAssembly].map(|target| target(self.vulkan.environment))
        } else {
            [Target::Dxil, Target::DxilAssembly].map(|target| target(self.direct3d.options.clone()))
        }
    }
}

/// The stage and the shader model. A library has no stage.
fn parse_profile(profile: &str) -> Option<(Option<Stage>, (u32, u32))> {
    let [prefix, major, minor] = profile.split('_').collect::<Vec<_>>()[..] else { return None };
    let &(_, stage) = STAGES.iter().find(|(known, _)| *known == prefix)?;
    let minor: u8 = if minor == "x" { 15 } else { minor.parse().ok()? };
    Some((stage, (major.parse::<u8>().ok()?.into(), minor.into())))
}
