"""The probes of conversions and operators, which both languages spell alike."""

import itertools
from collections.abc import Iterable, Iterator

from probe import Operand, Probe, Scalar, with_bits

ARITHMETIC = ["+", "-", "*", "/", "%"]
BITWISE = ["&", "|", "^", "<<", ">>"]
TESTS = ["<", ">=", "==", "!=", "&&", "||"]
BOOL = Scalar("bool", "bool", 1)

Pairs = Iterable[tuple[Scalar, Scalar]]


def domains(language: str, operator: str, left: Scalar, right: Scalar) -> tuple[str, str]:
    """Those in which the operator is defined."""
    has_floats = left.is_float or right.is_float
    if language == "glsl" and operator in ("<<", ">>"):
        return "any", "count"
    if language == "glsl" and operator == "%":
        return "natural", "positive"
    if operator == "%" and has_floats:
        return "finite", "positive" if not right.is_float else "divisor"
    if operator in ("/", "%"):
        return "any", "divisor"
    return "any", "any"


def tolerance(operator: str, *scalars: Scalar) -> float:
    """Floats are divided inexactly, and those of few bits may be computed with more."""
    floats = [scalar.bits for scalar in scalars if scalar.is_float]
    if floats and min(floats) <= 16:
        return 2e-3
    return 1e-5 if floats and operator in ("/", "%") else 0


def binary(language: str, pairs: Pairs) -> Iterator[Probe]:
    for (left, right), operator in itertools.product(pairs, ARITHMETIC + BITWISE + TESTS):
        if operator in BITWISE and (left.is_float or right.is_float):
            continue
        if language == "glsl" and (operator in ("&&", "||")) != (BOOL in (left, right)):
            continue
        first, second = domains(language, operator, left, right)
        operands = Operand(left, first), Operand(right, second)
        probe = Probe(f"$a {operator} $b", operands, tolerance=tolerance(operator, left, right))
        yield from [probe] if operator in TESTS else with_bits(probe)


def compound(language: str, pairs: Pairs) -> Iterator[Probe]:
    for (left, right), operator in itertools.product(pairs, ARITHMETIC + BITWISE):
        if operator in BITWISE and (left.is_float or right.is_float):
            continue
        first, second = domains(language, operator, left, right)
        if right.is_float and not left.is_float:
            first, second = "large", "positive"
        operands = Operand(left, first), Operand(right, second)
        code = f"{left.name} v = $a; v {operator}= $b; v"
        yield Probe(code, operands, tolerance=tolerance(operator, left, right))


def conversions(pairs: Pairs) -> Iterator[Probe]:
    for old, new in pairs:
        domain = "natural" if old.is_float and new.kind in ("int", "uint") else "any"
        close = tolerance("", old, new)
        yield from with_bits(Probe(f"{new.name}($a)", (Operand(old, domain),), tolerance=close))
        yield Probe(f"{new.name} v = $a; v", (Operand(old, domain),), tolerance=close)
        if old.is_float and new.kind == "int":
            yield Probe(f"{new.name}($a)", (Operand(old, "finite"),))
        yield Probe("$c ? $a : $b", (Operand(old), Operand(new), Operand(BOOL)), tolerance=close)


def unary(scalars: Iterable[Scalar]) -> Iterator[Probe]:
    for scalar in scalars:
        steps = [f"{scalar.name} v = $a; {step}" for step in ("++v", "--v", "v++", "v--; v")]
        for code in ["-$a", "+$a", "~$a", "!$a", *steps]:
            yield from with_bits(Probe(code, (Operand(scalar),), tolerance=tolerance("", scalar)))


def literals(language: str, spellings: Iterable[str], scalars: Iterable[Scalar]) -> Iterator[Probe]:
    """Each literal alone, and on either side of each type. These operators show the sign and width of the meeting."""
    for literal in spellings:
        is_float = "x" not in literal and any(letter in literal for letter in ".e")
        yield Probe(literal)
        for scalar in scalars:
            close = 2e-3 if "h" in literal else max(tolerance("/", scalar), 1e-6 * is_float)
            for code in (f"$a + {literal}", f"$a < {literal}", f"{literal} / $a", f"$b ? {literal} : $a"):
                domain = "divisor" if "/" in code else "any"
                yield Probe(code, (Operand(scalar, domain), Operand(BOOL)), tolerance=close)
            if not is_float and not scalar.is_float:
                count = Operand(scalar, "count" if language == "glsl" else "any")
                yield Probe(f"{literal} >> $a", (count,))
                yield Probe(f"({literal} << $a) - 17 < 0", (count,))
