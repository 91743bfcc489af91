//! Values in memory, from and to JSON.

use base::Result;
use interp::{Form, Memory, Shape, State};
use ir::{Number, Scalar};
use serde_json::Value;

use super::problem;

/// A list or an object that is longer is written a part to a line.
const LINE: usize = 100;

/// Writes `value` at `offset`. A lone number fills an array; a list sets the length of an array that is sized at run
/// time; members that are left out stay as they are. `name` is for messages.
pub fn store(memory: &mut Memory, offset: u64, shape: &Shape, value: &Value, name: &str) -> Result<()> {
    let misfit = |what: &str| Err(problem(format!("`{name}` takes {what}")));
    match (&shape.form, value) {
        (&Form::Scalar(scalar), _) => match number(scalar, value) {
            Some(number) => _ = memory.write(offset, number, State::Defined),
            None if value.is_null() => {}
            None => return misfit(&format!("one {}, which {value} is not", scalar.name())),
        },
        (&Form::Array { ref element, count, stride }, Value::Array(values)) => {
            match count {
                Some(count) if count as usize != values.len() => {
                    return misfit(&format!("{count} values, not {}", values.len()));
                }
                Some(_) => {}
                None => memory.resize(offset + stride * values.len() as u64)?,
            }
            for (index, value) in (0..).zip(values) {
                store(memory, offset + stride * index, element, value, &format!("{name}[{index}]"))?;
            }
        }
        (Form::Array { element, stride, .. }, _) => {
            let count = shape.count(memory.size().saturating_sub(offset));
            if count == 0 {
                return misfit("a list, unless it has been given a length");
            }
            for index in 0..count.into() {
                store(memory, offset + stride * index, element, value, name)?;
            }
        }
        (Form::Struct(fields), Value::Object(members)) => {
            for (key, value) in members {
                let names = || fields.iter().map(|field| field.name.as_str());
                let field = fields.iter().find(|field| field.name == *key);
                let field =
                    field.ok_or_else(|| unknown(&format!("`{name}` has no member `{key}`"), key, &mut names()))?;
                store(memory, offset + field.offset, &field.shape, value, &format!("{name}.{key}"))?;
            }
        }
        (Form::Struct(_), _) => return misfit("an object, with its members by name"),
    }
    Ok(())
}

/// An error about `name`, with the nearest of `names` or else a list of them.
pub fn unknown(message: &str, name: &str, names: &mut dyn Iterator<Item = &str>) -> base::Diagnostic {
    let names: Vec<&str> = names.collect();
    match base::closest(name, names.iter().copied()) {
        Some(near) => problem(message).hint(format!("did you mean `{near}`?")),
        None if names.is_empty() => problem(message),
        None => problem(message).hint(format!("the names are {}", names[..names.len().min(20)].join(", "))),
    }
}

fn number(scalar: Scalar, value: &Value) -> Option<Number> {
    match value {
        &Value::Bool(value) => (scalar == Scalar::Bool).then_some(value.into()),
        Value::Number(value) if scalar.is_float() => Some(Number::from_float(scalar, value.as_f64()?)),
        Value::Number(value) => {
            let value = value
                .as_i128()
                .or(value.as_f64().filter(|it| it.fract() == 0.0).map(|it| it as i128))?;
            Some(Number::from_integer(scalar, value)).filter(|number| number.to_integer() == value)
        }
        // JSON has no numbers for NaN and the infinities.
        Value::String(text) if scalar.is_float() => Some(Number::from_float(scalar, text.parse().ok()?)),
        _ => None,
    }
}

/// A scalar as JSON: `null` unless it is defined.
pub fn scalar(read: Option<(Number, State)>) -> String {
    let Some((number, State::Defined)) = read else { return "null".into() };
    match number.scalar() {
        Scalar::Bool => number.to_bool().to_string(),
        scalar if scalar.is_integer() => number.to_integer().to_string(),
        _ if !number.to_float().is_finite() => format!("\"{}\"", number.to_float()),
        Scalar::F64 => Value::from(number.to_float()).to_string(),
        _ => serde_json::to_string(&(number.to_float() as f32)).unwrap_or_default(),
    }
}

/// The value at `offset`, with members in the order of their declaration.
pub fn load(memory: &Memory, offset: u64, shape: &Shape) -> String {
    let parts = (0..shape.count(memory.size().saturating_sub(offset))).filter_map(|index| shape.part(index));
    let mut parts = parts.map(|(at, part)| load(memory, offset + at, part));
    match &shape.form {
        &Form::Scalar(of) => scalar(memory.read(offset, of)),
        Form::Array { element, .. } => enclose('[', &parts.collect::<Vec<_>>(), ']', element.scalars > 1),
        Form::Struct(fields) => object(&mut fields.iter().map(|field| field.name.as_str()).zip(&mut parts)),
    }
}

pub fn object(members: &mut dyn Iterator<Item = (&str, String)>) -> String {
    let members: Vec<String> = members.map(|(name, value)| format!("{}: {value}", Value::from(name))).collect();
    enclose('{', &members, '}', true)
}

fn enclose(open: char, parts: &[String], close: char, may_break: bool) -> String {
    let length: usize = parts.iter().map(|part| part.len() + 2).sum();
    if length <= LINE || !may_break {
        return format!("{open}{}{close}", parts.join(", "));
    }
    format!("{open}\n  {}\n{close}", parts.join(",\n").replace('\n', "\n  "))
}
