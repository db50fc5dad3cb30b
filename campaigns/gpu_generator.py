"""Random GPU kernels that pass pointers through branches, loops, calls, memory and integers.

Every pointer to data is aligned to 16 and has its family's reach ahead of it, and no two point at different places in
one object, so the kernels are free of undefined behaviour. No address reaches the output.
"""

import random

from gpu_accesses import ACCESSES
from gpu_body import Body, Family, Target
from gpu_launch import BUFFER_BYTES, INTEGER_ARGUMENT
from gpu_versions import KERNELS_MAY_BE_ANNOTATED

PAIR = "{ ptr, i32, ptr }"
# Past its threshold a back end makes a loop of a transfer: NVPTX's are 64 and 128 bytes, and AMDGPU's is 1,024.
REACHES = [96] * 8 + [288] * 7 + [1120]
# The data in an object may start this far into it.
MARGIN = 16
HOMES = ["out", "stack", "tile", "heap", "dynamic"]


def flat(symbol: str, space: int) -> str:
    return f"addrspacecast (ptr addrspace({space}) {symbol} to ptr)"


def variable(family: Family, role: str) -> str:
    """A flat pointer to one of the family's variables."""
    rng, words = family.rng, (family.reach + MARGIN) // 8
    match role:
        case "tile":
            space, linkage, rest = 3, "internal", f"global [{words} x i64] poison"
        case "dynamic":
            space, linkage, rest = 3, "external", "global [0 x i64]"
        case "table":
            space, linkage, rest = 3, "internal", "global [4 x ptr] poison"
        case "heap":
            space, linkage, rest = 1, rng.choice(["internal", "protected"]), f"global [{words} x i64] zeroinitializer"
        case _:
            numbers = ", ".join(f"i64 {rng.getrandbits(63)}" for _ in range(words))
            kind = rng.choice(["constant", "externally_initialized global"])
            space, linkage, rest = 4, rng.choice(["internal", "protected"]), f"{kind} [{words} x i64] [{numbers}]"
    return flat(family.define(role, f"SYMBOL = {linkage} addrspace({space}) {rest}, align 16"), space)


def branch(body: Body, condition: str, pointer: str) -> None:
    """Touches the pointer only if the condition holds, and keeps it or another."""
    before, other = body.block, body.pointer()
    with body.only_if(condition):
        body.touch(pointer)
        inside = body.block
    body.data.append(body.let(f"phi ptr [{pointer}, %{inside}], [{other}, %{before}]"))


def test_null(body: Body) -> None:
    maybe = body.either(body.pointer(), "null")
    branch(body, body.let(f"icmp ne ptr {maybe}, null"), maybe)


def test_space(body: Body) -> None:
    pointer = body.pointer()
    amdgpu_tests = ["amdgcn.is.shared", "amdgcn.is.private"]
    nvptx_tests = ["nvvm.isspacep.shared", "nvvm.isspacep.global", "nvvm.isspacep.local"]
    name = body.rng.choice(amdgpu_tests if body.target.is_amdgpu else nvptx_tests)
    test = body.let(f"call i1 @llvm.{name}(ptr {pointer})")
    branch(body, test if body.chance(0.7) else body.let(f"xor i1 {test}, true"), pointer)


def pass_narrow_null(body: Body) -> None:
    """Passes an LDS pointer that is never zero, but may be LDS's own null, to a function that makes it flat."""
    if not body.target.is_amdgpu or "tile" not in body.family.homes:
        return test_null(body)
    symbol = body.family.define(
        "widen",
        f"define {body.family.linkage()} ptr SYMBOL(ptr addrspace(3) %p) noinline {{\n"
        "%flat = addrspacecast ptr addrspace(3) %p to ptr\nret ptr %flat\n}",
    )
    ty = "ptr addrspace(3)"
    inside = body.let(f"getelementptr inbounds i8, {ty} @{body.family.name}_tile, i32 {MARGIN}")
    maybe = body.let(f"select i1 {body.flag()}, {ty} {inside}, {ty} inttoptr (i32 -1 to {ty})")
    # A compare of the pointer itself would be narrowed again, and that would hide a wrong cast.
    box = body.stack("ptr")
    body.emit(f"store volatile ptr {body.let(f'call ptr {symbol}({ty} {maybe})')}, ptr {box}")
    body.mix(body.let(f"icmp eq i64 {body.let(f'load volatile i64, ptr {box}')}, 0"), 1)


def loop(body: Body) -> None:
    label, before, first = body.fresh("loop"), body.block, body.pointer()
    end = body.offset(first, "i32", 3)
    body.emit(f"br label %{label}")
    body.start(label)
    cursor = body.let(f"phi ptr [{first}, %{before}], [%{label}.next, %{label}]")
    body.emit(f"store i32 {body.sum}, ptr {cursor}\n%{label}.next = getelementptr inbounds i32, ptr {cursor}, i32 1")
    body.emit(f"br i1 {body.let(f'icmp ult ptr %{label}.next, {end}')}, label %{label}, label %{label}.end")
    body.start(f"{label}.end")


