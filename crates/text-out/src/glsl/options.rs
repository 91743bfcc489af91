//! The choices that only GLSL has.

use std::borrow::Cow;

use ir::{Origin, Scalar, SourceLanguage, Type};

use super::Version;

/// The options of the GLSL and ESSL targets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The dialect to write.
    pub version: Version,
    /// Declares each uniform buffer as an array of `vec4`, for drivers without uniform blocks.
    pub flatten_uniform_buffers: bool,
    /// Before GLSL 4.20, leaves bindings to the application instead of using `GL_ARB_shading_language_420pack`.
    pub no_420pack: bool,
    /// Calls what the back end adds by SPIRV-Cross's names, such as `SPIRV_Cross_Combined`, which callers may bind by.
    pub spirv_cross_names: bool,
    /// What of `version` gives way to that of the GLSL or ESSL which the module was made from.
    pub follow_source: FollowSource,
    /// More extensions to require.
    pub extensions: Vec<String>,
    /// In ESSL 1.00, leaves loops and indices as they are, for a driver that takes more than WebGL 1 does.
    pub beyond_webgl: bool,

    /// In OpenGL, gives each resource the binding that it declares, even if another has it too. One that declares none,
    /// as a texture that is joined with a sampler does not, is left to the application.
    pub declared_bindings: bool,
    /// With `declared_bindings`, gives a texture that is joined with a sampler the texture's binding.
    pub joined_textures_keep_bindings: bool,
    /// With `declared_bindings`, the names and bindings of textures that are joined with samplers.
    #[doc(hidden)]
    pub joined: Vec<Joined>,
    /// For Vulkan, declares each view of a descriptor heap as an array with this binding.
    pub heap_binding: Option<ir::Binding>,
    /// Declares the push constants as a uniform buffer.
    pub push_constants_as_uniform_buffer: bool,
    /// In OpenGL, declares each uniform buffer as a uniform struct.
    pub plain_uniforms: bool,
    /// Adds no `readonly` or `writeonly` to a storage image.
    pub keep_image_access: bool,
    /// For Vulkan, fetches from and measures a texture through an added sampler at set 0 and binding 0, instead of
    /// through `GL_EXT_samplerless_texture_functions`.
    pub no_samplerless_functions: bool,
    /// For the uniform with each name, the name of the type to declare it with, such as `samplerExternalOES`.
    pub uniform_types: Vec<(String, String)>,
    /// Variables that stand for something which the driver declares.
    pub substitutes: Vec<Substitute>,

    /// Links stages by the names of their varyings, which stay, wherever the version itself has no locations.
    pub keep_varying_names: bool,
    /// Makes each member of a block or a struct a varying of its own, which OpenGL links by name.
    pub flatten_varyings: bool,
    /// Declares `gl_PerVertex`, and the locations of varyings, as a separable program must.
    pub separable: bool,
    /// Where the first instance of a draw comes from.
    pub base_instance: BaseInstance,
    /// How many views a vertex shader draws with `GL_OVR_multiview2`.
    pub view_count: Option<u32>,

    /// For the subpass input with each index, the location of the colour that it reads through
    /// `GL_EXT_shader_framebuffer_fetch`.
    pub fetched_colors: Vec<(u32, u32)>,
    /// Fetches through `GL_EXT_shader_framebuffer_fetch_non_coherent` instead.
    pub noncoherent_fetch: bool,
    /// The inputs and subpass inputs, by name and in order, that are read from `GL_EXT_shader_pixel_local_storage`.
    pub pixel_storage_inputs: Vec<(PixelFormat, String)>,
    /// The outputs that are written there.
    pub pixel_storage_outputs: Vec<(PixelFormat, String)>,
}

/// What to make of a texture and a sampler that are used together. Each is given by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Joined {
    pub image: String,
    /// None where the texture is only fetched from or measured.
    pub sampler: Option<String>,
    pub name: String,
    pub binding: Option<ir::Binding>,
}

/// The parts of a dialect that come from the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FollowSource {
    /// None.
    #[default]
    Nothing,
    /// The number of its version.
    Number,
    /// That, and whether it is ESSL.
    Dialect,
}

