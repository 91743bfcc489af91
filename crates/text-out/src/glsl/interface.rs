//! Gives a stage's inputs and outputs the types that GLSL allows them, and gathers those that it declares itself.
//!
//! GLSL's entry point has no parameters and no result, so the others stay as they are.
//!
//! ```text
//! in vec4 position[3];  position[i]      =>      gl_in[i].gl_Position
//! ```

use base::{Diagnostic, HashSet, Result};
use ir::{BuiltIn, Global, Interpolation, Module, Op, Space, Stage, Type, TypeData, Value};
use passes::resources::{Usage, trace_resources};
use raise::Record;

use super::attachments::LAST_COLORS;
use super::features::{self as f, Features, NEVER};
use super::{Options, Version, built_ins, legacy};

/// The arrays that GLSL declares, and that stand for several of the IR's globals.
#[derive(Default)]
pub struct Predeclared {
    /// Each array of blocks, with the built-ins that became its members. Those have been dropped, and keep their data.
    pub arrays: Vec<(Global, Vec<Global>)>,
    /// `gl_FragData`.
    pub colors: Option<Global>,
    /// What extensions declare: `gl_LastFragData`, and the substitutes that the options name.
    pub foreign: Vec<Global>,
}

impl Predeclared {
    pub fn contains(&self, global: Global) -> bool {
        self.colors == Some(global)
            || self.foreign.contains(&global)
            || self.arrays.iter().any(|&(array, _)| array == global)
    }

    /// The array that the built-in `member` is in.
    pub fn holder(&self, member: Global) -> Option<Global> {
        self.arrays
            .iter()
            .find(|(_, members)| members.contains(&member))
            .map(|&(array, _)| array)
    }

    /// The module's globals and the members of the arrays, in the order of their declarations.
    pub fn with_members(&self, module: &Module) -> Vec<Global> {
        let mut globals: Vec<Global> = module.globals.handles().collect();
        globals.extend(self.arrays.iter().flat_map(|(_, members)| members));
        globals.sort();
        globals
    }
}

/// Whether `space` holds what one stage hands to another, rather than vertex attributes, colours or anything else.
pub fn is_varying(stage: Stage, space: Space) -> bool {
    match space {
        Space::Input => stage != Stage::Vertex,
        Space::Output => stage != Stage::Fragment,
        _ => false,
    }
}

/// Comes last: nothing may fold or drop anything afterwards.
pub fn gather(module: &mut Module, options: &Options, features: &mut Features) -> Result<Predeclared> {
    let stage = module.entry_points[0].stage;
    let mut predeclared = Predeclared::default();
    if stage == Stage::Fragment && features.version.is_legacy() {
        predeclared.colors = legacy::gather_colors(module, features)?;
    }

    for (global, data) in module.globals.iter() {
        let is_last_colors = data.name == LAST_COLORS && !options.fetched_colors.is_empty();
        if is_last_colors || options.substitutes.iter().any(|it| it.name == data.name) {
            predeclared.foreign.push(global);
        }
    }

    let mut groups = Vec::<(&str, Vec<Global>)>::new();
    for (global, data) in module.globals.iter() {
        if let Some(kind) = data.io.built_in
            && raise::is_arrayed(module, global)
            && let Some(name) = built_ins::array_of(kind, stage, module.pointer_of(global).space)
        {
            match groups.iter_mut().find(|(known, _)| *known == name) {
                Some((_, members)) => members.push(global),
                None => groups.push((name, vec![global])),
            }
        }
    }
    for (name, members) in groups {
        predeclared.arrays.push((gather_array(module, name, &members)?, members));
    }
    Ok(predeclared)
}

fn gather_array(module: &mut Module, name: &str, members: &[Global]) -> Result<Global> {
    let first = module.pointer_of(members[0]);
    let length = match module.types.get(first.pointee) {
        TypeData::Array { length: Some(length), .. } => length,
        _ => module.number(1u32),
    };
    let is_passed_through = module.passed_through().any(|global| members.contains(&global));
    let record = Record {
        name: name.into(),
        type_name: name.into(),
        space: first.space,
        globals: members,
        vertices: Some(length),
    };
    let array = raise::gather(module, record)?;
    if is_passed_through {
        module.entry_points[0].interface.push(array);
    }
    Ok(array)
}

/// Makes varyings of the members of the blocks and structs that are to link by those members' names.
pub fn split_members(module: &mut Module, options: &Options, features: &Features) -> Result<()> {
    if !options.flatten_varyings && !options.keep_varying_names {
        return Ok(());
    }
    let version = options.version;
    let stage = module.entry_points[0].stage;
    let members = raise::split_members(module, |module, global| {
        let ty = raise::type_for_one_vertex(module, global);
        let has_type = if module.types.as_struct(ty).is_some_and(|data| data.io_block) {
            features.offers(f::IO_BLOCKS)
        } else {
            !(version.is_legacy() || version.es && has_nested_parts(module, ty))
        };
        is_varying(stage, module.pointer_of(global).space) && (options.flatten_varyings || !has_type)
    })?;
    if version.vulkan {
        return Ok(());
    }
    for member in members {
        module.globals[member].io.location = None;
    }
    if options.keep_varying_names && !version.at_least(440, 310) {
        drop_locations_of_blocks(module);
    }
    Ok(())
}

fn drop_locations_of_blocks(module: &mut Module) {
    for global in module.globals.handles() {
        let ty = raise::element_of(module, global);
        if let Some(block) = module.types.as_struct_mut(ty).filter(|data| data.io_block) {
            module.globals[global].io.location = None;
            for member in &mut block.members {
                member.io.location = None;
            }
        }
    }
}

