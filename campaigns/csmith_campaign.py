"""Random C programs from csmith: every inferred fact holds at run time, and the plugin does not change the output."""

import random
from pathlib import Path

from csmith_programs import OUTLINE, new_program, output
from programs import FOLDER
from seeds import run_campaign
from tools import IN_CLANG, IN_LINKER, IN_OPT, run

ALONE = ["ferrule-ipsccp<check>", "ferrule-ipsccp,function(ferrule-sink)", f"{OUTLINE},ferrule-sroa"]
LEVELS = [["-O1"], ["-O2"], ["-O3"], ["-Os"], ["-O2", "-g"], ["-O2", "-flto"], ["-O2", "-flto=thin"]]
# With these, a program has checks for relations to decide.
HARDENING = ["-fsanitize=array-bounds", "-fsanitize-trap=all"]
POISON_NOTICE = "the program computed poison, and no fact was checked after that\n"


def trial(seed: int, folder: Path) -> str | None:
    rng = random.Random(seed)
    source, module, wanted = new_program(rng, folder, ["--max-funcs", 6])

    def after(passes: str) -> str | None:
        changed = folder / "changed.bc"
        run("opt", *IN_OPT, f"-passes=function(sroa),{passes}", "-verify-analysis-invalidation", module, "-o", changed)
        return output(folder, changed, folder / "check.o")

    level = rng.choice(LEVELS) + HARDENING * (seed % 2)
    outputs = {passes: after(passes) for passes in ALONE}
    outputs[" ".join(level)] = output(folder, *level, *IN_CLANG, *IN_LINKER, source)
    # LLVM's sroa can leave poison in a phi that nothing reads.
    if outputs[ALONE[0]] == wanted + POISON_NOTICE:
        print(f"seed {seed} computes poison, so only some of its facts were checked", flush=True)
        del outputs[ALONE[0]]
    return "; ".join(f"{way} gives {got!r}" for way, got in outputs.items() if got != wanted) or None


def prepare(folder: Path) -> None:
    run("clang", "-O2", "-c", FOLDER / "check.c", "-o", folder / "check.o")


if __name__ == "__main__":
    run_campaign(trial, prepare)