/// A way to the first instance of a draw, from which Vulkan counts instances and OpenGL does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BaseInstance {
    /// A uniform that the application sets, before GLSL 4.60.
    #[default]
    Uniform,
    /// `GL_ARB_shader_draw_parameters` where the driver has it, and else that uniform. Likewise for the first vertex.
    DriverOrUniform,
    /// It is taken to be zero.
    Zero,
}

/// Puts something that the driver declares, such as `gl_LastFragDepthARM`, in the place of a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Substitute {
    pub(super) variable: String,
    pub(super) name: String,
    pub(super) lanes: u32,
}

impl Substitute {
    /// The input, output or uniform `variable` becomes `name`. For a subpass input, that has so many `lanes`.
    pub fn new(variable: impl Into<String>, name: impl Into<String>, lanes: u32) -> Self {
        Self { variable: variable.into(), name: name.into(), lanes }
    }
}

/// How a value is kept in a pixel's local storage. It parses from its layout qualifier, such as `rgba8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    pub(super) name: &'static str,
    pub(super) ty: Type,
}

impl std::str::FromStr for PixelFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        use Scalar::{F32, I32, U32};
        const ALL: [(&str, Scalar, u32); 12] = [
            ("r11f_g11f_b10f", F32, 3),
            ("r32f", F32, 1),
            ("rg16f", F32, 2),
            ("rg16", F32, 2),
            ("rgb10_a2", F32, 4),
            ("rgba8", F32, 4),
            ("rgba8i", I32, 4),
            ("rg16i", I32, 2),
            ("rgb10_a2ui", U32, 4),
            ("rgba8ui", U32, 4),
            ("rg16ui", U32, 2),
            ("r32ui", U32, 1),
        ];
        match ALL.into_iter().find(|&(name, ..)| name == text) {
            Some((name, scalar, lanes)) => Ok(Self { name, ty: Type::vector(scalar, lanes) }),
            None => Err(format!("`{text}` is not one of {}", ALL.map(|(name, ..)| name).join(", "))),
        }
    }
}

impl Options {
    /// These options, with the dialect that a module of that `origin` is written in.
    pub(super) fn for_source(&self, origin: &Origin) -> base::Result<Cow<'_, Self>> {
        self.check()?;
        let is_es = origin.language == SourceLanguage::ESSL;
        let (number, es) = match self.follow_source {
            _ if !is_es && origin.language != SourceLanguage::GLSL => return Ok(Cow::Borrowed(self)),
            FollowSource::Nothing => return Ok(Cow::Borrowed(self)),
            FollowSource::Number => (origin.version, self.version.es),
            FollowSource::Dialect => (origin.version, is_es),
        };
        let mut version = if es { Version::es(number) } else { Version::desktop(number) };
        if self.version.vulkan {
            version = version.and_then(Version::for_vulkan);
        }
        // The two families have no number in common, so a mixture may not exist.
        Ok(Cow::Owned(Self { version: version.unwrap_or(self.version), ..self.clone() }))
    }

    fn check(&self) -> base::Result<()> {
        let is_word = |text: &&String| {
            text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
                && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let types = self.uniform_types.iter().map(|(_, ty)| ty);
        let mut words = self
            .extensions
            .iter()
            .chain(types)
            .chain(self.substitutes.iter().map(|it| &it.name));
        let has_pixel_storage = !self.pixel_storage_inputs.is_empty() || !self.pixel_storage_outputs.is_empty();
        let is_for_opengl = self.plain_uniforms || !self.fetched_colors.is_empty();
        let problem = if let Some(text) = words.find(|text| !is_word(text)) {
            format!("`{}` is not a word of GLSL", text.escape_debug())
        } else if self.substitutes.iter().any(|it| !(1..=4).contains(&it.lanes)) {
            "a substitute has from 1 to 4 lanes".into()
        } else if self.view_count == Some(0) {
            "there must be at least one view".into()
        } else if self.version.vulkan && (is_for_opengl || has_pixel_storage) {
            "only OpenGL has plain uniforms, framebuffer fetch and local storage for pixels".into()
        } else {
            return Ok(());
        };
        Err(base::Diagnostic::error(base::Span::NONE, problem))
    }
}
