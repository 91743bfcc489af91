//! `hachure.toml`, as it is written, and with its defaults filled in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::values::{Bodies, Body, Options};
use crate::failure::Failure;

/// Every later release reads every earlier format.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    pub output: PathBuf,
    defaults: Option<Spanned<Group>>,
    #[serde(default)]
    shader: Vec<Spanned<Group>>,
    #[serde(default)]
    pipeline: Vec<Spanned<Group>>,
    /// The shaders and then the pipelines, each with what it takes from the defaults.
    #[serde(skip)]
    pub groups: Vec<Group>,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    name: String,
}

pub type Word = Spanned<String>;

/// Some files that are built alike, or the stages of a pipeline, or the defaults of both.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Group {
    pub files: Option<Vec<Word>>,
    pub ignore: Vec<Word>,
    /// Where `files` and `ignore` start from.
    pub root: Option<String>,
    /// Each is `name`, or `name:stage`.
    pub entries: Option<Vec<Word>>,

    /// How the names of a pipeline's folders start.
    pub name: Option<Word>,
    /// Each is `[STAGE=]FILE[:ENTRY]`.
    pub stages: Option<Spanned<Vec<Word>>>,
    pub prune: Option<bool>,

    pub targets: Option<Spanned<Vec<Word>>>,
    pub output_name: Option<Word>,
    pub include: Vec<String>,
    pub defines: BTreeMap<String, Body>,
    pub permutations: BTreeMap<String, Spanned<Vec<Body>>>,
    pub variants: Option<Spanned<Vec<BTreeMap<String, Body>>>>,
    pub exclude: Vec<Spanned<BTreeMap<String, Bodies>>>,
    pub options: Option<Spanned<Options>>,
    /// Those of the defaults, which come first.
    #[serde(skip)]
    pub default_options: Option<Spanned<Options>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Table {
    Defaults,
    Shader,
    Pipeline,
}

impl Table {
    fn heading(self) -> &'static str {
        match self {
            Self::Defaults => "[defaults]",
            Self::Shader => "[[shader]]",
            Self::Pipeline => "[[pipeline]]",
        }
    }
}

impl Group {
    /// Fills in what the group leaves open. Lists of folders and of exceptions add up, and macros merge by name.
    fn inherit(&mut self, defaults: Self) {
        if self.stages.is_none() {
            self.ignore.extend(defaults.ignore);
            self.root = self.root.take().or(defaults.root);
            self.entries = self.entries.take().or(defaults.entries);
        } else {
            self.prune = self.prune.or(defaults.prune);
        }
        self.targets = self.targets.take().or(defaults.targets);
        self.output_name = self.output_name.take().or(defaults.output_name);
        self.variants = self.variants.take().or(defaults.variants);
        self.include.extend(defaults.include);
        self.exclude.extend(defaults.exclude);
        for (name, bodies) in defaults.permutations {
            self.permutations.entry(name).or_insert(bodies);
        }
        for (name, body) in defaults.defines {
            self.defines.entry(name).or_insert(body);
        }
        self.default_options = defaults.options;
    }

    /// What is wrong with having these keys in `table`.
    fn check_keys(&self, table: Table) -> Result<(), String> {
        let own = [
            ("files", self.files.is_some(), Table::Shader),
            ("name", self.name.is_some(), Table::Pipeline),
            ("stages", self.stages.is_some(), Table::Pipeline),
        ];
        for (key, is_given, owner) in own {
            if is_given && table != owner {
                return Err(format!("only a {} has `{key}`", owner.heading()));
            }
            if !is_given && table == owner {
                return Err(format!("it needs `{key}`"));
            }
        }
        let inheritable = [
            ("ignore", !self.ignore.is_empty(), Table::Shader),
            ("root", self.root.is_some(), Table::Shader),
            ("entries", self.entries.is_some(), Table::Shader),
            ("prune", self.prune.is_some(), Table::Pipeline),
        ];
        for (key, is_given, owner) in inheritable {
            if is_given && table != owner && table != Table::Defaults {
                return Err(format!("only a {} has `{key}`", owner.heading()));
            }
        }
        Ok(())
    }
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::parse(
            path.display().to_string(),
            String::from_utf8_lossy(&crate::files::read(path)?).into_owned(),
        )
    }

    pub fn parse(name: String, text: String) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let broken = |error: toml::de::Error| format!("{name}: {error}").trim_end().to_string();
        let Header { format } = toml::from_str(&text).map_err(broken)?;
        if format != FORMAT {
            return Err(format!("{name}: it has `format = {format}`, and this release reads format {FORMAT}").into());
        }
        let manifest: Self = toml::from_str(&text).map_err(broken)?;
        let mut manifest = Self { text, name, ..manifest };
        manifest.groups = manifest.filled_groups()?;
        Ok(manifest)
    }

    fn filled_groups(&self) -> Result<Vec<Group>, Failure> {
        let checked = |table: Table, written: &Spanned<Group>| match written.get_ref().check_keys(table) {
            Ok(()) => Ok(written.get_ref().clone()),
            Err(problem) => Err(self.error(table.heading(), written, problem)),
        };
        let defaults = match &self.defaults {
            Some(written) => checked(Table::Defaults, written)?,
            None => Group::default(),
        };
        let mut groups = Vec::new();
        for (table, list) in [(Table::Shader, &self.shader), (Table::Pipeline, &self.pipeline)] {
            for written in list {
                let mut group = checked(table, written)?;
                group.inherit(defaults.clone());
                if group.targets.is_none() {
                    return Err(self.error(
                        table.heading(),
                        written,
                        "it needs `targets`, or [defaults] that have them",
                    ));
                }
                groups.push(group);
            }
        }
        Ok(groups)
    }

    /// An error about the value of `key`.
    pub fn error<T>(&self, key: &str, value: &Spanned<T>, problem: impl std::fmt::Display) -> Failure {
        let line = 1 + self.text[..value.span().start].matches('\n').count();
        format!("{}:{line}: `{key}`: {problem}", self.name).into()
    }
}
