//! Writes the head of the entry point and its structs, as the signature says.

use std::fmt;

use base::Result;
use ir::{ExecutionMode, Global, Interpolation, Sampling, Space, Stage, Type};
use raise::ResourceClass;
use raise::slots::slot_count;

use super::dialect::Msl;
use super::records::Start;
use super::resources::is_array;
use super::signature::{Attribute, Role, Struct};
use super::tessellation::has_triangles;
use crate::common::{parameter_list, put};

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Word(word) => f.write_str(word),
            Self::VertexInput(location) => write!(f, "attribute({location})"),
            Self::Color { location, index: None } => write!(f, "color({location})"),
            Self::Color { location, index: Some(index) } => write!(f, "color({location}), index({index})"),
            Self::Varying { location, component: 0 } => write!(f, "user(locn{location})"),
            Self::Varying { location, component } => write!(f, "user(locn{location}_{component})"),
            Self::Clip(index) => write!(f, "user(clip{index})"),
            Self::Cull(index) => write!(f, "user(cull{index})"),
            Self::Buffer(slot) => write!(f, "buffer({slot})"),
            Self::Texture(slot) => write!(f, "texture({slot})"),
            Self::Sampler(slot) => write!(f, "sampler({slot})"),
            Self::Id(slot) => write!(f, "id({slot})"),
        }
    }
}

