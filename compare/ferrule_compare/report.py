"""The comparison as text for a person, and as JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from .causes import Cause, ranked
from .comparison import Comparison, Function
from .counts import NAMES, Counts, total

HEADINGS = dict(zip(NAMES, ["generic", "stack", "unaligned", "registers", "stack bytes", "instructions", "code bytes"]))
ACCESSES = [name for name in NAMES if name.endswith("_accesses")]
MOST_FUNCTIONS = 20
MOST_CAUSES = 5
MOST_PLACES = 3
LONGEST_TEXT = 120


def printable(text: str) -> str:
    """Names and source lines are the user's, and must not steer a terminal."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def totals(functions: Sequence[Function]) -> tuple[Counts, Counts]:
    stock = total(function.stock for function in functions if function.stock)
    return stock, total(function.ferrule for function in functions if function.ferrule)


def size_of_change(function: Function) -> tuple[int, int]:
    def moved(name: str) -> int:
        return abs((getattr(function.ferrule, name, 0) or 0) - (getattr(function.stock, name, 0) or 0))

    return sum(map(moved, ACCESSES)), moved("instructions")


def changed(functions: Sequence[Function]) -> list[Function]:
    """The largest change first, be it for better or for worse."""
    return sorted((one for one in functions if one.stock != one.ferrule), key=size_of_change, reverse=True)


class Text:
    def __init__(self, comparison: Comparison, whole: bool) -> None:
        self.comparison, self.whole = comparison, whole
        self.names = comparison.demangled_names()

    def most(self, count: int) -> int | None:
        return None if self.whole else count

    def shortened(self, text: str) -> str:
        return text if self.whole or len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 3] + "..."

    @staticmethod
    def cell(name: str, stock: Counts | None, ours: Counts | None) -> str:
        counts = [getattr(side, name, None) for side in (stock, ours)]
        before, after = ("-" if count is None else f"{count:,}" for count in counts)
        return before if before == after else f"{before} -> {after}"

    def table(self, target: str, functions: Sequence[Function]) -> Iterator[str]:
        different, files = changed(functions), {function.file for function in functions}
        yield f"{target}: {len(different):,} of {counted(len(functions), 'function')} changed"
        if not different:
            return
        stock, ours = totals(functions)
        columns = [name for name in NAMES if getattr(stock, name) is not None]
        listed = different[: self.most(MOST_FUNCTIONS)]
        rows = [([HEADINGS[name] for name in columns], "stock -> Ferrule")]
        for function in listed:
            where = f"  ({function.file})" if len(files) > 1 else ""
            cells = [self.cell(name, function.stock, function.ferrule) for name in columns]
            rows.append((cells, self.shortened(self.names[function.symbol]) + where))
        if len(listed) < len(different):
            rows.append(([""] * len(columns), f"and {len(different) - len(listed):,} more; --all lists them"))
        if len(functions) > 1:
            rows.append(([self.cell(name, stock, ours) for name in columns], "all functions"))
        widths = [max(len(cells[index]) for cells, _ in rows) for index in range(len(columns))]
        for cells, label in rows:
            yield "  " + "  ".join([*(cell.rjust(width) for cell, width in zip(cells, widths)), label])
        yield from self.caveats(stock, ours)

    @staticmethod
    def caveats(stock: Counts, ours: Counts) -> Iterator[str]:
        def rose(name: str) -> bool:
            return (getattr(ours, name) or 0) > (getattr(stock, name) or 0)

        if stock.generic_accesses and rose("stack_accesses"):
            yield "  A generic access that reached the stack is now a stack access, so compare their sum."
        if stock.unaligned_accesses is not None and ours.unaligned_accesses and rose("instructions"):
            yield "  A loop with versions keeps its original for short or overlapping rows, and that is counted too."

    def cause(self, cause: Cause) -> Iterator[str]:
        yield f"  {cause.message}" + (f" ({cause.times:,} times)" if cause.times > 1 else "")
        listed = cause.places[: self.most(MOST_PLACES)]
        for place in listed:
            source = self.shortened(" ".join(place.source().split()))
            yield f"    {place.file}:{place.line}: {source}".rstrip()
        if not cause.places:
            yield "    (the optimiser has merged its source lines)"
        if len(listed) < len(cause.places):
            yield f"    and {counted(len(cause.places) - len(listed), 'more line')}"

    def causes(self, pass_name: str, causes: Sequence[Cause]) -> Iterator[str]:
        yield f"What holds {pass_name} back:"
        listed = causes[: self.most(MOST_CAUSES)]
        for cause in listed:
            yield from self.cause(cause)
        if len(listed) < len(causes):
            yield f"  and {counted(len(causes) - len(listed), 'more cause')}; --all lists them"

    def notes(self) -> Iterator[str]:
        for text, files in self.comparison.notes.items():
            first, *others = dict.fromkeys(files)
            subject = f"{first} and {counted(len(others), 'more file')}" if others else first
            yield f"Note: {subject}: {text}."
        if self.comparison.targets:
            yield "These are static counts, not run times."

    def paragraphs(self) -> Iterator[Iterator[str]]:
        for target, functions in self.comparison.targets.items():
            yield self.table(target, functions)
        for pass_name, causes in groupby(ranked(self.comparison.remarks), lambda cause: cause.pass_name):
            yield self.causes(pass_name, list(causes))
        yield self.notes()


def as_text(comparison: Comparison, whole: bool) -> str:
    return printable("\n\n".join("\n".join(lines) for lines in Text(comparison, whole).paragraphs()))


def as_json(comparison: Comparison) -> str:
    names = comparison.demangled_names()
    targets = []
    for target, functions in comparison.targets.items():
        stock, ours = map(asdict, totals(functions))
        listed = [{"name": names[function.symbol], **asdict(function)} for function in functions]
        targets.append({"target": target, "stock": stock, "ferrule": ours, "functions": listed})
    causes = [
        {
            "pass": cause.pass_name,
            "message": cause.message,
            "times": cause.times,
            "places": [*map(asdict, cause.places)],
        }
        for cause in ranked(comparison.remarks)
    ]
    notes = [{"text": text, "files": list(dict.fromkeys(files))} for text, files in comparison.notes.items()]
    return json.dumps({"targets": targets, "causes": causes, "notes": notes, "failures": comparison.failures}, indent=2)
