//! Built-in variables, each of which is declared when it is first named.

use base::{Result, Span};
use ir::{Annotation, BuiltIn, GlobalData, Io, Op, Scalar, Space, Stage};
use preprocess::Punctuation as P;
use sema::{Expr, Type};

use super::Action;
use super::variable_table::{VARIABLE_NAMES, int_named, uint_named, variable_named};
use crate::context::Context;
use crate::declare::Words;
use crate::declare::global::size_arrayed;
use crate::declare::modes::{arrayed_length, workgroup_size};
use crate::dialect::{Dialect, only, since, stages, with};
use crate::error::{ensure, error};
use crate::expression::access::apply_index;
use crate::expression::parse_subscript;
use crate::hints::undeclared;
use crate::interface::{Arrayed, Global, Interface};
use crate::keywords::{Keyword, type_named};
use crate::parser::Parser;
use crate::program::Program;
use crate::tokens::Identifier;

fn is_per_vertex(built_in: BuiltIn) -> bool {
    use BuiltIn as B;
    matches!(
        built_in,
        B::Position
            | B::PointSize
            | B::ClipDistance
            | B::CullDistance
            | B::SecondaryPositionNV
            | B::PositionPerViewNV
            | B::ClipDistancePerViewNV
            | B::CullDistancePerViewNV
    )
}

/// `None` if nothing built in has that name. After `gl_in` and its like it reads on, up to the member.
pub fn parse_built_in_value(p: &mut Parser<'_, '_>, name: Identifier<'_>) -> Result<Option<Expr>> {
    let (Some(short), span) = (name.text.strip_prefix("gl_"), name.span) else { return Ok(None) };
    if let Some(array) = built_in_array(&p.cx.dialect, name) {
        return parse_built_in_element(p, array, span).map(Some);
    }
    let dialect = &mut p.cx.dialect;
    let is_only_opengls = match short {
        "VertexID" | "InstanceID" => dialect.stage == Stage::Vertex,
        "FragColor" | "FragData" => dialect.allows(since(420, 300)),
        _ => false,
    };
    if is_only_opengls {
        dialect.require_opengl(|| {
            let error = base::Diagnostic::error(span, format!("Vulkan has no `{}`", name.text));
            match name.text.strip_suffix("ID") {
                Some(stem) => error.hint(format!("did you mean `{stem}Index`?")),
                None => error,
            }
        })?;
    } else if matches!(short, "VertexIndex" | "InstanceIndex") {
        dialect.require_vulkan(name.text, span)?;
    }
    let text = match name.text {
        "gl_VertexID" if is_only_opengls => "gl_VertexIndex",
        "gl_InstanceID" if is_only_opengls => "gl_InstanceIndex",
        "gl_FragColor" | "gl_FragData" => {
            return old_output(&p.cx.dialect, &mut p.cx.program, &mut p.cx.interface, name).map(Some);
        }
        text => text,
    };
    let Some(index) = lone_built_in(p.cx, Identifier { text, ..name })? else {
        return built_in_constant(p.cx, short, span);
    };
    let value = mention_global(&mut p.cx.program, &mut p.cx.interface, index, span)?;
    // These are other shapes of the variables that SPIR-V has.
    if text.ends_with("3x4EXT") {
        let ty = Type::Numeric(Scalar::F32.into(), sema::Shape::Matrix { vectors: 3, lanes: 4 });
        return p.cx.program.operation(Op::Transpose, &[value], ty, span).map(Some);
    }
    if text.ends_with("MaskARB") {
        let low = p.cx.program.cast(value, Type::vector(Scalar::U32, 2))?;
        return p
            .cx
            .program
            .intrinsic(Action::Emit(Op::Bitcast), &[low], Type::of(Scalar::U64), span)
            .map(Some);
    }
    Ok(Some(value))
}

fn mention_global(program: &mut Program, interface: &mut Interface, index: usize, span: Span) -> Result<Expr> {
    let variable = interface.variable_of(program, index, span);
    program.mention(variable, span)
}

