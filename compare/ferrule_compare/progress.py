"""Progress on standard error, once a run has proved long: one line on a terminal, and a line now and then elsewhere."""

from __future__ import annotations

import sys
import time

QUIET_SECONDS = 2
SECONDS_BETWEEN_LINES = 10


class Progress:
    def __init__(self) -> None:
        self.start = time.monotonic()
        self.due = self.start + QUIET_SECONDS
        self.on_terminal = sys.stderr.isatty()

    def show(self, done: int, steps: int, what: str) -> None:
        now = time.monotonic()
        if now < self.due:
            return
        line = f"ferrule-compare: {done} of {steps} {what}, {now - self.start:.0f} s"
        if self.on_terminal:
            print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)
            self.due = now + SECONDS_BETWEEN_LINES

    def clear(self) -> None:
        if self.on_terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
