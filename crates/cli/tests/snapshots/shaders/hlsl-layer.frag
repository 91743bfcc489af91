// to: hlsl
// The stage before writes the layer after the position, so the position is declared though it is not read.
#version 450
layout(location = 0) out int layer;

void main() {
    layer = gl_Layer;
}
