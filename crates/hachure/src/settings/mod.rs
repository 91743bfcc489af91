//! Options by name. The command, its manifests, C, JavaScript and `include_shader!` all take theirs from this one table.

mod general;
#[cfg(feature = "glsl-in")]
mod glsl;
#[cfg(feature = "hlsl-in")]
mod hlsl;
mod row;
mod text;
mod warnings;

use std::path::PathBuf;

pub use row::{Setting, SettingScope, SettingValue};
pub use warnings::WarningFilter;

use crate::{Includer, Options, Quoting, ReadOptions, Stage, Target};

/// The table, under the headings that help shows.
const GROUPS: &[(&str, &[Setting])] = &[
    ("Options", general::ROWS),
    #[cfg(feature = "hlsl-in")]
    ("HLSL input", hlsl::ROWS),
    #[cfg(feature = "glsl-in")]
    ("GLSL input", glsl::ROWS),
    ("Text output", text::COMMON),
    #[cfg(feature = "glsl-out")]
    ("GLSL output", text::GLSL),
    #[cfg(feature = "hlsl-out")]
    ("HLSL output", text::HLSL),
    #[cfg(feature = "msl-out")]
    ("MSL output", text::MSL),
    #[cfg(feature = "wgsl-out")]
    ("WGSL output", text::WGSL),
];

/// All the options of one compilation.
///
/// ```
/// use hachure::{Settings, Shader};
///
/// let mut settings = Settings::default();
/// settings.set("shift-registers", "t=10")?;
/// settings.set("keep-bindings", "true")?;
/// let mut targets = ["msl".parse()?];
/// settings.prepare(&mut targets);
///
/// let source = "Texture2D map : register(t1); float4 main() : SV_Target { return map[uint2(0, 0)]; }";
/// let shader = Shader::read("map.hlsl", source.as_bytes(), &settings.read)?;
/// assert_eq!(shader.write(&targets[0], &settings.write)?.slots()[0].index, 11);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// How to read.
    pub read: ReadOptions,
    /// How to write.
    pub write: Options,
    /// Where the caller's [`Includer`] is to look.
    pub include_directories: Vec<PathBuf>,
    /// More GLSL files of the same stage, which [`Self::read_linked`] reads.
    pub linked: Vec<PathBuf>,
    /// What to give to [`Pipeline::prune`](crate::Pipeline::prune).
    pub prune: bool,
    /// Which warnings to show, and whether they fail the compilation.
    pub warnings: WarningFilter,
    targets: text::TargetOptions,
    /// Whether Vulkan's default layout was asked for by name, which the options of reading cannot show.
    names_relaxed_layout: bool,
}

impl Settings {
    /// Every option of this build, in groups that each have a heading.
    pub fn table() -> &'static [(&'static str, &'static [Setting])] {
        GROUPS
    }

    /// The option that is called `name`.
    pub fn find(name: &str) -> Result<&'static Setting, String> {
        let rows = || GROUPS.iter().flat_map(|(_, rows)| *rows);
        rows()
            .find(|row| row.name == name)
            .ok_or_else(|| match base::closest(name, rows().map(|row| row.name)) {
                Some(near) => format!("there is no option `{name}`; did you mean `{near}`?"),
                None => format!("there is no option `{name}`"),
            })
    }

    /// Sets an option of the [table](Self::table), whose names are the command's long flags. A flag takes `true` or
    /// `false`. An option that may be repeated adds a value each time.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        Self::find(key)?.apply(self, value)
    }

    /// The last step before reading: gives `targets` the options of their languages, and tells reading and reflection
    /// of them. Of a target's own options, only the version stays.
    pub fn prepare(&mut self, targets: &mut [Target]) {
        for target in &mut *targets {
            self.targets.apply_to(target);
        }
        if targets.iter().any(|target| matches!(target, Target::Reflection)) {
            self.write.reflected_targets = targets.to_vec();
            for mut target in crate::reflection::default_targets() {
                self.targets.apply_to(&mut target);
                self.write.reflected_targets.push(target);
            }
        }
        // Only Vulkan's HLSL has that layout, or specialization constants.
        #[cfg(feature = "hlsl-in")]
        if self.names_relaxed_layout || !self.write.specialize.is_empty() {
            self.read.platform.get_or_insert(crate::hlsl::Platform::Vulkan);
        }
        self.read.prepare_for(&*targets);
    }

    /// Moves the files that are [linked](Self::linked) into the options of reading. `includer` finds each, as it would for
    /// an `#include` in quotes in a file of the current folder.
    pub fn read_linked(&mut self, includer: &mut dyn Includer) -> Result<(), String> {
        #[cfg(feature = "glsl-in")]
        for path in std::mem::take(&mut self.linked) {
            let refuse = |why: &dyn std::fmt::Display| format!("cannot link `{}`: {why}", path.display());
            let found = includer.include(&path.to_string_lossy(), "linked", Quoting::Quotes);
            let file = found
                .map_err(|error| refuse(&error))?
                .ok_or_else(|| refuse(&"there is no such file"))?;
            self.read.glsl.linked_files.push(file);
        }
        Ok(())
    }
}

impl ReadOptions {
    /// How to read the file `name` for a [`Pipeline`](crate::Pipeline). A macro that is called `STAGE:NAME` is defined
    /// for that stage alone.
    pub fn for_stage(&self, name: &str, stage: Option<Stage>, entry: Option<String>) -> Result<Self, String> {
        let own = stage.or_else(|| Stage::from_file_name(name));
        let mut defines = Vec::new();
        for (name, body) in &self.defines {
            let Some((stage, name)) = name.split_once(':') else {
                defines.push((name.clone(), body.clone()));
                continue;
            };
            let unknown = || format!("`{name}` is defined for one stage, so each input must name its stage");
            if stage.parse::<Stage>()? == own.ok_or_else(unknown)? {
                defines.push((name.into(), body.clone()));
            }
        }
        Ok(Self { defines, stage, entry, takes_all_entries: true, ..self.clone() })
    }
}
