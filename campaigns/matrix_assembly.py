"""Reads from PTX or AMDGPU assembly what each function does to which memory."""

import re
from dataclasses import dataclass, field

from matrix_operations import Effect


@dataclass
class Behaviour:
    accesses: set[tuple[Effect, str]] = field(default_factory=set)
    # The fences, cache operations and qualifiers that order its accesses.
    orderings: set[str] = field(default_factory=set)
    # An older back end leaves the atomics that it has no instructions for to a library.
    calls_library: bool = False


PTX_EFFECTS = {
    "ld": Effect.READ,
    "ldmatrix": Effect.READ,
    "st": Effect.WRITE,
    "stmatrix": Effect.WRITE,
    "atom": Effect.ATOMIC,
    "red": Effect.ATOMIC,
    "mbarrier": Effect.WRITE,
    "prefetch": Effect.READ,
    "applypriority": Effect.READ,
    "discard": Effect.WRITE,
}
PTX_SPACES = {
    "global": "global",
    "shared": "shared",
    "shared::cta": "shared",
    "shared::cluster": "cluster",
    "local": "stack",
    "const": "constant",
}
PTX_SYNONYMS = {
    "wmma.load": "ld",
    "wmma.store": "st",
    "tcgen05.alloc": "st",
    "cp.async.mbarrier": "mbarrier",
    "mmio": "volatile",
}
PTX_ORDERINGS = {"volatile", "acquire", "release", "acq_rel", "sc", "sys", "gpu", "cluster", "cta", "fence", "membar"}
AMDGPU_SPACES = {"flat": "generic", "global": "global", "s": "global", "scratch": "stack", "buffer": "stack"}

# LLVM 19 leaves the comment off some of them, but only a function's own frame is addressed from the stack pointer.
SPILL = re.compile(r"Folded|^\s*scratch_.*\boff, (v\d+, )?s32\b")


def note_ptx(mnemonic: str, behaviour: Behaviour) -> None:
    for name, synonym in PTX_SYNONYMS.items():
        mnemonic = mnemonic.replace(name, synonym)
    words = mnemonic.split(".")
    if words[0] in PTX_EFFECTS and "param" not in words:
        space = next((PTX_SPACES[word] for word in words if word in PTX_SPACES), "generic")
        behaviour.accesses.add((PTX_EFFECTS[words[0]], space))
    behaviour.orderings |= PTX_ORDERINGS.intersection(words)


def note_amdgpu(mnemonic: str, behaviour: Behaviour) -> None:
    unit, _, action = mnemonic.partition("_")
    if re.search("wb|inv", action) and unit in ("buffer", "global"):
        behaviour.orderings.add(mnemonic)
    elif unit == "ds":
        is_read, is_write = action.startswith(("read", "load")), re.match("write|store(?!xchg)", action)
        behaviour.accesses.add((Effect.READ if is_read else Effect.WRITE if is_write else Effect.ATOMIC, "shared"))
    elif unit in AMDGPU_SPACES and (kind := re.match("load|store|atomic", action)):
        effect = {"load": Effect.READ, "store": Effect.WRITE, "atomic": Effect.ATOMIC}[kind[0]]
        behaviour.accesses.add((effect, AMDGPU_SPACES[unit]))


def behaviours(assembly: str, is_amdgpu: bool) -> dict[str, Behaviour]:
    found: dict[str, Behaviour] = {}
    current = Behaviour()
    for line in assembly.splitlines():
        if start := re.search(r"-- Begin function (\S+)", line):
            current = found[start[1]] = Behaviour()
        elif re.search(r"\b__atomic_\w+@", line):
            current.calls_library = True
        elif (instruction := re.match(r"[\s{]+(?:@!?%\w+\s+)?([a-z][\w.:]*)", line)) and not SPILL.search(line):
            (note_amdgpu if is_amdgpu else note_ptx)(instruction[1], current)
    return found
