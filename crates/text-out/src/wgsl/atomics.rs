//! Gives the integers that atomic operations reach the type `atomic<T>`, which the IR knows as a struct around one.
//!
//! ```text
//! struct { count: u32, sum: u32 }      struct { count: atomic<u32>, sum: u32 }
//! atomic add (count), 1            =>  atomicAdd(&count, 1)
//! x = count                            x = atomicLoad(&count)
//! ```

use std::collections::BTreeMap;
use std::rc::Rc;

use base::{HashMap, Result, SideTable};
use ir::{Global, Member, Module, Op, Scalar, StructData, Type, TypeData};
use raise::{Field, Shape, Stored, relocate};

use super::absent;

/// The parts of a value that hold atomics, by the index of the member. All elements of an array count as part 0.
#[derive(Default)]
struct Reached(BTreeMap<u32, Reached>);

#[derive(Default)]
pub struct Retyped {
    /// The structs of one integer that stand for `atomic<T>`, by that integer's type.
    wrappers: HashMap<Type, Type>,
    /// For each member of a buffer that was a vector, or an array of them: the alignment in bytes that it must keep.
    pub alignments: HashMap<(Type, u32), u32>,
}

impl Retyped {
    pub fn is_atomic(&self, ty: Type) -> bool {
        self.wrappers.values().any(|&wrapper| wrapper == ty)
    }
}

pub fn retype(module: &mut Module) -> Result<Retyped> {
    let (mut retyped, mut globals) = (Retyped::default(), SideTable::default());
    for (global, reached) in find(module)? {
        globals[global] = Some(retyped.stored(module, module.pointer_of(global).pointee, &reached));
    }
    if !retyped.wrappers.is_empty() {
        relocate(module, &globals)?;
    }
    Ok(retyped)
}

fn find(module: &Module) -> Result<BTreeMap<Global, Reached>> {
    let mut found = BTreeMap::<Global, Reached>::new();
    for function in module.functions.values() {
        for inst in function.walk().filter(|&inst| matches!(function[inst].op, Op::Atomic(..))) {
            let (mut pointer, mut path, span) = (function.operands(inst)[0], Vec::new(), function.spans[inst]);
            let pointee = |pointer| module.types.pointee(module.type_of(function, pointer));
            if !matches!(pointee(pointer), Type::I32 | Type::U32) {
                return Err(absent(span, "an atomic operation on anything but a 32-bit integer"));
            }
            while let Some((op @ (Op::Member(_) | Op::Element), operands)) = function.definition(pointer) {
                path.push(if let Op::Member(index) = op { index } else { 0 });
                pointer = operands[0];
            }
            let global = pointer
                .as_global()
                .ok_or_else(|| absent(span, "an atomic operation through a pointer"))?;
            let mut reached = found.entry(global).or_default();
            for &step in path.iter().rev() {
                reached = reached.0.entry(step).or_default();
            }
        }
    }
    Ok(found)
}

impl Retyped {
    fn stored(&mut self, module: &mut Module, ty: Type, reached: &Reached) -> Rc<Stored> {
        match module.types.get(ty) {
            TypeData::Array { element, length } if element.is_vector() => {
                // An array of three lanes would leave out the gap after each vector.
                let element = self.lanes(module, element, element.lanes().next_power_of_two());
                Stored::new(ty, module.array_of(element.ty, length), Shape::Elements(element))
            }
            TypeData::Array { element, length } => {
                let element = self.part(module, element, reached, 0);
                Stored::new(ty, module.array_of(element.ty, length), Shape::Elements(element))
            }
            TypeData::Vector(_, lanes) => self.lanes(module, ty, lanes),
            TypeData::Scalar(Scalar::I32 | Scalar::U32) => self.integer(module, ty),
            _ => self.members(module, ty, reached),
        }
    }

    fn part(&mut self, module: &mut Module, ty: Type, whole: &Reached, index: u32) -> Rc<Stored> {
        match whole.0.get(&index) {
            Some(reached) => self.stored(module, ty, reached),
            None => Stored::same(ty),
        }
    }

    fn integer(&mut self, module: &mut Module, ty: Type) -> Rc<Stored> {
        let data = StructData { members: vec![Member::new("value", ty)], ..StructData::default() };
        let wrapper = *self.wrappers.entry(ty).or_insert_with(|| module.types.add_struct(data));
        Stored::new(ty, wrapper, Shape::Wrapped(Stored::same(ty)))
    }

    /// A vector cannot hold atomics, so it becomes an array.
    fn lanes(&mut self, module: &mut Module, vector: Type, length: u32) -> Rc<Stored> {
        let lane = self.integer(module, vector.with_lanes(1));
        Stored::new(vector, module.array(lane.ty, length), Shape::Elements(lane))
    }

    fn members(&mut self, module: &mut Module, ty: Type, reached: &Reached) -> Rc<Stored> {
        let mut data = module.types.as_struct(ty).cloned().unwrap_or_default();
        let (mut fields, mut alignments) = (Vec::new(), Vec::new());
        for (index, member) in (0..).zip(&mut data.members) {
            let kept = self.part(module, member.ty, reached, index);
            let innermost = module.types.innermost(member.ty);
            if kept.ty != member.ty && innermost.is_vector() {
                alignments.push((index, 4 * innermost.lanes().next_power_of_two()));
            }
            member.ty = kept.ty;
            fields.push(Field::At(index, kept));
        }
        let new = module.types.add_struct(data);
        self.alignments
            .extend(alignments.into_iter().map(|(index, bytes)| ((new, index), bytes)));
        Stored::new(ty, new, Shape::Members(fields))
    }
}
