"""Fills DIRECTORY/corpus/TARGET from the corpus's small shaders, and writes DIRECTORY/TARGET.dict from their words.

usage: seed.py CORPUS DIRECTORY
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

LONGEST = 6000
TRACKS = {
    "preprocessor": ["hlsl-language", "glsl", "refuse-glsl"],
    "hlsl": ["hlsl-language", "hlsl-vulkan", "hlsl-glslang"],
    "glsl": ["glsl", "glsl-extensions"],
    "wgsl": ["wgsl"],
    "spirv": ["optimise"],
    "spvasm": ["assemble"],
    "manifest": [],
    "root_signature": [],
    "analysis": ["hlsl-language", "glsl", "wgsl"],
    "pipeline": ["hlsl-glslang", "glsl", "wgsl"],
    "warm": ["hlsl-language", "glsl"],
    "libdxc": ["dxil-language", "dxil-stages", "hlsl-vulkan"],
    "libshaderc": ["hlsl-glslang", "glsl"],
    "libspvc": ["optimise"],
}
BINARY = ["spirv", "libspvc"]
ROOT_SIGNATURES = [
    b"RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS), CBV(b0, space = 1)",
    b"RootConstants(num32BitConstants = 4, b1), SRV(t0, visibility = SHADER_VISIBILITY_PIXEL), UAV(u0)",
    b"DescriptorTable(SRV(t1, numDescriptors = unbounded, offset = 2, flags = DESCRIPTORS_VOLATILE))",
    b"DescriptorTable(Sampler(s0)), SRV(t0, flags = DATA_STATIC)",
    b"StaticSampler(s1, filter = FILTER_ANISOTROPIC, addressU = TEXTURE_ADDRESS_CLAMP, mipLODBias = -0.5f)",
]
# Arguments of a case's command, and the words for them on a seed's first line.
FLAGS = {"-enable-16bit-types": "16bit", "2018": "2018", "glslang": "glslang", "--amb": "auto", "--aml": "auto"}
EXTREMES = ["0", "-1", "65536", "2147483647", "4294967295u", "1e38", "[0]", "[]", "[1000000]"]
DIRECTIVES = [
    '#include "self"', '#include "tail"', "#define ", "#undef ", "#if ", "#elif ", "#else", "#endif", "#line ",
    "#pragma once", "#pragma push_macro", "##", "__VA_ARGS__", "__VA_OPT__(", "_Pragma(", "defined", "__has_include(",
]


def seeds(corpus: Path, target: str) -> Iterator[bytes]:
    if target == "manifest":
        manual = (Path(__file__).parent.parent / "docs/build.md").read_bytes()
        yield from re.findall(rb"```toml\n(.*?)```", manual, re.DOTALL)
    if target == "root_signature":
        yield from ROOT_SIGNATURES
    for track in TRACKS[target]:
        for line in (corpus / f"{track}.jsonl").read_text().splitlines():
            case = json.loads(line)
            path = corpus / case["reference" if target in BINARY else "name"]
            if not path.is_file():
                continue
            if target in BINARY:
                yield path.read_bytes()
            elif target == "spvasm":
                yield re.sub(rb"(?m)^ +|^;.*\n", b"", path.read_bytes())
            elif target == "libdxc":
                arguments = [word for word in case["command"][1:] if word not in (case["name"], "-Fo", "{out}")]
                yield f"//{' '.join(arguments)}\n".encode() + re.sub(rb"\s*//.*", b"", path.read_bytes())
            else:
                flags = [FLAGS[word] for word in case["command"] if word in FLAGS]
                flags += [track] if track in ("glsl", "wgsl") else []
                flags += ["library" for word in case["command"] if word.startswith("lib_6")]
                first_line = " ".join([case.get("stage") or "", case.get("entry") or "", *flags])
                yield f"//{first_line}\n".encode() + re.sub(rb"\s*//.*", b"", path.read_bytes())


def paired(sources: list[bytes]) -> list[bytes]:
    """The sources, and each vertex shader before a fragment shader."""
    vertex, fragment = ([source for source in sources if source.startswith(stage)] for stage in (b"//vert", b"//frag"))
    return sources + [b"\n====\n".join(pair) for pair in zip(vertex, fragment, strict=False)]


def main(corpus: Path, directory: Path) -> None:
    for target in TRACKS:
        folder = directory / "corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        words: Counter[bytes] = Counter()
        sources = list(seeds(corpus, target))
        for number, seed in enumerate(paired(sources) if target == "pipeline" else sources):
            words.update(set(re.findall(rb"[A-Za-z_]\w{1,40}", seed)))
            if len(seed) <= LONGEST and (target != "preprocessor" or b"#define" in seed):
                (folder / f"seed-{number}").write_bytes(seed)
        entries = [word.decode() for word, _ in words.most_common(1500)] + EXTREMES
        entries = DIRECTIVES + (entries[:40] if target == "preprocessor" else entries)
        (directory / f"{target}.dict").write_text("".join(json.dumps(entry) + "\n" for entry in entries))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
