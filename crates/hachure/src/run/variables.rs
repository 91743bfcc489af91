//! The names by which the host reaches a shader's buffers, images, inputs and outputs.

use std::sync::Arc;

use base::Result;
use interp::{Class, Form, Program, Shape, Slot};

use super::{json, problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Resource {
        slot: usize,
        resource: usize,
    },
    /// That field of each record.
    Input(usize),
    Output(usize),
}

/// Something that has a name, and where it lies in its buffer.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub home: Home,
    pub offset: u64,
    pub shape: Arc<Shape>,
}

/// What the source calls the contents of a buffer: the block, or the one member that a front end has wrapped in one.
pub fn contents(slot: &Slot) -> (u64, Arc<Shape>) {
    let is_wrapper = slot.block.strip_suffix("_block") == Some(&slot.name)
        || ["ByteAddressBuffer", "StructuredBuffer."]
            .iter()
            .any(|it| slot.block.contains(it));
    match slot.shape.fields() {
        [only] if is_wrapper || only.name == "_0" => (only.offset, only.shape.clone()),
        _ => (0, slot.shape.clone()),
    }
}

/// One of the resources of a slot, where the slot is called `name`.
pub fn resource(program: &Program, slot: usize, resource: usize, name: &str) -> Variable {
    let (data, home) = (&program.slots[slot], Home::Resource { slot, resource });
    let (offset, shape) = contents(data);
    let index = resource - data.resources.start;
    Variable {
        name: if data.resources.len() > 1 { format!("{name}[{index}]") } else { name.into() },
        home,
        offset,
        shape,
    }
}

#[derive(Debug)]
pub struct Variables {
    /// Each resource, input and output, under its own name.
    pub declared: Vec<Variable>,
    /// The same under their block's name and their binding, and the members of blocks under their bare names.
    aliases: Vec<Variable>,
}

impl Variables {
    pub fn new(program: &Program) -> Self {
        let (mut declared, mut aliases) = (Vec::new(), Vec::new());
        for (index, slot) in program.slots.iter().enumerate() {
            let named = |name: String| slot.resources.clone().map(move |it| resource(program, index, it, &name));
            declared.extend(named(slot.title()));
            let binding = slot.binding.map(|it| format!("{}:{}", it.set, it.binding));
            aliases.extend(binding.into_iter().chain([slot.block.to_string()]).flat_map(named));
            if slot.resources.len() == 1 && !matches!(slot.class, Class::Image(_) | Class::Sampler) {
                let Variable { home, offset, shape, .. } = resource(program, index, slot.resources.start, "");
                aliases.extend(shape.fields().iter().map(|field| Variable {
                    name: field.name.to_string(),
                    home,
                    offset: offset + field.offset,
                    shape: field.shape.clone(),
                }));
            }
        }
        for (varyings, home) in [(&program.inputs, Home::Input as fn(_) -> _), (&program.outputs, Home::Output)] {
            declared.extend(varyings.fields.iter().enumerate().map(|(index, field)| Variable {
                name: field.name.to_string(),
                home: home(index),
                offset: field.offset,
                shape: field.shape.clone(),
            }));
        }
        Self { declared, aliases }
    }

    /// The variable that `path` starts with, among those that `is_wanted`, and the rest of the path.
    pub fn find<'a>(&self, path: &'a str, is_wanted: fn(Home) -> bool) -> Result<(Variable, &'a str)> {
        let rest = |variable: &Variable| {
            if !is_wanted(variable.home) || variable.name.is_empty() {
                return None;
            }
            let rest = path.strip_prefix(&variable.name);
            rest.filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        };
        for list in [&self.declared, &self.aliases] {
            let matches = || list.iter().filter_map(|variable| Some((variable, rest(variable)?)));
            let Some((best, rest)) = matches().min_by_key(|(_, rest)| rest.len()) else { continue };
            let resource = |home| if let Home::Resource { resource, .. } = home { Some(resource) } else { None };
            if matches().any(|(other, _)| other.name == best.name && resource(other.home) != resource(best.home)) {
                let error = problem(format!("more than one thing is called `{}`", best.name));
                return Err(error.hint("put the name of its buffer, or its `SET:BINDING`, and a dot before it"));
            }
            return Ok((best.clone(), rest));
        }
        let all = self.declared.iter().chain(&self.aliases).filter(|it| is_wanted(it.home));
        let mut names = all
            .map(|it| it.name.as_str())
            .filter(|it| !it.is_empty() && !it.contains([':', '.']));
        Err(json::unknown(&format!("the shader has nothing called `{path}`"), path, &mut names))
    }
}

impl Variable {
    /// Follows members and indices, such as `.lights[2]`, in a memory of that `size`.
    pub fn follow(mut self, mut path: &str, size: u64) -> Result<Self> {
        while !path.is_empty() {
            let end = path
                .bytes()
                .skip(1)
                .position(|it| it == b'.' || it == b'[')
                .map_or(path.len(), |at| at + 1);
            let (step, rest) = path.split_at(end);
            let index = match &self.shape.form {
                Form::Array { .. } => step.strip_prefix('[').and_then(|it| it.strip_suffix(']')?.parse().ok()),
                _ => self
                    .shape
                    .fields()
                    .iter()
                    .position(|it| step.strip_prefix('.') == Some(&it.name))
                    .map(|it| it as u32),
            };
            let index = index.filter(|&index| index < self.shape.count(size.saturating_sub(self.offset)));
            let Some((offset, shape)) = index.and_then(|index| self.shape.part(index)) else {
                let mut names = self.shape.fields().iter().map(|it| it.name.as_str());
                return Err(json::unknown(&format!("`{}` has no `{step}`", self.name), &step[1..], &mut names));
            };
            (self.offset, self.shape, path) = (self.offset + offset, shape.clone(), rest);
            self.name.push_str(step);
        }
        Ok(self)
    }
}
