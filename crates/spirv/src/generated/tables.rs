// Written by `cargo xtask grammar` from the grammars of SPIRV-Headers (MIT, The Khronos Group Inc.).

use crate::grammar::notation::*;

pub static INSTRUCTIONS: &[Entry] = &[
    entry((16972, 5), 0, (0, 0)), // OpNop
    entry((16977, 7), 1, (33, 2)), // OpUndef
    entry((16984, 17), 2, (13, 1)), // OpSourceContinued
    entry((17001, 8), 3, (35, 4)), // OpSource
    entry((17009, 17), 4, (13, 1)), // OpSourceExtension
    entry((17026, 6), 5, (39, 2)), // OpName
    entry((17032, 12), 6, (41, 3)), // OpMemberName
    entry((17044, 8), 7, (44, 2)), // OpString
    entry((17052, 6), 8, (46, 3)), // OpLine
    entry((17058, 11), 10, (13, 1)), // OpExtension
    entry((17069, 15), 11, (44, 2)), // OpExtInstImport
    entry((17084, 9), 12, (49, 5)), // OpExtInst
    entry((17093, 13), 14, (54, 2)), // OpMemoryModel
    entry((17106, 12), 15, (56, 4)), // OpEntryPoint
    entry((17118, 15), 16, (60, 2)), // OpExecutionMode
    entry((17133, 12), 17, (62, 1)), // OpCapability
    entry((17145, 10), 19, (34, 1)), // OpTypeVoid
    entry((17155, 10), 20, (34, 1)), // OpTypeBool
    entry((17165, 9), 21, (63, 3)), // OpTypeInt
    entry((17174, 11), 22, (66, 3)), // OpTypeFloat
    entry((17185, 12), 23, (69, 3)), // OpTypeVector
    entry((17197, 12), 24, (69, 3)).with_capabilities((82, 1)), // OpTypeMatrix
    entry((17209, 11), 25, (72, 9)), // OpTypeImage
    entry((17220, 13), 26, (34, 1)), // OpTypeSampler
    entry((17233, 18), 27, (50, 2)), // OpTypeSampledImage
    entry((17251, 11), 28, (81, 3)), // OpTypeArray
    entry((17262, 18), 29, (50, 2)).with_capabilities((0, 1)), // OpTypeRuntimeArray
    entry((17280, 12), 30, (84, 2)), // OpTypeStruct
    entry((17292, 12), 31, (44, 2)).with_capabilities((10, 1)), // OpTypeOpaque
    entry((17304, 13), 32, (86, 3)), // OpTypePointer
    entry((17317, 14), 33, (89, 3)), // OpTypeFunction
    entry((17331, 11), 34, (34, 1)).with_capabilities((10, 1)), // OpTypeEvent
    entry((17342, 17), 35, (34, 1)).with_capabilities((169, 1)), // OpTypeDeviceEvent
    entry((17359, 15), 36, (34, 1)).with_capabilities((170, 1)), // OpTypeReserveId
    entry((17374, 11), 37, (34, 1)).with_capabilities((169, 1)), // OpTypeQueue
    entry((17385, 10), 38, (92, 2)).with_capabilities((170, 1)), // OpTypePipe
    entry((17395, 20), 39, (94, 2)).with_capabilities((23, 2)), // OpTypeForwardPointer
    entry((17415, 14), 41, (33, 2)), // OpConstantTrue
    entry((17429, 15), 42, (33, 2)), // OpConstantFalse
    entry((17444, 10), 43, (96, 3)), // OpConstant
    entry((17454, 19), 44, (99, 3)), // OpConstantComposite
    entry((17473, 17), 45, (102, 5)).with_capabilities((205, 1)), // OpConstantSampler
    entry((17490, 14), 46, (33, 2)), // OpConstantNull
    entry((17504, 18), 48, (33, 2)), // OpSpecConstantTrue
    entry((17522, 19), 49, (33, 2)), // OpSpecConstantFalse
    entry((17541, 14), 50, (96, 3)), // OpSpecConstant
    entry((17555, 23), 51, (99, 3)), // OpSpecConstantComposite
    entry((17578, 16), 52, (107, 3)), // OpSpecConstantOp
    entry((17594, 10), 54, (110, 4)), // OpFunction
    entry((17604, 19), 55, (33, 2)), // OpFunctionParameter
    entry((17623, 13), 56, (0, 0)), // OpFunctionEnd
    entry((17636, 14), 57, (114, 4)), // OpFunctionCall
    entry((17650, 10), 59, (118, 4)), // OpVariable
    entry((17660, 19), 60, (122, 5)), // OpImageTexelPointer
    entry((17679, 6), 61, (127, 4)), // OpLoad
    entry((17685, 7), 62, (131, 3)), // OpStore
    entry((17692, 12), 63, (134, 4)), // OpCopyMemory
    entry((17704, 17), 64, (138, 5)).with_capabilities((206, 2)), // OpCopyMemorySized
    entry((17721, 13), 65, (114, 4)), // OpAccessChain
    entry((17734, 21), 66, (114, 4)), // OpInBoundsAccessChain
    entry((17755, 16), 67, (143, 5)).with_capabilities((208, 4)), // OpPtrAccessChain
    entry((17771, 13), 68, (148, 4)).with_capabilities((0, 1)), // OpArrayLength
    entry((17784, 24), 69, (49, 3)).with_capabilities((10, 1)), // OpGenericPtrMemSemantics
    entry((17808, 24), 70, (143, 5)).with_capabilities((23, 1)), // OpInBoundsPtrAccessChain
    entry((17832, 10), 71, (152, 2)), // OpDecorate
    entry((17842, 16), 72, (154, 3)), // OpMemberDecorate
    entry((17858, 17), 73, (34, 1)), // OpDecorationGroup
    entry((17875, 15), 74, (90, 2)), // OpGroupDecorate
    entry((17890, 21), 75, (157, 2)), // OpGroupMemberDecorate
    entry((17911, 22), 77, (122, 4)), // OpVectorExtractDynamic
    entry((17933, 21), 78, (122, 5)), // OpVectorInsertDynamic
    entry((17954, 15), 79, (159, 5)), // OpVectorShuffle
    entry((17969, 20), 80, (99, 3)), // OpCompositeConstruct
    entry((17989, 18), 81, (164, 4)), // OpCompositeExtract
    entry((18007, 17), 82, (159, 5)), // OpCompositeInsert
    entry((18024, 12), 83, (49, 3)), // OpCopyObject
    entry((18036, 11), 84, (49, 3)).with_capabilities((82, 1)), // OpTranspose
    entry((18047, 14), 86, (122, 4)), // OpSampledImage
    entry((18061, 24), 87, (168, 5)).with_capabilities((0, 1)), // OpImageSampleImplicitLod
    entry((18085, 24), 88, (173, 5)), // OpImageSampleExplicitLod
    entry((18109, 28), 89, (178, 6)).with_capabilities((0, 1)), // OpImageSampleDrefImplicitLod
    entry((18137, 28), 90, (184, 6)).with_capabilities((0, 1)), // OpImageSampleDrefExplicitLod
    entry((18165, 28), 91, (168, 5)).with_capabilities((0, 1)), // OpImageSampleProjImplicitLod
    entry((18193, 28), 92, (173, 5)).with_capabilities((0, 1)), // OpImageSampleProjExplicitLod
    entry((18221, 32), 93, (178, 6)).with_capabilities((0, 1)), // OpImageSampleProjDrefImplicitLod
    entry((18253, 32), 94, (184, 6)).with_capabilities((0, 1)), // OpImageSampleProjDrefExplicitLod
    entry((18285, 12), 95, (168, 5)), // OpImageFetch
    entry((18297, 13), 96, (178, 6)).with_capabilities((0, 1)), // OpImageGather
    entry((18310, 17), 97, (178, 6)).with_capabilities((0, 1)), // OpImageDrefGather
    entry((18327, 11), 98, (168, 5)), // OpImageRead
    entry((18338, 12), 99, (180, 4)), // OpImageWrite
    entry((18350, 7), 100, (49, 3)), // OpImage
    entry((18357, 18), 101, (49, 3)).with_capabilities((10, 1)), // OpImageQueryFormat
    entry((18375, 17), 102, (49, 3)).with_capabilities((10, 1)), // OpImageQueryOrder
    entry((18392, 19), 103, (122, 4)).with_capabilities((212, 2)), // OpImageQuerySizeLod
    entry((18411, 16), 104, (49, 3)).with_capabilities((212, 2)), // OpImageQuerySize
    entry((18427, 15), 105, (122, 4)).with_capabilities((213, 1)), // OpImageQueryLod
    entry((18442, 18), 106, (49, 3)).with_capabilities((212, 2)), // OpImageQueryLevels
    entry((18460, 19), 107, (49, 3)).with_capabilities((212, 2)), // OpImageQuerySamples
    entry((18479, 13), 109, (49, 3)), // OpConvertFToU
    entry((18492, 13), 110, (49, 3)), // OpConvertFToS
    entry((18505, 13), 111, (49, 3)), // OpConvertSToF
    entry((18518, 13), 112, (49, 3)), // OpConvertUToF
    entry((18531, 10), 113, (49, 3)), // OpUConvert
    entry((18541, 10), 114, (49, 3)), // OpSConvert
    entry((18551, 10), 115, (49, 3)), // OpFConvert
    entry((18561, 15), 116, (49, 3)).with_capabilities((0, 1)), // OpQuantizeToF16
    entry((18576, 15), 117, (49, 3)).with_capabilities((23, 2)), // OpConvertPtrToU
    entry((18591, 16), 118, (49, 3)).with_capabilities((10, 1)), // OpSatConvertSToU
    entry((18607, 16), 119, (49, 3)).with_capabilities((10, 1)), // OpSatConvertUToS
    entry((18623, 15), 120, (49, 3)).with_capabilities((23, 2)), // OpConvertUToPtr
    entry((18638, 18), 121, (49, 3)).with_capabilities((10, 1)), // OpPtrCastToGeneric
    entry((18656, 18), 122, (49, 3)).with_capabilities((10, 1)), // OpGenericCastToPtr
    entry((18674, 26), 123, (190, 4)).with_capabilities((10, 1)), // OpGenericCastToPtrExplicit
    entry((18700, 9), 124, (49, 3)), // OpBitcast
    entry((18709, 9), 126, (49, 3)), // OpSNegate
    entry((18718, 9), 127, (49, 3)), // OpFNegate
    entry((18727, 6), 128, (122, 4)), // OpIAdd
    entry((18733, 6), 129, (122, 4)), // OpFAdd
    entry((18739, 6), 130, (122, 4)), // OpISub
    entry((18745, 6), 131, (122, 4)), // OpFSub
    entry((18751, 6), 132, (122, 4)), // OpIMul
    entry((18757, 6), 133, (122, 4)), // OpFMul
    entry((18763, 6), 134, (122, 4)), // OpUDiv
    entry((18769, 6), 135, (122, 4)), // OpSDiv
    entry((18775, 6), 136, (122, 4)), // OpFDiv
    entry((18781, 6), 137, (122, 4)), // OpUMod
    entry((18787, 6), 138, (122, 4)), // OpSRem
    entry((18793, 6), 139, (122, 4)), // OpSMod
    entry((18799, 6), 140, (122, 4)), // OpFRem
    entry((18805, 6), 141, (122, 4)), // OpFMod
    entry((18811, 19), 142, (122, 4)), // OpVectorTimesScalar
    entry((18830, 19), 143, (122, 4)).with_capabilities((82, 1)), // OpMatrixTimesScalar
    entry((18849, 19), 144, (122, 4)).with_capabilities((82, 1)), // OpVectorTimesMatrix
    entry((18868, 19), 145, (122, 4)).with_capabilities((82, 1)), // OpMatrixTimesVector
    entry((18887, 19), 146, (122, 4)).with_capabilities((82, 1)), // OpMatrixTimesMatrix
    entry((18906, 14), 147, (122, 4)).with_capabilities((82, 1)), // OpOuterProduct
    entry((18920, 5), 148, (122, 4)), // OpDot
    entry((18925, 11), 149, (122, 4)), // OpIAddCarry
    entry((18936, 12), 150, (122, 4)), // OpISubBorrow
    entry((18948, 14), 151, (122, 4)), // OpUMulExtended
    entry((18962, 14), 152, (122, 4)), // OpSMulExtended
    entry((18976, 5), 154, (49, 3)), // OpAny
    entry((18981, 5), 155, (49, 3)), // OpAll
    entry((18986, 7), 156, (49, 3)), // OpIsNan
    entry((18993, 7), 157, (49, 3)), // OpIsInf
    entry((19000, 10), 158, (49, 3)).with_capabilities((10, 1)), // OpIsFinite
    entry((19010, 10), 159, (49, 3)).with_capabilities((10, 1)), // OpIsNormal
    entry((19020, 12), 160, (49, 3)).with_capabilities((10, 1)), // OpSignBitSet
    entry((19032, 15), 161, (122, 4)).with_capabilities((10, 1)), // OpLessOrGreater
    entry((19047, 9), 162, (122, 4)).with_capabilities((10, 1)), // OpOrdered
    entry((19056, 11), 163, (122, 4)).with_capabilities((10, 1)), // OpUnordered
    entry((19067, 14), 164, (122, 4)), // OpLogicalEqual
    entry((19081, 17), 165, (122, 4)), // OpLogicalNotEqual
    entry((19098, 11), 166, (122, 4)), // OpLogicalOr
    entry((19109, 12), 167, (122, 4)), // OpLogicalAnd
    entry((19121, 12), 168, (49, 3)), // OpLogicalNot
    entry((19133, 8), 169, (122, 5)), // OpSelect
    entry((19141, 8), 170, (122, 4)), // OpIEqual
    entry((19149, 11), 171, (122, 4)), // OpINotEqual
    entry((19160, 14), 172, (122, 4)), // OpUGreaterThan
    entry((19174, 14), 173, (122, 4)), // OpSGreaterThan
    entry((19188, 19), 174, (122, 4)), // OpUGreaterThanEqual
    entry((19207, 19), 175, (122, 4)), // OpSGreaterThanEqual
    entry((19226, 11), 176, (122, 4)), // OpULessThan
    entry((19237, 11), 177, (122, 4)), // OpSLessThan
    entry((19248, 16), 178, (122, 4)), // OpULessThanEqual
    entry((19264, 16), 179, (122, 4)), // OpSLessThanEqual
    entry((19280, 11), 180, (122, 4)), // OpFOrdEqual
    entry((19291, 13), 181, (122, 4)), // OpFUnordEqual
    entry((19304, 14), 182, (122, 4)), // OpFOrdNotEqual
    entry((19318, 16), 183, (122, 4)), // OpFUnordNotEqual
    entry((19334, 14), 184, (122, 4)), // OpFOrdLessThan
    entry((19348, 16), 185, (122, 4)), // OpFUnordLessThan
    entry((19364, 17), 186, (122, 4)), // OpFOrdGreaterThan
    entry((19381, 19), 187, (122, 4)), // OpFUnordGreaterThan
    entry((19400, 19), 188, (122, 4)), // OpFOrdLessThanEqual
    entry((19419, 21), 189, (122, 4)), // OpFUnordLessThanEqual
    entry((19440, 22), 190, (122, 4)), // OpFOrdGreaterThanEqual
    entry((19462, 24), 191, (122, 4)), // OpFUnordGreaterThanEqual
    entry((19486, 19), 194, (122, 4)), // OpShiftRightLogical
    entry((19505, 22), 195, (122, 4)), // OpShiftRightArithmetic
    entry((19527, 18), 196, (122, 4)), // OpShiftLeftLogical
    entry((19545, 11), 197, (122, 4)), // OpBitwiseOr
    entry((19556, 12), 198, (122, 4)), // OpBitwiseXor
    entry((19568, 12), 199, (122, 4)), // OpBitwiseAnd
    entry((19580, 5), 200, (49, 3)), // OpNot
    entry((19585, 16), 201, (194, 6)).with_capabilities((214, 2)), // OpBitFieldInsert
    entry((19601, 18), 202, (122, 5)).with_capabilities((214, 2)), // OpBitFieldSExtract
    entry((19619, 18), 203, (122, 5)).with_capabilities((214, 2)), // OpBitFieldUExtract
    entry((19637, 12), 204, (49, 3)).with_capabilities((214, 2)), // OpBitReverse
    entry((19649, 10), 205, (49, 3)), // OpBitCount
    entry((19659, 6), 207, (49, 3)).with_capabilities((0, 1)), // OpDPdx
    entry((19665, 6), 208, (49, 3)).with_capabilities((0, 1)), // OpDPdy
    entry((19671, 8), 209, (49, 3)).with_capabilities((0, 1)), // OpFwidth
    entry((19679, 10), 210, (49, 3)).with_capabilities((216, 1)), // OpDPdxFine
    entry((19689, 10), 211, (49, 3)).with_capabilities((216, 1)), // OpDPdyFine
    entry((19699, 12), 212, (49, 3)).with_capabilities((216, 1)), // OpFwidthFine
    entry((19711, 12), 213, (49, 3)).with_capabilities((216, 1)), // OpDPdxCoarse
    entry((19723, 12), 214, (49, 3)).with_capabilities((216, 1)), // OpDPdyCoarse
    entry((19735, 14), 215, (49, 3)).with_capabilities((216, 1)), // OpFwidthCoarse
    entry((19749, 12), 218, (0, 0)).with_capabilities((18, 1)), // OpEmitVertex
    entry((19761, 14), 219, (0, 0)).with_capabilities((18, 1)), // OpEndPrimitive
    entry((19775, 18), 220, (0, 1)).with_capabilities((86, 1)), // OpEmitStreamVertex
    entry((19793, 20), 221, (0, 1)).with_capabilities((86, 1)), // OpEndStreamPrimitive
    entry((19813, 16), 224, (200, 3)), // OpControlBarrier
    entry((19829, 15), 225, (201, 2)), // OpMemoryBarrier
    entry((19844, 12), 227, (203, 5)), // OpAtomicLoad
    entry((19856, 13), 228, (208, 4)), // OpAtomicStore
    entry((19869, 16), 229, (203, 6)), // OpAtomicExchange
    entry((19885, 23), 230, (212, 8)), // OpAtomicCompareExchange
    entry((19908, 27), 231, (212, 8)).with_capabilities((10, 1)), // OpAtomicCompareExchangeWeak
    entry((19935, 18), 232, (203, 5)), // OpAtomicIIncrement
    entry((19953, 18), 233, (203, 5)), // OpAtomicIDecrement
    entry((19971, 12), 234, (203, 6)), // OpAtomicIAdd
    entry((19983, 12), 235, (203, 6)), // OpAtomicISub
    entry((19995, 12), 236, (203, 6)), // OpAtomicSMin
    entry((20007, 12), 237, (203, 6)), // OpAtomicUMin
    entry((20019, 12), 238, (203, 6)), // OpAtomicSMax
    entry((20031, 12), 239, (203, 6)), // OpAtomicUMax
    entry((20043, 11), 240, (203, 6)), // OpAtomicAnd
    entry((20054, 10), 241, (203, 6)), // OpAtomicOr
    entry((20064, 11), 242, (203, 6)), // OpAtomicXor
    entry((20075, 5), 245, (220, 3)), // OpPhi
    entry((20080, 11), 246, (223, 3)), // OpLoopMerge
    entry((20091, 16), 247, (226, 2)), // OpSelectionMerge
    entry((20107, 7), 248, (34, 1)), // OpLabel
    entry((20114, 8), 249, (0, 1)), // OpBranch
    entry((20122, 19), 250, (228, 4)), // OpBranchConditional
    entry((20141, 8), 251, (232, 3)), // OpSwitch
    entry((20149, 6), 252, (0, 0)).with_capabilities((0, 1)), // OpKill
    entry((20155, 8), 253, (0, 0)), // OpReturn
    entry((20163, 13), 254, (0, 1)), // OpReturnValue
    entry((20176, 13), 255, (0, 0)), // OpUnreachable
    entry((20189, 15), 256, (41, 2)).with_capabilities((10, 1)), // OpLifetimeStart
    entry((20204, 14), 257, (41, 2)).with_capabilities((10, 1)), // OpLifetimeStop
    entry((20218, 16), 259, (235, 8)).with_capabilities((10, 1)), // OpGroupAsyncCopy
    entry((20234, 17), 260, (237, 3)).with_capabilities((10, 1)), // OpGroupWaitEvents
    entry((20251, 10), 261, (235, 4)).with_capabilities((217, 1)), // OpGroupAll
    entry((20261, 10), 262, (235, 4)).with_capabilities((217, 1)), // OpGroupAny
    entry((20271, 16), 263, (235, 5)).with_capabilities((217, 1)), // OpGroupBroadcast
    entry((20287, 11), 264, (243, 5)).with_capabilities((217, 1)), // OpGroupIAdd
    entry((20298, 11), 265, (243, 5)).with_capabilities((217, 1)), // OpGroupFAdd
    entry((20309, 11), 266, (243, 5)).with_capabilities((217, 1)), // OpGroupFMin
    entry((20320, 11), 267, (243, 5)).with_capabilities((217, 1)), // OpGroupUMin
    entry((20331, 11), 268, (243, 5)).with_capabilities((217, 1)), // OpGroupSMin
    entry((20342, 11), 269, (243, 5)).with_capabilities((217, 1)), // OpGroupFMax
    entry((20353, 11), 270, (243, 5)).with_capabilities((217, 1)), // OpGroupUMax
    entry((20364, 11), 271, (243, 5)).with_capabilities((217, 1)), // OpGroupSMax
    entry((20375, 10), 274, (194, 6)).with_capabilities((170, 1)), // OpReadPipe
    entry((20385, 11), 275, (194, 6)).with_capabilities((170, 1)), // OpWritePipe
    entry((20396, 18), 276, (248, 8)).with_capabilities((170, 1)), // OpReservedReadPipe
    entry((20414, 19), 277, (248, 8)).with_capabilities((170, 1)), // OpReservedWritePipe
    entry((20433, 24), 278, (194, 6)).with_capabilities((170, 1)), // OpReserveReadPipePackets
    entry((20457, 25), 279, (194, 6)).with_capabilities((170, 1)), // OpReserveWritePipePackets
    entry((20482, 16), 280, (196, 4)).with_capabilities((170, 1)), // OpCommitReadPipe
    entry((20498, 17), 281, (196, 4)).with_capabilities((170, 1)), // OpCommitWritePipe
    entry((20515, 18), 282, (49, 3)).with_capabilities((170, 1)), // OpIsValidReserveId
    entry((20533, 19), 283, (122, 5)).with_capabilities((170, 1)), // OpGetNumPipePackets
    entry((20552, 19), 284, (122, 5)).with_capabilities((170, 1)), // OpGetMaxPipePackets
    entry((20571, 29), 285, (235, 7)).with_capabilities((170, 1)), // OpGroupReserveReadPipePackets
    entry((20600, 30), 286, (235, 7)).with_capabilities((170, 1)), // OpGroupReserveWritePipePackets
    entry((20630, 21), 287, (237, 5)).with_capabilities((170, 1)), // OpGroupCommitReadPipe
    entry((20651, 22), 288, (237, 5)).with_capabilities((170, 1)), // OpGroupCommitWritePipe
    entry((20673, 15), 291, (194, 6)).with_capabilities((169, 1)), // OpEnqueueMarker
    entry((20688, 15), 292, (256, 13)).with_capabilities((169, 1)), // OpEnqueueKernel
    entry((20703, 31), 293, (248, 7)).with_capabilities((169, 1)), // OpGetKernelNDrangeSubGroupCount
    entry((20734, 33), 294, (248, 7)).with_capabilities((169, 1)), // OpGetKernelNDrangeMaxSubGroupSize
    entry((20767, 24), 295, (194, 6)).with_capabilities((169, 1)), // OpGetKernelWorkGroupSize
    entry((20791, 41), 296, (194, 6)).with_capabilities((169, 1)), // OpGetKernelPreferredWorkGroupSizeMultiple
    entry((20832, 13), 297, (0, 1)).with_capabilities((169, 1)), // OpRetainEvent
    entry((20845, 14), 298, (0, 1)).with_capabilities((169, 1)), // OpReleaseEvent
    entry((20859, 17), 299, (33, 2)).with_capabilities((169, 1)), // OpCreateUserEvent
    entry((20876, 14), 300, (49, 3)).with_capabilities((169, 1)), // OpIsValidEvent
    entry((20890, 20), 301, (0, 2)).with_capabilities((169, 1)), // OpSetUserEventStatus
    entry((20910, 27), 302, (0, 3)).with_capabilities((169, 1)), // OpCaptureEventProfilingInfo
    entry((20937, 17), 303, (33, 2)).with_capabilities((169, 1)), // OpGetDefaultQueue
    entry((20954, 14), 304, (122, 5)).with_capabilities((169, 1)), // OpBuildNDRange
    entry((20968, 30), 305, (168, 5)).with_capabilities((218, 1)), // OpImageSparseSampleImplicitLod
    entry((20998, 30), 306, (173, 5)).with_capabilities((218, 1)), // OpImageSparseSampleExplicitLod
    entry((21028, 34), 307, (178, 6)).with_capabilities((218, 1)), // OpImageSparseSampleDrefImplicitLod
    entry((21062, 34), 308, (184, 6)).with_capabilities((218, 1)), // OpImageSparseSampleDrefExplicitLod
    entry((21096, 34), 309, (168, 5)).with_capabilities((218, 1)).never_core(), // OpImageSparseSampleProjImplicitLod
    entry((21130, 34), 310, (173, 5)).with_capabilities((218, 1)).never_core(), // OpImageSparseSampleProjExplicitLod
    entry((21164, 38), 311, (178, 6)).with_capabilities((218, 1)).never_core(), // OpImageSparseSampleProjDrefImplicitLod
    entry((21202, 38), 312, (184, 6)).with_capabilities((218, 1)).never_core(), // OpImageSparseSampleProjDrefExplicitLod
    entry((21240, 18), 313, (168, 5)).with_capabilities((218, 1)), // OpImageSparseFetch
    entry((21258, 19), 314, (178, 6)).with_capabilities((218, 1)), // OpImageSparseGather
    entry((21277, 23), 315, (178, 6)).with_capabilities((218, 1)), // OpImageSparseDrefGather
    entry((21300, 27), 316, (49, 3)).with_capabilities((218, 1)), // OpImageSparseTexelsResident
    entry((21327, 8), 317, (0, 0)), // OpNoLine
    entry((21335, 22), 318, (203, 5)).with_capabilities((10, 1)), // OpAtomicFlagTestAndSet
    entry((21357, 17), 319, (205, 3)).with_capabilities((10, 1)), // OpAtomicFlagClear
    entry((21374, 17), 320, (168, 5)).with_capabilities((218, 1)), // OpImageSparseRead
    entry((21391, 8), 321, (49, 3)).with_capabilities((23, 1)).since(1), // OpSizeOf
    entry((21399, 17), 322, (34, 1)).with_capabilities((219, 1)).since(1), // OpTypePipeStorage
    entry((21416, 21), 323, (269, 5)).with_capabilities((219, 1)).since(1), // OpConstantPipeStorage
    entry((21437, 27), 324, (49, 3)).with_capabilities((219, 1)).since(1), // OpCreatePipeFromPipeStorage
    entry((21464, 36), 325, (248, 7)).with_capabilities((35, 1)).since(1), // OpGetKernelLocalSizeForSubgroupCount
    entry((21500, 26), 326, (194, 6)).with_capabilities((35, 1)).since(1), // OpGetKernelMaxNumSubgroups
    entry((21526, 18), 327, (34, 1)).with_capabilities((220, 1)).since(1), // OpTypeNamedBarrier
    entry((21544, 24), 328, (49, 3)).with_capabilities((220, 1)).since(1), // OpNamedBarrierInitialize
    entry((21568, 20), 329, (205, 3)).with_capabilities((220, 1)).since(1), // OpMemoryNamedBarrier
    entry((21588, 17), 330, (13, 1)).since(1), // OpModuleProcessed
    entry((21605, 17), 331, (60, 2)).since(2), // OpExecutionModeId
    entry((21622, 12), 332, (152, 2)).with_extensions((85, 1)).since(2), // OpDecorateId
    entry((21634, 22), 333, (235, 3)).with_capabilities((136, 1)).since(3), // OpGroupNonUniformElect
    entry((21656, 20), 334, (235, 4)).with_capabilities((221, 1)).since(3), // OpGroupNonUniformAll
    entry((21676, 20), 335, (235, 4)).with_capabilities((221, 1)).since(3), // OpGroupNonUniformAny
    entry((21696, 25), 336, (235, 4)).with_capabilities((221, 1)).since(3), // OpGroupNonUniformAllEqual
    entry((21721, 26), 337, (235, 5)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformBroadcast
    entry((21747, 31), 338, (235, 4)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformBroadcastFirst
    entry((21778, 23), 339, (235, 4)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformBallot
    entry((21801, 30), 340, (235, 4)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformInverseBallot
    entry((21831, 33), 341, (235, 5)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformBallotBitExtract
    entry((21864, 31), 342, (243, 5)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformBallotBitCount
    entry((21895, 30), 343, (235, 4)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformBallotFindLSB
    entry((21925, 30), 344, (235, 4)).with_capabilities((140, 1)).since(3), // OpGroupNonUniformBallotFindMSB
    entry((21955, 24), 345, (235, 5)).with_capabilities((222, 1)).since(3), // OpGroupNonUniformShuffle
    entry((21979, 27), 346, (235, 5)).with_capabilities((222, 1)).since(3), // OpGroupNonUniformShuffleXor
    entry((22006, 26), 347, (235, 5)).with_capabilities((223, 1)).since(3), // OpGroupNonUniformShuffleUp
    entry((22032, 28), 348, (235, 5)).with_capabilities((223, 1)).since(3), // OpGroupNonUniformShuffleDown
    entry((22060, 21), 349, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformIAdd
    entry((22081, 21), 350, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformFAdd
    entry((22102, 21), 351, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformIMul
    entry((22123, 21), 352, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformFMul
    entry((22144, 21), 353, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformSMin
    entry((22165, 21), 354, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformUMin
    entry((22186, 21), 355, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformFMin
    entry((22207, 21), 356, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformSMax
    entry((22228, 21), 357, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformUMax
    entry((22249, 21), 358, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformFMax
    entry((22270, 27), 359, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformBitwiseAnd
    entry((22297, 26), 360, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformBitwiseOr
    entry((22323, 27), 361, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformBitwiseXor
    entry((22350, 27), 362, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformLogicalAnd
    entry((22377, 26), 363, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformLogicalOr
    entry((22403, 27), 364, (274, 6)).with_capabilities((224, 3)).since(3), // OpGroupNonUniformLogicalXor
    entry((22430, 30), 365, (235, 5)).with_capabilities((227, 1)).since(3), // OpGroupNonUniformQuadBroadcast
    entry((22460, 25), 366, (235, 5)).with_capabilities((227, 1)).since(3), // OpGroupNonUniformQuadSwap
    entry((22485, 13), 400, (49, 3)).since(4), // OpCopyLogical
    entry((22498, 10), 401, (122, 4)).since(4), // OpPtrEqual
    entry((22508, 13), 402, (122, 4)).since(4), // OpPtrNotEqual
    entry((22521, 9), 403, (122, 4)).with_capabilities((208, 3)).since(4), // OpPtrDiff
    entry((22530, 24), 4160, (280, 4)).with_capabilities((36, 1)).never_core(), // OpColorAttachmentReadEXT
    entry((22554, 24), 4161, (284, 3)).with_capabilities((37, 1)).never_core(), // OpDepthAttachmentReadEXT
    entry((22578, 26), 4162, (284, 3)).with_capabilities((38, 1)).never_core(), // OpStencilAttachmentReadEXT
    entry((22604, 15), 4163, (287, 4)).with_capabilities((204, 1)).never_core(), // OpTypeTensorARM
    entry((22619, 15), 4164, (291, 5)).with_capabilities((204, 1)).never_core(), // OpTensorReadARM
    entry((22634, 16), 4165, (296, 4)).with_capabilities((204, 1)).never_core(), // OpTensorWriteARM
    entry((22650, 20), 4166, (122, 4)).with_capabilities((204, 1)).never_core(), // OpTensorQuerySizeARM
    entry((22670, 18), 4181, (269, 3)).with_capabilities((228, 1)).never_core(), // OpGraphConstantARM
    entry((22688, 20), 4182, (57, 3)).with_capabilities((228, 1)).never_core(), // OpGraphEntryPointARM
    entry((22708, 10), 4183, (33, 2)).with_capabilities((228, 1)).never_core(), // OpGraphARM
    entry((22718, 15), 4184, (114, 4)).with_capabilities((228, 1)).never_core(), // OpGraphInputARM
    entry((22733, 19), 4185, (145, 3)).with_capabilities((228, 1)).never_core(), // OpGraphSetOutputARM
    entry((22752, 13), 4186, (0, 0)).with_capabilities((228, 1)).never_core(), // OpGraphEndARM
    entry((22765, 14), 4190, (300, 3)).with_capabilities((228, 1)).never_core(), // OpTypeGraphARM
    entry((22779, 19), 4195, (122, 4)).with_capabilities((229, 1)).never_core(), // OpBitcastExtractEXT
    entry((22798, 21), 4416, (0, 0)).with_capabilities((0, 1)).with_extensions((362, 1)).since(6), // OpTerminateInvocation
    entry((22819, 23), 4417, (86, 2)).with_capabilities((182, 1)).never_core(), // OpTypeUntypedPointerKHR
    entry((22842, 20), 4418, (303, 5)).with_capabilities((182, 1)).never_core(), // OpUntypedVariableKHR
    entry((22862, 23), 4419, (143, 5)).with_capabilities((182, 1)).never_core(), // OpUntypedAccessChainKHR
    entry((22885, 31), 4420, (143, 5)).with_capabilities((182, 1)).never_core(), // OpUntypedInBoundsAccessChainKHR
    entry((22916, 19), 4421, (49, 3)).with_capabilities((137, 1)).with_extensions((127, 1)).never_core(), // OpSubgroupBallotKHR
    entry((22935, 28), 4422, (49, 3)).with_capabilities((137, 1)).with_extensions((127, 1)).never_core(), // OpSubgroupFirstInvocationKHR
    entry((22963, 26), 4423, (308, 6)).with_capabilities((182, 1)).never_core(), // OpUntypedPtrAccessChainKHR
    entry((22989, 34), 4424, (308, 6)).with_capabilities((182, 1)).never_core(), // OpUntypedInBoundsPtrAccessChainKHR
    entry((23023, 23), 4425, (314, 5)).with_capabilities((182, 1)).never_core(), // OpUntypedArrayLengthKHR
    entry((23046, 20), 4426, (319, 5)).with_capabilities((182, 1)).never_core(), // OpUntypedPrefetchKHR
    entry((23066, 8), 4427, (122, 5)).with_capabilities((230, 1)).never_core(), // OpFmaKHR
    entry((23074, 16), 4428, (49, 3)).with_capabilities((231, 1)).with_extensions((182, 1)).never_core(), // OpSubgroupAllKHR
    entry((23090, 16), 4429, (49, 3)).with_capabilities((231, 1)).with_extensions((182, 1)).never_core(), // OpSubgroupAnyKHR
    entry((23106, 21), 4430, (49, 3)).with_capabilities((231, 1)).with_extensions((182, 1)).never_core(), // OpSubgroupAllEqualKHR
    entry((23127, 26), 4431, (324, 6)).with_capabilities((232, 1)).never_core(), // OpGroupNonUniformRotateKHR
    entry((23153, 27), 4432, (122, 4)).with_capabilities((137, 1)).with_extensions((127, 1)).never_core(), // OpSubgroupReadInvocationKHR
    entry((23180, 27), 4433, (49, 5)).with_extensions((363, 1)).never_core(), // OpExtInstWithForwardRefsKHR
    entry((23207, 26), 4434, (330, 11)).with_capabilities((182, 1)).never_core(), // OpUntypedGroupAsyncCopyKHR
    entry((23233, 13), 4445, (341, 11)).with_capabilities((12, 1)).with_extensions((57, 1)).never_core(), // OpTraceRayKHR
    entry((23246, 20), 4446, (0, 2)).with_capabilities((12, 1)).with_extensions((57, 1)).never_core(), // OpExecuteCallableKHR
    entry((23266, 36), 4447, (49, 3)).with_capabilities((233, 2)).with_extensions((364, 2)).never_core(), // OpConvertUToAccelerationStructureKHR
    entry((23302, 23), 4448, (0, 0)).with_capabilities((12, 1)).with_extensions((57, 1)).never_core(), // OpIgnoreIntersectionKHR
    entry((23325, 17), 4449, (0, 0)).with_capabilities((12, 1)).with_extensions((57, 1)).never_core(), // OpTerminateRayKHR
    entry((23342, 6), 4450, (352, 5)).with_capabilities((235, 1)).with_extensions((312, 1)).with_aliases((366, 1)).since(6), // OpSDot
    entry((23348, 6), 4451, (352, 5)).with_capabilities((235, 1)).with_extensions((312, 1)).with_aliases((367, 1)).since(6), // OpUDot
    entry((23354, 7), 4452, (352, 5)).with_capabilities((235, 1)).with_extensions((312, 1)).with_aliases((368, 1)).since(6), // OpSUDot
    entry((23361, 12), 4453, (357, 6)).with_capabilities((235, 1)).with_extensions((312, 1)).with_aliases((369, 1)).since(6), // OpSDotAccSat
    entry((23373, 12), 4454, (357, 6)).with_capabilities((235, 1)).with_extensions((312, 1)).with_aliases((370, 1)).since(6), // OpUDotAccSat
    entry((23385, 13), 4455, (357, 6)).with_capabilities((235, 1)).with_extensions((312, 1)).with_aliases((371, 1)).since(6), // OpSUDotAccSat
    entry((23398, 26), 4456, (363, 6)).with_capabilities((172, 1)).never_core(), // OpTypeCooperativeMatrixKHR
    entry((23424, 26), 4457, (369, 6)).with_capabilities((172, 1)).never_core(), // OpCooperativeMatrixLoadKHR
    entry((23450, 27), 4458, (375, 5)).with_capabilities((172, 1)).never_core(), // OpCooperativeMatrixStoreKHR
    entry((23477, 28), 4459, (380, 6)).with_capabilities((172, 1)).never_core(), // OpCooperativeMatrixMulAddKHR
    entry((23505, 28), 4460, (49, 3)).with_capabilities((172, 1)).never_core(), // OpCooperativeMatrixLengthKHR
    entry((23533, 31), 4461, (49, 3)).with_capabilities((236, 1)).never_core(), // OpConstantCompositeReplicateEXT
    entry((23564, 35), 4462, (49, 3)).with_capabilities((236, 1)).never_core(), // OpSpecConstantCompositeReplicateEXT
    entry((23599, 32), 4463, (49, 3)).with_capabilities((236, 1)).never_core(), // OpCompositeConstructReplicateEXT
    entry((23631, 17), 4472, (34, 1)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpTypeRayQueryKHR
    entry((23648, 23), 4473, (258, 8)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryInitializeKHR
    entry((23671, 22), 4474, (0, 1)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryTerminateKHR
    entry((23693, 33), 4475, (0, 2)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGenerateIntersectionKHR
    entry((23726, 32), 4476, (0, 1)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryConfirmIntersectionKHR
    entry((23758, 20), 4477, (49, 3)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryProceedKHR
    entry((23778, 32), 4479, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionTypeKHR
    entry((23810, 25), 4480, (122, 5)).with_capabilities((237, 1)).never_core(), // OpImageSampleWeightedQCOM
    entry((23835, 20), 4481, (122, 5)).with_capabilities((238, 1)).never_core(), // OpImageBoxFilterQCOM
    entry((23855, 24), 4482, (248, 7)).with_capabilities((239, 1)).never_core(), // OpImageBlockMatchSSDQCOM
    entry((23879, 24), 4483, (248, 7)).with_capabilities((239, 1)).never_core(), // OpImageBlockMatchSADQCOM
    entry((23903, 18), 4497, (49, 3)).with_capabilities((240, 1)).never_core(), // OpBitCastArrayQCOM
    entry((23921, 30), 4500, (248, 7)).with_capabilities((241, 1)).never_core(), // OpImageBlockMatchWindowSSDQCOM
    entry((23951, 30), 4501, (248, 7)).with_capabilities((241, 1)).never_core(), // OpImageBlockMatchWindowSADQCOM
    entry((23981, 30), 4502, (248, 7)).with_capabilities((241, 1)).never_core(), // OpImageBlockMatchGatherSSDQCOM
    entry((24011, 30), 4503, (248, 7)).with_capabilities((241, 1)).never_core(), // OpImageBlockMatchGatherSADQCOM
    entry((24041, 31), 4540, (49, 3)).with_capabilities((240, 1)).never_core(), // OpCompositeConstructCoopMatQCOM
    entry((24072, 29), 4541, (49, 3)).with_capabilities((240, 1)).never_core(), // OpCompositeExtractCoopMatQCOM
    entry((24101, 21), 4542, (122, 4)).with_capabilities((240, 1)).never_core(), // OpExtractSubArrayQCOM
    entry((24122, 24), 5000, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupIAddNonUniformAMD
    entry((24146, 24), 5001, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupFAddNonUniformAMD
    entry((24170, 24), 5002, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupFMinNonUniformAMD
    entry((24194, 24), 5003, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupUMinNonUniformAMD
    entry((24218, 24), 5004, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupSMinNonUniformAMD
    entry((24242, 24), 5005, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupFMaxNonUniformAMD
    entry((24266, 24), 5006, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupUMaxNonUniformAMD
    entry((24290, 24), 5007, (243, 5)).with_capabilities((217, 1)).with_extensions((173, 1)).never_core(), // OpGroupSMaxNonUniformAMD
    entry((24314, 22), 5011, (122, 4)).with_capabilities((242, 1)).with_extensions((196, 1)).never_core(), // OpFragmentMaskFetchAMD
    entry((24336, 18), 5012, (122, 5)).with_capabilities((242, 1)).with_extensions((196, 1)).never_core(), // OpFragmentFetchAMD
    entry((24354, 14), 5056, (235, 3)).with_capabilities((243, 1)).never_core(), // OpReadClockKHR
    entry((24368, 26), 5074, (235, 5)).with_capabilities((47, 1)).never_core(), // OpAllocateNodePayloadsAMDX
    entry((24394, 25), 5075, (0, 1)).with_capabilities((47, 1)).never_core(), // OpEnqueueNodePayloadsAMDX
    entry((24419, 26), 5076, (50, 2)).with_capabilities((47, 1)).never_core(), // OpTypeNodePayloadArrayAMDX
    entry((24445, 30), 5078, (49, 3)).with_capabilities((47, 1)).never_core(), // OpFinishWritingNodePayloadAMDX
    entry((24475, 28), 5090, (49, 3)).with_capabilities((47, 1)).never_core(), // OpNodePayloadArrayLengthAMDX
    entry((24503, 24), 5101, (122, 4)).with_capabilities((47, 1)).never_core(), // OpIsNodePayloadValidAMDX
    entry((24527, 20), 5103, (44, 2)).with_capabilities((47, 1)).never_core(), // OpConstantStringAMDX
    entry((24547, 24), 5104, (44, 2)).with_capabilities((47, 1)).never_core(), // OpSpecConstantStringAMDX
    entry((24571, 27), 5110, (49, 3)).with_capabilities((48, 1)).never_core(), // OpGroupNonUniformQuadAllKHR
    entry((24598, 27), 5111, (49, 3)).with_capabilities((48, 1)).never_core(), // OpGroupNonUniformQuadAnyKHR
    entry((24625, 15), 5115, (86, 2)).with_capabilities((90, 1)).never_core(), // OpTypeBufferEXT
    entry((24640, 18), 5119, (49, 3)).with_capabilities((90, 1)).never_core(), // OpBufferPointerEXT
    entry((24658, 10), 5121, (0, 2)).with_capabilities((244, 1)).never_core(), // OpAbortKHR
    entry((24668, 29), 5126, (194, 6)).with_capabilities((90, 1)).never_core(), // OpUntypedImageTexelPointerEXT
    entry((24697, 21), 5127, (154, 3)).with_capabilities((90, 1)).never_core(), // OpMemberDecorateIdEXT
    entry((24718, 19), 5129, (49, 3)).with_capabilities((90, 1)).never_core(), // OpConstantSizeOfEXT
    entry((24737, 17), 5147, (386, 3)).with_capabilities((91, 1)).never_core(), // OpConstantDataKHR
    entry((24754, 21), 5148, (386, 3)).with_capabilities((91, 1)).never_core(), // OpSpecConstantDataKHR
    entry((24775, 11), 5158, (33, 2)).with_capabilities((49, 1)).never_core(), // OpPoisonKHR
    entry((24786, 11), 5159, (49, 3)).with_capabilities((49, 1)).never_core(), // OpFreezeKHR
    entry((24797, 28), 5249, (389, 14)).with_capabilities((245, 2)).never_core(), // OpHitObjectRecordHitMotionNV
    entry((24825, 37), 5250, (389, 13)).with_capabilities((245, 2)).never_core(), // OpHitObjectRecordHitWithIndexMotionNV
    entry((24862, 29), 5251, (258, 7)).with_capabilities((245, 2)).never_core(), // OpHitObjectRecordMissMotionNV
    entry((24891, 29), 5252, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetWorldToObjectNV
    entry((24920, 29), 5253, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetObjectToWorldNV
    entry((24949, 34), 5254, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetObjectRayDirectionNV
    entry((24983, 31), 5255, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetObjectRayOriginNV
    entry((25014, 27), 5256, (389, 13)).with_capabilities((245, 2)).never_core(), // OpHitObjectTraceRayMotionNV
    entry((25041, 40), 5257, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetShaderRecordBufferHandleNV
    entry((25081, 45), 5258, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetShaderBindingTableRecordIndexNV
    entry((25126, 24), 5259, (0, 1)).with_capabilities((65, 1)).never_core(), // OpHitObjectRecordEmptyNV
    entry((25150, 21), 5260, (389, 12)).with_capabilities((65, 1)).never_core(), // OpHitObjectTraceRayNV
    entry((25171, 22), 5261, (389, 13)).with_capabilities((65, 1)).never_core(), // OpHitObjectRecordHitNV
    entry((25193, 31), 5262, (389, 12)).with_capabilities((65, 1)).never_core(), // OpHitObjectRecordHitWithIndexNV
    entry((25224, 23), 5263, (250, 6)).with_capabilities((65, 1)).never_core(), // OpHitObjectRecordMissNV
    entry((25247, 26), 5264, (0, 2)).with_capabilities((65, 1)).never_core(), // OpHitObjectExecuteShaderNV
    entry((25273, 27), 5265, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetCurrentTimeNV
    entry((25300, 26), 5266, (0, 2)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetAttributesNV
    entry((25326, 23), 5267, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetHitKindNV
    entry((25349, 30), 5268, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetPrimitiveIndexNV
    entry((25379, 29), 5269, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetGeometryIndexNV
    entry((25408, 26), 5270, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetInstanceIdNV
    entry((25434, 35), 5271, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetInstanceCustomIndexNV
    entry((25469, 33), 5272, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetWorldRayDirectionNV
    entry((25502, 30), 5273, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetWorldRayOriginNV
    entry((25532, 23), 5274, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetRayTMaxNV
    entry((25555, 23), 5275, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectGetRayTMinNV
    entry((25578, 20), 5276, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectIsEmptyNV
    entry((25598, 18), 5277, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectIsHitNV
    entry((25616, 19), 5278, (49, 3)).with_capabilities((65, 1)).never_core(), // OpHitObjectIsMissNV
    entry((25635, 30), 5279, (288, 3)).with_capabilities((65, 1)).never_core(), // OpReorderThreadWithHitObjectNV
    entry((25665, 25), 5280, (0, 2)).with_capabilities((65, 1)).never_core(), // OpReorderThreadWithHintNV
    entry((25690, 17), 5281, (34, 1)).with_capabilities((65, 1)).never_core(), // OpTypeHitObjectNV
    entry((25707, 24), 5283, (403, 7)).with_capabilities((247, 1)).with_extensions((211, 1)).never_core(), // OpImageSampleFootprintNV
    entry((25731, 17), 5288, (81, 3)).with_capabilities((248, 2)).with_aliases((372, 1)).never_core(), // OpTypeVectorIdEXT
    entry((25748, 30), 5289, (410, 13)).with_capabilities((248, 1)).never_core(), // OpCooperativeVectorMatrixMulNV
    entry((25778, 43), 5290, (415, 7)).with_capabilities((250, 1)).never_core(), // OpCooperativeVectorOuterProductAccumulateNV
    entry((25821, 40), 5291, (0, 3)).with_capabilities((250, 1)).never_core(), // OpCooperativeVectorReduceSumAccumulateNV
    entry((25861, 33), 5292, (423, 16)).with_capabilities((248, 1)).never_core(), // OpCooperativeVectorMatrixMulAddNV
    entry((25894, 28), 5293, (49, 3)).with_capabilities((251, 1)).never_core(), // OpCooperativeMatrixConvertNV
    entry((25922, 18), 5294, (375, 4)).with_capabilities((22, 1)).never_core(), // OpEmitMeshTasksEXT
    entry((25940, 19), 5295, (0, 2)).with_capabilities((22, 1)).never_core(), // OpSetMeshOutputsEXT
    entry((25959, 29), 5296, (49, 3)).with_capabilities((165, 1)).with_aliases((373, 1)).never_core(), // OpGroupNonUniformPartitionEXT
    entry((25988, 34), 5299, (0, 2)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // OpWritePackedPrimitiveIndices4x8NV
    entry((26022, 36), 5300, (248, 7)).with_capabilities((252, 1)).never_core(), // OpFetchMicroTriangleVertexPositionNV
    entry((26058, 39), 5301, (248, 7)).with_capabilities((252, 1)).never_core(), // OpFetchMicroTriangleVertexBarycentricNV
    entry((26097, 25), 5302, (439, 5)).with_capabilities((248, 1)).never_core(), // OpCooperativeVectorLoadNV
    entry((26122, 26), 5303, (138, 4)).with_capabilities((248, 1)).never_core(), // OpCooperativeVectorStoreNV
    entry((26148, 29), 5304, (196, 4)).with_capabilities((66, 1)).never_core(), // OpHitObjectRecordFromQueryEXT
    entry((26177, 24), 5305, (258, 7)).with_capabilities((66, 1)).never_core(), // OpHitObjectRecordMissEXT
    entry((26201, 30), 5306, (258, 8)).with_capabilities((253, 2)).never_core(), // OpHitObjectRecordMissMotionEXT
    entry((26231, 52), 5307, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetIntersectionTriangleVertexPositionsEXT
    entry((26283, 25), 5308, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetRayFlagsEXT
    entry((26308, 46), 5309, (0, 2)).with_capabilities((66, 1)).never_core(), // OpHitObjectSetShaderBindingTableRecordIndexEXT
    entry((26354, 34), 5310, (319, 4)).with_capabilities((66, 1)).never_core(), // OpHitObjectReorderExecuteShaderEXT
    entry((26388, 33), 5311, (444, 14)).with_capabilities((66, 1)).never_core(), // OpHitObjectTraceReorderExecuteEXT
    entry((26421, 39), 5312, (458, 15)).with_capabilities((253, 2)).never_core(), // OpHitObjectTraceMotionReorderExecuteEXT
    entry((26460, 18), 5313, (34, 1)).with_capabilities((66, 1)).never_core(), // OpTypeHitObjectEXT
    entry((26478, 26), 5314, (0, 2)).with_capabilities((66, 1)).never_core(), // OpReorderThreadWithHintEXT
    entry((26504, 31), 5315, (288, 3)).with_capabilities((66, 1)).never_core(), // OpReorderThreadWithHitObjectEXT
    entry((26535, 22), 5316, (389, 12)).with_capabilities((66, 1)).never_core(), // OpHitObjectTraceRayEXT
    entry((26557, 28), 5317, (389, 13)).with_capabilities((253, 2)).never_core(), // OpHitObjectTraceRayMotionEXT
    entry((26585, 25), 5318, (0, 1)).with_capabilities((66, 1)).never_core(), // OpHitObjectRecordEmptyEXT
    entry((26610, 27), 5319, (0, 2)).with_capabilities((66, 1)).never_core(), // OpHitObjectExecuteShaderEXT
    entry((26637, 28), 5320, (49, 3)).with_capabilities((253, 2)).never_core(), // OpHitObjectGetCurrentTimeEXT
    entry((26665, 27), 5321, (0, 2)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetAttributesEXT
    entry((26692, 24), 5322, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetHitKindEXT
    entry((26716, 31), 5323, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetPrimitiveIndexEXT
    entry((26747, 30), 5324, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetGeometryIndexEXT
    entry((26777, 27), 5325, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetInstanceIdEXT
    entry((26804, 36), 5326, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetInstanceCustomIndexEXT
    entry((26840, 32), 5327, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetObjectRayOriginEXT
    entry((26872, 35), 5328, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetObjectRayDirectionEXT
    entry((26907, 34), 5329, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetWorldRayDirectionEXT
    entry((26941, 31), 5330, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetWorldRayOriginEXT
    entry((26972, 30), 5331, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetObjectToWorldEXT
    entry((27002, 30), 5332, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetWorldToObjectEXT
    entry((27032, 24), 5333, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetRayTMaxEXT
    entry((27056, 23), 5334, (122, 4)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((374, 1)).never_core(), // OpReportIntersectionKHR
    entry((27079, 22), 5335, (0, 0)).with_capabilities((20, 1)).with_extensions((56, 1)).never_core(), // OpIgnoreIntersectionNV
    entry((27101, 16), 5336, (0, 0)).with_capabilities((20, 1)).with_extensions((56, 1)).never_core(), // OpTerminateRayNV
    entry((27117, 9), 5337, (341, 11)).with_capabilities((20, 1)).with_extensions((56, 1)).never_core(), // OpTraceNV
    entry((27126, 15), 5338, (389, 12)).with_capabilities((153, 1)).with_extensions((163, 1)).never_core(), // OpTraceMotionNV
    entry((27141, 18), 5339, (389, 12)).with_capabilities((153, 1)).with_extensions((163, 1)).never_core(), // OpTraceRayMotionNV
    entry((27159, 51), 5340, (122, 4)).with_capabilities((255, 1)).never_core(), // OpRayQueryGetIntersectionTriangleVertexPositionsKHR
    entry((27210, 30), 5341, (34, 1)).with_capabilities((256, 4)).with_extensions((375, 4)).with_aliases((379, 1)).never_core(), // OpTypeAccelerationStructureKHR
    entry((27240, 19), 5344, (0, 2)).with_capabilities((20, 1)).with_extensions((56, 1)).never_core(), // OpExecuteCallableNV
    entry((27259, 36), 5345, (122, 4)).with_capabilities((159, 1)).with_aliases((380, 1)).never_core(), // OpRayQueryGetIntersectionClusterIdNV
    entry((27295, 25), 5346, (49, 3)).with_capabilities((159, 1)).never_core(), // OpHitObjectGetClusterIdNV
    entry((27320, 24), 5347, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetRayTMinEXT
    entry((27344, 46), 5348, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetShaderBindingTableRecordIndexEXT
    entry((27390, 41), 5349, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectGetShaderRecordBufferHandleEXT
    entry((27431, 21), 5350, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectIsEmptyEXT
    entry((27452, 19), 5351, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectIsHitEXT
    entry((27471, 20), 5352, (49, 3)).with_capabilities((66, 1)).never_core(), // OpHitObjectIsMissEXT
    entry((27491, 25), 5358, (363, 5)).with_capabilities((260, 1)).with_extensions((235, 1)).never_core(), // OpTypeCooperativeMatrixNV
    entry((27516, 25), 5359, (473, 6)).with_capabilities((260, 1)).with_extensions((235, 1)).never_core(), // OpCooperativeMatrixLoadNV
    entry((27541, 26), 5360, (335, 5)).with_capabilities((260, 1)).with_extensions((235, 1)).never_core(), // OpCooperativeMatrixStoreNV
    entry((27567, 27), 5361, (122, 5)).with_capabilities((260, 1)).with_extensions((235, 1)).never_core(), // OpCooperativeMatrixMulAddNV
    entry((27594, 27), 5362, (49, 3)).with_capabilities((260, 1)).with_extensions((235, 1)).never_core(), // OpCooperativeMatrixLengthNV
    entry((27621, 29), 5364, (0, 0)).with_capabilities((261, 3)).with_extensions((51, 1)).never_core(), // OpBeginInvocationInterlockEXT
    entry((27650, 27), 5365, (0, 0)).with_capabilities((261, 3)).with_extensions((51, 1)).never_core(), // OpEndInvocationInterlockEXT
    entry((27677, 27), 5366, (479, 5)).with_capabilities((264, 1)).never_core(), // OpCooperativeMatrixReduceNV
    entry((27704, 31), 5367, (484, 7)).with_capabilities((198, 1)).never_core(), // OpCooperativeMatrixLoadTensorNV
    entry((27735, 32), 5368, (486, 5)).with_capabilities((198, 1)).never_core(), // OpCooperativeMatrixStoreTensorNV
    entry((27767, 33), 5369, (143, 5)).with_capabilities((265, 1)).never_core(), // OpCooperativeMatrixPerElementOpNV
    entry((27800, 20), 5370, (81, 3)).with_capabilities((266, 1)).never_core(), // OpTypeTensorLayoutNV
    entry((27820, 18), 5371, (144, 4)).with_capabilities((266, 1)).never_core(), // OpTypeTensorViewNV
    entry((27838, 22), 5372, (33, 2)).with_capabilities((266, 1)).never_core(), // OpCreateTensorLayoutNV
    entry((27860, 28), 5373, (114, 4)).with_capabilities((266, 1)).never_core(), // OpTensorLayoutSetDimensionNV
    entry((27888, 25), 5374, (114, 4)).with_capabilities((266, 1)).never_core(), // OpTensorLayoutSetStrideNV
    entry((27913, 21), 5375, (114, 4)).with_capabilities((266, 1)).never_core(), // OpTensorLayoutSliceNV
    entry((27934, 29), 5376, (122, 4)).with_capabilities((266, 1)).never_core(), // OpTensorLayoutSetClampValueNV
    entry((27963, 20), 5377, (33, 2)).with_capabilities((266, 1)).never_core(), // OpCreateTensorViewNV
    entry((27983, 26), 5378, (114, 4)).with_capabilities((266, 1)).never_core(), // OpTensorViewSetDimensionNV
    entry((28009, 23), 5379, (114, 4)).with_capabilities((266, 1)).never_core(), // OpTensorViewSetStrideNV
    entry((28032, 26), 5380, (0, 0)).with_capabilities((267, 1)).with_aliases((381, 1)).since(6), // OpDemoteToHelperInvocation
    entry((28058, 23), 5381, (33, 2)).with_capabilities((267, 1)).with_extensions((236, 1)).never_core(), // OpIsHelperInvocationEXT
    entry((28081, 21), 5382, (248, 7)).with_capabilities((266, 1)).never_core(), // OpTensorViewSetClipNV
    entry((28102, 28), 5384, (114, 4)).with_capabilities((266, 1)).never_core(), // OpTensorLayoutSetBlockSizeNV
    entry((28130, 30), 5390, (49, 3)).with_capabilities((251, 1)).never_core(), // OpCooperativeMatrixTransposeNV
    entry((28160, 19), 5391, (49, 3)).with_capabilities((99, 1)).never_core(), // OpConvertUToImageNV
    entry((28179, 21), 5392, (49, 3)).with_capabilities((99, 1)).never_core(), // OpConvertUToSamplerNV
    entry((28200, 19), 5393, (49, 3)).with_capabilities((99, 1)).never_core(), // OpConvertImageToUNV
    entry((28219, 21), 5394, (49, 3)).with_capabilities((99, 1)).never_core(), // OpConvertSamplerToUNV
    entry((28240, 26), 5395, (49, 3)).with_capabilities((99, 1)).never_core(), // OpConvertUToSampledImageNV
    entry((28266, 26), 5396, (49, 3)).with_capabilities((99, 1)).never_core(), // OpConvertSampledImageToUNV
    entry((28292, 30), 5397, (4, 1)).with_capabilities((99, 1)).never_core(), // OpSamplerImageAddressingModeNV
    entry((28322, 18), 5398, (491, 7)).with_capabilities((16, 1)).never_core(), // OpRawAccessChainNV
    entry((28340, 41), 5427, (122, 4)).with_capabilities((156, 1)).never_core(), // OpRayQueryGetIntersectionSpherePositionNV
    entry((28381, 39), 5428, (122, 4)).with_capabilities((156, 1)).never_core(), // OpRayQueryGetIntersectionSphereRadiusNV
    entry((28420, 39), 5429, (122, 4)).with_capabilities((157, 1)).never_core(), // OpRayQueryGetIntersectionLSSPositionsNV
    entry((28459, 35), 5430, (122, 4)).with_capabilities((157, 1)).never_core(), // OpRayQueryGetIntersectionLSSRadiiNV
    entry((28494, 38), 5431, (122, 4)).with_capabilities((157, 1)).never_core(), // OpRayQueryGetIntersectionLSSHitValueNV
    entry((28532, 30), 5432, (49, 3)).with_capabilities((156, 1)).never_core(), // OpHitObjectGetSpherePositionNV
    entry((28562, 28), 5433, (49, 3)).with_capabilities((156, 1)).never_core(), // OpHitObjectGetSphereRadiusNV
    entry((28590, 28), 5434, (49, 3)).with_capabilities((157, 1)).never_core(), // OpHitObjectGetLSSPositionsNV
    entry((28618, 24), 5435, (49, 3)).with_capabilities((157, 1)).never_core(), // OpHitObjectGetLSSRadiiNV
    entry((28642, 24), 5436, (49, 3)).with_capabilities((156, 1)).never_core(), // OpHitObjectIsSphereHitNV
    entry((28666, 21), 5437, (49, 3)).with_capabilities((157, 1)).never_core(), // OpHitObjectIsLSSHitNV
    entry((28687, 23), 5438, (122, 4)).with_capabilities((156, 1)).never_core(), // OpRayQueryIsSphereHitNV
    entry((28710, 20), 5439, (122, 4)).with_capabilities((157, 1)).never_core(), // OpRayQueryIsLSSHitNV
    entry((28730, 22), 5571, (122, 4)).with_capabilities((268, 1)).never_core(), // OpSubgroupShuffleINTEL
    entry((28752, 26), 5572, (122, 5)).with_capabilities((268, 1)).never_core(), // OpSubgroupShuffleDownINTEL
    entry((28778, 24), 5573, (122, 5)).with_capabilities((268, 1)).never_core(), // OpSubgroupShuffleUpINTEL
    entry((28802, 25), 5574, (122, 4)).with_capabilities((268, 1)).never_core(), // OpSubgroupShuffleXorINTEL
    entry((28827, 24), 5575, (49, 3)).with_capabilities((269, 1)).never_core(), // OpSubgroupBlockReadINTEL
    entry((28851, 25), 5576, (0, 2)).with_capabilities((269, 1)).never_core(), // OpSubgroupBlockWriteINTEL
    entry((28876, 29), 5577, (122, 4)).with_capabilities((270, 1)).never_core(), // OpSubgroupImageBlockReadINTEL
    entry((28905, 30), 5578, (0, 3)).with_capabilities((270, 1)).never_core(), // OpSubgroupImageBlockWriteINTEL
    entry((28935, 34), 5580, (194, 6)).with_capabilities((271, 1)).never_core(), // OpSubgroupImageMediaBlockReadINTEL
    entry((28969, 35), 5581, (238, 5)).with_capabilities((271, 1)).never_core(), // OpSubgroupImageMediaBlockWriteINTEL
    entry((29004, 25), 5585, (49, 3)).with_capabilities((272, 1)).never_core(), // OpUCountLeadingZerosINTEL
    entry((29029, 26), 5586, (49, 3)).with_capabilities((272, 1)).never_core(), // OpUCountTrailingZerosINTEL
    entry((29055, 14), 5587, (122, 4)).with_capabilities((272, 1)).never_core(), // OpAbsISubINTEL
    entry((29069, 14), 5588, (122, 4)).with_capabilities((272, 1)).never_core(), // OpAbsUSubINTEL
    entry((29083, 14), 5589, (122, 4)).with_capabilities((272, 1)).never_core(), // OpIAddSatINTEL
    entry((29097, 14), 5590, (122, 4)).with_capabilities((272, 1)).never_core(), // OpUAddSatINTEL
    entry((29111, 15), 5591, (122, 4)).with_capabilities((272, 1)).never_core(), // OpIAverageINTEL
    entry((29126, 15), 5592, (122, 4)).with_capabilities((272, 1)).never_core(), // OpUAverageINTEL
    entry((29141, 22), 5593, (122, 4)).with_capabilities((272, 1)).never_core(), // OpIAverageRoundedINTEL
    entry((29163, 22), 5594, (122, 4)).with_capabilities((272, 1)).never_core(), // OpUAverageRoundedINTEL
    entry((29185, 14), 5595, (122, 4)).with_capabilities((272, 1)).never_core(), // OpISubSatINTEL
    entry((29199, 14), 5596, (122, 4)).with_capabilities((272, 1)).never_core(), // OpUSubSatINTEL
    entry((29213, 16), 5597, (122, 4)).with_capabilities((272, 1)).never_core(), // OpIMul32x16INTEL
    entry((29229, 16), 5598, (122, 4)).with_capabilities((272, 1)).never_core(), // OpUMul32x16INTEL
    entry((29245, 30), 5600, (49, 3)).with_capabilities((67, 1)).with_extensions((65, 1)).never_core(), // OpConstantFunctionPointerINTEL
    entry((29275, 26), 5601, (99, 3)).with_capabilities((67, 1)).with_extensions((65, 1)).never_core(), // OpFunctionPointerCallINTEL
    entry((29301, 16), 5609, (44, 2)).with_capabilities((101, 1)).never_core(), // OpAsmTargetINTEL
    entry((29317, 10), 5610, (498, 6)).with_capabilities((101, 1)).never_core(), // OpAsmINTEL
    entry((29327, 14), 5611, (114, 4)).with_capabilities((101, 1)).never_core(), // OpAsmCallINTEL
    entry((29341, 15), 5614, (203, 6)).with_capabilities((273, 4)).never_core(), // OpAtomicFMinEXT
    entry((29356, 15), 5615, (203, 6)).with_capabilities((273, 4)).never_core(), // OpAtomicFMaxEXT
    entry((29371, 15), 5630, (0, 1)).with_capabilities((277, 1)).with_extensions((259, 1)).never_core(), // OpAssumeTrueKHR
    entry((29386, 11), 5631, (122, 4)).with_capabilities((277, 1)).with_extensions((259, 1)).never_core(), // OpExpectKHR
    entry((29397, 16), 5632, (152, 2)).with_extensions((382, 2)).with_aliases((384, 1)).since(4), // OpDecorateString
    entry((29413, 22), 5633, (154, 3)).with_extensions((382, 2)).with_aliases((385, 1)).since(4), // OpMemberDecorateString
    entry((29435, 15), 5699, (122, 4)).with_capabilities((278, 1)).never_core(), // OpVmeImageINTEL
    entry((29450, 19), 5700, (50, 2)).with_capabilities((278, 1)).never_core(), // OpTypeVmeImageINTEL
    entry((29469, 24), 5701, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcImePayloadINTEL
    entry((29493, 24), 5702, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcRefPayloadINTEL
    entry((29517, 24), 5703, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcSicPayloadINTEL
    entry((29541, 24), 5704, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcMcePayloadINTEL
    entry((29565, 23), 5705, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcMceResultINTEL
    entry((29588, 23), 5706, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcImeResultINTEL
    entry((29611, 47), 5707, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcImeResultSingleReferenceStreamoutINTEL
    entry((29658, 45), 5708, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcImeResultDualReferenceStreamoutINTEL
    entry((29703, 40), 5709, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcImeSingleReferenceStreaminINTEL
    entry((29743, 38), 5710, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcImeDualReferenceStreaminINTEL
    entry((29781, 23), 5711, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcRefResultINTEL
    entry((29804, 23), 5712, (34, 1)).with_capabilities((278, 1)).never_core(), // OpTypeAvcSicResultINTEL
    entry((29827, 61), 5713, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL
    entry((29888, 54), 5714, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL
    entry((29942, 48), 5715, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL
    entry((29990, 41), 5716, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetInterShapePenaltyINTEL
    entry((30031, 52), 5717, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL
    entry((30083, 45), 5718, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetInterDirectionPenaltyINTEL
    entry((30128, 52), 5719, (122, 4)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL
    entry((30180, 57), 5720, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL
    entry((30237, 51), 5721, (33, 2)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL
    entry((30288, 53), 5722, (33, 2)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL
    entry((30341, 50), 5723, (33, 2)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL
    entry((30391, 48), 5724, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetMotionVectorCostFunctionINTEL
    entry((30439, 51), 5725, (122, 4)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL
    entry((30490, 52), 5726, (33, 2)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL
    entry((30542, 57), 5727, (33, 2)).with_capabilities((281, 2)).never_core(), // OpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL
    entry((30599, 34), 5728, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetAcOnlyHaarINTEL
    entry((30633, 53), 5729, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL
    entry((30686, 62), 5730, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL
    entry((30748, 62), 5731, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL
    entry((30810, 40), 5732, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceConvertToImePayloadINTEL
    entry((30850, 39), 5733, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceConvertToImeResultINTEL
    entry((30889, 40), 5734, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceConvertToRefPayloadINTEL
    entry((30929, 39), 5735, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceConvertToRefResultINTEL
    entry((30968, 40), 5736, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceConvertToSicPayloadINTEL
    entry((31008, 39), 5737, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceConvertToSicResultINTEL
    entry((31047, 37), 5738, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetMotionVectorsINTEL
    entry((31084, 40), 5739, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetInterDistortionsINTEL
    entry((31124, 44), 5740, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetBestInterDistortionsINTEL
    entry((31168, 39), 5741, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetInterMajorShapeINTEL
    entry((31207, 39), 5742, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetInterMinorShapeINTEL
    entry((31246, 39), 5743, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetInterDirectionsINTEL
    entry((31285, 46), 5744, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetInterMotionVectorCountINTEL
    entry((31331, 41), 5745, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetInterReferenceIdsINTEL
    entry((31372, 63), 5746, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL
    entry((31435, 31), 5747, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeInitializeINTEL
    entry((31466, 39), 5748, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeSetSingleReferenceINTEL
    entry((31505, 37), 5749, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeSetDualReferenceINTEL
    entry((31542, 34), 5750, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeRefWindowSizeINTEL
    entry((31576, 36), 5751, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeAdjustRefOffsetINTEL
    entry((31612, 40), 5752, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeConvertToMcePayloadINTEL
    entry((31652, 44), 5753, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeSetMaxMotionVectorCountINTEL
    entry((31696, 48), 5754, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeSetUnidirectionalMixDisableINTEL
    entry((31744, 55), 5755, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeSetEarlySearchTerminationThresholdINTEL
    entry((31799, 35), 5756, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeSetWeightedSadINTEL
    entry((31834, 48), 5757, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithSingleReferenceINTEL
    entry((31882, 46), 5758, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithDualReferenceINTEL
    entry((31928, 56), 5759, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL
    entry((31984, 54), 5760, (248, 7)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL
    entry((32038, 57), 5761, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL
    entry((32095, 55), 5762, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL
    entry((32150, 59), 5763, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL
    entry((32209, 57), 5764, (248, 7)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL
    entry((32266, 39), 5765, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeConvertToMceResultINTEL
    entry((32305, 47), 5766, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetSingleReferenceStreaminINTEL
    entry((32352, 45), 5767, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetDualReferenceStreaminINTEL
    entry((32397, 50), 5768, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeStripSingleReferenceStreamoutINTEL
    entry((32447, 48), 5769, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeStripDualReferenceStreamoutINTEL
    entry((32495, 71), 5770, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL
    entry((32566, 69), 5771, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL
    entry((32635, 70), 5772, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL
    entry((32705, 69), 5773, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL
    entry((32774, 67), 5774, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL
    entry((32841, 68), 5775, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL
    entry((32909, 37), 5776, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetBorderReachedINTEL
    entry((32946, 49), 5777, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetTruncatedSearchIndicationINTEL
    entry((32995, 60), 5778, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL
    entry((33055, 59), 5779, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL
    entry((33114, 57), 5780, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL
    entry((33171, 31), 5781, (256, 9)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcFmeInitializeINTEL
    entry((33202, 31), 5782, (256, 10)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcBmeInitializeINTEL
    entry((33233, 40), 5783, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefConvertToMcePayloadINTEL
    entry((33273, 47), 5784, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefSetBidirectionalMixDisableINTEL
    entry((33320, 44), 5785, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefSetBilinearFilterEnableINTEL
    entry((33364, 48), 5786, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefEvaluateWithSingleReferenceINTEL
    entry((33412, 46), 5787, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefEvaluateWithDualReferenceINTEL
    entry((33458, 47), 5788, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefEvaluateWithMultiReferenceINTEL
    entry((33505, 57), 5789, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL
    entry((33562, 39), 5790, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcRefConvertToMceResultINTEL
    entry((33601, 31), 5791, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicInitializeINTEL
    entry((33632, 33), 5792, (248, 8)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicConfigureSkcINTEL
    entry((33665, 37), 5793, (256, 10)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicConfigureIpeLumaINTEL
    entry((33702, 43), 5794, (423, 13)).with_capabilities((281, 2)).never_core(), // OpSubgroupAvcSicConfigureIpeLumaChromaINTEL
    entry((33745, 40), 5795, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicGetMotionVectorMaskINTEL
    entry((33785, 40), 5796, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicConvertToMcePayloadINTEL
    entry((33825, 45), 5797, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicSetIntraLumaShapePenaltyINTEL
    entry((33870, 49), 5798, (194, 6)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicSetIntraLumaModeCostFunctionINTEL
    entry((33919, 51), 5799, (122, 4)).with_capabilities((281, 2)).never_core(), // OpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL
    entry((33970, 44), 5800, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicSetBilinearFilterEnableINTEL
    entry((34014, 49), 5801, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicSetSkcForwardTransformEnableINTEL
    entry((34063, 44), 5802, (122, 4)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicSetBlockBasedRawSkipSadINTEL
    entry((34107, 32), 5803, (122, 4)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicEvaluateIpeINTEL
    entry((34139, 48), 5804, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicEvaluateWithSingleReferenceINTEL
    entry((34187, 46), 5805, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicEvaluateWithDualReferenceINTEL
    entry((34233, 47), 5806, (122, 5)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicEvaluateWithMultiReferenceINTEL
    entry((34280, 57), 5807, (194, 6)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL
    entry((34337, 39), 5808, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicConvertToMceResultINTEL
    entry((34376, 36), 5809, (49, 3)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicGetIpeLumaShapeINTEL
    entry((34412, 45), 5810, (49, 3)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicGetBestIpeLumaDistortionINTEL
    entry((34457, 47), 5811, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicGetBestIpeChromaDistortionINTEL
    entry((34504, 42), 5812, (49, 3)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicGetPackedIpeLumaModesINTEL
    entry((34546, 37), 5813, (49, 3)).with_capabilities((281, 2)).never_core(), // OpSubgroupAvcSicGetIpeChromaModeINTEL
    entry((34583, 51), 5814, (49, 3)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL
    entry((34634, 49), 5815, (49, 3)).with_capabilities((279, 2)).never_core(), // OpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL
    entry((34683, 36), 5816, (49, 3)).with_capabilities((278, 1)).never_core(), // OpSubgroupAvcSicGetInterRawSadsINTEL
    entry((34719, 26), 5818, (49, 3)).with_capabilities((194, 1)).never_core(), // OpVariableLengthArrayINTEL
    entry((34745, 17), 5819, (33, 2)).with_capabilities((194, 1)).never_core(), // OpSaveMemoryINTEL
    entry((34762, 20), 5820, (0, 1)).with_capabilities((194, 1)).never_core(), // OpRestoreMemoryINTEL
    entry((34782, 30), 5840, (504, 8)).with_capabilities((283, 1)).with_aliases((386, 1)).never_core(), // OpArbitraryFloatSinCosPiALTERA
    entry((34812, 26), 5841, (504, 8)).with_capabilities((283, 1)).with_aliases((387, 1)).never_core(), // OpArbitraryFloatCastALTERA
    entry((34838, 33), 5842, (504, 8)).with_capabilities((283, 1)).with_aliases((388, 1)).never_core(), // OpArbitraryFloatCastFromIntALTERA
    entry((34871, 31), 5843, (504, 8)).with_capabilities((283, 1)).with_aliases((389, 1)).never_core(), // OpArbitraryFloatCastToIntALTERA
    entry((34902, 25), 5846, (512, 10)).with_capabilities((283, 1)).with_aliases((390, 1)).never_core(), // OpArbitraryFloatAddALTERA
    entry((34927, 25), 5847, (512, 10)).with_capabilities((283, 1)).with_aliases((391, 1)).never_core(), // OpArbitraryFloatSubALTERA
    entry((34952, 25), 5848, (512, 10)).with_capabilities((283, 1)).with_aliases((392, 1)).never_core(), // OpArbitraryFloatMulALTERA
    entry((34977, 25), 5849, (512, 10)).with_capabilities((283, 1)).with_aliases((393, 1)).never_core(), // OpArbitraryFloatDivALTERA
    entry((35002, 24), 5850, (512, 6)).with_capabilities((283, 1)).with_aliases((394, 1)).never_core(), // OpArbitraryFloatGTALTERA
    entry((35026, 24), 5851, (512, 6)).with_capabilities((283, 1)).with_aliases((395, 1)).never_core(), // OpArbitraryFloatGEALTERA
    entry((35050, 24), 5852, (512, 6)).with_capabilities((283, 1)).with_aliases((396, 1)).never_core(), // OpArbitraryFloatLTALTERA
    entry((35074, 24), 5853, (512, 6)).with_capabilities((283, 1)).with_aliases((397, 1)).never_core(), // OpArbitraryFloatLEALTERA
    entry((35098, 24), 5854, (512, 6)).with_capabilities((283, 1)).with_aliases((398, 1)).never_core(), // OpArbitraryFloatEQALTERA
    entry((35122, 27), 5855, (504, 8)).with_capabilities((283, 1)).with_aliases((399, 1)).never_core(), // OpArbitraryFloatRecipALTERA
    entry((35149, 27), 5856, (504, 8)).with_capabilities((283, 1)).with_aliases((400, 1)).never_core(), // OpArbitraryFloatRSqrtALTERA
    entry((35176, 26), 5857, (504, 8)).with_capabilities((283, 1)).with_aliases((401, 1)).never_core(), // OpArbitraryFloatCbrtALTERA
    entry((35202, 27), 5858, (512, 10)).with_capabilities((283, 1)).with_aliases((402, 1)).never_core(), // OpArbitraryFloatHypotALTERA
    entry((35229, 26), 5859, (504, 8)).with_capabilities((283, 1)).with_aliases((403, 1)).never_core(), // OpArbitraryFloatSqrtALTERA
    entry((35255, 24), 5860, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatLogINTEL
    entry((35279, 25), 5861, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatLog2INTEL
    entry((35304, 26), 5862, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatLog10INTEL
    entry((35330, 26), 5863, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatLog1pINTEL
    entry((35356, 24), 5864, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatExpINTEL
    entry((35380, 25), 5865, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatExp2INTEL
    entry((35405, 26), 5866, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatExp10INTEL
    entry((35431, 26), 5867, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatExpm1INTEL
    entry((35457, 24), 5868, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatSinINTEL
    entry((35481, 24), 5869, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatCosINTEL
    entry((35505, 27), 5870, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatSinCosINTEL
    entry((35532, 26), 5871, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatSinPiINTEL
    entry((35558, 26), 5872, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatCosPiINTEL
    entry((35584, 25), 5873, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatASinINTEL
    entry((35609, 27), 5874, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatASinPiINTEL
    entry((35636, 25), 5875, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatACosINTEL
    entry((35661, 27), 5876, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatACosPiINTEL
    entry((35688, 25), 5877, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatATanINTEL
    entry((35713, 27), 5878, (504, 8)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatATanPiINTEL
    entry((35740, 26), 5879, (512, 10)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatATan2INTEL
    entry((35766, 24), 5880, (512, 10)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatPowINTEL
    entry((35790, 25), 5881, (512, 10)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatPowRINTEL
    entry((35815, 25), 5882, (512, 10)).with_capabilities((283, 1)).never_core(), // OpArbitraryFloatPowNINTEL
    entry((35840, 18), 5887, (21, 1)).with_capabilities((284, 1)).with_extensions((272, 1)).never_core(), // OpLoopControlINTEL
    entry((35858, 22), 5911, (285, 2)).with_capabilities((9, 1)).with_extensions((25, 1)).never_core(), // OpAliasDomainDeclINTEL
    entry((35880, 21), 5912, (281, 3)).with_capabilities((9, 1)).with_extensions((25, 1)).never_core(), // OpAliasScopeDeclINTEL
    entry((35901, 25), 5913, (84, 2)).with_capabilities((9, 1)).with_extensions((25, 1)).never_core(), // OpAliasScopeListDeclINTEL
    entry((35926, 17), 5923, (504, 8)).with_capabilities((76, 1)).with_aliases((404, 1)).never_core(), // OpFixedSqrtALTERA
    entry((35943, 18), 5924, (504, 8)).with_capabilities((76, 1)).with_aliases((405, 1)).never_core(), // OpFixedRecipALTERA
    entry((35961, 18), 5925, (504, 8)).with_capabilities((76, 1)).with_aliases((406, 1)).never_core(), // OpFixedRsqrtALTERA
    entry((35979, 16), 5926, (504, 8)).with_capabilities((76, 1)).with_aliases((407, 1)).never_core(), // OpFixedSinALTERA
    entry((35995, 16), 5927, (504, 8)).with_capabilities((76, 1)).with_aliases((408, 1)).never_core(), // OpFixedCosALTERA
    entry((36011, 19), 5928, (504, 8)).with_capabilities((76, 1)).with_aliases((409, 1)).never_core(), // OpFixedSinCosALTERA
    entry((36030, 18), 5929, (504, 8)).with_capabilities((76, 1)).with_aliases((410, 1)).never_core(), // OpFixedSinPiALTERA
    entry((36048, 18), 5930, (504, 8)).with_capabilities((76, 1)).with_aliases((411, 1)).never_core(), // OpFixedCosPiALTERA
    entry((36066, 21), 5931, (504, 8)).with_capabilities((76, 1)).with_aliases((412, 1)).never_core(), // OpFixedSinCosPiALTERA
    entry((36087, 16), 5932, (504, 8)).with_capabilities((76, 1)).with_aliases((413, 1)).never_core(), // OpFixedLogALTERA
    entry((36103, 16), 5933, (504, 8)).with_capabilities((76, 1)).with_aliases((414, 1)).never_core(), // OpFixedExpALTERA
    entry((36119, 31), 5934, (49, 3)).with_capabilities((68, 1)).with_aliases((415, 1)).never_core(), // OpPtrCastToCrossWorkgroupALTERA
    entry((36150, 31), 5938, (49, 3)).with_capabilities((68, 1)).with_aliases((416, 1)).never_core(), // OpCrossWorkgroupCastToPtrALTERA
    entry((36181, 24), 5946, (122, 4)).with_capabilities((285, 1)).with_aliases((417, 1)).never_core(), // OpReadPipeBlockingALTERA
    entry((36205, 25), 5947, (122, 4)).with_capabilities((285, 1)).with_aliases((418, 1)).never_core(), // OpWritePipeBlockingALTERA
    entry((36230, 15), 5949, (49, 3)).with_capabilities((286, 1)).with_aliases((419, 1)).never_core(), // OpFPGARegALTERA
    entry((36245, 23), 6016, (49, 3)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetRayTMinKHR
    entry((36268, 24), 6017, (49, 3)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetRayFlagsKHR
    entry((36292, 29), 6018, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionTKHR
    entry((36321, 47), 6019, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionInstanceCustomIndexKHR
    entry((36368, 38), 6020, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionInstanceIdKHR
    entry((36406, 66), 6021, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
    entry((36472, 41), 6022, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionGeometryIndexKHR
    entry((36513, 42), 6023, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionPrimitiveIndexKHR
    entry((36555, 40), 6024, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionBarycentricsKHR
    entry((36595, 37), 6025, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionFrontFaceKHR
    entry((36632, 47), 6026, (49, 3)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionCandidateAABBOpaqueKHR
    entry((36679, 46), 6027, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionObjectRayDirectionKHR
    entry((36725, 43), 6028, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionObjectRayOriginKHR
    entry((36768, 33), 6029, (49, 3)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetWorldRayDirectionKHR
    entry((36801, 30), 6030, (49, 3)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetWorldRayOriginKHR
    entry((36831, 41), 6031, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionObjectToWorldKHR
    entry((36872, 41), 6032, (122, 4)).with_capabilities((11, 1)).with_extensions((188, 1)).never_core(), // OpRayQueryGetIntersectionWorldToObjectKHR
    entry((36913, 15), 6035, (203, 6)).with_capabilities((287, 4)).with_extensions((323, 1)).never_core(), // OpAtomicFAddEXT
    entry((36928, 24), 6086, (92, 2)).with_capabilities((56, 1)).never_core(), // OpTypeBufferSurfaceINTEL
    entry((36952, 26), 6090, (53, 1)).with_capabilities((291, 1)).never_core(), // OpTypeStructContinuedINTEL
    entry((36978, 33), 6091, (53, 1)).with_capabilities((291, 1)).never_core(), // OpConstantCompositeContinuedINTEL
    entry((37011, 37), 6092, (53, 1)).with_capabilities((291, 1)).never_core(), // OpSpecConstantCompositeContinuedINTEL
    entry((37048, 34), 6096, (99, 3)).with_capabilities((291, 1)).never_core(), // OpCompositeConstructContinuedINTEL
    entry((37082, 21), 6116, (49, 3)).with_capabilities((292, 1)).never_core(), // OpConvertFToBF16INTEL
    entry((37103, 21), 6117, (49, 3)).with_capabilities((292, 1)).never_core(), // OpConvertBF16ToFINTEL
    entry((37124, 27), 6142, (200, 3)).with_capabilities((293, 1)).never_core(), // OpControlBarrierArriveINTEL
    entry((37151, 25), 6143, (200, 3)).with_capabilities((293, 1)).never_core(), // OpControlBarrierWaitINTEL
    entry((37176, 20), 6145, (49, 3)).with_capabilities((294, 1)).never_core(), // OpArithmeticFenceEXT
    entry((37196, 26), 6163, (504, 7)).with_capabilities((295, 1)).with_aliases((420, 1)).never_core(), // OpTaskSequenceCreateALTERA
    entry((37222, 25), 6164, (90, 2)).with_capabilities((295, 1)).with_aliases((421, 1)).never_core(), // OpTaskSequenceAsyncALTERA
    entry((37247, 23), 6165, (49, 3)).with_capabilities((295, 1)).with_aliases((422, 1)).never_core(), // OpTaskSequenceGetALTERA
    entry((37270, 27), 6166, (0, 1)).with_capabilities((295, 1)).with_aliases((423, 1)).never_core(), // OpTaskSequenceReleaseALTERA
    entry((37297, 24), 6199, (34, 1)).with_capabilities((295, 1)).with_aliases((424, 1)).never_core(), // OpTypeTaskSequenceALTERA
    entry((37321, 28), 6221, (131, 3)).with_capabilities((296, 1)).never_core(), // OpSubgroupBlockPrefetchINTEL
    entry((37349, 26), 6231, (258, 10)).with_capabilities((193, 1)).never_core(), // OpSubgroup2DBlockLoadINTEL
    entry((37375, 35), 6232, (258, 10)).with_capabilities((297, 1)).never_core(), // OpSubgroup2DBlockLoadTransformINTEL
    entry((37410, 35), 6233, (258, 10)).with_capabilities((298, 1)).never_core(), // OpSubgroup2DBlockLoadTransposeINTEL
    entry((37445, 30), 6234, (258, 9)).with_capabilities((193, 1)).never_core(), // OpSubgroup2DBlockPrefetchINTEL
    entry((37475, 27), 6235, (258, 10)).with_capabilities((193, 1)).never_core(), // OpSubgroup2DBlockStoreINTEL
    entry((37502, 39), 6237, (522, 7)).with_capabilities((299, 1)).never_core(), // OpSubgroupMatrixMultiplyAccumulateINTEL
    entry((37541, 22), 6242, (194, 6)).with_capabilities((300, 1)).never_core(), // OpBitwiseFunctionINTEL
    entry((37563, 33), 6244, (122, 4)).with_capabilities((301, 1)).never_core(), // OpUntypedVariableLengthArrayINTEL
    entry((37596, 27), 6248, (39, 2)).with_capabilities((115, 1)).never_core(), // OpConditionalExtensionINTEL
    entry((37623, 28), 6249, (529, 5)).with_capabilities((115, 1)).never_core(), // OpConditionalEntryPointINTEL
    entry((37651, 28), 6250, (534, 2)).with_capabilities((115, 1)).never_core(), // OpConditionalCapabilityINTEL
    entry((37679, 25), 6251, (536, 4)).with_capabilities((302, 1)).never_core(), // OpSpecConstantTargetINTEL
    entry((37704, 31), 6252, (540, 6)).with_capabilities((302, 1)).never_core(), // OpSpecConstantArchitectureINTEL
    entry((37735, 31), 6253, (546, 3)).with_capabilities((302, 1)).never_core(), // OpSpecConstantCapabilitiesINTEL
    entry((37766, 28), 6254, (99, 3)).with_capabilities((115, 1)).never_core(), // OpConditionalCopyObjectINTEL
    entry((37794, 14), 6401, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupIMulKHR
    entry((37808, 14), 6402, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupFMulKHR
    entry((37822, 20), 6403, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupBitwiseAndKHR
    entry((37842, 19), 6404, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupBitwiseOrKHR
    entry((37861, 20), 6405, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupBitwiseXorKHR
    entry((37881, 20), 6406, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupLogicalAndKHR
    entry((37901, 19), 6407, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupLogicalOrKHR
    entry((37920, 20), 6408, (243, 5)).with_capabilities((303, 1)).never_core(), // OpGroupLogicalXorKHR
    entry((37940, 19), 6426, (49, 3)).with_capabilities((304, 1)).never_core(), // OpRoundFToTF32INTEL
    entry((37959, 19), 6428, (549, 6)).with_capabilities((305, 1)).never_core(), // OpMaskedGatherINTEL
    entry((37978, 20), 6429, (316, 4)).with_capabilities((305, 1)).never_core(), // OpMaskedScatterINTEL
    entry((37998, 27), 6529, (49, 3)).with_capabilities((306, 1)).never_core(), // OpConvertHandleToImageINTEL
    entry((38025, 29), 6530, (49, 3)).with_capabilities((306, 1)).never_core(), // OpConvertHandleToSamplerINTEL
    entry((38054, 34), 6531, (49, 3)).with_capabilities((306, 1)).never_core(), // OpConvertHandleToSampledImageINTEL
    entry((38088, 20), 6916, (122, 5)).with_capabilities((307, 2)).never_core(), // OpFDot2MixAcc32VALVE
    entry((38108, 20), 6917, (122, 5)).with_capabilities((309, 2)).never_core(), // OpFDot2MixAcc16VALVE
    entry((38128, 20), 6918, (122, 5)).with_capabilities((311, 1)).never_core(), // OpFDot4MixAcc32VALVE
];

pub static SETS: &[ExtendedSet] = &[
ExtendedSet { name: "GLSL.std.450", instructions: &[
    entry((38148, 5), 1, (0, 1)), // Round
    entry((38153, 9), 2, (0, 1)), // RoundEven
    entry((38162, 5), 3, (0, 1)), // Trunc
    entry((38167, 4), 4, (0, 1)), // FAbs
    entry((38171, 4), 5, (0, 1)), // SAbs
    entry((38175, 5), 6, (0, 1)), // FSign
    entry((38180, 5), 7, (0, 1)), // SSign
    entry((38185, 5), 8, (0, 1)), // Floor
    entry((38190, 4), 9, (0, 1)), // Ceil
    entry((38194, 5), 10, (0, 1)), // Fract
    entry((38199, 7), 11, (0, 1)), // Radians
    entry((38206, 7), 12, (0, 1)), // Degrees
    entry((38213, 3), 13, (0, 1)), // Sin
    entry((38216, 3), 14, (0, 1)), // Cos
    entry((38219, 3), 15, (0, 1)), // Tan
    entry((38222, 4), 16, (0, 1)), // Asin
    entry((38226, 4), 17, (0, 1)), // Acos
    entry((38230, 4), 18, (0, 1)), // Atan
    entry((38234, 4), 19, (0, 1)), // Sinh
    entry((38238, 4), 20, (0, 1)), // Cosh
    entry((38242, 4), 21, (0, 1)), // Tanh
    entry((38246, 5), 22, (0, 1)), // Asinh
    entry((38251, 5), 23, (0, 1)), // Acosh
    entry((38256, 5), 24, (0, 1)), // Atanh
    entry((38261, 5), 25, (0, 2)), // Atan2
    entry((38266, 3), 26, (0, 2)), // Pow
    entry((38269, 3), 27, (0, 1)), // Exp
    entry((38272, 3), 28, (0, 1)), // Log
    entry((38275, 4), 29, (0, 1)), // Exp2
    entry((38279, 4), 30, (0, 1)), // Log2
    entry((38283, 4), 31, (0, 1)), // Sqrt
    entry((38287, 11), 32, (0, 1)), // InverseSqrt
    entry((38298, 11), 33, (0, 1)), // Determinant
    entry((38309, 13), 34, (0, 1)), // MatrixInverse
    entry((38322, 4), 35, (0, 2)), // Modf
    entry((38326, 10), 36, (0, 1)), // ModfStruct
    entry((38336, 4), 37, (0, 2)), // FMin
    entry((38340, 4), 38, (0, 2)), // UMin
    entry((38344, 4), 39, (0, 2)), // SMin
    entry((38348, 4), 40, (0, 2)), // FMax
    entry((38352, 4), 41, (0, 2)), // UMax
    entry((38356, 4), 42, (0, 2)), // SMax
    entry((38360, 6), 43, (0, 3)), // FClamp
    entry((38366, 6), 44, (0, 3)), // UClamp
    entry((38372, 6), 45, (0, 3)), // SClamp
    entry((38378, 4), 46, (0, 3)), // FMix
    entry((38382, 4), 47, (0, 3)), // IMix
    entry((38386, 4), 48, (0, 2)), // Step
    entry((38390, 10), 49, (0, 3)), // SmoothStep
    entry((38400, 3), 50, (0, 3)), // Fma
    entry((38403, 5), 51, (0, 2)), // Frexp
    entry((38408, 11), 52, (0, 1)), // FrexpStruct
    entry((38419, 5), 53, (0, 2)), // Ldexp
    entry((38424, 12), 54, (0, 1)), // PackSnorm4x8
    entry((38436, 12), 55, (0, 1)), // PackUnorm4x8
    entry((38448, 13), 56, (0, 1)), // PackSnorm2x16
    entry((38461, 13), 57, (0, 1)), // PackUnorm2x16
    entry((38474, 12), 58, (0, 1)), // PackHalf2x16
    entry((38486, 14), 59, (0, 1)).with_capabilities((312, 1)), // PackDouble2x32
    entry((38500, 15), 60, (0, 1)), // UnpackSnorm2x16
    entry((38515, 15), 61, (0, 1)), // UnpackUnorm2x16
    entry((38530, 14), 62, (0, 1)), // UnpackHalf2x16
    entry((38544, 14), 63, (0, 1)), // UnpackSnorm4x8
    entry((38558, 14), 64, (0, 1)), // UnpackUnorm4x8
    entry((38572, 16), 65, (0, 1)).with_capabilities((312, 1)), // UnpackDouble2x32
    entry((38588, 6), 66, (0, 1)), // Length
    entry((38594, 8), 67, (0, 2)), // Distance
    entry((38602, 5), 68, (0, 2)), // Cross
    entry((38607, 9), 69, (0, 1)), // Normalize
    entry((38616, 11), 70, (0, 3)), // FaceForward
    entry((38627, 7), 71, (0, 2)), // Reflect
    entry((38634, 7), 72, (0, 3)), // Refract
    entry((38641, 8), 73, (0, 1)), // FindILsb
    entry((38649, 8), 74, (0, 1)), // FindSMsb
    entry((38657, 8), 75, (0, 1)), // FindUMsb
    entry((38665, 21), 76, (0, 1)).with_capabilities((313, 1)), // InterpolateAtCentroid
    entry((38686, 19), 77, (0, 2)).with_capabilities((313, 1)), // InterpolateAtSample
    entry((38705, 19), 78, (0, 2)).with_capabilities((313, 1)), // InterpolateAtOffset
    entry((38724, 4), 79, (0, 2)), // NMin
    entry((38728, 4), 80, (0, 2)), // NMax
    entry((38732, 6), 81, (0, 3)), // NClamp
] },
ExtendedSet { name: "OpenCL.std", instructions: &[
    entry((38738, 4), 0, (0, 1)), // acos
    entry((38742, 5), 1, (0, 1)), // acosh
    entry((38747, 6), 2, (0, 1)), // acospi
    entry((38753, 4), 3, (0, 1)), // asin
    entry((38757, 5), 4, (0, 1)), // asinh
    entry((38762, 6), 5, (0, 1)), // asinpi
    entry((38768, 4), 6, (0, 1)), // atan
    entry((38772, 5), 7, (0, 2)), // atan2
    entry((38777, 5), 8, (0, 1)), // atanh
    entry((38782, 6), 9, (0, 1)), // atanpi
    entry((38788, 7), 10, (0, 2)), // atan2pi
    entry((38795, 4), 11, (0, 1)), // cbrt
    entry((38799, 4), 12, (0, 1)), // ceil
    entry((38803, 8), 13, (0, 2)), // copysign
    entry((38811, 3), 14, (0, 1)), // cos
    entry((38814, 4), 15, (0, 1)), // cosh
    entry((38818, 5), 16, (0, 1)), // cospi
    entry((38823, 4), 17, (0, 1)), // erfc
    entry((38827, 3), 18, (0, 1)), // erf
    entry((38830, 3), 19, (0, 1)), // exp
    entry((38833, 4), 20, (0, 1)), // exp2
    entry((38837, 5), 21, (0, 1)), // exp10
    entry((38842, 5), 22, (0, 1)), // expm1
    entry((38847, 4), 23, (0, 1)), // fabs
    entry((38851, 4), 24, (0, 2)), // fdim
    entry((38855, 5), 25, (0, 1)), // floor
    entry((38860, 3), 26, (0, 3)), // fma
    entry((38863, 4), 27, (0, 2)), // fmax
    entry((38867, 4), 28, (0, 2)), // fmin
    entry((38871, 4), 29, (0, 2)), // fmod
    entry((38875, 5), 30, (0, 2)), // fract
    entry((38880, 5), 31, (0, 2)), // frexp
    entry((38885, 5), 32, (0, 2)), // hypot
    entry((38890, 5), 33, (0, 1)), // ilogb
    entry((38895, 5), 34, (0, 2)), // ldexp
    entry((38900, 6), 35, (0, 1)), // lgamma
    entry((38906, 8), 36, (0, 2)), // lgamma_r
    entry((38914, 3), 37, (0, 1)), // log
    entry((38917, 4), 38, (0, 1)), // log2
    entry((38921, 5), 39, (0, 1)), // log10
    entry((38926, 5), 40, (0, 1)), // log1p
    entry((38931, 4), 41, (0, 1)), // logb
    entry((38935, 3), 42, (0, 3)), // mad
    entry((38938, 6), 43, (0, 2)), // maxmag
    entry((38944, 6), 44, (0, 2)), // minmag
    entry((38950, 4), 45, (0, 2)), // modf
    entry((38954, 3), 46, (0, 1)), // nan
    entry((38957, 9), 47, (0, 2)), // nextafter
    entry((38966, 3), 48, (0, 2)), // pow
    entry((38969, 4), 49, (0, 2)), // pown
    entry((38973, 4), 50, (0, 2)), // powr
    entry((38977, 9), 51, (0, 2)), // remainder
    entry((38986, 6), 52, (0, 3)), // remquo
    entry((38992, 4), 53, (0, 1)), // rint
    entry((38996, 5), 54, (0, 2)), // rootn
    entry((39001, 5), 55, (0, 1)), // round
    entry((39006, 5), 56, (0, 1)), // rsqrt
    entry((39011, 3), 57, (0, 1)), // sin
    entry((39014, 6), 58, (0, 2)), // sincos
    entry((39020, 4), 59, (0, 1)), // sinh
    entry((39024, 5), 60, (0, 1)), // sinpi
    entry((39029, 4), 61, (0, 1)), // sqrt
    entry((39033, 3), 62, (0, 1)), // tan
    entry((39036, 4), 63, (0, 1)), // tanh
    entry((39040, 5), 64, (0, 1)), // tanpi
    entry((39045, 6), 65, (0, 1)), // tgamma
    entry((39051, 5), 66, (0, 1)), // trunc
    entry((39056, 8), 67, (0, 1)), // half_cos
    entry((39064, 11), 68, (0, 2)), // half_divide
    entry((39075, 8), 69, (0, 1)), // half_exp
    entry((39083, 9), 70, (0, 1)), // half_exp2
    entry((39092, 10), 71, (0, 1)), // half_exp10
    entry((39102, 8), 72, (0, 1)), // half_log
    entry((39110, 9), 73, (0, 1)), // half_log2
    entry((39119, 10), 74, (0, 1)), // half_log10
    entry((39129, 9), 75, (0, 2)), // half_powr
    entry((39138, 10), 76, (0, 1)), // half_recip
    entry((39148, 10), 77, (0, 1)), // half_rsqrt
    entry((39158, 8), 78, (0, 1)), // half_sin
    entry((39166, 9), 79, (0, 1)), // half_sqrt
    entry((39175, 8), 80, (0, 1)), // half_tan
    entry((39183, 10), 81, (0, 1)), // native_cos
    entry((39193, 13), 82, (0, 2)), // native_divide
    entry((39206, 10), 83, (0, 1)), // native_exp
    entry((39216, 11), 84, (0, 1)), // native_exp2
    entry((39227, 12), 85, (0, 1)), // native_exp10
    entry((39239, 10), 86, (0, 1)), // native_log
    entry((39249, 11), 87, (0, 1)), // native_log2
    entry((39260, 12), 88, (0, 1)), // native_log10
    entry((39272, 11), 89, (0, 2)), // native_powr
    entry((39283, 12), 90, (0, 1)), // native_recip
    entry((39295, 12), 91, (0, 1)), // native_rsqrt
    entry((39307, 10), 92, (0, 1)), // native_sin
    entry((39317, 11), 93, (0, 1)), // native_sqrt
    entry((39328, 10), 94, (0, 1)), // native_tan
    entry((39338, 6), 95, (0, 3)), // fclamp
    entry((39344, 7), 96, (0, 1)), // degrees
    entry((39351, 11), 97, (0, 2)), // fmax_common
    entry((39362, 11), 98, (0, 2)), // fmin_common
    entry((39373, 3), 99, (0, 3)), // mix
    entry((39376, 7), 100, (0, 1)), // radians
    entry((39383, 4), 101, (0, 2)), // step
    entry((39387, 10), 102, (0, 3)), // smoothstep
    entry((39397, 4), 103, (0, 1)), // sign
    entry((39401, 5), 104, (0, 2)), // cross
    entry((39406, 8), 105, (0, 2)), // distance
    entry((39414, 6), 106, (0, 1)), // length
    entry((39420, 9), 107, (0, 1)), // normalize
    entry((39429, 13), 108, (0, 2)), // fast_distance
    entry((39442, 11), 109, (0, 1)), // fast_length
    entry((39453, 14), 110, (0, 1)), // fast_normalize
    entry((39467, 5), 141, (0, 1)), // s_abs
    entry((39472, 10), 142, (0, 2)), // s_abs_diff
    entry((39482, 9), 143, (0, 2)), // s_add_sat
    entry((39491, 9), 144, (0, 2)), // u_add_sat
    entry((39500, 6), 145, (0, 2)), // s_hadd
    entry((39506, 6), 146, (0, 2)), // u_hadd
    entry((39512, 7), 147, (0, 2)), // s_rhadd
    entry((39519, 7), 148, (0, 2)), // u_rhadd
    entry((39526, 7), 149, (0, 3)), // s_clamp
    entry((39533, 7), 150, (0, 3)), // u_clamp
    entry((39540, 3), 151, (0, 1)), // clz
    entry((39543, 3), 152, (0, 1)), // ctz
    entry((39546, 8), 153, (0, 3)), // s_mad_hi
    entry((39554, 9), 154, (0, 3)), // u_mad_sat
    entry((39563, 9), 155, (0, 3)), // s_mad_sat
    entry((39572, 5), 156, (0, 2)), // s_max
    entry((39577, 5), 157, (0, 2)), // u_max
    entry((39582, 5), 158, (0, 2)), // s_min
    entry((39587, 5), 159, (0, 2)), // u_min
    entry((39592, 8), 160, (0, 2)), // s_mul_hi
    entry((39600, 6), 161, (0, 2)), // rotate
    entry((39606, 9), 162, (0, 2)), // s_sub_sat
    entry((39615, 9), 163, (0, 2)), // u_sub_sat
    entry((39624, 10), 164, (0, 2)), // u_upsample
    entry((39634, 10), 165, (0, 2)), // s_upsample
    entry((39644, 8), 166, (0, 1)), // popcount
    entry((39652, 7), 167, (0, 3)), // s_mad24
    entry((39659, 7), 168, (0, 3)), // u_mad24
    entry((39666, 7), 169, (0, 2)), // s_mul24
    entry((39673, 7), 170, (0, 2)), // u_mul24
    entry((39680, 6), 171, (316, 3)), // vloadn
    entry((39686, 7), 172, (0, 3)), // vstoren
    entry((39693, 10), 173, (0, 2)), // vload_half
    entry((39703, 11), 174, (316, 3)), // vload_halfn
    entry((39714, 11), 175, (0, 3)), // vstore_half
    entry((39725, 13), 176, (555, 4)), // vstore_half_r
    entry((39738, 12), 177, (0, 3)), // vstore_halfn
    entry((39750, 14), 178, (555, 4)), // vstore_halfn_r
    entry((39764, 12), 179, (316, 3)), // vloada_halfn
    entry((39776, 13), 180, (0, 3)), // vstorea_halfn
    entry((39789, 15), 181, (555, 4)), // vstorea_halfn_r
    entry((39804, 7), 182, (0, 2)), // shuffle
    entry((39811, 8), 183, (0, 3)), // shuffle2
    entry((39819, 6), 184, (90, 2)), // printf
    entry((39825, 8), 185, (0, 2)), // prefetch
    entry((39833, 9), 186, (0, 3)), // bitselect
    entry((39842, 6), 187, (0, 3)), // select
    entry((39848, 5), 201, (0, 1)), // u_abs
    entry((39853, 10), 202, (0, 2)), // u_abs_diff
    entry((39863, 8), 203, (0, 2)), // u_mul_hi
    entry((39871, 8), 204, (0, 3)), // u_mad_hi
] },
ExtendedSet { name: "DebugInfo", instructions: &[
    entry((40274, 13), 0, (0, 0)), // DebugInfoNone
    entry((40287, 20), 1, (46, 3)), // DebugCompilationUnit
    entry((40307, 14), 2, (559, 3)), // DebugTypeBasic
    entry((40321, 16), 3, (562, 3)), // DebugTypePointer
    entry((40337, 18), 4, (565, 2)), // DebugTypeQualifier
    entry((40355, 14), 5, (90, 2)), // DebugTypeArray
    entry((40369, 15), 6, (41, 2)), // DebugTypeVector
    entry((40384, 12), 7, (567, 6)), // DebugTypedef
    entry((40396, 17), 8, (90, 2)), // DebugTypeFunction
    entry((40413, 13), 9, (573, 9)), // DebugTypeEnum
    entry((40426, 18), 10, (582, 9)), // DebugTypeComposite
    entry((40444, 15), 11, (591, 10)), // DebugTypeMember
    entry((40459, 20), 12, (601, 5)), // DebugTypeInheritance
    entry((40479, 20), 13, (0, 2)), // DebugTypePtrToMember
    entry((40499, 17), 14, (90, 2)), // DebugTypeTemplate
    entry((40516, 26), 15, (572, 6)), // DebugTypeTemplateParameter
    entry((40542, 34), 16, (567, 5)), // DebugTypeTemplateTemplateParameter
    entry((40576, 30), 17, (606, 5)), // DebugTypeTemplateParameterPack
    entry((40606, 19), 18, (591, 10)), // DebugGlobalVariable
    entry((40625, 24), 19, (573, 8)), // DebugFunctionDeclaration
    entry((40649, 13), 20, (611, 11)), // DebugFunction
    entry((40662, 17), 21, (622, 5)), // DebugLexicalBlock
    entry((40679, 30), 22, (150, 3)), // DebugLexicalBlockDiscriminator
    entry((40709, 10), 23, (278, 2)), // DebugScope
    entry((40719, 12), 24, (0, 0)), // DebugNoScope
    entry((40731, 14), 25, (619, 3)), // DebugInlinedAt
    entry((40745, 18), 26, (627, 7)), // DebugLocalVariable
    entry((40763, 20), 27, (0, 2)), // DebugInlinedVariable
    entry((40783, 12), 28, (0, 3)), // DebugDeclare
    entry((40795, 10), 29, (145, 3)), // DebugValue
    entry((40805, 14), 30, (634, 2)), // DebugOperation
    entry((40819, 15), 31, (53, 1)), // DebugExpression
    entry((40834, 13), 32, (636, 4)), // DebugMacroDef
    entry((40847, 15), 33, (150, 3)), // DebugMacroUndef
] },
ExtendedSet { name: "OpenCL.DebugInfo.100", instructions: &[
    entry((40274, 13), 0, (0, 0)), // DebugInfoNone
    entry((40287, 20), 1, (640, 4)), // DebugCompilationUnit
    entry((40307, 14), 2, (644, 3)), // DebugTypeBasic
    entry((40321, 16), 3, (647, 3)), // DebugTypePointer
    entry((40337, 18), 4, (650, 2)), // DebugTypeQualifier
    entry((40355, 14), 5, (90, 2)), // DebugTypeArray
    entry((40369, 15), 6, (41, 2)), // DebugTypeVector
    entry((40384, 12), 7, (567, 6)), // DebugTypedef
    entry((40396, 17), 8, (652, 3)), // DebugTypeFunction
    entry((40413, 13), 9, (655, 9)), // DebugTypeEnum
    entry((40426, 18), 10, (664, 10)), // DebugTypeComposite
    entry((40444, 15), 11, (674, 10)), // DebugTypeMember
    entry((40459, 20), 12, (684, 5)), // DebugTypeInheritance
    entry((40479, 20), 13, (0, 2)), // DebugTypePtrToMember
    entry((40499, 17), 14, (90, 2)), // DebugTypeTemplate
    entry((40516, 26), 15, (572, 6)), // DebugTypeTemplateParameter
    entry((40542, 34), 16, (567, 5)), // DebugTypeTemplateTemplateParameter
    entry((40576, 30), 17, (606, 5)), // DebugTypeTemplateParameterPack
    entry((40606, 19), 18, (674, 10)), // DebugGlobalVariable
    entry((40625, 24), 19, (655, 8)), // DebugFunctionDeclaration
    entry((40649, 13), 20, (689, 11)), // DebugFunction
    entry((40662, 17), 21, (622, 5)), // DebugLexicalBlock
    entry((40679, 30), 22, (150, 3)), // DebugLexicalBlockDiscriminator
    entry((40709, 10), 23, (278, 2)), // DebugScope
    entry((40719, 12), 24, (0, 0)), // DebugNoScope
    entry((40731, 14), 25, (619, 3)), // DebugInlinedAt
    entry((40745, 18), 26, (700, 8)), // DebugLocalVariable
    entry((40763, 20), 27, (0, 2)), // DebugInlinedVariable
    entry((40783, 12), 28, (0, 3)), // DebugDeclare
    entry((40795, 10), 29, (265, 4)), // DebugValue
    entry((40805, 14), 30, (708, 2)), // DebugOperation
    entry((40819, 15), 31, (53, 1)), // DebugExpression
    entry((40834, 13), 32, (636, 4)), // DebugMacroDef
    entry((40847, 15), 33, (150, 3)), // DebugMacroUndef
    entry((40962, 19), 34, (710, 7)), // DebugImportedEntity
    entry((40981, 11), 35, (278, 2)), // DebugSource
    entry((40992, 16), 36, (717, 8)), // DebugModuleINTEL
] },
ExtendedSet { name: "NonSemantic.Shader.DebugInfo.", instructions: &[
    entry((40274, 13), 0, (0, 0)), // DebugInfoNone
    entry((40287, 20), 1, (196, 4)), // DebugCompilationUnit
    entry((40307, 14), 2, (417, 5)), // DebugTypeBasic
    entry((40321, 16), 3, (0, 3)), // DebugTypePointer
    entry((40337, 18), 4, (0, 2)), // DebugTypeQualifier
    entry((40355, 14), 5, (90, 2)), // DebugTypeArray
    entry((40369, 15), 6, (0, 2)), // DebugTypeVector
    entry((40384, 12), 7, (250, 6)), // DebugTypedef
    entry((40396, 17), 8, (145, 3)), // DebugTypeFunction
    entry((40413, 13), 9, (725, 9)), // DebugTypeEnum
    entry((40426, 18), 10, (259, 10)), // DebugTypeComposite
    entry((40444, 15), 11, (413, 9)), // DebugTypeMember
    entry((40459, 20), 12, (196, 4)), // DebugTypeInheritance
    entry((40479, 20), 13, (0, 2)), // DebugTypePtrToMember
    entry((40499, 17), 14, (90, 2)), // DebugTypeTemplate
    entry((40516, 26), 15, (250, 6)), // DebugTypeTemplateParameter
    entry((40542, 34), 16, (238, 5)), // DebugTypeTemplateTemplateParameter
    entry((40576, 30), 17, (264, 5)), // DebugTypeTemplateParameterPack
    entry((40606, 19), 18, (412, 10)), // DebugGlobalVariable
    entry((40625, 24), 19, (258, 8)), // DebugFunctionDeclaration
    entry((40649, 13), 20, (412, 10)), // DebugFunction
    entry((40662, 17), 21, (417, 5)), // DebugLexicalBlock
    entry((40679, 30), 22, (0, 3)), // DebugLexicalBlockDiscriminator
    entry((40709, 10), 23, (278, 2)), // DebugScope
    entry((40719, 12), 24, (0, 0)), // DebugNoScope
    entry((40731, 14), 25, (319, 3)), // DebugInlinedAt
    entry((40745, 18), 26, (414, 8)), // DebugLocalVariable
    entry((40763, 20), 27, (0, 2)), // DebugInlinedVariable
    entry((40783, 12), 28, (265, 4)), // DebugDeclare
    entry((40795, 10), 29, (265, 4)), // DebugValue
    entry((40805, 14), 30, (90, 2)), // DebugOperation
    entry((40819, 15), 31, (53, 1)), // DebugExpression
    entry((40834, 13), 32, (375, 4)), // DebugMacroDef
    entry((40847, 15), 33, (0, 3)), // DebugMacroUndef
    entry((40962, 19), 34, (258, 7)), // DebugImportedEntity
    entry((40981, 11), 35, (278, 2)), // DebugSource
    entry((41061, 23), 101, (0, 2)), // DebugFunctionDefinition
    entry((41084, 20), 102, (0, 1)), // DebugSourceContinued
    entry((41104, 9), 103, (238, 5)), // DebugLine
    entry((41113, 11), 104, (0, 0)), // DebugNoLine
    entry((41124, 20), 105, (0, 2)), // DebugBuildIdentifier
    entry((41144, 16), 106, (0, 1)), // DebugStoragePath
    entry((41160, 15), 107, (196, 4)), // DebugEntryPoint
    entry((41175, 15), 108, (0, 3)), // DebugTypeMatrix
    entry((41190, 20), 109, (0, 2)), // DebugTypeVectorIdEXT
    entry((41210, 29), 110, (238, 5)), // DebugTypeCooperativeMatrixKHR
] },
ExtendedSet { name: "NonSemantic.DebugPrintf", instructions: &[
    entry((41239, 11), 1, (90, 2)), // DebugPrintf
] },
ExtendedSet { name: "NonSemantic.DebugBreak", instructions: &[
    entry((41250, 10), 1, (0, 0)), // DebugBreak
] },
ExtendedSet { name: "NonSemantic.ClspvReflection.", instructions: &[
    entry((1370, 6), 1, (319, 5)), // Kernel
    entry((41272, 12), 2, (734, 5)), // ArgumentInfo
    entry((41284, 21), 3, (417, 5)), // ArgumentStorageBuffer
    entry((41305, 15), 4, (417, 5)), // ArgumentUniform
    entry((41320, 24), 5, (415, 7)), // ArgumentPodStorageBuffer
    entry((41344, 18), 6, (415, 7)), // ArgumentPodUniform
    entry((41362, 23), 7, (417, 5)), // ArgumentPodPushConstant
    entry((41385, 20), 8, (417, 5)), // ArgumentSampledImage
    entry((41405, 20), 9, (417, 5)), // ArgumentStorageImage
    entry((41425, 15), 10, (417, 5)), // ArgumentSampler
    entry((41440, 17), 11, (417, 5)), // ArgumentWorkgroup
    entry((41457, 25), 12, (0, 3)), // SpecConstantWorkgroupSize
    entry((41482, 24), 13, (0, 3)), // SpecConstantGlobalOffset
    entry((41506, 19), 14, (0, 1)), // SpecConstantWorkDim
    entry((41525, 24), 15, (0, 2)), // PushConstantGlobalOffset
    entry((41549, 29), 16, (0, 2)), // PushConstantEnqueuedLocalSize
    entry((41578, 22), 17, (0, 2)), // PushConstantGlobalSize
    entry((41600, 24), 18, (0, 2)), // PushConstantRegionOffset
    entry((41624, 25), 19, (0, 2)), // PushConstantNumWorkgroups
    entry((41649, 29), 20, (0, 2)), // PushConstantRegionGroupOffset
    entry((41678, 25), 21, (0, 3)), // ConstantDataStorageBuffer
    entry((41703, 19), 22, (0, 3)), // ConstantDataUniform
    entry((9569, 14), 23, (0, 3)), // LiteralSampler
    entry((41722, 29), 24, (196, 4)), // PropertyRequiredWorkgroupSize
    entry((41751, 27), 25, (0, 1)), // SpecConstantSubgroupMaxSize
    entry((41778, 27), 26, (417, 5)), // ArgumentPointerPushConstant
    entry((41805, 22), 27, (415, 7)), // ArgumentPointerUniform
    entry((41827, 34), 28, (0, 3)), // ProgramScopeVariablesStorageBuffer
    entry((41861, 37), 29, (0, 3)), // ProgramScopeVariablePointerRelocation
    entry((41898, 41), 30, (196, 4)), // ImageArgumentInfoChannelOrderPushConstant
    entry((41939, 44), 31, (196, 4)), // ImageArgumentInfoChannelDataTypePushConstant
    entry((41983, 36), 32, (250, 6)), // ImageArgumentInfoChannelOrderUniform
    entry((42019, 39), 33, (250, 6)), // ImageArgumentInfoChannelDataTypeUniform
    entry((42058, 26), 34, (417, 5)), // ArgumentStorageTexelBuffer
    entry((42084, 26), 35, (417, 5)), // ArgumentUniformTexelBuffer
    entry((42110, 31), 36, (0, 3)), // ConstantDataPointerPushConstant
    entry((42141, 39), 37, (0, 3)), // ProgramScopeVariablePointerPushConstant
    entry((42180, 10), 38, (145, 3)), // PrintfInfo
    entry((42190, 25), 39, (0, 3)), // PrintfBufferStorageBuffer
    entry((42215, 31), 40, (0, 3)), // PrintfBufferPointerPushConstant
    entry((42246, 33), 41, (196, 4)), // NormalizedSamplerMaskPushConstant
    entry((42279, 21), 42, (0, 2)), // WorkgroupVariableSize
] },
ExtendedSet { name: "NonSemantic.VkspReflection", instructions: &[
    entry((42300, 13), 1, (258, 9)), // Configuration
    entry((42313, 12), 2, (0, 1)), // StartCounter
    entry((42325, 11), 3, (0, 1)), // StopCounter
    entry((42336, 13), 4, (196, 4)), // PushConstants
    entry((42349, 22), 5, (0, 3)), // SpecializationMapEntry
    entry((42371, 19), 6, (739, 15)), // DescriptorSetBuffer
    entry((42390, 18), 7, (754, 33)), // DescriptorSetImage
    entry((42408, 20), 8, (739, 19)), // DescriptorSetSampler
] },
ExtendedSet { name: "SPV_AMD_gcn_shader", instructions: &[
    entry((42428, 16), 1, (0, 1)).with_extensions((425, 1)), // CubeFaceIndexAMD
    entry((42444, 16), 2, (0, 1)).with_extensions((425, 1)), // CubeFaceCoordAMD
    entry((42460, 7), 3, (0, 0)).with_extensions((425, 1)), // TimeAMD
] },
ExtendedSet { name: "SPV_AMD_shader_ballot", instructions: &[
    entry((42467, 21), 1, (0, 2)).with_extensions((173, 1)), // SwizzleInvocationsAMD
    entry((42488, 27), 2, (0, 2)).with_extensions((173, 1)), // SwizzleInvocationsMaskedAMD
    entry((42515, 18), 3, (0, 3)).with_extensions((173, 1)), // WriteInvocationAMD
    entry((42533, 8), 4, (0, 1)).with_extensions((173, 1)), // MbcntAMD
] },
ExtendedSet { name: "SPV_AMD_shader_explicit_vertex_parameter", instructions: &[
    entry((42541, 22), 1, (0, 2)).with_extensions((73, 1)), // InterpolateAtVertexAMD
] },
ExtendedSet { name: "SPV_AMD_shader_trinary_minmax", instructions: &[
    entry((42563, 8), 1, (0, 3)).with_extensions((426, 1)), // FMin3AMD
    entry((42571, 8), 2, (0, 3)).with_extensions((426, 1)), // UMin3AMD
    entry((42579, 8), 3, (0, 3)).with_extensions((426, 1)), // SMin3AMD
    entry((42587, 8), 4, (0, 3)).with_extensions((426, 1)), // FMax3AMD
    entry((42595, 8), 5, (0, 3)).with_extensions((426, 1)), // UMax3AMD
    entry((42603, 8), 6, (0, 3)).with_extensions((426, 1)), // SMax3AMD
    entry((42611, 8), 7, (0, 3)).with_extensions((426, 1)), // FMid3AMD
    entry((42619, 8), 8, (0, 3)).with_extensions((426, 1)), // UMid3AMD
    entry((42627, 8), 9, (0, 3)).with_extensions((426, 1)), // SMid3AMD
] },
ExtendedSet { name: "Arm.MotionEngine.100", instructions: &[
    entry((42635, 7), 0, (258, 9)), // MIN_SAD
    entry((42642, 12), 1, (258, 9)), // MIN_SAD_COST
    entry((42654, 7), 2, (258, 8)), // RAW_SAD
] },
ExtendedSet { name: "TOSA.001000.1", instructions: &[
    entry((42661, 6), 0, (0, 3)), // ARGMAX
    entry((42667, 10), 1, (258, 7)), // AVG_POOL2D
    entry((42677, 6), 2, (258, 10)), // CONV2D
    entry((42683, 6), 3, (258, 10)), // CONV3D
    entry((42689, 16), 4, (258, 10)), // DEPTHWISE_CONV2D
    entry((42705, 5), 5, (196, 4)), // FFT2D
    entry((42710, 6), 6, (196, 4)), // MATMUL
    entry((42716, 10), 7, (238, 5)), // MAX_POOL2D
    entry((42726, 6), 8, (0, 2)), // RFFT2D
    entry((42732, 16), 9, (258, 9)), // TRANSPOSE_CONV2D
    entry((42748, 5), 10, (196, 4)), // CLAMP
    entry((42753, 3), 11, (0, 1)), // ERF
    entry((42756, 7), 12, (0, 1)), // SIGMOID
    entry((42763, 4), 13, (0, 1)), // TANH
    entry((42767, 3), 14, (0, 2)), // ADD
    entry((42770, 22), 15, (0, 3)), // ARITHMETIC_RIGHT_SHIFT
    entry((42792, 11), 16, (0, 2)), // BITWISE_AND
    entry((42803, 10), 17, (0, 2)), // BITWISE_OR
    entry((42813, 11), 18, (0, 2)), // BITWISE_XOR
    entry((42824, 6), 19, (0, 2)), // INTDIV
    entry((42830, 11), 20, (0, 2)), // LOGICAL_AND
    entry((42841, 18), 21, (0, 2)), // LOGICAL_LEFT_SHIFT
    entry((42859, 19), 22, (0, 2)), // LOGICAL_RIGHT_SHIFT
    entry((42878, 10), 23, (0, 2)), // LOGICAL_OR
    entry((42888, 11), 24, (0, 2)), // LOGICAL_XOR
    entry((42899, 7), 25, (0, 3)), // MAXIMUM
    entry((42906, 7), 26, (0, 3)), // MINIMUM
    entry((42913, 3), 27, (0, 3)), // MUL
    entry((42916, 3), 28, (0, 2)), // POW
    entry((42919, 3), 29, (0, 2)), // SUB
    entry((42922, 5), 30, (0, 2)), // TABLE
    entry((42927, 3), 31, (0, 1)), // ABS
    entry((42930, 11), 32, (0, 1)), // BITWISE_NOT
    entry((42941, 4), 33, (0, 1)), // CEIL
    entry((42945, 3), 34, (0, 1)), // CLZ
    entry((42948, 3), 35, (0, 1)), // COS
    entry((42951, 3), 36, (0, 1)), // EXP
    entry((42954, 5), 37, (0, 1)), // FLOOR
    entry((42959, 3), 38, (0, 1)), // LOG
    entry((42962, 11), 39, (0, 1)), // LOGICAL_NOT
    entry((42973, 6), 40, (0, 3)), // NEGATE
    entry((42979, 10), 41, (0, 1)), // RECIPROCAL
    entry((42989, 5), 42, (0, 1)), // RSQRT
    entry((42994, 3), 43, (0, 1)), // SIN
    entry((42997, 6), 44, (0, 3)), // SELECT
    entry((43003, 5), 45, (0, 2)), // EQUAL
    entry((43008, 7), 46, (0, 2)), // GREATER
    entry((43015, 13), 47, (0, 2)), // GREATER_EQUAL
    entry((43028, 10), 48, (0, 2)), // REDUCE_ALL
    entry((43038, 10), 49, (0, 2)), // REDUCE_ANY
    entry((43048, 10), 50, (0, 3)), // REDUCE_MAX
    entry((43058, 10), 51, (0, 3)), // REDUCE_MIN
    entry((43068, 14), 52, (0, 2)), // REDUCE_PRODUCT
    entry((43082, 10), 53, (0, 2)), // REDUCE_SUM
    entry((43092, 6), 54, (90, 2)), // CONCAT
    entry((43098, 3), 55, (0, 3)), // PAD
    entry((43101, 7), 56, (0, 2)), // RESHAPE
    entry((43108, 7), 57, (0, 2)), // REVERSE
    entry((43115, 5), 58, (0, 3)), // SLICE
    entry((43120, 4), 59, (0, 2)), // TILE
    entry((43124, 9), 60, (0, 2)), // TRANSPOSE
    entry((43133, 6), 61, (0, 2)), // GATHER
    entry((43139, 7), 62, (0, 3)), // SCATTER
    entry((43146, 6), 63, (238, 5)), // RESIZE
    entry((43152, 4), 64, (0, 1)), // CAST
    entry((43156, 7), 65, (258, 10)), // RESCALE
] },
];

pub static KINDS: &[KindTable] = &[
KindTable { name: "ImageOperands", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((4, 4), 1, (0, 1)).with_capabilities((0, 1)), // Bias
    entry((8, 3), 2, (0, 1)), // Lod
    entry((11, 4), 4, (1, 2)), // Grad
    entry((15, 11), 8, (0, 1)), // ConstOffset
    entry((26, 6), 16, (0, 1)).with_capabilities((1, 1)), // Offset
    entry((32, 12), 32, (0, 1)).with_capabilities((1, 1)), // ConstOffsets
    entry((44, 6), 64, (0, 1)), // Sample
    entry((50, 6), 128, (0, 1)).with_capabilities((2, 1)), // MinLod
    entry((56, 18), 256, (3, 1)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((1, 1)).since(5), // MakeTexelAvailable
    entry((74, 16), 512, (3, 1)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((2, 1)).since(5), // MakeTexelVisible
    entry((90, 15), 1024, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((3, 1)).since(5), // NonPrivateTexel
    entry((105, 13), 2048, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((4, 1)).since(5), // VolatileTexel
    entry((118, 10), 4096, (0, 0)).since(4), // SignExtend
    entry((128, 10), 8192, (0, 0)).since(4), // ZeroExtend
    entry((138, 11), 16384, (0, 0)).since(6), // Nontemporal
    entry((149, 7), 65536, (0, 1)), // Offsets
] },
KindTable { name: "FPFastMathMode", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((156, 6), 1, (0, 0)), // NotNaN
    entry((162, 6), 2, (0, 0)), // NotInf
    entry((168, 3), 4, (0, 0)), // NSZ
    entry((171, 10), 8, (0, 0)), // AllowRecip
    entry((181, 4), 16, (0, 0)), // Fast
    entry((185, 13), 65536, (0, 0)).with_capabilities((4, 2)).with_aliases((5, 1)).never_core(), // AllowContract
    entry((198, 12), 131072, (0, 0)).with_capabilities((4, 2)).with_aliases((6, 1)).never_core(), // AllowReassoc
    entry((210, 14), 262144, (0, 0)).with_capabilities((4, 1)).never_core(), // AllowTransform
] },
KindTable { name: "SelectionControl", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((224, 7), 1, (0, 0)), // Flatten
    entry((231, 11), 2, (0, 0)), // DontFlatten
] },
KindTable { name: "LoopControl", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((242, 6), 1, (0, 0)), // Unroll
    entry((248, 10), 2, (0, 0)), // DontUnroll
    entry((258, 18), 4, (0, 0)).since(1), // DependencyInfinite
    entry((276, 16), 8, (4, 1)).since(1), // DependencyLength
    entry((292, 13), 16, (4, 1)).since(4), // MinIterations
    entry((305, 13), 32, (4, 1)).since(4), // MaxIterations
    entry((318, 17), 64, (4, 1)).since(4), // IterationMultiple
    entry((335, 9), 128, (4, 1)).since(4), // PeelCount
    entry((344, 12), 256, (4, 1)).since(4), // PartialCount
    entry((356, 24), 65536, (4, 1)).with_capabilities((6, 1)).with_aliases((7, 1)).never_core(), // InitiationIntervalALTERA
    entry((380, 20), 131072, (4, 1)).with_capabilities((6, 1)).with_aliases((8, 1)).never_core(), // MaxConcurrencyALTERA
    entry((400, 21), 262144, (4, 1)).with_capabilities((6, 1)).with_aliases((9, 1)).never_core(), // DependencyArrayALTERA
    entry((421, 20), 524288, (4, 1)).with_capabilities((6, 1)).with_aliases((10, 1)).never_core(), // PipelineEnableALTERA
    entry((441, 18), 1048576, (4, 1)).with_capabilities((6, 1)).with_aliases((11, 1)).never_core(), // LoopCoalesceALTERA
    entry((459, 21), 2097152, (4, 1)).with_capabilities((6, 1)).with_aliases((12, 1)).never_core(), // MaxInterleavingALTERA
    entry((480, 26), 4194304, (4, 1)).with_capabilities((6, 1)).with_aliases((13, 1)).never_core(), // SpeculatedIterationsALTERA
    entry((506, 14), 8388608, (0, 0)).with_capabilities((6, 1)).with_aliases((14, 1)).never_core(), // NoFusionALTERA
    entry((520, 15), 16777216, (4, 1)).with_capabilities((6, 1)).with_aliases((15, 1)).never_core(), // LoopCountALTERA
    entry((535, 26), 33554432, (4, 1)).with_capabilities((6, 1)).with_aliases((16, 1)).never_core(), // MaxReinvocationDelayALTERA
] },
KindTable { name: "FunctionControl", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((561, 6), 1, (0, 0)), // Inline
    entry((567, 10), 2, (0, 0)), // DontInline
    entry((577, 4), 4, (0, 0)), // Pure
    entry((581, 5), 8, (0, 0)), // Const
    entry((586, 10), 65536, (0, 0)).with_capabilities((7, 1)).with_aliases((17, 1)).never_core(), // OptNoneEXT
] },
KindTable { name: "MemorySemantics", category: Category::BitEnum, enumerants: &[
    entry((596, 7), 0, (0, 0)).with_aliases((18, 1)), // Relaxed
    entry((603, 7), 2, (0, 0)), // Acquire
    entry((610, 7), 4, (0, 0)), // Release
    entry((617, 14), 8, (0, 0)), // AcquireRelease
    entry((631, 22), 16, (0, 0)), // SequentiallyConsistent
    entry((653, 13), 64, (0, 0)).with_capabilities((0, 1)), // UniformMemory
    entry((666, 14), 128, (0, 0)), // SubgroupMemory
    entry((680, 15), 256, (0, 0)), // WorkgroupMemory
    entry((695, 20), 512, (0, 0)), // CrossWorkgroupMemory
    entry((715, 19), 1024, (0, 0)).with_capabilities((8, 1)), // AtomicCounterMemory
    entry((734, 11), 2048, (0, 0)), // ImageMemory
    entry((745, 12), 4096, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((19, 1)).since(5), // OutputMemory
    entry((757, 13), 8192, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((20, 1)).since(5), // MakeAvailable
    entry((770, 11), 16384, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((21, 1)).since(5), // MakeVisible
    entry((781, 8), 32768, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).since(5), // Volatile
] },
KindTable { name: "MemoryAccess", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((781, 8), 1, (0, 0)), // Volatile
    entry((789, 7), 2, (4, 1)), // Aligned
    entry((138, 11), 4, (0, 0)), // Nontemporal
    entry((796, 20), 8, (3, 1)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((22, 1)).since(5), // MakePointerAvailable
    entry((816, 18), 16, (3, 1)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((23, 1)).since(5), // MakePointerVisible
    entry((834, 17), 32, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((24, 1)).since(5), // NonPrivatePointer
    entry((851, 19), 65536, (0, 1)).with_capabilities((9, 1)).with_extensions((25, 1)).never_core(), // AliasScopeINTELMask
    entry((870, 16), 131072, (0, 1)).with_capabilities((9, 1)).with_extensions((25, 1)).never_core(), // NoAliasINTELMask
] },
KindTable { name: "KernelProfilingInfo", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((886, 11), 1, (0, 0)).with_capabilities((10, 1)), // CmdExecTime
] },
KindTable { name: "RayFlags", category: Category::BitEnum, enumerants: &[
    entry((897, 7), 0, (0, 0)).with_capabilities((11, 2)).never_core(), // NoneKHR
    entry((904, 9), 1, (0, 0)).with_capabilities((11, 2)).never_core(), // OpaqueKHR
    entry((913, 11), 2, (0, 0)).with_capabilities((11, 2)).never_core(), // NoOpaqueKHR
    entry((924, 22), 4, (0, 0)).with_capabilities((11, 2)).never_core(), // TerminateOnFirstHitKHR
    entry((946, 23), 8, (0, 0)).with_capabilities((11, 2)).never_core(), // SkipClosestHitShaderKHR
    entry((969, 26), 16, (0, 0)).with_capabilities((11, 2)).never_core(), // CullBackFacingTrianglesKHR
    entry((995, 27), 32, (0, 0)).with_capabilities((11, 2)).never_core(), // CullFrontFacingTrianglesKHR
    entry((1022, 13), 64, (0, 0)).with_capabilities((11, 2)).never_core(), // CullOpaqueKHR
    entry((1035, 15), 128, (0, 0)).with_capabilities((11, 2)).never_core(), // CullNoOpaqueKHR
    entry((1050, 16), 256, (0, 0)).with_capabilities((13, 1)).with_aliases((26, 1)).never_core(), // SkipTrianglesKHR
    entry((1066, 12), 512, (0, 0)).with_capabilities((13, 1)).never_core(), // SkipAABBsKHR
    entry((1078, 29), 1024, (0, 0)).with_capabilities((14, 1)).never_core(), // ForceOpacityMicromap2StateEXT
] },
KindTable { name: "FragmentShadingRate", category: Category::BitEnum, enumerants: &[
    entry((1107, 15), 1, (0, 0)).with_capabilities((15, 1)).never_core(), // Vertical2Pixels
    entry((1122, 15), 2, (0, 0)).with_capabilities((15, 1)).never_core(), // Vertical4Pixels
    entry((1137, 17), 4, (0, 0)).with_capabilities((15, 1)).never_core(), // Horizontal2Pixels
    entry((1154, 17), 8, (0, 0)).with_capabilities((15, 1)).never_core(), // Horizontal4Pixels
] },
KindTable { name: "RawAccessChainOperands", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((1171, 24), 1, (0, 0)).with_capabilities((16, 1)).never_core(), // RobustnessPerComponentNV
    entry((1195, 22), 2, (0, 0)).with_capabilities((16, 1)).never_core(), // RobustnessPerElementNV
] },
KindTable { name: "SourceLanguage", category: Category::ValueEnum, enumerants: &[
    entry((1217, 7), 0, (0, 0)), // Unknown
    entry((1224, 4), 1, (0, 0)), // ESSL
    entry((1228, 4), 2, (0, 0)), // GLSL
    entry((1232, 8), 3, (0, 0)), // OpenCL_C
    entry((1240, 10), 4, (0, 0)), // OpenCL_CPP
    entry((1250, 4), 5, (0, 0)), // HLSL
    entry((1254, 14), 6, (0, 0)), // CPP_for_OpenCL
    entry((1268, 4), 7, (0, 0)), // SYCL
    entry((1272, 6), 8, (0, 0)), // HERO_C
    entry((1278, 4), 9, (0, 0)), // NZSL
    entry((1282, 4), 10, (0, 0)), // WGSL
    entry((1286, 5), 11, (0, 0)), // Slang
    entry((1291, 3), 12, (0, 0)), // Zig
    entry((1294, 4), 13, (0, 0)), // Rust
] },
KindTable { name: "ExecutionModel", category: Category::ValueEnum, enumerants: &[
    entry((1298, 6), 0, (0, 0)).with_capabilities((0, 1)), // Vertex
    entry((1304, 19), 1, (0, 0)).with_capabilities((17, 1)), // TessellationControl
    entry((1323, 22), 2, (0, 0)).with_capabilities((17, 1)), // TessellationEvaluation
    entry((1345, 8), 3, (0, 0)).with_capabilities((18, 1)), // Geometry
    entry((1353, 8), 4, (0, 0)).with_capabilities((0, 1)), // Fragment
    entry((1361, 9), 5, (0, 0)).with_capabilities((0, 1)), // GLCompute
    entry((1370, 6), 6, (0, 0)).with_capabilities((10, 1)), // Kernel
    entry((1376, 6), 5267, (0, 0)).with_capabilities((19, 1)).never_core(), // TaskNV
    entry((1382, 6), 5268, (0, 0)).with_capabilities((19, 1)).never_core(), // MeshNV
    entry((1388, 16), 5313, (0, 0)).with_capabilities((20, 2)).with_aliases((27, 1)).never_core(), // RayGenerationKHR
    entry((1404, 15), 5314, (0, 0)).with_capabilities((20, 2)).with_aliases((28, 1)).never_core(), // IntersectionKHR
    entry((1419, 9), 5315, (0, 0)).with_capabilities((20, 2)).with_aliases((29, 1)).never_core(), // AnyHitKHR
    entry((1428, 13), 5316, (0, 0)).with_capabilities((20, 2)).with_aliases((30, 1)).never_core(), // ClosestHitKHR
    entry((1441, 7), 5317, (0, 0)).with_capabilities((20, 2)).with_aliases((31, 1)).never_core(), // MissKHR
    entry((1448, 11), 5318, (0, 0)).with_capabilities((20, 2)).with_aliases((32, 1)).never_core(), // CallableKHR
    entry((1459, 7), 5364, (0, 0)).with_capabilities((22, 1)).never_core(), // TaskEXT
    entry((1466, 7), 5365, (0, 0)).with_capabilities((22, 1)).never_core(), // MeshEXT
] },
KindTable { name: "AddressingModel", category: Category::ValueEnum, enumerants: &[
    entry((1473, 7), 0, (0, 0)), // Logical
    entry((1480, 10), 1, (0, 0)).with_capabilities((23, 1)), // Physical32
    entry((1490, 10), 2, (0, 0)).with_capabilities((23, 1)), // Physical64
    entry((1500, 23), 5348, (0, 0)).with_capabilities((24, 1)).with_extensions((33, 2)).with_aliases((35, 1)).since(5), // PhysicalStorageBuffer64
] },
KindTable { name: "MemoryModel", category: Category::ValueEnum, enumerants: &[
    entry((1523, 6), 0, (0, 0)).with_capabilities((0, 1)), // Simple
    entry((1529, 7), 1, (0, 0)).with_capabilities((0, 1)), // GLSL450
    entry((1536, 6), 2, (0, 0)).with_capabilities((10, 1)), // OpenCL
    entry((1542, 6), 3, (0, 0)).with_capabilities((3, 1)).with_extensions((0, 1)).with_aliases((36, 1)).since(5), // Vulkan
] },
KindTable { name: "ExecutionMode", category: Category::ValueEnum, enumerants: &[
    entry((1548, 11), 0, (4, 1)).with_capabilities((18, 1)), // Invocations
    entry((1559, 12), 1, (0, 0)).with_capabilities((17, 1)), // SpacingEqual
    entry((1571, 21), 2, (0, 0)).with_capabilities((17, 1)), // SpacingFractionalEven
    entry((1592, 20), 3, (0, 0)).with_capabilities((17, 1)), // SpacingFractionalOdd
    entry((1612, 13), 4, (0, 0)).with_capabilities((17, 1)), // VertexOrderCw
    entry((1625, 14), 5, (0, 0)).with_capabilities((17, 1)), // VertexOrderCcw
    entry((1639, 18), 6, (0, 0)).with_capabilities((0, 1)), // PixelCenterInteger
    entry((1657, 15), 7, (0, 0)).with_capabilities((0, 1)), // OriginUpperLeft
    entry((1672, 15), 8, (0, 0)).with_capabilities((0, 1)), // OriginLowerLeft
    entry((1687, 18), 9, (0, 0)).with_capabilities((0, 1)), // EarlyFragmentTests
    entry((1705, 9), 10, (0, 0)).with_capabilities((17, 1)), // PointMode
    entry((1714, 3), 11, (0, 0)).with_capabilities((25, 1)), // Xfb
    entry((1717, 14), 12, (0, 0)).with_capabilities((0, 1)), // DepthReplacing
    entry((1731, 12), 14, (0, 0)).with_capabilities((0, 1)), // DepthGreater
    entry((1743, 9), 15, (0, 0)).with_capabilities((0, 1)), // DepthLess
    entry((1752, 14), 16, (0, 0)).with_capabilities((0, 1)), // DepthUnchanged
    entry((1766, 9), 17, (5, 3)), // LocalSize
    entry((1775, 13), 18, (4, 3)).with_capabilities((10, 1)), // LocalSizeHint
    entry((1788, 11), 19, (0, 0)).with_capabilities((18, 1)), // InputPoints
    entry((1799, 10), 20, (0, 0)).with_capabilities((18, 1)), // InputLines
    entry((1809, 19), 21, (0, 0)).with_capabilities((18, 1)), // InputLinesAdjacency
    entry((1828, 9), 22, (0, 0)).with_capabilities((26, 2)), // Triangles
    entry((1837, 23), 23, (0, 0)).with_capabilities((18, 1)), // InputTrianglesAdjacency
    entry((1860, 5), 24, (0, 0)).with_capabilities((17, 1)), // Quads
    entry((1865, 8), 25, (0, 0)).with_capabilities((17, 1)), // Isolines
    entry((1873, 14), 26, (4, 1)).with_capabilities((28, 4)), // OutputVertices
    entry((1887, 12), 27, (0, 0)).with_capabilities((32, 3)), // OutputPoints
    entry((1899, 15), 28, (0, 0)).with_capabilities((18, 1)), // OutputLineStrip
    entry((1914, 19), 29, (0, 0)).with_capabilities((18, 1)), // OutputTriangleStrip
    entry((1933, 11), 30, (4, 1)).with_capabilities((10, 1)), // VecTypeHint
    entry((1944, 14), 31, (0, 0)).with_capabilities((10, 1)), // ContractionOff
    entry((1958, 11), 33, (0, 0)).with_capabilities((10, 1)).since(1), // Initializer
    entry((1969, 9), 34, (0, 0)).with_capabilities((10, 1)).since(1), // Finalizer
    entry((1978, 12), 35, (4, 1)).with_capabilities((35, 1)).since(1), // SubgroupSize
    entry((1990, 21), 36, (4, 1)).with_capabilities((35, 1)).since(1), // SubgroupsPerWorkgroup
    entry((2011, 23), 37, (0, 1)).with_capabilities((35, 1)).since(2), // SubgroupsPerWorkgroupId
    entry((2034, 11), 38, (0, 3)).since(2), // LocalSizeId
    entry((2045, 15), 39, (0, 3)).with_capabilities((10, 1)).since(2), // LocalSizeHintId
    entry((2060, 33), 4169, (0, 0)).with_capabilities((36, 1)).never_core(), // NonCoherentColorAttachmentReadEXT
    entry((2093, 33), 4170, (0, 0)).with_capabilities((37, 1)).never_core(), // NonCoherentDepthAttachmentReadEXT
    entry((2126, 35), 4171, (0, 0)).with_capabilities((38, 1)).never_core(), // NonCoherentStencilAttachmentReadEXT
    entry((2161, 29), 4421, (0, 0)).with_capabilities((0, 1)).with_extensions((37, 1)).never_core(), // SubgroupUniformControlFlowKHR
    entry((2190, 17), 4446, (0, 0)).with_capabilities((39, 1)).with_extensions((38, 1)).never_core(), // PostDepthCoverage
    entry((2207, 14), 4459, (4, 1)).with_capabilities((40, 1)).with_extensions((39, 1)).since(4), // DenormPreserve
    entry((2221, 17), 4460, (4, 1)).with_capabilities((41, 1)).with_extensions((39, 1)).since(4), // DenormFlushToZero
    entry((2238, 24), 4461, (4, 1)).with_capabilities((42, 1)).with_extensions((39, 1)).since(4), // SignedZeroInfNanPreserve
    entry((2262, 15), 4462, (4, 1)).with_capabilities((43, 1)).with_extensions((39, 1)).since(4), // RoundingModeRTE
    entry((2277, 15), 4463, (4, 1)).with_capabilities((44, 1)).with_extensions((39, 1)).since(4), // RoundingModeRTZ
    entry((2292, 33), 4489, (0, 0)).with_capabilities((45, 1)).never_core(), // NonCoherentTileAttachmentReadQCOM
    entry((2325, 19), 4490, (4, 3)).with_capabilities((45, 1)).never_core(), // TileShadingRateQCOM
    entry((2344, 28), 5017, (0, 0)).with_capabilities((0, 1)).with_extensions((40, 1)).never_core(), // EarlyAndLateFragmentTestsAMD
    entry((2372, 22), 5027, (0, 0)).with_capabilities((46, 1)).with_extensions((41, 1)).never_core(), // StencilRefReplacingEXT
    entry((2394, 14), 5069, (0, 0)).with_capabilities((47, 1)).never_core(), // CoalescingAMDX
    entry((2408, 14), 5070, (0, 1)).with_capabilities((47, 1)).never_core(), // IsApiEntryAMDX
    entry((2422, 20), 5071, (0, 1)).with_capabilities((47, 1)).never_core(), // MaxNodeRecursionAMDX
    entry((2442, 23), 5072, (0, 3)).with_capabilities((47, 1)).never_core(), // StaticNumWorkgroupsAMDX
    entry((2465, 15), 5073, (0, 1)).with_capabilities((47, 1)).never_core(), // ShaderIndexAMDX
    entry((2480, 20), 5077, (0, 3)).with_capabilities((47, 1)).never_core(), // MaxNumWorkgroupsAMDX
    entry((2500, 27), 5079, (0, 0)).with_capabilities((46, 1)).with_extensions((40, 2)).never_core(), // StencilRefUnchangedFrontAMD
    entry((2527, 25), 5080, (0, 0)).with_capabilities((46, 1)).with_extensions((40, 2)).never_core(), // StencilRefGreaterFrontAMD
    entry((2552, 22), 5081, (0, 0)).with_capabilities((46, 1)).with_extensions((40, 2)).never_core(), // StencilRefLessFrontAMD
    entry((2574, 26), 5082, (0, 0)).with_capabilities((46, 1)).with_extensions((40, 2)).never_core(), // StencilRefUnchangedBackAMD
    entry((2600, 24), 5083, (0, 0)).with_capabilities((46, 1)).with_extensions((40, 2)).never_core(), // StencilRefGreaterBackAMD
    entry((2624, 21), 5084, (0, 0)).with_capabilities((46, 1)).with_extensions((40, 2)).never_core(), // StencilRefLessBackAMD
    entry((2645, 18), 5088, (0, 0)).with_capabilities((48, 1)).never_core(), // QuadDerivativesKHR
    entry((2663, 19), 5089, (0, 0)).with_capabilities((48, 1)).never_core(), // RequireFullQuadsKHR
    entry((2682, 19), 5102, (0, 2)).with_capabilities((47, 1)).never_core(), // SharesInputWithAMDX
    entry((2701, 19), 5157, (0, 0)).with_capabilities((49, 1)).never_core(), // ArithmeticPoisonKHR
    entry((2720, 14), 5269, (0, 0)).with_capabilities((30, 2)).with_extensions((42, 2)).with_aliases((44, 1)).never_core(), // OutputLinesEXT
    entry((2734, 19), 5270, (4, 1)).with_capabilities((30, 2)).with_extensions((42, 2)).with_aliases((45, 1)).never_core(), // OutputPrimitivesEXT
    entry((2753, 23), 5289, (0, 0)).with_capabilities((50, 1)).with_extensions((46, 2)).with_aliases((48, 1)).never_core(), // DerivativeGroupQuadsKHR
    entry((2776, 24), 5290, (0, 0)).with_capabilities((51, 1)).with_extensions((46, 2)).with_aliases((49, 1)).never_core(), // DerivativeGroupLinearKHR
    entry((2800, 18), 5298, (0, 0)).with_capabilities((30, 2)).with_extensions((42, 2)).with_aliases((50, 1)).never_core(), // OutputTrianglesEXT
    entry((2818, 24), 5366, (0, 0)).with_capabilities((52, 1)).with_extensions((51, 1)).never_core(), // PixelInterlockOrderedEXT
    entry((2842, 26), 5367, (0, 0)).with_capabilities((52, 1)).with_extensions((51, 1)).never_core(), // PixelInterlockUnorderedEXT
    entry((2868, 25), 5368, (0, 0)).with_capabilities((53, 1)).with_extensions((51, 1)).never_core(), // SampleInterlockOrderedEXT
    entry((2893, 27), 5369, (0, 0)).with_capabilities((53, 1)).with_extensions((51, 1)).never_core(), // SampleInterlockUnorderedEXT
    entry((2920, 30), 5370, (0, 0)).with_capabilities((54, 1)).with_extensions((51, 1)).never_core(), // ShadingRateInterlockOrderedEXT
    entry((2950, 32), 5371, (0, 0)).with_capabilities((54, 1)).with_extensions((51, 1)).never_core(), // ShadingRateInterlockUnorderedEXT
    entry((2982, 22), 5427, (0, 0)).with_capabilities((55, 1)).never_core(), // Shader64BitIndexingEXT
    entry((3004, 26), 5618, (4, 1)).with_capabilities((56, 1)).never_core(), // SharedLocalMemorySizeINTEL
    entry((3030, 20), 5620, (4, 1)).with_capabilities((57, 1)).never_core(), // RoundingModeRTPINTEL
    entry((3050, 20), 5621, (4, 1)).with_capabilities((57, 1)).never_core(), // RoundingModeRTNINTEL
    entry((3070, 25), 5622, (4, 1)).with_capabilities((57, 1)).never_core(), // FloatingPointModeALTINTEL
    entry((3095, 26), 5623, (4, 1)).with_capabilities((57, 1)).never_core(), // FloatingPointModeIEEEINTEL
    entry((3121, 21), 5893, (4, 3)).with_capabilities((58, 1)).with_extensions((52, 1)).never_core(), // MaxWorkgroupSizeINTEL
    entry((3142, 15), 5894, (4, 1)).with_capabilities((58, 1)).with_extensions((52, 1)).never_core(), // MaxWorkDimINTEL
    entry((3157, 19), 5895, (0, 0)).with_capabilities((58, 1)).with_extensions((52, 1)).never_core(), // NoGlobalOffsetINTEL
    entry((3176, 21), 5896, (4, 1)).with_capabilities((59, 1)).with_extensions((52, 1)).never_core(), // NumSIMDWorkitemsINTEL
    entry((3197, 27), 5903, (4, 1)).with_capabilities((59, 1)).never_core(), // SchedulerTargetFmaxMhzINTEL
    entry((3224, 23), 6023, (0, 0)).with_capabilities((0, 1)).with_extensions((53, 1)).never_core(), // MaximallyReconvergesKHR
    entry((3247, 17), 6028, (0, 2)).with_capabilities((4, 1)).never_core(), // FPFastMathDefault
    entry((3264, 23), 6154, (4, 1)).with_capabilities((59, 1)).never_core(), // StreamingInterfaceINTEL
    entry((3287, 25), 6160, (4, 1)).with_capabilities((60, 1)).never_core(), // RegisterMapInterfaceINTEL
    entry((3312, 22), 6417, (4, 1)).with_capabilities((56, 1)).never_core(), // NamedBarrierCountINTEL
    entry((3334, 21), 6461, (4, 1)).with_capabilities((61, 1)).never_core(), // MaximumRegistersINTEL
    entry((3355, 23), 6462, (0, 1)).with_capabilities((61, 1)).never_core(), // MaximumRegistersIdINTEL
    entry((3378, 26), 6463, (8, 1)).with_capabilities((61, 1)).never_core(), // NamedMaximumRegistersINTEL
] },
KindTable { name: "StorageClass", category: Category::ValueEnum, enumerants: &[
    entry((3404, 15), 0, (0, 0)), // UniformConstant
    entry((3419, 5), 1, (0, 0)), // Input
    entry((3424, 7), 2, (0, 0)).with_capabilities((0, 1)), // Uniform
    entry((3431, 6), 3, (0, 0)).with_capabilities((0, 1)), // Output
    entry((3437, 9), 4, (0, 0)), // Workgroup
    entry((3446, 14), 5, (0, 0)), // CrossWorkgroup
    entry((3460, 7), 6, (0, 0)).with_capabilities((62, 2)), // Private
    entry((3467, 8), 7, (0, 0)), // Function
    entry((3475, 7), 8, (0, 0)).with_capabilities((64, 1)), // Generic
    entry((3482, 12), 9, (0, 0)).with_capabilities((0, 1)), // PushConstant
    entry((3494, 13), 10, (0, 0)).with_capabilities((8, 1)), // AtomicCounter
    entry((3507, 5), 11, (0, 0)), // Image
    entry((3512, 13), 12, (0, 0)).with_capabilities((0, 1)).with_extensions((54, 2)).since(3), // StorageBuffer
    entry((3525, 12), 4172, (0, 0)).with_capabilities((36, 1)).never_core(), // TileImageEXT
    entry((3537, 18), 4491, (0, 0)).with_capabilities((45, 1)).never_core(), // TileAttachmentQCOM
    entry((3555, 15), 5068, (0, 0)).with_capabilities((47, 1)).never_core(), // NodePayloadAMDX
    entry((3570, 15), 5328, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((58, 1)).never_core(), // CallableDataKHR
    entry((3585, 23), 5329, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((59, 1)).never_core(), // IncomingCallableDataKHR
    entry((3608, 13), 5338, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((60, 1)).never_core(), // RayPayloadKHR
    entry((3621, 15), 5339, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((61, 1)).never_core(), // HitAttributeKHR
    entry((3636, 21), 5342, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((62, 1)).never_core(), // IncomingRayPayloadKHR
    entry((3657, 21), 5343, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((63, 1)).never_core(), // ShaderRecordBufferKHR
    entry((3678, 21), 5349, (0, 0)).with_capabilities((24, 1)).with_extensions((33, 2)).with_aliases((64, 1)).since(5), // PhysicalStorageBuffer
    entry((3699, 20), 5385, (0, 0)).with_capabilities((65, 1)).never_core(), // HitObjectAttributeNV
    entry((3719, 23), 5402, (0, 0)).with_capabilities((22, 1)).with_extensions((43, 1)).since(4), // TaskPayloadWorkgroupEXT
    entry((3742, 21), 5411, (0, 0)).with_capabilities((66, 1)).never_core(), // HitObjectAttributeEXT
    entry((3763, 16), 5605, (0, 0)).with_capabilities((67, 1)).with_extensions((65, 1)).never_core(), // CodeSectionINTEL
    entry((3779, 16), 5936, (0, 0)).with_capabilities((68, 1)).with_aliases((66, 1)).never_core(), // DeviceOnlyALTERA
    entry((3795, 14), 5937, (0, 0)).with_capabilities((68, 1)).with_aliases((67, 1)).never_core(), // HostOnlyALTERA
] },
KindTable { name: "Dim", category: Category::ValueEnum, enumerants: &[
    entry((3809, 2), 0, (0, 0)).with_capabilities((69, 1)), // 1D
    entry((3811, 2), 1, (0, 0)), // 2D
    entry((3813, 2), 2, (0, 0)), // 3D
    entry((3815, 4), 3, (0, 0)).with_capabilities((0, 1)), // Cube
    entry((3819, 4), 4, (0, 0)).with_capabilities((70, 1)), // Rect
    entry((3823, 6), 5, (0, 0)).with_capabilities((71, 1)), // Buffer
    entry((3829, 11), 6, (0, 0)).with_capabilities((72, 1)), // SubpassData
    entry((3840, 16), 4173, (0, 0)).with_capabilities((36, 1)).never_core(), // TileImageDataEXT
] },
KindTable { name: "SamplerAddressingMode", category: Category::ValueEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((3856, 11), 1, (0, 0)), // ClampToEdge
    entry((3867, 5), 2, (0, 0)), // Clamp
    entry((3872, 6), 3, (0, 0)), // Repeat
    entry((3878, 14), 4, (0, 0)), // RepeatMirrored
] },
KindTable { name: "SamplerFilterMode", category: Category::ValueEnum, enumerants: &[
    entry((3892, 7), 0, (0, 0)), // Nearest
    entry((3899, 6), 1, (0, 0)), // Linear
] },
KindTable { name: "ImageFormat", category: Category::ValueEnum, enumerants: &[
    entry((1217, 7), 0, (0, 0)), // Unknown
    entry((3905, 7), 1, (0, 0)).with_capabilities((0, 1)), // Rgba32f
    entry((3912, 7), 2, (0, 0)).with_capabilities((0, 1)), // Rgba16f
    entry((3919, 4), 3, (0, 0)).with_capabilities((0, 1)), // R32f
    entry((3923, 5), 4, (0, 0)).with_capabilities((0, 1)), // Rgba8
    entry((3928, 10), 5, (0, 0)).with_capabilities((0, 1)), // Rgba8Snorm
    entry((3938, 5), 6, (0, 0)).with_capabilities((73, 1)), // Rg32f
    entry((3943, 5), 7, (0, 0)).with_capabilities((73, 1)), // Rg16f
    entry((3948, 12), 8, (0, 0)).with_capabilities((73, 1)), // R11fG11fB10f
    entry((3960, 4), 9, (0, 0)).with_capabilities((73, 1)), // R16f
    entry((3964, 6), 10, (0, 0)).with_capabilities((73, 1)), // Rgba16
    entry((3970, 7), 11, (0, 0)).with_capabilities((73, 1)), // Rgb10A2
    entry((3977, 4), 12, (0, 0)).with_capabilities((73, 1)), // Rg16
    entry((3981, 3), 13, (0, 0)).with_capabilities((73, 1)), // Rg8
    entry((3984, 3), 14, (0, 0)).with_capabilities((73, 1)), // R16
    entry((3987, 2), 15, (0, 0)).with_capabilities((73, 1)), // R8
    entry((3989, 11), 16, (0, 0)).with_capabilities((73, 1)), // Rgba16Snorm
    entry((4000, 9), 17, (0, 0)).with_capabilities((73, 1)), // Rg16Snorm
    entry((4009, 8), 18, (0, 0)).with_capabilities((73, 1)), // Rg8Snorm
    entry((4017, 8), 19, (0, 0)).with_capabilities((73, 1)), // R16Snorm
    entry((4025, 7), 20, (0, 0)).with_capabilities((73, 1)), // R8Snorm
    entry((4032, 7), 21, (0, 0)).with_capabilities((0, 1)), // Rgba32i
    entry((4039, 7), 22, (0, 0)).with_capabilities((0, 1)), // Rgba16i
    entry((4046, 6), 23, (0, 0)).with_capabilities((0, 1)), // Rgba8i
    entry((4052, 4), 24, (0, 0)).with_capabilities((0, 1)), // R32i
    entry((4056, 5), 25, (0, 0)).with_capabilities((73, 1)), // Rg32i
    entry((4061, 5), 26, (0, 0)).with_capabilities((73, 1)), // Rg16i
    entry((4066, 4), 27, (0, 0)).with_capabilities((73, 1)), // Rg8i
    entry((4070, 4), 28, (0, 0)).with_capabilities((73, 1)), // R16i
    entry((4074, 3), 29, (0, 0)).with_capabilities((73, 1)), // R8i
    entry((4077, 8), 30, (0, 0)).with_capabilities((0, 1)), // Rgba32ui
    entry((4085, 8), 31, (0, 0)).with_capabilities((0, 1)), // Rgba16ui
    entry((4093, 7), 32, (0, 0)).with_capabilities((0, 1)), // Rgba8ui
    entry((4100, 5), 33, (0, 0)).with_capabilities((0, 1)), // R32ui
    entry((4105, 9), 34, (0, 0)).with_capabilities((73, 1)), // Rgb10a2ui
    entry((4114, 6), 35, (0, 0)).with_capabilities((73, 1)), // Rg32ui
    entry((4120, 6), 36, (0, 0)).with_capabilities((73, 1)), // Rg16ui
    entry((4126, 5), 37, (0, 0)).with_capabilities((73, 1)), // Rg8ui
    entry((4131, 5), 38, (0, 0)).with_capabilities((73, 1)), // R16ui
    entry((4136, 4), 39, (0, 0)).with_capabilities((73, 1)), // R8ui
    entry((4140, 5), 40, (0, 0)).with_capabilities((74, 1)), // R64ui
    entry((4145, 4), 41, (0, 0)).with_capabilities((74, 1)), // R64i
] },
KindTable { name: "ImageChannelOrder", category: Category::ValueEnum, enumerants: &[
    entry((4149, 1), 0, (0, 0)), // R
    entry((4150, 1), 1, (0, 0)), // A
    entry((4151, 2), 2, (0, 0)), // RG
    entry((4153, 2), 3, (0, 0)), // RA
    entry((4155, 3), 4, (0, 0)), // RGB
    entry((4158, 4), 5, (0, 0)), // RGBA
    entry((4162, 4), 6, (0, 0)), // BGRA
    entry((4166, 4), 7, (0, 0)), // ARGB
    entry((4170, 9), 8, (0, 0)), // Intensity
    entry((4179, 9), 9, (0, 0)), // Luminance
    entry((4188, 2), 10, (0, 0)), // Rx
    entry((4190, 3), 11, (0, 0)), // RGx
    entry((4193, 4), 12, (0, 0)), // RGBx
    entry((4197, 5), 13, (0, 0)), // Depth
    entry((4202, 12), 14, (0, 0)), // DepthStencil
    entry((4214, 4), 15, (0, 0)), // sRGB
    entry((4218, 5), 16, (0, 0)), // sRGBx
    entry((4223, 5), 17, (0, 0)), // sRGBA
    entry((4228, 5), 18, (0, 0)), // sBGRA
    entry((4233, 4), 19, (0, 0)), // ABGR
] },
KindTable { name: "ImageChannelDataType", category: Category::ValueEnum, enumerants: &[
    entry((4237, 9), 0, (0, 0)), // SnormInt8
    entry((4246, 10), 1, (0, 0)), // SnormInt16
    entry((4256, 9), 2, (0, 0)), // UnormInt8
    entry((4265, 10), 3, (0, 0)), // UnormInt16
    entry((4275, 13), 4, (0, 0)), // UnormShort565
    entry((4288, 13), 5, (0, 0)), // UnormShort555
    entry((4301, 14), 6, (0, 0)), // UnormInt101010
    entry((4315, 10), 7, (0, 0)), // SignedInt8
    entry((4325, 11), 8, (0, 0)), // SignedInt16
    entry((4336, 11), 9, (0, 0)), // SignedInt32
    entry((4347, 12), 10, (0, 0)), // UnsignedInt8
    entry((4359, 13), 11, (0, 0)), // UnsignedInt16
    entry((4372, 13), 12, (0, 0)), // UnsignedInt32
    entry((4385, 9), 13, (0, 0)), // HalfFloat
    entry((4394, 5), 14, (0, 0)), // Float
    entry((4399, 10), 15, (0, 0)), // UnormInt24
    entry((4409, 16), 16, (0, 0)), // UnormInt101010_2
    entry((4425, 15), 17, (0, 0)), // UnormInt10X6EXT
    entry((4440, 19), 19, (0, 0)), // UnsignedIntRaw10EXT
    entry((4459, 19), 20, (0, 0)), // UnsignedIntRaw12EXT
    entry((4478, 19), 21, (0, 0)), // UnormInt2_101010EXT
    entry((4497, 18), 22, (0, 0)), // UnsignedInt10X6EXT
    entry((4515, 18), 23, (0, 0)), // UnsignedInt12X4EXT
    entry((4533, 18), 24, (0, 0)), // UnsignedInt14X2EXT
    entry((4551, 15), 25, (0, 0)), // UnormInt12X4EXT
    entry((4566, 15), 26, (0, 0)), // UnormInt14X2EXT
] },
KindTable { name: "FPRoundingMode", category: Category::ValueEnum, enumerants: &[
    entry((4581, 3), 0, (0, 0)), // RTE
    entry((4584, 3), 1, (0, 0)), // RTZ
    entry((4587, 3), 2, (0, 0)), // RTP
    entry((4590, 3), 3, (0, 0)), // RTN
] },
KindTable { name: "FPDenormMode", category: Category::ValueEnum, enumerants: &[
    entry((4593, 8), 0, (0, 0)).with_capabilities((75, 1)).never_core(), // Preserve
    entry((4601, 11), 1, (0, 0)).with_capabilities((75, 1)).never_core(), // FlushToZero
] },
KindTable { name: "QuantizationModes", category: Category::ValueEnum, enumerants: &[
    entry((4612, 3), 0, (0, 0)).with_capabilities((76, 1)).never_core(), // TRN
    entry((4615, 8), 1, (0, 0)).with_capabilities((76, 1)).never_core(), // TRN_ZERO
    entry((4623, 3), 2, (0, 0)).with_capabilities((76, 1)).never_core(), // RND
    entry((4626, 8), 3, (0, 0)).with_capabilities((76, 1)).never_core(), // RND_ZERO
    entry((4634, 7), 4, (0, 0)).with_capabilities((76, 1)).never_core(), // RND_INF
    entry((4641, 11), 5, (0, 0)).with_capabilities((76, 1)).never_core(), // RND_MIN_INF
    entry((4652, 8), 6, (0, 0)).with_capabilities((76, 1)).never_core(), // RND_CONV
    entry((4660, 12), 7, (0, 0)).with_capabilities((76, 1)).never_core(), // RND_CONV_ODD
] },
KindTable { name: "FPOperationMode", category: Category::ValueEnum, enumerants: &[
    entry((4672, 4), 0, (0, 0)).with_capabilities((75, 1)).never_core(), // IEEE
    entry((4676, 3), 1, (0, 0)).with_capabilities((75, 1)).never_core(), // ALT
] },
KindTable { name: "OverflowModes", category: Category::ValueEnum, enumerants: &[
    entry((4679, 4), 0, (0, 0)).with_capabilities((76, 1)).never_core(), // WRAP
    entry((4683, 3), 1, (0, 0)).with_capabilities((76, 1)).never_core(), // SAT
    entry((4686, 8), 2, (0, 0)).with_capabilities((76, 1)).never_core(), // SAT_ZERO
    entry((4694, 7), 3, (0, 0)).with_capabilities((76, 1)).never_core(), // SAT_SYM
] },
KindTable { name: "LinkageType", category: Category::ValueEnum, enumerants: &[
    entry((4701, 6), 0, (0, 0)).with_capabilities((77, 1)), // Export
    entry((4707, 6), 1, (0, 0)).with_capabilities((77, 1)), // Import
    entry((4713, 11), 2, (0, 0)).with_capabilities((77, 1)).with_extensions((68, 1)).never_core(), // LinkOnceODR
] },
KindTable { name: "AccessQualifier", category: Category::ValueEnum, enumerants: &[
    entry((4724, 8), 0, (0, 0)).with_capabilities((10, 1)), // ReadOnly
    entry((4732, 9), 1, (0, 0)).with_capabilities((10, 1)), // WriteOnly
    entry((4741, 9), 2, (0, 0)).with_capabilities((10, 1)), // ReadWrite
] },
KindTable { name: "HostAccessQualifier", category: Category::ValueEnum, enumerants: &[
    entry((4750, 9), 0, (0, 0)).with_capabilities((78, 1)).never_core(), // NoneINTEL
    entry((4759, 9), 1, (0, 0)).with_capabilities((78, 1)).never_core(), // ReadINTEL
    entry((4768, 10), 2, (0, 0)).with_capabilities((78, 1)).never_core(), // WriteINTEL
    entry((4778, 14), 3, (0, 0)).with_capabilities((78, 1)).never_core(), // ReadWriteINTEL
] },
KindTable { name: "FunctionParameterAttribute", category: Category::ValueEnum, enumerants: &[
    entry((4792, 4), 0, (0, 0)).with_capabilities((10, 1)), // Zext
    entry((4796, 4), 1, (0, 0)).with_capabilities((10, 1)), // Sext
    entry((4800, 5), 2, (0, 0)).with_capabilities((10, 1)), // ByVal
    entry((4805, 4), 3, (0, 0)).with_capabilities((10, 1)), // Sret
    entry((4809, 7), 4, (0, 0)).with_capabilities((10, 1)), // NoAlias
    entry((4816, 9), 5, (0, 0)).with_capabilities((10, 1)), // NoCapture
    entry((4825, 7), 6, (0, 0)).with_capabilities((10, 1)), // NoWrite
    entry((4832, 11), 7, (0, 0)).with_capabilities((10, 1)), // NoReadWrite
    entry((4843, 20), 5940, (0, 0)).with_capabilities((79, 1)).with_aliases((69, 1)), // RuntimeAlignedALTERA
] },
KindTable { name: "Decoration", category: Category::ValueEnum, enumerants: &[
    entry((4863, 16), 0, (0, 0)).with_capabilities((0, 1)), // RelaxedPrecision
    entry((4879, 6), 1, (4, 1)).with_capabilities((80, 2)), // SpecId
    entry((4885, 5), 2, (0, 0)).with_capabilities((0, 1)), // Block
    entry((4890, 11), 3, (0, 0)).with_capabilities((0, 1)), // BufferBlock
    entry((4901, 8), 4, (0, 0)).with_capabilities((82, 1)), // RowMajor
    entry((4909, 8), 5, (0, 0)).with_capabilities((82, 1)), // ColMajor
    entry((4917, 11), 6, (4, 1)).with_capabilities((0, 1)), // ArrayStride
    entry((4928, 12), 7, (4, 1)).with_capabilities((82, 1)), // MatrixStride
    entry((4940, 10), 8, (0, 0)).with_capabilities((0, 1)), // GLSLShared
    entry((4950, 10), 9, (0, 0)).with_capabilities((0, 1)), // GLSLPacked
    entry((4960, 7), 10, (0, 0)).with_capabilities((10, 1)), // CPacked
    entry((4967, 7), 11, (9, 1)), // BuiltIn
    entry((4974, 13), 13, (0, 0)).with_capabilities((0, 1)), // NoPerspective
    entry((4987, 4), 14, (0, 0)).with_capabilities((0, 1)), // Flat
    entry((4991, 5), 15, (0, 0)).with_capabilities((17, 1)), // Patch
    entry((4996, 8), 16, (0, 0)).with_capabilities((0, 1)), // Centroid
    entry((44, 6), 17, (0, 0)).with_capabilities((83, 1)), // Sample
    entry((5004, 9), 18, (0, 0)).with_capabilities((0, 1)), // Invariant
    entry((5013, 8), 19, (0, 0)), // Restrict
    entry((5021, 7), 20, (0, 0)), // Aliased
    entry((781, 8), 21, (0, 0)), // Volatile
    entry((5028, 8), 22, (0, 0)).with_capabilities((10, 1)), // Constant
    entry((5036, 8), 23, (0, 0)), // Coherent
    entry((5044, 11), 24, (0, 0)), // NonWritable
    entry((5055, 11), 25, (0, 0)), // NonReadable
    entry((3424, 7), 26, (0, 0)).with_capabilities((84, 2)), // Uniform
    entry((5066, 9), 27, (3, 1)).with_capabilities((84, 2)).since(4), // UniformId
    entry((5075, 19), 28, (0, 0)).with_capabilities((10, 1)), // SaturatedConversion
    entry((5094, 6), 29, (4, 1)).with_capabilities((86, 1)), // Stream
    entry((5100, 8), 30, (4, 1)).with_capabilities((0, 1)), // Location
    entry((5108, 9), 31, (4, 1)).with_capabilities((0, 1)), // Component
    entry((5117, 5), 32, (4, 1)).with_capabilities((0, 1)), // Index
    entry((5122, 7), 33, (4, 1)).with_capabilities((0, 1)), // Binding
    entry((5129, 13), 34, (4, 1)).with_capabilities((0, 1)), // DescriptorSet
    entry((26, 6), 35, (4, 1)).with_capabilities((0, 1)), // Offset
    entry((5142, 9), 36, (4, 1)).with_capabilities((25, 1)), // XfbBuffer
    entry((5151, 9), 37, (4, 1)).with_capabilities((25, 1)), // XfbStride
    entry((5160, 13), 38, (10, 1)).with_capabilities((10, 1)), // FuncParamAttr
    entry((5173, 14), 39, (11, 1)), // FPRoundingMode
    entry((5187, 14), 40, (12, 1)).with_capabilities((87, 2)), // FPFastMathMode
    entry((5201, 17), 41, (13, 2)).with_capabilities((77, 1)), // LinkageAttributes
    entry((5218, 13), 42, (0, 0)).with_capabilities((0, 1)), // NoContraction
    entry((5231, 20), 43, (4, 1)).with_capabilities((72, 1)), // InputAttachmentIndex
    entry((5251, 9), 44, (4, 1)).with_capabilities((10, 1)), // Alignment
    entry((5260, 13), 45, (4, 1)).with_capabilities((23, 1)).since(1), // MaxByteOffset
    entry((5273, 11), 46, (0, 1)).with_capabilities((10, 1)).since(2), // AlignmentId
    entry((5284, 15), 47, (0, 1)).with_capabilities((23, 1)).since(2), // MaxByteOffsetId
    entry((5299, 43), 4216, (0, 0)).with_capabilities((89, 1)).never_core(), // SaturatedToLargestFloat8NormalConversionEXT
    entry((5342, 12), 4469, (0, 0)).with_extensions((70, 1)).since(4), // NoSignedWrap
    entry((5354, 14), 4470, (0, 0)).with_extensions((70, 1)).since(4), // NoUnsignedWrap
    entry((5368, 17), 4487, (0, 0)).with_extensions((71, 1)).never_core(), // WeightTextureQCOM
    entry((5385, 21), 4488, (0, 0)).with_extensions((71, 1)).never_core(), // BlockMatchTextureQCOM
    entry((5406, 21), 4499, (0, 0)).with_extensions((72, 1)).never_core(), // BlockMatchSamplerQCOM
    entry((5427, 17), 4999, (0, 0)).with_extensions((73, 1)).never_core(), // ExplicitInterpAMD
    entry((5444, 31), 5019, (0, 1)).with_capabilities((47, 1)).never_core(), // NodeSharesPayloadLimitsWithAMDX
    entry((5475, 19), 5020, (0, 1)).with_capabilities((47, 1)).never_core(), // NodeMaxPayloadsAMDX
    entry((5494, 22), 5078, (0, 0)).with_capabilities((47, 1)).never_core(), // TrackFinishWritingAMDX
    entry((5516, 19), 5091, (0, 1)).with_capabilities((47, 1)).never_core(), // PayloadNodeNameAMDX
    entry((5535, 24), 5098, (0, 1)).with_capabilities((47, 1)).never_core(), // PayloadNodeBaseIndexAMDX
    entry((5559, 26), 5099, (0, 0)).with_capabilities((47, 1)).never_core(), // PayloadNodeSparseArrayAMDX
    entry((5585, 24), 5100, (0, 1)).with_capabilities((47, 1)).never_core(), // PayloadNodeArraySizeAMDX
    entry((5609, 27), 5105, (0, 0)).with_capabilities((47, 1)).never_core(), // PayloadDispatchIndirectAMDX
    entry((5636, 16), 5124, (0, 1)).with_capabilities((90, 1)).never_core(), // ArrayStrideIdEXT
    entry((5652, 11), 5125, (0, 1)).with_capabilities((90, 1)).never_core(), // OffsetIdEXT
    entry((5663, 13), 5145, (0, 0)).with_capabilities((91, 1)).never_core(), // UTFEncodedKHR
    entry((5676, 18), 5248, (0, 0)).with_capabilities((92, 1)).with_extensions((74, 1)).never_core(), // OverrideCoverageNV
    entry((5694, 13), 5250, (0, 0)).with_capabilities((93, 1)).with_extensions((75, 1)).never_core(), // PassthroughNV
    entry((5707, 18), 5252, (0, 0)).with_capabilities((94, 1)).never_core(), // ViewportRelativeNV
    entry((5725, 27), 5256, (4, 1)).with_capabilities((95, 1)).with_extensions((76, 1)).never_core(), // SecondaryViewportRelativeNV
    entry((5752, 15), 5271, (0, 0)).with_capabilities((30, 2)).with_extensions((42, 2)).with_aliases((77, 1)).never_core(), // PerPrimitiveEXT
    entry((5767, 9), 5272, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // PerViewNV
    entry((5776, 9), 5273, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // PerTaskNV
    entry((5785, 12), 5285, (0, 0)).with_capabilities((96, 1)).with_extensions((78, 2)).with_aliases((80, 1)).never_core(), // PerVertexKHR
    entry((5797, 10), 5300, (0, 0)).with_capabilities((97, 1)).with_extensions((81, 1)).with_aliases((82, 1)).since(5), // NonUniform
    entry((5807, 15), 5355, (0, 0)).with_capabilities((24, 1)).with_extensions((33, 2)).with_aliases((83, 1)).since(5), // RestrictPointer
    entry((5822, 14), 5356, (0, 0)).with_capabilities((24, 1)).with_extensions((33, 2)).with_aliases((84, 1)).since(5), // AliasedPointer
    entry((5836, 14), 5358, (4, 1)).with_capabilities((98, 1)).never_core(), // MemberOffsetNV
    entry((5850, 29), 5386, (0, 0)).with_capabilities((65, 1)).never_core(), // HitObjectShaderRecordBufferNV
    entry((5879, 30), 5389, (0, 0)).with_capabilities((66, 1)).never_core(), // HitObjectShaderRecordBufferEXT
    entry((5909, 6), 5397, (4, 1)).with_capabilities((98, 1)).never_core(), // BankNV
    entry((5915, 17), 5398, (0, 0)).with_capabilities((99, 1)).never_core(), // BindlessSamplerNV
    entry((5932, 15), 5399, (0, 0)).with_capabilities((99, 1)).never_core(), // BindlessImageNV
    entry((5947, 14), 5400, (0, 0)).with_capabilities((99, 1)).never_core(), // BoundSamplerNV
    entry((5961, 12), 5401, (0, 0)).with_capabilities((99, 1)).never_core(), // BoundImageNV
    entry((5973, 13), 5599, (4, 1)).with_capabilities((56, 1)).never_core(), // SIMTCallINTEL
    entry((5986, 25), 5602, (0, 0)).with_capabilities((100, 1)).with_extensions((65, 1)).never_core(), // ReferencedIndirectlyINTEL
    entry((6011, 12), 5607, (13, 1)).with_capabilities((101, 1)).never_core(), // ClobberINTEL
    entry((6023, 16), 5608, (0, 0)).with_capabilities((101, 1)).never_core(), // SideEffectsINTEL
    entry((6039, 26), 5624, (0, 0)).with_capabilities((56, 1)).never_core(), // VectorComputeVariableINTEL
    entry((6065, 20), 5625, (4, 1)).with_capabilities((56, 1)).never_core(), // FuncParamIOKindINTEL
    entry((6085, 26), 5626, (0, 0)).with_capabilities((56, 1)).never_core(), // VectorComputeFunctionINTEL
    entry((6111, 14), 5627, (0, 0)).with_capabilities((56, 1)).never_core(), // StackCallINTEL
    entry((6125, 25), 5628, (4, 1)).with_capabilities((56, 1)).never_core(), // GlobalVariableOffsetINTEL
    entry((6150, 13), 5634, (0, 1)).with_extensions((85, 1)).with_aliases((86, 1)).since(4), // CounterBuffer
    entry((6163, 12), 5635, (13, 1)).with_extensions((85, 1)).with_aliases((87, 1)).since(4), // UserSemantic
    entry((6175, 14), 5636, (13, 1)).with_extensions((88, 1)).never_core(), // UserTypeGOOGLE
    entry((6189, 25), 5822, (15, 2)).with_capabilities((75, 1)).never_core(), // FunctionRoundingModeINTEL
    entry((6214, 23), 5823, (17, 2)).with_capabilities((75, 1)).never_core(), // FunctionDenormModeINTEL
    entry((6237, 14), 5825, (0, 0)).with_capabilities((102, 1)).with_aliases((89, 1)).never_core(), // RegisterALTERA
    entry((6251, 12), 5826, (13, 1)).with_capabilities((102, 1)).with_aliases((90, 1)).never_core(), // MemoryALTERA
    entry((6263, 14), 5827, (4, 1)).with_capabilities((102, 1)).with_aliases((91, 1)).never_core(), // NumbanksALTERA
    entry((6277, 15), 5828, (4, 1)).with_capabilities((102, 1)).with_aliases((92, 1)).never_core(), // BankwidthALTERA
    entry((6292, 22), 5829, (4, 1)).with_capabilities((102, 1)).with_aliases((93, 1)).never_core(), // MaxPrivateCopiesALTERA
    entry((6314, 16), 5830, (0, 0)).with_capabilities((102, 1)).with_aliases((94, 1)).never_core(), // SinglepumpALTERA
    entry((6330, 16), 5831, (0, 0)).with_capabilities((102, 1)).with_aliases((95, 1)).never_core(), // DoublepumpALTERA
    entry((6346, 19), 5832, (4, 1)).with_capabilities((102, 1)).with_aliases((96, 1)).never_core(), // MaxReplicatesALTERA
    entry((6365, 20), 5833, (0, 0)).with_capabilities((102, 1)).with_aliases((97, 1)).never_core(), // SimpleDualPortALTERA
    entry((6385, 11), 5834, (19, 2)).with_capabilities((102, 1)).with_aliases((98, 1)).never_core(), // MergeALTERA
    entry((6396, 14), 5835, (21, 1)).with_capabilities((102, 1)).with_aliases((99, 1)).never_core(), // BankBitsALTERA
    entry((6410, 20), 5836, (4, 1)).with_capabilities((102, 1)).with_aliases((100, 1)).never_core(), // ForcePow2DepthALTERA
    entry((6430, 16), 5883, (4, 1)).with_capabilities((102, 1)).with_aliases((101, 1)).never_core(), // StridesizeALTERA
    entry((6446, 14), 5884, (4, 1)).with_capabilities((102, 1)).with_aliases((102, 1)).never_core(), // WordsizeALTERA
    entry((6460, 18), 5885, (0, 0)).with_capabilities((102, 1)).with_aliases((103, 1)).never_core(), // TrueDualPortALTERA
    entry((6478, 19), 5899, (0, 0)).with_capabilities((103, 1)).with_aliases((104, 1)).never_core(), // BurstCoalesceALTERA
    entry((6497, 15), 5900, (4, 1)).with_capabilities((103, 1)).with_aliases((105, 1)).never_core(), // CacheSizeALTERA
    entry((6512, 28), 5901, (0, 0)).with_capabilities((103, 1)).with_aliases((106, 1)).never_core(), // DontStaticallyCoalesceALTERA
    entry((6540, 14), 5902, (4, 1)).with_capabilities((103, 1)).with_aliases((107, 1)).never_core(), // PrefetchALTERA
    entry((6554, 17), 5905, (0, 0)).with_capabilities((104, 1)).with_aliases((108, 1)).never_core(), // StallEnableALTERA
    entry((6571, 25), 5907, (0, 0)).with_capabilities((105, 1)).with_aliases((109, 1)).never_core(), // FuseLoopsInFunctionALTERA
    entry((6596, 19), 5909, (4, 2)).with_capabilities((106, 1)).with_aliases((110, 1)).never_core(), // MathOpDSPModeALTERA
    entry((6615, 15), 5914, (0, 1)).with_capabilities((9, 1)).never_core(), // AliasScopeINTEL
    entry((6630, 12), 5915, (0, 1)).with_capabilities((9, 1)).never_core(), // NoAliasINTEL
    entry((356, 24), 5917, (4, 1)).with_capabilities((107, 1)).with_aliases((7, 1)).never_core(), // InitiationIntervalALTERA
    entry((380, 20), 5918, (4, 1)).with_capabilities((107, 1)).with_aliases((8, 1)).never_core(), // MaxConcurrencyALTERA
    entry((421, 20), 5919, (4, 1)).with_capabilities((107, 1)).with_aliases((10, 1)).never_core(), // PipelineEnableALTERA
    entry((6642, 20), 5921, (4, 1)).with_capabilities((108, 1)).with_aliases((111, 1)).never_core(), // BufferLocationALTERA
    entry((6662, 19), 5944, (4, 1)).with_capabilities((109, 1)).with_aliases((112, 1)).never_core(), // IOPipeStorageALTERA
    entry((6681, 30), 6080, (22, 2)).with_capabilities((75, 1)).never_core(), // FunctionFloatingPointModeINTEL
    entry((6711, 24), 6085, (0, 0)).with_capabilities((56, 1)).never_core(), // SingleElementVectorINTEL
    entry((6735, 34), 6087, (0, 0)).with_capabilities((56, 1)).never_core(), // VectorComputeCallableFunctionINTEL
    entry((6769, 17), 6140, (0, 0)).with_capabilities((56, 1)).never_core(), // MediaBlockIOINTEL
    entry((6786, 15), 6151, (0, 0)).with_capabilities((110, 1)).with_aliases((113, 1)).never_core(), // StallFreeALTERA
    entry((6801, 25), 6170, (24, 1)).with_capabilities((111, 1)).never_core(), // FPMaxErrorDecorationINTEL
    entry((6826, 25), 6172, (4, 1)).with_capabilities((112, 1)).with_aliases((114, 1)).never_core(), // LatencyControlLabelALTERA
    entry((6851, 30), 6173, (4, 3)).with_capabilities((112, 1)).with_aliases((115, 1)).never_core(), // LatencyControlConstraintALTERA
    entry((6881, 27), 6175, (0, 0)).with_capabilities((113, 1)).with_aliases((116, 1)).never_core(), // ConduitKernelArgumentALTERA
    entry((6908, 31), 6176, (0, 0)).with_capabilities((113, 1)).with_aliases((117, 1)).never_core(), // RegisterMapKernelArgumentALTERA
    entry((6939, 33), 6177, (4, 1)).with_capabilities((113, 1)).with_aliases((118, 1)).never_core(), // MMHostInterfaceAddressWidthALTERA
    entry((6972, 30), 6178, (4, 1)).with_capabilities((113, 1)).with_aliases((119, 1)).never_core(), // MMHostInterfaceDataWidthALTERA
    entry((7002, 28), 6179, (4, 1)).with_capabilities((113, 1)).with_aliases((120, 1)).never_core(), // MMHostInterfaceLatencyALTERA
    entry((7030, 34), 6180, (25, 1)).with_capabilities((113, 1)).with_aliases((121, 1)).never_core(), // MMHostInterfaceReadWriteModeALTERA
    entry((7064, 29), 6181, (4, 1)).with_capabilities((113, 1)).with_aliases((122, 1)).never_core(), // MMHostInterfaceMaxBurstALTERA
    entry((7093, 32), 6182, (4, 1)).with_capabilities((113, 1)).with_aliases((123, 1)).never_core(), // MMHostInterfaceWaitRequestALTERA
    entry((7125, 26), 6183, (0, 0)).with_capabilities((113, 1)).with_aliases((124, 1)).never_core(), // StableKernelArgumentALTERA
    entry((7151, 15), 6188, (26, 2)).with_capabilities((78, 1)).never_core(), // HostAccessINTEL
    entry((7166, 14), 6190, (28, 1)).with_capabilities((114, 1)).with_aliases((125, 1)).never_core(), // InitModeALTERA
    entry((7180, 28), 6191, (4, 1)).with_capabilities((114, 1)).with_aliases((126, 1)).never_core(), // ImplementInRegisterMapALTERA
    entry((7208, 16), 6247, (0, 1)).with_capabilities((115, 1)).never_core(), // ConditionalINTEL
    entry((7224, 21), 6442, (29, 2)).with_capabilities((116, 1)).never_core(), // CacheControlLoadINTEL
    entry((7245, 22), 6443, (31, 2)).with_capabilities((116, 1)).never_core(), // CacheControlStoreINTEL
] },
KindTable { name: "BuiltIn", category: Category::ValueEnum, enumerants: &[
    entry((7267, 8), 0, (0, 0)).with_capabilities((0, 1)), // Position
    entry((7275, 9), 1, (0, 0)).with_capabilities((0, 1)), // PointSize
    entry((7284, 12), 3, (0, 0)).with_capabilities((117, 1)), // ClipDistance
    entry((7296, 12), 4, (0, 0)).with_capabilities((118, 1)), // CullDistance
    entry((7308, 8), 5, (0, 0)).with_capabilities((0, 1)), // VertexId
    entry((7316, 10), 6, (0, 0)).with_capabilities((0, 1)), // InstanceId
    entry((7326, 11), 7, (0, 0)).with_capabilities((119, 6)), // PrimitiveId
    entry((7337, 12), 8, (0, 0)).with_capabilities((26, 2)), // InvocationId
    entry((7349, 5), 9, (0, 0)).with_capabilities((125, 5)), // Layer
    entry((7354, 13), 10, (0, 0)).with_capabilities((130, 5)), // ViewportIndex
    entry((7367, 14), 11, (0, 0)).with_capabilities((17, 1)), // TessLevelOuter
    entry((7381, 14), 12, (0, 0)).with_capabilities((17, 1)), // TessLevelInner
    entry((7395, 9), 13, (0, 0)).with_capabilities((17, 1)), // TessCoord
    entry((7404, 13), 14, (0, 0)).with_capabilities((17, 1)), // PatchVertices
    entry((7417, 9), 15, (0, 0)).with_capabilities((0, 1)), // FragCoord
    entry((7426, 10), 16, (0, 0)).with_capabilities((0, 1)), // PointCoord
    entry((7436, 11), 17, (0, 0)).with_capabilities((0, 1)), // FrontFacing
    entry((7447, 8), 18, (0, 0)).with_capabilities((83, 1)), // SampleId
    entry((7455, 14), 19, (0, 0)).with_capabilities((83, 1)), // SamplePosition
    entry((7469, 10), 20, (0, 0)).with_capabilities((0, 1)), // SampleMask
    entry((7479, 9), 22, (0, 0)).with_capabilities((0, 1)), // FragDepth
    entry((7488, 16), 23, (0, 0)).with_capabilities((0, 1)), // HelperInvocation
    entry((7504, 13), 24, (0, 0)), // NumWorkgroups
    entry((7517, 13), 25, (0, 0)), // WorkgroupSize
    entry((7530, 11), 26, (0, 0)), // WorkgroupId
    entry((7541, 17), 27, (0, 0)), // LocalInvocationId
    entry((7558, 18), 28, (0, 0)), // GlobalInvocationId
    entry((7576, 20), 29, (0, 0)), // LocalInvocationIndex
    entry((7596, 7), 30, (0, 0)).with_capabilities((10, 1)), // WorkDim
    entry((7603, 10), 31, (0, 0)).with_capabilities((10, 1)), // GlobalSize
    entry((7613, 21), 32, (0, 0)).with_capabilities((10, 1)), // EnqueuedWorkgroupSize
    entry((7634, 12), 33, (0, 0)).with_capabilities((10, 1)), // GlobalOffset
    entry((7646, 14), 34, (0, 0)).with_capabilities((10, 1)), // GlobalLinearId
    entry((1978, 12), 36, (0, 0)).with_capabilities((135, 3)), // SubgroupSize
    entry((7660, 15), 37, (0, 0)).with_capabilities((10, 1)), // SubgroupMaxSize
    entry((7675, 12), 38, (0, 0)).with_capabilities((135, 2)), // NumSubgroups
    entry((7687, 20), 39, (0, 0)).with_capabilities((10, 1)), // NumEnqueuedSubgroups
    entry((7707, 10), 40, (0, 0)).with_capabilities((135, 2)), // SubgroupId
    entry((7717, 25), 41, (0, 0)).with_capabilities((135, 3)), // SubgroupLocalInvocationId
    entry((7742, 11), 42, (0, 0)).with_capabilities((0, 1)), // VertexIndex
    entry((7753, 13), 43, (0, 0)).with_capabilities((0, 1)), // InstanceIndex
    entry((7766, 9), 4160, (0, 0)).with_capabilities((138, 1)), // CoreIDARM
    entry((7775, 12), 4161, (0, 0)).with_capabilities((138, 1)), // CoreCountARM
    entry((7787, 12), 4162, (0, 0)).with_capabilities((138, 1)), // CoreMaxIDARM
    entry((7799, 9), 4163, (0, 0)).with_capabilities((138, 1)), // WarpIDARM
    entry((7808, 12), 4164, (0, 0)).with_capabilities((138, 1)), // WarpMaxIDARM
    entry((7820, 14), 4416, (0, 0)).with_capabilities((139, 2)).with_extensions((127, 1)).with_aliases((128, 1)).since(3), // SubgroupEqMask
    entry((7834, 14), 4417, (0, 0)).with_capabilities((139, 2)).with_extensions((127, 1)).with_aliases((129, 1)).since(3), // SubgroupGeMask
    entry((7848, 14), 4418, (0, 0)).with_capabilities((139, 2)).with_extensions((127, 1)).with_aliases((130, 1)).since(3), // SubgroupGtMask
    entry((7862, 14), 4419, (0, 0)).with_capabilities((139, 2)).with_extensions((127, 1)).with_aliases((131, 1)).since(3), // SubgroupLeMask
    entry((7876, 14), 4420, (0, 0)).with_capabilities((139, 2)).with_extensions((127, 1)).with_aliases((132, 1)).since(3), // SubgroupLtMask
    entry((7890, 10), 4424, (0, 0)).with_capabilities((141, 1)).with_extensions((133, 1)).since(3), // BaseVertex
    entry((7900, 12), 4425, (0, 0)).with_capabilities((141, 1)).with_extensions((133, 1)).since(3), // BaseInstance
    entry((7912, 9), 4426, (0, 0)).with_capabilities((142, 3)).with_extensions((134, 3)).since(3), // DrawIndex
    entry((7921, 23), 4432, (0, 0)).with_capabilities((15, 1)).with_extensions((137, 1)).never_core(), // PrimitiveShadingRateKHR
    entry((7944, 11), 4438, (0, 0)).with_capabilities((145, 1)).with_extensions((138, 1)).since(3), // DeviceIndex
    entry((7955, 9), 4440, (0, 0)).with_capabilities((146, 1)).with_extensions((139, 1)).since(3), // ViewIndex
    entry((7964, 14), 4444, (0, 0)).with_capabilities((15, 1)).with_extensions((137, 1)).never_core(), // ShadingRateKHR
    entry((7978, 14), 4492, (0, 0)).with_capabilities((45, 1)).never_core(), // TileOffsetQCOM
    entry((7992, 17), 4493, (0, 0)).with_capabilities((45, 1)).never_core(), // TileDimensionQCOM
    entry((8009, 17), 4494, (0, 0)).with_capabilities((45, 1)).never_core(), // TileApronSizeQCOM
    entry((8026, 19), 4992, (0, 0)).with_extensions((73, 1)).never_core(), // BaryCoordNoPerspAMD
    entry((8045, 27), 4993, (0, 0)).with_extensions((73, 1)).never_core(), // BaryCoordNoPerspCentroidAMD
    entry((8072, 25), 4994, (0, 0)).with_extensions((73, 1)).never_core(), // BaryCoordNoPerspSampleAMD
    entry((8097, 18), 4995, (0, 0)).with_extensions((73, 1)).never_core(), // BaryCoordSmoothAMD
    entry((8115, 26), 4996, (0, 0)).with_extensions((73, 1)).never_core(), // BaryCoordSmoothCentroidAMD
    entry((8141, 24), 4997, (0, 0)).with_extensions((73, 1)).never_core(), // BaryCoordSmoothSampleAMD
    entry((8165, 21), 4998, (0, 0)).with_extensions((73, 1)).never_core(), // BaryCoordPullModelAMD
    entry((8186, 17), 5014, (0, 0)).with_capabilities((46, 1)).with_extensions((41, 1)).never_core(), // FragStencilRefEXT
    entry((8203, 28), 5021, (0, 0)).with_capabilities((47, 1)).never_core(), // RemainingRecursionLevelsAMDX
    entry((2465, 15), 5073, (0, 0)).with_capabilities((47, 1)).never_core(), // ShaderIndexAMDX
    entry((8231, 14), 5122, (0, 0)).with_capabilities((90, 1)).never_core(), // SamplerHeapEXT
    entry((8245, 15), 5123, (0, 0)).with_capabilities((90, 1)).never_core(), // ResourceHeapEXT
    entry((8260, 14), 5253, (0, 0)).with_capabilities((147, 2)).with_extensions((140, 2)).never_core(), // ViewportMaskNV
    entry((8274, 19), 5257, (0, 0)).with_capabilities((95, 1)).with_extensions((76, 1)).never_core(), // SecondaryPositionNV
    entry((8293, 23), 5258, (0, 0)).with_capabilities((95, 1)).with_extensions((76, 1)).never_core(), // SecondaryViewportMaskNV
    entry((8316, 17), 5261, (0, 0)).with_capabilities((149, 2)).with_extensions((142, 2)).never_core(), // PositionPerViewNV
    entry((8333, 21), 5262, (0, 0)).with_capabilities((149, 2)).with_extensions((142, 2)).never_core(), // ViewportMaskPerViewNV
    entry((8354, 15), 5264, (0, 0)).with_capabilities((151, 1)).with_extensions((144, 1)).never_core(), // FullyCoveredEXT
    entry((8369, 11), 5274, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // TaskCountNV
    entry((8380, 16), 5275, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // PrimitiveCountNV
    entry((8396, 18), 5276, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // PrimitiveIndicesNV
    entry((8414, 21), 5277, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // ClipDistancePerViewNV
    entry((8435, 21), 5278, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // CullDistancePerViewNV
    entry((8456, 14), 5279, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // LayerPerViewNV
    entry((8470, 15), 5280, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // MeshViewCountNV
    entry((8485, 17), 5281, (0, 0)).with_capabilities((19, 1)).with_extensions((42, 1)).never_core(), // MeshViewIndicesNV
    entry((8502, 12), 5286, (0, 0)).with_capabilities((96, 1)).with_extensions((78, 2)).with_aliases((145, 1)).never_core(), // BaryCoordKHR
    entry((8514, 19), 5287, (0, 0)).with_capabilities((96, 1)).with_extensions((78, 2)).with_aliases((146, 1)).never_core(), // BaryCoordNoPerspKHR
    entry((8533, 11), 5292, (0, 0)).with_capabilities((152, 1)).with_extensions((147, 2)).with_aliases((149, 1)).never_core(), // FragSizeEXT
    entry((8544, 22), 5293, (0, 0)).with_capabilities((152, 1)).with_extensions((147, 2)).with_aliases((150, 1)).never_core(), // FragInvocationCountEXT
    entry((8566, 24), 5294, (0, 0)).with_capabilities((22, 1)).with_extensions((43, 1)).never_core(), // PrimitivePointIndicesEXT
    entry((8590, 23), 5295, (0, 0)).with_capabilities((22, 1)).with_extensions((43, 1)).never_core(), // PrimitiveLineIndicesEXT
    entry((8613, 27), 5296, (0, 0)).with_capabilities((22, 1)).with_extensions((43, 1)).never_core(), // PrimitiveTriangleIndicesEXT
    entry((8640, 16), 5299, (0, 0)).with_capabilities((22, 1)).with_extensions((43, 1)).never_core(), // CullPrimitiveEXT
    entry((8656, 11), 5319, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((151, 1)).never_core(), // LaunchIdKHR
    entry((8667, 13), 5320, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((152, 1)).never_core(), // LaunchSizeKHR
    entry((8680, 17), 5321, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((153, 1)).never_core(), // WorldRayOriginKHR
    entry((8697, 20), 5322, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((154, 1)).never_core(), // WorldRayDirectionKHR
    entry((8717, 18), 5323, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((155, 1)).never_core(), // ObjectRayOriginKHR
    entry((8735, 21), 5324, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((156, 1)).never_core(), // ObjectRayDirectionKHR
    entry((8756, 10), 5325, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((157, 1)).never_core(), // RayTminKHR
    entry((8766, 10), 5326, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((158, 1)).never_core(), // RayTmaxKHR
    entry((8776, 22), 5327, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((159, 1)).never_core(), // InstanceCustomIndexKHR
    entry((8798, 16), 5330, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((160, 1)).never_core(), // ObjectToWorldKHR
    entry((8814, 16), 5331, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((161, 1)).never_core(), // WorldToObjectKHR
    entry((8830, 6), 5332, (0, 0)).with_capabilities((20, 1)).with_extensions((56, 1)).never_core(), // HitTNV
    entry((8836, 10), 5333, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((162, 1)).never_core(), // HitKindKHR
    entry((8846, 16), 5334, (0, 0)).with_capabilities((153, 1)).with_extensions((163, 1)).never_core(), // CurrentRayTimeNV
    entry((8862, 29), 5335, (0, 0)).with_capabilities((154, 1)).never_core(), // HitTriangleVertexPositionsKHR
    entry((8891, 33), 5337, (0, 0)).with_capabilities((155, 1)).never_core(), // HitMicroTriangleVertexPositionsNV
    entry((8924, 36), 5344, (0, 0)).with_capabilities((155, 1)).never_core(), // HitMicroTriangleVertexBarycentricsNV
    entry((8960, 19), 5351, (0, 0)).with_capabilities((20, 2)).with_extensions((56, 2)).with_aliases((164, 1)).never_core(), // IncomingRayFlagsKHR
    entry((8979, 19), 5352, (0, 0)).with_capabilities((12, 1)).with_extensions((57, 1)).never_core(), // RayGeometryIndexKHR
    entry((8998, 13), 5359, (0, 0)).with_capabilities((156, 1)).with_extensions((165, 1)).never_core(), // HitIsSphereNV
    entry((9011, 10), 5360, (0, 0)).with_capabilities((157, 1)).with_extensions((165, 1)).never_core(), // HitIsLSSNV
    entry((9021, 19), 5361, (0, 0)).with_capabilities((156, 1)).with_extensions((165, 1)).never_core(), // HitSpherePositionNV
    entry((9040, 12), 5374, (0, 0)).with_capabilities((158, 1)).with_extensions((166, 1)).never_core(), // WarpsPerSMNV
    entry((9052, 9), 5375, (0, 0)).with_capabilities((158, 1)).with_extensions((166, 1)).never_core(), // SMCountNV
    entry((9061, 8), 5376, (0, 0)).with_capabilities((158, 1)).with_extensions((166, 1)).never_core(), // WarpIDNV
    entry((9069, 6), 5377, (0, 0)).with_capabilities((158, 1)).with_extensions((166, 1)).never_core(), // SMIDNV
    entry((9075, 17), 5396, (0, 0)).with_capabilities((157, 1)).with_extensions((165, 1)).never_core(), // HitLSSPositionsNV
    entry((9092, 33), 5405, (0, 0)).with_capabilities((155, 1)).never_core(), // HitKindFrontFacingMicroTriangleNV
    entry((9125, 32), 5406, (0, 0)).with_capabilities((155, 1)).never_core(), // HitKindBackFacingMicroTriangleNV
    entry((9157, 17), 5420, (0, 0)).with_capabilities((156, 1)).with_extensions((165, 1)).never_core(), // HitSphereRadiusNV
    entry((9174, 13), 5421, (0, 0)).with_capabilities((157, 1)).with_extensions((165, 1)).never_core(), // HitLSSRadiiNV
    entry((9187, 11), 5436, (0, 0)).with_capabilities((159, 1)).with_extensions((167, 1)).never_core(), // ClusterIDNV
    entry((9198, 11), 6021, (0, 0)).with_capabilities((160, 1)).with_extensions((168, 1)).never_core(), // CullMaskKHR
] },
KindTable { name: "Scope", category: Category::ValueEnum, enumerants: &[
    entry((9209, 11), 0, (0, 0)), // CrossDevice
    entry((9220, 6), 1, (0, 0)), // Device
    entry((3437, 9), 2, (0, 0)), // Workgroup
    entry((9226, 8), 3, (0, 0)), // Subgroup
    entry((9234, 10), 4, (0, 0)), // Invocation
    entry((9244, 11), 5, (0, 0)).with_capabilities((3, 1)).with_aliases((169, 1)).since(5), // QueueFamily
    entry((9255, 13), 6, (0, 0)).with_capabilities((12, 1)).never_core(), // ShaderCallKHR
] },
KindTable { name: "GroupOperation", category: Category::ValueEnum, enumerants: &[
    entry((9268, 6), 0, (0, 0)).with_capabilities((161, 3)), // Reduce
    entry((9274, 13), 1, (0, 0)).with_capabilities((161, 3)), // InclusiveScan
    entry((9287, 13), 2, (0, 0)).with_capabilities((161, 3)), // ExclusiveScan
    entry((9300, 15), 3, (0, 0)).with_capabilities((164, 1)).since(3), // ClusteredReduce
    entry((9315, 20), 6, (0, 0)).with_capabilities((165, 1)).with_aliases((170, 1)).never_core(), // PartitionedReduceEXT
    entry((9335, 27), 7, (0, 0)).with_capabilities((165, 1)).with_aliases((171, 1)).never_core(), // PartitionedInclusiveScanEXT
    entry((9362, 27), 8, (0, 0)).with_capabilities((165, 1)).with_aliases((172, 1)).never_core(), // PartitionedExclusiveScanEXT
] },
KindTable { name: "KernelEnqueueFlags", category: Category::ValueEnum, enumerants: &[
    entry((9389, 6), 0, (0, 0)).with_capabilities((10, 1)), // NoWait
    entry((9395, 10), 1, (0, 0)).with_capabilities((10, 1)), // WaitKernel
    entry((9405, 13), 2, (0, 0)).with_capabilities((10, 1)), // WaitWorkGroup
] },
KindTable { name: "Capability", category: Category::ValueEnum, enumerants: &[
    entry((9418, 6), 0, (0, 0)), // Matrix
    entry((9424, 6), 1, (0, 0)).with_capabilities((82, 1)), // Shader
    entry((1345, 8), 2, (0, 0)).with_capabilities((0, 1)), // Geometry
    entry((9430, 12), 3, (0, 0)).with_capabilities((0, 1)), // Tessellation
    entry((9442, 9), 4, (0, 0)), // Addresses
    entry((9451, 7), 5, (0, 0)), // Linkage
    entry((1370, 6), 6, (0, 0)), // Kernel
    entry((9458, 8), 7, (0, 0)).with_capabilities((10, 1)), // Vector16
    entry((9466, 13), 8, (0, 0)).with_capabilities((10, 1)), // Float16Buffer
    entry((9479, 7), 9, (0, 0)), // Float16
    entry((9486, 7), 10, (0, 0)), // Float64
    entry((9493, 5), 11, (0, 0)), // Int64
    entry((9498, 12), 12, (0, 0)).with_capabilities((166, 1)), // Int64Atomics
    entry((9510, 10), 13, (0, 0)).with_capabilities((10, 1)), // ImageBasic
    entry((9520, 14), 14, (0, 0)).with_capabilities((167, 1)), // ImageReadWrite
    entry((9534, 11), 15, (0, 0)).with_capabilities((167, 1)), // ImageMipmap
    entry((9545, 5), 17, (0, 0)).with_capabilities((10, 1)), // Pipes
    entry((9550, 6), 18, (0, 0)).with_extensions((173, 1)), // Groups
    entry((9556, 13), 19, (0, 0)).with_capabilities((10, 1)), // DeviceEnqueue
    entry((9569, 14), 20, (0, 0)).with_capabilities((10, 1)), // LiteralSampler
    entry((9583, 13), 21, (0, 0)).with_capabilities((0, 1)), // AtomicStorage
    entry((9596, 5), 22, (0, 0)), // Int16
    entry((9601, 21), 23, (0, 0)).with_capabilities((17, 1)), // TessellationPointSize
    entry((9622, 17), 24, (0, 0)).with_capabilities((18, 1)), // GeometryPointSize
    entry((9639, 19), 25, (0, 0)).with_capabilities((0, 1)), // ImageGatherExtended
    entry((9658, 23), 27, (0, 0)).with_capabilities((0, 1)), // StorageImageMultisample
    entry((9681, 33), 28, (0, 0)).with_capabilities((0, 1)), // UniformBufferArrayDynamicIndexing
    entry((9714, 32), 29, (0, 0)).with_capabilities((0, 1)), // SampledImageArrayDynamicIndexing
    entry((9746, 33), 30, (0, 0)).with_capabilities((0, 1)), // StorageBufferArrayDynamicIndexing
    entry((9779, 32), 31, (0, 0)).with_capabilities((0, 1)), // StorageImageArrayDynamicIndexing
    entry((7284, 12), 32, (0, 0)).with_capabilities((0, 1)), // ClipDistance
    entry((7296, 12), 33, (0, 0)).with_capabilities((0, 1)), // CullDistance
    entry((9811, 14), 34, (0, 0)).with_capabilities((168, 1)), // ImageCubeArray
    entry((9825, 17), 35, (0, 0)).with_capabilities((0, 1)), // SampleRateShading
    entry((9842, 9), 36, (0, 0)).with_capabilities((70, 1)), // ImageRect
    entry((9851, 11), 37, (0, 0)).with_capabilities((0, 1)), // SampledRect
    entry((9862, 14), 38, (0, 0)).with_capabilities((23, 1)), // GenericPointer
    entry((9876, 4), 39, (0, 0)), // Int8
    entry((9880, 15), 40, (0, 0)).with_capabilities((0, 1)), // InputAttachment
    entry((9895, 15), 41, (0, 0)).with_capabilities((0, 1)), // SparseResidency
    entry((50, 6), 42, (0, 0)).with_capabilities((0, 1)), // MinLod
    entry((9910, 9), 43, (0, 0)), // Sampled1D
    entry((9919, 7), 44, (0, 0)).with_capabilities((69, 1)), // Image1D
    entry((9926, 16), 45, (0, 0)).with_capabilities((0, 1)), // SampledCubeArray
    entry((9942, 13), 46, (0, 0)), // SampledBuffer
    entry((9955, 11), 47, (0, 0)).with_capabilities((71, 1)), // ImageBuffer
    entry((9966, 12), 48, (0, 0)).with_capabilities((0, 1)), // ImageMSArray
    entry((9978, 27), 49, (0, 0)).with_capabilities((0, 1)), // StorageImageExtendedFormats
    entry((10005, 10), 50, (0, 0)).with_capabilities((0, 1)), // ImageQuery
    entry((10015, 17), 51, (0, 0)).with_capabilities((0, 1)), // DerivativeControl
    entry((10032, 21), 52, (0, 0)).with_capabilities((0, 1)), // InterpolationFunction
    entry((10053, 17), 53, (0, 0)).with_capabilities((0, 1)), // TransformFeedback
    entry((10070, 15), 54, (0, 0)).with_capabilities((18, 1)), // GeometryStreams
    entry((10085, 29), 55, (0, 0)).with_capabilities((0, 1)), // StorageImageReadWithoutFormat
    entry((10114, 30), 56, (0, 0)).with_capabilities((0, 1)), // StorageImageWriteWithoutFormat
    entry((10144, 13), 57, (0, 0)).with_capabilities((18, 1)), // MultiViewport
    entry((10157, 16), 58, (0, 0)).with_capabilities((169, 1)).since(1), // SubgroupDispatch
    entry((10173, 12), 59, (0, 0)).with_capabilities((10, 1)).since(1), // NamedBarrier
    entry((10185, 11), 60, (0, 0)).with_capabilities((170, 1)).since(1), // PipeStorage
    entry((10196, 15), 61, (0, 0)).since(3), // GroupNonUniform
    entry((10211, 19), 62, (0, 0)).with_capabilities((136, 1)).since(3), // GroupNonUniformVote
    entry((10230, 25), 63, (0, 0)).with_capabilities((136, 1)).since(3), // GroupNonUniformArithmetic
    entry((10255, 21), 64, (0, 0)).with_capabilities((136, 1)).since(3), // GroupNonUniformBallot
    entry((10276, 22), 65, (0, 0)).with_capabilities((136, 1)).since(3), // GroupNonUniformShuffle
    entry((10298, 30), 66, (0, 0)).with_capabilities((136, 1)).since(3), // GroupNonUniformShuffleRelative
    entry((10328, 24), 67, (0, 0)).with_capabilities((136, 1)).since(3), // GroupNonUniformClustered
    entry((10352, 19), 68, (0, 0)).with_capabilities((136, 1)).since(3), // GroupNonUniformQuad
    entry((10371, 11), 69, (0, 0)).since(5), // ShaderLayer
    entry((10382, 19), 70, (0, 0)).since(5), // ShaderViewportIndex
    entry((10401, 17), 71, (0, 0)).since(6), // UniformDecoration
    entry((10418, 15), 4165, (0, 0)).with_extensions((174, 1)).never_core(), // CoreBuiltinsARM
    entry((10433, 27), 4166, (0, 0)).with_extensions((175, 1)).never_core(), // TileImageColorReadAccessEXT
    entry((10460, 27), 4167, (0, 0)).with_extensions((175, 1)).never_core(), // TileImageDepthReadAccessEXT
    entry((10487, 29), 4168, (0, 0)).with_extensions((175, 1)).never_core(), // TileImageStencilReadAccessEXT
    entry((10516, 10), 4174, (0, 0)).with_extensions((176, 1)).never_core(), // TensorsARM
    entry((10526, 36), 4175, (0, 0)).with_extensions((176, 1)).never_core(), // StorageTensorArrayDynamicIndexingARM
    entry((10562, 39), 4176, (0, 0)).with_extensions((176, 1)).never_core(), // StorageTensorArrayNonUniformIndexingARM
    entry((10601, 8), 4191, (0, 0)).with_extensions((177, 1)).never_core(), // GraphARM
    entry((10609, 27), 4201, (0, 0)).with_extensions((178, 1)).never_core(), // CooperativeMatrixLayoutsARM
    entry((10636, 9), 4212, (0, 0)).with_extensions((179, 1)).never_core(), // Float8EXT
    entry((10645, 26), 4213, (0, 0)).with_capabilities((171, 2)).with_extensions((179, 1)).never_core(), // Float8CooperativeMatrixEXT
    entry((10671, 9), 4228, (0, 0)).with_extensions((180, 1)).never_core(), // Float6EXT
    entry((10680, 9), 4229, (0, 0)).with_extensions((180, 1)).never_core(), // Float4EXT
    entry((10689, 21), 4230, (0, 0)).with_extensions((180, 1)).never_core(), // Float8UnsignedE8M0EXT
    entry((10710, 9), 4231, (0, 0)).with_extensions((180, 1)).never_core(), // MXInt8EXT
    entry((10719, 17), 4232, (0, 0)).with_extensions((180, 1)).never_core(), // BitcastExtractEXT
    entry((10736, 22), 4422, (0, 0)).with_capabilities((0, 1)).with_extensions((137, 1)).never_core(), // FragmentShadingRateKHR
    entry((10758, 17), 4423, (0, 0)).with_extensions((127, 1)).never_core(), // SubgroupBallotKHR
    entry((10775, 14), 4427, (0, 0)).with_capabilities((0, 1)).with_extensions((133, 1)).since(3), // DrawParameters
    entry((10789, 32), 4428, (0, 0)).with_capabilities((0, 1)).with_extensions((181, 1)).never_core(), // WorkgroupMemoryExplicitLayoutKHR
    entry((10821, 42), 4429, (0, 0)).with_capabilities((173, 1)).with_extensions((181, 1)).never_core(), // WorkgroupMemoryExplicitLayout8BitAccessKHR
    entry((10863, 43), 4430, (0, 0)).with_capabilities((173, 1)).with_extensions((181, 1)).never_core(), // WorkgroupMemoryExplicitLayout16BitAccessKHR
    entry((10906, 15), 4431, (0, 0)).with_extensions((182, 1)).never_core(), // SubgroupVoteKHR
    entry((10921, 24), 4433, (0, 0)).with_extensions((183, 1)).with_aliases((184, 1)).since(3), // StorageBuffer16BitAccess
    entry((10945, 34), 4434, (0, 0)).with_capabilities((174, 1)).with_extensions((183, 1)).with_aliases((185, 1)).since(3), // UniformAndStorageBuffer16BitAccess
    entry((10979, 21), 4435, (0, 0)).with_extensions((183, 1)).since(3), // StoragePushConstant16
    entry((11000, 20), 4436, (0, 0)).with_extensions((183, 1)).since(3), // StorageInputOutput16
    entry((11020, 11), 4437, (0, 0)).with_extensions((138, 1)).since(3), // DeviceGroup
    entry((11031, 9), 4439, (0, 0)).with_capabilities((0, 1)).with_extensions((139, 1)).since(3), // MultiView
    entry((11040, 29), 4441, (0, 0)).with_capabilities((0, 1)).with_extensions((55, 1)).since(3), // VariablePointersStorageBuffer
    entry((11069, 16), 4442, (0, 0)).with_capabilities((175, 1)).with_extensions((55, 1)).since(3), // VariablePointers
    entry((11085, 16), 4445, (0, 0)).with_capabilities((8, 1)).with_extensions((186, 1)).never_core(), // AtomicStorageOps
    entry((11101, 27), 4447, (0, 0)).with_extensions((38, 1)).never_core(), // SampleMaskPostDepthCoverage
    entry((11128, 23), 4448, (0, 0)).with_extensions((187, 1)).since(5), // StorageBuffer8BitAccess
    entry((11151, 33), 4449, (0, 0)).with_capabilities((176, 1)).with_extensions((187, 1)).since(5), // UniformAndStorageBuffer8BitAccess
    entry((11184, 20), 4450, (0, 0)).with_extensions((187, 1)).since(5), // StoragePushConstant8
    entry((2207, 14), 4464, (0, 0)).with_extensions((39, 1)).since(4), // DenormPreserve
    entry((2221, 17), 4465, (0, 0)).with_extensions((39, 1)).since(4), // DenormFlushToZero
    entry((2238, 24), 4466, (0, 0)).with_extensions((39, 1)).since(4), // SignedZeroInfNanPreserve
    entry((2262, 15), 4467, (0, 0)).with_extensions((39, 1)).since(4), // RoundingModeRTE
    entry((2277, 15), 4468, (0, 0)).with_extensions((39, 1)).since(4), // RoundingModeRTZ
    entry((11204, 22), 4471, (0, 0)).with_capabilities((0, 1)).with_extensions((188, 1)).never_core(), // RayQueryProvisionalKHR
    entry((11226, 11), 4472, (0, 0)).with_capabilities((0, 1)).with_extensions((188, 1)).never_core(), // RayQueryKHR
    entry((11237, 18), 4473, (0, 0)).with_extensions((189, 1)).never_core(), // UntypedPointersKHR
    entry((11255, 31), 4478, (0, 0)).with_capabilities((11, 2)).with_extensions((190, 2)).never_core(), // RayTraversalPrimitiveCullingKHR
    entry((11286, 13), 4479, (0, 0)).with_capabilities((0, 1)).with_extensions((57, 1)).never_core(), // RayTracingKHR
    entry((11299, 25), 4484, (0, 0)).with_extensions((71, 1)).never_core(), // TextureSampleWeightedQCOM
    entry((11324, 20), 4485, (0, 0)).with_extensions((71, 1)).never_core(), // TextureBoxFilterQCOM
    entry((11344, 21), 4486, (0, 0)).with_extensions((71, 1)).never_core(), // TextureBlockMatchQCOM
    entry((11365, 15), 4495, (0, 0)).with_capabilities((0, 1)).with_extensions((192, 1)).never_core(), // TileShadingQCOM
    entry((11380, 31), 4496, (0, 0)).with_capabilities((172, 1)).with_extensions((193, 1)).never_core(), // CooperativeMatrixConversionQCOM
    entry((11411, 22), 4498, (0, 0)).with_extensions((72, 1)).never_core(), // TextureBlockMatch2QCOM
    entry((11433, 15), 5008, (0, 0)).with_capabilities((0, 1)).with_extensions((194, 1)).never_core(), // Float16ImageAMD
    entry((11448, 21), 5009, (0, 0)).with_capabilities((0, 1)).with_extensions((195, 1)).never_core(), // ImageGatherBiasLodAMD
    entry((11469, 15), 5010, (0, 0)).with_capabilities((0, 1)).with_extensions((196, 1)).never_core(), // FragmentMaskAMD
    entry((11484, 16), 5013, (0, 0)).with_capabilities((0, 1)).with_extensions((41, 1)).never_core(), // StencilExportEXT
    entry((11500, 20), 5015, (0, 0)).with_capabilities((0, 1)).with_extensions((197, 1)).never_core(), // ImageReadWriteLodAMD
    entry((11520, 13), 5016, (0, 0)).with_capabilities((0, 1)).with_extensions((198, 1)).never_core(), // Int64ImageEXT
    entry((11533, 14), 5055, (0, 0)).with_extensions((199, 1)).never_core(), // ShaderClockKHR
    entry((11547, 17), 5067, (0, 0)).with_capabilities((0, 1)).with_extensions((200, 1)).never_core(), // ShaderEnqueueAMDX
    entry((11564, 14), 5087, (0, 0)).with_extensions((201, 1)).never_core(), // QuadControlKHR
    entry((11578, 13), 5112, (0, 0)).with_extensions((202, 1)).never_core(), // Int4TypeINTEL
    entry((11591, 26), 5114, (0, 0)).with_capabilities((177, 2)).with_extensions((202, 1)).never_core(), // Int4CooperativeMatrixINTEL
    entry((11617, 15), 5116, (0, 0)).with_extensions((203, 1)).never_core(), // BFloat16TypeKHR
    entry((11632, 21), 5117, (0, 0)).with_capabilities((179, 1)).with_extensions((203, 1)).never_core(), // BFloat16DotProductKHR
    entry((11653, 28), 5118, (0, 0)).with_capabilities((180, 2)).with_extensions((203, 1)).never_core(), // BFloat16CooperativeMatrixKHR
    entry((11681, 8), 5120, (0, 0)).with_extensions((204, 1)).never_core(), // AbortKHR
    entry((11689, 17), 5128, (0, 0)).with_capabilities((182, 1)).with_extensions((205, 1)).never_core(), // DescriptorHeapEXT
    entry((11706, 15), 5146, (0, 0)).with_extensions((206, 1)).never_core(), // ConstantDataKHR
    entry((11721, 15), 5156, (0, 0)).with_extensions((207, 1)).never_core(), // PoisonFreezeKHR
    entry((11736, 28), 5249, (0, 0)).with_capabilities((83, 1)).with_extensions((74, 1)).never_core(), // SampleMaskOverrideCoverageNV
    entry((11764, 27), 5251, (0, 0)).with_capabilities((18, 1)).with_extensions((75, 1)).never_core(), // GeometryShaderPassthroughNV
    entry((11791, 27), 5254, (0, 0)).with_capabilities((130, 1)).with_extensions((208, 2)).with_aliases((210, 1)).never_core(), // ShaderViewportIndexLayerEXT
    entry((11818, 20), 5255, (0, 0)).with_capabilities((127, 1)).with_extensions((140, 1)).never_core(), // ShaderViewportMaskNV
    entry((11838, 18), 5259, (0, 0)).with_capabilities((94, 1)).with_extensions((76, 1)).never_core(), // ShaderStereoViewNV
    entry((11856, 19), 5260, (0, 0)).with_capabilities((146, 1)).with_extensions((142, 1)).never_core(), // PerViewAttributesNV
    entry((11875, 23), 5265, (0, 0)).with_capabilities((0, 1)).with_extensions((144, 1)).never_core(), // FragmentFullyCoveredEXT
    entry((11898, 13), 5266, (0, 0)).with_capabilities((0, 1)).with_extensions((42, 1)).never_core(), // MeshShadingNV
    entry((11911, 16), 5282, (0, 0)).with_extensions((211, 1)).never_core(), // ImageFootprintNV
    entry((11927, 14), 5283, (0, 0)).with_capabilities((0, 1)).with_extensions((43, 1)).never_core(), // MeshShadingEXT
    entry((11941, 22), 5284, (0, 0)).with_extensions((78, 2)).with_aliases((212, 1)).never_core(), // FragmentBarycentricKHR
    entry((11963, 30), 5288, (0, 0)).with_capabilities((0, 1)).with_extensions((46, 2)).with_aliases((213, 1)).never_core(), // ComputeDerivativeGroupQuadsKHR
    entry((11993, 18), 5291, (0, 0)).with_capabilities((0, 1)).with_extensions((147, 2)).with_aliases((214, 1)).never_core(), // FragmentDensityEXT
    entry((12011, 29), 5297, (0, 0)).with_extensions((215, 2)).with_aliases((217, 1)).never_core(), // GroupNonUniformPartitionedEXT
    entry((12040, 16), 5301, (0, 0)).with_capabilities((0, 1)).with_extensions((81, 1)).with_aliases((218, 1)).since(5), // ShaderNonUniform
    entry((12056, 22), 5302, (0, 0)).with_capabilities((0, 1)).with_extensions((81, 1)).with_aliases((219, 1)).since(5), // RuntimeDescriptorArray
    entry((12078, 35), 5303, (0, 0)).with_capabilities((72, 1)).with_extensions((81, 1)).with_aliases((220, 1)).since(5), // InputAttachmentArrayDynamicIndexing
    entry((12113, 38), 5304, (0, 0)).with_capabilities((71, 1)).with_extensions((81, 1)).with_aliases((221, 1)).since(5), // UniformTexelBufferArrayDynamicIndexing
    entry((12151, 38), 5305, (0, 0)).with_capabilities((183, 1)).with_extensions((81, 1)).with_aliases((222, 1)).since(5), // StorageTexelBufferArrayDynamicIndexing
    entry((12189, 36), 5306, (0, 0)).with_capabilities((97, 1)).with_extensions((81, 1)).with_aliases((223, 1)).since(5), // UniformBufferArrayNonUniformIndexing
    entry((12225, 35), 5307, (0, 0)).with_capabilities((97, 1)).with_extensions((81, 1)).with_aliases((224, 1)).since(5), // SampledImageArrayNonUniformIndexing
    entry((12260, 36), 5308, (0, 0)).with_capabilities((97, 1)).with_extensions((81, 1)).with_aliases((225, 1)).since(5), // StorageBufferArrayNonUniformIndexing
    entry((12296, 35), 5309, (0, 0)).with_capabilities((97, 1)).with_extensions((81, 1)).with_aliases((226, 1)).since(5), // StorageImageArrayNonUniformIndexing
    entry((12331, 38), 5310, (0, 0)).with_capabilities((184, 2)).with_extensions((81, 1)).with_aliases((227, 1)).since(5), // InputAttachmentArrayNonUniformIndexing
    entry((12369, 41), 5311, (0, 0)).with_capabilities((186, 2)).with_extensions((81, 1)).with_aliases((228, 1)).since(5), // UniformTexelBufferArrayNonUniformIndexing
    entry((12410, 41), 5312, (0, 0)).with_capabilities((188, 2)).with_extensions((81, 1)).with_aliases((229, 1)).since(5), // StorageTexelBufferArrayNonUniformIndexing
    entry((12451, 26), 5336, (0, 0)).with_capabilities((0, 1)).with_extensions((230, 1)).never_core(), // RayTracingPositionFetchKHR
    entry((12477, 12), 5340, (0, 0)).with_capabilities((0, 1)).with_extensions((56, 1)).never_core(), // RayTracingNV
    entry((12489, 22), 5341, (0, 0)).with_capabilities((0, 1)).with_extensions((163, 1)).never_core(), // RayTracingMotionBlurNV
    entry((12511, 17), 5345, (0, 0)).with_extensions((0, 1)).with_aliases((231, 1)).since(5), // VulkanMemoryModel
    entry((12528, 28), 5346, (0, 0)).with_extensions((0, 1)).with_aliases((232, 1)).since(5), // VulkanMemoryModelDeviceScope
    entry((12556, 30), 5347, (0, 0)).with_capabilities((0, 1)).with_extensions((33, 2)).with_aliases((233, 1)).since(5), // PhysicalStorageBufferAddresses
    entry((12586, 31), 5350, (0, 0)).with_capabilities((0, 1)).with_extensions((46, 2)).with_aliases((234, 1)).never_core(), // ComputeDerivativeGroupLinearKHR
    entry((12617, 24), 5353, (0, 0)).with_capabilities((0, 1)).with_extensions((57, 1)).never_core(), // RayTracingProvisionalKHR
    entry((12641, 19), 5357, (0, 0)).with_capabilities((0, 1)).with_extensions((235, 1)).never_core(), // CooperativeMatrixNV
    entry((12660, 32), 5363, (0, 0)).with_capabilities((0, 1)).with_extensions((51, 1)).never_core(), // FragmentShaderSampleInterlockEXT
    entry((12692, 37), 5372, (0, 0)).with_capabilities((0, 1)).with_extensions((51, 1)).never_core(), // FragmentShaderShadingRateInterlockEXT
    entry((12729, 18), 5373, (0, 0)).with_capabilities((0, 1)).with_extensions((166, 1)).never_core(), // ShaderSMBuiltinsNV
    entry((12747, 31), 5378, (0, 0)).with_capabilities((0, 1)).with_extensions((51, 1)).never_core(), // FragmentShaderPixelInterlockEXT
    entry((12778, 24), 5379, (0, 0)).with_capabilities((0, 1)).with_extensions((236, 1)).with_aliases((237, 1)).since(6), // DemoteToHelperInvocation
    entry((12802, 22), 5380, (0, 0)).with_capabilities((0, 1)).with_extensions((238, 1)).never_core(), // DisplacementMicromapNV
    entry((12824, 28), 5381, (0, 0)).with_capabilities((0, 1)).with_extensions((239, 1)).never_core(), // RayTracingOpacityMicromapEXT
    entry((12852, 25), 5383, (0, 0)).with_capabilities((12, 1)).with_extensions((240, 1)).never_core(), // ShaderInvocationReorderNV
    entry((12877, 26), 5388, (0, 0)).with_capabilities((12, 1)).with_extensions((241, 1)).never_core(), // ShaderInvocationReorderEXT
    entry((12903, 17), 5390, (0, 0)).with_extensions((242, 1)).never_core(), // BindlessTextureNV
    entry((12920, 24), 5391, (0, 0)).with_capabilities((0, 1)).with_extensions((230, 1)).never_core(), // RayQueryPositionFetchKHR
    entry((12944, 19), 5394, (0, 0)).with_extensions((243, 1)).never_core(), // CooperativeVectorNV
    entry((12963, 21), 5404, (0, 0)).with_extensions((244, 1)).never_core(), // AtomicFloat16VectorNV
    entry((12984, 32), 5409, (0, 0)).with_capabilities((12, 1)).with_extensions((238, 1)).never_core(), // RayTracingDisplacementMicromapNV
    entry((13016, 17), 5414, (0, 0)).with_extensions((245, 1)).never_core(), // RawAccessChainsNV
    entry((13033, 27), 5418, (0, 0)).with_extensions((165, 1)).never_core(), // RayTracingSpheresGeometryNV
    entry((13060, 38), 5419, (0, 0)).with_extensions((165, 1)).never_core(), // RayTracingLinearSweptSpheresGeometryNV
    entry((13098, 19), 5423, (0, 0)).with_capabilities((0, 1)).with_extensions((246, 1)).never_core(), // PushConstantBanksNV
    entry((13117, 13), 5425, (0, 0)).with_extensions((247, 1)).never_core(), // LongVectorEXT
    entry((2982, 22), 5426, (0, 0)).with_extensions((248, 1)).never_core(), // Shader64BitIndexingEXT
    entry((13130, 29), 5430, (0, 0)).with_extensions((249, 1)).never_core(), // CooperativeMatrixReductionsNV
    entry((13159, 30), 5431, (0, 0)).with_extensions((249, 1)).never_core(), // CooperativeMatrixConversionsNV
    entry((13189, 39), 5432, (0, 0)).with_extensions((249, 1)).never_core(), // CooperativeMatrixPerElementOperationsNV
    entry((13228, 35), 5433, (0, 0)).with_extensions((249, 1)).never_core(), // CooperativeMatrixTensorAddressingNV
    entry((13263, 29), 5434, (0, 0)).with_extensions((249, 1)).never_core(), // CooperativeMatrixBlockLoadsNV
    entry((13292, 27), 5435, (0, 0)).with_extensions((243, 1)).never_core(), // CooperativeVectorTrainingNV
    entry((13319, 40), 5437, (0, 0)).with_capabilities((12, 1)).with_extensions((167, 1)).never_core(), // RayTracingClusterAccelerationStructureNV
    entry((13359, 18), 5439, (0, 0)).with_extensions((250, 1)).never_core(), // TensorAddressingNV
    entry((13377, 31), 5447, (0, 0)).with_capabilities((190, 1)).with_extensions((251, 1)).never_core(), // CooperativeMatrixDecodeVectorNV
    entry((13408, 20), 5568, (0, 0)).with_extensions((252, 1)).never_core(), // SubgroupShuffleINTEL
    entry((13428, 26), 5569, (0, 0)).with_extensions((252, 1)).never_core(), // SubgroupBufferBlockIOINTEL
    entry((13454, 25), 5570, (0, 0)).with_extensions((252, 1)).never_core(), // SubgroupImageBlockIOINTEL
    entry((13479, 30), 5579, (0, 0)).with_extensions((253, 1)).never_core(), // SubgroupImageMediaBlockIOINTEL
    entry((13509, 20), 5582, (0, 0)).with_extensions((254, 1)).never_core(), // RoundToInfinityINTEL
    entry((13529, 22), 5583, (0, 0)).with_extensions((254, 1)).never_core(), // FloatingPointModeINTEL
    entry((13551, 22), 5584, (0, 0)).with_extensions((255, 1)).never_core(), // IntegerFunctions2INTEL
    entry((13573, 21), 5603, (0, 0)).with_extensions((65, 1)).never_core(), // FunctionPointersINTEL
    entry((13594, 23), 5604, (0, 0)).with_extensions((65, 1)).never_core(), // IndirectReferencesINTEL
    entry((13617, 8), 5606, (0, 0)).with_extensions((256, 1)).never_core(), // AsmINTEL
    entry((13625, 22), 5612, (0, 0)).with_extensions((257, 1)).never_core(), // AtomicFloat32MinMaxEXT
    entry((13647, 22), 5613, (0, 0)).with_extensions((257, 1)).never_core(), // AtomicFloat64MinMaxEXT
    entry((13669, 22), 5616, (0, 0)).with_extensions((257, 1)).never_core(), // AtomicFloat16MinMaxEXT
    entry((13691, 18), 5617, (0, 0)).with_capabilities((191, 1)).with_extensions((258, 1)).never_core(), // VectorComputeINTEL
    entry((13709, 14), 5619, (0, 0)).with_extensions((258, 1)).never_core(), // VectorAnyINTEL
    entry((13723, 15), 5629, (0, 0)).with_extensions((259, 1)).never_core(), // ExpectAssumeKHR
    entry((13738, 32), 5696, (0, 0)).with_extensions((260, 1)).never_core(), // SubgroupAvcMotionEstimationINTEL
    entry((13770, 37), 5697, (0, 0)).with_extensions((260, 1)).never_core(), // SubgroupAvcMotionEstimationIntraINTEL
    entry((13807, 38), 5698, (0, 0)).with_extensions((260, 1)).never_core(), // SubgroupAvcMotionEstimationChromaINTEL
    entry((13845, 24), 5817, (0, 0)).with_extensions((261, 1)).never_core(), // VariableLengthArrayINTEL
    entry((13869, 25), 5821, (0, 0)).with_extensions((254, 1)).never_core(), // FunctionFloatControlINTEL
    entry((13894, 26), 5824, (0, 0)).with_extensions((262, 2)).with_aliases((264, 1)).never_core(), // FPGAMemoryAttributesALTERA
    entry((13920, 19), 5837, (0, 0)).with_capabilities((10, 1)).with_extensions((265, 1)).never_core(), // FPFastMathModeINTEL
    entry((13939, 32), 5844, (0, 0)).with_extensions((266, 2)).with_aliases((268, 1)).never_core(), // ArbitraryPrecisionIntegersALTERA
    entry((13971, 37), 5845, (0, 0)).with_extensions((269, 2)).with_aliases((271, 1)).never_core(), // ArbitraryPrecisionFloatingPointALTERA
    entry((14008, 29), 5886, (0, 0)).with_extensions((272, 1)).never_core(), // UnstructuredLoopControlsINTEL
    entry((14037, 22), 5888, (0, 0)).with_extensions((273, 2)).with_aliases((275, 1)).never_core(), // FPGALoopControlsALTERA
    entry((14059, 21), 5892, (0, 0)).with_extensions((52, 1)).never_core(), // KernelAttributesINTEL
    entry((14080, 25), 5897, (0, 0)).with_extensions((52, 1)).never_core(), // FPGAKernelAttributesINTEL
    entry((14105, 24), 5898, (0, 0)).with_extensions((276, 2)).with_aliases((278, 1)).never_core(), // FPGAMemoryAccessesALTERA
    entry((14129, 27), 5904, (0, 0)).with_extensions((279, 2)).with_aliases((281, 1)).never_core(), // FPGAClusterAttributesALTERA
    entry((14156, 14), 5906, (0, 0)).with_extensions((282, 2)).with_aliases((284, 1)).never_core(), // LoopFuseALTERA
    entry((14170, 20), 5908, (0, 0)).with_extensions((285, 2)).with_aliases((287, 1)).never_core(), // FPGADSPControlALTERA
    entry((14190, 25), 5910, (0, 0)).with_extensions((25, 1)).never_core(), // MemoryAccessAliasingINTEL
    entry((14215, 40), 5916, (0, 0)).with_extensions((288, 2)).with_aliases((290, 1)).never_core(), // FPGAInvocationPipeliningAttributesALTERA
    entry((14255, 24), 5920, (0, 0)).with_extensions((291, 2)).with_aliases((293, 1)).never_core(), // FPGABufferLocationALTERA
    entry((14279, 34), 5922, (0, 0)).with_extensions((294, 2)).with_aliases((296, 1)).never_core(), // ArbitraryPrecisionFixedPointALTERA
    entry((14313, 23), 5935, (0, 0)).with_extensions((297, 2)).with_aliases((299, 1)).never_core(), // USMStorageClassesALTERA
    entry((14336, 29), 5939, (0, 0)).with_extensions((300, 2)).with_aliases((302, 1)).never_core(), // RuntimeAlignedAttributeALTERA
    entry((14365, 13), 5943, (0, 0)).with_extensions((303, 2)).with_aliases((305, 1)).never_core(), // IOPipesALTERA
    entry((14378, 19), 5945, (0, 0)).with_extensions((306, 2)).with_aliases((308, 1)).never_core(), // BlockingPipesALTERA
    entry((14397, 13), 5948, (0, 0)).with_extensions((309, 2)).with_aliases((311, 1)).never_core(), // FPGARegALTERA
    entry((14410, 18), 6016, (0, 0)).with_extensions((312, 1)).with_aliases((313, 1)).since(6), // DotProductInputAll
    entry((14428, 21), 6017, (0, 0)).with_capabilities((192, 1)).with_extensions((312, 1)).with_aliases((314, 1)).since(6), // DotProductInput4x8Bit
    entry((14449, 27), 6018, (0, 0)).with_extensions((312, 1)).with_aliases((315, 1)).since(6), // DotProductInput4x8BitPacked
    entry((14476, 10), 6019, (0, 0)).with_extensions((312, 1)).with_aliases((316, 1)).since(6), // DotProduct
    entry((14486, 14), 6020, (0, 0)).with_extensions((168, 1)).never_core(), // RayCullMaskKHR
    entry((14500, 20), 6022, (0, 0)).with_extensions((317, 1)).never_core(), // CooperativeMatrixKHR
    entry((14520, 23), 6024, (0, 0)).with_extensions((318, 1)).never_core(), // ReplicatedCompositesEXT
    entry((14543, 15), 6025, (0, 0)).with_extensions((319, 1)).never_core(), // BitInstructions
    entry((14558, 24), 6026, (0, 0)).with_capabilities((136, 1)).with_extensions((320, 1)).never_core(), // GroupNonUniformRotateKHR
    entry((14582, 14), 6029, (0, 0)).with_extensions((321, 1)).never_core(), // FloatControls2
    entry((14596, 6), 6030, (0, 0)).with_extensions((322, 1)).never_core(), // FMAKHR
    entry((14602, 19), 6033, (0, 0)).with_extensions((323, 1)).never_core(), // AtomicFloat32AddEXT
    entry((14621, 19), 6034, (0, 0)).with_extensions((323, 1)).never_core(), // AtomicFloat64AddEXT
    entry((14640, 19), 6089, (0, 0)).with_extensions((324, 1)).never_core(), // LongCompositesINTEL
    entry((586, 10), 6094, (0, 0)).with_extensions((325, 2)).with_aliases((17, 1)).never_core(), // OptNoneEXT
    entry((14659, 19), 6095, (0, 0)).with_extensions((327, 1)).never_core(), // AtomicFloat16AddEXT
    entry((14678, 20), 6114, (0, 0)).with_extensions((328, 1)).never_core(), // DebugInfoModuleINTEL
    entry((14698, 23), 6115, (0, 0)).with_extensions((329, 1)).never_core(), // BFloat16ConversionINTEL
    entry((14721, 17), 6141, (0, 0)).with_extensions((330, 1)).never_core(), // SplitBarrierINTEL
    entry((14738, 18), 6144, (0, 0)).with_extensions((331, 1)).never_core(), // ArithmeticFenceEXT
    entry((14756, 29), 6150, (0, 0)).with_capabilities((104, 1)).with_extensions((279, 2)).with_aliases((332, 1)).never_core(), // FPGAClusterAttributesV2ALTERA
    entry((14785, 27), 6161, (0, 0)).with_capabilities((59, 1)).with_extensions((52, 1)).never_core(), // FPGAKernelAttributesv2INTEL
    entry((14812, 18), 6162, (0, 0)).with_extensions((333, 2)).with_aliases((335, 1)).never_core(), // TaskSequenceALTERA
    entry((14830, 15), 6169, (0, 0)).with_extensions((336, 1)).never_core(), // FPMaxErrorINTEL
    entry((14845, 24), 6171, (0, 0)).with_extensions((337, 2)).with_aliases((339, 1)).never_core(), // FPGALatencyControlALTERA
    entry((14869, 28), 6174, (0, 0)).with_extensions((340, 2)).with_aliases((342, 1)).never_core(), // FPGAArgumentInterfacesALTERA
    entry((14897, 29), 6187, (0, 0)).with_extensions((343, 1)).never_core(), // GlobalVariableHostAccessINTEL
    entry((14926, 35), 6189, (0, 0)).with_extensions((344, 2)).with_aliases((346, 1)).never_core(), // GlobalVariableFPGADecorationsALTERA
    entry((14961, 27), 6220, (0, 0)).with_extensions((347, 1)).never_core(), // SubgroupBufferPrefetchINTEL
    entry((14988, 22), 6228, (0, 0)).with_extensions((348, 1)).never_core(), // Subgroup2DBlockIOINTEL
    entry((15010, 29), 6229, (0, 0)).with_capabilities((193, 1)).with_extensions((348, 1)).never_core(), // Subgroup2DBlockTransformINTEL
    entry((15039, 29), 6230, (0, 0)).with_capabilities((193, 1)).with_extensions((348, 1)).never_core(), // Subgroup2DBlockTransposeINTEL
    entry((15068, 37), 6236, (0, 0)).with_extensions((349, 1)).never_core(), // SubgroupMatrixMultiplyAccumulateINTEL
    entry((15105, 27), 6241, (0, 0)).with_extensions((350, 1)).never_core(), // TernaryBitwiseFunctionINTEL
    entry((15132, 31), 6243, (0, 0)).with_capabilities((194, 2)).with_extensions((261, 1)).never_core(), // UntypedVariableLengthArrayINTEL
    entry((15163, 20), 6245, (0, 0)).with_extensions((351, 1)).never_core(), // SpecConditionalINTEL
    entry((15183, 21), 6246, (0, 0)).with_capabilities((115, 1)).with_extensions((351, 1)).never_core(), // FunctionVariantsINTEL
    entry((15204, 25), 6400, (0, 0)).with_extensions((352, 1)).never_core(), // GroupUniformArithmeticKHR
    entry((15229, 26), 6425, (0, 0)).with_extensions((353, 1)).never_core(), // TensorFloat32RoundingINTEL
    entry((15255, 24), 6427, (0, 0)).with_extensions((354, 1)).never_core(), // MaskedGatherScatterINTEL
    entry((15279, 18), 6441, (0, 0)).with_extensions((355, 1)).never_core(), // CacheControlsINTEL
    entry((15297, 19), 6460, (0, 0)).with_extensions((356, 1)).never_core(), // RegisterLimitsINTEL
    entry((15316, 19), 6528, (0, 0)).with_extensions((357, 1)).never_core(), // BindlessImagesINTEL
    entry((15335, 32), 6912, (0, 0)).with_capabilities((196, 1)).with_extensions((358, 1)).never_core(), // DotProductFloat16AccFloat32VALVE
    entry((15367, 32), 6913, (0, 0)).with_capabilities((196, 1)).with_extensions((358, 1)).never_core(), // DotProductFloat16AccFloat16VALVE
    entry((15399, 26), 6914, (0, 0)).with_capabilities((179, 1)).with_extensions((358, 1)).never_core(), // DotProductBFloat16AccVALVE
    entry((15425, 31), 6915, (0, 0)).with_capabilities((89, 1)).with_extensions((358, 1)).never_core(), // DotProductFloat8AccFloat32VALVE
] },
KindTable { name: "RayQueryIntersection", category: Category::ValueEnum, enumerants: &[
    entry((15456, 32), 0, (0, 0)).with_capabilities((11, 1)).never_core(), // RayQueryCandidateIntersectionKHR
    entry((15488, 32), 1, (0, 0)).with_capabilities((11, 1)).never_core(), // RayQueryCommittedIntersectionKHR
] },
KindTable { name: "RayQueryCommittedIntersectionType", category: Category::ValueEnum, enumerants: &[
    entry((15520, 36), 0, (0, 0)).with_capabilities((11, 1)).never_core(), // RayQueryCommittedIntersectionNoneKHR
    entry((15556, 40), 1, (0, 0)).with_capabilities((11, 1)).never_core(), // RayQueryCommittedIntersectionTriangleKHR
    entry((15596, 41), 2, (0, 0)).with_capabilities((11, 1)).never_core(), // RayQueryCommittedIntersectionGeneratedKHR
] },
KindTable { name: "RayQueryCandidateIntersectionType", category: Category::ValueEnum, enumerants: &[
    entry((15637, 40), 0, (0, 0)).with_capabilities((11, 1)).never_core(), // RayQueryCandidateIntersectionTriangleKHR
    entry((15677, 36), 1, (0, 0)).with_capabilities((11, 1)).never_core(), // RayQueryCandidateIntersectionAABBKHR
] },
KindTable { name: "PackedVectorFormat", category: Category::ValueEnum, enumerants: &[
    entry((15713, 24), 0, (0, 0)).with_extensions((312, 1)).with_aliases((359, 1)).since(6), // PackedVectorFormat4x8Bit
] },
KindTable { name: "CooperativeMatrixOperands", category: Category::BitEnum, enumerants: &[
    entry((897, 7), 0, (0, 0)).never_core(), // NoneKHR
    entry((15737, 26), 1, (0, 0)).never_core(), // MatrixASignedComponentsKHR
    entry((15763, 26), 2, (0, 0)).never_core(), // MatrixBSignedComponentsKHR
    entry((15789, 26), 4, (0, 0)).never_core(), // MatrixCSignedComponentsKHR
    entry((15815, 31), 8, (0, 0)).never_core(), // MatrixResultSignedComponentsKHR
    entry((15846, 25), 16, (0, 0)).never_core(), // SaturatingAccumulationKHR
] },
KindTable { name: "CooperativeMatrixLayout", category: Category::ValueEnum, enumerants: &[
    entry((15871, 11), 0, (0, 0)).never_core(), // RowMajorKHR
    entry((15882, 14), 1, (0, 0)).never_core(), // ColumnMajorKHR
    entry((15896, 24), 4202, (0, 0)).with_capabilities((197, 1)).never_core(), // RowBlockedInterleavedARM
    entry((15920, 27), 4203, (0, 0)).with_capabilities((197, 1)).never_core(), // ColumnBlockedInterleavedARM
] },
KindTable { name: "CooperativeMatrixUse", category: Category::ValueEnum, enumerants: &[
    entry((15947, 10), 0, (0, 0)).never_core(), // MatrixAKHR
    entry((15957, 10), 1, (0, 0)).never_core(), // MatrixBKHR
    entry((15967, 20), 2, (0, 0)).never_core(), // MatrixAccumulatorKHR
] },
KindTable { name: "CooperativeMatrixReduce", category: Category::BitEnum, enumerants: &[
    entry((15987, 3), 1, (0, 0)).never_core(), // Row
    entry((15990, 6), 2, (0, 0)).never_core(), // Column
    entry((15996, 3), 4, (0, 0)).never_core(), // 2x2
] },
KindTable { name: "TensorClampMode", category: Category::ValueEnum, enumerants: &[
    entry((15999, 9), 0, (0, 0)).never_core(), // Undefined
    entry((5028, 8), 1, (0, 0)).never_core(), // Constant
    entry((3856, 11), 2, (0, 0)).never_core(), // ClampToEdge
    entry((3872, 6), 3, (0, 0)).never_core(), // Repeat
    entry((3878, 14), 4, (0, 0)).never_core(), // RepeatMirrored
] },
KindTable { name: "TensorAddressingOperands", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)).never_core(), // None
    entry((16008, 10), 1, (0, 1)).with_capabilities((198, 1)).never_core(), // TensorView
    entry((16018, 10), 2, (0, 1)).with_capabilities((190, 1)).never_core(), // DecodeFunc
    entry((16028, 16), 4, (0, 1)).with_capabilities((199, 1)).never_core(), // DecodeVectorFunc
] },
KindTable { name: "InitializationModeQualifier", category: Category::ValueEnum, enumerants: &[
    entry((16044, 27), 0, (0, 0)).with_capabilities((114, 1)).with_aliases((360, 1)).never_core(), // InitOnDeviceReprogramALTERA
    entry((16071, 23), 1, (0, 0)).with_capabilities((114, 1)).with_aliases((361, 1)).never_core(), // InitOnDeviceResetALTERA
] },
KindTable { name: "LoadCacheControl", category: Category::ValueEnum, enumerants: &[
    entry((16094, 13), 0, (0, 0)).with_capabilities((116, 1)).never_core(), // UncachedINTEL
    entry((16107, 11), 1, (0, 0)).with_capabilities((116, 1)).never_core(), // CachedINTEL
    entry((16118, 14), 2, (0, 0)).with_capabilities((116, 1)).never_core(), // StreamingINTEL
    entry((16132, 24), 3, (0, 0)).with_capabilities((116, 1)).never_core(), // InvalidateAfterReadINTEL
    entry((16156, 16), 4, (0, 0)).with_capabilities((116, 1)).never_core(), // ConstCachedINTEL
] },
KindTable { name: "StoreCacheControl", category: Category::ValueEnum, enumerants: &[
    entry((16094, 13), 0, (0, 0)).with_capabilities((116, 1)).never_core(), // UncachedINTEL
    entry((16172, 17), 1, (0, 0)).with_capabilities((116, 1)).never_core(), // WriteThroughINTEL
    entry((16189, 14), 2, (0, 0)).with_capabilities((116, 1)).never_core(), // WriteBackINTEL
    entry((16118, 14), 3, (0, 0)).with_capabilities((116, 1)).never_core(), // StreamingINTEL
] },
KindTable { name: "NamedMaximumNumberOfRegisters", category: Category::ValueEnum, enumerants: &[
    entry((16203, 9), 0, (0, 0)).with_capabilities((61, 1)).never_core(), // AutoINTEL
] },
KindTable { name: "MatrixMultiplyAccumulateOperands", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)).never_core(), // None
    entry((16212, 28), 1, (0, 0)).never_core(), // MatrixASignedComponentsINTEL
    entry((16240, 28), 2, (0, 0)).never_core(), // MatrixBSignedComponentsINTEL
    entry((16268, 20), 4, (0, 0)).never_core(), // MatrixCBFloat16INTEL
    entry((16288, 25), 8, (0, 0)).never_core(), // MatrixResultBFloat16INTEL
    entry((16313, 22), 16, (0, 0)).never_core(), // MatrixAPackedInt8INTEL
    entry((16335, 22), 32, (0, 0)).never_core(), // MatrixBPackedInt8INTEL
    entry((16357, 22), 64, (0, 0)).never_core(), // MatrixAPackedInt4INTEL
    entry((16379, 22), 128, (0, 0)).never_core(), // MatrixBPackedInt4INTEL
    entry((16401, 16), 256, (0, 0)).never_core(), // MatrixATF32INTEL
    entry((16417, 16), 512, (0, 0)).never_core(), // MatrixBTF32INTEL
    entry((16433, 25), 1024, (0, 0)).never_core(), // MatrixAPackedFloat16INTEL
    entry((16458, 25), 2048, (0, 0)).never_core(), // MatrixBPackedFloat16INTEL
    entry((16483, 26), 4096, (0, 0)).never_core(), // MatrixAPackedBFloat16INTEL
    entry((16509, 26), 8192, (0, 0)).never_core(), // MatrixBPackedBFloat16INTEL
] },
KindTable { name: "FPEncoding", category: Category::ValueEnum, enumerants: &[
    entry((16535, 11), 0, (0, 0)).with_capabilities((179, 1)).never_core(), // BFloat16KHR
    entry((16546, 13), 4214, (0, 0)).with_capabilities((89, 1)).never_core(), // Float8E4M3EXT
    entry((16559, 13), 4215, (0, 0)).with_capabilities((89, 1)).never_core(), // Float8E5M2EXT
    entry((16572, 13), 4223, (0, 0)).with_capabilities((200, 1)).never_core(), // Float6E2M3EXT
    entry((16585, 13), 4224, (0, 0)).with_capabilities((200, 1)).never_core(), // Float6E3M2EXT
    entry((16598, 13), 4225, (0, 0)).with_capabilities((201, 1)).never_core(), // Float4E2M1EXT
    entry((10689, 21), 4226, (0, 0)).with_capabilities((202, 1)).never_core(), // Float8UnsignedE8M0EXT
    entry((10710, 9), 4227, (0, 0)).with_capabilities((203, 1)).never_core(), // MXInt8EXT
] },
KindTable { name: "CooperativeVectorMatrixLayout", category: Category::ValueEnum, enumerants: &[
    entry((16611, 10), 0, (0, 0)).never_core(), // RowMajorNV
    entry((16621, 13), 1, (0, 0)).never_core(), // ColumnMajorNV
    entry((16634, 20), 2, (0, 0)).never_core(), // InferencingOptimalNV
    entry((16654, 17), 3, (0, 0)).never_core(), // TrainingOptimalNV
] },
KindTable { name: "ComponentType", category: Category::ValueEnum, enumerants: &[
    entry((16671, 9), 0, (0, 0)).never_core(), // Float16NV
    entry((16680, 9), 1, (0, 0)).never_core(), // Float32NV
    entry((16689, 9), 2, (0, 0)).never_core(), // Float64NV
    entry((16698, 12), 3, (0, 0)).never_core(), // SignedInt8NV
    entry((16710, 13), 4, (0, 0)).never_core(), // SignedInt16NV
    entry((16723, 13), 5, (0, 0)).never_core(), // SignedInt32NV
    entry((16736, 13), 6, (0, 0)).never_core(), // SignedInt64NV
    entry((16749, 14), 7, (0, 0)).never_core(), // UnsignedInt8NV
    entry((16763, 15), 8, (0, 0)).never_core(), // UnsignedInt16NV
    entry((16778, 15), 9, (0, 0)).never_core(), // UnsignedInt32NV
    entry((16793, 15), 10, (0, 0)).never_core(), // UnsignedInt64NV
    entry((16808, 18), 1000491000, (0, 0)).never_core(), // SignedInt8PackedNV
    entry((16826, 20), 1000491001, (0, 0)).never_core(), // UnsignedInt8PackedNV
    entry((16846, 11), 1000491002, (0, 0)).never_core(), // FloatE4M3NV
    entry((16857, 11), 1000491003, (0, 0)).never_core(), // FloatE5M2NV
] },
KindTable { name: "IdResultType", category: Category::Id, enumerants: &[
] },
KindTable { name: "IdResult", category: Category::Id, enumerants: &[
] },
KindTable { name: "IdMemorySemantics", category: Category::Id, enumerants: &[
] },
KindTable { name: "IdScope", category: Category::Id, enumerants: &[
] },
KindTable { name: "IdRef", category: Category::Id, enumerants: &[
] },
KindTable { name: "LiteralInteger", category: Category::Literal, enumerants: &[
] },
KindTable { name: "LiteralString", category: Category::Literal, enumerants: &[
] },
KindTable { name: "LiteralFloat", category: Category::Literal, enumerants: &[
] },
KindTable { name: "LiteralContextDependentNumber", category: Category::Literal, enumerants: &[
] },
KindTable { name: "LiteralExtInstInteger", category: Category::Literal, enumerants: &[
] },
KindTable { name: "LiteralSpecConstantOpInteger", category: Category::Literal, enumerants: &[
] },
KindTable { name: "PairLiteralIntegerIdRef", category: Category::Composite, enumerants: &[
] },
KindTable { name: "PairIdRefLiteralInteger", category: Category::Composite, enumerants: &[
] },
KindTable { name: "PairIdRefIdRef", category: Category::Composite, enumerants: &[
] },
KindTable { name: "TensorOperands", category: Category::BitEnum, enumerants: &[
    entry((16868, 7), 0, (0, 0)).with_capabilities((204, 1)).never_core(), // NoneARM
    entry((16875, 14), 1, (0, 0)).with_capabilities((204, 1)).never_core(), // NontemporalARM
    entry((16889, 19), 2, (0, 1)).with_capabilities((204, 1)).never_core(), // OutOfBoundsValueARM
    entry((16908, 23), 4, (0, 1)).with_capabilities((204, 1)).never_core(), // MakeElementAvailableARM
    entry((16931, 21), 8, (0, 1)).with_capabilities((204, 1)).never_core(), // MakeElementVisibleARM
    entry((16952, 20), 16, (0, 0)).with_capabilities((204, 1)).never_core(), // NonPrivateElementARM
] },
KindTable { name: "DebugInfoFlags", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((39879, 15), 1, (0, 0)), // FlagIsProtected
    entry((39894, 13), 2, (0, 0)), // FlagIsPrivate
    entry((39907, 12), 3, (0, 0)), // FlagIsPublic
    entry((39919, 11), 4, (0, 0)), // FlagIsLocal
    entry((39930, 16), 8, (0, 0)), // FlagIsDefinition
    entry((39946, 11), 16, (0, 0)), // FlagFwdDecl
    entry((39957, 14), 32, (0, 0)), // FlagArtificial
    entry((39971, 12), 64, (0, 0)), // FlagExplicit
    entry((39983, 14), 128, (0, 0)), // FlagPrototyped
    entry((39997, 17), 256, (0, 0)), // FlagObjectPointer
    entry((40014, 16), 512, (0, 0)), // FlagStaticMember
    entry((40030, 20), 1024, (0, 0)), // FlagIndirectVariable
    entry((40050, 19), 2048, (0, 0)), // FlagLValueReference
    entry((40069, 19), 4096, (0, 0)), // FlagRValueReference
    entry((40088, 15), 8192, (0, 0)), // FlagIsOptimized
] },
KindTable { name: "DebugBaseTypeAttributeEncoding", category: Category::ValueEnum, enumerants: &[
    entry((40103, 11), 0, (0, 0)), // Unspecified
    entry((40114, 7), 1, (0, 0)), // Address
    entry((40121, 7), 2, (0, 0)), // Boolean
    entry((4394, 5), 4, (0, 0)), // Float
    entry((40128, 6), 5, (0, 0)), // Signed
    entry((40134, 10), 6, (0, 0)), // SignedChar
    entry((40144, 8), 7, (0, 0)), // Unsigned
    entry((40152, 12), 8, (0, 0)), // UnsignedChar
] },
KindTable { name: "DebugCompositeType", category: Category::ValueEnum, enumerants: &[
    entry((40164, 5), 0, (0, 0)), // Class
    entry((40169, 9), 1, (0, 0)), // Structure
    entry((40178, 5), 2, (0, 0)), // Union
] },
KindTable { name: "DebugTypeQualifier", category: Category::ValueEnum, enumerants: &[
    entry((40183, 9), 0, (0, 0)), // ConstType
    entry((40192, 12), 1, (0, 0)), // VolatileType
    entry((40204, 12), 2, (0, 0)), // RestrictType
] },
KindTable { name: "DebugOperation", category: Category::ValueEnum, enumerants: &[
    entry((40216, 5), 0, (0, 0)), // Deref
    entry((40221, 4), 1, (0, 0)), // Plus
    entry((40225, 5), 2, (0, 0)), // Minus
    entry((40230, 10), 3, (4, 1)), // PlusUconst
    entry((40240, 8), 4, (4, 2)), // BitPiece
    entry((40248, 4), 5, (0, 0)), // Swap
    entry((40252, 6), 6, (0, 0)), // Xderef
    entry((40258, 10), 7, (0, 0)), // StackValue
    entry((40268, 6), 8, (4, 1)), // Constu
] },
KindTable { name: "DebugInfoFlags", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((39879, 15), 1, (0, 0)), // FlagIsProtected
    entry((39894, 13), 2, (0, 0)), // FlagIsPrivate
    entry((39907, 12), 3, (0, 0)), // FlagIsPublic
    entry((39919, 11), 4, (0, 0)), // FlagIsLocal
    entry((39930, 16), 8, (0, 0)), // FlagIsDefinition
    entry((39946, 11), 16, (0, 0)), // FlagFwdDecl
    entry((39957, 14), 32, (0, 0)), // FlagArtificial
    entry((39971, 12), 64, (0, 0)), // FlagExplicit
    entry((39983, 14), 128, (0, 0)), // FlagPrototyped
    entry((39997, 17), 256, (0, 0)), // FlagObjectPointer
    entry((40014, 16), 512, (0, 0)), // FlagStaticMember
    entry((40030, 20), 1024, (0, 0)), // FlagIndirectVariable
    entry((40050, 19), 2048, (0, 0)), // FlagLValueReference
    entry((40069, 19), 4096, (0, 0)), // FlagRValueReference
    entry((40088, 15), 8192, (0, 0)), // FlagIsOptimized
    entry((40862, 15), 16384, (0, 0)), // FlagIsEnumClass
    entry((40877, 19), 32768, (0, 0)), // FlagTypePassByValue
    entry((40896, 23), 65536, (0, 0)), // FlagTypePassByReference
] },
KindTable { name: "DebugBaseTypeAttributeEncoding", category: Category::ValueEnum, enumerants: &[
    entry((40103, 11), 0, (0, 0)), // Unspecified
    entry((40114, 7), 1, (0, 0)), // Address
    entry((40121, 7), 2, (0, 0)), // Boolean
    entry((4394, 5), 3, (0, 0)), // Float
    entry((40128, 6), 4, (0, 0)), // Signed
    entry((40134, 10), 5, (0, 0)), // SignedChar
    entry((40144, 8), 6, (0, 0)), // Unsigned
    entry((40152, 12), 7, (0, 0)), // UnsignedChar
] },
KindTable { name: "DebugCompositeType", category: Category::ValueEnum, enumerants: &[
    entry((40164, 5), 0, (0, 0)), // Class
    entry((40169, 9), 1, (0, 0)), // Structure
    entry((40178, 5), 2, (0, 0)), // Union
] },
KindTable { name: "DebugTypeQualifier", category: Category::ValueEnum, enumerants: &[
    entry((40183, 9), 0, (0, 0)), // ConstType
    entry((40192, 12), 1, (0, 0)), // VolatileType
    entry((40204, 12), 2, (0, 0)), // RestrictType
    entry((40919, 10), 3, (0, 0)), // AtomicType
] },
KindTable { name: "DebugOperation", category: Category::ValueEnum, enumerants: &[
    entry((40216, 5), 0, (0, 0)), // Deref
    entry((40221, 4), 1, (0, 0)), // Plus
    entry((40225, 5), 2, (0, 0)), // Minus
    entry((40230, 10), 3, (4, 1)), // PlusUconst
    entry((40240, 8), 4, (4, 2)), // BitPiece
    entry((40248, 4), 5, (0, 0)), // Swap
    entry((40252, 6), 6, (0, 0)), // Xderef
    entry((40258, 10), 7, (0, 0)), // StackValue
    entry((40268, 6), 8, (4, 1)), // Constu
    entry((1353, 8), 9, (4, 2)), // Fragment
] },
KindTable { name: "DebugImportedEntity", category: Category::ValueEnum, enumerants: &[
    entry((40929, 14), 0, (0, 0)), // ImportedModule
    entry((40943, 19), 1, (0, 0)), // ImportedDeclaration
] },
KindTable { name: "DebugInfoFlags", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((39879, 15), 1, (0, 0)), // FlagIsProtected
    entry((39894, 13), 2, (0, 0)), // FlagIsPrivate
    entry((39907, 12), 3, (0, 0)), // FlagIsPublic
    entry((39919, 11), 4, (0, 0)), // FlagIsLocal
    entry((39930, 16), 8, (0, 0)), // FlagIsDefinition
    entry((39946, 11), 16, (0, 0)), // FlagFwdDecl
    entry((39957, 14), 32, (0, 0)), // FlagArtificial
    entry((39971, 12), 64, (0, 0)), // FlagExplicit
    entry((39983, 14), 128, (0, 0)), // FlagPrototyped
    entry((39997, 17), 256, (0, 0)), // FlagObjectPointer
    entry((40014, 16), 512, (0, 0)), // FlagStaticMember
    entry((40030, 20), 1024, (0, 0)), // FlagIndirectVariable
    entry((40050, 19), 2048, (0, 0)), // FlagLValueReference
    entry((40069, 19), 4096, (0, 0)), // FlagRValueReference
    entry((40088, 15), 8192, (0, 0)), // FlagIsOptimized
    entry((40862, 15), 16384, (0, 0)), // FlagIsEnumClass
    entry((40877, 19), 32768, (0, 0)), // FlagTypePassByValue
    entry((40896, 23), 65536, (0, 0)), // FlagTypePassByReference
    entry((41008, 25), 131072, (0, 0)), // FlagUnknownPhysicalLayout
] },
KindTable { name: "BuildIdentifierFlags", category: Category::BitEnum, enumerants: &[
    entry((41033, 28), 1, (0, 0)), // IdentifierPossibleDuplicates
] },
KindTable { name: "DebugBaseTypeAttributeEncoding", category: Category::ValueEnum, enumerants: &[
    entry((40103, 11), 0, (0, 0)), // Unspecified
    entry((40114, 7), 1, (0, 0)), // Address
    entry((40121, 7), 2, (0, 0)), // Boolean
    entry((4394, 5), 3, (0, 0)), // Float
    entry((40128, 6), 4, (0, 0)), // Signed
    entry((40134, 10), 5, (0, 0)), // SignedChar
    entry((40144, 8), 6, (0, 0)), // Unsigned
    entry((40152, 12), 7, (0, 0)), // UnsignedChar
] },
KindTable { name: "DebugCompositeType", category: Category::ValueEnum, enumerants: &[
    entry((40164, 5), 0, (0, 0)), // Class
    entry((40169, 9), 1, (0, 0)), // Structure
    entry((40178, 5), 2, (0, 0)), // Union
] },
KindTable { name: "DebugTypeQualifier", category: Category::ValueEnum, enumerants: &[
    entry((40183, 9), 0, (0, 0)), // ConstType
    entry((40192, 12), 1, (0, 0)), // VolatileType
    entry((40204, 12), 2, (0, 0)), // RestrictType
    entry((40919, 10), 3, (0, 0)), // AtomicType
] },
KindTable { name: "DebugOperation", category: Category::ValueEnum, enumerants: &[
    entry((40216, 5), 0, (0, 0)), // Deref
    entry((40221, 4), 1, (0, 0)), // Plus
    entry((40225, 5), 2, (0, 0)), // Minus
    entry((40230, 10), 3, (0, 1)), // PlusUconst
    entry((40240, 8), 4, (0, 2)), // BitPiece
    entry((40248, 4), 5, (0, 0)), // Swap
    entry((40252, 6), 6, (0, 0)), // Xderef
    entry((40258, 10), 7, (0, 0)), // StackValue
    entry((40268, 6), 8, (0, 1)), // Constu
    entry((1353, 8), 9, (0, 2)), // Fragment
] },
KindTable { name: "DebugImportedEntity", category: Category::ValueEnum, enumerants: &[
    entry((40929, 14), 0, (0, 0)), // ImportedModule
    entry((40943, 19), 1, (0, 0)), // ImportedDeclaration
] },
KindTable { name: "KernelPropertyFlags", category: Category::BitEnum, enumerants: &[
    entry((0, 4), 0, (0, 0)), // None
    entry((41260, 12), 1, (0, 0)), // MayUsePrintf
] },
];

pub static NAMES: &str = "\
NoneBiasLodGradConstOffsetOffset\
ConstOffsetsSampleMinLodMakeTexelAvailableMakeTexelVisibleNonPrivateTexel\
VolatileTexelSignExtendZeroExtendNontemporalOffsetsNotNaN\
NotInfNSZAllowRecipFastAllowContractAllowReassoc\
AllowTransformFlattenDontFlattenUnrollDontUnrollDependencyInfinite\
DependencyLengthMinIterationsMaxIterationsIterationMultiplePeelCountPartialCount\
InitiationIntervalALTERAMaxConcurrencyALTERADependencyArrayALTERAPipelineEnableALTERALoopCoalesceALTERAMaxInterleavingALTERA\
SpeculatedIterationsALTERANoFusionALTERALoopCountALTERAMaxReinvocationDelayALTERAInlineDontInline\
PureConstOptNoneEXTRelaxedAcquireRelease\
AcquireReleaseSequentiallyConsistentUniformMemorySubgroupMemoryWorkgroupMemoryCrossWorkgroupMemory\
AtomicCounterMemoryImageMemoryOutputMemoryMakeAvailableMakeVisibleVolatile\
AlignedMakePointerAvailableMakePointerVisibleNonPrivatePointerAliasScopeINTELMaskNoAliasINTELMask\
CmdExecTimeNoneKHROpaqueKHRNoOpaqueKHRTerminateOnFirstHitKHRSkipClosestHitShaderKHR\
CullBackFacingTrianglesKHRCullFrontFacingTrianglesKHRCullOpaqueKHRCullNoOpaqueKHRSkipTrianglesKHRSkipAABBsKHR\
ForceOpacityMicromap2StateEXTVertical2PixelsVertical4PixelsHorizontal2PixelsHorizontal4PixelsRobustnessPerComponentNV\
RobustnessPerElementNVUnknownESSLGLSLOpenCL_COpenCL_CPP\
HLSLCPP_for_OpenCLSYCLHERO_CNZSLWGSL\
SlangZigRustVertexTessellationControlTessellationEvaluation\
GeometryFragmentGLComputeKernelTaskNVMeshNV\
RayGenerationKHRIntersectionKHRAnyHitKHRClosestHitKHRMissKHRCallableKHR\
TaskEXTMeshEXTLogicalPhysical32Physical64PhysicalStorageBuffer64\
SimpleGLSL450OpenCLVulkanInvocationsSpacingEqual\
SpacingFractionalEvenSpacingFractionalOddVertexOrderCwVertexOrderCcwPixelCenterIntegerOriginUpperLeft\
OriginLowerLeftEarlyFragmentTestsPointModeXfbDepthReplacingDepthGreater\
DepthLessDepthUnchangedLocalSizeLocalSizeHintInputPointsInputLines\
InputLinesAdjacencyTrianglesInputTrianglesAdjacencyQuadsIsolinesOutputVertices\
OutputPointsOutputLineStripOutputTriangleStripVecTypeHintContractionOffInitializer\
FinalizerSubgroupSizeSubgroupsPerWorkgroupSubgroupsPerWorkgroupIdLocalSizeIdLocalSizeHintId\
NonCoherentColorAttachmentReadEXTNonCoherentDepthAttachmentReadEXTNonCoherentStencilAttachmentReadEXTSubgroupUniformControlFlowKHRPostDepthCoverageDenormPreserve\
DenormFlushToZeroSignedZeroInfNanPreserveRoundingModeRTERoundingModeRTZNonCoherentTileAttachmentReadQCOMTileShadingRateQCOM\
EarlyAndLateFragmentTestsAMDStencilRefReplacingEXTCoalescingAMDXIsApiEntryAMDXMaxNodeRecursionAMDXStaticNumWorkgroupsAMDX\
ShaderIndexAMDXMaxNumWorkgroupsAMDXStencilRefUnchangedFrontAMDStencilRefGreaterFrontAMDStencilRefLessFrontAMDStencilRefUnchangedBackAMD\
StencilRefGreaterBackAMDStencilRefLessBackAMDQuadDerivativesKHRRequireFullQuadsKHRSharesInputWithAMDXArithmeticPoisonKHR\
OutputLinesEXTOutputPrimitivesEXTDerivativeGroupQuadsKHRDerivativeGroupLinearKHROutputTrianglesEXTPixelInterlockOrderedEXT\
PixelInterlockUnorderedEXTSampleInterlockOrderedEXTSampleInterlockUnorderedEXTShadingRateInterlockOrderedEXTShadingRateInterlockUnorderedEXTShader64BitIndexingEXT\
SharedLocalMemorySizeINTELRoundingModeRTPINTELRoundingModeRTNINTELFloatingPointModeALTINTELFloatingPointModeIEEEINTELMaxWorkgroupSizeINTEL\
MaxWorkDimINTELNoGlobalOffsetINTELNumSIMDWorkitemsINTELSchedulerTargetFmaxMhzINTELMaximallyReconvergesKHRFPFastMathDefault\
StreamingInterfaceINTELRegisterMapInterfaceINTELNamedBarrierCountINTELMaximumRegistersINTELMaximumRegistersIdINTELNamedMaximumRegistersINTEL\
UniformConstantInputUniformOutputWorkgroupCrossWorkgroup\
PrivateFunctionGenericPushConstantAtomicCounterImage\
StorageBufferTileImageEXTTileAttachmentQCOMNodePayloadAMDXCallableDataKHRIncomingCallableDataKHR\
RayPayloadKHRHitAttributeKHRIncomingRayPayloadKHRShaderRecordBufferKHRPhysicalStorageBufferHitObjectAttributeNV\
TaskPayloadWorkgroupEXTHitObjectAttributeEXTCodeSectionINTELDeviceOnlyALTERAHostOnlyALTERA1D\
2D3DCubeRectBufferSubpassData\
TileImageDataEXTClampToEdgeClampRepeatRepeatMirroredNearest\
LinearRgba32fRgba16fR32fRgba8Rgba8Snorm\
Rg32fRg16fR11fG11fB10fR16fRgba16Rgb10A2\
Rg16Rg8R16R8Rgba16SnormRg16Snorm\
Rg8SnormR16SnormR8SnormRgba32iRgba16iRgba8i\
R32iRg32iRg16iRg8iR16iR8i\
Rgba32uiRgba16uiRgba8uiR32uiRgb10a2uiRg32ui\
Rg16uiRg8uiR16uiR8uiR64uiR64i\
RARGRARGBRGBA\
BGRAARGBIntensityLuminanceRxRGx\
RGBxDepthDepthStencilsRGBsRGBxsRGBA\
sBGRAABGRSnormInt8SnormInt16UnormInt8UnormInt16\
UnormShort565UnormShort555UnormInt101010SignedInt8SignedInt16SignedInt32\
UnsignedInt8UnsignedInt16UnsignedInt32HalfFloatFloatUnormInt24\
UnormInt101010_2UnormInt10X6EXTUnsignedIntRaw10EXTUnsignedIntRaw12EXTUnormInt2_101010EXTUnsignedInt10X6EXT\
UnsignedInt12X4EXTUnsignedInt14X2EXTUnormInt12X4EXTUnormInt14X2EXTRTERTZ\
RTPRTNPreserveFlushToZeroTRNTRN_ZERO\
RNDRND_ZERORND_INFRND_MIN_INFRND_CONVRND_CONV_ODD\
IEEEALTWRAPSATSAT_ZEROSAT_SYM\
ExportImportLinkOnceODRReadOnlyWriteOnlyReadWrite\
NoneINTELReadINTELWriteINTELReadWriteINTELZextSext\
ByValSretNoAliasNoCaptureNoWriteNoReadWrite\
RuntimeAlignedALTERARelaxedPrecisionSpecIdBlockBufferBlockRowMajor\
ColMajorArrayStrideMatrixStrideGLSLSharedGLSLPackedCPacked\
BuiltInNoPerspectiveFlatPatchCentroidInvariant\
RestrictAliasedConstantCoherentNonWritableNonReadable\
UniformIdSaturatedConversionStreamLocationComponentIndex\
BindingDescriptorSetXfbBufferXfbStrideFuncParamAttrFPRoundingMode\
FPFastMathModeLinkageAttributesNoContractionInputAttachmentIndexAlignmentMaxByteOffset\
AlignmentIdMaxByteOffsetIdSaturatedToLargestFloat8NormalConversionEXTNoSignedWrapNoUnsignedWrapWeightTextureQCOM\
BlockMatchTextureQCOMBlockMatchSamplerQCOMExplicitInterpAMDNodeSharesPayloadLimitsWithAMDXNodeMaxPayloadsAMDXTrackFinishWritingAMDX\
PayloadNodeNameAMDXPayloadNodeBaseIndexAMDXPayloadNodeSparseArrayAMDXPayloadNodeArraySizeAMDXPayloadDispatchIndirectAMDXArrayStrideIdEXT\
OffsetIdEXTUTFEncodedKHROverrideCoverageNVPassthroughNVViewportRelativeNVSecondaryViewportRelativeNV\
PerPrimitiveEXTPerViewNVPerTaskNVPerVertexKHRNonUniformRestrictPointer\
AliasedPointerMemberOffsetNVHitObjectShaderRecordBufferNVHitObjectShaderRecordBufferEXTBankNVBindlessSamplerNV\
BindlessImageNVBoundSamplerNVBoundImageNVSIMTCallINTELReferencedIndirectlyINTELClobberINTEL\
SideEffectsINTELVectorComputeVariableINTELFuncParamIOKindINTELVectorComputeFunctionINTELStackCallINTELGlobalVariableOffsetINTEL\
CounterBufferUserSemanticUserTypeGOOGLEFunctionRoundingModeINTELFunctionDenormModeINTELRegisterALTERA\
MemoryALTERANumbanksALTERABankwidthALTERAMaxPrivateCopiesALTERASinglepumpALTERADoublepumpALTERA\
MaxReplicatesALTERASimpleDualPortALTERAMergeALTERABankBitsALTERAForcePow2DepthALTERAStridesizeALTERA\
WordsizeALTERATrueDualPortALTERABurstCoalesceALTERACacheSizeALTERADontStaticallyCoalesceALTERAPrefetchALTERA\
StallEnableALTERAFuseLoopsInFunctionALTERAMathOpDSPModeALTERAAliasScopeINTELNoAliasINTELBufferLocationALTERA\
IOPipeStorageALTERAFunctionFloatingPointModeINTELSingleElementVectorINTELVectorComputeCallableFunctionINTELMediaBlockIOINTELStallFreeALTERA\
FPMaxErrorDecorationINTELLatencyControlLabelALTERALatencyControlConstraintALTERAConduitKernelArgumentALTERARegisterMapKernelArgumentALTERAMMHostInterfaceAddressWidthALTERA\
MMHostInterfaceDataWidthALTERAMMHostInterfaceLatencyALTERAMMHostInterfaceReadWriteModeALTERAMMHostInterfaceMaxBurstALTERAMMHostInterfaceWaitRequestALTERAStableKernelArgumentALTERA\
HostAccessINTELInitModeALTERAImplementInRegisterMapALTERAConditionalINTELCacheControlLoadINTELCacheControlStoreINTEL\
PositionPointSizeClipDistanceCullDistanceVertexIdInstanceId\
PrimitiveIdInvocationIdLayerViewportIndexTessLevelOuterTessLevelInner\
TessCoordPatchVerticesFragCoordPointCoordFrontFacingSampleId\
SamplePositionSampleMaskFragDepthHelperInvocationNumWorkgroupsWorkgroupSize\
WorkgroupIdLocalInvocationIdGlobalInvocationIdLocalInvocationIndexWorkDimGlobalSize\
EnqueuedWorkgroupSizeGlobalOffsetGlobalLinearIdSubgroupMaxSizeNumSubgroupsNumEnqueuedSubgroups\
SubgroupIdSubgroupLocalInvocationIdVertexIndexInstanceIndexCoreIDARMCoreCountARM\
CoreMaxIDARMWarpIDARMWarpMaxIDARMSubgroupEqMaskSubgroupGeMaskSubgroupGtMask\
SubgroupLeMaskSubgroupLtMaskBaseVertexBaseInstanceDrawIndexPrimitiveShadingRateKHR\
DeviceIndexViewIndexShadingRateKHRTileOffsetQCOMTileDimensionQCOMTileApronSizeQCOM\
BaryCoordNoPerspAMDBaryCoordNoPerspCentroidAMDBaryCoordNoPerspSampleAMDBaryCoordSmoothAMDBaryCoordSmoothCentroidAMDBaryCoordSmoothSampleAMD\
BaryCoordPullModelAMDFragStencilRefEXTRemainingRecursionLevelsAMDXSamplerHeapEXTResourceHeapEXTViewportMaskNV\
SecondaryPositionNVSecondaryViewportMaskNVPositionPerViewNVViewportMaskPerViewNVFullyCoveredEXTTaskCountNV\
PrimitiveCountNVPrimitiveIndicesNVClipDistancePerViewNVCullDistancePerViewNVLayerPerViewNVMeshViewCountNV\
MeshViewIndicesNVBaryCoordKHRBaryCoordNoPerspKHRFragSizeEXTFragInvocationCountEXTPrimitivePointIndicesEXT\
PrimitiveLineIndicesEXTPrimitiveTriangleIndicesEXTCullPrimitiveEXTLaunchIdKHRLaunchSizeKHRWorldRayOriginKHR\
WorldRayDirectionKHRObjectRayOriginKHRObjectRayDirectionKHRRayTminKHRRayTmaxKHRInstanceCustomIndexKHR\
ObjectToWorldKHRWorldToObjectKHRHitTNVHitKindKHRCurrentRayTimeNVHitTriangleVertexPositionsKHR\
HitMicroTriangleVertexPositionsNVHitMicroTriangleVertexBarycentricsNVIncomingRayFlagsKHRRayGeometryIndexKHRHitIsSphereNVHitIsLSSNV\
HitSpherePositionNVWarpsPerSMNVSMCountNVWarpIDNVSMIDNVHitLSSPositionsNV\
HitKindFrontFacingMicroTriangleNVHitKindBackFacingMicroTriangleNVHitSphereRadiusNVHitLSSRadiiNVClusterIDNVCullMaskKHR\
CrossDeviceDeviceSubgroupInvocationQueueFamilyShaderCallKHR\
ReduceInclusiveScanExclusiveScanClusteredReducePartitionedReduceEXTPartitionedInclusiveScanEXT\
PartitionedExclusiveScanEXTNoWaitWaitKernelWaitWorkGroupMatrixShader\
TessellationAddressesLinkageVector16Float16BufferFloat16\
Float64Int64Int64AtomicsImageBasicImageReadWriteImageMipmap\
PipesGroupsDeviceEnqueueLiteralSamplerAtomicStorageInt16\
TessellationPointSizeGeometryPointSizeImageGatherExtendedStorageImageMultisampleUniformBufferArrayDynamicIndexingSampledImageArrayDynamicIndexing\
StorageBufferArrayDynamicIndexingStorageImageArrayDynamicIndexingImageCubeArraySampleRateShadingImageRectSampledRect\
GenericPointerInt8InputAttachmentSparseResidencySampled1DImage1D\
SampledCubeArraySampledBufferImageBufferImageMSArrayStorageImageExtendedFormatsImageQuery\
DerivativeControlInterpolationFunctionTransformFeedbackGeometryStreamsStorageImageReadWithoutFormatStorageImageWriteWithoutFormat\
MultiViewportSubgroupDispatchNamedBarrierPipeStorageGroupNonUniformGroupNonUniformVote\
GroupNonUniformArithmeticGroupNonUniformBallotGroupNonUniformShuffleGroupNonUniformShuffleRelativeGroupNonUniformClusteredGroupNonUniformQuad\
ShaderLayerShaderViewportIndexUniformDecorationCoreBuiltinsARMTileImageColorReadAccessEXTTileImageDepthReadAccessEXT\
TileImageStencilReadAccessEXTTensorsARMStorageTensorArrayDynamicIndexingARMStorageTensorArrayNonUniformIndexingARMGraphARMCooperativeMatrixLayoutsARM\
Float8EXTFloat8CooperativeMatrixEXTFloat6EXTFloat4EXTFloat8UnsignedE8M0EXTMXInt8EXT\
BitcastExtractEXTFragmentShadingRateKHRSubgroupBallotKHRDrawParametersWorkgroupMemoryExplicitLayoutKHRWorkgroupMemoryExplicitLayout8BitAccessKHR\
WorkgroupMemoryExplicitLayout16BitAccessKHRSubgroupVoteKHRStorageBuffer16BitAccessUniformAndStorageBuffer16BitAccessStoragePushConstant16StorageInputOutput16\
DeviceGroupMultiViewVariablePointersStorageBufferVariablePointersAtomicStorageOpsSampleMaskPostDepthCoverage\
StorageBuffer8BitAccessUniformAndStorageBuffer8BitAccessStoragePushConstant8RayQueryProvisionalKHRRayQueryKHRUntypedPointersKHR\
RayTraversalPrimitiveCullingKHRRayTracingKHRTextureSampleWeightedQCOMTextureBoxFilterQCOMTextureBlockMatchQCOMTileShadingQCOM\
CooperativeMatrixConversionQCOMTextureBlockMatch2QCOMFloat16ImageAMDImageGatherBiasLodAMDFragmentMaskAMDStencilExportEXT\
ImageReadWriteLodAMDInt64ImageEXTShaderClockKHRShaderEnqueueAMDXQuadControlKHRInt4TypeINTEL\
Int4CooperativeMatrixINTELBFloat16TypeKHRBFloat16DotProductKHRBFloat16CooperativeMatrixKHRAbortKHRDescriptorHeapEXT\
ConstantDataKHRPoisonFreezeKHRSampleMaskOverrideCoverageNVGeometryShaderPassthroughNVShaderViewportIndexLayerEXTShaderViewportMaskNV\
ShaderStereoViewNVPerViewAttributesNVFragmentFullyCoveredEXTMeshShadingNVImageFootprintNVMeshShadingEXT\
FragmentBarycentricKHRComputeDerivativeGroupQuadsKHRFragmentDensityEXTGroupNonUniformPartitionedEXTShaderNonUniformRuntimeDescriptorArray\
InputAttachmentArrayDynamicIndexingUniformTexelBufferArrayDynamicIndexingStorageTexelBufferArrayDynamicIndexingUniformBufferArrayNonUniformIndexingSampledImageArrayNonUniformIndexingStorageBufferArrayNonUniformIndexing\
StorageImageArrayNonUniformIndexingInputAttachmentArrayNonUniformIndexingUniformTexelBufferArrayNonUniformIndexingStorageTexelBufferArrayNonUniformIndexingRayTracingPositionFetchKHRRayTracingNV\
RayTracingMotionBlurNVVulkanMemoryModelVulkanMemoryModelDeviceScopePhysicalStorageBufferAddressesComputeDerivativeGroupLinearKHRRayTracingProvisionalKHR\
CooperativeMatrixNVFragmentShaderSampleInterlockEXTFragmentShaderShadingRateInterlockEXTShaderSMBuiltinsNVFragmentShaderPixelInterlockEXTDemoteToHelperInvocation\
DisplacementMicromapNVRayTracingOpacityMicromapEXTShaderInvocationReorderNVShaderInvocationReorderEXTBindlessTextureNVRayQueryPositionFetchKHR\
CooperativeVectorNVAtomicFloat16VectorNVRayTracingDisplacementMicromapNVRawAccessChainsNVRayTracingSpheresGeometryNVRayTracingLinearSweptSpheresGeometryNV\
PushConstantBanksNVLongVectorEXTCooperativeMatrixReductionsNVCooperativeMatrixConversionsNVCooperativeMatrixPerElementOperationsNVCooperativeMatrixTensorAddressingNV\
CooperativeMatrixBlockLoadsNVCooperativeVectorTrainingNVRayTracingClusterAccelerationStructureNVTensorAddressingNVCooperativeMatrixDecodeVectorNVSubgroupShuffleINTEL\
SubgroupBufferBlockIOINTELSubgroupImageBlockIOINTELSubgroupImageMediaBlockIOINTELRoundToInfinityINTELFloatingPointModeINTELIntegerFunctions2INTEL\
FunctionPointersINTELIndirectReferencesINTELAsmINTELAtomicFloat32MinMaxEXTAtomicFloat64MinMaxEXTAtomicFloat16MinMaxEXT\
VectorComputeINTELVectorAnyINTELExpectAssumeKHRSubgroupAvcMotionEstimationINTELSubgroupAvcMotionEstimationIntraINTELSubgroupAvcMotionEstimationChromaINTEL\
VariableLengthArrayINTELFunctionFloatControlINTELFPGAMemoryAttributesALTERAFPFastMathModeINTELArbitraryPrecisionIntegersALTERAArbitraryPrecisionFloatingPointALTERA\
UnstructuredLoopControlsINTELFPGALoopControlsALTERAKernelAttributesINTELFPGAKernelAttributesINTELFPGAMemoryAccessesALTERAFPGAClusterAttributesALTERA\
LoopFuseALTERAFPGADSPControlALTERAMemoryAccessAliasingINTELFPGAInvocationPipeliningAttributesALTERAFPGABufferLocationALTERAArbitraryPrecisionFixedPointALTERA\
USMStorageClassesALTERARuntimeAlignedAttributeALTERAIOPipesALTERABlockingPipesALTERAFPGARegALTERADotProductInputAll\
DotProductInput4x8BitDotProductInput4x8BitPackedDotProductRayCullMaskKHRCooperativeMatrixKHRReplicatedCompositesEXT\
BitInstructionsGroupNonUniformRotateKHRFloatControls2FMAKHRAtomicFloat32AddEXTAtomicFloat64AddEXT\
LongCompositesINTELAtomicFloat16AddEXTDebugInfoModuleINTELBFloat16ConversionINTELSplitBarrierINTELArithmeticFenceEXT\
FPGAClusterAttributesV2ALTERAFPGAKernelAttributesv2INTELTaskSequenceALTERAFPMaxErrorINTELFPGALatencyControlALTERAFPGAArgumentInterfacesALTERA\
GlobalVariableHostAccessINTELGlobalVariableFPGADecorationsALTERASubgroupBufferPrefetchINTELSubgroup2DBlockIOINTELSubgroup2DBlockTransformINTELSubgroup2DBlockTransposeINTEL\
SubgroupMatrixMultiplyAccumulateINTELTernaryBitwiseFunctionINTELUntypedVariableLengthArrayINTELSpecConditionalINTELFunctionVariantsINTELGroupUniformArithmeticKHR\
TensorFloat32RoundingINTELMaskedGatherScatterINTELCacheControlsINTELRegisterLimitsINTELBindlessImagesINTELDotProductFloat16AccFloat32VALVE\
DotProductFloat16AccFloat16VALVEDotProductBFloat16AccVALVEDotProductFloat8AccFloat32VALVERayQueryCandidateIntersectionKHRRayQueryCommittedIntersectionKHRRayQueryCommittedIntersectionNoneKHR\
RayQueryCommittedIntersectionTriangleKHRRayQueryCommittedIntersectionGeneratedKHRRayQueryCandidateIntersectionTriangleKHRRayQueryCandidateIntersectionAABBKHRPackedVectorFormat4x8BitMatrixASignedComponentsKHR\
MatrixBSignedComponentsKHRMatrixCSignedComponentsKHRMatrixResultSignedComponentsKHRSaturatingAccumulationKHRRowMajorKHRColumnMajorKHR\
RowBlockedInterleavedARMColumnBlockedInterleavedARMMatrixAKHRMatrixBKHRMatrixAccumulatorKHRRow\
Column2x2UndefinedTensorViewDecodeFuncDecodeVectorFunc\
InitOnDeviceReprogramALTERAInitOnDeviceResetALTERAUncachedINTELCachedINTELStreamingINTELInvalidateAfterReadINTEL\
ConstCachedINTELWriteThroughINTELWriteBackINTELAutoINTELMatrixASignedComponentsINTELMatrixBSignedComponentsINTEL\
MatrixCBFloat16INTELMatrixResultBFloat16INTELMatrixAPackedInt8INTELMatrixBPackedInt8INTELMatrixAPackedInt4INTELMatrixBPackedInt4INTEL\
MatrixATF32INTELMatrixBTF32INTELMatrixAPackedFloat16INTELMatrixBPackedFloat16INTELMatrixAPackedBFloat16INTELMatrixBPackedBFloat16INTEL\
BFloat16KHRFloat8E4M3EXTFloat8E5M2EXTFloat6E2M3EXTFloat6E3M2EXTFloat4E2M1EXT\
RowMajorNVColumnMajorNVInferencingOptimalNVTrainingOptimalNVFloat16NVFloat32NV\
Float64NVSignedInt8NVSignedInt16NVSignedInt32NVSignedInt64NVUnsignedInt8NV\
UnsignedInt16NVUnsignedInt32NVUnsignedInt64NVSignedInt8PackedNVUnsignedInt8PackedNVFloatE4M3NV\
FloatE5M2NVNoneARMNontemporalARMOutOfBoundsValueARMMakeElementAvailableARMMakeElementVisibleARM\
NonPrivateElementARMOpNopOpUndefOpSourceContinuedOpSourceOpSourceExtension\
OpNameOpMemberNameOpStringOpLineOpExtensionOpExtInstImport\
OpExtInstOpMemoryModelOpEntryPointOpExecutionModeOpCapabilityOpTypeVoid\
OpTypeBoolOpTypeIntOpTypeFloatOpTypeVectorOpTypeMatrixOpTypeImage\
OpTypeSamplerOpTypeSampledImageOpTypeArrayOpTypeRuntimeArrayOpTypeStructOpTypeOpaque\
OpTypePointerOpTypeFunctionOpTypeEventOpTypeDeviceEventOpTypeReserveIdOpTypeQueue\
OpTypePipeOpTypeForwardPointerOpConstantTrueOpConstantFalseOpConstantOpConstantComposite\
OpConstantSamplerOpConstantNullOpSpecConstantTrueOpSpecConstantFalseOpSpecConstantOpSpecConstantComposite\
OpSpecConstantOpOpFunctionOpFunctionParameterOpFunctionEndOpFunctionCallOpVariable\
OpImageTexelPointerOpLoadOpStoreOpCopyMemoryOpCopyMemorySizedOpAccessChain\
OpInBoundsAccessChainOpPtrAccessChainOpArrayLengthOpGenericPtrMemSemanticsOpInBoundsPtrAccessChainOpDecorate\
OpMemberDecorateOpDecorationGroupOpGroupDecorateOpGroupMemberDecorateOpVectorExtractDynamicOpVectorInsertDynamic\
OpVectorShuffleOpCompositeConstructOpCompositeExtractOpCompositeInsertOpCopyObjectOpTranspose\
OpSampledImageOpImageSampleImplicitLodOpImageSampleExplicitLodOpImageSampleDrefImplicitLodOpImageSampleDrefExplicitLodOpImageSampleProjImplicitLod\
OpImageSampleProjExplicitLodOpImageSampleProjDrefImplicitLodOpImageSampleProjDrefExplicitLodOpImageFetchOpImageGatherOpImageDrefGather\
OpImageReadOpImageWriteOpImageOpImageQueryFormatOpImageQueryOrderOpImageQuerySizeLod\
OpImageQuerySizeOpImageQueryLodOpImageQueryLevelsOpImageQuerySamplesOpConvertFToUOpConvertFToS\
OpConvertSToFOpConvertUToFOpUConvertOpSConvertOpFConvertOpQuantizeToF16\
OpConvertPtrToUOpSatConvertSToUOpSatConvertUToSOpConvertUToPtrOpPtrCastToGenericOpGenericCastToPtr\
OpGenericCastToPtrExplicitOpBitcastOpSNegateOpFNegateOpIAddOpFAdd\
OpISubOpFSubOpIMulOpFMulOpUDivOpSDiv\
OpFDivOpUModOpSRemOpSModOpFRemOpFMod\
OpVectorTimesScalarOpMatrixTimesScalarOpVectorTimesMatrixOpMatrixTimesVectorOpMatrixTimesMatrixOpOuterProduct\
OpDotOpIAddCarryOpISubBorrowOpUMulExtendedOpSMulExtendedOpAny\
OpAllOpIsNanOpIsInfOpIsFiniteOpIsNormalOpSignBitSet\
OpLessOrGreaterOpOrderedOpUnorderedOpLogicalEqualOpLogicalNotEqualOpLogicalOr\
OpLogicalAndOpLogicalNotOpSelectOpIEqualOpINotEqualOpUGreaterThan\
OpSGreaterThanOpUGreaterThanEqualOpSGreaterThanEqualOpULessThanOpSLessThanOpULessThanEqual\
OpSLessThanEqualOpFOrdEqualOpFUnordEqualOpFOrdNotEqualOpFUnordNotEqualOpFOrdLessThan\
OpFUnordLessThanOpFOrdGreaterThanOpFUnordGreaterThanOpFOrdLessThanEqualOpFUnordLessThanEqualOpFOrdGreaterThanEqual\
OpFUnordGreaterThanEqualOpShiftRightLogicalOpShiftRightArithmeticOpShiftLeftLogicalOpBitwiseOrOpBitwiseXor\
OpBitwiseAndOpNotOpBitFieldInsertOpBitFieldSExtractOpBitFieldUExtractOpBitReverse\
OpBitCountOpDPdxOpDPdyOpFwidthOpDPdxFineOpDPdyFine\
OpFwidthFineOpDPdxCoarseOpDPdyCoarseOpFwidthCoarseOpEmitVertexOpEndPrimitive\
OpEmitStreamVertexOpEndStreamPrimitiveOpControlBarrierOpMemoryBarrierOpAtomicLoadOpAtomicStore\
OpAtomicExchangeOpAtomicCompareExchangeOpAtomicCompareExchangeWeakOpAtomicIIncrementOpAtomicIDecrementOpAtomicIAdd\
OpAtomicISubOpAtomicSMinOpAtomicUMinOpAtomicSMaxOpAtomicUMaxOpAtomicAnd\
OpAtomicOrOpAtomicXorOpPhiOpLoopMergeOpSelectionMergeOpLabel\
OpBranchOpBranchConditionalOpSwitchOpKillOpReturnOpReturnValue\
OpUnreachableOpLifetimeStartOpLifetimeStopOpGroupAsyncCopyOpGroupWaitEventsOpGroupAll\
OpGroupAnyOpGroupBroadcastOpGroupIAddOpGroupFAddOpGroupFMinOpGroupUMin\
OpGroupSMinOpGroupFMaxOpGroupUMaxOpGroupSMaxOpReadPipeOpWritePipe\
OpReservedReadPipeOpReservedWritePipeOpReserveReadPipePacketsOpReserveWritePipePacketsOpCommitReadPipeOpCommitWritePipe\
OpIsValidReserveIdOpGetNumPipePacketsOpGetMaxPipePacketsOpGroupReserveReadPipePacketsOpGroupReserveWritePipePacketsOpGroupCommitReadPipe\
OpGroupCommitWritePipeOpEnqueueMarkerOpEnqueueKernelOpGetKernelNDrangeSubGroupCountOpGetKernelNDrangeMaxSubGroupSizeOpGetKernelWorkGroupSize\
OpGetKernelPreferredWorkGroupSizeMultipleOpRetainEventOpReleaseEventOpCreateUserEventOpIsValidEventOpSetUserEventStatus\
OpCaptureEventProfilingInfoOpGetDefaultQueueOpBuildNDRangeOpImageSparseSampleImplicitLodOpImageSparseSampleExplicitLodOpImageSparseSampleDrefImplicitLod\
OpImageSparseSampleDrefExplicitLodOpImageSparseSampleProjImplicitLodOpImageSparseSampleProjExplicitLodOpImageSparseSampleProjDrefImplicitLodOpImageSparseSampleProjDrefExplicitLodOpImageSparseFetch\
OpImageSparseGatherOpImageSparseDrefGatherOpImageSparseTexelsResidentOpNoLineOpAtomicFlagTestAndSetOpAtomicFlagClear\
OpImageSparseReadOpSizeOfOpTypePipeStorageOpConstantPipeStorageOpCreatePipeFromPipeStorageOpGetKernelLocalSizeForSubgroupCount\
OpGetKernelMaxNumSubgroupsOpTypeNamedBarrierOpNamedBarrierInitializeOpMemoryNamedBarrierOpModuleProcessedOpExecutionModeId\
OpDecorateIdOpGroupNonUniformElectOpGroupNonUniformAllOpGroupNonUniformAnyOpGroupNonUniformAllEqualOpGroupNonUniformBroadcast\
OpGroupNonUniformBroadcastFirstOpGroupNonUniformBallotOpGroupNonUniformInverseBallotOpGroupNonUniformBallotBitExtractOpGroupNonUniformBallotBitCountOpGroupNonUniformBallotFindLSB\
OpGroupNonUniformBallotFindMSBOpGroupNonUniformShuffleOpGroupNonUniformShuffleXorOpGroupNonUniformShuffleUpOpGroupNonUniformShuffleDownOpGroupNonUniformIAdd\
OpGroupNonUniformFAddOpGroupNonUniformIMulOpGroupNonUniformFMulOpGroupNonUniformSMinOpGroupNonUniformUMinOpGroupNonUniformFMin\
OpGroupNonUniformSMaxOpGroupNonUniformUMaxOpGroupNonUniformFMaxOpGroupNonUniformBitwiseAndOpGroupNonUniformBitwiseOrOpGroupNonUniformBitwiseXor\
OpGroupNonUniformLogicalAndOpGroupNonUniformLogicalOrOpGroupNonUniformLogicalXorOpGroupNonUniformQuadBroadcastOpGroupNonUniformQuadSwapOpCopyLogical\
OpPtrEqualOpPtrNotEqualOpPtrDiffOpColorAttachmentReadEXTOpDepthAttachmentReadEXTOpStencilAttachmentReadEXT\
OpTypeTensorARMOpTensorReadARMOpTensorWriteARMOpTensorQuerySizeARMOpGraphConstantARMOpGraphEntryPointARM\
OpGraphARMOpGraphInputARMOpGraphSetOutputARMOpGraphEndARMOpTypeGraphARMOpBitcastExtractEXT\
OpTerminateInvocationOpTypeUntypedPointerKHROpUntypedVariableKHROpUntypedAccessChainKHROpUntypedInBoundsAccessChainKHROpSubgroupBallotKHR\
OpSubgroupFirstInvocationKHROpUntypedPtrAccessChainKHROpUntypedInBoundsPtrAccessChainKHROpUntypedArrayLengthKHROpUntypedPrefetchKHROpFmaKHR\
OpSubgroupAllKHROpSubgroupAnyKHROpSubgroupAllEqualKHROpGroupNonUniformRotateKHROpSubgroupReadInvocationKHROpExtInstWithForwardRefsKHR\
OpUntypedGroupAsyncCopyKHROpTraceRayKHROpExecuteCallableKHROpConvertUToAccelerationStructureKHROpIgnoreIntersectionKHROpTerminateRayKHR\
OpSDotOpUDotOpSUDotOpSDotAccSatOpUDotAccSatOpSUDotAccSat\
OpTypeCooperativeMatrixKHROpCooperativeMatrixLoadKHROpCooperativeMatrixStoreKHROpCooperativeMatrixMulAddKHROpCooperativeMatrixLengthKHROpConstantCompositeReplicateEXT\
OpSpecConstantCompositeReplicateEXTOpCompositeConstructReplicateEXTOpTypeRayQueryKHROpRayQueryInitializeKHROpRayQueryTerminateKHROpRayQueryGenerateIntersectionKHR\
OpRayQueryConfirmIntersectionKHROpRayQueryProceedKHROpRayQueryGetIntersectionTypeKHROpImageSampleWeightedQCOMOpImageBoxFilterQCOMOpImageBlockMatchSSDQCOM\
OpImageBlockMatchSADQCOMOpBitCastArrayQCOMOpImageBlockMatchWindowSSDQCOMOpImageBlockMatchWindowSADQCOMOpImageBlockMatchGatherSSDQCOMOpImageBlockMatchGatherSADQCOM\
OpCompositeConstructCoopMatQCOMOpCompositeExtractCoopMatQCOMOpExtractSubArrayQCOMOpGroupIAddNonUniformAMDOpGroupFAddNonUniformAMDOpGroupFMinNonUniformAMD\
OpGroupUMinNonUniformAMDOpGroupSMinNonUniformAMDOpGroupFMaxNonUniformAMDOpGroupUMaxNonUniformAMDOpGroupSMaxNonUniformAMDOpFragmentMaskFetchAMD\
OpFragmentFetchAMDOpReadClockKHROpAllocateNodePayloadsAMDXOpEnqueueNodePayloadsAMDXOpTypeNodePayloadArrayAMDXOpFinishWritingNodePayloadAMDX\
OpNodePayloadArrayLengthAMDXOpIsNodePayloadValidAMDXOpConstantStringAMDXOpSpecConstantStringAMDXOpGroupNonUniformQuadAllKHROpGroupNonUniformQuadAnyKHR\
OpTypeBufferEXTOpBufferPointerEXTOpAbortKHROpUntypedImageTexelPointerEXTOpMemberDecorateIdEXTOpConstantSizeOfEXT\
OpConstantDataKHROpSpecConstantDataKHROpPoisonKHROpFreezeKHROpHitObjectRecordHitMotionNVOpHitObjectRecordHitWithIndexMotionNV\
OpHitObjectRecordMissMotionNVOpHitObjectGetWorldToObjectNVOpHitObjectGetObjectToWorldNVOpHitObjectGetObjectRayDirectionNVOpHitObjectGetObjectRayOriginNVOpHitObjectTraceRayMotionNV\
OpHitObjectGetShaderRecordBufferHandleNVOpHitObjectGetShaderBindingTableRecordIndexNVOpHitObjectRecordEmptyNVOpHitObjectTraceRayNVOpHitObjectRecordHitNVOpHitObjectRecordHitWithIndexNV\
OpHitObjectRecordMissNVOpHitObjectExecuteShaderNVOpHitObjectGetCurrentTimeNVOpHitObjectGetAttributesNVOpHitObjectGetHitKindNVOpHitObjectGetPrimitiveIndexNV\
OpHitObjectGetGeometryIndexNVOpHitObjectGetInstanceIdNVOpHitObjectGetInstanceCustomIndexNVOpHitObjectGetWorldRayDirectionNVOpHitObjectGetWorldRayOriginNVOpHitObjectGetRayTMaxNV\
OpHitObjectGetRayTMinNVOpHitObjectIsEmptyNVOpHitObjectIsHitNVOpHitObjectIsMissNVOpReorderThreadWithHitObjectNVOpReorderThreadWithHintNV\
OpTypeHitObjectNVOpImageSampleFootprintNVOpTypeVectorIdEXTOpCooperativeVectorMatrixMulNVOpCooperativeVectorOuterProductAccumulateNVOpCooperativeVectorReduceSumAccumulateNV\
OpCooperativeVectorMatrixMulAddNVOpCooperativeMatrixConvertNVOpEmitMeshTasksEXTOpSetMeshOutputsEXTOpGroupNonUniformPartitionEXTOpWritePackedPrimitiveIndices4x8NV\
OpFetchMicroTriangleVertexPositionNVOpFetchMicroTriangleVertexBarycentricNVOpCooperativeVectorLoadNVOpCooperativeVectorStoreNVOpHitObjectRecordFromQueryEXTOpHitObjectRecordMissEXT\
OpHitObjectRecordMissMotionEXTOpHitObjectGetIntersectionTriangleVertexPositionsEXTOpHitObjectGetRayFlagsEXTOpHitObjectSetShaderBindingTableRecordIndexEXTOpHitObjectReorderExecuteShaderEXTOpHitObjectTraceReorderExecuteEXT\
OpHitObjectTraceMotionReorderExecuteEXTOpTypeHitObjectEXTOpReorderThreadWithHintEXTOpReorderThreadWithHitObjectEXTOpHitObjectTraceRayEXTOpHitObjectTraceRayMotionEXT\
OpHitObjectRecordEmptyEXTOpHitObjectExecuteShaderEXTOpHitObjectGetCurrentTimeEXTOpHitObjectGetAttributesEXTOpHitObjectGetHitKindEXTOpHitObjectGetPrimitiveIndexEXT\
OpHitObjectGetGeometryIndexEXTOpHitObjectGetInstanceIdEXTOpHitObjectGetInstanceCustomIndexEXTOpHitObjectGetObjectRayOriginEXTOpHitObjectGetObjectRayDirectionEXTOpHitObjectGetWorldRayDirectionEXT\
OpHitObjectGetWorldRayOriginEXTOpHitObjectGetObjectToWorldEXTOpHitObjectGetWorldToObjectEXTOpHitObjectGetRayTMaxEXTOpReportIntersectionKHROpIgnoreIntersectionNV\
OpTerminateRayNVOpTraceNVOpTraceMotionNVOpTraceRayMotionNVOpRayQueryGetIntersectionTriangleVertexPositionsKHROpTypeAccelerationStructureKHR\
OpExecuteCallableNVOpRayQueryGetIntersectionClusterIdNVOpHitObjectGetClusterIdNVOpHitObjectGetRayTMinEXTOpHitObjectGetShaderBindingTableRecordIndexEXTOpHitObjectGetShaderRecordBufferHandleEXT\
OpHitObjectIsEmptyEXTOpHitObjectIsHitEXTOpHitObjectIsMissEXTOpTypeCooperativeMatrixNVOpCooperativeMatrixLoadNVOpCooperativeMatrixStoreNV\
OpCooperativeMatrixMulAddNVOpCooperativeMatrixLengthNVOpBeginInvocationInterlockEXTOpEndInvocationInterlockEXTOpCooperativeMatrixReduceNVOpCooperativeMatrixLoadTensorNV\
OpCooperativeMatrixStoreTensorNVOpCooperativeMatrixPerElementOpNVOpTypeTensorLayoutNVOpTypeTensorViewNVOpCreateTensorLayoutNVOpTensorLayoutSetDimensionNV\
OpTensorLayoutSetStrideNVOpTensorLayoutSliceNVOpTensorLayoutSetClampValueNVOpCreateTensorViewNVOpTensorViewSetDimensionNVOpTensorViewSetStrideNV\
OpDemoteToHelperInvocationOpIsHelperInvocationEXTOpTensorViewSetClipNVOpTensorLayoutSetBlockSizeNVOpCooperativeMatrixTransposeNVOpConvertUToImageNV\
OpConvertUToSamplerNVOpConvertImageToUNVOpConvertSamplerToUNVOpConvertUToSampledImageNVOpConvertSampledImageToUNVOpSamplerImageAddressingModeNV\
OpRawAccessChainNVOpRayQueryGetIntersectionSpherePositionNVOpRayQueryGetIntersectionSphereRadiusNVOpRayQueryGetIntersectionLSSPositionsNVOpRayQueryGetIntersectionLSSRadiiNVOpRayQueryGetIntersectionLSSHitValueNV\
OpHitObjectGetSpherePositionNVOpHitObjectGetSphereRadiusNVOpHitObjectGetLSSPositionsNVOpHitObjectGetLSSRadiiNVOpHitObjectIsSphereHitNVOpHitObjectIsLSSHitNV\
OpRayQueryIsSphereHitNVOpRayQueryIsLSSHitNVOpSubgroupShuffleINTELOpSubgroupShuffleDownINTELOpSubgroupShuffleUpINTELOpSubgroupShuffleXorINTEL\
OpSubgroupBlockReadINTELOpSubgroupBlockWriteINTELOpSubgroupImageBlockReadINTELOpSubgroupImageBlockWriteINTELOpSubgroupImageMediaBlockReadINTELOpSubgroupImageMediaBlockWriteINTEL\
OpUCountLeadingZerosINTELOpUCountTrailingZerosINTELOpAbsISubINTELOpAbsUSubINTELOpIAddSatINTELOpUAddSatINTEL\
OpIAverageINTELOpUAverageINTELOpIAverageRoundedINTELOpUAverageRoundedINTELOpISubSatINTELOpUSubSatINTEL\
OpIMul32x16INTELOpUMul32x16INTELOpConstantFunctionPointerINTELOpFunctionPointerCallINTELOpAsmTargetINTELOpAsmINTEL\
OpAsmCallINTELOpAtomicFMinEXTOpAtomicFMaxEXTOpAssumeTrueKHROpExpectKHROpDecorateString\
OpMemberDecorateStringOpVmeImageINTELOpTypeVmeImageINTELOpTypeAvcImePayloadINTELOpTypeAvcRefPayloadINTELOpTypeAvcSicPayloadINTEL\
OpTypeAvcMcePayloadINTELOpTypeAvcMceResultINTELOpTypeAvcImeResultINTELOpTypeAvcImeResultSingleReferenceStreamoutINTELOpTypeAvcImeResultDualReferenceStreamoutINTELOpTypeAvcImeSingleReferenceStreaminINTEL\
OpTypeAvcImeDualReferenceStreaminINTELOpTypeAvcRefResultINTELOpTypeAvcSicResultINTELOpSubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTELOpSubgroupAvcMceSetInterBaseMultiReferencePenaltyINTELOpSubgroupAvcMceGetDefaultInterShapePenaltyINTEL\
OpSubgroupAvcMceSetInterShapePenaltyINTELOpSubgroupAvcMceGetDefaultInterDirectionPenaltyINTELOpSubgroupAvcMceSetInterDirectionPenaltyINTELOpSubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTELOpSubgroupAvcMceGetDefaultInterMotionVectorCostTableINTELOpSubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL\
OpSubgroupAvcMceGetDefaultMediumPenaltyCostTableINTELOpSubgroupAvcMceGetDefaultLowPenaltyCostTableINTELOpSubgroupAvcMceSetMotionVectorCostFunctionINTELOpSubgroupAvcMceGetDefaultIntraLumaModePenaltyINTELOpSubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTELOpSubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL\
OpSubgroupAvcMceSetAcOnlyHaarINTELOpSubgroupAvcMceSetSourceInterlacedFieldPolarityINTELOpSubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTELOpSubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTELOpSubgroupAvcMceConvertToImePayloadINTELOpSubgroupAvcMceConvertToImeResultINTEL\
OpSubgroupAvcMceConvertToRefPayloadINTELOpSubgroupAvcMceConvertToRefResultINTELOpSubgroupAvcMceConvertToSicPayloadINTELOpSubgroupAvcMceConvertToSicResultINTELOpSubgroupAvcMceGetMotionVectorsINTELOpSubgroupAvcMceGetInterDistortionsINTEL\
OpSubgroupAvcMceGetBestInterDistortionsINTELOpSubgroupAvcMceGetInterMajorShapeINTELOpSubgroupAvcMceGetInterMinorShapeINTELOpSubgroupAvcMceGetInterDirectionsINTELOpSubgroupAvcMceGetInterMotionVectorCountINTELOpSubgroupAvcMceGetInterReferenceIdsINTEL\
OpSubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTELOpSubgroupAvcImeInitializeINTELOpSubgroupAvcImeSetSingleReferenceINTELOpSubgroupAvcImeSetDualReferenceINTELOpSubgroupAvcImeRefWindowSizeINTELOpSubgroupAvcImeAdjustRefOffsetINTEL\
OpSubgroupAvcImeConvertToMcePayloadINTELOpSubgroupAvcImeSetMaxMotionVectorCountINTELOpSubgroupAvcImeSetUnidirectionalMixDisableINTELOpSubgroupAvcImeSetEarlySearchTerminationThresholdINTELOpSubgroupAvcImeSetWeightedSadINTELOpSubgroupAvcImeEvaluateWithSingleReferenceINTEL\
OpSubgroupAvcImeEvaluateWithDualReferenceINTELOpSubgroupAvcImeEvaluateWithSingleReferenceStreaminINTELOpSubgroupAvcImeEvaluateWithDualReferenceStreaminINTELOpSubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTELOpSubgroupAvcImeEvaluateWithDualReferenceStreamoutINTELOpSubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL\
OpSubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTELOpSubgroupAvcImeConvertToMceResultINTELOpSubgroupAvcImeGetSingleReferenceStreaminINTELOpSubgroupAvcImeGetDualReferenceStreaminINTELOpSubgroupAvcImeStripSingleReferenceStreamoutINTELOpSubgroupAvcImeStripDualReferenceStreamoutINTEL\
OpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTELOpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTELOpSubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTELOpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTELOpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTELOpSubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL\
OpSubgroupAvcImeGetBorderReachedINTELOpSubgroupAvcImeGetTruncatedSearchIndicationINTELOpSubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTELOpSubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTELOpSubgroupAvcImeGetWeightingPatternMinimumDistortionINTELOpSubgroupAvcFmeInitializeINTEL\
OpSubgroupAvcBmeInitializeINTELOpSubgroupAvcRefConvertToMcePayloadINTELOpSubgroupAvcRefSetBidirectionalMixDisableINTELOpSubgroupAvcRefSetBilinearFilterEnableINTELOpSubgroupAvcRefEvaluateWithSingleReferenceINTELOpSubgroupAvcRefEvaluateWithDualReferenceINTEL\
OpSubgroupAvcRefEvaluateWithMultiReferenceINTELOpSubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTELOpSubgroupAvcRefConvertToMceResultINTELOpSubgroupAvcSicInitializeINTELOpSubgroupAvcSicConfigureSkcINTELOpSubgroupAvcSicConfigureIpeLumaINTEL\
OpSubgroupAvcSicConfigureIpeLumaChromaINTELOpSubgroupAvcSicGetMotionVectorMaskINTELOpSubgroupAvcSicConvertToMcePayloadINTELOpSubgroupAvcSicSetIntraLumaShapePenaltyINTELOpSubgroupAvcSicSetIntraLumaModeCostFunctionINTELOpSubgroupAvcSicSetIntraChromaModeCostFunctionINTEL\
OpSubgroupAvcSicSetBilinearFilterEnableINTELOpSubgroupAvcSicSetSkcForwardTransformEnableINTELOpSubgroupAvcSicSetBlockBasedRawSkipSadINTELOpSubgroupAvcSicEvaluateIpeINTELOpSubgroupAvcSicEvaluateWithSingleReferenceINTELOpSubgroupAvcSicEvaluateWithDualReferenceINTEL\
OpSubgroupAvcSicEvaluateWithMultiReferenceINTELOpSubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTELOpSubgroupAvcSicConvertToMceResultINTELOpSubgroupAvcSicGetIpeLumaShapeINTELOpSubgroupAvcSicGetBestIpeLumaDistortionINTELOpSubgroupAvcSicGetBestIpeChromaDistortionINTEL\
OpSubgroupAvcSicGetPackedIpeLumaModesINTELOpSubgroupAvcSicGetIpeChromaModeINTELOpSubgroupAvcSicGetPackedSkcLumaCountThresholdINTELOpSubgroupAvcSicGetPackedSkcLumaSumThresholdINTELOpSubgroupAvcSicGetInterRawSadsINTELOpVariableLengthArrayINTEL\
OpSaveMemoryINTELOpRestoreMemoryINTELOpArbitraryFloatSinCosPiALTERAOpArbitraryFloatCastALTERAOpArbitraryFloatCastFromIntALTERAOpArbitraryFloatCastToIntALTERA\
OpArbitraryFloatAddALTERAOpArbitraryFloatSubALTERAOpArbitraryFloatMulALTERAOpArbitraryFloatDivALTERAOpArbitraryFloatGTALTERAOpArbitraryFloatGEALTERA\
OpArbitraryFloatLTALTERAOpArbitraryFloatLEALTERAOpArbitraryFloatEQALTERAOpArbitraryFloatRecipALTERAOpArbitraryFloatRSqrtALTERAOpArbitraryFloatCbrtALTERA\
OpArbitraryFloatHypotALTERAOpArbitraryFloatSqrtALTERAOpArbitraryFloatLogINTELOpArbitraryFloatLog2INTELOpArbitraryFloatLog10INTELOpArbitraryFloatLog1pINTEL\
OpArbitraryFloatExpINTELOpArbitraryFloatExp2INTELOpArbitraryFloatExp10INTELOpArbitraryFloatExpm1INTELOpArbitraryFloatSinINTELOpArbitraryFloatCosINTEL\
OpArbitraryFloatSinCosINTELOpArbitraryFloatSinPiINTELOpArbitraryFloatCosPiINTELOpArbitraryFloatASinINTELOpArbitraryFloatASinPiINTELOpArbitraryFloatACosINTEL\
OpArbitraryFloatACosPiINTELOpArbitraryFloatATanINTELOpArbitraryFloatATanPiINTELOpArbitraryFloatATan2INTELOpArbitraryFloatPowINTELOpArbitraryFloatPowRINTEL\
OpArbitraryFloatPowNINTELOpLoopControlINTELOpAliasDomainDeclINTELOpAliasScopeDeclINTELOpAliasScopeListDeclINTELOpFixedSqrtALTERA\
OpFixedRecipALTERAOpFixedRsqrtALTERAOpFixedSinALTERAOpFixedCosALTERAOpFixedSinCosALTERAOpFixedSinPiALTERA\
OpFixedCosPiALTERAOpFixedSinCosPiALTERAOpFixedLogALTERAOpFixedExpALTERAOpPtrCastToCrossWorkgroupALTERAOpCrossWorkgroupCastToPtrALTERA\
OpReadPipeBlockingALTERAOpWritePipeBlockingALTERAOpFPGARegALTERAOpRayQueryGetRayTMinKHROpRayQueryGetRayFlagsKHROpRayQueryGetIntersectionTKHR\
OpRayQueryGetIntersectionInstanceCustomIndexKHROpRayQueryGetIntersectionInstanceIdKHROpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHROpRayQueryGetIntersectionGeometryIndexKHROpRayQueryGetIntersectionPrimitiveIndexKHROpRayQueryGetIntersectionBarycentricsKHR\
OpRayQueryGetIntersectionFrontFaceKHROpRayQueryGetIntersectionCandidateAABBOpaqueKHROpRayQueryGetIntersectionObjectRayDirectionKHROpRayQueryGetIntersectionObjectRayOriginKHROpRayQueryGetWorldRayDirectionKHROpRayQueryGetWorldRayOriginKHR\
OpRayQueryGetIntersectionObjectToWorldKHROpRayQueryGetIntersectionWorldToObjectKHROpAtomicFAddEXTOpTypeBufferSurfaceINTELOpTypeStructContinuedINTELOpConstantCompositeContinuedINTEL\
OpSpecConstantCompositeContinuedINTELOpCompositeConstructContinuedINTELOpConvertFToBF16INTELOpConvertBF16ToFINTELOpControlBarrierArriveINTELOpControlBarrierWaitINTEL\
OpArithmeticFenceEXTOpTaskSequenceCreateALTERAOpTaskSequenceAsyncALTERAOpTaskSequenceGetALTERAOpTaskSequenceReleaseALTERAOpTypeTaskSequenceALTERA\
OpSubgroupBlockPrefetchINTELOpSubgroup2DBlockLoadINTELOpSubgroup2DBlockLoadTransformINTELOpSubgroup2DBlockLoadTransposeINTELOpSubgroup2DBlockPrefetchINTELOpSubgroup2DBlockStoreINTEL\
OpSubgroupMatrixMultiplyAccumulateINTELOpBitwiseFunctionINTELOpUntypedVariableLengthArrayINTELOpConditionalExtensionINTELOpConditionalEntryPointINTELOpConditionalCapabilityINTEL\
OpSpecConstantTargetINTELOpSpecConstantArchitectureINTELOpSpecConstantCapabilitiesINTELOpConditionalCopyObjectINTELOpGroupIMulKHROpGroupFMulKHR\
OpGroupBitwiseAndKHROpGroupBitwiseOrKHROpGroupBitwiseXorKHROpGroupLogicalAndKHROpGroupLogicalOrKHROpGroupLogicalXorKHR\
OpRoundFToTF32INTELOpMaskedGatherINTELOpMaskedScatterINTELOpConvertHandleToImageINTELOpConvertHandleToSamplerINTELOpConvertHandleToSampledImageINTEL\
OpFDot2MixAcc32VALVEOpFDot2MixAcc16VALVEOpFDot4MixAcc32VALVERoundRoundEvenTrunc\
FAbsSAbsFSignSSignFloorCeil\
FractRadiansDegreesSinCosTan\
AsinAcosAtanSinhCoshTanh\
AsinhAcoshAtanhAtan2PowExp\
LogExp2Log2SqrtInverseSqrtDeterminant\
MatrixInverseModfModfStructFMinUMinSMin\
FMaxUMaxSMaxFClampUClampSClamp\
FMixIMixStepSmoothStepFmaFrexp\
FrexpStructLdexpPackSnorm4x8PackUnorm4x8PackSnorm2x16PackUnorm2x16\
PackHalf2x16PackDouble2x32UnpackSnorm2x16UnpackUnorm2x16UnpackHalf2x16UnpackSnorm4x8\
UnpackUnorm4x8UnpackDouble2x32LengthDistanceCrossNormalize\
FaceForwardReflectRefractFindILsbFindSMsbFindUMsb\
InterpolateAtCentroidInterpolateAtSampleInterpolateAtOffsetNMinNMaxNClamp\
acosacoshacospiasinasinhasinpi\
atanatan2atanhatanpiatan2picbrt\
ceilcopysigncoscoshcospierfc\
erfexpexp2exp10expm1fabs\
fdimfloorfmafmaxfminfmod\
fractfrexphypotilogbldexplgamma\
lgamma_rloglog2log10log1plogb\
madmaxmagminmagmodfnannextafter\
powpownpowrremainderremquorint\
rootnroundrsqrtsinsincossinh\
sinpisqrttantanhtanpitgamma\
trunchalf_coshalf_dividehalf_exphalf_exp2half_exp10\
half_loghalf_log2half_log10half_powrhalf_reciphalf_rsqrt\
half_sinhalf_sqrthalf_tannative_cosnative_dividenative_exp\
native_exp2native_exp10native_lognative_log2native_log10native_powr\
native_recipnative_rsqrtnative_sinnative_sqrtnative_tanfclamp\
degreesfmax_commonfmin_commonmixradiansstep\
smoothstepsigncrossdistancelengthnormalize\
fast_distancefast_lengthfast_normalizes_abss_abs_diffs_add_sat\
u_add_sats_haddu_hadds_rhaddu_rhadds_clamp\
u_clampclzctzs_mad_hiu_mad_sats_mad_sat\
s_maxu_maxs_minu_mins_mul_hirotate\
s_sub_satu_sub_satu_upsamples_upsamplepopcounts_mad24\
u_mad24s_mul24u_mul24vloadnvstorenvload_half\
vload_halfnvstore_halfvstore_half_rvstore_halfnvstore_halfn_rvloada_halfn\
vstorea_halfnvstorea_halfn_rshuffleshuffle2printfprefetch\
bitselectselectu_absu_abs_diffu_mul_hiu_mad_hi\
FlagIsProtectedFlagIsPrivateFlagIsPublicFlagIsLocalFlagIsDefinitionFlagFwdDecl\
FlagArtificialFlagExplicitFlagPrototypedFlagObjectPointerFlagStaticMemberFlagIndirectVariable\
FlagLValueReferenceFlagRValueReferenceFlagIsOptimizedUnspecifiedAddressBoolean\
SignedSignedCharUnsignedUnsignedCharClassStructure\
UnionConstTypeVolatileTypeRestrictTypeDerefPlus\
MinusPlusUconstBitPieceSwapXderefStackValue\
ConstuDebugInfoNoneDebugCompilationUnitDebugTypeBasicDebugTypePointerDebugTypeQualifier\
DebugTypeArrayDebugTypeVectorDebugTypedefDebugTypeFunctionDebugTypeEnumDebugTypeComposite\
DebugTypeMemberDebugTypeInheritanceDebugTypePtrToMemberDebugTypeTemplateDebugTypeTemplateParameterDebugTypeTemplateTemplateParameter\
DebugTypeTemplateParameterPackDebugGlobalVariableDebugFunctionDeclarationDebugFunctionDebugLexicalBlockDebugLexicalBlockDiscriminator\
DebugScopeDebugNoScopeDebugInlinedAtDebugLocalVariableDebugInlinedVariableDebugDeclare\
DebugValueDebugOperationDebugExpressionDebugMacroDefDebugMacroUndefFlagIsEnumClass\
FlagTypePassByValueFlagTypePassByReferenceAtomicTypeImportedModuleImportedDeclarationDebugImportedEntity\
DebugSourceDebugModuleINTELFlagUnknownPhysicalLayoutIdentifierPossibleDuplicatesDebugFunctionDefinitionDebugSourceContinued\
DebugLineDebugNoLineDebugBuildIdentifierDebugStoragePathDebugEntryPointDebugTypeMatrix\
DebugTypeVectorIdEXTDebugTypeCooperativeMatrixKHRDebugPrintfDebugBreakMayUsePrintfArgumentInfo\
ArgumentStorageBufferArgumentUniformArgumentPodStorageBufferArgumentPodUniformArgumentPodPushConstantArgumentSampledImage\
ArgumentStorageImageArgumentSamplerArgumentWorkgroupSpecConstantWorkgroupSizeSpecConstantGlobalOffsetSpecConstantWorkDim\
PushConstantGlobalOffsetPushConstantEnqueuedLocalSizePushConstantGlobalSizePushConstantRegionOffsetPushConstantNumWorkgroupsPushConstantRegionGroupOffset\
ConstantDataStorageBufferConstantDataUniformPropertyRequiredWorkgroupSizeSpecConstantSubgroupMaxSizeArgumentPointerPushConstantArgumentPointerUniform\
ProgramScopeVariablesStorageBufferProgramScopeVariablePointerRelocationImageArgumentInfoChannelOrderPushConstantImageArgumentInfoChannelDataTypePushConstantImageArgumentInfoChannelOrderUniformImageArgumentInfoChannelDataTypeUniform\
ArgumentStorageTexelBufferArgumentUniformTexelBufferConstantDataPointerPushConstantProgramScopeVariablePointerPushConstantPrintfInfoPrintfBufferStorageBuffer\
PrintfBufferPointerPushConstantNormalizedSamplerMaskPushConstantWorkgroupVariableSizeConfigurationStartCounterStopCounter\
PushConstantsSpecializationMapEntryDescriptorSetBufferDescriptorSetImageDescriptorSetSamplerCubeFaceIndexAMD\
CubeFaceCoordAMDTimeAMDSwizzleInvocationsAMDSwizzleInvocationsMaskedAMDWriteInvocationAMDMbcntAMD\
InterpolateAtVertexAMDFMin3AMDUMin3AMDSMin3AMDFMax3AMDUMax3AMD\
SMax3AMDFMid3AMDUMid3AMDSMid3AMDMIN_SADMIN_SAD_COST\
RAW_SADARGMAXAVG_POOL2DCONV2DCONV3DDEPTHWISE_CONV2D\
FFT2DMATMULMAX_POOL2DRFFT2DTRANSPOSE_CONV2DCLAMP\
ERFSIGMOIDTANHADDARITHMETIC_RIGHT_SHIFTBITWISE_AND\
BITWISE_ORBITWISE_XORINTDIVLOGICAL_ANDLOGICAL_LEFT_SHIFTLOGICAL_RIGHT_SHIFT\
LOGICAL_ORLOGICAL_XORMAXIMUMMINIMUMMULPOW\
SUBTABLEABSBITWISE_NOTCEILCLZ\
COSEXPFLOORLOGLOGICAL_NOTNEGATE\
RECIPROCALRSQRTSINSELECTEQUALGREATER\
GREATER_EQUALREDUCE_ALLREDUCE_ANYREDUCE_MAXREDUCE_MINREDUCE_PRODUCT\
REDUCE_SUMCONCATPADRESHAPEREVERSESLICE\
TILETRANSPOSEGATHERSCATTERRESIZECAST\
RESCALE";

pub static SLOTS: &[Slot] = &[
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdScope), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::LiteralInteger), one(K::LiteralInteger), one(K::NamedMaximumNumberOfRegisters), one(K::BuiltIn), one(K::FunctionParameterAttribute), one(K::FPRoundingMode),
    one(K::FPFastMathMode), one(K::LiteralString), one(K::LinkageType), one(K::LiteralInteger), one(K::FPRoundingMode), one(K::LiteralInteger),
    one(K::FPDenormMode), one(K::LiteralString), one(K::LiteralString), many(K::LiteralInteger), one(K::LiteralInteger), one(K::FPOperationMode),
    one(K::LiteralFloat), one(K::AccessQualifier), one(K::HostAccessQualifier), one(K::LiteralString), one(K::InitializationModeQualifier), one(K::LiteralInteger),
    one(K::LoadCacheControl), one(K::LiteralInteger), one(K::StoreCacheControl), one(K::IdResultType), one(K::IdResult), one(K::SourceLanguage),
    one(K::LiteralInteger), optional(K::IdRef), optional(K::LiteralString), one(K::IdRef), one(K::LiteralString), one(K::IdRef),
    one(K::LiteralInteger), one(K::LiteralString), one(K::IdResult), one(K::LiteralString), one(K::IdRef), one(K::LiteralInteger),
    one(K::LiteralInteger), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::LiteralExtInstInteger), many(K::IdRef),
    one(K::AddressingModel), one(K::MemoryModel), one(K::ExecutionModel), one(K::IdRef), one(K::LiteralString), many(K::IdRef),
    one(K::IdRef), one(K::ExecutionMode), one(K::Capability), one(K::IdResult), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::IdResult), one(K::LiteralInteger), optional(K::FPEncoding), one(K::IdResult), one(K::IdRef), one(K::LiteralInteger),
    one(K::IdResult), one(K::IdRef), one(K::Dim), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::LiteralInteger), one(K::ImageFormat), optional(K::AccessQualifier), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::IdResult), many(K::IdRef), one(K::IdResult), one(K::StorageClass), one(K::IdRef), one(K::IdResult),
    one(K::IdRef), many(K::IdRef), one(K::IdResult), one(K::AccessQualifier), one(K::IdRef), one(K::StorageClass),
    one(K::IdResultType), one(K::IdResult), one(K::LiteralContextDependentNumber), one(K::IdResultType), one(K::IdResult), many(K::IdRef),
    one(K::IdResultType), one(K::IdResult), one(K::SamplerAddressingMode), one(K::LiteralInteger), one(K::SamplerFilterMode), one(K::IdResultType),
    one(K::IdResult), one(K::LiteralSpecConstantOpInteger), one(K::IdResultType), one(K::IdResult), one(K::FunctionControl), one(K::IdRef),
    one(K::IdResultType), one(K::IdResult), one(K::IdRef), many(K::IdRef), one(K::IdResultType), one(K::IdResult),
    one(K::StorageClass), optional(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef), optional(K::MemoryAccess), one(K::IdRef),
    one(K::IdRef), optional(K::MemoryAccess), one(K::IdRef), one(K::IdRef), optional(K::MemoryAccess), optional(K::MemoryAccess),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::MemoryAccess), optional(K::MemoryAccess), one(K::IdResultType),
    one(K::IdResult), one(K::IdRef), one(K::IdRef), many(K::IdRef), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), one(K::LiteralInteger), one(K::IdRef), one(K::Decoration), one(K::IdRef), one(K::LiteralInteger),
    one(K::Decoration), one(K::IdRef), many(K::PairIdRefLiteralInteger), one(K::IdResultType), one(K::IdResult), one(K::IdRef),
    one(K::IdRef), many(K::LiteralInteger), one(K::IdResultType), one(K::IdResult), one(K::IdRef), many(K::LiteralInteger),
    one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef), optional(K::ImageOperands), one(K::IdResultType),
    one(K::IdResult), one(K::IdRef), one(K::IdRef), one(K::ImageOperands), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::ImageOperands), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::ImageOperands), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), one(K::StorageClass), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdScope), one(K::IdScope), one(K::IdMemorySemantics), one(K::IdResultType),
    one(K::IdResult), one(K::IdRef), one(K::IdScope), one(K::IdMemorySemantics), one(K::IdRef), one(K::IdScope),
    one(K::IdMemorySemantics), one(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdScope),
    one(K::IdMemorySemantics), one(K::IdMemorySemantics), one(K::IdRef), one(K::IdRef), one(K::IdResultType), one(K::IdResult),
    many(K::PairIdRefIdRef), one(K::IdRef), one(K::IdRef), one(K::LoopControl), one(K::IdRef), one(K::SelectionControl),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), many(K::LiteralInteger), one(K::IdRef), one(K::IdRef),
    many(K::PairLiteralIntegerIdRef), one(K::IdResultType), one(K::IdResult), one(K::IdScope), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdScope),
    one(K::GroupOperation), one(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), many(K::IdRef), one(K::IdResultType),
    one(K::IdResult), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdResultType), one(K::IdResult),
    one(K::IdScope), one(K::GroupOperation), one(K::IdRef), optional(K::IdRef), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), optional(K::IdRef), one(K::IdResultType), one(K::IdResult), optional(K::IdRef), one(K::IdResult),
    one(K::IdRef), optional(K::IdRef), optional(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef),
    one(K::IdRef), optional(K::TensorOperands), one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::TensorOperands),
    one(K::IdResult), one(K::LiteralInteger), many(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::StorageClass),
    optional(K::IdRef), optional(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), many(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), optional(K::IdRef), optional(K::IdRef), optional(K::IdRef),
    one(K::IdResultType), one(K::IdResult), one(K::IdScope), one(K::IdRef), one(K::IdRef), optional(K::IdRef),
    one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::MemoryAccess), optional(K::MemoryAccess), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), one(K::IdRef), optional(K::PackedVectorFormat), one(K::IdResultType), one(K::IdResult), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), optional(K::PackedVectorFormat), one(K::IdResult), one(K::IdRef), one(K::IdScope),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef),
    one(K::IdRef), optional(K::IdRef), optional(K::MemoryAccess), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    optional(K::IdRef), optional(K::MemoryAccess), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), optional(K::CooperativeMatrixOperands), one(K::IdResultType), one(K::IdResult), many(K::LiteralInteger), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), optional(K::ImageOperands), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), optional(K::IdRef), optional(K::CooperativeMatrixOperands), one(K::IdResultType), one(K::IdResult), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::IdRef),
    optional(K::CooperativeMatrixOperands), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef), optional(K::MemoryAccess),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    optional(K::IdRef), optional(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::IdRef), optional(K::IdRef), one(K::IdResultType),
    one(K::IdResult), one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::MemoryAccess), one(K::IdResultType),
    one(K::IdResult), one(K::IdRef), one(K::CooperativeMatrixReduce), one(K::IdRef), one(K::IdResultType), one(K::IdResult),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::MemoryAccess), one(K::TensorAddressingOperands), one(K::IdResultType),
    one(K::IdResult), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), optional(K::RawAccessChainOperands),
    one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef), one(K::LiteralString), one(K::LiteralString),
    one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::LiteralInteger),
    one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::IdResultType), one(K::IdResult), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    optional(K::MatrixMultiplyAccumulateOperands), one(K::IdRef), one(K::ExecutionModel), one(K::IdRef), one(K::LiteralString), many(K::IdRef),
    one(K::IdRef), one(K::Capability), one(K::IdResultType), one(K::IdResult), one(K::LiteralInteger), many(K::LiteralInteger),
    one(K::IdResultType), one(K::IdResult), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::IdResultType), one(K::IdResult), many(K::Capability), one(K::IdResultType), one(K::IdResult), one(K::IdRef),
    one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::FPRoundingMode), one(K::IdRef), one(K::IdRef), one(K::DebugBaseTypeAttributeEncoding), one(K::IdRef), one(K::StorageClass),
    one(K::DebugInfoFlags), one(K::IdRef), one(K::DebugTypeQualifier), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::DebugInfoFlags), many(K::PairIdRefIdRef),
    one(K::IdRef), one(K::DebugCompositeType), one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef),
    one(K::IdRef), one(K::DebugInfoFlags), many(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::DebugInfoFlags),
    optional(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::DebugInfoFlags),
    one(K::IdRef), one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), many(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::IdRef),
    one(K::DebugInfoFlags), one(K::LiteralInteger), one(K::IdRef), optional(K::IdRef), one(K::IdRef), one(K::LiteralInteger),
    one(K::LiteralInteger), one(K::IdRef), optional(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), optional(K::LiteralInteger), one(K::DebugOperation), many(K::LiteralInteger),
    one(K::IdRef), one(K::LiteralInteger), one(K::IdRef), optional(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::IdRef), one(K::SourceLanguage), one(K::IdRef), one(K::IdRef), one(K::OpenClDebugBaseTypeAttributeEncoding), one(K::IdRef),
    one(K::StorageClass), one(K::OpenClDebugInfoFlags), one(K::IdRef), one(K::OpenClDebugTypeQualifier), one(K::OpenClDebugInfoFlags), one(K::IdRef),
    many(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger),
    one(K::IdRef), one(K::IdRef), one(K::OpenClDebugInfoFlags), many(K::PairIdRefIdRef), one(K::IdRef), one(K::OpenClDebugCompositeType),
    one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::OpenClDebugInfoFlags), many(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::LiteralInteger),
    one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::OpenClDebugInfoFlags), optional(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::OpenClDebugInfoFlags), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::IdRef),
    one(K::OpenClDebugInfoFlags), one(K::LiteralInteger), one(K::IdRef), optional(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::OpenClDebugInfoFlags), optional(K::LiteralInteger),
    one(K::OpenClDebugOperation), many(K::LiteralInteger), one(K::IdRef), one(K::OpenClDebugImportedEntity), one(K::IdRef), one(K::IdRef),
    one(K::LiteralInteger), one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::LiteralInteger), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::LiteralInteger), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), many(K::PairIdRefIdRef), one(K::IdRef), optional(K::IdRef), optional(K::IdRef), optional(K::IdRef),
    optional(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef), one(K::IdRef),
    one(K::IdRef)
];

pub static CAPABILITIES: &[C] = &[
    C::Shader, C::ImageGatherExtended, C::MinLod, C::VulkanMemoryModel, C::FloatControls2, C::FPFastMathModeINTEL,
    C::FPGALoopControlsALTERA, C::OptNoneEXT, C::AtomicStorage, C::MemoryAccessAliasingINTEL, C::Kernel, C::RayQueryKHR,
    C::RayTracingKHR, C::RayTraversalPrimitiveCullingKHR, C::RayTracingOpacityMicromapEXT, C::FragmentShadingRateKHR, C::RawAccessChainsNV, C::Tessellation,
    C::Geometry, C::MeshShadingNV, C::RayTracingNV, C::RayTracingKHR, C::MeshShadingEXT, C::Addresses,
    C::PhysicalStorageBufferAddresses, C::TransformFeedback, C::Geometry, C::Tessellation, C::Geometry, C::Tessellation,
    C::MeshShadingNV, C::MeshShadingEXT, C::Geometry, C::MeshShadingNV, C::MeshShadingEXT, C::SubgroupDispatch,
    C::TileImageColorReadAccessEXT, C::TileImageDepthReadAccessEXT, C::TileImageStencilReadAccessEXT, C::SampleMaskPostDepthCoverage, C::DenormPreserve, C::DenormFlushToZero,
    C::SignedZeroInfNanPreserve, C::RoundingModeRTE, C::RoundingModeRTZ, C::TileShadingQCOM, C::StencilExportEXT, C::ShaderEnqueueAMDX,
    C::QuadControlKHR, C::PoisonFreezeKHR, C::ComputeDerivativeGroupQuadsKHR, C::ComputeDerivativeGroupLinearKHR, C::FragmentShaderPixelInterlockEXT, C::FragmentShaderSampleInterlockEXT,
    C::FragmentShaderShadingRateInterlockEXT, C::Shader64BitIndexingEXT, C::VectorComputeINTEL, C::RoundToInfinityINTEL, C::KernelAttributesINTEL, C::FPGAKernelAttributesINTEL,
    C::FPGAKernelAttributesv2INTEL, C::RegisterLimitsINTEL, C::Shader, C::VectorComputeINTEL, C::GenericPointer, C::ShaderInvocationReorderNV,
    C::ShaderInvocationReorderEXT, C::FunctionPointersINTEL, C::USMStorageClassesALTERA, C::Sampled1D, C::SampledRect, C::SampledBuffer,
    C::InputAttachment, C::StorageImageExtendedFormats, C::Int64ImageEXT, C::FunctionFloatControlINTEL, C::ArbitraryPrecisionFixedPointALTERA, C::Linkage,
    C::GlobalVariableHostAccessINTEL, C::RuntimeAlignedAttributeALTERA, C::Shader, C::Kernel, C::Matrix, C::SampleRateShading,
    C::Shader, C::UniformDecoration, C::GeometryStreams, C::Kernel, C::FloatControls2, C::Float8EXT,
    C::DescriptorHeapEXT, C::ConstantDataKHR, C::SampleMaskOverrideCoverageNV, C::GeometryShaderPassthroughNV, C::ShaderViewportMaskNV, C::ShaderStereoViewNV,
    C::FragmentBarycentricKHR, C::ShaderNonUniform, C::PushConstantBanksNV, C::BindlessTextureNV, C::IndirectReferencesINTEL, C::AsmINTEL,
    C::FPGAMemoryAttributesALTERA, C::FPGAMemoryAccessesALTERA, C::FPGAClusterAttributesALTERA, C::LoopFuseALTERA, C::FPGADSPControlALTERA, C::FPGAInvocationPipeliningAttributesALTERA,
    C::FPGABufferLocationALTERA, C::IOPipesALTERA, C::FPGAClusterAttributesV2ALTERA, C::FPMaxErrorINTEL, C::FPGALatencyControlALTERA, C::FPGAArgumentInterfacesALTERA,
    C::GlobalVariableFPGADecorationsALTERA, C::SpecConditionalINTEL, C::CacheControlsINTEL, C::ClipDistance, C::CullDistance, C::Geometry,
    C::Tessellation, C::RayTracingNV, C::RayTracingKHR, C::MeshShadingNV, C::MeshShadingEXT, C::Geometry,
    C::ShaderLayer, C::ShaderViewportIndexLayerEXT, C::MeshShadingNV, C::MeshShadingEXT, C::MultiViewport, C::ShaderViewportIndex,
    C::ShaderViewportIndexLayerEXT, C::MeshShadingNV, C::MeshShadingEXT, C::Kernel, C::GroupNonUniform, C::SubgroupBallotKHR,
    C::CoreBuiltinsARM, C::SubgroupBallotKHR, C::GroupNonUniformBallot, C::DrawParameters, C::DrawParameters, C::MeshShadingNV,
    C::MeshShadingEXT, C::DeviceGroup, C::MultiView, C::ShaderViewportMaskNV, C::MeshShadingNV, C::PerViewAttributesNV,
    C::MeshShadingNV, C::FragmentFullyCoveredEXT, C::FragmentDensityEXT, C::RayTracingMotionBlurNV, C::RayTracingPositionFetchKHR, C::RayTracingDisplacementMicromapNV,
    C::RayTracingSpheresGeometryNV, C::RayTracingLinearSweptSpheresGeometryNV, C::ShaderSMBuiltinsNV, C::RayTracingClusterAccelerationStructureNV, C::RayCullMaskKHR, C::Kernel,
    C::GroupNonUniformArithmetic, C::GroupNonUniformBallot, C::GroupNonUniformClustered, C::GroupNonUniformPartitionedEXT, C::Int64, C::ImageBasic,
    C::SampledCubeArray, C::DeviceEnqueue, C::Pipes, C::Float8EXT, C::CooperativeMatrixKHR, C::WorkgroupMemoryExplicitLayoutKHR,
    C::StorageBuffer16BitAccess, C::VariablePointersStorageBuffer, C::StorageBuffer8BitAccess, C::Int4TypeINTEL, C::CooperativeMatrixKHR, C::BFloat16TypeKHR,
    C::BFloat16TypeKHR, C::CooperativeMatrixKHR, C::UntypedPointersKHR, C::ImageBuffer, C::InputAttachment, C::ShaderNonUniform,
    C::SampledBuffer, C::ShaderNonUniform, C::ImageBuffer, C::ShaderNonUniform, C::CooperativeMatrixBlockLoadsNV, C::VectorAnyINTEL,
    C::Int8, C::Subgroup2DBlockIOINTEL, C::VariableLengthArrayINTEL, C::UntypedPointersKHR, C::Float16, C::CooperativeMatrixLayoutsARM,
    C::CooperativeMatrixTensorAddressingNV, C::CooperativeMatrixDecodeVectorNV, C::Float6EXT, C::Float4EXT, C::Float8UnsignedE8M0EXT, C::MXInt8EXT,
    C::TensorsARM, C::LiteralSampler, C::Addresses, C::UntypedPointersKHR, C::Addresses, C::VariablePointers,
    C::VariablePointersStorageBuffer, C::PhysicalStorageBufferAddresses, C::Kernel, C::ImageQuery, C::Shader, C::BitInstructions,
    C::DerivativeControl, C::Groups, C::SparseResidency, C::PipeStorage, C::NamedBarrier, C::GroupNonUniformVote,
    C::GroupNonUniformShuffle, C::GroupNonUniformShuffleRelative, C::GroupNonUniformArithmetic, C::GroupNonUniformClustered, C::GroupNonUniformPartitionedEXT, C::GroupNonUniformQuad,
    C::GraphARM, C::BitcastExtractEXT, C::FMAKHR, C::SubgroupVoteKHR, C::GroupNonUniformRotateKHR, C::RayTracingKHR,
    C::RayQueryKHR, C::DotProduct, C::ReplicatedCompositesEXT, C::TextureSampleWeightedQCOM, C::TextureBoxFilterQCOM, C::TextureBlockMatchQCOM,
    C::CooperativeMatrixConversionQCOM, C::TextureBlockMatch2QCOM, C::FragmentMaskAMD, C::ShaderClockKHR, C::AbortKHR, C::ShaderInvocationReorderNV,
    C::RayTracingMotionBlurNV, C::ImageFootprintNV, C::CooperativeVectorNV, C::LongVectorEXT, C::CooperativeVectorTrainingNV, C::CooperativeMatrixConversionsNV,
    C::DisplacementMicromapNV, C::ShaderInvocationReorderEXT, C::RayTracingMotionBlurNV, C::RayQueryPositionFetchKHR, C::RayTracingNV, C::RayTracingKHR,
    C::RayQueryKHR, C::DisplacementMicromapNV, C::CooperativeMatrixNV, C::FragmentShaderSampleInterlockEXT, C::FragmentShaderPixelInterlockEXT, C::FragmentShaderShadingRateInterlockEXT,
    C::CooperativeMatrixReductionsNV, C::CooperativeMatrixPerElementOperationsNV, C::TensorAddressingNV, C::DemoteToHelperInvocation, C::SubgroupShuffleINTEL, C::SubgroupBufferBlockIOINTEL,
    C::SubgroupImageBlockIOINTEL, C::SubgroupImageMediaBlockIOINTEL, C::IntegerFunctions2INTEL, C::AtomicFloat16MinMaxEXT, C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT,
    C::AtomicFloat16VectorNV, C::ExpectAssumeKHR, C::SubgroupAvcMotionEstimationINTEL, C::SubgroupAvcMotionEstimationINTEL, C::SubgroupAvcMotionEstimationIntraINTEL, C::SubgroupAvcMotionEstimationINTEL,
    C::SubgroupAvcMotionEstimationChromaINTEL, C::ArbitraryPrecisionFloatingPointALTERA, C::UnstructuredLoopControlsINTEL, C::BlockingPipesALTERA, C::FPGARegALTERA, C::AtomicFloat16AddEXT,
    C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT, C::AtomicFloat16VectorNV, C::LongCompositesINTEL, C::BFloat16ConversionINTEL, C::SplitBarrierINTEL,
    C::ArithmeticFenceEXT, C::TaskSequenceALTERA, C::SubgroupBufferPrefetchINTEL, C::Subgroup2DBlockTransformINTEL, C::Subgroup2DBlockTransposeINTEL, C::SubgroupMatrixMultiplyAccumulateINTEL,
    C::TernaryBitwiseFunctionINTEL, C::UntypedVariableLengthArrayINTEL, C::FunctionVariantsINTEL, C::GroupUniformArithmeticKHR, C::TensorFloat32RoundingINTEL, C::MaskedGatherScatterINTEL,
    C::BindlessImagesINTEL, C::DotProductFloat16AccFloat32VALVE, C::DotProductBFloat16AccVALVE, C::DotProductFloat16AccFloat16VALVE, C::DotProductBFloat16AccVALVE, C::DotProductFloat8AccFloat32VALVE,
    C::Float64, C::InterpolationFunction
];

pub static WORDS: &[&str] = &[
    "SPV_KHR_vulkan_memory_model", "MakeTexelAvailableKHR", "MakeTexelVisibleKHR", "NonPrivateTexelKHR", "VolatileTexelKHR", "AllowContractFastINTEL",
    "AllowReassocINTEL", "InitiationIntervalINTEL", "MaxConcurrencyINTEL", "DependencyArrayINTEL", "PipelineEnableINTEL", "LoopCoalesceINTEL",
    "MaxInterleavingINTEL", "SpeculatedIterationsINTEL", "NoFusionINTEL", "LoopCountINTEL", "MaxReinvocationDelayINTEL", "OptNoneINTEL",
    "None", "OutputMemoryKHR", "MakeAvailableKHR", "MakeVisibleKHR", "MakePointerAvailableKHR", "MakePointerVisibleKHR",
    "NonPrivatePointerKHR", "SPV_INTEL_memory_access_aliasing", "SkipBuiltinPrimitivesNV", "RayGenerationNV", "IntersectionNV", "AnyHitNV",
    "ClosestHitNV", "MissNV", "CallableNV", "SPV_EXT_physical_storage_buffer", "SPV_KHR_physical_storage_buffer", "PhysicalStorageBuffer64EXT",
    "VulkanKHR", "SPV_KHR_subgroup_uniform_control_flow", "SPV_KHR_post_depth_coverage", "SPV_KHR_float_controls", "SPV_AMD_shader_early_and_late_fragment_tests", "SPV_EXT_shader_stencil_export",
    "SPV_NV_mesh_shader", "SPV_EXT_mesh_shader", "OutputLinesNV", "OutputPrimitivesNV", "SPV_NV_compute_shader_derivatives", "SPV_KHR_compute_shader_derivatives",
    "DerivativeGroupQuadsNV", "DerivativeGroupLinearNV", "OutputTrianglesNV", "SPV_EXT_fragment_shader_interlock", "SPV_INTEL_kernel_attributes", "SPV_KHR_maximal_reconvergence",
    "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_variable_pointers", "SPV_NV_ray_tracing", "SPV_KHR_ray_tracing", "CallableDataNV", "IncomingCallableDataNV",
    "RayPayloadNV", "HitAttributeNV", "IncomingRayPayloadNV", "ShaderRecordBufferNV", "PhysicalStorageBufferEXT", "SPV_INTEL_function_pointers",
    "DeviceOnlyINTEL", "HostOnlyINTEL", "SPV_KHR_linkonce_odr", "RuntimeAlignedINTEL", "SPV_KHR_no_integer_wrap_decoration", "SPV_QCOM_image_processing",
    "SPV_QCOM_image_processing2", "SPV_AMD_shader_explicit_vertex_parameter", "SPV_NV_sample_mask_override_coverage", "SPV_NV_geometry_shader_passthrough", "SPV_NV_stereo_view_rendering", "PerPrimitiveNV",
    "SPV_NV_fragment_shader_barycentric", "SPV_KHR_fragment_shader_barycentric", "PerVertexNV", "SPV_EXT_descriptor_indexing", "NonUniformEXT", "RestrictPointerEXT",
    "AliasedPointerEXT", "SPV_GOOGLE_hlsl_functionality1", "HlslCounterBufferGOOGLE", "HlslSemanticGOOGLE", "SPV_GOOGLE_user_type", "RegisterINTEL",
    "MemoryINTEL", "NumbanksINTEL", "BankwidthINTEL", "MaxPrivateCopiesINTEL", "SinglepumpINTEL", "DoublepumpINTEL",
    "MaxReplicatesINTEL", "SimpleDualPortINTEL", "MergeINTEL", "BankBitsINTEL", "ForcePow2DepthINTEL", "StridesizeINTEL",
    "WordsizeINTEL", "TrueDualPortINTEL", "BurstCoalesceINTEL", "CacheSizeINTEL", "DontStaticallyCoalesceINTEL", "PrefetchINTEL",
    "StallEnableINTEL", "FuseLoopsInFunctionINTEL", "MathOpDSPModeINTEL", "BufferLocationINTEL", "IOPipeStorageINTEL", "StallFreeINTEL",
    "LatencyControlLabelINTEL", "LatencyControlConstraintINTEL", "ConduitKernelArgumentINTEL", "RegisterMapKernelArgumentINTEL", "MMHostInterfaceAddressWidthINTEL", "MMHostInterfaceDataWidthINTEL",
    "MMHostInterfaceLatencyINTEL", "MMHostInterfaceReadWriteModeINTEL", "MMHostInterfaceMaxBurstINTEL", "MMHostInterfaceWaitRequestINTEL", "StableKernelArgumentINTEL", "InitModeINTEL",
    "ImplementInRegisterMapINTEL", "SPV_KHR_shader_ballot", "SubgroupEqMaskKHR", "SubgroupGeMaskKHR", "SubgroupGtMaskKHR", "SubgroupLeMaskKHR",
    "SubgroupLtMaskKHR", "SPV_KHR_shader_draw_parameters", "SPV_KHR_shader_draw_parameters", "SPV_NV_mesh_shader", "SPV_EXT_mesh_shader", "SPV_KHR_fragment_shading_rate",
    "SPV_KHR_device_group", "SPV_KHR_multiview", "SPV_NV_viewport_array2", "SPV_NV_mesh_shader", "SPV_NVX_multiview_per_view_attributes", "SPV_NV_mesh_shader",
    "SPV_EXT_fragment_fully_covered", "BaryCoordNV", "BaryCoordNoPerspNV", "SPV_EXT_fragment_invocation_density", "SPV_NV_shading_rate", "FragmentSizeNV",
    "InvocationsPerPixelNV", "LaunchIdNV", "LaunchSizeNV", "WorldRayOriginNV", "WorldRayDirectionNV", "ObjectRayOriginNV",
    "ObjectRayDirectionNV", "RayTminNV", "RayTmaxNV", "InstanceCustomIndexNV", "ObjectToWorldNV", "WorldToObjectNV",
    "HitKindNV", "SPV_NV_ray_tracing_motion_blur", "IncomingRayFlagsNV", "SPV_NV_linear_swept_spheres", "SPV_NV_shader_sm_builtins", "SPV_NV_cluster_acceleration_structure",
    "SPV_KHR_ray_cull_mask", "QueueFamilyKHR", "PartitionedReduceNV", "PartitionedInclusiveScanNV", "PartitionedExclusiveScanNV", "SPV_AMD_shader_ballot",
    "SPV_ARM_core_builtins", "SPV_EXT_shader_tile_image", "SPV_ARM_tensors", "SPV_ARM_graph", "SPV_ARM_cooperative_matrix_layouts", "SPV_EXT_float8",
    "SPV_EXT_ocp_microscaling_types", "SPV_KHR_workgroup_memory_explicit_layout", "SPV_KHR_subgroup_vote", "SPV_KHR_16bit_storage", "StorageUniformBufferBlock16", "StorageUniform16",
    "SPV_KHR_shader_atomic_counter_ops", "SPV_KHR_8bit_storage", "SPV_KHR_ray_query", "SPV_KHR_untyped_pointers", "SPV_KHR_ray_query", "SPV_KHR_ray_tracing",
    "SPV_QCOM_tile_shading", "SPV_QCOM_cooperative_matrix_conversion", "SPV_AMD_gpu_shader_half_float_fetch", "SPV_AMD_texture_gather_bias_lod", "SPV_AMD_shader_fragment_mask", "SPV_AMD_shader_image_load_store_lod",
    "SPV_EXT_shader_image_int64", "SPV_KHR_shader_clock", "SPV_AMDX_shader_enqueue", "SPV_KHR_quad_control", "SPV_INTEL_int4", "SPV_KHR_bfloat16",
    "SPV_KHR_abort", "SPV_EXT_descriptor_heap", "SPV_KHR_constant_data", "SPV_KHR_poison_freeze", "SPV_EXT_shader_viewport_index_layer", "SPV_NV_viewport_array2",
    "ShaderViewportIndexLayerNV", "SPV_NV_shader_image_footprint", "FragmentBarycentricNV", "ComputeDerivativeGroupQuadsNV", "ShadingRateNV", "SPV_NV_shader_subgroup_partitioned",
    "SPV_EXT_shader_subgroup_partitioned", "GroupNonUniformPartitionedNV", "ShaderNonUniformEXT", "RuntimeDescriptorArrayEXT", "InputAttachmentArrayDynamicIndexingEXT", "UniformTexelBufferArrayDynamicIndexingEXT",
    "StorageTexelBufferArrayDynamicIndexingEXT", "UniformBufferArrayNonUniformIndexingEXT", "SampledImageArrayNonUniformIndexingEXT", "StorageBufferArrayNonUniformIndexingEXT", "StorageImageArrayNonUniformIndexingEXT", "InputAttachmentArrayNonUniformIndexingEXT",
    "UniformTexelBufferArrayNonUniformIndexingEXT", "StorageTexelBufferArrayNonUniformIndexingEXT", "SPV_KHR_ray_tracing_position_fetch", "VulkanMemoryModelKHR", "VulkanMemoryModelDeviceScopeKHR", "PhysicalStorageBufferAddressesEXT",
    "ComputeDerivativeGroupLinearNV", "SPV_NV_cooperative_matrix", "SPV_EXT_demote_to_helper_invocation", "DemoteToHelperInvocationEXT", "SPV_NV_displacement_micromap", "SPV_EXT_opacity_micromap",
    "SPV_NV_shader_invocation_reorder", "SPV_EXT_shader_invocation_reorder", "SPV_NV_bindless_texture", "SPV_NV_cooperative_vector", "SPV_NV_shader_atomic_fp16_vector", "SPV_NV_raw_access_chains",
    "SPV_NV_push_constant_bank", "SPV_EXT_long_vector", "SPV_EXT_shader_64bit_indexing", "SPV_NV_cooperative_matrix2", "SPV_NV_tensor_addressing", "SPV_NV_cooperative_matrix_decode_vector",
    "SPV_INTEL_subgroups", "SPV_INTEL_media_block_io", "SPV_INTEL_float_controls2", "SPV_INTEL_shader_integer_functions2", "SPV_INTEL_inline_assembly", "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_vector_compute", "SPV_KHR_expect_assume", "SPV_INTEL_device_side_avc_motion_estimation", "SPV_INTEL_variable_length_array", "SPV_ALTERA_fpga_memory_attributes", "SPV_INTEL_fpga_memory_attributes",
    "FPGAMemoryAttributesINTEL", "SPV_INTEL_fp_fast_math_mode", "SPV_ALTERA_arbitrary_precision_integers", "SPV_INTEL_arbitrary_precision_integers", "ArbitraryPrecisionIntegersINTEL", "SPV_ALTERA_arbitrary_precision_floating_point",
    "SPV_INTEL_arbitrary_precision_floating_point", "ArbitraryPrecisionFloatingPointINTEL", "SPV_INTEL_unstructured_loop_controls", "SPV_ALTERA_fpga_loop_controls", "SPV_INTEL_fpga_loop_controls", "FPGALoopControlsINTEL",
    "SPV_ALTERA_fpga_memory_accesses", "SPV_INTEL_fpga_memory_accesses", "FPGAMemoryAccessesINTEL", "SPV_ALTERA_fpga_cluster_attributes", "SPV_INTEL_fpga_cluster_attributes", "FPGAClusterAttributesINTEL",
    "SPV_ALTERA_loop_fuse", "SPV_INTEL_loop_fuse", "LoopFuseINTEL", "SPV_ALTERA_fpga_dsp_control", "SPV_INTEL_fpga_dsp_control", "FPGADSPControlINTEL",
    "SPV_ALTERA_fpga_invocation_pipelining_attributes", "SPV_INTEL_fpga_invocation_pipelining_attributes", "FPGAInvocationPipeliningAttributesINTEL", "SPV_ALTERA_fpga_buffer_location", "SPV_INTEL_fpga_buffer_location", "FPGABufferLocationINTEL",
    "SPV_ALTERA_arbitrary_precision_fixed_point", "SPV_INTEL_arbitrary_precision_fixed_point", "ArbitraryPrecisionFixedPointINTEL", "SPV_ALTERA_usm_storage_classes", "SPV_INTEL_usm_storage_classes", "USMStorageClassesINTEL",
    "SPV_ALTERA_runtime_aligned", "SPV_INTEL_runtime_aligned", "RuntimeAlignedAttributeINTEL", "SPV_ALTERA_io_pipes", "SPV_INTEL_io_pipes", "IOPipesINTEL",
    "SPV_ALTERA_blocking_pipes", "SPV_INTEL_blocking_pipes", "BlockingPipesINTEL", "SPV_ALTERA_fpga_reg", "SPV_INTEL_fpga_reg", "FPGARegINTEL",
    "SPV_KHR_integer_dot_product", "DotProductInputAllKHR", "DotProductInput4x8BitKHR", "DotProductInput4x8BitPackedKHR", "DotProductKHR", "SPV_KHR_cooperative_matrix",
    "SPV_EXT_replicated_composites", "SPV_KHR_bit_instructions", "SPV_KHR_subgroup_rotate", "SPV_KHR_float_controls2", "SPV_KHR_fma", "SPV_EXT_shader_atomic_float_add",
    "SPV_INTEL_long_composites", "SPV_EXT_optnone", "SPV_INTEL_optnone", "SPV_EXT_shader_atomic_float16_add", "SPV_INTEL_debug_module", "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_split_barrier", "SPV_EXT_arithmetic_fence", "FPGAClusterAttributesV2INTEL", "SPV_ALTERA_task_sequence", "SPV_INTEL_task_sequence", "TaskSequenceINTEL",
    "SPV_INTEL_fp_max_error", "SPV_ALTERA_fpga_latency_control", "SPV_INTEL_fpga_latency_control", "FPGALatencyControlINTEL", "SPV_ALTERA_fpga_argument_interfaces", "SPV_INTEL_fpga_argument_interfaces",
    "FPGAArgumentInterfacesINTEL", "SPV_INTEL_global_variable_host_access", "SPV_ALTERA_global_variable_fpga_decorations", "SPV_INTEL_global_variable_fpga_decorations", "GlobalVariableFPGADecorationsINTEL", "SPV_INTEL_subgroup_buffer_prefetch",
    "SPV_INTEL_2d_block_io", "SPV_INTEL_subgroup_matrix_multiply_accumulate", "SPV_INTEL_ternary_bitwise_function", "SPV_INTEL_function_variants", "SPV_KHR_uniform_group_instructions", "SPV_INTEL_tensor_float32_conversion",
    "SPV_INTEL_masked_gather_scatter", "SPV_INTEL_cache_controls", "SPV_INTEL_maximum_registers", "SPV_INTEL_bindless_images", "SPV_VALVE_mixed_float_dot_product", "PackedVectorFormat4x8BitKHR",
    "InitOnDeviceReprogramINTEL", "InitOnDeviceResetINTEL", "SPV_KHR_terminate_invocation", "SPV_KHR_relaxed_extended_instruction", "SPV_KHR_ray_tracing", "SPV_KHR_ray_query",
    "OpSDotKHR", "OpUDotKHR", "OpSUDotKHR", "OpSDotAccSatKHR", "OpUDotAccSatKHR", "OpSUDotAccSatKHR",
    "OpTypeCooperativeVectorNV", "OpGroupNonUniformPartitionNV", "OpReportIntersectionNV", "SPV_NV_ray_tracing", "SPV_KHR_ray_tracing", "SPV_KHR_ray_query",
    "SPV_NV_displacement_micromap", "OpTypeAccelerationStructureNV", "OpRayQueryGetClusterIdNV", "OpDemoteToHelperInvocationEXT", "SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1",
    "OpDecorateStringGOOGLE", "OpMemberDecorateStringGOOGLE", "OpArbitraryFloatSinCosPiINTEL", "OpArbitraryFloatCastINTEL", "OpArbitraryFloatCastFromIntINTEL", "OpArbitraryFloatCastToIntINTEL",
    "OpArbitraryFloatAddINTEL", "OpArbitraryFloatSubINTEL", "OpArbitraryFloatMulINTEL", "OpArbitraryFloatDivINTEL", "OpArbitraryFloatGTINTEL", "OpArbitraryFloatGEINTEL",
    "OpArbitraryFloatLTINTEL", "OpArbitraryFloatLEINTEL", "OpArbitraryFloatEQINTEL", "OpArbitraryFloatRecipINTEL", "OpArbitraryFloatRSqrtINTEL", "OpArbitraryFloatCbrtINTEL",
    "OpArbitraryFloatHypotINTEL", "OpArbitraryFloatSqrtINTEL", "OpFixedSqrtINTEL", "OpFixedRecipINTEL", "OpFixedRsqrtINTEL", "OpFixedSinINTEL",
    "OpFixedCosINTEL", "OpFixedSinCosINTEL", "OpFixedSinPiINTEL", "OpFixedCosPiINTEL", "OpFixedSinCosPiINTEL", "OpFixedLogINTEL",
    "OpFixedExpINTEL", "OpPtrCastToCrossWorkgroupINTEL", "OpCrossWorkgroupCastToPtrINTEL", "OpReadPipeBlockingINTEL", "OpWritePipeBlockingINTEL", "OpFPGARegINTEL",
    "OpTaskSequenceCreateINTEL", "OpTaskSequenceAsyncINTEL", "OpTaskSequenceGetINTEL", "OpTaskSequenceReleaseINTEL", "OpTypeTaskSequenceINTEL", "SPV_AMD_gcn_shader",
    "SPV_AMD_shader_trinary_minmax"
];

pub static GENERATORS: &[(u32, &str)] = &[
    (0, "Khronos"),
    (1, "LunarG"),
    (2, "Valve"),
    (3, "Codeplay"),
    (4, "NVIDIA"),
    (5, "ARM"),
    (6, "Khronos LLVM/SPIR-V Translator"),
    (7, "Khronos SPIR-V Tools Assembler"),
    (8, "Khronos Glslang Reference Front End"),
    (9, "Qualcomm"),
    (10, "AMD"),
    (11, "Intel"),
    (12, "Imagination"),
    (13, "Google Shaderc over Glslang"),
    (14, "Google spiregg"),
    (15, "Google rspirv"),
    (16, "X-LEGEND Mesa-IR/SPIR-V Translator"),
    (17, "Khronos SPIR-V Tools Linker"),
    (18, "Wine VKD3D Shader Compiler"),
    (19, "Tellusim Clay Shader Compiler"),
    (20, "W3C WebGPU Group WHLSL Shader Translator"),
    (21, "Google Clspv"),
    (22, "LLVM MLIR SPIR-V Serializer"),
    (23, "Google Tint Compiler"),
    (24, "Google ANGLE Shader Compiler"),
    (25, "Netease Games Messiah Shader Compiler"),
    (26, "Xenia Xenia Emulator Microcode Translator"),
    (27, "Embark Studios Rust GPU Compiler Backend"),
    (28, "gfx-rs community Naga"),
    (29, "Mikkosoft Productions MSP Shader Compiler"),
    (30, "SpvGenTwo community SpvGenTwo SPIR-V IR Tools"),
    (31, "Google Skia SkSL"),
    (32, "TornadoVM Beehive SPIRV Toolkit"),
    (33, "DragonJoker ShaderWriter"),
    (34, "Rayan Hatout SPIRVSmith"),
    (35, "Saarland University Shady"),
    (36, "Taichi Graphics Taichi"),
    (37, "heroseh Hero C Compiler"),
    (38, "Meta SparkSL"),
    (39, "SirLynix Nazara ShaderLang Compiler"),
    (40, "Khronos Slang Compiler"),
    (41, "Zig Software Foundation Zig Compiler"),
    (42, "Rendong Liang spq"),
    (43, "LLVM LLVM SPIR-V Backend"),
    (44, "Robert Konrad Kongruent"),
    (45, "Kitsunebi Games Nuvk SPIR-V Emitter and DLSL compiler"),
    (46, "Nintendo"),
    (47, "ARM"),
    (48, "Goopax"),
    (49, "Icyllis Milica Arc3D Shader Compiler"),
];
