// to: hlsl
// Vertices are emitted from a callee, through a matrix, a point size and clip distances.
#version 450
layout(lines, invocations = 2) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec2 weights[];
layout(location = 0) out mat2 basis;

void emit(vec2 pair[2], int corner) {
    gl_Position = gl_in[corner & 1].gl_Position;
    gl_PointSize = 2.0;
    gl_ClipDistance[0] = pair[0].x;
    gl_ClipDistance[1] = pair[1].y;
    gl_Layer = gl_InvocationID;
    basis = mat2(pair[0], pair[1]);
    EmitVertex();
}

void main() {
    for (int corner = 0; corner < 3; corner++) emit(weights, corner);
    EndPrimitive();
}
