"""Gives the checks of hashcat's and Warp's results right and wrong outputs, and prints what they say."""

import random
import struct
from collections.abc import Callable

from gpu_jobs import warp
from gpu_jobs.geometry import Vector
from gpu_jobs.hashcat_targets import REPORT, Candidate, Targets
from gpu_jobs.job import Outputs, WrongResult
from gpu_jobs.warp_layout import vectors


def show(case: str, check: Callable[..., None], *arguments: object) -> None:
    try:
        check(*arguments)
        print(f"{case}: passes")
    except WrongResult as error:
        print(f"{case}: {error}")


def hashes() -> None:
    planted = [Candidate(0, 1), Candidate(2, 3)]
    targets = Targets(lambda candidate: (*candidate, 7, 7), planted, random.Random(0))
    first, second = ((*candidate, targets.digests.index(digest)) for digest, candidate in targets.known.items())
    decoy = next(index for index, digest in enumerate(targets.digests) if digest not in targets.known)

    def reported(*reports: tuple[int, ...]) -> Outputs:
        data = b"".join(REPORT.pack(*report) for report in reports)
        return {"reports": data, "report count": struct.pack("<I", len(reports))}

    show("both hashes", targets.verify, reported(second, first))
    show("one hash", targets.verify, reported(first))
    show("a decoy", targets.verify, reported(first, second, (0, 1, decoy)))
    show("no such digest", targets.verify, reported((0, 1, 99)))
    show("one twice", targets.verify, reported(first, second, first))


def numbers() -> None:
    def pixels(red: float) -> Outputs:
        return {"pixels": vectors([Vector(red, 0, 0)])}

    wanted, tolerances = {0: {"pixels": Vector(1, 0, 0)}}, {"pixels": 0.01}
    for case, red in ("near", 1.001), ("far", 1.1), ("NaN", float("nan")):
        show(f"{case}, to the host", warp.verify, wanted, tolerances, pixels(red))
        show(f"{case}, to a build", warp.compare, tolerances, pixels(1), pixels(red))


hashes()
numbers()
