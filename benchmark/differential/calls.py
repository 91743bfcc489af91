"""Probes from a short notation for calls.

In `pow(T3:positive, T3)`, each argument is a type, a shape and a domain, which is `finite` unless it is given. `T` is
each of the types that the call is tried with. The shape of the result follows `->`; without it, it is the first operand's.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from probe import Operand, Probe, Scalar, with_bits

OPERAND = re.compile(
    r"(?:(?<=, )|(?<=\())(T|bool|u?int|float|double|u64)(\d(?:x\d)?)?(?::(\w+))?(?=[,)](?!pack_|\(|-))"
)


def parse_shape(text: str | None) -> tuple[int, ...]:
    return tuple(int(extent) for extent in text.split("x")) if text else ()


def calls(notations: Iterable[str], scalars: Sequence[Scalar], known: Sequence[Scalar]) -> Iterator[Probe]:
    for notation in notations:
        for scalar in scalars:
            yield from with_bits(call(notation, scalar, known))


def call(notation: str, scalar: Scalar, known: Sequence[Scalar]) -> Probe:
    named = {it.name: it for it in known}
    named |= {"T": scalar, "u64": named["uint64_t"]}
    operands: list[Operand] = []

    def placeholder(match: re.Match[str]) -> str:
        operands.append(Operand(named[match[1]], match[3] or "finite", parse_shape(match[2])))
        return f"${chr(ord('a') + len(operands) - 1)}"

    code, arrow, result = notation.partition(" ->")
    code = re.sub(r"\bT\b", scalar.name, OPERAND.sub(placeholder, code))
    shape = parse_shape(result.strip()) if arrow or not operands else operands[0].shape
    floats = [it.scalar.bits for it in operands if it.scalar.is_float]
    tolerance = 2e-2 if floats and min(floats) <= 16 else 1e-4 if floats else 0
    return Probe(code, tuple(operands), shape, tolerance=tolerance)


def each(names: str, arguments: str) -> list[str]:
    return [name + arguments for name in names.split()]
