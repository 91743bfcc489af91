//! The signatures of a stage: its inputs and outputs as elements, each with its rows and columns.

mod packing;
mod system_values;

use base::{Diagnostic, HashSet, Name, Result, Span};
use ir::{BuiltIn, Global, GlobalData, Interpolation, MatrixOrder, Module, Sampling, Scalar, Space, Stage, TypeData};
use raise::direct3d::{Options, semantics, tessellation};
pub use system_values::{Packing, SystemValue};

use crate::lower::built_ins::operation_for;
use crate::operation::Operation;
use crate::resources::{component_type, narrowed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
    /// What holds for a whole patch, or for each primitive of a mesh.
    Patch,
}

#[derive(Clone)]
pub struct Element {
    pub global: Global,
    /// Its position in its signature.
    pub id: u32,
    /// Without the index.
    pub semantic: Name,
    /// That of the first row; the others count on.
    pub index: u32,
    pub system_value: &'static SystemValue,
    packing: Packing,
    pub scalar: Scalar,
    /// Whether a `scalar` of 16 bits only asks for at least so many.
    pub is_minimum: bool,
    /// DXIL's number for the mode.
    pub interpolation: u8,
    pub rows: u32,
    pub columns: u32,
    /// The first row and column, if it takes any.
    pub place: Option<(u32, u32)>,
    pub stream: u32,
    /// Whether the global has a value for each vertex or primitive.
    pub is_arrayed: bool,
    pub order: MatrixOrder,
    /// The columns that the code reads or writes, and those for which it computes the row.
    pub used: u8,
    pub indexed: u8,
    pub span: Span,
}

impl Element {
    /// The scalar that the code loads and stores.
    pub fn stored(&self) -> Scalar {
        if self.scalar == Scalar::Bool { Scalar::U32 } else { self.scalar }
    }

    pub fn component_type(&self) -> u32 {
        component_type(self.scalar, ir::TexelRange::Full)
    }

    pub fn mask(&self) -> u8 {
        (1 << self.columns) - 1
    }

    pub fn is_flat(&self) -> bool {
        self.interpolation == CONSTANT
    }

    pub fn is_sampled_at_center(&self) -> bool {
        matches!(self.interpolation, LINEAR | NO_PERSPECTIVE)
    }

    pub fn is_sampled_per_sample(&self) -> bool {
        matches!(self.interpolation, SAMPLE | NO_PERSPECTIVE_SAMPLE) || self.system_value.name == "SV_SampleIndex"
    }
}

const UNINTERPOLATED: u8 = 0;
const CONSTANT: u8 = 1;
const LINEAR: u8 = 2;
const CENTROID: u8 = 3;
const NO_PERSPECTIVE: u8 = 4;
const NO_PERSPECTIVE_CENTROID: u8 = 5;
const SAMPLE: u8 = 6;
const NO_PERSPECTIVE_SAMPLE: u8 = 7;

#[derive(Default)]
pub struct Signatures([Vec<Element>; 3]);

impl std::ops::Index<Side> for Signatures {
    type Output = [Element];

    fn index(&self, side: Side) -> &[Element] {
        &self.0[side as usize]
    }
}

impl Signatures {
    /// Comes before optimizing, since an element that nothing uses still holds its place.
    pub fn of(module: &mut Module, options: &Options) -> Result<Self> {
        let mut signatures = Self::default();
        for side in [Side::Input, Side::Output, Side::Patch] {
            let mut globals: Vec<Global> = module
                .globals
                .handles()
                .filter(|&it| side_of(module, it) == Some(side))
                .collect();
            // Settling the interpolation hides that an input has a value for each vertex.
            let arrayed: HashSet<Global> =
                globals.iter().copied().filter(|&it| raise::is_arrayed(module, it)).collect();
            semantics::settle_members(module, &mut globals, options)?;
            let elements = &mut signatures.0[side as usize];
            for global in globals {
                let port = Port { global, side, is_arrayed: arrayed.contains(&global) };
                let element = describe(module, port, elements.len() as u32)?;
                if element.rows > 0 {
                    check_repeats(elements, &element)?;
                    push(elements, element);
                }
            }
            match (module.entry_points[0].stage, side) {
                (Stage::Vertex, Side::Input) => packing::stack(elements)?,
                _ => packing::pack(elements)?,
            }
        }
        Ok(signatures)
    }

    pub fn find(&self, global: Global) -> Option<(Side, &Element)> {
        let in_side = |side| Some((side, self[side].iter().find(|element| element.global == global)?));
        [Side::Input, Side::Output, Side::Patch].into_iter().find_map(in_side)
    }

    /// How many rows a global has, which for render targets are an element each.
    pub fn rows_of(&self, side: Side, global: Global) -> u32 {
        self[side]
            .iter()
            .filter(|element| element.global == global)
            .map(|element| element.rows)
            .sum()
    }

