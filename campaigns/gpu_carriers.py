"""Ways for a pointer to travel outside memory: as an integer, in a struct value, and through an indirect call."""

from functools import partial

from gpu_body import Body
from gpu_generator import variable
from gpu_postings import as_pointer, pointer_or_integer, to_integer, to_pointer


def integer_through_call(body: Body) -> None:
    number = to_integer(body, body.pointer())
    if body.chance(0.4):

        def touch(callee: Body) -> str:
            callee.touch(to_pointer(callee, callee.let(f"add i64 %p, {callee.rng.choice([0, 16])}")))
            return callee.sum

        return body.mix(body.outline("i32", {"i64 %p": number}, touch))
    there, back = body.rng.choice([("add i64 %p, 0", 0), ("add i64 %p, 24", 24), ("xor i64 %p, 8", 8)])
    result = body.outline("i64", {"i64 %p": number}, lambda callee: callee.let(there) if back else "%p")
    body.data.append(to_pointer(body, body.let(f"sub i64 {result}, {back}") if back else result))


def integer_through_phi(body: Body) -> None:
    one, other = (to_integer(body, body.pointer()) for _ in range(2))
    body.data.append(to_pointer(body, body.merge("i64", one, other, body.flag())))


def rebased_integer(body: Body) -> None:
    """The sum starts from one object's address, and ends in another object."""
    base, goal = (to_integer(body, body.rng.choice(body.data)) for _ in range(2))
    if body.chance(0.5):
        distance = body.let(f"sub i64 {goal}, {base}")
    else:
        distance = body.outline("i64", {"i64 %a": goal, "i64 %b": base}, lambda callee: callee.let("sub i64 %a, %b"))
    body.data.append(to_pointer(body, body.let(f"add i64 {base}, {distance}")))


def rounded_base(body: Body) -> None:
    """Every object is aligned to 16 already, so the result does not depend on where it lies."""
    rng, tile = body.rng, variable(body.family, "tile")
    raised = f"add (i64 ptrtoint (ptr {tile} to i64), i64 {rng.choice([15, 16, 19])})"
    match rng.randrange(4):
        case 0:
            return body.touch(f"inttoptr (i64 add (i64 ptrtoint (ptr {tile} to i64), i64 16) to ptr)")
        case 1:
            raised = body.let(f"add i64 {to_integer(body, rng.choice([tile, body.pointer()]))}, 19")
        case 2:
            address = to_integer(body, body.offset(tile, "i8", 4))
            padding = body.let(f"and i64 {body.let(f'sub i64 0, {address}')}, 15")
            return body.touch(to_pointer(body, body.let(f"add i64 {address}, {padding}")))
    body.touch(to_pointer(body, body.let(f"and i64 {raised}, -16")))


def global_integer(body: Body) -> None:
    """A global address has the same bits as the flat one."""
    narrow = body.let(f"addrspacecast ptr {variable(body.family, 'heap')} to ptr addrspace(1)")
    address = body.let(f"ptrtoint ptr addrspace(1) {'%out' if body.target.is_amdgpu else narrow} to i64")
    offset = body.resize(body.let(f"and i32 {body.sum}, 28"), 32, 64)
    body.touch(to_pointer(body, body.let(f"add i64 {address}, {offset}")))


def struct_value(body: Body) -> None:
    is_integer = body.chance(0.3)
    last = "i64" if is_integer else "ptr"
    ty = f"{{ ptr, {{ i32, {last} }} }}"

    def pack(where: Body, one: str, other: str) -> str:
        half = where.let(f"insertvalue {ty} zeroinitializer, ptr {one}, 0")
        return where.let(f"insertvalue {ty} {half}, {last} {to_integer(where, other) if is_integer else other}, 1, 1")

    def unpack(where: Body, value: str) -> list[str]:
        second = as_pointer(where, last, where.let(f"extractvalue {ty} {value}, 1, 1"))
        return [where.let(f"extractvalue {ty} {value}, 0"), second]

    def swap(callee: Body) -> str:
        return pack(callee, *reversed(unpack(callee, "%s")))

    value = pack(body, body.pointer(), body.rng.choice(body.data))
    for _ in range(body.rng.randint(1, 2)):
        if body.chance(0.5):
            value = body.merge(ty, value, pack(body, body.pointer(), body.pointer()), body.flag())
        else:
            value = body.outline(ty, {f"{ty} %s": value}, swap if body.chance(0.6) else lambda _: "%s")
    body.data += unpack(body, value)
    body.touch(body.data[-2])


def candidate(result: str, callee: Body) -> str:
    callee.touch("%p")
    return result


def function_pointer(body: Body) -> None:
    """One of a few functions is called. Some give back another pointer, and some are also called by name."""
    rng, family = body.rng, body.family
    results = ["%p", "%p", "%q", variable(family, "heap"), variable(family, "tile")]
    parameters = ["ptr %p", "ptr %q"]
    functions = [
        body.function("ptr", parameters, partial(candidate, one)) for one in rng.sample(results, rng.randint(2, 4))
    ]
    chosen = functions[0]
    if body.chance(0.4):
        entries = ", ".join(f"ptr {functions[i % len(functions)]}" for i in range(4))
        space = rng.choice([1, 4])
        table = family.define_another("jumps", f"SYMBOL = internal addrspace({space}) constant [4 x ptr] [{entries}]")
        ty, index = f"ptr addrspace({space})", body.let(f"and i32 {body.sum}, 3")
        chosen = body.let(f"load ptr, {ty} {body.let(f'getelementptr inbounds ptr, {ty} {table}, i32 {index}')}")
    else:
        for other in functions[1:]:
            chosen = body.either(chosen, other) if body.chance(0.6) else body.merge("ptr", chosen, other, body.flag())
    for callee in [rng.choice(functions)] * body.chance(0.5) + [chosen]:
        body.data.append(body.call("ptr", callee, f"ptr {rng.choice(body.data)}", f"ptr {body.pointer()}"))


def integer_through_slot(body: Body) -> None:
    box, (ty, value) = body.stack("[2 x i64]"), pointer_or_integer(body, body.pointer())
    body.emit(f"store {ty} {value}, ptr {box}")
    moved = body.let(f"add i64 {body.let(f'load i64, ptr {box}')}, 32")
    body.emit(f"store i64 {moved}, ptr {body.offset(box, 'i64', 1)}")
    pointer = to_pointer(body, body.let(f"load i64, ptr {body.offset(box, 'i64', body.index(1))}"))
    body.touch(pointer)


CARRIERS = [
    *[integer_through_call, struct_value, function_pointer] * 2,
    *[integer_through_phi, integer_through_slot, rebased_integer, rounded_base, global_integer],
]
