"""A probe is one expression, and the values that its operands take."""

import math
import random
import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

#: Each invocation gives the operands other values. Two operands with eight values each meet in every way.
ROWS = 64

Number = int | float


@dataclass(frozen=True)
class Scalar:
    name: str
    #: "bool", "int", "uint" or "float".
    kind: str
    #: Those that it is sure to keep.
    bits: int

    @property
    def is_float(self) -> bool:
        return self.kind == "float"


@dataclass(frozen=True)
class Operand:
    scalar: Scalar
    #: A key of FLOATS.
    domain: str = "any"
    #: Nothing for a scalar, the lanes of a vector, or the vectors and lanes of a matrix.
    shape: tuple[int, ...] = ()


@dataclass(frozen=True)
class Probe:
    """In `code`, the operands are `$a`, `$b` and so on. Statements may stand before the expression."""

    code: str
    operands: tuple[Operand, ...] = ()
    shape: tuple[int, ...] = ()
    #: The result is seen as a double, which shows its sign and width, or else as all the bits of a 64-bit integer.
    as_bits: bool = False
    tolerance: float = 0

    def __str__(self) -> str:
        def spell(match: re.Match[str]) -> str:
            operand = self.operands[ord(match[1]) - ord("a")]
            return f"<{operand.scalar.name}{'x'.join(map(str, operand.shape))}>"

        return re.sub(r"\$([a-z])", spell, self.code) + (" as bits" if self.as_bits else "")


#: What a language leaves undefined is kept out by the choice of a domain.
FLOATS: dict[str, list[float]] = {
    "any": [0.0, -0.0, 1.0, -2.5, 0.1, 1000.3, math.inf, math.nan],
    "finite": [0.0, 0.5, -0.5, 1.5, 2.5, -3.5, 0.3, -77.7],
    "divisor": [1.0, -2.0, 0.375, 3.0, -7.25, 100.0, 0.75, 5.0],
    "positive": [1.0, 2.0, 0.1, 0.5, 3.0, 7.25, 1.5, 4.0],
    "natural": [0.0, 0.9, 1.0, 1.5, 2.5, 7.99, 100.0, 127.0],
    "unit": [0.0, 0.5, -0.5, 0.25, 0.9, -0.9, 0.1, -0.3],
    "count": [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0],
    "large": [8.0, 8.5, 9.0, 9.75, 10.0, 11.0, 12.0, 13.0],
}


def values(scalar: Scalar, domain: str) -> Sequence[Number]:
    """Eight values of a type."""
    if scalar.is_float:
        # lavapipe takes a double that is narrowed and widened again for itself, so these must need no rounding.
        code = {16: "e", 32: "f", 64: "d"}[scalar.bits]
        return [struct.unpack(code, struct.pack(code, value))[0] for value in FLOATS[domain]]
    if scalar.kind == "bool":
        return [1] * 8 if domain in ("divisor", "positive", "large") else [0, 1] * 4
    top = 1 << scalar.bits - 1
    is_signed = scalar.kind == "int"
    match domain:
        case "any":
            return [0, 1, -1, -7, 33, 70, top - 1, -top] if is_signed else [0, 1, 2, 7, 33, 70, top, 2 * top - 1]
        case "divisor":
            return [1, 2, -2, -7, 3, 33, top - 1, -top] if is_signed else [1, 2, 3, 7, 33, 70, top, 2 * top - 2]
        case "natural":
            return [0, 1, 2, 7, 33, 70, 100, top - 1]
        case "finite" | "unit":
            return [0, 1, -1, 2, -3, 5, -7, 11] if is_signed else [0, 1, 2, 3, 4, 5, 7, 11]
    return [math.ceil(value) for value in FLOATS[domain]]


@cache
def column(operand: Operand, position: int, lane: int) -> list[Number]:
    """What one lane of the operand at a position holds in each row."""
    choices = values(operand.scalar, operand.domain)
    if lane == 0 and position < 2:
        return [choices[row // 8**position % 8] for row in range(ROWS)]
    return random.Random(100 * position + lane).choices(choices, k=ROWS)


def with_bits(probe: Probe) -> Iterator[Probe]:
    """The probe, and once more if a double may not hold all of its result."""
    yield probe
    scalars = [operand.scalar for operand in probe.operands]
    if any(it.bits == 64 for it in scalars) and not any(it.is_float for it in scalars):
        yield Probe(probe.code, probe.operands, probe.shape, as_bits=True)
