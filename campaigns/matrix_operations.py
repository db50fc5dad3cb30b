"""Every kind of access and intrinsic that ferrule-infer-as rewrites, as a few lines of IR each.

The lines access `%p`, or copy from `%q` to it. `%n` is a number that is not known, and `%r` the result if there is one.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum

from tools import LLVM_MAJOR


class Effect(Enum):
    READ = "read"
    WRITE = "write"
    ATOMIC = "atomic"


@dataclass(frozen=True)
class Operation:
    lines: str
    result: str = "void"
    # What it must do through each of its pointers. None is for a hint or a query, which may leave no access.
    effects: tuple[Effect | None, ...] = (None,)
    # The spaces in which it is defined to run, if not in all in which its effect is.
    only_in: tuple[str, ...] = ()
    # The space that it accesses, if that is not its pointer's.
    lands_in: str | None = None

    @property
    def name(self) -> str:
        return self.lines.splitlines()[-1]


READS, WRITES, UPDATES = (Effect.READ,), (Effect.WRITE,), (Effect.ATOMIC,)
SCALAR_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "ptr": 64}
INTEGERS = ["i8", "i16", "i32", "i64", "i128"]
FLOATS = ["half", "bfloat", "float", "double", "<2 x half>", "<2 x bfloat>"]
INTEGER_UPDATES = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap".split()
INTEGER_UPDATES += ["usub_cond", "usub_sat"] * (LLVM_MAJOR >= 20)
FLOAT_UPDATES = ["fadd", "fsub", "fmax", "fmin"]
FLOAT_UPDATES += ["fmaximum", "fminimum"] * (LLVM_MAJOR >= 21) + ["fmaximumnum", "fminimumnum"] * (LLVM_MAJOR >= 23)
ORDERS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]
AMDGPU_SCOPES = ["", "agent", "workgroup", "wavefront", "singlethread", "one-as", "agent-one-as"]
NVPTX_SCOPES = ["", "device", "block", "cluster", "singlethread"]
# Around the lengths at which each back end changes from straight code to a loop.
LENGTHS = ["3", "64", "127", "128", "%n", "1104"]


def bits(ty: str) -> int:
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", ty):
        return int(vector[1]) * bits(vector[2])
    return SCALAR_BITS.get(ty) or int(ty[1:])


def value(ty: str) -> str:
    """Lines that make `%v` of that type from `%n`."""
    if ty == "ptr":
        return "%v = inttoptr i64 %n to ptr\n"
    resize = "trunc" if bits(ty) < 64 else "sext" if bits(ty) > 64 else "bitcast"
    return f"%bits = {resize} i64 %n to i{bits(ty)}\n%v = bitcast i{bits(ty)} %bits to {ty}\n"


def plain_accesses() -> Iterator[Operation]:
    vectors = ["<3 x i8>", "<2 x half>", "<3 x i32>", "<4 x i32>", "<8 x i32>"]
    for ty in ["i1", *INTEGERS, "float", "ptr", *vectors]:
        for volatile, alignment in [("", 1), ("", 32), ("volatile ", 32)]:
            yield Operation(f"%r = load {volatile}{ty}, ptr %p, align {alignment}", ty, READS)
            yield Operation(f"{value(ty)}store {volatile}{ty} %v, ptr %p, align {alignment}", effects=WRITES)
    for volatile in ["", "volatile "]:
        yield Operation(f"%r = load {volatile}i32, ptr %p, !invariant.load !{{}}", "i32", READS)
    yield Operation(f"{value('i32')}store i32 %v, ptr %p, !nontemporal !{{i32 1}}", effects=WRITES)


def atomic(kind: str, ty: str, order: str, scope: str, volatile: str = "", marks: str = "") -> Operation:
    place = f'syncscope("{scope}") ' if scope else ""
    aligned = f", align {bits(ty) // 8}{marks}"
    match kind:
        case "load":
            return Operation(f"%r = load atomic {volatile}{ty}, ptr %p {place}{order}{aligned}", ty, READS)
        case "store":
            line = f"store atomic {volatile}{ty} %v, ptr %p {place}{order}{aligned}"
            return Operation(value(ty) + line, effects=WRITES)
        case "cmpxchg":
            line = f"%r = cmpxchg {volatile}ptr %p, {ty} zeroinitializer, {ty} %v {place}{order} monotonic{aligned}"
            return Operation(value(ty) + line, f"{{ {ty}, i1 }}", UPDATES)
    line = f"%r = atomicrmw {volatile}{kind} ptr %p, {ty} %v {place}{order}{aligned}"
    return Operation(value(ty) + line, ty, UPDATES)


def atomics(scopes: list[str]) -> Iterator[Operation]:
    """Every operation on every type, with orders and usual scopes in turn; then every order and scope on one type."""
    orders = {
        "load": ["unordered", "monotonic", "acquire", "seq_cst"],
        "store": ["unordered", "monotonic", "release", "seq_cst"],
    }
    typed = [
        *itertools.product([*INTEGER_UPDATES, "cmpxchg", "load", "store"], INTEGERS),
        *itertools.product(FLOAT_UPDATES, FLOATS),
        *itertools.product(["xchg", "load", "store"], ["half", "float", "double", "ptr"]),
        ("cmpxchg", "ptr"),
    ]
    for turn, (kind, ty) in enumerate(typed):
        allowed = orders.get(kind, ORDERS)
        yield atomic(kind, ty, allowed[(turn + turn // 5) % len(allowed)], scopes[turn // 2 % 3])
    for kind in ["add", "xchg", "cmpxchg", "load", "store"]:
        yield atomic(kind, "i32", "monotonic", "", volatile="volatile ")
        for order, scope in itertools.product(orders.get(kind, ORDERS), scopes):
            yield atomic(kind, "i32", order, scope)
    yield atomic("load", "i32", "acquire", "", marks=", !invariant.load !{}")
    if "agent" in scopes:
        # Only with these does AMDGPU use most of the instructions that it has for global memory.
        marks = ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.no.remote.memory !{}, !amdgpu.ignore.denormal.mode !{}"
        for kind, ty in [
            *itertools.product(INTEGER_UPDATES, ["i32", "i64"]),
            *itertools.product(FLOAT_UPDATES, FLOATS),
        ]:
            yield atomic(kind, ty, "monotonic", "agent", marks=marks)


def blocks() -> Iterator[Operation]:
    shapes = [("", length, alignment, "false") for length, alignment in zip(LENGTHS, itertools.cycle([1, 16]))]
    shapes += [
        ("", "35", 4, "false"),
        ("", "%n", 16, "false"),
        ("", "40", 4, "true"),
        ("", "%n", 4, "true"),
        (".inline", "160", 16, "false"),
    ]
    for suffix, length, alignment, volatile in shapes:
        rest = f"i64 {length}, i1 {volatile})"
        fill = f"call void @llvm.memset{suffix}(ptr align {alignment} %p, i8 %v, {rest}"
        yield Operation(value("i8") + fill, effects=WRITES)
        for name in [f"memcpy{suffix}"] if suffix else ["memcpy", "memmove"]:
            line = f"call void @llvm.{name}(ptr align {alignment} %p, ptr align {alignment} %q, {rest}"
            yield Operation(line, effects=(Effect.WRITE, Effect.READ))


def masked_accesses() -> Iterator[Operation]:
    def aligned(ty: str, address: str, alignment: int) -> str:
        return f"{ty} align {alignment} {address}" if LLVM_MAJOR >= 22 else f"{ty} {address}, i32 {alignment}"

    ty, adjacent, lanes = "<8 x i32>", aligned("ptr", "%p", 32), aligned("<8 x ptr>", "%each", 4)
    start = value(ty) + "%low = trunc i64 %n to i8\n%mask = bitcast i8 %low to <8 x i1>\n"
    start += f"%each = getelementptr inbounds i32, ptr %p, {ty} %v\n"
    for mask in ["<8 x i1> %mask", "<8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 1, i1 0>"]:
        for read, write, address in [("load", "store", adjacent), ("gather", "scatter", lanes)]:
            yield Operation(f"{start}%r = call {ty} @llvm.masked.{read}({address}, {mask}, {ty} poison)", ty, READS)
            yield Operation(f"{start}call void @llvm.masked.{write}({ty} %v, {address}, {mask})", effects=WRITES)


def amdgpu_intrinsics() -> Iterator[Operation]:
    for space in ["shared", "private"]:
        yield Operation(f"%r = call i1 @llvm.amdgcn.is.{space}(ptr %p)", "i1")
    # Since 20 the last three are read as atomicrmw.
    updates = {"fmin.num": "float", "fmax.num": "float"}
    updates |= {"fadd": "float", "fmin": "double", "fmax": "double"} if LLVM_MAJOR < 20 else {}
    for update, ty in updates.items():
        yield Operation(f"{value(ty)}%r = call {ty} @llvm.amdgcn.flat.atomic.{update}(ptr %p, {ty} %v)", ty, UPDATES)
    buffer, records = "ptr addrspace(8)", "i64 %n" if LLVM_MAJOR >= 22 else "i32 64"
    yield Operation(f"%r = call {buffer} @llvm.amdgcn.make.buffer.rsrc(ptr %p, i16 0, {records}, i32 0)", buffer)
    if LLVM_MAJOR >= 21:
        yield Operation("call void @llvm.amdgcn.load.to.lds(ptr %p, ptr addrspace(3) null, i32 4, i32 0, i32 0)")
    if LLVM_MAJOR >= 22:
        yield from gfx1250_intrinsics()


def gfx1250_intrinsics() -> Iterator[Operation]:
    yield Operation("call void @llvm.amdgcn.flat.prefetch(ptr %p, i32 0)")
    scope = 'metadata !{!"agent"}'
    policy = f"i32 0, {scope}" if LLVM_MAJOR >= 23 else "i32 0"
    for ty, shape in [("i32", "32x4B"), ("<2 x i32>", "16x8B"), ("<4 x i32>", "8x16B")]:
        monitor = f"%r = call {ty} @llvm.amdgcn.flat.load.monitor.b{bits(ty)}(ptr %p, {policy})"
        load = f"%r = call {ty} @llvm.amdgcn.cooperative.atomic.load.{shape}(ptr %p, i32 2, {scope})"
        store = f"call void @llvm.amdgcn.cooperative.atomic.store.{shape}(ptr %p, {ty} %v, i32 3, {scope})"
        yield Operation(monitor, ty, READS)
        yield Operation(load, ty, READS)
        yield Operation(value(ty) + store, effects=WRITES)


def nvptx_intrinsics() -> Iterator[Operation]:
    for space in ["global", "shared", "shared.cluster", "local", "const"]:
        yield Operation(f"%r = call i1 @llvm.nvvm.isspacep.{space}(ptr %p)", "i1")
    if LLVM_MAJOR >= 22:
        yield Operation("call void @llvm.nvvm.prefetch.tensormap(ptr %p)")
    word, matrix, fragments = value("i32"), "sync.aligned.m8n8.x1.b16", ("global", "shared")
    yield Operation(f"%r = call i32 @llvm.nvvm.ldmatrix.{matrix}(ptr %p)", "i32", READS, ("shared",))
    if LLVM_MAJOR >= 22:
        yield Operation(f"{word}call void @llvm.nvvm.stmatrix.{matrix}(ptr %p, i32 %v)", "void", WRITES, ("shared",))
    load = "%r = call i32 @llvm.nvvm.wmma.m8n8k32.load.a.row.stride.s4(ptr %p, i32 %v)"
    store = "call void @llvm.nvvm.wmma.m8n8k32.store.d.row.s32(ptr %p, i32 %v, i32 %v)"
    yield Operation(word + load, "i32", READS, fragments)
    yield Operation(word + store, "void", WRITES, fragments)
    yield from nvptx_twins()


def nvptx_twins() -> Iterator[Operation]:
    """The intrinsics that have another name in a specific space."""

    def call(result: str, name: str, rest: str = "", effect: Effect | None = None, space: str = "shared") -> Operation:
        line = f"{'%r = ' * (result != 'void')}call {result} @llvm.nvvm.{name}(ptr %p{rest})"
        return Operation(value("i32") + line, result, (effect,), (space,))

    yield call("void", "mbarrier.init", ", i32 %v", Effect.WRITE)
    yield call("void", "mbarrier.inval", "", Effect.WRITE)
    yield call("i1", "mbarrier.test.wait", ", i64 %n", Effect.WRITE)
    for arrive in ["mbarrier.arrive", "mbarrier.arrive.drop"]:
        yield call("i64", arrive, "", Effect.WRITE)
        yield call("i64", f"{arrive}.noComplete", ", i32 %v", Effect.WRITE)
    for suffix in ["", ".noinc"]:
        yield call("void", f"cp.async.mbarrier.arrive{suffix}", "", Effect.WRITE)
    yield call("i32", "getctarank")
    mapped = "%mapa = call ptr @llvm.nvvm.mapa(ptr %p, i32 1)\n%r = load i32, ptr %mapa"
    yield Operation(mapped, "i32", READS, ("shared", "cluster"), lands_in="cluster")
    if LLVM_MAJOR < 21:
        return
    for level in ["L1", "L2"]:
        yield Operation(f"call void @llvm.nvvm.prefetch.{level}(ptr %p)", effects=READS)
    yield call("void", "applypriority.L2.evict.normal", ", i64 128", Effect.READ, "global")
    yield call("void", "discard.L2", ", i64 128", Effect.WRITE, "global")
    yield call("void", "st.bulk", ", i64 %n, i64 0", Effect.WRITE)
    # A kernel may use only one size of group.
    yield call("void", "tcgen05.alloc.cg1", ", i32 %v", Effect.WRITE)
    yield call("void", "tcgen05.commit.cg1")
    yield call("void", "tcgen05.commit.mc.cg1", ", i16 3")


def operations(is_amdgpu: bool) -> list[Operation]:
    own = amdgpu_intrinsics() if is_amdgpu else nvptx_intrinsics()
    hints = [
        Operation("call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)"),
        Operation("%r = call i64 @llvm.objectsize(ptr %p, i1 false, i1 true, i1 false)", "i64"),
    ]
    scopes = AMDGPU_SCOPES if is_amdgpu else NVPTX_SCOPES
    # An update whose result is not used has instructions of its own.
    updates = [one for one in atomics(scopes) if re.search("atomicrmw (?!add|xchg).*align [48]", one.name)]
    unused = [replace(one, lines=one.lines.replace("%r = ", ""), result="void") for one in updates]
    return [*plain_accesses(), *atomics(scopes), *unused, *blocks(), *masked_accesses(), *hints, *own]
