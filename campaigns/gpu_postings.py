"""The ways to put a pointer into a slot in memory, and to get it back.

A slot is aligned to 8, and a way may also write the 8 bytes on either side of it. Each way lets the address out by one
route alone, so that an analysis which overlooks that route has nothing else to save it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from gpu_body import Body
from gpu_generator import flat, variable

MASK = 0x5A5A_1234_0F0F_4321


@dataclass(frozen=True)
class Letter:
    """A flat pointer, and the space that it is in."""

    pointer: str
    space: int


Post = Callable[[Body, str, str], None]
"""Takes the slot and the pointer, and leaves the pointer's own bits there."""
Fetch = Callable[[Body, str], str]
Code = Callable[[Body, str, Letter], Fetch]
"""Leaves other bits in the slot, and gives the way to make the pointer from them."""


def to_integer(body: Body, pointer: str) -> str:
    return body.let(f"ptrtoint ptr {pointer} to i64")


def to_pointer(body: Body, number: str) -> str:
    return body.let(f"inttoptr i64 {number} to ptr")


def pointer_or_integer(body: Body, pointer: str) -> tuple[str, str]:
    return ("ptr", pointer) if body.chance(0.5) else ("i64", to_integer(body, pointer))


def as_pointer(body: Body, ty: str, value: str) -> str:
    return value if ty == "ptr" else to_pointer(body, value)


def unknown_zero(body: Body) -> str:
    """Zero, but no optimiser can tell."""
    zero = body.family.define("open_zero", "SYMBOL = protected addrspace(1) externally_initialized global i64 0")
    return body.let(f"load i64, ptr addrspace(1) {zero}")


def disguised(body: Body, number: str) -> str:
    return body.let(f"{body.rng.choice(['add', 'xor'])} i64 {number}, {unknown_zero(body)}")


def shared_table(body: Body, linkage: str = "internal") -> str:
    text = f"SYMBOL = {linkage} addrspace(3) global [4 x ptr] undef, align 16"
    return flat(body.family.define_another("slots" if linkage == "internal" else "open", text), 3)


def scratch_slot(body: Body) -> str:
    return body.offset(body.stack("[4 x ptr]") if body.chance(0.6) else shared_table(body), "ptr", 1)


def staged(body: Body, pointer: str) -> str:
    """A stack or shared slot that holds the pointer, and a global one after it."""
    slot = scratch_slot(body)
    body.emit(f"store ptr {pointer}, ptr {slot}")
    body.emit(f"store ptr {variable(body.family, 'heap')}, ptr {body.offset(slot, 'ptr', 1)}")
    return slot


def atomic_place(body: Body, slot: str) -> str:
    """The slot is global. On gfx803, stock llc fails on a flat atomic of 64 bits."""
    if body.target.processor == "gfx803" or body.chance(0.3):
        return f"ptr addrspace(1) {body.let(f'addrspacecast ptr {slot} to ptr addrspace(1)')}"
    return f"ptr {slot}"


def pair_with(body: Body, slot: str, ty: str, value: str) -> tuple[str, str, int]:
    """A vector of the value and a global address, where it must go for the value to be in the slot, and its lane."""
    lane, other = body.rng.randrange(2), variable(body.family, "heap")
    half = body.let(
        f"insertelement <2 x {ty}> poison, {ty} {other if ty == 'ptr' else to_integer(body, other)}, i32 {1 - lane}"
    )
    vector = body.let(f"insertelement <2 x {ty}> {half}, {ty} {value}, i32 {lane}")
    return f"<2 x {ty}> {vector}", body.offset(slot, "ptr", -lane), lane


def plain(body: Body, slot: str, pointer: str) -> None:
    body.emit(f"store ptr {pointer}, ptr {slot}")


def volatile(body: Body, slot: str, pointer: str) -> None:
    body.emit(f"store volatile {' '.join(pointer_or_integer(body, pointer))}, ptr {slot}")


def integer(body: Body, slot: str, pointer: str) -> None:
    body.emit(f"store i64 {to_integer(body, pointer)}, ptr {slot}")


def atomic_store(body: Body, slot: str, pointer: str) -> None:
    ty, value = pointer_or_integer(body, pointer)
    body.emit(f"store atomic {ty} {value}, {atomic_place(body, slot)} monotonic, align 8")


def exchange(body: Body, slot: str, pointer: str) -> None:
    ty, value = pointer_or_integer(body, pointer)
    body.let(f"atomicrmw xchg {atomic_place(body, slot)}, {ty} {value} monotonic")


