"""Takes every source of the corpus straight to every target, and prints the table of docs/conformance.md.

usage: PYTHONPATH=../shared/tools python3 benchmark/sweep.py [PATTERN]

It needs a release build. PATTERN picks sources by name. Each fault goes to standard error, with its command.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import metal
import tint
from conformance import cases, oracles

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT.parent / "shared/corpus"
HACHURE = os.environ.get("HACHURE", ROOT / "target/release/hachure")
#: Verdicts by the hash of what was judged, so that a second run judges only what has changed.
VERDICTS = ROOT / "target/sweep-verdicts"

TRACKS = ["hlsl-real", "hlsl-language", "hlsl-vulkan", "hlsl-glslang", "glsl", "glsl-extensions", "wgsl"]
TARGETS = ["spirv", "glsl:vulkan", "glsl:460", "glsl:es320", "hlsl:6.8", "msl:3.2", "wgsl", "reflect"]
MODES = [[], ["-O"], ["-g"], ["-O", "-gV"]]

#: The flags of the drop-ins that change how a source is read, and the command's own words for them.
FLAGS = {
    r"-D ?([A-Za-z_]\S*)": r"-D \1",
    r"-T ?\w+?_(\d)_(\d)": r"--hlsl-shader-model \1.\2",
    r"-T ?lib\w+": "--hlsl library",
    r"-HV (\w+)": r"--hlsl-version \1",
    r"-fvk-(\w)-shift (\d+) all": r"--shift-registers \1=\2",
    r"-fvk-use-(\w+)-layout": r"--hlsl-layout \1",
    r"-enable-16bit-types": "--hlsl 16bit-types",
    r"-fspv-extension=SPV_NV_ray_tracing": "--hlsl nv-ray-tracing",
    r"-Zpr": "--hlsl row-major",
    r"-D -V": "--hlsl glslang",
    r"--hlsl-dx9-compatible": "--hlsl dx9",
    r"--amb": "--auto-map",
    r"--robust": "--robust",
}


class Result(NamedTuple):
    target: str
    #: `refused`, `crashed` or `written`.
    outcome: str
    command: str
    complaint: str | None = None
    #: WGSL, which Tint judges in one batch at the end.
    text: str | None = None


def reading(case: cases.Case) -> list[str]:
    line = " ".join(case.command)
    found = (match.expand(words) for flag, words in FLAGS.items() for match in re.finditer(rf"(?<!\S){flag}(?!\S)", line))
    words = [case.name, "--from", case.track.partition("-")[0], *" ".join(found).split()]
    if "library" in words or not case.stage:
        return words
    return [*words, "--stage", case.stage, "--entry", case.entry or "main"]


def judge(case: cases.Case, target: str, output: Path) -> str | None:
    try:
        match target:
            case "spirv":
                oracles.validate(output, case.env)
            case "glsl:vulkan":
                oracles.compile_for_vulkan(output, case.stage, "vulkan1.3")
            case "glsl:460" | "glsl:es320":
                oracles.run("glslang", "-S", case.stage, output)
            case "hlsl:6.8":
                flags = ["-D", "-e", "main", "-Od", "--hlsl-enable-16bit-types"]
                oracles.compile_for_vulkan(output, case.stage, "vulkan1.3", *flags)
            case "msl:3.2":
                return metal.check(output.read_text())
            case "reflect":
                json.loads(output.read_text())
    except (oracles.Failure, ValueError) as error:
        return str(error)
    return None


def remembered(case: cases.Case, target: str, output: Path) -> str | None:
    verdict = VERDICTS / hashlib.sha1(f"{target} {case.stage} {case.env}".encode() + output.read_bytes()).hexdigest()
    if not verdict.exists():
        fresh = verdict.with_suffix(f".{os.getpid()}")
        fresh.write_text(judge(case, target, output) or "")
        fresh.replace(verdict)
    return verdict.read_text() or None


def attempt(case: cases.Case, target: str, mode: list[str], output: Path) -> Result:
    options = {"spirv": [f"spirv:{case.env}"], "hlsl:6.8": [target, "--vulkan-attributes", "--rename-entry", "main"]}
    words = [*reading(case), *mode, "--to", *options.get(target, [target])]
    done = subprocess.run([HACHURE, *words, "-o", output], cwd=CORPUS, capture_output=True, timeout=60, check=False)
    command, log = " ".join(words), done.stderr.decode(errors="replace")
    if done.returncode not in (0, 1) or "internal error" in log:
        return Result(target, "crashed", command, oracles.first_error(log))
    if done.returncode == 1:
        return Result(target, "refused", command)
    if target == "wgsl":
        return Result(target, "written", command, text=output.read_text())
    return Result(target, "written", command, remembered(case, target, output))


def sweep(case: cases.Case) -> list[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        return [attempt(case, target, mode, Path(scratch, "output")) for target in TARGETS for mode in MODES]


def main() -> None:
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    sources = [case for track in TRACKS for case in cases.load(CORPUS, track) if re.search(pattern, case.name)]
    VERDICTS.mkdir(exist_ok=True)
    with ProcessPoolExecutor() as pool:
        results = [result for batch in pool.map(sweep, sources, chunksize=8) for result in batch]
    texts = sorted({result.text for result in results if result.text is not None})
    by_tint = dict(zip(texts, tint.check_all(texts), strict=True))

    counts: Counter[tuple[str, str]] = Counter()
    for result in results:
        complaint = result.complaint if result.text is None else by_tint[result.text]
        for row in (result.target, "all"):
            counts[row, result.outcome] += 1
            counts[row, "rejected"] += result.outcome == "written" and complaint is not None
        if complaint:
            print(f"{result.outcome}\t{result.target}\t{complaint}\t{result.command}", file=sys.stderr)
    print("| Target | Written | Refused | Crashed | Rejected by the judge | Share |\n|---|--:|--:|--:|--:|--:|")
    for row in [*TARGETS, "all"]:
        cells = " | ".join(str(counts[row, column]) for column in ("written", "refused", "crashed", "rejected"))
        print(f"| {row} | {cells} | {counts[row, 'rejected'] / max(counts[row, 'written'], 1):.2%} |")


if __name__ == "__main__":
    main()
