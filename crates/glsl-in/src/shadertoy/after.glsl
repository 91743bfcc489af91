void main() {
    vec4 color = vec4(0.0);
#ifdef SHADERTOY_FLIP
    mainImage(color, vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y));
#else
    mainImage(color, gl_FragCoord.xy);
#endif

    // An image is opaque, and most shaders leave anything in its fourth channel.
#ifdef SHADERTOY_BUFFER
    shadertoy_color = color;
#else
    shadertoy_color = vec4(color.rgb, 1.0);
#endif
}
