//! Writes the steps for Ninja. Each is a command that reads and writes only the files that it names or prints, so a
//! remote-execution wrapper can take it elsewhere. It prints its includes because Ninja cuts some names in a depfile.

use super::step::Step;
use crate::failure::Failure;

const RULE: &str = "\
ninja_required_version = 1.10
# Put a remote-execution wrapper before the program here.
hachure = hachure

rule hachure
  command = $hachure $arguments
  deps = msvc
  description = HACHURE $out
";

pub fn ninja_file(steps: &[Step<'_>]) -> Result<String, Failure> {
    let mut text = String::from(RULE);
    for step in steps {
        let (outputs, inputs) = (paths(step.outputs())?, paths(step.input_files())?);
        let words: Result<Vec<_>, _> = step.arguments("--show-includes").iter().map(|word| shell_word(word)).collect();
        text += &format!("\nbuild {outputs}: hachure {inputs}\n  arguments = {}\n", words?.join(" "));
    }
    Ok(text)
}

fn refusal(text: &str) -> String {
    format!("a Ninja file cannot hold `{}`", text.escape_debug())
}

fn shell_word(word: &str) -> Result<String, String> {
    match shlex::try_quote(word) {
        Ok(quoted) if !word.contains(['\n', '\r']) => Ok(quoted.replace('$', "$$")),
        _ => Err(refusal(word)),
    }
}

fn paths(paths: impl Iterator<Item = String>) -> Result<String, String> {
    let mut words = Vec::new();
    for path in paths {
        // Ninja has no escape for these.
        if path.contains(['|', '\n', '\r']) {
            return Err(refusal(&path));
        }
        words.push(path.replace('$', "$$").replace(' ', "$ ").replace(':', "$:"));
    }
    Ok(words.join(" "))
}