/// Splits each input or output whose type GLSL does not allow there.
pub fn flatten(module: &mut Module, options: &Options, features: &Features) -> Result<()> {
    // The member of a struct is no interpolant.
    let mut usage = Default::default();
    if module.globals.handles().any(|global| is_struct_input(module, global)) {
        usage = trace_resources(module, module.roots())?.usage;
    }
    let mut indexed = HashSet::default();
    if options.version.es {
        refuse_nested_control_outputs(module)?;
        indexed = colors_indexed_at_run_time(module);
    }
    raise::flatten(module, |module, global| {
        is_struct_input(module, global) && usage[global].contains(Usage::INTERPOLATED)
            || indexed.contains(&global)
            || must_flatten(module, global, options, features)
    })
}

/// The invocations of a control shader share their outputs, so none can work on a copy that is flattened at the end.
fn refuse_nested_control_outputs(module: &Module) -> Result<()> {
    if module.entry_points[0].stage != Stage::TessellationControl {
        return Ok(());
    }
    for (global, data) in module.globals.iter() {
        if module.pointer_of(global).space != Space::Output {
            continue;
        }
        let ty = raise::type_for_one_vertex(module, global);
        let is_block = module.types.as_struct(module.types.innermost(ty)).is_some_and(|it| it.io_block);
        if !is_block && has_nested_parts(module, ty) {
            let message =
                format!("ESSL cannot express `{}`, an output that has an array or a struct inside it", data.name);
            return Err(Diagnostic::error(data.span, message).hint("put it in an output block"));
        }
    }
    Ok(())
}

/// glslang takes only constants as indices of a fragment shader's outputs in ESSL, even to pick a lane.
fn colors_indexed_at_run_time(module: &Module) -> HashSet<Global> {
    let mut indexed = HashSet::default();
    if module.entry_points[0].stage != Stage::Fragment {
        return indexed;
    }
    for function in module.functions.values() {
        for inst in function.walk() {
            if let (Op::Element, &[Value::Global(global), Value::Inst(_) | Value::Parameter(_)]) =
                (function[inst].op, function.operands(inst))
                && module.pointer_of(global).space == Space::Output
                && module.globals[global].io.built_in.is_none()
            {
                indexed.insert(global);
            }
        }
    }
    indexed
}

fn is_struct_input(module: &Module, global: Global) -> bool {
    let pointer = module.pointer_of(global);
    let data = module.types.as_struct(module.types.innermost(pointer.pointee));
    pointer.space == Space::Input && data.is_some_and(|data| !data.io_block)
}

/// Whether an array or a struct lies within `ty`.
fn has_nested_parts(module: &Module, ty: Type) -> bool {
    module.types.contains(ty, |inner| inner != ty && inner.scalar().is_none())
}

fn must_flatten(module: &Module, global: Global, options: &Options, features: &Features) -> bool {
    let types = &module.types;
    let version = features.version;
    let pointer = module.pointer_of(global);
    let mut ty = pointer.pointee;
    if raise::is_arrayed(module, global) {
        ty = types.part(ty, 0).unwrap_or_default();
    }
    if module.globals[global].io.built_in.is_some() || ty.is_scalar() || ty.is_vector() {
        return false;
    }
    let as_struct = types.as_struct(types.innermost(ty));
    let is_nested = has_nested_parts(module, ty);
    let is_qualified =
        |member: &ir::Member| member.io.location.is_some() || member.io.interpolation != Interpolation::Perspective;
    match (module.entry_points[0].stage, pointer.space) {
        (Stage::Vertex, Space::Input) => as_struct.is_some() || types.is_array(ty) && !version.at_least(150, NEVER),
        (Stage::Fragment, Space::Output) => {
            // ESSL takes only constants as indices of an array of outputs.
            is_nested || !types.is_array(ty) || types.innermost(ty).is_matrix() || version.is_legacy() || version.es
        }
        (Stage::TessellationControl | Stage::Mesh | Stage::MeshNv, Space::Output) => false,
        _ if !features.offers(f::VARYING_LOCATIONS) && !options.keep_varying_names => true,
        _ => match as_struct {
            // What is left of these is an array.
            Some(_) if options.flatten_varyings || version.is_legacy() => true,
            Some(data) if data.io_block && options.keep_varying_names && !version.vulkan => {
                !features.offers(f::IO_BLOCKS)
            }
            Some(data) if data.io_block => !version.at_least(440, 310),
            Some(data) if data.members.iter().any(is_qualified) => true,
            _ => version.es && is_nested,
        },
    }
}

/// Copies part by part what GLSL cannot copy whole: the arrays of all vertices, the sample mask, blocks, and in
/// ESSL 1.00 any array.
pub fn split_whole_accesses(module: &mut Module, version: Version) -> Result<()> {
    let is_block = |module: &Module, ty: Type| {
        module
            .types
            .as_struct(module.types.innermost(ty))
            .is_some_and(|data| data.io_block)
    };
    raise::split_whole_accesses(module, |module, place, pointer| {
        let built_in = place.as_global().and_then(|global| module.globals[global].io.built_in);
        raise::is_whole_arrayed(module, place, pointer)
            || built_in == Some(BuiltIn::SampleMask)
            || matches!(pointer.space, Space::Input | Space::Output) && is_block(module, pointer.pointee)
            || version.es && version.is_legacy() && module.types.is_array(pointer.pointee)
    })
}
