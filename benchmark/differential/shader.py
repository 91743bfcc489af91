"""Puts many probes into one compute shader, each on a line of its own."""

import itertools
import math
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from probe import ROWS, Number, Operand, Probe, column

HLSL = """\
[[vk::binding(0)]] RWStructuredBuffer<uint2> words : register(u0);
[[vk::binding(1)]] RWByteAddressBuffer bytes : register(u1);
groupshared int shared_int[64]; groupshared uint shared_uint[64]; groupshared float shared_float[64];
double real(uint2 pair) {{ return asdouble(pair.x, pair.y); }}
uint64_t whole(uint2 pair) {{ return uint64_t(pair.y) << 32 | pair.x; }}
uint2 of_real(double value) {{ uint2 pair; asuint(value, pair.x, pair.y); return pair; }}
uint2 of_whole(uint64_t value) {{ return uint2(uint(value), uint(value >> 32)); }}
{declarations}
[numthreads(64, 1, 1)] void main(uint row : SV_GroupIndex) {{
uint2 results[{count}];
{body}
[loop] for (uint i = 0; i < {count}; i++) words[({first} + i) * 64 + row] = results[i];
}}
"""

GLSL = """\
#version 460
{declarations}
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words {{ uvec2 words[]; }};
shared int shared_int[64]; shared uint shared_uint[64];
#define real packDouble2x32
#define whole packUint2x32
#define of_real unpackDouble2x32
#define of_whole unpackUint2x32
void main() {{
uint row = gl_LocalInvocationIndex; uvec2 results[{count}];
{body}
[[dont_unroll]] for (uint i = 0; i < {count}; i++) words[({first} + i) * 64 + row] = results[i];
}}
"""

GLSL_PREFIXES = {"bool": "b", "int": "i", "uint": "u", "float": "", "double": "d"}


@dataclass(frozen=True)
class Suite:
    name: str
    #: The extension of its files.
    language: str
    flags: tuple[str, ...]
    declarations: str
    probes: Sequence[Probe]


def type_name(language: str, scalar: str, shape: tuple[int, ...]) -> str:
    size = "x".join(map(str, shape))
    if language == "hlsl" or not shape:
        return scalar + size
    prefix = GLSL_PREFIXES.get(scalar, scalar[0] + re.sub(r"\D", "", scalar))
    return prefix + ("vec" if len(shape) == 1 else "mat") + size


def encode(value: Number) -> bytes:
    return struct.pack("<d", value) if isinstance(value, float) else struct.pack("<Q", value % 2**64)


class Shader:
    """The operands come from the buffer, or else they are constants, with the values of `folded_row`."""

    def __init__(self, suite: Suite, probes: Sequence[Probe], folded_row: int | None = None) -> None:
        self.language, self.probes, self.folded_row = suite.language, probes, folded_row
        self.columns: list[list[Number]] = []
        self.names: dict[tuple[Operand, int], str] = {}
        self.loads: list[str] = []
        self.count = 0
        lines = [self.evaluate(probe) for probe in probes]
        body = "\n".join([" ".join(self.loads), *lines])
        frame = HLSL if suite.language == "hlsl" else GLSL
        self.text = frame.format(declarations=suite.declarations, body=body, count=self.count, first=len(self.columns))
        self.first_line = self.text[: self.text.index(body)].count("\n") + 2

    def load(self, operand: Operand, position: int, lane: int) -> str:
        values = column(operand, position, lane)
        pair = f"words[{len(self.columns) * ROWS} + row]"
        self.columns.append(values)
        scalar = operand.scalar
        if self.folded_row is None:
            return f"{scalar.name}({'real' if scalar.is_float else 'whole'}({pair}))"
        low, high = struct.unpack("<2I", encode(values[self.folded_row]))
        if self.language == "glsl":
            return f"{scalar.name}({'real' if scalar.is_float else 'whole'}(uvec2({low}u, {high}u)))"
        return (
            f"{scalar.name}(asdouble({low}u, {high}u))" if scalar.is_float else f"{scalar.name}({high << 32 | low}ull)"
        )

    def variable(self, operand: Operand, position: int) -> str:
        if (operand, position) not in self.names:
            name = self.names[operand, position] = f"x{len(self.names)}"
            spelt = type_name(self.language, operand.scalar.name, operand.shape)
            lanes = ", ".join(self.load(operand, position, lane) for lane in range(math.prod(operand.shape)))
            self.loads.append(f"const {spelt} {name} = {spelt}({lanes});")
        return self.names[operand, position]

    def evaluate(self, probe: Probe) -> str:
        code = probe.code
        for position, operand in enumerate(probe.operands):
            code = code.replace(f"${chr(ord('a') + position)}", self.variable(operand, position))
        statements, _, expression = code.rpartition(";")
        scalar, split = ("uint64_t", "of_whole") if probe.as_bits else ("double", "of_real")
        seen = type_name(self.language, scalar, probe.shape)
        converted = f"({seen})({expression})" if self.language == "hlsl" else f"{seen}({expression})"
        line = f"{statements}; {seen} seen = {converted};"
        for indices in itertools.product(*map(range, probe.shape)):
            line += f" results[{self.count}] = {split}(seen{''.join(f'[{index}]' for index in indices)});"
            self.count += 1
        return f"{{ {line} }}"

    def buffer(self) -> bytes:
        return b"".join(encode(value) for values in self.columns for value in values) + bytes(8 * ROWS * self.count)

    def results(self, buffer: bytes) -> dict[Probe, list[tuple[Number, ...]]]:
        """For each probe and each row, the lanes."""
        found, offset = {}, 8 * ROWS * len(self.columns)
        for probe in self.probes:
            count = ROWS * math.prod(probe.shape)
            numbers = struct.unpack_from(f"<{count}{'Q' if probe.as_bits else 'd'}", buffer, offset)
            found[probe] = [numbers[row::ROWS] for row in range(ROWS)]
            offset += 8 * count
        return found
