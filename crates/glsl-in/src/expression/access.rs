//! Elements, fields and lanes, and whether they may be read and written.

use base::{Result, Span, Warning};
use ir::{Access, Op, Space};
use preprocess::Punctuation as P;
use sema::{Expr, ExprKind, Purity, Shape, Type};

use crate::builtins::Action;
use crate::context::Context;
use crate::declare::Words;
use crate::dialect::Dialect;
use crate::dialect::{NEVER, since, with};
use crate::error::{ensure, error};
use crate::expression::operator::address_arithmetic;
use crate::interface::Interface;
use crate::parser::Parser;
use crate::program::{Class, Program};

/// Checks that `expr` may be assigned to, and notes that its variable is written.
pub fn check_writable(cx: &mut Context<'_>, expr: Expr) -> Result<()> {
    let span = cx.program.tree[expr].span;
    for part in cx.program.path(expr) {
        match cx.program.tree[part].kind {
            ExprKind::Swizzle(_, lanes) => {
                let used = lanes.iter().fold(0u32, |set, lane| set | 1 << lane);
                ensure!(
                    used.count_ones() == lanes.count(),
                    span,
                    "a swizzle that repeats a lane cannot be assigned to"
                );
            }
            ExprKind::Index(whole, index)
                if is_control_point_output(&cx.dialect, &cx.program, &cx.interface, whole) =>
            {
                let name = cx.program.root(index).map(|it| cx.program.tree.variables[it].name.as_str());
                ensure!(
                    name == Some("gl_InvocationID"),
                    span,
                    "an invocation may only write the vertex at `gl_InvocationID`"
                );
            }
            ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Variable(_) | ExprKind::Dereference(_) => {}
            _ => return error(span, "this cannot be assigned to"),
        }
    }
    if cx.program.access_of(expr).contains(Access::READ_ONLY) {
        // glslang lets this pass through a reference, and shaders rely on it.
        let message = "this is `readonly`, and cannot be changed";
        ensure!(
            cx.interface.space_of(&cx.program, expr) == Some(Space::PhysicalStorageBuffer),
            span,
            "{message}"
        );
        cx.diagnostics.push(base::Diagnostic::warning(Warning::Access, span, message));
    }
    if let Some(variable) = cx.program.root(expr) {
        let data = &mut cx.program.tree.variables[variable];
        ensure!(
            !data.is_const,
            span,
            "`{}` is a constant, a uniform or an input, and cannot be changed",
            data.name
        );
        data.is_written = true;
    }
    Ok(())
}

fn is_control_point_output(dialect: &Dialect, program: &Program, interface: &Interface, expr: Expr) -> bool {
    let ExprKind::Variable(variable) = program.tree[expr].kind else { return false };
    dialect.stage == ir::Stage::TessellationControl
        && program.traits[variable]
            .global
            .is_some_and(|it| interface.globals[it].space == Space::Output && interface.globals[it].arrayed.is_some())
}

