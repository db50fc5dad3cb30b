"""What SPIR-V's scalar instructions compute, in exact arithmetic. Values are bit patterns."""

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction

FORMATS = {16: "e", 32: "f", 64: "d"}
ROUNDINGS: dict[str, Callable[[Fraction], int]] = {"RTE": round, "RTZ": math.trunc, "RTP": math.ceil, "RTN": math.floor}


class Undefined(Exception):
    """The specification allows any result, or any NaN."""


def signed(bits: int, width: int) -> int:
    return bits - (bits >> width - 1 << width)


def real(bits: int, width: int) -> float:
    return float(struct.unpack(FORMATS[width], bits.to_bytes(width // 8, "little"))[0])


def float_bits(value: float, width: int) -> int:
    if math.isnan(value):
        raise Undefined
    return int.from_bytes(struct.pack(FORMATS[width], value), "little")


def round_to_float(value: float, width: int, mode: str) -> int:
    if value == 0 or not math.isfinite(value):
        return float_bits(value, width)
    digits, top = {16: (11, 15), 32: (24, 127), 64: (53, 1023)}[width]
    exponent = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    step = Fraction(2) ** (max(exponent, 2 - top) - digits)
    rounded, largest = ROUNDINGS[mode](Fraction(value) / step) * step, (2**digits - 1) * 2 ** (top + 1 - digits)
    overflow = math.inf if mode in ("RTE", "RTP" if value > 0 else "RTN") else largest
    return float_bits(math.copysign(overflow if abs(rounded) > largest else rounded, value), width)


def convert(op: str, bits: int, source: int, result: int, mode: str | None, saturates: bool) -> int:
    if op in ("ConvertFToU", "ConvertFToS", "FConvert"):
        value = real(bits, source)
    else:
        value = signed(bits, source) if op in ("ConvertSToF", "SConvert", "SatConvertSToU") else bits
    if op in ("ConvertSToF", "ConvertUToF", "FConvert"):
        return round_to_float(value, result, mode or "RTE")
    low = -(1 << result - 1) if op in ("ConvertFToS", "SConvert", "SatConvertUToS") else 0
    whole = ROUNDINGS[mode or "RTZ"](Fraction(value)) if math.isfinite(value) else value
    clamped = 0 if math.isnan(whole) else int(min(max(whole, low), low + (1 << result) - 1))
    if saturates or op.startswith("Sat"):
        return clamped
    if isinstance(value, float) and clamped != whole:
        raise Undefined
    return int(whole)


def quotient(a: int, b: int, width: int) -> int:
    if b == 0 or (a, b) == (-(1 << width - 1), -1):
        raise Undefined
    return math.trunc(Fraction(a, b))


def below(amount: int, limit: int) -> int:
    if amount >= limit:
        raise Undefined
    return amount


def float_modulo(a: float, b: float, width: int) -> int:
    if not (math.isfinite(a) and math.isfinite(b) and b) or Fraction(a) % Fraction(b) == 0:
        raise Undefined
    return round_to_float(float(Fraction(a) % Fraction(b)), width, "RTE")


# Each takes two patterns and their width.
ON_INTEGERS: dict[str, Callable[[int, int, int], int]] = {
    "IAdd": lambda a, b, w: a + b,
    "ISub": lambda a, b, w: a - b,
    "IMul": lambda a, b, w: a * b,
    "UDiv": quotient,
    "UMod": lambda a, b, w: a - b * quotient(a, b, w),
    "SDiv": lambda a, b, w: quotient(signed(a, w), signed(b, w), w),
    "SRem": lambda a, b, w: a - b * quotient(signed(a, w), signed(b, w), w),
    "SMod": lambda a, b, w: 0 * quotient(signed(a, w), signed(b, w), w) + signed(a, w) % signed(b, w),
    "BitwiseAnd": lambda a, b, w: a & b,
    "BitwiseOr": lambda a, b, w: a | b,
    "BitwiseXor": lambda a, b, w: a ^ b,
    "ShiftLeftLogical": lambda a, b, w: a << below(b, w),
    "ShiftRightLogical": lambda a, b, w: a >> below(b, w),
    "ShiftRightArithmetic": lambda a, b, w: signed(a, w) >> below(b, w),
}
# The second member of the result.
HIGH_PARTS: dict[str, Callable[[int, int, int], int]] = {
    "IAddCarry": lambda a, b, w: a + b >> w,
    "ISubBorrow": lambda a, b, w: int(a < b),
    "UMulExtended": lambda a, b, w: a * b >> w,
    "SMulExtended": lambda a, b, w: signed(a, w) * signed(b, w) >> w,
}
ON_ONE_INTEGER: dict[str, Callable[[int, int], int]] = {
    "SNegate": lambda a, w: -a,
    "Not": lambda a, w: ~a,
    "BitCount": lambda a, w: a.bit_count(),
    "BitReverse": lambda a, w: int(f"{a:0{w}b}"[::-1], 2),
}
CLASSES: dict[str, Callable[[int, int], bool]] = {
    "IsNan": lambda a, w: math.isnan(real(a, w)),
    "IsInf": lambda a, w: math.isinf(real(a, w)),
    "IsFinite": lambda a, w: math.isfinite(real(a, w)),
    "IsNormal": lambda a, w: {16: 2**-14, 32: 2**-126, 64: 2**-1022}[w] <= abs(real(a, w)) < math.inf,
    "SignBitSet": lambda a, w: signed(a, w) < 0,
}
RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "Equal": operator.eq,
    "NotEqual": operator.ne,
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}


def compare(kind: str, relation: str, a: int, b: int, width: int) -> bool:
    left, right = ((real(x, width) if kind[0] == "F" else signed(x, width) if kind == "S" else x) for x in (a, b))
    return kind == "FUnord" if math.isnan(left) or math.isnan(right) else RELATIONS[relation](left, right)
