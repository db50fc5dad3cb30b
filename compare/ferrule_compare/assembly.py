"""Counts in the assembly that LLVM writes for ELF targets: AMD's GPUs, Hexagon and CPUs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .counts import Counts

FUNCTION = re.compile(r'^\t\.type\t"?(.+?)"?,[@%]function\b', re.MULTILINE)
END = re.compile(r"^\.?L\w*func_end\d+:", re.MULTILINE)
INSTRUCTION = re.compile(r"^[ \t]+([a-z](?![\w.$]*:).*)", re.MULTILINE)
# These reach the stack only with `scratch_*`. Older ones use `buffer_*`, which the source may also ask for.
HAS_SCRATCH_INSTRUCTIONS = re.compile(r"\.amdgcn_target .*-gfx(9[45]\w|9-4-generic|1[1-9]\w\w|1[1-9]-)")


@dataclass(frozen=True)
class Listing:
    symbol: str
    instructions: list[str]
    trailer: str
    """What follows the code, up to the next function."""

    def count(self, pattern: str) -> int:
        search = re.compile(pattern).search
        return sum(search(instruction) is not None for instruction in self.instructions)

    def stated(self, *subjects: str) -> int | None:
        """The number that AMDGPU's comments give for the first of the subjects that has one."""
        for subject in subjects:
            if found := re.search(rf"^; {subject}(?::| =) (\d+)$", self.trailer, re.MULTILINE):
                return int(found[1])
        return None


@dataclass(frozen=True)
class Stack:
    """How one architecture's instructions name the stack."""

    access: str
    frame_setup: str
    """Without such an instruction, the frame pointer is a register like any other."""
    frame_access: str


STACKS = {
    "x86_64|i.86": Stack(
        r"^(push|pop)[lq]?\s|^(?!lea).*(\(%|\[)[re]sp\b",
        r"^mov[lq]?\s+(%[re]sp, %[re]bp|[re]bp, [re]sp)",
        r"^(?!lea).*(\(%|\[)[re]bp\b",
    ),
    "aarch64": Stack(r"\[sp\b", r"^(mov|add)\s+x29, sp", r"\[x29\b"),
    "riscv": Stack(r"\(sp\)", r"^addi\s+s0, sp", r"\(s0\)"),
    "hexagon": Stack(r"mem\w*\(r29\b", "allocframe", r"mem\w*\(r30\b"),
}


def listings(assembly: str) -> Iterator[Listing]:
    _, *parts = FUNCTION.split(assembly)
    for symbol, text in zip(parts[::2], parts[1::2]):
        # An alias has no code.
        if end := END.search(text):
            yield Listing(symbol, INSTRUCTION.findall(text, 0, end.start()), text[end.end() :])


def amd_kernels(assembly: str) -> dict[str, tuple[int, int]]:
    """Each kernel's registers and stack bytes. The metadata has numbers where the comments may have formulas."""
    entry = r"^    \.name: +'?([^'\n]+).*?\.private_segment_fixed_size: +(\d+).*?\.vgpr_count: +(\d+)"
    metadata = assembly.partition("\n\t.amdgpu_metadata\n")[2]
    found = re.findall(entry, metadata, re.MULTILINE | re.DOTALL)
    return {symbol: (int(registers), int(stack)) for symbol, stack, registers in found}


def count_amd(assembly: str) -> dict[str, Counts]:
    kernels, functions = amd_kernels(assembly), {}
    on_stack = "scratch" if HAS_SCRATCH_INSTRUCTIONS.search(assembly) else "(scratch|buffer)"
    # Outside HSA, a kernel begins with a table whose rows look like instructions.
    for listing in listings(re.sub(r"(?s)\.amd_kernel_code_t\n.*?\.end_amd_kernel_code_t", "", assembly)):
        stated = listing.stated("TotalNumVgprs", "NumVgprs"), listing.stated("ScratchSize")
        registers, stack_bytes = kernels.get(listing.symbol, stated)
        functions[listing.symbol] = Counts(
            generic_accesses=listing.count("^flat_"),
            stack_accesses=listing.count(f"^{on_stack}_(load|store)"),
            registers=registers,
            stack_bytes=stack_bytes,
            instructions=len(listing.instructions),
            code_bytes=listing.stated("codeLenInByte"),
        )
    return functions


def stack_accesses(listing: Listing, triple: str) -> int | None:
    for architectures, stack in STACKS.items():
        if re.match(architectures, triple):
            through_frame = listing.count(stack.frame_access) if listing.count(stack.frame_setup) else 0
            return listing.count(stack.access) + through_frame
    return None


def count_cpu(assembly: str, triple: str, sizes: dict[str, int]) -> dict[str, Counts]:
    return {
        listing.symbol: Counts(
            stack_accesses=stack_accesses(listing, triple),
            unaligned_accesses=listing.count(r"\bvmemu\(") if triple.startswith("hexagon") else None,
            instructions=len(listing.instructions),
            code_bytes=sizes.get(listing.symbol),
        )
        for listing in listings(assembly)
    }
