//! Sets and freezes specialization constants.

use base::{Diagnostic, HashSet, Result, Span};
use ir::{Const, ConstKind, Layout, LayoutData, Module, Number, Scalar, Spec, Type, TypeData};

/// Gives new defaults to specialization constants. Each of `settings` is an id or a name, and a value.
pub fn specialize(module: &mut Module, settings: &[(String, String)]) -> Result<()> {
    if settings.is_empty() {
        return Ok(());
    }
    for (key, value) in settings {
        set(module, key, value)?;
    }
    module.refresh_defaults();
    let mut seen = HashSet::default();
    for pointer in module.types.handles().filter_map(|ty| module.types.as_pointer(ty)) {
        if let Some(layout) = pointer.layout {
            check_room(module, pointer.pointee, layout, &mut seen)?;
        }
    }
    Ok(())
}

/// Whether `key` is the name or the id of a specialization constant.
pub fn has_specialization(module: &Module, key: &str) -> bool {
    find(module, key).is_ok()
}

/// Sets the constant that `key` names, and every other that shares its id.
fn set(module: &mut Module, key: &str, value: &str) -> Result<()> {
    let named = find(module, key)?;
    let id = module.specializations[named].id;
    let scalar = module.specializations[named].default.scalar();
    let Some(number) = parse(value, scalar) else {
        let message = format!("`{key}` is a {}, which `{value}` is not", scalar.name());
        return Err(Diagnostic::error(module.specializations[named].span, message));
    };
    // An application gives bytes for an id, and all the constants that have the id take them.
    for (spec, data) in module.specializations.iter_mut() {
        if spec == named || id.is_some() && data.id == id {
            data.default = match data.default.scalar() {
                Scalar::Bool => (number.bits() != 0).into(),
                own => Number::from_bits(own, number.bits()),
            };
        }
    }
    Ok(())
}

/// The specialization constant whose name or id is `key`.
fn find(module: &Module, key: &str) -> Result<Spec> {
    let spec_of = |constant: Const| match module[constant].kind {
        ConstKind::Specialization(spec) => Some((constant, spec)),
        _ => None,
    };
    let name = |constant| module.constant_names.get(&constant).map_or("", |name| name.as_str());
    for (constant, spec) in module.constants().filter_map(spec_of) {
        if name(constant) == key || key.parse().is_ok_and(|id| module.specializations[spec].id == Some(id)) {
            return Ok(spec);
        }
    }
    let error = Diagnostic::error(Span::NONE, format!("there is no specialization constant `{key}`"));
    let names = module.constants().filter_map(spec_of).map(|(constant, _)| name(constant));
    Err(match base::closest(key, names) {
        Some(near) => error.hint(format!("did you mean `{near}`?")),
        None => error,
    })
}

/// Refuses an array that has outgrown its place. Specialization changes no offset or stride, in Vulkan or here.
fn check_room(module: &Module, ty: Type, layout: Layout, seen: &mut HashSet<(Type, Layout)>) -> Result<()> {
    let can_grow = |part| module.types.is_array(part) && module.fixed_part_count(part) != module.part_count(part);
    if !seen.insert((ty, layout)) || !module.types.contains(ty, can_grow) {
        return Ok(());
    }
    let outgrown = |span, what: String| {
        Diagnostic::error(span, format!("with these specialization constants, {what}"))
            .hint("a buffer is laid out for the defaults; give the array its greatest length as the default")
    };
    match (module.types.get(ty), &module.layouts[layout]) {
        (TypeData::Array { element, .. }, &LayoutData::Buffers(layout)) => check_room(module, element, layout, seen),
        (TypeData::Array { element, .. }, &LayoutData::Array { stride, element: layout }) => {
            if module.types.contains(element, can_grow) && module.extent(element, layout) > stride {
                let span = module.types.as_struct(element).map_or(Span::NONE, |data| data.span);
                return Err(outgrown(span, "the elements of an array in a buffer overlap".into()));
            }
            check_room(module, element, layout, seen)
        }
        (TypeData::Struct(handle), LayoutData::Struct { members: places, .. }) => {
            let data = &module.types.structs[handle];
            let mut members: Vec<_> = places.iter().zip(&data.members).collect();
            members.sort_by_key(|((offset, _), _)| offset);
            for (index, &(&(offset, layout), member)) in members.iter().enumerate() {
                if let Some(&(&(next_offset, _), next)) = members.get(index + 1)
                    && module.types.contains(member.ty, can_grow)
                    && offset.saturating_add(module.extent(member.ty, layout)) > next_offset
                {
                    return Err(outgrown(data.span, format!("`{}` runs into `{}`", member.name, next.name)));
                }
                check_room(module, member.ty, layout, seen)?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// `None` if `text` is not a value that a `scalar` can hold.
fn parse(text: &str, scalar: Scalar) -> Option<Number> {
    match (scalar, text) {
        (Scalar::Bool, "true" | "1") => Some(true.into()),
        (Scalar::Bool, "false" | "0") => Some(false.into()),
        (Scalar::Bool, _) => None,
        _ if scalar.is_float() => text.parse().ok().map(|value| Number::from_float(scalar, value)),
        _ => {
            let parsed = match text.strip_prefix("0x") {
                Some(digits) => i128::from_str_radix(digits, 16),
                None => text.parse(),
            };
            let value = parsed.ok()?;
            let number = Number::from_integer(scalar, value);
            (number.to_integer() == value).then_some(number)
        }
    }
}

/// Makes every specialization constant, and all that is made of them, an ordinary constant with its default value.
pub fn freeze_specializations(module: &mut Module) -> Result<()> {
    module.freeze_defaults();
    let is_empty = |ty| {
        matches!(module.types.get(ty), TypeData::Array { length: Some(_), .. })
            && module.part_count(ty).unwrap_or(0) == 0
    };
    if module.types.handles().any(is_empty) {
        let message = "with these specialization constants, the length of an array is not positive";
        return Err(Diagnostic::error(Span::NONE, message));
    }
    Ok(())
}
