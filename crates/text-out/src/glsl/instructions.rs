//! Spells the SPIR-V instructions that the IR carries through as they are: geometry, meshes, rays and extensions.

use base::Result;
use ir::{Effect, Global, Inst, Module, Op, Raw, RawOperand, Rewrite, Space, Type};

use super::built_ins::ray_suffix;
use super::dialect::Glsl;
use super::features as f;
use crate::common::{Context, Dialect, Form, cannot_spell, spelt};
use raise::{at_the_end, has_interlock, prepend};

const PARTITIONED: &str = "GL_NV_shader_subgroup_partitioned";

impl Glsl<'_> {
    pub fn spell_raw(&mut self, context: Context<'_>, inst: Inst, raw: Raw) -> Result<Form> {
        let (module, operands) = (context.module, context.function.operands(inst));
        let name = module.raws[raw].name().trim_start_matches("Op");
        if let Some(query) = name.strip_prefix("RayQuery") {
            return self.ray_query(context, inst, query);
        }
        let suffix = ray_suffix(module);
        let uint = |index| context.cast_operand(inst, index, Type::U32, "uint");
        let uints = |range: std::ops::Range<usize>| range.map(uint).collect::<Vec<_>>().join(", ");
        let payload = || {
            let last = operands.last().copied()?;
            last.as_global().map(|global| payload_location(module, global)).or(module.as_u32(last))
        };
        let (extension, template) = match name {
            "EmitVertex" | "EndPrimitive" => ("", format!("{name}()")),
            "EmitStreamVertex" | "EndStreamPrimitive" => {
                self.features.require(f::STREAMS)?;
                ("", format!("{name}(int($0))"))
            }
            "SetMeshOutputsEXT" => ("", format!("{name}({})", uints(0..2))),
            "EmitMeshTasksEXT" => ("", format!("{name}({})", uints(0..3))),
            "TraceRayKHR" | "TraceNV" if let Some(location) = payload() => {
                let function = if suffix == "NV" { "traceNV" } else { "traceRayEXT" };
                ("", format!("{function}($0, {}, $6, $7, $8, $9, {location})", uints(1..6)))
            }
            "ExecuteCallableKHR" | "ExecuteCallableNV" if let Some(location) = payload() => {
                ("", format!("executeCallable{suffix}({}, {location})", uint(0)))
            }
            "ReportIntersectionKHR" => ("", format!("reportIntersection{suffix}($0, {})", uint(1))),
            "IgnoreIntersectionKHR" => ("", "ignoreIntersectionEXT".into()),
            "TerminateRayKHR" => ("", "terminateRayEXT".into()),
            "IgnoreIntersectionNV" => ("", "ignoreIntersectionNV()".into()),
            "TerminateRayNV" => ("", "terminateRayNV()".into()),
            "ConvertUToAccelerationStructureKHR" => ("", "$t($0)".into()),
            "ImageSparseTexelsResident" => {
                self.features.require(f::SPARSE).map(|()| ("", "sparseTexelsResidentARB(int($0))".into()))?
            }
            "BeginInvocationInterlockEXT" => {
                ("GL_ARB_fragment_shader_interlock", "beginInvocationInterlockARB()".into())
            }
            "EndInvocationInterlockEXT" => ("GL_ARB_fragment_shader_interlock", "endInvocationInterlockARB()".into()),
            "GroupNonUniformQuadAllKHR" => ("GL_EXT_shader_quad_control", "subgroupQuadAll($0)".into()),
            "GroupNonUniformQuadAnyKHR" => ("GL_EXT_shader_quad_control", "subgroupQuadAny($0)".into()),
            "GroupNonUniformPartitionEXT" => (PARTITIONED, "subgroupPartitionNV($0)".into()),
            _ if let Some(call) = partitioned_call(context, inst, raw) => (PARTITIONED, call),
            "ReadClockKHR" => {
                let is_pair = context.function[inst].ty.is_vector();
                let width = if is_pair { "2x32" } else { self.features.require(f::INT64).map(|()| "")? };
                match operands.first().and_then(|&scope| module.as_u32(scope)) == Some(ir::Scope::Device as u32) {
                    true => {
                        self.features.require(f::DEVICE_CLOCK)?;
                        ("", format!("clockRealtime{width}EXT()"))
                    }
                    false => ("GL_ARB_shader_clock", format!("clock{width}ARB()")),
                }
            }
            "DebugPrintf" if let Some(RawOperand::String(text)) = module.raws[raw].operands.first() => {
                let separator = if operands.is_empty() { "" } else { ", " };
                ("GL_EXT_debug_printf", format!("debugPrintfEXT(\"{}\"{separator}$*)", escaped(text)))
            }
            "ImageSampleWeightedQCOM" => ("GL_QCOM_image_processing", "textureWeightedQCOM($*)".into()),
            "ImageBoxFilterQCOM" | "ImageBlockMatchSADQCOM" | "ImageBlockMatchSSDQCOM" => {
                ("GL_QCOM_image_processing", name.replace("Image", "texture") + "($*)")
            }
            _ if name.starts_with("ImageBlockMatch") => {
                self.features.extension("GL_QCOM_image_processing")?;
                ("GL_QCOM_image_processing2", name.replace("Image", "texture") + "($*)")
            }
            "MbcntAMD" => ("GL_AMD_shader_ballot", "mbcntAMD($0)".into()),
            "WriteInvocationAMD" => ("GL_AMD_shader_ballot", "writeInvocationAMD($*)".into()),
            "SwizzleInvocationsAMD" => ("GL_AMD_shader_ballot", "swizzleInvocationsAMD($*)".into()),
            "SwizzleInvocationsMaskedAMD" => ("GL_AMD_shader_ballot", "swizzleInvocationsMaskedAMD($*)".into()),
            "CubeFaceIndexAMD" => ("GL_AMD_gcn_shader", "cubeFaceIndexAMD($0)".into()),
            "CubeFaceCoordAMD" => ("GL_AMD_gcn_shader", "cubeFaceCoordAMD($0)".into()),
            "TimeAMD" => ("GL_AMD_gcn_shader", "timeAMD()".into()),
            "CooperativeMatrixMulAddKHR" => ("", "coopMatMulAdd($0, $1, $2)".into()),
            "CooperativeMatrixLengthKHR" if let Some(&RawOperand::Type(ty)) = module.raws[raw].operands.first() => {
                ("", format!("$t({}(0).length())", self.type_name(ty)?))
            }
            _ => return Err(cannot_spell(context, inst, "GLSL")),
        };
        if name.contains("Quad") {
            self.features.extension("GL_KHR_shader_subgroup_vote")?;
        }
        if extension == PARTITIONED {
            self.require_subgroup_type(context.type_of(operands[operands.len().saturating_sub(2)]))?;
        }
        if !extension.is_empty() {
            self.features.extension(extension)?;
        }
        Ok(Form::postfix(template))
    }

    fn ray_query(&mut self, context: Context<'_>, inst: Inst, name: &str) -> Result<Form> {
        self.features.vulkan_extension("GL_EXT_ray_query")?;
        let Some(name) = name.strip_suffix("KHR") else { return Err(cannot_spell(context, inst, "GLSL")) };
        let (ty, operands) = (context.function[inst].ty, context.function.operands(inst));
        let is_committed = operands.get(1).and_then(|&which| context.module.as_u32(which)) == Some(1);
        let arguments = match name {
            "Initialize" => format!(
                "$0, $1, {}, $4, $5, $6, $7",
                [2, 3].map(|it| context.cast_operand(inst, it, Type::U32, "uint")).join(", ")
            ),
            _ if name.starts_with("GetIntersection") && operands.len() == 2 => format!("$0, {is_committed}"),
            _ => "$*".to_owned(),
        };
        Ok(match name {
            "GetIntersectionTriangleVertexPositions" => {
                self.features.extension("GL_EXT_ray_tracing_position_fetch")?;
                Form::statements(format!("rayQuery{name}EXT({arguments}, $r);"))
            }
            _ if ty.is_integer() => Form::postfix(format!("$t(rayQuery{name}EXT({arguments}))")),
            _ => Form::postfix(format!("rayQuery{name}EXT({arguments})")),
        })
    }
}

