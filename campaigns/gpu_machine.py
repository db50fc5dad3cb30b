"""Runs an AMDGPU or NVPTX module on the host, and traps on an access or cast into the wrong address space.

Usage: gpu_machine.py MODULE prints a checksum for each kernel, after two threads have run it. gpu_launch.py says what
the arguments are. It also traps on an access that belies its `!invariant.load` or `!noalias.addrspace`, and on
a write to a stack object whose life has ended.
"""

import ctypes
import re
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cache, partial, reduce
from typing import Any

from gpu_arithmetic import OPERATIONS, from_float, ones
from gpu_decoder import Decoder, Instruction, Type
from gpu_launch import DYNAMIC_BYTES, MOST_STEPS, checksum, new_arguments, print_outcomes
from gpu_memory import CONSTANT, FLAT, GLOBAL, SHARED, STACK, Memory, Trap
from gpu_values import evaluator, lanewise
from gpu_versions import MASKED_ALIGNMENT_IS_OPERAND
from llvm_api import LLVM, annotated_kernels, chain, name_of, parse, passed_type, switch_case

KERNEL_CONVENTIONS = (71, 91)
ATOMIC_OPERATIONS = """xchg add sub and nand or xor smax smin umax umin fadd fsub maxnum minnum uinc_wrap udec_wrap
    usub_cond usub.sat maximum minimum""".split()
SPACE_TESTS = {
    "amdgcn.is.shared": SHARED,
    "amdgcn.is.private": STACK,
    "nvvm.isspacep.shared": SHARED,
    "nvvm.isspacep.local": STACK,
    "nvvm.isspacep.global": GLOBAL,
    "nvvm.isspacep.const": CONSTANT,
}
HINTS = ("experimental.noalias.scope.decl", "donothing", "va_end")

Thread = Generator[None, None, Any]


@dataclass
class Frame:
    callers: tuple[int, ...]
    """The functions that are running, from the kernel to this frame's own."""
    values: dict[int, Any] = field(default_factory=dict)
    variadic_arguments: list[int] = field(default_factory=list)


def intrinsic_name(function: int) -> str:
    """Without `llvm.` and the overloaded types."""
    if not (identifier := LLVM.GetIntrinsicID(function)):
        raise NotImplementedError(f"a call of {name_of(function)}, which has no body")
    return str(LLVM.IntrinsicGetName(identifier, ctypes.byref(ctypes.c_size_t())).decode().removeprefix("llvm."))


def check_is_copy(assembly: int) -> None:
    """The only inline assembly known has no text, and its one input tied to its output."""
    length = ctypes.byref(ctypes.c_size_t())
    text, constraints = (
        LLVM.GetInlineAsmAsmString(assembly, length),
        LLVM.GetInlineAsmConstraintString(assembly, length),
    )
    if text or not re.fullmatch(rb"=\w,0", constraints):
        raise NotImplementedError(f"the inline assembly {text!r}, {constraints!r}")


def parameters_of(function: int) -> list[int]:
    return list(chain(LLVM.GetFirstParam(function), LLVM.GetNextParam))


