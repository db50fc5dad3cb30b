"""Real GPU programs, counted in machine code. PTX would overstate what stays generic: ptxas finds some spaces too."""

import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import address_spaces
import real_programs
from tools import IN_CLANG, WORK, print_table, run

HASHCAT = [*address_spaces.KERNELS[:4], "ptx:m17200_a3", "amd:m00500"]
REMARKS = ["-Rpass-missed=ferrule", "-fno-caret-diagnostics"]
SASS_OPCODE = re.compile(r"^\s*/\*[0-9a-f]+\*/\s+(?:@!?\w+\s+)?([A-Z]\w*)", re.MULTILINE)
# Before sm_90, a `RED` may also be a global one.
GENERIC_SASS = ("LD", "ST", "ATOM", "RED")
STACK_SASS = ("LD", "ST", "LDL", "STL")
AMD_STACK = re.compile("(flat|scratch|buffer)_(load|store)")
HEADER = ["program", "generic accesses", "stack accesses", "instructions", "registers", "stack bytes", "missed remarks"]


@dataclass(frozen=True)
class Counts:
    generic: int
    stack_accesses: int
    """With spills, and with generic loads and stores, most of which reach the stack."""
    instructions: int
    registers: int
    """Of the kernel that needs most, as is the stack."""
    stack: int


@dataclass(frozen=True)
class Comparison:
    stock: Counts
    ours: Counts
    missed_remarks: int

    def cells(self) -> list[object]:
        pairs = zip(vars(self.stock).values(), vars(self.ours).values(), strict=True)
        return [*(f"{before:,} → {after:,}" for before, after in pairs), self.missed_remarks]


def largest(pattern: str, text: str) -> int:
    return max(map(int, re.findall(pattern, text)))


def count_nvidia(ptx: str, tools: Path) -> Counts:
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        source, binary = Path(scratch, "kernels.ptx"), Path(scratch, "kernels.cubin")
        source.write_text(ptx)
        report = run(tools / "ptxas", "-arch=sm_90", "-v", source, "-o", binary).errors
        listing = run(tools / "nvdisasm", "--print-code", "--no-dataflow", binary).text
    opcodes = [opcode for opcode in SASS_OPCODE.findall(listing) if opcode != "NOP"]
    registers, stack = largest(r"Used (\d+) registers", report), largest(r"(\d+) bytes (?:cumulative )?stack", report)
    generic, on_stack = (sum(opcode in kinds for opcode in opcodes) for kinds in (GENERIC_SASS, STACK_SASS))
    return Counts(generic, on_stack, len(opcodes), registers, stack)


def count_amd(assembly: str) -> Counts:
    opcodes = re.findall(r"^\t([a-z]\w+)", assembly, re.MULTILINE)
    registers = largest(r"\.vgpr_count:\s+(\d+)", assembly)
    stack = largest(r"\.private_segment_fixed_size:\s+(\d+)", assembly)
    generic = sum(opcode.startswith("flat_") for opcode in opcodes)
    return Counts(generic, sum(bool(AMD_STACK.match(opcode)) for opcode in opcodes), len(opcodes), registers, stack)


def compare(arguments: Sequence[object], cuda_tools: Path) -> Comparison:
    def count(assembly: str) -> Counts:
        return count_amd(assembly) if "hip" in arguments else count_nvidia(assembly, cuda_tools)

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
        code_base: sum(one.ours.generic for one in each) / max(1, sum(one.stock.generic for one in each))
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
