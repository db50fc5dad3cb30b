"""Builds every command both ways, and pairs the functions. A command that fails does not stop the others."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .build import Built, build, can_count, counts_ptx
from .causes import Remark
from .commands import Command
from .counts import Counts
from .jobs import Job, NothingToCompare, jobs_of
from .process import Failure, run
from .progress import Progress

NOT_OPTIMISED = "not optimised, and Ferrule does nothing at -O0: add -O2, or configure a release build"
AWAITS_LINK = (
    "compiled alone, though the linker would generate this code (LTO, -fgpu-rdc, or HIP's new driver). "
    "The final code may differ, and gains only if the linker loads the plugin too"
)
IN_PTX = "counted in PTX, for lack of ptxas and nvdisasm. ptxas would narrow some of the generic accesses itself"


@dataclass(frozen=True)
class Function:
    """A side is `None` where that build has no such function."""

    file: str
    symbol: str
    stock: Counts | None
    ferrule: Counts | None


@dataclass
class Comparison:
    targets: dict[str, list[Function]] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    """The files that each is about."""
    failures: list[str] = field(default_factory=list)
    builds: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each target and file has been added."""

    def note(self, file: str, text: str) -> None:
        self.notes.setdefault(text, []).append(file)

    def add(self, job: Job, stock: Built, ours: Built) -> None:
        functions = self.targets.setdefault(job.target, [])
        # A project may compile one file in several ways.
        self.builds[job.target, job.file] += 1
        times = self.builds[job.target, job.file]
        file = job.file if times == 1 else f"{job.file}, build {times}"
        for symbol in {**stock.functions, **ours.functions}:
            functions.append(Function(file, symbol, stock.functions.get(symbol), ours.functions.get(symbol)))
        self.remarks += ours.remarks
        if not job.is_optimised:
            self.note(job.file, NOT_OPTIMISED)
        if job.awaits_link:
            self.note(job.file, AWAITS_LINK)
        if counts_ptx(job):
            self.note(job.file, IN_PTX)
        if passes := os.environ.get("FERRULE_PASSES"):
            self.note(job.file, f"compiled with FERRULE_PASSES={passes} in the environment")

    def demangled_names(self) -> dict[str, str]:
        symbols = list({function.symbol: None for functions in self.targets.values() for function in functions})
        names = run(["c++filt"], given="".join(f"{symbol}\n" for symbol in symbols)).output.split("\n")
        return dict(zip(symbols, names))


class Comparer:
    def __init__(self, plugin: str | None, default_plugin: Path, pool: Executor, scratch: Path) -> None:
        self.plugin, self.default_plugin, self.pool, self.scratch = plugin, default_plugin, pool, scratch
        self.progress, self.comparison = Progress(), Comparison()

    def finish(self, steps: Sequence[Future[Any]], what: str) -> None:
        waiting = set(steps)
        while waiting := wait(waiting, timeout=0.5).not_done:
            self.progress.show(len(steps) - len(waiting), len(steps), what)

    def jobs(self, commands: Sequence[Command]) -> list[Job]:
        asked = [self.pool.submit(jobs_of, command, self.scratch) for command in commands]
        self.finish(asked, "commands read")
        jobs = []
        for command, answer in zip(commands, asked):
            try:
                jobs += answer.result()
            except Failure as failure:
                if command.file and isinstance(failure, NothingToCompare):
                    self.comparison.note(command.file, f"left out: {failure}")
                else:
                    self.comparison.failures.append(f"{command.file}: {failure}" if command.file else str(failure))
        for job in jobs:
            if not can_count(job):
                self.comparison.note(job.file, f"left out: code for {job.triple} cannot be counted")
        return [job for job in jobs if can_count(job)]

    def plugin_for(self, job: Job) -> str:
        if chosen := self.plugin or job.own_plugin:
            return chosen
        if not self.default_plugin.exists():
            raise Failure(f"{self.default_plugin} is missing: run cargo build --release, or give --plugin")
        return str(self.default_plugin)

    def compare(self, commands: Sequence[Command]) -> Comparison:
        plugins = {job: self.plugin_for(job) for job in self.jobs(commands)}
        builds = {
            job: [self.pool.submit(build, job, side, self.scratch) for side in (None, plugin)]
            for job, plugin in plugins.items()
        }
        self.finish([side for pair in builds.values() for side in pair], "compilations done")
        self.progress.clear()
        for job, (stock, ours) in builds.items():
            if failure := stock.exception() or ours.exception():
                if not isinstance(failure, Failure):
                    raise failure
                how = "even without" if stock.exception() else "only with"
                self.comparison.failures.append(f"{job.file} for {job.target} fails {how} the plugin: {failure}")
            else:
                self.comparison.add(job, stock.result(), ours.result())
        if not self.comparison.targets and not self.comparison.failures:
            self.comparison.failures.append("nothing was compared")
        return self.comparison
