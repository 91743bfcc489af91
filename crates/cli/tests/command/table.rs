//! The command, its manifests, the manual and JavaScript's types all follow the library's table of options.

use std::fmt::Write;

use expect_test::expect_file;
use hachure::{Setting, SettingScope, SettingValue, Settings};

use crate::{Folder, RED};

fn rows() -> impl Iterator<Item = &'static Setting> {
    Settings::table().iter().flat_map(|(_, rows)| *rows)
}

/// The long flags that a help text declares.
fn flags(help: &str) -> Vec<&str> {
    let declarations = help
        .lines()
        .filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let mut flags: Vec<&str> = declarations
        .filter_map(|line| line.split_once("--")?.1.split(' ').next())
        .collect();
    flags.sort_unstable();
    flags
}

/// So an option cannot be added to the command alone.
#[test]
fn the_command_has_the_table_and_only_what_concerns_a_process() {
    let own = ["to", "output", "depfile", "show-includes", "no-notes", "message-format", "help"];
    let folder = Folder::with(&[]);
    for (command, scope) in [("--help", SettingScope::Shader), ("pipeline --help", SettingScope::Pipeline)] {
        let in_scope = rows().filter(|row| [SettingScope::Any, scope].contains(&row.scope));
        let mut expected: Vec<&str> = in_scope.map(|row| row.name).chain(own).collect();
        expected.extend((scope == SettingScope::Shader).then_some("version"));
        expected.sort_unstable();
        assert_eq!(flags(&folder.output(command)), expected);
    }
    let completions = folder.output("completions fish");
    assert!(rows().all(|row| completions.contains(&format!(" -l {} ", row.name))));
}

/// A value that `row` takes, and that is not its default.
fn sample(row: &Setting) -> &'static str {
    match (row.value, row.choices.last(), row.name) {
        (SettingValue::Flag, ..) => "true",
        (SettingValue::Number, ..) => "2",
        (_, Some(&(choice, _)), _) => choice,
        (.., "stage") => "fragment",
        (.., "hlsl-shader-model") => "6.2",
        (.., "glsl-version") => "330",
        (.., "shift-registers") => "t=1",
        (.., "bind-register") => "t0=1:2",
        (.., "storage-format") => "rgba16float",
        (.., "text-option") => "name-by-ids",
        (.., "glsl-option") => "plain-uniforms",
        (.., "hlsl-option") => "raise-version",
        (.., "msl-option") => "plain-arrays",
        _ => "name=1",
    }
}

#[test]
fn every_option_has_an_effect_and_reaches_a_manifest() {
    let untouched = format!("{:?}", Settings::default());
    for row in rows() {
        let (name, value) = (row.name, sample(row));
        let mut settings = Settings::default();
        settings.set(name, value).unwrap();
        assert_ne!(format!("{settings:?}"), untouched, "{name}");

        let (written, flag) = match row.value {
            SettingValue::Flag => (value.into(), format!("--{name}")),
            SettingValue::Number => (value.into(), format!("--{name}={value}")),
            _ => (format!("'{value}'"), format!("--{name}={value}")),
        };
        let group = match row.scope {
            SettingScope::Pipeline => "[[pipeline]]\nname = 'a'\nstages = ['fragment=a.hlsl']",
            _ => "[[shader]]\nfiles = ['a.hlsl']",
        };
        let manifest = format!("format = 1\noutput = 'out'\n{group}\ntargets = ['msl']\noptions.{name} = {written}");
        let folder = Folder::with(&[("hachure.toml", manifest.as_bytes()), ("a.hlsl", RED.as_bytes())]);
        folder.output("build --ninja");
        assert!(folder.text("build.ninja").contains(&flag), "{flag}");
    }
}

#[test]
fn the_last_of_two_values_holds() {
    let folder = Folder::with(&[("a.hlsl", b"float4 one() { return 1; } float4 main() : SV_Target { return one(); }")]);
    let is_inlined = |flags: &str| !folder.output(&format!("a.hlsl --to msl {flags}")).contains("one(");
    assert!(is_inlined("--optimize speed") && is_inlined("--optimize=none -O") && is_inlined("-O0 -O"));
    assert!(!is_inlined("-O --optimize=none") && !is_inlined("--optimize=size -O0"));
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap().to_string();
    first + &words.map(|word| word[..1].to_uppercase() + &word[1..]).collect::<String>()
}

#[test]
fn the_types_of_javascript_are_current() {
    let mut text = String::from("// Written from the table of options, by `UPDATE_EXPECT=1 cargo test`.\n\n");
    text += "/** The options of the command, by their long flags in camel case. */\nexport interface Settings {\n";
    for row in rows() {
        let choices: Vec<String> = row.choices.iter().map(|(choice, _)| format!("\"{choice}\"")).collect();
        let ty = match (row.value, choices.is_empty(), row.repeats) {
            (SettingValue::Flag, ..) => "boolean".into(),
            (SettingValue::Number, ..) => "number".into(),
            (_, true, false) => "string".into(),
            (_, true, true) => "string[]".into(),
            (_, false, false) => choices.join(" | "),
            (_, false, true) => format!("({})[]", choices.join(" | ")),
        };
        let form = if ty.starts_with("string") {
            format!(" Given as `{}`.", row.form)
        } else {
            String::new()
        };
        writeln!(text, "  /** {}.{form} */\n  {}?: {ty};", row.help, camel_case(row.name)).unwrap();
    }
    expect_file!["../../../../web/src/settings.ts"].assert_eq(&(text + "}\n"));
}

#[test]
fn the_manual_is_current() {
    let mut text = String::from(include_str!("table.md"));
    let cell = |text: &str| text.replace('|', "\\|").replace("[[", "\\[\\[");
    for (heading, rows) in Settings::table() {
        let heading = if *heading == "Options" { "Every language" } else { heading };
        write!(text, "\n## {heading}\n\n| Option | Value | Meaning |\n|---|---|---|\n").unwrap();
        let mut explained = Vec::new();
        for row in *rows {
            let mut value = match row.choices {
                [] if row.value == SettingValue::Flag => String::new(),
                [(_, ""), ..] => row
                    .choices
                    .iter()
                    .map(|(name, _)| format!("`{name}`"))
                    .collect::<Vec<_>>()
                    .join(", "),
                [] => format!("`{}`", row.form),
                _ => {
                    explained.push(row);
                    "See below".into()
                }
            };
            value += if row.repeats { " …" } else { "" };
            let scope = match row.scope {
                SettingScope::Shader => ". Not for a pipeline",
                SettingScope::Pipeline => ". Only for a pipeline",
                _ => "",
            };
            writeln!(text, "| `{}` | {} | {}{scope} |", row.name, cell(&value), cell(row.help)).unwrap();
        }
        for row in explained {
            write!(text, "\n| `{}` | |\n|---|---|\n", row.name).unwrap();
            for (name, help) in row.choices {
                writeln!(text, "| `{name}` | {} |", cell(help)).unwrap();
            }
        }
    }
    expect_file!["../../../../docs/options.md"].assert_eq(&text);
}
