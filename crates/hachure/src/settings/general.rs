//! The options of every language.

use super::{Setting, SettingScope};
use crate::{DebugInfo, Language, Optimization};

pub const ROWS: &[Setting] = &[
    Setting::parsed(
        "from",
        "LANGUAGE",
        "The language of the input [default: by contents or extension]",
        |it, value| {
            let is_shadertoy = value == "shadertoy";
            it.read.language = Some(if is_shadertoy { Language::Glsl } else { value.parse()? });
            #[cfg(feature = "glsl-in")]
            {
                it.read.glsl.shadertoy = is_shadertoy;
            }
            Ok(())
        },
    )
    .one_of(&[
        ("hlsl", ""),
        ("glsl", ""),
        ("wgsl", ""),
        ("spirv", ""),
        ("spvasm", ""),
        ("shadertoy", "GLSL with a `mainImage`"),
    ]),
    Setting::text("entry", "NAME", "The entry point, where the input does not settle it", |it, value| {
        it.read.entry = Some(value.into());
    })
    .only_for(SettingScope::Shader),
    Setting::parsed(
        "stage",
        "STAGE",
        "vertex, fragment, compute and so on, where the input does not settle it",
        |it, value| {
            it.read.stage = Some(value.parse()?);
            Ok(())
        },
    )
    .only_for(SettingScope::Shader),
    Setting::flag("first-entry", "Of several entry points that fit, take the first", |it, on| {
        it.write.first_entry = on
    })
    .only_for(SettingScope::Shader),
    Setting::flag(
        "prune",
        "Drop the outputs that the next stage does not read, and the code that fed them",
        |it, on| it.prune = on,
    )
    .only_for(SettingScope::Pipeline),
    Setting::text("rename-entry", "NAME", "Give the entry point this name in the output", |it, value| {
        it.write.rename_entry = Some(value.into());
    }),
    Setting::text("define", "NAME[=BODY]", "Define a macro", |it, value| {
        let (name, body) = value.split_once('=').unwrap_or((value, "1"));
        it.read.defines.push((name.into(), body.into()));
    })
    .repeated(),
    Setting::text("include-directory", "DIRECTORY", "Look for includes here", |it, value| {
        it.include_directories.push(value.into());
    })
    .repeated(),
    Setting::text("optimize", "GOAL", "What to optimise for [default: none]", |it, value| {
        it.write.optimization = match value {
            "speed" => Optimization::Speed,
            "size" => Optimization::Size,
            _ => Optimization::None,
        };
    })
    .one_of(&[("none", ""), ("speed", ""), ("size", "")]),
    Setting::text(
        "debug",
        "LEVEL",
        "What SPIR-V and DXIL keep for a debugger [default: none]",
        |it, value| {
            it.write.spirv.debug = match value {
                "lines" => DebugInfo::Lines,
                "full" => DebugInfo::NonSemantic,
                _ => DebugInfo::None,
            };
        },
    )
    .one_of(&[
        ("none", "Nothing"),
        ("lines", "Source text and lines"),
        ("full", "Also functions and variables; in SPIR-V, as NonSemantic.Shader.DebugInfo"),
    ]),
    Setting::flag("strip-names", "Leave names out of SPIR-V", |it, on| it.write.spirv.strip_names = on),
    Setting::text(
        "allow-extension",
        "EXTENSION",
        "Refuse SPIR-V that needs any other extension; KHR stands for all of Khronos's",
        |it, value| it.write.spirv.allowed_extensions.push(value.into()),
    )
    .repeated(),
    Setting::flag("robust", "Clamp every index, texel coordinate and level", |it, on| it.write.robust = on),
    Setting::flag(
        "zero-variables",
        "Start each variable that may be read before it is written as zero",
        |it, on| {
            it.write.zero_variables = on;
            it.write.text.zero_variables = on;
            #[cfg(feature = "glsl-in")]
            {
                it.read.glsl.zero_variables = on;
            }
        },
    ),
    Setting::parsed(
        "specialize",
        "CONSTANT=VALUE",
        "Set the default of a specialization constant or override, given by id or name",
        |it, value| {
            let (constant, value) = value.split_once('=').ok_or("it has no `=`")?;
            it.write.specialize.push((constant.into(), value.into()));
            Ok(())
        },
    )
    .repeated(),
    Setting::flag("freeze", "Make specialization constants ordinary ones", |it, on| {
        it.write.freeze_specializations = on
    }),
    Setting::text("no-warning", "NAME", "Turn off warnings by name", |it, value| {
        it.warnings.off.push(value.into())
    })
    .one_of(base::Warning::ALL)
    .repeated(),
    Setting::flag("no-warnings", "Turn off all warnings", |it, on| it.warnings.all_off = on),
    Setting::flag("warnings-as-errors", "Count warnings as errors", |it, on| it.warnings.are_errors = on),
];
