"""A job says what to put in memory, what to launch, and what must come out. A GPU and the interpreter read the same."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum


class WrongResult(Exception):
    """A kernel's output is not what it must be."""


class Size(Enum):
    SMALL = "small"
    """Seconds of work for the interpreter."""
    FULL = "full"
    """Enough threads to fill a large GPU."""


@dataclass(frozen=True)
class AddressOf:
    """The eight bytes of a buffer's address, which is known only once it is allocated."""

    buffer: str


Data = Sequence[bytes | AddressOf]
Outputs = Mapping[str, bytes]
NULL = bytes(8)


@dataclass(frozen=True)
class Launch:
    kernel: str
    """A regular expression for its name."""
    threads: int
    """In all, which is rounded up to whole blocks."""
    block_size: int
    arguments: Sequence[Data]

    @property
    def blocks(self) -> int:
        return -(-self.threads // self.block_size)


@dataclass(frozen=True)
class Job:
    inputs: Mapping[str, Data]
    outputs: Outputs
    """The buffers that the kernels write, as they are before each run."""
    launches: Sequence[Launch]
    watched_threads: Sequence[int]
    """Those whose results `verify` needs. The interpreter runs no others."""
    verify: Callable[[Outputs], None]
    """Raises WrongResult unless the outputs are those that the host computes."""
    compare: Callable[[Outputs, Outputs], None]
    """Raises WrongResult unless two builds agree, on all threads."""
    constants: Mapping[str, bytes] = field(default_factory=dict)
    """What the host writes to `__constant__` variables."""


def same_bytes(*buffers: str) -> Callable[[Outputs, Outputs], None]:
    def compare(one: Outputs, other: Outputs) -> None:
        for buffer in buffers:
            if one[buffer] != other[buffer]:
                raise WrongResult(f"the buffer {buffer} differs")

    return compare
