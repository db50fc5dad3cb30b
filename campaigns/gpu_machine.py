"""Runs an AMDGPU or NVPTX module on the host, and traps on an access or cast into the wrong address space.

Usage: gpu_machine.py MODULE prints a checksum for each kernel. Every pointer argument is a buffer of its own, and
every integer argument is 1. It interprets scalar and aggregate code; vectors are refused.
"""

import ctypes
import operator
import struct
import sys
import zlib
from collections.abc import Callable, Generator
from functools import cache
from pathlib import Path
from typing import Any

from gpu_memory import FLAT, GLOBAL, SHARED, STACK, Memory, Trap
from llvm_api import LLVM, chain, name_of, parse

THREADS, BUFFER_BYTES, MOST_STEPS = 2, 1024, 200_000
FLOAT, DOUBLE, INTEGER, STRUCT, ARRAY, POINTER = 2, 3, 8, 10, 11, 12
KERNEL_CONVENTIONS = (71, 91)
OPCODE_NAMES = """1 ret 2 br 3 switch 8 add 9 fadd 10 sub 11 fsub 12 mul 13 fmul 14 udiv 17 urem 20 shl 21 lshr 22 ashr
    23 and 24 or 25 xor 26 alloca 27 load 28 store 29 gep 30 trunc 31 zext 32 sext 39 ptrtoint 40 inttoptr 42 icmp
    44 phi 45 call 46 select 53 extractvalue 54 insertvalue 55 fence 57 atomicrmw 60 addrspacecast 68 freeze""".split()
OPCODES = dict(zip(map(int, OPCODE_NAMES[::2]), OPCODE_NAMES[1::2], strict=True))
BINARY: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor")},
    **{f"f{name}": getattr(operator, name) for name in ("add", "sub", "mul")},
    **{"and": operator.and_, "or": operator.or_, "udiv": operator.floordiv, "urem": operator.mod},
    **{"shl": lambda a, b: a << b % 256, "lshr": operator.rshift},
}
COMPARISONS = [operator.eq, operator.ne, *[operator.gt, operator.ge, operator.lt, operator.le] * 2]
SPACE_TESTS = {"is.shared": SHARED, "is.private": STACK, "isspacep.shared": SHARED, "isspacep.local": STACK}

Thread = Generator[None, None, Any]


