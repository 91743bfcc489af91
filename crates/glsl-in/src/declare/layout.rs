//! The table of what `layout(...)` may hold, and where.

use base::{Result, Span, Symbol};
use ir::{ExecutionMode as Mode, ImageFormat, MatrixOrder, Packing, Scalar};
use preprocess::Punctuation as P;
use spirv::Decoration;

use super::Qualifiers;
use crate::dialect::{ALWAYS, Gate, NEVER, only, since, stages::*, with};
use crate::parser::{Parser, ensure, error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Id {
    Location,
    Component,
    Index,
    Set,
    Binding,
    Offset,
    Align,
    InputAttachment,
    Specialization,
    PushConstant,
    ShaderRecord,
    BufferReference,
    ReferenceAlign,
    TileAttachment,
    Packing(Packing),
    /// `shared` or `packed`, which only OpenGL has.
    DriverPacking,
    Order(MatrixOrder),
    Format(ImageFormat, Scalar),
    LocalSize(usize),
    SpecializedSize(usize),
    ShadingRate(usize),
    Stream,
    XfbBuffer,
    XfbOffset,
    XfbStride,
    /// A primitive, whose meaning depends on the stage and the direction.
    Primitive(Mode),
    Mode(Mode),
    /// A mode with a number.
    Count(Mode),
    Flag(Decoration),
    Number(Decoration),
    PrimitiveCulling,
    /// Vulkan takes the number of views from the pipeline.
    Views,
    /// It says what Vulkan does anyway.
    Implied,
}

bitflags::bitflags! {
    /// Kinds of declarations.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Sites: u16 {
        const INPUT = 1;
        const OUTPUT = 1 << 1;
        const HANDLE = 1 << 2;
        const UNIFORM_BLOCK = 1 << 3;
        const STORAGE_BLOCK = 1 << 4;
        const SHARED_BLOCK = 1 << 5;
        /// Of a block in memory.
        const MEMBER = 1 << 6;
        const CONSTANT = 1 << 7;
        const PAYLOAD = 1 << 8;
        const BUILT_IN = 1 << 9;
        const ALL_INPUTS = 1 << 10;
        const ALL_OUTPUTS = 1 << 11;
        const ALL_BLOCKS = 1 << 12;
        const PARAMETER = 1 << 13;
    }
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub id: Id,
    pub value: u32,
    sites: Sites,
    name: Symbol,
    pub span: Span,
}

impl Id {
    fn takes_value(self) -> bool {
        use Id::*;
        let is_flag = matches!(
            self,
            PushConstant | ShaderRecord | BufferReference | TileAttachment | DriverPacking | PrimitiveCulling | Implied
        );
        !is_flag && !matches!(self, Packing(_) | Order(_) | Format(..) | Primitive(_) | Mode(_) | Flag(_))
    }

    /// The greatest value that it may have.
    fn most(self) -> u32 {
        match self {
            Self::Index => 1,
            Self::Component | Self::Stream | Self::XfbBuffer => 3,
            Self::Location => 4094,
            Self::Set => 62,
            _ => i32::MAX as u32,
        }
    }
}

