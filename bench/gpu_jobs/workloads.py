"""The rows of the table of run times."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from . import hashcat, synthetic, warp
from .job import Job, Size


class Origin(Enum):
    HASHCAT = "hashcat"
    WARP = "Warp"
    SYNTHETIC = "synthetic"


@dataclass(frozen=True)
class Workload:
    origin: Origin
    job: Callable[[Size], Job]


# The name of a real one is also that of its file or example.
WORKLOADS = {
    "m00000_a0": Workload(Origin.HASHCAT, hashcat.md5_with_rules),
    "m00100_a3": Workload(Origin.HASHCAT, hashcat.sha1_with_prefixes),
    "m00500": Workload(Origin.HASHCAT, hashcat.md5crypt),
    "m01800": Workload(Origin.HASHCAT, hashcat.sha512crypt),
    "mesh": Workload(Origin.WARP, warp.particles),
    "raycast": Workload(Origin.WARP, warp.raycast),
    "arguments": Workload(Origin.SYNTHETIC, synthetic.arguments),
    "in_memory": Workload(Origin.SYNTHETIC, synthetic.in_memory),
}


def workload_name(name: str) -> str:
    """For argparse, whose `choices` reject an empty list."""
    if name not in WORKLOADS:
        raise argparse.ArgumentTypeError(f"no workload named {name}; choose from {', '.join(WORKLOADS)}")
    return name
