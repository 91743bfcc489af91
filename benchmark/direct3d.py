"""Compares the time that hachure and DXC take to write DXIL, and the instructions that they leave.

usage: PYTHONPATH=../shared/tools python3 benchmark/direct3d.py HACHURE [TRACK.jsonl]

Each side is charged the processor time of a whole process for each shader. DXC is a library here, which a Python process
loads, so the time of a process that only starts Python is taken off DXC's.
"""

import json
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import dxil

CORPUS = Path(__file__).resolve().parents[2] / "shared/corpus"
#: Runs the judge's worker, if it is given any arguments.
WORKER = """
import sys
sys.path.insert(0, sys.argv[1])
import worker
if sys.argv[2:]:
    worker.main(*sys.argv[2:])
"""
PYTHON = [sys.executable, "-B", "-I", "-S", "-c", WORKER, str(Path(dxil.__file__).parent)]
#: Each side compiles each shader so many times, and its least time counts.
RUNS = 3


def time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_hachure(hachure: Path, arguments: list[str], folder: Path) -> tuple[float, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        output, start = Path(scratch, "out"), time_of_children()
        subprocess.run([hachure, "dxc", *arguments, "-Fo", output], cwd=folder, capture_output=True, check=True)
        return time_of_children() - start, output.read_bytes()


def run_dxc(source: Path, arguments: list[str], folder: Path) -> tuple[float, bytes]:
    command, start = [*PYTHON, dxil.toolchain.find("direct3d/lib/libdxcompiler.so"), "compile", *arguments], time_of_children()
    done = subprocess.run(command, cwd=folder, input=source.read_bytes(), capture_output=True, check=True)
    return time_of_children() - start, done.stdout


def time_of_python() -> float:
    start = time_of_children()
    subprocess.run(PYTHON, check=True)
    return time_of_children() - start


def instructions(container: bytes) -> int:
    return len(re.findall(r"(?m)^  [%a-z]", dxil.disassemble(container)))


def main() -> None:
    hachure = Path(sys.argv[1]).resolve()
    track = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else CORPUS / "dxil-real.jsonl"
    rows = []
    for case in map(json.loads, track.read_text().splitlines()):
        arguments = [word for word in case["command"][1:] if word not in ("-Fo", "{out}")]
        folder = track.parent / case.get("folder", "")
        try:
            ours = min(run_hachure(hachure, arguments, folder) for _ in range(RUNS))
            theirs = min(run_dxc(track.parent / case["reference"], arguments, folder) for _ in range(RUNS))
        except subprocess.CalledProcessError:
            print(f"Left out, since one side refuses it: {case['name']}")
            continue
        overhead = min(time_of_python() for _ in range(RUNS))
        rows.append((ours[0], theirs[0] - overhead, instructions(ours[1]), instructions(theirs[1])))
    our_time, their_time, our_count, their_count = (sum(column) for column in zip(*rows))
    print(
        f"On {len(rows)} shaders, hachure takes {our_time:.2f} s and DXC {their_time:.2f} s: {their_time / our_time:.1f} times as fast."
    )
    print(f"It leaves {our_count} instructions and DXC {their_count}: {our_count / their_count:.2f} times as many.")


if __name__ == "__main__":
    main()
