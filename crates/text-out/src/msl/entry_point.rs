//! Writes the head of the entry point and its structs, as the signature says.

use std::fmt;

use base::Result;
use ir::{ExecutionMode, Global, Interpolation, Sampling, Space, Stage};
use raise::ResourceClass;
use raise::slots::slot_count;

use super::dialect::Msl;
use super::resources::is_array;
use super::signature::{Attribute, Entry, Role, Struct};
use super::tessellation::{has_triangles, vertex_count};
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
            Self::Threadgroup(slot) => write!(f, "threadgroup({slot})"),
            Self::Id(slot) => write!(f, "id({slot})"),
        }
    }
}

impl Msl<'_> {
    pub fn write_signature_struct(&self, declared: &Struct, out: &mut String) -> Result<()> {
        let module = self.types.program.module;
        let signature = &self.types.raised.signature;
        put!(out, "struct {} {{\n", self.types.struct_names[declared.global]);
        if let Some(entry) = signature.entries[declared.global] {
            let held = self.types.held_resource(declared.global);
            put!(
                out,
                "    {} value;\n",
                held.map_err(|error| error.or_at(module.globals[declared.global].span))?
            );
            if entry == Entry::Sized {
                out.push_str("    uint size;\n    uint padding;\n");
            }
        }
        for &member in &declared.members {
            out.push_str("    ");
            let written = match (&signature.roles[declared.global], &signature.roles[member]) {
                (Role::ArgumentBuffer { .. }, _) => self.write_argument(member, out),
                (Role::Record { .. } | Role::SharedRecord | Role::ControlPoints { .. }, _)
                    if signature.attributes[member].is_none() || raise::is_arrayed(module, member) =>
                {
                    self.write_record_member(member, out)
                }
                (_, &Role::ControlPointsMember { record }) => {
                    let name = &self.types.program.names.globals[member];
                    put!(out, "patch_control_point<{}> {name}", self.types.struct_names[record]);
                    Ok(())
                }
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
        let signature = &self.types.raised.signature;
        let ty = match signature.roles[resource] {
            Role::Added(_) => self.types.parameter(resource)?,
            Role::Inline => self.types.name(program.module.pointer_of(resource).pointee)?,
            _ if signature.entries[resource].is_some() => self.types.struct_names[resource].to_string(),
            _ => self.types.held_resource(resource)?,
        };
        put!(out, "{ty} {}", program.names.globals[resource]);
        if let Role::Added(_) = signature.roles[resource] {
            self.write_attributes(resource, "", out);
            return Ok(());
        }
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
        self.write_attributes(member, "", out);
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
        let resource = match *role {
            Role::BufferInArray { array: resource, .. } | Role::Untyped { of: resource } => resource,
            _ => global,
        };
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
        // SPIRV-Cross sets these two attributes off by spaces.
        let gap = if self.types.options.spirv_cross_interface { " " } else { "" };
        if entry.stage == Stage::TessellationEvaluation {
            let domain = if has_triangles(module) { "triangle" } else { "quad" };
            put!(out, "[[{gap}patch({domain}, {}){gap}]] ", vertex_count(module).unwrap_or(0));
        } else if entry.stage == Stage::Fragment && entry.mode(ExecutionMode::EarlyFragmentTests).is_some() {
            put!(out, "[[{gap}early_fragment_tests{gap}]] ");
        }
        out.push_str(match entry.stage {
            Stage::Vertex if !self.types.options.vertex_for_tessellation => "vertex",
            Stage::TessellationEvaluation => "vertex",
            Stage::Fragment => "fragment",
            Stage::Mesh => "[[mesh]]",
            Stage::Task => "[[object]]",
            _ => "kernel",
        });
    }
}
