//! Names what a module declares, and writes it from `#version` to `main`.

use base::{Diagnostic, HashMap, HashSet, Name, Result, Span};
use ir::{Const, ConstKind, FunctionId, Global, Module, Op, Space, Type};

use super::dialect::Glsl;
use super::features::Features;
use super::{Options, built_ins, interface, is_block};
use crate::common::{
    Dialect, Inventory, Names, end_paragraph, end_variable, print_body, put, specialization_macro, write_definition,
    write_specialization_macro,
};
use raise::{Blocks, is_arrayed};

/// Fills `names`, and gives the names of blocks.
pub fn name_all(
    module: &Module,
    inventory: &Inventory,
    blocks: &Blocks,
    options: &Options,
    features: &mut Features,
    names: &mut Names,
) -> Result<HashMap<Type, Name>> {
    let mut block_names = HashMap::default();
    module
        .globals
        .handles()
        .filter_map(|it| interface::linked_name(module, it, features))
        .for_each(|it| names.scope.reserve(&it));
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        let ty = module.types.innermost(pointer.pointee);
        let is_block = is_block(module, blocks, global);
        if let Some(block) = module.types.as_struct(ty).filter(|_| is_block) {
            let wanted = if block.name.is_empty() && !data.name.is_empty() {
                format!("{}_block", data.name).into()
            } else {
                block.name.clone()
            };
            block_names.entry(ty).or_insert_with(|| names.scope.name(&wanted, "Block"));
            names.name_members(module, ty);
        }
        if let Some(kind) = data.io.built_in {
            names.globals[global] =
                built_ins::name(module, global, kind, features).map_err(|it| it.or_at(data.span))?.into();
            let records = built_ins::records(kind, module.entry_points[0].stage, pointer.space);
            names
                .records
                .extend(records.filter(|_| is_arrayed(module, global)).map(|records| (global, records.into())));
        } else if let Some(name) = interface::linked_name(module, global, features) {
            names.globals[global] = name;
        } else if is_block && pointer.space == Space::Uniform && options.flatten_uniform_buffers {
            // The array of vectors takes the name of the block, which is what applications look up.
            names.members.insert(ty, vec![block_names[&ty].clone()]);
        } else if is_block
            && (data.name.is_empty() || !options.version.at_least(150, 300))
            && ty == pointer.pointee
            && blocks.rules.contains_key(&ty)
        {
            names.name_open_members(module, ty);
        } else {
            names.globals[global] = names.scope.name(&data.name, "global");
        }
    }
    for block in inventory.addresses.iter().filter_map(|address| blocks.pointees.get(address)) {
        let wanted = module.types.as_struct(*block).map_or("", |data| &data.name);
        block_names.insert(*block, names.scope.name(wanted, "Pointer"));
        names.name_members(module, *block);
    }
    names.name_rest(module, inventory);
    names.functions[module.entry_points[0].function] = "main".into();
    if options.version.vulkan {
        name_workgroup_size(module, names);
    }
    Ok(block_names)
}

/// A specialization constant that sizes the workgroup is read back from `gl_WorkGroupSize`.
fn name_workgroup_size(module: &Module, names: &mut Names) {
    for (size, axis) in module.entry_points[0].workgroup_size.into_iter().flatten().zip(['x', 'y', 'z']) {
        if let Some(source) = size_source(module, size) {
            let lane = format!("gl_WorkGroupSize.{axis}");
            names.constants.insert(source, if source == size { lane } else { format!("int({lane})") }.into());
        }
    }
}

