"""Random accesses that a code generator expands, splits or lacks: transfers, atomics, vectors and constant memory."""

from gpu_body import Body, Target
from gpu_versions import PTX_ORDERS_LOADS_AND_STORES, nearest

# A transfer starts less than this far past its pointer.
SLACK = 32
INTEGER_ATOMICS = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat".split()
FLOAT_ATOMICS = "fadd fsub fmax fmin fmaximum fminimum".split()
# For each width: the type, the bits of 1.0, and the bits of the fraction.
FLOATS = {16: ("half", 0x3C00, 10), 32: ("float", 0x3F80_0000, 23), 64: ("double", 0x3FF << 52, 52)}


def transfer_length(body: Body) -> tuple[str, int]:
    """The operand, and the most that it can be."""
    rng, room = body.rng, body.family.reach - SLACK
    bits = rng.choice([32, 64, 64])
    if body.chance(0.3):
        most = rng.choice([mask for mask in (15, 63, 255) if mask <= room])
        return f"i{bits} {body.resize(body.let(f'and i32 {body.sum}, {most}'), 32, bits)}", most
    length = rng.choice([rng.choice([0, 1, 4, 8, 16]), rng.randint(1, 64), room, room - rng.randrange(32)])
    return f"i{bits} {length}", length


def transfer(body: Body) -> None:
    rng, kind = body.rng, body.rng.choice(["memcpy", "memmove", "memmove", "memset"])
    (length, most), alignment = transfer_length(body), rng.choice([1, 4, 16])
    to_start, from_start = (body.index(SLACK - alignment) for _ in range(2))
    # Two pointers are equal or in different objects, and memcpy's two ranges must be equal or disjoint.
    if kind == "memcpy":
        to_start, from_start = rng.sample(["0", "16"], 2) if most <= 16 else (to_start, to_start)
    destination = f"ptr align {alignment} {body.offset(body.pointer(), 'i8', to_start)}"
    if kind == "memset":
        source = f"i8 {rng.choice(['0', '90', body.resize(body.sum, 32, 8)])}"
    else:
        source = f"ptr align {alignment} {body.offset(body.source(), 'i8', from_start)}"
    types = f"{'p0' if kind == 'memset' else 'p0.p0'}.{length.split()[0]}"
    body.emit(f"call void @llvm.{kind}.{types}({destination}, {source}, {length}, i1 {int(body.chance(0.1))})")


def shift_table(body: Body) -> None:
    destination, source = (body.offset(body.rng.choice(body.tables), "ptr", body.index(1)) for _ in range(2))
    body.emit(f"call void @llvm.memmove.p0.p0.i64(ptr align 8 {destination}, ptr align 8 {source}, i64 24, i1 0)")


def scopes(target: Target) -> list[str]:
    if target.is_amdgpu:
        return ["", "agent", "workgroup", "wavefront", "singlethread", "agent-one-as"]
    return ["", "device", "block", *([] if target.is_before_sm(90) else ["cluster"])]


def ordering(body: Body, *stronger: str) -> str:
    order = "monotonic" if body.target.is_before_sm(70) else body.rng.choice(["monotonic", "seq_cst", *stronger])
    return f'syncscope("{body.rng.choice(scopes(body.target))}") {order}'


def load_or_store_ordering(body: Body, stronger: str) -> str:
    scope, order = ordering(body, stronger).split()
    return f"{scope} {order if body.target.is_amdgpu or PTX_ORDERS_LOADS_AND_STORES else 'monotonic'}"


def float_atomic(body: Body, address: str, bits: int) -> None:
    """Both operands are small multiples of 1/256, so that nothing is rounded or flushed, or is not a number."""
    ty, one, fraction_bits = FLOATS[bits]
    fraction = body.let(
        f"shl i{bits} {body.resize(body.let(f'and i32 {body.sum}, 255'), 32, bits)}, {fraction_bits - 8}"
    )
    body.emit(f"store i{bits} {body.let(f'or i{bits} {fraction}, {one}')}, ptr {address}")
    order = ordering(body, "acq_rel")
    old = body.let(f"atomicrmw {nearest(body.rng.choice(FLOAT_ATOMICS))} ptr {address}, {ty} 1.5 {order}")
    body.mix(body.let(f"bitcast {ty} {old} to i{bits}"), bits)