    pub fn has(&self, side: Side, system_value: &str) -> bool {
        self[side].iter().any(|element| element.system_value.name == system_value)
    }

    /// Notes which columns the lowered code of `module` reads and writes.
    pub fn note_uses(&mut self, module: &Module) {
        use Operation::*;
        let function = &module.functions[module.entry_points[0].function];
        for inst in function.walk() {
            let side = match Operation::of(function[inst].op) {
                Some(LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex) => Side::Input,
                Some(StoreOutput | StoreVertexOutput) => Side::Output,
                Some(LoadPatchConstant | StorePatchConstant | StorePrimitiveOutput) => Side::Patch,
                _ => continue,
            };
            let [id, row, column] = [0, 1, 2].map(|position| module.as_u32(function.operands(inst)[position]));
            let element = &mut self.0[side as usize][id.unwrap_or(0) as usize];
            let bit = 1 << column.unwrap_or(0);
            element.used |= bit;
            if row.is_none() {
                element.indexed |= bit;
            }
        }
    }

    /// Direct3D wants every system value that a stage declares as an output to be written.
    pub fn check_written(&self, stage: Stage) -> Result<()> {
        let patch = if stage == Stage::TessellationControl { &self[Side::Patch] } else { &[] };
        for element in self[Side::Output].iter().chain(patch) {
            if element.used != element.mask() && !matches!(element.packing, Packing::Arbitrary | Packing::Target) {
                return Err(Diagnostic::error(element.span, format!("not all of `{}` is written", element.semantic)));
            }
        }
        Ok(())
    }
}

/// Render targets cannot be indexed, so each row of an array of them becomes an element.
fn push(elements: &mut Vec<Element>, element: Element) {
    if element.packing != Packing::Target {
        return elements.push(element);
    }
    for row in 0..element.rows {
        elements.push(Element { id: element.id + row, index: element.index + row, rows: 1, ..element.clone() });
    }
}

pub fn stream_of(data: &GlobalData) -> u32 {
    let stream = data.decorations.iter().find(|it| it.kind == spirv::Decoration::Stream);
    stream.and_then(|it| it.words.first().copied()).unwrap_or(0)
}

/// `None` for a global that is no element.
fn side_of(module: &Module, global: Global) -> Option<Side> {
    let stage = module.entry_points[0].stage;
    let io = &module.globals[global].io;
    let space = module.pointer_of(global).space;
    match (space, io.built_in) {
        // These two are read by operations, and listed all the same.
        (Space::Input, Some(BuiltIn::SampleId)) => Some(Side::Input),
        (Space::Input, Some(BuiltIn::PrimitiveId)) if stage == Stage::Geometry => Some(Side::Input),
        (Space::Input, Some(BuiltIn::HelperInvocation)) => None,
        (Space::Input, Some(kind)) if operation_for(stage, kind).is_some() => None,
        (Space::Output, Some(BuiltIn::PrimitiveLineIndicesEXT | BuiltIn::PrimitiveTriangleIndicesEXT)) => None,
        (Space::Input | Space::Output, _) if io.patch || semantics::is_level(module, global) => Some(Side::Patch),
        (Space::Output, _) if stage == Stage::Mesh && semantics::is_per_primitive(module, global) => Some(Side::Patch),
        (Space::Input, _) => Some(Side::Input),
        (Space::Output, _) => Some(Side::Output),
        _ => None,
    }
}

/// A global that is to be an element.
struct Port {
    global: Global,
    side: Side,
    is_arrayed: bool,
}