fn id_named(name: &str) -> Option<(Id, Sites, Gate)> {
    let (io, resource) = (Sites::INPUT | Sites::OUTPUT, Sites::HANDLE | Sites::UNIFORM_BLOCK | Sites::STORAGE_BLOCK);
    let block = Sites::UNIFORM_BLOCK | Sites::STORAGE_BLOCK | Sites::SHARED_BLOCK;
    let (packed, outputs) = (block | Sites::ALL_BLOCKS, Sites::OUTPUT | Sites::ALL_OUTPUTS | Sites::BUILT_IN);
    let enhanced = since(440, NEVER).or("ARB_enhanced_layouts");
    let input = |mode, gate| (Id::Mode(mode), Sites::ALL_INPUTS, gate);
    let redeclared = |mode, gate| (Id::Mode(mode), Sites::BUILT_IN, gate);
    let primitive = |mode, sites, set| (Id::Primitive(mode), sites, only(set));
    let interlock = |mode| input(mode, with("ARB_fragment_shader_interlock").only(FRAGMENT));
    let late =
        |mode| (Id::Mode(mode), Sites::BUILT_IN | Sites::ALL_OUTPUTS, with("AMD_shader_early_and_late_fragment_tests"));
    let derivatives = with("KHR_compute_shader_derivatives NV_compute_shader_derivatives").only(WORKGROUPS);
    let axis = |prefix: &str, suffix| {
        ["x", "y", "z"]
            .iter()
            .position(|&it| Some(it) == name.strip_prefix(prefix).and_then(|it| it.strip_suffix(suffix)))
    };
    Some(match name {
        "location" => (Id::Location, io | Sites::PAYLOAD | Sites::HANDLE, ALWAYS),
        "binding" => (Id::Binding, resource, since(420, 310).or("ARB_shading_language_420pack")),
        "set" => (Id::Set, resource, ALWAYS),
        "component" => (Id::Component, io, enhanced),
        "index" => (
            Id::Index,
            Sites::OUTPUT,
            since(330, NEVER).or("EXT_blend_func_extended ARB_separate_shader_objects").only(FRAGMENT),
        ),
        "offset" => (Id::Offset, Sites::MEMBER, ALWAYS),
        "align" => (Id::Align, Sites::MEMBER | block, ALWAYS),
        "input_attachment_index" => (Id::InputAttachment, Sites::HANDLE, ALWAYS),
        "constant_id" => (Id::Specialization, Sites::CONSTANT, ALWAYS),
        "push_constant" => (Id::PushConstant, Sites::UNIFORM_BLOCK, ALWAYS),
        "shaderrecordext" | "shaderrecordnv" => (Id::ShaderRecord, Sites::STORAGE_BLOCK, only(RAY_PIPELINE)),
        "buffer_reference" => (Id::BufferReference, Sites::STORAGE_BLOCK, with("EXT_buffer_reference")),
        "buffer_reference_align" => (Id::ReferenceAlign, Sites::STORAGE_BLOCK, with("EXT_buffer_reference")),
        "tile_attachmentqcom" => (Id::TileAttachment, Sites::HANDLE, with("QCOM_tile_shading")),
        "hitobjectshaderrecordnv" => (
            Id::Flag(Decoration::HitObjectShaderRecordBufferNV),
            Sites::STORAGE_BLOCK,
            with("NV_shader_invocation_reorder"),
        ),
        "std140" => (Id::Packing(Packing::Std140), packed, ALWAYS),
        "std430" => (Id::Packing(Packing::Std430), packed, ALWAYS),
        "scalar" => (Id::Packing(Packing::Scalar), packed, with("EXT_scalar_block_layout")),
        "shared" | "packed" => (Id::DriverPacking, packed, ALWAYS),
        "row_major" => (Id::Order(MatrixOrder::RowMajor), packed | Sites::MEMBER, ALWAYS),
        "column_major" => (Id::Order(MatrixOrder::ColumnMajor), packed | Sites::MEMBER, ALWAYS),
        "stream" => (Id::Stream, outputs, since(150, NEVER).only(GEOMETRY)),
        "xfb_buffer" => (Id::XfbBuffer, outputs, enhanced.only(VERTICES)),
        "xfb_stride" => (Id::XfbStride, outputs, enhanced.only(VERTICES)),
        "xfb_offset" => (Id::XfbOffset, Sites::OUTPUT | Sites::BUILT_IN, enhanced.only(VERTICES)),
        "vertices" => (Id::Count(Mode::OutputVertices), Sites::ALL_OUTPUTS, only(CONTROL)),
        "max_vertices" => (Id::Count(Mode::OutputVertices), Sites::ALL_OUTPUTS, only(GEOMETRY | MESH)),
        "max_primitives" => (Id::Count(Mode::OutputPrimitivesEXT), Sites::ALL_OUTPUTS, only(MESH)),
        "invocations" => (Id::Count(Mode::Invocations), Sites::ALL_INPUTS, only(GEOMETRY)),
        "points" => primitive(Mode::InputPoints, Sites::ALL_INPUTS | Sites::ALL_OUTPUTS, GEOMETRY | MESH),
        "lines" => primitive(Mode::InputLines, Sites::ALL_INPUTS | Sites::ALL_OUTPUTS, GEOMETRY | MESH),
        "triangles" => primitive(Mode::Triangles, Sites::ALL_INPUTS | Sites::ALL_OUTPUTS, GEOMETRY | MESH | EVALUATION),
        "lines_adjacency" => primitive(Mode::InputLinesAdjacency, Sites::ALL_INPUTS, GEOMETRY),
        "triangles_adjacency" => primitive(Mode::InputTrianglesAdjacency, Sites::ALL_INPUTS, GEOMETRY),
        "line_strip" => primitive(Mode::OutputLineStrip, Sites::ALL_OUTPUTS, GEOMETRY),
        "triangle_strip" => primitive(Mode::OutputTriangleStrip, Sites::ALL_OUTPUTS, GEOMETRY),
        "quads" => primitive(Mode::Quads, Sites::ALL_INPUTS, EVALUATION),
        "isolines" => primitive(Mode::Isolines, Sites::ALL_INPUTS, EVALUATION),
        "equal_spacing" => input(Mode::SpacingEqual, only(EVALUATION)),
        "fractional_even_spacing" => input(Mode::SpacingFractionalEven, only(EVALUATION)),
        "fractional_odd_spacing" => input(Mode::SpacingFractionalOdd, only(EVALUATION)),
        "cw" => input(Mode::VertexOrderCw, only(EVALUATION)),
        "ccw" => input(Mode::VertexOrderCcw, only(EVALUATION)),
        "point_mode" => input(Mode::PointMode, only(EVALUATION)),
        "early_fragment_tests" => input(Mode::EarlyFragmentTests, only(FRAGMENT)),
        "early_and_late_fragment_tests_amd" => {
            input(Mode::EarlyAndLateFragmentTestsAMD, with("AMD_shader_early_and_late_fragment_tests"))
        }
        "post_depth_coverage" => {
            input(Mode::PostDepthCoverage, with("EXT_post_depth_coverage ARB_post_depth_coverage").only(FRAGMENT))
        }
        "pixel_interlock_ordered" => interlock(Mode::PixelInterlockOrderedEXT),
        "pixel_interlock_unordered" => interlock(Mode::PixelInterlockUnorderedEXT),
        "sample_interlock_ordered" => interlock(Mode::SampleInterlockOrderedEXT),
        "sample_interlock_unordered" => interlock(Mode::SampleInterlockUnorderedEXT),
        "shading_rate_interlock_ordered" => interlock(Mode::ShadingRateInterlockOrderedEXT),
        "shading_rate_interlock_unordered" => interlock(Mode::ShadingRateInterlockUnorderedEXT),
        "full_quads" => input(Mode::RequireFullQuadsKHR, with("EXT_shader_quad_control")),
        "quad_derivatives" => input(Mode::QuadDerivativesKHR, with("EXT_shader_quad_control")),
        "non_coherent_attachment_readqcom" => input(Mode::NonCoherentTileAttachmentReadQCOM, with("QCOM_tile_shading")),
        "derivative_group_quadsnv" | "derivative_group_quadskhr" => input(Mode::DerivativeGroupQuadsKHR, derivatives),
        "derivative_group_linearnv" | "derivative_group_linearkhr" => {
            input(Mode::DerivativeGroupLinearKHR, derivatives)
        }
        "depth_greater" => redeclared(Mode::DepthGreater, only(FRAGMENT)),
        "depth_less" => redeclared(Mode::DepthLess, only(FRAGMENT)),
        "depth_unchanged" => redeclared(Mode::DepthUnchanged, only(FRAGMENT)),
        "pixel_center_integer" => redeclared(Mode::PixelCenterInteger, only(FRAGMENT)),
        "depth_any" | "origin_upper_left" => (Id::Implied, Sites::BUILT_IN, only(FRAGMENT)),
        "stencil_ref_unchanged_front_amd" => late(Mode::StencilRefUnchangedFrontAMD),
        "stencil_ref_greater_front_amd" => late(Mode::StencilRefGreaterFrontAMD),
        "stencil_ref_less_front_amd" => late(Mode::StencilRefLessFrontAMD),
        "stencil_ref_unchanged_back_amd" => late(Mode::StencilRefUnchangedBackAMD),
        "stencil_ref_greater_back_amd" => late(Mode::StencilRefGreaterBackAMD),
        "stencil_ref_less_back_amd" => late(Mode::StencilRefLessBackAMD),
        "passthrough" => (
            Id::Flag(Decoration::PassthroughNV),
            Sites::INPUT | Sites::BUILT_IN,
            with("NV_geometry_shader_passthrough"),
        ),
        "override_coverage" => {
            (Id::Flag(Decoration::OverrideCoverageNV), Sites::BUILT_IN, with("NV_sample_mask_override_coverage"))
        }
        "viewport_relative" => (Id::Flag(Decoration::ViewportRelativeNV), Sites::BUILT_IN, with("NV_viewport_array2")),
        "secondary_view_offset" => {
            (Id::Number(Decoration::SecondaryViewportRelativeNV), Sites::BUILT_IN, with("NV_stereo_view_rendering"))
        }
        "num_views" => (Id::Views, Sites::ALL_INPUTS, with("OVR_multiview OVR_multiview2")),
        "primitive_culling" => (Id::PrimitiveCulling, Sites::all(), with("EXT_ray_flags_primitive_culling")),
        _ if name.starts_with("blend_support_") => {
            (Id::Implied, Sites::ALL_OUTPUTS, since(NEVER, 320).or("KHR_blend_equation_advanced"))
        }
        _ if let Some(axis) = axis("local_size_", "") => (Id::LocalSize(axis), Sites::ALL_INPUTS, only(WORKGROUPS)),
        _ if let Some(axis) = axis("local_size_", "_id") => {
            (Id::SpecializedSize(axis), Sites::ALL_INPUTS, only(WORKGROUPS))
        }
        _ if let Some(axis) = axis("shading_rate_", "qcom") => {
            (Id::ShadingRate(axis), Sites::ALL_INPUTS, with("QCOM_tile_shading"))
        }
        _ => return format_named(name).map(|(id, gate)| (id, Sites::HANDLE | Sites::PARAMETER, gate)),
    })
}

