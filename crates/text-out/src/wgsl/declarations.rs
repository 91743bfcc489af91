//! Writes a module from its directives to the entry point.

use base::Result;
use ir::{Access, Const, FunctionId, Global, Op, Scalar, Space, Type, TypeData};

use super::absent;
use super::dialect::{Needs, Wgsl};
use crate::common::{Dialect, end_paragraph, end_variable, parameter_list, print_body, put, write_definition};

/// The filters are off because the other languages leave uniformity to the author.
const PREAMBLE: [(Needs, &str); 8] = [
    (Needs::F16, "enable f16;\n"),
    (Needs::SUBGROUPS, "enable subgroups;\n"),
    (Needs::CLIP_DISTANCES, "enable clip_distances;\n"),
    (Needs::DUAL_SOURCE_BLENDING, "enable dual_source_blending;\n"),
    (Needs::PRIMITIVE_INDEX, "enable primitive_index;\n"),
    (Needs::DERIVATIVES, "diagnostic(off, derivative_uniformity);\n"),
    (Needs::SUBGROUPS, "diagnostic(off, subgroup_uniformity);\n"),
    (
        Needs::FLOAT_OF_BITS,
        "\nfn float_of_bits(bits: u32) -> f32 {\n    return bitcast<f32>(bits);\n}\n",
    ),
];

