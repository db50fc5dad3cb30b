"""Scalar operations, by their names in LLVM. Every value, a float too, is its bits as an unsigned number.

An operation takes the operands' width first, and leaves it to the caller to cut the result to size.
"""

import math
import operator
import struct
from collections.abc import Callable

FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


def ones(bits: int) -> int:
    return (1 << bits) - 1


def signed(bits: int, number: int) -> int:
    return number - (number >> bits - 1 << bits)


def to_float(bits: int, number: int) -> float:
    return float(struct.unpack(FLOAT_FORMATS[bits], number.to_bytes(bits // 8, "little"))[0])


def from_float(bits: int, real: float) -> int:
    try:
        return int.from_bytes(struct.pack(FLOAT_FORMATS[bits], real), "little")
    except OverflowError:
        return from_float(bits, math.copysign(math.inf, real))


def to_unsigned(bits: int, number: int) -> int:
    real = to_float(bits, number)
    return max(int(real), 0) if math.isfinite(real) else 0


def on_floats(operation: Callable[[float, float], float]) -> Callable[[int, int, int], int]:
    return lambda bits, a, b: from_float(bits, operation(to_float(bits, a), to_float(bits, b)))


def extreme(choose: Callable[..., float], keeps_nan: bool) -> Callable[[int, int, int], int]:
    def operation(a: float, b: float) -> float:
        numbers = [real for real in (a, b) if not math.isnan(real)]
        if len(numbers) < (2 if keeps_nan else 1):
            return math.nan
        return choose(numbers, key=lambda real: (real, math.copysign(1, real)))

    return on_floats(operation)


def float_order(bits: int, a: int, b: int) -> str:
    left, right = to_float(bits, a), to_float(bits, b)
    return "eq" if left == right else "gt" if left > right else "lt" if left < right else "unordered"


OPERATIONS: dict[str, Callable[..., int]] = {
    "add": lambda bits, a, b: a + b,
    "sub": lambda bits, a, b: a - b,
    "mul": lambda bits, a, b: a * b,
    "udiv": lambda bits, a, b: a // b,
    "urem": lambda bits, a, b: a % b,
    "and": lambda bits, a, b: a & b,
    "or": lambda bits, a, b: a | b,
    "xor": lambda bits, a, b: a ^ b,
    "nand": lambda bits, a, b: ~(a & b),
    "xchg": lambda bits, a, b: b,
    "shl": lambda bits, a, b: a << min(b, bits),
    "lshr": lambda bits, a, b: a >> b,
    "ashr": lambda bits, a, b: signed(bits, a) >> b,
    "fshl": lambda bits, high, low, by: (high << bits | low) << by % bits >> bits,
    "fshr": lambda bits, high, low, by: (high << bits | low) >> by % bits,
    "umax": lambda bits, a, b: max(a, b),
    "umin": lambda bits, a, b: min(a, b),
    "smax": lambda bits, a, b: max(signed(bits, a), signed(bits, b)),
    "smin": lambda bits, a, b: min(signed(bits, a), signed(bits, b)),
    "uinc_wrap": lambda bits, a, b: 0 if a >= b else a + 1,
    "udec_wrap": lambda bits, a, b: b if a == 0 or a > b else a - 1,
    "usub_cond": lambda bits, a, b: a - b if a >= b else a,
    "usub.sat": lambda bits, a, b: max(a - b, 0),
    "ctpop": lambda bits, a: a.bit_count(),
    "cttz": lambda bits, a, _: (a & -a).bit_length() - 1 if a else bits,
    "bswap": lambda bits, a: int.from_bytes(a.to_bytes(bits // 8, "little"), "big"),
    "ptrmask": lambda bits, a, b: a & b,
    "fneg": lambda bits, a: a ^ 1 << bits - 1,
    "fadd": on_floats(operator.add),
    "fsub": on_floats(operator.sub),
    "fmul": on_floats(operator.mul),
    "maxnum": extreme(max, keeps_nan=False),
    "minnum": extreme(min, keeps_nan=False),
    "maximum": extreme(max, keeps_nan=True),
    "minimum": extreme(min, keeps_nan=True),
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "gt", "ge", "lt", "le")
}


def compare(relation: str, is_signed: bool, bits: int, a: int, b: int) -> int:
    return int(COMPARISONS[relation](signed(bits, a), signed(bits, b)) if is_signed else COMPARISONS[relation](a, b))
