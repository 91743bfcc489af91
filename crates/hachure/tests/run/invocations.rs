//! Shaders whose answers were worked out from the languages' rules, in every language and through every target.

use hachure::Optimization;
use hachure::run::{RunOptions, Runner};

use crate::{TARGETS, read, round_trip};

/// Runs two workgroups on the words at binding 0, which start as 0, 1, 2 and so on.
fn check(name: &str, source: &str, expected: &[i32]) {
    let shader = read(name, source);
    let mut all = vec![("source".to_owned(), shader.clone())];
    for (target, optimization) in TARGETS
        .into_iter()
        .flat_map(|it| [(it, Optimization::None), (it, Optimization::Speed)])
    {
        let way = format!("{target} with {optimization:?}");
        all.push((
            way.clone(),
            round_trip(&shader, target, optimization).unwrap_or_else(|error| panic!("{way}: {error}")),
        ));
    }
    for (way, shader) in all {
        let mut options = RunOptions::default();
        (options.subgroup_size, options.threads) = (4, 1);
        let mut runner = Runner::new(&shader, &options).unwrap_or_else(|error| panic!("{way}: {error}"));
        runner
            .set_bytes("0:0", &(0..expected.len() as i32).flat_map(i32::to_le_bytes).collect::<Vec<_>>())
            .unwrap();
        assert_eq!(
            runner
                .dispatch([2, 1, 1])
                .unwrap_or_else(|error| panic!("{way}: {error}"))
                .warnings,
            [],
            "{way}"
        );
        let words: Vec<i32> = runner
            .bytes("0:0")
            .unwrap()
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(i32::from_le_bytes)
            .collect();
        assert_eq!(words, expected, "{way}");
    }
}

fn glsl(invocations: u32, rest: &str, expected: &[i32]) {
    let extensions = ["arithmetic", "ballot", "shuffle", "vote", "quad"]
        .map(|it| format!("#extension GL_KHR_shader_subgroup_{it} : enable\n"));
    let head = format!("layout(local_size_x = {invocations}) in; layout(binding = 0) buffer Words {{ int w[]; }};");
    check("answer.comp", &format!("#version 450\n{}{head}\n{rest}", extensions.concat()), expected);
}

#[test]
fn invocations_part_and_meet_again() {
    let source = "
        int steps(int n) { for (int count = 0;; count++) { if (n <= 1) return count; n = n % 2 == 0 ? n / 2 : 3 * n + 1; } }
        void main() {
            uint id = gl_GlobalInvocationID.x;
            int sum = 0;
            switch (w[id]) { case 0: sum = 100; case 1: sum += 200; break; default: sum = steps(w[id]); }
            w[id] = sum;
        }";
    glsl(4, source, &[300, 200, 1, 7, 2, 5, 8, 16]);
}

#[test]
fn barriers_join_the_waves_of_a_large_workgroup() {
    let source = "
        shared int sums[128];
        void main() {
            uint id = gl_LocalInvocationIndex;
            sums[id] = int(gl_GlobalInvocationID.x);
            for (uint span = 64u; span > 0u; span /= 2u) { barrier(); if (id < span) sums[id] += sums[id + span]; }
            if (id == 0u) w[gl_WorkGroupID.x] = sums[0];
        }";
    glsl(128, source, &[127 * 64, 127 * 64 + 128 * 128]);
}

#[test]
fn atomics_combine_all_invocations() {
    let source = "void main() {
        int id = int(gl_GlobalInvocationID.x);
        atomicAdd(w[0], id); atomicMin(w[1], 3 - id); atomicMax(w[2], id); atomicOr(w[3], 16 << id); atomicCompSwap(w[4], 4, 9);
    }";
    glsl(4, source, &[28, -4, 7, 0xff3, 9]);
}

#[test]
fn subgroups_see_only_their_active_members() {
    let source = "void main() {
        int id = int(gl_GlobalInvocationID.x), own = w[id];
        int mixed = 1000 * subgroupShuffleXor(own, 1u) + 100 * subgroupQuadSwapDiagonal(own);
        if (id % 4 != 1) mixed += subgroupExclusiveAdd(own) + 10000 * int(subgroupBallot(true).x);
        w[id] = mixed;
    }";
    glsl(4, source, &[131_300, 200, 133_100, 132_002, 135_700, 4600, 137_504, 136_410]);
}

