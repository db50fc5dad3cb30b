"""Runs one thread of each kernel in a PTX file, and traps on an access in the wrong state space.

Usage: ptx_machine.py FILE prints a checksum for each kernel, which is launched as gpu_machine.py launches it. A kernel
also traps if it can reach an access that the assembler rejects, whether or not that access runs, and if it
writes what it also reads with `ld.global.nc`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from gpu_arithmetic import ones
from gpu_launch import DYNAMIC_BYTES, MOST_STEPS, checksum, new_arguments, print_outcomes
from gpu_memory import CONSTANT, FLAT, SHARED, STACK, Memory, Trap
from ptx_arithmetic import extended, operation, split_type
from ptx_parser import NAME, SPACES, Function, Instruction, Program, Variable, items, matched, parse

REGISTER = re.compile(r"%(p|rs|r|rd|rq|f|fd)\d+")
LITERAL = re.compile(r"(?P<decimal>-?\d+)|0[xfd](?P<hexadecimal>[0-9A-Fa-f]+)U?")
ADDRESS = re.compile(rf"(?:generic\((?P<generic>{NAME})\)|(?P<plain>{NAME}))(?:\+(?P<offset>\d+))?")
UNDEFINED = 0xCDCD_CDCD_CDCD_CDCD
# Functions have addresses from here on, in no space.
FIRST_FUNCTION = 0xF00D << 32
ORDERS = {"volatile", "mmio", "relaxed", "acquire", "release", "acq_rel"}
# One thread cannot tell these from a plain access.
UNOBSERVED = ORDERS | {"cta", "cluster", "gpu", "sys", "nc"}
ACCESSES, FENCES = ("ld", "st", "atom"), ("fence", "membar")
BLOCK_BARRIERS = ("bar.sync", "barrier.sync", "barrier.sync.aligned")

Names = dict[str, int]
"""A call's registers, and the addresses of its parameters and local variables."""
Barrier = Instruction
"""A running thread is an iterator over the barriers at which it waits."""


@dataclass(frozen=True)
class Access:
    space: int
    lanes: int
    type: str
    update: str
    """What an `atom` does."""

    @cached_property
    def lane_bytes(self) -> int:
        return split_type(self.type)[1] // 8


@cache
def decode_access(instruction: str) -> Access:
    opcode, *modifiers, ty = instruction.split(".")
    space, lanes, others = FLAT, 1, []
    for modifier in modifiers:
        if modifier in SPACES:
            space = SPACES[modifier]
        elif modifier in ("v2", "v4", "v8"):
            lanes = int(modifier[1])
        elif modifier not in UNOBSERVED:
            others.append(modifier)
    if bool(others) != (opcode == "atom") or ty.endswith("x2"):
        raise NotImplementedError(f"the PTX instruction {instruction}")
    is_ordered = opcode == "atom" or not ORDERS.isdisjoint(modifiers)
    if (is_ordered and space in (STACK, CONSTANT)) or (opcode == "st" and space == CONSTANT):
        raise Trap(f"there is no {instruction}")
    return Access(space, lanes, ty, ".".join([*others, ty]))


def call_operands(call: Instruction) -> tuple[list[str], str, list[str]]:
    """The results, the callee and the arguments."""
    has_prototype = not call.operands[-1].startswith("(")
    *results, callee, arguments = call.operands[: -1 if has_prototype else None]
    return items("".join(results)), callee, items(arguments)


@cache
def literal_value(operand: str) -> int | None:
    if not (literal := LITERAL.fullmatch(operand)):
        return None
    return int(operand) if literal["decimal"] else int(literal["hexadecimal"], 16)


def new_memory() -> Memory:
    return Memory(is_amdgpu=False, widths=dict.fromkeys(SPACES.values(), 64))


