"""Compiles a batch of probes with hachure or a peer, and runs it on lavapipe."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import behaviour
import dxil
from probe import Number, Probe
from shader import Shader, Suite

#: The lanes in each row, or why there are none.
Outcome = list[tuple[Number, ...]] | str
Compiler = Callable[[Path, Sequence[str]], bytes]

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "hachure-differential")


class Refusal(Exception):
    pass


def remembered(key: bytes, make: Callable[[], bytes]) -> bytes:
    """What `make` gives or raises. Compiling for lavapipe takes most of the time, and few modules ever change."""
    path = CACHE / hashlib.sha256(key).hexdigest()
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        try:
            path.write_bytes(b"+" + make())
        except (Refusal, dxil.ShaderError, behaviour.RunError) as error:
            path.write_bytes(b"-" + str(error).encode())
    stored = path.read_bytes()
    if stored.startswith(b"-"):
        raise Refusal(stored[1:].decode())
    return stored[1:]


def command(*words: str | Path, output: Path) -> bytes:
    done = subprocess.run([*words, output], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Refusal(done.stdout + done.stderr)
    return output.read_bytes()


def hachure(source: Path, flags: Sequence[str]) -> bytes:
    program, output = os.environ["HACHURE"], source.with_suffix(".spv")
    if source.suffix == ".glsl":
        return command(program, source, "--stage", "comp", "--to", "spirv:vulkan1.2", "-o", output=output)
    target = ["-spirv", "-fspv-target-env=vulkan1.2", "-T", "cs_6_7", "-no-warnings"]
    return command(program, "dxc", *target, *flags, source, "-Fo", output=output)


def dxc_spirv(source: Path, flags: Sequence[str]) -> bytes:
    target = ["-spirv", "-fspv-target-env=vulkan1.2", "-O0", "-no-warnings"]
    return dxil.compile_hlsl(source, "cs_6_7", "main", [*target, *flags])


def dxc_dxil(source: Path, flags: Sequence[str]) -> bytes:
    # -Gis keeps NaN and the infinities.
    return dxil.to_spirv(dxil.compile_hlsl(source, "cs_6_7", "main", ["-Gis", "-no-warnings", *flags]))


def glslang(source: Path, flags: Sequence[str]) -> bytes:
    target = ["-V", "-C", "-S", "comp", "--target-env", "vulkan1.2"]
    return command("glslang", *target, *flags, source, "-o", output=source.with_suffix(".spv"))


PEERS: dict[str, list[Compiler]] = {"hlsl": [dxc_spirv, dxc_dxil], "glsl": [glslang]}


def execute(compiler: Compiler, suite: Suite, shader: Shader) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, f"probes.{suite.language}")
        source.write_text(shader.text)
        key = f"{compiler.__name__} {suite.flags} {shader.text}".encode()
        is_ours = compiler is hachure
        module = compiler(source, suite.flags) if is_ours else remembered(key, lambda: compiler(source, suite.flags))
    # Translated DXIL has its `u` registers in set 1.
    group = 1 if compiler is dxc_dxil else 0
    buffers = {(group, 0): shader.buffer(), (group, 1): bytes(4096)}
    return remembered(module + buffers[group, 0], lambda: behaviour.run_compute(module, buffers)[group, 0])


def outcomes(compiler: Compiler, suite: Suite, probes: Sequence[Probe], row: int | None = None) -> dict[Probe, Outcome]:
    """Probes that are refused are left out, and the rest are tried again. With a `row`, the operands are constants."""
    found: dict[Probe, Outcome] = {}
    pending = [list(probes)]
    while pending:
        batch = pending.pop()
        if not batch:
            continue
        shader = Shader(suite, batch, row)
        try:
            found |= shader.results(execute(compiler, suite, shader))
        except Refusal as refusal:
            blamed = blame(shader, str(refusal))
            if blamed:
                found |= blamed
                pending.append([probe for probe in batch if probe not in blamed])
            elif len(batch) == 1:
                found[batch[0]] = " ".join(str(refusal).split())[:200]
            else:
                pending += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
    return found


def blame(shader: Shader, messages: str) -> dict[Probe, str]:
    blamed: dict[Probe, str] = {}
    for match in re.finditer(r"(?m)^ERROR: \S+?:(\d+): (.*)|^\S+?:(\d+):\d+: error: (.*)", messages):
        index = int(match[1] or match[3]) - shader.first_line
        if 0 <= index < len(shader.probes):
            blamed.setdefault(shader.probes[index], match[2] or match[4])
    return blamed
