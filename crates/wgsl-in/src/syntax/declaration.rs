//! Parses directives, attributes and module-scope declarations.

use base::{Diagnostic, HashMap, HashSet, Result, Severity, Span, Symbol, index};

use super::expression::{expression, list, name, template, word};
use super::parser::Parser;
use super::statement::unscoped_block;
use super::token::Kind;
use super::tree::{
    Attribute, AttributeKind, Declaration, DeclarationKind, Extension, Field, Function, Identifier, Keyword, List,
    Variable,
};

/// What a `requires` directive may name.
const LANGUAGE_FEATURES: &[&str] = &[
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

/// Parses a whole shader into `p.tree`.
pub fn translation_unit(p: &mut Parser) {
    directives(p);
    let mut places = HashMap::default();
    while p.peek() != Kind::End {
        if !p.eat(Kind::Semicolon) {
            p.recovering(|p| add_declaration(p, &mut places));
        }
    }
    if p.diagnostics.is_indexing() {
        let declarations = p.tree.declarations.handles();
        let used: Vec<_> = declarations.flat_map(|decl| p.tree.dependencies(decl)).collect();
        for (_, name) in used {
            p.index_use(name, places[&name.symbol]);
        }
    }
}

/// `places` has where each name so far is declared.
fn add_declaration(p: &mut Parser, places: &mut HashMap<Symbol, Span>) -> Result<()> {
    p.scopes.spans.clear();
    let mark = p.tree.mentions.begin();
    let attributes = attributes(p)?;
    if !attributes.is_empty() && !matches!(p.peek(), Kind::Var | Kind::Override | Kind::Fn) {
        return Err(p.unexpected("`var`, `override` or `fn` after the attribute"));
    }
    let (name, kind) = declaration(p)?;
    if !matches!(kind, DeclarationKind::Function(_) | DeclarationKind::Struct(..)) {
        p.end_statement()?;
    }
    let role = match kind {
        DeclarationKind::Function(_) => index::Kind::Function,
        DeclarationKind::Variable(_) => index::Kind::Variable,
        _ => index::Kind::Type,
    };
    let mentions = p.tree.mentions.end(mark);
    let decl = p.tree.declarations.push(Declaration { kind, attributes, mentions });
    let Some(name) = name else { return Ok(()) };
    p.index_definition(name, role);
    match places.insert(name.symbol, name.span) {
        Some(earlier) => p.diagnostics.push(p.redeclared(name, earlier)),
        None => p.tree.globals[name.symbol] = Some(decl),
    }
    Ok(())
}

/// One declaration, after its attributes and up to its semicolon. Only an assertion has no name.
fn declaration(p: &mut Parser) -> Result<(Option<Identifier>, DeclarationKind)> {
    if matches!(p.peek(), Kind::Var | Kind::Const | Kind::Override) {
        let variable = variable(p)?;
        Ok((Some(variable.name), DeclarationKind::Variable(variable)))
    } else if p.peek() == Kind::Fn {
        let function = p.scoped(function)?;
        Ok((Some(function.name), DeclarationKind::Function(function)))
    } else if p.eat(Kind::ConstAssert) {
        Ok((None, DeclarationKind::Assert(expression(p)?)))
    } else if p.eat(Kind::Alias) {
        let alias = p.identifier()?;
        p.expect(Kind::Equals, "`=`")?;
        Ok((Some(alias), DeclarationKind::Alias(alias, name(p)?)))
    } else if p.eat(Kind::Struct) {
        let name = p.identifier()?;
        p.expect(Kind::OpenBrace, "`{`")?;
        Ok((Some(name), DeclarationKind::Struct(name, fields(p, Kind::CloseBrace)?)))
    } else {
        Err(p.unexpected("a declaration"))
    }
}

/// The `enable`, `requires` and `diagnostic` directives, which come before all declarations.
fn directives(p: &mut Parser) {
    let mark = p.tree.attributes.begin();
    let mut severities = HashMap::default();
    while matches!(p.peek(), Kind::Enable | Kind::Requires | Kind::Diagnostic) {
        p.recovering(|p| directive(p, &mut severities));
    }
    p.tree.filters = p.tree.attributes.end(mark);
}

fn directive(p: &mut Parser, severities: &mut HashMap<Symbol, Option<Severity>>) -> Result<()> {
    let span = p.span();
    match p.advance() {
        Kind::Diagnostic => {
            let kind = diagnostic_control(p)?;
            if let AttributeKind::Diagnostic(rule, severity) = kind
                && severities.insert(rule, severity).is_some_and(|earlier| earlier != severity)
            {
                return Err(Diagnostic::error(span, "an earlier directive gives this rule another severity"));
            }
            p.tree.attributes.push(Attribute { kind, arguments: List::default(), span });
            p.end_statement()
        }
        _ if p.peek() == Kind::Semicolon => Err(p.unexpected("a name")),
        directive => p.separated(Kind::Semicolon, |p| feature(p, directive)),
    }
}

/// One name after `enable` or `requires`.
fn feature(p: &mut Parser, directive: Kind) -> Result<()> {
    let span = p.identifier()?.span;
    let text = p.text(span);
    match (directive, Extension::ALL.into_iter().find(|&(name, _)| name == text)) {
        (Kind::Enable, Some((_, extension))) => p.tree.extensions.push(extension),
        (Kind::Requires, _) if LANGUAGE_FEATURES.contains(&text) => {}
        _ if matches!(text, "buffer_view" | "subgroup_size_control" | "atomic_vec2u_min_max")
            || matches!(text, "wgpu_cooperative_matrix" | "wgpu_ray_tracing_pipeline") =>
        {
            return Err(Diagnostic::unsupported(span, format_args!("`{text}`")));
        }
        _ => return Err(Diagnostic::error(span, format!("unknown extension `{text}`"))),
    }
    Ok(())
}

/// `(severity, rule)`, which a directive and an attribute share.
fn diagnostic_control(p: &mut Parser) -> Result<AttributeKind> {
    p.expect(Kind::OpenParen, "`(`")?;
    let severity = match p.text(p.span()) {
        "error" => Some(Severity::Error),
        "warning" | "info" => Some(Severity::Warning),
        "off" => None,
        _ => return Err(p.unexpected("`error`, `warning`, `info` or `off`")),
    };
    p.advance();
    p.expect(Kind::Comma, "`,`")?;
    let first = p.identifier()?;
    let mut rule = first.symbol;
    if p.eat(Kind::Dot) {
        let second = p.identifier()?;
        rule = p.tree.names.intern(&format!("{}.{}", p.text(first.span), p.text(second.span)));
    }
    p.eat(Kind::Comma);
    p.expect(Kind::CloseParen, "`)`")?;
    Ok(AttributeKind::Diagnostic(rule, severity))
}

/// Any number of attributes. None may repeat, though `@diagnostic` may come once for each rule.
pub fn attributes(p: &mut Parser) -> Result<List<Attribute>> {
    if p.peek() != Kind::At {
        return Ok(List::default());
    }
    let mark = p.tree.attributes.begin();
    let mut seen = HashSet::default();
    while p.eat(Kind::At) {
        let text = p.text(p.span());
        let attribute = attribute(p)?;
        let rule = if let AttributeKind::Diagnostic(rule, _) = attribute.kind {
            Some(rule)
        } else {
            None
        };
        if !seen.insert((text, rule)) {
            return Err(Diagnostic::error(attribute.span, format!("`@{text}` is given twice")));
        }
        p.tree.attributes.push(attribute);
    }
    Ok(p.tree.attributes.end(mark))
}

/// One attribute, after its `@`.
fn attribute(p: &mut Parser) -> Result<Attribute> {
    use AttributeKind as A;
    let span = p.span();
    if p.eat(Kind::Diagnostic) {
        return Ok(Attribute { kind: diagnostic_control(p)?, arguments: List::default(), span });
    }
    let text = p.text(span);
    // `most` is the greatest number of arguments. One that takes any needs at least one.
    let (kind, most) = match text {
        "align" => (A::Align, 1),
        "binding" => (A::Binding, 1),
        "blend_src" => (A::BlendSource, 1),
        "builtin" => (A::BuiltIn, 2),
        "compute" => (A::Compute, 0),
        "fragment" => (A::Fragment, 0),
        "group" => (A::Group, 1),
        "id" => (A::Id, 1),
        "interpolate" => (A::Interpolate, 2),
        "invariant" => (A::Invariant, 0),
        "location" => (A::Location, 1),
        "mesh" => (A::Mesh, 1),
        "must_use" => (A::MustUse, 0),
        "payload" => (A::Payload, 1),
        "per_primitive" => (A::PerPrimitive, 0),
        "size" => (A::Size, 1),
        "task" => (A::Task, 0),
        "vertex" => (A::Vertex, 0),
        "workgroup_size" => (A::WorkgroupSize, 3),
        _ => return Err(p.unexpected("the name of an attribute")),
    };
    p.advance();
    let mut arguments = List::default();
    if most > 0 {
        p.expect(Kind::OpenParen, "`(`")?;
        let argument = if matches!(kind, A::BuiltIn | A::Interpolate) { word } else { expression };
        arguments = list(p, Kind::CloseParen, argument)?;
        if !(1..=most).contains(&p.tree[arguments].len()) {
            return Err(Diagnostic::error(p.since(span), format!("wrong number of arguments for `@{text}`")));
        }
    }
    Ok(Attribute { kind, arguments, span })
}

/// A `var`, `let`, `const` or `override`, from its keyword up to its semicolon.
pub fn variable(p: &mut Parser) -> Result<Variable> {
    let keyword = match p.advance() {
        Kind::Const => Keyword::Const,
        Kind::Let => Keyword::Let,
        Kind::Override => Keyword::Override,
        _ => Keyword::Var,
    };
    let template = template(p)?;
    let identifier = p.identifier()?;
    let ty = if p.eat(Kind::Colon) { Some(name(p)?) } else { None };
    let initializer = if p.eat(Kind::Equals) { Some(expression(p)?) } else { None };
    if initializer.is_none() && (ty.is_none() || matches!(keyword, Keyword::Const | Keyword::Let)) {
        return Err(p.unexpected("`=`"));
    }
    Ok(Variable { keyword, name: identifier, template, ty, initializer })
}

/// The members of a struct, or the parameters of a function, up to `close`.
fn fields(p: &mut Parser, close: Kind) -> Result<List<Field>> {
    let mark = p.tree.fields.begin();
    p.separated(close, |p| {
        let attributes = attributes(p)?;
        let identifier = p.identifier()?;
        p.expect(Kind::Colon, "`:`")?;
        let ty = name(p)?;
        p.tree.fields.push(Field { attributes, name: identifier, ty });
        Ok(())
    })?;
    Ok(p.tree.fields.end(mark))
}

fn function(p: &mut Parser) -> Result<Function> {
    p.advance();
    let identifier = p.identifier()?;
    p.expect(Kind::OpenParen, "`(`")?;
    let parameters = fields(p, Kind::CloseParen)?;
    let (result_attributes, result) = if p.eat(Kind::Arrow) {
        (attributes(p)?, Some(name(p)?))
    } else {
        (List::default(), None)
    };
    // Parameters come into scope only now, so that none hides a type in the signature. The body shares their scope.
    for index in 0..p.tree[parameters].len() {
        p.declare(p.tree[parameters][index].name)?;
    }
    let errors = p.diagnostics.error_count();
    let body = unscoped_block(p)?;
    let is_incomplete = p.diagnostics.error_count() > errors;
    Ok(Function { name: identifier, parameters, result, result_attributes, is_incomplete, body })
}