/// `whole[index]`.
pub fn apply_index(
    dialect: &Dialect,
    program: &mut Program,
    interface: &mut Interface,
    whole: Expr,
    mut index: Expr,
) -> Result<Expr> {
    program.require_integer(index)?;
    program.check_readable(index)?;
    let ty = program.type_of(whole);
    let span = program.tree[whole].span;
    if let Some(component) = program.argument_of(ty, Class::Cooperative) {
        return program.tree.add(ExprKind::Index(whole, index), component, span);
    }
    if program.class_of(ty) == Some(Class::Reference)
        && let Some(moved) = address_arithmetic(dialect, program, P::Plus, whole, index, span)?
    {
        return Ok(moved);
    }
    let count = if matches!(ty, Type::Struct(_)) {
        None
    } else {
        program.tree.types.part_count(ty)
    };
    let Some(count) = count else {
        return error(span, format!("`{}` cannot be indexed", program.describe(ty)));
    };
    let known = program.known(index).map(ir::Number::to_integer);
    let length = program.tree.types.as_array(ty).map(|array| array.length);
    let is_fixed = length.is_none_or(|length| length.is_some_and(|it| program.tree.module.is_known(it)));
    if let Some(known) = known {
        let is_open = matches!(
            interface.space_of(program, whole),
            Some(Space::StorageBuffer | Space::PhysicalStorageBuffer)
        );
        let end = if is_fixed {
            count
        } else if is_open {
            u32::MAX
        } else {
            i32::MAX as u32
        };
        ensure!(
            (0..end.into()).contains(&known),
            program.tree[index].span,
            "the index {known} is outside `{}`",
            program.describe(ty)
        );
    }
    if length == Some(None) {
        note_index(dialect, program, interface, whole, known.map(|it| it as u32), span)?;
    }
    let is_resource = interface
        .space_of(program, whole)
        .is_some_and(|it| matches!(it, Space::UniformConstant | Space::Uniform | Space::StorageBuffer));
    if is_resource && known.is_none() && dialect.has("EXT_nonuniform_qualifier") && mentions_non_uniform(program, index)
    {
        index = program.intrinsic(Action::Apply(Op::NonUniform), &[index], program.type_of(index), span)?;
    }
    program
        .tree
        .add(ExprKind::Index(whole, index), program.tree.types.part(ty, 0), span)
}

fn mentions_non_uniform(program: &Program, expr: Expr) -> bool {
    let mut pending = sema::Arguments::from_slice(&[expr]);
    while let Some(expr) = pending.pop() {
        match &program.tree[expr].kind {
            ExprKind::Variable(variable) if program.traits[*variable].words.contains(Words::NON_UNIFORM) => {
                return true;
            }
            kind => pending.extend(kind.operands()),
        }
    }
    false
}

/// Records an index into an array without a length, which may be what gives it one.
fn note_index(
    dialect: &Dialect,
    program: &Program,
    interface: &mut Interface,
    array: Expr,
    index: Option<u32>,
    span: Span,
) -> Result<()> {
    let member = match program.tree[array].kind {
        ExprKind::Field(_, member) => Some(member),
        ExprKind::Variable(variable)
            if let sema::Storage::Member(_, member) = program.tree.variables[variable].storage =>
        {
            Some(member)
        }
        _ => None,
    };
    let Some(global) = program.root(array).and_then(|variable| program.traits[variable].global) else { return Ok(()) };
    let global = &mut interface.globals[global];
    match index {
        Some(index) => global.note_index(member, index),
        None if member.is_some() && matches!(global.space, Space::StorageBuffer | Space::ShaderRecordBufferKHR) => {}
        None if global.arrayed.is_some() && (member.is_none() || dialect.has("NV_mesh_shader")) => {}
        None if member.is_none()
            && matches!(global.space, Space::UniformConstant | Space::Uniform | Space::StorageBuffer) =>
        {
            global.is_runtime_sized = true;
            dialect.require(with("EXT_nonuniform_qualifier"), "[variable]", span)?;
        }
        None => return error(span, "an array needs a length before it is indexed with a variable"),
    }
    Ok(())
}

