//! What sharing the work on headers saves, in a build and in an editor.

use std::cell::Cell;
use std::error::Error;
use std::io;
use std::path::Path;

use hachure::{Compiler, Includer, Options, Quoting, ReadOptions, Shader};

use crate::processes::Workshop;
use crate::{generated, least, print_row};

const SHADERS: u32 = 100;

/// Answers every `#include` with the same text.
struct Header<'a>(&'a str);

impl Includer for Header<'_> {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        Ok(Some((name.into(), self.0.into())))
    }
}

/// The functions `shade1` to `shadeN` of a generated shader, without its entry point.
fn header(lines: usize) -> String {
    let mut text = generated::hlsl(lines);
    text.truncate(text.trim_end().rfind('\n').unwrap_or_default());
    text + "\n"
}

/// An entry point that calls `function`.
fn entry(function: &str, scale: u32) -> String {
    format!(
        "float4 main(float3 p : POSITION) : SV_Target {{ return float4({scale} * {function}(p, p.zyx, p.xy), 1); }}\n"
    )
}

pub fn compare(hachure: &Path) -> Result<(), Box<dyn Error>> {
    build(hachure)?;
    edit();
    Ok(())
}

fn build(hachure: &Path) -> Result<(), Box<dyn Error>> {
    let shop = Workshop::new(hachure)?;
    shop.write("common.hlsli", &header(6000))?;
    for number in 0..SHADERS {
        let source = format!("#include \"common.hlsli\"\n{}", entry("shade2", number));
        shop.write(&format!("small{number}.hlsl"), &source)?;
    }
    shop.write(
        "hachure.toml",
        "format = 1\noutput = 'out'\n[[shader]]\nfiles = ['*.hlsl']\ntargets = ['spirv']\n",
    )?;
    let together = shop.time_ours("build --jobs 1").ok_or("the build fails")?;
    let alone = shop.time_ours("small0.hlsl -o output.spv").ok_or("a shader fails")?;
    print_row(
        "100 small shaders over 6,000 lines, in a build",
        "each alone",
        &[[together / SHADERS, alone]],
    );
    Ok(())
}

fn edit() {
    let included = header(10_000);
    // A second chain of functions, which starts from the header's first.
    let own = header(1000)
        .split_once("float3 shade1")
        .map(|(_, rest)| format!("float3 shade1{rest}"));
    let own = own.unwrap_or_default().replace("shade", "paint").replace("paint0(", "shade1(");
    let edits = Cell::new(0);
    let edited = || format!("#include \"common.hlsli\"\n{own}{}", entry("paint50", edits.replace(edits.get() + 1)));
    let (compiler, options) = (Compiler::new(), ReadOptions::default());
    let warm = least(|| {
        let analysis = compiler.analyze("edited.hlsl", edited().as_bytes(), &options, &mut Header(&included));
        analysis.problems().is_empty().then_some(())
    });
    let cold = least(|| {
        let shader = Shader::read_with_includes("edited.hlsl", edited().as_bytes(), &options, &mut Header(&included));
        shader.ok()?.into_output(&"spirv".parse().ok()?, &Options::default()).ok()
    });
    let times = warm.zip(cold).map(<[_; 2]>::from);
    print_row(
        "Diagnostics after an edit to 1,000 lines over 10,000",
        "a cold compilation",
        times.as_slice(),
    );
}
