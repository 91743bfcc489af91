"""Checks each flag in the help of dxc: it does what it does in DXC, or it changes nothing there either, or it is an error.

The flags that only name files belong to DXC's command, which is not at hand; `cargo test` has those.

usage: flags.py HACHURE
"""

import functools
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import behaviour
import dxil

PIXEL = """
#define LAYOUT "CBV(b1), CBV(b2), DescriptorTable(SRV(t2, numDescriptors = 2), UAV(u4)), StaticSampler(s3)"
struct Frame { float scale; float2 shift[2]; float tail; float3 up; float2x3 turn; };
cbuffer Unused : register(b0) { float4 nothing; };
ConstantBuffer<Frame> frame : register(b1);
Texture2D paints[2] : register(t2);
SamplerState how : register(s3);
RWByteAddressBuffer words : register(u4);
float4 main(float4 at : SV_Position, float2 uv : UV, float idle : IDLE) : SV_Target {
    if (uv.x > frame.up.x) words.Store(0, 1);
    return paints[1].Sample(how, uv + frame.shift[1]) * frame.scale * frame.turn[1].x + at.w;
}"""
LOOSE = "float gain; Texture2D paint; float4 main() : SV_Target { return paint.Load(0) * gain; }"
VERTEX = "float4 main(float4 at : POSITION, uint copy : SV_InstanceID) : SV_Position { return at + copy; }"
VERSION = "uint main() : SV_Target { return __HLSL_VERSION; }"
HALVES = "uint main() : SV_Target { return sizeof(half); }"
PASTED = "#define N 7\n#define JOIN(a, b) a##b\nstatic const uint xN = 1, x7 = 2; uint main() : SV_Target { return JOIN(x, N); }"
TRUNCATING = "float3 main(float4 color : COLOR) : SV_Target { return color; }"
UNFINISHED = "float main(float x : X) : SV_Target { if (x > 0) return x; else if (x <= 0) return 1; }"
RAW_MATRIX = "ByteAddressBuffer words; float2 main() : SV_Target { return words.Load<float2x2>(0)[0]; }"
STENCIL = "uint main() : SV_StencilRef { return 1; }"
NAN = "float main(float x : X, float y : Y) : SV_Target { return max(x, y); }"
LEGACY = "float4 main(float4 color : COLOR) : COLOR { return color; }"


@dataclass(frozen=True)
class Effect:
    """A flag that changes what DXC makes of a shader."""

    flags: str
    #: What to compare, as a pattern in the listing. `results` runs the code, and `verdict` only asks if it compiles.
    seen_in: str = "results"
    source: str = PIXEL
    #: Flags that both runs have.
    beside: str = ""


BINDINGS = r"OpDecorate %(\w+) ((?:Binding|DescriptorSet) \d+)"
OFFSETS = r"OpMemberDecorate %type_ConstantBuffer_Frame (\d \w+ ?\d*)"
DEBUG = r"OpLine|OpString \"/|Texture2D paints"
HINTS = r"dx.controlflow.hints\", i32 \d"
ENTRY_FLAGS = r"!\{i32 0, i64 (\d+)"

