// to: dxilasm
// Minimum precision becomes `half`. The resources that only dead stores and constant conditions use are not declared.
Texture2D<min16float4> paint;
Texture2D<float> overwritten;
Texture2D<float> unreached;
cbuffer Scene { uint packed; uint count; float range; };

min16float4 main(int3 at : AT) : SV_Target {
    min16float gain = (min16float)f16tof32(packed);
    bool was_set = false, is_set = false;
    for (uint round = 0; round < count; round++) {
        if (round & 1) was_set = is_set;
        is_set = false;
        gain *= 0.75;
    }
    float depth = range / 3;
    if (count > 4) depth = 1;
    min16float4 color = paint.Load(at) * gain * (min16float)depth;
    if (count > 8) depth = overwritten.Load(at);
    if (was_set) color = (min16float)unreached.Load(at);
    if (count > 9) depth = 2; else depth = range;
    return color + (min16float)depth;
}
