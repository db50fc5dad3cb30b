"""The hashes that one of hashcat's kernels looks for, and what it must report of them."""

import random
import struct
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .job import Data, Outputs, WrongResult

# The kernels are compiled to compare four words, which are the first four of the digest.
Digest = tuple[int, ...]
BITMAP_MASK, BITMAP_SHIFTS = 0xFFFF, (5, 13)
BITMAPS = [f"bitmap {shift} {word}" for shift in BITMAP_SHIFTS for word in range(4)]
# A `plain_t`: the thread, the variant, the salt, the digest's index for that salt and among all, and two spare words.
REPORT = struct.Struct("<QI4x4xI8x")


class Candidate(NamedTuple):
    thread: int
    variant: int
    """The rule or the prefix with which that thread changes its word."""


def bitmap(digests: Iterable[Digest], shift: int, word: int) -> bytes:
    """A filter that a kernel asks before it searches the digests."""
    entries = [0] * (BITMAP_MASK + 1)
    for digest in digests:
        entries[digest[word] >> shift & BITMAP_MASK] |= 1 << digest[word] % 32
    return struct.pack(f"<{len(entries)}I", *entries)


class Targets:
    """The digests of some candidates, which must be found. Each has a decoy one bit away, which must not."""

    def __init__(self, digest_of: Callable[[Candidate], Digest], planted: Iterable[Candidate], rng: random.Random):
        self.digest_of = digest_of
        self.known = {digest_of(candidate): candidate for candidate in planted}
        decoys = [self.decoy(digest, rng) for digest in self.known]
        # The kernels' binary search takes the last word to be the most significant.
        self.digests = sorted([*self.known, *decoys], key=lambda digest: digest[::-1])

    @staticmethod
    def decoy(digest: Digest, rng: random.Random) -> Digest:
        words = list(digest)
        words[rng.randrange(4)] ^= 1 << rng.randrange(32)
        return tuple(words)

    def inputs(self) -> dict[str, Data]:
        bitmaps = ([bitmap(self.digests, shift, word)] for shift in BITMAP_SHIFTS for word in range(4))
        digests = [struct.pack("<4I", *digest) for digest in self.digests]
        return {"digests": digests, **dict(zip(BITMAPS, bitmaps, strict=True))}

    def outputs(self) -> dict[str, bytes]:
        count = len(self.digests)
        return {"reports": bytes(REPORT.size * count), "report count": bytes(4), "times found": bytes(4 * count)}

    def verify(self, outputs: Outputs) -> None:
        count = int.from_bytes(outputs["report count"], "little")
        found = set()
        for thread, variant, index in REPORT.iter_unpack(outputs["reports"][: count * REPORT.size]):
            # Two candidates can be the same word, and then either may be reported.
            try:
                is_right = self.digest_of(Candidate(thread, variant)) == self.digests[index]
            except IndexError:
                is_right = False
            if not is_right:
                raise WrongResult(f"thread {thread}, variant {variant} is reported for a hash that is not its own")
            found.add(self.digests[index])
        if missed := [candidate for digest, candidate in self.known.items() if digest not in found]:
            first = f"thread {missed[0].thread}, variant {missed[0].variant}"
            raise WrongResult(f"{len(missed)} of {len(self.known)} known hashes are not found, such as that of {first}")
        if count != len(self.known):
            raise WrongResult(f"{count} hashes are reported, not {len(self.known)}")
