//! Checks names, references, indices and members, and hands other expressions on.

use base::{Diagnostic, Result, Span, Symbol};
use ir::{Lanes, Op, Scalar, Space};

use super::predeclared::{self, Predeclared};
use super::{Checker, Meaning, Operand, Part, Phase, View, bindings, call, convert, fail, mesh, operator};
use crate::syntax::tree::{Expr, ExprKind, Extension, Unary};
use crate::types::{Length, Origin, Pointer, Ty, is_buffer};

/// Checks an expression, and loads it if it is a reference.
pub fn value(c: &mut Checker, expr: Expr) -> Result<Operand> {
    let operand = check(c, expr)?;
    load(c, operand)
}

pub fn value_of_type(c: &mut Checker, expr: Expr, ty: Ty) -> Result<Operand> {
    let operand = value(c, expr)?;
    convert::to_type(c, operand, ty)
}

/// The specification's load rule: a reference becomes the value that it refers to, and a value stays as it is.
pub fn load(c: &mut Checker, operand: Operand) -> Result<Operand> {
    let Some(view) = operand.view else {
        return if operand.ty == Ty::Void {
            fail(operand.span, "this call returns no value")
        } else {
            Ok(operand)
        };
    };
    if !c.types.facts(operand.ty).is_constructible() {
        return fail(operand.span, format!("`{}` cannot be read as a value", c.types.spell(operand.ty)));
    }
    let mut value = c.b.load(operand.value);
    if let Part::Swizzle(lanes) = view.part {
        value = c.b.swizzle(value, lanes);
    }
    Ok(Operand { value, view: None, ..operand })
}

/// Checks an expression, and leaves a reference as one.
pub fn check(c: &mut Checker, expr: Expr) -> Result<Operand> {
    let span = c.tree[expr].span;
    c.b.span = span;
    match c.tree[expr].kind {
        ExprKind::Literal(number) => {
            if number.scalar() == Scalar::F16 {
                c.require(Extension::F16, span)?;
            }
            let ty = Ty::Numeric(ir::Type::of(number.scalar()));
            Ok(Operand::new(c.b.number(number), ty, Phase::Const, span))
        }
        ExprKind::Abstract(number) => {
            let ty = Ty::Abstract(ir::Type::of(number.scalar()));
            Ok(Operand::new(c.b.number(number), ty, Phase::Const, span))
        }
        ExprKind::Local(local) => Ok(Operand { span, ..c.locals[local].ok_or_else(Diagnostic::follow_up)? }),
        ExprKind::Name(symbol, arguments) if arguments.is_empty() => global(c, symbol, span),
        ExprKind::Name(..) => fail(span, "expected a value, found a name with template arguments"),
        ExprKind::Call(callee, arguments) => call::check(c, callee, arguments, span).map(|call| call.result),
        ExprKind::Unary(Unary::AddressOf, operand) => address_of(c, operand, span),
        ExprKind::Unary(Unary::Dereference, operand) => {
            let pointer = value(c, operand)?;
            dereference(c, Operand { span, ..pointer }).ok_or_else(|| c.mismatch("a pointer", &pointer))
        }
        ExprKind::Unary(op, operand) => {
            let operand = value(c, operand)?;
            operator::unary(c, op, operand, span)
        }
        ExprKind::Binary(..) => operator::binary_expression(c, expr),
        ExprKind::Index(base, at) => {
            let base = composite(c, base)?;
            index(c, base, at, span)
        }
        ExprKind::Member(base, name) => {
            let base = composite(c, base)?;
            super::index::member(c, base.ty, name, span);
            member(c, base, name, span)
        }
    }
}

/// What a name that no local hides stands for.
fn global(c: &mut Checker, symbol: Symbol, span: Span) -> Result<Operand> {
    let variable = match c.tree.globals[symbol].map(|decl| &c.meanings[decl]) {
        Some(&Meaning::Value(operand)) => return Ok(Operand { span, ..operand }),
        Some(&Meaning::Variable(variable)) => variable,
        Some(Meaning::Unknown) => return Err(Diagnostic::follow_up()),
        meaning => {
            // This fails, with a hint, if the name is not declared at all.
            if meaning.is_none()
                && let Predeclared::Constant(number) = predeclared::look_up(c, symbol, span)?
            {
                return Ok(Operand::new(c.b.number(number), Ty::U32, Phase::Const, span));
            }
            return fail(span, format!("`{}` is not a value", &c.tree.names[symbol]));
        }
    };
    let pointer = variable.global.into();
    // To the shader, this is a value and not a reference.
    if variable.phase == Phase::Override {
        return Ok(Operand::new(c.b.load(pointer), variable.ty, variable.phase, span));
    }
    let whole = Operand::reference(pointer, variable.ty, variable.space, variable.access, span);
    Ok(contents(c, whole))
}

