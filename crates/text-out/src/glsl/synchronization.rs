//! Spells atomic operations on memory, barriers, and the operations of subgroups.

use base::{Diagnostic, Result, Span};
use ir::{Atomic, Combiner, Inst, Op, Scalar, Scan, Scope, Semantics, Space, Stage, Type};

use super::dialect::Glsl;
use super::features::{self as f, Features, NEVER};
use crate::common::{Context, Form};

const ARITHMETIC: &str = "GL_KHR_shader_subgroup_arithmetic";
const BALLOT: &str = "GL_KHR_shader_subgroup_ballot";
const BASIC: &str = "GL_KHR_shader_subgroup_basic";
const CLUSTERED: &str = "GL_KHR_shader_subgroup_clustered";
const QUAD: &str = "GL_KHR_shader_subgroup_quad";
const RELATIVE: &str = "GL_KHR_shader_subgroup_shuffle_relative";
const SHUFFLE: &str = "GL_KHR_shader_subgroup_shuffle";
pub const VOTE: &str = "GL_KHR_shader_subgroup_vote";

impl Glsl<'_> {
    pub fn atomic(&mut self, context: Context<'_>, inst: Inst, atomic: Atomic) -> Result<Form> {
        let pointer = context.module.types.as_pointer(context.operand_type(inst, 0));
        let Some((space, scalar)) = pointer.and_then(|it| Some((it.space, it.pointee.scalar()?))) else {
            return Err(Diagnostic::unsupported(Span::NONE, "an atomic operation on this type"));
        };
        if space == Space::StorageBuffer {
            self.features.require(f::BUFFER_ATOMICS)?;
        }
        require_atomic(atomic, scalar, &mut self.features)?;
        let (name, arguments) = atomic_function(atomic);
        if space != Space::AtomicCounter {
            return Ok(Form::postfix(format!("atomic{name}($0, {arguments})")));
        }
        let amount = context
            .function
            .operands(inst)
            .get(1)
            .and_then(|&amount| context.module.as_u32(amount));
        Ok(match (atomic, amount) {
            (Atomic::Load, _) => Form::postfix("atomicCounter($0)"),
            (Atomic::Add, Some(1)) => Form::postfix("atomicCounterIncrement($0)"),
            // Unlike the others, this gives the new value.
            (Atomic::Sub, Some(1)) => Form::postfix("(atomicCounterDecrement($0) + 1u)"),
            _ if self.features.version.at_least(460, NEVER) => {
                Form::postfix(format!("atomicCounter{name}($0, {arguments})"))
            }
            _ => {
                self.features.extension("GL_ARB_shader_atomic_counter_ops")?;
                Form::postfix(format!("atomicCounter{name}ARB($0, {arguments})"))
            }
        })
    }

    pub fn barrier(&mut self, execution: Option<Scope>, memory: Scope, semantics: Semantics) -> Result<Form> {
        let mut calls = self.memory_barriers(execution, memory, semantics);
        if memory == Scope::Subgroup || execution == Some(Scope::Subgroup) {
            self.features.extension(BASIC)?;
        } else if !calls.is_empty() && self.program.module.entry_points[0].stage != Stage::Compute {
            self.features.require(f::STORAGE_IMAGES)?;
        }
        match execution {
            None | Some(Scope::Invocation) => {}
            Some(Scope::Subgroup) => calls.push("subgroupBarrier();".into()),
            Some(_) => calls.push("barrier();".into()),
        }
        Ok(Form::statements(calls.join("\n")))
    }

    /// The calls that order the memory which waiting at `execution` does not order by itself.
    fn memory_barriers(&self, execution: Option<Scope>, memory: Scope, semantics: Semantics) -> Vec<String> {
        let has_workgroups = self.program.module.entry_points[0].stage.has_workgroups();
        let orders = |kind| semantics.contains(kind);
        let mut kinds = Vec::new();
        if orders(Semantics::BUFFER) && execution != Some(Scope::Subgroup) {
            kinds.push("Buffer");
        }
        if orders(Semantics::IMAGE) && execution != Some(Scope::Subgroup) {
            kinds.push("Image");
        }
        if orders(Semantics::WORKGROUP) && has_workgroups && execution != Some(Scope::Workgroup) {
            kinds.push("Shared");
        }
        if orders(Semantics::ATOMIC_COUNTER) && !orders(Semantics::BUFFER) && !self.features.version.vulkan {
            kinds.push("AtomicCounter");
        }

        let stem = if memory == Scope::Subgroup {
            "subgroupMemoryBarrier"
        } else {
            "memoryBarrier"
        };
        if orders(Semantics::BUFFER | Semantics::IMAGE) && !kinds.is_empty() {
            // One call orders all kinds.
            let function = if memory == Scope::Workgroup && has_workgroups {
                "groupMemoryBarrier"
            } else {
                stem
            };
            return vec![format!("{function}();")];
        }
        kinds.into_iter().map(|kind| format!("{stem}{kind}();")).collect()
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

    /// The spelling of `inst`, if it is a subgroup operation.
    pub fn subgroup(&mut self, context: Context<'_>, inst: Inst) -> Result<Option<Form>> {
        let known = context
            .function
            .operands(inst)
            .get(1)
            .and_then(|&second| context.module.as_u32(second));
        let (form, extension) = match context.function[inst].op {
            Op::Elect => (Form::call("subgroupElect"), BASIC),
            Op::VoteAll => (Form::call("subgroupAll"), VOTE),
            Op::VoteAny => (Form::call("subgroupAny"), VOTE),
            Op::VoteEqual => (Form::call("subgroupAllEqual"), VOTE),
            Op::Ballot => (Form::call("subgroupBallot"), BALLOT),
            Op::InverseBallot => (Form::call("subgroupInverseBallot"), BALLOT),
            Op::BallotBit => (Form::call("subgroupBallotBitExtract"), BALLOT),
            Op::BallotCount(scan) => (Form::call(format!("subgroupBallot{}BitCount", scan_name(scan))), BALLOT),
            Op::BallotLsb => (Form::call("subgroupBallotFindLSB"), BALLOT),
            Op::BallotMsb => (Form::call("subgroupBallotFindMSB"), BALLOT),
            Op::BroadcastFirst => (Form::call("subgroupBroadcastFirst"), BALLOT),
            // A broadcast takes only a constant.
            Op::Broadcast if known.is_some() => (Form::call("subgroupBroadcast"), BALLOT),
            Op::Broadcast | Op::Shuffle => (Form::call("subgroupShuffle"), SHUFFLE),
            Op::ShuffleXor => (Form::call("subgroupShuffleXor"), SHUFFLE),
            Op::ShuffleUp => (Form::call("subgroupShuffleUp"), RELATIVE),
            Op::ShuffleDown => (Form::call("subgroupShuffleDown"), RELATIVE),
            Op::QuadBroadcast => (Form::call("subgroupQuadBroadcast"), QUAD),
            Op::QuadSwap => match known {
                None | Some(0) => (Form::postfix("subgroupQuadSwapHorizontal($0)"), QUAD),
                Some(1) => (Form::postfix("subgroupQuadSwapVertical($0)"), QUAD),
                Some(_) => (Form::postfix("subgroupQuadSwapDiagonal($0)"), QUAD),
            },
            Op::Subgroup(combiner, scan) => {
                let form = Form::call(format!("subgroup{}{}", scan_name(scan), combiner_name(combiner)));
                (form, if scan == Scan::Clustered { CLUSTERED } else { ARITHMETIC })
            }
            _ => return Ok(None),
        };
        self.features.extension(extension)?;
        self.require_subgroup_type(context.operand_type(inst, 0))?;
        Ok(Some(form))
    }
}

