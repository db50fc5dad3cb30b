"""Checks the cost model of ferrule-hvx-align: what the campaign's loops execute with the plugin, as a ratio to stock.

The cost of a call is its packets, and one more for each `vmemu`. Buffers lie apart, and far from any page's edge.
"""

import argparse
import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from hexagon import emulate, single_step
from hvx_coverage import REWRITES, rewrites_by_function
from hvx_generator import generate
from hvx_programs import Build, Kernels, Workshop, kernel_module, name_of
from tools import ToolFailed, print_table, run

# In the order in which hvx_driver.c makes them.
CALLS = ["long, misaligned", "long, aligned", "short"]
SEEDS_PER_PROGRAM = 10
TOLERANCE = 1.03
OURS, STOCK = Build("v68", "-O2"), Build("v68", "-O2", has_plugin=False)


@dataclass(frozen=True)
class Comparison:
    seed: int
    ours: list[int]
    stock: list[int]
    shapes: list[str]
    rewrites: list[str]

    @property
    def ratios(self) -> list[float]:
        return [ours / stock for ours, stock in zip(self.ours, self.stock, strict=True)]


def packet_costs(program: Path, names: list[str]) -> dict[int, int]:
    options = ["-d", "--no-show-raw-insn", "--mcpu=hexagonv68", "--mattr=+hvxv68,+hvx-length128b"]
    listing = run("llvm-objdump", *options, f"--disassemble-symbols={','.join(names)}", program).text
    costs: dict[int, int] = {}
    start = 0
    for address, instruction in re.findall(r"^ *([0-9a-f]+):\s(.*)$", listing, re.MULTILINE):
        start = int(address, 16) if "{" in instruction else start
        costs[start] = costs.get(start, 1) + instruction.count("vmemu(")
    return costs


def call_costs(kernels: Kernels, build: Build, workshop: Workshop) -> list[list[int]]:
    """Of each call of each kernel. In single steps, a line of the trace is one packet."""
    workshop.compile_with_clang(build)
    program, log = workshop.link(), workshop.folder / "trace"
    rows = (line.split() for line in run("llvm-nm", "-S", "--defined-only", program).text.splitlines())
    places = {row[3]: (int(row[0], 16), int(row[1], 16)) for row in rows if len(row) == 4}
    entries, marker = {places[name_of(seed)][0] for seed in kernels}, places["after_kernel"][0]
    names = [*map(name_of, kernels), "memcpy", "memmove", "memset", "after_kernel"]
    ranges = ",".join(f"{places[name][0]:#x}+{places[name][1]:#x}" for name in names)
    outcome = emulate(single_step(), "-d", "exec,nochain", "-dfilter", ranges, "-D", log, program, "count")
    if outcome != "ok":
        raise ToolFailed(outcome)
    costs, calls, is_in_kernel = packet_costs(program, names), [], False
    for packet in (int(address, 16) for address in re.findall(r"\[[0-9a-f]+/([0-9a-f]+)/", log.read_text())):
        if packet in entries and not is_in_kernel:
            calls.append(0)
        is_in_kernel = packet != marker and (is_in_kernel or packet in entries)
        if is_in_kernel:
            calls[-1] += costs[packet]
    return [calls[first : first + len(CALLS)] for first in range(0, len(calls), len(CALLS))]


def compare(kernels: Kernels, workshop: Workshop) -> list[Comparison]:
    try:
        workshop.write(kernels, OURS)
        stock, ours = (call_costs(kernels, build, workshop) for build in (STOCK, OURS))
    except ToolFailed as error:
        if len(kernels) > 1:
            return [found for seed, kernel in kernels.items() for found in compare({seed: kernel}, workshop)]
        print(f"seed {min(kernels)} is left out: {str(error)[:600]}")
        return []
    rewrites = rewrites_by_function(workshop.remarks)
    return [
        Comparison(
            seed, our_costs, stock_costs, kernel.shapes(), [it for it in REWRITES if it in rewrites[name_of(seed)]]
        )
        for (seed, kernel), our_costs, stock_costs in zip(kernels.items(), ours, stock, strict=True)
    ]


def report(comparisons: list[Comparison], worse: list[Comparison]) -> None:
    ratios = defaultdict(list)
    for comparison in comparisons:
        for shape in ["all", *comparison.shapes]:
            ratios[shape].append(comparison.ratios)
    means = [[shape, len(its), *map(geometric_mean, zip(*its, strict=True))] for shape, its in sorted(ratios.items())]
    print_table("Geometric means of the cost, as a ratio to stock's", ["shape", "loops", *CALLS], means)

    def row(it: Comparison) -> list[object]:
        costs = (f"{ours} / {stock} = {ours / stock:.2f}" for ours, stock in zip(it.ours, it.stock, strict=True))
        return [it.seed, *costs, ", ".join(it.shapes), ", ".join(it.rewrites)]

    title = f"Loops that cost over {TOLERANCE} of stock in some call, the worst on long rows first"
    print_table(title, ["seed", *CALLS, "shapes", "rewrites"], map(row, worse))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--keep", type=Path, help="write the loops that cost more than stock's to this folder")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    comparisons = []
    with tempfile.TemporaryDirectory() as scratch:
        workshop = Workshop.with_driver(Path(scratch))
        for first in range(0, len(seeds), SEEDS_PER_PROGRAM):
            comparisons += compare(
                {seed: generate(seed) for seed in seeds[first : first + SEEDS_PER_PROGRAM]}, workshop
            )
    worse = sorted((it for it in comparisons if max(it.ratios) > TOLERANCE), key=lambda it: -max(it.ratios[:2]))
    report(comparisons, worse)
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        for seed in (it.seed for it in worse):
            module = kernel_module({seed: generate(seed)}, OURS).encode()
            run("opt", "-passes=mem2reg", "-S", "-o", options.keep / f"{name_of(seed)}.ll", stdin=module)


if __name__ == "__main__":
    main()
