// to: glsl:450 --stage tesc
// to: msl --stage tesc

// Reads all of a patch at once, and writes its own corner by an unsigned index.
struct Corner {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

struct Levels {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

Levels levels(OutputPatch<Corner, 3> corners) {
    Levels result = { 1.0, 2.0, 3.0, corners[0].uv.x };
    return result;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("levels")]
Corner main(InputPatch<Corner, 3> corners, uint index : SV_OutputControlPointID) {
    return corners[index];
}
