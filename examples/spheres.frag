#version 450
// A ray-marched still life, shaded with hachures.
//
//     hachure run examples/spheres.frag --size 640x360 --set aspect=1.778 -o spheres.png

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform View { float aspect; };

const vec3 SUN = vec3(-0.6, 0.64, 0.48);

float smooth_min(float a, float b, float k) {
    float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return mix(b, a, h) - k * h * (1.0 - h);
}

float torus(vec3 p, float radius, float thickness) {
    return length(vec2(length(p.xz) - radius, p.y)) - thickness;
}

float rounded_box(vec3 p, float size, float radius) {
    vec3 q = abs(p) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0) - radius;
}

float objects(vec3 p) {
    float drops = smooth_min(length(p - vec3(0.0, 0.8, 0.0)) - 0.8, length(p - vec3(0.6, 1.55, 0.3)) - 0.36, 0.3);
    vec3 q = p - vec3(-1.95, 0.55, -0.2);
    q.xz = mat2(0.8, 0.6, -0.6, 0.8) * q.xz;
    float die = max(rounded_box(q, 0.47, 0.08), 0.68 - length(q));
    return min(min(drops, die), torus(p - vec3(1.85, 0.24, 0.5), 0.6, 0.24));
}

float scene(vec3 p) {
    return min(objects(p), p.y);
}

vec3 normal_at(vec3 p) {
    const vec2 e = vec2(0.002, -0.002);
    return normalize(e.xyy * scene(p + e.xyy) + e.yyx * scene(p + e.yyx) + e.yxy * scene(p + e.yxy) + e.xxx * scene(p + e.xxx));
}

float sunlight(vec3 p) {
    float light = 1.0;
    for (float t = 0.03; t < 5.0 && light > 0.01;) {
        float d = objects(p + SUN * t);
        light = min(light, 10.0 * d / t);
        t += clamp(d, 0.03, 0.4);
    }
    return max(light, 0.0);
}

// How much of a pixel is covered by parallel strokes of that width.
float strokes(float across, float width) {
    return smoothstep(-0.12, 0.12, 1.25 * width - 0.12 - abs(2.0 * fract(across) - 1.0));
}

void main() {
    vec2 screen = (2.0 * uv - 1.0) * vec2(max(aspect, 1.0), -1.0);
    vec3 eye = vec3(0.0, 2.6, 5.6);
    vec3 forward = normalize(vec3(0.0, 0.65, 0.0) - eye);
    vec3 ray = normalize(3.3 * forward + screen.x * vec3(1.0, 0.0, 0.0) + screen.y * cross(vec3(1.0, 0.0, 0.0), forward));

    float t = 0.0;
    for (int i = 0; i < 96 && t < 20.0; i++) {
        float d = scene(eye + ray * t);
        if (d < 0.001) break;
        t += d;
    }

    vec3 paper = vec3(0.97, 0.94, 0.87);
    float ink = 0.0;
    if (t < 20.0) {
        vec3 p = eye + ray * t;
        vec3 n = normal_at(p);
        float open = clamp(scene(p + 0.25 * n) / 0.25, 0.0, 1.0);
        float shade = 1.0 - (0.2 + 0.8 * max(dot(n, SUN), 0.0) * sunlight(p)) * (0.5 + 0.5 * open);
        if (p.y < 0.002) {
            ink = strokes(6.0 * (p.z + 0.4 * p.x), 1.1 * max(shade - 0.3, 0.0));
        } else {
            paper = p.x < -1.0 ? vec3(0.62, 0.8, 0.82) : p.x < 1.0 ? vec3(0.96, 0.62, 0.42) : vec3(0.95, 0.82, 0.45);
            ink = max(strokes(15.0 * (p.y + 0.5 * p.x), 0.6 * shade), strokes(15.0 * (p.x - 0.6 * p.y), max(shade - 0.6, 0.0)));
        }
    }
    color = vec4(mix(paper, vec3(0.13, 0.14, 0.22), ink), 1.0);
}
