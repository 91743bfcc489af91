"""Compares the values of operators, conversions and built-in functions with those of DXC and glslang.

Each probe runs on lavapipe with 64 sets of operands, and again with a few of them as constants, which hachure folds.
HLSL is compared with DXC's SPIR-V and with its DXIL; where these two disagree, either will do.
Functions that need a texture or a pixel shader are compared with the peer's SPIR-V, a shader for each call.

usage: benchmark/differential/run [-v] [--only PATTERN] [SUITE]...
"""

import argparse
import math
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

import glsl
import hlsl
import pixels
from compilers import PEERS, Outcome, hachure, outcomes
from probe import ROWS, Number, Probe, column
from shader import Suite

SUITES = {suite.name: suite for suite in [*hlsl.suites(), *glsl.suites()]}
BATCH = 200
FOLDED_ROWS = 2
FAILURES = ("crashes", "differs", "folds differently", "refused by hachure alone")


def is_close(probe: Probe, ours: tuple[Number, ...], theirs: tuple[Number, ...]) -> bool:
    return all(
        a == b
        or math.isnan(a)
        and math.isnan(b)
        or math.isclose(a, b, rel_tol=probe.tolerance, abs_tol=probe.tolerance)
        if probe.tolerance or not probe.as_bits
        else a == b
        for a, b in zip(ours, theirs)
    )


def example(probe: Probe, row: int, results: Sequence[Outcome]) -> str:
    operands = [
        [column(operand, position, lane)[row] for lane in range(math.prod(operand.shape))]
        for position, operand in enumerate(probe.operands)
    ]
    shown = ["refused" if isinstance(result, str) else list(result[row]) for result in results]
    return f"of {operands} is {shown[0]}, and for the peers {shown[1:]}"


def judge(probe: Probe, ours: Outcome, peers: Sequence[Outcome], folded: dict[int, Outcome]) -> tuple[str, str]:
    """A verdict, and what led to it."""
    answers = [peer for peer in peers if not isinstance(peer, str)]
    if isinstance(ours, str) and ("panicked" in ours or "internal error" in ours):
        return "crashes", ours
    if isinstance(ours, str):
        return ("refused by hachure alone" if len(answers) == len(peers) else "refused"), ours
    if not answers:
        return "taken by hachure alone", str(peers[0])
    misses = [[row for row in range(ROWS) if not is_close(probe, ours[row], answer[row])] for answer in answers]
    for row in misses[0]:
        if all(row in rows for rows in misses):
            return "differs", example(probe, row, [ours, *peers])
    for row, constant in folded.items():
        if isinstance(constant, str):
            return "folds differently", constant
        if not any(is_close(probe, constant[row], answer[row]) for answer in [ours, *answers]):
            return "folds differently", example(probe, row, [constant, *peers])
    for name, rows in zip(["DXIL", "SPIR-V"], misses):
        if rows:
            return f"as DXC's {name} alone", example(probe, rows[0], [ours, *peers])
    return "same", ""


def verdicts(suite: Suite, probes: Sequence[Probe]) -> Iterator[tuple[Probe, str, str]]:
    for start in range(0, len(probes), BATCH):
        batch = probes[start : start + BATCH]
        ours = outcomes(hachure, suite, batch)
        peers = [outcomes(peer, suite, batch) for peer in PEERS[suite.language]]
        # What other invocations hold cannot be a constant.
        lone = [
            it
            for it in batch
            if not isinstance(ours[it], str) and not re.search("Wave|Quad|subgroup|Invocation|ballot", it.code)
        ]
        rows = [(start // BATCH * 11 + 29 * turn + 19) % ROWS for turn in range(FOLDED_ROWS)]
        folded = {row: outcomes(hachure, suite, lone, row) for row in rows}
        for probe in batch:
            constants = {row: results[probe] for row, results in folded.items() if probe in results}
            yield probe, *judge(probe, ours[probe], [peer[probe] for peer in peers], constants)


def findings(name: str, only: str) -> Iterator[tuple[str, str, str]]:
    """Each probe of a suite that matches `only`, its verdict, and what led to that."""
    language = name[:4]
    if name.endswith("pixels"):
        for case in pixels.CASES[language]():
            if re.search(only, "; ".join(case)):
                yield "; ".join(case), *pixels.judge(os.environ["HACHURE"], language, case)
        return
    probes = [probe for probe in dict.fromkeys(SUITES[name].probes) if re.search(only, str(probe))]
    for probe, verdict, detail in verdicts(SUITES[name], probes):
        yield str(probe), verdict, detail


def excuse(suite: str, probe: str) -> str | None:
    excuses = hlsl.EXCUSES if suite.startswith("hlsl") else glsl.EXCUSES
    return next((reason for pattern, reason in excuses.items() if re.search(pattern, probe)), None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", help="the starts of their names")
    parser.add_argument("--only", default="", help="a regular expression that probes must match")
    parser.add_argument("-v", action="store_true", help="list every probe on which the compilers do not all agree")
    options = parser.parse_args()
    failures = 0
    for name in [*SUITES, "hlsl-pixels", "glsl-pixels"]:
        if options.suites and not name.startswith(tuple(options.suites)):
            continue
        tally: Counter[str] = Counter()
        for probe, verdict, detail in findings(name, options.only):
            if verdict in FAILURES and (reason := excuse(name, probe)):
                verdict, detail = "excused", f"{detail}: {reason}"
            tally[verdict] += 1
            if verdict in FAILURES or options.v and verdict not in ("same", "refused"):
                print(f"  {verdict}: {probe} {detail}", flush=True)
        print(f"{name}: {tally.total()} probes; " + ", ".join(f"{n} {it}" for it, n in tally.most_common()))
        failures += sum(tally[verdict] for verdict in FAILURES)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