fn built_in_constant(cx: &mut Context<'_>, name: &str, span: Span) -> Result<Option<Expr>> {
    let Context { options, dialect, program, interface, .. } = cx;
    let limit = |name: &str| options.glslang.limit(name);
    let limits = |defaults: [i32; 3]| {
        [0, 1, 2].map(|at| limit(&format!("{name}{}", ["X", "Y", "Z"][at])).unwrap_or(defaults[at]))
    };
    let vendorless = ["EXT", "NV", "ARM"].iter().find_map(|vendor| name.strip_suffix(vendor));
    let (scalar, parts) = match name {
        _ if let Some(number) = limit(name).or_else(|| int_named(name)) => {
            return Ok(Some(program.tree.number(number, span)));
        }
        _ if let Some(number) = vendorless.and_then(uint_named) => return Ok(Some(program.tree.number(number, span))),
        "WorkGroupSize" => {
            dialect.require(only(stages::WORKGROUPS), "gl_WorkGroupSize", span)?;
            (Scalar::U32, workgroup_size(program, interface))
        }
        "MaxComputeWorkGroupCount" => (Scalar::I32, limits([65535; 3]).map(|it| program.tree.module.number(it))),
        "MaxComputeWorkGroupSize" => (Scalar::I32, limits([1024, 1024, 64]).map(|it| program.tree.module.number(it))),
        "MaxMeshWorkGroupSizeNV" | "MaxTaskWorkGroupSizeNV" => {
            (Scalar::I32, [32, 1, 1].map(|it| program.tree.module.number(it)))
        }
        _ => return Ok(None),
    };
    let constant = program.tree.module.composite(ir::Type::vector(scalar, 3), &parts);
    Ok(Some(program.tree.constant(constant, Type::vector(scalar, 3), span)))
}

/// `gl_FragColor` and `gl_FragData`, which are outputs from location 0 on.
fn old_output(
    dialect: &Dialect,
    program: &mut Program,
    interface: &mut Interface,
    name: Identifier<'_>,
) -> Result<Expr> {
    dialect.require(only(stages::FRAGMENT), name.text, name.span)?;
    let own = &name.text["gl_".len()..];
    let color = Type::vector(Scalar::F32, 4);
    let ty = if own == "FragData" { program.array(color, None)? } else { color };
    let data = GlobalData {
        name: own.into(),
        io: Io { location: Some(0), ..Io::default() },
        span: name.span,
        ..GlobalData::default()
    };
    let known = interface
        .globals
        .iter()
        .position(|it| it.space == Space::Output && program.tree.module.globals[it.handle].name == own);
    let index = known.unwrap_or_else(|| interface.add_global(program, data, ty, Space::Output));
    mention_global(program, interface, index, name.span)
}

/// The global of a built-in variable that stands alone.
fn lone_built_in(cx: &mut Context<'_>, name: Identifier<'_>) -> Result<Option<usize>> {
    let Some((_, built_in, inputs, outputs, gate)) = variable_named(name.text) else { return Ok(None) };
    let arrayed = match built_in {
        BuiltIn::PrimitivePointIndicesEXT | BuiltIn::PrimitiveLineIndicesEXT | BuiltIn::PrimitiveTriangleIndicesEXT => {
            Some(Arrayed::Primitives)
        }
        BuiltIn::PrimitiveIndicesNV => Some(Arrayed::Indices),
        _ => None,
    };
    // The stages that write it only as a member of `gl_out` or its like.
    let in_arrays = match built_in {
        _ if arrayed.is_some() || built_in == BuiltIn::PrimitiveCountNV => 0,
        BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => 0,
        _ if !is_per_vertex(built_in) => stages::MESH,
        _ => stages::MESH | stages::CONTROL,
    };
    cx.dialect
        .require(gate.only(inputs | outputs & !in_arrays), name.text, name.span)?;
    if matches!(built_in, BuiltIn::Layer | BuiltIn::ViewportIndex)
        && cx.dialect.is_in(stages::VERTEX | stages::EVALUATION)
    {
        cx.dialect
            .require(with("ARB_shader_viewport_layer_array NV_viewport_array2"), name.text, name.span)?;
    }
    declare_built_in(cx, name, if cx.dialect.is_in(inputs) { Space::Input } else { Space::Output }, arrayed).map(Some)
}

pub fn redeclared_built_in(cx: &mut Context<'_>, name: Identifier<'_>, space: Space) -> Result<usize> {
    let index = match variable_named(name.text) {
        Some((_, built_in, _, outputs, _))
            if (is_per_vertex(built_in) || cx.dialect.is_in(stages::CONTROL)) && cx.dialect.is_in(outputs) =>
        {
            Some(declare_built_in(cx, name, Space::Output, None)?)
        }
        _ => lone_built_in(cx, name)?,
    };
    let Some(index) = index else { return error(name.span, "names that start with `gl_` are reserved") };
    ensure!(
        cx.interface.globals[index].space == space,
        name.span,
        "`{}` must keep its storage",
        name.text
    );
    Ok(index)
}

/// What `gl_in` or its like holds, if this stage has it.
pub fn built_in_array(dialect: &Dialect, name: Identifier<'_>) -> Option<(Space, Arrayed)> {
    let (set, array) = match name.text {
        "gl_in" => (stages::TESSELLATION | stages::GEOMETRY, (Space::Input, Arrayed::Inputs)),
        "gl_out" => (stages::CONTROL, (Space::Output, Arrayed::Vertices)),
        "gl_MeshVerticesEXT" | "gl_MeshVerticesNV" => (stages::MESH, (Space::Output, Arrayed::Vertices)),
        "gl_MeshPrimitivesEXT" | "gl_MeshPrimitivesNV" => (stages::MESH, (Space::Output, Arrayed::Primitives)),
        _ => return None,
    };
    dialect.is_in(set).then_some(array)
}