#[test]
fn robust_shuffles_stay_among_the_active_lanes() {
    let source = "enable subgroups; @group(0) @binding(0) var<storage, read_write> w: array<u32, 3>;
        @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) id: u32) {
            let own = id + 1;
            w[id] = 100 * subgroupShuffleUp(own, 1) + 10 * subgroupShuffleDown(own, 1) + subgroupShuffle(own, 2 * id);
        }";
    let mut options = hachure::Options::default();
    options.robust = true;
    let module = read("a.wgsl", source).write(&"spirv".parse().unwrap(), &options).unwrap();
    let shader = hachure::Shader::read("a.spv", module.bytes(), &Default::default()).unwrap();
    let mut runner = Runner::new(&shader, &RunOptions::default()).unwrap();
    runner.dispatch([1, 1, 1]).unwrap();
    assert_eq!(runner.get::<[u32; 3]>("0:0").unwrap(), [21, 133, 203]);
}

#[test]
fn layouts_are_real() {
    let source = "#version 450
        layout(local_size_x = 1) in;
        layout(binding = 0, std140, row_major) buffer Block { int first[2]; mat2 m; ivec3 v; int last; };
        void main() { if (gl_WorkGroupID.x == 0u) { m = mat2(0); m[1].x = 2.0; last = first[1] + v.z; } }";
    let two = 2f32.to_bits() as i32;
    check(
        "layout.comp",
        source,
        &[0, 1, 2, 3, 4, 5, 6, 7, 0, two, 10, 11, 0, 0, 14, 15, 16, 17, 18, 22],
    );
}

#[test]
fn hlsl_has_its_own_remainders_matrices_and_references() {
    let source = "
        RWStructuredBuffer<int> w;
        struct Bits { uint low : 4; int high : 4; };
        void twice(inout int a, out int b) { a *= 2; b = a + 1; }
        [numthreads(1, 1, 1)] void main(uint group : SV_GroupID) {
            if (group != 0) return;
            float2x3 m = float2x3(1, 2, 3, 4, 5, w[6]);
            Bits bits; bits.low = w[5] + 16; bits.high = 15;
            w[0] = fmod(-7.0, w[4]); w[1] = mul(m, float3(1, 10, 100)).y; w[2] = bits.low * bits.high;
            twice(w[3], w[4]);
            w[5] = firstbithigh(w[6]) + (1 << (w[6] + 30));
        }";
    check("answer.hlsl", source, &[-3, 654, -5, 6, 7, 18, 6]);
}

#[test]
fn wgsl_defines_what_others_leave_open() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> w: array<i32>;
        var<workgroup> zeroed: array<i32, 2>;
        @compute @workgroup_size(1) fn main(@builtin(workgroup_id) group: vec3u) {
            if group.x != 0 { return; }
            var count: i32;
            loop { count += 2; continuing { break if count > w[4]; } }
            w[4] = count + zeroed[w[1]];
            w[1] = 7 / w[0];
            w[2] = i32(u32(f32(w[0] - 5))) + (w[3] << u32(33 + w[0]));
            w[3] = -7 % w[3];
            w[0] = i32(arrayLength(&w));
        }";
    check("answer.wgsl", source, &[5, 7, 6, -1, 6]);
}

#[test]
fn spirv_phis_swap_at_once() {
    let source = "
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Pair BufferBlock
        OpMemberDecorate %Pair 0 Offset 0
        OpMemberDecorate %Pair 1 Offset 4
        OpDecorate %pair DescriptorSet 0
        OpDecorate %pair Binding 0
        %void = OpTypeVoid
        %bool = OpTypeBool
        %int = OpTypeInt 32 1
        %Pair = OpTypeStruct %int %int
        %pointer = OpTypePointer Uniform %Pair
        %function = OpTypeFunction %void
        %pair = OpVariable %pointer Uniform
        %one = OpConstant %int 1
        %limit = OpConstant %int 50
        %main = OpFunction %void None %function
        %entry = OpLabel
        OpBranch %loop
        %loop = OpLabel
        %b = OpPhi %int %one %entry %sum %loop
        %a = OpPhi %int %one %entry %b %loop
        %sum = OpIAdd %int %a %b
        %more = OpSLessThan %bool %b %limit
        OpLoopMerge %end %loop None
        OpBranchConditional %more %loop %end
        %end = OpLabel
        %both = OpCompositeConstruct %Pair %a %b
        OpStore %pair %both
        OpReturn
        OpFunctionEnd";
    check("answer.spvasm", source, &[34, 55]);
}
