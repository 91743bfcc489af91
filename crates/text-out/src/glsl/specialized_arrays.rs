//! Copies element by element the arrays whose lengths are specialization constants. GLSL lets a function take one,
//! but has no assignment or initializer for it.
//!
//! ```text
//! uint copy[N] = extent;      =>      uint copy[N];  for (uint i = 0u; i < N; i++) copy[i] = extent[i];
//! ```

use base::{HashSet, Result};
use ir::{Builder, ConstKind, Inst, Module, Op, Rewrite, Scalar, Space, Type, TypeData, Value};

use super::native::Native;

/// Comes after tidying, which would make values of the variables again.
pub fn copy_by_elements(module: &mut Module) -> Result<()> {
    if !module.types.handles().any(|ty| has_specialized_length(module, ty)) {
        return Ok(());
    }
    for id in module.functions.handles() {
        let mut stand_ins = HashSet::default();
        module.edit(id, |b| b.rewrite(|b, inst| Ok(visit(b, inst, &mut stand_ins))))?;
    }
    Ok(())
}

/// The `stand_ins` are the places that have replaced values, which no temporary could hold.
fn visit(b: &mut Builder<'_>, inst: Inst, stand_ins: &mut HashSet<Value>) -> Rewrite {
    let ir::InstData { op, ty, .. } = b.function[inst];
    let operands = b.function.copy_operands(inst);
    let place = match (op, &operands[..]) {
        (Op::Store, &[target, value]) if is_uncopyable(b.module, b.pointee(target)) => {
            let source = as_place(b, value);
            copy(b, target, source);
            return Rewrite::Remove;
        }
        (Op::Load, &[source]) if is_uncopyable(b.module, ty) => snapshot(b, source),
        (Op::Extract(index), &[whole]) if stand_ins.contains(&whole) => b.access(whole, index),
        (Op::Element, &[array, index]) if may_seem_outside(b.module, b.pointee(array), index) => {
            b.function.operands_mut(inst)[1] = Native::Copy.emit(b, b.type_of(index), &[index]);
            return Rewrite::Keep;
        }
        _ => {
            // Any other use, such as a call, reads the place where it stands.
            for (index, operand) in operands.into_iter().enumerate() {
                if stand_ins.contains(&operand) {
                    b.function.operands_mut(inst)[index] = b.load(operand);
                }
            }
            return Rewrite::Keep;
        }
    };
    if !is_uncopyable(b.module, ty) {
        return Rewrite::Replace(b.load(place));
    }
    stand_ins.insert(place);
    Rewrite::Replace(place)
}

/// glslang checks a constant index against the default length, which it gets wrong if that is computed. It does not
/// check a variable.
fn may_seem_outside(module: &Module, array: Type, index: Value) -> bool {
    let TypeData::Array { length: Some(length), .. } = module.types.get(array) else { return false };
    let Some(index) = module.as_u32(index) else { return false };
    match module[length].kind {
        ConstKind::Operation(..) => index > 0,
        ConstKind::Specialization(_) => Some(index) >= module.as_u32(module.default_of(length)),
        _ => false,
    }
}

fn has_specialized_length(module: &Module, ty: Type) -> bool {
    matches!(module.types.get(ty), TypeData::Array { length: Some(length), .. } if !module.is_known(length))
}

fn is_uncopyable(module: &Module, ty: Type) -> bool {
    !module.types.is_handle(module.types.innermost(ty))
        && module.types.contains(ty, |part| has_specialized_length(module, part))
}

fn as_place(b: &mut Builder<'_>, value: Value) -> Value {
    let ty = b.type_of(value);
    if b.module.types.is_logical_pointer(ty) {
        return value;
    }
    let pointer = b.module.types.pointer(ty, Space::Function, None);
    Native::Place.emit(b, pointer, &[value])
}

/// A new variable with what `source` holds now.
fn snapshot(b: &mut Builder<'_>, source: Value) -> Value {
    let kept = b.local("copy", b.pointee(source)).into();
    copy(b, kept, source);
    kept
}

fn copy(b: &mut Builder<'_>, target: Value, source: Value) {
    let ty = b.pointee(target);
    if !is_uncopyable(b.module, ty) {
        let value = b.load(source);
        b.store(target, value);
    } else if let TypeData::Array { length: Some(length), .. } = b.module.types.get(ty) {
        let count = b.convert(length.into(), Scalar::U32);
        b.counted_loop(count, |b, index| {
            let [target, source] = [target, source].map(|array| b.element(array, index));
            copy(b, target, source);
        });
    } else {
        for index in 0..b.module.types.members(ty).len() as u32 {
            let [target, source] = [target, source].map(|whole| b.access(whole, index));
            copy(b, target, source);
        }
    }
}
