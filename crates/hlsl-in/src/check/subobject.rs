//! Subobjects, such as `TriangleHitGroup group = { "", "hit" };`. Only a library for Direct3D has a use for them.

use base::Result;
use ir::SubobjectKind as Kind;

use super::Checker;
use super::expression::check_unsigned;
use crate::attributes;
use crate::error::error;
use crate::syntax::{Expr, ExprKind, Ident};

pub fn declare_subobject<'a>(c: &mut Checker<'_, 'a>, kind: Kind, name: Ident, value: &'a Expr<'a>) -> Result<()> {
    let (count, takes_strings) = match kind {
        Kind::StateObjectConfig | Kind::PipelineConfig => (1, false),
        Kind::ShaderConfig | Kind::PipelineConfigWithFlags => (2, false),
        Kind::GlobalRootSignature | Kind::LocalRootSignature => (1, true),
        Kind::Association | Kind::TriangleHitGroup => (2, true),
        Kind::ProceduralHitGroup => (3, true),
    };
    let fields = match value.kind {
        ExprKind::List(fields) if fields.len() == count => fields,
        _ => return error(value.span, format!("this subobject takes a list of {count}")),
    };
    let (mut texts, mut numbers) = (Vec::new(), Vec::new());
    for field in fields {
        match field.kind {
            _ if !takes_strings => numbers.push(check_unsigned(c, field)?),
            ExprKind::String(pieces) => texts.push(attributes::string(c.interner, pieces)),
            _ => return error(field.span, "this field of a subobject must be a string literal"),
        }
    }
    let subobject = ir::Subobject { name: c.text(name).into(), kind, texts, numbers, span: name.span };
    let all = &mut c.file.tree.module.subobjects;
    if all.iter().any(|other| other.name == subobject.name) {
        return error(name.span, format!("the subobject `{}` is declared twice", subobject.name));
    }
    if c.file.options.library && c.file.options.is_for_direct3d() {
        all.push(subobject);
    }
    Ok(())
}
