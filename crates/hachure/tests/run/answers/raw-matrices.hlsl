// A struct in a byte address buffer has its integer matrices by columns.
// expect: 1 4 2 5 3 6 4 2
struct Cell { int2x3 table; };
RWByteAddressBuffer words;

[numthreads(1, 1, 1)]
void main() {
    Cell cell = { 1 + words.Load(252), 2, 3, 4, 5, 6 };
    words.Store(0, cell);
    Cell again = words.Load<Cell>(0);
    words.Store2(24, uint2(again.table[1][0], again.table[0][1]));
}
