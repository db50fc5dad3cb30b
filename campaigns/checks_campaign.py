"""Random functions with checks, run on all their arguments: none is removed that can fail, and every fact holds."""

import random
from collections import Counter
from pathlib import Path

from checks_generator import module
from programs import FOLDER
from seeds import run_campaign
from tools import IN_OPT, run

FUNCTIONS = 24
# The second gives loops and conditions the forms that optimised code has.
BEFORE = ["mem2reg", "mem2reg,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate,indvars)"]
HERE = Path(__file__).resolve().parent
totals: Counter[str] = Counter()


def transformed(source: bytes, passes: str) -> bytes:
    return run("opt", *IN_OPT, "-S", f"-passes={passes}", "-verify-analysis-invalidation", stdin=source).output


def output(source: bytes, folder: Path) -> set[str]:
    program = folder / "program"
    run(
        "clang",
        "-w",
        "-fuse-ld=lld",
        folder / "checks_driver.o",
        folder / "check.o",
        "-xir",
        "-",
        "-o",
        program,
        stdin=source,
    )
    finished = run("timeout", 30, program, check=False)
    # Optimised code may compute poison.
    return {line for line in (finished.text + finished.errors).splitlines() if "computed poison" not in line}


def trial(seed: int, folder: Path) -> str | None:
    rng = random.Random(seed)
    source = transformed(module(rng, FUNCTIONS).encode(), f"function({BEFORE[seed % 2]})")
    (folder / "program.ll").write_bytes(source)
    improved = transformed(source, rng.choice(["ferrule-ipsccp", "ferrule-ipsccp<tidy>", "ferrule-sccp"]))
    totals.update(checks=source.count(b"call void @fail"), left=improved.count(b"call void @fail"))
    wanted = output(source, folder)
    if len(wanted) != FUNCTIONS:
        return f"the program itself gives {sorted(wanted)}"
    for way, changed in ("improved", improved), ("checked", transformed(source, "ferrule-ipsccp<check>")):
        if (got := output(changed, folder)) != wanted:
            return f"once {way}, it gives {sorted(got - wanted) or 'too little'}"
    return None


def prepare(folder: Path) -> None:
    run("clang", "-O2", "-c", HERE / "checks_driver.c", FOLDER / "check.c", cwd=folder)


if __name__ == "__main__":
    try:
        run_campaign(trial, prepare)
    finally:
        print(f"{totals['checks'] - totals['left']} of {totals['checks']} checks were removed")
