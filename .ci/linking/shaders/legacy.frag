#version 100
precision mediump float;
uniform sampler2D paint;
uniform float fade;
uniform highp float glow;
varying vec2 second;
varying vec2 first;
void main() { gl_FragColor = vec4(first, texture2D(paint, first).g * fade, second.x * glow); }
