"""Compiles workloads of `bench/run gpu`, and checks their results in the PTX interpreter. It needs no GPU."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from gpu_jobs import compilers
from gpu_jobs.bundle import FERRULE, NVRTC, STOCK
from gpu_jobs.device import DeviceFailed, PlacedJob
from gpu_jobs.interpreter import InterpretedModule, Interpreter
from gpu_jobs.job import Job, Outputs, Size, WrongResult
from gpu_jobs.workloads import WORKLOADS, workload_name
from tools import ToolFailed, print_table


def interpreted(job: Job, ptx: str) -> tuple[Outputs, int]:
    """The outputs, once they are verified, and the number of instructions that it took."""
    interpreter = Interpreter(job.watched_threads)
    placed = PlacedJob(job, interpreter)
    outputs = placed.verified_run(placed.prepare(InterpretedModule(interpreter, ptx), ptx))
    return outputs, interpreter.executed_instructions


def check(workloads: Sequence[str], builds: Sequence[str], ptx_of: Callable[[str, str], str]) -> None:
    """Each build must give the host's results, and agree with the first."""

    def row(workload: str) -> list[object]:
        job, first = WORKLOADS[workload].job(Size.SMALL), None
        cells: list[object] = [workload]
        for build in builds:
            try:
                outputs, instructions = interpreted(job, ptx_of(workload, build))
                first = first or outputs
                job.compare(first, outputs)
            except (WrongResult, DeviceFailed) as error:
                raise ToolFailed(f"{workload}, {build}: {error}") from error
            except NotImplementedError as unknown:
                raise ToolFailed(f"{workload}, {build}: the interpreter does not know {unknown}") from unknown
            cells.append(instructions)
        return cells

    title = "Right results in the interpreter, after this many PTX instructions"
    print_table(title, ["workload", *builds], map(row, workloads))


def main() -> str | None:
    by_option = {compiler.lower(): compiler for compiler in (STOCK, FERRULE, NVRTC)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="+", type=workload_name, metavar="WORKLOAD", help=", ".join(WORKLOADS))
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--only", choices=by_option, help="one compiler, in place of stock and Ferrule")
    source.add_argument("--ptx", type=Path, metavar="FILE", help="check this file, and compile nothing")
    options = parser.parse_args()
    try:
        if options.ptx:
            check(options.workloads, [options.ptx.name], lambda *_: options.ptx.read_text())
        else:
            check(options.workloads, [by_option[options.only]] if options.only else [STOCK, FERRULE], compilers.ptx)
    except (ToolFailed, OSError) as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(main())
