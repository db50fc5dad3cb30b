"""Prints the tables of the named benchmarks, or of all of them. A name such as `warp:mesh` is one GPU program."""

import sys

import address_spaces
import bounds_checks
import gpu_run
import growth
import halide_pipelines
import hvx_kernels
import machine_code
import propagation
import scaling
import sinking
import spirv_reading
import spirv_sycl
import whole_programs
import xnnpack
from counting import Failure
from tools import WORK, ToolFailed

BENCHMARKS = {
    "infer-as": address_spaces.main,
    "machine-code": machine_code.main,
    "gpu": gpu_run.main,
    "hvx": hvx_kernels.main,
    "xnnpack": xnnpack.main,
    "halide": halide_pipelines.main,
    "sink": sinking.main,
    "sccp": propagation.main,
    "checks": bounds_checks.main,
    "crate-tests": bounds_checks.run_crate_tests,
    "growth": growth.main,
    "sroa": lambda: scaling.report("ferrule-sroa", "nvptx64-nvidia-cuda", scaling.SROA_SHAPES, size=400),
    "spirv": spirv_reading.main,
    "spirv-sycl": spirv_sycl.measure,
    "spirv-differences": spirv_sycl.compare,
    "programs": whole_programs.main,
    "repeats": whole_programs.repeats,
    "compile-time": whole_programs.compile_time,
}


def main(names: list[str]) -> str | None:
    programs = [name for name in names if ":" in name]
    benchmarks = [name for name in names or BENCHMARKS if name not in programs]
    if unknown := [name for name in benchmarks if name not in BENCHMARKS]:
        return f"no benchmark named {unknown[0]}; choose from {', '.join(BENCHMARKS)}"
    WORK.mkdir(parents=True, exist_ok=True)
    try:
        for name in benchmarks:
            BENCHMARKS[name]()
        if programs:
            machine_code.cycles_and_warp(programs)
    except (ToolFailed, Failure) as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
