//! The ways in which a group builds each of its files: every combination of an entry, a variant and the permuted macros.
//!
//! A permutation is a number, with a digit for each axis, so a million of them are small.

use std::collections::{BTreeMap, BTreeSet};

use hachure::Stage;

use super::manifest::{Group, Manifest, Word};
use super::values::Body;
use crate::failure::Failure;

pub const MOST_STEPS: usize = 1_000_000;

/// What exclusions and the names of outputs call the entry point.
const ENTRY: &str = "entry";

pub struct Permutations<'a> {
    group: &'a Group,
    /// A permutation takes one choice from each.
    axes: Vec<Vec<Choice>>,
    /// With those that are excluded.
    pub count: usize,
}

#[derive(Default)]
pub struct Choice {
    /// Options by name.
    pub settings: Vec<(&'static str, String)>,
    /// The same, as the command line has them.
    pub arguments: Vec<String>,
    /// What it adds to the names of outputs.
    pub suffix: String,
    /// The macros that it defines, or the entry point.
    values: Vec<(String, String)>,
}

impl Choice {
    fn entry(spelling: &str) -> Result<Self, String> {
        let (name, stage) = match spelling.split_once(':') {
            Some((name, stage)) => (name, Some(stage)),
            None => (spelling, None),
        };
        let mut choice = Self { suffix: format!(".{}", in_file_name(name)), ..Self::default() };
        choice.values.push((ENTRY.into(), name.into()));
        choice.set("entry", "--entry", name.into());
        if let Some(stage) = stage {
            stage.parse::<Stage>()?;
            choice.set("stage", "--stage", stage.into());
        }
        Ok(choice)
    }

    fn of_macro(name: &str, body: &Body) -> Self {
        let mut choice = Self::default();
        choice.permute(name, body);
        choice
    }

    /// Defines a macro that the names of outputs show.
    fn permute(&mut self, name: &str, body: &Body) {
        if let Some(body) = &body.0 {
            self.suffix += &format!(".{}", in_file_name(&format!("{name}={body}")));
            self.define(name, body);
        }
    }

    fn define(&mut self, name: &str, body: &str) {
        self.values.push((name.into(), body.into()));
        self.set("define", "-D", format!("{name}={body}"));
    }

    fn set(&mut self, key: &'static str, flag: &str, value: String) {
        self.arguments.push(format!("{flag}={value}"));
        self.settings.push((key, value));
    }
}

impl<'a> Permutations<'a> {
    pub fn new(manifest: &Manifest, group: &'a Group) -> Result<Self, Failure> {
        let mut all = Self { group, axes: Vec::new(), count: 1 };
        if let Some(entries @ [first, ..]) = group.entries.as_deref() {
            let choice = |entry: &Word| {
                Choice::entry(entry.get_ref()).map_err(|problem| manifest.error("entries", entry, problem))
            };
            let axis = entries.iter().map(choice).collect::<Result<_, _>>()?;
            all.add(axis).map_err(|problem| manifest.error("entries", first, problem))?;
        }
        if let Some(variants) = &group.variants {
            let refuse = |problem| manifest.error("variants", variants, problem);
            all.add(variant_axis(group, variants.get_ref()).map_err(refuse)?)
                .map_err(refuse)?;
        }
        for (name, bodies) in &group.permutations {
            let axis = bodies.get_ref().iter().map(|body| Choice::of_macro(name, body)).collect();
            all.add(axis).map_err(|problem| manifest.error(name, bodies, problem))?;
        }
        for rule in &group.exclude {
            if rule.get_ref().is_empty() {
                return Err(manifest.error("exclude", rule, "a rule must name a macro"));
            }
            for (name, bodies) in rule.get_ref() {
                all.check_values(name, bodies.as_slice())
                    .map_err(|problem| manifest.error("exclude", rule, problem))?;
            }
        }
        Ok(all)
    }

