// Matrices of integers lie in a buffer as those of floats do, whichever way they get there.
// expect: 1 4 2 5 3 6 1 2 3 4  0 8 7 9 2 5  11 13 12 14  0 0 0 20 6 12
struct Cell {
    int2x3 columns;
    row_major uint2x2 rows;
};
struct Words {
    Cell cell;
    int2x3 parts;
    int2x2 array[2];
    int last[2];
};
RWStructuredBuffer<Words> words;

[numthreads(1, 1, 1)]
void main() {
    int zero = words[0].last[1];
    Cell cell = { 1 + zero, 2, 3, 4, 5, 6, 1, 2, 3, 4 };
    words[0].cell = cell;
    words[0].parts[zero + 1] = int3(8, 9, 5);
    words[0].parts[0].zy = int2(2, 7);
    int2x2 both[2] = { 11, 12, 13, 14, 0, 0, 0, 0 };
    words[0].array = both;
    InterlockedAdd(words[0].array[1][zero + 1][zero + 1], 20);
    words[0].last[0] = words[0].cell.columns._m12;
    int flat[10] = (int[10])words[0].cell;
    words[0].last[1] = flat[0] * 10 + flat[1];
}
