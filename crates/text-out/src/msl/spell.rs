//! Spells single instructions in MSL.

use base::{Diagnostic, Result};
use ir::{Atomic, Combiner, Inst, Op, Sampling, Scalar, Scan, Scope, Semantics, Space, Stage, Type};

use super::dialect::Msl;
use super::memory::address_space;
use super::pipeline::is_bindless;
use super::{Version, tessellation};
use crate::common::{Context, Form, Precedence, cannot_spell, common_function, is_saturation, spell_operator};

impl Msl<'_> {
    pub fn spell_instruction(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let (op, ty, from) = (context.function[inst].op, context.function[inst].ty, context.operand_type(inst, 0));
        if let Some(name) = precise_function(context, inst) {
            return Ok(Form::postfix(precise_call(context, inst, name)));
        } else if is_saturation(context, inst) {
            return Ok(Form::postfix("saturate($0)"));
        } else if let Some(name) = function_name(op, ty) {
            return Ok(Form::call(name));
        }
        let uint = |index| context.cast_operand(inst, index, Type::U32, "uint");
        let top = ty.scalar().map_or(0, |scalar| scalar.bits() - 1);
        Ok(match op {
            Op::And if ty.is_bool() => Form::Binary("&&", Precedence::Logical),
            Op::Or if ty.is_bool() => Form::Binary("||", Precedence::Logical),
            Op::Mod => Form::postfix("$t(($0 % $1 + $1) % $1)"),
            Op::Select if from.is_vector() => Form::postfix("select($2, $1, $0)"),
            Op::Select if context.module.types.is_logical_pointer(ty) => Form::prefix("*($0 ? &$1 : &$2)"),
            Op::Construct if ty.scalar().is_none() => Form::postfix("$t{$*}"),
            Op::Bitcast => bitcast(from, ty),
            Op::FindLsb => Form::postfix("select(ctz($0), $t(-1), $0 == $t(0))"),
            Op::FindMsb if ty.is_signed() => Form::postfix(format!("$t($t({top}) - clz(max($0, $t(~$0))))")),
            Op::FindMsb => Form::postfix(format!("$t($t({top}) - clz($0))")),
            Op::BitFieldExtract => Form::postfix(format!("extract_bits($0, {}, {})", uint(1), uint(2))),
            Op::BitFieldInsert => Form::postfix(format!("insert_bits($0, $1, {}, {})", uint(2), uint(3))),
            Op::Ldexp => {
                let exponent = ty.with_scalar(Scalar::I32);
                Form::postfix(format!(
                    "ldexp($0, {})",
                    context.cast_operand(inst, 1, exponent, &self.types.name(exponent)?)
                ))
            }
            Op::Exponent => Form::statements("frexp($0, $r);"),
            Op::Significand => Form::statements(format!(
                "{{ {} scratch; $r = frexp($0, scratch); }}",
                self.types.name(ty.with_scalar(Scalar::I32))?
            )),
            Op::PackHalf2x16 => Form::postfix("as_type<uint>(half2($0))"),
            Op::UnpackHalf2x16 => Form::postfix("float2(as_type<half2>($0))"),
            Op::NonUniform => Form::Transparent,
            Op::Demote => {
                // Before that, the thread may stop, and its neighbours' derivatives with it.
                self.types.options.require("demoting to a helper invocation", [(2, 3); 2])?;
                Form::statements("discard_fragment();")
            }
            Op::Discard => Form::statements(format!("discard_fragment();\n{}", self.plain_return(context))),
            Op::Return if context.function.operands(inst).is_empty() => Form::statements(self.plain_return(context)),
            Op::Call(callee) => {
                let separator = if context.function.operands(inst).is_empty() { "" } else { ", " };
                let hidden: Vec<&str> = self.arguments.needed_by(callee).map(|it| it.name.as_str()).collect();
                let hidden =
                    if hidden.is_empty() { String::new() } else { format!("{separator}{}", hidden.join(", ")) };
                Form::postfix(format!("{}($*{hidden})", context.names.functions[callee]))
            }
            Op::Element if let Some(form) = self.pick_resource(context, inst) => form,
            Op::Atomic(atomic, ..) => self.atomic(context, inst, atomic)?,
            Op::Barrier { execution, memory, semantics } => self.barrier(execution, memory, semantics),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                self.interpolation(context, inst)?
            }
            Op::Dereference => Form::prefix("*$0"),
            Op::Raw(raw) => match context.module.raws[raw].name() {
                "OpBeginInvocationInterlockEXT" | "OpEndInvocationInterlockEXT" => Form::statements(""),
                "OpPtrEqual" if context.module.types.is_logical_pointer(from) => {
                    Form::Expression("&$0 == &$1".into(), Precedence::Comparison)
                }
                "OpPtrNotEqual" if context.module.types.is_logical_pointer(from) => {
                    Form::Expression("&$0 != &$1".into(), Precedence::Comparison)
                }
                "OpImageSparseTexelsResident" => Form::call("bool"),
                "OpGroupNonUniformQuadAllKHR" => self.simd("quad_all($0)".into())?,
                "OpGroupNonUniformQuadAnyKHR" => self.simd("quad_any($0)".into())?,
                _ => return Err(cannot_spell(context, inst, "MSL")),
            },
            _ => match subgroup(context, inst) {
                Some(template) => self.simd(template)?,
                None => {
                    narrowed(spell_operator(context, inst).ok_or_else(|| cannot_spell(context, inst, "MSL"))?, op, ty)
                }
            },
        })
    }

    fn simd(&self, template: String) -> Result<Form> {
        self.types.options.require("a subgroup operation", [(2, 1), (2, 3)]).map(|()| Form::postfix(template))
    }

    /// The statement that leaves the function, whatever it gives.
    fn plain_return(&self, context: Context<'_>) -> &'static str {
        let is_entry =
            std::ptr::eq(context.function, &context.module.functions[context.module.entry_points[0].function]);
        match context.function.result {
            _ if is_entry && self.arguments.returns_outputs => "return out;",
            Type::VOID => "return;",
            _ => "return {};",
        }
    }

    /// The spelling of a step into an array of resources, where it is not that of any other array.
    fn pick_resource(&self, context: Context<'_>, inst: Inst) -> Option<Form> {
        let module = context.module;
        let global = context.function.operands(inst)[0].as_global()?;
        let is_buffer = matches!(module.pointer_of(global).space, Space::Uniform | Space::StorageBuffer);
        let is_buffer = is_buffer && module.types.is_array(module.pointer_of(global).pointee);
        match (is_bindless(module, global) && !self.types.options.argument_buffers, is_buffer) {
            (true, true) => Some(Form::prefix("*$0[$1].value")),
            (true, false) => Some(Form::postfix("$0[$1].value")),
            (false, true) => Some(Form::prefix("*$0[$1]")),
            (false, false) => None,
        }
    }

    fn atomic(&self, context: Context<'_>, inst: Inst, atomic: Atomic) -> Result<Form> {
        let pointer = context.function.operands(inst)[0];
        let space = context.module.types.as_pointer(context.type_of(pointer)).and_then(|it| address_space(it.space));
        let space = space.unwrap_or("device");
        let ty = context.module.types.pointee(context.type_of(pointer));
        match ty {
            Type::I32 | Type::U32 => {}
            Type::F32 if space == "device" && !matches!(atomic, Atomic::Min | Atomic::Max) => {
                self.types.options.require("an atomic float", [(3, 0); 2])?
            }
            _ => {
                return Err(Diagnostic::error(
                    context.function.spans[inst],
                    format!("Metal has no such atomic operation on a `{}`", self.types.name(ty)?),
                ));
            }
        }
        let place = format!("({space} atomic_{}*)&$0", self.types.name(ty)?);
        let call = format!("atomic_{}_explicit({place}", atomic_name(atomic));
        Ok(match atomic {
            Atomic::Load => Form::postfix(format!("{call}, memory_order_relaxed)")),
            // The weak exchange may fail although the values are equal, and is then tried again.
            Atomic::CompareExchange => Form::statements(format!(
                "$r = $2;\nwhile (!{call}, &$r, $1, memory_order_relaxed, memory_order_relaxed) && $r == $2) {{}}"
            )),
            _ => Form::postfix(format!("{call}, $1, memory_order_relaxed)")),
        })
    }

    fn barrier(&self, execution: Option<Scope>, memory: Scope, semantics: Semantics) -> Form {
        let (module, options) = (self.types.program.module, self.types.options);
        let stage = module.entry_points[0].stage;
        let has_records = tessellation::has_records(module, options);
        let kinds = [
            (
                semantics.intersects(Semantics::BUFFER | Semantics::ATOMIC_COUNTER)
                    || has_records && !semantics.contains(Semantics::WORKGROUP),
                "device",
            ),
            (semantics.intersects(Semantics::WORKGROUP | Semantics::OUTPUT) || has_records, "threadgroup"),
            (semantics.contains(Semantics::IMAGE), "texture"),
        ];
        let flags: Vec<String> = kinds.iter().filter(|it| it.0).map(|it| format!("mem_flags::mem_{}", it.1)).collect();
        let flags = if flags.is_empty() { "mem_flags::mem_none".into() } else { flags.join(" | ") };
        Form::statements(match execution.unwrap_or(memory) {
            _ if execution.is_none() && options.version >= Version(3, 2) => {
                format!("atomic_thread_fence({flags}, memory_order_seq_cst);")
            }
            Scope::Invocation => String::new(),
            // macOS had no SIMD groups yet.
            _ if stage.has_workgroups() && options.version < Version(2, 0) => format!("threadgroup_barrier({flags});"),
            Scope::Subgroup => format!("simdgroup_barrier({flags});"),
            // Before MSL 3.2 only a barrier orders memory, and these stages have no threadgroup to wait for.
            _ if !stage.has_workgroups() && stage != Stage::TessellationControl => {
                format!("simdgroup_barrier({flags});")
            }
            _ => format!("threadgroup_barrier({flags});"),
        })
    }

    fn interpolation(&self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let pointer = context.function.operands(inst)[0];
        let input = pointer.as_global().filter(|&global| context.module.pointer_of(global).space == Space::Input);
        let Some(input) = input.filter(|&global| context.module.globals[global].io.built_in.is_none()) else {
            let message = "Metal interpolates at a chosen place only what an earlier stage hands on";
            return Err(Diagnostic::error(context.function.spans[inst], message));
        };
        let name = &context.names.globals[input];
        // A flat input is the same everywhere.
        let Some((interpolant, _)) = name.split_once(".interpolate_at") else { return Ok(Form::Transparent) };
        let call = match context.function[inst].op {
            Op::InterpolateAtSample => "sample(uint($1))",
            // Metal counts from the pixel's corner, in sixteenths, and the seventh is what it takes for the centre.
            Op::InterpolateAtOffset => "offset($1 + 0.4375)",
            _ => sampling_call(Sampling::Centroid),
        };
        Ok(Form::postfix(format!("{interpolant}.interpolate_at_{call}")))
    }
}