fn describe(module: &Module, Port { global, side, is_arrayed }: Port, id: u32) -> Result<Element> {
    let stage = module.entry_points[0].stage;
    let data = &module.globals[global];
    let (name, Some(index)) = ir::split_semantic(&data.io.semantic) else {
        return Err(Diagnostic::error(
            data.span,
            format!("the index of `{}` does not fit 32 bits", data.io.semantic),
        ));
    };
    let mut system_value = system_values::named(name);
    // Where no hardware looks at it, a system value is only a name.
    let is_only_a_name = match (stage, side) {
        (Stage::Vertex, Side::Input) => !matches!(system_value.name, "SV_VertexID" | "SV_InstanceID"),
        (Stage::TessellationControl | Stage::TessellationEvaluation, Side::Patch) => {
            system_value.packing != Packing::Level
        }
        _ => system_value.name == "SV_InstanceID",
    };
    if is_only_a_name {
        system_value = &system_values::ARBITRARY;
    }
    let packing = match (system_value.name, stage, side) {
        ("SV_PrimitiveID", Stage::Geometry, Side::Input) => Packing::Apart,
        ("SV_PrimitiveID", Stage::Mesh, _) => Packing::System,
        _ => system_value.packing,
    };
    let order = data.io.element.map(|element| element.order).unwrap_or_default();
    let (scalar, mut rows, columns) = shape(module, global, is_arrayed, order)?;
    if packing == Packing::Level {
        let domain = tessellation::domain(module)?;
        rows = if system_value.name == "SV_TessFactor" {
            domain.outer_levels
        } else {
            domain.inner_levels
        };
    }
    let is_minimum = data.relaxed && data.io.element.is_some() && scalar.bits() == 32 && scalar != Scalar::Bool;
    let scalar = match scalar {
        _ if is_minimum => narrowed(scalar),
        Scalar::Bool if system_value.name == "SV_IsFrontFace" => Scalar::U32,
        Scalar::I32 if system_value.kind != 0 && packing != Packing::Target => Scalar::U32,
        _ => scalar,
    };
    let interpolation = match (stage, side) {
        (Stage::Mesh, Side::Patch) => CONSTANT,
        (Stage::Vertex, Side::Input) | (Stage::Fragment, Side::Output) | (_, Side::Patch) => UNINTERPOLATED,
        (Stage::Geometry, Side::Input) if !is_arrayed => UNINTERPOLATED,
        _ if !scalar.is_float() => CONSTANT,
        _ => interpolation(&data.io, system_value),
    };
    Ok(Element {
        global,
        id,
        semantic: if system_value.kind == 0 { name } else { system_value.name }.into(),
        index,
        system_value,
        packing,
        scalar,
        is_minimum,
        interpolation,
        rows,
        columns,
        place: None,
        stream: stream_of(data),
        is_arrayed,
        order,
        used: 0,
        indexed: 0,
        span: data.span,
    })
}

/// The scalar, the rows and the columns of one vertex's value.
fn shape(module: &Module, global: Global, is_arrayed: bool, order: MatrixOrder) -> Result<(Scalar, u32, u32)> {
    let span = module.globals[global].span;
    let mut ty = module.pointer_of(global).pointee;
    if is_arrayed {
        ty = module.types.part(ty, 0).unwrap_or(ty);
    }
    let mut count = 1u32;
    while let TypeData::Array { element, .. } = module.types.get(ty) {
        count = count.saturating_mul(module.part_count(ty).unwrap_or(1));
        ty = element;
    }
    let (rows, columns) = match order {
        MatrixOrder::RowMajor if ty.is_matrix() => (ty.lanes(), ty.columns()),
        _ => (ty.columns(), ty.lanes()),
    };
    match ty.scalar() {
        Some(scalar) if matches!(scalar.bits(), 16 | 32) => Ok((scalar, count.saturating_mul(rows), columns)),
        Some(scalar) => Err(Diagnostic::error(
            span,
            format!("Direct3D has no inputs or outputs of {} bits", scalar.bits()),
        )),
        None => Err(Diagnostic::unsupported(span, "a struct as an output of this stage in DXIL")),
    }
}

fn interpolation(io: &ir::Io, system_value: &SystemValue) -> u8 {
    let has_perspective = io.interpolation == Interpolation::Perspective && system_value.name != "SV_Position";
    match (io.interpolation, io.sampling) {
        (Interpolation::Flat | Interpolation::PerVertex, _) => CONSTANT,
        (_, Sampling::Center) if has_perspective => LINEAR,
        (_, Sampling::Centroid) if has_perspective => CENTROID,
        (_, Sampling::Sample) if has_perspective => SAMPLE,
        (_, Sampling::Center) => NO_PERSPECTIVE,
        (_, Sampling::Centroid) => NO_PERSPECTIVE_CENTROID,
        (_, Sampling::Sample) => NO_PERSPECTIVE_SAMPLE,
    }
}

/// Refuses an element with an index that an `earlier` one of its name has, or that its system value cannot have.
fn check_repeats(earlier: &[Element], element: &Element) -> Result<()> {
    let end = |it: &Element| it.index.saturating_add(it.rows);
    let limit = match element.packing {
        Packing::Arbitrary | Packing::Distance => u32::MAX - 1,
        Packing::Target => 8,
        Packing::Level => element.rows,
        _ if element.system_value.name == "SV_Barycentrics" => 2,
        _ => 1,
    };
    if end(element) > limit {
        return Err(Diagnostic::error(
            element.span,
            format!("`{}` has no index {}", element.semantic, end(element) - 1),
        ));
    }
    let overlaps = |other: &Element| {
        other.stream == element.stream
            && other.semantic.eq_ignore_ascii_case(&element.semantic)
            && other.index < end(element)
            && element.index < end(other)
    };
    if earlier.iter().any(overlaps) {
        return Err(Diagnostic::error(
            element.span,
            format!("an index of the semantic `{}` is used twice", element.semantic),
        ));
    }
    base::limits::VARYING_PARTS.check(earlier.len() * 64, element.span)
}
