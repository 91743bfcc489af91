//! Whole processes, start-up included.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{generated, least, print_row};

pub fn compare(hachure: &Path, oracles: &Path) -> Result<(), Box<dyn Error>> {
    let directory = std::env::temp_dir().join(format!("hachure-benchmark-{}", std::process::id()));
    std::fs::create_dir_all(&directory)?;
    std::fs::write(directory.join("long.hlsl"), generated::hlsl(1000))?;
    std::fs::write(directory.join("long.frag"), generated::glsl(1000))?;
    std::fs::write(directory.join("trivial.hlsl"), "float4 main() : SV_Target { return 1; }")?;
    let time = |program: &Path, arguments: &str| -> Option<Duration> {
        let run = || {
            Command::new(program)
                .args(arguments.split(' '))
                .current_dir(&directory)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .ok()?
                .success()
                .then_some(())
        };
        (0..8).map(|_| least(run)).min()?
    };
    let glslang = oracles.join("bin/glslang");
    let rows = [
        (
            "1,000 lines of HLSL, whole process",
            "glslang",
            "long.hlsl -o out.spv",
            &*glslang,
            "-D -V -Od -S frag -e main long.hlsl -o out.spv",
        ),
        (
            "1,000 lines of GLSL, whole process",
            "glslang",
            "long.frag -o out.spv",
            &glslang,
            "-V long.frag -o out.spv",
        ),
        (
            "One line of HLSL, whole process",
            "`hachure --version`",
            "trivial.hlsl -o out.spv",
            hachure,
            "--version",
        ),
    ];
    for (job, peer, ours, program, theirs) in rows {
        print_row(job, peer, time(hachure, ours).zip(time(program, theirs)).map(<[_; 2]>::from).as_slice());
    }
    Ok(std::fs::remove_dir_all(directory)?)
}
