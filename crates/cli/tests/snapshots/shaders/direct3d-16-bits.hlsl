// to: hlsl:6.2 --hlsl 16bit-types
// Types of 16 bits keep their size.
struct Sample { uint16_t count; half3 color; };
ConstantBuffer<Sample> first;
RWStructuredBuffer<Sample> samples;
Texture2D<half2> chroma;

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    samples[id.x].count = first.count * 77 >> 3;
    samples[id.x].color.yz = chroma[id];
}
