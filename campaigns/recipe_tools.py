"""Fetches the toolkits that only the recipes need, and prints the parameters that give them to lit."""

import shutil
from pathlib import Path

import packages
import real_programs
from tools import run

FOR_LINKING = ["cuda-cudart-static", "cuda-nvcc-dev_linux-64", "cuda-cuobjdump"]
ZIG = "ziglang==0.15.2"


def cuda() -> Path:
    """CUDA as NVIDIA's installer lays it out, which is how clang and CMake look for it."""

    def fill(folder: Path) -> None:
        specs = ["cuda-version=12.8", *real_programs.CUDA_PACKAGES, *FOR_LINKING]
        environment = packages.conda("cuda-sdk-12.8", *specs)
        for part in ("include", "lib"):
            shutil.copytree(environment / "targets/x86_64-linux" / part, folder / part)
        # nvcc names the folder above its own as the toolkit's, so it cannot be a link.
        shutil.copytree(environment / "bin", folder / "bin")
        (folder / "bin/nvcc.profile").write_text("TOP = $(_HERE_)/..\n")
        (folder / "nvvm").symlink_to(environment / "nvvm")
        shutil.copy(real_programs.SUPPORT / "curand_mtgp32_kernel.h", folder / "include")

    return packages.cached("cuda-toolkit-12.8", fill)


def rocm() -> Path:
    """conda-forge's runtime, which comes without headers and device libraries."""

    def fill(folder: Path) -> None:
        packages.create_environment(folder, "hip-runtime-amd=6.3.3")
        (folder / "include/hip").symlink_to(packages.debian("trixie", "libamdhip64-dev") / "usr/include/hip")
        (folder / "amdgcn").symlink_to(real_programs.rocm_device_libraries().parent)

    return packages.cached("rocm-6.3.3", fill)


def rust_library() -> Path:
    """The source of the standard library of the rustc in use."""
    version = run("rustc", "--version").text.split()[1]
    return packages.conda(f"rust-src-{version}", "--no-deps", f"rust-src={version}") / "lib/rustlib/src/rust/library"


if __name__ == "__main__":
    print(f"-Dcuda={cuda()}")
    print(f"-Drocm={rocm()}")
    print(f"-Drust_library={rust_library()}")
    print(f"-Dzig={packages.wheels(ZIG)}/ziglang")
