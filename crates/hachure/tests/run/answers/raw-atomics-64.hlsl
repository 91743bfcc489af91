// The 64-bit atomic methods of a byte address buffer see two of its words as one number.
// expect: 0 0 4 1 -5 -1 -1 0
// refused: msl wgsl
RWByteAddressBuffer words;

void lower(RWByteAddressBuffer buffer, uint address) {
    uint64_t before;
    for (uint turn = 0; turn < 2; turn++) buffer.InterlockedMin64(address, int64_t(-5), before);
}

[numthreads(1, 1, 1)]
void main() {
    words.Store(8, 0xffffffff);
    uint64_t before;
    words.InterlockedAdd64(8 + words.Load(252), 5, before);
    lower(words, 16);
    words.Store(24, before);
}
