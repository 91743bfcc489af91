//! Spells the SPIR-V instructions that the IR carries through as they are: geometry, meshes and extensions.

use std::ops::Range;

use base::Result;
use ir::{Inst, Raw, RawData, RawOperand, Scan, Scope, Type};
use spirv::{GroupOperation, Op as S};

use super::dialect::Glsl;
use super::synchronization::{VOTE, combiner_name, scan_name};
use super::{features as f, rays};
use crate::common::{Context, Dialect, Form, cannot_spell, put};

const INTERLOCK: &[&str] = &["GL_ARB_fragment_shader_interlock"];
const QUAD_CONTROL: &[&str] = &[VOTE, "GL_EXT_shader_quad_control"];
const PROCESSING: &[&str] = &["GL_QCOM_image_processing"];
const PROCESSING_2: &[&str] = &["GL_QCOM_image_processing", "GL_QCOM_image_processing2"];
const AMD_BALLOT: &[&str] = &["GL_AMD_shader_ballot"];
const AMD_GCN: &[&str] = &["GL_AMD_gcn_shader"];

/// The template of an instruction that is always spelt alike, and the extensions that it needs.
fn fixed_spelling(raw: &RawData) -> Option<(&'static str, &'static [&'static str])> {
    let Some(op) = raw.core() else {
        return Some(match (raw.set.as_str(), raw.opcode) {
            ("SPV_AMD_gcn_shader", 1) => ("cubeFaceIndexAMD($0)", AMD_GCN),
            ("SPV_AMD_gcn_shader", 2) => ("cubeFaceCoordAMD($0)", AMD_GCN),
            ("SPV_AMD_gcn_shader", 3) => ("timeAMD()", AMD_GCN),
            ("SPV_AMD_shader_ballot", 1) => ("swizzleInvocationsAMD($*)", AMD_BALLOT),
            ("SPV_AMD_shader_ballot", 2) => ("swizzleInvocationsMaskedAMD($*)", AMD_BALLOT),
            ("SPV_AMD_shader_ballot", 3) => ("writeInvocationAMD($*)", AMD_BALLOT),
            ("SPV_AMD_shader_ballot", 4) => ("mbcntAMD($0)", AMD_BALLOT),
            _ => return None,
        });
    };
    Some(match op {
        S::EmitVertex => ("EmitVertex()", &[]),
        S::EndPrimitive => ("EndPrimitive()", &[]),
        S::CooperativeMatrixMulAddKHR => ("coopMatMulAdd($0, $1, $2)", &[]),
        S::BeginInvocationInterlockEXT => ("beginInvocationInterlockARB()", INTERLOCK),
        S::EndInvocationInterlockEXT => ("endInvocationInterlockARB()", INTERLOCK),
        S::GroupNonUniformQuadAllKHR => ("subgroupQuadAll($0)", QUAD_CONTROL),
        S::GroupNonUniformQuadAnyKHR => ("subgroupQuadAny($0)", QUAD_CONTROL),
        S::ImageSampleWeightedQCOM => ("textureWeightedQCOM($*)", PROCESSING),
        S::ImageBoxFilterQCOM => ("textureBoxFilterQCOM($*)", PROCESSING),
        S::ImageBlockMatchSADQCOM => ("textureBlockMatchSADQCOM($*)", PROCESSING),
        S::ImageBlockMatchSSDQCOM => ("textureBlockMatchSSDQCOM($*)", PROCESSING),
        S::ImageBlockMatchWindowSADQCOM => ("textureBlockMatchWindowSADQCOM($*)", PROCESSING_2),
        S::ImageBlockMatchWindowSSDQCOM => ("textureBlockMatchWindowSSDQCOM($*)", PROCESSING_2),
        S::ImageBlockMatchGatherSADQCOM => ("textureBlockMatchGatherSADQCOM($*)", PROCESSING_2),
        S::ImageBlockMatchGatherSSDQCOM => ("textureBlockMatchGatherSSDQCOM($*)", PROCESSING_2),
        _ => return None,
    })
}

impl Glsl<'_> {
    pub fn spell_raw(&mut self, context: Context<'_>, inst: Inst, raw: Raw) -> Result<Form> {
        let raw = &context.module.raws[raw];
        if let Some((template, extensions)) = fixed_spelling(raw) {
            for extension in extensions {
                self.features.extension(extension)?;
            }
            return Ok(Form::postfix(template));
        }
        let form = match (raw.core(), raw.operands.first()) {
            (Some(op), _) => self.spell_core(context, inst, op, raw)?,
            (None, Some(RawOperand::String(text))) if raw.set == "NonSemantic.DebugPrintf" => {
                self.features.vulkan_extension("GL_EXT_debug_printf")?;
                let separator = if context.function.operands(inst).is_empty() { "" } else { ", " };
                Some(Form::postfix(format!("debugPrintfEXT(\"{}\"{separator}$*)", escaped(text))))
            }
            (None, _) => None,
        };
        form.ok_or_else(|| cannot_spell(context, inst, "GLSL"))
    }

    fn spell_core(&mut self, context: Context<'_>, inst: Inst, op: S, raw: &RawData) -> Result<Option<Form>> {
        let uints = |range| unsigned_operands(context, inst, range);
        Ok(Some(match op {
            S::EmitStreamVertex => {
                self.features.require(f::STREAMS)?;
                Form::postfix("EmitStreamVertex(int($0))")
            }
            S::EndStreamPrimitive => {
                self.features.require(f::STREAMS)?;
                Form::postfix("EndStreamPrimitive(int($0))")
            }
            S::SetMeshOutputsEXT => Form::postfix(format!("SetMeshOutputsEXT({})", uints(0..2))),
            S::EmitMeshTasksEXT => Form::postfix(format!("EmitMeshTasksEXT({})", uints(0..3))),
            S::ImageSparseTexelsResident => {
                self.features.require(f::SPARSE)?;
                Form::postfix("sparseTexelsResidentARB(int($0))")
            }
            S::ReadClockKHR => self.clock(context, inst)?,
            S::CooperativeMatrixLengthKHR if let Some(&RawOperand::Type(ty)) = raw.operands.first() => {
                Form::postfix(format!("$t({}(0).length())", self.type_name(ty)?))
            }
            _ if let Some(call) = partitioned_call(context, inst, op, raw) => {
                let value = context.function.operands(inst).len().saturating_sub(2);
                self.require_subgroup_type(context.operand_type(inst, value))?;
                self.features.extension("GL_NV_shader_subgroup_partitioned")?;
                call
            }
            _ if let Some(form) = rays::tracing(context, inst, op) => form,
            _ => return self.ray_query(context, inst, op),
        }))
    }

    fn clock(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let is_pair = context.function[inst].ty.is_vector();
        if !is_pair {
            self.features.require(f::INT64)?;
        }
        let scope = context
            .function
            .operands(inst)
            .first()
            .and_then(|&scope| context.module.as_u32(scope));
        if scope == Some(Scope::Device as u32) {
            self.features.require(f::DEVICE_CLOCK)?;
            Ok(Form::postfix(if is_pair { "clockRealtime2x32EXT()" } else { "clockRealtimeEXT()" }))
        } else {
            self.features.extension("GL_ARB_shader_clock")?;
            Ok(Form::postfix(if is_pair { "clock2x32ARB()" } else { "clockARB()" }))
        }
    }
}

