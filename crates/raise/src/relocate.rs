//! Rewrites the accesses to memory that is kept in another type than the one that the code reads and writes.

use std::rc::Rc;

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{Builder, Global, Inst, Module, Op, Rewrite, Scalar, Space, Type, Value};
use smallvec::SmallVec;

use super::parts::part_pointer;
use super::{Address, build_parts, each_part, has_addresses};

/// How a value of the type `logical` is kept in memory of the type `ty`.
#[derive(Debug)]
pub struct Stored {
    pub logical: Type,
    pub ty: Type,
    pub shape: Shape,
}

#[derive(Debug)]
pub enum Shape {
    Same,
    /// A scalar or vector, as one of another scalar type, or as a packed vector.
    Converted,
    /// Each element, column or lane is an element.
    Elements(Rc<Stored>),
    /// Each row of a matrix is an element or a column.
    Rows(Rc<Stored>),
    Members(Vec<Field>),
    /// The first member of a struct.
    Wrapped(Rc<Stored>),
    /// An array of which only the first element is kept.
    Single(Rc<Stored>),
}

#[derive(Debug)]
pub enum Field {
    /// It is the member with this index.
    At(u32, Rc<Stored>),
    /// A vector, whose lanes are the members from this index on.
    Split(u32, Rc<Stored>),
}

impl Stored {
    pub fn new(logical: Type, ty: Type, shape: Shape) -> Rc<Self> {
        Rc::new(Self { logical, ty, shape: if logical == ty { Shape::Same } else { shape } })
    }

    pub fn same(ty: Type) -> Rc<Self> {
        Self::new(ty, ty, Shape::Same)
    }

    /// A matrix that is kept as such `row`s, seen as its transpose, which has them as columns.
    fn as_rows(&self, row: &Rc<Self>) -> Rc<Self> {
        Self::new(transposed(self.logical), self.ty, Shape::Elements(row.clone()))
    }
}

/// Where the value that a pointer stood for is now.
#[derive(Clone)]
enum Place {
    At(Value, Rc<Stored>),
    /// A vector, lane by lane.
    Lanes(Vec<Place>),
    /// One of these lanes, picked at run time.
    AnyLane(Vec<Place>, Value),
}

/// Gives the `globals` their new types.
pub fn relocate(module: &mut Module, globals: &SideTable<Global, Option<Rc<Stored>>>) -> Result<()> {
    relocate_all(module, globals, None)
}

/// With `addresses`, also reaches what each type of device address points to as they say.
pub fn relocate_all(
    module: &mut Module,
    globals: &SideTable<Global, Option<Rc<Stored>>>,
    addresses: Option<&HashMap<Type, Rc<Stored>>>,
) -> Result<()> {
    for (global, stored) in globals.iter().filter_map(|(global, stored)| Some((global, stored.as_ref()?))) {
        super::retype(module, global, stored.ty, module.pointer_of(global).space);
    }
    if globals.iter().all(|(_, stored)| stored.is_none()) && !has_addresses(module) {
        return Ok(());
    }
    for id in module.functions.handles() {
        let mut relocator = Relocator { globals, addresses, places: SideTable::default() };
        module.edit(id, |b| b.rewrite_only(Op::may_take_pointer, |b, inst| relocator.visit(b, inst)))?;
    }
    Ok(())
}

struct Relocator<'a> {
    globals: &'a SideTable<Global, Option<Rc<Stored>>>,
    addresses: Option<&'a HashMap<Type, Rc<Stored>>>,
    places: SideTable<Inst, Option<Place>>,
}

