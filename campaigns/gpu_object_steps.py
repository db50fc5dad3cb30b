"""What a function can do to the objects that it sees, short of a call. A step that finds no place does nothing."""

from collections.abc import Callable
from dataclasses import replace
from math import gcd

from gpu_layouts import I8, I32, JUNK, LINK_FIELD, NUMBER, NUMBERS, POINTEE, Layout, array
from gpu_objects import Scope, View

Step = Callable[[Scope], None]


def use_field(scope: Scope) -> None:
    scope.use(scope.some_scalar())


def use_all_fields(scope: Scope) -> None:
    scope.use(scope.some_part())


def write_sometimes(scope: Scope) -> None:
    with scope.only_if(scope.flag()):
        scope.write(scope.some_scalar())


def pun(scope: Scope) -> None:
    layout = scope.rng.choice(NUMBERS)
    if places := scope.places_for(layout, scope.rng.choice([1, min(layout.alignment, 4), layout.alignment])):
        scope.use(scope.rng.choice(places))


def some_bytes(scope: Scope) -> View:
    """A whole part, or a range that cuts anything but a pointer."""
    view = scope.some_part()
    if scope.chance(0.5):
        return view
    contents = view.layout.contents
    cuts = [at for at in range(len(contents) + 1) if contents[at : at + 1] not in ("l", "b")]
    start, end = sorted(scope.rng.sample(cuts, 2))
    return view.part(Layout(f"[{end - start} x i8]", contents[start:end], 1), start)


def pointer_argument(scope: Scope, view: View) -> str:
    return f"ptr align {view.alignment} {scope.address(view)}"


def fill(scope: Scope, is_length_known: bool = True) -> None:
    view = some_bytes(scope)
    if set(view.layout.contents) <= {NUMBER, JUNK}:
        byte, length = scope.new_number(I8), str(view.layout.size)
        length = length if is_length_known else scope.let(f"and i32 {scope.sum}, {length}")
        scope.emit(f"call void @llvm.memset.p0.i32({pointer_argument(scope, view)}, i8 {byte}, i32 {length}, i1 0)")


def transfer(scope: Scope, name: str, destination: View, source: View) -> None:
    pointers = f"{pointer_argument(scope, destination)}, {pointer_argument(scope, source)}"
    scope.emit(f"call void @llvm.{name}.p0.p0.i64({pointers}, i64 {source.layout.size}, i1 0)")


def copy(scope: Scope) -> None:
    source = some_bytes(scope)
    places = scope.places_for(source.layout, scope.rng.choice([1, source.layout.alignment]))
    if apart := [place for place in places if place.is_apart_from(source)]:
        transfer(scope, "memcpy", scope.rng.choice(apart), source)


def move(scope: Scope) -> None:
    source = some_bytes(scope)
    transfer(scope, "memmove", scope.rng.choice(scope.places_for(source.layout, 1)), source)


def copy_as_value(scope: Scope) -> None:
    source = scope.some_part()
    if source.layout.size <= 32 and (places := scope.places_for(source.layout, source.layout.alignment)):
        scope.store(scope.rng.choice(places), scope.load(source))


def copy_link_as_number(scope: Scope) -> None:
    if links := scope.places_for(replace(LINK_FIELD, ty="i64"), LINK_FIELD.alignment):
        scope.store(scope.rng.choice(links), scope.load(scope.rng.choice(links)))


def follow_link(scope: Scope) -> None:
    if links := scope.places_for(LINK_FIELD, LINK_FIELD.alignment):
        scope.views.append(View(scope.load(scope.rng.choice(links)), POINTEE, POINTEE.alignment, is_lasting=True))


def some_array(scope: Scope) -> View | None:
    """A declared one, or else some numbers that are taken as one."""
    declared = [view.part(*part) for view in scope.views for part in view.layout.nested() if part[0].is_array]
    arrays = declared or scope.places_for(array(I32, 2), I32.alignment)
    return scope.rng.choice(arrays) if arrays else None


def element(scope: Scope, whole: View, index: str) -> View:
    layout = whole.layout.parts[0][0]
    if scope.chance(0.7):
        pointer = scope.let(f"getelementptr inbounds {whole.layout.ty}, ptr {scope.address(whole)}, i32 0, i32 {index}")
    else:
        last = scope.address(whole.part(*whole.layout.parts[-1]))
        pointer = scope.offset(last, layout.ty, scope.let(f"sub i32 0, {index}"))
    return replace(whole, base=pointer, start=0, layout=layout, alignment=gcd(whole.alignment, layout.size))


