// A barrier may depend on the workgroup's memory and on the group's id, by way of a function and a static variable.
// unjudged: msl
// That judge runs one invocation.
// expect: 8
[[vk::binding(0)]] RWStructuredBuffer<uint> words;
groupshared uint steps[2];
groupshared uint sum;
static uint group;

uint stepsToTake() { return steps[group]; }

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex, uint3 id : SV_GroupID) {
    group = id.x;
    if (index == 0) {
        steps[0] = words[63] + 2;
        sum = 0;
    }
    GroupMemoryBarrierWithGroupSync();
    for (uint step = 0; step < stepsToTake(); step++) {
        InterlockedAdd(sum, 1);
        GroupMemoryBarrierWithGroupSync();
    }
    if (index == 0) words[0] = sum;
}
