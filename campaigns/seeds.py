"""The command line that every campaign shares: COUNT [FIRST_SEED]."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tools import ToolFailed


def run_campaign(trial: Callable[[int, Path], str | None], prepare: Callable[[Path], None] | None = None) -> None:
    """A trial takes a seed and a scratch folder, and returns what went wrong, if anything."""
    parser = argparse.ArgumentParser()
    parser.add_argument("count", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave the last trial's files there")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if prepare:
            prepare(folder)
        for seed in range(options.first_seed, options.first_seed + options.count):
            try:
                fault = trial(seed, folder)
            except ToolFailed as error:
                fault = str(error)
            if fault:
                failures += 1
                print(f"seed {seed}: {fault}", flush=True)
    print(f"{options.count} programs, {failures} with a fault")
    sys.exit(1 if failures else 0)
