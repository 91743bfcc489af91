// A struct that is passed whole is taken apart only as far as it is read. Parts 2 and 66 of an array must not be confused.
// expect: 12 76 21 34 8
RWStructuredBuffer<uint> words;

struct Inner { uint unread; uint2 lanes; };
struct Outer { uint first; Inner inner; uint last; };

uint lane_of(Outer outer) { return outer.inner.lanes.y; }
uint total_of(Inner inner) { return inner.unread + inner.lanes.x + inner.lanes.y; }
uint early(uint all[70]) { return all[2]; }
uint late(uint all[70]) { return all[66]; }

[numthreads(1, 1, 1)]
void main() {
    uint zero = words[63];
    uint all[70];
    [unroll] for (uint index = 0; index < 70; index++) all[index] = zero + index + 10;
    words[0] = early(all);
    words[1] = late(all);

    Outer outer = { zero + 1, zero + 2, zero + 11, zero + 21, zero + 5 };
    Outer copy = outer;
    outer.inner.lanes.y = 0;
    outer.last += 3;
    words[2] = lane_of(copy);
    words[3] = total_of(copy.inner);
    words[4] = outer.last;
}
