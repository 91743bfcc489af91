//! Where the parts of a value lie in memory that the host sees. A layout is a tree beside the type's.

use std::num::NonZeroU32;

use base::{Arena, HashMap};

use crate::{Module, Type, TypeData};

base::handle! {
    /// An interned [`LayoutData`].
    pub struct Layout;
}

impl Layout {
    /// The handle of [`LayoutData::Plain`].
    pub const PLAIN: Layout = Layout(NonZeroU32::MIN);
}

/// In SPIR-V's terms: what is contiguous in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    #[default]
    ColumnMajor,
    RowMajor,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LayoutData {
    /// A scalar, a device address, or a vector whose lanes touch. A boolean is kept as a `u32`.
    Plain,
    /// A column of a row-major matrix: its lanes lie `stride` apart.
    Strided {
        stride: u32,
    },
    Matrix {
        stride: u32,
        order: MatrixOrder,
    },
    Array {
        stride: u32,
        element: Layout,
    },
    /// Each member's offset and layout. `block` marks the whole of a buffer, as opposed to a struct inside one.
    Struct {
        members: Box<[(u32, Layout)]>,
        block: bool,
    },
    /// An array of separate buffers.
    Buffers(Layout),
}

#[derive(Clone, Debug)]
pub struct Layouts {
    table: Arena<Layout, LayoutData>,
    interned: HashMap<LayoutData, Layout>,
}

impl Default for Layouts {
    fn default() -> Self {
        let mut table = Arena::default();
        table.push(LayoutData::Plain);
        Self { table, interned: HashMap::default() }
    }
}

impl Layouts {
    pub fn intern(&mut self, data: LayoutData) -> Layout {
        if data == LayoutData::Plain {
            return Layout::PLAIN;
        }
        *self
            .interned
            .entry(data)
            .or_insert_with_key(|data| self.table.push(data.clone()))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Layout, &LayoutData)> {
        self.table.iter()
    }

    /// The layout of a lane, column, element or member. Only a struct looks at `index`.
    pub fn part(&mut self, layout: Layout, index: u32) -> Layout {
        match self[layout] {
            LayoutData::Matrix { stride, order: MatrixOrder::RowMajor } => self.intern(LayoutData::Strided { stride }),
            LayoutData::Plain | LayoutData::Strided { .. } | LayoutData::Matrix { .. } => Layout::PLAIN,
            LayoutData::Array { element, .. } | LayoutData::Buffers(element) => element,
            LayoutData::Struct { ref members, .. } => members.get(index as usize).map_or(Layout::PLAIN, |it| it.1),
        }
    }

    /// Each member's offset and layout; none unless `layout` is a struct's.
    pub fn members(&self, layout: Layout) -> &[(u32, Layout)] {
        if let LayoutData::Struct { members, .. } = &self[layout] {
            members
        } else {
            &[]
        }
    }

    /// A struct's `layout`, marked as the whole of a buffer.
    pub fn block(&mut self, layout: Layout) -> Layout {
        self.intern(LayoutData::Struct { members: self.members(layout).into(), block: true })
    }

    /// The layout of one buffer, where `layout` may be that of an array of them.
    pub fn one_buffer(&self, mut layout: Layout) -> Layout {
        while let LayoutData::Buffers(element) = self[layout] {
            layout = element;
        }
        layout
    }
}

impl std::ops::Index<Layout> for Layouts {
    type Output = LayoutData;

    fn index(&self, layout: Layout) -> &LayoutData {
        &self.table[layout]
    }
}

impl Module {
    /// The bytes from the start of a value to the end of its last member. Arrays and matrices count whole strides,
    /// and an array sized at run time counts nothing.
    pub fn extent(&self, ty: Type, layout: Layout) -> u32 {
        match (&self.layouts[layout], self.types.get(ty)) {
            (&LayoutData::Strided { stride } | &LayoutData::Matrix { stride, order: MatrixOrder::RowMajor }, _) => {
                stride.saturating_mul(ty.lanes())
            }
            (&LayoutData::Matrix { stride, .. }, _) => stride.saturating_mul(ty.columns()),
            (&LayoutData::Array { stride, .. }, _) => stride.saturating_mul(self.part_count(ty).unwrap_or(0)),
            (&LayoutData::Buffers(layout), TypeData::Array { element, .. }) => self.extent(element, layout),
            (LayoutData::Struct { members, .. }, _) => {
                let last = members.iter().zip(self.types.members(ty)).max_by_key(|((offset, _), _)| offset);
                last.map_or(0, |(&(offset, layout), member)| offset.saturating_add(self.extent(member.ty, layout)))
            }
            _ if let Some((scalar, lanes)) = self.long_vector_lanes(ty) => scalar.bytes().saturating_mul(lanes),
            _ => ty.scalar().map_or(8, |scalar| scalar.bytes() * ty.lanes()),
        }
    }
}
