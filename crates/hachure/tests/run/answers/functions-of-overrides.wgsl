// Lengths and workgroup sizes may apply the functions of integers to overrides.
// specialize: mask=0x58 level=-6
// refused: glsl
// expect: 3 3 6 2 6 4 11
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
override mask = 1u;
override level = 1i;
override ones = countOneBits(mask);
override lowest = firstTrailingBit(mask);
override highest = firstLeadingBit(mask);
override negative = firstLeadingBit(level);
override size = abs(level);
override kept = clamp(level, 4, 9);
var<workgroup> room: array<u32, max(highest, 2u) + ones>;

@compute @workgroup_size(min(ones, 1u))
fn main() {
    room[8] = 11u;
    words[0] = ones;
    words[1] = lowest;
    words[2] = highest;
    words[3] = u32(negative);
    words[4] = u32(size);
    words[5] = u32(kept);
    words[6] = room[8u + words[63]];
}