/// The global that holds one member for all elements of such an array.
pub fn built_in_member(
    cx: &mut Context<'_>,
    (space, arrayed): (Space, Arrayed),
    name: Identifier<'_>,
) -> Result<usize> {
    let is_control = cx.dialect.stage == Stage::TessellationControl;
    let is_member = |text: &str| {
        let Some((_, built_in, _, outputs, _)) = variable_named(text) else { return false };
        match arrayed {
            Arrayed::Primitives => outputs & stages::MESH != 0 && !is_per_vertex(built_in),
            _ => is_per_vertex(built_in) || is_control && outputs & stages::VERTEX != 0,
        }
    };
    if !is_member(name.text) {
        let error = base::Diagnostic::error(name.span, format!("this built-in block has no member `{}`", name.text));
        let members = VARIABLE_NAMES.iter().copied().filter(|text| is_member(text));
        return Err(error.suggest(name.text, members));
    }
    declare_built_in(cx, name, space, Some(arrayed))
}

fn parse_built_in_element(p: &mut Parser<'_, '_>, array: (Space, Arrayed), span: Span) -> Result<Expr> {
    if p.tokens.eat(P::Dot) {
        ensure!(
            p.tokens.eat_word("length") && p.tokens.eat(P::LeftParen) && p.tokens.eat(P::RightParen),
            span,
            "expected `length()`"
        );
        let Some(length) = arrayed_length(&p.cx.dialect, &p.cx.interface, array.1) else {
            return error(span, "this array has no length yet");
        };
        return Ok(p.cx.program.tree.number(length as i32, span));
    }
    let index = parse_subscript(p)?;
    p.tokens.expect(P::Dot)?;
    let name = p.tokens.word()?;
    let member = built_in_member(p.cx, array, name)?;
    let whole = mention_global(&mut p.cx.program, &mut p.cx.interface, member, span)?;
    apply_index(&p.cx.dialect, &mut p.cx.program, &mut p.cx.interface, whole, index)
}

/// The global of a built-in variable, which is added if this is its first mention.
fn declare_built_in(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    space: Space,
    arrayed: Option<Arrayed>,
) -> Result<usize> {
    let Some((spelt, built_in, ..)) = variable_named(name.text) else {
        return Err(undeclared(&cx.dialect, &cx.names, name));
    };
    let is_it =
        |it: &Global| it.space == space && cx.program.tree.module.globals[it.handle].io.built_in == Some(built_in);
    if let Some(index) = cx.interface.globals.iter().position(is_it) {
        return Ok(index);
    }
    let mut words = spelt.split('[');
    let Some((Keyword::Plain(element), _)) = words.next().and_then(type_named) else {
        return Err(undeclared(&cx.dialect, &cx.names, name));
    };
    let is_per_view = cx.dialect.stage == Stage::Mesh && name.text.ends_with("PerViewNV");
    // Outermost first: one for each vertex or primitive, one for each view, then those in the table.
    let mut lengths = Vec::new();
    if arrayed.is_some() {
        lengths.push(None);
    }
    if is_per_view && built_in == BuiltIn::ViewportMaskPerViewNV {
        lengths.push(None);
    }
    lengths.extend(words.map(|length| length.trim_end_matches(']').parse::<u32>().ok()));
    let mut ty = element;
    for length in lengths.into_iter().rev() {
        let length = length.map(|length| cx.program.tree.module.number(length));
        ty = cx.program.array(ty, length)?;
    }
    let io = Io {
        built_in: Some(built_in),
        patch: matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner),
        per_primitive: arrayed == Some(Arrayed::Primitives) && !name.text.contains("Indices"),
        invariant: cx.interface.defaults.is_invariant && space == Space::Output,
        ..Io::default()
    };
    let decorations = if is_per_view {
        vec![Annotation::new(spirv::Decoration::PerViewNV, &[])]
    } else {
        Vec::new()
    };
    let data = GlobalData { name: name.text.into(), io, decorations, span: name.span, ..GlobalData::default() };
    let index = cx.interface.add_global(&mut cx.program, data, ty, space);
    cx.interface.globals[index].arrayed = arrayed;
    cx.interface
        .view(&mut cx.program, index, None, name.text, Words::empty(), name.span);
    size_arrayed(&cx.dialect, &mut cx.program, &mut cx.interface, index, name.span)?;
    Ok(index)
}