/// The call for a reduction or a scan within the parts of a subgroup. Its last operands are the value and the mask.
fn partitioned_call(context: Context<'_>, inst: Inst, raw: Raw) -> Option<String> {
    use spirv::{GroupOperation as G, Op as S};
    let (data, ty) = (&context.module.raws[raw], context.function[inst].ty);
    let combiner = match data.core()? {
        S::GroupNonUniformIAdd | S::GroupNonUniformFAdd => "Add",
        S::GroupNonUniformIMul | S::GroupNonUniformFMul => "Mul",
        S::GroupNonUniformFMin => "Min",
        S::GroupNonUniformFMax => "Max",
        S::GroupNonUniformSMin if ty.is_signed() => "Min",
        S::GroupNonUniformSMax if ty.is_signed() => "Max",
        S::GroupNonUniformUMin if !ty.is_signed() => "Min",
        S::GroupNonUniformUMax if !ty.is_signed() => "Max",
        S::GroupNonUniformBitwiseAnd | S::GroupNonUniformLogicalAnd => "And",
        S::GroupNonUniformBitwiseOr | S::GroupNonUniformLogicalOr => "Or",
        S::GroupNonUniformBitwiseXor | S::GroupNonUniformLogicalXor => "Xor",
        _ => return None,
    };
    let scans = [
        (G::PartitionedReduceNV, ""),
        (G::PartitionedInclusiveScanNV, "Inclusive"),
        (G::PartitionedExclusiveScanNV, "Exclusive"),
    ];
    let (_, scan) = scans.into_iter().find(|(scan, _)| data.operands.contains(&RawOperand::Literal(scan.0)))?;
    let value = context.function.operands(inst).len().checked_sub(2)?;
    Some(format!("subgroupPartitioned{scan}{combiner}NV(${value}, ${})", value + 1))
}

