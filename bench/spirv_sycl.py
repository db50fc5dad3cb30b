"""ferrule-spirv beside llvm-spirv-19 on the modules of SYCL libraries: time, memory, and what a runtime sees."""

from collections import Counter
from pathlib import Path

import sycl_modules
from spirv_interface import Interface, differences
from spirv_reading import reference
from tools import READER, WORK, peak_kib, print_table, run, stand_in

ENVIRONMENTS = ["CL1.2", "CL2.0", "SPV-IR"]
# Of the modules of a wheel, every so many are compared.
COMPARED = 4


def costs(requirement: str) -> list[object]:
    """A process for each module, as a runtime starts them. The two tools alternate."""
    modules, tools = sycl_modules.sample(requirement), (reference(), READER)
    readings = [["-r", module, "-o", WORK / "read.bc"] for module in modules]
    pairs = [[run(tool, *reading) for tool in tools] for reading in readings]
    theirs, ours = (sum(pair[side].cpu_seconds for pair in pairs) for side in (0, 1))
    peaks = (max(peak_kib(tool, *reading) for reading in readings) // 1024 for tool in tools)
    return [requirement, len(modules), theirs, ours, ours / theirs, *peaks]


def interface(tool: object, module: Path, environment: str) -> Interface:
    bitcode = run(tool, "-r", f"--spirv-target-env={environment}", module, "-o", "-").output
    return Interface(run("llvm-dis", stdin=bitcode).text)


def measure() -> None:
    header = ["wheel", "modules", "llvm-spirv-19, s", "ferrule-spirv, s", "ratio"]
    rows = map(costs, sycl_modules.WHEELS)
    print_table("Reading SYCL modules", [*header, "llvm-spirv-19, MiB", "ferrule-spirv, MiB"], rows)


def compare() -> None:
    modules = [module for wheel in sycl_modules.WHEELS for module in sycl_modules.sample(wheel)[::COMPARED]]
    for environment in ENVIRONMENTS:
        counts, examples = Counter[str](), dict[str, str]()
        for module in modules:
            found = differences(*(interface(tool, module, environment) for tool in (stand_in(), reference())))
            kinds = {difference.kind: difference.example for difference in found}
            counts.update(kinds.keys())
            examples = kinds | examples
        rows = ([kind, count, examples[kind][:80]] for kind, count in sorted(counts.items()))
        print_table(f"Differences under {environment}, in {len(modules)} modules", ["kind", "modules", "example"], rows)
