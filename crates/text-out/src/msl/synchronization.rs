//! Spells atomic operations on memory, barriers, and the operations of SIMD groups.

use base::{Diagnostic, Result};
use ir::{Atomic, Combiner, Inst, Op, Scan, Scope, Semantics, Space, Stage, Type};

use super::dialect::Msl;
use super::{Subgroups, Version, tessellation};
use crate::common::{Context, Form};

impl Msl<'_> {
    pub fn atomic(&self, context: Context<'_>, inst: Inst, atomic: Atomic) -> Result<Form> {
        let types = &context.module.types;
        let pointer = context.operand_type(inst, 0);
        let space = match types.as_pointer(pointer).map(|pointer| pointer.space) {
            Some(Space::Workgroup) => "threadgroup",
            Some(Space::TaskPayloadWorkgroupEXT) => "object_data",
            _ => "device",
        };
        let ty = types.pointee(pointer);
        let name = self.types.name(ty)?;
        match ty {
            Type::I32 | Type::U32 => {}
            Type::F32 if space == "device" && !matches!(atomic, Atomic::Min | Atomic::Max) => {
                self.types.options.require("an atomic float", [(3, 0); 2])?;
            }
            _ => {
                let message = format!("Metal has no such atomic operation on a `{name}`");
                return Err(Diagnostic::error(context.function.spans[inst], message));
            }
        }
        let call = format!("{}(({space} atomic_{name}*)&$0", atomic_function(atomic));
        Ok(match atomic {
            Atomic::Load => Form::postfix(format!("{call}, memory_order_relaxed)")),
            // The weak exchange may fail although the values are equal, and is then tried again.
            Atomic::CompareExchange => Form::statements(format!(
                "$r = $2;\nwhile (!{call}, &$r, $1, memory_order_relaxed, memory_order_relaxed) && $r == $2) {{}}"
            )),
            _ => Form::postfix(format!("{call}, $1, memory_order_relaxed)")),
        })
    }

    pub fn barrier(&self, execution: Option<Scope>, memory: Scope, semantics: Semantics) -> Form {
        let version = self.types.options.version;
        let stage = self.types.program.module.entry_points[0].stage;
        let flags = self.memory_flags(semantics);
        if execution.is_none() && version.has_fences() {
            return Form::statements(format!("atomic_thread_fence({flags}, memory_order_seq_cst);"));
        }
        let function = match execution.unwrap_or(memory) {
            Scope::Invocation => return Form::statements(""),
            // macOS had no SIMD groups yet.
            _ if stage.has_workgroups() && version < Version(2, 0) => "threadgroup_barrier",
            Scope::Subgroup => "simdgroup_barrier",
            // Before MSL 3.2 only a barrier orders memory, and these stages have no threadgroup to wait for.
            _ if !stage.has_workgroups() && stage != Stage::TessellationControl => "simdgroup_barrier",
            _ => "threadgroup_barrier",
        };
        Form::statements(format!("{function}({flags});"))
    }

    fn memory_flags(&self, semantics: Semantics) -> String {
        // A control shader keeps its outputs in buffers, and its levels in threadgroup memory.
        let has_records = tessellation::has_records(self.types.program.module, self.types.options);
        let may_order_records = has_records && !semantics.contains(Semantics::WORKGROUP);
        let mut flags = Vec::new();
        if semantics.intersects(Semantics::BUFFER | Semantics::ATOMIC_COUNTER) || may_order_records {
            flags.push("mem_flags::mem_device");
        }
        if semantics.intersects(Semantics::WORKGROUP | Semantics::OUTPUT) || has_records {
            flags.push("mem_flags::mem_threadgroup");
        }
        if semantics.contains(Semantics::IMAGE) {
            flags.push("mem_flags::mem_texture");
        }
        if flags.is_empty() {
            flags.push("mem_flags::mem_none");
        }
        flags.join(" | ")
    }

    /// Gives `form`, which is an operation of a SIMD group, for the threads that make a subgroup.
    pub fn simd(&self, form: Form) -> Result<Form> {
        let options = self.types.options;
        match form {
            Form::Expression(template, precedence) if options.subgroups == Subgroups::Quad => {
                // Moving values between the threads of a quad came first.
                let on_ios = if template.contains("_shuffle") || template.contains("_broadcast(") {
                    (2, 0)
                } else {
                    (2, 2)
                };
                options.require("a subgroup operation", [(2, 1), on_ios])?;
                Ok(Form::Expression(template.replace("simd_", "quad_").into(), precedence))
            }
            _ => {
                options.require("a subgroup operation", [(2, 1), (2, 3)])?;
                Ok(form)
            }
        }
    }
}

