//! The tables of built-in variables and constants.

use ir::BuiltIn as B;

use crate::dialect::{ALWAYS, Gate, NEVER, since, stages::*, with};

const ALL: u16 = u16::MAX;
const STAGES: &str = "EXT_geometry_shader OES_geometry_shader EXT_tessellation_shader OES_tessellation_shader \
    EXT_mesh_shader NV_mesh_shader";
const DRAW: Gate = since(460, NEVER).or("ARB_shader_draw_parameters");
const SAMPLES: Gate = since(400, 320).or("OES_sample_variables ARB_sample_shading");
const SUBGROUP: Gate = with("KHR_shader_subgroup_basic");
const BALLOT: Gate = with("KHR_shader_subgroup_ballot ARB_shader_ballot");
const RATE: Gate = with("EXT_fragment_shading_rate EXT_mesh_shader");
const DENSITY: Gate = with("EXT_fragment_invocation_density NV_shading_rate_image");
const BARYCENTRIC: Gate = with("EXT_fragment_shader_barycentric NV_fragment_shader_barycentric");
const EXPLICIT: Gate = with("AMD_shader_explicit_vertex_parameter");
const NV_MESH: Gate = with("NV_mesh_shader");
const VIEWS: Gate = with("NVX_multiview_per_view_attributes NV_mesh_shader");
const FETCH: Gate = with("EXT_ray_tracing_position_fetch");
const SPHERES: Gate = with("NV_linear_swept_spheres");
const MICROMAP: Gate = with("NV_displacement_micromap");
const RAYS: Gate = with("EXT_ray_tracing NV_ray_tracing");

