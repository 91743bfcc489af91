// The operand says whether a byte address buffer is compared as signed. A literal is signed only if it is negative.
// expect: -2 7 7 -9 7 -2 -2
RWByteAddressBuffer words;

[numthreads(1, 1, 1)]
void main() {
    int seven = 7 + int(words.Load(252));
    words.Store4(0, -2);
    words.Store2(16, -2);
    words.InterlockedMax(0, 7);
    words.InterlockedMin(4, 7);
    int before;
    words.InterlockedMax(8, seven, before);
    words.InterlockedMin(12, -9);
    words.InterlockedMin(16, uint(seven));
    words.InterlockedMin(20, seven);
    words.Store(24, before);
}
