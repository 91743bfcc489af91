"""Draws pipelines on Mesa, pruned and not, as a host that knows only pipeline.json. All paint the same picture."""

import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from driver import SIZE, STAGES, UNIFORM_BUFFER, Context
from judge import EXTENSIONS, find_pipelines

MODERN = ["330", "450", "es300", "es320"]
VERSIONS = {
    "mesh": MODERN,
    "legacy": ["120", "es100", *MODERN],
    "lit": MODERN,
    "sky": MODERN,
    "copies": ["330", "450", "es320"],
    "terrain": ["450", "es320"],
}
#: The values of members, by their names. The mesh has a `lift` of four lanes and another of one.
MEMBERS: dict[str, list[float]] = {"scale": [1, 1, 1, 1], "glow": [0.5], "fade": [0.5], "dim": [0.5], "shift": [0, 0, 0, 0]}
LIFTS: dict[str, list[float]] = {"vec4": [1, 9, 9, 9], "float": [0]}
TEXELS = {"heights": bytes([255, 0, 0, 0]), "paint": bytes([0, 204, 0, 0])}


def value_of(member: Any) -> list[float]:
    return LIFTS[member["type"]] if member["name"] == "lift" else MEMBERS[member["name"]]


def bind(gl: Context, resource: Any, types: Any) -> None:
    """What optimising has made inactive is passed over, as a host would."""
    name = resource["name"]
    if resource["kind"] == "texture":
        gl.texture(resource["slot"]["index"], 1, 1, TEXELS[resource["source_name"]])
        gl.Uniform1i(gl.GetUniformLocation(gl.program, name.encode()), resource["slot"]["index"])
        return
    data = bytearray(resource["size"])
    for member in types[resource["type"]]["members"]:
        values = value_of(member)
        packed = struct.pack(f"<{len(values)}f", *values)
        data[member["offset"] : member["offset"] + len(packed)] = packed
        if resource["kind"] == "uniform":
            getattr(gl, f"Uniform{len(values)}fv")(gl.uniform(f"{name}.{member['name']}"), 1, packed)
    if resource["kind"] == "uniform_buffer":
        gl.buffer(UNIFORM_BUFFER, bytes(data), resource["slot"]["index"])
        block = gl.GetUniformBlockIndex(gl.program, name.encode())
        if block >= 0:
            gl.UniformBlockBinding(gl.program, block, resource["slot"]["index"])


def draw(paths: list[Path], version: str, flags: list[str]) -> list[list[tuple[int, ...]]]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.argv[1], "pipeline", *paths, "--to", f"glsl:{version}", "-o", folder, *flags], check=True)
        description = json.loads(Path(folder, "pipeline.json").read_text())
        sources = {STAGES[EXTENSIONS[it["stage"]]]: Path(folder, it["file"]).read_text() for it in description["stages"]}
    if "--prune" in flags and any("spare" in source or "NORMAL" in source for source in sources.values()):
        raise RuntimeError("an output that nothing reads is left")
    gl = Context(es=version.startswith("es"))
    gl.use(sources)
    for resource in description["resources"]:
        bind(gl, resource, description["types"])
    rows = gl.draw(description["vertex_attributes"][0]["name"], patches=STAGES["tese"] in sources)
    gl.close()
    return rows


def check(paths: list[Path], version: str) -> None:
    rows = draw(paths, version, [])
    for y, row in enumerate(rows):
        for x, pixel in enumerate(row):
            wanted = [round(255 * channel) for channel in ((x + 0.5) / SIZE, (y + 0.5) / SIZE, 0.4, 0.25)]
            if any(abs(got - channel) > 1 for got, channel in zip(pixel, wanted)):
                raise RuntimeError(f"pixel ({x}, {y}) is {pixel}, not {wanted}")
    for flags in (["--prune"], ["--prune", "-O"]):
        if draw(paths, version, flags) != rows:
            raise RuntimeError(f"{' '.join(flags)} changes the picture")


def main() -> int:
    pipelines = find_pipelines(Path(__file__).with_name("shaders"))
    failures = 0
    for name, versions in VERSIONS.items():
        for version in versions:
            try:
                check(pipelines[name], version)
            except (RuntimeError, subprocess.CalledProcessError) as error:
                failures += 1
                print(f"FAILED {name} in {version}: {error}")
    print(f"{sum(map(len, VERSIONS.values())) - failures} pipelines drawn alike, {failures} not")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