/// What the shader sees of a module-scope variable, or of one resource in an array of them.
fn contents(c: &mut Checker, whole: Operand) -> Operand {
    match whole.ty {
        _ if whole.ty.is_handle() => Operand { value: c.b.load(whole.value), view: None, ..whole },
        Ty::Struct(_) | Ty::Bindings(_) => whole,
        // Such a buffer has been wrapped in a struct.
        _ if whole.view.is_some_and(|view| is_buffer(view.space)) => {
            Operand { value: c.b.op(Op::Member(0), &[whole.value]), ..whole }
        }
        _ => whole,
    }
}

fn address_of(c: &mut Checker, operand: Expr, span: Span) -> Result<Operand> {
    let operand = check(c, operand)?;
    match operand.view {
        Some(View { space, access, part: Part::Whole }) => {
            let ty = c.types.pointer(Pointer { pointee: operand.ty, space, access });
            Ok(Operand::new(operand.value, ty, Phase::Runtime, span))
        }
        Some(_) => fail(span, "a vector's component has no address"),
        None => fail(span, "only a variable, or a part of one, has an address"),
    }
}

/// `None` if it is no pointer.
fn dereference(c: &Checker, pointer: Operand) -> Option<Operand> {
    let Pointer { pointee, space, access } = c.types.as_pointer(pointer.ty)?;
    Some(Operand::reference(pointer.value, pointee, space, access, pointer.span))
}

/// What stands before `[` or `.`, where a pointer counts as what it points to.
fn composite(c: &mut Checker, expr: Expr) -> Result<Operand> {
    let base = check(c, expr)?;
    Ok(dereference(c, base).unwrap_or(base))
}

/// `base[at]`, which is a reference if `base` is one.
fn index(c: &mut Checker, mut base: Operand, at: Expr, span: Span) -> Result<Operand> {
    let mut at = value(c, at)?;
    if !at.ty.is_index() {
        return Err(c.mismatch("an integer of 32 bits as the index", &at));
    }
    let resources = c.types.as_bindings(base.ty);
    let shape = base.ty.numeric();
    // `u32::MAX` stands for a length that is not known yet.
    let count = match c.types.as_array(base.ty).or(resources).map(|array| array.length) {
        Some(Length::Fixed(count)) => count,
        Some(_) => u32::MAX,
        None if shape.is_matrix() => shape.columns(),
        None if shape.is_vector() => shape.lanes(),
        None => return Err(c.mismatch("an array, a matrix or a vector", &base)),
    };
    if at.phase == Phase::Const {
        let known = convert::constant_integer(c, &at)?;
        if !(0..count.into()).contains(&known) {
            c.arithmetic_fault(at.span, format!("the index {known} is out of bounds"))?;
            at.value = c.b.zero(at.ty.numeric());
        }
    } else {
        // Only a constant expression may stay abstract.
        base = convert::to_concrete(c, base)?;
    }
    let position = convert::to_concrete(c, at)?.value;
    c.b.span = span;
    let mut position = within(c, position, count);
    if let Some(resources) = resources {
        let value = bindings::element(&mut c.b, base.value, position);
        return Ok(contents(c, Operand { value, ty: resources.element, span, ..base }));
    }
    let ty = c.types.part(base.ty, 0).unwrap_or(base.ty);
    let Some(view) = base.view else {
        return Ok(Operand::new(c.b.extract_at(base.value, position), ty, base.phase.max(at.phase), span));
    };
    // The index picks among the swizzle's lanes, so a table turns it into a lane of the vector.
    if let Part::Swizzle(lanes) = view.part {
        let table =
            c.b.construct_with(shape.with_scalar(Scalar::U32), |b, index| b.number(lanes.get(index)));
        position = c.b.extract_at(table, position);
    }
    let part = if shape.is_vector() { Part::Lane } else { Part::Whole };
    Ok(Operand { value: c.b.element(base.value, position), ty, view: Some(View { part, ..view }), span, ..base })
}

