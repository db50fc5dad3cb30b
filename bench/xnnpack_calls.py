"""How to call each family of XNNPACK's HVX kernels: the rows, the arguments, and the memory that they point into."""

import random
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from hvx_kernels import BLOCK

BASE, ARGUMENTS = 0x20000000, 12  # As in hvx/xnnpack/driver.c.
MARGIN = 512
NOISE = random.Random(0).randbytes(1 << 20)


@dataclass(frozen=True)
class Row:
    """The shape of one call. `skews` are in elements past an aligned address: two inputs, the output, a stride."""

    vectors: int
    extra: int
    skews: tuple[int, int, int, int] = (9, 18, 5, 13)
    # The output starts inside this input, this many elements past its start. (0, 0) is in place.
    overlap: tuple[int, int] | None = None

    def elements(self, size: int) -> int:
        return self.vectors * BLOCK // size + self.extra


ALIGNED = (0, 0, 0, 0)
MEASURED = {"long misaligned": Row(32, 0), "long aligned": Row(32, 0, ALIGNED), "short": Row(4, 3)}
LENGTHS = [(0, 1), (1, 0), (3, 31), (8, 0), (13, 17), (37, 5)]
SKEWS = [ALIGNED, (7, 7, 7, 0), (1, 0, 0, 0), (0, 31, 0, 1), (0, 0, 16, 0), (31, 2, 1, 30)]
APART = [Row(vectors, extra, skews) for vectors, extra in LENGTHS for skews in SKEWS]
IN_PLACE = [replace(row, overlap=(which, 0)) for row in [*MEASURED.values(), *APART[-3:]] for which in (0, 1)]
# The pointers are not restrict, so these calls too have one right answer. They catch a faulty run-time alias check.
SHIFTS = [-65, -1, 1, 32, 45, 128, 200]
OVERLAPPING = [Row(37, 5, overlap=(which, shift)) for which in (0, 1) for shift in SHIFTS]


class Memory:
    """The bytes that one call can see. Buffers lie in noise, with a margin that shows any stray write."""

    def __init__(self) -> None:
        self.image = bytearray(NOISE[:MARGIN])

    def buffer(self, size: int, skew: int = 0) -> int:
        start = len(self.image)
        self.image += NOISE[start : start + (skew + size + MARGIN + BLOCK - 1) // BLOCK * BLOCK]
        return BASE + start + skew

    def holding(self, layout: str, *values: float) -> int:
        address = self.buffer(struct.calcsize(f"<{layout}"))
        struct.pack_into(f"<{layout}", self.image, address - BASE, *values)
        return address

    def streams(self, row: Row, size: int = 4) -> tuple[int, int, int, int]:
        """A row's length in bytes, two inputs and an output, with elements of `size` bytes."""
        length = row.elements(size) * size
        a, b, output = (self.buffer(length + 2 * MARGIN, skew * size) + MARGIN for skew in row.skews[:3])
        if row.overlap:
            output = (a, b)[row.overlap[0]] + row.overlap[1] * size
        return length, a, b, output

    def matrix(self, row: Row, height: int, skew: int) -> tuple[int, int]:
        """The address and the stride of `height` rows of floats."""
        stride = (row.vectors + 1) * BLOCK + row.skews[3] * 4
        return self.buffer(height * stride, skew * 4), stride


def unary(name: str, row: Row, memory: Memory) -> list[int]:
    length, a, _, output = memory.streams(row)
    return [length, a, output, memory.holding("fh", 1.0, 3)]


def binary(name: str, row: Row, memory: Memory) -> list[int]:
    return [*memory.streams(row), memory.buffer(4)]


def quantised_add(name: str, row: Row, memory: Memory) -> list[int]:
    # Zero points, a bias, multipliers and a shift under which few sums saturate; then the output's zero and bounds.
    return [*memory.streams(row, 1), memory.holding("2b2x4ih2b", 0, 0, 5, 3, 4, 3, 1, -128, 127)]


def exponentials(name: str, row: Row, memory: Memory) -> list[int]:
    length, a, _, output = memory.streams(row)
    return [length, a, memory.buffer(4), output, memory.buffer(4), 0]


def total(name: str, row: Row, memory: Memory) -> list[int]:
    length, a, _, _ = memory.streams(row)
    return [length, a, memory.holding("f", 0.0), memory.holding("f", 1.0)]


def dense(name: str, row: Row, memory: Memory) -> list[int]:
    height, width = map(int, re.findall(r"_(\d+)x(\d+)_", name)[0])
    columns, depth = row.elements(4), 16
    a = memory.buffer(height * depth * 4, row.skews[0] * 4)
    weights = memory.buffer((columns + width) * (depth + 1) * 4)
    output, stride = memory.matrix(row, height, row.skews[2])
    # These kernels convert their bounds to integers. The widest let every value through.
    bounds = memory.holding("2f", -(2**31), 2**31 - 128)
    if "igemm" not in name:
        return [height, columns, depth * 4, a, depth * 4, weights, output, stride, width * 4, bounds]
    # The same input, as two pointers for each row.
    half = depth * 2
    table = memory.holding(f"{2 * height}I", *range(a, a + 2 * height * half, half))
    return [height, columns, half, 2 * height * 4, table, weights, output, stride, width * 4, 0, 0, bounds]


def sparse(name: str, row: Row, memory: Memory) -> list[int]:
    counts = [6, 9, 0, 5, 12]
    a, stride = memory.matrix(row, 8, row.skews[0])
    output, _ = memory.matrix(row, len(counts), row.skews[2])
    # Steps from one input row to the next, which end at the first again. Pipelined kernels read one more.
    visited = [3 * k % 8 for k in range(sum(counts))] + [0, 0]
    steps = [(after - before) * stride for before, after in pairwise(visited)]
    weights = memory.buffer(4 * (len(steps) + len(counts)))
    tables = [memory.holding(f"{len(table)}i", *table) for table in (steps, counts)]
    bounds = memory.holding("2i", -(2**31), 2**31 - 1)
    return [row.elements(4) * 4, len(counts), a, weights, *tables, output, stride, bounds]


@dataclass(frozen=True)
class Family:
    """Kernels of one kind: their folders in src/, how to call them, and whether an output may lie in an input."""

    folders: str
    arguments: Callable[[str, Row, Memory], list[int]]
    overlaps: bool = True


FAMILIES = {
    "binary": Family("f32-vbinary", binary),
    "unary": Family("f32-vunary", unary),
    "gelu": Family("f32-vgelu", unary),
    "exp": Family("f32-raddstoreexpminusmax", exponentials),
    "convert": Family("f32-qs8-vcvt", unary),
    "qs8-add": Family("qs8-vadd", quantised_add),
    "sum": Family("f32-rsum", total, overlaps=False),
    "gemm": Family("f32-*gemm", dense, overlaps=False),
    "spmm": Family("f32-spmm", sparse, overlaps=False),
}
