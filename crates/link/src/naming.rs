//! Gives a resource one name in every stage, and no two resources the same.
//!
//! The first stage that uses a resource names it. If that name is taken, the name of the stage is added.

use base::{HashSet, Name};
use ir::{Binding, Module};

use crate::{Api, View, stage_of};

pub struct Namer {
    api: Api,
    /// The names of variables, and for OpenGL those of blocks and of the members that stand by themselves.
    taken: HashSet<Name>,
}

impl Namer {
    pub fn new(stages: &[Module], api: Api) -> Self {
        // A resource would give way to an entry point in that stage alone.
        Self { api, taken: stages.iter().map(|module| module.entry_points[0].name.clone()).collect() }
    }

    /// Names the declarations of one resource.
    pub fn name(&mut self, stages: &mut [Module], views: &[View]) {
        let first = &stages[views[0].stage];
        let suffix = stage_of(first).name().replace([' ', '-'], "_");
        let block = first.types.as_struct(raise::element_of(first, views[0].global));
        let mut block_name = block.map(|block| block.name.clone()).unwrap_or_default();
        let mut names = views.iter().map(|view| &stages[view.stage].globals[view.global].name);
        let mut variable = names.find(|name| !name.is_empty()).cloned().unwrap_or_default();

        if variable.is_empty() && block_name.is_empty() {
            variable = match first.globals[views[0].global].binding {
                Some(Binding { set, binding }) => format!("resource_{set}_{binding}").into(),
                None => "push_constants".into(),
            };
        }
        if block.is_some() && block_name.is_empty() && self.api == Api::OpenGl {
            block_name = format!("{variable}_block").into();
        }
        if let Some(block) = block
            && variable.is_empty()
            && self.api == Api::OpenGl
        {
            // The members of a block without an instance name are uniforms of the whole program.
            if block.members.iter().any(|member| self.taken.contains(&member.name)) {
                variable = format!("{block_name}_values").into();
            } else {
                self.taken.extend(block.members.iter().map(|member| member.name.clone()));
            }
        }
        // Elsewhere a block's name is only a type's, unless the variable goes by it.
        let names_block = !block_name.is_empty() && (variable.is_empty() || self.api == Api::OpenGl);
        if names_block {
            block_name = self.claim(block_name, &suffix);
        }
        if !variable.is_empty() {
            variable = self.claim(variable, &suffix);
        }
        for view in views {
            let module = &mut stages[view.stage];
            module.globals[view.global].name = variable.clone();
            let element = raise::element_of(module, view.global);
            if let Some(block) = module.types.as_struct_mut(element)
                && names_block
            {
                block.name = block_name.clone();
            }
        }
    }

    /// `wanted`, or else that with the `suffix`, and with a number too if it must.
    fn claim(&mut self, wanted: Name, suffix: &str) -> Name {
        let mut name = wanted.clone();
        let mut attempts = 0;
        while !self.taken.insert(name.clone()) {
            attempts += 1;
            name = match attempts {
                1 => format!("{wanted}_{suffix}").into(),
                _ => format!("{wanted}_{suffix}_{attempts}").into(),
            };
        }
        name
    }
}