class Machine:
    def __init__(self, module: int) -> None:
        self.module, self.decoder = module, Decoder(module)
        widths = {space: self.decoder.pointer_bits(space) for space in range(6)}
        self.memory = Memory(LLVM.GetTarget(module).startswith(b"amdgcn"), widths)
        self.evaluator = cache(partial(evaluator, self.decoder))
        self.addresses: dict[int, int] = {}
        self.steps = self.thread = 0

    def allocate(self, pointer: int, home: int, size: int, alignment: int) -> int:
        """`home` is where the object lies if the pointer to it is flat."""
        space = self.decoder.type_of(pointer).space
        address = self.memory.allocate(space or home, size, alignment)
        return address if space else self.memory.cast(address, home, FLAT)

    def alignment_of(self, variable: int) -> int:
        natural = LLVM.ABIAlignmentOfType(self.decoder.layout, LLVM.GlobalGetValueType(variable))
        return int(LLVM.GetAlignment(variable) or natural)

    def address_of(self, variable: int, frame: Frame) -> int:
        """A variable is placed when it is first named. One of no size is dynamic shared memory."""
        if variable not in self.addresses:
            ty = self.decoder.type(LLVM.GlobalGetValueType(variable))
            address = self.allocate(variable, GLOBAL, ty.stride or DYNAMIC_BYTES, self.alignment_of(variable))
            self.addresses[variable] = address
            if (initial := LLVM.GetInitializer(variable)) and not LLVM.IsUndef(initial):
                data = ty.to_bytes(self.value(initial, frame))
                self.memory.initialise(address, self.decoder.type_of(variable).space, data)
        return self.addresses[variable]

    def value(self, value: int, frame: Frame) -> Any:
        if value not in frame.values:
            frame.values[value] = self.constant(value, frame)
        return frame.values[value]

    def constant(self, value: int, frame: Frame) -> Any:
        ty = self.decoder.type_of(value)
        if not LLVM.IsAConstant(value):
            raise NotImplementedError("an operand that has no value")
        if ty.is_scalar and LLVM.IsAConstantInt(value):
            return LLVM.ConstIntGetZExtValue(value)
        if ty.is_scalar and LLVM.IsAConstantFP(value):
            return from_float(ty.bits, LLVM.ConstRealGetDouble(value, ctypes.byref(ctypes.c_int())))
        if LLVM.IsAConstantExpr(value):
            return self.compute(self.decoder.instruction(value), frame)
        if LLVM.IsAFunction(value):
            return value
        if LLVM.IsAGlobalVariable(value):
            return self.address_of(value, frame)
        if LLVM.IsUndef(value) or LLVM.IsNull(value):
            return ty.unpack(0)
        if ty.is_scalar:
            raise NotImplementedError(f"the constant {name_of(value)}")
        return [self.value(LLVM.GetAggregateElement(value, i), frame) for i in range(len(ty.parts))]

    def cast(self, source: int, target: int, frame: Frame, address: int) -> int:
        self.memory.check_cast(address, source, target)
        return self.memory.cast(address, source, target)

    def load(self, address: int, space: int, ty: Type, alignment: int) -> Any:
        return ty.unpack(int.from_bytes(self.memory.read(address, space, ty.size, alignment), "little"))

    def check_claims(self, inst: Instruction, position: int, given: list[Any]) -> None:
        """`position` is that of the operand which is accessed."""
        address, space = given[position], inst.operand_types[position].space
        if inst.excluded_ranges:
            self.memory.check_not_excluded(address, space, inst.excludes)
        if inst.opcode == "load" and inst.is_invariant:
            self.memory.note_invariant_read(address, space, inst.type.size)

    def atomic(self, inst: Instruction, address: int, *given: Any) -> Any:
        space, ty = inst.operand_types[0].space, inst.operand_types[1]
        self.memory.check_atomic(address, space)
        old = self.load(address, space, ty, inst.alignment)
        if inst.opcode == "cmpxchg":
            expected, wanted = given
            new, result = wanted if old == expected else old, [old, int(old == expected)]
        else:
            operation = OPERATIONS[ATOMIC_OPERATIONS[LLVM.GetAtomicRMWBinOp(inst.handle)]]
            new, result = lanewise(partial(operation, ty.bits), ty, [old, *given]), old
        self.memory.write(address, space, ty.to_bytes(new))
        return result

    def compute(self, inst: Instruction, frame: Frame) -> Any:
        given, types = [self.value(operand, frame) for operand in inst.operands], inst.operand_types
        match inst.opcode:
            case "load":
                self.check_claims(inst, 0, given)
                return self.load(given[0], types[0].space, inst.type, inst.alignment)
            case "store":
                self.check_claims(inst, 1, given)
                return self.memory.write(given[1], types[1].space, types[0].to_bytes(given[0]), inst.alignment)
            case "addrspacecast":
                return lanewise(partial(self.cast, types[0].space, inst.type.space, frame), inst.type, given)
            case "alloca":
                size = given[0] * self.decoder.type(LLVM.GetAllocatedType(inst.handle)).stride
                address = self.allocate(inst.handle, STACK, size, inst.alignment)
                self.memory.note_stack_object(address, inst.type.space, size)
                return address
            case "atomicrmw" | "cmpxchg":
                self.check_claims(inst, 0, given)
                return self.atomic(inst, *given)
            case "fence":
                return None
        return self.evaluator(inst)(given)

    def transfer(self, name: str, call: Instruction, given: list[Any]) -> None:
        destination, source, length, _ = given
        to_space, from_space = (ty.space for ty in call.operand_types[:2])
        if length > MOST_STEPS:
            raise Trap(f"{name} of {length} bytes")
        if length == 0:
            return
        self.check_claims(call, 0, given)
        if name == "memset":
            return self.memory.write(destination, to_space, bytes([source]) * length)
        self.check_claims(call, 1, given)
        to_home, to_offset = self.memory.locate(destination, to_space, length, 1)
        from_home, from_offset = self.memory.locate(source, from_space, length, 1)
        if name == "memcpy" and to_home == from_home and 0 < abs(to_offset - from_offset) < length:
            raise Trap("memcpy between ranges that overlap")
        self.memory.write(destination, to_space, self.memory.read(source, from_space, length))

    def masked(self, name: str, call: Instruction, given: list[Any]) -> Any:
        is_read = name in ("masked.load", "masked.gather")
        pointer_at = 0 if is_read else 1
        mask_at = pointer_at + 1 + MASKED_ALIGNMENT_IS_OPERAND
        data_at = mask_at + 1 if is_read else 0
        addresses, space = given[pointer_at], call.operand_types[pointer_at].space
        lanes = list(given[data_at])
        for i, (ty, offset) in enumerate(call.operand_types[data_at].parts):
            address = addresses[i] if isinstance(addresses, list) else addresses + offset // 8
            if given[mask_at][i] and is_read:
                lanes[i] = self.load(address, space, ty, 1)
            elif given[mask_at][i]:
                self.memory.write(address, space, ty.to_bytes(lanes[i]))
        return lanes if is_read else None

    def start_variadic(self, address: int, space: int, frame: Frame) -> None:
        """On both targets the list is a flat pointer to the arguments. Only those of 8 bytes are laid out rightly."""
        data = b"".join(argument.to_bytes(8, "little") for argument in frame.variadic_arguments)
        start = self.memory.allocate(STACK, len(data), 8)
        self.memory.initialise(start, STACK, data)
        self.memory.write(address, space, self.memory.cast(start, STACK, FLAT).to_bytes(8, "little"))

    def intrinsic(self, name: str, call: Instruction, given: list[Any], frame: Frame) -> Any:
        match name:
            case "memcpy" | "memmove" | "memset":
                return self.transfer(name, call, given)
            case "masked.load" | "masked.store" | "masked.gather" | "masked.scatter":
                return self.masked(name, call, given)
            case "nvvm.read.ptx.sreg.tid.x" | "amdgcn.workitem.id.x":
                return self.thread
            case "amdgcn.readfirstlane":
                return given[0]
            case "amdgcn.addrspacecast.nonnull":
                if not given[0]:
                    raise Trap("a cast of null that does not test for it")
                return self.cast(call.operand_types[0].space, call.type.space, frame, given[0])
            case "vector.insert":
                whole, part, start = given
                return [*whole[:start], *part, *whole[start + len(part) :]]
            case "vector.extract":
                return given[0][given[1] : given[1] + len(call.type.parts)]
            case "lifetime.start":
                return self.memory.start_life(given[-1], call.operand_types[-2].space)
            case "lifetime.end":
                return self.memory.end_life(given[-1], call.operand_types[-2].space)
            case "va_start":
                return self.start_variadic(given[0], call.operand_types[0].space, frame)
            case "assume":
                if not given[0]:
                    raise Trap("false assumption")
                return None
            case "uadd.with.overflow" | "usub.with.overflow":
                bits = call.operand_types[0].bits
                exact = OPERATIONS[name[1:4]](bits, *given)
                return [exact & ones(bits), int(exact >> bits != 0)]
            case _ if name in SPACE_TESTS:
                return int(self.memory.space_of(given[0]) == SPACE_TESTS[name])
            case _ if name in OPERATIONS:
                return lanewise(partial(OPERATIONS[name], call.type.bits), call.type, given)
            case _ if name.startswith("vector.reduce."):
                operation = partial(OPERATIONS[name.removeprefix("vector.reduce.")], call.type.bits)
                return reduce(lambda total, lane: operation(total, lane) & ones(call.type.bits), given[0])
        raise NotImplementedError(f"llvm.{name}")

    def call(self, inst: Instruction, frame: Frame) -> Thread:
        if LLVM.IsAInlineAsm(inst.operands[-1]):
            check_is_copy(inst.operands[-1])
            return self.value(inst.operands[0], frame)
        callee = self.value(inst.operands[-1], frame)
        name = None if LLVM.GetFirstBasicBlock(callee) else intrinsic_name(callee)
        if name in HINTS:
            return None
        given = [self.value(operand, frame) for operand in inst.operands[:-1]]
        if name is None:
            return (yield from self.run(callee, given, frame.callers))
        if "barrier" in name:
            return (yield)
        return self.intrinsic(name, inst, given, frame)

    def enter(self, function: int, arguments: list[Any], callers: tuple[int, ...]) -> Frame:
        parameters = parameters_of(function)
        frame = Frame((*callers, function), variadic_arguments=arguments[len(parameters) :])
        for position, parameter in enumerate(parameters):
            argument = arguments[position]
            if copied := passed_type(function, position, "byval"):
                space = self.decoder.type_of(parameter).space
                data = self.memory.read(argument, space, self.decoder.type(copied).stride)
                argument = self.allocate(parameter, STACK, len(data), 16)
                self.memory.initialise(argument, space, data)
            frame.values[parameter] = argument
        return frame

    def run(self, function: int, arguments: list[Any], callers: tuple[int, ...]) -> Thread:
        """Yields at each barrier."""
        frame = self.enter(function, arguments, callers)
        label, previous = LLVM.GetFirstBasicBlock(function), 0
        while True:
            block = self.decoder.block(label)
            self.steps += len(block.body) + 1
            if self.steps > MOST_STEPS:
                raise Trap(f"more than {MOST_STEPS} steps")
            frame.values.update({phi.handle: self.value(phi.incoming[previous], frame) for phi in block.phis})
            for inst in block.body:
                is_call = inst.opcode == "call"
                frame.values[inst.handle] = (
                    (yield from self.call(inst, frame)) if is_call else self.compute(inst, frame)
                )
            last = block.terminator
            if last.opcode == "ret":
                return self.value(last.operands[0], frame) if last.operands else None
            previous, label = label, LLVM.GetSuccessor(last.handle, self.way_out(last, frame))

    def way_out(self, terminator: Instruction, frame: Frame) -> int:
        operands = terminator.operands
        if terminator.opcode == "unreachable":
            raise Trap("unreachable code")
        if terminator.opcode == "br":
            return 0 if len(operands) == 1 or self.value(operands[0], frame) else 1
        for way in range(1, LLVM.GetNumSuccessors(terminator.handle)):
            if self.value(switch_case(terminator.handle, way), frame) == self.value(operands[0], frame):
                return way
        return 0

    def argument_type(self, kernel: int, position: int) -> Type:
        """What the host passes, which the parameter may only point at."""
        pointee = passed_type(kernel, position, "byval") or passed_type(kernel, position, "byref")
        return self.decoder.type(pointee or LLVM.TypeOf(LLVM.GetParam(kernel, position)))

    def kernel_argument(self, parameter: int, ty: Type, data: bytes) -> Any:
        if ty is self.decoder.type_of(parameter):
            return ty.unpack(int.from_bytes(data, "little"))
        address = self.allocate(parameter, GLOBAL, len(data), 16)
        self.memory.initialise(address, self.decoder.type_of(parameter).space, data)
        return address

    def launch(self, kernel: int, thread_count: int) -> str:
        """A checksum of the kernel's buffers afterwards."""
        parameters = parameters_of(kernel)
        types = [self.argument_type(kernel, position) for position in range(len(parameters))]
        passed, buffers = new_arguments(self.memory, (ty.size for ty in types))
        arguments = list(map(self.kernel_argument, parameters, types, passed))
        self.memory.start_launch()
        # Shared memory does not outlast a launch, and so each kernel has a variable at offset zero.
        self.addresses = {one: at for one, at in self.addresses.items() if self.decoder.type_of(one).space != SHARED}
        self.steps = 0
        threads = {thread: self.run(kernel, arguments, ()) for thread in range(thread_count)}
        while threads:
            for thread in list(threads):
                self.thread = thread
                self.memory.switch_to(thread)
                if next(threads[thread], True):
                    del threads[thread]
        self.memory.check_invariant_reads()
        return checksum(self.memory, buffers)


def outcomes(data: bytes, thread_count: int = 1, machine_type: type[Machine] = Machine) -> dict[str, str]:
    """The checksum or the trap of each kernel of a module, in text or bitcode."""
    context, results = LLVM.ContextCreate(), {}
    machine = machine_type(parse(context, data))
    annotated = annotated_kernels(machine.module)
    for function in chain(LLVM.GetFirstFunction(machine.module), LLVM.GetNextFunction):
        if LLVM.GetFunctionCallConv(function) in KERNEL_CONVENTIONS or function in annotated:
            try:
                results[name_of(function)] = machine.launch(function, thread_count)
            except Trap as trap:
                results[name_of(function)] = f"trap: {trap}"
    LLVM.ContextDispose(context)
    return results


if __name__ == "__main__":
    print_outcomes(partial(outcomes, thread_count=2))
