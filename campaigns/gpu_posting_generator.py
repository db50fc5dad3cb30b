"""Random GPU kernels whose pointers come from their arguments and from tables in global memory.

A loaded pointer may be taken for global only if no other kind of address can have been posted, that is, put into global
memory. One posting that the pass sees hides any that it misses. So most kernels post at most one such address, and call
no weak function besides. Pointers to data obey the rules of gpu_generator.py.
"""

import random
from collections.abc import Callable
from functools import partial

import gpu_postings as postings
from gpu_accesses import atomic, data_vector, outlined_access, read_source, transfer
from gpu_body import LINKAGES, Body, Family, Target
from gpu_carriers import CARRIERS
from gpu_generator import MARGIN, copy_object, flat, kernel_text, loop, test_space, variable
from gpu_launch import BUFFER_BYTES, INTEGER_ARGUMENT
from gpu_memory import CONSTANT, GLOBAL, SHARED, STACK
from gpu_postings import ATOMIC_POSTS, CODES, FETCHES, POSTS, WEAK_POSTS, Fetch, Letter

REACH = 96
VISIBLE_LINKAGES = tuple(linkage for linkage in LINKAGES if linkage != "weak")
# A table of four pointers lies 8 bytes into it.
STRUCT, STRUCT_BYTES = "{ i32, ptr, [2 x ptr], i64 }", 40
# Tables lie this far into a buffer, beyond all data.
TABLES_START, TABLE_BYTES = 4096, 32
# These let no address out.
BUSY_WORK = [transfer, atomic, data_vector, outlined_access, read_source, loop, test_space]
NUMBERS = f"[{REACH // 4} x i32] [{', '.join(f'i32 {11 * (at + 1)}' for at in range(REACH // 4))}], align 16"


def read(body: Body, pointer: str) -> str:
    body.mix(body.let(f"load i32, ptr {body.offset(pointer, 'i32', body.index(3))}"))
    return body.sum


def touch(body: Body, pointer: str) -> str:
    body.touch(pointer)
    return body.sum


class Kernel(Body):
    """Takes `%out`, `%n`, the struct `%args`, a buffer's `%address`, `%input`, and `%alias`, which is `%out` again."""

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self.passing = self.rng.choice(["in memory"] * 4 + ["as a value"])
        self.input_attributes = self.rng.choice(["noalias readonly"] * 4 + ["noalias"])
        self.emit(f"%never = icmp ne i32 %n, {INTEGER_ARGUMENT}\n%zero = sub i32 %n, {INTEGER_ARGUMENT}")
        self.out = self.buffer("%out")
        self.globals = [Letter(self.out, GLOBAL), Letter(variable(family, "heap"), GLOBAL)]
        self.locals = [
            Letter(self.stack(f"[{REACH + MARGIN} x i8]"), STACK),
            Letter(variable(family, "tile"), SHARED),
        ]
        self.data += [letter.pointer for letter in self.globals + self.locals]
        self.sources.append(self.out)
        self.mirrors = {base: self.offset(self.out, "i8", 256 * i) for i, base in enumerate(self.data) if i}
        self.tables_in_buffers: list[str] = []
        for base, mirror in self.mirrors.items():
            copy_object(self, base, mirror)

    def buffer(self, parameter: str) -> str:
        if not self.target.is_amdgpu:
            return parameter
        if self.chance(0.2):
            return postings.to_pointer(self, self.let(f"ptrtoint ptr addrspace(1) {parameter} to i64"))
        return self.let(f"addrspacecast ptr addrspace(1) {parameter} to ptr")

    def finish(self) -> str:
        for table in self.tables_in_buffers:
            self.emit(f"store <4 x i64> zeroinitializer, ptr {table}, align 8")
        for base, mirror in self.mirrors.items():
            copy_object(self, mirror, base)
        self.emit(f"store i32 {self.sum}, ptr {self.offset(self.out, 'i8', BUFFER_BYTES - 4)}\nret void")
        pointer, struct = "ptr", f"ptr byval({STRUCT}) align 8"
        if self.target.is_amdgpu:
            pointer, struct = "ptr addrspace(1)", f"ptr addrspace(4) byref({STRUCT}) align 8"
        struct = struct if self.passing == "in memory" else STRUCT
        inputs = f"{pointer} {self.input_attributes} %input, {pointer} readonly %alias"
        return kernel_text(self, f"{pointer} %out, i32 %n, {struct} %args, i64 %address, {inputs}")


