"""Counts for NVIDIA's GPUs: in machine code, or in PTX where CUDA's tools are missing.

PTX overstates what is generic, since ptxas finds some spaces itself. In both, a kernel counts with all that it calls.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .counts import Counts, total
from .process import run

SECTION = re.compile(r"^\s*\.section\s+\.text\.([^,]+),", re.MULTILINE)
INSTRUCTION = re.compile(r"^\s*/\*([0-9a-f]+)\*/\s+(?:\{\s+)?(?:@!?\w+\s+)?([A-Z]\w*)", re.MULTILINE)
PROPERTIES = re.compile(r"Function properties for (\S+)\n(.*\n(?:.*: Used .*)?)")

# A declaration ends with a semicolon before any brace.
PTX_FUNCTION = re.compile(
    r"^(?:\.\w+ )*\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*\{\n(.*?)// -- End function", re.MULTILINE | re.DOTALL
)
PTX_OPCODE = re.compile(r"^\s+(?:@!?%\w+\s+)?([a-z][\w.:]*)(?:[ \t][^\n]*)?(?:;|$)", re.MULTILINE)
PTX_ACCESS = re.compile(r"(?:ld|st|atom|red)\.")
PTX_SPACE = re.compile(r"\.(global|shared|local|const|param)\b")


def most(pattern: str, text: str) -> int | None:
    return max(map(int, re.findall(pattern, text)), default=None)


def count_machine_code(ptx: Path, ptxas: Sequence[str | Path], nvdisasm: str | Path) -> dict[str, Counts]:
    """`ptxas` is the assembler with its options. The machine code is written beside the PTX."""
    binary = ptx.with_suffix(".cubin")
    properties = dict(PROPERTIES.findall(run([*ptxas, "--verbose", ptx, "--output-file", binary]).errors))
    header, *sections = SECTION.split(run([nvdisasm, "--print-code", "--no-dataflow", binary]).output)
    generation = most(r"(?:EF_CUDA_SM|\.target\s+sm_)(\d+)", header) or 0
    # Before sm_90, a global reduction is a `RED` too.
    generic = ["LD", "ST", "ATOM", *["RED"] * (generation >= 90)]
    functions = {}
    for symbol, text in zip(sections[::2], sections[1::2]):
        instructions, report = INSTRUCTION.findall(text), properties.get(symbol, "")
        opcodes = Counter(opcode for _, opcode in instructions)
        functions[symbol] = Counts(
            generic_accesses=sum(opcodes[opcode] for opcode in generic),
            stack_accesses=opcodes["LDL"] + opcodes["STL"],
            registers=most(r"Used (\d+) registers", report),
            stack_bytes=most(r"(\d+) bytes (?:cumulative )?stack", report),
            instructions=len(instructions) - opcodes["NOP"],
            code_bytes=int(instructions[-1][0], 16) + (16 if generation >= 70 else 8),
        )
    return functions


def count_ptx_body(body: str) -> Counts:
    opcodes = PTX_OPCODE.findall(body)
    spaces = Counter(
        space[1] if (space := PTX_SPACE.search(opcode)) else "generic" for opcode in opcodes if PTX_ACCESS.match(opcode)
    )
    return Counts(generic_accesses=spaces["generic"], stack_accesses=spaces["local"], instructions=len(opcodes))


def count_ptx(ptx: str, is_whole_program: bool) -> dict[str, Counts]:
    """In a whole program, ptxas drops the functions that no kernel reaches."""
    found = PTX_FUNCTION.findall(ptx)
    alone = {symbol: count_ptx_body(body) for _, symbol, body in found}
    kernels = [symbol for kind, symbol, _ in found if kind == "entry"]
    if not (kernels and is_whole_program):
        return alone
    named = {symbol: alone.keys() & re.findall(r"[\w$]+", re.sub("//.*", "", body)) for _, symbol, body in found}

    def reached_from(kernel: str) -> set[str]:
        reached, waiting = {kernel}, [kernel]
        while waiting:
            new = named[waiting.pop()] - reached
            reached |= new
            waiting += new
        return reached

    return {kernel: total(alone[symbol] for symbol in reached_from(kernel)) for kernel in kernels}
