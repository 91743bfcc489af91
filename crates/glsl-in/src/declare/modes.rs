//! Layout qualifiers that speak of the whole stage.

use base::{Result, Span};
use ir::{Annotation, Const, ExecutionMode as Mode, Packing, Space, Stage};

use super::layout::{Id, Setting, Sites};
use super::{Qualifiers, Words};
use crate::context::Context;
use crate::declare::global::size_arrayed;
use crate::declare::layout::check_layout;
use crate::dialect::Dialect;
use crate::error::{ensure, error};
use crate::interface::{Arrayed, Defaults, Interface};
use crate::program::Program;

/// Each group's modes exclude one another.
const INPUT_PRIMITIVES: &[Mode] = &[
    Mode::InputPoints,
    Mode::InputLines,
    Mode::Triangles,
    Mode::InputLinesAdjacency,
    Mode::InputTrianglesAdjacency,
    Mode::Quads,
    Mode::Isolines,
];
/// Without those that only tessellation has.
const GEOMETRY_PRIMITIVES: &[Mode] = INPUT_PRIMITIVES.split_at(5).0;
const OUTPUT_PRIMITIVES: &[Mode] = &[
    Mode::OutputPoints,
    Mode::OutputLinesEXT,
    Mode::OutputTrianglesEXT,
    Mode::OutputLineStrip,
    Mode::OutputTriangleStrip,
];
const SPACINGS: &[Mode] = &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd];
const WINDINGS: &[Mode] = &[Mode::VertexOrderCcw, Mode::VertexOrderCw];
const INTERLOCKS: &[Mode] = &[
    Mode::PixelInterlockOrderedEXT,
    Mode::PixelInterlockUnorderedEXT,
    Mode::SampleInterlockOrderedEXT,
    Mode::SampleInterlockUnorderedEXT,
    Mode::ShadingRateInterlockOrderedEXT,
    Mode::ShadingRateInterlockUnorderedEXT,
];
const DEPTHS: &[Mode] = &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged];

#[derive(Clone, Default)]
pub struct Modes {
    pub all: Vec<Annotation<Mode>>,
    sizes: [Option<u32>; 3],
    size_ids: [Option<u32>; 3],
    specialized_sizes: [Option<Const>; 3],
    xfb_strides: [Option<u32>; 4],
}

impl Modes {
    pub fn add(&mut self, mode: Mode) {
        if !self.has(mode) {
            self.all.push(Annotation::new(mode, &[]));
        }
    }

    pub fn has(&self, mode: Mode) -> bool {
        self.all.iter().any(|it| it.kind == mode)
    }

    fn count(&self, mode: Mode) -> Option<u32> {
        self.all.iter().find(|it| it.kind == mode)?.words.first().copied()
    }

    /// Which of a group is set.
    fn choice(&self, group: &[Mode]) -> Option<usize> {
        group.iter().position(|&mode| self.has(mode))
    }

    fn set(&mut self, mode: Mode, words: &[u32], span: Span) -> Result<()> {
        let group = [INPUT_PRIMITIVES, OUTPUT_PRIMITIVES, SPACINGS, WINDINGS, DEPTHS]
            .into_iter()
            .find(|it| it.contains(&mode));
        match self.all.iter().find(|it| group.unwrap_or(&[mode]).contains(&it.kind)) {
            Some(earlier) => {
                ensure!(earlier.kind == mode && earlier.words == words, span, "this contradicts an earlier layout")
            }
            None => self.all.push(Annotation::new(mode, words)),
        }
        Ok(())
    }

    pub fn xfb_stride(&self, buffer: u32) -> Option<u32> {
        self.xfb_strides[buffer as usize]
    }
}

