//! Translates a shader, reads the result back, and compares the two.

use super::{Verdict, VerifyOptions, judge};
use crate::run::{Loaded, RunOptions, problem};
use crate::{Error, Language, Options, ReadOptions, Shader, Stage, Target};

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
    let (mut target, compile) = (target.clone(), &options.run.compile);
    if let Target::Hlsl(hlsl) = &mut target {
        hlsl.vulkan_attributes = true;
    }
    let other = shader.other_reading_for(&target)?;
    let shader = other.as_deref().unwrap_or(shader);
    let output = shader.write(&target, compile)?;
    let with = |compile| RunOptions { compile, ..options.run.clone() };
    let compare = || {
        let reference =
            Loaded::new(shader, &with(Options { specialize: compile.specialize.clone(), ..Options::default() }))?;
        let read = reading(&target, Stage::from_ir(reference.program.stage), output.text().unwrap_or_default());
        let name = format!("{}.{}", shader.name, target.extension());
        let translation = Shader::read(&name, output.bytes(), &read.map_err(|why| reference.failure(&why))?)?;
        judge(
            &reference,
            &Loaded::new(&translation, &with(Options::default()))?,
            output.slots(),
            options,
        )
    };
    Ok(compare().unwrap_or_else(Verdict::NotComparable))
}

/// How to read back `text`, which was written for `target`.
fn reading(target: &Target, stage: Stage, text: &str) -> base::Result<ReadOptions> {
    let mut options = ReadOptions { stage: Some(stage), ..ReadOptions::default() };
    options.language = Some(match target {
        Target::Spirv(_) => Language::Spirv,
        Target::SpirvAssembly(_) => Language::SpirvAssembly,
        Target::Wgsl(_) => Language::Wgsl,
        Target::Glsl(glsl) => {
            options.glsl.opengl = glsl.version != crate::text::GlslVersion::VULKAN;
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
