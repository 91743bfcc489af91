//! Writes a module from `#version` to `main`.

use base::{Diagnostic, HashSet, Result, Span};
use ir::{Access, Const, FunctionId, Global, Space, Type, TypeData};

use super::dialect::Glsl;
use super::features::FLOAT16_TYPES;
use super::modes::axis_sized_by;
use super::precision::Precision;
use super::rays;
use super::resources::DRAW_PARAMETERS;
use crate::common::{
    Dialect, end_paragraph, end_variable, print_body, put, specialization_macro, write_definition,
    write_specialization_macro,
};

impl Glsl<'_> {
    pub fn write_module(&mut self) -> Result<String> {
        let mut body = String::with_capacity(4096);
        let out = &mut body;
        self.write_macros(out)?;
        self.write_modes(out)?;
        end_paragraph(out);
        self.write_specializations(out)?;
        self.write_structs(out)?;
        self.write_resources(out)?;
        self.write_interface(out)?;
        self.write_variables(out)?;
        for &id in &self.program.inventory.functions {
            end_paragraph(out);
            self.write_function(id, out)?;
        }
        // Only now are the extensions known.
        Ok(self.preamble() + &body)
    }

    fn preamble(&self) -> String {
        let version = self.features.version;
        let profile = if version.es && !version.is_legacy() { " es" } else { "" };
        let mut text = format!("#version {}{profile}\n", version.number);
        let asked = self.options.extensions.iter().map(String::as_str);
        for extension in self.features.extensions.iter().copied().chain(asked) {
            if extension == FLOAT16_TYPES && !version.vulkan && !version.es {
                // Few drivers of OpenGL know the extension that Vulkan uses.
                for (directive, vendors) in [("if", "GL_AMD_gpu_shader_half_float"), ("elif", "GL_NV_gpu_shader5")] {
                    put!(
                        text,
                        "#{directive} !defined({extension}) && defined({vendors})\n#extension {vendors} : require\n"
                    );
                }
                put!(text, "#else\n#extension {extension} : require\n#endif\n");
            } else {
                put!(text, "#extension {extension} : require\n");
            }
        }
        if !self.raised.fallbacks.is_empty() {
            put!(text, "#ifdef {DRAW_PARAMETERS}\n#extension {DRAW_PARAMETERS} : enable\n#endif\n");
        }
        if version.es {
            text.push_str("\nprecision highp float;\nprecision highp int;\n");
        }
        text + "\n"
    }

    /// OpenGL has no specialization, so its constants are macros that the application may define first.
    fn write_macros(&mut self, out: &mut String) -> Result<()> {
        if !self.features.version.vulkan {
            for &constant in &self.program.inventory.specializations {
                write_specialization_macro(self.program, self, constant, out)?;
            }
        }
        end_paragraph(out);
        Ok(())
    }

    fn write_specializations(&mut self, out: &mut String) -> Result<()> {
        let mut ids = HashSet::default();
        for &constant in &self.program.inventory.specializations {
            self.write_specialization(constant, &mut ids, out)?;
            out.push_str(";\n");
        }
        end_paragraph(out);
        Ok(())
    }

    /// `ids` are those that earlier constants have.
    fn write_specialization(&mut self, constant: Const, ids: &mut HashSet<u32>, out: &mut String) -> Result<()> {
        let program = self.program;
        let ty = program.module[constant].ty;
        let declaration = self.declaration(ty, &program.names.constants[&constant])?;
        match program.specialization_id(constant) {
            Some(id) if !self.features.version.vulkan => {
                let value = specialization_macro(program, constant, id);
                put!(out, "const {declaration} = {}({value})", self.type_name(ty)?);
                return Ok(());
            }
            // The layout of the workgroup has the id, so the value is read back from there.
            Some(_) if let Some(axis) = axis_sized_by(program.module, constant) => {
                if ty.is_signed() {
                    put!(out, "const {declaration} = int(gl_WorkGroupSize.{axis})");
                } else {
                    put!(out, "const {declaration} = gl_WorkGroupSize.{axis}");
                }
                return Ok(());
            }
            Some(id) if !ids.insert(id) => {
                return Err(Diagnostic::error(Span::NONE, format!("GLSL cannot give two constants the id {id}")));
            }
            Some(id) => put!(out, "layout(constant_id = {id}) "),
            None => {}
        }
        put!(out, "const {declaration} = ");
        write_definition(program, self, constant, out)
    }

    fn write_structs(&mut self, out: &mut String) -> Result<()> {
        let program = self.program;
        for &address in &program.inventory.addresses {
            self.features.vulkan_extension("GL_EXT_buffer_reference")?;
            put!(out, "layout(buffer_reference) buffer {};\n", self.type_name(address)?);
        }
        for &ty in &program.inventory.structs {
            end_paragraph(out);
            put!(out, "struct {} ", program.names.struct_name(ty)?);
            self.write_members(ty, out, |_, _| Ok(String::new()))?;
            out.push_str(";\n");
        }
        end_paragraph(out);
        Ok(())
    }

    /// Writes the members of `ty` between braces, each after what `qualify` gives for it.
    pub fn write_members(
        &mut self,
        ty: Type,
        out: &mut String,
        mut qualify: impl FnMut(&mut Self, &ir::Member) -> Result<String>,
    ) -> Result<()> {
        let members = self.program.module.types.members(ty);
        out.push_str("{\n");
        if members.is_empty() {
            out.push_str("    int unused;\n");
        }
        for (index, member) in (0..).zip(members) {
            let declaration = self.declaration_at(
                Precision::declared(member.relaxed),
                member.ty,
                self.program.names.member(ty, index),
            )?;
            put!(out, "    {}{declaration};\n", qualify(self, member)?);
        }
        out.push('}');
        Ok(())
    }

    fn write_variables(&mut self, out: &mut String) -> Result<()> {
        let program = self.program;
        for (global, data) in program.module.globals.iter() {
            let Some(qualifier) = self.storage_qualifier(global) else { continue };
            let ty = program.module.pointer_of(global).pointee;
            put!(
                out,
                "{qualifier}{}",
                self.declaration_at(Precision::declared(data.relaxed), ty, &program.names.globals[global])?
            );
            end_variable(program, self, data.initializer, out)?;
        }
        Ok(())
    }

    /// What stands before the type of `global`, unless it is an input, an output or a resource.
    fn storage_qualifier(&self, global: Global) -> Option<String> {
        let module = self.program.module;
        let data = &module.globals[global];
        let payload = |kind: &str| {
            format!(
                "layout(location = {}) {kind}{} ",
                rays::payload_location(module, global),
                rays::suffix(module)
            )
        };
        Some(match module.pointer_of(global).space {
            Space::Private if data.initializer.is_some() && data.access == Access::READ_ONLY => "const ".into(),
            Space::Private => String::new(),
            Space::Workgroup => "shared ".into(),
            Space::TaskPayloadWorkgroupEXT => "taskPayloadSharedEXT ".into(),
            Space::RayPayloadKHR => payload("rayPayload"),
            Space::IncomingRayPayloadKHR => payload("rayPayloadIn"),
            Space::CallableDataKHR => payload("callableData"),
            Space::IncomingCallableDataKHR => payload("callableDataIn"),
            Space::HitAttributeKHR => format!("hitAttribute{} ", rays::suffix(module)),
            _ => return None,
        })
    }

    fn write_function(&mut self, id: FunctionId, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let context = self.program.context(&module.functions[id]);
        let (scope, names) = context.parameter_names();
        let mut parameters = Vec::new();
        for (parameter, name) in context.function.parameters.iter().zip(&names) {
            let is_pointer = module.types.is_logical_pointer(parameter.ty);
            let ty = if is_pointer { module.types.pointee(parameter.ty) } else { parameter.ty };
            // A ray query is always passed by reference.
            let direction = if is_pointer && module.types.get(ty) != TypeData::RayQuery {
                "inout "
            } else {
                ""
            };
            parameters.push(format!(
                "{direction}{}",
                self.declaration_at(Precision::declared(parameter.relaxed), ty, name)?
            ));
        }
        let result = self.type_name(context.function.result)?;
        put!(out, "{result} {}({}) {{\n", context.names.functions[id], parameters.join(", "));
        print_body(context, self, scope, &names, out)?;
        out.push_str("}\n");
        Ok(())
    }
}
