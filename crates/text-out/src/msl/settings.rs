//! Sets the options by their names, for command lines.

use std::str::FromStr;

use ir::Binding;

use super::{Lane, Options, Rasterization, Subgroups, Varying, Views};

type Outcome<T = ()> = Result<T, String>;

enum Setter {
    Switch(fn(&mut Options) -> &mut bool),
    Value(fn(&mut Options, &str) -> Outcome),
}

use Setter::{Switch, Value};

const SETTINGS: &[(&str, Setter)] = &[
    ("spirv-cross-interface", Switch(|it| &mut it.spirv_cross_interface)),
    ("separate-set", Value(|it, text| add(&mut it.separate_sets, number(text)?))),
    ("device-set", Value(|it, text| add(&mut it.device_sets, number(text)?))),
    ("dynamic-buffer", Value(|it, text| add(&mut it.dynamic_buffers, binding(text)?))),
    ("inline-buffer", Value(|it, text| add(&mut it.inline_buffers, binding(text)?))),
    ("first-tier", Switch(|it| &mut it.first_tier)),
    ("sized-tables", Switch(|it| &mut it.sized_tables)),
    ("whole-sets", Switch(|it| &mut it.whole_sets)),
    ("untyped-buffers", Switch(|it| &mut it.untyped_buffers)),
    ("sampler-suffix", Value(|it, text| give(&mut it.sampler_suffix, text))),
    ("texel-buffer-width", Value(|it, text| give(&mut it.texel_buffer_width, text))),
    ("textures-1d-as-2d", Switch(|it| &mut it.textures_1d_as_2d)),
    ("cube-arrays-as-2d", Switch(|it| &mut it.cube_arrays_as_2d)),
    ("layered-subpass-inputs", Switch(|it| &mut it.layered_subpass_inputs)),
    ("swizzle-textures", Switch(|it| &mut it.swizzle_textures)),
    ("compare-by-gradients", Switch(|it| &mut it.compare_by_gradients)),
    ("project-cube-gradients", Switch(|it| &mut it.project_cube_gradients)),
    ("no-texture-fences", Switch(|it| &mut it.no_texture_fences)),
    ("row-alignment", Value(|it, text| give(&mut it.row_alignment, text))),
    ("row-alignment-id", Value(|it, text| give(&mut it.row_alignment_id, text))),
    ("input-format", Value(|it, text| add(&mut it.input_formats, varying(text)?))),
    ("output-format", Value(|it, text| add(&mut it.output_formats, varying(text)?))),
    ("no-clip-varyings", Switch(|it| &mut it.no_clip_varyings)),
    ("point-size", Value(|it, text| give(&mut it.point_size, text))),
    ("rasterization", Value(|it, text| put(&mut it.rasterization, word(RASTERIZATION, text)?))),
    ("capture-vertices", Switch(|it| &mut it.capture_vertices)),
    ("reversed-viewports", Switch(|it| &mut it.reversed_viewports)),
    ("views", Value(|it, text| put(&mut it.views, word(VIEWS, text)?))),
    ("dropped-colors", Value(|it, text| put(&mut it.dropped_colors, number(text)?))),
    ("drop-depth", Switch(|it| &mut it.drop_depth)),
    ("drop-stencil", Switch(|it| &mut it.drop_stencil)),
    ("pad-colors", Switch(|it| &mut it.pad_colors)),
    ("sample-mask", Value(|it, text| put(&mut it.sample_mask, Some(number(text)?)))),
    ("shade-samples", Switch(|it| &mut it.shade_samples)),
    ("pass-depth-through", Switch(|it| &mut it.pass_depth_through)),
    ("guard-discarded-stores", Switch(|it| &mut it.guard_discarded_stores)),
    ("hide-discards", Switch(|it| &mut it.hide_discards)),
    ("no-helper-tracking", Switch(|it| &mut it.no_helper_tracking)),
    ("control-attributes", Switch(|it| &mut it.control_attributes)),
    ("evaluation-attributes", Switch(|it| &mut it.evaluation_attributes)),
    ("multi-patch", Switch(|it| &mut it.multi_patch)),
    ("lower-left-domain", Switch(|it| &mut it.lower_left_domain)),
    ("subgroups", Value(|it, text| put(&mut it.subgroups, word(SUBGROUPS, text)?))),
    ("subgroup-size", Value(|it, text| give(&mut it.subgroup_size, text))),
    ("dispatch-base", Switch(|it| &mut it.dispatch_base)),
    ("precise-arithmetic", Switch(|it| &mut it.precise_arithmetic)),
    ("plain-arrays", Switch(|it| &mut it.plain_arrays)),
];

