//! `hachure run`: a compute or vertex shader prints its results, and a fragment shader draws a picture.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{CommandFactory, Parser};
use hachure::Stage;
use hachure::run::{Address, Comparison, Filter, Report, RunOptions, Runner, Sampler};
use indicatif::{ProgressBar, ProgressDrawTarget};
use serde_json::{Map, Value};

use super::{Machine, picture};
use crate::files::{self, Destination};
use crate::job::{Failure, Job};
use crate::messages;

/// A run that is quicker shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// The size of a picture, unless another is given.
const PICTURE: [u32; 3] = [512, 512, 1];

const MORE: &str = "\
The options of `hachure --help` that read or change a shader apply too, such as --entry, -D and --specialize.

Examples:
  hachure run scale.hlsl --set values=1,2,3,4 --set scale=0.5
  hachure run sky.frag --size 640x360 --set time=2.5 --texture clouds=clouds.png -o sky.png
  hachure run waves.glsl --from shadertoy --set iTime=2.5 -o waves.png";

/// Runs a compute, vertex or fragment shader on the CPU.
#[derive(Parser)]
#[command(name = "hachure run", override_usage = "hachure run <SHADER> [OPTIONS]", after_help = MORE)]
pub struct Arguments {
    /// Set a buffer, a member or an input to JSON, to numbers with commas, or to the JSON in @FILE
    #[arg(long, value_name = "NAME=VALUE", value_parser = named)]
    set: Vec<(String, String)>,
    /// Set what a JSON object names, before any --set
    #[arg(long, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Fill a buffer with the bytes of a file
    #[arg(long, value_name = "NAME=FILE", value_parser = named)]
    bytes: Vec<(String, String)>,
    /// Give a length to a buffer's last array [default: one element for each invocation]
    #[arg(long, value_name = "NAME=COUNT", value_parser = length)]
    length: Vec<(String, u32)>,
    /// Give an image as a PNG file; again for each further layer, slice or face
    #[arg(long, value_name = "NAME=FILE", value_parser = named)]
    texture: Vec<(String, String)>,
    /// With commas: linear or nearest; repeat, mirror, clamp or border; less-equal, less, equal, greater and so on
    #[arg(long, value_name = "NAME=WORDS", value_parser = sampler)]
    sampler: Vec<(String, Sampler)>,
    /// The workgroups [default: 1], the picture's pixels [default: 512x512], or the vertices [default: 3]
    #[arg(long, value_name = "X[xY[xZ]]", value_parser = extent)]
    size: Option<[u32; 3]>,
    /// Where the picture goes: a fragment shader's first colour, or the one storage image
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a storage image, or the colour at a location, as a PNG file
    #[arg(long, value_name = "NAME=FILE", value_parser = named)]
    save: Vec<(String, String)>,
    /// Write the bytes of a buffer to a file, instead of printing
    #[arg(long, value_name = "NAME=FILE", value_parser = named)]
    dump: Vec<(String, String)>,
    /// Print only this buffer, member, image or output
    #[arg(long, value_name = "NAME")]
    print: Vec<String>,
    /// Take colours in PNG files to be sRGB, and the shader's to be linear
    #[arg(long)]
    srgb: bool,
    /// Only warn of an access out of bounds, and of the use of what was never written
    #[arg(long)]
    lenient: bool,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, default_value_t = 0, hide_default_value = true)]
    jobs: usize,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// Its pictures start at the bottom, and it is told their sizes.
    Shadertoy,
    Other,
}

fn named(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (name.into(), value.into()))
        .ok_or_else(|| "it has no `=`".into())
}

fn length(text: &str) -> Result<(String, u32), String> {
    let (name, count) = named(text)?;
    Ok((name, count.parse().map_err(|_| format!("`{count}` is not a count"))?))
}

