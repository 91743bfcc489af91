#version 330 compatibility
uniform sampler2D paint;
uniform float fade;
uniform float glow;
flat in float strength;
in vec2 at;
out vec4 color;
void main() { color = vec4(at, texture(paint, at).g * fade, strength * glow); }
