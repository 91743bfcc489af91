//! Declares constant buffers, byte-address buffers, textures and samplers, with their registers.

use base::{Diagnostic, Result, Span};
use ir::{Access, Dim, Global, ImageType, MatrixOrder, Member, Space, Type, TypeData};

use super::dialect::Hlsl;
use super::images::texel_lanes;
use super::{Version, heaps};
use crate::common::{Dialect, end_paragraph, put};
use raise::ResourceClass;

impl Hlsl<'_> {
    pub fn write_resources(&mut self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let mut resources: Vec<_> =
            module.globals.handles().filter_map(|it| Some((it, ResourceClass::of(module, it)?))).collect();
        resources.sort_by_key(|(global, _)| !self.cbuffers.contains_key(global));
        for (global, class) in resources {
            self.write_resource(global, class, out).map_err(|error| error.or_at(module.globals[global].span))?;
        }
        end_paragraph(out);
        Ok(())
    }

    fn write_resource(&mut self, global: Global, class: ResourceClass, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let whole = module.pointer_of(global).pointee;
        if module.globals[global].heap.is_some() {
            let (ty, name) = (self.resource_type(global)?, &self.program.names.globals[global]);
            let heap = if class == ResourceClass::Sampler { heaps::SAMPLERS } else { heaps::RESOURCES };
            put!(out, "{ty} {name}(uint index) {{ return {heap}[index]; }}\n");
            return Ok(());
        }
        if self.options.vulkan_attributes {
            self.write_vulkan_attributes(global, out);
        }
        let place = self.raised.registers[global].map(|register| format!(" : {register}")).unwrap_or_default();
        let Some(name) = self.cbuffers.get(&global) else {
            let ty = self.resource_type(global)?;
            put!(out, "{ty} {}{}{place};\n", self.program.names.globals[global], self.program.dimensions(whole));
            return Ok(());
        };
        put!(out, "cbuffer {name}{place} {{\n");
        for (index, member) in (0..).zip(module.types.members(whole)) {
            put!(out, "    {}", self.member(member, self.program.names.member(whole, index))?);
            if let Some(offset) = member.placement.offset {
                put!(out, " : packoffset(c{}{})", offset / 16, ["", ".y", ".z", ".w"][offset as usize % 16 / 4]);
            }
            out.push_str(";\n");
        }
        out.push_str("};\n\n");
        Ok(())
    }

    fn write_vulkan_attributes(&self, global: Global, out: &mut String) {
        let data = &self.program.module.globals[global];
        let Some(slot) = self.raised.slots.get(global) else {
            out.push_str("[[vk::push_constant]] ");
            return;
        };
        if let Some(index) = data.input_attachment {
            put!(out, "[[vk::input_attachment_index({index})]] ");
        }
        put!(out, "[[vk::binding({}, {})]] ", slot.index, slot.space.unwrap_or(0));
    }

    /// The declaration of a member. HLSL's rows are the IR's columns, so its default order is the IR's other one.
    pub fn member(&mut self, member: &Member, name: &str) -> Result<String> {
        let is_matrix = self.program.module.types.innermost(member.ty).is_matrix();
        let order = if is_matrix && member.placement.order != Some(MatrixOrder::RowMajor) { "row_major " } else { "" };
        Ok(format!("{order}{}", self.declaration(member.ty, name)?))
    }

    fn resource_type(&mut self, global: Global) -> Result<String> {
        let module = self.program.module;
        let (pointer, access) = (module.pointer_of(global), module.globals[global].access);
        let element = module.types.innermost(pointer.pointee);
        if matches!(module.types.get(pointer.pointee), TypeData::Array { length: None, .. }) {
            self.options.require("an array of resources without a length", Version(5, 1))?;
        }
        let coherent = if access.intersects(Access::COHERENT | Access::VOLATILE) { "globallycoherent " } else { "" };
        let writable = format!("{coherent}{}", if raise::has_interlock(module) { "RasterizerOrdered" } else { "RW" });
        Ok(match (pointer.space, module.types.get(element)) {
            (Space::StorageBuffer, _) if access.contains(Access::READ_ONLY) => "ByteAddressBuffer".into(),
            (Space::StorageBuffer, _) => writable + "ByteAddressBuffer",
            (Space::Uniform | Space::PushConstant, _) => {
                self.options.require("an array of constant buffers", Version(5, 1))?;
                format!("ConstantBuffer<{}>", self.type_name(element)?)
            }
            (_, TypeData::Sampler) if self.raised.compares[global] => "SamplerComparisonState".into(),
            (_, TypeData::Sampler) => "SamplerState".into(),
            (_, TypeData::Image(image)) => self.texture_type(image, &writable)?,
            (Space::AtomicCounter, _) => return Err(Diagnostic::unsupported(Span::NONE, "an atomic counter in HLSL")),
            _ => self.type_name(element)?,
        })
    }

    fn texture_type(&mut self, image: ImageType, writable: &str) -> Result<String> {
        let is_storage = image.storage && image.dim != Dim::SubpassData;
        let shape = match image.dim {
            Dim::SubpassData if self.options.vulkan_attributes => "SubpassInput",
            Dim::Buffer => "Buffer",
            Dim::Dim1D => "Texture1D",
            Dim::Dim3D => "Texture3D",
            Dim::Cube if !is_storage => "TextureCube",
            _ => "Texture2D",
        };
        if is_storage && image.multisampled {
            self.options.require("a multisampled storage image", Version(6, 7))?;
        }
        let format = format!("{:?}", image.format);
        let range = match format.ends_with("Snorm") {
            true if is_storage => "snorm ",
            false if is_storage && format.ends_with(|last: char| last.is_ascii_digit()) => "unorm ",
            _ => "",
        };
        let is_layered = image.arrayed || is_storage && image.dim == Dim::Cube;
        let name = [
            if is_storage { writable } else { "" },
            shape,
            if image.multisampled { "MS" } else { "" },
            if is_layered { "Array" } else { "" },
        ];
        Ok(format!("{}<{range}{}>", name.concat(), self.type_name(Type::vector(image.scalar, texel_lanes(image)))?))
    }
}