/// The holes for some operands of `inst` between commas, each converted to a `uint`.
pub fn unsigned_operands(context: Context<'_>, inst: Inst, indices: Range<usize>) -> String {
    let holes: Vec<String> = indices
        .map(|index| context.cast_operand(inst, index, Type::U32, "uint"))
        .collect();
    holes.join(", ")
}

/// The call that parts a subgroup, or that reduces or scans within its parts.
fn partitioned_call(context: Context<'_>, inst: Inst, op: S, raw: &RawData) -> Option<Form> {
    if op == S::GroupNonUniformPartitionEXT {
        return Some(Form::postfix("subgroupPartitionNV($0)"));
    }
    let (combiner, takes_as_signed) = raise::combiners::combiner_of(op)?;
    // GLSL's functions go by the sign of the type.
    if takes_as_signed.is_some_and(|it| it != context.function[inst].ty.is_signed()) {
        return None;
    }
    let scans = [
        (GroupOperation::PartitionedReduceNV, Scan::Reduce),
        (GroupOperation::PartitionedInclusiveScanNV, Scan::Inclusive),
        (GroupOperation::PartitionedExclusiveScanNV, Scan::Exclusive),
    ];
    let (_, scan) = scans
        .into_iter()
        .find(|(operation, _)| raw.operands.contains(&RawOperand::Literal(operation.0)))?;
    // The last operands are the value and the mask.
    let value = context.function.operands(inst).len().checked_sub(2)?;
    let function = format!("subgroupPartitioned{}{}NV", scan_name(scan), combiner_name(combiner));
    Some(Form::postfix(format!("{function}(${value}, ${})", value + 1)))
}

/// `text` as the inside of a string literal, with nothing that a template would take for a hole.
fn escaped(text: &str) -> String {
    let mut literal = String::with_capacity(text.len());
    for byte in text.bytes() {
        match byte {
            b'\n' => literal.push_str("\\n"),
            b' '..=b'~' if !b"\"\\$".contains(&byte) => literal.push(byte.into()),
            _ => put!(literal, "\\{byte:03o}"),
        }
    }
    literal
}