/// The specialization constant that one dimension of a workgroup is, as it is or with another sign.
pub fn size_source(module: &Module, size: Const) -> Option<Const> {
    match &module[size].kind {
        ConstKind::Specialization(_) => Some(size),
        ConstKind::Operation(Op::Bitcast, operands) => size_source(module, operands[0]),
        _ => None,
    }
}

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
        let version = self.features.version;
        let mut text =
            format!("#version {}{}\n", version.number, if version.es && !version.is_legacy() { " es" } else { "" });
        self.features.extensions.iter().for_each(|name| put!(text, "#extension {name} : require\n"));
        if version.es {
            text.push_str("\nprecision highp float;\nprecision highp int;\n");
        }
        Ok(text + "\n" + &body)
    }

    /// What the application calls a resource: the name of its block, if it has one.
    pub fn outside_name(&self, global: Global) -> Name {
        let ty = self.program.module.types.innermost(self.program.module.pointer_of(global).pointee);
        self.block_names.get(&ty).unwrap_or(&self.program.names.globals[global]).clone()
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
        let (program, mut ids) = (self.program, HashSet::default());
        for &constant in &program.inventory.specializations {
            let (name, id) = (&program.names.constants[&constant], program.specialization_id(constant));
            if name.contains('.') {
                continue;
            }
            if let Some(id) = id.filter(|_| self.features.version.vulkan) {
                if !ids.insert(id) {
                    return Err(Diagnostic::error(Span::NONE, format!("GLSL cannot give two constants the id {id}")));
                }
                put!(out, "layout(constant_id = {id}) ");
            }
            put!(out, "const {} = ", self.declaration(program.module[constant].ty, name, false)?);
            match id.filter(|_| !self.features.version.vulkan) {
                Some(id) => {
                    let ty = self.type_name(program.module[constant].ty)?;
                    put!(out, "{ty}({})", specialization_macro(program, constant, id));
                }
                None => write_definition(program, self, constant, out)?,
            }
            out.push_str(";\n");
        }
        end_paragraph(out);
        Ok(())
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
        out.push_str(if members.is_empty() { "{\n    int unused;\n" } else { "{\n" });
        for (index, member) in (0..).zip(members) {
            let declaration = self.declaration(member.ty, self.program.names.member(ty, index), member.relaxed)?;
            put!(out, "    {}{declaration};\n", qualify(self, member)?);
        }
        out.push('}');
        Ok(())
    }

    fn write_variables(&mut self, out: &mut String) -> Result<()> {
        let program = self.program;
        let rays = built_ins::ray_suffix(program.module);
        for (global, data) in program.module.globals.iter() {
            let pointer = program.module.pointer_of(global);
            let located = |kind: &str| {
                format!(
                    "layout(location = {}) {kind}{rays} ",
                    super::instructions::payload_location(program.module, global)
                )
            };
            let qualifier = match pointer.space {
                Space::Private if data.initializer.is_some() && data.access == ir::Access::READ_ONLY => "const ".into(),
                Space::Private => String::new(),
                Space::Workgroup => "shared ".into(),
                Space::TaskPayloadWorkgroupEXT => "taskPayloadSharedEXT ".into(),
                Space::RayPayloadKHR => located("rayPayload"),
                Space::IncomingRayPayloadKHR => located("rayPayloadIn"),
                Space::CallableDataKHR => located("callableData"),
                Space::IncomingCallableDataKHR => located("callableDataIn"),
                Space::HitAttributeKHR => format!("hitAttribute{rays} "),
                _ => continue,
            };
            put!(
                out,
                "{qualifier}{}",
                self.declaration(pointer.pointee, &program.names.globals[global], data.relaxed)?
            );
            end_variable(program, self, data.initializer, out)?;
        }
        Ok(())
    }

    fn write_function(&mut self, id: FunctionId, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let context = self.program.context(&module.functions[id]);
        let (scope, names) = context.parameter_names();
        let mut parameters = Vec::new();
        for (parameter, name) in context.function.parameters.iter().zip(&names) {
            let (direction, ty) = match module.types.pointee(parameter.ty) {
                _ if !module.types.is_logical_pointer(parameter.ty) => ("", parameter.ty),
                ty if module.types.get(ty) == ir::TypeData::RayQuery => ("", ty),
                ty => ("inout ", ty),
            };
            parameters.push(format!("{direction}{}", self.declaration(ty, name, parameter.relaxed)?));
        }
        put!(
            out,
            "{} {}({}) {{\n",
            self.type_name(context.function.result)?,
            context.names.functions[id],
            parameters.join(", ")
        );
        print_body(context, self, scope, &names, out).map(|()| out.push_str("}\n"))
    }
}
