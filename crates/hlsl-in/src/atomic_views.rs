//! Lets an atomic operation see memory as another type, which no logical pointer of SPIR-V can.
//!
//! The lowering casts the pointer. Once it is known which global that leads to, [`resolve`] removes the cast:
//!
//! - A float that is compared and swapped is kept as a `uint`, and every other access casts its bits.
//! - A byte address buffer gets a second global at its binding, which is an array of 64-bit integers.

use base::{Diagnostic, HashMap, Result, limits};
use ir::{Atomic, Builder, Effect, Function, Global, Inst, LayoutData, Module, Op, Operands, RawData, Rewrite, Scalar};
use ir::{Space, Type, TypeData, Value};

use crate::declared::layout::buffers_pointer;

/// `pointer`, as one to a `ty`.
pub fn reinterpret(b: &mut Builder<'_>, pointer: Value, ty: Type) -> Value {
    let cast = with_pointee(b.module, b.type_of(pointer), ty);
    b.raw(spirv::Op::Bitcast, Effect::Pure, cast, &[pointer])
}

/// Removes what [`reinterpret`] made from a legal module whose resources have their bindings.
pub fn resolve(module: &mut Module) -> Result<()> {
    if !module.raws.values().any(is_cast) {
        return Ok(());
    }
    // A pointer can be traced to its global only within one function.
    passes::bind_parameters(module)?;
    let mut views = HashMap::default();
    module.rewrite_only(|op| matches!(op, Op::Raw(_)), |b, inst| remove_cast(b, inst, &mut views))?;
    module.rewrite_only(uses_pointer, adapt)
}

/// No other pure `OpBitcast` is raw: the IR has its own for values, and the user's instructions count as writing.
fn is_cast(raw: &RawData) -> bool {
    raw.core() == Some(spirv::Op::Bitcast) && raw.effect == Effect::Pure
}

/// Whether the first operand may be a pointer whose type has changed.
fn uses_pointer(op: Op) -> bool {
    matches!(op, Op::Member(_) | Op::Element | Op::Load | Op::Store | Op::Atomic(..))
}

fn with_pointee(module: &mut Module, pointer: Type, pointee: Type) -> Type {
    let Some(old) = module.types.as_pointer(pointer) else { return pointer };
    module.types.pointer(pointee, old.space, old.layout)
}

/// One step from a pointer to that of a part.
#[derive(Clone, Copy)]
enum Step {
    Member(u32),
    Element(Value),
}

/// The global that `pointer` leads into, and the steps from there.
fn trace(function: &Function, mut pointer: Value) -> Option<(Global, Vec<Step>)> {
    let mut steps = Vec::new();
    while let Some((op, operands)) = function.definition(pointer) {
        steps.push(match op {
            Op::Member(index) => Step::Member(index),
            Op::Element => Step::Element(operands[1]),
            _ => return None,
        });
        pointer = operands[0];
    }
    steps.reverse();
    Some((pointer.as_global()?, steps))
}

/// Replaces a cast by a pointer that has the wanted type: the same one in a changed global, or one into a view.
fn remove_cast(b: &mut Builder<'_>, inst: Inst, views: &mut HashMap<(Global, Type), Global>) -> Result<Rewrite> {
    if !matches!(b.function[inst].op, Op::Raw(raw) if is_cast(&b.module.raws[raw])) {
        return Ok(Rewrite::Keep);
    }
    let pointer = b.function.operands(inst)[0];
    let wanted = b.pointee(inst.into());
    let unsupported = Diagnostic::unsupported(b.span, "this atomic operation outside `groupshared` memory and buffers");
    let Some((global, steps)) = trace(b.function, pointer) else { return Err(unsupported) };
    let whole = b.module.pointer_of(global);
    if !matches!(whole.space, Space::Workgroup | Space::StorageBuffer) {
        return Err(unsupported);
    }
    if wanted == Type::U32 {
        let Some(stored) = with_words_at(b.module, whole.pointee, &steps) else {
            return Err(Diagnostic::unsupported(b.span, "comparing and swapping an element of a matrix"));
        };
        b.module.globals[global].ty = with_pointee(b.module, b.module.globals[global].ty, stored);
        return Ok(Rewrite::Replace(pointer));
    }
    let view = *views
        .entry((global, wanted))
        .or_insert_with(|| add_view(b.module, global, wanted));
    // The same steps lead into the view, but for the last, since each element there is two words.
    let mut pointer = Value::from(view);
    for (position, &step) in steps.iter().enumerate() {
        pointer = match step {
            Step::Member(index) => b.op(Op::Member(index), &[pointer]),
            Step::Element(buffer) if position + 1 < steps.len() => b.element(pointer, buffer),
            Step::Element(word) => {
                let one = b.number(1u32);
                let pair = b.op(Op::ShiftRight, &[word, one]);
                b.element(pointer, pair)
            }
        };
    }
    Ok(Rewrite::Replace(pointer))
}