/// The end of the name of the method that reads an interpolant where `sampling` says, with its arguments.
pub fn sampling_call(sampling: Sampling) -> &'static str {
    if sampling == Sampling::Centroid { "centroid()" } else { "center()" }
}

/// The function in `precise::` for what fast math gets wrong: NaNs, a large argument of `tanh`, the axes of `atan2`.
fn precise_function(context: Context<'_>, inst: Inst) -> Option<&'static str> {
    Some(match context.function[inst].op {
        Op::MinNumber => "min",
        Op::MaxNumber => "max",
        Op::ClampNumber if is_saturation(context, inst) => "saturate",
        Op::ClampNumber => "clamp",
        Op::Tanh => "tanh",
        Op::Atan2 => "atan2",
        _ => return None,
    })
}

/// That namespace has functions only for 32-bit floats.
fn precise_call(context: Context<'_>, inst: Inst, name: &str) -> String {
    let ty = context.function[inst].ty;
    let wide = ty.with_scalar(Scalar::F32);
    let wide_name = ["float", "float2", "float3", "float4"][ty.lanes() as usize - 1];
    let count = if name == "saturate" { 1 } else { context.function.operands(inst).len() };
    let arguments: Vec<String> = (0..count).map(|index| context.cast_operand(inst, index, wide, wide_name)).collect();
    let call = format!("precise::{name}({})", arguments.join(", "));
    if ty == wide { call } else { format!("$t({call})") }
}

/// C++ widens small integers to `int` in arithmetic, which a cast undoes.
fn narrowed(form: Form, op: Op, ty: Type) -> Form {
    let is_small = ty.is_scalar() && ty.is_integer() && ty.scalar().is_some_and(|scalar| scalar.bits() < 32);
    match form {
        Form::Binary(operator, _) if is_small => Form::postfix(format!("$t($0 {operator} $1)")),
        Form::Expression(text, _) if is_small && matches!(op, Op::Negate | Op::Not) => {
            Form::postfix(format!("$t({text})"))
        }
        _ => form,
    }
}

fn bitcast(from: Type, to: Type) -> Form {
    Form::postfix(match (from.scalar(), to.scalar()) {
        (None, Some(_)) if to == Type::of(Scalar::U64) => "reinterpret_cast<ulong>($0)",
        (None, Some(_)) => "as_type<$t>(reinterpret_cast<ulong>($0))",
        (Some(_), None) if from != Type::of(Scalar::U64) => "reinterpret_cast<$t>(as_type<ulong>($0))",
        (_, None) => "reinterpret_cast<$t>($0)",
        _ if from.is_integer() && to.is_integer() && from.lanes() == to.lanes() => "$t($0)",
        _ => "as_type<$t>($0)",
    })
}

fn function_name(op: Op, ty: Type) -> Option<&'static str> {
    Some(match op {
        Op::Rem if ty.is_float() => "fmod",
        Op::MulHigh => "mulhi",
        Op::Mix => "mix",
        Op::Fma => "fma",
        Op::RoundEven => "rint",
        Op::Fract => "fract",
        Op::InverseSqrt => "rsqrt",
        Op::BitCount => "popcount",
        Op::BitReverse => "reverse_bits",
        Op::PackSnorm4x8 => "pack_float_to_snorm4x8",
        Op::PackUnorm4x8 => "pack_float_to_unorm4x8",
        Op::PackSnorm2x16 => "pack_float_to_snorm2x16",
        Op::PackUnorm2x16 => "pack_float_to_unorm2x16",
        Op::UnpackSnorm4x8 => "unpack_snorm4x8_to_float",
        Op::UnpackUnorm4x8 => "unpack_unorm4x8_to_float",
        Op::UnpackSnorm2x16 => "unpack_snorm2x16_to_float",
        Op::UnpackUnorm2x16 => "unpack_unorm2x16_to_float",
        Op::Ddx => "dfdx",
        Op::Ddy => "dfdy",
        _ => return common_function(op),
    })
}

