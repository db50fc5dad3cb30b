"""The campaigns' PTX machine, as a device."""

import sys
from collections.abc import Sequence
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "campaigns"))

from gpu_memory import CONSTANT, GLOBAL, Trap
from ptx_grid import Grid, run_threads
from ptx_machine import Machine, new_memory
from ptx_parser import parse

from .device import DeviceFailed, Start
from .job import Launch

# Several times the longest launch of a small job, so that an endless loop is soon reported.
MOST_STEPS = 5_000_000
ALLOCATION_ALIGNMENT = 256


class Interpreter:
    def __init__(self, threads: Sequence[int]) -> None:
        """Of each launch, it runs these threads."""
        self.threads, self.memory, self.executed_instructions = threads, new_memory(), 0

    def allocate(self, size: int) -> int:
        return self.memory.allocate(GLOBAL, size, ALLOCATION_ALIGNMENT)

    def write(self, address: int, data: bytes) -> None:
        self.memory.initialise(address, GLOBAL, data)

    def read(self, address: int, size: int) -> bytes:
        return self.memory.read(address, GLOBAL, size)


class InterpretedModule:
    def __init__(self, interpreter: Interpreter, ptx: str) -> None:
        self.interpreter, self.machine = interpreter, Machine(parse(ptx), interpreter.memory, MOST_STEPS)

    def set_constant(self, name: str, data: bytes) -> None:
        variable = self.machine.program.variables.get(name)
        if not variable or variable.space != CONSTANT or variable.size < len(data):
            raise DeviceFailed(f"there is no constant {name} of {len(data)} bytes")
        self.machine.memory.initialise(self.machine.value(name, {}), CONSTANT, data)

    def prepare(self, kernel: str, launch: Launch, arguments: Sequence[bytes]) -> Start:
        def start() -> None:
            grid = Grid(launch.blocks, launch.block_size)
            try:
                run_threads(self.machine, kernel, arguments, grid, self.interpreter.threads)
            except Trap as trap:
                raise DeviceFailed(f"{kernel} traps: {trap}") from trap
            self.interpreter.executed_instructions += self.machine.steps

        return start
