"""How often `hachure run` leaves the same buffers as lavapipe, on compute modules that use nothing but buffers.

A module agrees if it does so on every set of inputs that `behaviour` finds it to run on. Floats have `behaviour`'s
tolerance, and both sides get the module as `behaviour` runs it, with its indices clamped and its variables filled.
The values that `behaviour` finds a module not to determine, such as those of races, are left out; the strict count
keeps them in.
"""

import tempfile
from collections import Counter
from pathlib import Path

from behaviour import RunError, run_compute, runnable, store, undefined
from behaviour.channels import Channel
from behaviour.difference import describe, differing, same_float_bits
from behaviour.inputs import fill
from behaviour.job import rebind
from behaviour.module import Module
from behaviour.oracle import Expectation
from behaviour.resources import Descriptor
from behaviour.scene import Scene
from behaviour.shader import Shader
from behaviour.spv import Decoration, Model
from corpus import first_line, hachure, modules, share

Buffers = dict[tuple[int, int], bytes]
LAVAPIPE_SUBGROUP = "8"


def interpret(path: Path, buffers: Buffers, groups: tuple[int, int, int], folder: Path) -> Buffers | str:
    words = ["--size", "x".join(map(str, groups)), "--lenient", "--jobs", "1", "--subgroup-size", LAVAPIPE_SUBGROUP]
    files = {key: folder / f"{key[0]}-{key[1]}" for key in buffers}
    for key, file in files.items():
        before = file.with_suffix(".before")
        before.write_bytes(buffers[key])
        words += ["--bytes", f"{key[0]}:{key[1]}={before}", "--dump", f"{key[0]}:{key[1]}={file}"]
    done = hachure("run", path, *words)
    return first_line(done.stderr) if done.returncode else {key: file.read_bytes() for key, file in files.items()}


def differences(shader: Shader, expectation: Expectation, folder: Path) -> tuple[list[str], int]:
    """What differs that the module determines, and how many other values do."""
    scene, style, apart = Scene(shader), expectation.style, folder / "apart.spv"
    memories = {(0, index): scene.memory(shader, resource) for index, resource in enumerate(shader.resources)}
    before = {key: fill(memory.layout, memory.name, style) for key, memory in memories.items()}
    expected = run_compute(apart.read_bytes(), before, groups=style.groups)
    found = interpret(apart, before, style.groups, folder)
    if isinstance(found, str):
        return [found], 0
    firm, loose = [], 0
    for key, memory in memories.items():
        channel = Channel(memory.layout, lambda _: b"", memory.place, shader.computes_halves)
        for offset in differing(channel, expected[key], found[key]):
            if offset in expectation.masked.get(memory.name, ()):
                loose += 1
            elif not (
                offset in expectation.float_bits.get(memory.name, ())
                and same_float_bits(expected[key], found[key], offset)
            ):
                firm.append(f"{memory.name} {describe(channel, offset, expected[key], found[key], before[key])}")
    return firm, loose


def judge(path: Path, folder: Path) -> str | None:
    code = path.read_bytes()
    entry = Module(code).entries[0]
    if entry.model != Model.Compute:
        return None
    shader = Shader(code, entry)
    is_buffer = [
        it.descriptor in (Descriptor.UNIFORM_BUFFER, Descriptor.STORAGE_BUFFER) and it.length == 1
        for it in shader.resources
    ]
    if not all(is_buffer) or runnable(code).kind != "same":
        return None
    # DXC gives `b0`, `t0` and `u0` one binding, which no application could use.
    apart = Shader(code, entry)
    for variable in apart.module.variables:
        if apart.module.decoration(variable, Decoration.Binding) is not None:
            apart.module.decorate(variable, Decoration.DescriptorSet, 1)
    rebind(apart)
    undefined.define(apart.module, other=False)
    (folder / "apart.spv").write_bytes(apart.module.to_bytes())
    verdict = "strict"
    for expectation in store.expectations(code, entry):
        firm, loose = differences(shader, expectation, folder)
        if firm:
            print(f"{path}: input set {expectation.style.number}: {firm[0]}", flush=True)
            return "differs"
        verdict = "agrees" if loose else verdict
    return verdict


def main() -> None:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for path in modules():
            try:
                counts.update(filter(None, [judge(path, Path(folder))]))
            except (RunError, LookupError):
                continue  # Lavapipe cannot run it.
    print(f"agree: {share(counts['strict'] + counts['agrees'], counts.total())}")
    print(f"strictly: {share(counts['strict'], counts.total())}")


main()