def index_array(scope: Scope, is_bounded: bool = True) -> None:
    if whole := some_array(scope):
        index = scope.let(f"and i32 {scope.sum}, {len(whole.layout.parts) - 1}")
        view = element(scope, whole, index if is_bounded else scope.let(f"add i32 {index}, {scope.hidden_zero()}"))
        scope.use(view)
        if view.layout.scalars() and scope.chance(0.5):
            scope.views.append(view)


def loop_over_array(scope: Scope) -> None:
    if whole := some_array(scope):
        with scope.counting(len(whole.layout.parts) - scope.chance(0.2)) as counter:
            scope.use(element(scope, whole, counter))


def walk_over_array(scope: Scope) -> None:
    if whole := some_array(scope):
        first, before = whole.part(*whole.layout.parts[0]), scope.block
        start = scope.address(first)
        with scope.counting(len(whole.layout.parts)) as counter:
            cursor = scope.let(f"phi ptr [{start}, %{before}], [{counter}.ahead, %{scope.block}]")
            scope.use(View(cursor, first.layout, gcd(first.alignment, first.layout.size)))
            scope.emit(f"{counter}.ahead = getelementptr inbounds {first.layout.ty}, ptr {cursor}, i32 1")


def two_alike(scope: Scope) -> tuple[View, View]:
    one = scope.some_part()
    return one, scope.rng.choice(scope.places_for(one.layout, min(one.alignment, one.layout.alignment)))


def compare_pointers(scope: Scope) -> None:
    one, other = two_alike(scope)
    relation = scope.rng.choice(["eq", "ult"]) if one.base == other.base else "eq"
    scope.mix(scope.let(f"icmp {relation} ptr {scope.address(one)}, {scope.address(other)}"), 1)


def choose_pointer(scope: Scope) -> None:
    one, other = two_alike(scope)
    first, second, before = scope.address(one), scope.address(other), scope.block
    if scope.chance(0.5):
        pointer = scope.either(first, second)
    else:
        with scope.only_if(scope.flag()):
            use_field(scope)
            inside = scope.block
        pointer = scope.let(f"phi ptr [{first}, %{inside}], [{second}, %{before}]")
    view = View(pointer, one.layout, min(one.alignment, other.alignment))
    scope.use(view)
    if view.layout.scalars():
        scope.views.append(view)


def use_volatile(scope: Scope) -> None:
    view = scope.some_scalar()
    scope.observe(scope.load(view, "volatile"), view.layout)
    scope.store(view, scope.new_value(view.layout), scope.rng.choice(["volatile", ""]))


def use_atomic(scope: Scope) -> None:
    """PTX has no atomics on the stack."""
    if not scope.target.is_amdgpu:
        return use_volatile(scope)
    if places := scope.places_for(I32, I32.alignment):
        place = f"ptr {scope.address(scope.rng.choice(places))}"
        forms = [f"atomicrmw xor {place}, i32 {scope.sum} monotonic", f"load atomic i32, {place} monotonic, align 4"]
        scope.mix(scope.let(scope.rng.choice(forms)))


def let_out(scope: Scope) -> None:
    """The linker may replace the callee, so nothing is known of it."""
    if places := scope.places_for(I8, 1):
        text = "define weak void SYMBOL(ptr %p, i8 %byte) {\nstore i8 %byte, ptr %p\nret void\n}"
        arguments = f"ptr {scope.address(scope.rng.choice(places))}, i8 {scope.new_number(I8)}"
        scope.emit(f"call void {scope.family.define('opaque', text)}({arguments})")


# These leave an object fit for registers.
PLAIN: list[Step] = [
    *[use_field] * 6,
    *[write_sometimes, pun, copy] * 2,
    *[use_all_fields, fill, loop_over_array, walk_over_array, follow_link],
]
# These keep all or part of one in memory.
OBSTACLES: list[Step] = [
    *[index_array, index_array, move, copy_as_value, copy_link_as_number],
    *[compare_pointers, choose_pointer, use_volatile, use_atomic, let_out],
    lambda scope: index_array(scope, is_bounded=False),
    lambda scope: fill(scope, is_length_known=False),
]
