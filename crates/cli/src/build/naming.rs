//! What outputs are called: the pattern of `output-name`.

use std::path::Path;

use super::permutations::{Permutations, in_file_name};

pub const DEFAULT: &str = "{path}{permutation}.{extension}";

pub struct Naming<'a>(Vec<Part<'a>>);

#[derive(Clone, Copy)]
enum Part<'a> {
    Text(&'a str),
    Path,
    Folder,
    Stem,
    Permutation,
    Target,
    Extension,
    /// Of a permuted macro, or the entry point.
    Value(&'a str),
}

const FIELDS: [(&str, Part<'static>); 6] = [
    ("path", Part::Path),
    ("folder", Part::Folder),
    ("stem", Part::Stem),
    ("permutation", Part::Permutation),
    ("target", Part::Target),
    ("extension", Part::Extension),
];

/// What one output is made of.
pub struct Subject<'a> {
    /// Of the source, from its root.
    pub path: &'a str,
    pub permutations: &'a Permutations<'a>,
    pub permutation: usize,
    /// As for `--to`.
    pub target: &'a str,
    pub extension: &'a str,
}

impl<'a> Naming<'a> {
    pub fn parse(pattern: &'a str, permutations: &Permutations<'_>) -> Result<Self, String> {
        let leaves = pattern.starts_with(['/', '\\']) || pattern.split(['/', '\\']).any(|name| name == "..");
        if leaves || pattern.is_empty() || pattern.contains(':') {
            return Err("it must name a file inside the output folder".into());
        }
        let (mut parts, mut rest) = (Vec::new(), pattern);
        while let Some((text, after)) = rest.split_once('{') {
            let (name, after) = after.split_once('}').ok_or("a `{` is not closed")?;
            let field = match FIELDS.iter().find(|(known, _)| *known == name) {
                Some(&(_, field)) => field,
                None if permutations.varies(name) => Part::Value(name),
                None => {
                    let fields = FIELDS.map(|(known, _)| known).join(", ");
                    return Err(format!("`{name}` is not permuted, nor one of {fields}"));
                }
            };
            parts.extend([Part::Text(text), field]);
            rest = after;
        }
        parts.push(Part::Text(rest));
        Ok(Self(parts))
    }

    /// The name, from the output folder, which it never leaves.
    pub fn name(&self, subject: &Subject<'_>) -> String {
        let Subject { path, permutations, permutation, target, extension } = *subject;
        let mut name = String::new();
        for &part in &self.0 {
            match part {
                Part::Text(text) => name += &text.replace('\\', "/"),
                Part::Path => name += path,
                Part::Folder => name.extend(Path::new(path).parent().and_then(Path::to_str)),
                Part::Stem => name.extend(Path::new(path).file_stem().and_then(|stem| stem.to_str())),
                Part::Permutation => name.extend(permutations.choices(permutation).map(|it| it.suffix.as_str())),
                Part::Target => name += &target.replace(':', "-"),
                Part::Extension => name += extension,
                Part::Value(key) => name.extend(permutations.value(permutation, key).map(in_file_name)),
            }
        }
        // A field may be empty, or be dots.
        let names: Vec<&str> = name.split('/').filter(|it| !matches!(*it, "" | "." | "..")).collect();
        names.join("/")
    }
}
