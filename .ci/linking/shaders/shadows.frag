#version 450
layout(binding = 0) uniform texture2D depths;
layout(binding = 1) uniform samplerShadow chooser;
layout(binding = 2) buffer Items { vec4 items[]; };
layout(binding = 3) uniform usampler2D marks;
layout(binding = 4, rgba8) writeonly uniform image2D seen;
layout(location = 1) out uvec4 mark;
void main() {
    float lit = texture(sampler2DShadow(depths, chooser), items[0].xyz);
    imageStore(seen, ivec2(gl_FragCoord.xy), vec4(lit));
    mark = textureGather(marks, vec2(lit));
}