    fn add(&mut self, axis: Vec<Choice>) -> Result<(), String> {
        self.count = self.count.saturating_mul(axis.len());
        self.axes.push(axis);
        if !(1..=MOST_STEPS).contains(&self.count) {
            return Err(format!("there must be between 1 and {MOST_STEPS} permutations"));
        }
        Ok(())
    }

    /// A misspelt exclusion would otherwise exclude nothing, in silence.
    fn check_values(&self, name: &str, bodies: &[Body]) -> Result<(), String> {
        if !self.varies(name) {
            return Err(format!("`{name}` is not permuted"));
        }
        for body in bodies.iter().filter_map(|body| body.0.as_ref()) {
            let mut values = self.axes.iter().flatten().flat_map(|choice| &choice.values);
            if !values.any(|(known, value)| known == name && value == body) {
                return Err(format!("`{name}` is never `{body}`"));
            }
        }
        Ok(())
    }

    /// Whether an axis settles the macro `name`, or the entry point if that is what it stands for.
    pub fn varies(&self, name: &str) -> bool {
        let Group { entries, variants, permutations, .. } = self.group;
        let mut variants = variants.iter().flat_map(|list| list.get_ref());
        permutations.contains_key(name)
            || variants.any(|variant| variant.contains_key(name))
            || name == ENTRY && entries.as_ref().is_some_and(|list| !list.is_empty())
    }

    /// The last axis changes fastest.
    pub fn choices(&self, permutation: usize) -> impl Iterator<Item = &Choice> {
        let mut weight = self.count;
        self.axes.iter().map(move |axis| {
            weight /= axis.len();
            &axis[permutation / weight % axis.len()]
        })
    }

    /// What `name` stands for in a permutation, unless it is undefined there.
    pub fn value(&self, permutation: usize, name: &str) -> Option<&str> {
        let mut values = self.choices(permutation).flat_map(|choice| &choice.values);
        values.find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Those that no rule excludes.
    pub fn wanted(&self) -> impl Iterator<Item = usize> {
        (0..self.count).filter(|&permutation| !self.is_excluded(permutation))
    }

    fn is_excluded(&self, permutation: usize) -> bool {
        self.group.exclude.iter().any(|rule| {
            rule.get_ref().iter().all(|(name, bodies)| {
                let value = self.value(permutation, name);
                bodies.as_slice().iter().any(|body| body.0.as_deref() == value)
            })
        })
    }
}

/// A variant that is silent about a macro which another names gets it from `defines`.
fn variant_axis(group: &Group, variants: &[BTreeMap<String, Body>]) -> Result<Vec<Choice>, String> {
    let names: BTreeSet<&String> = variants.iter().flat_map(BTreeMap::keys).collect();
    if let Some(name) = names.iter().find(|&&name| group.permutations.contains_key(name)) {
        return Err(format!("`{name}` is among the permutations too"));
    }
    let has_entries = group.stages.is_some() || group.entries.as_ref().is_some_and(|list| !list.is_empty());
    if has_entries && names.iter().any(|&name| name == ENTRY) {
        return Err("a variant cannot name an `entry` beside `entries` or `stages`".into());
    }
    let mut axis = Vec::new();
    for variant in variants {
        let mut choice = match variant.get(ENTRY) {
            Some(Body(Some(entry))) => Choice::entry(entry)?,
            _ => Choice::default(),
        };
        for (name, body) in variant.iter().filter(|(name, _)| *name != ENTRY) {
            choice.permute(name, body);
        }
        for (name, body) in &group.defines {
            if let Some(body) = &body.0
                && names.contains(name)
                && !variant.contains_key(name)
            {
                choice.define(name, body);
            }
        }
        axis.push(choice);
    }
    Ok(axis)
}

/// `text` with nothing that a file system might refuse, or take for a folder.
pub fn in_file_name(text: &str) -> String {
    text.replace(|c: char| !c.is_alphanumeric() && !"=-.".contains(c), "_")
}
