//! Spells single instructions in GLSL.

use base::{Diagnostic, Result, Span};
use ir::{Atomic, Inst, Op, Scalar, Scan, Scope, Semantics, Space, Stage, Type, Value};

use super::dialect::Glsl;
use super::features::{self as f, Features};
use crate::common::{Context, Dialect, Form, Precedence, cannot_spell, common_function, spell_operator};

impl Glsl<'_> {
    pub fn spell_instruction(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let (op, ty, from) = (context.function[inst].op, context.function[inst].ty, context.operand_type(inst, 0));
        self.require_for(context, inst)?;
        if let Some(name) = self.function_name(op, ty, from) {
            return Ok(Form::call(name));
        }
        let int = |index: usize| context.cast_operand(inst, index, Type::I32, "int");
        Ok(match op {
            Op::Mod | Op::Rem => Form::Binary("%", Precedence::Product),
            Op::Select if from.is_vector() => Form::postfix("mix($2, $1, $0)"),
            Op::Bitcast => self.bitcast(from, ty)?,
            Op::BitCount | Op::FindLsb | Op::FindMsb => {
                let name = [(Op::BitCount, "bitCount"), (Op::FindLsb, "findLSB")]
                    .iter()
                    .find(|it| it.0 == op)
                    .map_or("findMSB", |it| it.1);
                if ty.is_signed() { Form::call(name) } else { Form::postfix(format!("$t({name}($0))")) }
            }
            Op::BitFieldExtract => Form::postfix(format!("bitfieldExtract($0, {}, {})", int(1), int(2))),
            Op::BitFieldInsert => Form::postfix(format!("bitfieldInsert($0, $1, {}, {})", int(2), int(3))),
            Op::Ldexp => Form::postfix(format!(
                "ldexp($0, {})",
                context.cast_operand(
                    inst,
                    1,
                    ty.with_scalar(Scalar::I32),
                    &self.type_name(ty.with_scalar(Scalar::I32))?
                )
            )),
            Op::Exponent => Form::statements("frexp($0, $r);"),
            Op::Significand => {
                let exponent = self.type_name(ty.with_scalar(Scalar::I32))?;
                Form::statements(format!("{{ {exponent} scratch; $r = frexp($0, scratch); }}"))
            }
            Op::MulHigh => Form::statements(format!(
                "{{ $t scratch; {}mulExtended($0, $1, $r, scratch); }}",
                if ty.is_signed() { 'i' } else { 'u' }
            )),
            Op::ArrayLength => Form::postfix("uint($0.length())"),
            Op::InterpolateAtSample => Form::postfix(format!("interpolateAtSample($0, {})", int(1))),
            Op::NonUniform if self.features.version.vulkan => {
                self.features.extension("GL_EXT_nonuniform_qualifier").map(|()| Form::call("nonuniformEXT"))?
            }
            Op::NonUniform => Form::Transparent,
            Op::Demote if self.features.version.vulkan => self.demotion(Form::statements("demote;"))?,
            Op::IsHelper if self.features.version.vulkan => self.demotion(Form::call("helperInvocationEXT"))?,
            Op::IsHelper => {
                self.features.require(f::HELPER_INVOCATION).map(|()| Form::postfix("gl_HelperInvocation"))?
            }
            Op::Atomic(atomic, ..) => self.atomic(context, inst, atomic)?,
            Op::Barrier { execution, memory, semantics } => self.barrier(execution, memory, semantics)?,
            Op::Raw(raw) => self.spell_raw(context, inst, raw)?,
            _ => match self.subgroup(context, inst)? {
                Some(form) => form,
                None => spell_operator(context, inst).ok_or_else(|| cannot_spell(context, inst, "GLSL"))?,
            },
        })
    }

    fn require_for(&mut self, context: Context<'_>, inst: Inst) -> Result<()> {
        let (op, ty) = (context.function[inst].op, context.function[inst].ty);
        let picks_buffer = |space| {
            matches!(*context.function.operands(inst), [Value::Global(buffers), index]
                if index.as_const().is_none() && context.module.pointer_of(buffers).space == space)
        };
        let feature = match op {
            Op::And | Op::Or | Op::Xor | Op::Not | Op::ShiftLeft | Op::ShiftRight if !ty.is_bool() => f::INTEGERS,
            Op::Ddx | Op::Ddy | Op::Fwidth => f::DERIVATIVES,
            Op::DdxFine | Op::DdyFine | Op::FwidthFine | Op::DdxCoarse | Op::DdyCoarse | Op::FwidthCoarse => {
                f::DERIVATIVE_CONTROL
            }
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => f::INTERPOLATION,
            Op::PackHalf2x16 | Op::UnpackHalf2x16 => f::HALF_PACKING,
            Op::Element if picks_buffer(Space::StorageBuffer) => f::BUFFER_INDEXING,
            Op::Element if picks_buffer(Space::Uniform) => f::SHADER5,
            Op::Load if context.module.types.get(ty) == ir::TypeData::RayQuery => {
                return Err(Diagnostic::error(context.function.spans[inst], "GLSL cannot copy a ray query"));
            }
            Op::Load if self.program.module.types.is_array(ty) => f::ARRAY_VALUES,
            _ => return Ok(()),
        };
        self.features.require(feature)
    }

    fn function_name(&self, op: Op, ty: Type, from: Type) -> Option<&'static str> {
        Some(match op {
            Op::Mod if ty.is_float() => "mod",
            Op::Not if ty.is_bool() && ty.is_vector() => "not",
            Op::Equal if from.is_vector() => "equal",
            Op::NotEqual if from.is_vector() => "notEqual",
            Op::Less if from.is_vector() => "lessThan",
            Op::LessEqual if from.is_vector() => "lessThanEqual",
            Op::Greater if from.is_vector() => "greaterThan",
            Op::GreaterEqual if from.is_vector() => "greaterThanEqual",
            Op::OuterProduct => "outerProduct",
            Op::Inverse => "inverse",
            Op::Mix => "mix",
            Op::Fma => "fma",
            Op::RoundEven => "roundEven",
            Op::Fract => "fract",
            Op::Atan2 => "atan",
            Op::InverseSqrt => "inversesqrt",
            Op::BitReverse => "bitfieldReverse",
            Op::PackSnorm4x8 => "packSnorm4x8",
            Op::PackUnorm4x8 => "packUnorm4x8",
            Op::PackSnorm2x16 => "packSnorm2x16",
            Op::PackUnorm2x16 => "packUnorm2x16",
            Op::PackHalf2x16 => "packHalf2x16",
            Op::UnpackSnorm4x8 => "unpackSnorm4x8",
            Op::UnpackUnorm4x8 => "unpackUnorm4x8",
            Op::UnpackSnorm2x16 => "unpackSnorm2x16",
            Op::UnpackUnorm2x16 => "unpackUnorm2x16",
            Op::UnpackHalf2x16 => "unpackHalf2x16",
            Op::Ddx => "dFdx",
            Op::Ddy => "dFdy",
            Op::DdxFine => "dFdxFine",
            Op::DdyFine => "dFdyFine",
            Op::FwidthFine => "fwidthFine",
            Op::DdxCoarse => "dFdxCoarse",
            Op::DdyCoarse => "dFdyCoarse",
            Op::FwidthCoarse => "fwidthCoarse",
            Op::InterpolateAtCentroid => "interpolateAtCentroid",
            Op::InterpolateAtOffset => "interpolateAtOffset",
            _ => return common_function(op),
        })
    }

    fn demotion(&mut self, form: Form) -> Result<Form> {
        self.features.extension("GL_EXT_demote_to_helper_invocation").map(|()| form)
    }

    fn bitcast(&mut self, from: Type, to: Type) -> Result<Form> {
        let (Some(source), Some(target)) = (from.scalar(), to.scalar()) else {
            if from.is_vector() || to.is_vector() {
                self.features.extension("GL_EXT_buffer_reference_uvec2")?;
            }
            let signed = [from, to]
                .into_iter()
                .find(|it| it.is_signed())
                .and_then(|it| Some(it.with_scalar(it.scalar()?.to_unsigned())));
            return Ok(Form::postfix(match signed {
                Some(unsigned) => format!("$t({}($0))", self.type_name(unsigned)?),
                None => "$t($0)".to_owned(),
            }));
        };
        if let Some(name) = packing_function(from, to) {
            return self.type_name(from).and(self.type_name(to)).map(|_| Form::call(name));
        }
        if !source.is_float() && !target.is_float() {
            return Ok(if self.features.version.is_legacy() { Form::Transparent } else { Form::postfix("$t($0)") });
        }
        self.features.require(f::BIT_CASTS)?;
        let [source, target] = [source, target].map(|scalar| {
            let sign = if scalar.is_signed() { "Int" } else { "Uint" };
            match (scalar, scalar.bits()) {
                (Scalar::F16, _) => "Float16".to_owned(),
                (Scalar::F32, _) => "Float".to_owned(),
                (Scalar::F64, _) => "Double".to_owned(),
                (_, 32) => sign.to_owned(),
                (_, bits) => format!("{sign}{bits}"),
            }
        });
        self.type_name(from).and(self.type_name(to))?;
        Ok(Form::call(format!("{}BitsTo{target}", source.to_ascii_lowercase())))
    }

    fn atomic(&mut self, context: Context<'_>, inst: Inst, atomic: Atomic) -> Result<Form> {
        let pointer = context.module.types.as_pointer(context.operand_type(inst, 0));
        let is_by_one = context.function.operands(inst).get(1).and_then(|&it| context.module.as_u32(it)) == Some(1);
        let Some((pointer, scalar)) = pointer.and_then(|it| Some((it, it.pointee.scalar()?))) else {
            return Err(Diagnostic::unsupported(Span::NONE, "an atomic operation on this type"));
        };
        if pointer.space == Space::StorageBuffer {
            self.features.require(f::BUFFER_ATOMICS)?;
        }
        let (name, arguments) = atomic_function(atomic, scalar, &mut self.features)?;
        Ok(Form::postfix(match (pointer.space, atomic) {
            (Space::AtomicCounter, Atomic::Load) => "atomicCounter($0)".to_owned(),
            (Space::AtomicCounter, Atomic::Add) if is_by_one => "atomicCounterIncrement($0)".to_owned(),
            // Unlike the others, this gives the new value.
            (Space::AtomicCounter, Atomic::Sub) if is_by_one => "(atomicCounterDecrement($0) + 1u)".to_owned(),
            (Space::AtomicCounter, _) if !self.features.version.at_least(460, u32::MAX) => {
                self.features.extension("GL_ARB_shader_atomic_counter_ops")?;
                format!("atomicCounter{name}ARB($0, {arguments})")
            }
            (Space::AtomicCounter, _) => format!("atomicCounter{name}($0, {arguments})"),
            _ => format!("atomic{name}($0, {arguments})"),
        }))
    }

    fn barrier(&mut self, execution: Option<Scope>, memory: Scope, semantics: Semantics) -> Result<Form> {
        let stage = self.program.module.entry_points[0].stage;
        let kinds = [
            (Semantics::BUFFER, "Buffer"),
            (Semantics::IMAGE, "Image"),
            (Semantics::WORKGROUP, "Shared"),
            (Semantics::ATOMIC_COUNTER, "AtomicCounter"),
        ];
        let waits = execution.is_some_and(|scope| scope != Scope::Invocation);
        let is_needed = |&(flag, _): &(Semantics, &str)| match flag {
            Semantics::WORKGROUP => {
                semantics.contains(flag) && stage.has_workgroups() && execution != Some(Scope::Workgroup)
            }
            Semantics::ATOMIC_COUNTER => {
                semantics & (flag | Semantics::BUFFER) == flag && !self.features.version.vulkan
            }
            _ => semantics.contains(flag) && execution != Some(Scope::Subgroup),
        };
        let stem = if memory == Scope::Subgroup { "subgroupMemoryBarrier" } else { "memoryBarrier" };
        let mut calls: Vec<String> =
            kinds.into_iter().filter(is_needed).map(|(_, kind)| format!("{stem}{kind}();")).collect();
        if semantics.contains(Semantics::BUFFER | Semantics::IMAGE) && !calls.is_empty() {
            let is_local = memory == Scope::Workgroup && stage.has_workgroups();
            calls = vec![format!("{}();", if is_local { "groupMemoryBarrier" } else { stem })];
        }
        if memory == Scope::Subgroup || execution == Some(Scope::Subgroup) {
            self.features.extension("GL_KHR_shader_subgroup_basic")?;
        } else if !calls.is_empty() && stage != Stage::Compute {
            self.features.require(f::STORAGE_IMAGES)?;
        }
        calls.extend(
            waits.then(|| if execution == Some(Scope::Subgroup) { "subgroupBarrier();" } else { "barrier();" }.into()),
        );
        Ok(Form::statements(calls.join("\n")))
    }

    pub fn require_subgroup_type(&mut self, ty: Type) -> Result<()> {
        self.features.extension(match ty.scalar() {
            Some(Scalar::I8 | Scalar::U8) => "GL_EXT_shader_subgroup_extended_types_int8",
            Some(Scalar::I16 | Scalar::U16) => "GL_EXT_shader_subgroup_extended_types_int16",
            Some(Scalar::I64 | Scalar::U64) => "GL_EXT_shader_subgroup_extended_types_int64",
            Some(Scalar::F16) => "GL_EXT_shader_subgroup_extended_types_float16",
            _ => return Ok(()),
        })
    }

    fn subgroup(&mut self, context: Context<'_>, inst: Inst) -> Result<Option<Form>> {
        const BALLOT: &str = "GL_KHR_shader_subgroup_ballot";
        const QUAD: &str = "GL_KHR_shader_subgroup_quad";
        const RELATIVE: &str = "GL_KHR_shader_subgroup_shuffle_relative";
        const SHUFFLE: &str = "GL_KHR_shader_subgroup_shuffle";
        const VOTE: &str = "GL_KHR_shader_subgroup_vote";
        let (op, operands) = (context.function[inst].op, context.function.operands(inst));
        let known = operands.get(1).and_then(|&second| context.module.as_u32(second));
        let scanned = |scan| if scan == Scan::Reduce { String::new() } else { format!("{scan:?}") };
        let (name, extension) = match op {
            Op::Elect => ("Elect".into(), "GL_KHR_shader_subgroup_basic"),
            Op::VoteAll => ("All".into(), VOTE),
            Op::VoteAny => ("Any".into(), VOTE),
            Op::VoteEqual => ("AllEqual".into(), VOTE),
            Op::BallotBit => ("BallotBitExtract".into(), BALLOT),
            Op::BallotCount(scan) => (format!("Ballot{}BitCount", scanned(scan)), BALLOT),
            Op::BallotLsb => ("BallotFindLSB".into(), BALLOT),
            Op::BallotMsb => ("BallotFindMSB".into(), BALLOT),
            Op::Broadcast if known.is_none() => ("Shuffle".into(), SHUFFLE),
            Op::Ballot | Op::InverseBallot | Op::BroadcastFirst | Op::Broadcast => (format!("{op:?}"), BALLOT),
            Op::Shuffle | Op::ShuffleXor => (format!("{op:?}"), SHUFFLE),
            Op::ShuffleUp | Op::ShuffleDown => (format!("{op:?}"), RELATIVE),
            Op::QuadBroadcast => (format!("{op:?}"), QUAD),
            Op::QuadSwap => (
                format!("QuadSwap{}", ["Horizontal", "Vertical", "Diagonal"][known.unwrap_or(0).min(2) as usize]),
                QUAD,
            ),
            Op::Subgroup(combiner, Scan::Clustered) => {
                (format!("Clustered{combiner:?}"), "GL_KHR_shader_subgroup_clustered")
            }
            Op::Subgroup(combiner, scan) => {
                (format!("{}{combiner:?}", scanned(scan)), "GL_KHR_shader_subgroup_arithmetic")
            }
            _ => return Ok(None),
        };
        self.features.extension(extension)?;
        self.require_subgroup_type(context.operand_type(inst, 0))?;
        Ok(Some(if op == Op::QuadSwap {
            Form::postfix(format!("subgroup{name}($0)"))
        } else {
            Form::call(format!("subgroup{name}"))
        }))
    }
}