SPIRV = [
    Effect("-D scale=4", "verdict"),
    Effect("-E other", "verdict"),
    Effect("-HV 2018", source=VERSION),
    Effect("-enable-16bit-types", source=HALVES),
    Effect("-flegacy-macro-expansion", source=PASTED),
    Effect("-Zpr"),
    Effect("-O0", r"%Unused = OpVariable"),
    Effect("-Od", r"%Unused = OpVariable"),
    Effect("-WX", "verdict", TRUNCATING),
    Effect("-Werror", "verdict", TRUNCATING),
    Effect("-Werror=conversion", "verdict", TRUNCATING),
    Effect("-Wno-conversion", "verdict", TRUNCATING, "-WX"),
    Effect("-Wno-error=conversion", "verdict", TRUNCATING, "-WX"),
    Effect("-no-warnings", "verdict", TRUNCATING, "-WX"),
    Effect("-Wno-return-type", "verdict", UNFINISHED, "-WX"),
    Effect("-Zi", DEBUG),
    Effect("-Qembed_debug", "verdict"),
    Effect("-fspv-debug=file", DEBUG),
    Effect("-fspv-debug=source", DEBUG),
    Effect("-fspv-debug=line", DEBUG),
    Effect("-fspv-debug=vulkan-with-source", r"DebugLine|OpString \"float", NAN),
    Effect("-ffinite-math-only", r"[FN]Max", NAN),
    Effect("-auto-binding-space 3", BINDINGS, LOOSE),
    Effect("-fvk-b-shift 10 0 -fvk-t-shift 20 all -fvk-s-shift 30 0 -fvk-u-shift 40 all", BINDINGS),
    Effect("-fvk-auto-shift-bindings", BINDINGS, LOOSE, "-fvk-t-shift 20 all"),
    Effect("-fvk-bind-globals 5 2", BINDINGS, LOOSE),
    Effect("-fvk-bind-register t0 0 5 2", BINDINGS, RAW_MATRIX.replace("words;", "words : register(t0);")),
    Effect("-fvk-use-dx-layout", OFFSETS),
    Effect("-fvk-use-gl-layout", r"Offset \d+", "float a; float3 b; float3 main() : SV_Target { return a * b; }"),
    Effect("-fvk-use-scalar-layout", OFFSETS),
    Effect("-fvk-stage-io-order=alpha", r"%in_var_UV Location \d"),
    Effect("-fvk-use-dx-position-w"),
    Effect("-fvk-invert-y", source=VERTEX, beside="-T vs_6_6"),
    Effect("-fvk-support-nonzero-base-instance", "BuiltIn BaseInstance", VERTEX, "-T vs_6_6"),
    Effect("-fspv-target-env=vulkan1.2", r"Version: [\d.]+"),
    Effect("-fspv-entrypoint-name=paint", r"OpEntryPoint \w+ %\w+ (\S+)"),
    Effect("-fspv-extension=SPV_KHR_multiview", "verdict", STENCIL),
    Effect("-fspv-reflect", r"UserSemantic \"UV\""),
    Effect("-fspv-preserve-bindings", r"%Unused = OpVariable"),
    Effect("-fspv-flatten-resource-arrays", r"Binding \d+"),
    Effect("-fspv-use-legacy-buffer-matrix-order", source=RAW_MATRIX),
    Effect("-fspv-enable-maximal-reconvergence", "MaximallyReconvergesKHR"),
]

DXIL = [
    Effect("-HV 2018", source=VERSION),
    Effect("-enable-16bit-types", source=HALVES),
    Effect("-Zpr"),
    Effect("-Gec", "verdict", LEGACY),
    Effect("-Gis", "fmul (?:fast )?float"),
    Effect("-Gfp", HINTS),
    Effect("-Gfa", HINTS, beside="-all-resources-bound"),
    Effect("-all-resources-bound", ENTRY_FLAGS),
    Effect("-res-may-alias", ENTRY_FLAGS, beside="-T ps_6_7"),
    Effect("-Od", ENTRY_FLAGS),
    Effect("-denorm ftz", r"\"fp32-denorm-mode\"=\"\w+\""),
    Effect("-auto-binding-space 3", source=LOOSE),
    Effect("-rootsig-define LAYOUT"),
    Effect("-force-rootsig-ver rootsig_1_0", beside="-rootsig-define LAYOUT"),
    Effect("-Qstrip_rootsignature", beside="-rootsig-define LAYOUT"),
    Effect("-Zi -Qembed_debug", r"dx.source.\w+"),
    Effect("-Qstrip_reflect", r"; \w*(paints|frame) "),
    Effect("-fvk-t-shift 1 all", "verdict"),
]

#: In DXC too these leave the code as it is, for either target.
IDLE = """-Ges, -Vd, -Zsb, -Zpc, -Qstrip_debug, -Qsource_in_debug_module, -pack-prefix-stable, -encoding utf8, -HV 2021,
    -disable-payload-qualifiers, -fdiagnostics-show-option, -fno-diagnostics-show-option,
    -fspv-fix-func-call-arguments, -fvk-allow-rwstructuredbuffer-arrays, -fno-finite-math-only, -Wall"""
IDLE_IN_SPIRV = """-Gfa, -Gfp, -Zs, -all-resources-bound, -res-may-alias, -enable-lifetime-markers,
    -enable-payload-qualifiers, -rootsig-define LAYOUT, -force-rootsig-ver rootsig_1_0, -validator-version 1.8"""
IDLE_IN_DXIL = """-ffinite-math-only, -fvk-use-scalar-layout, -fvk-invert-y, -fvk-use-dx-position-w, -fspv-reflect,
    -fspv-preserve-bindings, -fspv-flatten-resource-arrays, -fspv-target-env=vulkan1.2, -fspv-entrypoint-name=paint,
    -fvk-stage-io-order=alpha, -fspv-enable-maximal-reconvergence, -validator-version 1.8"""

#: These ask for what hachure always does. With each, both outputs have what the pattern finds, or lack it.
ALWAYS = {
    "-spirv -O3 -fspv-preserve-interface": r"%in_var_IDLE = OpVariable",
    "-disable-lifetime-markers": "llvm.lifetime",
    "-denorm any": "ftz|preserve",
}

