"""How clang compiles the kernels of Blender Cycles and NVIDIA Warp, whose code and tools it fetches first.

A program is `cycles:KERNEL` or `cycles-amd:KERNEL`, for one kernel of the integrator, or `warp:EXAMPLE`.
"""

import shutil
import sys
from pathlib import Path

import packages
from tools import ROOT, ToolFailed, run

PROGRAMS = [
    "cycles:shade_surface",
    "cycles-amd:shade_surface",
    "cycles:shade_volume",
    "cycles:intersect_closest",
    *(f"warp:{name}" for name in ("dem", "mesh", "mesh_intersect", "raycast", "sph", "diffray")),
]
SUPPORT = ROOT / "bench/gpu_programs"
COMMON = "--offload-device-only -std=c++17 -O3 -DNDEBUG -w -o -".split()
CUDA = "cuda-12.8"
CUDA_PACKAGES = "cuda-nvcc-tools cuda-nvvm-tools cuda-nvdisasm cuda-cudart-dev cuda-crt-dev_linux-64 cuda-cccl".split()
WARP_VERSION = "1.20.1"


def can_have_cuda() -> bool:
    return packages.done_file(CUDA).exists() or shutil.which("micromamba") is not None


def cuda() -> Path:
    return packages.conda(CUDA, "cuda-version=12.8", *CUDA_PACKAGES)


def for_cuda(processor: str) -> list[object]:
    return ["-x", "cuda", f"--cuda-path={cuda()}", "--cuda-feature=+ptx87", f"--offload-arch={processor}"]


def rocm_device_libraries() -> Path:
    return packages.conda("rocm-device-libs-6.4.3", "--no-deps", "rocm-device-libs=6.4.3") / "lib/amdgcn/bitcode"


def for_hip() -> list[object]:
    headers = packages.debian("bookworm", "libamdhip64-dev") / "usr"
    places = [f"--hip-path={headers}", "--hip-version=5.2.3", f"--rocm-device-lib-path={rocm_device_libraries()}"]
    return ["-x", "hip", *places, "--offload-arch=gfx1100", "-D__HIP_PLATFORM_AMD__", "-D__AMDGCN_WAVEFRONT_SIZE=32"]


def cycles(kernel: str) -> list[object]:
    source = packages.debian("bookworm", "blender-data") / "usr/share/blender/scripts/addons/cycles/source"
    return ["-ffast-math", f"-I{source}", f"-DKERNEL=kernel_gpu_integrator_{kernel}", SUPPORT / "cycles_kernel.cu"]


def warp(example: str) -> list[object]:
    wheels = packages.wheels(f"warp-lang=={WARP_VERSION}", "numpy==2.2.6")
    if not (script := next(wheels.glob(f"warp/examples/*/example_{example}.py"), None)):
        raise ToolFailed(f"Warp has no example named {example}")
    module = f"{script.parent.name}.{script.stem}"

    def generate(folder: Path) -> None:
        folder.mkdir()
        run("env", f"PYTHONPATH={wheels}", sys.executable, SUPPORT / "warp_source.py", module, folder / "kernels.cu")

    source = packages.cached(f"warp-{WARP_VERSION}-{example}", generate) / "kernels.cu"
    return ["-nogpuinc", "-D__CUDACC__", "-DWP_ENABLE_MATHDX=0", f"-I{wheels}/warp/native", source]


def clang_arguments(program: str) -> list[object]:
    match program.split(":"):
        case ["cycles", kernel]:
            # This Cycles knows no GPU past sm_89, whose PTX also serves sm_90.
            headers = ["-isystem", cuda() / "targets/x86_64-linux/include", f"-I{SUPPORT}"]
            return [*COMMON, *for_cuda("sm_89"), *headers, *cycles(kernel)]
        case ["cycles-amd", kernel]:
            return [*COMMON, *for_hip(), *cycles(kernel)]
        case ["warp", example]:
            return [*COMMON, *for_cuda("sm_90"), *warp(example)]
    raise ToolFailed(f"{program} is not cycles:KERNEL, cycles-amd:KERNEL or warp:EXAMPLE")