Step = Callable[[Kernel], None]


def global_variable(body: Body, rest: str) -> str:
    """On NVPTX a variable may be left in the generic space."""
    linkage, space = body.rng.choice(["internal", "protected"]), 1 if body.target.is_amdgpu else body.rng.randrange(2)
    role = "box" if linkage == "internal" else "open"
    symbol = body.family.define_another(role, f"SYMBOL = {linkage} addrspace({space}) {rest}, align 16")
    return flat(symbol, space) if space else symbol


def global_table(kernel: Kernel) -> str:
    match kernel.rng.randrange(10):
        case 0 | 1 | 2:
            return global_variable(kernel, "global [4 x ptr] zeroinitializer")
        case 3:
            slot = kernel.offset(global_table(kernel), "ptr", 1)
            postings.plain(kernel, slot, global_table(kernel))
            return postings.load_pointer(kernel, kernel.offset(slot, "ptr", "%zero"))
        case 4 if kernel.target.processor != "gfx1250":
            # Stock llc for gfx1250 fails on an atomic that it can see may be on the stack.
            return kernel.let(f"select i1 %never, ptr {kernel.stack('[4 x ptr]')}, ptr {global_table(kernel)}")
        case 5:
            base = postings.to_pointer(kernel, "%address")
        case _:
            base = kernel.out
    table = kernel.offset(base, "i8", TABLES_START + TABLE_BYTES * len(kernel.tables_in_buffers))
    kernel.tables_in_buffers.append(table)
    return table


def receive(kernel: Kernel, slot: str, fetch: Fetch | None, is_writable: bool = True) -> None:
    """Gets a pointer from the slot and accesses through it. The index keeps a store from being forwarded."""
    slot = kernel.offset(slot, "ptr", "%zero") if kernel.chance(0.8) else slot
    if not fetch and kernel.chance(0.15):
        return kernel.mix(kernel.call("i32", "@common_receive", f"ptr {slot}"))
    chosen, access = fetch or kernel.rng.choice(FETCHES), touch if is_writable else read
    match kernel.rng.randrange(5):
        case 0:
            result = kernel.outline("i32", {"ptr %slot": slot}, lambda callee: access(callee, chosen(callee, "%slot")))
            return kernel.mix(result)
        case 1:
            pointer = kernel.outline("ptr", {"ptr %slot": slot}, lambda callee: chosen(callee, "%slot"))
        case _:
            pointer = chosen(kernel, slot)
    access(kernel, pointer)
    (kernel.data if is_writable else kernel.sources).append(pointer)


def post(kernel: Kernel, slot: str, letter: Letter, ways: list[postings.Post]) -> Fetch | None:
    """Gives the way to fetch the pointer, if not any will do."""
    way = kernel.rng.randrange(len(ways) + len(CODES))
    kernel.emit(f"; A pointer into space {letter.space} is posted: {[*ways, *CODES][way].__name__}")
    if way >= len(ways):
        return CODES[way - len(ways)](kernel, slot, letter)
    ways[way](kernel, slot, letter.pointer)
    return None


def relay(kernel: Kernel, table: str, letter: Letter, ways: list[postings.Post]) -> None:
    slot = kernel.offset(table, "ptr", kernel.rng.randint(1, 2))
    receive(kernel, slot, post(kernel, slot, letter, ways), letter.space != CONSTANT)


def allowed_posts(kernel: Kernel) -> list[postings.Post]:
    return POSTS + WEAK_POSTS * 3 * ("weak" in kernel.family.linkages)


