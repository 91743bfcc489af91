// to: hlsl:6.6
// Every kind of buffer keeps its kind, its layout and its register.
#ifdef __spirv__
#define PLATFORM 2
#else
#define PLATFORM 1
#endif

struct Grain { float3 at; float3 speed; bool alive; int2x3 cell; };
struct Nothing {};
struct Tuning { float2 range; Nothing nothing; row_major float2x3 skew; float1x2 thin; };

[[vk::binding(9, 2)]] StructuredBuffer<Grain> grains;
StructuredBuffer<float> only_dead_code_reads;
ByteAddressBuffer bytes : register(t1);
StructuredBuffer<float2x3> frames;
StructuredBuffer<int2x3> cells[2] : register(t4, space1);
RWStructuredBuffer<float4> sums;
globallycoherent RWStructuredBuffer<uint> totals;
RWStructuredBuffer<uint> only_counted;
AppendStructuredBuffer<Grain> born;
ConsumeStructuredBuffer<uint> spare;

cbuffer Frame { float weights[2]; float gain; bool flip; };
cbuffer Placed { float after; float2 fixed : packoffset(c1.z); };
ConstantBuffer<Tuning> tuning;
float loose;

#define LAYOUT "CBV(b0), CBV(b1), CBV(b2), CBV(b3), " \
    "DescriptorTable(SRV(t0, numDescriptors = 4), SRV(t4, space = 1, numDescriptors = 2), UAV(u0, numDescriptors = 5))"

[RootSignature(LAYOUT)]
[WaveSize(8)]
[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Grain grain = grains[id.x];
    const bool verbose = false;
    if (verbose) grain.at.x += only_dead_code_reads[0];
    uint count, stride;
    grains.GetDimensions(count, stride);
    grain.speed += mul(tuning.range, tuning.skew) + frames[id.x][1] * weights[1] * (flip ? gain : loose);
    grain.cell[1][2] += cells[1][id.x][0][1] + bytes.Load(8) + stride;
    if (all(id == 0)) {
        born.Append(grain);
        sums[sums.IncrementCounter() & 1] = float4(fixed, after + tuning.thin[0][1], PLATFORM);
        InterlockedAdd(totals[1], spare.Consume() + only_counted.DecrementCounter());
    }
}
