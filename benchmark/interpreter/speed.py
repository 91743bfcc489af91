"""The processor time that `hachure run` and lavapipe take to draw examples/spheres.frag at 512 by 512.

Each has one thread. Lavapipe's time leaves out its start and its compilation; hachure's is that of the whole process.
"""

import json
import os
import resource
import struct
import subprocess
import tempfile
from pathlib import Path

from behaviour import environment, formats, wire
from behaviour.memory import Texels
from behaviour.resources import Descriptor
from behaviour.runner import Runner
from behaviour.scene import PUSH_SIZE
from behaviour.spv import Model
from behaviour.toolchain import glslang
from corpus import hachure

SIDE, RUNS, SECONDS = 512, 7, 60
SHADER = Path("examples/spheres.frag")
TRIANGLE = b"""#version 450
layout(location = 0) out vec2 uv;
void main() { uv = vec2(gl_VertexIndex & 2, gl_VertexIndex << 1 & 2); gl_Position = vec4(2.0 * uv - 1.0, 0.5, 1.0); }"""


class Optimising(Runner):
    """Lavapipe at full speed: `behaviour` itself turns its optimiser off."""

    def _start(self) -> None:
        variables = {"VK_DRIVER_FILES": str(environment.driver_manifest()), "LP_NUM_THREADS": "0"}
        self._process = subprocess.Popen(
            [environment.runner_program()], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables, bufsize=0
        )
        self._reply()

    def seconds(self) -> float:
        assert self._process
        threads = Path(f"/proc/{self._process.pid}/task").glob("*/stat")
        ticks = sum(int(field) for it in threads for field in it.read_text().rpartition(")")[2].split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")


def lavapipe() -> tuple[float, list[float]]:
    """The time for a frame, less that of a frame with no triangle, and the picture."""
    runner, colour = Optimising(0), formats.FOUR_WORDS["float"]
    shaders = [glslang(TRIANGLE, "vert"), glslang(SHADER.read_bytes(), "frag")]
    runner.build(
        wire.pipeline(Model.Fragment, [(Descriptor.UNIFORM_BUFFER, 1)], shaders, [], [colour.vulkan], SIDE), SECONDS
    )
    objects = [wire.buffer(struct.pack("<4f", 1, 0, 0, 0), wire.USAGE[Descriptor.UNIFORM_BUFFER], False)]
    for kind, usage in ((colour, wire.COLOUR_USAGE), (formats.DEPTH, wire.DEPTH_USAGE)):
        objects.append(wire.image(bytes(SIDE * SIDE * kind.size), usage, True, wire.VIEW_2D, Texels(kind, SIDE, SIDE)))

    def draw(vertices: int, times: int) -> tuple[float, bytes]:
        start, request = runner.seconds(), wire.run(0, (vertices, 1, 1), bytes(PUSH_SIZE), objects, [0, 0, 1, 2])
        for _ in range(times):
            frames = runner.ask(request, SECONDS)
        return (runner.seconds() - start) / times, frames[0]

    _, picture = draw(3, 1)
    return draw(3, 3 * RUNS)[0] - draw(0, 3 * RUNS)[0], list(memoryview(picture).cast("f"))


def interpreter(folder: str) -> float:
    def seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = seconds()
    for _ in range(RUNS):
        hachure(
            "run", SHADER, "--size", f"{SIDE}x{SIDE}", "--jobs", "1", "-o", Path(folder, "out.png")
        ).check_returncode()
    return (seconds() - start) / RUNS


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours = interpreter(folder)
    theirs, expected = lavapipe()
    rows = json.loads(hachure("run", SHADER, "--size", f"{SIDE}x{SIDE}", "--print", "color").stdout)
    found = [channel for row in rows for pixel in row for channel in pixel]
    apart = sum(abs(a - b) > 1 / 255 for a, b in zip(expected, found, strict=True))
    print(f"hachure {ours * 1000:.0f} ms, lavapipe {theirs * 1000:.0f} ms: {ours / theirs:.1f} times")
    print(f"{apart} of {len(found)} channels are more than 1/255 apart")


main()
