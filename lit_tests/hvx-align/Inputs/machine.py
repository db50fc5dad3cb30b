"""Interprets the integer and vector IR of HVX kernels, with poison, and with the masks that the code generator drops.

A value is a list of unsigned lanes, and a scalar has one. A poison lane is None.
"""

import operator
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from typing import Any

Lanes = list[Any]
TYPE = re.compile(r"[<\[](\d+) x (\w+)[>\]]|\b(i\d+|ptr)\b")
VALUE = re.compile(r"(splat \(.*\)|<[^<]*>|[-%\w.]+)$")
COMMA = re.compile(r", (?![^<]*>)")
# How a masked access states its alignment before LLVM 22.
ALIGNMENT_OPERAND = re.compile(r"(@llvm\.masked\..*\bptr )([^,]+), i32 (\d+)")
WORDS = {"true": 1, "false": 0, "zeroinitializer": 0, "null": 0, "poison": None, "undef": None}
FORMATS = {8: "B", 16: "H", 32: "I", 64: "Q"}
FROZEN = 0xA5A5A5A5
MOST_BLOCKS = 2000
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor", "eq", "ne")},
    **{f"u{name}": getattr(operator, name) for name in ("lt", "le", "gt", "ge")},
    "and": operator.and_,
    "or": operator.or_,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "udiv": operator.floordiv,
    "umin": min,
    "umax": max,
    "usub.sat": lambda a, b: max(a - b, 0),
}
SIGNED = {"slt": "ult", "sle": "ule", "sgt": "ugt", "sge": "uge", "smin": "umin", "smax": "umax", "ashr": "lshr"}


class Undefined(Exception):
    pass


@cache
def shape(text: str) -> tuple[int, int]:
    """The lanes of the first type in the text, and the bits of each."""
    found = TYPE.search(text)
    assert found, text
    element = found[2] or found[3]
    return int(found[1] or 1), 32 if element == "ptr" else int(element[1:])


