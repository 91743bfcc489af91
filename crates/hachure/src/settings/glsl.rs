//! The options of GLSL input.

use super::{Setting, SettingScope};

pub const ROWS: &[Setting] = &[
    Setting::flag(
        "opengl",
        "Read the shader as OpenGL's even where that is not plain: gather its loose uniforms, and assign bindings and locations",
        |it, on| it.read.glsl.opengl = on,
    ),
    Setting::parsed(
        "glsl-version",
        "VERSION",
        "The version of a file without #version, such as 100, 330 or es300 [default: 110]",
        |it, value| it.read.glsl.set_default_version(value),
    ),
    Setting::flag(
        "auto-map",
        "Give resources, inputs and outputs that lack a binding or a location the lowest free one",
        |it, on| {
            it.read.glsl.auto_map_bindings = on;
            it.read.glsl.auto_map_locations = on;
        },
    ),
    Setting::text("link", "FILE", "Link another file into the stage", |it, value| {
        it.linked.push(value.into())
    })
    .repeated()
    .only_for(SettingScope::Shader),
];
