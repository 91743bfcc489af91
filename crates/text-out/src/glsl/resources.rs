//! Declares buffers, textures and the other uniforms.

use base::{Diagnostic, Result, Span};
use ir::{Access, Dim, Encoding, FormatData, Global, ImageType, MatrixOrder, Space, Type};
use raise::Rules;

use super::dialect::Glsl;
use super::precision::Precision;
use super::{features as f, rays};
use crate::common::{end_paragraph, end_variable, put};

pub const DRAW_PARAMETERS: &str = "GL_ARB_shader_draw_parameters";

/// `layout(a, b) `, or nothing if there are no `items`.
pub fn layout(items: &[String]) -> String {
    if items.is_empty() {
        String::new()
    } else {
        format!("layout({}) ", items.join(", "))
    }
}

fn memory_qualifiers(access: Access) -> String {
    let words = [
        (Access::COHERENT, "coherent "),
        (Access::VOLATILE, "volatile "),
        (Access::RESTRICT, "restrict "),
        (Access::READ_ONLY, "readonly "),
        (Access::WRITE_ONLY, "writeonly "),
    ];
    words
        .into_iter()
        .filter_map(|(flag, word)| access.contains(flag).then_some(word))
        .collect()
}

impl Glsl<'_> {
    pub fn write_resources(&mut self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let blocks = &self.raised.blocks;
        for &block in self
            .program
            .inventory
            .addresses
            .iter()
            .filter_map(|address| blocks.pointees.get(address))
        {
            let packing = self.packing(block, Space::PhysicalStorageBuffer)?;
            put!(
                out,
                "layout(buffer_reference, buffer_reference_align = {}, {packing}) buffer ",
                self.least_alignment()
            );
            self.write_block(block, out)?;
            out.push_str(";\n\n");
        }
        let is_buffer = |&global: &Global| blocks.rules.contains_key(&raise::element_of(module, global));
        let (buffers, others): (Vec<Global>, Vec<Global>) = module.globals.handles().partition(is_buffer);
        for global in buffers {
            self.write_buffer(global, out)
                .map_err(|error| error.or_at(module.globals[global].span))?;
        }
        for global in others {
            self.write_uniform(global, out)
                .map_err(|error| error.or_at(module.globals[global].span))?;
        }
        end_paragraph(out);
        Ok(())
    }

    /// The least that any access promises about a device address.
    fn least_alignment(&self) -> u8 {
        let all = self
            .program
            .module
            .functions
            .values()
            .flat_map(|function| function.insts.values());
        all.map(|data| data.attributes.alignment)
            .filter(|it| it.is_power_of_two())
            .min()
            .unwrap_or(4)
    }

    fn packing(&mut self, block: Type, space: Space) -> Result<&'static str> {
        let rules = self.raised.blocks.rules[&block];
        if rules == Rules::Scalar || rules == Rules::Std430 && space == Space::Uniform {
            self.features.extension("GL_EXT_scalar_block_layout")?;
        }
        Ok(match rules {
            Rules::Std430 => "std430",
            Rules::Scalar => "scalar",
            _ => "std140",
        })
    }

    /// The layout qualifiers that say where `global` is bound.
    fn binding(&mut self, global: Global) -> Result<Vec<String>> {
        let module = self.program.module;
        let mut items = Vec::new();
        if let Some(ir::Heap { stride }) = module.globals[global].heap {
            self.features.extension("GL_EXT_descriptor_heap")?;
            self.features.extension("GL_EXT_nonuniform_qualifier")?;
            items.push("descriptor_heap".into());
            if stride > 0 {
                items.push(format!("descriptor_stride = {stride}"));
            }
            return Ok(items);
        }
        let Some(slot) = self.raised.interface.slots.get(global) else { return Ok(items) };
        if raise::slots::is_unbounded(module, global) {
            self.features.vulkan_extension("GL_EXT_nonuniform_qualifier")?;
        }
        if self.features.offers(f::BINDINGS) {
            self.features.require(f::BINDINGS)?;
            if let Some(set) = slot.space {
                items.push(format!("set = {set}"));
            }
            items.push(format!("binding = {}", slot.index));
        }
        Ok(items)
    }

    fn write_block(&mut self, block: Type, out: &mut String) -> Result<()> {
        put!(out, "{} ", self.block_names[&block]);
        self.write_members(block, out, |_, member| {
            let mut items = Vec::new();
            if member.placement.order == Some(MatrixOrder::RowMajor) {
                items.push("row_major".to_owned());
            }
            if let Some(offset) = member.placement.offset {
                items.push(format!("offset = {offset}"));
            }
            Ok(layout(&items))
        })
    }

    fn write_buffer(&mut self, global: Global, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let pointer = module.pointer_of(global);
        let block = module.types.innermost(pointer.pointee);
        if pointer.space == Space::Uniform && self.options.flatten_uniform_buffers {
            return self.write_flat_buffer(pointer.pointee, out);
        }
        let mut items = self.binding(global)?;
        let mut qualifiers = String::new();
        match pointer.space {
            Space::Uniform => {}
            Space::PushConstant => items.push("push_constant".into()),
            Space::ShaderRecordBufferKHR => items.push(format!("shaderRecord{}", rays::suffix(module))),
            _ => {
                self.features.require(f::STORAGE_BUFFERS)?;
                qualifiers = memory_qualifiers(module.globals[global].access);
            }
        }
        if !qualifiers.is_empty() {
            // Those words came with storage images.
            self.features.require(f::STORAGE_IMAGES)?;
        }
        items.push(self.packing(block, pointer.space)?.into());
        let keyword = if matches!(pointer.space, Space::Uniform | Space::PushConstant) {
            "uniform"
        } else {
            "buffer"
        };
        put!(out, "{}{qualifiers}{keyword} ", layout(&items));
        self.write_block(block, out)?;
        let name = &self.program.names.globals[global];
        if !name.is_empty() {
            out.extend([" ", name]);
        }
        put!(out, "{};\n\n", self.dimensions(pointer.pointee)?);
        Ok(())
    }

    /// Declares the one member of a flattened uniform buffer, which is an array of vectors.
    fn write_flat_buffer(&mut self, block: Type, out: &mut String) -> Result<()> {
        let program = self.program;
        let Some(words) = program.module.types.members(block).first() else {
            return Err(Diagnostic::unsupported(Span::NONE, "flattening an array of uniform buffers"));
        };
        put!(out, "uniform {};\n\n", self.declaration(words.ty, program.names.member(block, 0))?);
        Ok(())
    }

    /// Declares `global` if it is a uniform outside any block.
    fn write_uniform(&mut self, global: Global, out: &mut String) -> Result<()> {
        let program = self.program;
        let module = program.module;
        let pointer = module.pointer_of(global);
        match pointer.space {
            _ if self.raised.predeclared.contains(global) => return Ok(()),
            Space::UniformConstant | Space::Uniform | Space::PushConstant => {}
            Space::AtomicCounter => return self.write_counter(global, out),
            _ => return Ok(()),
        }
        let data = &module.globals[global];
        let mut items = self.binding(global)?;
        let mut qualifiers = String::new();
        match module.types.as_image(module.types.innermost(pointer.pointee)) {
            Some(image) if image.dim == Dim::SubpassData => {
                items.push(format!("input_attachment_index = {}", data.input_attachment.unwrap_or(0)));
            }
            Some(image) if image.storage => {
                items.extend(self.format(image, data.access)?.map(String::from));
                qualifiers = memory_qualifiers(data.access);
            }
            _ if self.features.version.at_least(430, 310) => {
                items.extend(data.io.location.map(|location| format!("location = {location}")));
            }
            _ => {}
        }
        let name = &program.names.globals[global];
        if let Some((_, drivers)) = self.raised.fallbacks.iter().find(|&&(uniform, _)| uniform == global) {
            put!(
                out,
                "#ifdef {DRAW_PARAMETERS}\n#define {name} {drivers}\n#else\nuniform int {name};\n#endif\n"
            );
            return Ok(());
        }
        let precision = Precision::declared(data.relaxed);
        let declaration = match self.options.uniform_types.iter().find(|(variable, _)| data.name == *variable) {
            Some((_, ty)) => {
                let precision = self.precision(module.types.innermost(pointer.pointee), precision);
                format!("{precision}{ty} {name}{}", self.dimensions(pointer.pointee)?)
            }
            None => self.declaration_at(precision, pointer.pointee, name)?,
        };
        put!(out, "{}uniform {qualifiers}{declaration}", layout(&items));
        end_variable(program, self, data.initializer, out)
    }

    fn write_counter(&mut self, global: Global, out: &mut String) -> Result<()> {
        let program = self.program;
        let mut items = self.binding(global)?;
        if self.features.version.vulkan {
            return Err(Diagnostic::error(Span::NONE, "Vulkan has no atomic counters").hint("OpenGL's GLSL 4.20 has"));
        }
        self.features.require(f::ATOMIC_COUNTERS)?;
        for decoration in &program.module.globals[global].decorations {
            if let (spirv::Decoration::Offset, Some(offset)) = (decoration.kind, decoration.words.first()) {
                items.push(format!("offset = {offset}"));
            }
        }
        let dimensions = self.dimensions(program.module.pointer_of(global).pointee)?;
        put!(
            out,
            "{}uniform atomic_uint {}{dimensions};\n",
            layout(&items),
            program.names.globals[global]
        );
        Ok(())
    }

    /// The layout qualifier for the format of a storage image, if it has one.
    fn format(&mut self, image: ImageType, access: Access) -> Result<Option<&'static str>> {
        let Some(format) = FormatData::of(image.format) else {
            if !access.contains(Access::WRITE_ONLY) {
                self.features.require(f::FORMATLESS_READS)?;
            }
            return Ok(None);
        };
        let is_normalized = matches!(format.encoding, Encoding::Unorm | Encoding::Snorm);
        let is_in_essl = match format.bits {
            [32] | [8, 8, 8, 8] | [32, 32, 32, 32] => true,
            [16, 16, 16, 16] => !is_normalized,
            _ => false,
        };
        if !is_in_essl {
            self.features.require(f::MORE_FORMATS)?;
        }
        if format.bits != [32] && !access.intersects(Access::READ_ONLY | Access::WRITE_ONLY) {
            self.features.require(f::READ_WRITE_IMAGES)?;
        }
        Ok(Some(format.name))
    }
}
