//! The names that GLSL and its extensions have and that this front end lacks, so that a message can say whose fault it is.

/// How they start.
const STEMS: &str = "f16sampler f16texture f16image f16subpassInput samplerExternalOES __samplerExternal yuvCscStandardEXT \
    atomicCounter gl_ModelView gl_Projection gl_NormalMatrix gl_TextureMatrix gl_LightSource gl_LightModel \
    gl_FrontMaterial gl_BackMaterial gl_MultiTexCoord gl_FrontColor gl_BackColor gl_TexCoord gl_Fog gl_ClipVertex \
    gl_DepthRange";
const WHOLE: &str = "subroutine ftransform gl_Vertex gl_Normal gl_Color gl_SecondaryColor";

pub fn has(name: &str) -> bool {
    STEMS.split_ascii_whitespace().any(|stem| name.starts_with(stem)) || WHOLE.split(' ').any(|whole| name == whole)
}
