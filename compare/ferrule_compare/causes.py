"""The passes' missed remarks, gathered over all files and ranked by what they hold back."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .commands import shown

FLAGS = ["-Rpass-missed=ferrule", "-fno-caret-diagnostics"]
REMARK = re.compile(r"^(?:(.+):(\d+):\d+: )?remark: (.*) \[-Rpass-missed=(ferrule[\w-]*)\]$", re.MULTILINE)
# Remarks that sum up other causes, or code that no kernel runs. Their large numbers would hide what can be fixed.
SUMMARY = re.compile(r"\d+ access(es)? stays? generic (for \d+ more cause|in code that no kernel here runs)")


@dataclass(frozen=True, order=True)
class Place:
    file: str
    line: int

    def source(self) -> str:
        """The line's text, or none if the file is gone."""
        try:
            with open(self.file, encoding="utf-8-sig", errors="replace") as lines:
                return "".join(islice(lines, max(self.line - 1, 0), self.line)).strip()
        except OSError:
            return ""


@dataclass(frozen=True)
class Remark:
    pass_name: str
    message: str
    place: Place | None


@dataclass(frozen=True)
class Cause:
    pass_name: str
    message: str
    times: int
    places: list[Place]
    """The most frequent first."""

    @property
    def weight(self) -> int:
        """In the pass's own unit: the accesses or bytes that the message begins with, or else remarks."""
        amount = re.match(r"\d+", self.message)
        return 0 if SUMMARY.match(self.message) else self.times * (int(amount[0]) if amount else 1)


def remarks_in(diagnostics: str, folder: Path) -> list[Remark]:
    return [
        Remark(pass_name, message, Place(shown(file, folder), int(line)) if file else None)
        for file, line, message, pass_name in REMARK.findall(diagnostics)
    ]


def ranked(remarks: Iterable[Remark]) -> list[Cause]:
    """By pass, and then the heaviest first."""
    places: dict[tuple[str, str], Counter[Place | None]] = {}
    for remark in remarks:
        places.setdefault((remark.pass_name, remark.message), Counter())[remark.place] += 1
    causes = [
        Cause(pass_name, message, sum(seen.values()), [place for place, _ in seen.most_common() if place])
        for (pass_name, message), seen in places.items()
    ]
    return sorted(causes, key=lambda cause: (cause.pass_name, -cause.weight))
