//! Turns Khronos's JSON grammars into Rust constants and tables.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use serde_json::Value;

use crate::pools::Pools;

const HEADER: &str =
    "// Written by `cargo xtask grammar` from the grammars of SPIRV-Headers (MIT, The Khronos Group Inc.).\n";

/// Each extended instruction set: its file, the name that imports it, a prefix for its operand kinds, and the name of
/// a Rust type for its instructions if we need one.
const SETS: &[(&str, &str, &str, Option<&str>)] = &[
    ("glsl.std.450", "GLSL.std.450", "", Some("Glsl")),
    ("opencl.std.100", "OpenCL.std", "", None),
    ("debuginfo", "DebugInfo", "", None),
    ("opencl.debuginfo.100", "OpenCL.DebugInfo.100", "OpenCl", None),
    (
        "nonsemantic.shader.debuginfo",
        "NonSemantic.Shader.DebugInfo.",
        "Shader",
        Some("DebugInfo"),
    ),
    ("nonsemantic.debugprintf", "NonSemantic.DebugPrintf", "", None),
    ("nonsemantic.debugbreak", "NonSemantic.DebugBreak", "", None),
    ("nonsemantic.clspvreflection", "NonSemantic.ClspvReflection.", "", None),
    ("nonsemantic.vkspreflection", "NonSemantic.VkspReflection", "", None),
    ("spv-amd-gcn-shader", "SPV_AMD_gcn_shader", "", None),
    ("spv-amd-shader-ballot", "SPV_AMD_shader_ballot", "", None),
    (
        "spv-amd-shader-explicit-vertex-parameter",
        "SPV_AMD_shader_explicit_vertex_parameter",
        "",
        None,
    ),
    ("spv-amd-shader-trinary-minmax", "SPV_AMD_shader_trinary_minmax", "", None),
    ("arm.motion-engine.100", "Arm.MotionEngine.100", "", None),
    ("tosa.001000.1", "TOSA.001000.1", "", None),
];

pub fn generate(input: &Path, output: &Path) -> Result<(), Box<dyn Error>> {
    let read = |name: &str| -> Result<Value, Box<dyn Error>> {
        let path = input.join(format!("{name}.grammar.json"));
        Ok(serde_json::from_slice(
            &std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?,
        )?)
    };
    let mut json = read("spirv.core")?;
    add_newer_entries(&mut json)?;
    let pools = Pools::default();
    let core = Grammar { json: &json, core: &json, prefix: "", pools: &pools };
    let (mut enums, mut kind_names, mut kinds) = (String::from(HEADER), String::new(), String::new());
    let mut tables = format!("{HEADER}\nuse crate::grammar::notation::*;\n\n");

    constants(&mut enums, "Op", list(&json, "instructions"))?;
    for kind in list(&json, "operand_kinds")
        .iter()
        .filter(|kind| kind.get("enumerants").is_some())
    {
        constants(&mut enums, text(kind, "kind"), list(kind, "enumerants"))?;
    }
    core.kinds(&mut kind_names, &mut kinds)?;
    writeln!(
        tables,
        "pub static INSTRUCTIONS: &[Entry] = {};\n",
        core.entries(list(&json, "instructions"))
    )?;

    tables.push_str("pub static SETS: &[ExtendedSet] = &[\n");
    for &(file, import, prefix, type_name) in SETS {
        let set_json = read(&format!("extinst.{file}"))?;
        let set = Grammar { json: &set_json, core: &json, prefix, pools: &pools };
        set.kinds(&mut kind_names, &mut kinds)?;
        let instructions = list(&set_json, "instructions");
        writeln!(tables, "ExtendedSet {{ name: {import:?}, instructions: {} }},", set.entries(instructions))?;
        if let Some(type_name) = type_name {
            constants(&mut enums, type_name, instructions)?;
        }
    }
    writeln!(tables, "];\n\npub static KINDS: &[KindTable] = &[\n{kinds}];")?;
    pools.write(&mut tables)?;
    generators(&mut tables, &std::fs::read_to_string(input.join("../spir-v.xml"))?)?;
    writeln!(
        enums,
        "\n/// What an operand is.\n#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub enum Kind {{\n{kind_names}}}"
    )?;
    std::fs::write(output.join("enums.rs"), enums)?;
    std::fs::write(output.join("tables.rs"), tables)?;
    Ok(())
}

/// Adds what the SPIR-V registry has published and the packaged grammar may still lack.
fn add_newer_entries(grammar: &mut Value) -> serde_json::Result<()> {
    let additions: Value = serde_json::from_str(include_str!("additions.json"))?;
    let add = |entries: Option<&mut Value>, newer: &[Value]| {
        let Some(entries) = entries.and_then(Value::as_array_mut) else { return };
        for entry in newer {
            if entries.iter().all(|known| number(known) != number(entry)) {
                entries.push(entry.clone());
            }
        }
    };
    add(grammar.get_mut("instructions"), list(&additions, "instructions"));
    for kind in grammar["operand_kinds"].as_array_mut().into_iter().flatten() {
        let newer = list(&additions["enumerants"], text(kind, "kind"));
        add(kind.get_mut("enumerants"), newer);
    }
    Ok(())
}

