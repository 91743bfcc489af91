//! Keeps the table of `docs/guarantees.md` true, cell by cell.

use hachure::{Error, Options, Output, ReadOptions, Shader};

/// In the order of the columns.
const TARGETS: [&str; 7] = ["spvasm:vulkan1.3", "glsl:vulkan", "glsl:460", "glsl:es320", "hlsl:6.6", "msl:3.2", "wgsl"];

struct Probe {
    row: &'static str,
    file: String,
    with: String,
    without: String,
}

fn probes() -> impl Iterator<Item = Probe> {
    include_str!("probes.txt").split("\n== ").skip(1).map(|text| {
        let (heading, body) = text.split_once('\n').unwrap();
        let (row, needs) = heading.trim_end().split_once(" | ").unwrap();
        let mut needs = needs.split(' ');
        let extension = needs.next().unwrap();
        let mut source = String::from(if extension == "hlsl" { "" } else { "#version 460\n" });
        source.extend(needs.map(|name| format!("#extension {name} : require\n")));
        source += body;
        let pieces = || source.split(['«', '»']);
        Probe { row, file: format!("a.{extension}"), with: pieces().collect(), without: pieces().step_by(2).collect() }
    })
}

fn compile(file: &str, source: &str, target: &str) -> Result<Output, Error> {
    let shader = Shader::read(file, source.as_bytes(), &ReadOptions::default()).unwrap_or_else(|it| panic!("{it}"));
    shader.write(&target.parse().unwrap(), &Options::default())
}

fn holds(cell: &str, probe: &Probe, target: &str) -> bool {
    let Ok(with) = compile(&probe.file, &probe.with, target) else { return cell == "refused" };
    let without = compile(&probe.file, &probe.without, target).unwrap();
    if with.warnings().len() > without.warnings().len() {
        return cell == "warned";
    }
    match cell.trim_start_matches("emulated: ").strip_prefix('`') {
        Some(quoted) => {
            let count = |output: &Output| output.text().unwrap().matches(quoted.trim_end_matches('`')).count();
            count(&with) > count(&without)
        }
        None => ["implied", "waived", "host"].contains(&cell) && with.bytes() == without.bytes(),
    }
}

#[test]
fn every_cell_of_the_table_is_true() {
    let page = include_str!("../../../../docs/guarantees.md");
    let cells = |line: &'static str| line.trim_matches('|').split(" | ").map(str::trim).collect::<Vec<_>>();
    let rows: Vec<_> = page
        .lines()
        .map(cells)
        .filter(|row| row.len() == 1 + TARGETS.len())
        .skip(1)
        .collect();
    assert_eq!(
        rows.iter().map(|row| row[0]).collect::<Vec<_>>(),
        probes().map(|it| it.row).collect::<Vec<_>>()
    );
    let mut untrue = Vec::new();
    for (row, probe) in rows.iter().zip(probes()) {
        for (cell, target) in row[1..].iter().zip(TARGETS) {
            if !holds(cell, &probe, target) {
                untrue.push(format!("{}, for {target}: not {cell}", probe.row));
            }
        }
    }
    assert!(untrue.is_empty(), "{}", untrue.join("\n"));
}