def post_global(kernel: Kernel) -> None:
    relay(kernel, global_table(kernel), kernel.rng.choice(kernel.globals), allowed_posts(kernel) + ATOMIC_POSTS)


def post_local(kernel: Kernel) -> None:
    letter = kernel.rng.choice(kernel.locals)
    if kernel.chance(0.1):
        return post_local_table(kernel, letter)
    relay(kernel, global_table(kernel), letter, POSTS + ATOMIC_POSTS + WEAK_POSTS)


def post_local_table(kernel: Kernel, letter: Letter) -> None:
    """What is posted is a stack or shared slot, whose global pointer is then replaced from afar."""
    inner, slot = postings.staged(kernel, kernel.out), kernel.offset(global_table(kernel), "ptr", 1)
    kernel.rng.choice(POSTS)(kernel, slot, inner)
    postings.plain(kernel, postings.load_pointer(kernel, kernel.offset(slot, "ptr", "%zero")), letter.pointer)
    receive(kernel, inner, None)


def post_constant(kernel: Kernel) -> None:
    constants = variable(kernel.family, "constants")
    if kernel.chance(0.25):
        return receive_initial(kernel, constants, is_writable=False)
    relay(kernel, global_table(kernel), Letter(constants, CONSTANT), POSTS + ATOMIC_POSTS + WEAK_POSTS)


def receive_initial(kernel: Kernel, pointer: str, is_writable: bool = True) -> None:
    heap = variable(kernel.family, "heap")
    entry = f"ptr {pointer}" if kernel.chance(0.7) else f"i64 ptrtoint (ptr {pointer} to i64)"
    contents = f"{{ ptr, {entry[:3]}, ptr }} {{ ptr {heap}, {entry}, ptr {heap} }}"
    if kernel.chance(0.3):
        text = f"SYMBOL = protected addrspace(4) externally_initialized global {contents}, align 16"
        table = flat(kernel.family.define_another("open", text), CONSTANT)
    else:
        table = global_variable(kernel, f"{kernel.rng.choice(['global', 'constant'])} {contents}")
    receive(kernel, kernel.offset(table, "ptr", 1), kernel.rng.choice(FETCHES), is_writable)


def use_initial(kernel: Kernel) -> None:
    receive_initial(kernel, variable(kernel.family, "heap"))


def leave_constant(kernel: Kernel) -> None:
    """For a later kernel. The slot already points at the same numbers, so that one may also run alone."""
    way = kernel.rng.choice(POSTS + ATOMIC_POSTS + WEAK_POSTS)
    kernel.emit(f"; A pointer into space {CONSTANT} is left: {way.__name__}")
    way(kernel, kernel.offset(flat("@open_box", GLOBAL), "ptr", 1), flat("@constant_numbers", CONSTANT))


def collect_constant(kernel: Kernel) -> None:
    receive(kernel, kernel.offset(flat("@open_box", GLOBAL), "ptr", 1), None, is_writable=False)


def use_local_table(kernel: Kernel) -> None:
    """Nothing reaches global memory here, yet what is loaded need not be global."""
    linkage = kernel.rng.choice([None, None, "internal", "linkonce_odr", "weak_odr", "weak", ""])
    table = kernel.stack("[4 x ptr]") if linkage is None else postings.shared_table(kernel, linkage)
    if linkage is not None and kernel.chance(0.4):
        # The helper is given nothing, since it can name both the table and what it puts there.
        postings.plain(kernel, table, kernel.rng.choice(kernel.data))
        named = variable(kernel.family, kernel.rng.choice(["tile", "tile", "heap"]))
        writer = "weak" if "weak" in kernel.family.linkages else None
        kernel.outline("void", {}, lambda callee: postings.plain(callee, table, named), writer)
        return receive(kernel, table, postings.load_pointer)
    relay(kernel, table, kernel.rng.choice(kernel.locals * 2 + kernel.globals), allowed_posts(kernel))


