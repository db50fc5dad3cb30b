"""What a random HVX loop is made of. hvx_generator.py draws one, and hvx_control.py writes it as IR.

Loads add to a running total, and a store writes that and clears it. The driver's hvx_model.h mirrors the IntEnums.
"""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

BLOCK = 128
# The first and the last are the usual outputs.
BUFFERS = ["d", "a", "b", "e"]


class Operation(IntEnum):
    LOAD = 0
    STORE = 1
    SCALAR_LOAD = 2
    SCALAR_STORE = 3
    # Two conditional stores of a rotated register, with which HVX programs store part of one.
    HELPER_STORE = 4


class Mask(IntEnum):
    ALL = 0
    CONSTANT = 1
    PREFIX = 2
    BETWEEN = 3


class Flaw(IntEnum):
    """What is one too great in a helper store that only looks like a partial store."""

    NONE = 0
    ROTATION = 1
    START = 2
    UPPER_END = 3
    THRESHOLD = 4


class Condition(Enum):
    INVARIANT = auto()
    BY_TRIP = auto()
    BY_DATA = auto()


@dataclass(frozen=True)
class Access:
    operation: Operation
    buffer: int
    offset: int
    factor: int
    mask: Mask = Mask.ALL
    # Of a constant mask. Bit i stands for lanes 2i and 2i + 1.
    bits: int = 0
    keeps_total: bool = False
    # Of a helper store.
    size: int = 0
    flaw: Flaw = Flaw.NONE
    condition: Condition | None = None


class Walk(Enum):
    """How an address gets from one iteration to the next."""

    INDEX = auto()
    POINTER = auto()
    INTEGER = auto()
    TABLE = auto()


class Rows(Enum):
    """Where each row of a nest starts."""

    PITCH = auto()
    CONSTANT_PITCH = auto()
    AFTER_THE_LAST = auto()
    SAME = auto()
    TABLE = auto()


@dataclass(frozen=True)
class Buffer:
    element: int
    # For one copy of the statement. Where it is known only at run time, this is the value that the driver favours.
    stride: int
    has_run_time_stride: bool
    walk: Walk
    rows: Rows
    constant_pitch: int
    is_noalias: bool
    is_aligned: bool


class Counts(Enum):
    UP = auto()
    DOWN = auto()
    BY_POINTER = auto()


@dataclass(frozen=True)
class Counter:
    counts: Counts
    # The loop goes on while this holds.
    predicate: str
    bits: int
    # What one copy of the statement counts for.
    unit: int
    constant_trips: int | None
    is_tested_first: bool
    # The buffer whose pointer is compared, if one is.
    buffer: int


class Entry(Enum):
    PLAIN = auto()
    TWO_EDGES = auto()
    ALSO_IN_THE_MIDDLE = auto()


@dataclass(frozen=True)
class OwnTest:
    """The program tests that two pointers are multiples of `number`, or that they are so far apart."""

    is_of_alignment: bool
    buffers: tuple[int, int]
    number: int
    is_inverted: bool
    # If not, the function returns where the test fails.
    has_other_loop: bool


@dataclass(frozen=True)
class EarlyExit:
    condition: Condition
    # How many of the iteration's accesses come before it.
    position: int


@dataclass(frozen=True)
class Kernel:
    lanes: int
    buffers: list[Buffer]
    statement: list[Access]
    # The main loop's iteration, as each access and which copy of the statement it is in.
    unrolled: list[tuple[int, Access]]
    copies: int
    has_remainder_loop: bool
    counter: Counter
    entry: Entry
    early_exit: EarlyExit | None
    own_test: OwnTest | None
    is_nest: bool
    # These are in the outer loop, if there is one.
    before: list[Access]
    after: list[Access]
    reports_sum: bool
    reports_pointers: bool
    is_inbounds: bool

    @property
    def element(self) -> int:
        """The size of a lane of the total."""
        return max(buffer.element for buffer in self.buffers)

    @property
    def accesses(self) -> list[Access]:
        """Each once."""
        unrolled = [access for _, access in self.unrolled]
        return list(dict.fromkeys([*self.before, *self.statement, *unrolled, *self.after]))

    @property
    def used(self) -> list[int]:
        return sorted({access.buffer for access in self.accesses})

    def shapes(self) -> list[str]:
        """The names under which the campaign counts it."""
        walked = [self.buffers[k] for k in {access.buffer for access in self.statement}]
        operations, counter = {access.operation for access in self.statement}, self.counter
        has_flaw = any(access.flaw for access in self.statement)
        facts = {
            "noalias": any(it.is_noalias for it in walked),
            "masks": any(access.mask for access in self.statement),
            "odd sizes": any(it.element * self.lanes % BLOCK for it in walked),
            "stepping pointers": any(it.walk == Walk.POINTER for it in walked),
            "inttoptr": any(it.walk == Walk.INTEGER for it in walked),
            "counting down": counter.counts == Counts.DOWN,
            "pointer exit": counter.counts == Counts.BY_POINTER,
            "i64 counter": counter.bits == 64,
            "constant trips": counter.constant_trips is not None,
            "test at the top": counter.is_tested_first,
            "remainder loop": self.has_remainder_loop,
            "all falling": all(it.stride < 0 for it in walked),
            "different strides": len({it.stride for it in walked}) > 1,
            "run-time stride": any(it.has_run_time_stride for it in walked),
            "table": any(it.walk == Walk.TABLE or it.rows == Rows.TABLE for it in walked),
            "conditional": any(access.condition for access in self.statement),
            "early exit": self.early_exit is not None,
            "nest": self.is_nest,
            "two outputs": any(access.buffer == len(BUFFERS) - 1 for access in self.statement),
            "scalar accesses": bool(operations & {Operation.SCALAR_LOAD, Operation.SCALAR_STORE}),
            "values used after": self.reports_sum or self.reports_pointers,
            "several entries": self.entry != Entry.PLAIN,
            "own test": self.own_test is not None,
            "helper store": Operation.HELPER_STORE in operations and not has_flaw,
            "flawed helper": has_flaw,
        }
        return [name for name, holds in facts.items() if holds]
