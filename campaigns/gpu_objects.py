"""A random function that works on structs: the objects that it can see, and how it reads and writes their fields."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import gcd

from gpu_body import Body, Family
from gpu_generator import flat
from gpu_layouts import BUFFER, LINK, NUMBER, POINTEE, TRUTH, Layout
from gpu_versions import LIFETIME_MARKERS_TAKE_SIZE


@dataclass(frozen=True)
class View:
    """An object, or part of one. All its bytes hold what the layout says."""

    base: str
    """A flat pointer, which is `start` bytes before it."""
    layout: Layout
    alignment: int
    region: str | None = None
    """Views in different regions never overlap. None is any region."""
    is_on_stack: bool = False
    is_lasting: bool = False
    """It lives as long as the kernel runs, so a link may point at it."""
    start: int = 0

    def part(self, layout: Layout, offset: int) -> "View":
        return replace(self, layout=layout, alignment=gcd(self.alignment, offset), start=self.start + offset)

    def is_apart_from(self, other: "View") -> bool:
        if self.base == other.base:
            return self.start + self.layout.size <= other.start or other.start + other.layout.size <= self.start
        return None not in (self.region, other.region) and self.region != other.region


class Scope(Body):
    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self.views: list[View] = []

    @property
    def stack_pointer(self) -> str:
        return "ptr addrspace(5)" if self.target.is_amdgpu else "ptr"

    def new_object(self, layout: Layout) -> View:
        """Its bytes are not yet initialised. Its region is its alloca."""
        alignment = self.rng.choice([layout.alignment, 16])
        name = self.alloca(layout.ty, alignment)
        return View(self.flattened(name), layout, alignment, region=name, is_on_stack=True)

    def mark(self, event: str, whole: View) -> None:
        size = f"i64 {whole.layout.size}, " * LIFETIME_MARKERS_TAKE_SIZE
        self.emit(
            f"call void @llvm.lifetime.{event}.p{5 * self.target.is_amdgpu}({size}{self.stack_pointer} {whole.region})"
        )

    @contextmanager
    def inner_views(self) -> Iterator[None]:
        """Views that are added inside are forgotten afterwards."""
        outer = list(self.views)
        yield
        self.views = outer

    @contextmanager
    def counting(self, trips: int) -> Iterator[str]:
        """What is written inside runs that often. Gives the counter."""
        label, before = self.fresh("loop"), self.block
        self.emit(f"br label %{label}")
        self.start(label)
        counter, first_sum, phis_at = f"%{label}.counter", self.sum, len(self.lines)
        self.sum = f"%{label}.sum"
        with self.inner_views():
            yield counter
        following = self.let(f"add nuw nsw i32 {counter}, 1")
        self.lines[phis_at:phis_at] = [
            f"{counter} = phi i32 [0, %{before}], [{following}, %{self.block}]",
            f"%{label}.sum = phi i32 [{first_sum}, %{before}], [{self.sum}, %{self.block}]",
        ]
        # LLVM's own unroller would otherwise get there first.
        hint = ", !llvm.loop !0" * self.chance(0.3)
        self.emit(f"br i1 {self.let(f'icmp ult i32 {following}, {trips}')}, label %{label}, label %{label}.end{hint}")
        self.start(f"{label}.end")

    def address(self, view: View) -> str:
        return self.offset(view.base, "i8", view.start) if view.start else view.base

    def view(self) -> View:
        return self.rng.choice(self.views)

    def some_part(self) -> View:
        """Each level is as likely as the next, however many parts it has."""
        view = self.view()
        while view.layout.parts and self.chance(0.4):
            view = view.part(*self.rng.choice(view.layout.parts))
        return view

    def some_scalar(self) -> View:
        view = self.view()
        return view.part(*self.rng.choice(view.layout.scalars() or [(view.layout, 0)]))

    def places_for(self, layout: Layout, alignment: int) -> list[View]:
        """Wherever the bytes are right for it, which may be across fields."""
        views = (view for view in self.views if view.alignment >= alignment)
        return [view.part(layout, at) for view in views for at in view.layout.offsets_of(layout.contents, alignment)]

    def hidden_zero(self) -> str:
        symbol = self.family.define("zero", "SYMBOL = internal addrspace(1) externally_initialized global i32 0")
        return self.let(f"load i32, ptr addrspace(1) {symbol}")

    def buffer(self) -> str:
        """Global memory for a pointee."""
        return self.family.define(
            "pointee", f"SYMBOL = internal addrspace(1) global {POINTEE.ty} zeroinitializer, align 16"
        )

    def new_number(self, layout: Layout) -> str:
        bits = 8 * layout.size
        if self.chance(0.15):
            return str(self.rng.getrandbits(bits - 1)) if layout.ty.startswith("i") else "zeroinitializer"
        factor = self.rng.getrandbits(30) | 1
        number = self.let(f"mul i32 {self.sum}, {factor}")
        if bits > 32:
            number = self.let(f"mul i64 {self.resize(number, 32, 64)}, {factor << 20 | 1}")
        if bits > 64:
            low = self.let(f"insertelement <2 x i64> <i64 0, i64 {factor}>, i64 {number}, i32 0")
            return self.let(f"bitcast <2 x i64> {low} to {layout.ty}")
        number = self.resize(number, max(bits, 32), bits)
        return number if layout.ty.startswith("i") else self.let(f"bitcast i{bits} {number} to {layout.ty}")

    def new_value(self, layout: Layout) -> str:
        if layout.contents == LINK:
            lasting = [view for view in self.places_for(POINTEE, POINTEE.alignment) if view.is_lasting]
            return self.address(self.rng.choice(lasting)) if lasting else flat(self.buffer(), 1)
        if layout.contents == BUFFER:
            return self.buffer()
        return self.flag() if layout.contents == TRUTH else self.new_number(layout)

    def observe(self, value: str, layout: Layout) -> None:
        """A pointer is followed, since no address may reach the output."""
        bits = 8 * layout.size
        if layout.contents in (LINK, BUFFER):
            self.touch(value if layout.contents == LINK else self.let(f"addrspacecast {layout.ty} {value} to ptr"))
        elif layout.contents == TRUTH:
            self.mix(value, 1)
        elif bits > 64:
            halves = self.let(f"bitcast {layout.ty} {value} to <2 x i64>")
            for lane in range(2):
                self.mix(self.let(f"extractelement <2 x i64> {halves}, i32 {lane}"), 64)
        elif layout.contents[0] == NUMBER:
            self.mix(value if layout.ty.startswith("i") else self.let(f"bitcast {layout.ty} {value} to i{bits}"), bits)

    def load(self, view: View, manner: str = "") -> str:
        return self.let(f"load {manner} {view.layout.ty}, ptr {self.address(view)}, align {view.alignment}")

    def store(self, view: View, value: str, manner: str = "") -> None:
        self.emit(f"store {manner} {view.layout.ty} {value}, ptr {self.address(view)}, align {view.alignment}")

    def read(self, view: View) -> None:
        for layout, offset in view.layout.scalars():
            self.observe(self.load(view.part(layout, offset)), layout)

    def write(self, view: View) -> None:
        for layout, offset in view.layout.scalars():
            self.store(view.part(layout, offset), self.new_value(layout))

    def use(self, view: View) -> None:
        """Reads it, writes it, or does both."""
        for action in self.rng.choice([[self.read], [self.write], [self.read, self.write]]):
            action(view)
