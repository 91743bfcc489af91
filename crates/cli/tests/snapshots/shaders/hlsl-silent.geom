// to: hlsl
// DXC refuses outputs that are never emitted.
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 0) out float mark;

void main() {
    mark = 1.0;
}
