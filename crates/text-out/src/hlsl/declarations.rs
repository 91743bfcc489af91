//! Writes a module from its constants to the entry point.

use base::{Result, SideTable};
use ir::{Access, Const, Function, FunctionId, Local, MatrixOrder, Member, Module, Op, Parameter, Space, Type};

use super::dialect::Hlsl;
use super::names::RESULT_SUFFIX;
use super::{Version, layouts, was_read_for_direct3d};
use crate::common::{
    Dialect, end_paragraph, end_variable, parameter_list, print_body, put, specialization_macro, write_definition,
    write_specialization_macro,
};

const PAYLOAD_ACCESS: &str = " : read(caller, anyhit, closesthit, miss) : write(caller, anyhit, closesthit, miss)";

impl Hlsl<'_> {
    pub fn write_module(&mut self) -> Result<String> {
        let inventory = self.program.inventory;
        let mut text = String::with_capacity(4096);
        let out = &mut text;
        for &constant in &inventory.specializations {
            self.write_specialization(constant, out)?;
        }
        for &ty in &inventory.structs {
            self.write_struct(ty, out)?;
        }
        end_paragraph(out);
        self.write_resources(out)?;
        self.write_signature_structs(out)?;
        self.write_constants(out)?;
        self.write_variables(out)?;
        for &id in &inventory.functions {
            self.write_function(id, out)?;
        }
        self.write_hull(out)?;
        Ok(text)
    }

    /// Only Vulkan specializes, and not the lengths of arrays or the size of a group; the rest become macros.
    fn write_specialization(&mut self, constant: Const, out: &mut String) -> Result<()> {
        let program = self.program;
        let declaration = self.declaration(program.module[constant].ty, &program.names.constants[&constant])?;
        let sets_size = program.inventory.lengths.contains(&constant) || program.inventory.sizes.contains(&constant);
        match program.specialization_id(constant) {
            Some(id) if self.options.vulkan_attributes && !sets_size => {
                put!(out, "[[vk::constant_id({id})]] const {declaration} = ");
            }
            Some(id) => {
                write_specialization_macro(program, self, constant, out)?;
                put!(out, "static const {declaration} = {};\n", specialization_macro(program, constant, id));
                return Ok(());
            }
            None => put!(out, "static const {declaration} = "),
        }
        write_definition(program, self, constant, out)?;
        out.push_str(";\n");
        Ok(())
    }

    fn write_struct(&mut self, ty: Type, out: &mut String) -> Result<()> {
        let program = self.program;
        let members = program.module.types.members(ty);
        end_paragraph(out);
        // From shader model 6.7, a payload must say which stages use each member. Any of them may.
        let (version, rays) = (self.options.version, self.rays);
        let is_payload = |ty| version >= Version(6, 7) && rays.payloads.contains(&ty);
        let access = |member| if is_payload(ty) && !is_payload(member) { PAYLOAD_ACCESS } else { "" };
        let attribute = if is_payload(ty) { "[raypayload] " } else { "" };
        put!(out, "struct {attribute}{} {{\n", program.names.struct_name(ty)?);
        for (index, member) in (0..).zip(members) {
            out.push_str("    ");
            self.write_member(member, member.placement.order, program.names.member(ty, index), out)?;
            out.extend([access(member.ty), ";\n"]);
        }
        // Compilers stumble over an empty struct, but a member would move what follows it in a buffer.
        if members.is_empty() && !layouts::is_kept_in_buffer(program.module, ty) {
            put!(out, "    int unused{};\n", access(Type::I32));
        }
        out.push_str("};\n");
        Ok(())
    }

    /// Declares a member whose matrices have that `order`. HLSL's rows are the IR's columns.
    pub fn write_member(
        &mut self,
        member: &Member,
        order: Option<MatrixOrder>,
        name: &str,
        out: &mut String,
    ) -> Result<()> {
        let module = self.program.module;
        if module.types.innermost(member.ty).is_matrix() {
            out.push_str(match order {
                // The application may compile the output as it did the source, with rows as the default.
                Some(MatrixOrder::RowMajor) if was_read_for_direct3d(module) => "column_major ",
                Some(MatrixOrder::RowMajor) => "",
                _ => "row_major ",
            });
        }
        if member.relaxed {
            self.write_minimum(module.types.innermost(member.ty), out);
        }
        self.write_typed(member.ty, name, out)
    }

    /// The arrays and structs that code uses as values.
    fn write_constants(&mut self, out: &mut String) -> Result<()> {
        let program = self.program;
        for &constant in &program.inventory.aggregates {
            if let Some(name) = program.names.constants.get(&constant) {
                put!(out, "static const {} = ", self.declaration(program.module[constant].ty, name)?);
                write_definition(program, self, constant, out)?;
                out.push_str(";\n");
            }
        }
        Ok(())
    }

    fn write_variables(&mut self, out: &mut String) -> Result<()> {
        let program = self.program;
        for (global, data) in program.module.globals.iter() {
            let pointer = program.module.pointer_of(global);
            out.push_str(match pointer.space {
                Space::Private if data.initializer.is_some() && data.access == Access::READ_ONLY => "static const ",
                Space::Private => "static ",
                Space::Workgroup => "groupshared ",
                Space::UniformConstant if data.resource.is_none() => "uniform ",
                _ => continue,
            });
            if data.relaxed {
                self.write_minimum(pointer.pointee, out);
            }
            self.write_typed(pointer.pointee, &program.names.globals[global], out)?;
            end_variable(program, self, data.initializer, out)?;
        }
        Ok(())
    }

    fn write_function(&mut self, id: FunctionId, out: &mut String) -> Result<()> {
        let program = self.program;
        let function = &program.module.functions[id];
        let context = program.context(function);
        let (scope, parameter_names) = context.parameter_names();
        end_paragraph(out);
        let last_value = if id == program.module.entry_points[0].function {
            self.write_entry_head(out)?;
            self.signature
                .interface
                .result
                .map(|result| program.names.globals[result].to_string())
        } else {
            let name = &program.names.functions[id];
            let result = self.result_type(function.result, name, out)?;
            let mut parameters = Vec::new();
            for (parameter, name) in function.parameters.iter().zip(&parameter_names) {
                parameters.push(self.function_parameter(parameter, name)?);
            }
            put!(out, "{result} {name}({}) {{\n", parameter_list(&parameters));
            (function.result != Type::VOID).then(|| format!("({result})0"))
        };
        self.unassigned = starting_as_zero(program.module, function);
        print_body(context, self, scope, &parameter_names, out)?;
        // FXC wants a return at the end, even where nothing gets there.
        if let Some(value) = last_value
            && !ends_in_return(function)
        {
            put!(out, "    return {value};\n");
        }
        out.push_str("}\n");
        Ok(())
    }

    fn function_parameter(&mut self, parameter: &Parameter, name: &str) -> Result<String> {
        let types = &self.program.module.types;
        let mut text = String::with_capacity(48);
        let mut ty = parameter.ty;
        if types.is_logical_pointer(ty) {
            text.push_str("inout ");
            ty = types.pointee(ty);
        }
        if parameter.relaxed {
            self.write_minimum(ty, &mut text);
        }
        self.write_typed(ty, name, &mut text)?;
        Ok(text)
    }

    /// The name of a function's result type. An array gets one first.
    fn result_type(&mut self, ty: Type, function: &str, out: &mut String) -> Result<String> {
        if !self.program.module.types.is_array(ty) {
            return self.type_name(ty);
        }
        let name = format!("{function}{RESULT_SUFFIX}");
        put!(out, "typedef {};\n", self.declaration(ty, &name)?);
        Ok(name)
    }
}

/// FXC and DXC's validator refuse to read a local that may not have been written. They do not follow the elements of an
/// array that is indexed at run time, which may be long.
fn starting_as_zero(module: &Module, function: &Function) -> SideTable<Local, bool> {
    let raise::Unassigned { mut read_early, indexed } = raise::find_unassigned(module, function);
    for local in indexed {
        read_early[local] = false;
    }
    read_early
}

fn ends_in_return(function: &Function) -> bool {
    function[function.body]
        .last()
        .is_some_and(|&last| function[last].op == Op::Return)
}
