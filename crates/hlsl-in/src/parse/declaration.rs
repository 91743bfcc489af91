//! Declarations, in any scope.

use base::{Diagnostic, Result, Warning};
use preprocess::Punctuation::*;
use preprocess::TokenKind;

use super::annotation::{parse_annotations, parse_attributes};
use super::expression::{parse_assignment, parse_initializer};
use super::statement::parse_listed_statement;
use super::types::{parse_abstract_type, parse_dimensions, parse_path, parse_template_argument, parse_type_name};
use super::{NameKind, Parser};
use crate::syntax::{
    Annotations, Attribute, Buffer, Declaration, Declarator, Function, Parameter, Path, TemplateParameter, TypeKind,
    TypeName, Variables,
};

pub fn parse_declaration<'a>(p: &mut Parser<'a>) -> Result<Declaration<'a>> {
    let mut attributes = Vec::new();
    parse_attributes(p, &mut attributes)?;
    parse_declaration_with(p, attributes)
}

/// A declaration whose first `attributes` have been read.
pub fn parse_declaration_with<'a>(p: &mut Parser<'a>, mut attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
    // glslang ignores any word before a buffer, as in `uniform cbuffer`.
    while p.rules.allows_loose_declarations
        && matches!(p.tokens.word_at(p.tokens.at + 1), "cbuffer" | "tbuffer")
        && !p.tokens.word().is_empty()
    {
        p.tokens.advance();
    }
    match p.tokens.word() {
        "" if p.tokens.eat(Semicolon) => Ok(Declaration::Empty),
        "cbuffer" | "tbuffer" => parse_buffer(p, attributes),
        "namespace" => parse_namespace(p),
        "template" => p.scoped(|p| parse_template(p, attributes)),
        "using" => parse_using(p, attributes),
        "static_assert" | "_Static_assert" => parse_static_assert(p),
        // The effects framework means nothing to a shader.
        "technique" | "technique10" | "technique11" | "Technique" => {
            while !p.tokens.is(LeftBrace) && p.tokens.token().kind != TokenKind::End {
                p.tokens.advance();
            }
            p.tokens.skip_group(LeftBrace, RightBrace)?;
            Ok(Declaration::Empty)
        }
        "typedef" => {
            p.tokens.advance();
            let ty = parse_type_name(p, &mut attributes)?;
            let first = p.tokens.ident()?.into();
            let variables = parse_variables(p, attributes, ty, first)?;
            for name in variables.declarators.iter().filter_map(Declarator::ident) {
                p.tokens.set_kind(name.symbol, NameKind::Type);
            }
            p.end_statement()?;
            Ok(Declaration::Typedef(variables))
        }
        _ => match subobject_kind(p) {
            Some(kind) => parse_subobject(p, kind),
            None => parse_function_or_variables(p, attributes),
        },
    }
}

/// What the next word declares, if it is the type of a subobject and the source has no type of that name.
fn subobject_kind(p: &Parser<'_>) -> Option<ir::SubobjectKind> {
    use ir::SubobjectKind as Kind;
    if !p.tokens.is_at(p.tokens.at + 3, LeftBrace) || p.tokens.class().kind == NameKind::Type {
        return None;
    }
    Some(match p.tokens.word() {
        "StateObjectConfig" => Kind::StateObjectConfig,
        "GlobalRootSignature" => Kind::GlobalRootSignature,
        "LocalRootSignature" => Kind::LocalRootSignature,
        "SubobjectToExportsAssociation" => Kind::Association,
        "RaytracingShaderConfig" => Kind::ShaderConfig,
        "RaytracingPipelineConfig" => Kind::PipelineConfig,
        "RaytracingPipelineConfig1" => Kind::PipelineConfigWithFlags,
        "TriangleHitGroup" => Kind::TriangleHitGroup,
        "ProceduralPrimitiveHitGroup" => Kind::ProceduralHitGroup,
        _ => return None,
    })
}

fn parse_subobject<'a>(p: &mut Parser<'a>, kind: ir::SubobjectKind) -> Result<Declaration<'a>> {
    p.tokens.advance();
    let name = p.tokens.ident()?;
    p.tokens.expect(Equal)?;
    let value = parse_initializer(p)?;
    p.end_statement()?;
    Ok(Declaration::Subobject(kind, name, value))
}

/// From the keyword, or from the `::` before the name of a nested one.
fn parse_namespace<'a>(p: &mut Parser<'a>) -> Result<Declaration<'a>> {
    p.tokens.advance();
    let name = if p.tokens.is(LeftBrace) { None } else { Some(p.tokens.ident()?) };
    let members = if p.tokens.is(ColonColon) {
        std::slice::from_ref(p.arena.alloc(p.scoped(parse_namespace)?))
    } else {
        p.braced(parse_declaration)?
    };
    Ok(Declaration::Namespace(name, members))
}

