//! What programs compute. Each is optimised until the numbers that it hands to `put` are constants.

use hachure::Optimization;
use hachure::hlsl::{Dialect, ReadOptions};

use crate::{read, write};

fn results_with(declarations: &str, body: &str, configure: impl FnOnce(&mut ReadOptions)) -> Vec<i32> {
    let source = format!(
        "globallycoherent RWStructuredBuffer<int> results; static int count = 0;
        void put(int value) {{ results[count++] = value; }}
        {declarations}
        [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let text = write(
        &read(&source, None, configure).unwrap_or_else(|error| panic!("{error}")),
        Optimization::Speed,
    );
    let stored = text
        .lines()
        .filter(|line| line.starts_with("OpStore"))
        .filter_map(|line| line.rsplit(' ').next());
    let number = |id: &str| id.strip_prefix("%int_")?.replace('n', "-").parse().ok();
    stored
        .map(|id| number(id).unwrap_or_else(|| panic!("{id} is no constant in:\n{text}")))
        .collect()
}

fn results(declarations: &str, body: &str) -> Vec<i32> {
    results_with(declarations, body, |_| {})
}

#[test]
fn arithmetic_follows_hlsl() {
    let body =
        "int n = -7; uint u = 1; put(n % 3); put(n / 2); put(u << 33); put(n >> 1); put(n < u); put(true + true);
        put(7 / 2 * 2.0); put(0xFFFFFFFFL << 35); put(round(2.5)); put(fmod(-7.0, 3.0)); put(sign(-0.5));";
    assert_eq!(results("", body), [-1, -3, 2, -4, 0, 2, 6, -8, 2, -1, -1]);
}

#[test]
fn literals_take_their_width_from_their_use() {
    let body = "uint64_t wide = 1 << 40; put(wide >> 38); bool c = true; double d = c ? 0.1 : 0.2; put(d == 0.1L); put(1.xxx.z);";
    assert_eq!(results("", body), [4, 1, 1]);
}

#[test]
fn literals_have_the_types_of_c_in_202x() {
    let body =
        "uint u = 4; put(-8 >> u); put(u + 4294967295 > 4); put(sizeof(3l)); put(0x80000000 < 0); put(0.1 == 0.1L);";
    assert_eq!(results_with("", body, |options| options.version = 2028), [-1, 1, 8, 0, 0]);
}

#[test]
fn matrices_are_made_of_rows() {
    let body = "float2x3 m = { 1, 2, 3, 4, 5, 6 }; put(m[1][0]); put(m._m02); put(m._23); put(mul(m, float3(1, 0, 1)).y);
        put(mul(float2(1, 1), m).z); put(transpose(m)[2][0]); put(((float2x2)m)[1][1]); put(mul(m, transpose(m))[0][1]);
        m._11_22 = float2(8, 9); put(m[1].y);
        int2x2 i = int2x2(1, 2, 3, 4); put(mul(i, i)[1][0]); put((i * i)[1][0]); put(mul(float2x1(2, 3), float1x2(4, 5))[1][0]);";
    assert_eq!(results("", body), [4, 3, 6, 10, 9, 3, 5, 32, 9, 15, 9, 12]);
}

#[test]
fn mul_truncates_a_vector_before_it_takes_it_for_a_scalar() {
    assert_eq!(results("", "put(mul(float4(1, 2, 3, 4), float2(10, 100)));"), [210]);
}

#[test]
fn initialisers_and_casts_go_scalar_by_scalar() {
    let body = "S s = { float3(1, 2, 3), 4, { 5 } }; put(s.b[0]); int a[] = { s, 6 }; put(sizeof(a) / 4); put(a[5]);
        S same = (S)7; put(same.b[2]); int2 head = (int2)s; put(head.y);";
    assert_eq!(results("struct S { float2 a; int b[3]; };", body), [3, 6, 6, 7, 2]);
}

#[test]
fn inout_is_copied_in_and_out() {
    let declarations = "static int g = 1; void both(inout int a, inout int b) { a += 1; b += 10; }
        int peek(inout int a) { a = 5; return g; } void halve(inout float f) { f /= 2; }";
    let body = "int x = 0; both(x, x); put(x); put(peek(g)); put(g); int n = 9; halve(n); put(n);
        int3 v = int3(1, 2, 3); both(v.z, v.x); put(v.x); put(v.z);";
    assert_eq!(results(declarations, body), [10, 1, 5, 4, 11, 4]);
}

#[test]
fn logic_short_circuits_from_2021_on() {
    let body = "int n = 0; bool b = false && ++n; b = true || ++n; int c = true ? 0 : ++n; put(n);";
    assert_eq!(results("", body), [0]);
    assert_eq!(results_with("", body, |options| options.version = 2018), [3]);
}

#[test]
fn the_variable_of_a_loop_outlives_it_before_2021() {
    let body = "int sum = 0; [unroll] for (int i = 0; i < 3; i++) sum += i; put(i); put(sum);";
    assert_eq!(results_with("", body, |options| options.version = 2018), [3, 3]);
}

#[test]
fn cases_fall_through_and_may_stand_in_blocks() {
    let declarations = "int f(int n) { int r = 0; switch (n) { case 1: r += 1; case 2: { r += 2; case 3: break; } default: r = 9; } return r; }";
    assert_eq!(results(declarations, "put(f(1)); put(f(2)); put(f(3)); put(f(4));"), [3, 2, 0, 9]);
}

#[test]
fn a_static_local_is_initialised_once() {
    assert_eq!(
        results(
            "int next(int start) { static int n = start; return n++; }",
            "put(next(5)); put(next(50));"
        ),
        [5, 6]
    );
}

#[test]
fn overloads_rank_conversions() {
    let declarations = "int f(float x) { return 1; } int f(half x) { return 2; } int f(min16float x) { return 3; } int f(uint x) { return 4; }
        int g(float2 x) { return 1; } int g(int3 x) { return 2; }";
    let body = "put(f(1.0)); put(f((half)1)); put(f((min16float)1)); put(f(1)); put(g(float2(1, 2))); put(g(float3(1, 2, 3)));";
    assert_eq!(results(declarations, body), [1, 2, 3, 4, 1, 2]);
}

#[test]
fn methods_see_their_object_and_hide_those_of_bases() {
    let declarations = "struct A { int n; void add(int k) { n += k; } int id() { return 1; } static int twice(int k) { return 2 * k; } };
        struct B : A { int m; int id() { return 2; } int own() { return id(); } int outside(); };
        int B::outside() { return n + m + A::id(); }";
    let body = "B all[2] = { 1, 2, 3, 4 }; all[1].add(10); put(all[1].n); put(all[1].own()); put(all[1].outside()); put(A::twice(4));";
    assert_eq!(results(declarations, body), [13, 2, 18, 8]);
}

#[test]
fn templates_are_deduced_and_specialized() {
    let declarations = "template <typename T, int N> int count_of(vector<T, N> v) { return N; }
        template <typename T> int kind(T x) { return 1; } template <> int kind<float>(float x) { return 2; }
        template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
        template <> struct Factorial<0> { static const int value = 1; };
        template <typename A, typename B = int> struct Same { static const bool value = false; };
        template <typename A> struct Same<A, A> { static const bool value = true; };
        template <typename T> struct Box { T item; T get(); }; template <typename T> T Box<T>::get() { return item; }";
    let body =
        "put(count_of(float3(0, 0, 0))); put(kind(1)); put(kind(1.0)); put(Factorial<5>::value); put(Same<int>::value);
        put(Same<float>::value); Box<Box<int>> box = { 7 }; put(box.get().get());";
    assert_eq!(results(declarations, body), [3, 1, 2, 120, 1, 0, 7]);
}

#[test]
fn operators_can_be_overloaded() {
    let declarations =
        "struct P { int n; P operator+(P o) { P r = { n + o.n }; return r; } bool operator<(P o) { return n < o.n; }
        int operator[](int i) { return n * i; } int operator()(int a, int b) { return n + a * b; } };";
    assert_eq!(
        results(
            declarations,
            "P a = { 2 }, b = { 3 }; put((a + b).n); put(a < b); put(b[4]); put(a(3, 5));"
        ),
        [5, 1, 12, 17]
    );
}

#[test]
fn bit_fields_wrap_and_extend_their_sign() {
    let body = "F f = { 9, -1, 2 }; put(f.a); put(f.b); f.b = 7; f.b++; put(f.b); put(f.a); put(f.c); put(sizeof(F));";
    assert_eq!(results("struct F { uint a : 3; int b : 4; uint c : 30; };", body), [1, -1, -8, 1, 2, 8]);
}

#[test]
fn a_cast_sees_the_word_that_holds_bit_fields() {
    let body = "F f = { 1, 2 }; put((uint)f); F g = (F)0x35; put(g.low); put(g.high);";
    assert_eq!(results("struct F { uint low : 4; uint high : 4; };", body), [0x21, 5, 3]);
}

#[test]
fn namespaces_and_enumerations_have_scopes() {
    let declarations = "namespace a { static const int n = 1; namespace b { int f() { return n + 1; } } } using namespace a::b;
        enum Plain { X = 3, Y }; enum class Scoped : uint { X = 8 }; int early() { int late(); return late(); } int late() { return 6; }";
    assert_eq!(
        results(declarations, "put(a::n); put(f()); put(Y); put((int)Scoped::X); put(early());"),
        [1, 2, 4, 8, 6]
    );
}

#[test]
fn bits_are_counted_and_packed_in_any_width() {
    let body = "uint64_t wide = 0x0000010000000100; put(countbits(wide)); put(firstbitlow(wide)); put(firstbithigh(wide));
        put(firstbithigh(-2)); put(firstbitlow(0u)); put(pack_clamp_u8(int4(-1, 300, 1, 0))); put(unpack_s8s32(0x80).x);
        put(dot4add_u8packed(0x0102, 0x0304, 1)); put(f16tof32(f32tof16(3.0))); put(AddUint64(uint2(~0u, 1), uint2(1, 1)).y);";
    assert_eq!(results("", body), [2, 8, 40, 0, -1, 0x01ff00, -128, 12, 3, 3]);
}

#[test]
fn glslang_compares_structs_and_splats_constructors() {
    let body = "S a = { 1, 2 }; S b = S(1, 3); put(a == a); put(a != b); put(int3(4).z); S rest = { 5 }; put(rest.y);";
    assert_eq!(
        results_with("struct S { int x; int y; };", body, |options| options.dialect = Dialect::Glslang),
        [1, 1, 4, 0]
    );
}

#[test]
fn a_template_is_defined_for_the_prototype_that_has_its_signature() {
    let declarations = "typedef int Count;
        template <typename T> int f(T a, int b);
        template <typename T> int f(T a, float b);
        template <typename T> int g(T a);
        template <typename T, int N> int h(T a[N]);
        template <typename T, int N> int h(vector<T, N> a);
        int pair[2];
        void early() { put(f(1, 1)); put(f(1, 1.0f)); put(g(1)); put(h(pair)); put(h(int3(0, 0, 0))); }
        template <typename U> int f(U a, float b) { return 2; }
        template <typename U> int f(U a, Count b) { return 1; }
        template <typename T> int g(vector<T, 2> a) { return 4; }
        template <typename T> int g(const T a) { return 3; }
        template <typename U, int M> int h(vector<U, M> a) { return 10 * M; }
        template <typename U, int M> int h(U a[M]) { return M; }";
    assert_eq!(results(declarations, "early(); put(g(int2(0, 0)));"), [1, 2, 3, 2, 30, 4]);
}

#[test]
fn a_specialization_outlives_the_definition_of_its_template() {
    let declarations = "template <typename T> int f(T a);
        template <> int f(int a) { return 1; }
        template <typename T> int f(T a) { return 2; }";
    assert_eq!(results(declarations, "put(f(0)); put(f(0.0f));"), [1, 2]);
}

#[test]
fn any_prototype_may_give_the_defaults() {
    let declarations = "int f(int a, int b); int f(int a, int b = 7); int f(int a, int b) { return a + b; }
        template <typename T> T g(T a, T b = 5); template <typename U> U g(U a, U b) { return a + b; }";
    assert_eq!(results(declarations, "put(f(1)); put(g(1));"), [8, 6]);
}
