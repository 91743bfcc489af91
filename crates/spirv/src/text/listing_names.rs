//! Where glslang's listing spells a name otherwise than the grammar does.

use crate::grammar::Entry;
use crate::{Capability, Decoration, Kind, Op};

pub fn instruction_name(entry: &Entry) -> &'static str {
    let op = Op(entry.number);
    let aliased = matches!(op, Op::DemoteToHelperInvocation | Op::TypeVectorIdEXT)
        || matches!(op, Op::DecorateString | Op::MemberDecorateString)
        || (Op::SDot..=Op::SUDotAccSat).contains(&op);
    let name = match entry.aliases().first() {
        Some(alias) if aliased => alias,
        _ => entry.name(),
    };
    &name["Op".len()..]
}

/// The name of an enumerant, unless it is listed as a number.
pub fn enumerant_name(kind: Kind, number: u32) -> Option<&'static str> {
    let entry = kind.enumerant(number)?;
    let aliased = match kind {
        Kind::FPEncoding | Kind::PackedVectorFormat | Kind::FPRoundingMode | Kind::LinkageType => return None,
        Kind::AddressingModel | Kind::MemoryModel | Kind::MemoryAccess | Kind::ImageOperands => true,
        Kind::Capability => ALIASED_CAPABILITIES
            .iter()
            .any(|[first, last]| (first.0..=last.0).contains(&number)),
        Kind::Decoration => Decoration(number) == Decoration::PerPrimitiveEXT,
        Kind::ExecutionMode => entry.name().starts_with("Output"),
        Kind::BuiltIn => entry.name().starts_with("Subgroup"),
        Kind::StorageClass => entry.name() == "PhysicalStorageBuffer",
        _ => false,
    };
    let alias = if aliased { entry.aliases().first().copied() } else { None };
    Some(alias.or_else(|| own_name(kind, entry.name())).unwrap_or(entry.name()))
}

/// The first and last of each run of capabilities that go by the name they had in an extension.
const ALIASED_CAPABILITIES: &[[Capability; 2]] = &[
    [Capability::StorageBuffer16BitAccess, Capability::UniformAndStorageBuffer16BitAccess],
    [Capability::ShaderViewportIndexLayerEXT; 2],
    [Capability::GroupNonUniformPartitionedEXT, Capability::StorageTexelBufferArrayNonUniformIndexing],
    [Capability::VulkanMemoryModel, Capability::PhysicalStorageBufferAddresses],
    [Capability::DemoteToHelperInvocation; 2],
    [Capability::DotProductInputAll, Capability::DotProduct],
];

/// The spellings that only glslang has.
fn own_name(kind: Kind, name: &str) -> Option<&'static str> {
    Some(match name {
        "NonUniform" => "DecorationNonUniformEXT",
        "RestrictPointer" => "DecorationRestrictPointerEXT",
        "AliasedPointer" => "DecorationAliasedPointerEXT",
        "WeightTextureQCOM" => "DecorationWeightTextureQCOM",
        "BlockMatchTextureQCOM" => "DecorationBlockMatchTextureQCOM",
        "BlockMatchSamplerQCOM" => "DecorationBlockMatchSamplerQCOM",
        "HitObjectShaderRecordBufferNV" => "DecorationHitObjectShaderRecordBufferNV",
        "HitObjectShaderRecordBufferEXT" => "DecorationHitObjectShaderRecordBufferEXT",
        "SaturatedToLargestFloat8NormalConversionEXT" => "DecorationSaturatedToLargestFloat8NormalConversionEXT",
        "CounterBuffer" => "DecorationHlslCounterBufferGOOGLE",
        "UserSemantic" => "DecorationHlslSemanticGOOGLE",
        "FPRoundingMode" => "FP Rounding Mode",
        "FPFastMathMode" => "FP Fast Math Mode",
        "LinkageAttributes" => "Linkage Attributes",
        "Shader64BitIndexingEXT" if kind == Kind::Capability => "CapabilityShader64BitIndexingEXT",
        "SplitBarrierINTEL" => "SplitBarrierEXT",
        "WarpMaxIDARM" => "BuiltInWarpMaxIDARM",
        "SubgroupUniformControlFlowKHR" => "SubgroupUniformControlFlow",
        "MaximallyReconvergesKHR" => "MaximallyReconverges",
        _ => return None,
    })
}
