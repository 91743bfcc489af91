//! Sets the options by their names, for command lines.

use raise::settings::Setter::{self, Switch, Value};
use raise::settings::{self, Outcome, add, binding, number, parts, put, word};

use super::{BaseInstance, FollowSource, Options, PixelFormat, Substitute};

const SETTINGS: &[(&str, Setter<Options>)] = &[
    ("spirv-cross-names", Switch(|it| &mut it.spirv_cross_names)),
    ("follow-source", Value(|it, text| put(&mut it.follow_source, word(FOLLOWED, text)?))),
    ("extension", Value(|it, text| add(&mut it.extensions, text.into()))),
    ("beyond-webgl", Switch(|it| &mut it.beyond_webgl)),
    ("declared-bindings", Switch(|it| &mut it.declared_bindings)),
    ("joined-textures-keep-bindings", Switch(|it| &mut it.joined_textures_keep_bindings)),
    ("heap-binding", Value(|it, text| put(&mut it.heap_binding, Some(binding(text)?)))),
    ("push-constants-as-uniform-buffer", Switch(|it| &mut it.push_constants_as_uniform_buffer)),
    ("plain-uniforms", Switch(|it| &mut it.plain_uniforms)),
    ("keep-image-access", Switch(|it| &mut it.keep_image_access)),
    ("no-samplerless-functions", Switch(|it| &mut it.no_samplerless_functions)),
    ("uniform-type", Value(|it, text| add(&mut it.uniform_types, uniform_type(text)?))),
    ("substitute", Value(|it, text| add(&mut it.substitutes, substitute(text)?))),
    ("flatten-varyings", Switch(|it| &mut it.flatten_varyings)),
    ("base-instance", Value(|it, text| put(&mut it.base_instance, word(BASES, text)?))),
    ("fetched-color", Value(|it, text| add(&mut it.fetched_colors, fetched_color(text)?))),
    ("noncoherent-fetch", Switch(|it| &mut it.noncoherent_fetch)),
    ("pixel-storage-input", Value(|it, text| add(&mut it.pixel_storage_inputs, stored(text)?))),
    (
        "pixel-storage-output",
        Value(|it, text| add(&mut it.pixel_storage_outputs, stored(text)?)),
    ),
];

const FOLLOWED: &[(&str, FollowSource)] =
    &[("nothing", FollowSource::Nothing), ("number", FollowSource::Number), ("dialect", FollowSource::Dialect)];
const BASES: &[(&str, BaseInstance)] = &[
    ("uniform", BaseInstance::Uniform),
    ("driver-or-uniform", BaseInstance::DriverOrUniform),
    ("zero", BaseInstance::Zero),
];

impl Options {
    /// Applies a setting such as `plain-uniforms` or `base-instance=zero`. The manual's page on OpenGL lists them.
    pub fn set(&mut self, setting: &str) -> Result<(), String> {
        settings::apply(self, setting, SETTINGS, "GLSL")
    }
}

fn uniform_type(text: &str) -> Outcome<(String, String)> {
    let [name, ty] = parts(text, "NAME,TYPE")?;
    Ok((name.into(), ty.into()))
}

fn substitute(text: &str) -> Outcome<Substitute> {
    let [variable, name, lanes] = parts(text, "VARIABLE,NAME,LANES")?;
    Ok(Substitute::new(variable, name, number(lanes)?))
}

fn fetched_color(text: &str) -> Outcome<(u32, u32)> {
    let [index, location] = parts(text, "INDEX,LOCATION")?;
    Ok((number(index)?, number(location)?))
}

fn stored(text: &str) -> Outcome<(PixelFormat, String)> {
    let [format, name] = parts(text, "FORMAT,NAME")?;
    Ok((format.parse()?, name.into()))
}
