//! The structs that MSL's functions take, and their defaults.

use crate::boundary::{Bool, Out};
use crate::types::NONE;

/// `spvc_msl_resource_binding_2`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Indices {
    pub model: u32,
    pub set: u32,
    pub binding: u32,
    /// The length of an array that declares none.
    pub count: u32,
    pub buffer: u32,
    pub texture: u32,
    pub sampler: u32,
}

/// `spvc_msl_resource_binding`, which is the same without `count`.
pub type OldIndices = [u32; 6];

/// `spvc_msl_shader_interface_var`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Varying {
    pub location: u32,
    pub format: u32,
    pub built_in: u32,
    pub lanes: u32,
}

/// `spvc_msl_shader_interface_var_2`.
#[repr(C)]
pub struct RatedVarying {
    pub varying: Varying,
    pub rate: u32,
}

/// `spvc_msl_vertex_attribute`.
#[repr(C)]
pub struct Attribute {
    pub location: u32,
    obsolete: [u32; 3],
    also_obsolete: Bool,
    pub format: u32,
    pub built_in: u32,
}

/// `spvc_msl_constexpr_sampler`. The first value of each of its enumerations is the default, but for the addresses.
#[derive(Default)]
#[repr(C)]
pub struct Sampler {
    coordinates_and_filters: [u32; 4],
    addresses: [u32; 3],
    comparison_and_border: [u32; 2],
    levels: [f32; 2],
    anisotropy: i32,
    switches: [Bool; 3],
}

/// `spvc_msl_sampler_ycbcr_conversion`.
#[repr(C)]
pub struct Conversion {
    choices: [u32; 11],
    bits: u32,
}

const VARYING: Varying = Varying { location: 0, format: 0, built_in: NONE, lanes: 0 };

exports! {
    fn spvc_msl_get_aux_buffer_struct_version() -> u32 { 1 }
    fn spvc_msl_resource_binding_init(indices: Out<OldIndices>) { indices.set([NONE, 0, 0, 0, 0, 0]) }

    fn spvc_msl_resource_binding_init_2(indices: Out<Indices>) {
        indices.set(Indices { model: NONE, ..Indices::default() })
    }

    fn spvc_msl_shader_input_init(varying: Out<Varying>) { varying.set(VARYING) }
    fn spvc_msl_shader_interface_var_init(varying: Out<Varying>) { varying.set(VARYING) }

    fn spvc_msl_shader_interface_var_init_2(rated: Out<RatedVarying>) {
        rated.set(RatedVarying { varying: VARYING, rate: 0 })
    }

    fn spvc_msl_sampler_ycbcr_conversion_init(conversion: Out<Conversion>) {
        conversion.set(Conversion { choices: [0; 11], bits: 8 })
    }

    fn spvc_msl_vertex_attribute_init(attribute: Out<Attribute>) {
        attribute.set(Attribute { location: 0, obsolete: [0; 3], also_obsolete: Bool(0), format: 0, built_in: NONE })
    }

    fn spvc_msl_constexpr_sampler_init(sampler: Out<Sampler>) {
        const CLAMP_TO_EDGE: u32 = 1;
        let addresses = [CLAMP_TO_EDGE; 3];
        sampler.set(Sampler { addresses, levels: [0.0, 1000.0], anisotropy: 1, ..Sampler::default() })
    }
}
