//! SPIRV-Cross's flags and defaults for HLSL.

use clap::{Args, ValueEnum};
use hachure::text::{Binding, HlslAttribute, HlslOptions, RegisterKind, ShaderModel};

use super::number;

/// The default. The original's is 3.0, which hachure lacks.
pub const SHADER_MODEL: u32 = 50;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "HLSL")]
pub struct HlslFlags {
    /// The shader model, such as 51
    #[arg(long, default_value_t = SHADER_MODEL)]
    pub(super) shader_model: u32,
    /// Take the coordinate within a point to be its centre
    #[arg(long)]
    pub(super) hlsl_enable_compat: bool,
    /// Read the first vertex and instance from the cbuffer SPIRV_Cross_VertexInfo
    #[arg(long)]
    pub(super) hlsl_support_nonzero_basevertex_baseinstance: bool,
    /// Where that cbuffer is bound
    #[arg(long, num_args = 2, value_names = ["REGISTER", "SPACE"])]
    hlsl_basevertex_baseinstance_binding: Vec<u32>,
    /// Leave the registers of these resources to the compiler
    #[arg(long, value_name = "KIND")]
    hlsl_auto_binding: Vec<Kind>,
    /// Declare read-only storage buffers as writable
    #[arg(long)]
    pub(super) hlsl_force_storage_buffer_as_uav: bool,
    /// Declare read-only storage images as textures
    #[arg(long)]
    pub(super) hlsl_nonwritable_uav_texture_as_srv: bool,
    /// Give the attribute at a location a semantic
    #[arg(long, num_args = 2, value_names = ["LOCATION", "SEMANTIC"])]
    set_hlsl_vertex_input_semantic: Vec<String>,
    /// Give the attribute with a name a semantic
    #[arg(long, num_args = 2, value_names = ["NAME", "SEMANTIC"])]
    set_hlsl_named_vertex_input_semantic: Vec<String>,
    /// Write int16_t and uint16_t
    #[arg(long)]
    pub(super) hlsl_enable_16bit_types: bool,
    /// Give each column of a matrix attribute the semantic of its own location
    #[arg(long)]
    pub(super) hlsl_flatten_matrix_vertex_input_semantics: bool,
    /// Keep the structured buffers that the module's reflection tells of
    #[arg(long)]
    pub(super) hlsl_preserve_structured_buffers: bool,
    /// Keep the semantics that the module's reflection tells of
    #[arg(long)]
    pub(super) hlsl_user_semantic: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Push,
    Cbv,
    Srv,
    Uav,
    Sampler,
    All,
}

impl Kind {
    fn registers(self) -> &'static [RegisterKind] {
        use RegisterKind::{ConstantBuffer, Sampler, ShaderResource, Unbound, UnorderedAccess};
        match self {
            Self::Push => &[Unbound],
            Self::Cbv => &[ConstantBuffer],
            Self::Srv => &[ShaderResource],
            Self::Uav => &[UnorderedAccess],
            Self::Sampler => &[Sampler],
            Self::All => &[ConstantBuffer, ShaderResource, UnorderedAccess, Sampler],
        }
    }
}

impl HlslFlags {
    /// The options that the flags describe. What HLSL changes of the `shared` options is set there.
    pub fn options(&self, shared: &mut hachure::Options) -> Result<HlslOptions, String> {
        shared.rename_entry.get_or_insert_with(|| "main".into());

        let (model, mut options) = (self.shader_model, HlslOptions::default());
        options.version =
            ShaderModel::new(model / 10, model % 10).ok_or(format!("shader model {model} is not supported"))?;
        options.raise_version = true;
        options.spirv_cross_names = true;
        options.whole_varyings = true;
        options.automatic_registers = vec![RegisterKind::Unbound];
        options
            .automatic_registers
            .extend(self.hlsl_auto_binding.iter().flat_map(|kind| kind.registers()));

        options.central_point_coordinate = self.hlsl_enable_compat;
        options.draw_bases = self.hlsl_support_nonzero_basevertex_baseinstance;
        if let [.., binding, set] = self.hlsl_basevertex_baseinstance_binding[..] {
            options.draw_bases_binding = Some(Binding { set, binding });
        }
        options.writable_buffers = self.hlsl_force_storage_buffer_as_uav;
        options.read_only_images_as_textures = self.hlsl_nonwritable_uav_texture_as_srv;
        options.native_16_bit_types = self.hlsl_enable_16bit_types;
        options.subscript_matrix_attributes = !self.hlsl_flatten_matrix_vertex_input_semantics;
        options.structured_buffers = self.hlsl_preserve_structured_buffers;
        options.ignore_semantics = !self.hlsl_user_semantic;
        for [location, semantic] in self.set_hlsl_vertex_input_semantic.as_chunks().0 {
            options
                .attribute_semantics
                .push((HlslAttribute::At(number(location)?), semantic.clone()));
        }
        for [name, semantic] in self.set_hlsl_named_vertex_input_semantic.as_chunks().0 {
            options
                .attribute_semantics
                .push((HlslAttribute::Named(name.clone()), semantic.clone()));
        }
        Ok(options)
    }
}