impl Relocator<'_> {
    fn place(&self, b: &mut Builder<'_>, pointer: Value) -> Option<Place> {
        match pointer {
            Value::Global(global) => self.globals[global].clone().map(|stored| Place::At(pointer, stored)),
            Value::Inst(inst) if self.places[inst].is_some() => self.places[inst].clone(),
            _ => self.addresses?.get(&b.type_of(pointer)).map(|stored| {
                let ty = b.module.types.pointer(stored.ty, Space::StorageBuffer, None);
                Place::At(b.push(Op::Dereference, ty, &[pointer]).into(), stored.clone())
            }),
        }
    }

    fn visit(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
        let op = b.function[inst].op;
        let goes_through =
            matches!(op, Op::Member(_) | Op::Element | Op::Load | Op::Store | Op::Atomic(..) | Op::ArrayLength);
        for index in usize::from(goes_through)..b.function.operands(inst).len() {
            let operand = b.function.operands(inst)[index];
            if b.module.types.as_pointer(b.type_of(operand)).is_some() {
                b.function.operands_mut(inst)[index] = self.as_value(b, operand)?;
            }
        }
        if !goes_through || b.function.operands(inst)[0].as_local().is_some() {
            return Ok(Rewrite::Keep);
        }
        let operands = b.function.copy_operands(inst);
        let Some(place) = self.place(b, operands[0]) else {
            let is_address = !b.module.types.is_logical_pointer(b.type_of(operands[0]));
            if is_address && self.addresses.is_some() {
                let message = "the target has no device addresses, or none to data of this layout";
                return Err(Diagnostic::error(b.span, message));
            }
            return Ok(Rewrite::Keep);
        };
        let index = match op {
            Op::Member(index) => b.number(index),
            Op::Element => operands[1],
            Op::Load | Op::Store => {
                b.attributes = b.function[inst].attributes;
                return match operands.get(1) {
                    Some(&value) => {
                        place.store(b, value)?;
                        Ok(Rewrite::Remove)
                    }
                    None => place.load(b).map(Rewrite::Replace),
                };
            }
            _ => {
                b.function.operands_mut(inst)[0] = place.pointer(b)?;
                return Ok(Rewrite::Keep);
            }
        };
        self.places[inst] = Some(place.part(b, index));
        Ok(Rewrite::Remove)
    }

    /// What stands for `operand` where it is not merely read or written through.
    fn as_value(&self, b: &mut Builder<'_>, operand: Value) -> Result<Value> {
        let place = if operand.as_global().is_some() {
            self.place(b, operand)
        } else {
            operand.as_inst().and_then(|it| self.places[it].clone())
        };
        let Some(place) = place else { return Ok(operand) };
        let ty = b.type_of(operand);
        if b.module.types.is_logical_pointer(ty) {
            return match place.unwrapped(b) {
                Place::At(pointer, stored) if matches!(stored.shape, Shape::Same) => Ok(pointer),
                _ => Err(Diagnostic::unsupported(b.span, "keeping a pointer into a buffer of this layout")),
            };
        }
        let address = Address::of(b, operand);
        let (base, offset) = (b.bitcast(address.root, Type::of(Scalar::U64)), address.offset.emit(b, 1, Scalar::U64));
        let sum = b.op(Op::Add, &[base, offset]);
        Ok(b.bitcast(sum, ty))
    }
}

impl Place {
    /// The same place, without the struct that it may be wrapped in.
    fn unwrapped(&self, b: &mut Builder<'_>) -> Self {
        match self {
            Self::At(pointer, stored) if let Shape::Wrapped(inner) = &stored.shape => {
                Self::At(b.access(*pointer, 0), inner.clone()).unwrapped(b)
            }
            _ => self.clone(),
        }
    }

    fn pointer(&self, b: &mut Builder<'_>) -> Result<Value> {
        match self.unwrapped(b) {
            Self::At(pointer, _) => Ok(pointer),
            _ => Err(Diagnostic::unsupported(b.span, "pointing into a vector whose lanes lie apart")),
        }
    }

