"""ferrule-spirv beside llvm-spirv-19 on the modules of SYCL libraries: time, memory, and what a runtime sees."""

from collections import Counter
from pathlib import Path

import sycl_modules
from spirv_interface import Interface, differences
from spirv_reading import COST_HEADER, cost, reference
from tools import print_table, run, stand_in

ENVIRONMENTS = ["CL1.2", "CL2.0", "SPV-IR"]
# Of the modules of a wheel, every so many are compared.
COMPARED = 4


def costs(requirement: str) -> list[object]:
    """A process for each module, as a runtime starts them."""
    modules = sycl_modules.sample(requirement)
    return [requirement, len(modules), *cost(modules, rounds=1)]


def interface(tool: object, module: Path, environment: str) -> Interface:
    bitcode = run(tool, "-r", f"--spirv-target-env={environment}", module, "-o", "-").output
    return Interface(run("llvm-dis", stdin=bitcode).text)


def measure() -> None:
    print_table("Reading SYCL modules", ["wheel", "modules", *COST_HEADER], map(costs, sycl_modules.WHEELS))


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
