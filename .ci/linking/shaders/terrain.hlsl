// Only the hull shader has the tessellator's settings, and the domain shader reads less than it is given.
// not for: glsl:es300 glsl:330 wgsl
cbuffer Frame { float glow; float fade; };
Texture2D paint;
SamplerState nearest;

struct Point { float3 spare : NORMAL; float2 corner : POSITION; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float level : LEVEL; };
struct Pixel { float4 place : SV_Position; float2 at : TEXCOORD0; float level : LEVEL; float edge : SV_ClipDistance0; };

struct Vertex { float4 place : SV_Position; float3 spare : NORMAL; float2 corner : POSITION; };
Vertex cover(float2 corner : POSITION) {
    Vertex vertex = { float4(corner, 0, 1), corner.xyy, corner };
    return vertex;
}

Patch levels(InputPatch<Point, 3> points) {
    Patch patch = { 2, 2, 2, 2, glow };
    return patch;
}

[domain("tri")] [partitioning("fractional_even")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("levels")]
Point hull(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

struct Corner { float2 corner : POSITION; };
[domain("tri")]
Pixel domain(Patch patch, float3 weights : SV_DomainLocation, const OutputPatch<Corner, 3> points) {
    float2 corner = points[0].corner * weights.x + points[1].corner * weights.y + points[2].corner * weights.z;
    Pixel pixel = { float4(corner, 0, 1), corner * 0.5 + 0.5, patch.level, 1 };
    return pixel;
}

float4 shade(float edge : SV_ClipDistance0, float level : LEVEL, float2 at : TEXCOORD0) : SV_Target {
    return float4(at, paint.Sample(nearest, at).g * fade, level * glow * edge);
}
