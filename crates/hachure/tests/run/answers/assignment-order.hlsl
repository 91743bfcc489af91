// The right side of a compound assignment comes first, and a chain of them finds its place once.
// expect: 0 0 1 9 1
RWStructuredBuffer<uint> words;

uint next(inout uint counter) { return ++counter; }

[numthreads(1, 1, 1)]
void main() {
    uint counter = words[63];
    words[next(counter)] += next(counter);

    uint pair[2] = { 1, 2 };
    uint index = words[63];
    (pair[index++] += 2) *= 3;
    words[3] = pair[0];
    words[4] = index;
}
