//! What the specifications say of some instructions, and the grammar does not.

use crate::Op;

impl Op {
    /// Whether it only reads the state of a ray query.
    pub fn reads_ray_query(self) -> bool {
        matches!(
            self,
            Self::RayQueryGetIntersectionTypeKHR
                | Self::RayQueryGetIntersectionTriangleVertexPositionsKHR
                | Self::RayQueryGetIntersectionClusterIdNV
                | Self::RayQueryGetIntersectionSpherePositionNV
                | Self::RayQueryGetIntersectionSphereRadiusNV
                | Self::RayQueryGetIntersectionLSSPositionsNV
                | Self::RayQueryGetIntersectionLSSRadiiNV
                | Self::RayQueryGetIntersectionLSSHitValueNV
                | Self::RayQueryGetRayTMinKHR
                | Self::RayQueryGetRayFlagsKHR
                | Self::RayQueryGetIntersectionTKHR
                | Self::RayQueryGetIntersectionInstanceCustomIndexKHR
                | Self::RayQueryGetIntersectionInstanceIdKHR
                | Self::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
                | Self::RayQueryGetIntersectionGeometryIndexKHR
                | Self::RayQueryGetIntersectionPrimitiveIndexKHR
                | Self::RayQueryGetIntersectionBarycentricsKHR
                | Self::RayQueryGetIntersectionFrontFaceKHR
                | Self::RayQueryGetIntersectionCandidateAABBOpaqueKHR
                | Self::RayQueryGetIntersectionObjectRayDirectionKHR
                | Self::RayQueryGetIntersectionObjectRayOriginKHR
                | Self::RayQueryGetWorldRayDirectionKHR
                | Self::RayQueryGetWorldRayOriginKHR
                | Self::RayQueryGetIntersectionObjectToWorldKHR
                | Self::RayQueryGetIntersectionWorldToObjectKHR
        )
    }

    /// Whether it works on a cooperative matrix or vector.
    pub fn is_cooperative(self) -> bool {
        matches!(
            self,
            Self::CooperativeMatrixLoadKHR
                | Self::CooperativeMatrixStoreKHR
                | Self::CooperativeMatrixMulAddKHR
                | Self::CooperativeMatrixLengthKHR
                | Self::CooperativeVectorMatrixMulNV
                | Self::CooperativeVectorOuterProductAccumulateNV
                | Self::CooperativeVectorReduceSumAccumulateNV
                | Self::CooperativeVectorMatrixMulAddNV
                | Self::CooperativeMatrixConvertNV
                | Self::CooperativeVectorLoadNV
                | Self::CooperativeVectorStoreNV
                | Self::CooperativeMatrixLoadNV
                | Self::CooperativeMatrixStoreNV
                | Self::CooperativeMatrixMulAddNV
                | Self::CooperativeMatrixLengthNV
                | Self::CooperativeMatrixReduceNV
                | Self::CooperativeMatrixLoadTensorNV
                | Self::CooperativeMatrixStoreTensorNV
                | Self::CooperativeMatrixPerElementOpNV
                | Self::CooperativeMatrixTransposeNV
        )
    }

    /// Whether one of its operands is a type or a function, and not a value.
    pub fn takes_more_than_values(self) -> bool {
        matches!(
            self,
            Self::SizeOf
                | Self::UntypedVariableKHR
                | Self::UntypedAccessChainKHR
                | Self::UntypedInBoundsAccessChainKHR
                | Self::UntypedPtrAccessChainKHR
                | Self::UntypedInBoundsPtrAccessChainKHR
                | Self::UntypedArrayLengthKHR
                | Self::CooperativeMatrixLengthKHR
                | Self::IsNodePayloadValidAMDX
                | Self::AbortKHR
                | Self::UntypedImageTexelPointerEXT
                | Self::ConstantSizeOfEXT
                | Self::CooperativeMatrixLengthNV
                | Self::CooperativeMatrixReduceNV
                | Self::CooperativeMatrixLoadTensorNV
                | Self::CooperativeMatrixPerElementOpNV
                | Self::ConstantFunctionPointerINTEL
                | Self::UntypedVariableLengthArrayINTEL
        )
    }
}
