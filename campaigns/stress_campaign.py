"""Random modules from llvm-stress: every pass leaves valid IR and true analyses, and gives the same bytes twice."""

import random
import re
from pathlib import Path

from seeds import run_campaign
from tools import IN_OPT, run

TARGETS = [
    ["-mtriple=x86_64-linux-gnu"],
    ["-mtriple=aarch64-linux-gnu"],
    ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx90a"],
    ["-mtriple=nvptx64-nvidia-cuda"],
    ["-mtriple=hexagon", "-mcpu=hexagonv66", "-mattr=+hvxv66,+hvx-length128b"],
]
PASSES = [
    "ferrule-infer-as<flat=0>",
    "function(ferrule-infer-as-local<flat=0>)",
    "function(ferrule-hvx-align<force>)",
    "function(ferrule-sink)",
    "function(ferrule-hexagon-sext)",
    "function(ferrule-sccp)",
    "ferrule-ipsccp",
    "ferrule-sroa",
]


def with_spaces(module: str, rng: random.Random) -> str:
    """llvm-stress knows one address space. This casts the function's pointer arguments from others."""

    def rewrite(header: re.Match[str]) -> str:
        spaces = {number: rng.choice([1, 3]) for number in re.findall(r"ptr %(\d+)", header[0])}
        casts = "".join(f"  %p{n} = addrspacecast ptr addrspace({s}) %{n} to ptr\n" for n, s in spaces.items())
        return re.sub(r"ptr %(\d+)", lambda one: f"ptr addrspace({spaces[one[1]]}) %{one[1]}", header[0]) + casts

    return re.sub(r"ptr %(\d+)", r"ptr %p\1", re.sub(r"define .*\nBB:\n", rewrite, module))


def trial(seed: int, folder: Path) -> str | None:
    rng, source = random.Random(seed), folder / "stress.ll"
    source.write_text(with_spaces(run("llvm-stress", f"-seed={seed}", f"-size={rng.randint(50, 600)}").text, rng))
    target = rng.choice(TARGETS)
    if "amdgcn" in target[0]:
        # Its stack has a space of its own.
        stack = r"\1.stack = alloca \2, addrspace(5)\n  \1 = addrspacecast ptr addrspace(5) \1.stack to ptr"
        source.write_text(re.sub(r"(%A\d*) = alloca (.*)", stack, source.read_text()))
    passes = ",".join(rng.choice([[], ["function(sroa)"]]) + rng.sample(PASSES, len(PASSES)))
    # Bitcode would list the kinds of metadata that the verifier of LLVM 23 has asked for.
    options = [*IN_OPT, *target, f"-passes={passes}", source, "-S", "-preserve-ll-uselistorder"]
    checked = run("opt", *options, "-verify-each", "-verify-analysis-invalidation").output
    return None if checked == run("opt", *options).output else "two runs give different bytes"


if __name__ == "__main__":
    run_campaign(trial)
