"""Runs piglit's OpenCL program tests in PoCL, once with each reader of SPIR-V.

llvm-spirv's verdicts do not depend on Ferrule, so they are kept under target/ for the next run.
"""

import json
from collections import Counter
from pathlib import Path

import pocl_host
from piglit_format import Test, Unsupported, clang_arguments, parse_test, read_sections, test_files
from tools import WORK, ToolFailed, stand_in

ONLY_THEIRS = "pass only with llvm-spirv"


def verdicts(reader: Path, module: bytes, tests: list[Test]) -> list[str]:
    outcomes = pocl_host.execute(reader, pocl_host.Program(module), [test.launch for test in tests])
    pairs = zip(tests, outcomes, strict=True)
    return [got if isinstance(got, str) else "pass" if test.is_met_by(got) else "wrong values" for test, got in pairs]


def verdicts_of_llvm_spirv(path: Path, module: bytes, tests: list[Test]) -> list[str]:
    kept = WORK / "pocl-piglit" / f"{path.parent.name}-{path.name}.json"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(json.dumps(verdicts(pocl_host.llvm_spirv(), module, tests)))
    return list(json.loads(kept.read_text()))


def prepare(path: Path, totals: Counter[str]) -> tuple[bytes, list[Test]]:
    """The module, and the tests that can run. The others are counted."""
    (config, *sections), tests = read_sections(path) or [{}], []
    for section in sections:
        try:
            tests.append(parse_test(section, config))
        except Unsupported as reason:
            totals[f"skip: {reason}"] += 1
    try:
        return pocl_host.to_spirv("-O2", *clang_arguments(path, config), writing=["--spirv-ext=-all"]), tests
    except ToolFailed:
        totals["skip: clang and llvm-spirv cannot compile it"] += len(tests)
        return b"", []


def compare(pattern: str) -> bool:
    totals = Counter[str]()
    for path in test_files(pattern):
        module, tests = prepare(path, totals)
        if not tests:
            continue
        sides = verdicts(stand_in(), module, tests), verdicts_of_llvm_spirv(path, module, tests)
        for test, ours, theirs in zip(tests, *sides, strict=True):
            if ours == "pass":
                totals["pass with both" if theirs == "pass" else "pass only with ferrule-spirv"] += 1
            else:
                totals[ONLY_THEIRS if theirs == "pass" else "fail with both"] += 1
            if ours != "pass" or theirs != "pass":
                print(f"{path.name}: {test.name}: ferrule-spirv: {ours}; llvm-spirv: {theirs}", flush=True)
    print("".join(f"\n{count:6,} {verdict}" for verdict, count in sorted(totals.items())))
    return totals["pass with both"] > 0 and not totals[ONLY_THEIRS]
