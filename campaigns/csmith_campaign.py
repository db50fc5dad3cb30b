"""Random C programs from csmith: every inferred fact holds at run time, and the plugin does not change the output."""

import random
from pathlib import Path

from programs import FOLDER, UNOPTIMISED
from seeds import run_campaign
from tools import IN_CLANG, IN_LINKER, IN_OPT, run

OPTIONS = ["-w", "-I/usr/include/csmith"]
LEVELS = [["-O1"], ["-O2"], ["-O3"], ["-Os"], ["-O2", "-g"], ["-O2", "-flto"], ["-O2", "-flto=thin"]]


def output(folder: Path, *arguments: object, seconds: float = 30) -> str | None:
    """None if the program runs for longer."""
    run("clang", *OPTIONS, *arguments, "-fuse-ld=lld", "-o", folder / "program")
    finished = run("timeout", seconds, folder / "program", check=False)
    return finished.text + finished.errors or None


def trial(seed: int, folder: Path) -> str | None:
    source, module = folder / "program.c", folder / "program.bc"
    # Some programs never end. Their place goes to the next that this seed gives.
    rng, wanted = random.Random(seed), None
    while wanted is None or not wanted.startswith("checksum"):
        source.write_bytes(run("csmith", "--seed", rng.getrandbits(31), "--max-funcs", 6, cwd=folder).output)
        run("clang", *OPTIONS, "-O1", *UNOPTIMISED, "-c", "-emit-llvm", source, "-o", module)
        wanted = output(folder, module, seconds=0.2)

    def after(passes: str) -> str | None:
        changed = folder / "changed.bc"
        run("opt", *IN_OPT, f"-passes=function(sroa),{passes}", "-verify-analysis-invalidation", module, "-o", changed)
        return output(folder, changed, folder / "check.o")

    level = rng.choice(LEVELS)
    outputs = {passes: after(passes) for passes in ("ferrule-ipsccp<check>", "ferrule-ipsccp,function(ferrule-sink)")}
    outputs[" ".join(level)] = output(folder, *level, *IN_CLANG, *IN_LINKER, source)
    return "; ".join(f"{way} gives {got!r}" for way, got in outputs.items() if got != wanted) or None


def prepare(folder: Path) -> None:
    run("clang", "-O2", "-c", FOLDER / "check.c", "-o", folder / "check.o")


if __name__ == "__main__":
    run_campaign(trial, prepare)
