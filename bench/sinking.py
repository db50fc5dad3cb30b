"""ferrule-sink on Lua and SQLite: code size, spills, results and time."""

import re
from pathlib import Path

import scaling
from programs import C_PROGRAMS, HOST, bitcode, workload_output
from tools import IN_OPT, WORK, ToolFailed, print_table, run, time_ratio

TRIPLES = [HOST, "aarch64-linux-gnu", "riscv64-linux-gnu"]
STOCK = "require<profile-summary>,function(codegenprepare)"


def sunk(module: Path) -> Path:
    run("opt", *IN_OPT, "-passes=ferrule-sink", module, "-o", WORK / "sunk.bc")
    return WORK / "sunk.bc"


def size_and_spills(module: Path, *flags: str) -> tuple[int, int]:
    output = WORK / "sunk.o"
    report = run("llc", "-O2", "-filetype=obj", "-pass-remarks-missed=regalloc", *flags, module, "-o", output).errors
    spills = sum(map(int, re.findall(r"(\d+) spills .* generated in function", report)))
    return sum(map(int, re.findall(r"^\.text\S*\s+(\d+)", run("llvm-size", "-A", output).text, re.MULTILINE))), spills


def row(program: str, triple: str, *flags: str) -> list[object]:
    module = bitcode(program, triple)
    (size, spills), (our_size, our_spills) = (size_and_spills(one, *flags) for one in (module, sunk(module)))
    return [f"{program}, {triple.split('-')[0]}", size, our_size, f"{our_size / size - 1:+.2%}", spills, our_spills]


def main() -> None:
    for program in C_PROGRAMS:
        if workload_output(program, bitcode(program)) != workload_output(program, sunk(bitcode(program))):
            raise ToolFailed(f"{program} prints something else after ferrule-sink")
    header = ["program", "code bytes", "with the pass", "change", "spills", "with the pass"]
    for flags in (["-disable-cgp"], []):
        rows = (row(program, triple, *flags) for program in C_PROGRAMS for triple in TRIPLES)
        print_table(" ".join(["llc", *flags]), header, rows)
    ratio = time_ratio("ferrule-sink", STOCK, map(bitcode, C_PROGRAMS))
    print_table("Pass time", ["pass", "ratio to CodeGenPrepare"], [["ferrule-sink", ratio]])
    scaling.report("ferrule-sink", HOST, scaling.SINK_SHAPES)
