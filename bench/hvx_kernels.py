"""HVX kernels under qemu: whether they are right and page-safe, and what they execute.

Given kernel files as arguments, this only checks them, with the plugin.
"""

import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import scaling
from hexagon import RUNTIME, SCALAR, VECTOR, compile_driver, emulate, link, single_step
from tools import IN_CLANG, ROOT, ToolFailed, print_table, run

FOLDER = ROOT / "bench/hvx"
LONG_ROW, SHORT_ROW = 4096, 512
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
    verdict: str

    def __str__(self) -> str:
        return f"{self.long.packets} / {self.long.accesses}" + ("" if self.verdict == "ok" else f" ({self.verdict})")


def functions(path: Path) -> dict[str, tuple[int, int]]:
    rows = (line.split() for line in run("llvm-nm", "-S", "--defined-only", path).text.splitlines())
    return {row[3]: (int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4 and row[2] in "tT"}


def packets(program: Path, names: list[str]) -> dict[int, str]:
    options = ["-d", "--no-show-raw-insn", "--mcpu=hexagonv67", "--mattr=+hvxv67,+hvx-length128b"]
    listing = run("llvm-objdump", *options, "--disassemble-symbols=" + ",".join(names), program).text
    found: dict[int, str] = {}
    start = 0
    for address, instruction in re.findall(r"^ *([0-9a-f]+):\s(.*)$", listing, re.MULTILINE):
        start = int(address, 16) if "{" in instruction else start
        found[start] = found.get(start, "") + instruction
    return found


def count(program: Path, elements: int) -> Count:
    """One call with misaligned pointers. In single steps, a line of the trace is one packet."""
    log, symbols = program.with_name("trace"), functions(program)
    names = [*functions(program.with_name("kernel.o")), "memcpy", "memmove", "memset", "after_kernel"]
    ranges = ",".join(f"{symbols[name][0]:#x}+{symbols[name][1]:#x}" for name in names)
    outcome = emulate(single_step(), "-d", "exec,nochain", "-dfilter", ranges, "-D", log, program, "c", elements, 1)
    if not outcome.startswith("ok"):
        raise ToolFailed(f"the kernel failed on {elements} elements: {outcome}")
    trace = [int(pc, 16) for pc in re.findall(r"\[[0-9a-f]+/([0-9a-f]+)/", log.read_text())]
    code = packets(program, names)
    executed = [code[pc] for pc in trace[trace.index(symbols["kernel"][0]) : trace.index(symbols["after_kernel"][0])]]
    aligned, unaligned = (sum(packet.count(name) for packet in executed) for name in ("vmem(", "vmemu("))
    return Count(len(executed), aligned + 2 * unaligned, unaligned)


def measure(kernel: Path, plain: Path, flags: Sequence[str], folder: Path) -> Result:
    run("clang", *SCALAR, "-DSCALAR", "-Dkernel=reference", plain, "-o", folder / "reference.o")
    run("clang", *VECTOR, *flags, kernel, "-o", folder / "kernel.o")
    program = link(folder)
    verdicts = [emulate(program, mode).split()[0].lower() for mode in "vg"]
    verdict = next((verdict for verdict in verdicts if verdict != "ok"), "ok")
    return Result(count(program, LONG_ROW), count(program, SHORT_ROW), verdict)


def main() -> None:
    rows: list[list[object]] = []
    ratios: dict[str, tuple[float, float]] = {}
    with tempfile.TemporaryDirectory() as name:
        compile_driver(RUNTIME / "driver.c", folder := Path(name))
        for kernel in sorted((FOLDER / "kernels").glob("*.c")):
            stock, bare, ours = (measure(kernel, kernel, flags, folder) for flags in BUILDS.values())
            tuned = [measure(file, kernel, [], folder) for file in (FOLDER / "tuned").glob(f"{kernel.stem}.*.c")]
            rows.append([kernel.stem, stock, bare, ours, tuned[0] if tuned else ""])
            ratios[kernel.stem] = (ours.long.cost / stock.long.cost, ours.short.cost / stock.short.cost)
    print_table(f"Packets / vector memory accesses, for {LONG_ROW} elements", ["kernel", *BUILDS, "tuned"], rows)
    means = ["geometric mean", *map(geometric_mean, zip(*ratios.values(), strict=True))]
    header = ["kernel", f"{LONG_ROW} elements", f"{SHORT_ROW} elements"]
    print_table(
        "Ferrule's cost as a ratio to stock's", header, [*([name, *pair] for name, pair in ratios.items()), means]
    )
    scaling.report("ferrule-hvx-align<force>", "hexagon", scaling.HVX_SHAPES, size=300)


def check(kernels: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        compile_driver(RUNTIME / "driver.c", folder := Path(name))
        for kernel in kernels:
            print(kernel.stem, measure(kernel, kernel, IN_CLANG, folder).verdict)


if __name__ == "__main__":
    check([Path(path) for path in sys.argv[1:]])
