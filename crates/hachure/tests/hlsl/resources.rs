//! Bindings, layouts, and the ways in which resources are used.

use hachure::hlsl::{BufferLayout, Dialect, ReadOptions, ResourceClass, Slot};

use crate::{assembly, assert_has};

fn compute(declarations: &str, body: &str, configure: impl FnOnce(&mut ReadOptions)) -> String {
    assembly(
        &format!("{declarations} [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"),
        None,
        configure,
    )
}

/// Each resource as `name set:binding`, sorted.
fn bindings(text: &str) -> Vec<String> {
    let value = |name: &str, what: &str| {
        text.lines()
            .find_map(|line| line.strip_prefix(&format!("OpDecorate %{name} {what} ")))
    };
    let names = text
        .lines()
        .filter(|line| line.contains(" Binding "))
        .filter_map(|line| line.split(['%', ' ']).nth(2));
    let mut all: Vec<_> = names
        .map(|name| format!("{name} {}:{}", value(name, "DescriptorSet").unwrap(), value(name, "Binding").unwrap()))
        .collect();
    all.sort();
    all
}

fn offsets(members: &str, layout: BufferLayout) -> Vec<u32> {
    let text = compute(
        &format!("cbuffer C {{ {members} float last; }} RWBuffer<float> o;"),
        "o[0] = last;",
        |it| it.layout = layout,
    );
    let offset = |line: &str| {
        line.strip_prefix("OpMemberDecorate %type_C ")?
            .split_once(" Offset ")?
            .1
            .parse()
            .ok()
    };
    text.lines().filter_map(offset).collect()
}

#[test]
fn implicit_bindings_fill_the_gaps_and_count_unused_resources() {
    let declarations = "Buffer<float> unused; float loose; RWBuffer<float> a; Buffer<float> b : register(t1);
        [[vk::binding(7, 2)]] Buffer<float> c : register(t0); cbuffer Empty : register(b4) { Buffer<float> d; }";
    let text = compute(declarations, "a[0] = loose + b[0] + c[0] + d[0];", |_| {});
    assert_eq!(bindings(&text), ["_Globals 0:2", "a 0:3", "b 0:1", "c 2:7", "d 0:4"]);
}

#[test]
fn registers_are_shifted_or_placed() {
    let (declarations, body) = (
        "Buffer<float> t : register(t1, space2); RWBuffer<float> u : register(u1);",
        "u[0] = t[0];",
    );
    let shifted = compute(declarations, body, |options| {
        options.shift(ResourceClass::Texture, Some(2), 10);
        options.shift(ResourceClass::UnorderedAccess, None, 20);
    });
    assert_eq!(bindings(&shifted), ["t 2:11", "u 0:21"]);
    let placed = compute(declarations, body, |options| {
        options.bind_register(ResourceClass::Texture, 1, 2, Slot { set: 5, binding: 6 });
        options.bind_register(ResourceClass::UnorderedAccess, 1, 0, Slot { set: 7, binding: 8 });
    });
    assert_eq!(bindings(&placed), ["t 5:6", "u 7:8"]);
}

#[test]
fn glslang_maps_bindings_only_when_asked() {
    let compile = |maps| {
        compute("Buffer<float> a; RWBuffer<float> b;", "b[0] = a[0];", |it| {
            (it.dialect, it.auto_map_bindings) = (Dialect::Glslang, maps)
        })
    };
    assert_eq!(bindings(&compile(false)), ["a 0:0", "b 0:0"]);
    assert_eq!(bindings(&compile(true)), ["a 0:0", "b 0:1"]);
}

#[test]
fn counters_are_bound_in_the_order_of_their_use() {
    let declarations = "RWStructuredBuffer<uint> a, b, plain; AppendStructuredBuffer<uint> list;
        uint bump(RWStructuredBuffer<uint> buffer) { return buffer.IncrementCounter(); }";
    let text = compute(declarations, "list.Append(bump(b)); plain[0] = a.DecrementCounter();", |_| {});
    assert_eq!(
        bindings(&text),
        ["counter_var_a 0:6", "counter_var_b 0:5", "counter_var_list 0:4", "list 0:3", "plain 0:2"]
    );
}

