"""What the machines agree on, so that their results compare: what a launch is given, and how it is reported."""

import sys
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from gpu_memory import GLOBAL, Memory

BUFFER_BYTES, DYNAMIC_BYTES, MOST_STEPS = 8192, 2048, 400_000
BUFFER_CONTENTS = bytes(i * 7 % 251 for i in range(BUFFER_BYTES))
INTEGER_ARGUMENT = 1


def new_buffer(memory: Memory) -> int:
    address = memory.allocate(GLOBAL, BUFFER_BYTES, 256)
    memory.write(address, GLOBAL, BUFFER_CONTENTS)
    return address


def checksum(memory: Memory, buffers: Iterable[int]) -> str:
    contents = b"".join(memory.read(address, GLOBAL, BUFFER_BYTES) for address in buffers)
    return f"checksum {zlib.crc32(contents):08x}"


def print_outcomes(outcomes: Callable[[bytes], dict[str, str]]) -> None:
    """Runs the file that the first argument names, or standard input for `-`."""
    data = sys.stdin.buffer.read() if sys.argv[1] == "-" else Path(sys.argv[1]).read_bytes()
    for kernel, outcome in outcomes(data).items():
        print(f"{kernel}: {outcome}")
