// No resource has a register, and the pixel shader takes a part of what the vertex shader gives, in another order.
cbuffer Camera { float4 scale; };
cbuffer Frame { float glow; float fade; };
Texture2D heights;
Texture2D paint;
SamplerState nearest;

struct Between {
    float3 spare : NORMAL;
    float4 place : SV_Position;
    float level : LEVEL;
    float4 at : TEXCOORD;
};

Between cover(float2 corner : POSITION) {
    Between between;
    between.place = float4(corner, 0, 1) * scale;
    between.spare = normalize(between.place.xyz);
    between.level = heights.SampleLevel(nearest, 0, 0).r * glow;
    between.at = float4(corner * 0.5 + 0.5, 9, 9);
    return between;
}

float4 shade(float2 at : texcoord0, bool front : SV_IsFrontFace, nointerpolation float level : LEVEL0) : SV_Target {
    return float4(at, paint.Sample(nearest, at).g * fade, front ? level * glow : 0);
}
