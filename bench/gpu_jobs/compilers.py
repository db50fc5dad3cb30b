"""A workload's PTX from each compiler. Clang's flags are those of `bench/run machine-code`, so it counts this code."""

import hashlib
from pathlib import Path

import address_spaces
import real_programs
from tools import IN_CLANG, PLUGIN, ROOT, ToolFailed, run

from . import nvrtc
from .bundle import FERRULE, NVRTC
from .workloads import WORKLOADS, Origin

SYNTHETIC = "--offload-device-only --offload-arch=sm_80 --cuda-feature=+ptx80 -nogpuinc -nogpulib -O3 -o -".split()
# What NVRTC needs in place of the flags and headers that only clang takes.
FOR_NVRTC = {
    Origin.HASHCAT: [
        "--device-as-default-execution-space",
        "-DXM2S(x)=#x",
        "-DM2S(x)=XM2S(x)",
        "-Drotate(a,n)=((a) << (n) | (a) >> (sizeof(a) * 8 - (n)))",
    ],
    # Clang's square roots are approximate by default.
    Origin.WARP: ["--device-as-default-execution-space", "--std=c++17", "--prec-sqrt=false"],
    Origin.SYNTHETIC: ["-D__nvvm_read_ptx_sreg_tid_x()=threadIdx.x", "-D__nvvm_read_ptx_sreg_ctaid_x()=blockIdx.x"],
}


def clang_arguments(workload: str) -> list[object]:
    match WORKLOADS[workload].origin:
        case Origin.HASHCAT:
            return address_spaces.clang_arguments(f"ptx:{workload}")
        case Origin.WARP:
            return real_programs.clang_arguments(f"warp:{workload}")
        case Origin.SYNTHETIC:
            return [*SYNTHETIC, ROOT / "bench/gpu/kernels.cu"]


def with_nvrtc(workload: str) -> str:
    """It gets clang's source, macros, folders of headers and processor."""
    words = list(map(str, clang_arguments(workload)))
    (source,) = (word for word in words if word.endswith((".cl", ".cu")))
    (processor,) = (word.removeprefix("--offload-arch=sm_") for word in words if word.startswith("--offload-arch="))
    shared = [word for word in words if word.startswith(("-D", "-I")) and word != "-D__CUDACC__"]
    own = [f"--gpu-architecture=compute_{processor}", "--disable-warnings", *FOR_NVRTC[WORKLOADS[workload].origin]]
    return nvrtc.compile_to_ptx(Path(source), [*own, *shared])


def ptx(workload: str, compiler: str) -> str:
    if compiler == NVRTC:
        return with_nvrtc(workload)
    return run("clang", *clang_arguments(workload), "-S", *(IN_CLANG if compiler == FERRULE else [])).text


def version(compiler: str) -> str:
    if compiler == NVRTC:
        return nvrtc.version()
    if compiler != FERRULE:
        return f"clang {run('clang', '-dumpversion').text.strip()}"
    if not PLUGIN.exists():
        raise ToolFailed(f"{PLUGIN} is missing; run cargo build --release")
    return f"with SHA-256 {hashlib.sha256(PLUGIN.read_bytes()).hexdigest()[:12]}"