/// What follows a `.`.
pub fn parse_member(p: &mut Parser<'_, '_>, mut whole: Expr) -> Result<Expr> {
    let name = p.tokens.word()?;
    let mut ty = p.cx.program.type_of(whole);
    if name.text == "length" && p.tokens.eat(P::LeftParen) {
        p.tokens.expect(P::RightParen)?;
        return length_of(&mut p.cx.program, &p.cx.interface, whole, name.span);
    }
    if let Some(block) = p.cx.program.argument_of(ty, Class::Reference) {
        let pointer = p.cx.program.laid_out_reference(whole)?;
        whole = p.cx.program.tree.add(ExprKind::Dereference(pointer), block, name.span)?;
        ty = block;
    }
    if matches!(ty, Type::Numeric(_, Shape::Scalar | Shape::Vector(_))) {
        let swizzled = apply_swizzle(&p.cx.dialect, &mut p.cx.program, whole, name.text, name.span);
        return swizzled.inspect_err(|_| p.cx.index_missing_member(ty, name.span));
    }
    let fields = p.cx.program.tree.types.fields(ty);
    let Some(index) = fields.iter().position(|field| field.name == name.text) else {
        let error = base::Diagnostic::error(
            name.span,
            format!("`{}` has no member `{}`", p.cx.program.describe(ty), name.text),
        );
        let error = error.suggest(name.text, fields.iter().map(|field| field.name.as_str()));
        p.cx.index_missing_member(ty, name.span);
        return Err(error);
    };
    let (ty, declared) = (fields[index].ty, fields[index].span);
    p.cx.index_use(name, declared);
    p.cx.program.tree.add(ExprKind::Field(whole, index as u32), ty, name.span)
}

pub fn apply_swizzle(dialect: &Dialect, program: &mut Program, whole: Expr, letters: &str, span: Span) -> Result<Expr> {
    let ty = program.type_of(whole);
    if ty.shape() == Shape::Scalar {
        dialect.require(since(420, NEVER).or("ARB_shading_language_420pack"), "scalar.x", span)?;
    }
    let lanes = sema::swizzle(letters, &[b"xyzw", b"rgba", b"stpq"]);
    let lanes = lanes.filter(|lanes| lanes.iter().all(|lane| lane < ty.shape().count()));
    let Some(lanes) = lanes else {
        return error(span, format!("`{}` has no lanes `{letters}`", program.describe(ty)));
    };
    program
        .tree
        .add(ExprKind::Swizzle(whole, lanes), ty.with_shape(Shape::of(lanes.count())), span)
}

/// `whole.length()`.
fn length_of(program: &mut Program, interface: &Interface, whole: Expr, span: Span) -> Result<Expr> {
    let ty = program.type_of(whole);
    let is_in_buffer = interface.space_of(program, whole).is_some_and(|it| {
        matches!(it, Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::ShaderRecordBufferKHR)
    });
    // An array of buffers is no member of one, so it has no length to ask for.
    let is_member = program.root(whole).is_none_or(|variable| {
        let data = &program.tree.variables[variable];
        data.ty != ty || matches!(data.storage, sema::Storage::Member(..))
    });
    match (program.tree.types.as_array(ty).map(|array| array.length), ty) {
        (Some(Some(length)), _) => {
            let scalar = program.tree.module[length].ty.scalar().unwrap_or(ir::Scalar::U32);
            let length = program.tree.constant(length, Type::of(scalar), span);
            program.cast(length, Type::I32)
        }
        (Some(None), _) if is_in_buffer && is_member => {
            let row = program.intrinsics.add(Action::ArrayLength);
            program
                .tree
                .add_with(ExprKind::Intrinsic(row, [whole][..].into()), Type::I32, span, Purity::Reading)
        }
        (Some(None), _) => error(span, "this array has no length yet"),
        (_, Type::Numeric(..)) if let Some(count) = program.tree.types.part_count(ty) => {
            Ok(program.tree.number(count as i32, span))
        }
        _ if program.class_of(ty) == Some(Class::Cooperative) => cooperative_length(program, whole, span),
        _ => error(span, format!("`{}` has no length", program.describe(ty))),
    }
}

fn cooperative_length(program: &mut Program, whole: Expr, span: Span) -> Result<Expr> {
    match program.opaque_data(program.type_of(whole)).map(|data| &data.operands[..]) {
        Some(&[_, ir::OpaqueOperand::Const(length)]) => {
            let scalar = program.tree.module[length].ty.scalar().unwrap_or(ir::Scalar::U32);
            let length = program.tree.constant(length, Type::of(scalar), span);
            program.cast(length, Type::I32)
        }
        _ => program.intrinsic(Action::CooperativeLength, &[whole], Type::I32, span),
    }
}
