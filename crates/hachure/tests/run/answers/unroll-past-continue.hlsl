// A `continue` before a certain `break` keeps the loop going.
// expect: 4 6
[[vk::binding(0)]] RWStructuredBuffer<uint> words;

[numthreads(1, 1, 1)]
void main() {
    uint turns = 0, sum = 0;
    [unroll] for (uint n = 0; n < 6; n++) {
        turns++;
        sum += n;
        if (n > 0) {
            if (n + words[63] != 3) continue;
            break;
        }
    }
    words[0] = turns;
    words[1] = sum;
}