pub fn scan_name(scan: Scan) -> &'static str {
    match scan {
        Scan::Reduce => "",
        Scan::Inclusive => "Inclusive",
        Scan::Exclusive => "Exclusive",
        Scan::Clustered => "Clustered",
    }
}

pub fn combiner_name(combiner: Combiner) -> &'static str {
    match combiner {
        Combiner::Add => "Add",
        Combiner::Mul => "Mul",
        Combiner::Min => "Min",
        Combiner::Max => "Max",
        Combiner::And => "And",
        Combiner::Or => "Or",
        Combiner::Xor => "Xor",
    }
}

/// Requires what `atomic` needs on a `scalar`, wherever that is kept.
pub fn require_atomic(atomic: Atomic, scalar: Scalar, features: &mut Features) -> Result<()> {
    match (scalar, atomic) {
        (Scalar::I64 | Scalar::U64, _) => features.extension("GL_EXT_shader_atomic_int64"),
        (Scalar::F16, _) | (Scalar::F32 | Scalar::F64, Atomic::Min | Atomic::Max) => {
            features.extension("GL_EXT_shader_atomic_float2")
        }
        (Scalar::F32 | Scalar::F64, _) => features.require(f::FLOAT_ATOMICS),
        _ => Ok(()),
    }
}

/// The end of the name of an atomic function, and its arguments after the place.
fn atomic_function(atomic: Atomic) -> (&'static str, &'static str) {
    match atomic {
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
    }
}
