// to: dxilasm --entry main --stage tesc
struct Point { float4 at : SV_Position; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 middle : MIDDLE; };
static float level = 2;

Patch constants(OutputPatch<Point, 3> points) {
    Patch patch = (Patch)level;
    patch.middle = points[1].at.xy;
    return patch;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) {
    // The patch constant function has statics of its own.
    level = 9;
    return points[index];
}
