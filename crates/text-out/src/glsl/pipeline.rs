//! The passes that raise a module to what GLSL can say.

use base::{Diagnostic, Result};
use ir::{Binding, Builder, BuiltIn, Global, Module, Op, Rewrite, Scalar, Space, Stage, Type, Value};
use passes::resources::{Usage, trace_resources};

use super::features::{self, Features};
use super::{Options, Version, built_ins, images, precision, specialized_arrays};
use raise::ResourceClass;
use raise::{Blocks, BufferRules, Operation, Outermost, Rules, SampleMask};

pub struct Raised {
    pub blocks: Blocks,
    /// The binding of the sampler in each texture that was joined with one.
    pub samplers: Vec<(Global, Binding)>,
}

pub fn raise(
    module: &mut Module,
    common: &raise::Options,
    options: &Options,
    features: &mut Features,
) -> Result<Raised> {
    let version = options.version;
    raise::prepare(module, common, passes::Fallthrough::Allowed)?;
    super::instructions::widen_critical_section(module)?;
    if !version.vulkan {
        raise::refuse_heaps(module, "OpenGL")?;
        add_base_instance(module, options)?;
        broadcast_from_constants(module)?;
    }
    if version.es {
        raise::drop_untested_depth(module);
    }
    make_indices_constant(module, features)?;
    raise::switches_to_branches(module, |ty| version.is_legacy() || ty.scalar().is_some_and(|it| it.bits() == 64))?;
    let usage = trace_resources(module, module.roots())?.usage;
    raise::flatten(module, |module, global| {
        // The member of a struct is no interpolant.
        let is_struct = module
            .types
            .as_struct(module.types.innermost(module.pointer_of(global).pointee))
            .is_some_and(|it| !it.io_block);
        is_struct && usage[global].contains(Usage::INTERPOLATED) || must_flatten(module, global, features)
    })?;
    if !features.offers(features::ENHANCED_LAYOUTS) {
        raise::merge_components(module, |module, global| module.globals[global].io.built_in.is_none())?;
    }
    raise::split_whole_accesses(module, |module, pointer, ty| {
        let is_block = module.types.as_struct(module.types.innermost(ty.pointee)).is_some_and(|data| data.io_block);
        raise::is_whole_arrayed(module, pointer, ty)
            || pointer.as_global().is_some_and(|it| module.globals[it].io.built_in == Some(BuiltIn::SampleMask))
            || is_block && matches!(ty.space, Space::Input | Space::Output)
            || version.es && version.is_legacy() && module.types.is_array(ty.pointee)
    })?;
    let blocks = raise::realize_layouts(module, |_, pointer| buffer_rules(pointer.space, options))?;

    raise::retype_built_ins(module, |kind| built_ins::scalar(kind, version.vulkan), SampleMask::Array)?;
    index_by_invocation(module)?;
    choose_interpolants(module, version)?;
    super::instructions::lower_matrix_transfers(module)?;
    let samplers = images::lower(module, options, features)?;
    // Last, because the passes above emit operations that an old version lacks.
    raise::expand(module, |module, operation| lacks(module, operation, version))?;
    raise::tidy(module)?;
    raise::store_to_swizzles(module)?;
    if version.vulkan {
        specialized_arrays::copy_by_elements(module)?;
    }
    if version.es {
        precision::widen_operands(module)?;
    }
    raise::strip(module, |module, global| raise::is_invisible(module, global) || samplers.is_replaced(module, global));
    Ok(Raised { blocks, samplers: samplers.joined() })
}

/// Picking a texture or a uniform block at run time came late, and ESSL never picks a storage buffer or image so.
fn make_indices_constant(module: &mut Module, features: &Features) -> Result<()> {
    let version = features.version;
    // OpenGL wants one index for all the invocations of a draw, and has no word for any other.
    let is_divergent = if version.vulkan { Default::default() } else { raise::picked_divergently(module) };
    raise::make_indices_constant(module, |module, global| {
        let has_length = module.fixed_part_count(module.pointer_of(global).pointee).is_some();
        match ResourceClass::of(module, global) {
            _ if version.vulkan && !has_length => false,
            _ if is_divergent[global] => true,
            Some(ResourceClass::StorageBuffer | ResourceClass::StorageTexture) => version.es,
            _ => !features.offers(features::SHADER5),
        }
    })
}

pub fn has_uniform_blocks(options: &Options) -> bool {
    options.version.at_least(140, 300) && !options.flatten_uniform_buffers
}

