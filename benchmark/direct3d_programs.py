"""Runs hachure's DXIL of random programs twice: translated for lavapipe, and in the small interpreter below.

The translator fails on some control flow, whoever wrote it. The interpreter reads DXC's disassembly of the container, so
it tells those failures from wrong code.

usage: PYTHONPATH=../shared/tools python3 benchmark/direct3d_programs.py HACHURE PROGRAM...
"""

import functools
import math
import operator
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import behaviour
import dxil
from conformance.kernels import U0

WORD = 0xFFFFFFFF
BUFFER_BYTES = 1 << 16
Operation = Callable[..., Any]


def signed(word: int) -> int:
    return word - (word >> 31 << 32)


def single(number: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


def on_signed(operation: Operation) -> Operation:
    return lambda *words: operation(*map(signed, words))


def quotient(x: int, y: int) -> int:
    return math.trunc(x / y)


def same(x: object) -> object:
    return x


INSTRUCTIONS: dict[str, Operation] = {
    **dict.fromkeys(("add", "fadd"), operator.add),
    **dict.fromkeys(("sub", "fsub"), operator.sub),
    **dict.fromkeys(("mul", "fmul"), operator.mul),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "fdiv": operator.truediv,
    "ashr": on_signed(operator.rshift),
    "sdiv": on_signed(quotient),
    "srem": on_signed(lambda x, y: x - y * quotient(x, y)),
    "zext": same,
    "uitofp": float,
    "sitofp": on_signed(float),
    "fptosi": int,
    "fptoui": int,
    "select": lambda condition, x, y: x if condition else y,
}
#: By their opcodes.
CALLS: dict[int, Operation] = {
    6: abs,
    27: lambda x: float(math.floor(x)),
    35: max,
    36: min,
    39: max,
    40: min,
    37: on_signed(max),
    38: on_signed(min),
    30: lambda x: int(f"{x:032b}"[::-1], 2),
    31: int.bit_count,
    32: lambda x: (x & -x).bit_length() - 1,
    33: lambda x: 32 - x.bit_length() if x else -1,
    34: lambda x: CALLS[33](x ^ WORD if x >> 31 else x),
    46: lambda x, y, z: single(x * y) + z,
    **dict.fromkeys((93, 94, 95, 96, 216, 217), lambda *_: 0),
}
OPERAND = re.compile(r"%\d+|@[\w.]+|undef|true|false|0x\w+|(?<![\w.%])-?\d[\d.e+-]*(?! x)")


def literal(text: str) -> int | float:
    if text.startswith("0x"):
        return float(struct.unpack(">d", bytes.fromhex(text[2:].zfill(16)))[0])
    if text in ("undef", "true", "false"):
        return int(text == "true")
    return float(text) if "." in text else int(text) & WORD


class Machine:
    """One invocation of a compute shader that has one buffer."""

    def __init__(self, listing: str) -> None:
        self.buffer = bytearray(BUFFER_BYTES)
        self.stride = int(stride[1]) if (stride := re.search(r"RWStructuredBuffer<stride=(\d+)", listing)) else 0
        self.values: dict[str, Any] = {}
        for name, length, items in re.findall(r"(?m)^(@\S+) = .*?\[(\d+) x \w+\] (.*), align", listing):
            self.values[name] = (
                [literal(item) for item in OPERAND.findall(items)] if items[0] == "[" else [0] * int(length)
            )
        body = listing[listing.index("\ndefine ") : listing.index("\n}\n")]
        body = re.sub(r"\n(?=    i32|  \])|  ; .*|, (align|!).*|\[\d+ x \w+\]\*?(?=[ ,].*%)", "", body)
        pieces = ["0", *re.split(r"; <label>:(\d+)", body)]
        self.blocks = {
            f"%{name}": re.findall(r"(?m)^  (?:(%\d+) = )?(\w+) (.*)", text)
            for name, text in zip(pieces[::2], pieces[1::2])
        }

    def value(self, text: str) -> Any:
        return self.values[text] if text[0] in "%@" else literal(text)

    def run(self) -> bytes:
        previous, block = "", "%0"
        while block:
            lines = self.blocks[block]
            phis = {name: re.findall(rf"\[ (\S+), {previous} \]", rest)[0] for name, op, rest in lines if op == "phi"}
            self.values.update({name: self.value(source) for name, source in phis.items()})
            for name, op, rest in lines[len(phis) : -1]:
                self.values[name] = self.compute(op, rest)
            previous, block = block, self.successor(*lines[-1][1:])
        return bytes(self.buffer)

    def successor(self, op: str, rest: str) -> str:
        words: list[str] = OPERAND.findall(rest)
        if op == "switch":
            return dict(zip(map(literal, words[2::2]), words[3::2])).get(self.value(words[0]), words[1])
        return "" if op == "ret" else words[0] if len(words) == 1 else words[1 if self.value(words[0]) else 2]

    def compute(self, op: str, rest: str) -> Any:
        if op == "alloca":
            return [0] * int(re.findall(r"\d+", rest)[0])
        operands = [self.value(word) for word in OPERAND.findall(rest.partition("(")[2] if op == "call" else rest)]
        result: Any = None
        match op, operands:
            case "getelementptr", [array, _, index]:
                return array, index
            case "load", [(array, index)]:
                return array[index]
            case "store", [stored, (array, index)]:
                array[index] = stored
            case "extractvalue", [parts, index]:
                return parts[index]
            case "bitcast", [x]:
                return (
                    struct.unpack("<f", struct.pack("<I", x))[0]
                    if rest.endswith("float")
                    else struct.unpack("<I", struct.pack("<f", x))[0]
                )
            case (("icmp" | "fcmp"), [x, y]):
                test = rest.removeprefix("fast ").split()[0]
                compare = getattr(operator, test[-2:])
                return int(on_signed(compare)(x, y) if test[0] == "s" else compare(x, y))
            case "call", [139 | 140, _, *access]:
                return self.access("f" if "f32" in rest else "I", access)
            case "call", [opcode, *arguments]:
                result = CALLS[opcode](*arguments)
            case _:
                result = INSTRUCTIONS[op](*operands)
        return single(result) if isinstance(result, float) else result and result & WORD

    def access(self, kind: str, operands: list[Any]) -> tuple[Any, ...]:
        index, offset, *stored, mask, _ = operands
        address = index * self.stride + offset if self.stride else index
        if stored:
            struct.pack_into(f"<{mask.bit_count()}{kind}", self.buffer, address, *stored[: mask.bit_count()])
        return struct.unpack_from(f"<4{kind}", self.buffer, address)


@functools.cache
def outcomes(container: bytes, expected: bytes) -> str:
    if fault := dxil.validate(container):
        return f"INVALID: {fault}"
    interpreted = "right" if Machine(dxil.disassemble(container)).run().startswith(expected) else "WRONG"
    try:
        ran = behaviour.run_compute(dxil.to_spirv(container), {U0: bytes(256)})[U0]
        translated = "right" if ran.startswith(expected) else "WRONG"
    except (dxil.ShaderError, behaviour.RunError):
        translated = "not run"
    return f"interpreted: {interpreted}, translated: {translated}"


def main() -> None:
    tally: Counter[str] = Counter()
    for program in map(Path, sys.argv[2:]):
        words = [int(word) for word in program.read_text().partition("\n")[0].split()[2:]]
        for mode in ([], ["-O"]):
            with tempfile.NamedTemporaryFile() as output:
                subprocess.run([sys.argv[1], program, *mode, "--to", "dxil:6.6", "-o", output.name], check=True)
                outcome = outcomes(Path(output.name).read_bytes(), struct.pack(f"<{len(words)}I", *words))
            tally[outcome] += 1
            if outcome.count("right") < 2:
                print(program.name, *mode, outcome, flush=True)
    for outcome, count in tally.most_common():
        print(count, outcome)


if __name__ == "__main__":
    main()