fn extent(text: &str) -> Result<[u32; 3], String> {
    let (mut extent, mut parts) = ([1; 3], text.split(['x', ',']));
    for (size, part) in extent.iter_mut().zip(&mut parts) {
        *size = part
            .parse()
            .ok()
            .filter(|&it| it > 0)
            .ok_or_else(|| format!("`{part}` is not a positive count"))?;
    }
    parts.next().map_or(Ok(extent), |_| Err("it has more than three parts".into()))
}

fn sampler(text: &str) -> Result<(String, Sampler), String> {
    let ((name, words), mut sampler) = (named(text)?, Sampler::default());
    for word in words.split(',') {
        match word {
            "linear" => sampler.filter = Filter::Linear,
            "nearest" => sampler.filter = Filter::Nearest,
            "repeat" => sampler.address = Address::Repeat,
            "mirror" => sampler.address = Address::Mirror,
            "clamp" => sampler.address = Address::Clamp,
            "border" => sampler.address = Address::Border,
            "less" => sampler.comparison = Comparison::Less,
            "less-equal" => sampler.comparison = Comparison::LessEqual,
            "equal" => sampler.comparison = Comparison::Equal,
            "not-equal" => sampler.comparison = Comparison::NotEqual,
            "greater-equal" => sampler.comparison = Comparison::GreaterEqual,
            "greater" => sampler.comparison = Comparison::Greater,
            _ => return Err(format!("`{word}` is no filter, address mode or comparison")),
        }
    }
    Ok((name, sampler))
}

fn read_json(path: &Path) -> Result<Value, Failure> {
    let bytes = files::read(path)?;
    let json = serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes));
    Ok(json.map_err(|error| format!("`{}` is not JSON: {error}", path.display()))?)
}

fn value(name: &str, text: &str) -> Result<Value, Failure> {
    if let Some(path) = text.strip_prefix('@') {
        return read_json(Path::new(path));
    }
    let parse = |text: &str| serde_json::from_slice::<Value>(text.as_bytes());
    let json = parse(text).or_else(|error| parse(&format!("[{text}]")).map_err(|_| error));
    Ok(json.map_err(|error| format!("the value of `{name}` is not JSON: {error}"))?)
}

pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let (own, others) = super::split(Arguments::command(), words);
    let (arguments, mut job) = (Arguments::parse_from(own), super::checking(&others));
    arguments.run(&mut job).map_err(|failure| job.format.report(&failure))
}

impl Arguments {
    fn run(&self, job: &mut Job) -> Result<(), Failure> {
        let mut options = RunOptions::default();
        self.machine.apply(job, &mut options);
        (options.lenient, options.threads) = (self.lenient, self.jobs);
        let mut runner = Runner::new(&job.read_shader()?, &options)?;
        let pictures = self.pictures(&runner)?;
        let source = if job.read.glsl.shadertoy { Source::Shadertoy } else { Source::Other };
        // What the user sets comes last, and so wins.
        self.supply_images(&mut runner, source)?;
        if source == Source::Shadertoy {
            let [width, height, _] = self.size.unwrap_or(PICTURE);
            runner.set("iResolution", &[width, height, 1])?;
        }
        self.supply(&mut runner)?;
        let report = self.launch(&mut runner);
        // Standard output is for results alone.
        messages::write(
            &runner
                .printed()
                .iter()
                .flat_map(|it| [it.as_str(), if it.ends_with('\n') { "" } else { "\n" }])
                .collect::<String>(),
        );
        job.format.diagnostics(&job.warning_filter().sift(&report?.warnings)?);
        let mut outputs: Vec<(Destination, Vec<u8>)> = Vec::new();
        for (name, path) in pictures {
            let mut image = name
                .parse()
                .map_or_else(|_| runner.image(&name), |location| runner.picture(location))?;
            if source == Source::Shadertoy {
                image = picture::flipped(&image);
            }
            outputs.push((Some(path), picture::encode(&image, self.srgb)?));
        }
        for (name, path) in &self.dump {
            outputs.push((Some(path.into()), runner.bytes(name)?));
        }
        let mut texts = self.print.iter().map(|name| runner.json(name)).collect::<Result<Vec<_>, _>>()?;
        if texts.is_empty()
            && self.dump.is_empty()
            && !outputs.iter().any(|(path, _)| path.as_deref() == Some(Path::new("-")))
        {
            texts.extend(Some(runner.results()?).filter(|it| it != "{}"));
        }
        outputs.extend(texts.into_iter().map(|text| (None, (text + "\n").into_bytes())));
        files::write_all(&outputs)
    }