#[test]
fn a_struct_of_resources_is_split_and_a_static_one_is_traced() {
    let declarations =
        "struct Pair { Texture2D t; SamplerState s; }; Pair pair : register(t4); RWBuffer<float4> o : register(u0);
        static Pair copy = pair; static Texture2D heaped = ResourceDescriptorHeap[3];";
    let text = compute(declarations, "o[0] = copy.t.SampleLevel(copy.s, 0.5, 0) + heaped[uint2(0, 0)];", |_| {});
    assert_eq!(bindings(&text), ["ResourceDescriptorHeap 0:1", "o 0:0", "pair_s 0:5", "pair_t 0:4"]);
}

#[test]
fn arrays_of_arrays_of_resources_become_one() {
    let text = compute("RWBuffer<float> grid[2][3];", "grid[1][2][0] = 1;", |_| {});
    assert_has(&text, &["OpTypeArray", " %uint_6\n", "%grid %uint_5\n"]);
}

#[test]
fn layouts_differ_as_their_rules_say() {
    let members = "float a; float3 b; float c[2]; float d; float1x2 e;";
    assert_eq!(offsets(members, BufferLayout::Relaxed), [0, 4, 16, 48, 52, 60]);
    assert_eq!(offsets(members, BufferLayout::OpenGl), [0, 16, 32, 64, 72, 80]);
    assert_eq!(offsets(members, BufferLayout::DirectX), [0, 4, 16, 36, 48, 68]);
    assert_eq!(offsets(members, BufferLayout::Scalar), [0, 4, 16, 24, 28, 36]);
}

#[test]
fn direct3d_spreads_a_thin_matrix_inside_a_struct_too() {
    let declarations = "struct S { float1x2 m; float after; }; ConstantBuffer<S> s; RWBuffer<float> o;";
    assert_has(
        &compute(declarations, "o[0] = s.after;", |it| it.layout = BufferLayout::DirectX),
        &["1 Offset 20"],
    );
}

#[test]
fn glslang_packs_loose_uniforms_by_std140() {
    let text = compute("float a; float2 b; RWBuffer<float> o;", "o[0] = a;", |it| it.dialect = Dialect::Glslang);
    assert_has(&text, &["_Global 1 Offset 8"]);
}

#[test]
fn loose_uniforms_follow_those_with_a_register() {
    let text = compute("float a; float b : register(c2); RWBuffer<float> o;", "o[0] = a;", |_| {});
    assert_has(&text, &["_Globals 0 Offset 36", "_Globals 1 Offset 32"]);
}

#[test]
fn majorness_is_swapped_for_spirv() {
    let declarations = "cbuffer C { float2x3 a; row_major float2x3 b;\n#pragma pack_matrix(row_major)\nfloat2x3 c; } RWBuffer<float> o;";
    assert_has(
        &compute(declarations, "o[0] = a[0][0];", |_| {}),
        &["C 0 RowMajor", "C 1 ColMajor", "C 2 ColMajor"],
    );
}

#[test]
fn an_atomic_reaches_shared_memory_through_a_parameter() {
    let text = compute(
        "groupshared uint total; void add(inout uint to) { InterlockedAdd(to, 1); }",
        "add(total);",
        |_| {},
    );
    assert_has(&text, &["OpAtomicIAdd %uint %total"]);
}

#[test]
fn a_format_survives_a_call() {
    let declarations = "[[vk::image_format(\"rgba8\")]] RWTexture2D<float4> image; void clear(RWTexture2D<float4> it) { it[uint2(0, 0)] = 0; }";
    let text = compute(declarations, "clear(image);", |_| {});
    assert!(text.contains("Rgba8") && !text.contains("Rgba32f"), "{text}");
}

#[test]
fn specialization_constants_stay_specializable() {
    let declarations = "[[vk::constant_id(3)]] const uint n = 2; static const uint twice = 2 * n; groupshared float a[twice + 1]; RWBuffer<float> o;";
    assert_has(
        &compute(declarations, "o[0] = a[n];", |_| {}),
        &["%n SpecId 3", "OpSpecConstantOp %uint IMul", "OpSpecConstantOp %uint IAdd"],
    );
}

#[test]
fn a_buffer_pointer_can_point_to_its_own_struct() {
    let declarations = "struct Node; typedef vk::BufferPointer<Node> Link; struct Node { float value; Link next; };
        struct Root { Link first; }; [[vk::push_constant]] Root root;";
    assert_has(
        &compute(declarations, "root.first.Get().next.Get().value = 1;", |_| {}),
        &["PhysicalStorageBuffer", "1 Offset 8"],
    );
}

