//! Writes the variables that open the entry point, as the signature says.

use base::Result;
use ir::{Global, Space, Type};

use super::dialect::Msl;
use super::rays;
use super::records::{Patch, Start};
use super::resources::is_array;
use super::signature::Role;
use crate::common::put;

impl Msl<'_> {
    /// Declares `global`, up to the semicolon.
    pub fn write_entry_variable(&mut self, global: Global, out: &mut String) -> Result<()> {
        let types = self.types;
        let module = types.program.module;
        let names = &types.program.names.globals;
        let name = &names[global];
        let pointer = module.pointer_of(global);
        let signature = &types.raised.signature;
        match signature.roles[global] {
            _ if let Some(address) = signature.untyped[global] => {
                let reference = types.parameter(global)?;
                put!(out, "{reference} {name} = *({}*){}", reference.trim_end_matches('&'), names[address]);
            }
            Role::View { first, holder } => {
                let ty = types.parameter(global)?;
                put!(out, "{ty} {name} = ({ty})");
                match (holder, &signature.roles[first]) {
                    (Some(holder), _) => put!(out, "&{}.{}", names[holder], names[first]),
                    (None, Role::Bindless) => out.push_str(&names[first]),
                    (None, _) => put!(out, "&{}", names[first]),
                }
            }
            Role::ControlPoints { inputs, member } => {
                put!(out, "{} {name} = {}.{}", types.parameter(global)?, names[inputs], names[member]);
            }
            Role::ControlPointCount { record } => put!(out, "uint {name} = uint({}.size())", names[record]),
            Role::Varyings => put!(out, "{} {name} = {{}}", types.struct_names[global]),
            Role::Record { buffer, start } => {
                let address_of = if is_array(module, global) { "&" } else { "" };
                put!(out, "{} {name} = {address_of}{}[", types.parameter(global)?, names[buffer]);
                self.write_start(start, out);
                out.push(']');
            }
            Role::BufferArray { ref elements } => {
                let elements: Vec<&str> = elements.iter().map(|&element| names[element].as_str()).collect();
                put!(out, "{} {name}[] = {{ {} }}", types.held_resource(global)?, elements.join(", "));
            }
            Role::Alias { buffer } => {
                let ty = types.resource(global)?;
                put!(out, "{ty}& {name} = *({ty}*)&{}", names[buffer]);
            }
            Role::Unconstructed { storage } => {
                let is_wide = |part: Type| part.scalar().is_some_and(|scalar| scalar.bits() == 64);
                let has_wide_part = module.types.contains(pointer.pointee, is_wide);
                let (unit, size) = if has_wide_part { ("ulong4", 32) } else { ("uint4", 16) };
                let ty = types.name(pointer.pointee)?;
                let storage = &names[storage];
                put!(out, "threadgroup {unit} {storage}[(sizeof({ty}) + {}) / {size}];\n", size - 1);
                put!(out, "    threadgroup {ty}& {name} = *(threadgroup {ty}*){storage}");
            }
            _ if let Some(query) = rays::element_of_list(module, pointer.pointee) => {
                put!(out, "{} {name}{}", types.name(query)?, types.program.dimensions(pointer.pointee));
            }
            _ if pointer.space == Space::Workgroup => {
                self.write_variable(global, &types.in_space("threadgroup", pointer.pointee)?, out)?;
            }
            _ => self.write_variable(global, &types.name(pointer.pointee)?, out)?,
        }
        Ok(())
    }

    fn write_start(&self, start: Start, out: &mut String) {
        let names = &self.types.program.names.globals;
        match start {
            Start::Thread { position, grid_size } => {
                put!(out, "{0}.y * {1}.x + {0}.x", names[position], names[grid_size])
            }
            Start::Drawn { vertex, instance, counts } => {
                let [vertex, instance] =
                    [vertex, instance].map(|[own, base]| format!("{} - {}", names[own], names[base]));
                put!(out, "({instance}) * {}[0] + {vertex}", names[counts]);
            }
            Start::Patch { patch } => out.push_str(&self.patch_index(patch)),
            Start::InputVertices { patch, counts } => put!(out, "{} * {}[0]", self.patch_index(patch), names[counts]),
            Start::Vertices { patch, count } => put!(out, "{} * {count}", self.patch_index(patch)),
        }
    }

    fn patch_index(&self, patch: Patch) -> String {
        let names = &self.types.program.names.globals;
        match patch {
            Patch::Given(index) => names[index].to_string(),
            Patch::OfThread { thread, threads } => format!("{}.x / {threads}", names[thread]),
            Patch::Clamped { thread, threads, counts } => {
                format!("min({}.x / {threads}, {}[1] - 1)", names[thread], names[counts])
            }
        }
    }
}