    /// The storage images and the locations to save, and where.
    fn pictures(&self, runner: &Runner) -> Result<Vec<(String, PathBuf)>, String> {
        let mut pictures: Vec<_> = self.save.iter().map(|(name, path)| (name.clone(), path.into())).collect();
        match (&self.output, runner.stage(), &runner.storage_images()[..]) {
            (Some(path), Stage::Fragment, _) => pictures.push(("0".into(), path.clone())),
            (Some(path), _, [only]) => pictures.push((only.clone(), path.clone())),
            (Some(_), _, []) => return Err("-o is for a picture, and this shader draws none".into()),
            (Some(_), _, all) => return Err(format!("pick one of {} with --save NAME=FILE", all.join(", "))),
            (None, Stage::Fragment, _) if pictures.is_empty() && self.print.is_empty() && self.dump.is_empty() => {
                return Err("say where the picture goes, with -o FILE.png, or what to print, with --print".into());
            }
            (None, ..) => {}
        }
        Ok(pictures)
    }

    fn supply(&self, runner: &mut Runner) -> Result<(), Failure> {
        for (name, path) in &self.bytes {
            runner.set_bytes(name, &files::read(Path::new(path))?)?;
        }
        for (name, length) in &self.length {
            runner.set_length(name, *length)?;
        }
        for path in &self.inputs {
            let json = read_json(path)?;
            let members: &Map<_, _> = json
                .as_object()
                .ok_or_else(|| format!("`{}` is not a JSON object", path.display()))?;
            for (name, value) in members {
                runner.set(name, value)?;
            }
        }
        for (name, text) in &self.set {
            runner.set(name, &value(name, text)?)?;
        }
        for (name, sampler) in &self.sampler {
            runner.set_sampler(name, *sampler)?;
        }
        Ok(())
    }

    fn supply_images(&self, runner: &mut Runner, source: Source) -> Result<(), Failure> {
        for (index, (name, _)) in self.texture.iter().enumerate() {
            if self.texture[..index].iter().any(|(earlier, _)| earlier == name) {
                continue;
            }
            let files = self.texture.iter().filter(|it| it.0 == *name);
            let layers: Vec<&Path> = files.map(|it| Path::new(&it.1)).collect();
            let mut image = picture::read(&layers, self.srgb)?;
            // The faces of a cube start at the top in every API.
            if source == Source::Shadertoy && layers.len() == 1 {
                image = picture::flipped(&image);
            }
            runner.set_image(name, &image)?;
            if let (Source::Shadertoy, Some(channel)) = (source, name.strip_prefix("iChannel")) {
                runner.set(&format!("iChannelResolution[{channel}]"), &image.size())?;
            }
        }
        Ok(())
    }

    fn launch(&self, runner: &mut Runner) -> Result<Report, Failure> {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        if !bar.is_hidden() {
            let (bar, start) = (bar.clone(), std::time::Instant::now());
            runner.on_progress(move |done, total| {
                if start.elapsed() > PATIENCE {
                    bar.set_length(total);
                    bar.set_position(done);
                }
            });
        }
        let report = match (runner.stage(), self.size) {
            (Stage::Fragment, None) => runner.render(PICTURE[0], PICTURE[1]),
            (Stage::Fragment, Some([width, height, 1])) => runner.render(width, height),
            (Stage::Vertex, None) => runner.draw(3),
            (Stage::Vertex, Some([vertices, 1, 1])) => runner.draw(vertices),
            (Stage::Compute, groups) => runner.dispatch(groups.unwrap_or([1; 3])),
            _ => return Err(String::from("--size has too many parts for this stage").into()),
        };
        bar.finish_and_clear();
        Ok(report?)
    }
}
