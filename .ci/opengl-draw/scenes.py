"""Compiles each scene of scenes.hlsl to every dialect that can express it, runs it, and checks the result."""

import math
import re
import struct
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from driver import COMPUTE, FRAGMENT, LINEAR, NEAREST, SIZE, STORAGE_BUFFER, UNIFORM_BUFFER, VERTEX, Context

LEGACY = ["120", "es100"]
MODERN = ["140", "330", "410", "450", "es300", "es310", "es320"]
MATERIAL = struct.pack("<20f", 0.5, 9, 9, 0.8, 0.2, 0.6, 9, 9, 9, 9, 9, 9, 0.25, 9, 9, 9, 0.75, 9, 9, 9)


def translate(entry: str, stage: str, version: str, *flags: str) -> str:
    command = [
        sys.argv[1],
        str(Path(__file__).with_suffix(".hlsl")),
        "--entry",
        entry,
        "--stage",
        stage,
        "--to",
        f"glsl:{version}",
    ]
    return subprocess.run([*command, "--strip-unused", "--no-notes", *flags], stdout=subprocess.PIPE, text=True, check=True).stdout


def link(gl: Context, entry: str, version: str, *flags: str) -> tuple[str, str]:
    """Gives the name of the vertex attribute, and the fragment shader."""
    vertex, fragment = translate("cover", "vert", version, *flags), translate(entry, "frag", version, *flags)
    gl.use({VERTEX: vertex, FRAGMENT: fragment})
    return re.findall(r"(?:in|attribute) vec2 (\w+);", vertex)[0], fragment


def check(rows: list[list[tuple[int, ...]]], expected: Callable[[int, int], Sequence[float]]) -> None:
    for y, row in enumerate(rows):
        for x, pixel in enumerate(row):
            wanted = [round(255 * channel) for channel in expected(x, y)]
            if any(abs(got - channel) > 1 for got, channel in zip(pixel, wanted)):
                raise RuntimeError(f"pixel ({x}, {y}) is {pixel}, not {wanted}")


def varyings(gl: Context, version: str) -> None:
    check(gl.draw(link(gl, "varyings", version)[0]), lambda x, y: ((x + 0.5) / SIZE, (y + 0.5) / SIZE, 0.4, 0.625))


def conventions(gl: Context, version: str) -> None:
    corner, _ = link(gl, "varyings", version, "--flip-y", "--clip-depth", "negative-one-to-one")
    check(gl.draw(corner), lambda x, y: ((x + 0.5) / SIZE, 1 - (y + 0.5) / SIZE, 0.4, 0.25))


def samplers(gl: Context, version: str) -> None:
    corner, _ = link(gl, "samplers", version)
    ramp = bytes([0, 0, 0, 0, 255, 0, 0, 0])
    gl.texture(0, 2, 1, ramp, NEAREST)
    gl.texture(1, 2, 1, ramp, LINEAR)
    gl.texture(2, 2, 1, struct.pack("<2H", 0x4000, 0xC000), depth=True)
    for unit, name in enumerate(["palette_blocky", "palette_smooth", "depths_compare"]):
        gl.Uniform1i(gl.uniform(name), unit)
    check(gl.draw(corner), lambda x, y: (x // 2, [0, 0.25, 0.75, 1][x], x // 2, 1))


def material(x: int, y: int) -> tuple[float, ...]:
    return 0.4, 0.2, 0.6, [0.25, 0.75][x // 2]


def uniform_block(gl: Context, version: str) -> None:
    corner, _ = link(gl, "constants", version)
    gl.buffer(UNIFORM_BUFFER, MATERIAL, slot=0)
    check(gl.draw(corner), material)


def flattened_block(gl: Context, version: str) -> None:
    corner, fragment = link(gl, "constants", version, "--flatten-uniform-buffers")
    gl.Uniform4fv(gl.uniform(re.findall(r"uniform vec4 (\w+)\[5\];", fragment)[0]), 5, MATERIAL)
    check(gl.draw(corner), material)


def arithmetic(gl: Context, version: str) -> None:
    columns = [(0.4, 0, 0, 0.6), (0.2, 0.5, 0.25, 0.45), (1, 0.5, 0.5, 0.3), (0, 0, 0, 0)]
    check(gl.draw(link(gl, "arithmetic", version)[0]), lambda x, y: columns[x])


def functions(gl: Context, version: str) -> None:
    centres = [(x + 0.5) / SIZE for x in range(SIZE)]
    columns = [(math.tanh(4 * x), math.exp(-x), x / 2 + 0.125, 0.25) for x in centres]
    check(gl.draw(link(gl, "functions", version)[0]), lambda x, y: columns[x])


def bits(gl: Context, version: str) -> None:
    check(
        gl.draw(link(gl, "bits", version)[0]),
        lambda x, y: [count / 255 for count in (5 + 7 * x, 3 + 7 * x, 6 + 7 * x, 104)],
    )


def buffers(gl: Context, version: str) -> None:
    gl.use({COMPUTE: translate("buffers", "comp", version)})
    gl.buffer(STORAGE_BUFFER, struct.pack("<12i", *range(1, 13)), slot=0)
    gl.DispatchCompute(1, 1, 1)
    if (words := gl.words(STORAGE_BUFFER, 12)) != [17, 4, 2, 3, 58, 8, 6, 7, 9, 10, 11, 12]:
        raise RuntimeError(f"the buffer holds {words}")


SCENES = {
    varyings: LEGACY + MODERN,
    conventions: LEGACY + MODERN,
    samplers: ["120", *MODERN],
    uniform_block: MODERN,
    flattened_block: LEGACY + MODERN,
    arithmetic: LEGACY + MODERN,
    functions: LEGACY + MODERN,
    bits: MODERN,
    buffers: ["430", "450", "es310", "es320"],
}

failures = 0
for scene, versions in SCENES.items():
    for version in versions:
        context = Context(es=version.startswith("es"))
        try:
            scene(context, version)
            context.close()
        except (RuntimeError, subprocess.CalledProcessError) as error:
            failures += 1
            print(f"FAILED {scene.__name__} in {version}: {error}")
print(f"{sum(map(len, SCENES.values())) - failures} scenes passed, {failures} failed")
sys.exit(1 if failures else 0)
