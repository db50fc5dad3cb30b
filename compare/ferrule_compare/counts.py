"""What is counted in final code."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields

# What the passes append to the name of a copy. In PTX, `_$_` stands for a dot.
COPY_SUFFIX = re.compile(r"(?:\.|_\$_)(?:sroa(?![A-Za-z_])|sroa_\$_|as(?:\.|_\$_)[0-9x]).*")
PEAKS = ("registers", "stack_bytes")


@dataclass(frozen=True)
class Counts:
    """`None` is a count that the target lacks, or that is not known. The names are keys of the JSON report."""

    generic_accesses: int | None = None
    stack_accesses: int | None = None
    unaligned_accesses: int | None = None
    registers: int | None = None
    stack_bytes: int | None = None
    instructions: int | None = None
    code_bytes: int | None = None


NAMES = [field.name for field in fields(Counts)]


def total(parts: Iterable[Counts]) -> Counts:
    """Sums; but of registers and stack bytes, the most."""
    parts = list(parts)
    totals = {}
    for name in NAMES:
        if known := [count for part in parts if (count := getattr(part, name)) is not None]:
            totals[name] = max(known) if name in PEAKS else sum(known)
    return Counts(**totals)


def with_copies_merged(functions: dict[str, Counts]) -> dict[str, Counts]:
    """Each function together with the copies that Ferrule made of it, so that it can be set beside stock's."""
    versions: dict[str, list[Counts]] = {}
    for symbol, counts in functions.items():
        versions.setdefault(COPY_SUFFIX.sub("", symbol), []).append(counts)
    return {symbol: total(each) for symbol, each in versions.items()}
