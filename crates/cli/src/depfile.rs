//! Tells Make or Ninja which files an output depends on.

use std::path::Path;

use crate::failure::Failure;

/// What starts each line of [`notes`].
const NOTE: &str = "Note: including file: ";

/// A rule which says that `targets` depend on `inputs`.
///
/// Make takes a line for an assignment if a target or the first input has a `=`, and it has no escape for one that Ninja
/// knows. So such a name is hidden from Make in ways that leave it a word of its own for Ninja.
pub fn rule(targets: &[&Path], inputs: &[&Path]) -> Result<String, Failure> {
    let mut words = Vec::new();
    for target in targets {
        let word = escaped(target)?;
        words.push(if word.contains('=') { format!("$(strip {word} )") } else { word });
    }
    let mut rule = words.join(" ");
    // `&:` is an operator of Make's.
    rule += if rule.ends_with('&') { " :" } else { ":" };
    for (index, input) in inputs.iter().enumerate() {
        let word = escaped(input)?;
        if index == 0 && word.contains('=') {
            // Outside a recipe this is empty, and Ninja skips both its characters.
            rule += " $<";
        }
        rule.extend([" ", &word]);
    }
    Ok(rule + "\n")
}

/// A line for each of `inputs`, as MSVC prints them. Ninja reads these whole, whereas most of its releases cut the names in
/// a rule at `'`, `"`, `&`, `*` and `?`.
pub fn notes(inputs: &[&Path]) -> Result<String, Failure> {
    let mut notes = String::new();
    for input in inputs {
        let name = input.to_string_lossy();
        if name.contains(['\n', '\r']) {
            return Err(format!("a list of includes cannot name {name:?}: it has a line break").into());
        }
        notes.extend([NOTE, &name, "\n"]);
    }
    Ok(notes)
}

fn escaped(path: &Path) -> Result<String, Failure> {
    let text = path.to_string_lossy();
    // Make and Ninja have no escape in common for these, and to Make what follows a `;` is a command.
    if text.contains(['\n', '\r', ';', '|']) || text.ends_with('\\') {
        return Err(
            format!("a depfile cannot name {text:?}: it has a line break, `;`, `|` or a last backslash").into(),
        );
    }
    let (mut escaped, mut backslashes) = (String::new(), 0);
    for (at, character) in text.char_indices() {
        match character {
            // The colon of a drive letter stands as it is.
            ':' if at == 1 && cfg!(windows) => {}
            ' ' | '\t' | '#' | ':' => escaped.push_str(&"\\".repeat(backslashes + 1)),
            '$' => escaped.push('$'),
            _ => {}
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        escaped.push(character);
    }
    Ok(escaped)
}
