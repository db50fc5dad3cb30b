"""Runs tools, never through a shell, and says why one failed."""

from __future__ import annotations

import os
import re
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MOST_ERROR_LINES = 6


class Failure(Exception):
    """Its text names the cause, for the user."""


@dataclass(frozen=True)
class Printed:
    output: str
    errors: str


_running: set[subprocess.Popen[bytes]] = set()


def stop_all() -> None:
    for process in list(_running):
        process.kill()


def cause(errors: str) -> str:
    """The lines that report errors, or else the first few."""
    lines = [line for line in errors.splitlines() if line.strip()]
    reports = [line for line in lines if re.search(r"\b(error|ERROR|fatal)\s*:", line)]
    return "".join(f"\n  {line}" for line in (reports or lines)[:MOST_ERROR_LINES])


def run(command: Sequence[str | Path], folder: Path | None = None, given: str = "") -> Printed:
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    except ValueError as error:
        raise Failure(f"cannot run {command[0]}: {error}") from error
    _running.add(process)
    output, errors = map(os.fsdecode, process.communicate(os.fsencode(given)))
    _running.remove(process)
    name, status = Path(command[0]).name, process.returncode
    if status < 0:
        raise Failure(f"{name} was stopped by a signal ({signal.strsignal(-status)}){cause(errors)}")
    if status > 0:
        raise Failure(f"{name} exited with status {status}{cause(errors)}")
    return Printed(output, errors)
