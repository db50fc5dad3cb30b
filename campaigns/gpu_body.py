"""A random function while it is being written, and what the functions of one kernel have in common."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

LINKAGES = ("internal", "internal", "", "hidden", "linkonce_odr", "weak")


@dataclass(frozen=True)
class Target:
    processor: str

    @property
    def is_amdgpu(self) -> bool:
        return self.processor.startswith("gfx")

    @property
    def triple(self) -> str:
        return "amdgcn-amd-amdhsa" if self.is_amdgpu else "nvptx64-nvidia-cuda"

    def is_before_sm(self, version: int) -> bool:
        return not self.is_amdgpu and int(self.processor.removeprefix("sm_").removesuffix("a")) < version


@dataclass
class Family:
    """A kernel, with the functions and variables that no other kernel uses."""

    rng: random.Random
    target: Target
    name: str
    reach: int
    """The bytes that lie ahead of every pointer to data."""
    homes: list[str]
    """The objects that such a pointer may point into."""
    linkages: tuple[str, ...] = LINKAGES
    helpers: list[str] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)

    def define(self, role: str, text: str) -> str:
        """Returns the symbol for a role. The first text given defines it, with SYMBOL for its name."""
        symbol = f"@{self.name}_{role}"
        self.definitions.setdefault(role, text.replace("SYMBOL", symbol))
        return symbol

    def define_another(self, role: str, text: str) -> str:
        return self.define(f"{role}{len(self.definitions)}", text)

    def linkage(self) -> str:
        return self.rng.choice(self.linkages)


class Body:
    """`data` points at numbers, `sources` at numbers that may be constant, and `tables` at four `data` pointers each.

    Every number that is read goes into `sum`, which in turn decides branches, indices and lengths.
    """

    def __init__(self, family: Family) -> None:
        self.family, self.rng, self.target = family, family.rng, family.target
        self.allocas: list[str] = []
        self.lines: list[str] = []
        self.data: list[str] = []
        self.sources: list[str] = []
        self.tables: list[str] = []
        self.sum, self.block, self.count = "%n", "entry", 0

    def fresh(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def emit(self, text: str) -> None:
        self.lines.append(text)

    def let(self, text: str) -> str:
        name = self.fresh("%v")
        self.emit(f"{name} = {text}")
        return name

    def start(self, label: str) -> None:
        self.emit(f"{label}:")
        self.block = label

    def alloca(self, ty: str, alignment: int) -> str:
        name = self.fresh("%v")
        self.allocas.append(f"{name} = alloca {ty}, align {alignment}{', addrspace(5)' * self.target.is_amdgpu}")
        return name

    def flattened(self, on_stack: str) -> str:
        return self.let(f"addrspacecast ptr addrspace(5) {on_stack} to ptr") if self.target.is_amdgpu else on_stack

    def stack(self, ty: str) -> str:
        return self.flattened(self.alloca(ty, 16))

    def pointer(self) -> str:
        return self.rng.choice(self.data[-2:] if self.chance(0.6) else self.data)

    def source(self) -> str:
        return self.rng.choice(self.sources) if self.chance(0.3) else self.rng.choice(self.data)

    def slot(self) -> str:
        return self.offset(self.rng.choice(self.tables), "ptr", self.index(3))

    def flag(self) -> str:
        return self.let(f"trunc i32 {self.let(f'lshr i32 {self.sum}, {self.rng.randrange(8)}')} to i1")

    def either(self, one: str, other: str) -> str:
        return self.let(f"select i1 {self.flag()}, ptr {one}, ptr {other}")

    def index(self, mask: int) -> str:
        return self.let(f"and i32 {self.sum}, {mask}") if self.chance(0.5) else str(self.rng.randint(0, mask) & mask)

    def offset(self, base: str, ty: str, index: object) -> str:
        return self.let(f"getelementptr {self.rng.choice(['inbounds', 'inbounds', ''])} {ty}, ptr {base}, i32 {index}")

    def resize(self, number: str, bits: int, new_bits: int) -> str:
        if bits == new_bits:
            return number
        return self.let(f"{'zext' if bits < new_bits else 'trunc'} i{bits} {number} to i{new_bits}")

    def mix(self, number: str, bits: int = 32) -> None:
        if bits == 64:
            number = self.let(f"xor i64 {number}, {self.let(f'lshr i64 {number}, 32')}")
        self.sum = self.let(f"add i32 {self.let(f'mul i32 {self.sum}, 31')}, {self.resize(number, bits, 32)}")

    def touch(self, pointer: str) -> None:
        address = self.offset(pointer, "i32", self.index(3))
        self.mix(self.let(f"load {'volatile' * self.chance(0.05)} i32, ptr {address}"))
        self.emit(f"store {'volatile' * self.chance(0.05)} i32 {self.sum}, ptr {address}")

    @contextmanager
    def only_if(self, condition: str) -> Iterator[None]:
        """What is written inside runs only if the condition holds."""
        label, before, sum_before = self.fresh("then"), self.block, self.sum
        self.emit(f"br i1 {condition}, label %{label}, label %{label}.end")
        self.start(label)
        yield
        last = self.block
        self.emit(f"br label %{label}.end")
        self.start(f"{label}.end")
        self.sum = self.let(f"phi i32 [{self.sum}, %{last}], [{sum_before}, %{before}]")

    def function(
        self, result: str, parameters: list[str], write: "Writer", linkage: str | None = None, noinline: bool = False
    ) -> str:
        """Defines a helper, whose last parameter is the sum so far. One that is weak stays so in a link."""
        callee, linkage = Body(self.family), self.family.linkage() if linkage is None else linkage
        callee.emit(f"ret {result} {write(callee) or ''}")
        signature = (
            f"{result} SYMBOL({', '.join([*parameters, 'i32 %n'])}) {'noinline' * (noinline or self.chance(0.7))}"
        )
        role = "open" if linkage == "weak" else "part"
        return self.family.define_another(role, callee.text(f"define {linkage} {signature}"))

    def call(self, result: str, callee: str, *arguments: str) -> str:
        text = f"call {result} {callee}({', '.join([*arguments, f'i32 {self.sum}'])})"
        if result != "void":
            return self.let(text)
        self.emit(text)
        return ""

    def outline(self, result: str, arguments: dict[str, str], write: "Writer", linkage: str | None = None) -> str:
        """Calls a new helper. `arguments` has the value for each parameter, such as `ptr %p`."""
        typed = [f"{parameter.rpartition(' ')[0]} {value}" for parameter, value in arguments.items()]
        return self.call(result, self.function(result, list(arguments), write, linkage), *typed)

    def merge(self, ty: str, one: str, other: str, condition: str) -> str:
        """As a select, but by a phi. The access keeps the branch from being folded."""
        before = self.block
        with self.only_if(condition):
            self.touch(self.pointer())
            inside = self.block
        return self.let(f"phi {ty} [{one}, %{inside}], [{other}, %{before}]")

    def text(self, header: str) -> str:
        return "\n".join([f"{header} {{\nentry:", *self.allocas, *self.lines, "}"])


Writer = Callable[[Body], str | None]
"""Writes a helper's instructions, and gives the value that it returns."""
