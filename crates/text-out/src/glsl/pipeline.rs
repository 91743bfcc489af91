//! The passes that raise a module to what GLSL can say.

use base::{Diagnostic, Result};
use ir::{Binding, Global, Module, Op, Scalar, Type};
use passes::resources::trace_resources;
use raise::{Blocks, Interface, Memory, Operation, SampleMask, apply, run};

use super::attachments::{self, Attachments};
use super::draw_parameters::{self, Fallbacks};
use super::features::{self as f, Features, NEVER};
use super::interface::{self, Predeclared};
use super::views::Views;
use super::{
    Options, Version, bindings, built_ins, heaps, images, legacy, modes, precision, restrictions, specialized_arrays,
    tessellation, webgl,
};

/// What the passes have settled, and the printer must know.
pub struct Raised {
    /// GLSL's entry point has neither parameters nor a result.
    pub interface: Interface,
    pub predeclared: Predeclared,
    pub blocks: Blocks,
    pub attachments: Attachments,
    pub fallbacks: Fallbacks,
    /// The binding of the sampler in each texture that was joined with one.
    pub joined: Vec<(Global, Binding)>,
    pub warnings: Vec<Diagnostic>,
}

pub fn check_support(module: &Module, options: &Options) -> Result<()> {
    if options.version.vulkan {
        Ok(())
    } else {
        raise::refuse_heaps(module, "OpenGL")
    }
}

pub fn raise(
    module: &mut Module,
    common: &raise::Options,
    options: &Options,
    features: &mut Features,
) -> Result<Raised> {
    let version = options.version;
    let mut written_uses = Vec::new();
    if options.spirv_cross_names {
        // Its callers set a uniform for each texture that the code names, even if nothing comes of that.
        run(module, passes::bind_parameters)?;
        written_uses = raise::image_uses(module);
    }
    raise::prepare(module, common, passes::Fallthrough::Allowed, Memory::Undefined)?;
    check_support(module, options)?;
    if let Some(binding) = options.heap_binding {
        run(module, |module| heaps::bind(module, binding))?;
    }
    run(module, restrictions::widen_critical_section)?;
    let mut fallbacks = Fallbacks::new();
    if !version.vulkan {
        fallbacks = run(module, |module| draw_parameters::lower(module, options))?;
        run(module, restrictions::broadcast_from_constants)?;
    }
    if version.es {
        apply(module, raise::drop_untested_depth)?;
    }
    run(module, |module| restrictions::make_indices_constant(module, features))?;
    run(module, |module| {
        raise::switches_to_branches(module, |selector| !can_switch(selector, version))
    })?;

    raise_varyings(module, options, features)?;
    let attachments = run(module, |module| attachments::lower(module, options, features))?;
    let blocks = run(module, |module| bindings::realize_layouts(module, options))?;
    let scalar_of = |kind| built_ins::scalar(kind, version);
    run(module, |module| raise::retype_built_ins(module, scalar_of, SampleMask::Array))?;
    run(module, restrictions::index_by_invocation)?;
    run(module, |module| restrictions::choose_interpolants(module, version))?;
    run(module, restrictions::lower_matrix_transfers)?;

    let resources = trace_resources(module, module.roots())?;
    let mut views = Views::new(&resources, options);
    // Declaring changes the types of images, so the module is whole again only when their uses have followed.
    let given_formats = run(module, |module| {
        let old_types: Vec<_> = module.globals.values().map(|data| data.ty).collect();
        let given_formats = images::declare(module, &resources.usage, options);
        images::lower(module, &mut views, features)?;
        views.add_for_dead_uses(module, &written_uses);
        if module.globals.values().zip(old_types).any(|(data, old)| data.ty != old) {
            passes::remove_dead_code(module)?;
        }
        Ok(given_formats)
    })?;

    // This late, because the passes above emit operations that an old version lacks.
    run(module, |module| {
        raise::expand(module, |module, operation| lacks(module, operation, version))
    })?;
    run(module, raise::tidy)?;
    run(module, raise::store_to_swizzles)?;
    if version.vulkan {
        run(module, specialized_arrays::copy_by_elements)?;
    }
    // No pass after this adds a loop, or moves an index away from its use.
    if version.es && version.is_legacy() && !options.beyond_webgl {
        run(module, webgl::restrict)?;
    }
    if version.es {
        run(module, precision::widen_operands)?;
    }

    let is_spare = |module: &Module, global| raise::is_invisible(module, global) || views.is_replaced(module, global);
    apply(module, |module| raise::strip(module, is_spare))?;
    // Unused resources keep their slots from the others, whether or not they are declared.
    let slots = bindings::assign_slots(module, &views.joined, common, options)?;
    if common.strip_unused {
        apply(module, raise::strip_unused)?;
    }
    let predeclared = run(module, |module| interface::gather(module, options, features))?;

    let mut warnings = Vec::from_iter(tessellation::lost_modes(module));
    warnings.extend(modes::unknown_view_count(module, options));
    for image in given_formats.into_iter().filter(|&image| module.globals.contains(image)) {
        warnings.extend(images::supplied_format(module, image));
    }
    let interface = Interface { slots, ..Interface::default() };
    Ok(Raised { interface, predeclared, blocks, attachments, fallbacks, joined: views.joined, warnings })
}

/// Leaves only the inputs and outputs, and the copies of whole arrays, that the dialect has.
fn raise_varyings(module: &mut Module, options: &Options, features: &Features) -> Result<()> {
    run(module, |module| interface::split_members(module, options, features))?;
    run(module, |module| interface::flatten(module, options, features))?;
    if !features.offers(f::ENHANCED_LAYOUTS) {
        let is_users = |module: &Module, global| module.globals[global].io.built_in.is_none();
        run(module, |module| raise::merge_components(module, is_users))?;
    }
    if options.version.is_legacy() {
        run(module, legacy::read_attributes_as_floats)?;
    }
    if options.version.is_legacy() && options.version.es {
        run(module, legacy::fill_arrays)?;
        run(module, legacy::store_members)?;
    }
    run(module, |module| interface::split_whole_accesses(module, options.version))
}

fn can_switch(selector: Type, version: Version) -> bool {
    !version.is_legacy() && selector.scalar().is_none_or(|scalar| scalar.bits() < 64)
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
            before(400, NEVER)
        }
        _ => false,
    }
}
