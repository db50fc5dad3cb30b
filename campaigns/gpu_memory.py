"""A GPU's memory on the host: an arena for each address space, and each target's own casts and null values."""

FLAT, GLOBAL, SHARED, CONSTANT, STACK = 0, 1, 3, 4, 5
WINDOW = 1 << 32
# Global addresses are flat ones already. The others are offsets into a window.
BASES = {GLOBAL: 1 * WINDOW, CONSTANT: 2 * WINDOW, SHARED: 7 * WINDOW, STACK: 9 * WINDOW}


class Trap(Exception):
    """The program did what a GPU would not do as meant."""


class Memory:
    def __init__(self, is_amdgpu: bool, widths: dict[int, int]) -> None:
        self.is_amdgpu, self.widths = is_amdgpu, widths
        self.arenas = {space: bytearray() for space in BASES}
        # Each thread has a stack of its own, behind the same addresses.
        self.stacks: dict[int, bytearray] = {}

    def switch_to(self, thread: int) -> None:
        self.arenas[STACK] = self.stacks.setdefault(thread, bytearray())

    def is_windowed(self, space: int) -> bool:
        return space in (SHARED, STACK) or (space == CONSTANT and not self.is_amdgpu)

    def allocate(self, space: int, size: int, alignment: int) -> int:
        """Returns an address in that space. In a window, the first is zero."""
        arena = self.arenas[space]
        start = -len(arena) % max(alignment, 1) + len(arena)
        arena.extend(b"\xcd" * (start + size - len(arena)))
        return start if self.is_windowed(space) else BASES[space] + start

    @staticmethod
    def space_of(flat: int) -> int | None:
        return next((space for space, base in BASES.items() if base <= flat < base + WINDOW), None)

    def cast(self, address: int, source: int, target: int) -> int:
        if FLAT not in (source, target):
            raise Trap(f"cast from space {source} to space {target}")
        space = source or target
        mask = (1 << self.widths[space]) - 1
        if source != FLAT:
            is_null = self.is_amdgpu and address == mask
            return address if not self.is_windowed(space) else 0 if is_null else BASES[space] + address % WINDOW
        if self.space_of(address) not in (space, None):
            raise Trap(f"cast of an address in space {self.space_of(address)} to space {space}")
        if not self.is_windowed(space):
            return address
        # PTX only subtracts the window's base, from null too.
        return mask if address == 0 and self.is_amdgpu else (address - BASES[space]) & mask

    def locate(self, address: int, space: int, size: int) -> tuple[bytearray, int]:
        home = self.space_of(address) if not self.is_windowed(space) else space
        if home is None or space not in (FLAT, home):
            raise Trap(f"access in space {space} to {address:#x}, which is not in it")
        start = address if self.is_windowed(space) else address - BASES[home]
        if start + size > len(self.arenas[home]):
            raise Trap(f"access past the end of space {home}")
        return self.arenas[home], start

    def read(self, address: int, space: int, size: int) -> bytes:
        arena, start = self.locate(address, space, size)
        return bytes(arena[start : start + size])

    def write(self, address: int, space: int, data: bytes) -> None:
        arena, start = self.locate(address, space, len(data))
        arena[start : start + len(data)] = data