impl Msl<'_> {
    pub fn write_signature_struct(&self, declared: &Struct, out: &mut String) -> Result<()> {
        let module = self.types.program.module;
        let role = &self.types.raised.signature.roles[declared.global];
        put!(out, "struct {} {{\n", self.types.struct_names[declared.global]);
        if let Role::Bindless = role {
            let held = self.types.held_resource(declared.global);
            put!(
                out,
                "    {} value;\n",
                held.map_err(|error| error.or_at(module.globals[declared.global].span))?
            );
        }
        for &member in &declared.members {
            out.push_str("    ");
            let written = match role {
                Role::ArgumentBuffer { .. } => self.write_argument(member, out),
                Role::Record { .. } => self.write_record_member(member, out),
                _ => self.write_varying(member, out),
            };
            written.map_err(|error| error.or_at(module.globals[member].span))?;
            out.push_str(";\n");
        }
        out.push_str("};\n\n");
        Ok(())
    }

    fn write_argument(&self, resource: Global, out: &mut String) -> Result<()> {
        let program = self.types.program;
        put!(out, "{} {}", self.types.held_resource(resource)?, program.names.globals[resource]);
        self.write_attributes(resource, self.ordering(resource)?, out);
        if is_array(program.module, resource) {
            put!(out, " [{}]", slot_count(program.module, resource));
        }
        Ok(())
    }

    fn write_record_member(&self, member: Global, out: &mut String) -> Result<()> {
        let module = self.types.program.module;
        let name = &self.types.program.names.globals[member];
        if let Role::Padding { floats } = self.types.raised.signature.roles[member] {
            put!(out, "float {name}[{floats}]");
            return Ok(());
        }
        let mut ty = module.pointer_of(member).pointee;
        if raise::is_arrayed(module, member) {
            ty = module.types.part(ty, 0).unwrap_or(ty);
        }
        put!(out, "{} {name}", self.types.name(ty)?);
        Ok(())
    }

    fn write_varying(&self, member: Global, out: &mut String) -> Result<()> {
        let program = self.types.program;
        let ty = program.module.pointer_of(member).pointee;
        let element = program.module.types.innermost(ty);
        let name = &program.names.globals[member];
        if let Role::Interpolant = self.types.raised.signature.roles[member] {
            let is_linear = program.module.globals[member].io.interpolation == Interpolation::Linear;
            let perspective = if is_linear { "no_perspective" } else { "perspective" };
            put!(out, "interpolant<{}, interpolation::{perspective}> {name}", self.types.name(element)?);
            self.write_attributes(member, "", out);
            return Ok(());
        }
        self.types.write(element, out)?;
        out.extend([" ", name]);
        self.write_attributes(member, self.interpolation(member), out);
        if ty != element {
            put!(out, " {}", program.dimensions(ty));
        }
        Ok(())
    }

    /// Writes the attribute that the signature has for `global`, and then `others`, each of which follows a comma.
    fn write_attributes(&self, global: Global, others: &str, out: &mut String) {
        if let Some(attribute) = self.types.raised.signature.attributes[global] {
            put!(out, " [[{attribute}{others}]]");
        }
    }

    /// The attribute for an input of a fragment shader that is not interpolated as usual. Integers never are.
    fn interpolation(&self, varying: Global) -> &'static str {
        let module = self.types.program.module;
        let pointer = module.pointer_of(varying);
        let io = &module.globals[varying].io;
        let is_fragment_input = module.entry_points[0].stage == Stage::Fragment && pointer.space == Space::Input;
        if !is_fragment_input || !pointer.pointee.is_float() {
            return "";
        }
        match (io.interpolation, io.sampling) {
            _ if io.per_primitive => ", flat",
            (Interpolation::Flat, _) => ", flat",
            (Interpolation::Linear, Sampling::Center) => ", center_no_perspective",
            (Interpolation::Linear, Sampling::Centroid) => ", centroid_no_perspective",
            (Interpolation::Linear, Sampling::Sample) => ", sample_no_perspective",
            (_, Sampling::Center) => "",
            (_, Sampling::Centroid) => ", centroid_perspective",
            (_, Sampling::Sample) => ", sample_perspective",
        }
    }

    /// The attribute that orders the accesses of overlapping fragments, if the shader has a critical section.
    fn ordering(&self, global: Global) -> Result<&'static str> {
        let class = self.types.raised.signature.interface.slots.get(global).map(|slot| slot.class);
        let is_storage = matches!(class, Some(ResourceClass::StorageBuffer | ResourceClass::StorageTexture));
        if !is_storage || !raise::has_interlock(self.types.program.module) {
            return Ok("");
        }
        self.types.options.require("a fragment interlock", [(2, 0); 2])?;
        Ok(", raster_order_group(0)")
    }

    /// The declarations of the entry point's parameters.
    pub fn entry_parameters(&self) -> Result<Vec<String>> {
        let module = self.types.program.module;
        let declare = |&global| self.parameter(global).map_err(|error| error.or_at(module.globals[global].span));
        self.types.raised.signature.interface.parameters.iter().map(declare).collect()
    }

    fn parameter(&self, global: Global) -> Result<String> {
        let role = &self.types.raised.signature.roles[global];
        let mut text = match role {
            // The entry point takes its inputs by value.
            Role::Varyings => self.types.struct_names[global].to_string(),
            _ => self.types.parameter(global)?,
        };
        text.extend([" ", &self.types.program.names.globals[global]]);
        let resource = if let Role::BufferInArray { array, .. } = *role { array } else { global };
        self.write_attributes(global, self.ordering(resource)?, &mut text);
        Ok(text)
    }

    /// Writes all that comes before the first statement of the entry point.
    pub fn write_entry_head(&mut self, parameters: &[String], out: &mut String) -> Result<()> {
        let program = self.types.program;
        let signature = &self.types.raised.signature;
        let result = signature
            .interface
            .result
            .map_or("void", |result| &self.types.struct_names[result]);
        let name = &program.names.functions[program.module.entry_points[0].function];
        self.write_qualifier(out);
        put!(out, " {result} {name}({}) {{\n", parameter_list(parameters));
        for &global in &signature.variables {
            out.push_str("    ");
            self.write_entry_variable(global, out)
                .map_err(|error| error.or_at(program.module.globals[global].span))?;
            out.push_str(";\n");
        }
        Ok(())
    }

    fn write_qualifier(&self, out: &mut String) {
        let module = self.types.program.module;
        let entry = &module.entry_points[0];
        out.push_str(match entry.stage {
            Stage::Vertex if !self.types.options.vertex_for_tessellation => "vertex",
            Stage::TessellationEvaluation => {
                let domain = if has_triangles(module) { "triangle" } else { "quad" };
                let vertices = entry.mode(ExecutionMode::OutputVertices).and_then(|words| words.first());
                return put!(out, "[[patch({domain}, {})]] vertex", vertices.unwrap_or(&0));
            }
            Stage::Fragment if entry.mode(ExecutionMode::EarlyFragmentTests).is_some() => {
                "[[early_fragment_tests]] fragment"
            }
            Stage::Fragment => "fragment",
            Stage::Mesh => "[[mesh]]",
            Stage::Task => "[[object]]",
            _ => "kernel",
        });
    }

    fn write_entry_variable(&mut self, global: Global, out: &mut String) -> Result<()> {
        let types = self.types;
        let module = types.program.module;
        let names = &types.program.names.globals;
        let name = &names[global];
        let pointer = module.pointer_of(global);
        match types.raised.signature.roles[global] {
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
            Start::Patch { patch } => out.push_str(&names[patch]),
            Start::InputVertices { patch, parameters } => put!(out, "{} * {}[0]", names[patch], names[parameters]),
            Start::OutputVertices { patch, count } => put!(out, "{} * {count}", names[patch]),
        }
    }
}
