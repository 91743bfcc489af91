// to: all
// to: msl --robust
struct Tally { total: atomic<u32>, bins: array<u32> }
@group(0) @binding(0) var<storage, read_write> tally: Tally;
var<workgroup> partial: array<u32, 8>;
override threshold = 3u;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) index: u32) {
    partial[index] = tally.bins[index] / threshold;
    workgroupBarrier();
    switch index {
        case 0u, 1u: { atomicAdd(&tally.total, partial[index + 1u]); }
        default: { tally.bins[index] = arrayLength(&tally.bins); }
    }
}