/// `ty`, with unsigned integers in place of the floats to which `steps` lead.
fn with_words_at(module: &mut Module, ty: Type, steps: &[Step]) -> Option<Type> {
    match (module.types.get(ty), steps) {
        (TypeData::Scalar(_) | TypeData::Vector(..), _) => Some(ty.with_scalar(Scalar::U32)),
        (TypeData::Array { element, length }, [_, rest @ ..]) => {
            let element = with_words_at(module, element, rest)?;
            Some(module.array_of(element, length))
        }
        (TypeData::Struct(_), &[Step::Member(index), ref rest @ ..]) => {
            let old = module.types.part(ty, index)?;
            let new = with_words_at(module, old, rest)?;
            if new == old {
                return Some(ty);
            }
            let mut data = module.types.as_struct(ty)?.clone();
            data.members[index as usize].ty = new;
            Some(module.types.add_struct(data))
        }
        _ => None,
    }
}

/// A second global for a byte address buffer, or for an array of them, whose elements are `ty`s of 8 bytes.
fn add_view(module: &mut Module, global: Global, ty: Type) -> Global {
    let members = vec![ir::Member::new("data", module.array_of(ty, None))];
    let name = if ty.is_signed() {
        "type.RWByteAddressBuffer.int64_t"
    } else {
        "type.RWByteAddressBuffer.uint64_t"
    };
    let block = module
        .types
        .add_struct(ir::StructData { name: name.into(), members, ..Default::default() });
    let elements = module
        .layouts
        .intern(LayoutData::Array { stride: 8, element: ir::Layout::PLAIN });
    let layout = module
        .layouts
        .intern(LayoutData::Struct { members: [(0, elements)].into(), block: true });
    let buffer = module.types.pointer(block, Space::StorageBuffer, Some(layout));
    let buffers = module.with_innermost(module.pointer_of(global).pointee, buffer);

    let aliased = ir::Annotation::new(spirv::Decoration::Aliased, &[]);
    if !module.globals[global].decorations.contains(&aliased) {
        module.globals[global].decorations.push(aliased);
    }
    let mut view = module.globals[global].clone();
    view.name = format!("{}_64", view.name).into();
    view.ty = buffers_pointer(module, buffers).unwrap_or(buffer);
    module.globals.push(view)
}

/// Fits an instruction to the type that its pointer now has.
fn adapt(b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
    let op = b.function[inst].op;
    let ty = b.function[inst].ty;
    if !uses_pointer(op) {
        return Ok(Rewrite::Keep);
    }
    let mut operands = b.function.copy_operands(inst);
    let Some(pointer) = b.module.types.as_pointer(b.type_of(operands[0])) else { return Ok(Rewrite::Keep) };
    if !matches!(pointer.space, Space::Workgroup | Space::StorageBuffer) {
        return Ok(Rewrite::Keep);
    }
    match op {
        Op::Member(_) | Op::Element => b.function[inst].ty = b.result_type(op, &operands),
        Op::Store => b.function.operands_mut(inst)[1] = recast(b, operands[1], pointer.pointee)?,
        _ if ty == pointer.pointee => {}
        Op::Load | Op::Atomic(Atomic::Exchange, ..) => {
            for value in &mut operands[1..] {
                *value = b.bitcast(*value, pointer.pointee);
            }
            let stored = b.op(op, &operands);
            return Ok(Rewrite::Replace(recast(b, stored, ty)?));
        }
        _ => {
            return Err(Diagnostic::unsupported(
                b.span,
                "atomic arithmetic on a float that is also compared and swapped",
            ));
        }
    }
    Ok(Rewrite::Keep)
}

/// `value` as a `ty`, which differs only in having floats for some integers, or the reverse.
fn recast(b: &mut Builder<'_>, value: Value, ty: Type) -> Result<Value> {
    if ty.scalar().is_some() || b.type_of(value) == ty {
        return Ok(b.bitcast(value, ty));
    }
    let mut parts = Operands::new();
    for index in 0..b.module.part_count(ty).unwrap_or(0) {
        limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
        let part = b.extract(value, index);
        let wanted = b.module.types.part(ty, index).unwrap_or_default();
        parts.push(recast(b, part, wanted)?);
    }
    Ok(b.construct(ty, &parts))
}
