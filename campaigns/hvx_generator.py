"""Draws a random HVX loop. Each oddity is rare, so that most loops have few, and can still be rewritten."""

import random
from dataclasses import replace

from hvx_loops import (
    BLOCK,
    BUFFERS,
    Access,
    Buffer,
    Condition,
    Counter,
    Counts,
    EarlyExit,
    Entry,
    Flaw,
    Kernel,
    Mask,
    Operation,
    OwnTest,
    Rows,
    Walk,
)

D, A, B, E = range(len(BUFFERS))
# Longer iterations take long to compile, and show nothing new.
MOST_REGISTERS = 24
PREDICATES = {
    Counts.UP: ["ne", "ne", "ult", "slt", "ule", "sle"],
    Counts.DOWN: ["ne", "ne", "ugt", "sgt", "uge", "sge"],
}


def generate(seed: int) -> Kernel:
    return Generator(random.Random(seed)).kernel()


class Generator:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.has_masks, self.has_taps, self.has_conditions = self.chance(0.12), self.chance(0.35), self.chance(0.1)
        self.has_helpers = not self.has_masks and self.chance(0.15)
        self.is_nest = self.chance(0.25)
        if self.chance(0.15):
            narrow, wide = rng.choice([(1, 2), (1, 2), (2, 4), (1, 4)])
            written, read = rng.choice([(narrow, wide), (wide, narrow)])
            self.elements = [written, read, read, written]
            self.lanes = BLOCK // rng.choice([narrow, wide])
        else:
            self.elements = [rng.choice([1, 1, 2, 4])] * len(BUFFERS)
            sizes = [128] if self.has_helpers else [128] * 14 + [256] * 3
            if not self.has_helpers and self.chance(0.4 if self.has_masks else 0.12):
                sizes = [64, 64, 96, 40, 192, 384]
            self.lanes = rng.choice(sizes) // self.elements[D]
        # LLVM gets masked accesses of 32 bytes wrong. They are not HVX accesses, and the pass leaves them.
        self.has_masks &= self.lanes * min(self.elements) > BLOCK // 4
        written_size = self.lanes * self.elements[D]
        self.helper_size = rng.choice([128, 128, 32, 64, 64, 96, 40, 4]) if written_size == BLOCK else written_size
        self.has_helpers &= written_size <= BLOCK

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def kernel(self) -> Kernel:
        rng, statement = self.rng, self.statement()
        registers = sum(-(-self.lanes * self.elements[access.buffer] // BLOCK) for access in statement)
        copies = max(1, min(rng.choice([1, 1, 1, 1, 2, 2, 3, 4]), MOST_REGISTERS // registers))
        order = rng.sample(range(copies), copies) if self.chance(0.1) else list(range(copies))
        unrolled = [(copy, access) for copy in order for access in statement]
        if self.chance(0.3):
            # As people unroll: all the loads come first.
            unrolled.sort(key=lambda it: it[1].operation != Operation.LOAD)
        if self.chance(0.1):
            unrolled[-1] = (unrolled[-1][0], replace(unrolled[-1][1], factor=5))
        buffers, used = self.buffers(), sorted({access.buffer for access in statement})
        outside = 0.4 if self.is_nest else 0.1
        has_stores = any(access.operation in (Operation.STORE, Operation.HELPER_STORE) for access in statement)
        early_exit = EarlyExit(rng.choice([Condition.BY_TRIP, Condition.BY_DATA]), rng.randrange(len(unrolled) + 1))
        return Kernel(
            lanes=self.lanes,
            buffers=buffers,
            statement=statement,
            unrolled=unrolled,
            copies=copies,
            has_remainder_loop=copies > 1 and self.chance(0.6),
            counter=self.counter(buffers, used),
            entry=rng.choices(list(Entry), [90, 8, 2])[0],
            early_exit=early_exit if self.chance(0.08) else None,
            own_test=self.own_test(used) if len(used) > 1 and self.chance(0.12) else None,
            is_nest=self.is_nest,
            # A total that entered the loop would make a phi of a constant, on which LLVM's hexagon-vlcr crashes.
            before=[self.load(rng.choice([A, B])), self.store(rng.choice([D, E]))] if self.chance(outside) else [],
            after=[self.load(rng.choice(used)), self.store(rng.choice([D, D, E]))] if self.chance(outside) else [],
            reports_sum=not has_stores or self.chance(0.12),
            reports_pointers=self.chance(0.2),
            is_inbounds=self.chance(0.7),
        )

    def statement(self) -> list[Access]:
        rng = self.rng
        sources = rng.choice([[A], [A], [A, B], [A, B], [A, B], [D, A], [D]])
        count = rng.choice([1, 2, 2, 3, 3, 6]) if self.has_taps else len(sources)
        statement = [self.load(sources[n % len(sources)]) for n in range(0 if self.chance(0.04) else count)]
        if not statement or self.chance(0.93):
            statement.append(self.store(D))
        if self.chance(0.12):
            statement[-1] = replace(statement[-1], keeps_total=True)
            statement.append(self.store(E))
        elif self.chance(0.08):
            statement += [self.load(rng.choice(sources)), self.store(rng.choice([D, B]))]
        for _ in range(rng.choice([1, 1, 2]) if self.chance(0.14) else 0):
            operation, buffer = rng.choice([Operation.SCALAR_LOAD, Operation.SCALAR_STORE]), rng.choice([D, A, B, B, E])
            scalar = Access(operation, buffer, self.distance(buffer), rng.randrange(1, 4))
            statement.insert(rng.randrange(len(statement) + 1), scalar)
        if self.has_conditions:
            at = rng.randrange(len(statement))
            statement[at] = replace(statement[at], condition=rng.choice(list(Condition)))
        return statement

    def distance(self, buffer: int) -> int:
        rng, element = self.rng, self.elements[buffer]
        return rng.choice([0, rng.randrange(9), rng.randrange(9), rng.randrange(-140, 300), BLOCK]) & -element

    def masked(self, access: Access) -> Access:
        if not self.has_masks or self.chance(0.4):
            return access
        rng, pairs = self.rng, self.lanes // 2
        low, high = sorted(rng.randrange(pairs + 1) for _ in range(2))
        bits = rng.choice([(1 << high) - (1 << low), (1 << high) - 1, rng.getrandbits(pairs)])
        return replace(access, mask=rng.choice([Mask.CONSTANT, Mask.PREFIX, Mask.BETWEEN]), bits=bits)

    def load(self, buffer: int) -> Access:
        offset = self.distance(buffer) if self.has_taps else 0
        return self.masked(Access(Operation.LOAD, buffer, offset, self.rng.choice([1, 1, 1, 2, 3])))

    def store(self, buffer: int) -> Access:
        offset = self.distance(buffer) if self.has_taps and self.chance(0.3) else 0
        store = Access(Operation.STORE, buffer, offset, self.rng.choice([1, 2, 3]))
        if self.has_helpers and buffer in (D, E):
            flaw = self.rng.choice(list(Flaw)) if self.chance(0.3) else Flaw.NONE
            return replace(store, operation=Operation.HELPER_STORE, size=self.helper_size, flaw=flaw)
        return self.masked(store)

    def buffers(self) -> list[Buffer]:
        rng = self.rng
        walks = [Walk.INDEX] * 4 + [Walk.POINTER] * 5 + [Walk.INTEGER]
        usual_walk, usual_rows = rng.choice(walks), rng.choice([Rows.PITCH, *Rows])
        direction = -1 if self.chance(0.17) else 1
        spare_lanes = rng.choice([-4, 8, self.lanes, -self.lanes // 2]) if self.chance(0.1) else 0
        strides_differ, at_run_time, walks_differ = self.chance(0.18), self.chance(0.1), self.chance(0.2)
        noalias_share, aligned_share = rng.choice([0] * 8 + [0.5, 1]), rng.choice([0] * 7 + [0.4])

        def buffer(k: int) -> Buffer:
            element = self.elements[k]
            size = self.helper_size if self.has_helpers and k in (D, E) else self.lanes * element
            stride = direction * (size + spare_lanes * element)
            if strides_differ and self.chance(0.5):
                stride = rng.choice([-stride, -stride, 0, 2 * stride, element, BLOCK])
            rows = usual_rows if self.chance(0.7) else rng.choice(list(Rows))
            return Buffer(
                element=element,
                stride=stride,
                has_run_time_stride=at_run_time and self.chance(0.6),
                walk=rng.choice([*walks, Walk.TABLE]) if walks_differ else usual_walk,
                rows=rows if self.is_nest else Rows.SAME,
                constant_pitch=rng.choice([1024, 4096, -2048, 1000, 132]),
                is_noalias=self.chance(noalias_share),
                is_aligned=self.chance(aligned_share),
            )

        return [buffer(k) for k in range(len(BUFFERS))]

    def counter(self, buffers: list[Buffer], used: list[int]) -> Counter:
        rng, compared = self.rng, self.rng.choice(used)
        buffer = buffers[compared]
        can_compare = buffer.walk in (Walk.POINTER, Walk.INTEGER) and buffer.stride and not buffer.has_run_time_stride
        if can_compare and self.chance(0.3):
            counts = Counts.BY_POINTER
            predicate = rng.choice(["ne", "ult", "ule"] if buffer.stride > 0 else ["ne", "ugt", "uge"])
        else:
            counts = rng.choice([Counts.UP, Counts.DOWN])
            predicate = rng.choice(PREDICATES[counts])
        return Counter(
            counts=counts,
            predicate=predicate,
            bits=64 if counts != Counts.BY_POINTER and self.chance(0.1) else 32,
            unit=rng.choice([1, 1, self.lanes, self.lanes * self.elements[D]]),
            constant_trips=rng.choice([1, 2, 3, 5, 8, 9, 16, 17, 31, 32, 43]) if self.chance(0.1) else None,
            is_tested_first=self.chance(0.1),
            buffer=compared,
        )

    def own_test(self, used: list[int]) -> OwnTest:
        """Some are too weak to show what the pass needs."""
        rng, is_of_alignment = self.rng, self.chance(0.4)
        first, second = used[:2] if self.chance(0.7) else rng.sample(used, 2)
        number = rng.choice([128, 128, 64, 256] if is_of_alignment else [1, 127, 128, 256, 384, 512, 1024, 4096])
        return OwnTest(is_of_alignment, (first, second), number, self.chance(0.15), self.chance(0.4))
