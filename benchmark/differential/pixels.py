"""The functions that need textures, buffers or a pixel's neighbours. Each is called in a pixel shader of its own."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import behaviour
import dxil
from compilers import Refusal, command

HLSL = """\
{declaration}; SamplerState s; SamplerComparisonState c;
float4 main(float4 p : P, float4 q : Q) : SV_Target {{
    int4 i = int4(p * 4) & 1; uint4 n = 0;
    {statements};
    return (float4)({expression}) + n;
}}
"""

GLSL = """\
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) {declaration};
layout(location = 0) in vec4 p; layout(location = 1) in vec4 q; layout(location = 0) out vec4 o;
void main() {{
    ivec4 i = ivec4(p * 4) & 1;
    {statements};
    o = vec4({expression});
}}
"""

#: A declaration, and code whose last part is an expression of one lane or four.
Case = tuple[str, str]

#: The suffix of a texture's name in both languages, its dimensions, and whether it has layers.
SHAPES = [
    ("1D", 1, 0),
    ("1DArray", 1, 1),
    ("2D", 2, 0),
    ("2DArray", 2, 1),
    ("3D", 3, 0),
    ("Cube", 3, 0),
    ("CubeArray", 3, 1),
]


def lanes(vector: str, count: int) -> str:
    return f"{vector}.{'xyzw'[:count]}"


def hlsl_textures() -> Iterator[Case]:
    for shape, dimensions, layers in SHAPES:
        at, slope = lanes("p", dimensions + layers), lanes("q", dimensions)
        is_cube = "Cube" in shape
        offsets = [""] if is_cube else ["", f", int{dimensions}({', '.join(['1', '-2', '3'][:dimensions])})"]
        sampled = [f"Sample(s, {at}", f"SampleLevel(s, {at}, q.w", f"SampleBias(s, {at}, q.w"]
        sampled.append(f"SampleGrad(s, {at}, {slope}, {slope} * 2")
        if shape != "3D":
            sampled += [
                f"SampleCmp(c, {at}, q.x",
                f"SampleCmpLevelZero(c, {at}, q.x",
                f"SampleCmpLevel(c, {at}, q.x, q.y",
            ]
        if dimensions == 2 or is_cube:
            sampled += [f"Gather{channel}(s, {at}" for channel in ("", "Red", "Green", "Blue", "Alpha")]
            sampled += [f"GatherCmp{channel}(c, {at}, q.x" for channel in ("", "Red")]
        calls = [f"t.{start}{offset})" for start, offset in itertools.product(sampled, offsets)]
        calls += [f"t.CalculateLevelOfDetail{kind}(s, {lanes('p', dimensions)})" for kind in ("", "Unclamped")]
        sizes = [f"n.{lane}" for lane in "xyz"[: dimensions + layers - is_cube]]
        calls += [f"t.GetDimensions({', '.join(sizes)}); 0", f"t.GetDimensions(i.x, {', '.join(sizes)}, n.w); 0"]
        if dimensions == 2:
            calls.append(f"t.GatherGreen(s, {at}, int2(0, 1), int2(1, 0), i.xy, int2(-1, 2))")
        if not is_cube:
            texel = lanes("i", dimensions + layers)
            calls += [f"t.Load({lanes('i', dimensions + layers + 1)})", f"t[{texel}]", f"t.mips[i.w][{texel}]"]
            yield f"RWTexture{shape}<float4> t", f"t.GetDimensions({', '.join(sizes)}); t.Load({texel})"
        for call in calls:
            yield f"Texture{shape}<float4> t", call


def hlsl_cases() -> Iterator[Case]:
    yield from hlsl_textures()
    for code in ["t.Load(i.xy, i.z)", "t.GetDimensions(n.x, n.y, n.z); 0", "t.GetSamplePosition(i.x).xyxy"]:
        yield "Texture2DMS<float4> t", code
    yield "Buffer<float4> t", "t.GetDimensions(n.x); t.Load(i.x)"
    yield "StructuredBuffer<float3> t", "t.GetDimensions(n.x, n.y); t.Load(i.x).xyzz"
    yield "ByteAddressBuffer t", "t.GetDimensions(n.x); t.Load4(i.x * 4) & 255"
    yield "RWStructuredBuffer<uint> t", "t.IncrementCounter(); t.IncrementCounter(); t.DecrementCounter(); p"
    names = ["fwidth", *[name + kind for name in ("ddx", "ddy") for kind in ("", "_fine", "_coarse")]]
    others = ["clip(p.xy); q", "IsHelperLane()", "EvaluateAttributeCentroid(p)", "EvaluateAttributeAtSample(p, 0)"]
    for code in [*[f"{name}(p * q)" for name in names], *others, "EvaluateAttributeSnapped(p, int2(3, -5))"]:
        yield "float unused", code


def glsl_textures() -> Iterator[Case]:
    for shape, dimensions, layers in SHAPES:
        count, slope, is_cube = dimensions + layers, lanes("q", dimensions), "Cube" in shape
        offset = ["1", "ivec2(1, -2)", "ivec3(1, -2, 3)"][dimensions - 1]
        levels = [("", ""), ("Lod", ", q.w"), ("Grad", f", {slope}, {slope} * 2")]
        forms = [("", lanes("p", count))] + ([] if is_cube or layers else [("Proj", "p")])
        shifts = [("", "")] + ([] if is_cube else [("Offset", f", {offset}")])
        calls = [
            f"texture{form}{level}{shift}(t, {at}{by}{moved})"
            for (form, at), (level, by), (shift, moved) in itertools.product(forms, levels, shifts)
        ]
        calls += [f"texture(t, {lanes('p', count)}, q.w)", f"textureQueryLod(t, {lanes('p', dimensions)}).xyxy"]
        calls += ["textureQueryLevels(t)", f"textureSize(t, i.x).{'xyz'[count - is_cube - 1]}"]
        if dimensions == 2 or is_cube:
            calls.append(f"textureGather(t, {lanes('p', count)}, 2)")
            yield f"uniform sampler{shape}Shadow t", f"textureGather(t, {lanes('p', count)}, q.x)"
        if dimensions == 2:
            calls.append(f"textureGatherOffset(t, {lanes('p', count)}, i.xy, 1)")
            calls.append(
                f"textureGatherOffsets(t, {lanes('p', count)}, ivec2[](ivec2(1), ivec2(0, 2), ivec2(-1), ivec2(3, 0)))"
            )
        if not is_cube:
            calls += [
                f"texelFetch(t, {lanes('i', count)}, i.w)",
                f"texelFetchOffset(t, {lanes('i', count)}, 0, abs({offset}) & 1)",
            ]
            yield f"layout(rgba32f) uniform image{shape} t", f"imageLoad(t, {lanes('i', count)}) + imageSize(t).x"
        if shape != "3D":
            reference = ", q.x" if count == 4 else ""
            yield f"uniform sampler{shape}Shadow t", f"texture(t, {lanes('p', max(count + 1, 3))}{reference})"
        for call in calls:
            yield f"uniform sampler{shape} t", call


def glsl_cases() -> Iterator[Case]:
    yield from glsl_textures()
    yield "uniform sampler2DMS t", "texelFetch(t, i.xy, i.z) + textureSamples(t)"
    yield "uniform samplerBuffer t", "texelFetch(t, i.x) + textureSize(t)"
    yield "uniform sampler2DShadow t", "textureProj(t, p)"
    names = [name + kind for name in ("dFdx", "dFdy", "fwidth") for kind in ("", "Fine", "Coarse")]
    others = ["interpolateAtCentroid(p)", "interpolateAtSample(p, 0)", "interpolateAtOffset(p, q.xy / 8)"]
    for code in [*[f"{name}(p * q)" for name in names], *others, "helperInvocationEXT()"]:
        yield "uniform sampler2D t", code


CASES = {"hlsl": hlsl_cases, "glsl": glsl_cases}


def compile_with_peer(source: Path) -> bytes:
    if source.suffix == ".hlsl":
        return dxil.compile_hlsl(source, "ps_6_7", "main", ["-spirv", "-no-warnings"])
    return command("glslang", "-V", "-S", "frag", source, "-o", output=source.with_suffix(".peer"))


def judge(program: str, language: str, case: Case) -> tuple[str, str]:
    """A verdict, and what led to it."""
    statements, _, expression = case[1].rpartition(";")
    frame = HLSL if language == "hlsl" else GLSL
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, f"case.{language}")
        source.write_text(frame.format(declaration=case[0], statements=statements, expression=expression))
        try:
            reference = compile_with_peer(source)
        except (Refusal, dxil.ShaderError) as refusal:
            return "refused by the peer", " ".join(str(refusal).split())[:200]
        try:
            ours = command(program, source, "--stage", "frag", "-o", output=source.with_suffix(".spv"))
        except Refusal as refusal:
            return "refused by hachure alone", str(refusal)
    verdict = behaviour.compare(reference, ours)
    return "differs" if verdict.kind == "differ" else verdict.kind, verdict.detail
