//! Module-scope constants, overrides and variables.

use base::{Diagnostic, Name, Result, Span, Warning};
use ir::{Access, Binding, FunctionId, Global, Number, Space, Specialization, Stage, Value};

use super::statement::{self, typed_initializer};
use super::{
    Checker, Meaning, Operand, Phase, Variable, WITH_WORKGROUPS, WITH_WRITES, attribute, convert, fail, specializable,
    type_name,
};
use crate::syntax::tree::{self, Attribute, AttributeKind, Keyword, List};
use crate::types::{Length, Pointer, Ty, is_buffer, lay_out};

pub(super) fn declare(c: &mut Checker, variable: &tree::Variable, attributes: List<Attribute>) -> Result<Meaning> {
    match variable.keyword {
        Keyword::Var => declare_variable(c, variable, attributes).map(Meaning::Variable),
        Keyword::Override => declare_override(c, variable, attributes),
        _ => statement::declare(c, variable).map(Meaning::Value),
    }
}

/// An override becomes a specialization constant, unless it is derived from others and the user does not set it.
fn declare_override(c: &mut Checker, variable: &tree::Variable, attributes: List<Attribute>) -> Result<Meaning> {
    let name = c.tree.names.name(variable.name.symbol);
    let span = variable.name.span;
    attribute::allow(c, attributes, "an override", |kind| kind == AttributeKind::Id)?;
    let id = attribute::integer(c, attributes, AttributeKind::Id)?;
    if id.is_some_and(|id| id > 0xffff || !c.override_ids.insert(id)) {
        return fail(span, "an override's `@id` must be its own, and below 65536");
    }
    let (ty, initializer) = typed_initializer(c, variable)?;
    let Some(scalar) = ty.numeric().as_scalar() else {
        return fail(span, format!("an override must be a scalar, not `{}`", c.types.spell(ty)));
    };
    if let Some(initializer) = &initializer {
        convert::no_later_than(initializer, Phase::Override)?;
    }
    let is_named_by = |key: &String| name == key || id.is_some() && key.parse().ok() == id;
    let is_derived = initializer.is_some_and(|operand| operand.phase != Phase::Const);
    let follows = is_derived && !c.set_overrides.iter().any(is_named_by);
    if follows && let Some(derived) = initializer {
        if id.is_some() {
            let message = format!("`{name}` follows the overrides in its initializer, and a pipeline cannot set it");
            c.diagnostics.push(
                Diagnostic::warning(Warning::Overrides, span, message)
                    .hint("set it when compiling, with `--specialize`"),
            );
        }
        return Ok(derived_override(c, name, derived));
    }
    let given = initializer.and_then(|operand| c.b.module.as_number(operand.value));
    let default = given.unwrap_or(Number::from_bits(scalar, 0));
    // One that is only here because the user sets it takes no id, so that the others keep theirs.
    let is_set_by_name = id.is_none() && !is_derived;
    let constant =
        c.b.module
            .specialization(name, Specialization { id, is_set_by_name, default, span });
    Ok(Meaning::Value(Operand::new(constant.into(), ty, Phase::Override, span)))
}

/// A constant that is made of the others if SPIR-V can work it out, and else a variable that the prologue sets.
fn derived_override(c: &mut Checker, name: Name, derived: Operand) -> Meaning {
    if let Some(constant) = specializable::as_constant(&mut c.b, derived.value) {
        if !c.b.module.is_known(constant) {
            c.b.module.constant_names.entry(constant).or_insert(name);
        }
        return Meaning::Value(Operand { value: constant.into(), ..derived });
    }
    let ty = derived.ty;
    let space = Space::Private;
    let access = Access::empty();
    let global = c.b.module.add_global(name, ty.numeric(), space);
    let initializer = initialize(c, global, derived.value);
    Meaning::Variable(Variable { global, ty, space, access, phase: Phase::Override, initializer })
}

/// Gives the overrides without an `@id` the lowest free ones.
pub(super) fn number_overrides(c: &mut Checker) {
    let mut free = (0..).filter(|id| !c.override_ids.contains(id));
    for data in c.b.module.specializations.values_mut().filter(|data| data.is_set_by_name) {
        data.id = free.next();
    }
}

/// Makes `value` the first value of `global`. Unless it is a constant, its code becomes a function, which is returned.
fn initialize(c: &mut Checker, global: Global, value: Value) -> Option<FunctionId> {
    if let Value::Const(constant) = value {
        c.b.module.globals[global].initializer = Some(constant);
        return None;
    }
    c.b.store(global.into(), value);
    c.b.function.name = format!("initialize_{}", c.b.module.globals[global].name).into();
    Some(c.b.module.functions.push(std::mem::take(c.b.function)))
}

