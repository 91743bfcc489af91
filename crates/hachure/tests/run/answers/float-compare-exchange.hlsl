// Floats are compared by their bits and swapped, in shared memory and in a buffer.
// expect: 0x40400000 1 5 6 2
struct Words { float level; uint results[4]; };
struct Pair { uint count; float weight; };
RWStructuredBuffer<Words> words;
groupshared Pair pairs[2];

void swap(inout float place, float from, float to) { InterlockedCompareStoreFloatBitwise(place, from, to); }

[numthreads(1, 1, 1)]
void main() {
    swap(words[0].level, -0.0, 9);
    swap(words[0].level, 0, 3);
    Pair pair = { 2, 1 };
    pairs[1] = pair;
    float seen;
    InterlockedCompareExchangeFloatBitwise(pairs[1].weight, 1, 5, seen);
    words[0].results[0] = seen;
    InterlockedExchange(pairs[1].weight, 6, seen);
    words[0].results[1] = seen;
    pair = pairs[1];
    words[0].results[2] = pair.weight;
    words[0].results[3] = pair.count;
}
