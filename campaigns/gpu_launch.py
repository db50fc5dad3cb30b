"""What the machines agree on, so that their results compare: what a launch is given, and how it is reported."""

import sys
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from gpu_memory import GLOBAL, Memory

BUFFER_BYTES, DYNAMIC_BYTES, MOST_STEPS = 8192, 2048, 400_000
BUFFER_CONTENTS = bytes(i * 7 % 251 for i in range(BUFFER_BYTES))
INTEGER_ARGUMENT = 1
# An argument in this position is the first buffer over again, so that a kernel can have two that alias.
ALIAS_POSITION = 5


def new_buffer(memory: Memory) -> int:
    address = memory.allocate(GLOBAL, BUFFER_BYTES, 256)
    memory.write(address, GLOBAL, BUFFER_CONTENTS)
    return address


def new_arguments(memory: Memory, sizes: Iterable[int]) -> tuple[list[bytes], list[int]]:
    """The bytes of each argument, and the buffers that they point at.

    PTX keeps only an argument's size. So one of 8 bytes is a buffer's address, and a smaller one is a number. A larger
    one is a struct, with the number in its first 8 bytes and an address in each further 8.
    """
    arguments, buffers = [], list[int]()
    for position, size in enumerate(sizes):
        if size == 8 and position == ALIAS_POSITION:
            words = buffers[:1]
        else:
            words = [new_buffer(memory) for _ in range(1 if size == 8 else size // 8 - 1)]
            buffers += words
        words = [INTEGER_ARGUMENT] * (size != 8) + words
        arguments.append(b"".join(word.to_bytes(8, "little") for word in words).ljust(size, b"\0")[:size])
    return arguments, buffers


def checksum(memory: Memory, buffers: Iterable[int]) -> str:
    contents = b"".join(memory.read(address, GLOBAL, BUFFER_BYTES) for address in buffers)
    return f"checksum {zlib.crc32(contents):08x}"


def print_outcomes(outcomes: Callable[[bytes], dict[str, str]]) -> None:
    """Runs the file that the first argument names, or standard input for `-`."""
    data = sys.stdin.buffer.read() if sys.argv[1] == "-" else Path(sys.argv[1]).read_bytes()
    for kernel, outcome in outcomes(data).items():
        print(f"{kernel}: {outcome}")
