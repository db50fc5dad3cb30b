"""Address-space inference on hashcat's kernels, from Debian's hashcat-data."""

from collections.abc import Iterator
from pathlib import Path

import scaling
from tools import IN_CLANG, ROOT, WORK, ToolFailed, executed_instructions, peak_kib, print_table, run, time_ratio

SOURCES = Path("/usr/share/hashcat/OpenCL")
KERNELS = ["ptx:m00000_a0", "ptx:m00100_a3", "ptx:m00500", "ptx:m01800", "amd:m00100_a3", "amd:m07500_a3"]
TARGETS = {
    "amd": "-x hip --offload-arch=gfx90a -DVENDOR_ID=256",
    "ptx": "-x cuda --offload-arch=sm_80 --cuda-feature=+ptx80 -DVENDOR_ID=32",
}
FLAGS = """--offload-device-only -nogpuinc -nogpulib -O3 -w -DINCLUDE_PATH=. -DKERNEL_STATIC -DDEVICE_TYPE=4
    -DLOCAL_MEM_TYPE=1 -DVECT_SIZE=1 -DDGST_R0=0 -DDGST_R1=1 -DDGST_R2=2 -DDGST_R3=3 -DDGST_ELEM=4 -DKERN_TYPE=0
    -DATTACK_EXEC=11 -DATTACK_KERN=0 -DATTACK_MODE=0 -DFIXED_LOCAL_SIZE=8"""


def clang_arguments(kernel: str) -> list[object]:
    if not SOURCES.is_dir():
        raise ToolFailed("hashcat's kernels are missing; run scripts/install-deps bench")
    target, name = kernel.split(":")
    shim = ["-include", ROOT / "bench/hashcat/shim.h", f"-I{SOURCES}"]
    return [*TARGETS[target].split(), *FLAGS.split(), *shim, SOURCES / f"{name}-pure.cl", "-o", "-"]


def compile_cost(kernel: str) -> list[float]:
    """Ratios of clang's executed instructions, of its CPU time at the best of five runs, and of its peak memory."""
    arguments = [*clang_arguments(kernel), "-S"]
    pairs = [(run("clang", *arguments), run("clang", *arguments, *IN_CLANG)) for _ in range(5)]
    stock, ours = zip(*pairs, strict=True)
    seconds = min(one.cpu_seconds for one in ours) / min(one.cpu_seconds for one in stock)
    work = executed_instructions("clang", *arguments, *IN_CLANG) / executed_instructions("clang", *arguments)
    return [work, seconds, peak_kib("clang", *arguments, *IN_CLANG) / peak_kib("clang", *arguments)]


def unoptimised_modules(target: str) -> Iterator[Path]:
    for kernel in (kernel for kernel in KERNELS if kernel.startswith(target)):
        module = WORK / f"{kernel.replace(':', '-')}.bc"
        bitcode = run("clang", *clang_arguments(kernel), "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes").output
        run("opt", "-passes=mem2reg", "-o", module, stdin=bitcode)
        yield module


def main() -> None:
    costs = ([kernel, *compile_cost(kernel)] for kernel in KERNELS)
    print_table(
        "clang -O3 with the plugin, as a ratio to without", ["kernel", "instructions", "CPU time", "peak memory"], costs
    )
    ratios = (
        [target, time_ratio("ferrule-infer-as-local", "infer-address-spaces", unoptimised_modules(target))]
        for target in TARGETS
    )
    print_table("Time of ferrule-infer-as-local", ["target", "ratio to stock"], ratios)
    scaling.report("ferrule-infer-as", "amdgcn-amd-amdhsa", scaling.POINTER_SHAPES)