/// GLSL's name for a format is SPIR-V's, in lower case and with underscores.
fn format_named(name: &str) -> Option<(Id, Gate)> {
    let letters = || name.bytes().filter(|&letter| letter != b'_');
    let is_it = |it: &&spirv::grammar::Entry| it.name().bytes().map(|letter| letter.to_ascii_lowercase()).eq(letters());
    let entry = spirv::Kind::ImageFormat.table().enumerants.iter().skip(1).find(is_it)?;
    if entry.name().to_ascii_lowercase().replace("snorm", "_snorm").replace("a2", "_a2").replace("11f", "11f_") != name
    {
        return None;
    }
    let bits = if name.contains("64") { 64 } else { 32 };
    let scalar = if name.ends_with('i') { Scalar::integer(bits, !name.ends_with("ui"))? } else { Scalar::F32 };
    let is_in_es = name.starts_with("r32") || name.starts_with("rgba") && !matches!(name, "rgba16" | "rgba16_snorm");
    Some((Id::Format(ImageFormat(entry.number), scalar), if is_in_es { ALWAYS } else { since(110, NEVER) }))
}

impl Parser<'_> {
    pub(super) fn layout(&mut self, all: &mut Qualifiers) -> Result<()> {
        self.position += 2;
        ensure!(!self.at(P::RightParen), self.span(), "expected a layout qualifier");
        self.list(P::RightParen, |this| {
            let name = this.word()?;
            let has_capitals = name.text.bytes().any(|it| it.is_ascii_uppercase());
            let Some((id, sites, gate)) =
                (if has_capitals { id_named(&name.text.to_ascii_lowercase()) } else { id_named(name.text) })
            else {
                return error(name.span, format!("`{}` is not a layout qualifier", name.text));
            };
            this.require(gate, name.text, name.span)?;
            ensure!(
                id != Id::DriverPacking || this.dialect.is_opengl,
                name.span,
                "Vulkan has no `{}` layout",
                name.text
            );
            let value =
                id.takes_value().then(|| this.expect(P::Equal).and_then(|()| this.known_integer(Self::conditional)));
            let value = value.transpose()?.unwrap_or(0);
            ensure!(value <= id.most(), name.span, "`{}` can be at most {}", name.text, id.most());
            let is_alignment = matches!(id, Id::Align | Id::ReferenceAlign);
            ensure!(!is_alignment || value.is_power_of_two(), name.span, "`{}` must be a power of two", name.text);
            all.layout.push(Setting { id, value, sites, name: name.symbol, span: name.span });
            Ok(())
        })
    }

    pub(super) fn check_layout(&self, qualifiers: &Qualifiers, site: Sites) -> Result<()> {
        match qualifiers.layout.iter().find(|setting| !setting.sites.intersects(site)) {
            Some(setting) => {
                error(setting.span, format!("`{}` does not apply to this declaration", &self.interner[setting.name]))
            }
            None => Ok(()),
        }
    }
}