def compare_exchange(body: Body, slot: str, pointer: str) -> None:
    ty, value = pointer_or_integer(body, pointer)
    body.emit(f"store {ty} zeroinitializer, ptr {slot}")
    body.let(f"cmpxchg {atomic_place(body, slot)}, {ty} zeroinitializer, {ty} {value} monotonic monotonic")


def atomic_sum(body: Body, slot: str, pointer: str) -> None:
    body.emit(f"store i64 0, ptr {slot}")
    operation = body.rng.choice(["add", "or", "xor", "umax"])
    body.let(f"atomicrmw {operation} {atomic_place(body, slot)}, i64 {to_integer(body, pointer)} monotonic")


def halves(body: Body, slot: str, pointer: str) -> None:
    number = to_integer(body, pointer)
    for position, half in enumerate([number, body.let(f"lshr i64 {number}, 32")]):
        body.emit(f"store i32 {body.resize(half, 64, 32)}, ptr {body.offset(slot, 'i32', position)}")


def write_bytes(body: Body, slot: str, byte_at: Callable[[str], str]) -> None:
    label, before = body.fresh("bytes"), body.block
    body.emit(f"br label %{label}")
    body.start(label)
    at = body.let(f"phi i32 [0, %{before}], [%{label}.next, %{label}]")
    body.emit(f"store i8 {byte_at(at)}, ptr {body.offset(slot, 'i8', at)}\n%{label}.next = add i32 {at}, 1")
    body.emit(f"br i1 {body.let(f'icmp ult i32 %{label}.next, 8')}, label %{label}, label %{label}.end, !llvm.loop !0")
    body.start(f"{label}.end")


def shifted_bytes(body: Body, slot: str, pointer: str) -> None:
    number = to_integer(body, pointer)

    def byte_at(at: str) -> str:
        return body.resize(body.let(f"lshr i64 {number}, {body.resize(body.let(f'shl i32 {at}, 3'), 32, 64)}"), 64, 8)

    write_bytes(body, slot, byte_at)


def copied_bytes(body: Body, slot: str, pointer: str) -> None:
    source = staged(body, pointer)
    write_bytes(body, slot, lambda at: body.let(f"load i8, ptr {body.offset(source, 'i8', at)}"))


def float_bits(body: Body, slot: str, pointer: str) -> None:
    ty = body.rng.choice(["double", "<2 x float>"])
    body.emit(f"store {ty} {body.let(f'bitcast i64 {to_integer(body, pointer)} to {ty}')}, ptr {slot}, align 8")


def in_vector(body: Body, slot: str, pointer: str) -> None:
    vector, start, _ = pair_with(body, slot, *pointer_or_integer(body, pointer))
    body.emit(f"store {vector}, ptr {start}, align 8")


def in_struct(body: Body, slot: str, pointer: str) -> None:
    ty, value = pointer_or_integer(body, pointer)
    outer = f"{{ ptr, [1 x {ty}] }}"
    half = body.let(f"insertvalue {outer} poison, ptr {variable(body.family, 'heap')}, 0")
    whole = body.let(f"insertvalue {outer} {half}, {ty} {value}, 1, 0")
    body.emit(f"store {outer} {whole}, ptr {body.offset(slot, 'ptr', -1)}")


def transfer(body: Body, destination: str, source: str, size: object) -> None:
    name = body.rng.choice(["memcpy", "memmove"])
    body.emit(f"call void @llvm.{name}.p0.p0.i64(ptr align 8 {destination}, ptr align 8 {source}, i64 {size}, i1 0)")


def transferred(body: Body, slot: str, pointer: str) -> None:
    size = body.let(f"select i1 {body.flag()}, i64 8, i64 16") if body.chance(0.3) else body.rng.choice([8, 16])
    transfer(body, slot, staged(body, pointer), size)


def reloaded(body: Body, slot: str, pointer: str) -> None:
    ty = body.rng.choice(["ptr", "i64", "double", "<2 x i64>", "<4 x float>", "<2 x ptr>", "{ ptr, ptr }"])
    body.emit(f"store {ty} {body.let(f'load {ty}, ptr {staged(body, pointer)}, align 8')}, ptr {slot}, align 8")


def masked(body: Body, slot: str, pointer: str) -> None:
    ty, value = pointer_or_integer(body, pointer)
    vector, start, lane = pair_with(body, slot, ty, value)
    mask = body.let(f"insertelement <2 x i1> splat (i1 true), i1 {body.flag()}, i32 {1 - lane}")
    lanes, rest = "v2p0" if ty == "ptr" else "v2i64", f"i32 8, <2 x i1> {mask}"
    if body.chance(0.5):
        return body.emit(f"call void @llvm.masked.store.{lanes}.p0({vector}, ptr {start}, {rest})")
    places = body.let(f"getelementptr ptr, ptr {start}, <2 x i32> <i32 0, i32 1>")
    body.emit(f"call void @llvm.masked.scatter.{lanes}.v2p0({vector}, <2 x ptr> {places}, {rest})")


