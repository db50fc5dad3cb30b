"""Checks that functions do the same after ferrule-hvx-align, and touch no byte that they did not touch before."""

import argparse
import random
import re
import sys
from pathlib import Path

from machine import Function, Lanes, Machine, Undefined, functions, shape

BUFFER = 1 << 14
MEMORY = list(random.Random(0).randbytes(4 * BUFFER))
TRIPS = [3, 1, 2, 9, 2, 1, 4, 2]
MOST_TRIES = 400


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


def difference(before: Function, after: Function, case: int, rng: random.Random) -> str | None:
    for _ in range(MOST_TRIES):
        arguments, source = arguments_for(before, case, rng), Machine(MEMORY)
        try:
            source.run(before, arguments)
            break
        except Undefined:
            continue
    else:
        return "the source is undefined for all the arguments tried"
    result = Machine(MEMORY, source)
    try:
        result.run(after, arguments)
    except Undefined as error:
        return f"{error}, for {arguments}"
    wrong = [place for place in source.touched["writes"] if source.memory[place] not in (None, result.memory[place])]
    return f"byte {min(wrong)} is wrong, for {arguments}" if wrong else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--cases", type=int, default=8, help="runs of each function")
    options = parser.parse_args()
    before, after = functions(options.before.read_text()), functions(options.after.read_text())
    assert before and before.keys() == after.keys()
    for name, function in before.items():
        rng = random.Random(name)
        for case in range(options.cases):
            if fault := difference(function, after[name], case, rng):
                sys.exit(f"{name}: {fault}")


if __name__ == "__main__":
    main()
