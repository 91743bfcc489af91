//! How time and memory grow with a shader's length. Each compilation has a process of its own, for the sake of its peak.

use std::error::Error;
use std::io;
use std::process::Command;
use std::time::Instant;

use hachure::{Includer, Options, Quoting, ReadOptions, Shader};

use crate::{RUNS, peers};

/// The first argument of a process that [`measure`] starts.
pub const CHILD: &str = "--grow";

const LINES: [usize; 2] = [10_000, 100_000];
const MANY_FUNCTIONS: &str = "Many functions";
const ONE_FUNCTION: &str = "One function";
const INCLUDES: &str = "Tree of includes";

/// A language's words for one program. `#` is a part's number.
struct Template {
    extension: &'static str,
    head: &'static str,
    function: &'static str,
    main: [&'static str; 2],
}

/// Ten lines with a function's two, which every language reads alike.
const PART: &str = "\
    x = x * 1.5 + #.0;
    if (x > y) {
        y = sin(x) + y;
    } else {
        x = max(x, y * 0.5);
    }
    y = y * x - 0.25;
    x = x + y;
";

const TEMPLATES: [Template; 3] = [
    Template {
        extension: "hlsl",
        head: "",
        function: "float part#(float x, float y) {\n",
        main: ["float main(float x : X, float y : Y) : SV_Target {\n", "return x; }\n"],
    },
    Template {
        extension: "frag",
        head: "#version 450\nlayout(location = 0) in vec2 p; layout(location = 0) out float color;\n",
        function: "float part#(float x, float y) {\n",
        main: ["void main() { float x = p.x, y = p.y;\n", "color = x; }\n"],
    },
    Template {
        extension: "wgsl",
        head: "",
        function: "fn part#(a: f32, b: f32) -> f32 { var x = a; var y = b;\n",
        main: [
            "@fragment fn main(@location(0) p: vec2f) -> @location(0) f32 { var x = p.x; var y = p.y;\n",
            "return x; }\n",
        ],
    },
];

/// File `n` includes `2n` and `2n + 1`, and holds one function.
struct Tree<'a> {
    template: &'a Template,
    files: usize,
}

impl Includer for Tree<'_> {
    fn include(&mut self, name: &str, _: &str, _: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let number: usize = name.parse().map_err(io::Error::other)?;
        let children = (2 * number..2 * number + 2).filter(|&child| child <= self.files);
        let includes: String = children.map(|child| format!("#include \"{child}\"\n")).collect();
        Ok(Some((name.to_string(), (includes + &self.template.function(number)).into_bytes())))
    }
}

impl Template {
    fn function(&self, number: usize) -> String {
        [self.function, PART, "return x; }\n"]
            .concat()
            .replace('#', &number.to_string())
    }

    fn source(&self, shape: &str, parts: usize) -> String {
        let each = |part: &dyn Fn(usize) -> String| (1..=parts).map(part).collect::<String>();
        let calls = each(&|number| format!("x = part{number}(x, y); "));
        let (functions, body) = match shape {
            MANY_FUNCTIONS => (each(&|number| self.function(number)), calls),
            ONE_FUNCTION => (String::new(), each(&|number| PART.replace('#', &number.to_string()) + "\n\n")),
            _ => ("#include \"1\"\n".to_string(), calls),
        };
        [self.head, &functions, self.main[0], &body, self.main[1]].concat()
    }
}

/// Compiles one shader to SPIR-V, and prints the milliseconds and the peak of resident megabytes.
pub fn compile(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let [compiler, extension, shape, lines] = arguments else { return Err("four arguments are needed".into()) };
    let template = TEMPLATES
        .iter()
        .find(|it| it.extension == extension)
        .ok_or("no such language")?;
    let parts = lines.parse::<usize>()? / 10;
    let source = template.source(shape, parts);
    let start = Instant::now();
    if compiler == "naga" {
        let compile = if extension == "wgsl" { peers::naga_wgsl } else { peers::naga_glsl };
        compile(&crate::Case::fragment(source)).ok_or("naga refuses it")?;
    } else {
        let (name, mut tree) = (format!("long.{extension}"), Tree { template, files: parts });
        let shader = Shader::read_with_includes(&name, source.as_bytes(), &ReadOptions::default(), &mut tree)?;
        shader.into_output(&"spirv".parse()?, &Options::default())?;
    }
    let time = start.elapsed().as_secs_f64() * 1e3;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    println!("{time} {}", peak.ok_or("the kernel gives no peak")?.parse::<f64>()? / 1e3);
    Ok(())
}

/// The milliseconds and the megabytes of the quickest of several runs.
fn measure(runs: usize, arguments: [&str; 3], lines: usize) -> Result<(f64, f64), Box<dyn Error>> {
    let mut least = (f64::INFINITY, 0.0);
    for _ in 0..runs {
        let child = Command::new(std::env::current_exe()?)
            .arg(CHILD)
            .args(arguments)
            .arg(lines.to_string())
            .output()?;
        let printed = String::from_utf8(child.stdout)?;
        let (time, peak) = printed
            .trim()
            .split_once(' ')
            .ok_or_else(|| String::from_utf8_lossy(&child.stderr))?;
        if time.parse::<f64>()? < least.0 {
            least = (time.parse()?, peak.parse()?);
        }
    }
    Ok(least)
}

pub fn compare() -> Result<(), Box<dyn Error>> {
    println!("\n| Shape | Language | ms | Growth | MB | Growth | naga, MB |\n|---|---|--:|--:|--:|--:|--:|");
    for shape in [MANY_FUNCTIONS, ONE_FUNCTION, INCLUDES] {
        let has_includes = shape == INCLUDES;
        for Template { extension, .. } in TEMPLATES.into_iter().filter(|it| !has_includes || it.extension != "wgsl") {
            let [short, long] = LINES.map(|lines| measure(RUNS, ["hachure", extension, shape], lines));
            let ((short_time, short_peak), (time, peak)) = (short?, long?);
            let naga = if has_includes || extension == "hlsl" {
                String::new()
            } else {
                format!("{:.0}", measure(1, ["naga", extension, shape], LINES[1])?.1)
            };
            let (time_growth, peak_growth) = (time / short_time, peak / short_peak);
            let language = extension.replace("frag", "glsl").to_uppercase();
            println!("| {shape} | {language} | {time:.0} | {time_growth:.1} | {peak:.0} | {peak_growth:.1} | {naga} |");
        }
    }
    Ok(())
}