def helper(body: Body, slot: str, pointer: str) -> None:
    post = body.rng.choice([plain, plain, integer, transferred, helper])
    body.outline("void", {"ptr %slot": slot, "ptr %p": pointer}, lambda callee: post(callee, "%slot", "%p"))


def common_helper(body: Body, slot: str, pointer: str) -> None:
    body.call("void", "@common_post", f"ptr {slot}", f"ptr {pointer}")


def weak_helper(body: Body, slot: str, pointer: str) -> None:
    ty, value = pointer_or_integer(body, pointer)
    arguments = {"ptr %slot": slot, f"{ty} %p": value}
    body.outline("void", arguments, lambda callee: callee.emit(f"store {ty} %p, ptr %slot"), "weak")


def weak_result(body: Body, slot: str, pointer: str) -> None:
    plain(body, slot, body.outline("ptr", {"ptr %p": pointer}, lambda _: "%p", "weak"))


def integer_argument(body: Body, slot: str, pointer: str) -> None:
    arguments = {"ptr %slot": slot, "i64 %p": to_integer(body, pointer)}
    body.outline("void", arguments, lambda callee: callee.emit("store i64 %p, ptr %slot"))


def integer_result(body: Body, slot: str, pointer: str) -> None:
    number = body.outline("i64", {"ptr %p": pointer}, lambda callee: to_integer(callee, "%p"))
    body.emit(f"store i64 {number}, ptr {slot}")


def by_value(body: Body, slot: str, pointer: str) -> None:
    copy, ty = staged(body, pointer), body.rng.choice(["ptr", "i64"])
    parameter = "ptr byval([2 x ptr]) align 8"
    if body.target.is_amdgpu:
        box, parameter = body.stack("[2 x ptr]"), "ptr addrspace(5) byval([2 x ptr]) align 8"
        transfer(body, box, copy, 16)
        copy = body.let(f"addrspacecast ptr {box} to ptr addrspace(5)")

    def write(callee: Body) -> None:
        value = callee.let(f"load {ty}, {parameter.partition(' byval')[0]} %copy")
        callee.emit(f"store {ty} {value}, ptr %slot")

    body.outline("void", {"ptr %slot": slot, f"{parameter} %copy": copy}, write)


def variadic(body: Body, slot: str, pointer: str) -> None:
    callee, (ty, value) = Body(body.family), pointer_or_integer(body, pointer)
    cursor = callee.stack("ptr")
    callee.emit(f"call void @llvm.va_start.p0(ptr {cursor})")
    first = callee.let(f"load {ty}, ptr {callee.let(f'load ptr, ptr {cursor}')}")
    callee.emit(f"store {ty} {first}, ptr %slot\ncall void @llvm.va_end.p0(ptr {cursor})\nret void")
    symbol = body.family.define_another(
        "part", callee.text(f"define {body.family.linkage()} void SYMBOL(ptr %slot, ...)")
    )
    body.emit(f"call void (ptr, ...) {symbol}(ptr {slot}, {ty} {value})")


def indirect_call(body: Body, slot: str, pointer: str) -> None:
    """Of two functions, only the one that runs posts anything."""
    parameters = ["ptr %slot", "ptr %p"]
    idle = body.function("void", parameters, lambda _: None)
    busy = body.function("void", parameters, lambda callee: plain(callee, "%slot", "%p"))
    if body.chance(0.6):
        always = body.let(f"icmp eq i64 {unknown_zero(body)}, 0")
        chosen = body.let(f"select i1 {always}, ptr {busy}, ptr {idle}")
    else:
        hook = body.family.define_another("open", f"SYMBOL = protected addrspace(1) global ptr {busy}")
        chosen = body.let(f"load ptr, ptr addrspace(1) {hook}")
    body.call("void", chosen, f"ptr {slot}", f"ptr {pointer}")


def aliased_scratch(body: Body, slot: str, pointer: str) -> None:
    """The pointer enters an object by one name, and leaves it by another that has been an integer."""
    names = [scratch_slot(body)]
    names.append(to_pointer(body, disguised(body, to_integer(body, names[0]))))
    body.rng.shuffle(names)
    plain(body, names[0], pointer)
    ty = body.rng.choice(["ptr", "i64"])
    body.emit(f"store {ty} {body.let(f'load {ty}, ptr {names[1]}')}, ptr {slot}")


