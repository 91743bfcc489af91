//! Sets and freezes specialization constants.

use base::{Diagnostic, Result, Span};
use ir::{ConstKind, Module, Number, Scalar};

/// Gives a new default to the specialization constant whose id or name is `key`.
pub fn set_specialization(module: &mut Module, key: &str, value: &str) -> Result<()> {
    let all = || {
        module.constants().filter_map(|it| {
            if let ConstKind::Specialization(spec) = module[it].kind { Some((it, spec)) } else { None }
        })
    };
    let name = |constant| module.constant_names.get(&constant).map_or("", |name| name.as_str());
    let found = all().find(|&(constant, spec)| {
        name(constant) == key || key.parse().is_ok_and(|id| module.specializations[spec].id == Some(id))
    });
    let Some((_, spec)) = found else {
        let error = Diagnostic::error(Span::NONE, format!("there is no specialization constant `{key}`"));
        let near = base::closest(key, all().map(|(constant, _)| name(constant)));
        return Err(near.into_iter().fold(error, |error, near| error.hint(format!("did you mean `{near}`?"))));
    };
    let data = &mut module.specializations[spec];
    let scalar = data.default.scalar();
    data.default = parse(value, scalar).ok_or_else(|| {
        Diagnostic::error(data.span, format!("`{key}` is a {}, which `{value}` is not", scalar.name()))
    })?;
    module.refresh_defaults();
    Ok(())
}

fn parse(text: &str, scalar: Scalar) -> Option<Number> {
    match (scalar, text) {
        (Scalar::Bool, "true" | "1") => Some(true.into()),
        (Scalar::Bool, "false" | "0") => Some(false.into()),
        (Scalar::Bool, _) => None,
        _ if scalar.is_float() => text.parse().ok().map(|value| Number::from_float(scalar, value)),
        _ => {
            let value = text.strip_prefix("0x").map_or(text.parse(), |digits| i128::from_str_radix(digits, 16)).ok()?;
            Some(Number::from_integer(scalar, value)).filter(|number| number.to_integer() == value)
        }
    }
}

/// Makes every specialization constant, and all that is made of them, an ordinary constant with its default value.
pub fn freeze_specializations(module: &mut Module) -> Result<()> {
    module.freeze_defaults();
    let is_empty = |&ty: &ir::Type| {
        matches!(module.types.get(ty), ir::TypeData::Array { length: Some(_), .. })
            && module.part_count(ty).unwrap_or(0) == 0
    };
    match module.types.handles().find(is_empty) {
        Some(_) => Err(Diagnostic::error(
            Span::NONE,
            "with these specialization constants, the length of an array is not positive",
        )),
        None => Ok(()),
    }
}