def unguarded_atomic(body: Body, pointer: str) -> None:
    rng = body.rng
    # Stock llc tests for the stack before a flat 64-bit atomic, and on gfx803 does not ask for what that test needs.
    bits = rng.choice([8, 16, 32, 32, 32 if body.target.processor == "gfx803" else 64])
    ty, alignment = f"i{bits}", f"align {bits // 8}"
    address, operand = body.offset(pointer, ty, body.index(3)), body.resize(body.sum, 32, bits)
    place, volatile = f"ptr {address}", "volatile" * body.chance(0.1)
    match rng.randrange(8):
        case 0:
            order = load_or_store_ordering(body, "acquire")
            body.mix(body.let(f"load atomic {volatile} {ty}, {place} {order}, {alignment}"), bits)
        case 1:
            order = load_or_store_ordering(body, "release")
            body.emit(f"store atomic {volatile} {ty} {operand}, {place} {order}, {alignment}")
        case 2:
            expected = body.let(f"load {ty}, {place}") if body.chance(0.7) else "7"
            orders = f"{ordering(body, 'acquire', 'release', 'acq_rel')} monotonic"
            pair = body.let(f"cmpxchg {volatile} {place}, {ty} {expected}, {ty} {operand} {orders}")
            body.mix(body.let(f"extractvalue {{ {ty}, i1 }} {pair}, 0"), bits)
            body.mix(body.let(f"extractvalue {{ {ty}, i1 }} {pair}, 1"), 1)
        case 3 | 4 if bits in FLOATS:
            float_atomic(body, address, bits)
        case _:
            order = ordering(body, "acquire", "release", "acq_rel")
            operation = nearest(rng.choice(INTEGER_ATOMICS))
            old = body.let(f"atomicrmw {volatile} {operation} {place}, {ty} {operand} {order}")
            if body.chance(0.7):
                body.mix(old, bits)


def atomic(body: Body) -> None:
    """PTX has no atomic on the stack, and for gfx1250 stock llc fails on most that it can see to be there."""
    pointer, target = body.pointer(), body.target
    if "stack" not in body.family.homes or (target.is_amdgpu and target.processor != "gfx1250"):
        return unguarded_atomic(body, pointer)
    test = "amdgcn.is.private" if target.is_amdgpu else "nvvm.isspacep.local"
    with body.only_if(body.let(f"xor i1 {body.let(f'call i1 @llvm.{test}(ptr {pointer})')}, true")):
        unguarded_atomic(body, pointer)


def lane_mask(body: Body, lanes: int) -> str:
    return f"<{lanes} x i1> {body.let(f'bitcast i{lanes} {body.resize(body.sum, 32, lanes)} to <{lanes} x i1>')}"


def data_vector(body: Body) -> None:
    lanes, bits = body.rng.choice([(2, 32), (3, 32), (4, 32), (8, 32), (2, 64), (2, 16), (8, 16), (4, 8)])
    ty, alignment = f"<{lanes} x i{bits}>", body.rng.choice([4, 16])
    source, destination = (
        body.offset(one, "i8", body.index(32 - alignment)) for one in (body.source(), body.pointer())
    )
    if body.chance(0.25) and lanes <= 4:
        mask, types = lane_mask(body, lanes), f"v{lanes}i{bits}.p0"
        vector = body.let(
            f"call {ty} @llvm.masked.load.{types}(ptr {source}, i32 {alignment}, {mask}, {ty} splat (i{bits} 5))"
        )
        mask = lane_mask(body, lanes)
        body.emit(f"call void @llvm.masked.store.{types}({ty} {vector}, ptr {destination}, i32 4, {mask})")
    else:
        vector = body.let(f"load {'volatile' * body.chance(0.1)} {ty}, ptr {source}, align {alignment}")
        changed = body.let(f"add {ty} {vector}, splat (i{bits} 3)")
        body.emit(f"store {'volatile' * body.chance(0.1)} {ty} {changed}, ptr {destination}, align {alignment}")
    body.mix(body.let(f"extractelement {ty} {vector}, i32 {body.rng.randrange(lanes)}"), bits)


