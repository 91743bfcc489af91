//! Sets the options by their names, for command lines.

use raise::settings::Setter::{self, Switch, Value};
use raise::settings::{self, Outcome, add, binding, give, number, put, word};

use super::{Lane, Options, Rasterization, Subgroups, Varying, Views};

const SETTINGS: &[(&str, Setter<Options>)] = &[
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
    ("depth-ranges", Switch(|it| &mut it.depth_ranges)),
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
        settings::apply(self, setting, SETTINGS, "MSL")
    }
}

fn varying(text: &str) -> Outcome<Varying> {
    let words: Vec<&str> = text.split(',').collect();
    let ([location, lane, lanes] | [location, lane, lanes, "patch"]) = words[..] else {
        return Err("expected LOCATION,LANE,LANES, and perhaps `,patch`".into());
    };
    let varying = Varying::new(number(location)?, word(LANES, lane)?, number(lanes)?);
    Ok(Varying { per_patch: words.len() == 4, ..varying })
}