class Machine:
    def __init__(self, module: int) -> None:
        self.module, self.layout = module, LLVM.GetModuleDataLayout(module)
        widths = {space: 8 * LLVM.PointerSizeForAS(self.layout, space) for space in range(6)}
        self.memory = Memory(LLVM.GetTarget(module).startswith(b"amdgcn"), widths)
        self.constants: dict[int, Any] = {}
        self.steps = self.thread = 0
        self.decode = cache(self.decoded)
        variables = list(chain(LLVM.GetFirstGlobal(module), LLVM.GetNextGlobal))
        for variable in variables:
            size = LLVM.ABISizeOfType(self.layout, LLVM.GlobalGetValueType(variable))
            self.constants[variable] = self.allocate(variable, GLOBAL, size)
        for variable in variables:
            if (initial := LLVM.GetInitializer(variable)) and not LLVM.IsUndef(initial):
                data = self.encode(self.value(initial, {}), LLVM.TypeOf(initial))
                self.memory.write(self.constants[variable], self.space(variable), data)

    def allocate(self, pointer: int, home: int, size: int, alignment: int = 0) -> int:
        """`home` is where the object lies if the pointer to it is flat."""
        space = self.space(pointer)
        address = self.memory.allocate(space or home, size, alignment or LLVM.GetAlignment(pointer))
        return address if space else self.memory.cast(address, home, FLAT)

    @staticmethod
    def space(pointer: int) -> int:
        return int(LLVM.GetPointerAddressSpace(LLVM.TypeOf(pointer)))

    def width(self, value: int) -> int:
        kind = LLVM.GetTypeKind(LLVM.TypeOf(value))
        if kind == POINTER:
            return self.memory.widths[self.space(value)]
        return int(LLVM.GetIntTypeWidth(LLVM.TypeOf(value))) if kind == INTEGER else 0

    def signed(self, number: int, value: int) -> int:
        return number - (number >> self.width(value) - 1 << self.width(value))

    def fields(self, ty: int) -> list[tuple[int, int]]:
        """The type and offset of each."""
        if LLVM.GetTypeKind(ty) == ARRAY:
            element = LLVM.GetElementType(ty)
            return [(element, i * LLVM.ABISizeOfType(self.layout, element)) for i in range(LLVM.GetArrayLength(ty))]
        count = LLVM.CountStructElementTypes(ty)
        return [(LLVM.StructGetTypeAtIndex(ty, i), LLVM.OffsetOfElement(self.layout, ty, i)) for i in range(count)]

    def encode(self, value: Any, ty: int) -> bytes:
        kind, size = LLVM.GetTypeKind(ty), LLVM.StoreSizeOfType(self.layout, ty)
        if kind in (INTEGER, POINTER):
            return int(value).to_bytes(size, "little")
        if kind in (FLOAT, DOUBLE):
            return struct.pack("<f" if kind == FLOAT else "<d", value)
        data = b""
        for part, (field, offset) in zip(value, self.fields(ty), strict=True):
            data = data.ljust(offset, b"\0") + self.encode(part, field)
        return data.ljust(size, b"\0")

    def read(self, data: bytes, ty: int) -> Any:
        kind, size = LLVM.GetTypeKind(ty), LLVM.StoreSizeOfType(self.layout, ty)
        if kind in (INTEGER, POINTER):
            return int.from_bytes(data[:size], "little")
        if kind in (FLOAT, DOUBLE):
            return struct.unpack("<f" if kind == FLOAT else "<d", data[:size])[0]
        if kind not in (STRUCT, ARRAY):
            raise NotImplementedError(f"type kind {kind}")
        return [self.read(data[offset:], field) for field, offset in self.fields(ty)]

    def value(self, value: int, frame: dict[int, Any]) -> Any:
        if value in frame:
            return frame[value]
        if value not in self.constants:
            self.constants[value] = self.constant(value)
        return self.constants[value]

    def constant(self, value: int) -> Any:
        ty = LLVM.TypeOf(value)
        if LLVM.IsAConstantInt(value):
            return LLVM.ConstIntGetZExtValue(value)
        if LLVM.IsAConstantFP(value):
            return LLVM.ConstRealGetDouble(value, ctypes.byref(ctypes.c_int()))
        if LLVM.IsAConstantExpr(value):
            return self.compute(value, {})
        if LLVM.IsAFunction(value):
            return value
        if LLVM.IsUndef(value) or LLVM.IsNull(value):
            return self.read(bytes(LLVM.StoreSizeOfType(self.layout, ty)), ty)
        return [self.value(LLVM.GetAggregateElement(value, i), {}) for i in range(len(self.fields(ty)))]

    def decoded(self, user: int) -> tuple[str, list[int], int]:
        number = LLVM.GetConstOpcode(user) if LLVM.IsAConstantExpr(user) else LLVM.GetInstructionOpcode(user)
        if number not in OPCODES:
            raise NotImplementedError(f"opcode {number}")
        return OPCODES[number], [LLVM.GetOperand(user, i) for i in range(LLVM.GetNumOperands(user))], self.width(user)

    def offset(self, gep: int, operands: list[int], indices: list[int]) -> int:
        ty = LLVM.GetGEPSourceElementType(gep)
        total = self.signed(indices[0], operands[0]) * LLVM.ABISizeOfType(self.layout, ty) if indices else 0
        for index, operand in zip(indices[1:], operands[1:], strict=True):
            if LLVM.GetTypeKind(ty) == STRUCT:
                ty, step = self.fields(ty)[index]
            else:
                ty = LLVM.GetElementType(ty)
                step = self.signed(index, operand) * LLVM.ABISizeOfType(self.layout, ty)
            total += step
        return int(total)

    def compute(self, user: int, frame: dict[int, Any]) -> Any:
        opcode, operands, width = self.decode(user)
        given = [self.value(operand, frame) for operand in operands]
        result: Any = None
        match opcode:
            case _ if opcode in BINARY:
                result = BINARY[opcode](*given)
            case "ashr" | "sext":
                result = self.signed(given[0], operands[0]) >> (given[1] if opcode == "ashr" else 0)
            case "trunc" | "zext" | "ptrtoint" | "inttoptr" | "freeze":
                result = given[0]
            case "addrspacecast":
                result = self.memory.cast(given[0], self.space(operands[0]), self.space(user))
            case "gep":
                result = given[0] + self.offset(user, operands[1:], given[1:])
            case "icmp":
                predicate = LLVM.GetICmpPredicate(user) - 32
                result = COMPARISONS[predicate](*(map(self.signed, given, operands) if predicate >= 6 else given))
            case "select":
                result = given[1] if given[0] else given[2]
            case "extractvalue" | "insertvalue":
                path = LLVM.GetIndices(user)[: LLVM.GetNumIndices(user)]
                result = replaced(given[0], path, given[1]) if len(given) > 1 else part_of(given[0], path)
            case "alloca":
                result = self.allocate(
                    user, STACK, given[0] * LLVM.ABISizeOfType(self.layout, LLVM.GetAllocatedType(user))
                )
            case "load" | "atomicrmw":
                ty, space = LLVM.TypeOf(user), self.space(operands[0])
                result = self.read(self.memory.read(given[0], space, LLVM.StoreSizeOfType(self.layout, ty)), ty)
                if opcode == "atomicrmw":
                    if LLVM.GetAtomicRMWBinOp(user) != 1:
                        raise NotImplementedError("an atomic other than add")
                    if space == STACK and not self.memory.is_amdgpu:
                        raise Trap("atomic on local memory")
                    self.memory.write(given[0], space, self.encode((result + given[1]) % (1 << width), ty))
            case "store":
                self.memory.write(given[1], self.space(operands[1]), self.encode(given[0], LLVM.TypeOf(operands[0])))
        return result & (1 << width) - 1 if width else result

    def intrinsic(self, name: str, call: int, given: list[Any]) -> Any:
        operands, words = self.decode(call)[1], name.split(".")
        if words[0] != "llvm":
            raise NotImplementedError(f"a call of {name}, which has no body")
        if words[1] in ("memcpy", "memmove", "memset"):
            fills = words[1] == "memset"
            data = (
                bytes([given[1]]) * given[2] if fills else self.memory.read(given[1], self.space(operands[1]), given[2])
            )
            return self.memory.write(given[0], self.space(operands[0]), data)
        if words[1] == "ptrmask":
            return given[0] & given[1]
        if space := SPACE_TESTS.get(".".join(words[2:])):
            return int(self.memory.space_of(given[0]) == space)
        if name.endswith(("tid.x", "workitem.id.x")):
            return self.thread
        if words[1] not in ("lifetime", "assume"):
            raise NotImplementedError(name)
        return None

    def call(self, function: int, arguments: list[Any]) -> Thread:
        """Yields at each barrier."""
        frame = {
            LLVM.GetParam(function, i): argument for i, argument in enumerate(arguments[: LLVM.CountParams(function)])
        }
        for i in range(LLVM.CountParams(function)):
            if copied := LLVM.GetEnumAttributeAtIndex(function, i + 1, LLVM.GetEnumAttributeKindForName(b"byval", 5)):
                parameter, size = (
                    LLVM.GetParam(function, i),
                    LLVM.ABISizeOfType(self.layout, LLVM.GetTypeAttributeValue(copied)),
                )
                frame[parameter] = self.allocate(parameter, STACK, size, 16)
                self.memory.write(
                    frame[parameter], self.space(parameter), self.memory.read(arguments[i], self.space(parameter), size)
                )
        block, previous = LLVM.GetFirstBasicBlock(function), None
        while True:
            instructions = list(chain(LLVM.GetFirstInstruction(block), LLVM.GetNextInstruction))
            self.steps += len(instructions)
            if self.steps > MOST_STEPS:
                raise Trap(f"more than {MOST_STEPS} steps")
            arriving = {}
            for inst in instructions:
                opcode, operands, _ = self.decode(inst)
                if opcode == "phi":
                    way = next(i for i in range(len(operands)) if LLVM.GetIncomingBlock(inst, i) == previous)
                    arriving[inst] = self.value(operands[way], frame)
                    continue
                frame.update(arriving)
                arriving.clear()
                if opcode == "ret":
                    return self.value(operands[0], frame) if operands else None
                if opcode in ("br", "switch"):
                    previous, block = block, LLVM.GetSuccessor(inst, self.way_out(inst, frame))
                elif opcode == "call":
                    *given, callee = (self.value(operand, frame) for operand in operands)
                    if LLVM.GetFirstBasicBlock(callee):
                        frame[inst] = yield from self.call(callee, given)
                    elif "barrier" in name_of(callee):
                        yield
                    else:
                        frame[inst] = self.intrinsic(name_of(callee), inst, given)
                else:
                    frame[inst] = self.compute(inst, frame)

    def way_out(self, terminator: int, frame: dict[int, Any]) -> int:
        opcode, operands, _ = self.decode(terminator)
        if opcode == "br":
            return 0 if len(operands) == 1 or self.value(operands[0], frame) else 1
        chosen, ways = self.value(operands[0], frame), range(1, len(operands) - 1)
        return next((way for way in ways if self.value(LLVM.GetSwitchCaseValue(terminator, way), {}) == chosen), 0)

    def launch(self, kernel: int) -> int:
        """A checksum of the kernel's buffers afterwards."""
        parameters = [LLVM.GetParam(kernel, i) for i in range(LLVM.CountParams(kernel))]
        buffers = {
            one: self.allocate(one, GLOBAL, BUFFER_BYTES, 256)
            for one in parameters
            if LLVM.GetTypeKind(LLVM.TypeOf(one)) == POINTER
        }
        for address in buffers.values():
            self.memory.write(address, FLAT, bytes(i * 7 % 61 for i in range(BUFFER_BYTES)))
        self.steps = 0
        threads = {thread: self.call(kernel, [buffers.get(one, 1) for one in parameters]) for thread in range(THREADS)}
        while threads:
            for thread in list(threads):
                self.thread = thread
                self.memory.switch_to(thread)
                if next(threads[thread], True):
                    del threads[thread]
        return zlib.crc32(b"".join(self.memory.read(address, FLAT, BUFFER_BYTES) for address in buffers.values()))


def part_of(aggregate: Any, path: list[int]) -> Any:
    return part_of(aggregate[path[0]], path[1:]) if path else aggregate


def replaced(aggregate: Any, path: list[int], part: Any) -> Any:
    return [replaced(old, path[1:], part) if i == path[0] else old for i, old in enumerate(aggregate)] if path else part


def outcomes(data: bytes) -> list[str]:
    """A line for each kernel of a module, in text or bitcode."""
    context, lines = LLVM.ContextCreate(), []
    machine = Machine(parse(context, data))
    for function in chain(LLVM.GetFirstFunction(machine.module), LLVM.GetNextFunction):
        if LLVM.GetFunctionCallConv(function) in KERNEL_CONVENTIONS:
            try:
                lines.append(f"{name_of(function)}: checksum {machine.launch(function):08x}")
            except Trap as trap:
                lines.append(f"{name_of(function)}: trap: {trap}")
    LLVM.ContextDispose(context)
    return lines


if __name__ == "__main__":
    print(*outcomes(sys.stdin.buffer.read() if sys.argv[1] == "-" else Path(sys.argv[1]).read_bytes()), sep="\n")
