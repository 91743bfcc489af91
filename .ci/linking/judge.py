"""Compiles each pipeline in a folder for several platforms, and asks each platform whether the stages fit.

Files that differ only in their stage's extension are one pipeline, and so is each .hlsl or .wgsl file. A line such as
`// not for: wgsl` in one of them names targets that cannot express it.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any

import dxil
from driver import STAGES, Context
from tint.install import dawn_module

EXTENSIONS = {"vertex": "vert", "tesscontrol": "tesc", "tesseval": "tese", "geometry": "geom", "fragment": "frag"}
PROFILES = {"vertex": "vs", "tesscontrol": "hs", "tesseval": "ds", "geometry": "gs", "fragment": "ps"}
TARGETS = ["glsl:es300", "glsl:330", "glsl:450", "wgsl", "hlsl:6.4", "dxil:6.4"]
#: What the hardware gives a stage, whatever the stage before it writes.
GENERATED = ("SV_ISFRONTFACE", "SV_PRIMITIVEID", "SV_SAMPLEINDEX", "SV_POSITION", "SV_SHADINGRATE")


def find_pipelines(folder: Path) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        if path.suffix[1:] in (*EXTENSIONS.values(), "hlsl", "wgsl"):
            groups[str(path.relative_to(folder).with_suffix(""))].append(path)

    def is_whole(paths: list[Path]) -> bool:
        suffixes = {path.suffix for path in paths}
        return suffixes >= {".vert", ".frag"} or bool(suffixes & {".hlsl", ".wgsl"})

    return {name: paths for name, paths in groups.items() if is_whole(paths)}


def description_of(folder: Path) -> Any:
    return json.loads((folder / "pipeline.json").read_text())


def link_on_mesa(folder: Path, gl: Context) -> str | None:
    """The program must link, and have no active block that the description lacks."""
    description = description_of(folder)
    sources = {STAGES[EXTENSIONS[it["stage"]]]: (folder / it["file"]).read_text() for it in description["stages"]}
    try:
        gl.use(sources)
    except RuntimeError as error:
        return str(error)
    unlisted = set(gl.uniform_blocks()) - {resource["name"] for resource in description["resources"]}
    return f"the description lacks the blocks {unlisted}" if unlisted else None


def container_of(folder: Path, stage: Any) -> bytes:
    path: Path = folder / stage["file"]
    if path.suffix == ".hlsl":
        return dxil.compile_hlsl(str(path), f"{PROFILES[stage['stage']]}_6_4", stage["entry_point"], [])
    if problem := dxil.validate(path.read_bytes()):
        raise dxil.ShaderError(problem)
    return path.read_bytes()


def compare_signatures(folder: Path) -> str | None:
    """Each input must be in the register of its output, and no two resources in one register."""
    try:
        stages = [dxil.interface(container_of(folder, stage)) for stage in description_of(folder)["stages"]]
    except dxil.ShaderError as error:
        return str(error)

    def place(element: dxil.Element) -> tuple[object, ...]:
        return element.semantic, element.indices, element.type, element.columns, element.row, element.column

    for producer, consumer in pairwise(stages):
        written = {place(element) for element in producer.outputs}
        semantics = {element.semantic for element in producer.outputs}
        for element in consumer.inputs:
            is_generated = element.row < 0 or element.semantic in GENERATED and element.semantic not in semantics
            if place(element) not in written and not is_generated:
                return f"{element} is not among {producer.outputs}"
        if producer.stage == "hs" and set(map(place, producer.patch)) != set(map(place, consumer.patch)):
            return f"the patch has {producer.patch}, and then {consumer.patch}"
    kinds: dict[str, str] = {}
    for resource in (resource for stage in stages for resource in stage.resources):
        if kinds.setdefault(resource.place, resource.kind) != resource.kind:
            return f"two resources have {resource.place}"
    return None


def create_on_dawn(folders: list[Path], scratch: Path) -> list[str | None]:
    reply = scratch / "reply.json"
    script = Path(__file__).with_name("render.mjs")
    subprocess.run(["node", script, dawn_module(), reply, *folders], check=True, stdout=subprocess.DEVNULL)
    verdicts: list[str | None] = json.loads(reply.read_text())
    return verdicts


def judge(target: str, folders: list[Path], scratch: Path) -> list[str | None]:
    if target == "wgsl":
        return create_on_dawn(folders, scratch)
    if target.startswith(("hlsl", "dxil")):
        return [compare_signatures(folder) for folder in folders]
    gl = Context(es="es" in target)
    return [link_on_mesa(folder, gl) for folder in folders]


def is_excused(paths: list[Path], target: str) -> bool:
    lines = (line for path in paths for line in re.findall(r"// not for: (.*)", path.read_text(errors="replace")))
    return any(target in line.split() for line in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--to", action="append", help="a target, in place of the usual ones")
    parser.add_argument("--flag", action="append", default=[], help="one more option for hachure")
    arguments = parser.parse_args()
    pipelines = find_pipelines(arguments.folder)

    failures = 0
    for target in arguments.to or TARGETS:
        counts: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as scratch:
            folders = {}
            for name, paths in pipelines.items():
                folder = Path(scratch, name)
                command = [arguments.program, "pipeline", *paths, "--to", target, "-o", folder, *arguments.flag]
                done = subprocess.run(command, capture_output=True, text=True, check=False)
                if done.returncode == 0:
                    folders[name] = folder
                elif not is_excused(paths, target):
                    counts["refused"] += 1
                    print(f"{target}: {name}: refused: {re.findall(r'error.*|$', done.stderr)[0][:200]}")
            for name, problem in zip(folders, judge(target, list(folders.values()), Path(scratch))):
                counts["fit" if problem is None else "do not fit"] += 1
                if problem is not None:
                    print(f"{target}: {name}: {' '.join(problem.split())[:400]}")
        print(f"{target}: {', '.join(f'{count} {kind}' for kind, count in counts.most_common())}", flush=True)
        failures += counts.total() - counts["fit"] + (not counts)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