/// Qualifiers that a `;` follows.
pub fn set_defaults(cx: &mut Context<'_>, qualifiers: &Qualifiers) -> Result<()> {
    ensure!(
        cx.names.is_global_scope(),
        qualifiers.span,
        "qualifiers alone must stand outside functions"
    );
    qualifiers.permit(Words::INOUT, "a default")?;
    let space = qualifiers.global_space()?;
    let site = match space {
        Space::Input => Sites::ALL_INPUTS,
        Space::Output => Sites::ALL_OUTPUTS,
        Space::Uniform | Space::StorageBuffer | Space::Workgroup => Sites::ALL_BLOCKS,
        _ if qualifiers.layout.is_empty() || qualifiers.has(Id::PrimitiveCulling) => Sites::CONSTANT,
        _ => return error(qualifiers.span, "expected `in`, `out`, `uniform` or `buffer`"),
    };
    check_layout(&cx.names, qualifiers, site)?;
    let kind = Defaults::kind(Some(space));
    for &Setting { id, value, span, .. } in &qualifiers.layout {
        match id {
            Id::Packing(packing) => cx.interface.defaults.packings[kind] = Some(packing),
            Id::DriverPacking => cx.interface.defaults.packings[kind] = Some(Packing::Std140),
            Id::Order(order) => cx.interface.defaults.orders[kind] = order,
            Id::Stream => cx.interface.defaults.stream = value,
            Id::XfbBuffer => cx.interface.defaults.xfb_buffer = value,
            Id::PrimitiveCulling => cx
                .program
                .require_capability(spirv::Capability::RayTraversalPrimitiveCullingKHR),
            Id::LocalSize(axis) => {
                ensure!(value > 0, span, "the size of a workgroup must be positive");
                let earlier = cx.interface.modes.sizes[axis].replace(value);
                ensure!(earlier.is_none_or(|it| it == value), span, "this contradicts an earlier size");
            }
            Id::SpecializedSize(axis) => cx.interface.modes.size_ids[axis] = Some(value),
            Id::ShadingRate(axis) => {
                cx.interface.modes.add(Mode::TileShadingRateQCOM);
                for mode in &mut cx.interface.modes.all {
                    if mode.kind == Mode::TileShadingRateQCOM {
                        mode.words.resize(3, 1);
                        mode.words[axis] = value;
                    }
                }
            }
            Id::Primitive(mode) => primitive_mode(&cx.dialect, &mut cx.interface, mode, space, span)?,
            _ => {}
        }
    }
    set_modes(&cx.dialect, &mut cx.interface, qualifiers)?;
    for index in 0..cx.interface.globals.len() {
        size_arrayed(&cx.dialect, &mut cx.program, &mut cx.interface, index, qualifiers.span)?;
    }
    Ok(())
}

/// Takes the execution modes among the qualifiers of any declaration.
pub fn set_modes(dialect: &Dialect, interface: &mut Interface, qualifiers: &Qualifiers) -> Result<()> {
    for &Setting { id, value, span, .. } in &qualifiers.layout {
        match id {
            Id::Mode(mode) => interface.modes.set(mode, &[], span)?,
            Id::Count(mode) => {
                let least = u32::from(mode == Mode::Invocations || dialect.stage == Stage::TessellationControl);
                ensure!(value >= least, span, "this must be positive");
                interface.modes.set(mode, &[value], span)?;
            }
            Id::XfbStride => {
                let buffer = qualifiers.get(Id::XfbBuffer).unwrap_or(interface.defaults.xfb_buffer);
                let earlier = interface.modes.xfb_strides[buffer as usize].replace(value);
                ensure!(earlier.is_none_or(|it| it == value), span, "this buffer already has another stride");
            }
            _ => {}
        }
        if matches!(id, Id::XfbBuffer | Id::XfbOffset | Id::XfbStride) {
            interface.modes.add(Mode::Xfb);
        }
    }
    Ok(())
}

fn primitive_mode(dialect: &Dialect, interface: &mut Interface, named: Mode, space: Space, span: Span) -> Result<()> {
    let mode = match (named, space, dialect.stage) {
        (_, Space::Input, Stage::Geometry | Stage::TessellationEvaluation) => named,
        (Mode::InputPoints, Space::Output, _) => Mode::OutputPoints,
        (Mode::InputLines, Space::Output, Stage::Mesh) => Mode::OutputLinesEXT,
        (Mode::Triangles, Space::Output, Stage::Mesh) => Mode::OutputTrianglesEXT,
        (Mode::OutputLineStrip | Mode::OutputTriangleStrip, ..) => named,
        _ => return error(span, "this primitive does not apply here"),
    };
    interface.modes.set(mode, &[], span)
}

