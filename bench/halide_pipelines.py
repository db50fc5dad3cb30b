"""Halide's HVX code under qemu, with and without the plugin: whether it is right and page-safe, and what it costs."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import packages
from hexagon import RUNTIME, SCALAR, compile_driver, link
from hvx_kernels import BLOCK, FOLDER, code_size, counts, verdict, with_mean
from tools import IN_OPT, LLVM_MAJOR, ToolFailed, print_table, run

SUPPORT = FOLDER / "halide"
# A release of Halide writes the IR of the LLVM with the same number, which older ones cannot read.
VERSION = "21.0.0" if LLVM_MAJOR >= 21 else "19.0.0"
# How many more rows and columns each pipeline reads than it writes.
BORDERS = {"add": 0, "blur": 2, "dilate": 2, "sobel": 2}
# How far the stride is from a whole number of vectors.
SKEWS = {"misaligned": 13, "aligned": 0}
VECTORS_IN_A_ROW = [2, 3, 4, 5, 32]
LLC = ["-O2", "-mcpu=hexagonv66", "-mattr=+hvxv66,+hvx-length128b", "-filetype=obj"]


def generate(folder: Path) -> None:
    wheels = packages.wheels(f"halide=={VERSION}", "numpy==2.2.6")
    run("env", f"PYTHONPATH={wheels}", sys.executable, SUPPORT / "pipelines.py", folder)


def compile_callers(border: int, skew: int, folder: Path) -> None:
    reference = ["-DSCALAR", "-Dkernel=reference", "-Dpipeline=reference_pipeline"]
    for name, flags in {"call": [], "reference_call": reference}.items():
        layout = [f"-DBORDER={border}", f"-DSKEW={skew}"]
        run("clang", *SCALAR, *layout, *flags, SUPPORT / "call.c", "-o", folder / f"{name}.o")


def compile_reference(module: bytes, folder: Path) -> None:
    """Without LLVM's own realignment, which may touch pages that Halide's code does not."""
    run("llc", *LLC, "-hvc-va=0", "-o", folder / "reference.o", stdin=module)
    run("llvm-objcopy", "--redefine-sym=pipeline=reference_pipeline", folder / "reference.o")


def measure(machine_code: bytes, misaligned: bool, folder: Path) -> list[int]:
    """The cost for each length of row, and then the code size."""
    (folder / "kernel.o").write_bytes(machine_code)
    lengths = [vectors * BLOCK for vectors in VECTORS_IN_A_ROW]
    costs = [count.cost for count in counts(link(folder), lengths, misaligned, entry="pipeline")]
    return [*costs, code_size(folder / "kernel.o")]


def compare(name: str, folder: Path) -> dict[str, Sequence[float]]:
    """The ratios of Ferrule's measurements to stock's, for each alignment."""
    # The rest of the module needs Qualcomm's operating system.
    module = run("llvm-extract", "--func=pipeline", folder / f"{name}.ll").output
    compile_reference(module, folder)
    realigned = run("opt", *IN_OPT, "-passes=ferrule-hvx-align", stdin=module).output
    builds = [run("llc", *LLC, stdin=version).output for version in (module, realigned)]
    ratios: dict[str, Sequence[float]] = {}
    for alignment, skew in SKEWS.items():
        compile_callers(BORDERS[name], skew, folder)
        stock, ours = (measure(build, skew != 0, folder) for build in builds)
        if (outcome := verdict(folder / "program")) != "ok":
            raise ToolFailed(f"Halide's {name} with the plugin, on {alignment} strides: {outcome}")
        ratios[alignment] = [after / before for after, before in zip(ours, stock, strict=True)]
    return ratios


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        generate(folder := Path(scratch))
        compile_driver(RUNTIME / "driver.c", folder)
        ratios = {name: compare(name, folder) for name in BORDERS}
    header = ["pipeline", *(f"{vectors} vectors" for vectors in VECTORS_IN_A_ROW), "code size"]
    for alignment in SKEWS:
        rows = with_mean({name: both[alignment] for name, both in ratios.items()})
        title = f"Halide on {alignment} rows: Ferrule's cost and code size as ratios to stock's"
        print_table(title, header, rows)