/// The function that turns a short vector into one scalar of the same size, or back.
pub fn packing_function(from: Type, to: Type) -> Option<&'static str> {
    let (vector, whole) = if from.is_vector() { (from, to) } else { (to, from) };
    let names = match (vector.scalar()?, vector.lanes(), whole.scalar().filter(|_| whole.is_scalar())?) {
        (Scalar::U32, 2, Scalar::F64) => ["packDouble2x32", "unpackDouble2x32"],
        (Scalar::U32, 2, Scalar::U64) => ["packUint2x32", "unpackUint2x32"],
        (Scalar::I32, 2, Scalar::I64) => ["packInt2x32", "unpackInt2x32"],
        (Scalar::F16, 2, Scalar::U32) => ["packFloat2x16", "unpackFloat2x16"],
        _ => return None,
    };
    Some(names[usize::from(!from.is_vector())])
}

/// The end of the name of an atomic function, and its arguments after the place.
pub fn atomic_function(
    atomic: Atomic,
    scalar: Scalar,
    features: &mut Features,
) -> Result<(&'static str, &'static str)> {
    match (scalar, atomic) {
        (Scalar::I64 | Scalar::U64, _) => features.extension("GL_EXT_shader_atomic_int64")?,
        (Scalar::F16, _) | (Scalar::F32 | Scalar::F64, Atomic::Min | Atomic::Max) => {
            features.extension("GL_EXT_shader_atomic_float2")?
        }
        (Scalar::F32 | Scalar::F64, _) => features.require(f::FLOAT_ATOMICS)?,
        _ => {}
    }
    Ok(match atomic {
        Atomic::Load => ("Add", "$t(0)"),
        Atomic::Store | Atomic::Exchange => ("Exchange", "$1"),
        Atomic::CompareExchange => ("CompSwap", "$2, $1"),
        Atomic::Add => ("Add", "$1"),
        Atomic::Sub => ("Add", "-$1"),
        Atomic::Min => ("Min", "$1"),
        Atomic::Max => ("Max", "$1"),
        Atomic::And => ("And", "$1"),
        Atomic::Or => ("Or", "$1"),
        Atomic::Xor => ("Xor", "$1"),
    })
}
