//! Translates a shader, reads the result back, and compares the two.

use super::{Verdict, VerifyOptions, judge};
use crate::run::{Loaded, RunOptions, problem};
use crate::{Error, Language, Options, Output, ReadOptions, Shader, Stage, Target};

/// Checks that writing a shader to `target`, with the [`RunOptions::compile`] of `options`, keeps its meaning. It is an
/// error if the shader cannot be written. HLSL is written with Vulkan's attributes, and MSL is not comparable, since
/// hachure does not read it.
///
/// ```
/// use hachure::run::{VerifyOptions, verify_translation};
/// use hachure::{ReadOptions, Shader};
///
/// let source = "float4 main(float4 color : COLOR) : SV_Target { return color.bgra % 0.25; }";
/// let shader = Shader::read("bands.hlsl", source.as_bytes(), &ReadOptions::default())?;
/// let verdict = verify_translation(&shader, &"glsl:vulkan".parse()?, &VerifyOptions::default())?;
/// assert!(verdict.is_alike(), "{verdict}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify_translation(shader: &Shader, target: &Target, options: &VerifyOptions) -> Result<Verdict, Error> {
    let mut target = target.clone();
    if let Target::Hlsl(hlsl) = &mut target {
        hlsl.vulkan_attributes = true;
    }
    let other = shader.other_reading_for(&target)?;
    let shader = other.as_deref().unwrap_or(shader);
    let output = shader.write(&target, &options.run.compile)?;
    let verdict = read_back_and_judge(shader, &target, &output, options);
    Ok(verdict.unwrap_or_else(Verdict::NotComparable))
}

fn read_back_and_judge(
    shader: &Shader,
    target: &Target,
    output: &Output,
    options: &VerifyOptions,
) -> Result<Verdict, Error> {
    // The other options are what is being checked, and the output has the new defaults in it already.
    let mut plain = RunOptions { compile: Options::default(), ..options.run.clone() };
    plain.compile.specialize.clone_from(&options.run.compile.specialize);
    let reference = Loaded::new(shader, &plain)?;
    plain.compile.specialize.clear();

    let stage = Stage::from_ir(reference.program.stage);
    let read = reading(target, stage, output.text().unwrap_or_default()).map_err(|why| reference.failure(&why))?;
    let name = format!("{}.{}", shader.name, target.extension());
    let translation = Loaded::new(&Shader::read(&name, output.bytes(), &read)?, &plain)?;
    judge(&reference, &translation, output.slots(), options)
}

/// How to read back `text`, which was written for `target`.
fn reading(target: &Target, stage: Stage, text: &str) -> base::Result<ReadOptions> {
    let mut options = ReadOptions { stage: Some(stage), ..ReadOptions::default() };
    options.language = Some(match target {
        Target::Spirv(_) => Language::Spirv,
        Target::SpirvAssembly(_) => Language::SpirvAssembly,
        Target::Wgsl(_) => Language::Wgsl,
        Target::Glsl(_) => {
            options.glsl.opengl = target.is_opengl();
            Language::Glsl
        }
        Target::Hlsl(_) => {
            options.hlsl.enable_16bit_types = text.contains("half");
            options.entry = last_function(text).map(String::from);
            Language::Hlsl
        }
        Target::Msl(_) => return Err(problem("hachure does not read MSL, so it cannot run what it wrote")),
        _ => return Err(problem("this target is not a shader that hachure reads")),
    });
    Ok(options)
}

/// HLSL does not mark its entry point, but the back end writes that last, and indents all but declarations.
fn last_function(text: &str) -> Option<&str> {
    let header = text
        .lines()
        .rfind(|line| line.contains('(') && line.starts_with(|c: char| c.is_alphabetic() || c == '_'))?;
    header.split('(').next()?.rsplit(' ').next()
}
