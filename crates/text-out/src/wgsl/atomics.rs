//! Gives the integers that atomic operations reach the type `atomic<T>`, which the IR knows as a struct around one.
//!
//! ```text
//! struct { count: u32, sum: u32 }      struct { count: atomic<u32>, sum: u32 }
//! atomic add (count), 1            =>  atomicAdd(&count, 1)
//! x = count                            x = atomicLoad(&count)
//! ```

use std::collections::BTreeMap;
use std::rc::Rc;

use base::{Diagnostic, HashMap, HashSet, Result, SideTable};
use ir::{Global, Member, Module, Op, Scalar, Space, StructData, Type, TypeData};

use super::absent;
use crate::raise::{Field, Shape, Stored, relocate};

/// The parts of a value that hold atomics, by the index of the member. All elements of an array count as part 0.
#[derive(Default)]
struct Reached(BTreeMap<u32, Reached>);

/// Gives the structs that stand for atomics.
pub fn retype(module: &mut Module) -> Result<HashSet<Type>> {
    let (mut wrappers, mut globals) = (HashMap::default(), SideTable::default());
    for (global, reached) in find(module)? {
        globals[global] = Some(stored(module, module.pointer_of(global).pointee, &reached, &mut wrappers));
    }
    if !wrappers.is_empty() {
        relocate(module, &globals, &HashMap::default(), "")?;
    }
    Ok(wrappers.into_values().collect())
}

fn find(module: &Module) -> Result<BTreeMap<Global, Reached>> {
    let mut found = BTreeMap::<Global, Reached>::new();
    for function in module.functions.values() {
        for inst in function.walk().filter(|&inst| matches!(function[inst].op, Op::Atomic(..))) {
            let (mut pointer, mut path, span) = (function.operands(inst)[0], Vec::new(), function.spans[inst]);
            let pointee = |pointer| module.types.pointee(module.type_of(function, pointer));
            if !matches!(pointee(pointer), Type::I32 | Type::U32) {
                return Err(absent(span, format_args!("an atomic operation on `{:?}`", pointee(pointer))));
            }
            let mut is_lane = false;
            while let Some((op @ (Op::Member(_) | Op::Element), operands)) = function.definition(pointer) {
                path.push(if let Op::Member(index) = op { index } else { 0 });
                pointer = operands[0];
                is_lane |= pointee(pointer).is_vector();
            }
            let global = pointer.as_global().ok_or_else(|| absent(span, "an atomic operation through a pointer"))?;
            if is_lane && module.pointer_of(global).space != Space::Workgroup {
                return Err(Diagnostic::unsupported(
                    span,
                    "an atomic operation on a lane of a buffer's vector in WGSL",
                ));
            }
            path.iter().rev().fold(found.entry(global).or_default(), |at, &step| at.0.entry(step).or_default());
        }
    }
    Ok(found)
}

fn stored(module: &mut Module, ty: Type, reached: &Reached, wrappers: &mut HashMap<Type, Type>) -> Rc<Stored> {
    let mut part = |module: &mut Module, index, ty| match reached.0.get(&index) {
        Some(inner) => stored(module, ty, inner, wrappers),
        None => Stored::same(ty),
    };
    let mut elements = |module: &mut Module, element, length| {
        let element = part(module, 0, element);
        Stored::new(ty, module.array_of(element.ty, length), Shape::Elements(element))
    };
    match module.types.get(ty) {
        TypeData::Array { element, length } => elements(module, element, length),
        TypeData::Vector(scalar, lanes) => {
            let length = Some(module.number(lanes));
            elements(module, Type::of(scalar), length)
        }
        TypeData::Scalar(Scalar::I32 | Scalar::U32) => {
            let data = StructData { members: vec![Member::new("value", ty)], ..StructData::default() };
            let wrapper = *wrappers.entry(ty).or_insert_with(|| module.types.add_struct(data));
            Stored::new(ty, wrapper, Shape::Wrapped(Stored::same(ty)))
        }
        _ => {
            let (mut data, mut fields) = (module.types.as_struct(ty).cloned().unwrap_or_default(), Vec::new());
            for (index, member) in (0..).zip(&mut data.members) {
                let kept = part(module, index, member.ty);
                member.ty = kept.ty;
                fields.push(Field::At(index, kept));
            }
            Stored::new(ty, module.types.add_struct(data), Shape::Members(fields))
        }
    }
}
