"""The HVX kernels of Debian 13's XNNPACK under qemu, with and without the plugin: results, cost and code size.

qemu does not run float HVX, so after compiling, each such instruction is swapped for an integer one in the same packet.
Packets, addresses and data flow stay as they were. The values are not XNNPACK's, so they are compared with what stock's
code computes after the same swap.

Given regular expressions as arguments, this measures only the kernels whose names match, and lists each.
"""

import re
import struct
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import packages
from hexagon import compile_driver, link, qemu
from hvx_kernels import FOLDER, functions, means, packets, read_trace, tally, with_mean
from tools import IN_CLANG, ToolFailed, print_table, run
from xnnpack_calls import APART, ARGUMENTS, FAMILIES, IN_PLACE, MEASURED, OVERLAPPING, Family, Memory, Row

SUPPORT = FOLDER / "xnnpack"
# The package's own toolchain file builds for v68.
TARGET = ["--target=hexagon-unknown-linux-musl", "-mv68", "-fno-pic", "-G0"]
VECTOR = ["-O2", "-mhvx", "-mhvx-length=128b", "-mhvx-ieee-fp", "-nostdlibinc", f"-isystem{SUPPORT}", "-DNDEBUG"]
ASSEMBLER = ["-triple=hexagon", "-mcpu=hexagonv68", "-mattr=+hvxv68,+hvx-length128b", "-filetype=obj"]
COLUMNS = [*MEASURED, "code size"]
# A wrongly compiled loop may never end.
TIME_LIMIT = "60s"


def with_integer_stand_ins(text: str) -> str:
    """A conversion becomes a copy. A product becomes a sum of halfwords, which loses no bits. The rest take words."""
    text = re.sub(r"(v\d+)\.sf = (v\d+)\.qf32", r"\1 = \2", text)
    text = re.sub(r"(v\d+)\.(?:sf|qf32) = vmpy\((v\d+)\.\w+,(v\d+)\.\w+\)", r"\1.h = vadd(\2.h,\3.h)", text)
    return re.sub(r"\b(v\d+)\.(?:sf|qf32)\b", r"\1.w", text)


class Program:
    """One file of kernels, linked with the driver that lies beside `path`."""

    def __init__(self, path: Path, file: Path, family: Family, flags: Sequence[str]) -> None:
        assembly = run("clang", *TARGET, *VECTOR, *flags, "-S", file, "-o", "-").text
        kernels = path.with_name("kernels.o")
        run("llvm-mc", *ASSEMBLER, "-o", kernels, stdin=with_integer_stand_ins(assembly).encode())
        self.path, self.family = link(path.parent).rename(path), family
        self.symbols = functions(path)
        self.code = packets(path, list(self.symbols))

    def emulate(self, kernel: str, rows: Sequence[Row], *options: object) -> list[bytes]:
        """The memory that each call leaves."""
        records, sizes = b"", []
        for row in rows:
            memory = Memory()
            arguments = self.family.arguments(kernel, row, memory)
            words = [self.symbols[kernel][0], len(memory.image), *arguments, *[0] * (ARGUMENTS - len(arguments))]
            records += struct.pack(f"<{len(words)}I", *words) + memory.image
            sizes.append(len(memory.image))
        output = run("timeout", TIME_LIMIT, qemu(), *options, self.path, stdin=records).output
        return [output[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]

    def measure(self, kernel: str) -> list[int]:
        """The figures of COLUMNS."""
        log = self.path.with_suffix(".trace")
        self.emulate(kernel, list(MEASURED.values()), "-one-insn-per-tb", "-d", "exec,nochain", "-D", log)
        trace, (entry, size) = read_trace(log), self.symbols[kernel]
        costs, end = [], 0
        for _ in MEASURED:
            start = trace.index(entry, end)
            end = trace.index(self.symbols["after_kernel"][0], start)
            costs.append(tally(trace[start:end], self.code).cost)
        return [*costs, size]


def check(kernel: str, stock: Program, ours: Program) -> None:
    rows = [*MEASURED.values(), *APART, *(IN_PLACE + OVERLAPPING if stock.family.overlaps else [])]
    wanted = stock.emulate(kernel, rows)
    try:
        got = ours.emulate(kernel, rows)
    except ToolFailed as error:
        raise ToolFailed(f"{kernel} does not finish with the plugin: {error}") from error
    if wrong := [row for row, one, other in zip(rows, wanted, got, strict=True) if one != other]:
        raise ToolFailed(f"{kernel} is wrong with the plugin in {len(wrong)} of {len(rows)} calls, first {wrong[0]}")


def label(kernel: str) -> str:
    return re.sub(r"^xnn_|_ukernel|_minmax|__hvx|_broadcast", "", kernel)


def compare(family: Family, pattern: str, folder: Path) -> Iterator[tuple[str, list[float]]]:
    """Each kernel that matches, and the ratios of Ferrule's measurements to stock's."""
    source = packages.debian_source("trixie", "xnnpack")
    includes = [f"-I{source}/src", f"-I{source}/include"]
    for file in sorted(source.glob(f"src/{family.folders}/gen/*hvx*.c")):
        defined = re.findall(r"^void (xnn_\w+)\(", file.read_text(), re.MULTILINE)
        if not (kernels := [kernel for kernel in defined if re.search(pattern, label(kernel))]):
            continue
        stock = Program(folder / "stock", file, family, includes)
        ours = Program(folder / "ferrule", file, family, includes + IN_CLANG)
        for kernel in kernels:
            check(kernel, stock, ours)
            pairs = zip(ours.measure(kernel), stock.measure(kernel), strict=True)
            yield label(kernel), [after / before for after, before in pairs]


def main(patterns: Sequence[str] = ()) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compile_driver(SUPPORT / "driver.c", folder := Path(scratch))
        measured = {name: dict(compare(family, "|".join(patterns), folder)) for name, family in FAMILIES.items()}
    kernels = {kernel: ratios for members in measured.values() for kernel, ratios in members.items()}
    if not kernels:
        raise ToolFailed(f"XNNPACK has no HVX kernel that matches {' or '.join(patterns)}")
    if patterns:
        print_table("XNNPACK's kernels as ratios to stock's", ["kernel", *COLUMNS], with_mean(kernels))
    # Most kernels are unrollings of one another, so each family counts once.
    families = {name: members for name, members in measured.items() if members}
    rows = with_mean({name: means(members.values()) for name, members in families.items()})
    for row, count in zip(rows, [*map(len, families.values()), len(kernels)], strict=True):
        row.insert(1, count)
    print_table("XNNPACK: Ferrule's cost and code size as ratios to stock's", ["family", "kernels", *COLUMNS], rows)
    print()
    for index, column in enumerate(COLUMNS):
        ratio, kernel = max((ratios[index], kernel) for kernel, ratios in kernels.items())
        print(f"- Worst kernel, {column}: `{kernel}`, {ratio:.3f}")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except ToolFailed as failure:
        sys.exit(str(failure))