impl Wgsl<'_> {
    pub fn write_module(&mut self) -> Result<String> {
        let (program, mut body) = (self.program, String::with_capacity(4096));
        let out = &mut body;
        for &constant in &program.inventory.specializations {
            self.write_override(constant, out)?;
        }
        let outputs = self
            .raised
            .interface
            .result
            .map(|result| program.module.pointer_of(result).pointee);
        for &ty in &program.inventory.structs {
            if !self.raised.atomics.is_atomic(ty) && Some(ty) != outputs {
                self.write_struct(ty, out)?;
            }
        }
        end_paragraph(out);
        for (global, data) in program.module.globals.iter() {
            self.write_global(global, out).map_err(|error| error.or_at(data.span))?;
        }
        for &id in &program.inventory.functions {
            self.write_function(id, out)?;
        }

        let mut text: String = PREAMBLE.iter().filter(|it| self.needs.contains(it.0)).map(|it| it.1).collect();
        end_paragraph(&mut text);
        Ok(text.trim_start().to_owned() + &body)
    }

    fn write_override(&mut self, constant: Const, out: &mut String) -> Result<()> {
        let program = self.program;
        let (id, name) = (program.specialization_id(constant), &program.names.constants[&constant]);
        let ty = self.type_name(program.module[constant].ty)?;
        // SPIR-V lets constants share an id. Here only the first has it, and the others follow that one.
        let twins = program.twins(constant);
        if let Some(&first) = twins.first().filter(|&&it| it != constant) {
            let is_word = |it: Const| matches!(program.module[it].ty, Type::I32 | Type::U32 | Type::F32);
            let cast = if is_word(first) && is_word(constant) {
                format!("bitcast<{ty}>")
            } else {
                ty.clone()
            };
            put!(out, "override {name}: {ty} = {cast}({});\n", program.names.constants[&first]);
            return Ok(());
        }
        let keeps_name = program.module.constant_names.get(&constant) == Some(name);
        match id {
            Some(_) if keeps_name && is_set_by_name(program.module, constant) => {}
            Some(id @ 0x10000..) => return Err(absent(base::Span::NONE, format_args!("the constant id {id}"))),
            Some(id) => put!(out, "@id({id}) "),
            None => {}
        }
        let default_bits = |it: Const| program.module.as_number(program.module.default_of(it)).map(ir::Number::bits);
        if twins.iter().any(|&twin| default_bits(twin) != default_bits(constant)) {
            // No one default would be right for all, so the application must give a value.
            put!(out, "override {name}: {ty};\n");
            return Ok(());
        }
        put!(out, "override {name}: {ty} = ");
        write_definition(program, self, constant, out)?;
        out.push_str(";\n");
        Ok(())
    }

    fn write_struct(&mut self, ty: Type, out: &mut String) -> Result<()> {
        let Wgsl { program, .. } = *self;
        let members = program.module.types.members(ty);
        end_paragraph(out);
        put!(out, "struct {} {{\n", program.names.struct_name(ty)?);
        for (index, member) in (0..).zip(members) {
            let name = program.names.member(ty, index);
            let is_bytes = program.module.types.part(member.ty, 0) == Some(Type::of(Scalar::U8));
            if is_bytes
                && member.name == "padding"
                && let Some(bytes) = program.module.part_count(member.ty)
            {
                put!(out, "    @size({bytes}) {name}: u32,\n");
            } else if let Some(bytes) = self.raised.atomics.alignments.get(&(ty, index)) {
                put!(out, "    @align({bytes}) {name}: {},\n", self.type_name(member.ty)?);
            } else {
                put!(out, "    {name}: {},\n", self.type_name(member.ty)?);
            }
        }
        out.push_str(if members.is_empty() { "    unused: u32,\n}\n" } else { "}\n" });
        Ok(())
    }

    fn write_global(&mut self, global: Global, out: &mut String) -> Result<()> {
        let program = self.program;
        let (data, pointer) = (&program.module.globals[global], program.module.pointer_of(global));
        let access = match data.access {
            Access::READ_ONLY => "read",
            Access::WRITE_ONLY => "write",
            _ => "read_write",
        };
        let space = match pointer.space {
            Space::Input | Space::Output => return Ok(()),
            Space::Private => "<private>",
            Space::Workgroup => "<workgroup>",
            Space::Uniform => "<uniform>",
            Space::PushConstant => "<immediate>",
            Space::StorageBuffer if access == "read" => "<storage>",
            Space::StorageBuffer => "<storage, read_write>",
            Space::UniformConstant => "",
            _ => return Err(absent(data.span, format_args!("the kind of memory that `{}` is in", data.name))),
        };
        if let Some(slot) = self.raised.interface.slots.get(global) {
            put!(out, "@group({}) @binding({}) ", slot.space.unwrap_or(0), slot.index);
        }
        put!(out, "var{space} {}: ", program.names.globals[global]);
        match program.module.types.get(pointer.pointee) {
            TypeData::Image(image) => out.push_str(&self.texture(image, access)?),
            TypeData::Sampler if self.raised.compares[global] => out.push_str("sampler_comparison"),
            TypeData::Sampler => out.push_str("sampler"),
            TypeData::Array { element, length } if pointer.space == Space::Workgroup => {
                self.write_array(element, length, out)?;
            }
            _ => self.write_type(pointer.pointee, out)?,
        }
        end_variable(program, self, data.initializer, out)
    }

    fn write_function(&mut self, id: FunctionId, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let context = self.program.context(&module.functions[id]);
        let (function, (scope, mut names)) = (context.function, context.parameter_names());
        end_paragraph(out);
        let last_value = if id == module.entry_points[0].function {
            self.write_entry_head(out)?;
            self.raised
                .interface
                .result
                .map(|result| self.program.names.globals[result].to_string())
        } else {
            let mut parameters = Vec::new();
            for (parameter, name) in function.parameters.iter().zip(&mut names) {
                if module.types.is_logical_pointer(parameter.ty) {
                    let pointee = self.type_name(module.types.pointee(parameter.ty))?;
                    parameters.push(format!("{name}: ptr<function, {pointee}>"));
                    *name = format!("(*{name})").into();
                } else {
                    parameters.push(format!("{name}: {}", self.type_name(parameter.ty)?));
                }
            }
            let result = (function.result != Type::VOID)
                .then(|| self.type_name(function.result))
                .transpose()?;
            put!(out, "fn {}({}) ", self.program.names.functions[id], parameter_list(&parameters));
            if let Some(result) = &result {
                put!(out, "-> {result} ");
            }
            out.push_str("{\n");
            result.map(|result| format!("{result}()"))
        };
        print_body(context, self, scope, &names, out)?;
        // WGSL wants a return wherever its own analysis cannot tell that nothing gets there.
        let returns = function[function.body]
            .last()
            .is_some_and(|&last| function[last].op == Op::Return);
        if !returns && let Some(value) = last_value {
            put!(out, "    return {value};\n");
        }
        out.push_str("}\n");
        Ok(())
    }
}

pub fn is_set_by_name(module: &ir::Module, constant: Const) -> bool {
    matches!(module[constant].kind, ir::ConstKind::Specialization(it) if module.specializations[it].is_set_by_name)
}
