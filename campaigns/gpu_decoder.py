"""LLVM's types and instructions as Python objects, so that an interpreter asks the C API about each only once.

A scalar value is its bits, and a vector, an array or a struct is a list.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from gpu_arithmetic import ones
from llvm_api import LLVM, chain, instruction_numbers

VOID, HALF, FLOAT, DOUBLE, LABEL, INTEGER = 0, 1, 2, 3, 7, 8
STRUCT, ARRAY, POINTER, VECTOR, METADATA = 10, 11, 12, 13, 14
OPCODE_NAMES = """1 ret 2 br 3 switch 7 unreachable 8 add 9 fadd 10 sub 11 fsub 12 mul 13 fmul 14 udiv 17 urem 20 shl
    21 lshr 22 ashr 23 and 24 or 25 xor 26 alloca 27 load 28 store 29 gep 30 trunc 31 zext 32 sext 33 fptoui 35 uitofp
    39 ptrtoint 40 inttoptr 41 bitcast 42 icmp 43 fcmp 44 phi 45 call 46 select 50 extractelement 51 insertelement
    52 shufflevector 53 extractvalue 54 insertvalue 55 fence 56 cmpxchg 57 atomicrmw 60 addrspacecast
    66 fneg 68 freeze 70 br 71 br""".split()
OPCODES = dict(zip(map(int, OPCODE_NAMES[::2]), OPCODE_NAMES[1::2], strict=True))


@dataclass(frozen=True, eq=False)
class Type:
    kind: int
    size: int = 0
    """The bytes that a store writes."""
    stride: int = 0
    """The bytes from one in an array to the next."""
    bits: int = 0
    """The width of a scalar, or of each lane of a vector."""
    space: int = 0
    """The address space of a pointer, or of each lane of a vector."""
    parts: tuple[tuple["Type", int], ...] = ()
    """The type of each lane or field, and its offset in bits."""

    @property
    def is_scalar(self) -> bool:
        return self.kind not in (STRUCT, ARRAY, VECTOR)

    def pack(self, value: Any) -> int:
        if self.is_scalar:
            return int(value)
        return sum(ty.pack(part) << offset for part, (ty, offset) in zip(value, self.parts, strict=True))

    def unpack(self, number: int) -> Any:
        return number & ones(self.bits) if self.is_scalar else [ty.unpack(number >> at) for ty, at in self.parts]

    def to_bytes(self, value: Any) -> bytes:
        return self.pack(value).to_bytes(self.size, "little")


@dataclass(frozen=True, eq=False)
class Instruction:
    """An instruction or a constant expression."""

    handle: int
    opcode: str
    type: Type
    operands: list[int]
    operand_types: list[Type]

    @cached_property
    def alignment(self) -> int:
        return int(LLVM.GetAlignment(self.handle))

    @cached_property
    def is_invariant(self) -> bool:
        return instruction_numbers(self.handle, "invariant.load") is not None

    @cached_property
    def excluded_ranges(self) -> list[tuple[int, int]]:
        bounds = instruction_numbers(self.handle, "noalias.addrspace") or []
        return list(zip(bounds[::2], bounds[1::2], strict=True))

    def excludes(self, space: int) -> bool:
        """A range may wrap around."""
        return any((space - low) & ones(32) < (high - low) & ones(32) for low, high in self.excluded_ranges)

    @cached_property
    def incoming(self) -> dict[int, int]:
        """A phi's operand for each block."""
        return {LLVM.GetIncomingBlock(self.handle, i): operand for i, operand in enumerate(self.operands)}


@dataclass(frozen=True)
class Block:
    phis: list[Instruction]
    body: list[Instruction]
    terminator: Instruction


class Decoder:
    def __init__(self, module: int) -> None:
        self.layout = LLVM.GetModuleDataLayout(module)
        self.type = cache(self.decode_type)
        self.instruction = cache(self.decode_instruction)
        self.block = cache(self.decode_block)

    def pointer_bits(self, space: int) -> int:
        return 8 * int(LLVM.PointerSizeForAS(self.layout, space))

    def type_of(self, value: int) -> Type:
        return self.type(LLVM.TypeOf(value))

    def decode_type(self, ty: int) -> Type:
        kind = LLVM.GetTypeKind(ty)
        if kind in (VOID, LABEL, METADATA):
            return Type(kind)
        size, stride = LLVM.StoreSizeOfType(self.layout, ty), LLVM.ABISizeOfType(self.layout, ty)
        if kind in (HALF, FLOAT, DOUBLE, INTEGER):
            return Type(kind, size, stride, LLVM.GetIntTypeWidth(ty) if kind == INTEGER else 8 * size)
        if kind == POINTER:
            return Type(kind, size, stride, 8 * size, LLVM.GetPointerAddressSpace(ty))
        if kind == VECTOR:
            lane = self.type(LLVM.GetElementType(ty))
            lanes = tuple((lane, i * lane.bits) for i in range(LLVM.GetVectorSize(ty)))
            return Type(kind, size, stride, lane.bits, lane.space, lanes)
        if kind == ARRAY:
            element = self.type(LLVM.GetElementType(ty))
            elements = tuple((element, 8 * i * element.stride) for i in range(LLVM.GetArrayLength(ty)))
            return Type(kind, size, stride, parts=elements)
        if kind == STRUCT:
            fields = tuple(
                (self.type(LLVM.StructGetTypeAtIndex(ty, i)), 8 * LLVM.OffsetOfElement(self.layout, ty, i))
                for i in range(LLVM.CountStructElementTypes(ty))
            )
            return Type(kind, size, stride, parts=fields)
        raise NotImplementedError(f"type kind {kind}")

    def decode_instruction(self, user: int) -> Instruction:
        number = LLVM.GetInstructionOpcode(user) or LLVM.GetConstOpcode(user)
        if number not in OPCODES:
            raise NotImplementedError(f"opcode {number}")
        operands = [LLVM.GetOperand(user, i) for i in range(LLVM.GetNumOperands(user))]
        return Instruction(user, OPCODES[number], self.type_of(user), operands, list(map(self.type_of, operands)))

    def decode_block(self, block: int) -> Block:
        *others, terminator = map(self.instruction, chain(LLVM.GetFirstInstruction(block), LLVM.GetNextInstruction))
        phis = [inst for inst in others if inst.opcode == "phi"]
        return Block(phis, others[len(phis) :], terminator)

    def index_steps(self, gep: Instruction) -> list[tuple[int, int]]:
        """For each index, the bytes that one unit of it adds, and the bytes that it adds regardless."""
        ty = LLVM.GetGEPSourceElementType(gep.handle)
        steps = [(self.type(ty).stride, 0)] if gep.operands[1:] else []
        for index in gep.operands[2:]:
            if LLVM.GetTypeKind(ty) == STRUCT:
                field = LLVM.ConstIntGetZExtValue(index)
                steps.append((0, LLVM.OffsetOfElement(self.layout, ty, field)))
                ty = LLVM.StructGetTypeAtIndex(ty, field)
            else:
                ty = LLVM.GetElementType(ty)
                steps.append((self.type(ty).stride, 0))
        return steps