/// Brings an index that folding has shown to be out of bounds, which targets would refuse, to the last part.
fn within(c: &mut Checker, index: ir::Value, count: u32) -> ir::Value {
    match c.b.module.as_number(index) {
        Some(known) if count != u32::MAX && !(0..count.into()).contains(&known.to_integer()) => c.b.number(count - 1),
        _ => index,
    }
}

/// `base.name`: a struct's member or a vector's lanes, which is a reference if `base` is one.
fn member(c: &mut Checker, base: Operand, symbol: Symbol, span: Span) -> Result<Operand> {
    let name = &c.tree.names[symbol];
    c.b.span = span;
    if let Ty::Struct(id) = base.ty {
        let data = &c.types.structs[id];
        let index = match data.origin {
            Origin::Declared(_) => data.indices.get(&symbol).copied(),
            Origin::BuiltIn(_) => {
                let members = c.b.module.types.members(data.facts.ir);
                members.iter().position(|member| member.name == name).map(|index| index as u32)
            }
        };
        if let Some(index) = index {
            let op = if base.view.is_some() { Op::Member(index) } else { Op::Extract(index) };
            return Ok(Operand { value: c.b.op(op, &[base.value]), ty: data.members[index as usize], span, ..base });
        }
    } else if let Some(lanes) = lanes_named(name, base.ty.numeric()) {
        return Ok(swizzle(c, Operand { span, ..base }, lanes));
    }
    let place = Span::new(span.end - name.len() as u32, span.end);
    let error = Diagnostic::error(place, format!("`{}` has no member `{name}`", c.types.spell(base.ty)));
    let members = c.b.module.types.members(c.types.facts(base.ty).ir);
    Err(error.suggest(name, members.iter().map(|member| member.name.as_str())))
}

/// The lanes that a swizzle such as `xz` picks. Its first letter says which set of letters all must come from.
fn lanes_named(name: &str, vector: ir::Type) -> Option<Lanes> {
    if !vector.is_vector() || name.len() > 4 {
        return None;
    }
    let letters = if name.starts_with(['r', 'g', 'b', 'a']) { b"rgba" } else { b"xyzw" };
    let letters = &letters[..vector.lanes() as usize];
    let lane = |letter| letters.iter().position(|&known| known == letter).map(|lane| lane as u32);
    name.bytes().map(lane).collect()
}

/// The IR has no pointer to several lanes, so a reference keeps them in its view until it is loaded or stored to.
fn swizzle(c: &mut Checker, base: Operand, mut lanes: Lanes) -> Operand {
    let ty = base.ty.with_lanes(lanes.count());
    let Some(view) = base.view else { return Operand { value: c.b.swizzle(base.value, lanes), ty, ..base } };
    if let Part::Swizzle(outer) = view.part {
        lanes = lanes.iter().map(|lane| outer.get(lane)).collect();
    }
    let (value, part) = match lanes.count() {
        1 => (c.b.access(base.value, lanes.get(0)), Part::Lane),
        _ => (base.value, Part::Swizzle(lanes)),
    };
    Operand { value, ty, view: Some(View { part, ..view }), ..base }
}

/// Stores `value`, which has the type of the reference `target`.
pub fn store(c: &mut Checker, target: Operand, value: ir::Value) -> Result<()> {
    let Some(view) = target.view else {
        return fail(target.span, "only a variable, or a part of one, can be assigned to");
    };
    if !view.access.is_empty() {
        let error = Diagnostic::error(target.span, "this memory is read-only");
        return Err(if view.space == Space::StorageBuffer {
            error.hint("declare it `<storage, read_write>`")
        } else {
            error
        });
    }
    mesh::note_write(c, view.space, target.span);
    let Part::Swizzle(lanes) = view.part else {
        c.b.store(target.value, value);
        return Ok(());
    };
    let mut seen = 0u32;
    for lane in lanes.iter() {
        seen |= 1 << lane;
    }
    if seen.count_ones() != lanes.count() {
        return fail(target.span, "a swizzle that repeats a component cannot be assigned to");
    }
    for (lane, index) in lanes.iter().zip(0..) {
        let pointer = c.b.access(target.value, lane);
        let part = c.b.extract(value, index);
        c.b.store(pointer, part);
    }
    Ok(())
}
