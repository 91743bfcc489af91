"""Checks the random programs in a folder against glslang and lavapipe. CONTRIBUTING.md tells how to fill the folder.

Lavapipe runs glslang's SPIR-V for the right answer. The interpreter must give it, and so must lavapipe on hachure's
SPIR-V, with and without -O, and on what glslang makes of hachure's GLSL.
"""

import sys
import tempfile
from pathlib import Path

from behaviour import RunError, run_compute
from behaviour.toolchain import CompileError, glslang
from corpus import first_line, hachure, share

BYTES = 256


def faults(path: Path, folder: Path) -> list[str]:
    buffers = {(0, 0): bytes(BYTES)}
    expected = run_compute(glslang(path.read_bytes(), "comp"), buffers)
    (folder / "before").write_bytes(buffers[0, 0])
    done = hachure("run", path, "--bytes", f"0:0={folder / 'before'}", "--dump", f"0:0={folder / 'after'}")
    is_right = done.returncode == 0 and (folder / "after").read_bytes() == expected[0, 0]
    found = [] if is_right else [f"run {first_line(done.stderr)}"]
    for flags in (["--to", "spirv"], ["-O", "--to", "spirv"], ["-O", "--to", "glsl:vulkan"]):
        hachure(path, *flags, "-o", folder / "out").check_returncode()
        output = (folder / "out").read_bytes()
        if run_compute(output if flags[-1] == "spirv" else glslang(output, "comp"), buffers) != expected:
            found.append(" ".join(flags))
    return found


def main() -> None:
    paths, agreed = sorted(Path(sys.argv[1]).glob("*.comp")), 0
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            try:
                found = faults(path, Path(folder))
            except (RunError, CompileError) as error:
                found = [first_line(str(error))]
            agreed += not found
            if found:
                print(f"{path}: {', '.join(found)}", flush=True)
    print(f"agree: {share(agreed, len(paths))}")


main()
