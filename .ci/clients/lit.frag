#version 450
layout(constant_id = 4) const uint count = 2;
layout(binding = 0) uniform Scene { vec4 tint; float idle; mat4 view; float weights[3][2]; } scene;
layout(binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 2) uniform texture2D detail;
layout(set = 1, binding = 3) uniform sampler linear;
layout(set = 1, binding = 4) uniform texture2D depths;
layout(set = 1, binding = 5) uniform samplerShadow nearer;
layout(set = 1, binding = 6) uniform texture2D unused[2];
layout(push_constant) uniform Push { float fade; };
layout(location = 1) in mat2 uv;
layout(location = 3) in vec4 ignored;
layout(location = 0) out vec4 color;

vec4 look(texture2D map, sampler how) { return texture(sampler2D(map, how), uv[0]); }

void main() {
    color = scene.tint * texture(albedo, uv[1]) * look(detail, linear) * fade * scene.weights[1][1] * count;
    color *= texture(sampler2DShadow(depths, nearer), gl_FragCoord.xyz);
}