fn atomic_function(atomic: Atomic) -> &'static str {
    match atomic {
        Atomic::Load => "atomic_load_explicit",
        Atomic::Store => "atomic_store_explicit",
        Atomic::Exchange => "atomic_exchange_explicit",
        Atomic::CompareExchange => "atomic_compare_exchange_weak_explicit",
        Atomic::Add => "atomic_fetch_add_explicit",
        Atomic::Sub => "atomic_fetch_sub_explicit",
        Atomic::Min => "atomic_fetch_min_explicit",
        Atomic::Max => "atomic_fetch_max_explicit",
        Atomic::And => "atomic_fetch_and_explicit",
        Atomic::Or => "atomic_fetch_or_explicit",
        Atomic::Xor => "atomic_fetch_xor_explicit",
    }
}

/// The spelling of `inst`, if it is a subgroup operation that Metal has.
pub fn subgroup(context: Context<'_>, inst: Inst) -> Option<Form> {
    Some(Form::postfix(match context.function[inst].op {
        Op::Elect => "simd_is_first()",
        Op::VoteAll => "simd_all($0)",
        Op::VoteAny => "simd_any($0)",
        Op::Ballot => "uint4(as_type<uint2>(ulong(simd_vote::vote_t(simd_ballot($0)))), 0u, 0u)",
        Op::BroadcastFirst => "simd_broadcast_first($0)",
        Op::Broadcast => "simd_broadcast($0, $1)",
        Op::Shuffle => "simd_shuffle($0, $1)",
        Op::ShuffleXor => "simd_shuffle_xor($0, $1)",
        Op::ShuffleUp => "simd_shuffle_up($0, $1)",
        Op::ShuffleDown => "simd_shuffle_down($0, $1)",
        Op::QuadBroadcast => "quad_broadcast($0, $1)",
        // The directions are horizontal, vertical and diagonal.
        Op::QuadSwap => match context.module.as_u32(context.function.operands(inst)[1])? % 3 {
            0 => "quad_shuffle_xor($0, 1)",
            1 => "quad_shuffle_xor($0, 2)",
            _ => "quad_shuffle_xor($0, 3)",
        },
        Op::Subgroup(Combiner::Add, Scan::Reduce) => "simd_sum($0)",
        Op::Subgroup(Combiner::Mul, Scan::Reduce) => "simd_product($0)",
        Op::Subgroup(Combiner::Min, Scan::Reduce) => "simd_min($0)",
        Op::Subgroup(Combiner::Max, Scan::Reduce) => "simd_max($0)",
        Op::Subgroup(Combiner::And, Scan::Reduce) => "simd_and($0)",
        Op::Subgroup(Combiner::Or, Scan::Reduce) => "simd_or($0)",
        Op::Subgroup(Combiner::Xor, Scan::Reduce) => "simd_xor($0)",
        Op::Subgroup(Combiner::Add, Scan::Inclusive) => "simd_prefix_inclusive_sum($0)",
        Op::Subgroup(Combiner::Mul, Scan::Inclusive) => "simd_prefix_inclusive_product($0)",
        Op::Subgroup(Combiner::Add, Scan::Exclusive) => "simd_prefix_exclusive_sum($0)",
        Op::Subgroup(Combiner::Mul, Scan::Exclusive) => "simd_prefix_exclusive_product($0)",
        _ => return None,
    }))
}