def use_struct(kernel: Kernel) -> None:
    """At most once in a kernel, since it may leave anything in the struct."""
    is_amdgpu, struct = kernel.target.is_amdgpu, "%args"
    is_writable = not is_amdgpu
    if kernel.passing == "as a value":
        kernel.data.append(kernel.let(f"extractvalue {STRUCT} %args, 2, 1"))
        struct, is_writable = kernel.stack(STRUCT), True
        kernel.emit(f"store {STRUCT} %args, ptr {struct}")
    elif is_amdgpu:
        struct = kernel.let("addrspacecast ptr addrspace(4) %args to ptr")
    if kernel.chance(0.6):
        text = f"SYMBOL = internal addrspace(3) global {STRUCT} poison, align 8"
        copy = kernel.stack(STRUCT) if kernel.chance(0.5) else flat(kernel.family.define("arguments", text), SHARED)
        if kernel.chance(0.7):
            postings.transfer(kernel, copy, struct, STRUCT_BYTES)
        else:
            kernel.emit(f"store {STRUCT} {kernel.let(f'load {STRUCT}, ptr {struct}')}, ptr {copy}")
        struct, is_writable = copy, True
    table = kernel.offset(struct, "i8", 8)
    receive(kernel, kernel.offset(table, "ptr", kernel.index(3)), postings.load_pointer)
    receive(kernel, kernel.offset(table, "ptr", kernel.rng.randint(1, 2)), None)
    if not is_writable or kernel.chance(0.5):
        return
    slot, letter = kernel.offset(table, "ptr", kernel.rng.randint(1, 2)), kernel.rng.choice(kernel.locals)
    fetch = post(kernel, slot, letter, [postings.plain] * 10 + allowed_posts(kernel))
    if struct != "%args":
        return receive(kernel, slot, fetch)
    # Stock llc takes any pointer that the kernel itself loads from a `byval` argument for global, even this one.
    load = fetch or postings.load_pointer
    reader = kernel.function("i32", ["ptr %slot"], lambda callee: touch(callee, load(callee, "%slot")), noinline=True)
    kernel.mix(kernel.call("i32", reader, f"ptr {slot}"))


def post_struct_address(kernel: Kernel) -> None:
    """On NVPTX the argument itself is not in global memory. Stock llc loses one whose address goes into a vector."""
    if kernel.passing != "in memory" or kernel.target.is_amdgpu:
        return post_local(kernel)
    slot = kernel.offset(global_table(kernel), "ptr", 1)
    kernel.rng.choice([way for way in POSTS if way not in (postings.in_vector, postings.masked)])(kernel, slot, "%args")
    kernel.mix(kernel.let(f"load i32, ptr {postings.load_pointer(kernel, kernel.offset(slot, 'ptr', '%zero'))}"))


def use_address(kernel: Kernel) -> None:
    number = "%address"
    if kernel.chance(0.4):
        number = kernel.merge("i64", number, postings.to_integer(kernel, kernel.pointer()), kernel.flag())
    if kernel.chance(0.4):
        return kernel.mix(
            kernel.outline("i32", {"i64 %p": number}, lambda one: touch(one, postings.to_pointer(one, "%p")))
        )
    kernel.data.append(postings.to_pointer(kernel, number))


def read_onward(depth: int, callee: Body) -> str:
    if depth:
        callee.mix(callee.outline("i32", {"ptr %p": "%p"}, partial(read_onward, depth - 1)))
    return read(callee, "%p")


def use_input(kernel: Kernel) -> None:
    """A helper reads the read-only buffer, and perhaps also memory that the kernel writes."""
    rng, buffer = kernel.rng, kernel.buffer("%input")
    reader = "@common_read"
    if kernel.chance(0.7):
        reader = kernel.function("i32", ["ptr %p"], partial(read_onward, rng.randrange(2)))
    kernel.mix(kernel.call("i32", reader, f"ptr {buffer}"))
    match rng.randrange(5):
        case _ if "readonly" not in kernel.input_attributes:
            written = second = buffer
        case 0:
            written = second = rng.choice(kernel.globals).pointer
        case 1:
            written, second = kernel.out, kernel.buffer("%alias")
        case 2:
            written, second = kernel.out, kernel.either(buffer, kernel.out)
        case 3:
            written = second = kernel.pointer()
        case _:
            return kernel.sources.append(buffer)
    kernel.emit(f"store <4 x i32> splat (i32 {rng.randrange(99)}), ptr {written}")
    kernel.mix(kernel.call("i32", reader, f"ptr {second}"))


