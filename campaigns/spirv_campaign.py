"""Random SPIR-V instructions on edge values, translated for this machine: each gives the bits that the oracle does."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import spirv_oracle as oracle
from opencl_host import Launch, build, execute
from seeds import run_campaign
from tools import READER, run

CASES, SLOT = 150, 32
INTEGERS, FLOATS = ["i8", "i16", "i32", "i64"], ["f16", "f32", "f64"]


@dataclass(frozen=True)
class Case:
    op: str
    operands: list[str]
    result: str
    compute: Callable[..., int]
    decorations: tuple[str, ...] = ()
    # Operands that are scalars even where the others are vectors.
    fixed: tuple[int, ...] = ()


def width(ty: str) -> int:
    return int(ty[1:])


def edge_value(rng: random.Random, ty: str) -> int:
    bits, near = width(ty), rng.choice([0, 0, 1, -1, 2, -3])
    if rng.random() < 0.3:
        return rng.getrandbits(bits)
    number = rng.choice([1, -1]) * rng.choice([rng.randrange(70), 1 << rng.randrange(66), 65504, rng.getrandbits(30)])
    if ty in FLOATS:
        scale = rng.choice([1, 1, 1, 0.5, 0.25, 2.0**-25, 2.0**-150, 2.0**100, float("inf")])
        number = oracle.round_to_float(number * scale if number else 0.0, bits, "RTE")
    return (number + near) % (1 << bits)


def conversion(rng: random.Random) -> Case:
    with_floats = ["ConvertFToU", "ConvertFToS", "ConvertSToF", "ConvertUToF", "FConvert"]
    op = rng.choice([*with_floats, "UConvert", "SConvert", "SatConvertSToU", "SatConvertUToS"])
    source = rng.choice(FLOATS if op in ("ConvertFToU", "ConvertFToS", "FConvert") else INTEGERS)
    result = rng.choice(FLOATS if op in ("ConvertSToF", "ConvertUToF", "FConvert") else INTEGERS)
    mode = rng.choice([None, *oracle.ROUNDINGS]) if "f" in source + result else None
    saturates = result in INTEGERS and rng.random() < 0.6
    decorations = (f"FPRoundingMode {mode}",) * bool(mode) + ("SaturatedConversion",) * saturates
    return Case(
        op,
        [source],
        result,
        lambda a: oracle.convert(op, a, width(source), width(result), mode, saturates),
        decorations,
    )


def arithmetic(rng: random.Random) -> Case:
    ty, real = rng.choice(INTEGERS), rng.choice(FLOATS)
    w, fw = width(ty), width(real)
    binary, high, unary = (
        rng.choice(list(table)) for table in (oracle.ON_INTEGERS, oracle.HIGH_PARTS, oracle.ON_ONE_INTEGER)
    )
    test, relation = rng.choice(list(oracle.CLASSES)), rng.choice(list(oracle.RELATIONS))
    kind = rng.choice(["FOrd", "FUnord", *(["I"] if relation in ("Equal", "NotEqual") else ["S", "U"])])
    compared = real if kind[0] == "F" else ty
    offset = rng.randint(0, w)
    count = rng.randint(0, w - offset)
    mask, place = (1 << count) - 1 << offset, (offset, count)
    return rng.choice(
        [
            Case(binary, [ty, ty], ty, lambda a, b: oracle.ON_INTEGERS[binary](a, b, w)),
            Case(high, [ty, ty], ty, lambda a, b: oracle.HIGH_PARTS[high](a, b, w)),
            Case(unary, [ty], ty, lambda a: oracle.ON_ONE_INTEGER[unary](a, w)),
            Case(test, [real], "b8", lambda a: oracle.CLASSES[test](a, fw)),
            Case(
                kind + relation,
                [compared] * 2,
                "b8",
                lambda a, b: oracle.compare(kind, relation, a, b, width(compared)),
            ),
            Case(
                "FMod", [real] * 2, real, lambda a, b: oracle.float_modulo(oracle.real(a, fw), oracle.real(b, fw), fw)
            ),
            Case("BitFieldInsert", [ty, ty], ty, lambda a, b: a & ~mask | b << offset & mask, fixed=place),
            Case("BitFieldUExtract", [ty], ty, lambda a: (a & mask) >> offset, fixed=place),
            Case(
                "BitFieldSExtract",
                [ty],
                ty,
                lambda a: count and oracle.signed((a & mask) >> offset, count),
                fixed=place,
            ),
        ]
    )


class Kernel:
    """Each case reads slots of one buffer, and writes a slot of another."""

    def __init__(self) -> None:
        self.decorations: list[str] = []
        self.globals = {"void": "OpTypeVoid", "i8": "OpTypeInt 8 0", "bytes": "OpTypePointer CrossWorkgroup %i8"}
        self.code: list[str] = []
        self.inputs = bytearray()

    def declare(self, name: str, definition: str) -> str:
        self.globals.setdefault(name, definition)
        return f"%{name}"

    def type(self, scalar: str, lanes: int = 1) -> str:
        kinds = {"i": f"OpTypeInt {width(scalar)} 0", "f": f"OpTypeFloat {width(scalar)}", "b": "OpTypeBool"}
        lane = self.declare(scalar, kinds[scalar[0]])
        return lane if lanes == 1 else self.declare(f"{scalar}x{lanes}", f"OpTypeVector {lane} {lanes}")

    def constant(self, scalar: str, values: list[int]) -> str:
        parts = [self.declare(f"{scalar}_{value}", f"OpConstant {self.type(scalar)} {value}") for value in values]
        if len(parts) == 1:
            return parts[0]
        return self.declare(
            f"c{len(self.globals)}", f"OpConstantComposite {self.type(scalar, len(parts))} {' '.join(parts)}"
        )

    def emit(self, text: str) -> str:
        self.code.append(f"%v{len(self.code)} = Op{text}")
        return f"%v{len(self.code) - 1}"

    def slot(self, buffer: str, offset: int, ty: str) -> str:
        pointer = self.declare(f"to_{ty[1:]}", f"OpTypePointer CrossWorkgroup {ty}")
        return self.emit(
            f"Bitcast {pointer} " + self.emit(f"PtrAccessChain %bytes {buffer} {self.constant('i32', [offset])}")
        )

    def operand(self, scalar: str, values: list[int], is_constant: bool) -> str:
        ty = self.type(scalar, len(values))
        if is_constant:
            return self.emit(f"Bitcast {ty} {self.constant('i' + scalar[1:], values)}")
        self.inputs += pack(scalar, values).ljust(SLOT, b"\0")
        return self.emit(f"Load {ty} {self.slot('%in', len(self.inputs) - SLOT, ty)}")

    def add(self, number: int, case: Case, rows: list[list[int]], is_constant: bool) -> None:
        lanes = len(rows)
        operands = [self.operand(ty, [row[n] for row in rows], is_constant) for n, ty in enumerate(case.operands)]
        operands += [self.operand("i32", [value], is_constant) for value in case.fixed]
        ty = self.type(case.result, lanes)
        pair = self.declare(f"two_{ty[1:]}", f"OpTypeStruct {ty} {ty}") if case.op in oracle.HIGH_PARTS else None
        result = self.emit(f"{case.op} {pair or ty} {' '.join(operands)}")
        self.decorations += [f"OpDecorate {result} {decoration}" for decoration in case.decorations]
        if pair:
            result = self.emit(f"CompositeExtract {ty} {result} 1")
        if case.result == "b8":
            ty = self.type("i8", lanes)
            result = self.emit(
                f"Select {ty} {result} {self.constant('i8', [1] * lanes)} {self.constant('i8', [0] * lanes)}"
            )
        self.code.append(f"OpStore {self.slot('%out', number * SLOT, ty)} {result}")

    def text(self) -> str:
        head = [
            "OpCapability Kernel",
            "OpMemoryModel Physical64 OpenCL",
            'OpEntryPoint Kernel %k "k"',
            *self.decorations,
        ]
        start = ["%type = OpTypeFunction %void %bytes %bytes", "%k = OpFunction %void None %type"]
        start += ["%in = OpFunctionParameter %bytes", "%out = OpFunctionParameter %bytes", "%entry = OpLabel"]
        declared = [f"%{name} = {definition}" for name, definition in self.globals.items()]
        return "\n".join([*head, *declared, *start, *self.code, "OpReturn", "OpFunctionEnd"])


def pack(scalar: str, values: list[int]) -> bytes:
    return b"".join((value % (1 << width(scalar))).to_bytes(width(scalar) // 8, "little") for value in values)


def trial(seed: int, folder: Path) -> str | None:
    rng, kernel, wanted = random.Random(seed), Kernel(), []
    for number in range(CASES):
        case, lanes = rng.choice([conversion, arithmetic])(rng), rng.choice([1, 1, 2, 3, 4])
        rows = [[edge_value(rng, ty) for ty in case.operands] for _ in range(lanes)]
        kernel.add(number, case, rows, is_constant=rng.random() < 0.2)
        for lane, row in enumerate(rows):
            try:
                bits = pack(case.result, [case.compute(*row)])
            except oracle.Undefined:
                # Any value will do, but it must neither trap nor spoil the other lanes.
                continue
            what = f"{case.op} {case.operands} to {case.result} {case.decorations} of {rows}, lane {lane},"
            wanted.append((what, number * SLOT + lane * len(bits), bits))
    binary = run("spirv-as", "-", "-o", "-", stdin=kernel.text().encode()).output
    module = run(READER, "--target=host", "-S", "-", stdin=binary).text
    library = build(module, folder / "kernel.so", rng.choice(["-O0", "-O2"]))
    _, output = execute(library, Launch("k", [kernel.inputs, bytearray(CASES * SLOT)]))
    got = [output[offset:][: len(bits)] for _, offset, bits in wanted]
    return (
        "; ".join(
            f"{what} gives {it.hex()}, not {bits.hex()}"
            for (what, _, bits), it in zip(wanted, got, strict=True)
            if it != bits
        )
        or None
    )


if __name__ == "__main__":
    run_campaign(trial)
