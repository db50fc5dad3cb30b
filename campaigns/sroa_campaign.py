"""Random C programs from csmith, whose output ferrule-sroa must not change.

As csmith writes them, few programs give the pass any work. So these have no global variables for an address to escape
to, and they have their loops outlined, which makes helpers that take pointers to their callers' variables.
"""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import chain, product
from pathlib import Path

from csmith_programs import OUTLINE, new_program, output
from remarks import functions_with, record_in
from seeds import run_campaign
from tools import IN_OPT, run

SHAPE = """--no-global-variables --concise --max-funcs 5 --max-block-depth 3 --max-expr-complexity 5 --max-array-dim 2
    --max-array-len-per-dim 4 --max-struct-fields 5""".split()
FEWEST_STATEMENTS = 120
SIMPLIFY = "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate),dse)"
BEFORE = [
    f"{OUTLINE},function(sroa)",
    f"{OUTLINE},{SIMPLIFY}",
    f"{OUTLINE},{SIMPLIFY},cgscc(function-attrs)",
    f"{SIMPLIFY},{OUTLINE},cgscc(function-attrs)",
]
OURS = ["ferrule-sroa", "ferrule-sroa<no-inline>", "ferrule-sroa<budget=40;no-unroll>"]
# An attribute that has become false does harm only once something relies on it.
AFTER = ["verify", "function(gvn,dse,instcombine<no-verify-fixpoint>)"]

STRUCT = re.compile(r"^(struct S\d+) \{$(.*?)^\};", re.MULTILINE | re.DOTALL)
# Pointers and unions are left out, since not all their bits are the same in each run.
DECLARATION = re.compile(
    r"^ +(?:const |volatile )*(u?int\d+_t|(?:un)?signed|struct S\d+) +(l_\d+|f\d+)((?:\[\d+\])*)[ ;]", re.MULTILINE
)


def integers_in(declarations: str, structs: dict[str, str]) -> Iterator[str]:
    for ty, name, dimensions in DECLARATION.findall(declarations):
        fields = [f".{field}" for field in integers_in(structs[ty], structs)] if ty in structs else [""]
        indices = [[f"[{i}]" for i in range(int(length))] for length in re.findall(r"\d+", dimensions)]
        yield from map("".join, product([name], *indices, fields))


def with_locals_observed(text: str) -> str | None:
    """csmith's checksum has only global variables. This adds each local integer to it, as its life ends."""
    if text.count(";") < FEWEST_STATEMENTS:
        return None
    structs = dict(STRUCT.findall(text))
    lines, scopes = list[str](), list[list[str]]()
    for line in text.splitlines():
        ending: Iterable[str] = []
        match line.split():
            case ["{"]:
                scopes.append([])
            case ["}"]:
                ending = scopes.pop()
            case ["return", *_]:
                ending = chain(*scopes)
            case _ if scopes:
                scopes[-1] += integers_in(line, structs)
        lines += [*(f"crc32_context = crc32_context * 31 + {integer};" for integer in ending), line]
    return "\n".join(lines)


class Campaign:
    def __init__(self) -> None:
        self.promoted_count = 0

    def trial(self, seed: int, folder: Path) -> str | None:
        rng, changed, remarks = random.Random(seed), folder / "changed.bc", folder / "remarks.yaml"
        _, module, wanted = new_program(rng, folder, SHAPE, with_locals_observed)
        passes = ",".join(map(rng.choice, (BEFORE, OURS, AFTER)))
        checks = ["-verify-analysis-invalidation", *record_in(remarks)]
        run("opt", *IN_OPT, f"-passes={passes}", *checks, module, "-o", changed)
        self.promoted_count += bool(functions_with("Promoted", remarks))
        got = output(folder, changed)
        return None if got == wanted else f"{passes} gives {got!r}"


if __name__ == "__main__":
    campaign = Campaign()
    try:
        run_campaign(campaign.trial)
    finally:
        print(f"{campaign.promoted_count} had a parameter promoted by ferrule-sroa")
