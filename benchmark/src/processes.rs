//! Whole processes, start-up included.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{generated, print_row};

/// A directory to run commands in.
pub struct Workshop {
    directory: tempfile::TempDir,
    hachure: PathBuf,
}

impl Workshop {
    pub fn new(hachure: &Path) -> std::io::Result<Self> {
        Ok(Self { directory: tempfile::tempdir()?, hachure: hachure.into() })
    }

    pub fn write(&self, name: &str, text: &str) -> std::io::Result<()> {
        std::fs::write(self.directory.path().join(name), text)
    }

    fn run(&self, program: &Path, arguments: &str) -> Option<()> {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.directory);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command.status().ok()?.success().then_some(())
    }

    /// The least of many runs, none of which finds the outputs of a build before it.
    fn time(&self, program: &Path, arguments: &str) -> Option<Duration> {
        let outputs = self.directory.path().join("out");
        let once = || {
            // There is none before the first build.
            let _ = std::fs::remove_dir_all(&outputs);
            let start = std::time::Instant::now();
            self.run(program, arguments).map(|()| start.elapsed())
        };
        (0..RUNS).map(|_| once()).min()?
    }

    pub fn time_ours(&self, arguments: &str) -> Option<Duration> {
        self.time(&self.hachure, arguments)
    }

    fn print_row(&self, job: &str, ours: &str, peer: &str, program: &Path, theirs: &str) {
        let times = self.time_ours(ours).zip(self.time(program, theirs));
        print_row(job, peer, times.map(<[_; 2]>::from).as_slice());
    }

    /// Writes the same shader as `STEM.hlsl`, `.frag`, `.wgsl` and `.spv`.
    fn generate(&self, stem: &str, lines: usize) -> Result<(), Box<dyn Error>> {
        self.write(&format!("{stem}.hlsl"), &generated::hlsl(lines))?;
        self.write(&format!("{stem}.frag"), &generated::glsl(lines))?;
        let translated = self.run(&self.hachure, &format!("{stem}.hlsl -o {stem}.wgsl -o {stem}.spv"));
        Ok(translated.ok_or("the generated shader does not compile")?)
    }
}

/// A process is noisier than a call, so it is run more often.
const RUNS: usize = 15;

const LENGTHS: [(&str, usize); 2] = [("1,000", 1000), ("10,000", 10_000)];

pub fn compare(hachure: &Path, oracles: &Path) -> Result<(), Box<dyn Error>> {
    let (shop, glslang) = (Workshop::new(hachure)?, oracles.join("bin/glslang"));
    for (spelt, lines) in LENGTHS {
        shop.generate("long", lines)?;
        for (language, extension, flags) in [("HLSL", "hlsl", "-D -V -Od -S frag -e main"), ("GLSL", "frag", "-V")] {
            let job = format!("{spelt} lines of {language}, whole process");
            let ours = format!("long.{extension} -o output.spv");
            shop.print_row(&job, &ours, "glslang", &glslang, &format!("{flags} {ours}"));
        }
    }
    shop.write("trivial.hlsl", "float4 main() : SV_Target { return 1; }")?;
    let job = "One line of HLSL, whole process";
    shop.print_row(job, "trivial.hlsl -o output.spv", "`hachure --version`", hachure, "--version");
    Ok(())
}

/// Each job with the extension of its input and its target.
const JOBS: [(&str, &str, &str); 7] = [
    ("HLSL to SPIR-V", "hlsl", "spirv"),
    ("GLSL to SPIR-V", "frag", "spirv"),
    ("WGSL to SPIR-V", "wgsl", "spirv"),
    ("SPIR-V to MSL", "spv", "msl"),
    ("SPIR-V to GLSL", "spv", "glsl:vulkan"),
    ("SPIR-V to HLSL", "spv", "hlsl:6.0"),
    ("SPIR-V to WGSL", "spv", "wgsl"),
];

/// Beside the command of an earlier release: on one long shader, and on many short ones in one process.
pub fn compare_with_release(hachure: &Path, release: &Path) -> Result<(), Box<dyn Error>> {
    let shop = Workshop::new(hachure)?;
    shop.generate("long", 10_000)?;
    for number in 0..50 {
        shop.generate(&format!("short{number}"), 200 + 4 * number)?;
    }
    for (job, extension, target) in JOBS {
        let long = format!("long.{extension} --to {target} -o output");
        shop.print_row(&format!("{job}, 10,000 lines"), &long, "the release", release, &long);
        let files = format!("files = ['short*.{extension}']\ntargets = ['{target}']");
        shop.write("hachure.toml", &format!("format = 1\noutput = 'out'\n[[shader]]\n{files}\n"))?;
        let build = "build --jobs 1";
        shop.print_row(&format!("{job}, a build of 50"), build, "the release", release, build);
    }
    Ok(())
}