def pointer_vector(body: Body) -> None:
    rng, ty = body.rng, "<2 x ptr>"
    if body.chance(0.3):
        vector = body.let(f"load {ty}, ptr {rng.choice(body.tables)}, align 8")
    else:
        half = body.let(f"insertelement {ty} poison, ptr {body.pointer()}, i32 0")
        vector = body.let(f"insertelement {ty} {half}, ptr {body.pointer()}, i32 1")
    if body.chance(0.4):
        swapped = body.let(f"shufflevector {ty} {vector}, {ty} poison, <2 x i32> <i32 1, i32 0>")
        vector = body.let(f"select {lane_mask(body, 2)}, {ty} {vector}, {ty} {swapped}")
    if body.chance(0.3):
        body.emit(f"store {ty} {vector}, ptr {rng.choice(body.tables)}, align 8")
    if body.chance(0.5):
        places = f"{ty} {body.let(f'getelementptr inbounds i32, {ty} {vector}, <2 x i32> <i32 1, i32 2>')}, i32 4"
        numbers = body.let(
            f"call <2 x i32> @llvm.masked.gather.v2i32.v2p0({places}, {lane_mask(body, 2)}, <2 x i32> splat (i32 5))"
        )
        body.mix(body.let(f"bitcast <2 x i32> {numbers} to i64"), 64)
        mask = lane_mask(body, 2)
        body.emit(f"call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> <i32 8, i32 9>, {places}, {mask})")
    body.data.append(body.let(f"extractelement {ty} {vector}, i32 {body.index(1)}"))


def read_source(body: Body) -> None:
    source = body.rng.choice(body.sources)
    if body.chance(0.4):
        source = body.either(source, body.pointer())
        body.sources.append(source)
    bits = body.rng.choice([8, 32, 64])
    address = body.offset(source, f"i{bits}", body.index(3))
    body.mix(body.let(f"load {'volatile' * body.chance(0.1)} i{bits}, ptr {address}"), bits)


def new_callee(body: Body) -> Body:
    """A function that has read through its only pointer, `%p`."""
    callee = Body(body.family)
    callee.data.append("%p")
    callee.sources.append("%p")
    callee.mix(callee.let("load i32, ptr %p"))
    return callee


def define_callee(callee: Body) -> str:
    callee.emit(f"ret i32 {callee.sum}")
    header = f"define {callee.family.linkage()} i32 SYMBOL(ptr %p, i32 %n, i1 %writes) noinline"
    return callee.family.define(f"leaf{len(callee.family.definitions)}", callee.text(header))


def outlined_access(body: Body) -> None:
    """With only one caller, the callee can be told all that is known about its pointer."""
    callee = new_callee(body)
    body.rng.choice([transfer, transfer, atomic, data_vector])(callee)
    body.mix(body.let(f"call i32 {define_callee(callee)}(ptr {body.pointer()}, i32 {body.sum}, i1 true)"))


def guarded_write(body: Body) -> None:
    """Calls a function that writes if it is told to: once for what may be constant, in vain, and once for data.

    Stock LLVM emits the impossible write too if it can see the space, which the two calls prevent.
    """
    callee = new_callee(body)
    with callee.only_if("%writes"):
        match body.rng.randrange(3):
            case 0:
                callee.touch("%p")
            case 1:
                transfer(callee)
            case _ if body.target.is_amdgpu:
                unguarded_atomic(callee, "%p")
            case _:
                atomic(callee)
    symbol = define_callee(callee)
    for pointer, writes in (body.rng.choice(body.sources), "%never"), (body.pointer(), "true"):
        body.mix(body.let(f"call i32 {symbol}(ptr {pointer}, i32 {body.sum}, i1 {writes})"))


ACCESSES = [
    *[transfer, atomic, outlined_access] * 3,
    *[shift_table, data_vector, pointer_vector, read_source, guarded_write],
]
