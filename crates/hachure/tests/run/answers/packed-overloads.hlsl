// Overloads tell packed bytes from the word that holds them, and by their sign.
// expect: 1 2 3 1 2 1 0x04030202
RWStructuredBuffer<uint> words : register(u0);
uint kind(uint bits) { return 1; }
uint kind(int8_t4_packed bytes) { return 2; }
uint kind(uint8_t4_packed bytes) { return 3; }

[numthreads(1, 1, 1)]
void main() {
    int8_t4_packed bytes = pack_s8(int4(1, 2, 3, 4));
    words[0] = kind(words[9]);
    words[1] = kind(bytes);
    words[2] = kind(pack_u8(uint4(1, 2, 3, 4)));
    words[3] = kind(7);
    words[4] = kind(pack_clamp_s8(int4(1, 2, 3, 4)));
    words[5] = kind(bytes + 1);
    words[6] = bytes + 1;
}
