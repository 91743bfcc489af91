//! Spells single instructions in GLSL.

use base::{Diagnostic, Result};
use ir::{Inst, Op, Scalar, Space, Type, Value};

use super::dialect::Glsl;
use super::native::Native;
use super::{features as f, legacy};
use crate::common::{Context, Dialect, Form, Precedence, cannot_spell, common_function, spell_operator};

const DEMOTION: &str = "GL_EXT_demote_to_helper_invocation";

impl Glsl<'_> {
    pub fn spell_instruction(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let ir::InstData { op, ty, .. } = context.function[inst];
        let from = context.operand_type(inst, 0);
        self.require_for(context, inst)?;
        if let Some(name) = function_name(op, ty, from) {
            return Ok(Form::call(name));
        }
        let is_vulkan = self.features.version.vulkan;
        let int = |index: usize| context.cast_operand(inst, index, Type::I32, "int");
        Ok(match op {
            Op::Native(row) => self.native(Native::of(row), from)?,
            Op::Mod | Op::Rem => Form::Binary("%", Precedence::Product),
            Op::Select if from.is_vector() => Form::postfix("mix($2, $1, $0)"),
            Op::Bitcast => self.bitcast(from, ty)?,
            // These functions give signed integers.
            Op::BitCount => Form::postfix("$t(bitCount($0))"),
            Op::FindLsb => Form::postfix("$t(findLSB($0))"),
            Op::FindMsb => Form::postfix("$t(findMSB($0))"),
            Op::BitFieldExtract => Form::postfix(format!("bitfieldExtract($0, {}, {})", int(1), int(2))),
            Op::BitFieldInsert => Form::postfix(format!("bitfieldInsert($0, $1, {}, {})", int(2), int(3))),
            Op::Ldexp => {
                let integers = ty.with_scalar(Scalar::I32);
                let exponent = context.cast_operand(inst, 1, integers, &self.type_name(integers)?);
                Form::postfix(format!("ldexp($0, {exponent})"))
            }
            Op::Exponent => Form::statements("frexp($0, $r);"),
            Op::Significand => {
                let integers = self.type_name(ty.with_scalar(Scalar::I32))?;
                Form::statements(format!("{{ {integers} scratch; $r = frexp($0, scratch); }}"))
            }
            Op::MulHigh if ty.is_signed() => Form::statements("{ $t scratch; imulExtended($0, $1, $r, scratch); }"),
            Op::MulHigh => Form::statements("{ $t scratch; umulExtended($0, $1, $r, scratch); }"),
            Op::ArrayLength => Form::postfix("uint($0.length())"),
            Op::InterpolateAtSample => Form::postfix(format!("interpolateAtSample($0, {})", int(1))),
            Op::NonUniform if is_vulkan => {
                self.with_extension("GL_EXT_nonuniform_qualifier", Form::call("nonuniformEXT"))?
            }
            Op::NonUniform => Form::Transparent,
            Op::Demote if is_vulkan => self.with_extension(DEMOTION, Form::statements("demote;"))?,
            Op::IsHelper if is_vulkan => self.with_extension(DEMOTION, Form::call("helperInvocationEXT"))?,
            Op::IsHelper => {
                self.features.require(f::HELPER_INVOCATION)?;
                Form::postfix("gl_HelperInvocation")
            }
            Op::Atomic(atomic, ..) => self.atomic(context, inst, atomic)?,
            Op::Barrier { execution, memory, semantics } => self.barrier(execution, memory, semantics)?,
            Op::Raw(raw) => self.spell_raw(context, inst, raw)?,
            _ if let Some(form) = spell_operator(context, inst) => form,
            _ => self
                .subgroup(context, inst)?
                .ok_or_else(|| cannot_spell(context, inst, "GLSL"))?,
        })
    }

    /// `first` is the type of the first operand.
    fn native(&mut self, row: Native, first: Type) -> Result<Form> {
        let module = self.program.module;
        if self.features.version.is_legacy()
            && let Some(image) = module.types.as_image(first)
            && let Some(form) = legacy::sampling(row, image, module.entry_points[0].stage, &mut self.features)?
        {
            return Ok(form);
        }
        Ok(row.form())
    }

    fn with_extension(&mut self, extension: &'static str, form: Form) -> Result<Form> {
        self.features.extension(extension)?;
        Ok(form)
    }

    fn require_for(&mut self, context: Context<'_>, inst: Inst) -> Result<()> {
        let ir::InstData { op, ty, .. } = context.function[inst];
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

    fn bitcast(&mut self, from: Type, to: Type) -> Result<Form> {
        let (Some(source), Some(target)) = (from.scalar(), to.scalar()) else {
            return self.address_cast(from, to);
        };
        let function = if let Some(name) = packing_function(from, to) {
            name.to_owned()
        } else if from.lanes() != to.lanes() {
            // What is left is between two unsigned words and a signed integer, which no one function does.
            let wide = self.type_name(Type::of(Scalar::U64))?;
            let form = if to.is_vector() {
                format!("unpackUint2x32({wide}($0))")
            } else {
                "$t(packUint2x32($0))".into()
            };
            return Ok(Form::postfix(form));
        } else if source.is_float() || target.is_float() {
            self.features.require(f::BIT_CASTS)?;
            format!("{}BitsTo{}", name_in_bitcast(source).to_ascii_lowercase(), name_in_bitcast(target))
        } else if self.features.version.is_legacy() {
            // All integers are signed there.
            return Ok(Form::Transparent);
        } else {
            return Ok(Form::postfix("$t($0)"));
        };
        // The function comes with the extensions of its types.
        self.type_name(from)?;
        self.type_name(to)?;
        Ok(Form::call(function))
    }

    /// A cast to or from a device address, which only unsigned integers have.
    fn address_cast(&mut self, from: Type, to: Type) -> Result<Form> {
        if from.is_vector() || to.is_vector() {
            self.features.extension("GL_EXT_buffer_reference_uvec2")?;
        }
        let bits = if from.scalar().is_some() { from } else { to };
        match bits.scalar() {
            Some(scalar) if scalar.is_signed() => {
                let unsigned = self.type_name(bits.with_scalar(scalar.to_unsigned()))?;
                Ok(Form::postfix(format!("$t({unsigned}($0))")))
            }
            _ => Ok(Form::postfix("$t($0)")),
        }
    }
}

