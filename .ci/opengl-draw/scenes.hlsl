// One entry point for each scene of scenes.py, which says what each must draw.

struct Varyings {
    float4 position : SV_Position;
    float2 uv : UV;
    float2x2 basis : BASIS;
};

Varyings cover(float2 corner : CORNER) {
    Varyings result;
    result.position = float4(corner, 0.25, 1);
    result.uv = corner * 0.5 + 0.5;
    result.basis = float2x2(0.2, 0.4, 0.6, 0.8);
    return result;
}

float4 varyings(Varyings input) : SV_Target {
    return float4(input.uv, input.basis[0][1], input.position.z);
}

Texture2D palette : register(t0);
Texture2D<float> depths : register(t1);
SamplerState blocky : register(s0);
SamplerState smooth : register(s1);
SamplerComparisonState compare : register(s2);

float4 samplers(Varyings input) : SV_Target {
    float lit = depths.SampleCmp(compare, input.uv, 0.5);
    return float4(palette.Sample(blocky, input.uv).r, palette.Sample(smooth, input.uv).r, lit, 1);
}

cbuffer Material : register(b0) {
    float scale;
    float3 tint;
    float2x2 turn;
    float weights[2];
};

float4 constants(Varyings input) : SV_Target {
    return float4(tint.z * scale, mul(turn, float2(1, 0)), weights[int(input.uv.x * 2)]);
}

// Switches, rounding, signed remainders and a loop: most of it must be emulated in the oldest versions.
float4 arithmetic(Varyings input) : SV_Target {
    int column = int(input.position.x);
    float red = 0;
    switch (column) {
        case 0: red += 0.2;
        case 1: red += 0.2; break;
        case 3: discard;
        default: red = 1;
    }
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        if (i == column) continue;
        sum += 0.1 * i;
    }
    return float4(red, round(column + 0.5) / 4, ((column - 5) % 3 + 2) / 4.0, sum + trunc(-0.5 - column) / 20);
}

// Functions that only newer versions have.
float4 functions(Varyings input) : SV_Target {
    float x = input.uv.x;
    float3x3 m = float3x3(x, 1, 0, 0, 0.5, 0.25, 0.5, 0, 1);
    return float4(tanh(4 * x), cosh(x) - sinh(x), determinant(m), transpose(m)[2][1]);
}

float4 bits(Varyings input) : SV_Target {
    uint x = 0x58u << (7 * uint(input.position.x));
    uint reversed = reversebits(x) >> (21 - 7 * uint(input.position.x));
    return float4(countbits(x - 1), firstbitlow(x), firstbithigh(-int(x)), reversed) / float4(255, 255, 255, 510);
}

struct Record {
    int tag;
    int3 parts;
};

RWStructuredBuffer<Record> records : register(u0);

[numthreads(2, 1, 1)]
void buffers(uint index : SV_GroupIndex) {
    uint count, stride;
    records.GetDimensions(count, stride);
    Record record = records[index];
    record.parts = record.parts.zxy;
    record.tag = record.tag * 10 + count + firstbithigh(16u << index);
    records[index] = record;
}