/// The two start alike, with a type and a name.
fn parse_function_or_variables<'a>(p: &mut Parser<'a>, mut attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
    let ty = parse_type_name(p, &mut attributes)?;
    let is_definition = matches!(ty.kind, TypeKind::Struct(_) | TypeKind::Enum(_));
    if (is_definition || p.rules.allows_loose_declarations) && p.tokens.eat(Semicolon) {
        return Ok(Declaration::Variables(alloc_variables(p, &attributes, ty, &[])));
    }
    let name = parse_declared_name(p)?;
    if p.tokens.is(LeftParen) {
        return p.scoped(|p| parse_function(p, attributes, ty, name));
    }
    let variables = parse_variables(p, attributes, ty, name)?;
    if p.rules.allows_loose_declarations && p.tokens.is_at(p.tokens.at - 1, RightBrace) {
        p.tokens.eat(Semicolon);
    } else {
        p.end_statement()?;
    }
    Ok(Declaration::Variables(variables))
}

/// It may be qualified, where it defines a member outside its struct.
fn parse_declared_name<'a>(p: &mut Parser<'a>) -> Result<Path<'a>> {
    let is_name = !p.tokens.word().is_empty() && (p.tokens.word() == "operator" || !p.tokens.class().is_reserved);
    if is_name { parse_path(p) } else { Err(p.tokens.expected("a name")) }
}

/// The variable of a condition, as in `if (int i = f())`.
pub fn parse_condition_variable<'a>(p: &mut Parser<'a>) -> Result<&'a Variables<'a>> {
    let ty = parse_type_name(p, &mut Vec::new())?;
    let name = p.tokens.ident()?.into();
    if p.tokens.is(Equal) {
        parse_variables(p, Vec::new(), ty, name)
    } else {
        Err(p.tokens.expected("`=`"))
    }
}

/// The declarators of one declaration, from after the name of the `first`.
fn parse_variables<'a>(
    p: &mut Parser<'a>,
    mut attributes: Vec<Attribute<'a>>,
    ty: TypeName<'a>,
    first: Path<'a>,
) -> Result<&'a Variables<'a>> {
    let mut declarators = smallvec::SmallVec::from_buf([parse_declarator(p, Some(first), &mut attributes)?]);
    while p.tokens.eat(Comma) {
        let name = parse_declared_name(p)?;
        declarators.push(parse_declarator(p, Some(name), &mut attributes)?);
    }
    Ok(alloc_variables(p, &attributes, ty, &declarators))
}

fn alloc_variables<'a>(
    p: &Parser<'a>,
    attributes: &[Attribute<'a>],
    ty: TypeName<'a>,
    declarators: &[Declarator<'a>],
) -> &'a Variables<'a> {
    let attributes = p.keep(attributes);
    let declarators = p.arena.alloc_slice_copy(declarators);
    p.arena.alloc(Variables { attributes, ty, declarators })
}

/// What follows a declared name. Attributes there join those of the whole declaration.
fn parse_declarator<'a>(
    p: &mut Parser<'a>,
    name: Option<Path<'a>>,
    attributes: &mut Vec<Attribute<'a>>,
) -> Result<Declarator<'a>> {
    let span = name.as_ref().map_or(p.tokens.previous(), Path::span);
    let dimensions = parse_dimensions(p)?;
    parse_attributes(p, attributes)?;
    let annotations = parse_annotations(p)?;
    if let Some(name) = name.as_ref().and_then(Path::as_plain) {
        // It hides any type of that name, even in its own initialiser.
        p.tokens.shadow(name.symbol, NameKind::Value);
    }
    // The states of the effects framework mean nothing to a shader.
    if p.tokens.is(Equal) && p.tokens.word_at(p.tokens.at + 1) == "sampler_state" {
        p.tokens.at += 2;
    }
    if p.tokens.is(LeftBrace) {
        skip_states(p)?;
    }
    let initializer = if p.tokens.eat(Equal) { Some(parse_initializer(p)?) } else { None };
    Ok(Declarator { name, dimensions, annotations, initializer, span })
}

/// Skips a block such as `{ Filter = LINEAR; }`. One that sets no state was meant as C++'s `int a{1}`, which HLSL lacks.
#[cold]
fn skip_states(p: &mut Parser<'_>) -> Result<()> {
    let start = p.tokens.at;
    p.tokens.skip_group(LeftBrace, RightBrace)?;
    let inside = start + 1..p.tokens.at - 1;
    if !inside.is_empty() && !inside.into_iter().any(|at| p.tokens.is_at(at, Equal)) {
        let span = p.tokens.token_at(start).span.to(p.tokens.previous());
        let warning = Diagnostic::warning(Warning::IgnoredInitializer, span, "braces without `=` are ignored");
        p.diagnostics
            .push(warning.hint("to initialise the variable, write `=` before them"));
    }
    Ok(())
}

