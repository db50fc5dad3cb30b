"""Builds freestanding Hexagon programs, and runs them under qemu."""

from functools import cache
from pathlib import Path

from tools import ROOT, run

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
def single_step() -> str:
    """The option with which qemu translates one packet at a time. Newer releases have renamed it."""
    return "-one-insn-per-tb" if "-one-insn-per-tb" in run("qemu-hexagon", "-h").text else "-singlestep"


def emulate(*args: object) -> str:
    """What the program prints, which starts with `ok` if all is well."""
    return run("qemu-hexagon", *args, check=False).text.strip() or "CRASHED"
