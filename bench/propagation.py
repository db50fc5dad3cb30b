"""Constant propagation on Lua, SQLite and a Rust crate: what it removes, whether its facts hold, and its cost."""

import re
from pathlib import Path

import scaling
from programs import C_PROGRAMS, FOLDER, HOST, UNOPTIMISED, bitcode, rust_bitcode, workload_output
from tools import IN_OPT, WORK, ToolFailed, peak_kib, print_table, run, time_ratio

STOCK = {"ferrule-sccp": "sccp", "ferrule-ipsccp": "ipsccp<no-func-spec>"}
INSTRUCTION = re.compile(r"^  (?:%|[a-z])", re.MULTILINE)
# A branch on a constant has been decided, whether or not it has gone.
DECISION = re.compile(r"^  (?:br i1 %|%\S+ = [if]cmp |  i\d+ -?\d+, label )", re.MULTILINE)


def counts(module: Path, passes: str) -> tuple[int, int]:
    text = run("opt", *IN_OPT, "-S", f"-passes={passes}", module).text
    return len(INSTRUCTION.findall(text)), len(DECISION.findall(text))


def removed(name: str, module: Path, ours: str) -> list[object]:
    written, *after = (counts(module, passes) for passes in ("verify", STOCK[ours], ours))
    stock, own = ([before - left for before, left in zip(written, side, strict=True)] for side in after)
    return [name, written[0], stock[0], own[0], stock[1], own[1]]


def transformed(module: Path, passes: str) -> Path:
    run("opt", *IN_OPT, f"-passes={passes}", module, "-o", WORK / "propagated.bc")
    return WORK / "propagated.bc"


def check(program: str) -> list[object]:
    wanted = workload_output(program, bitcode(program))
    checked = transformed(bitcode(program, HOST, UNOPTIMISED), "function(sroa),ferrule-ipsccp<check>")
    facts = run("opt", "-S", checked).text.count("call void @ferrule_check")
    outputs = [workload_output(program, checked, FOLDER / "check.c")]
    outputs.append(workload_output(program, transformed(bitcode(program), "ferrule-ipsccp")))
    if any(output != wanted for output in outputs):
        raise ToolFailed(f"{program} prints something else after ferrule-ipsccp")
    return [program, facts]


def opt_kib(passes: str, module: Path) -> int:
    return peak_kib("opt", *IN_OPT, f"-passes={passes}", "-disable-output", module)


def main() -> None:
    modules = {**{program: bitcode(program) for program in C_PROGRAMS}, "regex-syntax": rust_bitcode()}
    header = ["program", "instructions", "removed by stock", "by Ferrule", "decisions folded by stock", "by Ferrule"]
    for ours in STOCK:
        print_table(f"{ours} on -O2 bitcode", header, (removed(name, module, ours) for name, module in modules.items()))
    costs = (
        [f"{ours}, {name}", time_ratio(ours, stock, [module]), opt_kib(ours, module) / opt_kib(stock, module)]
        for ours, stock in STOCK.items()
        for name, module in modules.items()
    )
    print_table("Ratios to the stock pass", ["pass and program", "time", "opt's peak memory"], costs)
    print_table("Facts asserted at run time, none failing", ["program", "facts"], map(check, C_PROGRAMS))
    scaling.report("ferrule-ipsccp", HOST, scaling.SCCP_SHAPES)
