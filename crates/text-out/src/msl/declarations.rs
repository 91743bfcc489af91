//! Writes a module from `#include` to the entry point.

use base::{HashMap, HashSet, Name, Result, SideTable};
use ir::{FunctionId, Global, ImageType, Type, TypeData};

use super::dialect::Msl;
use super::signature::is_table;
use super::{Version, plain_arrays, rays};
use crate::common::{
    end_paragraph, parameter_list, print_body, put, specialization_macro, write_constant, write_definition,
    write_specialization_macro,
};

impl Msl<'_> {
    pub fn write_module(&mut self) -> Result<String> {
        let program = self.types.program;
        // The entry point's own come first, so that an error in a type is reported at the line of its global.
        let mut signature_structs = String::new();
        for declared in &self.types.raised.signature.structs {
            self.write_signature_struct(declared, &mut signature_structs)?;
        }
        let parameters = self.entry_parameters()?;
        let handed_down = self.declare_arguments()?;

        let mut out = String::with_capacity(4096);
        out.push_str("#include <metal_stdlib>\n");
        if rays::are_traced(program.module) {
            out.push_str("#include <metal_raytracing>\n");
        }
        out.push_str("\nusing namespace metal;\n\n");
        self.write_specializations(&mut out)?;
        self.write_structs(&mut out)?;
        out.push_str(&signature_structs);
        self.write_tables(&mut out)?;
        self.write_depth_views(&mut out)?;
        for &id in &program.inventory.functions {
            end_paragraph(&mut out);
            if id == program.module.entry_points[0].function {
                self.write_entry_head(&parameters, &mut out)?;
                self.write_entry_body(id, &mut out)?;
            } else {
                self.write_function(id, &handed_down, &mut out)?;
            }
        }
        Ok(out)
    }

    /// How a function declares each global that the entry point hands to one.
    fn declare_arguments(&self) -> Result<SideTable<Global, String>> {
        let program = self.types.program;
        let mut declarations = SideTable::<Global, String>::default();
        for &global in self.arguments.iter().flat_map(|(_, globals)| globals) {
            if declarations[global].is_empty() {
                let span = program.module.globals[global].span;
                let ty = self.types.parameter(global).map_err(|error| error.or_at(span))?;
                declarations[global] = ty + " " + &program.names.globals[global];
            }
        }
        Ok(declarations)
    }

    /// A function constant cannot be the length of an array, so one that is needed for that becomes a macro. So do
    /// all in MSL 1.1, which has no function constants.
    fn write_specializations(&mut self, out: &mut String) -> Result<()> {
        let program = self.types.program;
        if program.inventory.specializations.is_empty() {
            return Ok(());
        }
        let mut scope = program.names.scope.clone();
        let mut given_by_id = HashMap::<u32, Name>::default();
        for &constant in &program.inventory.specializations {
            let name = &program.names.constants[&constant];
            let ty = self.types.name(program.module[constant].ty)?;
            match program.specialization_id(constant) {
                Some(id)
                    if program.inventory.lengths.contains(&constant) || self.types.options.version < Version(1, 2) =>
                {
                    write_specialization_macro(program, self, constant, out)?;
                    put!(out, "constant {ty} {name} = {};\n", specialization_macro(program, constant, id));
                    continue;
                }
                Some(id) => {
                    // Metal lets only one constant have an index.
                    let given = given_by_id.entry(id).or_insert_with(|| {
                        let given = scope.name(&format!("{name}_given"), "");
                        put!(out, "constant {ty} {given} [[function_constant({id})]];\n");
                        given
                    });
                    put!(out, "constant {ty} {name} = is_function_constant_defined({given}) ? {given} : ");
                }
                None => put!(out, "constant {ty} {name} = "),
            }
            write_definition(program, self, constant, out)?;
            out.push_str(";\n");
        }
        end_paragraph(out);
        Ok(())
    }

    fn write_structs(&self, out: &mut String) -> Result<()> {
        let program = self.types.program;
        // A struct may hold the address of one that comes later, or of its own kind.
        let mut announced = HashSet::default();
        let name_of = |ty| program.names.structs.get(&ty);
        for address in &program.inventory.addresses {
            if let Some(&pointee) = self.types.raised.blocks.pointees.get(address)
                && let Some(name) = name_of(pointee).or(name_of(program.module.types.innermost(pointee)))
                && announced.insert(name)
            {
                put!(out, "struct {name};\n");
            }
        }
        for &ty in &program.inventory.composites {
            end_paragraph(out);
            if program.module.types.is_array(ty) {
                plain_arrays::declare(self.types, ty, out)?;
            } else {
                self.write_struct(ty, out)?;
            }
        }
        end_paragraph(out);
        Ok(())
    }

    fn write_struct(&self, ty: Type, out: &mut String) -> Result<()> {
        let program = self.types.program;
        let members = program.module.types.members(ty);
        put!(out, "struct {} {{\n", program.names.struct_name(ty)?);
        for (index, member) in (0..).zip(members) {
            let name = program.names.member(ty, index);
            match program.module.types.get(member.ty) {
                TypeData::Array { element, length: None } => {
                    put!(out, "    {} {name}[1];\n", self.types.name(element)?)
                }
                _ => put!(out, "    {} {name};\n", self.types.name(member.ty)?),
            }
        }
        if members.is_empty() {
            out.push_str("    int unused;\n");
        }
        out.push_str("};\n");
        Ok(())
    }

    fn write_tables(&mut self, out: &mut String) -> Result<()> {
        let module = self.types.program.module;
        for global in module.globals.handles().filter(|&global| is_table(module, global)) {
            let ty = self.types.in_space("constant", module.pointer_of(global).pointee)?;
            self.write_variable(global, &ty, out)?;
            out.push_str(";\n");
        }
        Ok(())
    }

    /// Both types are the same handle, but Metal has no conversion between them.
    fn write_depth_views(&self, out: &mut String) -> Result<()> {
        for &image in &self.types.raised.depth_views {
            let colour = self.types.texture(image)?;
            let depth = self.types.texture(ImageType { depth: true, ..image })?;
            end_paragraph(out);
            put!(out, "static {depth}<float> as_depth({colour}<float> image) {{\n");
            put!(out, "    return reinterpret_cast<thread const {depth}<float>&>(image);\n}}\n");
        }
        Ok(())
    }

    /// Declares `global` as a `ty`, up to the semicolon.
    pub fn write_variable(&mut self, global: Global, ty: &str, out: &mut String) -> Result<()> {
        let program = self.types.program;
        put!(out, "{ty} {}", program.names.globals[global]);
        if let Some(value) = program.module.globals[global].initializer {
            out.push_str(" = ");
            write_constant(program, self, value, out)?;
        }
        Ok(())
    }

    fn write_function(
        &mut self,
        id: FunctionId,
        handed_down: &SideTable<Global, String>,
        out: &mut String,
    ) -> Result<()> {
        let program = self.types.program;
        let types = &program.module.types;
        let context = program.context(&program.module.functions[id]);
        let (scope, names) = context.parameter_names();
        let mut parameters = Vec::new();
        for (parameter, name) in context.function.parameters.iter().zip(&names) {
            if types.is_logical_pointer(parameter.ty) {
                parameters.push(format!("{}& {name}", self.types.in_space("thread", types.pointee(parameter.ty))?));
            } else {
                parameters.push(format!("{} {name}", self.types.name(parameter.ty)?));
            }
        }
        parameters.extend(self.arguments[id].iter().map(|&global| handed_down[global].clone()));

        if self.types.raised.precise.contains(&id) {
            out.push_str("[[clang::optnone]] ");
        }
        let result = self.types.name(context.function.result)?;
        put!(
            out,
            "static {result} {}({}) {{\n",
            program.names.functions[id],
            parameter_list(&parameters)
        );
        print_body(context, self, scope, &names, out)?;
        out.push_str("}\n");
        Ok(())
    }

    fn write_entry_body(&mut self, id: FunctionId, out: &mut String) -> Result<()> {
        let program = self.types.program;
        let function = &program.module.functions[id];
        print_body(program.context(function), self, program.names.scope.fresh(), &[], out)?;
        if let Some(result) = self.types.raised.signature.interface.result
            && !function.ends_in_exit(function.body)
        {
            put!(out, "    return {};\n", program.names.globals[result]);
        }
        out.push_str("}\n");
        Ok(())
    }
}
