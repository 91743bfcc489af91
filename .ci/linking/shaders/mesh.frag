#version 450
layout(binding = 0) uniform Frame { layout(offset = 16) float glow; } whole;
layout(binding = 1) uniform sampler2D paint;
layout(binding = 2) uniform Data { float fade; float lift; };
layout(push_constant) uniform Push { layout(offset = 16) float dim; } push;
layout(location = 1) in vec2 at;
layout(location = 3) flat in int count;
layout(location = 0) out vec4 color;
void main() { color = vec4(at, texture(paint, at).g * fade * float(count), whole.glow * push.dim + lift); }
