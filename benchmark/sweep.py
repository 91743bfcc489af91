"""Takes every source of the corpus straight to every target, and prints the table of docs/conformance.md.

usage: PYTHONPATH=../shared/tools python3 benchmark/sweep.py [--help]

Each fault goes to standard error, with its command.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import dxil
import metal
import tint
from conformance import cases, direct3d, oracles

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / ".ci/opengl-draw"))
import driver

CORPUS = Path(cases.__file__).resolve().parents[2] / "corpus"
#: Verdicts by the hash of what was judged, so that a second run judges only what has changed.
VERDICTS = ROOT / "target/sweep-verdicts"

TRACKS = ["hlsl-real", "hlsl-language", "hlsl-vulkan", "hlsl-glslang", "glsl", "glsl-extensions", "wgsl"]
TARGETS = ["spirv", "glsl:vulkan", "glsl:460", "glsl:es320", "hlsl:6.8", "hlsl:vulkan", "msl:3.2", "wgsl", "dxil:6.8", "reflect"]
MODES = {"plain": [], "O": ["-O"], "g": ["-g"], "OgV": ["-O", "-gV"]}

#: How a judge says that it does not know an extension or a version, which is no verdict on the output.
LACKS = re.compile(
    r"extension not supported|extension `\w+' unsupported|GLSL [\d.]+( ES)? is not supported"
    r"|no equivalent for \w+ intrinsic function in Vulkan|unimplemented|not yet implemented"
    r"|'metal_raytracing' file not found"
)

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


def target_words(case: cases.Case, target: str) -> list[str]:
    if target == "spirv":
        return [f"spirv:{case.env}"]
    if target == "hlsl:vulkan":
        return ["hlsl:6.8", "--vulkan-attributes", "--rename-entry", "main"]
    if target.startswith("hlsl:"):
        return [target, "--rename-entry", "main"]
    return [target]


@cache
def mesa(es: bool) -> driver.Context:
    # llvmpipe stops at OpenGL 4.5 for lack of features that its compiler does not need.
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", MESA_GLSL_VERSION_OVERRIDE="460", MESA_SHADER_CACHE_DISABLE="true")
    return driver.Context(es)


def judge_opengl(case: cases.Case, target: str, output: Path) -> str | None:
    """Both glslang and Mesa must accept it, or one of them where the other lacks an extension."""
    complaints = []
    try:
        oracles.run("glslang", "-S", case.stage, output)
    except oracles.Failure as error:
        complaints.append(str(error))
    context = mesa(es=":es" in target)
    context.make_current()
    try:
        context.DeleteShader(context.compile(driver.STAGES[case.stage], output.read_text()))
    except RuntimeError as error:
        complaints.append(f"mesa: {oracles.first_error(str(error))}")
    for complaint in complaints:
        if not LACKS.search(complaint):
            return complaint
    return complaints[0] if len(complaints) == 2 else None


def judge_hlsl(case: cases.Case, target: str, output: Path) -> None:
    """DXC makes DXIL of it, or SPIR-V if it has Vulkan's attributes. It takes model 5 as 6.0."""
    model = "6_8" if target == "hlsl:vulkan" else max(target.removeprefix("hlsl:"), "6.0").replace(".", "_")
    flags = ["-enable-16bit-types"] if model >= "6_2" else []
    if target == "hlsl:vulkan":
        flags += ["-spirv", "-fspv-target-env=vulkan1.3", "-fvk-use-dx-layout", "-Vd"]
    direct3d.compile_hlsl(output, case.stage, model, flags)


def judge(case: cases.Case, target: str, output: Path) -> str | None:
    try:
        match target.partition(":"):
            case "spirv", _, _:
                oracles.validate(output, case.env)
            case "glsl", _, "vulkan":
                oracles.compile_for_vulkan(output, case.stage, "vulkan1.3")
            case "glsl", _, _:
                return judge_opengl(case, target, output)
            case "hlsl", _, _:
                judge_hlsl(case, target, output)
            case "msl", _, _:
                return metal.check(output.read_text())
            case "dxil", _, _:
                return dxil.validate(output.read_bytes())
            case "reflect", _, _:
                json.loads(output.read_text())
            case _:
                sys.exit(f"there is no judge for {target}")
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


def attempt(compiler: Path, case: cases.Case, target: str, mode: list[str], output: Path) -> Result:
    words = [*reading(case), *mode, "--to", *target_words(case, target)]
    done = subprocess.run([compiler, *words, "-o", output], cwd=CORPUS, capture_output=True, timeout=60, check=False)
    command, log = " ".join(words), done.stderr.decode(errors="replace")
    if done.returncode not in (0, 1) or "internal error" in log:
        return Result(target, "crashed", command, oracles.first_error(log))
    if done.returncode == 1:
        return Result(target, "refused", command, oracles.first_error(log))
    if target == "wgsl":
        return Result(target, "written", command, text=output.read_text())
    return Result(target, "written", command, remembered(case, target, output))


def sweep(options: argparse.Namespace, case: cases.Case) -> list[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        compiler, output = options.compiler.resolve(), Path(scratch, "output")
        return [attempt(compiler, case, target, MODES[mode], output) for target in options.targets for mode in options.modes]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Counts the outputs that the judges reject.")
    parser.add_argument("pattern", nargs="?", default="", help="picks sources by name")
    parser.add_argument("--compiler", type=Path, default=ROOT / "target/release/hachure")
    parser.add_argument("--targets", type=lambda text: text.split(","), default=TARGETS,
                        help="between commas, as for --to; hlsl:vulkan is HLSL with --vulkan-attributes")
    parser.add_argument("--modes", type=lambda text: text.split(","), default=list(MODES),
                        help=f"between commas, from {', '.join(MODES)}")
    parser.add_argument("--sample", type=int, metavar="N", help="takes the same N sources every time")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--refusals", action="store_true", help="lists these too")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    sources = [case for track in TRACKS for case in cases.load(CORPUS, track) if re.search(options.pattern, case.name)]
    if options.sample:
        sources = sorted(sources, key=lambda case: hashlib.sha1(case.name.encode()).digest())[: options.sample]
    VERDICTS.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(options.jobs) as pool:
        results = [result for batch in pool.map(partial(sweep, options), sources, chunksize=8) for result in batch]
    texts = sorted({result.text for result in results if result.text is not None})
    by_tint = dict(zip(texts, tint.check_all(texts), strict=True)) if texts else {}

    counts: Counter[tuple[str, str]] = Counter()
    for result in results:
        complaint = result.complaint if result.text is None else by_tint[result.text]
        columns = [result.outcome]
        if result.outcome == "written" and complaint is not None:
            columns.append("unjudged" if LACKS.search(complaint) else "rejected")
        counts.update((row, column) for row in (result.target, "all") for column in columns)
        if complaint and (result.outcome != "refused" or options.refusals):
            print(f"{columns[-1]}\t{result.target}\t{complaint}\t{result.command}", file=sys.stderr)
    print("| Target | Written | Refused | Crashed | Beyond the judge | Rejected | Share |\n|---|--:|--:|--:|--:|--:|--:|")
    for row in [*options.targets, "all"]:
        cells = " | ".join(str(counts[row, it]) for it in ("written", "refused", "crashed", "unjudged", "rejected"))
        print(f"| {row} | {cells} | {counts[row, 'rejected'] / max(counts[row, 'written'], 1):.2%} |")


if __name__ == "__main__":
    main()
