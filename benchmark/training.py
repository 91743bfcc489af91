"""Gives the `hachure` on the path a broad sample of work, for `crates/cli/tune` to profile.

usage: crates/cli/tune python3 benchmark/training.py
"""

import json
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared/corpus"
#: Real shaders are few beside the tests of single features, and are what users wait for, so each counts so many times.
WEIGHT_OF_REAL = 20


def run_track(track: Path, output: Path) -> None:
    for case in map(json.loads, track.read_text().splitlines()):
        arguments = [word.replace("{out}", str(output)) for word in case["command"]]
        # Some cases are meant to be refused.
        subprocess.run(["hachure", *arguments], cwd=CORPUS, capture_output=True, check=False)


def main() -> None:
    tracks = sorted(path for path in CORPUS.iterdir() if path.suffix == ".jsonl")
    with tempfile.TemporaryDirectory() as scratch:
        for track in tracks:
            for _ in range(WEIGHT_OF_REAL if track.stem.endswith("-real") else 1):
                run_track(track, Path(scratch, "out"))
        # No track uses the interpreter.
        picture = ["--size", "64x36", "--set", "aspect=1.778", "-o", str(Path(scratch, "out.png"))]
        subprocess.run(["hachure", "run", str(ROOT / "examples/spheres.frag"), *picture], check=True)


if __name__ == "__main__":
    main()
