//! Where the scalars of a value lie: a type and its layout as one tree.

use std::fmt::Write;
use std::sync::Arc;

use base::{Diagnostic, HashMap, Name, Result, Span};
use ir::{Layout, LayoutData, MatrixOrder, Module, Pointer, Scalar, Space, Type, TypeData};

/// The length of an array of resources that declares none.
const UNSIZED_RESOURCES: u32 = 16;

/// A pointer into memory is the number of a resource times this, plus an offset in bytes.
pub(crate) const RESOURCE_STRIDE: u64 = 1 << 32;

/// The parts of a value and their offsets.
#[derive(Debug)]
pub struct Shape {
    pub form: Form,
    /// An array that is sized at run time counts as one element.
    pub scalars: u64,
    /// Up to the end of the last part. An array that is sized at run time counts as nothing.
    pub size: u64,
}

/// Vectors and matrices are arrays.
#[derive(Debug)]
pub enum Form {
    Scalar(Scalar),
    Array { element: Arc<Shape>, count: Option<u32>, stride: u64 },
    Struct(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub offset: u64,
    pub shape: Arc<Shape>,
}

impl Shape {
    pub fn scalar(scalar: Scalar, size: u64) -> Arc<Self> {
        Arc::new(Self { form: Form::Scalar(scalar), scalars: 1, size })
    }

    pub fn array(element: Arc<Self>, count: Option<u32>, stride: u64) -> Arc<Self> {
        let scalars = element.scalars.saturating_mul(count.unwrap_or(1).into());
        let last = count.and_then(|count| count.checked_sub(1));
        let size = last.map_or(0, |last| stride.saturating_mul(last.into()).saturating_add(element.size));
        Arc::new(Self { form: Form::Array { element, count, stride }, scalars, size })
    }

    /// An array whose elements touch.
    pub fn row(element: Arc<Self>, count: u32) -> Arc<Self> {
        let stride = element.size;
        Self::array(element, Some(count), stride)
    }

    pub fn record(fields: Vec<Field>) -> Arc<Self> {
        let scalars = fields.iter().fold(0, |sum, field| field.shape.scalars.saturating_add(sum));
        let size = fields
            .iter()
            .map(|field| field.offset.saturating_add(field.shape.size))
            .max()
            .unwrap_or(0);
        Arc::new(Self { form: Form::Struct(fields), scalars, size })
    }

    pub fn fields(&self) -> &[Field] {
        if let Form::Struct(fields) = &self.form { fields } else { &[] }
    }

    /// The offset and the shape of an element or a member.
    pub fn part(&self, index: u32) -> Option<(u64, &Arc<Self>)> {
        match &self.form {
            Form::Array { element, count, stride } if count.is_none_or(|count| index < count) => {
                Some((stride.saturating_mul(index.into()), element))
            }
            _ => self.fields().get(index as usize).map(|field| (field.offset, &field.shape)),
        }
    }

    /// How many elements or members there are, where there is `room` from the start of the value to the memory's end.
    pub fn count(&self, room: u64) -> u32 {
        match &self.form {
            Form::Array { count, stride, .. } => count.unwrap_or(room.checked_div(*stride).unwrap_or(0) as u32),
            _ => self.fields().len() as u32,
        }
    }

    /// The offset and the stride of the array at the end, if it is sized at run time.
    pub fn tail(&self) -> Option<(u64, u64)> {
        if let Form::Array { count: None, stride, .. } = self.form {
            return Some((0, stride));
        }
        let last = self.fields().last()?;
        last.shape.tail().map(|(offset, stride)| (last.offset + offset, stride))
    }

    /// Shows `visit` each scalar of a value at `start`, with its offset, in a memory that stops at `end`.
    pub fn walk(&self, start: u64, end: u64, visit: &mut dyn FnMut(u64, Scalar)) {
        match self.form {
            Form::Scalar(scalar) => visit(start, scalar),
            _ if self.scalars == 0 => {}
            _ => {
                for (offset, part) in (0..self.count(end.saturating_sub(start))).filter_map(|index| self.part(index)) {
                    part.walk(start.saturating_add(offset), end, visit);
                }
            }
        }
    }

    /// The way to the scalar at `offset`, such as `.lights[2].color[0]`.
    pub fn path(&self, offset: u64) -> Option<String> {
        let mut path = String::new();
        let rest = match &self.form {
            Form::Scalar(_) => return (offset == 0).then_some(path),
            Form::Struct(fields) => {
                let inside = |(index, field): (usize, &Field)| {
                    let within = offset.checked_sub(field.offset)?;
                    Some((index, field.shape.path(within)?))
                };
                let (index, rest) = fields.iter().enumerate().find_map(inside)?;
                write!(path, ".{}", fields[index].name).ok()?;
                rest
            }
            Form::Array { element, stride, .. } => {
                // The columns of a row-major matrix are interleaved, so each may hold the offset.
                let nearest = offset.checked_div(*stride)? as u32;
                let inside = |index| {
                    let (start, _) = self.part(index)?;
                    let within = offset.checked_sub(start)?;
                    Some((index, element.path(within)?))
                };
                let (index, rest) = std::iter::once(nearest).chain(0..4).find_map(inside)?;
                write!(path, "[{index}]").ok()?;
                rest
            }
        };
        Some(path + &rest)
    }
}

/// What offsets count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Placing {
    /// Registers, one for each scalar, handle or pointer.
    Registers,
    /// Bytes, with no padding.
    Packed,
    /// Bytes, as the host sees them.
    Laid(Layout),
}

