// A textured surface under a few point lights.
#include "lighting.hlsli"

cbuffer Scene : register(b0) {
    float3 eye;
    uint light_count;
    PointLight lights[8];
};

Texture2D<float4> albedo_map : register(t1);
SamplerState linear_sampler : register(s2);

struct Surface {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

float4 main(Surface surface) : SV_Target {
    float4 albedo = albedo_map.Sample(linear_sampler, surface.uv);
    float3 normal = normalize(surface.normal);
    float3 to_eye = normalize(eye - surface.position);
    float3 color = 0.03 * albedo.rgb;
    for (uint i = 0; i < light_count; i++) {
        color += illuminate(lights[i], surface.position, normal, to_eye, albedo.rgb);
    }
    return float4(color, albedo.a);
}
