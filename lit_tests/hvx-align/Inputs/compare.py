"""Checks that functions do the same after ferrule-hvx-align, and touch no byte that they did not touch before.

The arguments are random, unless `--calls` names a test with lines like this:

    CALL: copy(0 | 5, 4096, 9) runs streams, original

Each combination of the alternatives is one call, and must run just those versions of its loops, in that order. Pointers
count from an aligned address in the middle of memory. Vectors come last, and are left out.
"""

import argparse
import random
import re
import sys
from collections.abc import Iterator
from itertools import groupby, product, zip_longest
from pathlib import Path

from machine import Function, Lanes, Machine, Undefined, functions, shape

BUFFER = 1 << 14
MEMORY = list(random.Random(0).randbytes(4 * BUFFER))
TRIPS = [3, 1, 2, 9, 2, 1, 4, 2]
MOST_TRIES = 400
CALL = re.compile(r"(\w+)\((.*)\) runs (.*)")
VECTOR_ACCESS = re.compile(r"(load|store) <|@llvm\.masked|\.vS32b\.")


def arguments_for(function: Function, case: int, rng: random.Random) -> list[Lanes]:
    """Pointers that are not `noalias` lie near each other. `%trips` is small, and any other scalar counts lanes."""
    arguments: list[Lanes] = []
    for position, parameter in enumerate(function.parameters):
        lanes, bits = shape(parameter)
        if parameter.startswith("ptr"):
            home = (1 + position) * BUFFER if "noalias" in parameter else 0
            lane = rng.choice([0, 1, 2, 4, 64, 124, 127, rng.randrange(128), rng.randrange(128)])
            alignment = re.search(r"align (\d+)", parameter)
            arguments.append([(home + 2048 + rng.choice([0, 128]) + lane) & -int(alignment[1] if alignment else 1)])
        elif parameter.endswith("%trips"):
            arguments.append([TRIPS[case % len(TRIPS)]])
        elif lanes == 1:
            arguments.append([rng.choice([0, 1, 32, rng.randrange(32), rng.randrange(128), rng.randrange(256)])])
        else:
            arguments.append([rng.getrandbits(bits) for _ in range(lanes)])
    return arguments


def listed_argument(parameter: str, text: str | None, rng: random.Random) -> Lanes:
    lanes, bits = shape(parameter)
    if text is None:
        assert lanes > 1, f"{parameter} needs a value"
        return [rng.getrandbits(bits) for _ in range(lanes)]
    home = len(MEMORY) // 2 if parameter.startswith("ptr") else 0
    return [None if text == "poison" else (home + int(text, 0)) % (1 << bits)]


def versions_run(trail: list[str], before: Function, after: Function) -> str:
    """Versions are made of copied blocks. Only streams have masks, at their ends."""
    versions = []
    for is_copy, labels in groupby(trail, lambda label: ".copy" in label):
        blocks = {label for label in labels if is_copy or label in before.blocks}
        text = "".join(inst.text for label in blocks for inst in after.blocks[label])
        if not VECTOR_ACCESS.search(text):
            continue
        if not is_copy:
            versions.append("original")
        elif "ferrule.nonempty" in text:
            versions.append("streams")
        else:
            versions.append("aligned" if "align 128" in text else "an unchanged copy")
    return ", ".join(version for version, _ in groupby(versions))


def difference(source: Machine, result: Machine, after: Function, arguments: list[Lanes]) -> str | None:
    """The source has run already."""
    try:
        result.run(after, arguments)
    except Undefined as error:
        return str(error)
    wrong = [place for place in source.touched["writes"] if source.memory[place] not in (None, result.memory[place])]
    return f"byte {min(wrong)} is wrong" if wrong else None


def random_call(before: Function, after: Function, case: int, rng: random.Random) -> str | None:
    for _ in range(MOST_TRIES):
        arguments, source = arguments_for(before, case, rng), Machine(MEMORY)
        try:
            source.run(before, arguments)
            break
        except Undefined:
            continue
    else:
        return "the source is undefined for all the arguments tried"
    fault = difference(source, Machine(MEMORY, source), after, arguments)
    return fault and f"{fault}, for {arguments}"


def listed_call(before: Function, after: Function, texts: tuple[str, ...], expected: str) -> str | None:
    rng = random.Random(0)
    arguments = [listed_argument(parameter, text, rng) for parameter, text in zip_longest(before.parameters, texts)]
    source = Machine(MEMORY)
    source.run(before, arguments)
    result = Machine(MEMORY, source)
    if fault := difference(source, result, after, arguments):
        return fault
    found = versions_run(result.trail, before, after)
    return None if found == expected else f"it runs {found}, and not {expected}"


def random_faults(before: dict[str, Function], after: dict[str, Function], cases: int) -> Iterator[str]:
    for name, function in before.items():
        rng = random.Random(name)
        for case in range(cases):
            if fault := random_call(function, after[name], case, rng):
                yield f"{name}: {fault}"


def listed_faults(before: dict[str, Function], after: dict[str, Function], test: str) -> Iterator[str]:
    calls = [CALL.fullmatch(line) for line in re.findall(r"CALL: (.*)", test)]
    assert {call and call[1] for call in calls} == before.keys(), "each function needs a call, and each call a function"
    for name, arguments, expected in (call.groups() for call in calls if call):
        for texts in product(*(argument.split(" | ") for argument in arguments.split(", "))):
            if fault := listed_call(before[name], after[name], texts, expected):
                yield f"{name}({', '.join(texts)}): {fault}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--cases", type=int, default=8, help="random runs of each function")
    parser.add_argument("--calls", type=Path, help="the test that lists the calls")
    options = parser.parse_args()
    before, after = functions(options.before.read_text()), functions(options.after.read_text())
    assert before and before.keys() == after.keys()
    if options.calls:
        faults = listed_faults(before, after, options.calls.read_text())
    else:
        faults = random_faults(before, after, options.cases)
    sys.exit(next(faults, None))


if __name__ == "__main__":
    main()
