"""ferrule-spirv on real modules, and its time and memory beside those of llvm-spirv-19."""

import os
import shutil
from pathlib import Path

from tools import READER, ROOT, WORK, ToolFailed, debian_files, peak_kib, print_table, run

TARGETS = [[], ["--target=amdgcn-amd-amdhsa", "--cpu=gfx90a"], ["--target=nvptx64", "--cpu=sm_80"], ["--target=host"]]
COST_HEADER = ["llvm-spirv-19, s", "ferrule-spirv, s", "ratio", "llvm-spirv-19, MiB", "ferrule-spirv, MiB"]


def reference() -> str:
    if found := os.environ.get("LLVM_SPIRV") or shutil.which("llvm-spirv-19"):
        return found
    tool = WORK / "llvm-spirv/bin/llvm-spirv-19"
    if not tool.exists():
        if not shutil.which("micromamba"):
            raise ToolFailed("set LLVM_SPIRV to llvm-spirv-19, or install micromamba to fetch it from conda-forge")
        run("micromamba", "create", "-y", "-p", tool.parent.parent, "-c", "conda-forge", "llvm-spirv-19")
    return str(tool)


def many_kernels(count: int) -> Path:
    lines = ["OpCapability Addresses", "OpCapability Kernel", "OpMemoryModel Physical64 OpenCL"]
    lines += [f'OpEntryPoint Kernel %k{n} "k{n}"' for n in range(count)]
    lines += [f"OpExecutionMode %k{n} LocalSize 64 1 1" for n in range(count)]
    lines += [f'%s{n} = OpString "kernel_arg_type.k{n}.int*,"' for n in range(count)]
    lines += ["%void = OpTypeVoid", "%int = OpTypeInt 32 0", "%pointer = OpTypePointer CrossWorkgroup %int"]
    lines += ["%type = OpTypeFunction %void %pointer"]
    for n in range(count):
        lines += [f"%k{n} = OpFunction %void None %type", f"%p{n} = OpFunctionParameter %pointer", f"%l{n} = OpLabel"]
        lines += [f"%x{n} = OpLoad %int %p{n}", f"%y{n} = OpIMul %int %x{n} %x{n}", f"OpStore %p{n} %y{n}"]
        lines += ["OpReturn", "OpFunctionEnd"]
    module = WORK / f"kernels-{count}.spv"
    run("spirv-as", "--target-env", "spv1.0", "-", "-o", module, stdin="\n".join(lines).encode())
    return module


def cost(modules: list[Path], rounds: int) -> list[float]:
    """The columns of COST_HEADER: the sum of each module's best time, and the most memory. The two tools alternate."""
    tools = reference(), READER
    readings = [["-r", module, "-o", WORK / "read.bc"] for module in modules]
    theirs = ours = 0.0
    for reading in readings:
        pairs = [[run(tool, *reading).cpu_seconds for tool in tools] for _ in range(rounds)]
        their_times, our_times = zip(*pairs, strict=True)
        theirs += min(their_times)
        ours += min(our_times)
    peaks = (max(peak_kib(tool, *reading) for reading in readings) // 1024 for tool in tools)
    return [theirs, ours, ours / theirs, *peaks]


def main() -> None:
    library = debian_files("libclc-15") / "usr/lib/clc/spirv64-mesa3d-.spv"
    rows = [["libclc-15", *cost([library], 9)], ["2,000 kernels", *cost([many_kernels(2000)], 5)]]
    rows.append(["20,000 kernels", *cost([many_kernels(20000)], 2)])
    print_table("Reading SPIR-V", ["module", *COST_HEADER], rows)

    folder, modules = debian_files("darktable") / "usr/share/darktable/kernels", [library]
    for source in sorted(folder.glob("*.cl")):
        modules.append(WORK / f"darktable-{source.stem}.spv")
        run(ROOT / "examples/spirv/clang-to-spirv", "-O2", "-w", f"-I{folder}", "-c", source, "-o", modules[-1])
    for module in modules:
        for target in TARGETS:
            run("opt", "-passes=verify", "-disable-output", stdin=run(READER, module, *target, "-o", "-").output)
    print(f"\nlibclc-15 and {len(modules) - 1} files of darktable are valid IR for {len(TARGETS)} targets.")