/// OpenGL's push constants, and its uniform buffers before it had blocks, are plain uniforms without a layout.
fn buffer_rules(space: Space, options: &Options) -> Option<BufferRules> {
    use Rules::{Scalar, Std140, Std430};
    let version = options.version;
    let choices: &[Rules] = match space {
        Space::Uniform if options.flatten_uniform_buffers => &[],
        Space::Uniform if version.vulkan => &[Std140, Std430, Scalar],
        Space::Uniform if has_uniform_blocks(options) => &[Std140],
        Space::StorageBuffer if !version.vulkan => &[Std430, Std140],
        Space::StorageBuffer | Space::PushConstant | Space::PhysicalStorageBuffer | Space::ShaderRecordBufferKHR
            if version.vulkan =>
        {
            &[Std430, Std140, Scalar]
        }
        _ => return None,
    };
    let has_offsets = version.vulkan || version.at_least(440, u32::MAX);
    Some(BufferRules { choices, outermost: if has_offsets { Outermost::BlockWithOffsets } else { Outermost::Block } })
}

/// Whether the type of an input or output is one that GLSL does not allow there.
fn must_flatten(module: &Module, global: Global, features: &Features) -> bool {
    let (pointer, types, version) = (module.pointer_of(global), &module.types, features.version);
    let ty = if raise::is_arrayed(module, global) {
        types.part(pointer.pointee, 0).unwrap_or_default()
    } else {
        pointer.pointee
    };
    let has_struct = types.as_struct(types.innermost(ty));
    let is_nested = types.contains(ty, |inner| inner != ty && inner.scalar().is_none());
    match (module.entry_points[0].stage, pointer.space) {
        _ if module.globals[global].io.built_in.is_some() || ty.is_scalar() || ty.is_vector() => false,
        (Stage::Vertex, Space::Input) => has_struct.is_some() || types.is_array(ty) && !version.at_least(150, u32::MAX),
        (Stage::Fragment, Space::Output) => {
            // ESSL takes only constants as indices of an array of outputs.
            is_nested || !types.is_array(ty) || types.innermost(ty).is_matrix() || version.is_legacy() || version.es
        }
        (Stage::TessellationControl | Stage::Mesh | Stage::MeshNv, Space::Output) => false,
        _ if !features.offers(features::VARYING_LOCATIONS) => true,
        _ => match has_struct {
            Some(data) if data.io_block => !version.at_least(440, 310),
            Some(data) => {
                version.es && is_nested
                    || data
                        .members
                        .iter()
                        .any(|it| it.io.location.is_some() || it.io.interpolation != ir::Interpolation::Perspective)
            }
            None => version.es && is_nested,
        },
    }
}

/// A control shader writes only its own vertex, and GLSL wants that said with the very name `gl_InvocationID`.
fn index_by_invocation(module: &mut Module) -> Result<()> {
    fn own_place(b: &mut Builder<'_>, place: Value) -> Value {
        let Some((op, operands)) = b.function.definition(place) else { return place };
        let mut operands = ir::Operands::from_slice(operands);
        match operands[0] {
            Value::Global(_) => operands[1] = raise::load_built_in(b, BuiltIn::InvocationId, Type::I32),
            base => operands[0] = own_place(b, base),
        }
        b.op(op, &operands)
    }
    if module.entry_points[0].stage != Stage::TessellationControl {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let (Op::Store, &[place, _]) = (b.function[inst].op, b.function.operands(inst)) else {
            return Ok(Rewrite::Keep);
        };
        if b.function.root(place).as_global().is_some_and(|global| raise::is_arrayed(b.module, global)) {
            b.function.operands_mut(inst)[0] = own_place(b, place);
        }
        Ok(Rewrite::Keep)
    })
}

/// GLSL interpolates no built-in. ESSL, and GLSL before 4.40, interpolate a whole vector and never one lane.
fn choose_interpolants(module: &mut Module, version: Version) -> Result<()> {
    module.rewrite_only(raise::interpolates, |b, inst| {
        let (op, mut operands) = (b.function[inst].op, ir::Operands::from_slice(b.function.operands(inst)));
        if !raise::interpolates(op) {
            return Ok(Rewrite::Keep);
        }
        if b.function.root(operands[0]).as_global().is_some_and(|it| b.module.globals[it].io.built_in.is_some()) {
            return Err(Diagnostic::error(b.span, "GLSL cannot interpolate a built-in at a chosen place"));
        }
        match b.function.definition(operands[0]) {
            Some((Op::Element, &[vector, lane]))
                if b.pointee(vector).is_vector() && !version.at_least(440, u32::MAX) =>
            {
                operands[0] = vector;
                let whole = b.op(op, &operands);
                Ok(Rewrite::Replace(b.extract_at(whole, lane)))
            }
            _ => Ok(Rewrite::Keep),
        }
    })
}

