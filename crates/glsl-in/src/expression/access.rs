//! Elements, fields and lanes, and whether they may be read and written.

use base::{Result, Span, Warning};
use ir::{Access, Op, Scalar, Space};
use preprocess::Punctuation as P;
use sema::{Expr, ExprKind, Purity, Shape, Type};

use crate::builtins::Action;
use crate::builtins::cooperative::matrix_length;
use crate::context::Context;
use crate::declare::Words;
use crate::dialect::{Dialect, PACK_420, with};
use crate::error::{ensure, error};
use crate::expression::operator::address_arithmetic;
use crate::interface::Interface;
use crate::parser::Parser;
use crate::program::{Class, NonUniform, Program};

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
    if let Some(component) = program.component_of(ty) {
        if let Some((known, count)) = program.known(index).zip(program.scalar_count(ty)) {
            let known = known.to_integer();
            ensure!(
                (0..count.into()).contains(&known),
                span,
                "the index {known} is outside `{}`",
                program.describe(ty)
            );
        }
        return program.tree.add(ExprKind::Index(whole, index), Type::of(component), span);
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
    let space = interface.space_of(program, whole);
    let is_open = !is_fixed && matches!(space, Some(Space::StorageBuffer | Space::PhysicalStorageBuffer));
    if let Some(known) = known {
        let end = if is_fixed {
            count.into()
        } else if is_open && dialect.has("EXT_shader_64bit_indexing") {
            u64::MAX
        } else if is_open {
            u32::MAX.into()
        } else {
            i32::MAX as u64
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
    if is_open && interface.defaults.promotes_indices && program.type_of(index) == Type::U32 {
        index = program.cast(index, Type::of(Scalar::U64))?;
    }
    let is_resource = matches!(space, Some(Space::UniformConstant | Space::Uniform | Space::StorageBuffer));
    if is_resource && known.is_none() && dialect.has("EXT_nonuniform_qualifier") && mentions_non_uniform(program, index)
    {
        index = program.intrinsic(Action::Apply(Op::NonUniform), &[index], program.type_of(index), span)?;
    }
    program
        .tree
        .add(ExprKind::Index(whole, index), program.tree.types.part(ty, 0), span)
}

/// Whether `expr` is made from something that is declared `nonuniformEXT`.
fn mentions_non_uniform(program: &Program, expr: Expr) -> bool {
    let mut pending = sema::Arguments::from_slice(&[expr]);
    while let Some(expr) = pending.pop() {
        let is_declared_so = match program.tree[expr].kind {
            ExprKind::Variable(variable) => program.traits[variable].words.contains(Words::NON_UNIFORM),
            ExprKind::Field(whole, index) => {
                program.non_uniform.contains(&NonUniform::Member(program.type_of(whole), index))
            }
            _ => program.non_uniform.contains(&NonUniform::Call(expr)),
        };
        if is_declared_so {
            return true;
        }
        pending.extend(program.tree.exprs.operands(expr));
    }
    false
}

fn member_number(program: &Program, part: Expr) -> Option<u32> {
    match program.tree[part].kind {
        ExprKind::Field(_, member) => Some(member),
        ExprKind::Variable(variable)
            if let sema::Storage::Member(_, member) = program.tree.variables[variable].storage =>
        {
            Some(member)
        }
        _ => None,
    }
}

/// Whether other members follow `part` in its block, so that it cannot reach to the end of a buffer.
fn is_early_member(program: &Program, interface: &Interface, part: Expr) -> bool {
    let types = &program.tree.types;
    let block = match program.tree[part].kind {
        ExprKind::Field(whole, _) => Some(program.type_of(whole)),
        _ => (program.root(part).and_then(|variable| program.traits[variable].global))
            .map(|global| types.innermost(interface.globals[global].ty)),
    };
    let place = member_number(program, part).zip(block);
    place.is_some_and(|(member, block)| member as usize + 1 < types.fields(block).len())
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
    let member = member_number(program, array);
    let is_last = !is_early_member(program, interface, array);
    let Some(global) = program.root(array).and_then(|variable| program.traits[variable].global) else { return Ok(()) };
    let global = &mut interface.globals[global];
    match index {
        Some(index) => global.note_index(member, index),
        None if member.is_some()
            && is_last
            && matches!(global.space, Space::StorageBuffer | Space::ShaderRecordBufferKHR) => {}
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
    if matches!(name.text, "length" | "length64") && p.tokens.eat(P::LeftParen) {
        p.tokens.expect(P::RightParen)?;
        if name.text == "length" {
            return length_of(p.cx, whole, Type::I32, name.span);
        }
        p.cx.dialect.require(with("EXT_shader_64bit_indexing"), name.text, name.span)?;
        p.cx.program.tree.module.note_spirv_only("`length64`", name.span);
        return length_of(p.cx, whole, Type::of(Scalar::I64), name.span);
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
        dialect.require(PACK_420, "scalar.x", span)?;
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

/// `whole.length()`, as a `result`.
fn length_of(cx: &mut Context<'_>, whole: Expr, result: Type, span: Span) -> Result<Expr> {
    let needs_constant = cx.body.is_in_length || cx.names.is_global_scope();
    let Context { program, interface, .. } = cx;
    let ty = program.type_of(whole);
    let is_in_buffer = interface.space_of(program, whole).is_some_and(|it| {
        matches!(it, Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::ShaderRecordBufferKHR)
    });
    // An array of buffers is no member of one, so it has no length to ask for.
    let is_member = program.root(whole).is_none_or(|variable| {
        let data = &program.tree.variables[variable];
        data.ty != ty || matches!(data.storage, sema::Storage::Member(..))
    });
    let length = match program.tree.types.as_array(ty).map(|array| array.length) {
        Some(Some(length)) => length,
        Some(None) if is_in_buffer && is_member && !is_early_member(program, interface, whole) => {
            let row = program.intrinsics.add(Action::ArrayLength);
            let operands = program.tree.list(&[whole]);
            return program
                .tree
                .add_with(ExprKind::Intrinsic(row, operands), result, span, Purity::Reading);
        }
        Some(None) => return error(span, "this array has no length yet"),
        None if let (Type::Numeric(..), Some(count)) = (ty, program.tree.types.part_count(ty)) => {
            program.tree.module.number(count)
        }
        None if let Some(length) = program.vector_length(ty) => length,
        None if program.class_of(ty) == Some(Class::Cooperative) => {
            let length = matrix_length(program, ty, needs_constant, span)?;
            return program.cast(length, result);
        }
        None => return error(span, format!("`{}` has no length", program.describe(ty))),
    };
    let scalar = program.tree.module[length].ty.scalar().unwrap_or(Scalar::U32);
    let length = program.tree.constant(length, Type::of(scalar), span);
    program.cast(length, result)
}
