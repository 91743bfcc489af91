// WebGL 1's GLSL, which links by names.
#version 100
uniform vec4 scale;
uniform float glow;
attribute vec2 corner;
varying vec2 first;
varying vec2 spare;
varying vec2 second;
void main() {
    first = corner * 0.5 + 0.5;
    spare = corner.yx;
    second = vec2(glow, 0.0);
    gl_Position = vec4(corner, 0.0, 1.0) * scale;
}