/// The length of the arrays that have an element for each vertex or primitive, once a layout has told it.
pub fn arrayed_length(dialect: &Dialect, interface: &Interface, arrayed: Arrayed) -> Option<u32> {
    let primitives = interface.modes.count(Mode::OutputPrimitivesEXT);
    match (arrayed, dialect.stage) {
        (Arrayed::Inputs, Stage::Geometry) => interface.modes.choice(GEOMETRY_PRIMITIVES).map(|it| [1, 2, 3, 4, 6][it]),
        (Arrayed::Inputs, Stage::Fragment) => Some(3),
        (Arrayed::Inputs, _) => Some(32),
        (Arrayed::Vertices, _) => interface.modes.count(Mode::OutputVertices),
        (Arrayed::Primitives, _) => primitives,
        (Arrayed::Indices, _) => primitives?.checked_mul(interface.modes.choice(OUTPUT_PRIMITIVES)? as u32 + 1),
    }
}

/// The size along each axis. One that can be specialized is made once, at its first use.
pub fn workgroup_size(program: &mut Program, interface: &mut Interface) -> [Const; 3] {
    [0, 1, 2].map(|axis| {
        let default = ir::Number::from(interface.modes.sizes[axis].unwrap_or(1));
        let module = &mut program.tree.module;
        let id = interface.modes.size_ids[axis];
        let specialization = ir::Specialization { is_set_by_name: false, id, default, span: Span::NONE };
        match id {
            Some(_) => *interface.modes.specialized_sizes[axis]
                .get_or_insert_with(|| module.specialization("".into(), specialization)),
            None => module.number(default),
        }
    })
}

/// Checks that the stage has the layouts that it needs, and adds those that have defaults.
pub fn complete_modes(dialect: &Dialect, program: &Program, interface: &mut Interface, span: Span) -> Result<()> {
    let modes = &mut interface.modes;
    let stage = dialect.stage;
    let is_passthrough = dialect.has("NV_geometry_shader_passthrough") && stage == Stage::Geometry;
    // A passthrough shader gives what it takes.
    if is_passthrough
        && !modes.has(Mode::OutputVertices)
        && let Some(input @ 0..3) = modes.choice(INPUT_PRIMITIVES)
    {
        modes.set([Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip][input], &[], span)?;
        modes.set(Mode::OutputVertices, &[input as u32 + 1], span)?;
    }
    let needs: &[(&[Mode], &str)] = match stage {
        Stage::TessellationControl => &[(&[Mode::OutputVertices], "layout(vertices = 3) out;")],
        Stage::TessellationEvaluation => &[(INPUT_PRIMITIVES, "layout(triangles) in;")],
        Stage::Geometry => &[
            (GEOMETRY_PRIMITIVES, "layout(triangles) in;"),
            (OUTPUT_PRIMITIVES, "layout(triangle_strip) out;"),
            (&[Mode::OutputVertices], "layout(max_vertices = 3) out;"),
        ],
        Stage::Mesh => &[
            (OUTPUT_PRIMITIVES, "layout(triangles) out;"),
            (&[Mode::OutputVertices], "layout(max_vertices = 3) out;"),
            (&[Mode::OutputPrimitivesEXT], "layout(max_primitives = 1) out;"),
        ],
        _ => &[],
    };
    for (group, example) in needs {
        ensure!(
            modes.choice(group).is_some(),
            span,
            "a {} shader needs a line such as `{example}`",
            stage.name()
        );
    }
    for group in [SPACINGS, WINDINGS] {
        if stage == Stage::TessellationEvaluation && modes.choice(group).is_none() {
            modes.add(group[0]);
        }
    }
    if stage == Stage::Geometry && !modes.has(Mode::Invocations) {
        modes.set(Mode::Invocations, &[1], span)?;
    }
    let is_interlock = |raw: &ir::RawData| raw.core() == Some(spirv::Op::BeginInvocationInterlockEXT);
    if program.tree.module.raws.values().any(is_interlock) && !INTERLOCKS.iter().any(|&mode| modes.has(mode)) {
        modes.add(Mode::PixelInterlockOrderedEXT);
    }
    if modes.has(Mode::PostDepthCoverage) && dialect.has("ARB_post_depth_coverage") {
        modes.add(Mode::EarlyFragmentTests);
    }
    Ok(())
}
