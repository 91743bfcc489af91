"""Checks the random programs in a folder against glslang and lavapipe. docs/running.md tells how to fill the folder.

Lavapipe runs glslang's SPIR-V for the right answer. The interpreter must give it, and so must lavapipe on hachure's
SPIR-V, with and without -O, and on what glslang makes of hachure's GLSL.
"""

import random
import struct
import sys
import tempfile
from pathlib import Path

from behaviour import RunError, run_compute
from behaviour.toolchain import CompileError, glslang
from corpus import first_line, hachure, share

WORDS = 1024


def faults(path: Path, folder: Path) -> list[str]:
    # Small integers are zeros as floats, and the programs make their floats from integers.
    numbers = random.Random(path.name)
    buffers = {
        (0, it): struct.pack(f"<{WORDS}I", *(numbers.randrange(9) * (it == 1) for _ in range(WORDS))) for it in range(3)
    }
    expected = run_compute(glslang(path.read_bytes(), "comp"), buffers)
    files, words = {key: folder / str(key[1]) for key in buffers}, []
    for key, file in files.items():
        file.write_bytes(buffers[key])
        words += ["--bytes", f"0:{key[1]}={file}", "--dump", f"0:{key[1]}={file}"]
    done = hachure("run", path, *words)
    found = (
        []
        if {key: file.read_bytes() for key, file in files.items()} == expected
        else [f"run {first_line(done.stderr)}"]
    )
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
