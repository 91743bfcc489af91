//! Declares constant buffers, other buffers, textures and samplers, with their registers.

use base::Result;
use ir::{Access, Dim, Global, ImageType, RegisterClass, Resource, ResourceKind, Texel, TexelRange, Type, TypeData};

use super::bindings::{is_flattened, is_open_block};
use super::dialect::Hlsl;
use super::names::BLOCK_SUFFIX;
use super::native::IF_DIRECT3D;
use super::{Version, heaps, structured, was_read_for_direct3d};
use crate::common::{Dialect, end_paragraph, put};

impl Hlsl<'_> {
    pub fn write_resources(&mut self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let mut globals: Vec<Global> = module.globals.handles().collect();
        globals.sort_by_key(|&global| !is_open_block(module, global));
        for global in globals {
            let data = &module.globals[global];
            if let Some(resource) = &data.resource {
                self.write_resource(global, resource, out)
                    .map_err(|error| error.or_at(data.span))?;
            }
        }
        end_paragraph(out);
        Ok(())
    }

    fn write_resource(&mut self, global: Global, resource: &Resource, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let data = &module.globals[global];
        let whole = module.pointer_of(global).pointee;
        let name = &self.own_names.resources[global];
        if data.heap.is_some() {
            let ty = self.resource_type(global, resource)?;
            let heap = if resource.class == RegisterClass::Sampler {
                heaps::SAMPLERS
            } else {
                heaps::RESOURCES
            };
            put!(out, "{ty} {name}(uint index) {{ return {heap}[index]; }}\n");
            return Ok(());
        }
        if is_flattened(module, global, self.options) {
            put!(out, "uniform {};\n", self.declaration(module.types.members(whole)[0].ty, name)?);
            return Ok(());
        }
        let place = data.register.map(|register| format!(" : {register}")).unwrap_or_default();
        let is_subpass = module
            .types
            .as_image(module.types.innermost(whole))
            .is_some_and(|it| it.dim == Dim::SubpassData);
        if self.options.vulkan_attributes && is_subpass {
            let texture = self.resource_type(global, resource)?;
            let rest = format!("{name}{}{place};", self.program.dimensions(whole));
            put!(out, "{IF_DIRECT3D}\n{texture} {rest}\n#else\n");
            self.write_vulkan_binding(global, out);
            put!(out, "{} {rest}\n#endif\n", texture.replacen("Texture2D", "SubpassInput", 1));
            return Ok(());
        }
        if self.options.vulkan_attributes {
            self.write_vulkan_binding(global, out);
        }
        let keyword = if resource.kind == ResourceKind::TextureBuffer { "tbuffer" } else { "cbuffer" };
        let holds_constants = matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        if is_open_block(module, global) {
            put!(out, "{keyword} {name}{place} {{\n");
            self.write_block_members(whole, out)?;
            out.push_str("};\n\n");
        } else if holds_constants && !self.options.has_spaces() && !module.types.is_array(whole) {
            // This is what `ConstantBuffer<T>` stands for.
            put!(out, "{keyword} {name}{BLOCK_SUFFIX}{place} {{ {} {name}; }};\n", self.type_name(whole)?);
        } else {
            let ty = self.resource_type(global, resource)?;
            put!(out, "{ty} {name}{}{place};\n", self.program.dimensions(whole));
        }
        Ok(())
    }

    fn write_block_members(&mut self, block: Type, out: &mut String) -> Result<()> {
        let program = self.program;
        for (index, member) in (0..).zip(program.module.types.members(block)) {
            out.push_str("    ");
            self.write_member(member, member.placement.order, program.names.member(block, index), out)?;
            if let Some(offset) = member.placement.offset {
                let lane = ["", ".y", ".z", ".w"][offset as usize % 16 / 4];
                put!(out, " : packoffset(c{}{lane})", offset / 16);
            }
            out.push_str(";\n");
        }
        Ok(())
    }

    fn write_vulkan_binding(&self, global: Global, out: &mut String) {
        let Some(slot) = self.signature.interface.slots.get(global) else {
            let is_record = self.rays.shader_record == Some(global);
            out.push_str(if is_record { "[[vk::shader_record_ext]] " } else { "[[vk::push_constant]] " });
            return;
        };
        if let Some(index) = self.program.module.globals[global].input_attachment {
            put!(out, "[[vk::input_attachment_index({index})]] ");
        }
        put!(out, "[[vk::binding({}, {})]] ", slot.index, slot.space.unwrap_or(0));
    }

    /// The type of one resource of `global`.
    fn resource_type(&mut self, global: Global, resource: &Resource) -> Result<String> {
        let module = self.program.module;
        let whole = module.pointer_of(global).pointee;
        let one = module.types.innermost(whole);
        if matches!(module.types.get(whole), TypeData::Array { length: None, .. }) {
            self.options.require("an array of resources without a length", Version(5, 1))?;
        }
        let is_writable = resource.class == RegisterClass::UnorderedAccess;
        // A source for Direct3D need not say that an ordered view is coherent, though the IR does.
        let goes_unsaid = resource.is_ordered && was_read_for_direct3d(module);
        let is_shared = module.globals[global].access.intersects(Access::COHERENT | Access::VOLATILE);
        let coherence = if is_writable && is_shared && !goes_unsaid { "globallycoherent " } else { "" };
        let family = match resource.kind {
            ResourceKind::Append => "Append",
            ResourceKind::Consume => "Consume",
            _ if resource.is_ordered => "RasterizerOrdered",
            _ if is_writable => "RW",
            _ => "",
        };
        let rest = match resource.kind {
            ResourceKind::ConstantBuffer => {
                self.options.require("an array of constant buffers", Version(5, 1))?;
                format!("ConstantBuffer<{}>", self.type_name(one)?)
            }
            ResourceKind::TextureBuffer => format!("TextureBuffer<{}>", self.type_name(one)?),
            ResourceKind::Structured | ResourceKind::Append | ResourceKind::Consume => {
                let element = module.types.innermost(structured::elements(module, global).ty);
                format!("StructuredBuffer<{}>", self.type_name(element)?)
            }
            ResourceKind::ByteAddress => "ByteAddressBuffer".into(),
            ResourceKind::Sampler => "SamplerState".into(),
            ResourceKind::ComparisonSampler => "SamplerComparisonState".into(),
            ResourceKind::Texture if let Some((image, texel)) = module.types.as_image(one).zip(resource.texel) => {
                format!("{}<{}>", self.texture_shape(image)?, self.texel_type(global, image, texel)?)
            }
            _ => self.type_name(one)?,
        };
        Ok([coherence, family, &rest].concat())
    }

    /// Such as `Texture2DMSArray`.
    fn texture_shape(&self, image: ImageType) -> Result<String> {
        let is_storage = image.storage && image.dim != Dim::SubpassData;
        if is_storage && image.multisampled {
            self.options.require("a multisampled storage image", Version(6, 7))?;
        }
        let mut shape = String::from(match image.dim {
            Dim::Buffer => "Buffer",
            Dim::Dim1D => "Texture1D",
            Dim::Dim3D => "Texture3D",
            Dim::Cube if !is_storage => "TextureCube",
            _ => "Texture2D",
        });
        if image.multisampled {
            shape.push_str("MS");
        }
        if image.arrayed || is_storage && image.dim == Dim::Cube {
            shape.push_str("Array");
        }
        Ok(shape)
    }

    fn texel_type(&mut self, global: Global, image: ImageType, texel: Texel) -> Result<String> {
        let mut text = String::from(match texel.range {
            TexelRange::Full => "",
            TexelRange::Unorm => "unorm ",
            TexelRange::Snorm => "snorm ",
        });
        // An image of floats that is compared and swapped has become one of integers.
        let scalar = if texel.scalar.bits() == 16 { texel.scalar } else { image.scalar };
        let ty = Type::vector(scalar, texel.lanes);
        if self.program.module.globals[global].relaxed {
            self.write_minimum(ty, &mut text);
        }
        self.write_type(ty, &mut text)?;
        Ok(text)
    }
}
