// to: hlsl --entry vertex
// to: hlsl --entry pixel
// The elements of a signature keep their order, their types and their modifiers, whether or not they are used.
struct Corner {
    centroid float4 at : SV_Position;
    float2 unused : UNUSED3;
    float2x3 basis : BASIS;
    float2 clip : SV_ClipDistance1;
    min16float2 steps[2] : STEP;
    bool front : SIDE;
};

Corner vertex(uint index : SV_VertexID, float4x4 world : WORLD, row_major float2x3 basis : BASIS, int2x3 cell : CELL) {
    Corner corner = (Corner)0;
    corner.at = mul(float4(index, cell[1][2], cell[0][1], 1), world);
    corner.basis = basis;
    corner.clip = corner.at.xy;
    corner.steps[1] = min16float2(basis[1].xy);
    corner.front = index > 1;
    return corner;
}

Texture2D<float2> offsets;
Texture2D<min16float4> colors;
Texture2D<float> depths;
SamplerComparisonState shadow;
SamplerState smooth;
RasterizerOrderedTexture2D<unorm float> coverage : register(u1);
RWBuffer<uint> counts : register(u2);
cbuffer Tone { float exposure; min16float3 tint; float lift; };

min16float3 tinted(min16float3 color) {
    return color * tint;
}

float4 pixel(Corner corner, uint layer : SV_RenderTargetArrayIndex) : SV_Target {
    if (corner.clip.x > 0.9) discard;
    float2 uv = offsets.Sample(smooth, corner.basis[1].xz) + corner.steps[1];
    min16float4 color = colors.Sample(smooth, uv);
    float bright = (float)color.a * 100000.0;
    coverage[uint2(corner.at.xy)] = depths.SampleCmpLevelZero(shadow, uv, corner.at.w);
    InterlockedMax(counts[0], 3);
    return float4(tinted(color.rgb) * exposure + lift, corner.front ? bright : corner.at.w);
}
