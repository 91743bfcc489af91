//! The rules by which source languages lay a type out in a buffer.

use base::{Diagnostic, HashMap, Result, Span, limits};

use crate::{Layout, LayoutData, MatrixOrder, Module, Scalar, Type, TypeData};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Std140,
    /// Also WGSL's.
    Std430,
    /// [`Self::Std140`], but a vector member need only be aligned as its scalar, unless it then straddles 16 bytes.
    RelaxedStd140,
    /// The same relaxation of [`Self::Std430`].
    RelaxedStd430,
    /// Everything is aligned as its largest scalar.
    Scalar,
    /// As in C, and in Direct3D's structured buffers: [`Self::Scalar`], with structs and arrays padded at their ends.
    Natural,
    /// Direct3D's constant buffers: 16-byte registers, whose unused tail the next member may fill.
    ConstantBuffer,
}

/// What the source says about one member's place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub offset: Option<u32>,
    pub alignment: Option<u32>,
    pub size: Option<u32>,
    pub order: Option<MatrixOrder>,
}

/// A type as a [`Packing`] lays it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub layout: Layout,
    pub size: u32,
    pub alignment: u32,
}

impl Packing {
    /// The least alignment of an array, a matrix or a struct.
    fn aggregate_alignment(self) -> u32 {
        if matches!(self, Self::Std140 | Self::RelaxedStd140 | Self::ConstantBuffer) {
            16
        } else {
            1
        }
    }

    /// Whether a vector is aligned to its size, or to that of four lanes if it has three.
    fn aligns_vectors(self) -> bool {
        !matches!(self, Self::Scalar | Self::Natural | Self::ConstantBuffer)
    }

    /// Whether a member that is a vector need only keep within 16 bytes.
    fn relaxes_vectors(self) -> bool {
        matches!(self, Self::RelaxedStd140 | Self::RelaxedStd430 | Self::ConstantBuffer)
    }

    /// Whether the size of an array or a struct is a multiple of its alignment.
    fn pads_ends(self) -> bool {
        !matches!(self, Self::ConstantBuffer | Self::Scalar)
    }
}

impl Placed {
    fn plain(size: u32, alignment: u32) -> Self {
        Self { layout: Layout::PLAIN, size, alignment }
    }
}

impl Module {
    /// Lays `ty` out. Matrices take `order` unless their member's [`Placement`] says otherwise.
    pub fn lay_out(&mut self, ty: Type, packing: Packing, order: MatrixOrder) -> Result<Placed> {
        Packer { module: self, packing, structs: HashMap::default() }.place(ty, order)
    }
}

struct Packer<'a> {
    module: &'a mut Module,
    packing: Packing,
    /// Structs may hold one another many times over, so each is placed once.
    structs: HashMap<(Type, MatrixOrder), Placed>,
}

