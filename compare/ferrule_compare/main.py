"""The command line."""

from __future__ import annotations

import argparse
import os
import re
import signal
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .commands import DATABASE, Command, from_database
from .comparison import Comparer, Comparison
from .process import Failure, stop_all
from .report import as_json, as_text, printable

USAGE = """ferrule-compare [OPTION...] -- COMMAND...
       ferrule-compare [OPTION...] -p BUILD [PATTERN...]"""
DESCRIPTION = """Compiles with clang, with Ferrule and without, and prints what changed in each function's final code,
and what held Ferrule back. It writes nothing into your build."""


def default_plugin() -> Path:
    """Installed, this package lies in `lib/ferrule`. In a checkout, it lies in `compare`."""
    above = Path(__file__).resolve().parents[2]
    return above / ("target/release/libferrule.so" if (above / "Cargo.toml").exists() else "libferrule.so")


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is no regular expression: {error}") from error


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is no positive number")
    return int(text)


def existing_file(text: str) -> str:
    if not os.path.isfile(text):
        raise argparse.ArgumentTypeError(f"there is no file '{text}'")
    return os.path.abspath(text)


def read_arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("ferrule-compare", USAGE, DESCRIPTION, allow_abbrev=False)
    parser.add_argument("-p", dest="database", metavar="BUILD", type=Path, help=f"a {DATABASE}, or its folder")
    parser.add_argument(
        "patterns", metavar="PATTERN", nargs="*", type=pattern, help="with -p, only files whose path has such a match"
    )
    parser.add_argument("--all", action="store_true", help="list every changed function and every cause")
    parser.add_argument("--json", action="store_true", help="print everything as JSON")
    parser.add_argument("--plugin", metavar="FILE", type=existing_file, help="another libferrule.so")
    cores = len(os.sched_getaffinity(0))
    parser.add_argument("-j", dest="jobs", metavar="N", type=positive, default=cores, help="compilations at a time")
    end = words.index("--") if "--" in words else len(words)
    options, unknown = parser.parse_known_intermixed_args(words[:end])
    options.command = tuple(words[end + 1 :])
    if bool(options.database) == bool(options.command) or options.patterns and not options.database:
        parser.error("give either a compile command after --, or -p")
    if unknown:
        parser.error(f"there is no option {unknown[0]}")
    return options


def compare(options: argparse.Namespace) -> Comparison:
    if options.database:
        commands = from_database(options.database, options.patterns)
    else:
        commands = [Command(options.command, Path.cwd())]
    with tempfile.TemporaryDirectory(prefix="ferrule-compare-") as scratch, ThreadPoolExecutor(options.jobs) as pool:
        # The tools' own temporary files then go with ours.
        os.environ["TMPDIR"] = scratch
        try:
            return Comparer(options.plugin, default_plugin(), pool, Path(scratch)).compare(commands)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            stop_all()


def main() -> int:
    options = read_arguments(sys.argv[1:])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        comparison = compare(options)
        report = as_json(comparison) if options.json else as_text(comparison, options.all)
    except Failure as failure:
        report, comparison = "", Comparison(failures=[str(failure)])
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    # A reader such as `head` may leave early.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if report:
        print(report, flush=True)
    for cause in comparison.failures:
        print(printable(f"ferrule-compare: error: {cause}"), file=sys.stderr)
    return 1 if comparison.failures else 0
