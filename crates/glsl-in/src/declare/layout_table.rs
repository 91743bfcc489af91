//! The table of what `layout(...)` may hold, and where.

use ir::{Encoding, ExecutionMode as Mode, FormatData, MatrixOrder, Packing, Scalar};
use spirv::Decoration;

use super::layout::{Id, Sites};
use crate::dialect::{ALWAYS, Gate, NEVER, only, since, stages::*, with};
use crate::keywords::TILE_IMAGES;

type Row = (Id, Sites, Gate);

const ENHANCED: Gate = since(440, NEVER).or("ARB_enhanced_layouts");

/// `name` is in lower case.
pub fn find(name: &str) -> Option<Row> {
    let format = || format_named(name).map(|(id, gate)| (id, Sites::HANDLE | Sites::PARAMETER, gate));
    storage(name)
        .or_else(|| geometry(name))
        .or_else(|| fragment(name))
        .or_else(|| dispatch(name))
        .or_else(format)
}

/// A mode that `layout(...) in;` sets.
fn input(mode: Mode, gate: Gate) -> Row {
    (Id::Mode(mode), Sites::ALL_INPUTS, gate)
}

/// Where a variable is bound, and how it is laid out.
fn storage(name: &str) -> Option<Row> {
    let io = Sites::INPUT | Sites::OUTPUT;
    let resource = Sites::HANDLE | Sites::UNIFORM_BLOCK | Sites::STORAGE_BLOCK;
    let block = Sites::UNIFORM_BLOCK | Sites::STORAGE_BLOCK | Sites::SHARED_BLOCK;
    let packed = block | Sites::ALL_BLOCKS;
    Some(match name {
        "location" => (Id::Location, io | Sites::PAYLOAD | Sites::HANDLE, ALWAYS),
        "binding" => (Id::Binding, resource, since(420, 310).or("ARB_shading_language_420pack")),
        "set" => (Id::Set, resource, ALWAYS),
        "descriptor_heap" => (Id::Heap, resource, with("EXT_descriptor_heap")),
        "descriptor_stride" => (Id::HeapStride, resource, with("EXT_descriptor_heap")),
        "component" => (Id::Component, io, ENHANCED),
        "index" => (
            Id::Index,
            Sites::OUTPUT,
            since(330, NEVER)
                .or("EXT_blend_func_extended ARB_separate_shader_objects")
                .only(FRAGMENT),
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
        "hitobjectshaderrecordext" => (
            Id::Flag(Decoration::HitObjectShaderRecordBufferEXT),
            Sites::STORAGE_BLOCK,
            with("EXT_shader_invocation_reorder"),
        ),
        "bank" => (Id::Number(Decoration::BankNV), Sites::UNIFORM_BLOCK, with("NV_push_constant_bank")),
        "member_offset" => (
            Id::Number(Decoration::MemberOffsetNV),
            Sites::UNIFORM_BLOCK,
            with("NV_push_constant_bank"),
        ),
        "std140" => (Id::Packing(Packing::Std140), packed, ALWAYS),
        "std430" => (Id::Packing(Packing::Std430), packed, ALWAYS),
        "scalar" => (Id::Packing(Packing::Scalar), packed, with("EXT_scalar_block_layout")),
        "shared" | "packed" => (Id::DriverPacking, packed, ALWAYS),
        "row_major" => (Id::Order(MatrixOrder::RowMajor), packed | Sites::MEMBER, ALWAYS),
        "column_major" => (Id::Order(MatrixOrder::ColumnMajor), packed | Sites::MEMBER, ALWAYS),
        _ => return None,
    })
}

/// Primitives, their vertices, and transform feedback.
fn geometry(name: &str) -> Option<Row> {
    let outputs = Sites::OUTPUT | Sites::ALL_OUTPUTS | Sites::BUILT_IN;
    let primitive = |mode, sites, set| (Id::Primitive(mode), sites, only(set));
    Some(match name {
        "stream" => (Id::Stream, outputs, since(150, NEVER).only(GEOMETRY)),
        "xfb_buffer" => (Id::XfbBuffer, outputs, ENHANCED.only(VERTICES)),
        "xfb_stride" => (Id::XfbStride, outputs, ENHANCED.only(VERTICES)),
        "xfb_offset" => (Id::XfbOffset, Sites::OUTPUT | Sites::BUILT_IN, ENHANCED.only(VERTICES)),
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
        "passthrough" => (
            Id::Flag(Decoration::PassthroughNV),
            Sites::INPUT | Sites::BUILT_IN,
            with("NV_geometry_shader_passthrough"),
        ),
        "viewport_relative" => (Id::Flag(Decoration::ViewportRelativeNV), Sites::BUILT_IN, with("NV_viewport_array2")),
        "secondary_view_offset" => (
            Id::Number(Decoration::SecondaryViewportRelativeNV),
            Sites::BUILT_IN,
            with("NV_stereo_view_rendering"),
        ),
        "num_views" => (Id::Views, Sites::ALL_INPUTS, with("OVR_multiview OVR_multiview2")),
        _ => return None,
    })
}

/// The tests and the order of fragments.
fn fragment(name: &str) -> Option<Row> {
    let redeclared = |mode, gate| (Id::Mode(mode), Sites::BUILT_IN, gate);
    let interlock = |mode| input(mode, with("ARB_fragment_shader_interlock").only(FRAGMENT));
    let late = |mode| {
        (
            Id::Mode(mode),
            Sites::BUILT_IN | Sites::ALL_OUTPUTS,
            with("AMD_shader_early_and_late_fragment_tests"),
        )
    };
    Some(match name {
        "early_fragment_tests" => input(Mode::EarlyFragmentTests, only(FRAGMENT)),
        "early_and_late_fragment_tests_amd" => {
            input(Mode::EarlyAndLateFragmentTestsAMD, with("AMD_shader_early_and_late_fragment_tests"))
        }
        "post_depth_coverage" => input(
            Mode::PostDepthCoverage,
            with("EXT_post_depth_coverage ARB_post_depth_coverage").only(FRAGMENT),
        ),
        "pixel_interlock_ordered" => interlock(Mode::PixelInterlockOrderedEXT),
        "pixel_interlock_unordered" => interlock(Mode::PixelInterlockUnorderedEXT),
        "sample_interlock_ordered" => interlock(Mode::SampleInterlockOrderedEXT),
        "sample_interlock_unordered" => interlock(Mode::SampleInterlockUnorderedEXT),
        "shading_rate_interlock_ordered" => interlock(Mode::ShadingRateInterlockOrderedEXT),
        "shading_rate_interlock_unordered" => interlock(Mode::ShadingRateInterlockUnorderedEXT),
        "full_quads" => input(Mode::RequireFullQuadsKHR, with("EXT_shader_quad_control")),
        "quad_derivatives" => input(Mode::QuadDerivativesKHR, with("EXT_shader_quad_control")),
        "non_coherent_attachment_readqcom" => input(Mode::NonCoherentTileAttachmentReadQCOM, with("QCOM_tile_shading")),
        "non_coherent_color_attachment_readext" => input(Mode::NonCoherentColorAttachmentReadEXT, TILE_IMAGES),
        "non_coherent_depth_attachment_readext" => input(Mode::NonCoherentDepthAttachmentReadEXT, TILE_IMAGES),
        "non_coherent_stencil_attachment_readext" => input(Mode::NonCoherentStencilAttachmentReadEXT, TILE_IMAGES),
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
        "override_coverage" => (
            Id::Flag(Decoration::OverrideCoverageNV),
            Sites::BUILT_IN,
            with("NV_sample_mask_override_coverage"),
        ),
        _ if name.starts_with("blend_support_") => {
            (Id::Implied, Sites::ALL_OUTPUTS, since(NEVER, 320).or("KHR_blend_equation_advanced"))
        }
        _ => return None,
    })
}

/// Workgroups and rays.
fn dispatch(name: &str) -> Option<Row> {
    let derivatives = with("KHR_compute_shader_derivatives NV_compute_shader_derivatives").only(WORKGROUPS);
    let axis = |prefix: &str, suffix: &str| {
        let letter = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
        ["x", "y", "z"].iter().position(|&it| it == letter)
    };
    Some(match name {
        "derivative_group_quadsnv" | "derivative_group_quadskhr" => input(Mode::DerivativeGroupQuadsKHR, derivatives),
        "derivative_group_linearnv" | "derivative_group_linearkhr" => {
            input(Mode::DerivativeGroupLinearKHR, derivatives)
        }
        "primitive_culling" => (Id::PrimitiveCulling, Sites::all(), with("EXT_ray_flags_primitive_culling")),
        _ if let Some(axis) = axis("local_size_", "") => (Id::LocalSize(axis), Sites::ALL_INPUTS, only(WORKGROUPS)),
        _ if let Some(axis) = axis("local_size_", "_id") => {
            (Id::SpecializedSize(axis), Sites::ALL_INPUTS, only(WORKGROUPS))
        }
        _ if let Some(axis) = axis("shading_rate_", "qcom") => {
            (Id::ShadingRate(axis), Sites::ALL_INPUTS, with("QCOM_tile_shading"))
        }
        _ => return None,
    })
}

fn format_named(name: &str) -> Option<(Id, Gate)> {
    let format = FormatData::named(name)?;
    let bits = u32::from(format.bits[0]).max(32);
    let scalar = match format.encoding {
        Encoding::Signed | Encoding::Unsigned => Scalar::integer(bits, format.encoding == Encoding::Signed)?,
        Encoding::Float | Encoding::Unorm | Encoding::Snorm => Scalar::F32,
    };
    let is_in_es = name.starts_with("r32") || name.starts_with("rgba") && !matches!(name, "rgba16" | "rgba16_snorm");
    Some((Id::Format(format.format, scalar), if is_in_es { ALWAYS } else { since(110, NEVER) }))
}
