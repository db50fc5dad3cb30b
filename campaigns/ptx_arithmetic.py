"""The PTX instructions that only compute. A register holds its bits as an unsigned number."""

import re
from collections.abc import Callable
from functools import cache, partial

from gpu_arithmetic import OPERATIONS, compare, float_order, from_float, ones, signed, to_float, to_unsigned
from gpu_memory import Trap
from ptx_floats import float_operation

TYPE = re.compile(r"([busf])(8|16|32|64|128)(x2)?|pred")
# LLVM's name for each operation, by PTX's name and the letters of the types that it takes.
NAMES = {
    **{name: dict.fromkeys("bp", name) for name in ("and", "or", "xor")},
    "add": {"s": "add", "u": "add", "f": "fadd"},
    "sub": {"s": "sub", "u": "sub", "f": "fsub"},
    "add.rn": {"f": "fadd"},
    "add.noftz": {"f": "fadd"},
    "sub.rn": {"f": "fsub"},
    "mul.lo": {"s": "mul", "u": "mul"},
    "max": {"s": "smax", "u": "umax", "f": "maxnum"},
    "min": {"s": "smin", "u": "umin", "f": "minnum"},
    "max.NaN": {"f": "maximum"},
    "min.NaN": {"f": "minimum"},
    "shf.l.wrap": {"b": "fshl"},
    "shf.r.wrap": {"b": "fshr"},
    "exch": {"b": "xchg"},
    "inc": {"u": "uinc_wrap"},
    "dec": {"u": "udec_wrap"},
}
# The orders of two floats for which each test holds.
ORDERED_TESTS = {"eq": ["eq"], "ne": ["lt", "gt"], "lt": ["lt"], "le": ["lt", "eq"], "gt": ["gt"], "ge": ["gt", "eq"]}
FLOAT_TESTS = {
    **ORDERED_TESTS,
    **{f"{test}u": [*orders, "unordered"] for test, orders in ORDERED_TESTS.items()},
    "nan": ["unordered"],
    "num": ["eq", "lt", "gt"],
}

Operation = Callable[..., int]


@cache
def split_type(name: str) -> tuple[str, int]:
    """The letter and the width of a type, or of each half of a pair."""
    if not (match := TYPE.fullmatch(name)):
        raise NotImplementedError(f"the PTX type {name}")
    return (match[1], int(match[2])) if match[1] else ("p", 1)


def extended(ty: str, number: int) -> int:
    letter, bits = split_type(ty)
    return signed(bits, number & ones(bits)) if letter == "s" else number & ones(bits)


def permute(low: int, high: int, selectors: int) -> int:
    result = 0
    for position in range(4):
        selector = selectors >> 4 * position
        byte = (high << 32 | low) >> 8 * (selector & 7) & 255
        wants_sign = selector & 8
        result |= (255 * (byte >> 7) if wants_sign else byte) << 8 * position
    return result


def insert_field(inserted: int, into: int, start: int, length: int) -> int:
    return into & ~(ones(length) << start) | (inserted & ones(length)) << start


def truncated_quotient(a: int, b: int) -> int:
    if not b:
        raise Trap("division by zero")
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def conversion(words: list[str]) -> Operation:
    *rounding, target, source = words
    (to_letter, to_bits), (from_letter, from_bits) = split_type(target), split_type(source)
    if to_letter == from_letter == "f" and rounding in ([], ["rn"]):
        return lambda a: from_float(to_bits, to_float(from_bits, a))
    if to_letter == "f" and from_letter in "su" and rounding == ["rn"]:
        return lambda a: from_float(to_bits, extended(source, a))
    if (to_letter, from_letter, rounding) == ("u", "f", ["rzi"]):
        return lambda a: min(to_unsigned(from_bits, a & ones(from_bits)), ones(to_bits))
    if "f" in (to_letter, from_letter) or rounding:
        raise NotImplementedError(f"cvt.{'.'.join(words)}")
    return lambda a: extended(target, extended(source, a))


def on_operands(words: list[str], ty: str) -> Operation:
    """Takes operands that are cut to the type's width."""
    letter, bits = split_type(ty)
    if letter == "f" and (on_floats := float_operation(words, bits)):
        return on_floats
    number = partial(extended, ty)
    match words:
        case ["not"]:
            return lambda a: ~a
        case ["neg"] if letter == "s":
            return lambda a: -a
        case ["neg"]:
            return partial(OPERATIONS["fneg"], bits)
        case ["selp"]:
            return lambda if_true, if_false, condition: if_true if condition & 1 else if_false
        case ["cas"]:
            return lambda old, expected, wanted: wanted if old == expected else old
        case ["shl"]:
            return partial(OPERATIONS["shl"], bits)
        case ["shr"]:
            return partial(OPERATIONS["ashr" if letter == "s" else "lshr"], bits)
        case ["shf", "l" | "r", "wrap"]:
            return lambda low, high, by: OPERATIONS[NAMES[".".join(words)][letter]](bits, high, low, by)
        case ["mad", "lo"]:
            return lambda a, b, c: a * b + c
        case ["mul", "hi"]:
            return lambda a, b: number(a) * number(b) >> bits
        case ["div"]:
            return lambda a, b: truncated_quotient(number(a), number(b))
        case ["rem"]:
            return lambda a, b: a - b * truncated_quotient(number(a), number(b))
        case ["abs"]:
            return lambda a: abs(number(a))
        case ["clz"]:
            return lambda a: bits - a.bit_length()
        case ["popc"]:
            return int.bit_count
        case ["bfe"] if letter == "u":
            return lambda a, start, length: a >> start & ones(length)
        case ["bfe"]:
            return lambda a, start, length: signed(length, signed(bits, a) >> start & ones(length))
        case ["bfi"]:
            return insert_field
        case ["setp", relation] if letter == "f" and relation in FLOAT_TESTS:
            return lambda a, b: int(float_order(bits, a, b) in FLOAT_TESTS[relation])
        case ["setp", "eq" | "ne" | "lt" | "le" | "gt" | "ge" as relation] if letter != "f":
            return partial(compare, relation, letter == "s", bits)
        case ["prmt"]:
            return permute
    if letter not in NAMES.get(".".join(words), {}):
        raise NotImplementedError(f"the PTX instruction {'.'.join([*words, ty])}")
    return partial(OPERATIONS[NAMES[".".join(words)][letter]], bits)


@cache
def operation(instruction: str) -> Operation:
    """The function that an instruction such as `mad.lo.s32` computes, from its source operands."""
    *words, ty = instruction.split(".")
    match words:
        case ["cvt", *_]:
            return conversion([*words[1:], ty])
        case ["mul" | "mad", "wide"]:
            return lambda a, b, c=0: extended(ty, a) * extended(ty, b) + c
    compute, bits = on_operands(words, ty), split_type(ty)[1]
    mask = ones(bits)
    cut = mask.__and__

    def on_scalars(*given: int) -> int:
        return compute(*map(cut, given)) & mask

    def on_pairs(*given: int) -> int:
        return on_scalars(*given) | on_scalars(*(operand >> bits for operand in given)) << bits

    return on_pairs if ty.endswith("x2") else on_scalars