const RASTERIZATION: &[(&str, Rasterization)] =
    &[("on", Rasterization::On), ("off", Rasterization::Off), ("if-positioned", Rasterization::IfPositioned)];
const VIEWS: &[(&str, Views)] = &[
    ("amplified", Views::Amplified),
    ("instanced", Views::Instanced),
    ("passes", Views::Passes),
    ("device", Views::Device),
];
const SUBGROUPS: &[(&str, Subgroups)] =
    &[("simd", Subgroups::Simd), ("quad", Subgroups::Quad), ("single", Subgroups::Single)];
const LANES: &[(&str, Lane)] = &[("u8", Lane::U8), ("u16", Lane::U16), ("any16", Lane::Any16), ("any32", Lane::Any32)];

impl Options {
    /// Applies a setting such as `pad-colors` or `device-set=1`. The manual's page on Metal lists them.
    pub fn set(&mut self, setting: &str) -> Result<(), String> {
        let (name, value) = match setting.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (setting, None),
        };
        let Some((_, setter)) = SETTINGS.iter().find(|row| row.0 == name) else {
            let names: Vec<&str> = SETTINGS.iter().map(|row| row.0).collect();
            return Err(format!("`{name}` is no option of MSL, which has {}", names.join(", ")));
        };
        match (setter, value) {
            (Switch(field), None) => put(field(self), true),
            (Value(set), Some(value)) => set(self, value),
            (Switch(_), Some(_)) => Err(format!("`{name}` takes no value")),
            (Value(_), None) => Err(format!("`{name}` needs a value, after `=`")),
        }
    }
}

fn put<T>(field: &mut T, value: T) -> Outcome {
    *field = value;
    Ok(())
}

fn add<T>(list: &mut Vec<T>, item: T) -> Outcome {
    list.push(item);
    Ok(())
}

fn give<T: FromStr>(field: &mut Option<T>, text: &str) -> Outcome {
    let value = text.parse().map_err(|_| format!("`{text}` is not a number that fits here"))?;
    put(field, Some(value))
}

fn number(text: &str) -> Outcome<u32> {
    let parsed = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    parsed.map_err(|_| format!("`{text}` is not a number"))
}

fn binding(text: &str) -> Outcome<Binding> {
    let (set, binding) = text.split_once('.').ok_or("expected SET.BINDING")?;
    Ok(Binding { set: number(set)?, binding: number(binding)? })
}

fn word<T: Copy>(words: &[(&str, T)], text: &str) -> Outcome<T> {
    if let Some(&(_, meaning)) = words.iter().find(|row| row.0 == text) {
        return Ok(meaning);
    }
    let names: Vec<&str> = words.iter().map(|row| row.0).collect();
    Err(format!("`{text}` is not one of {}", names.join(", ")))
}

fn varying(text: &str) -> Outcome<Varying> {
    let words: Vec<&str> = text.split(',').collect();
    let ([location, lane, lanes] | [location, lane, lanes, "patch"]) = words[..] else {
        return Err("expected LOCATION,LANE,LANES, and perhaps `,patch`".into());
    };
    let varying = Varying::new(number(location)?, word(LANES, lane)?, number(lanes)?);
    Ok(Varying { per_patch: words.len() == 4, ..varying })
}