impl Packer<'_> {
    fn place(&mut self, ty: Type, order: MatrixOrder) -> Result<Placed> {
        match self.module.types.get(ty) {
            TypeData::Scalar(scalar) => self.place_lanes(scalar, 1),
            TypeData::Vector(scalar, lanes) => self.place_lanes(scalar, lanes),
            TypeData::Opaque(_) if let Some((scalar, lanes)) = self.module.long_vector_lanes(ty) => {
                if scalar == Scalar::Bool {
                    return Err(Diagnostic::unsupported(Span::NONE, "a long vector of booleans in a buffer"));
                }
                self.place_lanes(scalar, lanes)
            }
            TypeData::Pointer(_) if !self.module.types.is_logical_pointer(ty) => Ok(Placed::plain(8, 8)),
            TypeData::Matrix { columns, rows, .. } => {
                let (count, lanes) = if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                let vector = self.place(ty.with_lanes(lanes), order)?;
                self.repeat(vector, count, |stride| LayoutData::Matrix { stride, order })
            }
            TypeData::Array { element, .. } => {
                let placed = self.place(element, order)?;
                let count = self.module.part_count(ty).unwrap_or(0);
                self.repeat(placed, count, |stride| LayoutData::Array { stride, element: placed.layout })
            }
            TypeData::Struct(_) => {
                if let Some(&placed) = self.structs.get(&(ty, order)) {
                    return Ok(placed);
                }
                let placed = self.place_struct(ty, order)?;
                self.structs.insert((ty, order), placed);
                Ok(placed)
            }
            _ => Err(Diagnostic::error(
                Span::NONE,
                "a buffer cannot hold a texture, a sampler or another resource",
            )),
        }
    }

    fn place_lanes(&self, scalar: Scalar, lanes: u32) -> Result<Placed> {
        if scalar.bits() < 8 {
            return Err(Diagnostic::error(Span::NONE, "a buffer cannot hold numbers of less than a byte"));
        }
        let aligned_lanes = if self.packing.aligns_vectors() { lanes.min(4).next_power_of_two() } else { 1 };
        Ok(Placed::plain(
            bytes(u64::from(scalar.bytes()) * u64::from(lanes))?,
            scalar.bytes() * aligned_lanes,
        ))
    }

    /// Places the vectors of a matrix or the elements of an array. `layout` is told their stride.
    fn repeat(&mut self, element: Placed, count: u32, layout: impl FnOnce(u32) -> LayoutData) -> Result<Placed> {
        let alignment = element.alignment.max(self.packing.aggregate_alignment());
        let stride = u64::from(element.size.max(1)).next_multiple_of(alignment.into());
        let mut size = stride * u64::from(count);
        if count > 0 && !self.packing.pads_ends() {
            size -= stride - u64::from(element.size);
        }
        let layout = self.module.layouts.intern(layout(bytes(stride)?));
        Ok(Placed { layout, size: bytes(size)?, alignment })
    }

    fn place_struct(&mut self, ty: Type, order: MatrixOrder) -> Result<Placed> {
        let declared: Vec<_> = self.module.types.members(ty).iter().map(|it| (it.ty, it.placement)).collect();
        let mut members = Vec::with_capacity(declared.len());
        let mut alignment = self.packing.aggregate_alignment();
        // The two differ where explicit offsets go back.
        let mut next = 0u64;
        let mut end = 0;
        for (member, wanted) in declared {
            let placed = self.place(member, wanted.order.unwrap_or(order))?;
            let natural = match self.module.types.get(member) {
                TypeData::Vector(scalar, _) if self.packing.relaxes_vectors() => {
                    unstraddled(next.next_multiple_of(scalar.bytes().into()), placed.size)
                }
                _ => next.next_multiple_of(placed.alignment.into()),
            };
            let wanted_alignment = wanted.alignment.unwrap_or(1).max(1);
            let offset = wanted
                .offset
                .map_or(natural, u64::from)
                .next_multiple_of(wanted_alignment.into());
            members.push((bytes(offset)?, placed.layout));
            next = offset + u64::from(wanted.size.unwrap_or(placed.size));
            end = end.max(next);
            alignment = alignment.max(placed.alignment).max(wanted_alignment);
        }
        if self.packing.pads_ends() {
            end = end.next_multiple_of(alignment.into());
        }
        let layout = self
            .module
            .layouts
            .intern(LayoutData::Struct { members: members.into(), block: false });
        Ok(Placed { layout, size: bytes(end)?, alignment })
    }
}

/// `offset`, or the next multiple of 16 if a vector of `size` bytes would straddle one needlessly.
fn unstraddled(offset: u64, size: u32) -> u64 {
    if offset % 16 + u64::from(size) > 16 {
        offset.next_multiple_of(16)
    } else {
        offset
    }
}

/// `count`, unless no type may be so large.
fn bytes(count: u64) -> Result<u32> {
    limits::TYPE_BYTES.check(count.try_into().unwrap_or(usize::MAX), Span::NONE)?;
    Ok(count as u32)
}
