#version 450
// to: hlsl
#extension GL_EXT_debug_printf : require
layout(vertices = 1) out;

void main() {
    debugPrintfEXT("patch %d", gl_PrimitiveID);
    gl_TessLevelOuter[0] = 1;
    gl_TessLevelOuter[1] = 8;
}
