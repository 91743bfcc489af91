//! Writes the steps for Ninja. Each is a command that reads and writes only the files that it names or lists in its
//! depfile, so a remote-execution wrapper can take it elsewhere.

use std::path::Path;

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

pub fn ninja_file(steps: &[Step]) -> Result<String, Failure> {
    let mut text = String::from(RULE);
    for step in steps {
        if let Some(argument) = step.arguments.iter().find(|it| it.contains(['\n', '\r', '\0'])) {
            return Err(format!("a Ninja file cannot hold {argument:?}").into());
        }
        let Some(depfile) = step.outputs.first().map(|first| format!("{}.d", first.display())) else { continue };
        let words = std::iter::once(format!("--depfile={depfile}")).chain(step.arguments.iter().cloned());
        let arguments: Vec<String> =
            words.map(|word| shlex::try_quote(&word).unwrap_or_default().replace('$', "$$")).collect();
        let outputs: Vec<String> = step.outputs.iter().map(|it| path(it)).collect();
        let (outputs, input, arguments, depfile) =
            (outputs.join(" "), path(&step.input), arguments.join(" "), path(Path::new(&depfile)));
        text += &format!("\nbuild {outputs}: hachure {input}\n  arguments = {arguments}\n  depfile = {depfile}\n");
    }
    Ok(text)
}

fn path(path: &Path) -> String {
    path.to_string_lossy().replace('$', "$$").replace(' ', "$ ").replace(':', "$:")
}
