//! Cooperative matrices, as Metal's SIMD-group matrices. Those are 8 by 8, so each of 32 threads holds two elements.
//!
//! Metal can load, store and multiply them. All else is done to a thread's own elements:
//!
//! ```text
//! c = a + b;      =>      c.thread_elements()[0] = a.thread_elements()[0] + b.thread_elements()[0];
//!                         c.thread_elements()[1] = a.thread_elements()[1] + b.thread_elements()[1];
//! ```

use base::{Diagnostic, Result, Span, limits};
use ir::{
    Builder, ConstKind, Inst, Module, Op, OpaqueOperand, Operands, RawOperand, Rewrite, Scalar, Scope, Space, Type,
    TypeData, Value,
};
use spirv::Op as S;

use super::native::Native;

const OWN_ELEMENTS: u32 = 2;

/// The scalar of the matrix type that has these `operands`, if Metal has such a matrix.
pub fn scalar(module: &Module, operands: &[OpaqueOperand]) -> Result<Scalar> {
    use OpaqueOperand::Const;
    if let &[OpaqueOperand::Type(element), Const(scope), Const(rows), Const(columns), _] = operands
        && let Some(scalar @ (Scalar::F16 | Scalar::F32)) = element.as_scalar()
        && [scope, rows, columns].map(|it| module.as_u32(it)) == [Scope::Subgroup as u32, 8, 8].map(Some)
    {
        return Ok(scalar);
    }
    Err(Diagnostic::error(
        Span::NONE,
        "Metal's cooperative matrices are 8 by 8 floats or halves, in a subgroup",
    ))
}

fn operands_of(module: &Module, ty: Type) -> Option<&[OpaqueOperand]> {
    let TypeData::Opaque(opaque) = module.types.get(ty) else { return None };
    let data = &module.types[opaque];
    (data.op == S::TypeCooperativeMatrixKHR).then_some(&data.operands)
}

fn is_matrix(module: &Module, ty: Type) -> bool {
    operands_of(module, ty).is_some()
}

fn element_type(module: &Module, matrix: Type) -> Result<Type> {
    Ok(Type::of(scalar(module, operands_of(module, matrix).unwrap_or_default())?))
}

/// Comes after the layouts are realized, and after tidying, which knows nothing of a matrix's elements.
pub fn lower(module: &mut Module) -> Result<()> {
    if !module.types.handles().any(|ty| is_matrix(module, ty)) {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let span = b.span;
        visit(b, inst).map(Rewrite::from).map_err(|error| error.or_at(span))
    })
}

fn visit(b: &mut Builder<'_>, inst: Inst) -> Result<Option<Value>> {
    for index in 0..b.function.operands(inst).len() {
        if let Value::Const(constant) = b.function.operands(inst)[index] {
            b.function.operands_mut(inst)[index] = computed(b, constant)?;
        }
    }
    let ir::InstData { op, ty, .. } = b.function[inst];
    let operands = b.function.copy_operands(inst);
    let first = operands.first().map_or(Type::VOID, |&operand| b.type_of(operand));
    Ok(Some(match (op, &operands[..]) {
        (Op::Raw(raw), _) => return raw_instruction(b, raw, ty, &operands),
        (Op::Element, &[matrix, index]) if is_matrix(b.module, b.pointee(matrix)) => {
            Native::MatrixElement.emit(b, ty, &[matrix, index])
        }
        (Op::Extract(index), &[matrix]) if is_matrix(b.module, first) => {
            let copy = b.spill(matrix);
            let place = element(b, copy, index)?;
            b.load(place)
        }
        _ if !is_matrix(b.module, ty) => return Ok(None),
        (Op::Insert(index), &[matrix, value]) => {
            let copy = b.spill(matrix);
            let place = element(b, copy, index)?;
            b.store(place, value);
            b.load(copy)
        }
        (Op::Construct, &[value]) => filled(b, ty, value),
        (Op::Scale, _) => elementwise(b, Op::Mul, ty, &operands)?,
        (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Negate | Op::Convert, _) => elementwise(b, op, ty, &operands)?,
        _ => return Ok(None),
    }))
}

/// `constant`, with a call for each matrix in it. Braces would fill only the diagonal.
fn computed(b: &mut Builder<'_>, constant: ir::Const) -> Result<Value> {
    let ty = b.module[constant].ty;
    if !b.module.types.contains(ty, |part| is_matrix(b.module, part)) {
        return Ok(constant.into());
    }
    limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
    let parts = match &b.module[constant].kind {
        ConstKind::Composite(parts) => parts.to_vec(),
        _ if is_matrix(b.module, ty) => vec![b.module.zero(element_type(b.module, ty)?)],
        _ => return Ok(constant.into()),
    };
    let parts: Operands = parts.into_iter().map(|part| computed(b, part)).collect::<Result<_>>()?;
    Ok(if is_matrix(b.module, ty) {
        filled(b, ty, parts[0])
    } else {
        b.push(Op::Construct, ty, &parts).into()
    })
}