fn function_name(op: Op, ty: Type, from: Type) -> Option<&'static str> {
    Some(match op {
        Op::Mod if ty.is_float() => "mod",
        Op::Not if ty.is_bool() && ty.is_vector() => "not",
        Op::Equal if from.is_vector() => "equal",
        Op::NotEqual if from.is_vector() => "notEqual",
        Op::Less if from.is_vector() => "lessThan",
        Op::LessEqual if from.is_vector() => "lessThanEqual",
        Op::Greater if from.is_vector() => "greaterThan",
        Op::GreaterEqual if from.is_vector() => "greaterThanEqual",
        Op::BitCount if ty.is_signed() => "bitCount",
        Op::FindLsb if ty.is_signed() => "findLSB",
        Op::FindMsb if ty.is_signed() => "findMSB",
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

/// What a function such as `floatBitsToInt` calls `scalar`.
fn name_in_bitcast(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F16 => "Float16",
        Scalar::F32 => "Float",
        Scalar::F64 => "Double",
        Scalar::I16 => "Int16",
        Scalar::U16 => "Uint16",
        Scalar::I64 => "Int64",
        Scalar::U64 => "Uint64",
        Scalar::I32 => "Int",
        _ => "Uint",
    }
}

/// The function that turns a short vector into one scalar of the same size, or back.
pub fn packing_function(from: Type, to: Type) -> Option<&'static str> {
    let (vector, whole) = if from.is_vector() { (from, to) } else { (to, from) };
    if vector.lanes() != 2 || !whole.is_scalar() {
        return None;
    }
    let (pack, unpack) = match (vector.scalar()?, whole.scalar()?) {
        (Scalar::U32, Scalar::F64) => ("packDouble2x32", "unpackDouble2x32"),
        (Scalar::U32, Scalar::U64) => ("packUint2x32", "unpackUint2x32"),
        (Scalar::I32, Scalar::I64) => ("packInt2x32", "unpackInt2x32"),
        (Scalar::F16, Scalar::U32) => ("packFloat2x16", "unpackFloat2x16"),
        _ => return None,
    };
    Some(if from.is_vector() { pack } else { unpack })
}