/// Lists the registered tools, each of which is a line `<id value="8" vendor="..." tool="..."/>` of the registry.
fn generators(out: &mut String, registry: &str) -> std::fmt::Result {
    writeln!(out, "\npub static GENERATORS: &[(u32, &str)] = &[")?;
    for line in registry.lines().filter(|line| line.trim_start().starts_with("<id ")) {
        let attribute = |key: &str| line.split_once(&format!(" {key}=\""))?.1.split('"').next();
        let name: Vec<&str> = ["vendor", "tool"].into_iter().filter_map(attribute).collect();
        writeln!(out, "    ({}, {:?}),", attribute("value").unwrap_or_default(), name.join(" "))?;
    }
    writeln!(out, "];")
}

/// Declares a type with a constant for each of `entries` and its aliases.
fn constants(out: &mut String, type_name: &str, entries: &[Value]) -> std::fmt::Result {
    let kind = if ["Op", "Glsl", "DebugInfo"].contains(&type_name) {
        "instructions"
    } else {
        "enumerants"
    };
    writeln!(out, "\n{kind}! {{ {type_name}")?;
    for entry in entries {
        for name in std::iter::once(name(entry)).chain(strings(entry, "aliases")) {
            let name = if type_name == "Op" { &name[2..] } else { name };
            let guard = if name.starts_with(|first: char| first.is_ascii_digit()) {
                type_name
            } else {
                ""
            };
            writeln!(out, "    {guard}{name} = {},", number(entry))?;
        }
    }
    writeln!(out, "}}")
}

struct Grammar<'a> {
    json: &'a Value,
    core: &'a Value,
    prefix: &'a str,
    pools: &'a Pools,
}

impl Grammar<'_> {
    fn kinds(&self, names: &mut String, tables: &mut String) -> std::fmt::Result {
        for kind in list(self.json, "operand_kinds") {
            let name = text(kind, "kind");
            writeln!(names, "    {}{name},", self.prefix)?;
            let (category, enumerants) = (text(kind, "category"), self.entries(list(kind, "enumerants")));
            writeln!(
                tables,
                "KindTable {{ name: {name:?}, category: Category::{category}, enumerants: {enumerants} }},"
            )?;
        }
        Ok(())
    }

    /// Instructions or enumerants, as a slice sorted by number.
    fn entries(&self, entries: &[Value]) -> String {
        let mut entries: Vec<&Value> = entries.iter().collect();
        entries.sort_by_key(|entry| number(entry));
        let rows: String = entries
            .iter()
            .map(|entry| format!("\n    {}, // {}", self.entry(entry), name(entry)))
            .collect();
        format!("&[{rows}\n]")
    }

    fn entry(&self, entry: &Value) -> String {
        let operands = list(entry, "operands").iter().chain(list(entry, "parameters"));
        let operands: Vec<String> = operands.map(|operand| self.operand(operand)).collect();
        let mut row = format!(
            "entry({}, {}, {})",
            self.pools.name(name(entry)),
            number(entry),
            self.pools.slots.run(operands)
        );
        let capabilities: Vec<String> = strings(entry, "capabilities").map(|name| self.capability(name)).collect();
        if !capabilities.is_empty() {
            row += &format!(".with_capabilities({})", self.pools.capabilities.run(capabilities));
        }
        for key in ["extensions", "aliases"].into_iter().filter(|key| !list(entry, key).is_empty()) {
            let words = strings(entry, key).map(|word| format!("{word:?}")).collect();
            row += &format!(".with_{key}({})", self.pools.words.run(words));
        }
        match text(entry, "version") {
            "" | "1.0" => row,
            "None" => row + ".never_core()",
            version => row + &format!(".since({})", &version[2..]),
        }
    }

    fn operand(&self, operand: &Value) -> String {
        let kind = text(operand, "kind");
        let own = list(self.json, "operand_kinds")
            .iter()
            .any(|declared| text(declared, "kind") == kind);
        let quantity = match text(operand, "quantifier") {
            "?" => "optional",
            "*" => "many",
            _ => "one",
        };
        format!("{quantity}(K::{}{kind})", if own { self.prefix } else { "" })
    }

    fn capability(&self, wanted: &str) -> String {
        let kinds = list(self.core, "operand_kinds")
            .iter()
            .filter(|kind| text(kind, "kind") == "Capability");
        let mut all = kinds.flat_map(|kind| list(kind, "enumerants"));
        let found = all.find(|it| name(it) == wanted || strings(it, "aliases").any(|alias| alias == wanted));
        format!("C::{}", found.map_or(wanted, name))
    }
}

fn list<'a>(json: &'a Value, key: &str) -> &'a [Value] {
    json[key].as_array().map_or(&[], Vec::as_slice)
}

fn strings<'a>(json: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    list(json, key).iter().filter_map(Value::as_str)
}

fn text<'a>(json: &'a Value, key: &str) -> &'a str {
    json[key].as_str().unwrap_or_default()
}

fn name(entry: &Value) -> &str {
    entry["opname"].as_str().unwrap_or_else(|| text(entry, "enumerant"))
}

fn number(entry: &Value) -> u64 {
    let value = entry.get("opcode").unwrap_or(&entry["value"]);
    let spelt = || {
        let digits = value.as_str()?;
        digits
            .strip_prefix("0x")
            .map_or(digits.parse(), |hex| u64::from_str_radix(hex, 16))
            .ok()
    };
    value.as_u64().or_else(spelt).expect("every entry of a grammar has a number")
}
