//! SPIR-V as text that C can include.

use crate::failure::Failure;
use crate::job::Wrap;

fn rows(items: impl Iterator<Item = String>, width: usize) -> String {
    let rows: Vec<_> = items
        .collect::<Vec<_>>()
        .chunks(width)
        .map(|row| format!("\t{}", row.join(", ")))
        .collect();
    rows.join(",\n") + "\n"
}

pub fn hexadecimal_words(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| format!("{:#010x}", u32::from_le_bytes(word)))
}

fn words(bytes: &[u8]) -> String {
    rows(hexadecimal_words(bytes), 8)
}

fn identifier(name: String) -> Result<String, Failure> {
    let is_valid = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if is_valid {
        Ok(name)
    } else {
        Err(format!("{name:?} cannot be the name of a variable in C").into())
    }
}

/// Only the words, with commas between them.
pub fn word_list() -> Wrap {
    Box::new(|bytes| words(bytes).into())
}

pub fn word_array(name: String) -> Result<Wrap, Failure> {
    let name = identifier(name)?;
    Ok(Box::new(move |bytes| {
        format!("#pragma once\nconst uint32_t {name}[] = {{\n{}}};\n", words(bytes)).into()
    }))
}

pub fn byte_array(name: String) -> Result<Wrap, Failure> {
    let name = identifier(name)?;
    let list = |bytes: &[u8]| rows(bytes.iter().map(|byte| format!("{byte:#04x}")), 12);
    Ok(Box::new(move |bytes| {
        format!("const unsigned char {name}[] = {{\n{}}};\n", list(bytes)).into()
    }))
}
