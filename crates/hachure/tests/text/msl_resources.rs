//! MSL's argument buffers, tables without a length, heaps, ray queries and SIMD-group matrices.

use crate::msl_options::{glsl, with};
use crate::read;

const VIEWS: &str = "[[vk::binding(0, 1)]] Texture2D flats[]; [[vk::binding(0, 1)]] TextureCube cubes[];
    [[vk::binding(0, 0)]] SamplerState s;
    float4 main(nointerpolation uint i : I) : SV_Target { return flats[i].Sample(s, 0.5) + cubes[i].Sample(s, 0.5); }";

#[test]
fn views_of_one_table_share_its_slot() {
    let shader = read("frag.hlsl", VIEWS);
    shader.shows_in(
        &with("argument-buffers"),
        &[
            "struct Set1 { texture2d<float> flats [[id(0)]] [1]; };",
            "const device cubes_entry* cubes = (const device cubes_entry*)&set1.flats;",
            "cubes[i].value.sample(",
        ],
    );
    shader
        .with(|it| it.remap.push(hachure::text::Remap::binding(1, 0, 8)))
        .shows("msl", &["flats_entry* flats [[buffer(8)]]", "cubes = (const device cubes_entry*)flats;"]);
}

#[test]
fn only_one_table_stays_in_its_set() {
    let source = "layout(binding = 0) uniform sampler2D maps[]; layout(binding = 1) uniform U { int i; } u;
        layout(location = 0) out vec4 c; void main() { c = texture(maps[u.i], vec2(0)); }";
    glsl("frag", &["EXT_nonuniform_qualifier"], source).shows_in(
        &with("argument-buffers"),
        &["constant U* u [[id(0)]]; texture2d<float> maps [[id(1)]] [1]; };", "maps_sampler [[buffer(1)]]"],
    );
}

#[test]
fn a_heap_is_one_table_of_every_kind() {
    let source = "[numthreads(1, 1, 1)] void main() {
            Texture2D t = ResourceDescriptorHeap[0]; RWByteAddressBuffer b = ResourceDescriptorHeap[1];
            uint n; b.GetDimensions(n); b.Store(n - 4, t.SampleLevel((SamplerState)SamplerDescriptorHeap[2], 0.5, 0).x);
        }";
    read("comp.hlsl", source)
        .shows_in(
            &with("argument-buffers"),
            &["ResourceDescriptorHeap [[buffer(1)]]", "_entry*)ResourceDescriptorHeap;"],
        )
        .gains(
            "argument-buffers sized-tables",
            &["{ texture2d<float> value; uint size; uint padding; };", "ResourceDescriptorHeap_1[1].size"],
        );
}

#[test]
fn the_sizes_of_a_table_start_where_its_word_says() {
    let source = "StructuredBuffer<uint> tables[] : register(t0, space1); RWStructuredBuffer<uint> o : register(u0);
        [numthreads(1, 1, 1)] void main() { uint count, stride; tables[o[0]].GetDimensions(count, stride); o[1] = count; }";
    read("comp.hlsl", source).shows("msl", &["tables [[buffer(1)]]", "buffer_sizes[buffer_sizes[1] + o.data[0]] / 4u"]);
}

const SETS: &str = "layout(binding = 0) uniform U { uint k; } u; layout(binding = 1) uniform W { uint k; } w;
    layout(binding = 2) uniform Spare { uint k; } spare;
    layout(set = 1, binding = 0) buffer B { uint d[]; } b[2][3]; layout(set = 1, binding = 1) writeonly uniform image2D image;
    void main() { b[u.k][w.k].d[0] = b[1][2].d.length(); imageStore(image, ivec2(0), vec4(1)); }";

#[test]
fn argument_buffers_are_shaped_by_options() {
    glsl("comp", &[], SETS)
        .shows_in(
            &with("argument-buffers"),
            &["device B* b [[id(0)]] [6];", ".k * 3u + ", "buffer_sizes[5]"],
        )
        .gains(
            "argument-buffers separate-set=0",
            &["constant U& u [[buffer(0)]]", "constant W& w [[buffer(2)]]"],
        )
        .gains("argument-buffers device-set=1", &["const device Set1& set1"])
        .gains("argument-buffers inline-buffer=0.1", &["W w [[id(1)]];", "set0.w.k"])
        .gains(
            "argument-buffers dynamic-buffer=0.0",
            &["(constant char*)&(*set0.u) + dynamic_offsets[0]"],
        )
        .gains("argument-buffers dynamic-buffer=0.0 dynamic-buffer=1.0", &["dynamic_offsets[1u + "])
        .gains("argument-buffers ios first-tier", &["image [[texture(0)]]"])
        .gains(
            "argument-buffers spirv-cross-interface",
            &["spvBufferSizeConstants [[id(7)]]", "spvDescriptorSet1.spv"],
        )
        .gains("argument-buffers spirv-cross-interface whole-sets", &["spare [[id(2)]]"]);
}