fn filled(b: &mut Builder<'_>, ty: Type, value: Value) -> Value {
    let row = if b.type_of(value) == Type::F32 {
        Native::FilledFloatMatrix
    } else {
        Native::FilledHalfMatrix
    };
    row.emit(b, ty, &[value])
}

fn element(b: &mut Builder<'_>, matrix: Value, index: u32) -> Result<Value> {
    let ty = element_type(b.module, b.pointee(matrix))?;
    let (ty, index) = (b.module.types.pointer(ty, Space::Function, None), b.number(index));
    Ok(Native::MatrixElement.emit(b, ty, &[matrix, index]))
}

/// Applies `op` to each of the thread's elements. An operand that is a scalar serves for all.
fn elementwise(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Result<Value> {
    let result = b.local("elements", ty).into();
    let copies: Operands = operands
        .iter()
        .map(|&it| if is_matrix(b.module, b.type_of(it)) { b.spill(it) } else { it })
        .collect();
    for index in 0..OWN_ELEMENTS {
        let mut arguments = copies.clone();
        for argument in arguments.iter_mut().filter(|argument| argument.as_local().is_some()) {
            let place = element(b, *argument, index)?;
            *argument = b.load(place);
        }
        let value = b.emit(op, element_type(b.module, ty)?, &arguments);
        let place = element(b, result, index)?;
        b.store(place, value);
    }
    Ok(b.load(result))
}

fn raw_instruction(b: &mut Builder<'_>, raw: ir::Raw, ty: Type, operands: &[Value]) -> Result<Option<Value>> {
    Ok(Some(match (b.module.raws[raw].core(), operands) {
        (Some(S::CooperativeMatrixLoadKHR), &[pointer, layout, stride, ..]) => {
            let arguments = transfer(b, ty, pointer, layout, stride)?;
            Native::LoadMatrix.emit(b, ty, &arguments)
        }
        (Some(S::CooperativeMatrixStoreKHR), &[pointer, matrix, layout, stride, ..]) => {
            let [place, stride, by_columns] = transfer(b, b.type_of(matrix), pointer, layout, stride)?;
            Native::StoreMatrix.emit(b, ty, &[place, stride, by_columns, matrix])
        }
        (Some(S::CooperativeMatrixMulAddKHR), &[_, _, _]) => Native::MultiplyMatrices.emit(b, ty, operands),
        (Some(S::MatrixTimesScalar), _) if is_matrix(b.module, ty) => elementwise(b, Op::Mul, ty, operands)?,
        (Some(S::CooperativeMatrixLengthKHR), _)
            if let [RawOperand::Type(matrix)] = b.module.raws[raw].operands[..] =>
        {
            element_type(b.module, matrix)?;
            b.constant(ty, OWN_ELEMENTS)
        }
        _ => return Ok(None),
    }))
}

/// The first element in memory, the stride in such elements, and whether the matrix lies there column by column.
fn transfer(b: &mut Builder<'_>, matrix: Type, pointer: Value, layout: Value, stride: Value) -> Result<[Value; 3]> {
    let element = element_type(b.module, matrix)?;
    let stored = b.pointee(pointer);
    let space = b
        .module
        .types
        .as_pointer(b.type_of(pointer))
        .map_or(Space::Function, |it| it.space);
    let (Some(unit), Some(scalar), Some(layout @ (0 | 1))) =
        (stored.scalar(), element.scalar(), b.module.as_u32(layout))
    else {
        return Err(Diagnostic::unsupported(Span::NONE, "this layout of a cooperative matrix in MSL"));
    };
    let mut stride = b.convert(stride, Scalar::U32);
    let mut place = pointer;
    if stored != element {
        let cast = if space == Space::Workgroup {
            Native::FirstInThreadgroup
        } else {
            Native::FirstInDevice
        };
        let ty = b.module.types.pointer(element, space, None);
        place = cast.emit(b, ty, &[pointer]);
        let (unit, size) = (b.number(unit.bytes() * stored.lanes().next_power_of_two()), b.number(scalar.bytes()));
        let bytes = b.op(Op::Mul, &[stride, unit]);
        stride = b.op(Op::Div, &[bytes, size]);
    }
    Ok([place, stride, b.number(layout == 1)])
}
