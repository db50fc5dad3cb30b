"""Builds freestanding Hexagon programs, and runs them under qemu. As a script, it fetches that if need be."""

import re
import shutil
from functools import cache
from pathlib import Path

import packages
from tools import ROOT, run

LEAST_QEMU = 10
RUNTIME = ROOT / "bench/hvx/runtime"
TARGET = [
    "--target=hexagon-unknown-linux-musl",
    "-mv67",
    "-ffreestanding",
    "-fno-pic",
    "-G0",
    f"-I{RUNTIME}",
    "-w",
    "-c",
]
VECTOR = [*TARGET, "-O2", "-mhvx", "-mhvx-length=128b", "-fvectorize"]
SCALAR = [*TARGET, "-O1", "-fno-vectorize", "-fno-slp-vectorize"]


def compile_driver(driver: Path, folder: Path) -> None:
    for source in (driver, RUNTIME / "rt.c"):
        run("clang", *SCALAR, source, "-o", folder / f"{source.stem}.o")


def link(folder: Path) -> Path:
    run("ld.lld", "-static", *sorted(folder.glob("*.o")), "-o", folder / "program")
    return folder / "program"


@cache
def qemu() -> Path:
    """One that runs the HVX of v68 to v73. Debian 12's own stops at v67; its backport is static, and runs anywhere."""
    if installed := shutil.which("qemu-hexagon"):
        release = re.search(r"version (\d+)", run(installed, "--version").text)
        if release and int(release[1]) >= LEAST_QEMU:
            return Path(installed)
    return packages.debian("bookworm-backports", "qemu-user") / "usr/bin/qemu-hexagon"


def single_step() -> str:
    """The option with which qemu translates one packet at a time."""
    return "-one-insn-per-tb"


def emulate(*args: object) -> str:
    """What the program prints, which starts with `ok` if all is well."""
    return run(qemu(), *args, check=False).text.strip() or "CRASHED"


if __name__ == "__main__":
    qemu()