@cache
def constant(text: str, lanes: int, bits: int) -> Lanes:
    words = re.findall(r"i\d+ ([-\w]+)", text) or [text]
    return [WORDS[word] if word in WORDS else int(word) % (1 << bits) for word in words] * (lanes // len(words))


def signed(value: Lanes, bits: int) -> Lanes:
    return [lane and lane - (lane >> bits - 1 << bits) for lane in value]


def wrapped(value: Lanes, bits: int) -> Lanes:
    ones = (1 << bits) - 1
    return [lane and lane & ones for lane in value]


def recut(value: Lanes, old: int, new: int) -> Lanes:
    """The same bits in lanes of another width. One poison bit spoils its lane."""
    if old == new:
        return value
    if old in FORMATS and new in FORMATS and None not in value:
        packed = struct.pack(f"<{len(value)}{FORMATS[old]}", *value)
        return list(struct.unpack(f"<{len(value) * old // new}{FORMATS[new]}", packed))
    if new < old:
        return [lane and lane >> at & (1 << new) - 1 for lane in value for at in range(0, old, new)]
    groups = (value[at : at + new // old] for at in range(0, len(value), new // old))
    return [None if None in group else sum(lane << old * at for at, lane in enumerate(group)) for group in groups]


def defined(value: Lanes) -> Lanes:
    if None in value:
        raise Undefined("poison decides what happens")
    return value


@dataclass
class Instruction:
    text: str
    result: str = ""
    opcode: str = ""
    # A constant is named by its type and text.
    operands: list[str] = field(default_factory=list)
    operand_bits: list[int] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    lanes: int = 0
    bits: int = 0
    alignment: int = 1


class Function:
    def __init__(self, head: str, body: str) -> None:
        self.parameters = re.split(r", (?=ptr|i\d|<)", head)
        self.constants: dict[str, Lanes] = {}
        self.blocks: dict[str, list[Instruction]] = {}
        for label, lines in re.findall(r"^([-\w.]+):.*\n((?:  .*\n)+)", body, re.MULTILINE):
            self.blocks[label] = [
                self.parse(line.strip()) for line in lines.splitlines() if 'asm sideeffect ""' not in line
            ]

    def name_bitcast(self, cast: re.Match[str]) -> str:
        name, (lanes, bits) = f"%bitcast.{len(self.constants)}", shape(cast[1])
        self.constants[name] = recut(constant(cast[2], lanes, bits), bits, shape(cast[3])[1])
        return name

    def parse(self, text: str) -> Instruction:
        text = re.sub(r"bitcast \((<.*?>) (.*?) to (.*?)\)", self.name_bitcast, text)
        inst = Instruction(text)
        text = ALIGNMENT_OPERAND.sub(r"\1align \3 \2", text)
        if stated := re.search(r"align (\d+)", text):
            inst.alignment = int(stated[1])
        inst.result, _, text = re.sub(r", (align \d+|!.*)|tail (?=call)", "", text).rpartition(" = ")
        inst.opcode, _, text = text.partition(" ")
        inst.labels = re.findall(r"%([-\w.]+) \]" if inst.opcode == "phi" else r"label %([-\w.]+)", text)
        result_type = text
        if inst.opcode == "call":
            call = re.fullmatch(r"(.*) @llvm\.(.*?)(?:\.(?:v\d+i\d+|i\d+|p0|128B))*\((.*)\).*", text)
            assert call, inst.text
            result_type, inst.opcode, text = call.groups()
        elif inst.opcode in ("load", "getelementptr"):
            result_type, text = COMMA.split(text, 1)
        elif inst.opcode == "icmp":
            inst.opcode, text = text.removeprefix("samesign ").split(" ", 1)
        elif " to " in text:
            text, result_type = text.split(" to ")
        pieces = COMMA.split(re.sub(r"\[ |, %[-\w.]+ \]|(, )?label %[-\w.]+|^void$", "", text)) if text else []
        lanes = bits = 0
        for piece in filter(None, pieces):
            value = VALUE.search(piece)
            assert value, inst.text
            if TYPE.search(before := piece[: value.start()]):
                lanes, bits = shape(before)
            name = value[0]
            if not name.startswith("%"):
                name = f"{lanes} {bits} {name}"
                self.constants[name] = constant(value[0], lanes, bits)
            inst.operands.append(name)
            inst.operand_bits.append(bits)
        if TYPE.search(result_type):
            inst.lanes, inst.bits = shape(result_type)
        return inst


def functions(module: str) -> dict[str, Function]:
    found = re.findall(r"^define [^@]*@(\w+)\((.*)\).*\{\n((?:.*\n)*?)\}", module, re.MULTILINE)
    return {name: Function(head, body) for name, head, body in found}


class Machine:
    """With a `source`, it may touch only the bytes that that one has."""

    def __init__(self, memory: Lanes, source: "Machine | None" = None) -> None:
        self.memory, self.source = memory.copy(), source
        self.touched: dict[str, set[int]] = {"reads": set(), "writes": set()}
        # The labels of the blocks that have run, in that order.
        self.trail: list[str] = []

    def touch(self, how: str, inst: Instruction, pointer: Lanes, size: int, mask: Lanes | None) -> list[int]:
        start = defined(pointer)[0]
        places = list(range(start, start + size))
        if mask:
            repeats = range(size // len(defined(mask)))
            places = list(compress(places, mask if len(repeats) == 1 else [on for on in mask for _ in repeats]))
        if not places and "ferrule.nonempty" in inst.text:
            raise Undefined("the mask is empty")
        if places and start % inst.alignment:
            raise Undefined("the address is not aligned")
        if self.source and not self.source.touched[how].issuperset(places):
            raise Undefined(f"it {how} bytes that the source does not")
        self.touched[how].update(places)
        return places

    def evaluate(self, inst: Instruction, values: list[Lanes]) -> Lanes:
        if inst.opcode in ("sideeffect", "prefetch"):
            return []
        bits = inst.operand_bits[0]
        match SIGNED.get(inst.opcode, inst.opcode), *values:
            case name, left, right if name in ARITHMETIC:
                if name != inst.opcode:
                    left, right = signed(left, bits), signed(right, bits)
                apply, ones = ARITHMETIC[name], (1 << bits) - 1
                return [
                    None if a is None or b is None else apply(a, b) & ones for a, b in zip(left, right, strict=True)
                ]
            case "getelementptr", [base], [index]:
                return [None if None in (base, index) else (base + index * inst.lanes * inst.bits // 8) % (1 << 32)]
            case "bitcast", value:
                return recut(value, bits, inst.bits)
            case "freeze", value:
                return [FROZEN % (1 << bits) if lane is None else lane for lane in value] if None in value else value
            case "zext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "strip.invariant.group", value:
                return wrapped(value, inst.bits)
            case "trunc" | "sext", value:
                return wrapped(signed(value, bits), inst.bits)
            case "select", flags, yes, no:
                flags = flags * (len(yes) // len(flags))
                return [None if flag is None else a if flag else b for flag, a, b in zip(flags, yes, no, strict=True)]
            case "shufflevector", left, right, picks:
                both = left + right
                return [None if pick is None else both[pick] for pick in picks]
            case "insertelement", vector, value, [index]:
                return vector[:index] + value + vector[index + 1 :]
            case "extractelement", vector, [index]:
                return [vector[index]]
            case "load" | "masked.load", pointer, *rest:
                size = inst.lanes * inst.bits // 8
                self.touch("reads", inst, pointer, size, rest[0] if rest else None)
                value = recut(self.memory[pointer[0] : pointer[0] + size], 8, inst.bits)
                return [a if on else b for a, on, b in zip(value, *rest, strict=True)] if rest else value
            case "store" | "masked.store", value, pointer, *rest:
                value = recut(value, bits, 8)
                for place in self.touch("writes", inst, pointer, len(value), rest[0] if rest else None):
                    self.memory[place] = value[place - pointer[0]]
                return []
            case "cttz", [word], _:
                return [word if word is None else (word & -word).bit_length() - 1 if word else bits]
            case "ctlz", [word], _:
                return [word if word is None else bits - word.bit_length()]
            case "get.active.lane.mask", [first], [limit]:
                return [first + lane < limit for lane in range(inst.lanes)]
            case "assume", [holds]:
                if not holds:
                    raise Undefined("the assumption is false")
                return []
        return self.evaluate_hvx(inst, values)

    def evaluate_hvx(self, inst: Instruction, values: list[Lanes]) -> Lanes:
        width = inst.lanes * inst.bits // 8
        match inst.opcode.removeprefix("hexagon.V6."), *values:
            case "vlalignb" | "vlalignbi" | "valignb" | "valignbi" as name, high, low, [amount]:
                if name.endswith("i") and amount > 7:
                    raise Undefined("the immediate does not fit")
                start = amount % width if name.startswith("valign") else width - amount % width
                return recut(recut(low + high, 32, 8)[start : start + width], 8, 32)
            case "pred.scalar2", [address]:
                return [lane < address % inst.lanes for lane in range(inst.lanes)]
            case "pred.scalar2v2", [address]:
                return [lane <= (address - 1) % inst.lanes for lane in range(inst.lanes)]
            case "vandqrt", mask, [bits]:
                return [word & bits for word in recut([255 * on for on in mask], 8, 32)]
            case "vandvrt", register, [0xFFFFFFFF]:
                return [byte != 0 for byte in recut(register, 32, 8)]
            case "veqb", left, right:
                return [a == b for a, b in zip(recut(left, 32, 8), recut(right, 32, 8), strict=True)]
            case "pred.not", mask:
                return [not on for on in mask]
            case "vS32b.qpred.ai" | "vS32b.nqpred.ai" as name, mask, [address], register:
                block, flags = address - address % len(mask), [on != ("nq" in name) for on in mask]
                value = recut(register, 32, 8)
                for place in self.touch("writes", inst, [block], len(value), flags):
                    self.memory[place] = value[place - block]
                return []
            case "pred.or" | "pred.or.n" | "pred.and" | "pred.and.n" as name, left, right:
                combine = operator.or_ if ".or" in name else operator.and_
                return [combine(a, b != name.endswith(".n")) for a, b in zip(left, right, strict=True)]
        raise NotImplementedError(inst.text)

    def run(self, function: Function, arguments: list[Lanes]) -> None:
        values = function.constants | {
            text.split()[-1]: value for text, value in zip(function.parameters, arguments, strict=True)
        }
        previous, label = "", next(iter(function.blocks))
        for _ in range(MOST_BLOCKS):
            self.trail.append(label)
            *body, last = function.blocks[label]
            phis = [phi for phi in body if phi.opcode == "phi"]
            values |= {phi.result: values[phi.operands[phi.labels.index(previous)]] for phi in phis}
            try:
                for inst in body[len(phis) :]:
                    values[inst.result] = self.evaluate(inst, [values[name] for name in inst.operands])
                inst = last
                if inst.opcode == "ret":
                    return
                previous, label = label, inst.labels[not defined(values[inst.operands[0]])[0] if inst.operands else 0]
            except Undefined as error:
                raise Undefined(f"{error}: {inst.text[:200]}") from None
        raise Undefined("it does not end")
