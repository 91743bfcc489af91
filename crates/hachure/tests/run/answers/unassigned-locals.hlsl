// A local that is never assigned keeps its first value, wherever it can be named. For DXIL, its uses take that value.
// expect: 5 6 12 3 41 7 9 8 11 30
RWStructuredBuffer<uint> words;

struct Pair {
    uint first;
    uint second;
    void bump() { first += 1; }
};

uint across_cases(uint selector) {
    switch (selector) {
        case 0:
            uint earlier = selector + 6;
        case 1:
            return earlier;
    }
    return 0;
}

uint down(inout uint left) { return left--; }

void fill(out uint target) { target = 9; }

[numthreads(1, 1, 1)]
void main() {
    uint zero = words[63];
    words[0] = 5;
    uint before = words[0];
    words[0] = 100;
    words[0] = before;

    words[1] = across_cases(zero);

    uint left = zero + 3;
    uint sum = 0;
    for (; uint current = down(left); sum += 2 * current) {}
    words[2] = sum;

    const uint2x2 grid = uint2x2(zero + 1, 2, 3, 4);
    words[3] = grid[zero + 1][zero];

    Pair changed = { zero + 40, 0 };
    Pair copy = changed;
    changed.bump();
    words[4] = changed.first;
    words[5] = copy.first - 33;

    uint filled = zero;
    fill(filled);
    words[6] = filled;

    uint index = zero + 7;
    RWStructuredBuffer<uint> alias = words;
    const uint place = index;
    index += 1;
    alias[place] = index;
    words[8] = place + 4;

    uint total = 0;
    for (uint round = 0; round < zero + 4; round++) {
        uint doubled = total + total + 2;
        total = doubled;
    }
    words[9] = total;
}
