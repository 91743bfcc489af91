//! Writes a module from its constants to the entry point.

use base::Result;
use ir::{Const, FunctionId, Op, Space, Type};

use super::dialect::Hlsl;
use super::unassigned::find_unassigned;
use crate::common::{
    Dialect, end_paragraph, end_variable, parameter_list, print_body, put, specialization_macro, write_definition,
    write_specialization_macro,
};

impl Hlsl<'_> {
    pub fn write_module(&mut self) -> Result<String> {
        let mut text = String::with_capacity(4096);
        let out = &mut text;
        self.program
            .inventory
            .specializations
            .iter()
            .try_for_each(|&constant| self.write_specialization(constant, out))?;
        self.program.inventory.structs.iter().try_for_each(|&ty| self.write_struct(ty, out))?;
        end_paragraph(out);
        self.write_resources(out)?;
        self.write_signature_structs(out)?;
        self.write_variables(out)?;
        self.program.inventory.functions.iter().try_for_each(|&id| self.write_function(id, out))?;
        self.write_hull(&self.program.names.functions[self.program.module.entry_points[0].function], out)?;
        Ok(text)
    }

    /// Only Vulkan specializes, and not the lengths of arrays or the size of a group; the rest become macros.
    fn write_specialization(&mut self, constant: Const, out: &mut String) -> Result<()> {
        let program = self.program;
        let declaration = self.declaration(program.module[constant].ty, &program.names.constants[&constant])?;
        match program.specialization_id(constant) {
            Some(id)
                if self.options.vulkan_attributes
                    && !program.inventory.lengths.contains(&constant)
                    && !program.inventory.sizes.contains(&constant) =>
            {
                put!(out, "[[vk::constant_id({id})]] const {declaration} = ");
            }
            Some(id) => {
                write_specialization_macro(program, self, constant, out)?;
                put!(out, "static const {declaration} = {};\n", specialization_macro(program, constant, id));
                return Ok(());
            }
            None => put!(out, "static const {declaration} = "),
        }
        write_definition(program, self, constant, out).map(|()| out.push_str(";\n"))
    }

    fn write_struct(&mut self, ty: Type, out: &mut String) -> Result<()> {
        let members = self.program.module.types.members(ty);
        end_paragraph(out);
        put!(out, "struct {} {{\n", self.program.names.struct_name(ty)?);
        for (index, member) in (0..).zip(members) {
            put!(out, "    {};\n", self.member(member, self.program.names.member(ty, index))?);
        }
        out.push_str(if members.is_empty() { "    int unused;\n};\n" } else { "};\n" });
        Ok(())
    }

    fn write_variables(&mut self, out: &mut String) -> Result<()> {
        let program = self.program;
        for (constant, name) in
            program.inventory.aggregates.iter().filter_map(|it| Some((*it, program.names.constants.get(it)?)))
        {
            put!(out, "static const {} = ", self.declaration(program.module[constant].ty, name)?);
            write_definition(program, self, constant, out).map(|()| out.push_str(";\n"))?;
        }
        for (global, data) in program.module.globals.iter() {
            let pointer = program.module.pointer_of(global);
            let qualifier = match pointer.space {
                Space::Private if data.initializer.is_some() && data.access == ir::Access::READ_ONLY => "static const",
                Space::Private => "static",
                Space::Workgroup => "groupshared",
                Space::UniformConstant if raise::ResourceClass::of(program.module, global).is_none() => "uniform",
                _ => continue,
            };
            put!(out, "{qualifier} {}", self.declaration(pointer.pointee, &program.names.globals[global])?);
            end_variable(program, self, data.initializer, out)?;
        }
        Ok(())
    }

    fn write_function(&mut self, id: FunctionId, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let (context, name) = (self.program.context(&module.functions[id]), &self.program.names.functions[id]);
        let (function, (scope, names)) = (context.function, context.parameter_names());
        end_paragraph(out);
        let last_value = if id == module.entry_points[0].function {
            self.write_entry_head(out)?;
            self.signature.returns_output().then(|| self.signature.output.variable.to_string())
        } else {
            let result = self.result_type(function.result, name, out)?;
            let declare = |(parameter, name): (&ir::Parameter, &base::Name)| match module
                .types
                .is_logical_pointer(parameter.ty)
            {
                true => Ok(format!("inout {}", self.declaration(module.types.pointee(parameter.ty), name)?)),
                false => self.declaration(parameter.ty, name),
            };
            let parameters = function.parameters.iter().zip(&names).map(declare).collect::<Result<Vec<_>>>()?;
            put!(out, "{result} {name}({}) {{\n", parameter_list(&parameters));
            (function.result != Type::VOID).then(|| format!("({result})0"))
        };
        self.unassigned = find_unassigned(module, function);
        print_body(context, self, scope, &names, out)?;
        // FXC wants a return at the end, even where nothing gets there.
        if let Some(value) =
            last_value.filter(|_| function[function.body].last().is_none_or(|&last| function[last].op != Op::Return))
        {
            put!(out, "    return {value};\n");
        }
        out.push_str("}\n");
        Ok(())
    }

    /// The name of a function's result type. An array gets one first.
    fn result_type(&mut self, ty: Type, function: &str, out: &mut String) -> Result<String> {
        if !self.program.module.types.is_array(ty) {
            return self.type_name(ty);
        }
        // No name of the user's has two underscores in a row.
        let name = format!("{function}__result");
        put!(out, "typedef {};\n", self.declaration(ty, &name)?);
        Ok(name)
    }
}