REFUSED = """-Zs, -Zss, -Fd a.pdb, -enable-payload-qualifiers, -enable-lifetime-markers, -exports a,
    -default-linkage external, -encoding wide, -fdiagnostics-format=msvc, -flegacy-resource-reservation, -H, -Vi, -Odump,
    -fnew-inlining-behavior, -ftime-report, -ftime-trace, -ignore-line-directives, -no-legacy-cbuf-layout, -verify,
    -fdisable-loc-tracking,
    -pack-optimized, -recompile, -validator-version 1.7, -Werror=comma, -dumpbin, -extractrootsignature, -getprivate a,
    -setprivate a, -setrootsignature a, -verifyrootsignature a, -link, -decl-global-cb, -extract-entry-uniforms,
    -global-extern-by-default, -keep-user-macro, -line-directive, -remove-unused-functions, -remove-unused-globals,
    -skip-fn-body, -skip-static, -unchanged, -spirv -fspv-print-all, -spirv -fspv-reduce-load-size, -spirv -denorm ftz,
    -spirv -Oconfig=--loop-unroll, -spirv -Fre a, -spirv -Frs a, -spirv -Fsh a,
    -Fc a -Cc, -Fc a -Lx, -Fc a -Ni, -Fc a -No"""


def listed(text: str) -> list[str]:
    return [flags.strip() for flags in text.split(",")]


class Compilers:
    def __init__(self, hachure: str, folder: Path) -> None:
        self.hachure, self.folder = hachure, folder
        self.theirs = functools.cache(self._theirs)

    def _source(self, text: str) -> Path:
        path = self.folder / "a.hlsl"
        path.write_text(text)
        return path

    def _theirs(self, source: str, flags: str) -> bytes | None:
        try:
            return dxil.compile_hlsl(self._source(source), "ps_6_6", "main", flags.split())
        except dxil.ShaderError:
            return None

    def run(self, source: str, flags: str) -> subprocess.CompletedProcess[str]:
        command = [self.hachure, "dxc", "-T", "ps_6_6", str(self._source(source)), "-Fo", "out", *flags.split()]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def ours(self, source: str, flags: str) -> bytes | None:
        return None if self.run(source, flags).returncode else (self.folder / "out").read_bytes()


def is_dxil(code: bytes) -> bool:
    return code.startswith(b"DXBC")


def matches(pattern: str, code: bytes) -> set[str]:
    if is_dxil(code):
        return set(re.findall(pattern, dxil.disassemble(code)))
    listing = dxil.toolchain.run("spirv-dis", [dxil.toolchain.find("bin/spirv-dis"), "-"], code)
    return set(re.findall(pattern, listing.decode()))


def agree(seen_in: str, theirs: bytes | None, ours: bytes | None) -> bool:
    if theirs is None or ours is None or seen_in == "verdict":
        return (theirs is None) == (ours is None)
    if seen_in != "results":
        return matches(seen_in, theirs) == matches(seen_in, ours)
    return (dxil.compare(theirs, ours).kind if is_dxil(theirs) else behaviour.compare(theirs, ours).kind) == "same"


def faults(compilers: Compilers) -> Iterator[str]:
    for target, effects, idle in (("-spirv", SPIRV, IDLE_IN_SPIRV), ("", DXIL, IDLE_IN_DXIL)):
        for effect in effects:
            without = f"{target} {effect.beside}"
            flags = f"{without} {effect.flags}"
            theirs = compilers.theirs(effect.source, flags)
            if not agree(effect.seen_in, theirs, compilers.ours(effect.source, flags)):
                yield f"{flags} does not do what it does in DXC"
            elif agree(effect.seen_in, theirs, compilers.ours(effect.source, without)):
                yield f"the shader for {flags} does not show what it does"
        for flags in listed(IDLE) + listed(idle):
            for name, compile_with in (("DXC", compilers.theirs), ("hachure", compilers.ours)):
                plain, flagged = compile_with(PIXEL, target), compile_with(PIXEL, f"{target} {flags}")
                if not plain or not flagged or code_of(plain) != code_of(flagged):
                    yield f"{target} {flags} changes the output of {name}"
    for flags, pattern in ALWAYS.items():
        if not agree(pattern, compilers.theirs(PIXEL, flags), compilers.ours(PIXEL, flags)):
            yield f"{flags} does not do what it does in DXC"
    for flags in listed(REFUSED):
        if "not supported" not in compilers.run(PIXEL, flags).stderr:
            yield f"{flags} is not refused"


def code_of(output: bytes) -> bytes:
    """DXC's reflection records some flags."""
    return dxil.parts(output)["DXIL"] if is_dxil(output) else output


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        found = list(faults(Compilers(sys.argv[1], Path(folder))))
    print("\n".join(found) or "The flags of dxc do what they do in DXC, or are refused.")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
