// A map of drifting hills, with hachures on their shaded sides.
// Change anything. The output and the picture follow.

cbuffer Frame : register(b0) {
    float2 resolution;
    float time;
    float levels;
};

float height(float2 p) {
    float sum = 0, weight = 0.5;
    for (int octave = 0; octave < 4; octave++) {
        float ridge = sin(p.x + 0.15 * time);
        sum += weight * ridge * cos(p.y + sin(0.7 * p.x));
        p = mul(float2x2(1.5, 1.1, -1.1, 1.5), p) + 1.7;
        weight *= 0.42;
    }
    return 0.5 + 0.7 * sum;
}

// How much of this pixel is covered by lines at the whole values of x.
float lines(float x, float pixels) {
    float away = abs(frac(x + 0.5) - 0.5) / fwidth(x);
    return saturate(0.5 * pixels + 0.5 - away) * saturate(2 * pixels);
}

float4 main(float4 pixel : SV_Position) : SV_Target {
    float2 p = 5 * pixel.xy / resolution.y;
    float h = height(p);
    float shade = 14 * (height(p - 0.04) - h);

    float band = floor(h * levels) / levels;
    float3 sea = lerp(float3(0.25, 0.5, 0.6), float3(0.66, 0.83, 0.83), 2.8 * band);
    float3 land = lerp(float3(0.98, 0.94, 0.8), float3(0.9, 0.42, 0.22), 1.7 * band - 0.6);
    bool is_land = band > 0.34;

    float ink = 0.7 * lines(h * levels, 1);
    ink += 0.8 * lines(9 * (p.x + p.y), is_land ? 2.5 * saturate(shade) : 0);
    return float4(lerp(is_land ? land : sea, float3(0.13, 0.14, 0.22), saturate(ink)), 1);
}
