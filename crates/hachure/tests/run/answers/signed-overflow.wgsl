// Signed arithmetic wraps round, in scalars and in vectors, whatever a C++ compiler would like to assume.
// expect: 0 0 1 1 1 0 2 -2
@group(0) @binding(0) var<storage, read_write> words: array<i32>;

@compute @workgroup_size(1)
fn main() {
    let most = 2147483647 + words[63];
    let least = -most - 1;
    words[0] = i32(most + 5 > most);
    words[1] = i32(least - 1 < least);
    words[2] = i32(-least < 0);
    words[3] = i32(abs(least) < 0);
    words[4] = i32(dot(vec2(most, 1), vec2(1, 1)) < 0);
    words[5] = i32((vec2(most, 0) + 1).x > most);
    for (var i = most - 1; i <= most && i > 0; i++) { words[6]++; }
    words[7] = most * 4 / 2;
}