def read_constant(kernel: Kernel) -> None:
    kernel.sources.append(variable(kernel.family, "constants"))
    read_source(kernel)


OTHER_USES: list[Step] = [*CARRIERS, *[use_local_table] * 5, *[use_input] * 4, use_address, use_address, use_initial]


def main_steps(rng: random.Random, style: str) -> list[Step]:
    if style == "one leak":
        return [post_struct_address if rng.random() < 0.08 else post_local]
    steps: list[Step] = [post_global, *rng.choices(OTHER_USES, k=rng.randint(1, 3))]
    if rng.random() < 0.45:
        steps.append(use_struct)
    return steps + [post_local] * (rng.randrange(3) if style == "anything" else 0)


def family_text(rng: random.Random, target: Target, name: str, constant_step: Step | None) -> str:
    """A kernel that passes on a constant address does nothing else of note."""
    steps: list[Step] = [*rng.choices(BUSY_WORK, k=rng.randint(0, 2)), *filter(None, [constant_step])]
    style = "constant"
    if constant_step in (None, read_constant):
        style = rng.choices(["one leak", "no leak", "anything"], [9, 8, 3])[0]
        steps += main_steps(rng, style)
    linkages = LINKAGES if style == "anything" else VISIBLE_LINKAGES
    kernel = Kernel(Family(rng, target, name, REACH, ["out", "heap", "stack", "tile"], linkages))
    rng.shuffle(steps)
    for step in steps:
        step(kernel)
        kernel.touch(kernel.data[-1])
    text = kernel.finish()
    return "\n".join([f"; {name}: {style}", *kernel.family.definitions.values(), text])


def common_text(rng: random.Random, has_constant_box: bool) -> str:
    """The helpers that kernels of every style call, and the variables by which one kernel tells another."""
    helpers = {
        "void @common_post(ptr %slot, ptr %p, i32 %n)": "store ptr %p, ptr %slot\nret void",
        "ptr @common_fetch(ptr %slot, i32 %n)": "%p = load ptr, ptr %slot\nret ptr %p",
        "i32 @common_read(ptr %p, i32 %n)": "%v = load i32, ptr %p\nret i32 %v",
        "i32 @common_receive(ptr %slot, i32 %n)": "%p = load ptr, ptr %slot\n%v = load i32, ptr %p\nret i32 %v",
    }
    lines = [f"define {rng.choice(VISIBLE_LINKAGES)} {head} noinline {{\n{text}\n}}" for head, text in helpers.items()]
    if has_constant_box:
        entries = ", ".join([f"ptr {flat('@global_numbers', GLOBAL)}"] * 4)
        lines += [
            f"@constant_numbers = internal addrspace(4) constant {NUMBERS}",
            f"@global_numbers = internal addrspace(1) global {NUMBERS}",
            f"@open_box = {rng.choice(['internal', 'protected'])} addrspace(1) global [4 x ptr] [{entries}], align 16",
        ]
    return "\n".join(lines)


def posting_module(rng: random.Random, target: Target, names: list[str]) -> tuple[str, dict[str, str]]:
    """The text that all kernels need, and each one's own.

    A constant address outlives the launch, so one that is let out counts against every kernel. Few modules have one.
    """
    first, second = sorted(rng.sample(names, 2))
    choices: list[dict[str, Step]] = [
        {},
        dict.fromkeys(names[::3], read_constant),
        {first: post_constant},
        {first: leave_constant, second: collect_constant},
    ]
    steps = rng.choices(choices, [8, 6, 3, 3])[0]
    families = {name: family_text(rng, target, name, steps.get(name)) for name in names}
    return common_text(rng, leave_constant in steps.values()), families
