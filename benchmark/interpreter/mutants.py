"""How many of the planted miscompiles that `behaviour.compare` catches `hachure verify` catches too."""

import tempfile
from collections import Counter
from pathlib import Path

from behaviour import compare, runnable
from behaviour.calibrate.mutants import mutants
from behaviour.toolchain import CompileError
from corpus import first_line, hachure, modules, share


def main() -> None:
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mutant.spv")
        for path in modules():
            code = path.read_bytes()
            try:
                all_mutants = list(mutants(code))
            except (CompileError, LookupError):
                continue
            if not all_mutants or runnable(code).kind != "same":
                continue
            for kind, mutant in all_mutants:
                if compare(code, mutant).kind == "differ":
                    file.write_bytes(mutant)
                    done = hachure("verify", path, file)
                    planted[kind] += 1
                    caught[kind] += done.returncode == 1
                    if done.returncode != 1:
                        print(f"{path}: {kind}: {first_line(done.stdout or done.stderr)}", flush=True)
    for kind in sorted(planted):
        print(f"{kind}: {share(caught[kind], planted[kind])}")
    print(f"caught: {share(caught.total(), planted.total())}")


main()