/// GLSL loads and stores a cooperative matrix at an array and an index, where SPIR-V has a pointer.
pub fn lower_matrix_transfers(module: &mut Module) -> Result<()> {
    module.rewrite(|b, inst| {
        let (Op::Raw(raw), &[pointer, ref rest @ ..]) = (b.function[inst].op, b.function.operands(inst)) else {
            return Ok(Rewrite::Keep);
        };
        let template = match (b.module.raws[raw].core(), rest.len()) {
            (Some(spirv::Op::CooperativeMatrixLoadKHR), 2) => "coopMatLoad($r, $0, $1, $3, int($2));",
            (Some(spirv::Op::CooperativeMatrixStoreKHR), 3) => "coopMatStore($2, $0, $1, $4, int($3));",
            _ => return Ok(Rewrite::Keep),
        };
        let Some((Op::Element, path)) = b.function.definition(pointer) else { return Ok(Rewrite::Keep) };
        let operands = [path, rest].concat();
        Ok(Rewrite::Replace(spelt(b, template, Effect::Write, b.function[inst].ty, &operands)))
    })
}

/// GLSL wants a critical section to begin and end in `main`, outside any branch and before any return. One that does
/// not is widened to the whole shader.
pub fn widen_critical_section(module: &mut Module) -> Result<()> {
    const ENDS: [spirv::Op; 2] = [spirv::Op::BeginInvocationInterlockEXT, spirv::Op::EndInvocationInterlockEXT];
    if !has_interlock(module) {
        return Ok(());
    }
    let is_end = |module: &Module, op| matches!(op, Op::Raw(raw) if module.raws[raw].core().is_some_and(|it| ENDS.contains(&it)));
    let main = &module.functions[module.entry_points[0].function];
    let count = module
        .functions
        .values()
        .flat_map(|it| it.walk().map(|inst| it[inst].op))
        .filter(|&op| is_end(module, op))
        .count();
    let is_plain = main[main.body].iter().filter(|&&inst| is_end(module, main[inst].op)).count() == count;
    if count == 0 || is_plain && main.walk().all(|inst| main[inst].op != Op::Return) {
        return Ok(());
    }
    module
        .rewrite(|b, inst| Ok(if is_end(b.module, b.function[inst].op) { Rewrite::Remove } else { Rewrite::Keep }))?;
    let emit = |op| {
        move |b: &mut ir::Builder<'_>| {
            b.raw(op, Effect::Write, Type::VOID, &[]);
            Ok(())
        }
    };
    at_the_end(module, emit(ENDS[1]))?;
    prepend(module, emit(ENDS[0]))
}

/// The number by which GLSL names a ray's payload or a callable shader's data.
pub fn payload_location(module: &Module, global: Global) -> u32 {
    let is_payload = |&other: &Global| {
        use Space as S;
        matches!(
            module.pointer_of(other).space,
            S::RayPayloadKHR | S::IncomingRayPayloadKHR | S::CallableDataKHR | S::IncomingCallableDataKHR
        )
    };
    let counted = || module.globals.handles().take_while(|&other| other != global).filter(is_payload).count() as u32;
    module.globals[global].io.location.filter(|_| ray_suffix(module) == "NV").unwrap_or_else(counted)
}

/// `text` as the inside of a string literal, with nothing that a template would take for a hole.
fn escaped(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' if !b"\"\\$".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    text.bytes().map(escape).collect()
}
