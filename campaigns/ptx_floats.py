"""PTX's arithmetic on floats beyond sums. It rounds to nearest, and takes an approximate result to be the exact one."""

import math
from collections.abc import Callable
from fractions import Fraction

from gpu_arithmetic import from_float, to_float

# `ftz` only matters for subnormal numbers, which are kept here.
PRECISIONS = {"rn", "approx", "ftz"}


def quotient(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def root(a: float) -> float:
    return math.sqrt(a) if a >= 0 else math.nan


def fused(a: float, b: float, c: float) -> float:
    """Where the plain result is not finite, or the product is zero, that result is right."""
    plain = a * b + c
    return float(Fraction(a) * Fraction(b) + Fraction(c)) if a and b and math.isfinite(plain) else plain


FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "mul": lambda a, b: a * b,
    "div": quotient,
    "fma": fused,
    "rcp": lambda a: quotient(1, a),
    "sqrt": root,
    "rsqrt": lambda a: quotient(1, root(a)),
}


def float_operation(words: list[str], bits: int) -> Callable[..., int] | None:
    name, *modifiers = words
    if name not in FUNCTIONS or not PRECISIONS.issuperset(modifiers):
        return None
    function = FUNCTIONS[name]
    return lambda *given: from_float(bits, function(*(to_float(bits, operand) for operand in given)))
