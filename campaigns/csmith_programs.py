"""Makes csmith's programs, and runs them on this machine."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

from programs import UNOPTIMISED
from tools import run

OPTIONS = ["-w", "-I/usr/include/csmith"]
# Makes a function of each loop, which takes pointers to the variables that are still on the stack.
OUTLINE = "function(loop-simplify),loop-extract"


def output(folder: Path, *arguments: object, seconds: float = 30) -> str | None:
    """None if the program runs for longer."""
    run("clang", *OPTIONS, *arguments, "-fuse-ld=lld", "-o", folder / "program")
    finished = run("timeout", seconds, folder / "program", check=False)
    return finished.text + finished.errors or None


def new_program(
    rng: random.Random, folder: Path, shape: Sequence[object], edit: Callable[[str], str | None] = str
) -> tuple[Path, Path, str]:
    """Its source, unoptimised bitcode and output. `shape` has csmith's options, and `edit` may refuse a text."""
    source, module = folder / "program.c", folder / "program.bc"
    # Some programs never end. Their place goes to the next that this seed gives.
    while True:
        if text := edit(run("csmith", "--seed", rng.getrandbits(31), *shape, cwd=folder).text):
            source.write_text(text)
            run("clang", *OPTIONS, "-O1", *UNOPTIMISED, "-c", "-emit-llvm", source, "-o", module)
            wanted = output(folder, module, seconds=0.2)
            if wanted and wanted.startswith("checksum"):
                return source, module, wanted
