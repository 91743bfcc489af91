//! Writes the steps for Ninja. Each is a command that reads and writes only the files that it names or lists in its
//! depfile, so a remote-execution wrapper can take it elsewhere.

use super::plan::Step;
use crate::job::Failure;

const RULE: &str = "\
ninja_required_version = 1.10
# Put a remote-execution wrapper before the program here.
hachure = hachure

rule hachure
  command = $hachure $arguments
  deps = gcc
  description = HACHURE $out
";

pub fn ninja_file(steps: &[Step<'_>]) -> Result<String, Failure> {
    let mut text = String::from(RULE);
    for step in steps {
        let depfile = step.outputs().next().unwrap_or_default() + ".d";
        let inputs: Vec<String> = step.input_files().collect();
        // Ninja has no escape for a `|`, which no depfile could hold either.
        if let Some(path) = [&depfile].into_iter().chain(&inputs).find(|path| path.contains('|')) {
            return Err(format!("a Ninja file cannot hold {path:?}").into());
        }
        // A subcommand comes first, and the inputs last.
        let mut words: Vec<String> = step.arguments().collect();
        words.insert(usize::from(words[0] == "pipeline"), format!("--depfile={depfile}"));
        let arguments = words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Result<Vec<_>, _>>()?
            .join(" ");
        let outputs = step.outputs().map(|it| path(&it)).collect::<Vec<_>>().join(" ");
        let input = inputs.iter().map(|it| path(it)).collect::<Vec<_>>().join(" ");
        let depfile = path(&depfile);
        text += &format!("\nbuild {outputs}: hachure {input}\n  arguments = {arguments}\n  depfile = {depfile}\n");
    }
    Ok(text)
}

fn shell_word(word: &str) -> Result<String, String> {
    match shlex::try_quote(word) {
        Ok(quoted) if !word.contains(['\n', '\r']) => Ok(quoted.replace('$', "$$")),
        _ => Err(format!("a Ninja file cannot hold `{}`", word.escape_debug())),
    }
}

fn path(path: &str) -> String {
    path.replace('$', "$$").replace(' ', "$ ").replace(':', "$:")
}
