"""How often `hachure verify` calls a correct translation different.

The translations are hachure's own, to each language that it reads back, and those of `spirv-opt -O`. When one is called
different, lavapipe has the last word: unless it finds a difference too, the alarm counts as false.
"""

import tempfile
from collections import Counter
from pathlib import Path

from behaviour import compare
from behaviour.environment import tool
from behaviour.module import Module
from behaviour.spv import Model
from behaviour.toolchain import CompileError, produce
from corpus import first_line, hachure, modules, share

STAGES = {Model.Vertex: "vertex", Model.Fragment: "fragment", Model.Compute: "compute"}
TARGETS = {"glsl:vulkan": "glsl", "hlsl": "hlsl", "wgsl": "wgsl"}


def read_back(path: Path, target: str, stage: str, folder: Path) -> bytes | None:
    text, binary = folder / f"back.{TARGETS[target]}", folder / "back.spv"
    hachure(path, "--to", target, "--vulkan-attributes", "-o", text)
    return None if hachure(text, "--stage", stage, "-o", binary).returncode else binary.read_bytes()


def main() -> None:
    counts: Counter[str] = Counter()

    def note(path: Path, how: str, verdict: str, translation: bytes | None) -> None:
        kind = verdict.partition(":")[0]
        if kind == "different":
            is_true = translation is not None and compare(path.read_bytes(), translation).kind == "differ"
            kind = "true alarm" if is_true else "false alarm"
            print(f"{kind}: {path} by {how}: {first_line(verdict)}", flush=True)
        counts[kind] += 1

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in modules():
            stage = STAGES.get(Module(path.read_bytes()).entries[0].model)
            if stage is None:
                continue
            done = hachure("verify", path, *(word for target in TARGETS for word in ("--to", target)))
            if done.returncode not in (0, 1, 3):
                print(f"crash: {path}: {done.stderr}", flush=True)
            for target, _, verdict in (line.partition(": ") for line in done.stdout.splitlines()):
                if target in TARGETS:
                    note(
                        path,
                        target,
                        verdict,
                        read_back(path, target, stage, folder) if "different" in verdict else None,
                    )
            try:
                optimised = produce(tool("spirv-opt"), "-O", "IN", "-o", "OUT", source=path.read_bytes(), suffix="spv")
            except CompileError:
                continue
            (folder / "optimised.spv").write_bytes(optimised)
            note(
                path,
                "spirv-opt",
                hachure("verify", path, folder / "optimised.spv").stdout or "not comparable",
                optimised,
            )
    print(dict(counts))
    print(f"false alarms: {share(counts['false alarm'], counts['false alarm'] + counts['alike'])}")


main()