    fn part(&self, b: &mut Builder<'_>, index: Value) -> Self {
        let known = b.module.as_u32(index);
        let (pointer, stored) = match self.unwrapped(b) {
            Self::At(pointer, stored) => (pointer, stored),
            Self::Lanes(lanes) | Self::AnyLane(lanes, _) => {
                return known
                    .and_then(|it| lanes.get(it as usize).cloned())
                    .unwrap_or(Self::AnyLane(lanes, index));
            }
        };
        match &stored.shape {
            Shape::Elements(element) => Self::At(part_pointer(b, pointer, index), element.clone()),
            Shape::Single(element) => Self::At(pointer, element.clone()),
            Shape::Rows(row) => Self::Lanes(
                (0..stored.logical.lanes())
                    .map(|it| Self::At(b.access(pointer, it), row.clone()).part(b, index))
                    .collect(),
            ),
            Shape::Members(fields) => match &fields[known.unwrap_or(0) as usize] {
                Field::At(index, member) => Self::At(b.access(pointer, *index), member.clone()),
                Field::Split(first, lane) => {
                    let count = b.module.types.members(stored.logical)[known.unwrap_or(0) as usize].ty.lanes();
                    Self::Lanes(
                        (*first..first + count)
                            .map(|it| Self::At(b.access(pointer, it), lane.clone()))
                            .collect(),
                    )
                }
            },
            Shape::Same | Shape::Converted | Shape::Wrapped(_) => {
                let part = part_pointer(b, pointer, index);
                let logical = b.module.types.part(stored.logical, known.unwrap_or(0)).unwrap_or_default();
                Self::At(part, Stored::new(logical, b.pointee(part), Shape::Converted))
            }
        }
    }

    fn load(&self, b: &mut Builder<'_>) -> Result<Value> {
        let place = self.unwrapped(b);
        let (pointer, stored) = match &place {
            Self::At(pointer, stored) => (*pointer, stored),
            Self::AnyLane(lanes, index) => {
                let vector = Self::Lanes(lanes.clone()).load(b)?;
                return Ok(b.extract_at(vector, *index));
            }
            Self::Lanes(lanes) => {
                let lanes = lanes
                    .iter()
                    .map(|lane| lane.load(b))
                    .collect::<Result<SmallVec<[Value; 4]>>>()?;
                return Ok(b.construct(b.type_of(lanes[0]).with_lanes(lanes.len() as u32), &lanes));
            }
        };
        Ok(match &stored.shape {
            Shape::Same => b.load(pointer),
            Shape::Converted => {
                let value = b.load(pointer);
                b.emit(Op::Convert, stored.logical, &[value])
            }
            Shape::Rows(row) => {
                let rows = Self::At(pointer, stored.as_rows(row)).load(b)?;
                b.op(Op::Transpose, &[rows])
            }
            _ => build_parts(b, stored.logical, |b, index| place.part(b, index).load(b))?,
        })
    }

    fn store(&self, b: &mut Builder<'_>, value: Value) -> Result<()> {
        let place = self.unwrapped(b);
        match &place {
            Self::At(pointer, stored) if matches!(stored.shape, Shape::Same) => b.store(*pointer, value),
            Self::At(pointer, stored) if matches!(stored.shape, Shape::Converted) => {
                let value = b.convert(value, b.module.types.scalar(stored.ty).unwrap_or(Scalar::U32));
                b.store(*pointer, value);
            }
            Self::At(pointer, stored) if let Shape::Rows(row) = &stored.shape => {
                let value = b.op(Op::Transpose, &[value]);
                Self::At(*pointer, stored.as_rows(row)).store(b, value)?;
            }
            Self::AnyLane(lanes, index) => {
                for (number, lane) in (0u32..).zip(lanes) {
                    let number = b.constant(b.type_of(*index), number);
                    let (is_picked, mut done) = (b.op(Op::Equal, &[*index, number]), Ok(()));
                    b.if_then(is_picked, |b| done = lane.store(b, value));
                    done?;
                }
            }
            _ => each_part(b, value, |b, index, part| place.part(b, index).store(b, part))?,
        }
        Ok(())
    }
}

pub fn transposed(matrix: Type) -> Type {
    matrix
        .scalar()
        .map_or(matrix, |scalar| Type::matrix(scalar, matrix.lanes(), matrix.columns()))
}
