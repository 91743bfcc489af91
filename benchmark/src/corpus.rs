//! Reads the cases of a track: a file of JSON lines, each with a `name`, a `reference`, an `entry` and a `stage`.

use std::error::Error;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Case {
    pub bytes: Vec<u8>,
    /// The bytes as words, for SPIR-V.
    pub words: Vec<u32>,
    pub entry: String,
    pub stage: String,
    reference: PathBuf,
}

impl Case {
    /// The source of a fragment shader that is not of the corpus.
    pub fn fragment(source: String) -> Self {
        let (entry, stage) = ("main".to_string(), "frag".to_string());
        Self { bytes: source.into_bytes(), words: Vec::new(), entry, stage, reference: PathBuf::new() }
    }

    pub fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        let words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Self { bytes, words, ..self.clone() }
    }

    /// The module that a peer made of it.
    pub fn reference(&self) -> std::io::Result<Self> {
        std::fs::read(&self.reference).map(|bytes| self.with_bytes(bytes))
    }

    pub fn text(&self) -> Option<&str> {
        std::str::from_utf8(&self.bytes).ok()
    }
}

pub fn load(corpus: &Path, track: &str) -> Result<Vec<Case>, Box<dyn Error>> {
    let case = |line: &str| -> Result<Case, Box<dyn Error>> {
        let json: serde_json::Value = serde_json::from_str(line)?;
        let field = |key: &str| json[key].as_str().unwrap_or_default().to_string();
        let (bytes, reference) = (std::fs::read(corpus.join(field("name")))?, corpus.join(field("reference")));
        Ok(Case { bytes, words: Vec::new(), entry: field("entry"), stage: field("stage"), reference })
    };
    std::fs::read_to_string(corpus.join(format!("{track}.jsonl")))?
        .lines()
        .map(case)
        .collect()
}
