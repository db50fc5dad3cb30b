"""Random struct types, and what each of their bytes may hold. Both GPU targets lay them out alike."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from gpu_memory import aligned

# What a byte holds. Any number may be read as any other, and junk may be copied but is never observed.
NUMBER, JUNK, TRUTH = "n", "j", "t"
# A link may point into any space, and a buffer only into global memory. The capital marks the first byte.
LINK, BUFFER = "L" + "l" * 7, "B" + "b" * 7


@dataclass(frozen=True)
class Layout:
    ty: str
    contents: str
    """A letter for each byte."""
    alignment: int
    parts: tuple[tuple["Layout", int], ...] = ()
    """Each field or element, and its offset."""

    @property
    def size(self) -> int:
        return len(self.contents)

    @property
    def is_array(self) -> bool:
        return self.ty.startswith("[")

    def nested(self, start: int = 0) -> Iterator[tuple["Layout", int]]:
        """Itself and all that lies in it, with their offsets."""
        yield self, start
        for part, offset in self.parts:
            yield from part.nested(start + offset)

    def scalars(self) -> list[tuple["Layout", int]]:
        return [(part, offset) for part, offset in self.nested() if not part.parts and part.contents[0] != JUNK]

    def offsets_of(self, contents: str, step: int = 1) -> list[int]:
        """Where such bytes lie, whatever the fields are there."""
        return [offset for offset in range(0, self.size, step) if self.contents.startswith(contents, offset)]


def scalar(ty: str, contents: str) -> Layout:
    return Layout(ty, contents, len(contents))


def array(element: Layout, count: int) -> Layout:
    parts = tuple((element, i * element.size) for i in range(count))
    return Layout(f"[{count} x {element.ty}]", element.contents * count, element.alignment, parts)


def struct(fields: list[Layout]) -> Layout:
    contents, parts = "", []
    for field in fields:
        offset = aligned(len(contents), field.alignment)
        parts.append((field, offset))
        contents = contents.ljust(offset, JUNK) + field.contents
    alignment = max(field.alignment for field in fields)
    contents = contents.ljust(aligned(len(contents), alignment), JUNK)
    return Layout(f"{{ {', '.join(field.ty for field in fields)} }}", contents, alignment, tuple(parts))


I8, I16, I32, I64 = (scalar(f"i{8 * size}", NUMBER * size) for size in (1, 2, 4, 8))
OTHER_SIZES = {"float": 4, "double": 8, "<4 x i8>": 4, "<2 x i16>": 4, "<2 x float>": 8, "<4 x i32>": 16}
NUMBERS = [*[I8, I16, I32, I32, I64] * 2, *(scalar(ty, NUMBER * size) for ty, size in OTHER_SIZES.items())]
UNUSED = [scalar("i8", JUNK), scalar("i32", JUNK * 4)]
FLAG, LINK_FIELD, BUFFER_FIELD = scalar("i1", TRUTH), scalar("ptr", LINK), scalar("ptr addrspace(1)", BUFFER)
# What links and buffers point at.
POINTEE = array(I32, 4)


def random_struct(rng: random.Random, special: list[Layout], most_fields: int) -> Layout:
    """About one field in three is one of `special`."""

    def field() -> Layout:
        if special and rng.random() < 0.3:
            return rng.choice(special)
        return (
            array(rng.choice(NUMBERS[:-1]), rng.choice([2, 3, 4, 4, 8])) if rng.random() < 0.2 else rng.choice(NUMBERS)
        )

    fields = [rng.choice(NUMBERS), *(field() for _ in range(rng.randrange(1, most_fields)))]
    rng.shuffle(fields)
    if rng.random() < 0.5:
        # Without padding, more accesses can cross from one field to the next.
        fields.sort(key=lambda field: -field.alignment)
    return struct(fields)


def random_layouts(rng: random.Random) -> list[Layout]:
    """Those of one kernel. Later ones hold earlier ones, so that one helper can serve objects of several types."""
    special = [field for field in (*UNUSED, FLAG, LINK_FIELD, BUFFER_FIELD) if rng.random() < 0.35]
    inner = random_struct(rng, special, 3)
    layouts = [inner, random_struct(rng, [*special, inner, array(inner, 2)], 5)]
    if rng.random() < 0.15:
        # More words than AMDGPU has registers for, in or out.
        layouts.append(struct([array(I32, rng.randint(14, 24)), inner, array(I64, rng.randint(9, 12))]))
    return layouts
