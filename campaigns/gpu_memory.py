"""A GPU's memory on the host: an arena for each address space, and each target's own casts and null values."""

from collections.abc import Callable

FLAT, GLOBAL, SHARED, CONSTANT, STACK = 0, 1, 3, 4, 5
WINDOW = 1 << 32
UNINITIALISED = 0xCD
# Global addresses are flat ones already. The others are offsets into a window.
BASES = {GLOBAL: 1 * WINDOW, CONSTANT: 2 * WINDOW, SHARED: 7 * WINDOW, STACK: 9 * WINDOW}
SPACE_OF_WINDOW = {base // WINDOW: space for space, base in BASES.items()}


class Trap(Exception):
    """The program did what a GPU would not do as meant."""


def aligned(offset: int, alignment: int) -> int:
    return offset + -offset % max(alignment, 1)


class Memory:
    def __init__(self, is_amdgpu: bool, widths: dict[int, int]) -> None:
        self.is_amdgpu, self.widths = is_amdgpu, widths
        self.windowed = (SHARED, STACK) if is_amdgpu else (SHARED, STACK, CONSTANT)
        self.arenas = {space: bytearray() for space in BASES}
        # Each thread has a stack of its own, behind the same addresses.
        self.stacks: dict[int, bytearray] = {}
        self.thread = 0
        # By thread and offset: the size of each stack object, and the bytes of those whose life has ended.
        self.object_sizes: dict[tuple[int, int], int] = {}
        self.dead: set[tuple[int, int]] = set()
        # The arena, offset and size of this launch's writes, and of its reads of what is said never to change.
        self.writes: set[tuple[int, int, int]] = set()
        self.invariant_reads: set[tuple[int, int, int]] = set()

    def start_launch(self) -> None:
        """Only global and constant memory outlast a launch."""
        for record in self.arenas[SHARED], self.arenas[STACK], self.stacks, self.writes, self.invariant_reads:
            record.clear()
        self.object_sizes.clear()
        self.dead.clear()

    def note_stack_object(self, address: int, space: int, size: int) -> None:
        self.object_sizes[self.thread, self.locate(address, space, size, 1)[1]] = size

    def object_at(self, address: int, space: int) -> range:
        """The offsets of the stack object that starts there. A lifetime marker may also name poison."""
        start = address % WINDOW
        is_on_stack = (space or self.space_of(address)) == STACK
        return range(start, start + self.object_sizes.get((self.thread, start), 0) * is_on_stack)

    def start_life(self, address: int, space: int) -> None:
        for offset in self.object_at(address, space):
            self.dead.discard((self.thread, offset))
            self.arenas[STACK][offset] = UNINITIALISED

    def end_life(self, address: int, space: int) -> None:
        self.dead.update((self.thread, offset) for offset in self.object_at(address, space))

    def note_invariant_read(self, address: int, space: int, size: int) -> None:
        self.invariant_reads.add((*self.locate(address, space, size, 1), size))

    def check_invariant_reads(self) -> None:
        """The read-only path is not coherent, so a write is wrong whether it comes before the read or after."""
        fixed = {(home, start + i) for home, start, size in self.invariant_reads for i in range(size)}
        if fixed and any((home, start + i) in fixed for home, start, size in self.writes for i in range(size)):
            raise Trap("invariant load of memory that the launch writes")

    def check_not_excluded(self, address: int, space: int, is_excluded: Callable[[int], bool]) -> None:
        home = space or self.space_of(address)
        if home and all(is_excluded(name) for name in BASES if self.is_one_memory(name, home)):
            raise Trap(f"access to space {home}, which !noalias.addrspace excludes")

    def switch_to(self, thread: int) -> None:
        self.thread = thread
        self.arenas[STACK] = self.stacks.setdefault(thread, bytearray())

    def allocate(self, space: int, size: int, alignment: int) -> int:
        """Returns an address in that space. In a window, the first is zero."""
        arena = self.arenas[space]
        start = aligned(len(arena), alignment)
        arena.extend(bytes([UNINITIALISED]) * (start + size - len(arena)))
        return start if space in self.windowed else BASES[space] + start

    @staticmethod
    def space_of(flat: int) -> int | None:
        return SPACE_OF_WINDOW.get(flat // WINDOW)

    def is_one_memory(self, space: int, other: int | None) -> bool:
        """On AMDGPU, constant memory is global memory that nobody writes."""
        return space == other or (self.is_amdgpu and {space, other} == {GLOBAL, CONSTANT})

    def check_cast(self, address: int, source: int, target: int) -> None:
        home = self.space_of(address)
        if source == FLAT and home is not None and not self.is_one_memory(target, home):
            raise Trap(f"cast of an address in space {home} to space {target}")

    def cast(self, address: int, source: int, target: int) -> int:
        """As the hardware does it, which never asks where the address lies."""
        if FLAT not in (source, target) and not self.is_one_memory(source, target):
            raise Trap(f"cast from space {source} to space {target}")
        space = source or target
        if space not in self.windowed:
            return address
        mask = (1 << self.widths[space]) - 1
        if source != FLAT:
            return 0 if self.is_amdgpu and address == mask else BASES[space] + address % WINDOW
        # PTX only subtracts the window's base, from null too.
        return mask if address == 0 and self.is_amdgpu else (address - BASES[space]) & mask

    def locate(self, address: int, space: int, size: int, alignment: int) -> tuple[int, int]:
        """The arena that an access reaches, and its offset there."""
        home, start = (space, address) if space in self.windowed else (self.space_of(address), address % WINDOW)
        if home is None or not (space == FLAT or self.is_one_memory(space, home)):
            raise Trap(f"access in space {space} to {address:#x}, which is not in it")
        if start + size > len(self.arenas[home]):
            raise Trap(f"access past the end of space {home}")
        if start % alignment:
            raise Trap(f"access to {address:#x}, which is not aligned to {alignment}")
        return home, start

    def check_atomic(self, address: int, space: int) -> None:
        if not self.is_amdgpu and (space or self.space_of(address)) == STACK:
            raise Trap("atomic on local memory")

    def read(self, address: int, space: int, size: int, alignment: int = 1) -> bytes:
        home, start = self.locate(address, space, size, alignment)
        return bytes(self.arenas[home][start : start + size])

    def write(self, address: int, space: int, data: bytes, alignment: int = 1) -> None:
        home, start = self.locate(address, space, len(data), alignment)
        if CONSTANT in (space, home):
            raise Trap("write to constant memory")
        if home == STACK and (self.thread, start) in self.dead:
            raise Trap("write to a stack object whose life has ended")
        self.writes.add((home, start, len(data)))
        self.arenas[home][start : start + len(data)] = data

    def initialise(self, address: int, space: int, data: bytes) -> None:
        """A write by the host, which may also fill constant memory."""
        home, start = self.locate(address, space, len(data), 1)
        self.arenas[home][start : start + len(data)] = data
