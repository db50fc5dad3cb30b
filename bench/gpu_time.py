"""Times the kernels that gpu_run.py has built. It needs only Python and NVIDIA's driver."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median, quantiles

from gpu_jobs.bundle import FOLDER, GENERATION, STOCK, Bundle
from gpu_jobs.device import DeviceFailed, PlacedJob, Start
from gpu_jobs.driver import Gpu, GpuModule, NoGpu
from gpu_jobs.job import Outputs, Size, WrongResult
from gpu_jobs.workloads import WORKLOADS, Origin, workload_name

# A multiple of two and of three, so that each build has each place in the order equally often.
REPEATS = 18
GROUPS = {
    "hashcat": [Origin.HASHCAT],
    "Warp": [Origin.WARP],
    "synthetic": [Origin.SYNTHETIC],
    "real kernels": [Origin.HASHCAT, Origin.WARP],
}

Times = Mapping[str, Sequence[float]]
"""Each compiler's milliseconds."""


@dataclass(frozen=True)
class Timer:
    gpu: Gpu
    bundle: Bundle
    compilers: list[str]
    uses_machine_code: bool
    size: Size
    repeats: int

    def checked_builds(self, workload: str, placed: PlacedJob) -> dict[str, Start]:
        """The run that is checked also warms each build up."""
        starts: dict[str, Start] = {}
        results: dict[str, Outputs] = {}
        for compiler in self.compilers:
            ptx = self.bundle.ptx(workload, compiler)
            image = self.bundle.machine_code(workload, compiler) if self.uses_machine_code else ptx
            try:
                starts[compiler] = placed.prepare(GpuModule(self.gpu, image.read_bytes()), ptx.read_text())
                results[compiler] = placed.verified_run(starts[compiler])
                if compiler != STOCK:
                    placed.job.compare(results[STOCK], results[compiler])
            except (WrongResult, DeviceFailed) as error:
                raise type(error)(f"{compiler}: {error}") from error
        return starts

    def measure(self, workload: str) -> Times:
        times: dict[str, list[float]] = {compiler: [] for compiler in self.compilers}
        job = WORKLOADS[workload].job(self.size)
        with self.gpu.context():
            placed = PlacedJob(job, self.gpu)
            starts = self.checked_builds(workload, placed)
            # The first turn is not counted, since the GPU has idled while the host compared.
            for turn in range(1 + self.repeats):
                # The builds take turns to go first, so that a drifting clock favours none.
                first = turn % len(self.compilers)
                for compiler in self.compilers[first:] + self.compilers[:first]:
                    placed.reset()
                    times[compiler].append(self.gpu.milliseconds(starts[compiler]))
        return {compiler: each[1:] for compiler, each in times.items()}


def speed(times: Times, compiler: str) -> float:
    return median(times[STOCK]) / median(times[compiler])


def with_spread(milliseconds: Sequence[float]) -> str:
    lower, middle, upper = quantiles(milliseconds, n=4, method="inclusive")
    return f"{middle:.3f} ± {(upper - lower) / 2 / middle:.1%}"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(title: str, *header: str) -> None:
    """As tools.py does, which cannot be imported without LLVM."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")


def print_means(results: Mapping[str, Times], rivals: Sequence[str]) -> None:
    print_heading("Geometric mean of the speed relative to stock clang", "workloads", *rivals)
    for group, origins in GROUPS.items():
        if members := [times for name, times in results.items() if WORKLOADS[name].origin in origins]:
            means = (geometric_mean(speed(times, rival) for times in members) for rival in rivals)
            print_row(f"{group} ({len(members)})", *(f"{mean:.3f}" for mean in means))


def report(bundle: Bundle, workloads: Sequence[str] = (), size: Size = Size.FULL, repeats: int = REPEATS) -> str | None:
    """Prints the tables, and returns what went wrong. One workload's failure does not cost the others' times."""
    gpu = Gpu()
    if not bundle.manifest_file.exists():
        return f"{bundle.folder} holds no finished build; make one with bench/run gpu, on a machine with LLVM"
    manifest = bundle.manifest()
    if missing := [name for name in workloads if name not in manifest.workloads]:
        return f"{missing[0]} has not been built in {bundle.folder}"
    uses_machine_code = bool(manifest.assembler) and gpu.generation == GENERATION
    timer = Timer(gpu, bundle, list(manifest.compilers), uses_machine_code, size, repeats)
    rivals = timer.compilers[1:]

    versions = "; ".join(f"{compiler} {version}" for compiler, version in manifest.compilers.items())
    assembler = f"ptxas {manifest.assembler}" if uses_machine_code else "the driver"
    print(f"\n{gpu.name}, with a driver for CUDA {gpu.cuda_version}. {versions}. Machine code from {assembler}.")
    columns = [*(f"{compiler}, ms" for compiler in timer.compilers), *(f"{rival}'s speed" for rival in rivals)]
    print_heading(f"Median of {repeats} {size.value} runs ± half the interquartile range", "workload", *columns)
    results, failures = {}, []
    for workload in workloads or manifest.workloads:
        try:
            times = results[workload] = timer.measure(workload)
        except (WrongResult, DeviceFailed) as error:
            failures.append(f"{workload}, {error}")
            print_row(workload, *["failed"] * len(columns))
        else:
            print_row(workload, *map(with_spread, times.values()), *(f"{speed(times, rival):.3f}" for rival in rivals))
    if failures:
        # A mean of the rest could be taken for that of all.
        return "\n".join(failures)
    print_means(results, rivals)
    return None


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", type=workload_name, metavar="WORKLOAD", help="by default, all built")
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where the build is")
    parser.add_argument("--repeats", type=int, default=REPEATS, help="timed runs of each build")
    parser.add_argument("--small", action="store_true", help="run the interpreter's jobs, whose times mean little")
    options = parser.parse_args()
    if options.repeats < 2:
        parser.error("a spread needs at least two repeats")
    size = Size.SMALL if options.small else Size.FULL
    try:
        return report(Bundle(options.folder), options.workloads, size, options.repeats)
    except NoGpu as reason:
        return f"Nothing was timed: there is no NVIDIA GPU here ({reason})."


if __name__ == "__main__":
    sys.exit(main())