def fill(body: Body, table: str) -> None:
    usual = body.pointer()
    for slot in range(4):
        body.emit(f"store ptr {usual if body.chance(0.8) else body.pointer()}, ptr {body.offset(table, 'ptr', slot)}")
    body.tables.append(table)


def new_table(body: Body) -> None:
    table = body.stack("[4 x ptr]")
    if not body.tables or body.chance(0.6):
        return fill(body, table)
    source = body.rng.choice(body.tables)
    body.emit(f"call void @llvm.memcpy.p0.p0.i64(ptr align 8 {table}, ptr align 8 {source}, i64 32, i1 0)")
    body.tables.append(table)


def call(body: Body, helper: str, depth: int) -> None:
    pair = body.let(f"insertvalue {PAIR} zeroinitializer, ptr {body.pointer()}, 2")
    passing = "byval([4 x ptr]) align 8" if helper.endswith("copy") else ""
    pointers = f"ptr {body.pointer()}, {PAIR} {pair}, ptr {passing} {body.rng.choice(body.tables)}, ptr {body.source()}"
    result = body.let(f"call {PAIR} @{helper}({pointers}, i32 {body.sum}, i32 {depth}, i1 %never)")
    body.mix(body.let(f"extractvalue {PAIR} {result}, 1"))
    body.data.append(body.let(f"extractvalue {PAIR} {result}, 0"))


def move_pointer(body: Body) -> None:
    rng, pointer = body.rng, body.pointer()
    match rng.randrange(12):
        case 0:
            body.data.append(body.either(pointer, body.pointer()))
        case 1:
            body.emit(f"store ptr {pointer}, ptr {body.slot()}")
        case 2:
            body.emit(f"store i64 {body.let(f'ptrtoint ptr {pointer} to i64')}, ptr {body.slot()}")
        case 3:
            # The pass may not look into a function that the linker can replace.
            text = "define weak void SYMBOL(ptr %slot, ptr %p) {\nstore ptr %p, ptr %slot\nret void\n}"
            body.emit(f"call void {body.family.define('opaque', text)}(ptr {body.slot()}, ptr {pointer})")
        case 4:
            bits = body.resize(body.let(f"and i32 {body.sum}, 12"), 32, 64)
            address = body.let(f"ptrtoint ptr {pointer} to i64")
            moved = body.let(f"{rng.choice(['xor', 'add', 'or'])} i64 {address}, {bits}")
            body.touch(body.let(f"inttoptr i64 {moved} to ptr"))
        case 5:
            body.mix(body.let(f"icmp eq ptr {pointer}, {body.pointer()}"), 1)
        case 6:
            body.tables.append(body.either(rng.choice(body.tables), rng.choice(body.tables)))
        case 7:
            box = body.stack("ptr")
            body.emit(f"store ptr {rng.choice(body.tables)}, ptr {box}")
            body.tables.append(body.let(f"load ptr, ptr {box}"))
        case 8:
            new_table(body)
        case _:
            body.data.append(body.let(f"load ptr, ptr {body.slot()}"))


def step(body: Body) -> None:
    if body.family.helpers and body.chance(0.15):
        call(body, body.rng.choice(body.family.helpers), depth=1)
    elif body.chance(0.4):
        body.rng.choice(ACCESSES)(body)
    else:
        body.rng.choice([*[move_pointer] * 12, test_null, test_space, pass_narrow_null, loop])(body)
    body.touch(body.pointer())


def finish(body: Body) -> None:
    half = body.let(f"insertvalue {PAIR} poison, ptr {body.pointer()}, 0")
    body.emit(f"ret {PAIR} {body.let(f'insertvalue {PAIR} {half}, i32 {body.sum}, 1')}")


def helper(family: Family, name: str, nameable: list[str]) -> str:
    """`nameable` are the constants that point at data."""
    body = Body(family)
    if nameable and body.chance(0.3):
        body.data.append(family.rng.choice(nameable))
    body.data += ["%p", body.let(f"extractvalue {PAIR} %pair, 2")]
    body.sources.append("%source")
    body.tables.append("%table")
    for _ in range(family.rng.randint(1, 4)):
        step(body)
    if body.chance(0.3):
        body.emit(f"br i1 {body.let('icmp eq i32 %depth, 0')}, label %last, label %deeper")
        body.start("last")
        finish(body)
        body.start("deeper")
        call(body, name, depth=0)
    finish(body)
    table = "ptr byval([4 x ptr]) align 8" if name.endswith("copy") else "ptr"
    parameters = f"ptr %p, {PAIR} %pair, {table} %table, ptr %source, i32 %n, i32 %depth, i1 %never"
    return body.text(f"define {family.linkage()} {PAIR} @{name}({parameters}) {'noinline' * body.chance(0.5)}")


