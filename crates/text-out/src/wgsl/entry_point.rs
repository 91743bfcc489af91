//! Writes the head of the entry point, with the attributes of its inputs and outputs.

use base::Result;
use ir::{Const, Global, Interpolation, Io, Sampling, Space, Stage, Type};

use super::dialect::{Needs, Wgsl};
use super::interface::built_in;
use crate::common::{Dialect, end_paragraph, parameter_list, put};

impl Wgsl<'_> {
    /// Writes all that comes before the first statement of the entry point.
    pub fn write_entry_head(&mut self, out: &mut String) -> Result<()> {
        let (program, raised) = (self.program, self.raised);
        let (module, names) = (program.module, program.names);
        let entry = &module.entry_points[0];
        let mut result = None;
        if let Some(global) = raised.interface.result {
            result = Some((&names.globals[global], self.write_outputs(global, out)?));
        }
        if let (true, Some((variable, ty))) = (raised.is_result_shared, &result) {
            put!(out, "var<private> {variable}: {ty};\n\n");
        }

        put!(out, "@{}", entry.stage.name());
        if entry.stage == Stage::Compute {
            let sizes = entry
                .workgroup_size
                .map_or_else(|| "1".into(), |it| it.map(|it| self.extent(it)).join(", "));
            put!(out, " @workgroup_size({sizes})");
        }
        let mut parameters = Vec::new();
        for &global in &raised.interface.parameters {
            let data = &module.globals[global];
            let ty = self
                .type_name(module.pointer_of(global).pointee)
                .map_err(|error| error.or_at(data.span))?;
            parameters.push(format!("{}{}: {ty}", self.attributes(&data.io, Space::Input), names.globals[global]));
        }
        put!(out, "\nfn {}({}) ", names.functions[entry.function], parameter_list(&parameters));
        match result {
            Some((_, ty)) if raised.is_result_shared => put!(out, "-> {ty} {{\n"),
            Some((variable, ty)) => put!(out, "-> {ty} {{\n    var {variable}: {ty};\n"),
            None => out.push_str("{\n"),
        }
        Ok(())
    }

    /// Declares the struct that the entry point returns, and gives its name.
    fn write_outputs(&mut self, result: Global, out: &mut String) -> Result<String> {
        let (module, names) = (self.program.module, self.program.names);
        let ty = module.pointer_of(result).pointee;
        let members = module.types.members(ty);
        if members.iter().any(|member| member.io.index == Some(1)) {
            self.needs |= Needs::DUAL_SOURCE_BLENDING;
        }
        let name = self.type_name(ty)?;
        put!(out, "struct {name} {{\n");
        for (index, member) in (0..).zip(members) {
            let attributes = self.attributes(&member.io, Space::Output);
            put!(out, "    {attributes}{}: {},\n", names.member(ty, index), self.type_name(member.ty)?);
        }
        out.push_str("}\n");
        end_paragraph(out);
        Ok(name)
    }

    /// One dimension of the workgroup. All three must have one type.
    fn extent(&self, size: Const) -> String {
        let text = self.program.length(size);
        let module = self.program.module;
        if module.is_known(size) || module[size].ty == Type::U32 {
            text
        } else {
            format!("u32({text})")
        }
    }

    /// Each has a space after it.
    fn attributes(&mut self, io: &Io, space: Space) -> String {
        let stage = self.program.module.entry_points[0].stage;
        if let Some((name, needs)) = io.built_in.and_then(|kind| built_in(kind, stage, space)) {
            self.needs |= needs;
            let invariant = if io.invariant && name == "position" { "@invariant " } else { "" };
            return format!("{invariant}@builtin({name}) ");
        }
        let mut text = format!("@location({}) ", io.location.unwrap_or(0));
        if space == Space::Output && self.needs.contains(Needs::DUAL_SOURCE_BLENDING) {
            put!(text, "@blend_src({}) ", io.index.unwrap_or(0));
        }
        let kind = if io.interpolation == Interpolation::Linear { "linear" } else { "perspective" };
        match (io.interpolation, io.sampling) {
            (Interpolation::Flat, _) => text.push_str("@interpolate(flat) "),
            (Interpolation::Perspective, Sampling::Center) => {}
            (_, Sampling::Center) => put!(text, "@interpolate({kind}) "),
            (_, Sampling::Centroid) => put!(text, "@interpolate({kind}, centroid) "),
            (_, Sampling::Sample) => put!(text, "@interpolate({kind}, sample) "),
        }
        text
    }
}
