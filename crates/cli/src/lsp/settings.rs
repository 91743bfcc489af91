//! What the editor says about the files that no manifest lists.

use std::collections::BTreeMap;
use std::path::Path;

use hachure::{SettingScope, Stage};
use serde::Deserialize;

use crate::build::values::{Body, Options};
use crate::options::{self, Request};

/// The first three are as in a manifest.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    include: Vec<String>,
    defines: BTreeMap<String, Body>,
    options: Option<Options>,
    /// By patterns of paths.
    stages: BTreeMap<String, String>,
}

pub struct ClientSettings {
    pub request: Request,
    stages: Vec<(glob::Pattern, Stage)>,
}

impl ClientSettings {
    pub fn parse(settings: serde_json::Value) -> Result<Self, String> {
        // Lua has no empty object but the empty list, which reads as the defaults too.
        let written: Option<Written> = serde_json::from_value(settings).map_err(|error| error.to_string())?;
        let Written { include, defines, options, stages } = written.unwrap_or_default();
        let mut words: Vec<String> = include.iter().map(|directory| format!("-I={directory}")).collect();
        for (name, Body(body)) in defines {
            if let Some(body) = body {
                words.push(format!("-D={name}={body}"));
            }
        }
        if let Some(options) = options {
            options.add_to(&mut words)?;
        }
        let request = options::request(&words, SettingScope::Shader)?;
        let mut patterns = Vec::new();
        for (pattern, stage) in stages {
            let pattern =
                glob::Pattern::new(&format!("**/{pattern}")).map_err(|error| format!("`{pattern}`: {error}"))?;
            patterns.push((pattern, stage.parse()?));
        }
        Ok(Self { request, stages: patterns })
    }

    pub fn stage_of(&self, path: &Path) -> Option<Stage> {
        self.stages
            .iter()
            .find(|(pattern, _)| pattern.matches_path(path))
            .map(|&(_, stage)| stage)
    }
}

impl Default for ClientSettings {
    fn default() -> Self {
        Self::parse(serde_json::Value::Null).expect("no settings are valid settings")
    }
}
