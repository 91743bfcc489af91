// Two integers are unsigned if either is, and a shifted literal is a `uint` only beside a `uint`.
// expect: 0 0 0x00ffffff -1 -1 0 65 65 -1 0
// refused: wgsl
RWStructuredBuffer<uint> words;

[numthreads(1, 1, 1)]
void main() {
    uint eight = words[63] + 8;
    int minus = -int(eight);
    words[0] = minus < min16uint(eight);
    words[1] = int64_t(minus) < eight;
    words[2] = -1 >> eight;
    words[3] = -1 >> int(eight);
    words[4] = -1 >> uint64_t(eight);
    words[5] = (1 << eight) > minus;
    words[6] = '\x41';
    words[7] = '\101';
    words[8] = '\377';
    words[9] = minus < 'a';
}
