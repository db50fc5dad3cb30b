"""HVX kernels under qemu: whether they are right and page-safe, and what they execute.

Given kernel files as arguments, this only checks them, with the plugin.
"""

import re
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import scaling
from hexagon import RUNTIME, SCALAR, VECTOR, compile_driver, emulate, link, single_step
from tools import IN_CLANG, ROOT, ToolFailed, print_table, run

FOLDER = ROOT / "bench/hvx"
GROUPS = {"kernels": "Kernels", "everyday": "Everyday loops"}
BLOCK, LONG_ROW, SHORT_ROW = 128, 4096, 512
BUILDS = {"stock": [], "stock without its pass": ["-mllvm", "-hvc-va=0"], "Ferrule": IN_CLANG}


@dataclass(frozen=True)
class Count:
    packets: int
    accesses: int
    unaligned: int

    @property
    def cost(self) -> int:
        return self.packets + self.unaligned


@dataclass(frozen=True)
class Result:
    long: Count
    short: Count
    code_size: int
    verdict: str

    def __str__(self) -> str:
        return f"{self.long.packets} / {self.long.accesses}" + ("" if self.verdict == "ok" else f" ({self.verdict})")


def functions(path: Path) -> dict[str, tuple[int, int]]:
    rows = (line.split() for line in run("llvm-nm", "-S", "--defined-only", path).text.splitlines())
    return {row[3]: (int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4 and row[2] in "tT"}


def code_size(path: Path) -> int:
    return sum(size for _, size in functions(path).values())


def packets(program: Path, names: list[str]) -> dict[int, str]:
    options = ["-d", "--no-show-raw-insn", "--mcpu=hexagonv68", "--mattr=+hvxv67,+hvx-length128b"]
    listing = run("llvm-objdump", *options, "--disassemble-symbols=" + ",".join(names), program).text
    found: dict[int, str] = {}
    start = 0
    for address, instruction in re.findall(r"^ *([0-9a-f]+):\s(.*)$", listing, re.MULTILINE):
        start = int(address, 16) if "{" in instruction else start
        found[start] = found.get(start, "") + instruction
    return found


def read_trace(log: Path) -> list[int]:
    """The address of each executed packet. In single steps, a line of qemu's log is one packet."""
    return [int(pc, 16) for pc in re.findall(r"\[[0-9a-f]+/([0-9a-f]+)/", log.read_text())]


def tally(executed: Sequence[int], code: Mapping[int, str]) -> Count:
    aligned, unaligned = (sum(code[pc].count(name) for pc in executed) for name in ("vmem(", "vmemu("))
    return Count(len(executed), aligned + 2 * unaligned, unaligned)


def counts(program: Path, lengths: Iterable[int], misaligned: bool = True, entry: str = "kernel") -> list[Count]:
    """One call for each number of elements, counted from the function `entry` of kernel.o."""
    log, symbols = program.with_name("trace"), functions(program)
    names = [*functions(program.with_name("kernel.o")), "memcpy", "memmove", "memset", "after_kernel"]
    ranges = ",".join(f"{symbols[name][0]:#x}+{symbols[name][1]:#x}" for name in names)
    tracing = [single_step(), "-d", "exec,nochain", "-dfilter", ranges, "-D", log]
    code = packets(program, names)

    def count(elements: int) -> Count:
        outcome = emulate(*tracing, program, "c", elements, int(misaligned))
        if not outcome.startswith("ok"):
            raise ToolFailed(f"the kernel failed on {elements} elements: {outcome}")
        trace = read_trace(log)
        return tally(trace[trace.index(symbols[entry][0]) : trace.index(symbols["after_kernel"][0])], code)

    return [count(elements) for elements in lengths]


def verdict(program: Path) -> str:
    """`ok`, or what the driver's checks of values and of pages found first."""
    outcomes = (emulate(program, mode).split()[0].lower() for mode in "vg")
    return next((outcome for outcome in outcomes if outcome != "ok"), "ok")


def measure(kernel: Path, plain: Path, flags: Sequence[str], folder: Path) -> Result:
    run("clang", *SCALAR, "-DSCALAR", "-Dkernel=reference", plain, "-o", folder / "reference.o")
    run("clang", *VECTOR, *flags, kernel, "-o", folder / "kernel.o")
    program = link(folder)
    long, short = counts(program, [LONG_ROW, SHORT_ROW])
    return Result(long, short, code_size(folder / "kernel.o"), verdict(program))


def means(rows: Iterable[Sequence[float]]) -> list[float]:
    return [geometric_mean(column) for column in zip(*rows, strict=True)]


def with_mean(ratios: Mapping[str, Sequence[float]]) -> list[list[object]]:
    """The rows of a table."""
    return [[name, *row] for name, row in {**ratios, "geometric mean": means(ratios.values())}.items()]


def report(title: str, kernels: Iterable[Path], folder: Path) -> None:
    rows: list[list[object]] = []
    ratios: dict[str, list[float]] = {}
    for kernel in kernels:
        stock, bare, ours = (measure(kernel, kernel, flags, folder) for flags in BUILDS.values())
        tuned = [measure(file, kernel, [], folder) for file in (FOLDER / "tuned").glob(f"{kernel.stem}.*.c")]
        rows.append([kernel.stem, stock, bare, ours, tuned[0] if tuned else ""])
        costs = [ours.long.cost / stock.long.cost, ours.short.cost / stock.short.cost]
        ratios[kernel.stem] = [*costs, ours.code_size / stock.code_size]
    header = ["kernel", *BUILDS, "tuned"]
    print_table(f"{title}: packets / vector memory accesses, for {LONG_ROW} elements", header, rows)
    header = ["kernel", f"{LONG_ROW} elements", f"{SHORT_ROW} elements", "code size"]
    print_table(f"{title}: Ferrule's cost and code size as ratios to stock's", header, with_mean(ratios))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        compile_driver(RUNTIME / "driver.c", folder := Path(name))
        for group, title in GROUPS.items():
            report(title, sorted((FOLDER / group).glob("*.c")), folder)
    # The default budget ends the work early in a large function, which would hide a time that grows too fast.
    for passes in ("ferrule-hvx-align", "ferrule-hvx-align<force;budget=10000000>"):
        scaling.report(passes, "hexagon", scaling.HVX_SHAPES, size=300)


def check(kernels: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        compile_driver(RUNTIME / "driver.c", folder := Path(name))
        for kernel in kernels:
            print(kernel.stem, measure(kernel, kernel, IN_CLANG, folder).verdict)


if __name__ == "__main__":
    check([Path(path) for path in sys.argv[1:]])