/// Makes of one table the function that looks a name up, and the list of its names.
macro_rules! table {
    ($(#[$doc:meta])* $names:ident, fn $lookup:ident -> $row:ty { $($($name:literal)|+ => $value:expr,)* }) => {
        $(#[$doc])*
        pub fn $lookup(name: &str) -> Option<$row> {
            match name {
                $($($name)|+ => Some($value),)*
                _ => None,
            }
        }

        pub const $names: &[&str] = &[$($($name,)+)*];
    };
}

/// A variable's row. Of the two spellings of one for ray tracing, each needs its own vendor's extension.
pub fn variable_named(name: &str) -> Option<(&'static str, B, u16, u16, Gate)> {
    let (ty, built_in, inputs, outputs, mut gate) = row_named(name)?;
    if gate.extensions == RAYS.extensions {
        gate = with(if name.ends_with("NV") { "NV_ray_tracing" } else { "EXT_ray_tracing" });
    }
    Some((ty, built_in, inputs, outputs, gate))
}

table! {
    /// A variable's type, what it is, the stages that read it, those that write it, and what else it needs.
    VARIABLE_NAMES, fn row_named -> (&'static str, B, u16, u16, Gate) {
        "gl_Position" => ("vec4", B::Position, 0, VERTICES | MESH, ALWAYS),
        "gl_PointSize" => ("float", B::PointSize, 0, VERTICES | MESH, ALWAYS),
        "gl_ClipDistance" => {
            ("float[]", B::ClipDistance, FRAGMENT, VERTICES | MESH, since(130, NEVER).or("EXT_clip_cull_distance"))
        },
        "gl_CullDistance" => (
            "float[]",
            B::CullDistance,
            FRAGMENT,
            VERTICES | MESH,
            since(450, NEVER).or("EXT_clip_cull_distance ARB_cull_distance"),
        ),
        "gl_VertexIndex" => ("int", B::VertexIndex, VERTEX, 0, ALWAYS),
        "gl_InstanceIndex" => ("int", B::InstanceIndex, VERTEX, 0, ALWAYS),
        "gl_BaseVertex" | "gl_BaseVertexARB" => ("int", B::BaseVertex, VERTEX, 0, DRAW),
        "gl_BaseInstance" | "gl_BaseInstanceARB" => ("int", B::BaseInstance, VERTEX, 0, DRAW),
        "gl_DrawID" | "gl_DrawIDARB" => ("int", B::DrawIndex, VERTEX | TASK | MESH, 0, DRAW),
        "gl_PrimitiveID" => {
            ("int", B::PrimitiveId, TESSELLATION | FRAGMENT | OBJECT, GEOMETRY | MESH, since(150, 320).or(STAGES))
        },
        "gl_PrimitiveIDIn" => ("int", B::PrimitiveId, GEOMETRY, 0, ALWAYS),
        "gl_InvocationID" => ("int", B::InvocationId, CONTROL | GEOMETRY, 0, ALWAYS),
        "gl_Layer" => ("int", B::Layer, FRAGMENT, VERTICES | MESH, since(150, 320).or(STAGES)),
        "gl_ViewportIndex" => ("int", B::ViewportIndex, FRAGMENT, VERTICES | MESH, since(150, NEVER).or(STAGES)),
        "gl_PatchVerticesIn" => ("int", B::PatchVertices, TESSELLATION, 0, ALWAYS),
        "gl_TessLevelOuter" => ("float[4]", B::TessLevelOuter, EVALUATION, CONTROL, ALWAYS),
        "gl_TessLevelInner" => ("float[2]", B::TessLevelInner, EVALUATION, CONTROL, ALWAYS),
        "gl_TessCoord" => ("vec3", B::TessCoord, EVALUATION, 0, ALWAYS),
        "gl_FragCoord" => ("vec4", B::FragCoord, FRAGMENT, 0, ALWAYS),
        "gl_FrontFacing" => ("bool", B::FrontFacing, FRAGMENT, 0, ALWAYS),
        "gl_PointCoord" => ("vec2", B::PointCoord, FRAGMENT, 0, ALWAYS),
        "gl_FragDepth" | "gl_FragDepthEXT" => ("float", B::FragDepth, 0, FRAGMENT, ALWAYS),
        "gl_HelperInvocation" => ("bool", B::HelperInvocation, FRAGMENT, 0, since(450, 310)),
        "gl_SampleID" => ("int", B::SampleId, FRAGMENT, 0, SAMPLES),
        "gl_SamplePosition" => ("vec2", B::SamplePosition, FRAGMENT, 0, SAMPLES),
        "gl_SampleMaskIn" => ("int[1]", B::SampleMask, FRAGMENT, 0, SAMPLES),
        "gl_SampleMask" => ("int[1]", B::SampleMask, 0, FRAGMENT, SAMPLES),
        "gl_FragStencilRefARB" => ("int", B::FragStencilRefEXT, 0, FRAGMENT, with("ARB_shader_stencil_export")),
        "gl_NumWorkGroups" => ("uvec3", B::NumWorkgroups, WORKGROUPS, 0, ALWAYS),
        "gl_WorkGroupID" => ("uvec3", B::WorkgroupId, WORKGROUPS, 0, ALWAYS),
        "gl_LocalInvocationID" => ("uvec3", B::LocalInvocationId, WORKGROUPS, 0, ALWAYS),
        "gl_GlobalInvocationID" => ("uvec3", B::GlobalInvocationId, WORKGROUPS, 0, ALWAYS),
        "gl_LocalInvocationIndex" => ("uint", B::LocalInvocationIndex, WORKGROUPS, 0, ALWAYS),
        "gl_DeviceIndex" => ("int", B::DeviceIndex, ALL, 0, with("EXT_device_group")),
        "gl_ViewIndex" => ("int", B::ViewIndex, GRAPHICS | MESH, 0, with("EXT_multiview")),
        "gl_ViewID_OVR" => ("uint", B::ViewIndex, GRAPHICS, 0, with("OVR_multiview OVR_multiview2")),
        "gl_NumSubgroups" => ("uint", B::NumSubgroups, WORKGROUPS, 0, SUBGROUP),
        "gl_SubgroupID" => ("uint", B::SubgroupId, WORKGROUPS, 0, SUBGROUP),
        "gl_SubgroupSize" => ("uint", B::SubgroupSize, ALL, 0, SUBGROUP),
        "gl_SubgroupInvocationID" => ("uint", B::SubgroupLocalInvocationId, ALL, 0, SUBGROUP),
        "gl_SIMDGroupSizeAMD" => ("uint", B::SubgroupSize, ALL, 0, with("AMD_gcn_shader")),
        "gl_SubGroupSizeARB" => ("uint", B::SubgroupSize, ALL, 0, with("ARB_shader_ballot")),
        "gl_SubGroupInvocationARB" => ("uint", B::SubgroupLocalInvocationId, ALL, 0, with("ARB_shader_ballot")),
        "gl_SubgroupEqMask" | "gl_SubGroupEqMaskARB" => ("uvec4", B::SubgroupEqMask, ALL, 0, BALLOT),
        "gl_SubgroupGeMask" | "gl_SubGroupGeMaskARB" => ("uvec4", B::SubgroupGeMask, ALL, 0, BALLOT),
        "gl_SubgroupGtMask" | "gl_SubGroupGtMaskARB" => ("uvec4", B::SubgroupGtMask, ALL, 0, BALLOT),
        "gl_SubgroupLeMask" | "gl_SubGroupLeMaskARB" => ("uvec4", B::SubgroupLeMask, ALL, 0, BALLOT),
        "gl_SubgroupLtMask" | "gl_SubGroupLtMaskARB" => ("uvec4", B::SubgroupLtMask, ALL, 0, BALLOT),
        "gl_ShadingRateEXT" => ("int", B::ShadingRateKHR, FRAGMENT, 0, with("EXT_fragment_shading_rate")),
        "gl_PrimitiveShadingRateEXT" => ("int", B::PrimitiveShadingRateKHR, 0, VERTEX | GEOMETRY | MESH, RATE),
        "gl_FragSizeEXT" | "gl_FragmentSizeNV" => ("ivec2", B::FragSizeEXT, FRAGMENT, 0, DENSITY),
        "gl_FragInvocationCountEXT" | "gl_InvocationsPerPixelNV" => {
            ("int", B::FragInvocationCountEXT, FRAGMENT, 0, DENSITY)
        },
        "gl_FragFullyCoveredNV" => {
            ("bool", B::FullyCoveredEXT, FRAGMENT, 0, with("NV_conservative_raster_underestimation"))
        },
        "gl_BaryCoordEXT" | "gl_BaryCoordNV" => ("vec3", B::BaryCoordKHR, FRAGMENT, 0, BARYCENTRIC),
        "gl_BaryCoordNoPerspEXT" | "gl_BaryCoordNoPerspNV" => {
            ("vec3", B::BaryCoordNoPerspKHR, FRAGMENT, 0, BARYCENTRIC)
        },
        "gl_BaryCoordNoPerspAMD" => ("vec2", B::BaryCoordNoPerspAMD, FRAGMENT, 0, EXPLICIT),
        "gl_BaryCoordNoPerspCentroidAMD" => ("vec2", B::BaryCoordNoPerspCentroidAMD, FRAGMENT, 0, EXPLICIT),
        "gl_BaryCoordNoPerspSampleAMD" => ("vec2", B::BaryCoordNoPerspSampleAMD, FRAGMENT, 0, EXPLICIT),
        "gl_BaryCoordSmoothAMD" => ("vec2", B::BaryCoordSmoothAMD, FRAGMENT, 0, EXPLICIT),
        "gl_BaryCoordSmoothCentroidAMD" => ("vec2", B::BaryCoordSmoothCentroidAMD, FRAGMENT, 0, EXPLICIT),
        "gl_BaryCoordSmoothSampleAMD" => ("vec2", B::BaryCoordSmoothSampleAMD, FRAGMENT, 0, EXPLICIT),
        "gl_BaryCoordPullModelAMD" => ("vec3", B::BaryCoordPullModelAMD, FRAGMENT, 0, EXPLICIT),
        "gl_CullPrimitiveEXT" => ("bool", B::CullPrimitiveEXT, 0, MESH, with("EXT_mesh_shader")),
        "gl_PrimitivePointIndicesEXT" => ("uint", B::PrimitivePointIndicesEXT, 0, MESH, with("EXT_mesh_shader")),
        "gl_PrimitiveLineIndicesEXT" => ("uvec2", B::PrimitiveLineIndicesEXT, 0, MESH, with("EXT_mesh_shader")),
        "gl_PrimitiveTriangleIndicesEXT" => ("uvec3", B::PrimitiveTriangleIndicesEXT, 0, MESH, with("EXT_mesh_shader")),
        "gl_TaskCountNV" => ("uint", B::TaskCountNV, 0, TASK, NV_MESH),
        "gl_PrimitiveCountNV" => ("uint", B::PrimitiveCountNV, 0, MESH, NV_MESH),
        "gl_PrimitiveIndicesNV" => ("uint", B::PrimitiveIndicesNV, 0, MESH, NV_MESH),
        "gl_MeshViewCountNV" => ("uint", B::MeshViewCountNV, TASK | MESH, 0, NV_MESH),
        "gl_MeshViewIndicesNV" => ("uint[4]", B::MeshViewIndicesNV, TASK | MESH, 0, NV_MESH),
        "gl_ClipDistancePerViewNV" => ("float[][]", B::ClipDistancePerViewNV, 0, MESH, NV_MESH),
        "gl_CullDistancePerViewNV" => ("float[][]", B::CullDistancePerViewNV, 0, MESH, NV_MESH),
        "gl_LayerPerViewNV" => ("int[]", B::LayerPerViewNV, 0, MESH, NV_MESH),
        "gl_PositionPerViewNV" => ("vec4[]", B::PositionPerViewNV, 0, VERTICES | MESH, VIEWS),
        "gl_ViewportMaskPerViewNV" => ("int[]", B::ViewportMaskPerViewNV, 0, VERTICES | MESH, VIEWS),
        "gl_ViewportMask" => {
            ("int[]", B::ViewportMaskNV, 0, VERTICES | MESH, with("NV_viewport_array2 NV_mesh_shader"))
        },
        "gl_SecondaryPositionNV" => ("vec4", B::SecondaryPositionNV, 0, VERTICES, with("NV_stereo_view_rendering")),
        "gl_SecondaryViewportMaskNV" => {
            ("int[]", B::SecondaryViewportMaskNV, 0, VERTICES, with("NV_stereo_view_rendering"))
        },
        "gl_LaunchIDEXT" | "gl_LaunchIDNV" => ("uvec3", B::LaunchIdKHR, RAY_PIPELINE, 0, RAYS),
        "gl_LaunchSizeEXT" | "gl_LaunchSizeNV" => ("uvec3", B::LaunchSizeKHR, RAY_PIPELINE, 0, RAYS),
        "gl_InstanceCustomIndexEXT" | "gl_InstanceCustomIndexNV" => ("int", B::InstanceCustomIndexKHR, OBJECT, 0, RAYS),
        "gl_WorldRayOriginEXT" | "gl_WorldRayOriginNV" => ("vec3", B::WorldRayOriginKHR, RAY, 0, RAYS),
        "gl_WorldRayDirectionEXT" | "gl_WorldRayDirectionNV" => ("vec3", B::WorldRayDirectionKHR, RAY, 0, RAYS),
        "gl_ObjectRayOriginEXT" | "gl_ObjectRayOriginNV" => ("vec3", B::ObjectRayOriginKHR, OBJECT, 0, RAYS),
        "gl_ObjectRayDirectionEXT" | "gl_ObjectRayDirectionNV" => ("vec3", B::ObjectRayDirectionKHR, OBJECT, 0, RAYS),
        "gl_RayTminEXT" | "gl_RayTminNV" => ("float", B::RayTminKHR, RAY, 0, RAYS),
        "gl_RayTmaxEXT" | "gl_RayTmaxNV" => ("float", B::RayTmaxKHR, RAY, 0, RAYS),
        "gl_IncomingRayFlagsEXT" | "gl_IncomingRayFlagsNV" => ("uint", B::IncomingRayFlagsKHR, RAY, 0, RAYS),
        "gl_HitKindEXT" | "gl_HitKindNV" => ("uint", B::HitKindKHR, HIT, 0, RAYS),
        "gl_ObjectToWorldEXT" | "gl_ObjectToWorldNV" => ("mat4x3", B::ObjectToWorldKHR, OBJECT, 0, RAYS),
        "gl_WorldToObjectEXT" | "gl_WorldToObjectNV" => ("mat4x3", B::WorldToObjectKHR, OBJECT, 0, RAYS),
        "gl_InstanceID" => ("int", B::InstanceId, OBJECT, 0, ALWAYS),
        "gl_HitTEXT" => ("float", B::RayTmaxKHR, HIT, 0, RAYS),
        "gl_HitTNV" => ("float", B::RayTmaxKHR, HIT, 0, RAYS),
        "gl_GeometryIndexEXT" => ("int", B::RayGeometryIndexKHR, OBJECT, 0, RAYS),
        "gl_ObjectToWorld3x4EXT" => ("mat4x3", B::ObjectToWorldKHR, OBJECT, 0, RAYS),
        "gl_WorldToObject3x4EXT" => ("mat4x3", B::WorldToObjectKHR, OBJECT, 0, RAYS),
        "gl_CullMaskEXT" => ("uint", B::CullMaskKHR, RAY, 0, with("EXT_ray_cull_mask")),
        "gl_CurrentRayTimeNV" => ("float", B::CurrentRayTimeNV, RAY, 0, with("NV_ray_tracing_motion_blur")),
        "gl_HitTriangleVertexPositionsEXT" => ("vec3[3]", B::HitTriangleVertexPositionsKHR, HIT, 0, FETCH),
        "gl_ClusterIDNV" => ("int", B::ClusterIDNV, HIT, 0, with("NV_cluster_acceleration_structure")),
        "gl_HitIsSphereNV" => ("bool", B::HitIsSphereNV, HIT, 0, SPHERES),
        "gl_HitIsLSSNV" => ("bool", B::HitIsLSSNV, HIT, 0, SPHERES),
        "gl_HitSpherePositionNV" => ("vec3", B::HitSpherePositionNV, HIT, 0, SPHERES),
        "gl_HitSphereRadiusNV" => ("float", B::HitSphereRadiusNV, HIT, 0, SPHERES),
        "gl_HitLSSPositionsNV" => ("vec3[2]", B::HitLSSPositionsNV, HIT, 0, SPHERES),
        "gl_HitLSSRadiiNV" => ("float[2]", B::HitLSSRadiiNV, HIT, 0, SPHERES),
        "gl_HitMicroTriangleVertexPositionsNV" => ("vec3[3]", B::HitMicroTriangleVertexPositionsNV, HIT, 0, MICROMAP),
        "gl_HitMicroTriangleVertexBarycentricsNV" => {
            ("vec2[3]", B::HitMicroTriangleVertexBarycentricsNV, HIT, 0, MICROMAP)
        },
        "gl_HitKindFrontFacingMicroTriangleNV" => {
            ("uint", B::HitKindFrontFacingMicroTriangleNV, RAY_PIPELINE, 0, MICROMAP)
        },
        "gl_HitKindBackFacingMicroTriangleNV" => {
            ("uint", B::HitKindBackFacingMicroTriangleNV, RAY_PIPELINE, 0, MICROMAP)
        },
        "gl_WarpsPerSMNV" => ("uint", B::WarpsPerSMNV, ALL, 0, with("NV_shader_sm_builtins")),
        "gl_SMCountNV" => ("uint", B::SMCountNV, ALL, 0, with("NV_shader_sm_builtins")),
        "gl_WarpIDNV" => ("uint", B::WarpIDNV, ALL, 0, with("NV_shader_sm_builtins")),
        "gl_SMIDNV" => ("uint", B::SMIDNV, ALL, 0, with("NV_shader_sm_builtins")),
        "gl_CoreIDARM" => ("uint", B::CoreIDARM, ALL, 0, with("ARM_shader_core_builtins")),
        "gl_CoreCountARM" => ("uint", B::CoreCountARM, ALL, 0, with("ARM_shader_core_builtins")),
        "gl_CoreMaxIDARM" => ("uint", B::CoreMaxIDARM, ALL, 0, with("ARM_shader_core_builtins")),
        "gl_WarpIDARM" => ("uint", B::WarpIDARM, ALL, 0, with("ARM_shader_core_builtins")),
        "gl_WarpMaxIDARM" => ("uint", B::WarpMaxIDARM, ALL, 0, with("ARM_shader_core_builtins")),
        "gl_TileOffsetQCOM" => ("uvec2", B::TileOffsetQCOM, FRAGMENT | COMPUTE, 0, with("QCOM_tile_shading")),
        "gl_TileDimensionQCOM" => ("uvec3", B::TileDimensionQCOM, FRAGMENT | COMPUTE, 0, with("QCOM_tile_shading")),
        "gl_TileApronSizeQCOM" => ("uvec2", B::TileApronSizeQCOM, FRAGMENT | COMPUTE, 0, with("QCOM_tile_shading")),
    }
}

table! {
    /// The `int` constants, without `gl_`. The limits are glslang's defaults.
    INT_NAMES, fn int_named -> i32 {
        "MaxVertexAttribs" => 64,
        "MaxVertexUniformComponents" | "MaxFragmentUniformComponents" => 4096,
        "MaxVertexUniformVectors" => 128,
        "MaxFragmentUniformVectors" => 16,
        "MaxVaryingVectors" => 8,
        "MaxVaryingFloats" => 64,
        "MaxVaryingComponents" => 60,
        "MaxVertexOutputComponents" => 64,
        "MaxFragmentInputComponents" => 128,
        "MaxVertexOutputVectors" => 16,
        "MaxFragmentInputVectors" => 15,
        "MaxVertexTextureImageUnits"
        | "MaxTextureImageUnits"
        | "MaxTextureUnits"
        | "MaxTextureCoords"
        | "MaxDrawBuffers"
        | "MaxPatchVertices" => 32,
        "MaxCombinedTextureImageUnits" => 80,
        "MaxClipDistances" | "MaxCullDistances" | "MaxCombinedClipAndCullDistances" | "MaxImageUnits" => 8,
        "MinProgramTexelOffset" => -8,
        "MaxProgramTexelOffset" => 7,
        "MaxTessGenLevel" | "MaxTransformFeedbackInterleavedComponents" => 64,
        "MaxTessPatchComponents" => 120,
        "MaxGeometryOutputVertices" => 256,
        "MaxViewports" | "MaxTessControlTextureImageUnits" | "MaxTessEvaluationTextureImageUnits" => 16,
        "MaxTessControlInputComponents" | "MaxTessControlOutputComponents" => 128,
        "MaxTessEvaluationInputComponents" | "MaxTessEvaluationOutputComponents" => 128,
        "MaxTessControlUniformComponents" | "MaxTessEvaluationUniformComponents" => 1024,
        "MaxTessControlTotalOutputComponents" => 4096,
        "MaxMeshViewCountNV" => crate::link::MESH_VIEWS as i32,
        "MaxSamples" | "MaxTransformFeedbackBuffers" => 4,
        "MaxComputeUniformComponents" => 1024,
        "MaxComputeTextureImageUnits" => 16,
        "MaxComputeImageUniforms"
        | "MaxComputeAtomicCounters"
        | "MaxFragmentImageUniforms"
        | "MaxCombinedImageUniforms" => 8,
        "MaxComputeAtomicCounterBuffers" => 1,
        "ScopeDevice" => 1,
        "ScopeWorkgroup" => 2,
        "ScopeSubgroup" => 3,
        "ScopeInvocation" => 4,
        "ScopeQueueFamily" => 5,
        "ScopeShaderCallEXT" => 6,
        "SemanticsRelaxed" | "StorageSemanticsNone" => 0,
        "SemanticsAcquire" => 0x2,
        "SemanticsRelease" => 0x4,
        "SemanticsAcquireRelease" => 0x8,
        "SemanticsMakeAvailable" => 0x2000,
        "SemanticsMakeVisible" => 0x4000,
        "SemanticsVolatile" => 0x8000,
        "StorageSemanticsBuffer" => 0x40,
        "StorageSemanticsShared" => 0x100,
        "StorageSemanticsImage" => 0x800,
        "StorageSemanticsOutput" => 0x1000,
        "MatrixUseA" | "CooperativeMatrixLayoutRowMajor" => 0,
        "MatrixUseB" | "CooperativeMatrixLayoutColumnMajor" => 1,
        "MatrixUseAccumulator" => 2,
        "MatrixOperandsSaturatingAccumulation" => 0x10,
        "CooperativeMatrixClampModeUndefinedNV" => 0,
        "CooperativeMatrixClampModeConstantNV" => 1,
        "CooperativeMatrixClampModeClampToEdgeNV" => 2,
        "CooperativeMatrixClampModeRepeatNV" => 3,
        "CooperativeMatrixClampModeMirrorRepeatNV" => 4,
        "CooperativeMatrixReduceRowNV" => 1,
        "CooperativeMatrixReduceColumnNV" => 2,
        "CooperativeMatrixReduceRowAndColumnNV" => 3,
        "CooperativeMatrixReduce2x2NV" => 4,
        "CooperativeMatrixLayoutRowBlockedInterleavedARM" => 4202,
        "CooperativeMatrixLayoutColumnBlockedInterleavedARM" => 4203,
        "ShadingRateFlag2VerticalPixelsEXT" => 1,
        "ShadingRateFlag4VerticalPixelsEXT" => 2,
        "ShadingRateFlag2HorizontalPixelsEXT" => 4,
        "ShadingRateFlag4HorizontalPixelsEXT" => 8,
        "ComponentTypeFloat16NV" => 0,
        "ComponentTypeFloat32NV" => 1,
        "ComponentTypeFloat64NV" => 2,
        "ComponentTypeSignedInt8NV" => 3,
        "ComponentTypeSignedInt16NV" => 4,
        "ComponentTypeSignedInt32NV" => 5,
        "ComponentTypeSignedInt64NV" => 6,
        "ComponentTypeUnsignedInt8NV" => 7,
        "ComponentTypeUnsignedInt16NV" => 8,
        "ComponentTypeUnsignedInt32NV" => 9,
        "ComponentTypeUnsignedInt64NV" => 10,
        "ComponentTypeSignedInt8PackedNV" => 1_000_491_000,
        "ComponentTypeUnsignedInt8PackedNV" => 1_000_491_001,
        "ComponentTypeFloatE4M3NV" => 1_000_491_002,
        "ComponentTypeFloatE5M2NV" => 1_000_491_003,
        "CooperativeVectorMatrixLayoutRowMajorNV" => 0,
        "CooperativeVectorMatrixLayoutColumnMajorNV" => 1,
        "CooperativeVectorMatrixLayoutInferencingOptimalNV" => 2,
        "CooperativeVectorMatrixLayoutTrainingOptimalNV" => 3,
        "ClusterIDNoneNV" => -1,
    }
}

table! {
    /// The `uint` constants, without `gl_` and the vendor.
    UINT_NAMES, fn uint_named -> u32 {
        "RayFlagsNone" | "RayQueryCommittedIntersectionNone" | "RayQueryCandidateIntersectionTriangle" => 0,
        "RayFlagsOpaque" | "RayQueryCommittedIntersectionTriangle" | "RayQueryCandidateIntersectionAABB" => 1,
        "RayFlagsNoOpaque" | "RayQueryCommittedIntersectionGenerated" => 2,
        "RayQueryCandidateIntersection" => 0,
        "RayQueryCommittedIntersection" => 1,
        "RayFlagsTerminateOnFirstHit" => 4,
        "RayFlagsSkipClosestHitShader" => 8,
        "RayFlagsCullBackFacingTriangles" => 16,
        "RayFlagsCullFrontFacingTriangles" => 32,
        "RayFlagsCullOpaque" => 64,
        "RayFlagsCullNoOpaque" => 128,
        "RayFlagsSkipTriangles" | "RayFlagsSkipBuiltinPrimitives" => 256,
        "RayFlagsSkipAABB" => 512,
        "RayFlagsForceOpacityMicromap2State" => 1024,
        "HitKindFrontFacingTriangle" => 254,
        "HitKindBackFacingTriangle" => 255,
        "TensorOperandsNone" => 0,
        "TensorOperandsNonTemporal" => 1,
        "TensorOperandsOutOfBoundsValue" => 2,
    }
}