/// From after the name.
fn parse_function<'a>(
    p: &mut Parser<'a>,
    mut attributes: Vec<Attribute<'a>>,
    mut result: TypeName<'a>,
    path: Path<'a>,
) -> Result<Declaration<'a>> {
    p.tokens.expect(LeftParen)?;
    if p.tokens.is_at(p.tokens.at + 1, RightParen) {
        p.tokens.eat_word("void");
    }
    let parameters = p.separated(RightParen, parse_parameter)?;
    // As in C, the length of an array that is returned comes after the parameters.
    result.dimensions = parse_dimensions(p)?;
    let is_const = p.tokens.eat_word("const");
    parse_attributes(p, &mut attributes)?;
    let annotations = parse_annotations(p)?;
    let opening = p.tokens.token().span;
    let body = if p.tokens.eat(Semicolon) {
        None
    } else {
        Some(p.braced(parse_listed_statement)?)
    };
    Ok(Declaration::Function(p.arena.alloc(Function {
        attributes: p.keep(&attributes),
        result,
        path,
        parameters,
        is_const,
        annotations,
        body,
        opening,
    })))
}

/// Its name may be left out.
fn parse_parameter<'a>(p: &mut Parser<'a>) -> Result<Parameter<'a>> {
    let mut attributes = Vec::new();
    let ty = parse_type_name(p, &mut attributes)?;
    let name = p.tokens.optional_ident()?;
    let declarator = parse_declarator(p, name.map(Path::from), &mut attributes)?;
    Ok(Parameter { attributes: p.keep(&attributes), ty, declarator })
}

fn parse_buffer<'a>(p: &mut Parser<'a>, attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
    let is_texture = p.tokens.word() == "tbuffer";
    let span = p.tokens.advance();
    let name = if p.rules.allows_loose_declarations {
        p.tokens.optional_ident()?
    } else {
        Some(p.tokens.ident()?)
    };
    let annotations = parse_annotations(p)?;
    let attributes = p.keep(&attributes);
    let members = p.braced(parse_declaration)?;
    Ok(Declaration::Buffer(p.arena.alloc(Buffer {
        attributes,
        is_texture,
        name,
        annotations,
        members,
        span,
    })))
}

/// `using namespace N;`, `using N::name;`, or `using Name = type;`, which is a `typedef`.
fn parse_using<'a>(p: &mut Parser<'a>, mut attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
    p.tokens.advance();
    let declaration = if p.tokens.eat_word("namespace") {
        Declaration::UsingNamespace(p.arena.alloc(parse_path(p)?))
    } else {
        let name = parse_path(p)?;
        parse_attributes(p, &mut attributes)?;
        if p.tokens.eat(Equal) {
            let ty = parse_abstract_type(p)?;
            p.tokens.declare_type(name.name);
            let span = name.span();
            let annotations = &Annotations::NONE;
            let alias = Declarator { name: Some(name), dimensions: &[], annotations, initializer: None, span };
            Declaration::Typedef(alloc_variables(p, &attributes, ty, &[alias]))
        } else {
            Declaration::Using(p.arena.alloc(name))
        }
    };
    p.end_statement()?;
    Ok(declaration)
}

fn parse_static_assert<'a>(p: &mut Parser<'a>) -> Result<Declaration<'a>> {
    p.tokens.advance();
    p.tokens.expect(LeftParen)?;
    let condition = parse_assignment(p)?;
    let message = if p.tokens.eat(Comma) { p.tokens.string() } else { None };
    p.tokens.expect(RightParen)?;
    p.end_statement()?;
    Ok(Declaration::StaticAssert(condition, message))
}

/// From the keyword. The caller has opened the scope of the parameters.
fn parse_template<'a>(p: &mut Parser<'a>, mut attributes: Vec<Attribute<'a>>) -> Result<Declaration<'a>> {
    let span = p.tokens.advance();
    if p.options.version < 2021 {
        return Err(Diagnostic::error(span, "templates need HLSL 2021").hint("pass `-HV 2021`"));
    }
    if !p.tokens.eat(Less) {
        // An explicit instantiation adds nothing, since each use instantiates.
        parse_declaration_with(p, attributes)?;
        return Ok(Declaration::Empty);
    }
    let parameters = p.separated(Greater, parse_template_parameter)?;
    parse_attributes(p, &mut attributes)?;
    p.tokens.declare_template();
    Ok(Declaration::Template(parameters, p.arena.alloc(parse_declaration_with(p, attributes)?)))
}

fn parse_template_parameter<'a>(p: &mut Parser<'a>) -> Result<TemplateParameter<'a>> {
    // `typename T::type N` declares a value.
    let is_qualified = p.tokens.is_at(p.tokens.at + 2, ColonColon) || p.tokens.is_at(p.tokens.at + 2, Less);
    let is_type = !is_qualified && (p.tokens.eat_word("typename") || p.tokens.eat_word("class"));
    let ty = if is_type { None } else { Some(parse_type_name(p, &mut Vec::new())?) };
    let name = p.tokens.optional_ident()?;
    if let Some(name) = name {
        p.tokens
            .shadow(name.symbol, if is_type { NameKind::Type } else { NameKind::Value });
    }
    let default = if p.tokens.eat(Equal) { Some(parse_template_argument(p)?) } else { None };
    Ok(TemplateParameter { name, ty, default })
}
