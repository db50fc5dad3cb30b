"""Writes NAME.ll, for HVX, for each of four small Halide pipelines. Usage: pipelines.py FOLDER

Each is a function `pipeline` from two images of bytes to a third, and knows nothing of their alignment.
"""

import sys
from pathlib import Path

import halide as hl  # type: ignore[import-not-found]

TARGET = hl.Target("hexagon-32-noos-hvx_128-hvx_v66-no_runtime-no_asserts-no_bounds_query")
LANES = 128
x, y = hl.Var("x"), hl.Var("y")
a, b = (hl.ImageParam(hl.UInt(8), 2, name) for name in "ab")


def binomial(taps: list[hl.Expr]) -> hl.Expr:
    first, middle, last = map(hl.u16, taps)
    return first + 2 * middle + last


def add() -> hl.Expr:
    return hl.u8_sat(hl.u16(a[x, y]) + b[x, y])


def blur() -> hl.Expr:
    columns = [binomial([a[x + i, y + j] for j in range(3)]) for i in range(3)]
    return hl.u8((binomial(columns) + 8) >> 4)


def dilate() -> hl.Expr:
    return hl.max(*(a[x + i, y + j] for j in range(3) for i in range(3)))


def sobel() -> hl.Expr:
    left, right = (binomial([a[x + i, y + j] for j in range(3)]) for i in (0, 2))
    top, bottom = (binomial([a[x + i, y + j] for i in range(3)]) for j in (0, 2))
    return hl.u8_sat(hl.absd(left, right) + hl.absd(top, bottom))


for definition in (add, blur, dilate, sobel):
    output = hl.Func("output")
    output[x, y] = definition()
    output.vectorize(x, LANES)
    output.compile_to_llvm_assembly(str(Path(sys.argv[1], f"{definition.__name__}.ll")), [a, b], "pipeline", TARGET)