#[test]
fn spirv_cross_gives_slots_in_its_own_order() {
    let source = "layout(set = 1, binding = 3) uniform sampler2D first; layout(set = 1, binding = 1) uniform texture2D second;
        layout(set = 1, binding = 0) uniform sampler plain; layout(set = 1, binding = 2) uniform Dead { vec4 k; } dead;
        layout(push_constant) uniform Push { vec4 k; } push; layout(location = 0) out vec4 c;
        void main() { vec4 unused = dead.k; c = texture(first, vec2(0)) + texture(sampler2D(second, plain), vec2(0)) + push.k; }";
    glsl("frag", &[], source)
        .gains("spirv-cross-interface", &["first_sampler [[sampler(0)]]", "plain [[sampler(1)]]"])
        .gains("sampler-suffix=Smplr", &["firstSmplr"])
        .gains(
            "argument-buffers spirv-cross-interface",
            &["first [[id(0)]]; sampler first_sampler [[id(1)]];", "dead [[id(4)]]", "push [[buffer(2)]]"],
        );
}

#[test]
fn a_recursive_buffer_can_come_without_its_type() {
    let source = "layout(buffer_reference) buffer Node; layout(buffer_reference) buffer Node { Node next; uint value; };
        layout(binding = 0) buffer List { Node head; uint sum; } list; void main() { list.sum = list.head.next.value; }";
    glsl("comp", &["EXT_buffer_reference"], source)
        .gains(
            "untyped-buffers",
            &["device void* list_address [[buffer(0)]]", "list = *(device List*)list_address;"],
        )
        .gains(
            "argument-buffers untyped-buffers",
            &["constant Set0& set0 = *(constant Set0*)set0_address;"],
        );
}

#[test]
fn a_ray_query_is_an_intersection_query() {
    let source = "RaytracingAccelerationStructure scene; RWStructuredBuffer<uint> o;
        [numthreads(1, 1, 1)] void main() {
            RayDesc r = { float3(1, 2, 3), 4, float3(5, 6, 7), 8 };
            RayQuery<RAY_FLAG_NONE> q;
            q.TraceRayInline(scene, o[0], 0x1F0, r);
            while (q.Proceed()) if (q.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) q.CommitNonOpaqueTriangleHit();
            o[0] = q.CommittedInstanceID();
        }";
    read("comp.hlsl", source)
        .shows(
            "msl",
            &[
                "#include <metal_raytracing>",
                "raytracing::acceleration_structure<raytracing::instancing> scene [[buffer(0)]]",
                "& 16u) == 16u) { parameters.set_triangle_cull_mode(raytracing::triangle_cull_mode::back); }",
                "q.reset(raytracing::ray(r.Origin, r.Direction, r.TMin, r.TMax), scene, 240u, parameters);",
                "q.get_candidate_intersection_type() == raytracing::intersection_type::bounding_box",
                "q.commit_triangle_intersection();",
                "q.get_committed_user_instance_id()",
            ],
        )
        .refuses("msl:2.3", &["a ray query", "MSL 2.4 can"]);
}

#[test]
fn a_cooperative_matrix_is_a_simd_group_matrix() {
    let source = "#define M(use) coopmat<float, gl_ScopeSubgroup, SIZE, SIZE, gl_MatrixUse##use>
        layout(local_size_x = 32) in; layout(binding = 0) buffer X { float data[]; }; layout(binding = 1) buffer Y { uvec4 wide[]; };
        void main() {
            M(A) a; M(B) b;
            coopMatLoad(a, data, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
            coopMatLoad(b, wide, 4, 3, gl_CooperativeMatrixLayoutColumnMajor);
            coopMatStore(coopMatMulAdd(a, b, M(Accumulator)(1)) * 2.0, data, 64, 8, gl_CooperativeMatrixLayoutRowMajor);
        }";
    let extensions = ["KHR_cooperative_matrix", "KHR_memory_scope_semantics"];
    glsl("comp", &extensions, &source.replace("SIZE", "8")).shows(
        "msl",
        &[
            "&X_buffer.data[0], 8u, ulong2(0), false);",
            "(device float*)&Y_buffer.wide[4], 12u, ulong2(0), true);",
            "make_filled_simdgroup_matrix<float, 8, 8>(1.0)",
            "simdgroup_multiply_accumulate(",
            ".thread_elements()[1u] * 2.0;",
            "simdgroup_store(elements, &X_buffer.data[64], 8u, ulong2(0), false);",
        ],
    );
    glsl("comp", &extensions, &source.replace("SIZE", "16")).refuses("msl", &["8 by 8"]);
}