class Machine:
    def __init__(self, program: Program, memory: Memory, most_steps: int = MOST_STEPS) -> None:
        self.program, self.memory, self.most_steps = program, memory, most_steps
        self.special_registers: Names = {}
        self.function_at = dict(enumerate(program.functions, start=FIRST_FUNCTION))
        self.addresses: Names = {}
        self.steps = 0

    def check_accesses(self, name: str, checked: set[str]) -> None:
        checked.add(name)
        for inst in self.program.functions[name].body:
            if isinstance(inst, Instruction) and inst.opcode in ACCESSES:
                decode_access(inst.name)
            elif isinstance(inst, Instruction) and inst.opcode == "call":
                callee = call_operands(inst)[1]
                if callee not in checked and not REGISTER.fullmatch(callee):
                    self.check_accesses(callee, checked)

    def initial_value(self, item: str) -> int:
        if LITERAL.fullmatch(item):
            return self.value(item, {})
        match = matched(ADDRESS, item)
        address = self.value(match["generic"] or match["plain"], {}) + int(match["offset"] or 0)
        if match["generic"] in self.program.variables:
            return self.memory.cast(address, self.program.variables[match["generic"]].space, FLAT)
        return address

    def place(self, variable: Variable) -> int:
        address = self.memory.allocate(variable.space, variable.size or DYNAMIC_BYTES, variable.alignment)
        if variable.space not in (SHARED, STACK):
            numbers = [self.initial_value(item) & ones(8 * variable.unit) for item in variable.initial]
            data = b"".join(number.to_bytes(variable.unit, "little") for number in numbers)
            self.memory.initialise(address, variable.space, data.ljust(variable.size, b"\0"))
        return address

    def value(self, operand: str, names: Names) -> int:
        if operand in names:
            return names[operand]
        if (literal := literal_value(operand)) is not None:
            return literal
        if operand in self.special_registers:
            return self.special_registers[operand]
        if operand in self.program.variables:
            if operand not in self.addresses:
                self.addresses[operand] = self.place(self.program.variables[operand])
            return self.addresses[operand]
        if operand in self.program.functions:
            return FIRST_FUNCTION + list(self.program.functions).index(operand)
        if REGISTER.fullmatch(operand):
            # llc leaves a register unwritten for `poison`.
            return UNDEFINED
        raise NotImplementedError(f"the PTX operand {operand}")

    def address(self, operand: str, names: Names) -> int:
        return sum(self.value(term, names) for term in operand.strip("[]").split("+")) & ones(64)

    def joined(self, operand: str, lane_bits: int, names: Names) -> int:
        lanes = [self.value(item, names) & ones(lane_bits) for item in items(operand)]
        return sum(lane << i * lane_bits for i, lane in enumerate(lanes))

    def access(self, inst: Instruction, names: Names) -> None:
        access = decode_access(inst.name)
        size, lane_bits = access.lanes * access.lane_bytes, 8 * access.lane_bytes
        if inst.opcode == "st":
            place, source = inst.operands
            data = self.joined(source, lane_bits, names).to_bytes(size, "little")
            return self.memory.write(self.address(place, names), access.space, data, size)
        destination, place, *sources = inst.operands
        address = self.address(place, names)
        old = int.from_bytes(self.memory.read(address, access.space, size, size), "little")
        if "nc" in inst.modifiers:
            self.memory.note_invariant_read(address, access.space, size)
        if inst.opcode == "atom":
            self.memory.check_atomic(address, access.space)
            new = operation(access.update)(old, *(self.value(source, names) for source in sources))
            self.memory.write(address, access.space, new.to_bytes(size, "little"))
        for i, register in enumerate(items(destination)):
            names[register] = extended(access.type, old >> i * lane_bits)

    def move(self, inst: Instruction, names: Names) -> None:
        """Either side may be a list of narrower registers."""
        (destination, source), bits = inst.operands, split_type(".".join(inst.modifiers))[1]
        whole, registers = self.joined(source, bits // len(items(source)), names), items(destination)
        for i, register in enumerate(registers):
            names[register] = whole >> i * bits // len(registers) & ones(bits // len(registers))

    def compute(self, inst: Instruction, given: list[int]) -> int:
        match inst.opcode, *inst.modifiers:
            case "cvta", "to", space, "u64" if space in SPACES:
                return self.memory.cast(given[0] & ones(64), FLAT, SPACES[space])
            case "cvta", space, "u64" if space in SPACES:
                return self.memory.cast(given[0] & ones(64), SPACES[space], FLAT)
            case "isspacep", space:
                return int(self.memory.space_of(given[0] & ones(64)) == SPACES[space])
        return operation(inst.name)(*given)

    def call(self, inst: Instruction, names: Names) -> Iterator[Barrier]:
        results, name, arguments = call_operands(inst)
        if REGISTER.fullmatch(name):
            if (address := self.value(name, names)) not in self.function_at:
                raise Trap(f"call of {address:#x}, which is no function")
            name = self.function_at[address]
            self.check_accesses(name, set())
        callee = self.program.functions[name]
        # The caller declares each parameter for this call alone, so the callee may have it for its own.
        pairs = zip(callee.results + callee.parameters, results + arguments, strict=True)
        return self.run(callee, {formal.name: names[actual] for formal, actual in pairs})

    def is_enabled(self, inst: Instruction, names: Names) -> bool:
        return not inst.guard or bool(self.value(inst.guard.lstrip("!"), names) & 1) != inst.guard.startswith("!")

    def run(self, function: Function, names: Names) -> Iterator[Barrier]:
        position, stack_top = 0, len(self.memory.arenas[STACK])
        while position < len(function.body):
            inst = function.body[position]
            position += 1
            self.steps += 1
            if self.steps > self.most_steps:
                raise Trap(f"more than {self.most_steps} steps")
            if isinstance(inst, Variable):
                names[inst.name] = self.place(inst)
            elif inst.opcode in FENCES or not self.is_enabled(inst, names):
                continue
            elif inst.opcode in ACCESSES:
                self.access(inst, names)
            elif inst.opcode == "bra":
                position = function.labels[inst.operands[0]]
            elif inst.opcode == "brx":
                index, table = inst.operands
                position = function.labels[function.jump_tables[table][self.value(index, names) & ones(32)]]
            elif inst.opcode == "mov":
                self.move(inst, names)
            elif inst.opcode == "call":
                yield from self.call(inst, names)
            elif inst.name in BLOCK_BARRIERS and inst.operands == ["0"]:
                yield inst
            elif inst.opcode == "ret":
                del self.memory.arenas[STACK][stack_top:]
                return
            elif inst.opcode in ("trap", "exit"):
                # llc ends a thread in either way only for `unreachable`.
                break
            else:
                names[inst.operands[0]] = self.compute(inst, [self.value(one, names) for one in inst.operands[1:]])
        raise Trap("unreachable code")

    def start_launch(self, kernel: str) -> None:
        self.check_accesses(kernel, set())
        self.memory.start_launch()
        self.steps = 0

    def start_block(self) -> None:
        variables = self.program.variables
        self.addresses = {one: at for one, at in self.addresses.items() if variables[one].space != SHARED}
        self.memory.arenas[SHARED].clear()

    def switch_to(self, thread: int, special_registers: Names) -> None:
        self.memory.switch_to(thread)
        self.special_registers = special_registers

    def thread(self, name: str, arguments: Sequence[bytes]) -> Iterator[Barrier]:
        kernel = self.program.functions[name]
        names = {parameter.name: self.place(parameter) for parameter in kernel.parameters}
        for parameter, argument in zip(kernel.parameters, arguments, strict=True):
            self.memory.initialise(names[parameter.name], STACK, argument)
        yield from self.run(kernel, names)

    def launch(self, name: str) -> str:
        sizes = (parameter.size for parameter in self.program.functions[name].parameters)
        arguments, buffers = new_arguments(self.memory, sizes)
        self.start_launch(name)
        self.start_block()
        for _ in self.thread(name, arguments):
            # The only thread has no other to wait for.
            pass
        self.memory.check_invariant_reads()
        return checksum(self.memory, buffers)


def outcomes(ptx: bytes) -> dict[str, str]:
    """The checksum or the trap of each kernel. They run in turn, and global memory lasts from one to the next."""
    machine, results = Machine(parse(ptx.decode()), new_memory()), {}
    for name, function in machine.program.functions.items():
        if function.is_kernel:
            try:
                results[name] = machine.launch(name)
            except Trap as trap:
                results[name] = f"trap: {trap}"
    return results


if __name__ == "__main__":
    print_outcomes(outcomes)