/// OpenGL broadcasts within a quad only from a lane that is a constant, so all four are read and one is kept.
fn broadcast_from_constants(module: &mut Module) -> Result<()> {
    module.rewrite_only(
        |op| op == Op::QuadBroadcast,
        |b, inst| {
            let (Op::QuadBroadcast, &[value, wanted]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            if wanted.as_const().is_some() {
                return Ok(Rewrite::Keep);
            }
            let mut kept = None;
            for lane in 0..4u32 {
                let number = b.number(lane);
                let (read, is_wanted) =
                    (b.op(Op::QuadBroadcast, &[value, number]), b.equals_any(wanted, [lane.into()]));
                kept = Some(kept.map_or(read, |earlier| b.select(is_wanted, read, earlier)));
            }
            Ok(kept.into())
        },
    )
}

/// OpenGL's `gl_InstanceID` does not count from the first instance of the draw, as Vulkan's index does.
fn add_base_instance(module: &mut Module, options: &Options) -> Result<()> {
    let Some(index) = raise::find_built_in(module, BuiltIn::InstanceIndex, Space::Input) else { return Ok(()) };
    let mut base = None;
    module.rewrite(|b, inst| {
        if b.function[inst].op != Op::Load || b.function.operands(inst) != [index.into()] {
            return Ok(Rewrite::Keep);
        }
        let base = *base.get_or_insert_with(|| match options.version.at_least(460, u32::MAX) {
            true => raise::built_in(b.module, BuiltIn::BaseInstance, Space::Input, Type::I32),
            false if options.spirv_cross_names => {
                b.module.add_global("SPIRV_Cross_BaseInstance", Type::I32, Space::UniformConstant)
            }
            false => b.module.add_global("base_instance", Type::I32, Space::UniformConstant),
        });
        let [index, base] = [index, base].map(|global| b.load(global.into()));
        let base = b.bitcast(base, b.type_of(index));
        Ok(Rewrite::Replace(b.op(Op::Add, &[index, base])))
    })
}

fn lacks(module: &Module, Operation { op, ty, from }: Operation, version: Version) -> bool {
    let before = |desktop, es| !version.at_least(desktop, es);
    let bits = from.scalar().map_or(0, Scalar::bits);
    match op {
        Op::Rem => ty.is_float() || ty.is_signed() || version.is_legacy(),
        Op::Mod => ty.is_integer() && version.is_legacy(),
        Op::Dot => from.is_integer(),
        Op::OrderedNotEqual | Op::MinNumber | Op::MaxNumber | Op::ClampNumber | Op::QuantizeToF16 => true,
        Op::And | Op::Or => ty.is_bool() && ty.is_vector(),
        Op::Select if from.is_vector() && ty.is_float() => before(130, 300),
        Op::Select if from.is_vector() => before(450, 310),
        // WebGL has no `?:` on arrays or structs.
        Op::Select => version.es && (module.types.is_array(ty) || module.types.as_struct(ty).is_some()),
        Op::Bitcast => {
            let to = ty.scalar().map_or(bits, Scalar::bits);
            bits != 0 && bits != to && super::spell::packing_function(from, ty).is_none()
        }
        Op::Sign if ty.is_integer() && !ty.is_signed() => true,
        Op::Abs | Op::Sign | Op::Min | Op::Max | Op::Clamp => ty.is_integer() && version.is_legacy(),
        Op::Trunc | Op::Round | Op::RoundEven | Op::IsNan | Op::IsInfinite => version.is_legacy(),
        Op::Sinh | Op::Cosh | Op::Tanh | Op::Asinh | Op::Acosh | Op::Atanh => version.is_legacy(),
        Op::Transpose | Op::OuterProduct => before(120, 300),
        Op::Inverse => before(140, 300),
        Op::Determinant => before(150, 300),
        Op::Fma => before(400, 320),
        Op::Ldexp | Op::Significand | Op::Exponent => before(400, 310),
        Op::MulHigh | Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb => bits != 32 || before(400, 310),
        Op::BitFieldExtract | Op::BitFieldInsert => bits != 32 || before(400, 310),
        Op::PackSnorm4x8 | Op::PackUnorm4x8 | Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 => before(400, 310),
        Op::PackSnorm2x16 | Op::PackUnorm2x16 | Op::UnpackSnorm2x16 | Op::UnpackUnorm2x16 => before(420, 300),
        Op::DdxFine | Op::DdyFine | Op::FwidthFine | Op::DdxCoarse | Op::DdyCoarse | Op::FwidthCoarse => {
            before(400, u32::MAX)
        }
        _ => false,
    }
}
