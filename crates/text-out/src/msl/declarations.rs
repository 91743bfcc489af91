//! Writes a module from `#include` to the entry point.

use base::Result;
use ir::{ExecutionMode, FunctionId, ImageType, Space, Stage, TypeData};

use super::arguments::is_table;
use super::dialect::Msl;
use super::tessellation::has_triangles;
use crate::common::{
    end_paragraph, parameter_list, print_body, put, specialization_macro, write_constant, write_definition,
    write_specialization_macro,
};

impl Msl<'_> {
    pub fn write_module(&mut self) -> Result<String> {
        let program = self.types.program;
        let mut out = String::with_capacity(4096);
        out.push_str("#include <metal_stdlib>\n\nusing namespace metal;\n\n");
        self.write_specializations(&mut out)?;
        self.write_structs(&mut out)?;
        out.push_str(&self.arguments.structs);
        for global in program.module.globals.handles().filter(|&global| is_table(program.module, global)) {
            self.write_variable(global, "constant", &mut out)?;
        }
        self.write_depth_views(&mut out)?;
        for &id in &program.inventory.functions {
            end_paragraph(&mut out);
            self.write_function(id, &mut out)?;
        }
        Ok(out)
    }

    /// A function constant cannot be the length of an array, so one that is needed for that becomes a macro.
    fn write_specializations(&mut self, out: &mut String) -> Result<()> {
        let program = self.types.program;
        let (mut scope, mut given_by_id) = (program.names.scope.clone(), base::HashMap::default());
        for &constant in &program.inventory.specializations {
            let (name, ty) = (&program.names.constants[&constant], self.types.name(program.module[constant].ty)?);
            match program.specialization_id(constant) {
                Some(id) if program.inventory.lengths.contains(&constant) => {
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
            write_definition(program, self, constant, out).map(|()| out.push_str(";\n"))?;
        }
        end_paragraph(out);
        Ok(())
    }

    fn write_structs(&mut self, out: &mut String) -> Result<()> {
        let program = self.types.program;
        let types = &program.module.types;
        let pointees =
            program.inventory.addresses.iter().filter_map(|address| self.types.raised.blocks.pointees.get(address));
        let mut declared = base::HashSet::default();
        for name in pointees
            .filter_map(|&ty| program.names.structs.get(&types.innermost(ty)))
            .filter(|&name| declared.insert(name))
        {
            put!(out, "struct {name};\n");
        }
        for &ty in &program.inventory.structs {
            end_paragraph(out);
            put!(out, "struct {} {{\n", program.names.struct_name(ty)?);
            for (index, member) in (0..).zip(types.members(ty)) {
                match (types.get(member.ty), program.names.member(ty, index)) {
                    (TypeData::Array { element, length: None }, name) => {
                        put!(out, "    {} {name}[1];\n", self.types.name(element)?)
                    }
                    (_, name) => put!(out, "    {} {name};\n", self.types.name(member.ty)?),
                }
            }
            out.push_str(if types.members(ty).is_empty() { "    int unused;\n};\n" } else { "};\n" });
        }
        end_paragraph(out);
        Ok(())
    }

    /// Both types are the same handle, but Metal has no conversion between them.
    fn write_depth_views(&self, out: &mut String) -> Result<()> {
        for &image in &self.types.raised.depth_views {
            let (colour, depth) = (self.types.texture(image)?, self.types.texture(ImageType { depth: true, ..image })?);
            end_paragraph(out);
            put!(out, "static {depth}<float> as_depth({colour}<float> image) {{\n");
            put!(out, "    return reinterpret_cast<thread const {depth}<float>&>(image);\n}}\n");
        }
        Ok(())
    }

    fn write_variable(&mut self, global: ir::Global, space: &str, out: &mut String) -> Result<()> {
        let program = self.types.program;
        let ty = program.module.pointer_of(global).pointee;
        let ty = if space.is_empty() { self.types.name(ty)? } else { self.types.in_space(space, ty)? };
        put!(out, "{ty} {}", program.names.globals[global]);
        if let Some(value) = program.module.globals[global].initializer {
            out.push_str(" = ");
            write_constant(program, self, value, out)?;
        }
        out.push_str(";\n");
        Ok(())
    }

    fn write_function(&mut self, id: FunctionId, out: &mut String) -> Result<()> {
        let (program, arguments) = (self.types.program, self.arguments);
        let (module, name) = (program.module, &program.names.functions[id]);
        let context = program.context(&module.functions[id]);
        let (scope, names) = context.parameter_names();
        if id != module.entry_points[0].function {
            let declare = |(parameter, name): (&ir::Parameter, _)| match module.types.is_logical_pointer(parameter.ty) {
                true => Ok(format!("{}& {name}", self.types.in_space("thread", module.types.pointee(parameter.ty))?)),
                false => Ok(format!("{} {name}", self.types.name(parameter.ty)?)),
            };
            let mut parameters =
                context.function.parameters.iter().zip(&names).map(declare).collect::<Result<Vec<_>>>()?;
            parameters.extend(arguments.needed_by(id).map(|it| format!("{} {}", it.ty, it.name)));
            if self.types.raised.precise.contains(&id) {
                out.push_str("[[clang::optnone]] ");
            }
            put!(
                out,
                "static {} {name}({}) {{\n",
                self.types.name(context.function.result)?,
                parameter_list(&parameters)
            );
            return print_body(context, self, scope, &names, out).map(|()| out.push_str("}\n"));
        }
        put!(out, "{} {} {name}({}) {{\n", self.qualifier(), arguments.result, parameter_list(&arguments.parameters));
        arguments.prologue.iter().for_each(|line| put!(out, "    {line};\n"));
        for &global in &arguments.variables {
            out.push_str("    ");
            self.write_variable(
                global,
                if module.pointer_of(global).space == Space::Workgroup { "threadgroup" } else { "" },
                out,
            )?;
        }
        print_body(context, self, scope, &names, out)?;
        let runs_on = arguments.returns_outputs && !context.function.ends_in_exit(context.function.body);
        out.push_str(if runs_on { "    return out;\n}\n" } else { "}\n" });
        Ok(())
    }

    fn qualifier(&self) -> String {
        let module = self.types.program.module;
        let entry = &module.entry_points[0];
        match entry.stage {
            Stage::Vertex if !self.types.options.vertex_for_tessellation => "vertex".into(),
            Stage::TessellationEvaluation => {
                let vertices = entry.mode(ExecutionMode::OutputVertices).and_then(|words| words.first()).unwrap_or(&0);
                format!("[[patch({}, {vertices})]] vertex", if has_triangles(module) { "triangle" } else { "quad" })
            }
            Stage::Fragment if entry.mode(ExecutionMode::EarlyFragmentTests).is_some() => {
                "[[early_fragment_tests]] fragment".into()
            }
            Stage::Fragment => "fragment".into(),
            Stage::Mesh => "[[mesh]]".into(),
            Stage::Task => "[[object]]".into(),
            _ => "kernel".into(),
        }
    }
}
