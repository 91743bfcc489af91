//! OpenGL's uniforms outside blocks, which are gathered into one.

use base::{Diagnostic, Result, Span, limits};
use ir::{GlobalData, MatrixOrder, Packing, Space};
use sema::{Field, Storage, Type, Variable};

use super::Words;
use crate::parser::{Entity, Identifier, Parser, ensure};

impl Parser<'_> {
    pub(super) fn loose_uniform(&mut self, name: Identifier<'_>, ty: Type) -> Result<()> {
        if !self.dialect.is_opengl {
            let error =
                Diagnostic::error(name.span, format!("in Vulkan the uniform `{}` must be in a block", name.text));
            return Err(error.hint("or read the shader as OpenGL's, with `--opengl` or glslang's `-R`"));
        }
        ensure!(!self.lacks_length(ty), name.span, "`{}` needs a length", name.text);
        if self.is_opaque(ty) {
            limits::EXPANDED_PARTS.check(self.tree.types.summary(ty).leaves, name.span)?;
        }
        let variable = self.uniform_part(name.text, ty, name.span);
        self.define(name, Entity::Variable(variable))
    }

    /// No block can hold a sampler, so a struct that has one is taken apart.
    fn uniform_part(&mut self, name: &str, ty: Type, span: Span) -> Variable {
        if !self.is_opaque(ty) {
            return self.gathered(name, ty, span);
        }
        if self.class_of(self.tree.types.innermost(ty)).is_some() {
            let index = self.add_global(
                GlobalData { name: name.into(), span, ..GlobalData::default() },
                ty,
                Space::UniformConstant,
            );
            return self.view(index, None, name, Words::empty(), span);
        }
        let count = self.tree.types.part_count(ty).unwrap_or(0);
        let part = |index: u32| {
            let label =
                self.tree.types.fields(ty).get(index as usize).map_or(index.to_string(), |it| it.name.to_string());
            self.uniform_part(&format!("{name}_{label}"), self.tree.types.part(ty, index), span)
        };
        let parts = (0..count).map(part).collect();
        self.add_variable(name, ty, Storage::Parts(parts), Words::CONST, span)
    }

    fn gathered(&mut self, name: &str, ty: Type, span: Span) -> Variable {
        let index = self.globals.iter().position(|global| !global.loose.is_empty());
        let index = index.unwrap_or_else(|| {
            self.add_global(GlobalData { span, ..GlobalData::default() }, Type::Void, Space::Uniform)
        });
        let global = &mut self.globals[index];
        (global.set, global.binding) =
            (self.options.uniform_block_set.unwrap_or(0), self.options.uniform_block_binding);
        global.packing = Some((Packing::Std140, MatrixOrder::ColumnMajor));
        global.loose.push(Field::new(name, ty, span));
        let member = global.loose.len() as u32 - 1;
        self.view(index, Some((member, ty)), name, Words::empty(), span)
    }
}
