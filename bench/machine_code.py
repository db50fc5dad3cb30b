"""Real GPU programs, counted in machine code. PTX would overstate what stays generic: ptxas finds some spaces too."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import address_spaces
import real_programs
from counting import Counts, count_amd, count_machine_code, total
from tools import IN_CLANG, WORK, print_table, run

HASHCAT = [*address_spaces.KERNELS[:4], "ptx:m17200_a3", "amd:m00500", *address_spaces.KERNELS[4:]]
REMARKS = ["-Rpass-missed=ferrule", "-fno-caret-diagnostics"]
HEADER = ["program", "generic accesses", "those and stack accesses", "instructions", "registers", "stack bytes"]
HEADER += ["missed remarks"]


def figures(counts: Counts) -> list[int | None]:
    # Most of stock's generic accesses reach the stack.
    with_stack = (counts.generic_accesses or 0) + (counts.stack_accesses or 0)
    return [counts.generic_accesses, with_stack, counts.instructions, counts.registers, counts.stack_bytes]


@dataclass(frozen=True)
class Comparison:
    stock: Counts
    ours: Counts
    missed_remarks: int

    def cells(self) -> list[object]:
        pairs = zip(figures(self.stock), figures(self.ours), strict=True)
        return [*(f"{before:,} → {after:,}" for before, after in pairs), self.missed_remarks]


def count_nvidia(ptx: str, tools: Path) -> Counts:
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        (source := Path(scratch, "kernels.ptx")).write_text(ptx)
        return total(count_machine_code(source, [tools / "ptxas", "-arch=sm_90"], tools / "nvdisasm").values())


def compare(arguments: Sequence[object], cuda_tools: Path) -> Comparison:
    def count(assembly: str) -> Counts:
        return total(count_amd(assembly).values()) if "hip" in arguments else count_nvidia(assembly, cuda_tools)

    stock, ours = (run("clang", *arguments, "-S", *plugin) for plugin in ([], [*IN_CLANG, *REMARKS]))
    return Comparison(count(stock.text), count(ours.text), ours.errors.count("[-Rpass-missed=ferrule"))


def cycles_and_warp(programs: Sequence[str]) -> None:
    arguments = {program: real_programs.clang_arguments(program) for program in programs}
    by_code_base: dict[str, list[Comparison]] = defaultdict(list)

    def rows() -> Iterator[list[object]]:
        for program, flags in arguments.items():
            comparison = compare(flags, real_programs.cuda() / "bin")
            by_code_base[program.split(":")[0]].append(comparison)
            yield [program, *comparison.cells()]

    print_table("sm_90 and gfx1100 machine code, stock → Ferrule", HEADER, rows())
    shares = {
        code_base: (total(one.ours for one in each).generic_accesses or 0)
        / (total(one.stock for one in each).generic_accesses or 1)
        for code_base, each in by_code_base.items()
    }
    shares["mean"] = mean(shares.values())
    cells = ([code_base, f"{share:.1%}"] for code_base, share in shares.items())
    print_table("Share of stock's generic accesses that remain", ["code base", "share"], cells)


def hashcat(tools: Path) -> None:
    rows = ([name, *compare(address_spaces.clang_arguments(name), tools).cells()] for name in HASHCAT)
    print_table("hashcat in sm_90 and gfx90a machine code, stock → Ferrule", HEADER, rows)


def main() -> None:
    if real_programs.can_have_cuda():
        hashcat(real_programs.cuda() / "bin")
        cycles_and_warp(real_programs.PROGRAMS)
        return
    if (ptxas := shutil.which("ptxas")) and shutil.which("nvdisasm"):
        hashcat(Path(ptxas).parent)
    print("\nFor all the tables of machine code, put micromamba on the path. It fetches CUDA's tools from conda-forge.")
