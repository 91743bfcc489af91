//! What reading HLSL must know of the target, and reading it again for a target that needs it to be otherwise.
//!
//! Macros, layouts, registers and the meaning of `discard` are settled while HLSL is read. Each target gets a reading
//! that depends on it alone, so that its output is the same in any company.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use base::{HashMap, Name};

use crate::hlsl::Platform;
use crate::{Compiler, Error, Includer, Quoting, ReadOptions, Shader, Target};

/// All that a target settles of a reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conditions {
    platform: Platform,
    spirv_version: (u8, u8),
    shader_model: (u32, u32),
    forwards_locals: bool,
}

impl Conditions {
    /// The conditions in which `options` read a shader first.
    pub fn first(options: &ReadOptions) -> Self {
        match options.targets.first() {
            Some(target) => Self::for_target(target, options),
            None => Self {
                platform: options.platform.unwrap_or_default(),
                spirv_version: options.hlsl.spirv_version,
                shader_model: options.hlsl.shader_model,
                forwards_locals: false,
            },
        }
    }

    pub fn for_target(target: &Target, options: &ReadOptions) -> Self {
        let is_direct3d = match target {
            #[cfg(feature = "hlsl-out")]
            Target::Hlsl(hlsl) => !hlsl.vulkan_attributes && !options.hlsl.asks_for_vulkan(),
            #[cfg(feature = "dxil-out")]
            Target::Dxil(_) | Target::DxilAssembly(_) => !options.hlsl.asks_for_vulkan(),
            _ => false,
        };
        let platform = options
            .platform
            .unwrap_or(if is_direct3d { Platform::Direct3D } else { Platform::Vulkan });
        // A version that the user has set, and not `prepare_for`, holds for every target.
        let follows_targets = options.targets.first().map(spirv_version) == Some(options.hlsl.spirv_version);
        let shader_model = match target {
            #[cfg(feature = "dxil-out")]
            Target::Dxil(dxil) | Target::DxilAssembly(dxil) => {
                options.hlsl.shader_model.min((dxil.version.major(), dxil.version.minor()))
            }
            _ => options.hlsl.shader_model,
        };
        Self {
            platform,
            shader_model,
            forwards_locals: target.is_dxil(),
            spirv_version: if follows_targets { spirv_version(target) } else { options.hlsl.spirv_version },
        }
    }

    pub fn apply(self, options: &ReadOptions) -> ReadOptions {
        let mut options = options.clone();
        options.hlsl.platform = self.platform;
        options.hlsl.shader_model = self.shader_model;
        options.hlsl.forwards_locals = self.forwards_locals;
        options.hlsl.spirv_version = self.spirv_version;
        options
    }
}

/// The readings of one HLSL shader beside its first, and what it takes to make more.
#[derive(Clone, Debug)]
pub struct Readings {
    source: Vec<u8>,
    options: ReadOptions,
    includes: Includes,
    compiler: Option<Compiler>,
    /// For the other targets that were named in advance.
    others: Vec<(Conditions, Shader)>,
}

impl Readings {
    /// Reads a shader for each target that `options` were prepared for, while the `includer` is at hand.
    pub fn read(
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
        includer: &mut dyn Includer,
        compiler: Option<&Compiler>,
    ) -> Result<Shader, Error> {
        let mut recording = Recording { includer, answers: HashMap::default() };
        let first = Conditions::first(options);
        let mut shader = Shader::read_once(name, bytes, &first.apply(options), &mut recording, compiler)?;
        let mut others: Vec<(Conditions, Shader)> = Vec::new();
        for target in &options.targets {
            let conditions = Conditions::for_target(target, options);
            if conditions == first || others.iter().any(|&(known, _)| known == conditions) {
                continue;
            }
            let other = Shader::read_once(name, bytes, &conditions.apply(options), &mut recording, compiler)?;
            for warning in other.warnings() {
                if !shader.warnings.contains(warning) {
                    shader.warnings.push(warning.clone());
                }
            }
            others.push((conditions, other));
        }
        let mut texts = HashMap::default();
        for read in others.iter().map(|(_, other)| other).chain([&shader]) {
            texts.extend(read.sources.files().map(|(_, file)| (file.name.clone(), file.text.clone())));
        }
        let includes = Includes { answers: recording.answers, texts };
        let readings =
            Self { source: bytes.to_vec(), options: options.clone(), includes, compiler: compiler.cloned(), others };
        shader.readings = Some(Box::new(readings));
        Ok(shader)
    }

    pub fn are_alike_for(&self, one: &Target, another: &Target) -> bool {
        Conditions::for_target(one, &self.options) == Conditions::for_target(another, &self.options)
    }

    /// The shader as it is read for `target`, unless the first reading is that.
    pub fn other_for(&self, name: &str, target: &Target) -> Result<Option<Cow<'_, Shader>>, Error> {
        let conditions = Conditions::for_target(target, &self.options);
        if conditions == Conditions::first(&self.options) {
            return Ok(None);
        }
        if let Some((_, other)) = self.others.iter().find(|&&(known, _)| known == conditions) {
            return Ok(Some(Cow::Borrowed(other)));
        }
        let other = Shader::read_once(
            name,
            &self.source,
            &conditions.apply(&self.options),
            &mut &self.includes,
            self.compiler.as_ref(),
        )?;
        Ok(Some(Cow::Owned(other)))
    }
}

/// The version that HLSL's macros show.
pub fn spirv_version(target: &Target) -> (u8, u8) {
    target
        .environment()
        .map_or((1, 0), |environment| (environment.version().major, environment.version().minor))
}

/// The answers that an includer has given, which can stand in for it once it is gone.
#[derive(Clone, Debug)]
struct Includes {
    answers: Answers,
    /// By the names in the answers.
    texts: HashMap<Name, Arc<str>>,
}

/// For a name, the file that includes it and its quoting, the file that was found.
type Answers = HashMap<(Name, Name, Quoting), Option<Name>>;

impl Includer for &Includes {
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let unseen =
            || io::Error::other("only this target includes it, so name the target to `ReadOptions::prepare_for`");
        let answer = self.answers.get(&(name.into(), from.into(), quoting)).ok_or_else(unseen)?;
        let Some(found) = answer else { return Ok(None) };
        Ok(Some((found.to_string(), self.texts.get(found).ok_or_else(unseen)?.as_bytes().to_vec())))
    }
}

/// Asks `includer`, and keeps its answers.
struct Recording<'a> {
    includer: &'a mut dyn Includer,
    answers: Answers,
}

impl Includer for Recording<'_> {
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        self.include_new(name, from, quoting, &|_| false)
    }

    fn include_new(
        &mut self,
        name: &str,
        from: &str,
        quoting: Quoting,
        is_known: &dyn Fn(&str) -> bool,
    ) -> io::Result<Option<(String, Vec<u8>)>> {
        let found = self.includer.include_new(name, from, quoting, is_known)?;
        self.answers
            .insert((name.into(), from.into(), quoting), found.as_ref().map(|(name, _)| name.into()));
        Ok(found)
    }
}
