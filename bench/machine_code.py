"""Generic accesses in hashcat's zip kernel, in NVIDIA Warp's examples, and in the machine code that ptxas makes."""

import re
import shutil
import sys
from pathlib import Path

from address_spaces import KERNELS, clang_arguments, generic_accesses
from tools import IN_CLANG, ROOT, WORK, print_table, run

WARP = "warp-lang==1.20.1"
WARP_EXAMPLES = [f"core.example_{name}" for name in ("dem", "mesh", "mesh_intersect", "nvdb", "raycast", "sph")]
WARP_EXAMPLES += ["optim.example_diffray", "tile.example_tile_nbody"]
CUDA = "-x cuda --offload-device-only --offload-arch=sm_80 --cuda-feature=+ptx80 -nogpuinc -nogpulib -O3 -w".split()


def warp_files() -> dict[str, list[object]]:
    """Clang's arguments for each example."""
    environment = WORK / "warp-env"
    if not list(environment.glob("lib/*/site-packages/warp")):
        run(sys.executable, "-m", "venv", environment)
        run(environment / "bin/pip", "install", WARP)
    run(environment / "bin/python", ROOT / "bench/warp_sources.py", WORK, *WARP_EXAMPLES)
    headers = next(environment.glob("lib/*/site-packages/warp/native"))
    options = [*CUDA, "-std=c++17", "-DNDEBUG", "-D__CUDACC__", "-DWP_ENABLE_MATHDX=0", f"-I{headers}", "-o", "-"]
    return {f"warp:{name.split('example_')[1]}": [*options, WORK / f"{name}.cu"] for name in WARP_EXAMPLES}


def cuda_tools() -> Path | None:
    """The folder of ptxas and nvdisasm: on the path, or from conda-forge if micromamba is there to fetch them."""
    if (found := shutil.which("ptxas")) and shutil.which("nvdisasm"):
        return Path(found).parent
    if not (WORK / "cuda/bin/nvdisasm").exists() and shutil.which("micromamba"):
        run("micromamba", "create", "-y", "-p", WORK / "cuda", "-c", "conda-forge", "cuda-nvcc-tools", "cuda-nvdisasm")
    return WORK / "cuda/bin" if (WORK / "cuda/bin/nvdisasm").exists() else None


def assembled(ptx: str, tools: Path) -> tuple[int, int]:
    """Generic loads and stores, and the most registers that a kernel uses."""
    source, binary = WORK / "kernel.ptx", WORK / "kernel.cubin"
    source.write_text(ptx)
    report = run(tools / "ptxas", "-arch=sm_80", "-v", source, "-o", binary).errors
    listing = run(tools / "nvdisasm", "-c", binary).text
    return len(re.findall(r"\s(?:LD|ST)[. ]", listing)), max(map(int, re.findall(r"Used (\d+) registers", report)))


def main() -> None:
    hashcat = {name: clang_arguments(name) for name in [*KERNELS[:4], "ptx:m17200_a3"]}
    ptx = {
        name: [run("clang", *arguments, "-S", *plugin).text for plugin in ([], IN_CLANG)]
        for name, arguments in (hashcat | warp_files()).items()
    }
    print_table(
        "Generic accesses in PTX",
        ["file", "stock", "Ferrule"],
        ([name, *map(generic_accesses, both)] for name, both in ptx.items()),
    )
    if not (tools := cuda_tools()):
        print("\nThe table of machine code needs ptxas and nvdisasm, or micromamba to fetch them.")
        return
    counts = ((name, *(assembled(one, tools) for one in ptx[name])) for name in hashcat)
    rows = ([name, stock[0], ours[0], stock[1], ours[1]] for name, stock, ours in counts)
    print_table("sm_80 machine code", ["file", "generic, stock", "Ferrule", "registers, stock", "Ferrule"], rows)