def copy_object(body: Body, destination: str, source: str) -> None:
    """By a loop that stays one, since the transfers are among what is tested."""
    label, before = body.fresh("copy"), body.block
    body.emit(f"br label %{label}")
    body.start(label)
    at = body.let(f"phi i32 [0, %{before}], [%{label}.next, %{label}]")
    vector = body.let(f"load <2 x i64>, ptr {body.offset(source, 'i8', at)}")
    body.emit(f"store <2 x i64> {vector}, ptr {body.offset(destination, 'i8', at)}\n%{label}.next = add i32 {at}, 16")
    more = body.let(f"icmp ult i32 %{label}.next, {body.family.reach + MARGIN}")
    body.emit(f"br i1 {more}, label %{label}, label %{label}.end, !llvm.loop !0")
    body.start(f"{label}.end")


def carve(body: Body, base: str) -> str:
    """Skips the margin in a function that cannot be inlined before the link, as if another module held it."""
    text = f"define weak ptr SYMBOL(ptr %p) {{\n%q = getelementptr inbounds i8, ptr %p, i64 {MARGIN}\nret ptr %q\n}}"
    return body.let(f"call ptr {body.family.define('carve', text)}(ptr {base})")


def annotate_kernel(family: Family) -> None:
    """Metadata has no names, so the kernel's name serves as a number that no other node has."""
    node = f"!{int(family.name, 36)}"
    family.define("annotation", f'!nvvm.annotations = !{{{node}}}\n{node} = !{{ptr @{family.name}, !"kernel", i32 1}}')


def kernel_text(body: Body, parameters: str) -> str:
    convention = "amdgpu_kernel" if body.target.is_amdgpu else "ptx_kernel"
    # Most kernels are annotated where they can be. Drawing for that would change all that the seed gives afterwards.
    if KERNELS_MAY_BE_ANNOTATED and not body.target.is_amdgpu and body.count % 4:
        convention = ""
        annotate_kernel(body.family)
    return body.text(f"define protected {convention} void @{body.family.name}({parameters})")


def kernel(family: Family, carved: list[str]) -> str:
    """Each object starts as a copy of its own part of the buffer, and is copied back at the end."""
    body, is_amdgpu, size = Body(family), family.target.is_amdgpu, family.reach + MARGIN
    body.emit(f"%never = icmp ne i32 %n, {INTEGER_ARGUMENT}")
    out = body.let("addrspacecast ptr addrspace(1) %out to ptr") if is_amdgpu else "%out"
    mirrors = {}
    for position, home in enumerate(family.homes, start=1):
        base = (
            out if home == "out" else body.stack(f"[{size // 4} x i32]") if home == "stack" else variable(family, home)
        )
        if home != "out":
            mirrors[base] = body.offset(out, "i8", position * size)
            copy_object(body, base, mirrors[base])
        body.data.append(carve(body, base) if home in carved else base)
    body.sources.append(variable(family, "constants"))
    new_table(body)
    if body.chance(0.4):
        fill(body, variable(family, "table"))
    for _ in range(family.rng.randint(3, 9)):
        step(body)
    for base, mirror in mirrors.items():
        copy_object(body, mirror, base)
    body.emit(f"store i32 {body.sum}, ptr {body.offset(out, 'i8', BUFFER_BYTES - 4)}\nret void")
    return kernel_text(body, f"ptr{' addrspace(1)' * is_amdgpu} %out, i32 %n")


def family_text(rng: random.Random, target: Target, name: str) -> str:
    family = Family(rng, target, name, rng.choice(REACHES), rng.sample(HOMES, rng.randint(1, 4)))
    carved = family.homes[: rng.choice([0, 0, 1, len(HOMES), len(HOMES)])]
    nameable = [variable(family, home) for home in family.homes if home not in ("out", "stack", *carved)]
    functions = []
    for number in range(rng.randint(0, 3)):
        helper_name = f"{name}_f{number}{'_copy' * (not target.is_amdgpu and rng.random() < 0.3)}"
        functions.append(helper(family, helper_name, nameable))
        family.helpers.append(helper_name)
    functions.append(kernel(family, carved))
    return "\n".join([*family.definitions.values(), *functions])


def module_header(rng: random.Random, target: Target) -> str:
    lines = [f'target triple = "{target.triple}"', "!0 = distinct !{!0, !1}", '!1 = !{!"llvm.loop.unroll.disable"}']
    if target.is_amdgpu:
        version = rng.choice([400, 500, 600]) if target.processor == "gfx803" else 600
        lines += ["!llvm.module.flags = !{!2}", f'!2 = !{{i32 1, !"amdhsa_code_object_version", i32 {version}}}']
    return "\n".join(lines)
