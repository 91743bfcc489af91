// Vulkan's GLSL, whose stages see buffers in different ways, reuse names, and meet in different shapes.
#version 450
layout(binding = 0) uniform Frame { vec4 scale; } frame;
layout(binding = 3) uniform Data { vec4 lift; };
layout(binding = 4) uniform sampler2D heights;
layout(push_constant) uniform Push { vec4 shift; } push;
layout(location = 0) in vec2 corner;
layout(location = 0) out vec4 spare;
layout(location = 1) out Surface { vec4 wide; float unread; flat int count; } surface;
void main() {
    gl_Position = vec4(corner, 0, 1) * frame.scale;
    spare = sin(gl_Position);
    surface.wide = vec4(corner * 0.5 + 0.5, 9, 9) + push.shift;
    surface.unread = cos(corner.x);
    surface.count = int(round(lift.x * textureLod(heights, vec2(0), 0).r));
}
