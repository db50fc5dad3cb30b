"""Builds GPU kernels with stock clang, Ferrule and NVRTC, checks them in the interpreter, and times them on a GPU."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import gpu_check
import gpu_time
import real_programs
from gpu_jobs import compilers
from gpu_jobs.bundle import FERRULE, FOLDER, GENERATION, NVRTC, STOCK, Bundle, Manifest
from gpu_jobs.driver import NoGpu
from gpu_jobs.workloads import WORKLOADS, Origin, workload_name
from tools import ToolFailed, run

# Warp's kernels need CUDA's library of mathematics.
WITHOUT_CUDA = [name for name, workload in WORKLOADS.items() if workload.origin is not Origin.WARP]


def build(bundle: Bundle, workloads: Sequence[str], has_cuda: bool) -> None:
    versions = {compiler: compilers.version(compiler) for compiler in [STOCK, FERRULE, *[NVRTC] * has_cuda]}
    ptxas = real_programs.cuda() / "bin/ptxas" if has_cuda else None

    def compile_into_bundle(workload: str, compiler: str) -> str:
        file = bundle.ptx(workload, compiler)
        file.write_text(compilers.ptx(workload, compiler))
        if ptxas:
            run(ptxas, f"-arch=sm_{GENERATION}0", file, "-o", bundle.machine_code(workload, compiler))
        return file.read_text()

    bundle.begin()
    gpu_check.check(workloads, list(versions), compile_into_bundle)
    assembler = re.findall(r"V([\d.]+)", run(ptxas, "--version").text)[0] if ptxas else None
    bundle.finish(Manifest(list(workloads), versions, assembler))


def main(workloads: Sequence[str] = (), folder: Path = FOLDER, clang_only: bool = False) -> None:
    has_cuda = not clang_only and real_programs.can_have_cuda()
    if not has_cuda and not clang_only:
        print("\nFor NVRTC, ptxas and Warp's kernels, put micromamba on the path. It fetches CUDA's tools.")
    bundle = Bundle(folder)
    build(bundle, workloads or (list(WORKLOADS) if has_cuda else WITHOUT_CUDA), has_cuda)
    try:
        if failure := gpu_time.report(bundle):
            raise ToolFailed(failure)
    except NoGpu as reason:
        print(f"\nNothing was timed: there is no NVIDIA GPU here ({reason}).")
        print(f"The checked kernels are in {folder}. On a machine with that folder and a GPU, run bench/gpu_time.py.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", type=workload_name, metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where to leave the build")
    parser.add_argument("--clang-only", action="store_true", help="do without NVRTC and ptxas")
    try:
        main(**vars(parser.parse_args()))
    except ToolFailed as error:
        sys.exit(str(error))