impl Placing {
    pub fn of(pointer: Pointer) -> Self {
        match (pointer.space, pointer.layout) {
            (Space::Function | Space::Private | Space::Input | Space::Output | Space::UniformConstant, _) => {
                Self::Registers
            }
            (_, Some(layout)) => Self::Laid(layout),
            (_, None) => Self::Packed,
        }
    }
}

/// Makes the shape of each type once.
pub(crate) struct Shapes<'a> {
    module: &'a Module,
    known: HashMap<(Type, Placing), Arc<Shape>>,
}

impl<'a> Shapes<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, known: HashMap::default() }
    }

    pub fn get(&mut self, ty: Type, placing: Placing) -> Result<Arc<Shape>> {
        if let Some(shape) = self.known.get(&(ty, placing)) {
            return Ok(shape.clone());
        }
        let shape = self.make(ty, placing)?;
        self.known.insert((ty, placing), shape.clone());
        Ok(shape)
    }

    fn make(&mut self, ty: Type, placing: Placing) -> Result<Arc<Shape>> {
        let module = self.module;
        let layout = if let Placing::Laid(layout) = placing {
            Some(&module.layouts[layout])
        } else {
            None
        };
        let lane = |scalar: Scalar| {
            Shape::scalar(scalar, if placing == Placing::Registers { 1 } else { scalar.bytes().into() })
        };
        let spaced = |element, count, stride: u32| Shape::array(element, Some(count), stride.into());
        let unsupported = |what| Err(Diagnostic::unsupported(Span::NONE, format_args!("running {what}")));
        Ok(match (module.types.get(ty), layout) {
            (TypeData::Void, _) => Shape::record(Vec::new()),
            (TypeData::Scalar(scalar), _) => lane(scalar),
            (TypeData::Vector(scalar, lanes), Some(&LayoutData::Strided { stride })) => {
                spaced(lane(scalar), lanes, stride)
            }
            (TypeData::Vector(scalar, lanes), _) => Shape::row(lane(scalar), lanes),
            (TypeData::Matrix { scalar, columns, rows }, Some(&LayoutData::Matrix { stride, order })) => match order {
                MatrixOrder::ColumnMajor => spaced(Shape::row(lane(scalar), rows), columns, stride),
                MatrixOrder::RowMajor => spaced(spaced(lane(scalar), rows, stride), columns, scalar.bytes()),
            },
            (TypeData::Matrix { scalar, columns, rows }, _) => Shape::row(Shape::row(lane(scalar), rows), columns),
            (TypeData::Array { element, .. }, Some(&LayoutData::Array { stride, element: layout })) => {
                Shape::array(self.get(element, Placing::Laid(layout))?, module.part_count(ty), stride.into())
            }
            (TypeData::Array { element, .. }, Some(&LayoutData::Buffers(layout))) => {
                let stride = RESOURCE_STRIDE.saturating_mul(resource_count(module, element));
                Shape::array(self.get(element, Placing::Laid(layout))?, Some(length(module, ty)), stride)
            }
            (TypeData::Array { element, .. }, _) => Shape::row(self.get(element, placing)?, length(module, ty)),
            (TypeData::Struct(_), _) => self.structure(ty, placing)?,
            (TypeData::Pointer(Pointer { space: Space::PhysicalStorageBuffer, .. }), _) => {
                return unsupported("a shader with device addresses");
            }
            (TypeData::Pointer(_) | TypeData::Image(_) | TypeData::Sampler, _) => lane(Scalar::U64),
            // An image and a sampler.
            (TypeData::Combined(_), _) => Shape::row(lane(Scalar::U64), 2),
            (TypeData::AccelerationStructure | TypeData::RayQuery, _) => return unsupported("ray queries"),
            (TypeData::Opaque(handle), _) => {
                return unsupported(&format!("a shader with {}", module.types[handle].op));
            }
        })
    }

    fn structure(&mut self, ty: Type, placing: Placing) -> Result<Arc<Shape>> {
        let module = self.module;
        let places = if let Placing::Laid(layout) = placing {
            module.layouts.members(layout)
        } else {
            &[]
        };
        let mut fields = Vec::new();
        let mut end = 0u64;
        for (index, member) in module.types.members(ty).iter().enumerate() {
            // Without a layout, a member starts where the one before it ends.
            let (offset, placing) = match places.get(index) {
                Some(&(offset, layout)) => (offset.into(), Placing::Laid(layout)),
                None => (end, placing),
            };
            let shape = self.get(member.ty, placing)?;
            end = offset.saturating_add(shape.size);
            let name = if member.name.is_empty() {
                format!("_{index}").into()
            } else {
                member.name.clone()
            };
            fields.push(Field { name, offset, shape });
        }
        Ok(Shape::record(fields))
    }
}

fn length(module: &Module, array: Type) -> u32 {
    module.part_count(array).unwrap_or(UNSIZED_RESOURCES)
}

/// How many resources a variable of this type stands for.
pub(crate) fn resource_count(module: &Module, ty: Type) -> u64 {
    match module.types.get(ty) {
        TypeData::Array { element, .. } => resource_count(module, element).saturating_mul(length(module, ty).into()),
        _ => 1,
    }
}