#[test]
fn inline_spirv_is_passed_through() {
    let declarations = "[[vk::ext_instruction(13, \"GLSL.std.450\")]] float own_sine(float x); RWBuffer<float> o;";
    assert_has(
        &compute(declarations, "o[0] = own_sine(o[1]); printf(\"%u\", i);", |_| {}),
        &[" Sin ", "OpString \"%u\""],
    );
}

#[test]
fn narrow_texels_have_formats_of_16_bits() {
    let source = "RWTexture2D<min16float4> a; RWTexture2D<half2> b; RWBuffer<min16uint> c; RWBuffer<float> d;
        [numthreads(1, 1, 1)] void main(uint2 id : SV_DispatchThreadID) { a[id] = 1; b[id] = 1; c[0] = 1; d[0] = 1; }";
    assert_has(&assembly(source, None, |_| {}), &["2 Rgba16f", "2 Rg16f", "2 R16ui", "2 R32f"]);
}

#[test]
fn coherence_reaches_heaps_fields_and_aliases() {
    let coherent = |declarations: &str, body: &str| {
        let source = format!("{declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}");
        assembly(&source, None, |_| {}).matches(" Coherent").count()
    };
    assert_eq!(coherent("", "RWBuffer<uint> a = ResourceDescriptorHeap[0]; a[0] = 1;"), 0);
    assert_eq!(
        coherent("", "globallycoherent RWBuffer<uint> a = ResourceDescriptorHeap[0]; a[0] = 1;"),
        1
    );
    assert_eq!(
        coherent("void f(globallycoherent RWBuffer<uint> a) { a[0] = 1; }", "f(ResourceDescriptorHeap[0]);"),
        1
    );
    assert_eq!(coherent("typedef globallycoherent RWBuffer<uint> Shared; Shared a;", "a[0] = 1;"), 1);
    assert_eq!(
        coherent("struct { globallycoherent RWBuffer<uint> a; RWBuffer<uint> b; } s;", "s.a[0] = s.b[0];"),
        1
    );
}

#[test]
fn a_flattened_array_is_indexed_at_run_time() {
    let source = "RWStructuredBuffer<uint> rows[3] : register(u0);
        [numthreads(3, 1, 1)] void main(uint id : SV_GroupIndex) { rows[id][0] = 10 + id; rows[2 - id][1] += id; }";
    let shader = crate::read(source, None, |options| options.flatten_resource_arrays = true).unwrap();
    let mut runner = hachure::run::Runner::new(&shader, &Default::default()).unwrap();
    for slot in ["0:0", "0:1", "0:2"] {
        runner.set_bytes(slot, &[0; 8]).unwrap();
    }
    runner.dispatch([1; 3]).unwrap();
    for (slot, first, second) in [("0:0", 10, 2), ("0:1", 11, 1), ("0:2", 12, 0)] {
        assert_eq!(runner.bytes(slot).unwrap(), [first, 0, 0, 0, second, 0, 0, 0]);
    }
}

#[test]
fn the_devices_own_heaps_take_no_binding() {
    let source = "float4 main(uint i : I) : SV_Target {
        Texture2D paint = ResourceDescriptorHeap[i]; SamplerState how = SamplerDescriptorHeap[1];
        return paint.Sample(how, 0); }";
    let text = assembly(source, None, |options| options.descriptor_heap = true);
    assert_has(&text, &["BuiltIn ResourceHeapEXT", "BuiltIn SamplerHeapEXT"]);
    assert!(!text.contains("Binding"), "{text}");
}

#[test]
fn the_quads_of_a_flat_group_are_squares() {
    let source = |size| {
        format!(
            "RWBuffer<uint> b; [numthreads({size})] void main(uint i : SV_GroupIndex) {{ b[i] = QuadReadAcrossY(i); }}"
        )
    };
    assert_has(&assembly(&source("8, 8, 1"), None, |_| {}), &["DerivativeGroupQuads"]);
    assert!(!assembly(&source("64, 1, 1"), None, |_| {}).contains("DerivativeGroup"));
    assert!(!assembly(&source("8, 8, 1"), None, |options| options.shader_model = (6, 5)).contains("DerivativeGroup"));
}

#[test]
fn only_its_own_pragma_sets_the_order_of_matrices() {
    let declarations = "\n#pragma other_tool(row_major)\ncbuffer C { float2x3 a; } RWBuffer<float> o;";
    assert_has(&compute(declarations, "o[0] = a[0][0];", |_| {}), &["C 0 RowMajor"]);
}
