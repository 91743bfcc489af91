// A specialization may leave its template argument to its result.
// expect: 3 4
RWStructuredBuffer<uint> words;

template <typename T> T seed();
template <> uint seed() { return 3; }
template <> float2 seed() { return float2(0, 4); }

[numthreads(1, 1, 1)]
void main() {
    words[0] = seed<uint>();
    words[1] = seed<float2>().y;
}
