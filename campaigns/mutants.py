"""Runs the unit tests and the lit suite on the mutants of passes/, analysis/ and domain/, and lists the survivors.

A mutant meets only the tests that reach its function, the quickest first, until one fails.
"""

import argparse
import importlib
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mutant_build import WORK, Mutant, build, listed
from tools import BIN, ROOT, run

FILES = ["src/passes/**", "src/analysis/**", "src/domain/**"]
CAUGHT = WORK / "caught.txt"
# They test the reader, the packages or the choice of tests, and reach no pass that others do not.
UNRELATED = ("spirv/", "hosts/cmake", "hosts/rustc", "hosts/narrowing")
# These are not worth surveying where a mutant gets less time than they take.
CAMPAIGNS = {
    "hvx-align/executes.test",
    "sccp/csmith.test",
    "infer-as/random.test",
    "infer-as/operations.test",
    "sccp/linked.test",
}
CAMPAIGN_SECONDS = 20
MOST_MEMORY = 4 << 30


@dataclass
class Test:
    name: str
    # A test of lit's, or the command for a unit test.
    subject: Any
    seconds: float = 0
    functions: frozenset[int] = frozenset()

    def passes(self, variables: dict[str, str]) -> bool:
        if isinstance(self.subject, list):
            return subprocess.run(self.subject, env=os.environ | variables, capture_output=True).returncode == 0
        with tempfile.TemporaryDirectory() as scratch:
            self.subject.suite.exec_root = scratch
            self.subject.config.environment.update(variables)
            result = self.subject.config.test_format.execute(self.subject, lit_settings)
        return not result.code.isFailure


# Workers inherit these.
lit_settings: Any = None
trials: list[tuple[Mutant, list[Test]]] = []


def lit_tests(plugin: Path) -> list[Test]:
    """Starting lit takes longer than most tests do, so it runs in this process."""
    global lit_settings
    sys.path.append(str(BIN.parent / "utils/lit"))
    importlib.import_module("lit.formats")
    switches = dict.fromkeys(["useValgrind", "valgrindLeakCheck", "noExecute", "debug", "isWindows"], False)
    lit_settings = importlib.import_module("lit.LitConfig").LitConfig(
        "lit", [], "error", valgrindArgs=[], order="lexical", params={"plugin": str(plugin)}, **switches
    )
    found = importlib.import_module("lit.discovery").find_tests_for_inputs(lit_settings, [str(ROOT / "lit_tests")])
    tests = [Test("/".join(test.path_in_suite), test) for test in found]
    return [test for test in tests if not test.name.startswith(UNRELATED)]


def unit_tests(program: Path) -> list[Test]:
    names = [line.removesuffix(": test") for line in run(program, "--list").text.splitlines() if ": test" in line]
    return [Test(name, [program, "--exact", name]) for name in names]


def survey(test: Test, most_seconds: float) -> bool:
    """Runs it with no mutant, for its time and the functions that it reaches. Says whether it is quick enough."""
    if test.name in CAMPAIGNS and most_seconds < CAMPAIGN_SECONDS:
        return False
    with tempfile.NamedTemporaryFile("r") as reached:
        start = time.monotonic()
        if not test.passes({"FERRULE_REACHED": reached.name}):
            sys.exit(f"{test.name} fails with no mutant")
        test.seconds, test.functions = time.monotonic() - start, frozenset(map(int, reached))
    return test.seconds <= most_seconds


def tests_for(mutant: Mutant, tests: list[Test], seconds: float) -> list[Test]:
    """Those named after a part of the mutant's path come first."""
    parts = {part.removesuffix(".rs").replace("_", "-") for part in mutant.function.file.split("/")}
    parts |= {"sccp"} if "values" in parts else set()
    reaching = [test for test in tests if mutant.function.number in test.functions]
    reaching.sort(key=lambda test: test.seconds * (1 if any(part in test.name for part in parts) else 8))
    chosen = []
    for test in reaching:
        if test.seconds <= seconds:
            chosen.append(test)
            seconds -= test.seconds
    return chosen


def is_caught(trial: int) -> tuple[int, bool]:
    mutant, tests = trials[trial]
    # A mutant, or the code that it compiles, may never end.
    seconds = 3 + int(2 * max((test.seconds for test in tests), default=0))
    for kind, limit in [(resource.RLIMIT_CPU, seconds), (resource.RLIMIT_DATA, MOST_MEMORY), (resource.RLIMIT_CORE, 0)]:
        resource.setrlimit(kind, (limit, limit))
    variables = {"FERRULE_MUTANT": str(mutant.number), "LLVM_DISABLE_SYMBOLIZATION": "1"}
    return trial, not all(test.passes(variables) for test in tests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=FILES, help="patterns of source files")
    parser.add_argument("--again", action="store_true", help="skip the mutants that earlier runs caught")
    parser.add_argument("--seconds", type=float, default=10, help="the most testing that one mutant gets")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    caught = set(CAUGHT.read_text().splitlines()) if options.again else set()
    wanted = [mutant for mutant in listed(options.files) if mutant.key not in caught]
    mutants, plugin, unit_program = build(wanted)
    tests = lit_tests(plugin) + unit_tests(unit_program)
    tests = [test for test in tests if survey(test, options.seconds)]
    trials.extend((mutant, tests_for(mutant, tests, options.seconds)) for mutant in mutants)

    survivors = 0
    with multiprocessing.get_context("fork").Pool(options.jobs, maxtasksperchild=1) as pool, CAUGHT.open("a") as record:
        for trial, was_caught in pool.imap(is_caught, range(len(trials))):
            mutant, its_tests = trials[trial]
            if was_caught:
                print(mutant.key, file=record, flush=True)
            else:
                survivors += 1
                print(mutant.name + ("" if its_tests else " (no test reaches it)"), flush=True)
    print(f"{len(wanted)} mutants, {len(wanted) - len(mutants)} do not compile, {survivors} survive")


if __name__ == "__main__":
    main()
