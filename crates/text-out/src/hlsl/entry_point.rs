//! Writes the structs of the signature, and the head of the entry point.

use base::Result;
use ir::{ExecutionMode as M, Global, Interpolation, Io, Member, Sampling, Space, Stage, Type};

use super::dialect::Hlsl;
use super::semantics::vulkan_semantic;
use super::signature::input_primitive;
use super::{mesh, rays, tessellation};
use crate::common::{parameter_list, put, zero_to_cast};

impl<'a> Hlsl<'a> {
    /// The struct that `record` is, or is an array of.
    pub fn record_type(&self, record: Global) -> Type {
        let module = self.program.module;
        raise::element_of(module, record)
    }

    pub fn record_type_name(&self, record: Global) -> &'a str {
        &self.program.names.structs[&self.record_type(record)]
    }

    /// How many vertices `record` has an element for, if it is an array.
    pub fn vertex_count(&self, record: Global) -> Option<u32> {
        let module = self.program.module;
        let ty = module.pointer_of(record).pointee;
        if module.types.is_array(ty) { module.part_count(ty) } else { None }
    }

    pub fn write_signature_structs(&mut self, out: &mut String) -> Result<()> {
        let program = self.program;
        let signature = self.signature;
        for record in signature.records() {
            let ty = self.record_type(record);
            let type_name = self.record_type_name(record);
            put!(out, "struct {type_name} {{\n");
            for (index, member) in (0..).zip(program.module.types.members(ty)) {
                self.write_element(member, program.names.member(ty, index), out)?;
            }
            out.push_str("};\n\n");
            if signature.is_static(record) {
                let dimensions = program.dimensions(program.module.pointer_of(record).pointee);
                put!(out, "static {type_name} {}{dimensions};\n\n", program.names.globals[record]);
            }
        }
        Ok(())
    }

    fn write_element(&mut self, member: &Member, name: &str, out: &mut String) -> Result<()> {
        let io = &member.io;
        out.push_str("    ");
        if self.options.vulkan_attributes {
            write_vulkan_attributes(io, out);
        }
        if io.invariant {
            out.push_str("precise ");
        }
        out.push_str(match io.interpolation {
            Interpolation::Flat => "nointerpolation ",
            Interpolation::Linear => "noperspective ",
            Interpolation::Perspective | Interpolation::PerVertex => "",
        });
        out.push_str(match io.sampling {
            Sampling::Center => "",
            Sampling::Centroid => "centroid ",
            Sampling::Sample => "sample ",
        });
        self.write_member(member, io.element.map(|element| element.order), name, out)?;
        put!(out, " : {};\n", io.semantic);
        Ok(())
    }

    /// Writes the entry point from its attributes to where its own statements start.
    pub fn write_entry_head(&self, out: &mut String) -> Result<()> {
        let names = self.program.names;
        let interface = &self.signature.interface;
        // A hull shader's attributes go on a function that calls this one.
        if self.signature.hull_rounds.is_none() {
            self.write_entry_attributes(out)?;
        }
        let result = interface.result.map_or("void", |record| self.record_type_name(record));
        let name = &names.functions[self.program.module.entry_points[0].function];
        let parameters: Vec<String> = interface.parameters.iter().map(|&global| self.parameter(global)).collect();
        put!(out, "{result} {name}({}) {{\n", parameter_list(&parameters));

        for &record in interface.parameters.iter().filter(|&&record| self.signature.is_static(record)) {
            let variable = &names.globals[record];
            let argument = &self.own_names.arguments[record];
            match self.vertex_count(record) {
                None => put!(out, "    {variable} = {argument};\n"),
                Some(count) => {
                    for index in 0..count {
                        put!(out, "    {variable}[{index}] = {argument}[{index}];\n");
                    }
                }
            }
        }
        if let Some(output) = self.signature.output
            && !self.signature.is_static(output)
            && !interface.parameters.contains(&output)
        {
            let ty = self.record_type_name(output);
            let zero = zero_to_cast(self.program.module, [self.record_type(output)]);
            put!(out, "    {ty} {} = ({ty}){zero};\n", names.globals[output]);
        }
        Ok(())
    }

    fn parameter(&self, global: Global) -> String {
        let module = self.program.module;
        let entry = &module.entry_points[0];
        let name = if self.signature.is_static(global) {
            &self.own_names.arguments[global]
        } else {
            &self.program.names.globals[global]
        };
        if self.signature.stream == Some(global)
            && let Some(output) = self.signature.output
        {
            let shape = if entry.mode(M::OutputPoints).is_some() {
                "Point"
            } else if entry.mode(M::OutputLineStrip).is_some() {
                "Line"
            } else {
                "Triangle"
            };
            return format!("inout {shape}Stream<{}> {name}", self.record_type_name(output));
        }
        if self.signature.indices == Some(global) {
            let corners = self.record_type(global).lanes();
            return format!("out indices uint{corners} {name}[{}]", mesh::most(module, M::OutputPrimitivesEXT));
        }
        let ty = self.record_type_name(global);
        match self.vertex_count(global) {
            None => match module.pointer_of(global).space {
                Space::IncomingRayPayloadKHR | Space::IncomingCallableDataKHR => format!("inout {ty} {name}"),
                Space::TaskPayloadWorkgroupEXT => format!("in payload {ty} {name}"),
                _ => format!("{ty} {name}"),
            },
            Some(count) if self.signature.primitives == Some(global) => format!("out primitives {ty} {name}[{count}]"),
            Some(count) if entry.stage == Stage::Mesh => format!("out vertices {ty} {name}[{count}]"),
            Some(count) if entry.stage == Stage::Geometry => {
                format!("{} {ty} {name}[{count}]", input_primitive(module).0)
            }
            Some(count) => format!("const OutputPatch<{ty}, {count}> {name}"),
        }
    }

    pub fn write_entry_attributes(&self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let entry = &module.entry_points[0];
        // DXC cannot parse an attribute in double brackets after one in single ones.
        if entry.mode(M::PostDepthCoverage).is_some() && self.options.vulkan_attributes {
            out.push_str("[[vk::post_depth_coverage]]\n");
        }
        if let Some(text) = &entry.direct3d.root_signature {
            put!(out, "[RootSignature({})]\n", string_literal(text));
        }
        if !entry.direct3d.wave_sizes.is_empty() {
            let sizes: Vec<String> = entry.direct3d.wave_sizes.iter().map(u32::to_string).collect();
            put!(out, "[WaveSize({})]\n", sizes.join(", "));
        }
        if entry.direct3d.includes_helper_lanes {
            out.push_str("[WaveOpsIncludeHelperLanes]\n");
        }
        if let Some(stage) = rays::stage_name(entry.stage) {
            put!(out, "[shader(\"{stage}\")]\n");
        }
        if entry.stage == Stage::Mesh {
            put!(out, "[outputtopology(\"{}\")]\n", mesh::topology(module)?.0);
        }
        if let Some(size) = entry.workgroup_size {
            put!(out, "[numthreads({})]\n", size.map(|length| self.program.length(length)).join(", "));
        }
        if entry.mode(M::EarlyFragmentTests).is_some() {
            out.push_str("[earlydepthstencil]\n");
        }
        if matches!(entry.stage, Stage::TessellationControl | Stage::TessellationEvaluation) {
            put!(out, "[domain(\"{}\")]\n", tessellation::domain(module)?.name);
        }
        if entry.stage == Stage::Geometry {
            if let Some(&[most, ..]) = entry.mode(M::OutputVertices) {
                put!(out, "[maxvertexcount({most})]\n");
            }
            if let Some(&[count @ 2..=u32::MAX, ..]) = entry.mode(M::Invocations) {
                put!(out, "[instance({count})]\n");
            }
        }
        Ok(())
    }
}

fn write_vulkan_attributes(io: &Io, out: &mut String) {
    if let Some(kind) = io.built_in {
        if vulkan_semantic(kind).is_some() {
            put!(out, "[[vk::builtin(\"{kind}\")]] ");
        }
        return;
    }
    put!(out, "[[vk::location({})]] ", io.location.unwrap_or(0));
    if let Some(index @ 1..) = io.index {
        put!(out, "[[vk::index({index})]] ");
    }
}

fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            _ if character.is_ascii_control() => put!(literal, "\\{:03o}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal.push('"');
    literal
}
