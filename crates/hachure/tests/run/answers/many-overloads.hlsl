// A large set of overloads is indexed, a small one is scanned, and a call may see both. Names come back after a scope.
// expect: 1 4 9 10 11 12 13 3 7 2
RWStructuredBuffer<uint> words;

struct Tag { uint value; };

uint pick(int);
uint pick(int2) { return 2; }
uint pick(int3) { return 3; }
uint pick(int4, uint fallback = 4) { return fallback; }
uint pick(uint2) { return 5; }
uint pick(uint3) { return 6; }
uint pick(uint4) { return 7; }
uint pick(float2) { return 8; }
uint pick(float3) { return 9; }
uint pick(float4) { return 10; }
template <typename T> uint pick(T, T, T) { return 11; }
uint pick(int) { return 1; }

namespace other {
    struct Mark { uint value; };
    uint pick(Mark) { return 12; }
}
uint pick(Tag) { return 13; }

static const uint name = 2;
namespace other { static const uint name = 7; }

[numthreads(1, 1, 1)]
void main() {
    int zero = words[63];
    words[0] = pick(zero);
    words[1] = pick(zero.xxxx);
    words[2] = pick(float3(zero, 0, 0));
    words[3] = pick(float4(zero, 0, 0, 0));
    words[4] = pick(zero, zero, zero);
    other::Mark mark = { 0 };
    words[5] = pick(mark);
    Tag tag = { 0 };
    words[6] = pick(tag);
    {
        uint name = 3;
        { uint name = 4; }
        words[7] = name;
        words[8] = other::name;
    }
    words[9] = name;
}
