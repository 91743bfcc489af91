//! `hachure run`: a compute or vertex shader prints its results, and a fragment shader draws a picture.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{CommandFactory, Parser};
use hachure::Stage;
use hachure::run::{Report, RunOptions, Runner, Sampler};
use indicatif::{ProgressBar, ProgressDrawTarget};

use super::values::{extent, length, named, read_json, sampler, value};
use super::{Machine, picture};
use crate::failure::Failure;
use crate::files::{self, Files};
use crate::job::Job;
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
        let mut printed = String::new();
        for text in runner.printed() {
            printed += text;
            if !text.ends_with('\n') {
                printed.push('\n');
            }
        }
        messages::write(&printed);
        job.format.diagnostics(&job.warnings.sift(&report?.warnings)?);
        files::write_all(&self.results(&runner, pictures, source)?)
    }

    /// The pictures, the dumps, and what is to be printed.
    fn results(&self, runner: &Runner, pictures: Vec<(String, PathBuf)>, source: Source) -> Result<Files, Failure> {
        let mut outputs = Files::new();
        for (name, path) in pictures {
            let mut image = match name.parse() {
                Ok(location) => runner.picture(location)?,
                Err(_) => runner.image(&name)?,
            };
            if source == Source::Shadertoy {
                image = picture::flipped(&image);
            }
            outputs.push((Some(path), picture::encode(&image, self.srgb)?));
        }
        let prints_picture = outputs.iter().any(|(path, _)| path.as_deref() == Some(Path::new("-")));
        for (name, path) in &self.dump {
            outputs.push((Some(path.into()), runner.bytes(name)?));
        }
        for name in &self.print {
            outputs.push((None, (runner.json(name)? + "\n").into()));
        }
        if self.print.is_empty() && self.dump.is_empty() && !prints_picture {
            let all = runner.results()?;
            if all != "{}" {
                outputs.push((None, (all + "\n").into()));
            }
        }
        Ok(outputs)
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
            let members = json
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
