//! Makes buffers, textures and samplers parameters of the entry point, or members of its argument buffers.

use base::{Diagnostic, HashMap, Result, Span};
use ir::{Access, Global, Space};

use super::arguments::Binder;
use super::images::is_fetched;
use super::pipeline::{Added, DRAW_INDEX_SLOT, SIZES_SLOT, is_bindless};
use super::tessellation::{LEVELS_SLOT, PARAMETERS_SLOT, has_triangles};
use crate::common::put;
use raise::ResourceClass;
use raise::slots::{Assigned, describe, slot_count};

impl Binder<'_> {
    pub fn bind_resources(&mut self) -> Result<()> {
        let (module, raised) = (self.types.program.module, self.types.raised);
        let mut resources: Vec<(Assigned, Global)> =
            module.globals.handles().filter_map(|it| Some((raised.slots.get(it)?, it))).collect();
        resources.sort_by_key(|&(slot, global)| {
            (slot.space, slot.space.is_none().then(|| self.table(global, slot)), slot.index)
        });
        let mut first_views = HashMap::default();
        for group in resources.chunk_by(|left, right| left.0.space == right.0.space) {
            if let Some(set) = group[0].0.space {
                self.bind_set(set, group)?;
                continue;
            }
            for &(slot, global) in group {
                let first = *first_views.entry((self.table(global, slot), slot.index)).or_insert(global);
                let bound =
                    if first == global { self.bind_resource(global, slot) } else { self.bind_alias(global, first) };
                bound.map_err(|error| error.or_at(module.globals[global].span))?;
            }
        }
        module.globals.handles().try_for_each(|global| self.bind_added(global))
    }

    /// The attribute for the table of slots that `global` is in, and how many slots that has.
    fn table(&self, global: Global, slot: Assigned) -> (&'static str, u32) {
        match slot.class {
            _ if is_bindless(self.types.program.module, global) => ("buffer", 31),
            ResourceClass::Texture | ResourceClass::StorageTexture => ("texture", 128),
            ResourceClass::Sampler => ("sampler", 16),
            _ => ("buffer", 31),
        }
    }

    /// The type of one of the resources that `global` is; for a buffer, without its `*` or `&`.
    fn element(&self, global: Global) -> Result<(String, bool)> {
        let module = self.types.program.module;
        let pointer = module.pointer_of(global);
        let ty = module.types.innermost(pointer.pointee);
        if module.types.part(pointer.pointee, 0).is_some_and(|it| it != ty) && ty != pointer.pointee {
            return Err(Diagnostic::unsupported(Span::NONE, "an array of arrays of resources in MSL"));
        }
        let is_read_only = module.globals[global].access.contains(Access::READ_ONLY);
        let space = match pointer.space {
            Space::UniformConstant => return Ok((self.types.handle(global)?, false)),
            Space::Uniform | Space::PushConstant => "constant",
            _ if self.types.is_coherent(global) && is_read_only => "const coherent device",
            _ if self.types.is_coherent(global) => "coherent device",
            _ if is_read_only => "const device",
            _ => "device",
        };
        Ok((self.types.in_space(space, ty)?, true))
    }

    /// What orders the accesses of overlapping fragments, if the shader has a critical section.
    fn ordering(&self, slot: Assigned) -> Result<&'static str> {
        let is_locked = raise::has_interlock(self.types.program.module);
        if !is_locked || !matches!(slot.class, ResourceClass::StorageBuffer | ResourceClass::StorageTexture) {
            return Ok("");
        }
        self.types.options.require("a fragment interlock", [(2, 0); 2]).map(|()| ", raster_order_group(0)")
    }

    fn bind_resource(&mut self, global: Global, slot: Assigned) -> Result<()> {
        let module = self.types.program.module;
        let ((element, is_buffer), name) = (self.element(global)?, self.names.globals[global].clone());
        let ((table, size), count, ordering) =
            (self.table(global, slot), slot_count(module, global), self.ordering(slot)?);
        if slot.index.saturating_add(count) > size {
            let message = format!(
                "{} needs {table} slot {}, and Metal has {size}",
                describe(module, global),
                slot.index.saturating_add(count - 1)
            );
            return Err(Diagnostic::error(Span::NONE, message).hint("use argument buffers"));
        }
        let attribute = |index| format!("{table}({index}){ordering}");
        match (module.types.is_array(module.pointer_of(global).pointee), is_buffer) {
            _ if is_bindless(module, global) => {
                self.types.options.require("an array of resources without a length", [(2, 0); 2])?;
                let entry = self.names.scope.name(&format!("{name}_entry"), "");
                put!(
                    self.arguments.structs,
                    "struct {entry} {{\n    {element}{} value;\n}};\n\n",
                    if is_buffer { "*" } else { "" }
                );
                self.parameter(global, format!("const device {entry}*"), &attribute(slot.index));
            }
            (false, true) => self.parameter(global, element + "&", &attribute(slot.index)),
            (false, false) => self.parameter(global, element, &attribute(slot.index)),
            (true, false) => {
                self.types.options.require("an array of textures or samplers", [(2, 0); 2])?;
                self.parameter(global, format!("array<{element}, {count}>"), &attribute(slot.index));
            }
            (true, true) => {
                let parts: Vec<_> =
                    (0..count).map(|index| self.names.scope.name(&format!("{name}_{index}"), "")).collect();
                let declare = |(index, part)| format!("{element}* {part} [[{}]]", attribute(index));
                self.arguments.parameters.extend((slot.index..).zip(&parts).map(declare));
                self.arguments.prologue.push(format!("{element}* {name}[] = {{ {} }}", parts.join(", ")));
                self.hold(name, format!("{element}* thread*"), &[global]);
            }
        }
        Ok(())
    }

    /// Declares another view of the buffer that `first` is the parameter for.
    fn bind_alias(&mut self, global: Global, first: Global) -> Result<()> {
        let module = self.types.program.module;
        let ((element, is_buffer), name) = (self.element(global)?, self.names.globals[global].clone());
        if !is_buffer || [global, first].iter().any(|&it| module.types.is_array(module.pointer_of(it).pointee)) {
            let message = format!("{} and {} both need one slot", describe(module, global), describe(module, first));
            return Err(Diagnostic::error(Span::NONE, message).hint("remap one of them by name"));
        }
        self.arguments.prologue.push(format!("{element}& {name} = *({element}*)&{}", self.names.globals[first]));
        self.hold(name, element + "&", &[global]);
        Ok(())
    }

    fn bind_set(&mut self, set: u32, members: &[(Assigned, Global)]) -> Result<()> {
        let module = self.types.program.module;
        let [ty, name] = [format!("Set{set}"), format!("set{set}")].map(|it| self.names.scope.name(&it, ""));
        let mut text = format!("struct {ty} {{\n");
        for (position, &(slot, global)) in members.iter().enumerate() {
            let span = module.globals[global].span;
            if members.get(position + 1).is_some_and(|next| next.0.index == slot.index || is_bindless(module, global)) {
                let message = format!("{} overlaps what follows it in argument buffer {set}", describe(module, global));
                return Err(Diagnostic::error(span, message).hint("remap one of them by name"));
            }
            let ((element, is_buffer), member) =
                (self.element(global).map_err(|it| it.or_at(span))?, &self.names.globals[global]);
            let is_array = module.types.is_array(module.pointer_of(global).pointee);
            let length = if is_array { format!(" [{}]", slot_count(module, global)) } else { String::new() };
            put!(
                text,
                "    {element}{} {member} [[id({}){}]]{length};\n",
                if is_buffer { "*" } else { "" },
                slot.index,
                self.ordering(slot)?
            );
            self.names.globals[global] =
                if is_buffer && !is_array { format!("(*{name}.{member})") } else { format!("{name}.{member}") }.into();
        }
        put!(self.arguments.structs, "{text}}};\n\n");
        let globals: Vec<Global> = members.iter().map(|it| it.1).collect();
        let space = if globals.iter().any(|&global| is_bindless(module, global)) { "const device" } else { "constant" };
        let attribute = self.added_buffer(&name, set);
        self.arguments.parameters.push(format!("{space} {ty}& {name} [[{attribute}]]"));
        self.hold(name, format!("{space} {ty}&"), &globals);
        Ok(())
    }

    fn bind_added(&mut self, global: Global) -> Result<()> {
        let (module, name) = (self.types.program.module, self.names.globals[global].clone());
        if let Some(image) = module
            .types
            .as_image(module.pointer_of(global).pointee)
            .filter(|_| is_fetched(module, global, self.types.options))
        {
            self.types.options.require("reading the framebuffer", [(2, 3), (1, 2)])?;
            let attribute = format!("color({})", module.globals[global].input_attachment.unwrap_or(0));
            self.parameter(global, self.types.name(ir::Type::vector(image.scalar, 4))?, &attribute);
        }
        let (ty, slot) = match self.types.raised.added.get(&global) {
            Some(Added::BufferSizes) => ("constant uint*".into(), Some(SIZES_SLOT)),
            Some(Added::DrawIndex) => ("constant uint*".into(), Some(DRAW_INDEX_SLOT)),
            Some(Added::TessellationParameters) => ("constant uint*".into(), Some(PARAMETERS_SLOT)),
            Some(Added::TessellationLevels) => {
                let access = if module.entry_points[0].stage == ir::Stage::TessellationControl { "" } else { "const " };
                let domain = if has_triangles(module) { "Triangle" } else { "Quad" };
                (format!("{access}device MTL{domain}TessellationFactorsHalf*"), Some(LEVELS_SLOT))
            }
            Some(Added::MeshGrid) => ("mesh_grid_properties".into(), None),
            Some(Added::Mesh) | None => return Ok(()),
        };
        let attribute = slot.map(|slot| self.added_buffer(&name, slot)).unwrap_or_default();
        self.parameter(global, ty, &attribute);
        Ok(())
    }
}
