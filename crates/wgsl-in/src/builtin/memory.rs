//! Atomics, barriers, and the other built-in functions that take pointers.

use base::{Result, Span};
use ir::{Atomic, Builder, Inst, Op, Scope, Semantics, Space, Type, Value};

use crate::analysis::uniformity::Rule;
use crate::check::{Checker, Operand, Phase, WITH_WORKGROUPS, WITH_WRITES, convert, mesh};
use crate::types::{Length, Pointer, Record, Ty, is_shared};

#[derive(Clone, Copy)]
pub enum Function {
    ArrayLength,
    Atomic(Atomic),
    Barrier(Semantics),
    UniformLoad,
}

impl Function {
    pub fn describe_parameters(self) -> Vec<String> {
        let parameters: &[&str] = match self {
            Self::ArrayLength => &["ptr<storage, array<T>>"],
            Self::Atomic(atomic) => &["ptr<atomic<T>>", "T", "T"][..=value_count(atomic)],
            Self::Barrier(_) => &[],
            Self::UniformLoad => &["ptr<workgroup, T>"],
        };
        parameters.iter().copied().map(String::from).collect()
    }
}

pub static ROWS: &[(&str, Function)] = &[
    ("arrayLength", Function::ArrayLength),
    ("atomicAdd", Function::Atomic(Atomic::Add)),
    ("atomicAnd", Function::Atomic(Atomic::And)),
    ("atomicCompareExchangeWeak", Function::Atomic(Atomic::CompareExchange)),
    ("atomicExchange", Function::Atomic(Atomic::Exchange)),
    ("atomicLoad", Function::Atomic(Atomic::Load)),
    ("atomicMax", Function::Atomic(Atomic::Max)),
    ("atomicMin", Function::Atomic(Atomic::Min)),
    ("atomicOr", Function::Atomic(Atomic::Or)),
    ("atomicStore", Function::Atomic(Atomic::Store)),
    ("atomicSub", Function::Atomic(Atomic::Sub)),
    ("atomicXor", Function::Atomic(Atomic::Xor)),
    ("storageBarrier", Function::Barrier(Semantics::BUFFER)),
    ("textureBarrier", Function::Barrier(Semantics::IMAGE)),
    ("workgroupBarrier", Function::Barrier(Semantics::WORKGROUP)),
    ("workgroupUniformLoad", Function::UniformLoad),
];

/// Waits for the workgroup, and orders this kind of memory.
pub fn barrier(b: &mut Builder, memory: Semantics) -> Inst {
    let semantics = memory | Semantics::ACQUIRE_RELEASE;
    b.push(
        Op::Barrier { execution: Some(Scope::Workgroup), memory: Scope::Workgroup, semantics },
        Type::VOID,
        &[],
    )
}

/// Checks and emits a call. These few differ too much for a table, so each has its own arm.
pub fn call(
    c: &mut Checker,
    name: &'static str,
    function: Function,
    operands: &[Operand],
    span: Span,
) -> Result<Operand> {
    let pointer = operands.first().and_then(|first| c.types.as_pointer(first.ty));
    let (value, ty) = match (function, pointer, operands) {
        (Function::ArrayLength, Some(Pointer { pointee, .. }), [array])
            if c.types.as_array(pointee).is_some_and(|array| array.length == Length::Runtime) =>
        {
            (c.b.op(Op::ArrayLength, &[array.value]), Ty::U32)
        }
        (Function::Atomic(atomic), Some(Pointer { pointee: Ty::Atomic(scalar), space, .. }), [target, rest @ ..])
            if rest.len() == value_count(atomic) =>
        {
            c.restrict(WITH_WRITES, name, span);
            if atomic != Atomic::Load {
                mesh::note_write(c, space, span);
            }
            self::atomic(c, atomic, space, Type::of(scalar), target.value, rest)?
        }
        (Function::Barrier(memory), _, []) => {
            c.restrict(WITH_WORKGROUPS, name, span);
            let inst = barrier(&mut c.b, memory);
            c.require_uniformity(inst, Rule::Barrier, None);
            (inst.into(), Ty::Void)
        }
        (Function::UniformLoad, Some(Pointer { pointee, space: Space::Workgroup, .. }), [source])
            if matches!(pointee, Ty::Atomic(_)) || c.types.facts(pointee).is_constructible() =>
        {
            c.restrict(WITH_WORKGROUPS, name, span);
            uniform_load(c, source.value, pointee)
        }
        _ => return Err(c.no_overload(name, operands, span)),
    };
    Ok(Operand::new(value, ty, Phase::Runtime, span))
}

/// How many arguments follow the pointer.
fn value_count(atomic: Atomic) -> usize {
    match atomic {
        Atomic::Load => 0,
        Atomic::CompareExchange => 2,
        _ => 1,
    }
}

fn atomic(
    c: &mut Checker,
    atomic: Atomic,
    space: Space,
    ty: Type,
    target: Value,
    rest: &[Operand],
) -> Result<(Value, Ty)> {
    let mut values = ir::Operands::from_slice(&[target]);
    // The IR takes the value to compare with last.
    for &operand in rest.iter().rev() {
        values.push(convert::to_type(c, operand, Ty::Numeric(ty))?.value);
    }
    let scope = if is_shared(space) { Scope::Workgroup } else { Scope::Device };
    let old = c.b.op(Op::Atomic(atomic, scope, Semantics::empty()), &values);
    Ok(match atomic {
        Atomic::Store => (old, Ty::Void),
        Atomic::CompareExchange => {
            let result = c.types.record(c.b.module, Record::CompareExchange(Ty::Numeric(ty)));
            let exchanged = c.b.op(Op::Equal, &[old, values[2]]);
            (c.b.construct(c.types.facts(result).ir, &[old, exchanged]), result)
        }
        _ => (old, Ty::Numeric(ty)),
    })
}

/// `workgroupUniformLoad`: a load between two barriers, through a pointer that must be uniform.
fn uniform_load(c: &mut Checker, pointer: Value, pointee: Ty) -> (Value, Ty) {
    let lowered = c.types.facts(pointee).ir;
    let (op, ty) = match pointee {
        Ty::Atomic(_) => (Op::Atomic(Atomic::Load, Scope::Workgroup, Semantics::empty()), Ty::Numeric(lowered)),
        _ => (Op::Load, pointee),
    };
    barrier(&mut c.b, Semantics::WORKGROUP);
    let load = c.b.push(op, lowered, &[pointer]);
    c.require_uniformity(load, Rule::Barrier, Some(0));
    barrier(&mut c.b, Semantics::WORKGROUP);
    (load.into(), ty)
}