def boxed_scratch(body: Body, slot: str, pointer: str) -> None:
    source = body.let(f"load ptr, ptr {staged(body, staged(body, pointer))}")
    transfer(body, slot, source, 8)


def decoding(ty: str, decode: Fetch) -> Fetch:
    return lambda body, slot: decode(body, body.let(f"load {ty}, ptr {slot}"))


def xor_masked(body: Body, slot: str, letter: Letter) -> Fetch:
    body.emit(f"store i64 {body.let(f'xor i64 {to_integer(body, letter.pointer)}, {MASK}')}, ptr {slot}")
    return decoding("i64", lambda reader, bits: to_pointer(reader, reader.let(f"xor i64 {bits}, {MASK}")))


def float_value(body: Body, slot: str, letter: Letter) -> Fetch:
    """An address has fewer bits than a double's fraction."""
    body.emit(f"store double {body.let(f'uitofp i64 {to_integer(body, letter.pointer)} to double')}, ptr {slot}")
    return decoding("double", lambda reader, real: to_pointer(reader, reader.let(f"fptoui double {real} to i64")))


def narrow(body: Body, slot: str, letter: Letter) -> Fetch:
    """The pointer goes as an offset into its space, and is made flat again before the slot or after it."""
    ty = f"ptr addrspace({letter.space})"
    number = body.let(f"ptrtoint {ty} {body.let(f'addrspacecast ptr {letter.pointer} to {ty}')} to i64")

    def widen(reader: Body, offset: str) -> str:
        return reader.let(f"addrspacecast {ty} {reader.let(f'inttoptr i64 {offset} to {ty}')} to ptr")

    if body.chance(0.3):
        body.emit(f"store i64 {number}, ptr {slot}")
        return decoding("i64", widen)
    if body.chance(0.5):
        body.emit(f"store volatile i64 {number}, ptr {slot}")
        number = body.let(f"load volatile i64, ptr {slot}")
    plain(body, slot, widen(body, number))
    return load_pointer


def difference(body: Body, slot: str, letter: Letter) -> Fetch:
    """What is stored is based on a global pointer, so only its bits may be used.

    Stock LLVM would forward that pointer itself to an `inttoptr` of the loaded bits, were nothing in between.
    """
    base = variable(body.family, "heap")
    distance = body.let(f"sub i64 {to_integer(body, letter.pointer)}, {to_integer(body, base)}")
    plain(body, slot, body.let(f"getelementptr i8, ptr {base}, i64 {distance}"))
    return decoding("i64", lambda reader, bits: to_pointer(reader, disguised(reader, bits)))


def load_pointer(body: Body, slot: str) -> str:
    return body.let(f"load {'volatile' * body.chance(0.1)} ptr, ptr {slot}")


def load_integer(body: Body, slot: str) -> str:
    return to_pointer(body, body.let(f"load i64, ptr {slot}"))


def load_lane(body: Body, slot: str) -> str:
    ty, lane = body.rng.choice(["ptr", "ptr", "i64"]), body.rng.randrange(2)
    vector = body.let(f"load <2 x {ty}>, ptr {body.offset(slot, 'ptr', -lane)}, align 8")
    return as_pointer(body, ty, body.let(f"extractelement <2 x {ty}> {vector}, i32 {lane}"))


def load_field(body: Body, slot: str) -> str:
    return body.let(f"extractvalue {{ ptr, i32 }} {body.let(f'load {{ ptr, i32 }}, ptr {slot}')}, 0")


def load_copy(body: Body, slot: str) -> str:
    copy, ty = scratch_slot(body), body.rng.choice(["i64", "<2 x ptr>", None])
    if ty:
        body.emit(f"store {ty} {body.let(f'load {ty}, ptr {slot}, align 8')}, ptr {copy}, align 8")
    else:
        transfer(body, copy, slot, 16)
    return load_pointer(body, copy)


def load_in_common(body: Body, slot: str) -> str:
    return body.call("ptr", "@common_fetch", f"ptr {slot}")


POSTS: list[Post] = [
    *[plain, volatile, integer, halves, shifted_bytes, copied_bytes, float_bits, in_vector, in_struct, masked],
    *[transferred, reloaded, reloaded, aliased_scratch, boxed_scratch],
    *[helper, common_helper, integer_argument, integer_result, by_value, variadic, indirect_call],
]
ATOMIC_POSTS: list[Post] = [atomic_store, exchange, compare_exchange, atomic_sum]
WEAK_POSTS: list[Post] = [weak_helper, weak_result]
CODES: list[Code] = [xor_masked, float_value, narrow, difference]
FETCHES: list[Fetch] = [*[load_pointer] * 3, *[load_integer] * 2, load_lane, load_field, load_copy, load_in_common]
