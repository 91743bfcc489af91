//! `hachure.toml`, as it is written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::job::Failure;

/// Every later release reads every earlier format.
const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: u32,
    pub output: PathBuf,
    #[serde(default, rename = "shader")]
    pub groups: Vec<Group>,
    /// Parsing moves them to the groups.
    #[serde(default, rename = "pipeline")]
    pipelines: Vec<Pipeline>,
    #[serde(skip)]
    text: String,
    #[serde(skip)]
    name: String,
}

/// Some files that are built alike.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub files: Vec<Spanned<String>>,
    pub targets: Spanned<Vec<Spanned<String>>>,
    /// Each is `name`, or `name:stage`.
    #[serde(default)]
    pub entries: Vec<Spanned<String>>,
    #[serde(default)]
    pub include: Vec<String>,
    #[serde(default)]
    pub defines: BTreeMap<String, Body>,
    #[serde(default)]
    pub permutations: BTreeMap<String, Spanned<Vec<Body>>>,
    /// Any other options of the command.
    pub options: Option<Spanned<Vec<String>>>,
    /// In place of the files and their entries.
    #[serde(skip)]
    pub pipeline: Option<Stages>,
}

/// Stages that are compiled together. The other keys are a group's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pipeline {
    name: Spanned<String>,
    stages: Spanned<Vec<Spanned<String>>>,
    #[serde(default)]
    prune: bool,
    targets: Spanned<Vec<Spanned<String>>>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    defines: BTreeMap<String, Body>,
    #[serde(default)]
    permutations: BTreeMap<String, Spanned<Vec<Body>>>,
    options: Option<Spanned<Vec<String>>>,
}

/// What only a pipeline has.
pub struct Stages {
    /// How the names of its folders start.
    pub name: Spanned<String>,
    /// Each is `[STAGE=]FILE[:ENTRY]`.
    pub stages: Spanned<Vec<Spanned<String>>>,
    pub prune: bool,
}

impl From<Pipeline> for Group {
    fn from(Pipeline { name, stages, prune, targets, include, defines, permutations, options }: Pipeline) -> Self {
        let pipeline = Some(Stages { name, stages, prune });
        Self { files: Vec::new(), targets, entries: Vec::new(), include, defines, permutations, options, pipeline }
    }
}

/// What a macro stands for.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a string, an integer or a boolean")]
pub enum Body {
    Text(String),
    Integer(i64),
    Boolean(bool),
}

impl std::fmt::Display for Body {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Boolean(holds) => u8::from(*holds).fmt(f),
        }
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
        let mut manifest: Self = toml::from_str(&text).map_err(broken)?;
        manifest.groups.extend(manifest.pipelines.drain(..).map(Group::from));
        Ok(Self { text, name, ..manifest })
    }

    /// An error about the value of `key`.
    pub fn error<T>(&self, key: &str, value: &Spanned<T>, problem: impl std::fmt::Display) -> Failure {
        let line = 1 + self.text[..value.span().start].matches('\n').count();
        format!("{}:{line}: `{key}`: {problem}", self.name).into()
    }
}