/// A module-scope `var`. Its address space decides what it may hold, which attributes it takes, and which stages may
/// use it.
fn declare_variable(c: &mut Checker, variable: &tree::Variable, attributes: List<Attribute>) -> Result<Variable> {
    let name = c.tree.names.name(variable.name.symbol);
    let span = variable.name.span;
    let (ty, first) = typed_initializer(c, variable)?;
    let resources = c.types.as_bindings(ty);
    let element = resources.map_or(ty, |array| array.element);
    let (space, access) = match (&c.tree[variable.template], element) {
        ([], Ty::Texture(texture)) => (Space::UniformConstant, texture.access),
        ([], _) if element.is_handle() => (Space::UniformConstant, Access::empty()),
        (&[space, ref access @ ..], _) if access.len() <= 1 => type_name::memory(c, space, access.first().copied())?,
        _ => return fail(span, "this variable needs one address space, as in `var<private>`"),
    };
    match space {
        Space::UniformConstant => {}
        Space::Function => return fail(span, "the `function` address space is only for variables in functions"),
        Space::Uniform | Space::StorageBuffer => {
            type_name::check_storable(c, Pointer { pointee: element, space, access }, span)?
        }
        _ => type_name::check_storable(c, Pointer { pointee: ty, space, access }, span)?,
    }
    if let Some(first) = &first {
        if space != Space::Private {
            return fail(first.span, "outside a function, only a `private` variable takes an initializer");
        }
        convert::no_later_than(first, Phase::Override)?;
    }
    let is_resource = matches!(space, Space::Uniform | Space::StorageBuffer | Space::UniformConstant);
    let is_storage = space == Space::StorageBuffer || matches!(element, Ty::Texture(texture) if texture.image.storage);
    if space == Space::Workgroup {
        c.restrict(WITH_WORKGROUPS, "var<workgroup>", span);
    } else if space == Space::TaskPayloadWorkgroupEXT {
        c.restrict(&[Stage::Task, Stage::Mesh], "var<task_payload>", span);
    } else if is_storage && access != Access::READ_ONLY {
        c.restrict(WITH_WRITES, "writable storage", span);
    }
    attribute::allow(c, attributes, "this variable", |kind| {
        is_resource && matches!(kind, AttributeKind::Group | AttributeKind::Binding)
    })?;
    let binding = if is_resource { Some(binding(c, attributes, span)?) } else { None };
    let global = add_global(c, name, element, resources.map(|array| array.length), space)?;
    let data = &mut c.b.module.globals[global];
    data.binding = binding;
    data.span = span;
    data.access = if is_storage { access } else { Access::empty() };
    let initializer = if space == Space::Private {
        let value = match first {
            Some(first) => first.value,
            None => c.b.zero(c.types.facts(ty).ir),
        };
        initialize(c, global, value)
    } else {
        None
    };
    Ok(Variable { global, ty, space, access, phase: Phase::Runtime, initializer })
}

fn binding(c: &mut Checker, attributes: List<Attribute>, span: Span) -> Result<Binding> {
    let set = attribute::integer(c, attributes, AttributeKind::Group)?;
    let binding = attribute::integer(c, attributes, AttributeKind::Binding)?;
    match (set, binding) {
        (Some(set), Some(binding)) => Ok(Binding { set, binding }),
        _ => fail(span, "a resource needs both `@group` and `@binding`"),
    }
}

/// One `ty`, or with a `length` an array of resources. A buffer that is not a struct becomes the one member of a new one.
fn add_global(c: &mut Checker, name: Name, ty: Ty, length: Option<Length>, space: Space) -> Result<Global> {
    let module = &mut *c.b.module;
    let mut pointee = c.types.lower(module, ty)?;
    let mut layout = None;
    if is_buffer(space) {
        if !matches!(ty, Ty::Struct(_)) {
            let name = format!("{name}_block").into();
            let members = vec![ir::Member::new("inner", pointee)];
            pointee = module.types.add_struct(ir::StructData { name, members, ..Default::default() });
        }
        let members = lay_out(module, pointee)?;
        layout = Some(module.layouts.block(members));
    }
    if let Some(length) = length {
        let length = length.constant(module);
        pointee = module.array_of(pointee, length);
        layout = layout.map(|one| module.layouts.intern(ir::LayoutData::Buffers(one)));
    }
    let ty = module.types.pointer(pointee, space, layout);
    Ok(module.globals.push(ir::GlobalData { name, ty, ..Default::default() }))
}
