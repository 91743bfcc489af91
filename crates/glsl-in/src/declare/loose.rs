//! OpenGL's uniforms outside blocks, which for Vulkan are gathered into one.

use base::{Diagnostic, Result, Span, limits};
use ir::{GlobalData, MatrixOrder, Packing, Resource, ResourceRole, Space};
use sema::{Expr, Field, Storage, Type, Variable};

use super::layout::{Id, Sites, check_layout};
use super::{Qualifiers, Words, check_precision, linked_variable};
use crate::Client;
use crate::context::Context;
use crate::error::ensure;
use crate::names::Entity;
use crate::tokens::Identifier;

pub fn declare_loose_uniform(cx: &mut Context<'_>, name: Identifier<'_>, ty: Type) -> Result<()> {
    cx.dialect.require_opengl(|| {
        let error = Diagnostic::error(name.span, format!("in Vulkan the uniform `{}` must be in a block", name.text));
        error.hint("or read the shader as OpenGL's, with `--opengl` or glslang's `-R`")
    })?;
    ensure!(!cx.program.lacks_length(ty), name.span, "`{}` needs a length", name.text);
    if cx.dialect.client == Client::OpenGl {
        return Err(Diagnostic::unsupported(name.span, "in OpenGL's SPIR-V, a struct that holds samplers"));
    }
    if cx.program.is_opaque(ty) {
        limits::EXPANDED_PARTS.check(cx.program.tree.types.summary(ty).leaves, name.span)?;
    }
    let variable = uniform_part(cx, name.text, ty, name.span);
    cx.define(name, Entity::Variable(variable))
}

/// A uniform that stays outside blocks, as only OpenGL allows.
pub fn declare_plain_uniform(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    ty: Type,
    qualifiers: &Qualifiers,
    value: Option<Expr>,
) -> Result<()> {
    let span = name.span;
    if let Some(earlier) = linked_variable(&cx.names, &cx.program, name, ty)? {
        cx.names.bind(name.symbol, Entity::Variable(earlier));
        return Ok(());
    }
    check_layout(&cx.names, qualifiers, Sites::HANDLE)?;
    ensure!(!qualifiers.has(Id::Binding), span, "only a block, a sampler or an image has a `binding`");
    let location = qualifiers.get(Id::Location);
    let is_placed = location.is_some() || cx.options.auto_map_locations || cx.dialect.client != Client::OpenGl;
    ensure!(is_placed, span, "{} needs a `layout(location = ...)` here", cx.dialect.api());
    ensure!(value.is_none() || !cx.dialect.is_es, span, "in ESSL a uniform cannot be initialised");
    let data = GlobalData {
        name: name.text.into(),
        span,
        io: ir::Io { location, ..ir::Io::default() },
        relaxed: check_precision(&cx.dialect, &cx.program, &cx.interface, ty, qualifiers, span)?,
        initializer: value.map(|value| cx.program.constant(value)).transpose()?,
        ..GlobalData::default()
    };
    let index = cx.interface.add_global(&mut cx.program, data, ty, Space::UniformConstant);
    let variable = cx.interface.view(&mut cx.program, index, None, name.text, Words::empty(), span);
    cx.define(name, Entity::Variable(variable))
}

/// No block can hold a sampler, so a struct that has one is taken apart.
fn uniform_part(cx: &mut Context<'_>, name: &str, ty: Type, span: Span) -> Variable {
    if !cx.program.is_opaque(ty) {
        return gather_uniform(cx, name, ty, span);
    }
    if cx.program.class_of(cx.program.tree.types.innermost(ty)).is_some() {
        let data = GlobalData { name: name.into(), span, ..GlobalData::default() };
        let index = cx.interface.add_global(&mut cx.program, data, ty, Space::UniformConstant);
        return cx.interface.view(&mut cx.program, index, None, name, Words::empty(), span);
    }
    let mut parts = Vec::new();
    for index in 0..cx.program.tree.types.part_count(ty).unwrap_or(0) {
        let label = match cx.program.tree.types.fields(ty).get(index as usize) {
            Some(field) => field.name.to_string(),
            None => index.to_string(),
        };
        let part = cx.program.tree.types.part(ty, index);
        parts.push(uniform_part(cx, &format!("{name}_{label}"), part, span));
    }
    cx.program.add_variable(name, ty, Storage::Parts(parts), Words::CONST, span)
}

fn gather_uniform(cx: &mut Context<'_>, name: &str, ty: Type, span: Span) -> Variable {
    let index = cx.interface.globals.iter().position(|global| !global.loose.is_empty());
    let index = index.unwrap_or_else(|| {
        let resource = Some(Resource { role: ResourceRole::LooseUniforms, ..Resource::default() });
        let data = GlobalData { span, resource, ..GlobalData::default() };
        cx.interface.add_global(&mut cx.program, data, Type::Void, Space::Uniform)
    });
    let global = &mut cx.interface.globals[index];
    global.set = cx.options.uniform_block_set.unwrap_or(0);
    global.binding = cx.options.uniform_block_binding;
    global.packing = Some((Packing::Std140, MatrixOrder::ColumnMajor));
    global.loose.push(Field::new(name, ty, span));
    let member = global.loose.len() as u32 - 1;
    cx.interface
        .view(&mut cx.program, index, Some((member, ty)), name, Words::empty(), span)
}
