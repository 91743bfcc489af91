//! Sets options by their names, for command lines. Each kind of options has a table of its settings.

use std::str::FromStr;

use ir::Binding;

pub type Outcome<T = ()> = Result<T, String>;

/// What a setting does to the options `O`.
pub enum Setter<O> {
    /// `NAME` turns this field on.
    Switch(fn(&mut O) -> &mut bool),
    /// `NAME=VALUE` hands this function the value.
    Value(fn(&mut O, &str) -> Outcome),
}

/// Applies `setting` by its row of `table`, which lists the options of `owner`.
pub fn apply<O>(options: &mut O, setting: &str, table: &[(&str, Setter<O>)], owner: &str) -> Outcome {
    let (name, value) = match setting.split_once('=') {
        Some((name, value)) => (name, Some(value)),
        None => (setting, None),
    };
    let Some((_, setter)) = table.iter().find(|row| row.0 == name) else {
        return Err(format!("`{name}` is no option of {owner}, which has {}", names(table)));
    };
    match (setter, value) {
        (Setter::Switch(field), None) => put(field(options), true),
        (Setter::Value(set), Some(value)) => set(options, value),
        (Setter::Switch(_), Some(_)) => Err(format!("`{name}` takes no value")),
        (Setter::Value(_), None) => Err(format!("`{name}` needs a value, after `=`")),
    }
}

fn names<T>(table: &[(&str, T)]) -> String {
    table.iter().map(|row| row.0).collect::<Vec<_>>().join(", ")
}

pub fn put<T>(field: &mut T, value: T) -> Outcome {
    *field = value;
    Ok(())
}

pub fn add<T>(list: &mut Vec<T>, item: T) -> Outcome {
    list.push(item);
    Ok(())
}

pub fn give<T: FromStr>(field: &mut Option<T>, text: &str) -> Outcome {
    let value = text.parse().map_err(|_| format!("`{text}` is not a number that fits here"))?;
    put(field, Some(value))
}

pub fn number(text: &str) -> Outcome<u32> {
    let parsed = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    parsed.map_err(|_| format!("`{text}` is not a number"))
}

/// The numbers before and after the point of a version.
pub fn major_and_minor(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

pub fn binding(text: &str) -> Outcome<Binding> {
    let (set, binding) = text.split_once('.').ok_or("expected SET.BINDING")?;
    Ok(Binding { set: number(set)?, binding: number(binding)? })
}

pub fn word<T: Copy>(words: &[(&str, T)], text: &str) -> Outcome<T> {
    match words.iter().find(|row| row.0 == text) {
        Some(&(_, meaning)) => Ok(meaning),
        None => Err(format!("`{text}` is not one of {}", names(words))),
    }
}

/// The parts of `text` between commas, which has as many as `form` shows.
pub fn parts<'a, const N: usize>(text: &'a str, form: &str) -> Outcome<[&'a str; N]> {
    let parts: Vec<&str> = text.split(',').collect();
    parts.try_into().map_err(|_| format!("expected {form}"))
}
