// to: dxilasm
// to: dxilasm:6.6
struct Light { float3 color; row_major float2x2 turn; };
cbuffer Scene : register(b1) { float4 tint; Light lights[2]; };
Texture2D<float3> maps[4] : register(t2, space1);
SamplerState filter;
StructuredBuffer<Light> more;

float4 main(float4 at : SV_Position, float2 uv : UV, nointerpolation uint map : MAP, bool front : SV_IsFrontFace) : SV_Target {
    float3 color = maps[NonUniformResourceIndex(map)].Sample(filter, uv);
    for (uint i = 0; i < map; i++) {
        [branch] if (more[i].turn[1][0] < 0) break;
        color.r += lights[i].color.g;
    }
    clip(color.r);
    precise float shade = sqrt(at.z) * tint.w;
    return float4(front ? color : 0, shade);
}
