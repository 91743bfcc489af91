// to: hlsl --entry hull
// to: hlsl --entry domain
struct Point { float3 at : POSITION; };
struct Levels { float bulge : BULGE; float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };

Levels levels(OutputPatch<Point, 2> points, uint patch : SV_PrimitiveID) {
    Levels result = (Levels)2;
    result.bulge = points[1].at.z + patch;
    return result;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(2)]
[maxtessfactor(9.0)] [patchconstantfunc("levels")]
Point hull(InputPatch<Point, 2> points, uint index : SV_OutputControlPointID) {
    return points[index];
}

[domain("quad")]
float4 domain(Levels levels, float2 uv : SV_DomainLocation, const OutputPatch<Point, 2> points) : SV_Position {
    return float4(lerp(points[0].at, points[1].at, uv.x), levels.bulge);
}
