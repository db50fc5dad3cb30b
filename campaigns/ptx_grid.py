"""Runs chosen threads of a launch in one dimension, one at a time. So it sees no race and no divergence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from gpu_memory import Trap
from ptx_machine import Barrier, Machine


@dataclass(frozen=True)
class Grid:
    blocks: int
    block_size: int

    def special_registers(self, thread: int) -> dict[str, int]:
        block, in_block = divmod(thread, self.block_size)
        return {"%tid.x": in_block, "%ntid.x": self.block_size, "%ctaid.x": block, "%nctaid.x": self.blocks}


def run_block(machine: Machine, grid: Grid, threads: dict[int, Iterator[Barrier]], chosen: set[int]) -> None:
    """The others run only while a chosen thread waits for them at a barrier."""

    def waits(thread: int) -> bool:
        """Runs it to its next barrier, or else to its end."""
        machine.switch_to(thread, grid.special_registers(thread))
        return next(threads[thread], None) is not None

    others = threads.keys() - chosen
    while chosen := set(filter(waits, sorted(chosen))):
        others = set(filter(waits, sorted(others)))


def run_threads(machine: Machine, kernel: str, arguments: Sequence[bytes], grid: Grid, chosen: Sequence[int]) -> None:
    wanted = [parameter.size for parameter in machine.program.functions[kernel].parameters]
    if (given := list(map(len, arguments))) != wanted:
        raise Trap(f"its parameters have the sizes {wanted}, not {given}")
    machine.start_launch(kernel)
    for block, members in groupby(sorted(chosen), key=lambda thread: thread // grid.block_size):
        if block < grid.blocks:
            machine.start_block()
            numbers = range(block * grid.block_size, (block + 1) * grid.block_size)
            run_block(machine, grid, {number: machine.thread(kernel, arguments) for number in numbers}, set(members))
    machine.memory.check_invariant_reads()
