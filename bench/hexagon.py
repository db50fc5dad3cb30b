"""Builds freestanding Hexagon programs, and runs them under qemu."""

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


def emulate(*args: object) -> str:
    """What the program prints, which starts with `ok` if all is well."""
    return run("qemu-hexagon", *args, check=False).text.strip() or "CRASHED"
