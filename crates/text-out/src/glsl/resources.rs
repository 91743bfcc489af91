//! Declares buffers, textures and the other uniforms.

use base::{Diagnostic, Result, Span};
use ir::{Access, Dim, Global, ImageType, MatrixOrder, Space, Type, TypeData};

use super::built_ins::ray_suffix;
use super::dialect::Glsl;
use super::features as f;
use crate::common::{end_paragraph, put};
use raise::Rules;

/// `layout(a, b) `, or nothing if there are no `items`.
pub fn layout(items: &[String]) -> String {
    if items.is_empty() { String::new() } else { format!("layout({}) ", items.join(", ")) }
}

fn memory_qualifiers(access: Access) -> String {
    let words = [
        (Access::COHERENT, "coherent "),
        (Access::VOLATILE, "volatile "),
        (Access::RESTRICT, "restrict "),
        (Access::READ_ONLY, "readonly "),
        (Access::WRITE_ONLY, "writeonly "),
    ];
    words.into_iter().filter_map(|(flag, word)| access.contains(flag).then_some(word)).collect()
}

impl Glsl<'_> {
    pub fn write_resources(&mut self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        for block in self.program.inventory.addresses.iter().filter_map(|address| self.blocks.pointees.get(address)) {
            let mut items =
                vec!["buffer_reference".into(), format!("buffer_reference_align = {}", self.least_alignment())];
            items.push(self.packing(*block, Space::PhysicalStorageBuffer)?.into());
            put!(out, "{}buffer ", layout(&items));
            self.write_block(*block, out).map(|()| out.push_str(";\n\n"))?;
        }
        let is_buffer = |&global: &Global| {
            self.blocks.rules.contains_key(&module.types.innermost(module.pointer_of(global).pointee))
        };
        let (buffers, others): (Vec<Global>, Vec<Global>) = module.globals.handles().partition(is_buffer);
        for global in buffers {
            self.write_buffer(global, out).map_err(|error| error.or_at(module.globals[global].span))?;
        }
        for global in others {
            self.write_uniform(global, out).map_err(|error| error.or_at(module.globals[global].span))?;
        }
        end_paragraph(out);
        Ok(())
    }

    /// The least that any access promises about a device address.
    fn least_alignment(&self) -> u8 {
        let all = self.program.module.functions.values().flat_map(|function| function.insts.values());
        all.map(|data| data.attributes.alignment).filter(|it| it.is_power_of_two()).min().unwrap_or(4)
    }

    fn packing(&mut self, block: Type, space: Space) -> Result<&'static str> {
        let rules = self.blocks.rules[&block];
        if rules == Rules::Scalar || rules == Rules::Std430 && space == Space::Uniform {
            self.features.extension("GL_EXT_scalar_block_layout")?;
        }
        Ok(match rules {
            Rules::Std430 => "std430",
            Rules::Scalar => "scalar",
            _ => "std140",
        })
    }

    fn binding(&mut self, global: Global) -> Result<Vec<String>> {
        if let Some(ir::Heap { stride }) = self.program.module.globals[global].heap {
            self.features.extension("GL_EXT_descriptor_heap")?;
            self.features.extension("GL_EXT_nonuniform_qualifier")?;
            let stride = (stride > 0).then(|| format!("descriptor_stride = {stride}"));
            return Ok(["descriptor_heap".into()].into_iter().chain(stride).collect());
        }
        let Some(slot) = self.slots.get(global) else { return Ok(Vec::new()) };
        let ty = self.program.module.pointer_of(global).pointee;
        if matches!(self.program.module.types.get(ty), TypeData::Array { length: None, .. }) {
            self.features.vulkan_extension("GL_EXT_nonuniform_qualifier")?;
        }
        if !self.features.version.at_least(420, 310) && (self.options.no_420pack || !self.features.offers(f::BINDINGS))
        {
            return Ok(Vec::new());
        }
        self.features.require(f::BINDINGS)?;
        Ok(slot
            .space
            .map(|set| format!("set = {set}"))
            .into_iter()
            .chain([format!("binding = {}", slot.index)])
            .collect())
    }

    fn write_block(&mut self, block: Type, out: &mut String) -> Result<()> {
        put!(out, "{} ", self.block_names[&block]);
        self.write_members(block, out, |_, member| {
            let order = (member.placement.order == Some(MatrixOrder::RowMajor)).then(|| "row_major".to_owned());
            let offset = member.placement.offset.map(|offset| format!("offset = {offset}"));
            Ok(layout(&order.into_iter().chain(offset).collect::<Vec<_>>()))
        })
    }

    fn write_buffer(&mut self, global: Global, out: &mut String) -> Result<()> {
        let (module, names) = (self.program.module, self.program.names);
        let (pointer, name) = (module.pointer_of(global), &names.globals[global]);
        let block = module.types.innermost(pointer.pointee);
        if pointer.space == Space::Uniform && self.options.flatten_uniform_buffers {
            if block != pointer.pointee {
                return Err(Diagnostic::unsupported(Span::NONE, "flattening an array of uniform buffers"));
            }
            put!(
                out,
                "uniform {};\n\n",
                self.declaration(module.types.members(block)[0].ty, names.member(block, 0), false)?
            );
            return Ok(());
        }
        let mut items = self.binding(global)?;
        let keyword = match pointer.space {
            Space::Uniform => "uniform".to_owned(),
            Space::PushConstant => {
                items.push("push_constant".into());
                "uniform".to_owned()
            }
            Space::ShaderRecordBufferKHR => {
                items.push(format!("shaderRecord{}", ray_suffix(module)));
                "buffer".to_owned()
            }
            _ => {
                let qualifiers = memory_qualifiers(module.globals[global].access);
                self.features.require(f::STORAGE_BUFFERS)?;
                if !qualifiers.is_empty() {
                    // Those words came with storage images.
                    self.features.require(f::STORAGE_IMAGES)?;
                }
                qualifiers + "buffer"
            }
        };
        items.push(self.packing(block, pointer.space)?.into());
        put!(out, "{}{keyword} ", layout(&items));
        self.write_block(block, out)?;
        put!(out, "{}{name}{};\n\n", if name.is_empty() { "" } else { " " }, self.dimensions(pointer.pointee)?);
        Ok(())
    }

    fn write_uniform(&mut self, global: Global, out: &mut String) -> Result<()> {
        let (program, module) = (self.program, self.program.module);
        let (pointer, data, name) =
            (module.pointer_of(global), &module.globals[global], &program.names.globals[global]);
        match pointer.space {
            Space::UniformConstant | Space::Uniform | Space::PushConstant | Space::AtomicCounter => {}
            _ => return Ok(()),
        }
        let mut items = self.binding(global)?;
        if pointer.space == Space::AtomicCounter {
            if self.features.version.vulkan {
                return Err(
                    Diagnostic::error(Span::NONE, "Vulkan has no atomic counters").hint("OpenGL's GLSL 4.20 has")
                );
            }
            self.features.require(f::ATOMIC_COUNTERS)?;
            items.extend(
                data.decorations
                    .iter()
                    .filter(|it| it.kind == spirv::Decoration::Offset)
                    .flat_map(|it| &it.words)
                    .map(|it| format!("offset = {it}")),
            );
            put!(out, "{}uniform atomic_uint {name}{};\n", layout(&items), self.dimensions(pointer.pointee)?);
            return Ok(());
        }
        let mut qualifiers = String::new();
        match module.types.as_image(module.types.innermost(pointer.pointee)) {
            Some(image) if image.dim == Dim::SubpassData => {
                items.push(format!("input_attachment_index = {}", data.input_attachment.unwrap_or(0)));
            }
            Some(image) if image.storage => {
                items.extend(self.format(image, data.access)?);
                qualifiers = memory_qualifiers(data.access);
            }
            _ if self.features.version.at_least(430, 310) => {
                items.extend(data.io.location.map(|it| format!("location = {it}")))
            }
            _ => {}
        }
        put!(out, "{}uniform {qualifiers}{}", layout(&items), self.declaration(pointer.pointee, name, data.relaxed)?);
        if let Some(value) = data.initializer {
            out.push_str(" = ");
            crate::common::write_constant(program, self, value, out)?;
        }
        out.push_str(";\n");
        Ok(())
    }

    fn format(&mut self, image: ImageType, access: Access) -> Result<Option<String>> {
        let Some(&ir::FormatData { name, .. }) = ir::FormatData::of(image.format) else {
            if !access.contains(Access::WRITE_ONLY) {
                self.features.require(f::FORMATLESS_READS)?;
            }
            return Ok(None);
        };
        let in_essl = name.starts_with("r32") || name.starts_with("rgba") && name != "rgba16" && name != "rgba16_snorm";
        if !in_essl {
            self.features.require(f::MORE_FORMATS)?;
        }
        if !name.starts_with("r32") && !access.intersects(Access::READ_ONLY | Access::WRITE_ONLY) {
            self.features.require(f::READ_WRITE_IMAGES)?;
        }
        Ok(Some(name.into()))
    }
}
