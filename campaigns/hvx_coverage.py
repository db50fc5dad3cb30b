"""What the HVX campaign has reached: the rewrites that remarks tell of, and the versions that were executed."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from hvx_programs import Kernels, name_of
from tools import print_table

REWRITES = {
    "aligned version": r"aligned accesses if",
    "streams version": r"; streams|loop: streams",
    "distance tests": r"between pointers",
    "streams": r"as a stream",
    "unrolled": r"streams, unrolled",
    "trip test": r"the original for fewer",
    "peeled": r"by peeling",
    "runs": r"realigned \d+ vector \w+$",
    "masked": r"realigned a masked",
    "proved": r"proved a vector",
    "over budget": r"'budget'",
    "no version for size": r"optimised for size",
}
# These are also counted for each shape.
MAIN_REWRITES = list(REWRITES)[:4]
# The pass names a copy of a block after its original. That of a loop's header starts with phis.
COPIED_HEADER = re.compile(r"^([\w.]+\.copy\d*):.*\n(?:  \S+ = phi .*\n)+", re.MULTILINE)
HEADER_NAMES = ("loop", "test", "outer")
# The size of `entered` in hvx_driver.c.
MOST_PROBES = 256


def rewrites_by_function(remarks: Path) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for name, message in re.findall(r"^Function: +(\S+)\nArgs:\n.*String: +(.*)", remarks.read_text(), re.MULTILINE):
        found[name] |= {rewrite for rewrite, pattern in REWRITES.items() if re.search(pattern, message.strip("'"))}
    return found


def add_probes(module: Path) -> list[str]:
    """Has each version of a loop set a byte of `entered`. Returns what kind of version each byte stands for."""
    kinds: list[str] = []

    def probed(function: str) -> str:
        def with_probe(header: re.Match[str]) -> str:
            label = header[1]
            if not label.startswith(HEADER_NAMES) or ".done" in label or len(kinds) == MOST_PROBES:
                return header[0]
            # Only an aligned version is entered on a test of a lane.
            tests = re.findall(rf"br i1 (\S+), label %{re.escape(label)}(?:\.edge\d*|\.preheader)*,", function)
            of_lane = r"(%\S+) = and i32 \S+ 127\n  {} = icmp eq i32 \1, 0\n"
            is_aligned = any(re.search(of_lane.format(re.escape(test)), function) for test in tests)
            kinds.append("aligned" if is_aligned else "streams")
            return f"{header[0]}  store i8 1, ptr getelementptr (i8, ptr @entered, i32 {len(kinds) - 1})\n"

        return COPIED_HEADER.sub(with_probe, function)

    functions = re.split(r"^(?=define )", module.read_text(), flags=re.MULTILINE)
    module.write_text("".join(map(probed, functions)) + f"@entered = external global [{MOST_PROBES} x i8]\n")
    return kinds


class Coverage:
    def __init__(self) -> None:
        self.loops: Counter[str] = Counter()
        self.rewritten: Counter[tuple[str, str]] = Counter()
        self.probed: Counter[str] = Counter()
        self.entered: Counter[str] = Counter()

    def add_loops(self, kernels: Kernels, processor: str, remarks: Path) -> None:
        rewrites = rewrites_by_function(remarks)
        for seed, kernel in kernels.items():
            shapes = ["all", processor, *kernel.shapes()]
            self.loops.update(shapes)
            self.rewritten.update((shape, rewrite) for shape in shapes for rewrite in rewrites[name_of(seed)])

    def add_versions(self, probes: list[str], entered: list[int]) -> None:
        self.probed.update(probes)
        self.entered.update(probes[number] for number in entered)

    def report(self) -> None:
        rows = [
            [shape, count, *(self.rewritten[shape, rewrite] for rewrite in MAIN_REWRITES)]
            for shape, count in sorted(self.loops.items())
        ]
        print_table("Loops of each shape, and what they got", ["shape", "loops", *MAIN_REWRITES], rows)
        print("\n" + ", ".join(f"{rewrite}: {self.rewritten['all', rewrite]}" for rewrite in REWRITES))
        for kind, count in sorted(self.probed.items()):
            print(f"{kind} versions executed: {self.entered[kind]} of the {count} that had probes")
