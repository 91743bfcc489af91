// wgpu's numbers of 64 bits are computed in all their bits, beside the abstract ones.
// refused: wgsl msl
// expect: 0x100 3 0xfffffffd 23 40 64 1 0x7fffffff 0xfffffc00 1 0xab 5 1 1
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
struct Mixed { first: u32, wide: u64 }
const large = 1 << 40;

@compute @workgroup_size(1)
fn main() {
    let zero = words[20];
    var wide = u64(zero) + large;
    wide++;
    words[0] = u32(wide >> 32);
    words[1] = u32((wide * 3lu) & 0xff);
    words[2] = u32((i64(zero) - 7li) / 2);
    words[3] = u32(countLeadingZeros(wide));
    words[4] = u32(firstLeadingBit(wide));
    words[5] = u32(countTrailingZeros(u64(zero)));
    let exact = f64(zero) + 16777217.0;
    words[6] = u32(exact - 16777216.0lf);
    let limit = bitcast<vec2u>(i64(exact * 1e30));
    words[7] = limit.y;
    words[8] = limit.x;
    words[9] = u32(wide / u64(zero) == wide);
    words[10] = u32(extractBits(0xab0000000000lu + u64(zero), 40u, 8u));
    words[11] = u32(max(vec2(5, 2), vec2<i64>(i64(zero))).x);
    words[12] = u32(Mixed(0, wide).wide << (zero + 64u));
    words[13] = u32(bitcast<i64>(vec2(zero, 0x80000000)) < 0);
}