pub fn atomic_name(atomic: Atomic) -> &'static str {
    match atomic {
        Atomic::Load => "load",
        Atomic::Store => "store",
        Atomic::Exchange => "exchange",
        Atomic::CompareExchange => "compare_exchange_weak",
        Atomic::Add => "fetch_add",
        Atomic::Sub => "fetch_sub",
        Atomic::Min => "fetch_min",
        Atomic::Max => "fetch_max",
        Atomic::And => "fetch_and",
        Atomic::Or => "fetch_or",
        Atomic::Xor => "fetch_xor",
    }
}

fn subgroup(context: Context<'_>, inst: Inst) -> Option<String> {
    Some(match context.function[inst].op {
        Op::Elect => "simd_is_first()".into(),
        Op::VoteAll => "simd_all($0)".into(),
        Op::VoteAny => "simd_any($0)".into(),
        Op::Ballot => "uint4(as_type<uint2>(ulong(simd_vote::vote_t(simd_ballot($0)))), 0u, 0u)".into(),
        Op::BroadcastFirst => "simd_broadcast_first($0)".into(),
        Op::QuadSwap => {
            format!("quad_shuffle_xor($0, {})", context.module.as_u32(context.function.operands(inst)[1])? % 3 + 1)
        }
        Op::QuadBroadcast => "quad_broadcast($0, $1)".into(),
        op @ (Op::Broadcast | Op::Shuffle | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown) => {
            format!("simd_{}($0, $1)", op.name())
        }
        Op::Subgroup(combiner, scan) => {
            let name = ["sum", "product", "min", "max", "and", "or", "xor"][combiner as usize];
            match (scan, combiner) {
                (Scan::Reduce, _) => format!("simd_{name}($0)"),
                (Scan::Inclusive, Combiner::Add | Combiner::Mul) => format!("simd_prefix_inclusive_{name}($0)"),
                (Scan::Exclusive, Combiner::Add | Combiner::Mul) => format!("simd_prefix_exclusive_{name}($0)"),
                _ => return None,
            }
        }
        _ => return None,
    })
}
