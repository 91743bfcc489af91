// Arrays of arrays of integer matrices are copied whole between a buffer and a variable.
// expect: 1 4 2 5 3 6 7 10 8 11 9 12 10
struct Words { int2x3 tables[2][1]; int picked; };
RWStructuredBuffer<Words> words;

[numthreads(1, 1, 1)]
void main() {
    int2x3 tables[2][1] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 + words[0].picked };
    words[0].tables = tables;
    int2x3 again[2][1] = words[0].tables;
    words[0].picked = again[1][0][1].x;
}
