"""Random HVX loops, compiled with the plugin and checked under qemu by hvx_driver.c.

Consecutive seeds share a program, since starting the tools costs more than a loop does. A seed alone is built the same
way as among the others, so `hvx_campaign.py 1 SEED --keep FOLDER` repeats it.
"""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from hexagon import emulate
from hvx_coverage import Coverage, add_probes
from hvx_generator import generate
from hvx_programs import OUT_OF_TIME, Build, Kernels, Workshop
from tools import ToolFailed

SEEDS_PER_PROGRAM = 8
PATIENT_CPU_SECONDS = 60
PROCESSORS = ["v67", "v68", "v73"]
PLAIN, FORCED = "ferrule-hvx-align", "ferrule-hvx-align<force>"
# Their number is no multiple of that of the processors, so each way meets each processor.
WAYS = [
    *["-O2", PLAIN, FORCED, FORCED, "-O2", f"{PLAIN},{FORCED}", "default<O2>", "-O3"],
    *[FORCED, "-O2", f"instcombine<no-verify-fixpoint>,simplifycfg,{FORCED}", "-Os", PLAIN, "-O2"],
    *["ferrule-hvx-align<force;budget=60>", f"default<O2>,function({FORCED})", FORCED],
]
assert len(WAYS) % len(PROCESSORS)


@dataclass
class Campaign:
    workshop: Workshop
    # For second opinions, so that the files of a failure are kept.
    spare_workshop: Workshop
    has_plugin: bool
    coverage: Coverage = field(default_factory=Coverage)
    faults: int = 0
    faults_of_llvm: int = 0

    def outcome(self, kernels: Kernels, build: Build, has_probes: bool = False, *case: int) -> str:
        """`ok`, or what went wrong. Only loops that are right with the plugin count as covered."""
        workshop, probes = self.workshop, []
        try:
            workshop.write(kernels, build)
            if build.is_clang:
                workshop.compile_with_clang(build)
            else:
                workshop.optimise(build)
                probes = add_probes(workshop.optimised) if has_probes else []
                workshop.generate_code(build)
            printed = emulate(workshop.link(), "check", *case)
        except ToolFailed as error:
            return f"UNBUILT {error}"
        if not printed.startswith("ok"):
            return printed
        if build.has_plugin:
            self.coverage.add_loops(kernels, build.processor, workshop.remarks)
            self.coverage.add_versions(probes, [int(number, 16) for number in printed.split()[1:]])
        return "ok"

    def second_opinion(self, seed: int, build: Build, fault: str) -> str:
        """The outcome of the failing call alone, built another way."""
        case = [int(number, 16) for number in re.findall(r" case=(\w+)", fault)]
        elsewhere = replace(self, workshop=self.spare_workshop, coverage=Coverage())
        return elsewhere.outcome({seed: generate(seed)}, build, False, *case)

    def record(self, seed: int, build: Build, fault: str) -> None:
        # Touching a guard page is never excused, since the plugin promises to prevent that where LLVM does not.
        if build.has_plugin and not fault.startswith("FAULT"):
            stock = self.second_opinion(seed, replace(build, has_plugin=False, combines=False), fault)
            if symptom(stock) == symptom(fault):
                self.faults_of_llvm += 1
                print(f"seed {seed} fails alike without the plugin: with {build}: {symptom(fault)}", flush=True)
                return
        # A loop that LLVM takes seconds for takes some more with its versions.
        if OUT_OF_TIME in fault:
            fault = self.second_opinion(seed, replace(build, cpu_seconds=PATIENT_CPU_SECONDS), fault)
            if fault == "ok":
                return
        # LLVM may put a `vmem` store in one packet with a later scalar store to the same bytes, and then that is lost.
        if fault.startswith("WRONG") and self.second_opinion(seed, replace(build, has_packets=False), fault) == "ok":
            fault += " (right with one instruction in each packet)"
        self.faults += 1
        print(f"seed {seed}: with {build}: {fault}", flush=True)

    def check(self, number: int, seeds: list[int]) -> None:
        """The seeds are those of the program with this number."""
        build = Build(PROCESSORS[number % len(PROCESSORS)], WAYS[number % len(WAYS)], self.has_plugin)
        # Probes disturb the code generator's view of a loop, so half the programs go without.
        has_probes = number % 2 == 0
        kernels = {seed: generate(seed) for seed in seeds}
        if (together := self.outcome(kernels, build, has_probes)) == "ok":
            return
        failures = self.faults + self.faults_of_llvm
        for seed, kernel in kernels.items():
            fault = self.outcome({seed: kernel}, build, has_probes) if len(seeds) > 1 else together
            if fault != "ok":
                self.record(seed, build, fault)
        # Loops that are each in time may be too slow together.
        if failures == self.faults + self.faults_of_llvm and OUT_OF_TIME not in together:
            self.faults += 1
            print(f"seeds {seeds[0]} to {seeds[-1]}, only together: with {build}: {together}", flush=True)


def symptom(outcome: str) -> str:
    """The failing call. LLVM's own crashes vary from run to run, so all outside the plugin count as one."""
    is_in_llvm = outcome.startswith("UNBUILT") and not re.search(r'panicked|pass "ferrule|LLVM ERROR: ferrule', outcome)
    return "LLVM crashes or hangs" if is_in_llvm else outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave the last program's files there")
    parser.add_argument("--stock", action="store_true", help="go without the plugin, which shows that checks can fail")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    with tempfile.TemporaryDirectory() as scratch:
        workshop = Workshop.with_driver(options.keep or Path(scratch))
        campaign = Campaign(workshop, workshop.another("second-opinion"), has_plugin=not options.stock)
        for number, its_seeds in groupby(seeds, lambda seed: seed // SEEDS_PER_PROGRAM):
            campaign.check(number, list(its_seeds))
    if campaign.has_plugin:
        campaign.coverage.report()
    print(f"{options.count} loops, {campaign.faults} with a fault, {campaign.faults_of_llvm} with one of LLVM's own")
    sys.exit(1 if campaign.faults else 0)


if __name__ == "__main__":
    main()
