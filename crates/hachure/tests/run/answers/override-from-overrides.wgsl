// An override whose default is made from others follows them, unless it is set itself.
// specialize: columns=7 gain=0.5 rows=3
// expect: 3 7 21 2 6
@group(0) @binding(0) var<storage, read_write> words: array<u32>;
override rows = 2u;
override columns = rows + 1u;
override cells = rows * columns;
override gain = f32(rows) * 1.5;
override twice = f32(rows) * 2.0;

@compute @workgroup_size(1)
fn main() {
    words[0] = rows;
    words[1] = columns;
    words[2] = cells;
    words[3] = u32(gain * 4.0);
    words[4] = u32(twice);
}
