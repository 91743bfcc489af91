//! Tells an editor the types of what is declared, and where members are used. The parser has told it the rest.

use base::index::{Definition, Kind, Members, Mention};
use base::{Span, Symbol};
use ir::Value;

use super::{Checker, Meaning, Operand};
use crate::syntax::tree::{Decl, DeclarationKind, Field, Function, Identifier, Keyword, Variable};
use crate::types::{Origin, Ty, space_name};

fn add(c: &mut Checker, name: Identifier, kind: Kind, detail: String, owner: Span) {
    if let Some(facts) = c.diagnostics.facts() {
        let definition = Definition::new(&c.tree.names[name.symbol], name.span, kind, detail);
        facts.definitions.push(Definition {
            is_global: !matches!(kind, Kind::Local | Kind::Field),
            owner,
            ..definition
        });
    }
}

fn typed(c: &Checker, name: Identifier, ty: Ty) -> String {
    format!("{}: {}", &c.tree.names[name.symbol], c.types.spell(ty))
}

fn describe_value(c: &Checker, variable: &Variable, operand: Operand) -> String {
    let keyword = match variable.keyword {
        Keyword::Const => "const",
        Keyword::Let => "let",
        Keyword::Override => "override",
        Keyword::Var => "var",
    };
    let declared = format!("{keyword} {}", typed(c, variable.name, operand.ty));
    match operand.value {
        Value::Const(constant) if let Some(value) = c.b.module.describe_value(constant) => {
            format!("{declared} = {value}")
        }
        _ => declared,
    }
}

/// A module-scope declaration that has been checked.
pub(super) fn declaration(c: &mut Checker, decl: Decl) {
    if !c.diagnostics.is_indexing() {
        return;
    }
    let tree = c.tree;
    match (&tree.declarations[decl].kind, c.meanings[decl].clone()) {
        (DeclarationKind::Variable(variable), Meaning::Value(operand)) => {
            add(c, variable.name, Kind::Constant, describe_value(c, variable, operand), Span::NONE);
        }
        (&DeclarationKind::Variable(Variable { name, .. }), Meaning::Variable(it)) => {
            let space = if it.space == ir::Space::UniformConstant {
                String::new()
            } else {
                format!("<{}>", space_name(it.space))
            };
            add(c, name, Kind::Variable, format!("var{space} {}", typed(c, name, it.ty)), name.span);
        }
        (&DeclarationKind::Alias(name, _), Meaning::Type(ty)) => {
            add(
                c,
                name,
                Kind::Type,
                format!("alias {} = {}", &tree.names[name.symbol], c.types.spell(ty)),
                Span::NONE,
            );
        }
        (&DeclarationKind::Struct(name, fields), Meaning::Type(Ty::Struct(id))) => {
            add(c, name, Kind::Type, format!("struct {}", &tree.names[name.symbol]), Span::NONE);
            for (field, ty) in tree[fields].iter().zip(c.types.structs[id].members.clone()) {
                add(c, field.name, Kind::Field, typed(c, field.name, ty), name.span);
            }
        }
        _ => {}
    }
}

pub fn function(c: &mut Checker, function: &Function, parameters: &[Ty], result: Option<Ty>) {
    if !c.diagnostics.is_indexing() {
        return;
    }
    let mut spelt = Vec::new();
    for (&Field { name, .. }, &ty) in c.tree[function.parameters].iter().zip(parameters) {
        spelt.push(typed(c, name, ty));
        add(c, name, Kind::Local, typed(c, name, ty), Span::NONE);
    }
    let result = result.map(|ty| format!(" -> {}", c.types.spell(ty))).unwrap_or_default();
    let detail = format!("fn {}({}){result}", &c.tree.names[function.name.symbol], spelt.join(", "));
    add(c, function.name, Kind::Function, detail, Span::NONE);
}

#[inline]
pub fn local(c: &mut Checker, variable: &Variable, operand: Operand) {
    if c.diagnostics.is_indexing() {
        add(c, variable.name, Kind::Local, describe_value(c, variable, operand), Span::NONE);
    }
}

/// The member `symbol` of a `ty` is asked for, by the expression at `whole`.
pub fn member(c: &mut Checker, ty: Ty, symbol: Symbol, whole: Span) {
    let (tree, Some(facts)) = (c.tree, c.diagnostics.facts()) else { return };
    let name = &tree.names[symbol];
    let span = Span::new(whole.end - name.len() as u32, whole.end);
    let mut members = Members { span, ..Members::default() };
    match ty {
        Ty::Struct(id) => match c.types.structs[id].origin {
            Origin::Declared(decl) if let DeclarationKind::Struct(_, fields) = tree.declarations[decl].kind => {
                let names = tree[fields].iter().map(|field| field.name);
                if let Some(found) = names.clone().find(|name| name.symbol == symbol) {
                    return facts.add_use(name, span, found.span);
                }
                members.declared = names.map(|it| Mention::new(&tree.names[it.symbol], it.span)).collect();
            }
            Origin::BuiltIn(_) => {
                let lowered = c.b.module.types.members(c.types.structs[id].facts.ir);
                members.built_in = lowered.iter().map(|member| (member.name.clone(), Kind::Field)).collect();
            }
            Origin::Declared(_) => {}
        },
        // No name that is longer is a swizzle.
        _ if ty.numeric().is_vector() && name.len() > 4 => members.lanes = ty.numeric().lanes(),
        _ => return,
    }
    facts.members.push(members);
}
