// An assignment to a bit-field gives what the field holds afterwards.
// expect: 0 1 7 -3 7 0
RWStructuredBuffer<uint> words;

struct Packed { int level : 4; uint count : 3; };

[numthreads(1, 1, 1)]
void main() {
    Packed packed = { 6, words[63] + 7 };
    words[0] = ++packed.count;
    words[1] = packed.count += 9;
    words[2] = packed.count -= 2;
    words[3] = packed.level += 7;
    words[4] = packed.count++;
    words[5] = packed.count = 64;
}
