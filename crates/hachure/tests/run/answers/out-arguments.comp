// An `out` or `inout` argument is found at the call and copied back after it, wherever it lives.
// expect: 9 9 9 9 7 15 0
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
uint own;
shared uint common_;

void addOwn(inout uint x) { x *= 2; x += own; }
void addShared(inout uint x) { x *= 2; x += common_; }
void addWord(inout uint x) { x *= 2; x += words[2]; }
void addOther(inout uint x, uint other) { x *= 2; x += other; }

void main() {
    uint local = own = common_ = words[2] = words[63] + 3;
    addOwn(own);
    addShared(common_);
    addWord(words[2]);
    addOther(local, local);
    words[0] = own;
    words[1] = common_;
    words[3] = local;

    uint pair[2] = uint[](7, 7);
    uint index = words[63] + 1;
    umulExtended(3u, 5u, index, pair[index]);
    words[4] = pair[0];
    words[5] = pair[1];

    float whole;
    words[6] = floatBitsToUint(modf(uintBitsToFloat(words[63] + 0x7f800000u), whole));
}
