//! The values of a manifest that can be written in several ways.

use std::collections::BTreeMap;

use hachure::{SettingValue, Settings};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a string, a number or a boolean")]
pub enum Scalar {
    Text(String),
    Integer(i64),
    Float(f64),
    Boolean(bool),
}

impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Integer(number) => number.fmt(f),
            // Without its point a shader would take it for an integer.
            Self::Float(number) if number.fract() == 0.0 => write!(f, "{number:.1}"),
            Self::Float(number) => number.fmt(f),
            Self::Boolean(holds) => u8::from(*holds).fmt(f),
        }
    }
}

/// What a macro stands for; nothing if it is left undefined, which is written `{}`.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Body(pub Option<String>);

impl TryFrom<toml::Value> for Body {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let scalar = match value {
            toml::Value::String(text) => Scalar::Text(text),
            toml::Value::Integer(number) => Scalar::Integer(number),
            toml::Value::Float(number) if number.is_finite() => Scalar::Float(number),
            toml::Value::Boolean(holds) => Scalar::Boolean(holds),
            toml::Value::Table(table) if table.is_empty() => return Ok(Self(None)),
            _ => return Err("a macro is a string, a finite number, a boolean, or {} to leave it undefined"),
        };
        Ok(Self(Some(scalar.to_string())))
    }
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a value, or a list of them")]
pub enum OneOrMore<T> {
    More(Vec<T>),
    One(T),
}

pub type Bodies = OneOrMore<Body>;

impl<T> OneOrMore<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::More(values) => values,
            Self::One(value) => std::slice::from_ref(value),
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a list of the command's flags, or a table of options by name")]
pub enum Options {
    Flags(Vec<String>),
    Named(BTreeMap<String, OneOrMore<Scalar>>),
}

impl Options {
    /// Adds them to a command line, in which a later value of an option replaces an earlier one.
    pub fn add_to(&self, words: &mut Vec<String>) -> Result<(), String> {
        let named = match self {
            Self::Flags(flags) => {
                words.extend_from_slice(flags);
                return Ok(());
            }
            Self::Named(named) => named,
        };
        for (name, values) in named {
            let (row, flag) = (Settings::find(name)?, format!("--{name}"));
            match (row.value, values.as_slice()) {
                (SettingValue::Flag, [Scalar::Boolean(true)]) => words.push(flag),
                (SettingValue::Flag, [Scalar::Boolean(false)]) => words.retain(|word| *word != flag),
                (SettingValue::Flag, _) => return Err(format!("`{name}` is true or false")),
                (_, [] | [_, _, ..]) if !row.repeats => return Err(format!("`{name}` takes one value")),
                (_, values) => words.extend(values.iter().map(|value| format!("{flag}={value}"))),
            }
        }
        Ok(())
    }
}
