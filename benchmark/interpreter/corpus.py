"""What the measurements share: the corpus's modules, and the command."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

from behaviour.module import Module


def hachure(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([os.environ["HACHURE"], *words], capture_output=True, text=True, timeout=300, check=False)


def modules() -> list[Path]:
    """Every SPIR-V module that a track starts from or is judged by, once each, in a fixed random order.

    An argument on the command line keeps the first so many.
    """
    corpus = Path(os.environ["CORPUS"])
    cases = (json.loads(line) for track in corpus.glob("*.jsonl") for line in track.read_text().splitlines())
    paths = sorted({corpus / case["reference"] for case in cases if str(case.get("reference")).endswith(".spv")})
    distinct = [path for code, path in {path.read_bytes(): path for path in paths}.items() if has_one_entry(code)]
    random.Random(0).shuffle(distinct)
    return distinct[: int(sys.argv[1])] if len(sys.argv) > 1 else distinct


def has_one_entry(code: bytes) -> bool:
    try:
        return len(Module(code).entries) == 1
    except (LookupError, ValueError, RuntimeError):
        return False


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0][:240]


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(whole, 1):.2f}%)"
