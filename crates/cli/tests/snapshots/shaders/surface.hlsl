// to: all
// to: spvasm -O
// to: glsl:es300
cbuffer Light : register(b0) {
    float3 direction;
    float ambient;
    float3x3 tint;
};
Texture2D albedo : register(t1);
SamplerState smooth : register(s2);

struct Surface {
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

float4 main(Surface surface) : SV_Target {
    float4 color = albedo.Sample(smooth, surface.uv);
    clip(color.a - 0.5);
    float light = saturate(dot(normalize(surface.normal), direction)) + ambient;
    return float4(mul(tint, color.rgb) * light, color.a);
}
