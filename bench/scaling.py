"""How a pass's time grows with its input, on shapes that tend to make passes quadratic."""

from collections.abc import Callable, Iterator, Sequence

from tools import LLVM_MAJOR, WORK, pass_seconds, print_table

Shape = Callable[[int], Iterator[str]]
SHARED_POINTER = (
    "define void @f(ptr addrspace(3) %base, i32 %x) {\nentry:\n%p0 = addrspacecast ptr addrspace(3) %base to ptr"
)


def offset_chain(n: int) -> Iterator[str]:
    yield SHARED_POINTER
    for i in range(n):
        yield f"%p{i + 1} = getelementptr inbounds i8, ptr %p{i}, i64 4\nstore i32 %x, ptr %p{i + 1}"
    yield "ret void\n}"


def wide_phi(n: int) -> Iterator[str]:
    yield SHARED_POINTER
    yield f"switch i32 %x, label %join [{' '.join(f'i32 {i}, label %c{i}' for i in range(n))}]"
    for i in range(n):
        yield f"c{i}:\n%g{i} = getelementptr i32, ptr %p0, i64 {i + 1}\nbr label %join"
    yield "join:\n%v = phi i32 [0, %entry]" + "".join(f", [{i * 4}, %c{i}]" for i in range(n))
    yield "%q = phi ptr [%p0, %entry]" + "".join(f", [%g{i}, %c{i}]" for i in range(n))
    yield "store i32 %v, ptr %q\nret void\n}"


def phi_web(n: int) -> Iterator[str]:
    yield SHARED_POINTER
    yield f"br label %b0\nb0:\n%q0 = phi ptr [%p0, %entry], [%q{n}, %b{n}]"
    for i in range(n):
        yield f"%c{i} = load volatile i1, ptr addrspace(3) %base\nbr i1 %c{i}, label %t{i}, label %b{i + 1}"
        yield f"t{i}:\n%g{i} = getelementptr i32, ptr %q{i}, i32 %x\nstore i32 {i}, ptr %g{i}\nbr label %b{i + 1}"
        yield f"b{i + 1}:\n%q{i + 1} = phi ptr [%q{i}, %b{i}], [%g{i}, %t{i}]"
    yield "br label %b0\n}"


def call_chain(n: int) -> Iterator[str]:
    yield SHARED_POINTER
    yield "call void @g0(i32 1, ptr %p0)\nret void\n}"
    for i in range(n):
        yield f"define internal void @g{i}(i32 %x, ptr %p) {{\nstore i32 %x, ptr %p\n%y = add i32 %x, 1"
        yield f"call void @g{i + 1}(i32 %y, ptr %p)\nret void\n}}"
    yield f"declare void @g{n}(i32, ptr)"


HVX = '"target-features"="+hvxv67,+hvx-length128b"'


def hvx_loop(statements: Iterator[str], stride: int) -> Iterator[str]:
    yield f"define void @f(ptr noalias %d, ptr noalias %a, i32 %n) {HVX} {{"
    yield "entry:\nbr label %loop\nloop:\n%i = phi i32 [0, %entry], [%next, %loop]"
    yield "%from = getelementptr i8, ptr %a, i32 %i\n%to = getelementptr i8, ptr %d, i32 %i"
    yield from statements
    yield f"%next = add i32 %i, {stride}\n%done = icmp eq i32 %next, %n"
    yield "br i1 %done, label %exit, label %loop\nexit:\nret void\n}"


def vector_copy(i: int, distance: object) -> str:
    return (
        f"%p{i} = getelementptr i8, ptr %from, i32 {distance}\n%v{i} = load <128 x i8>, ptr %p{i}, align 1\n"
        f"%q{i} = getelementptr i8, ptr %to, i32 {128 * i}\nstore <128 x i8> %v{i}, ptr %q{i}, align 1"
    )


def one_long_stream(n: int) -> Iterator[str]:
    return hvx_loop((vector_copy(i, 128 * i) for i in range(n)), 128 * n)


def many_taps(n: int) -> Iterator[str]:
    return hvx_loop((vector_copy(i, 3 * i) for i in range(n)), 128)


def many_rows(n: int) -> Iterator[str]:
    return hvx_loop((f"%row{i} = mul i32 %n, {i}\n" + vector_copy(i, f"%row{i}") for i in range(n)), 128)


def consecutive_loops(n: int, attribute: str, continuing: bool) -> Iterator[str]:
    """Loops behind a guard each. One that is `continuing` starts at the pointers that the last one left."""
    yield f"define void @f(ptr {attribute} %d0, ptr {attribute} %a0, ptr %counts) {HVX} {{\nbr label %guard0"
    for i in range(n):
        start = i if continuing else 0
        yield f"guard{i}:"
        if continuing and i:
            for p in "da":
                yield f"%{p}{i} = phi ptr [%{p}{i - 1}, %guard{i - 1}], [%{p}.next{i - 1}, %loop{i - 1}]"
        yield f"%n{i} = load volatile i32, ptr %counts\n%any{i} = icmp sgt i32 %n{i}, 0"
        yield f"br i1 %any{i}, label %loop{i}, label %guard{i + 1}"
        yield f"loop{i}:\n%left{i} = phi i32 [%n{i}, %guard{i}], [%rest{i}, %loop{i}]"
        for p in "da":
            yield f"%{p}.at{i} = phi ptr [%{p}{start}, %guard{i}], [%{p}.next{i}, %loop{i}]"
        yield f"%v{i} = load <128 x i8>, ptr %a.at{i}, align 1\n%w{i} = add <128 x i8> %v{i}, %v{i}"
        yield f"store <128 x i8> %w{i}, ptr %d.at{i}, align 1"
        for p in "da":
            yield f"%{p}.next{i} = getelementptr inbounds i8, ptr %{p}.at{i}, i32 128"
        yield f"%rest{i} = add nsw i32 %left{i}, -1\n%more{i} = icmp sgt i32 %left{i}, 1"
        yield f"br i1 %more{i}, label %loop{i}, label %guard{i + 1}"
    yield f"guard{n}:\nret void\n}}"


def many_loops(n: int) -> Iterator[str]:
    return consecutive_loops(n, "", continuing=False)


def many_noalias_loops(n: int) -> Iterator[str]:
    return consecutive_loops(n, "noalias", continuing=False)


def chained_loops(n: int) -> Iterator[str]:
    return consecutive_loops(n, "", continuing=True)


def chained_noalias_loops(n: int) -> Iterator[str]:
    return consecutive_loops(n, "noalias", continuing=True)


def unguarded_loops(n: int) -> Iterator[str]:
    """Each loop's exit test dominates all later loops, and is about the same bound."""
    yield f"define void @f(ptr noalias %d, ptr noalias %a, i32 %n) {HVX} {{\nloop0:\nbr label %loop1"
    for i in range(1, n + 1):
        yield f"loop{i}:\n%i{i} = phi i32 [0, %loop{i - 1}], [%next{i}, %loop{i}]"
        yield f"%from{i} = getelementptr i8, ptr %a, i32 %i{i}\n%v{i} = load <128 x i8>, ptr %from{i}, align 1"
        yield f"%to{i} = getelementptr i8, ptr %d, i32 %i{i}\nstore <128 x i8> %v{i}, ptr %to{i}, align 1"
        yield f"%next{i} = add nsw i32 %i{i}, 128\n%more{i} = icmp slt i32 %next{i}, %n"
        yield f"br i1 %more{i}, label %loop{i}, label %loop{i + 1}"
    yield f"loop{n + 1}:\nret void\n}}"


def compare_users(n: int) -> Iterator[str]:
    yield "define void @f(i64 %x, ptr %out) {\n%bit = and i64 %x, 8\n%set = icmp ne i64 %bit, 0\nbr label %b0"
    for i in range(n):
        yield f"b{i}:\n%v{i} = select i1 %set, i32 {i}, i32 -1\nstore volatile i32 %v{i}, ptr %out\nbr label %b{i + 1}"
    yield f"b{n}:\nret void\n}}"


def many_compares(n: int) -> Iterator[str]:
    yield "define void @f(i64 %x, i64 %y) {"
    yield from (f"%c{i} = icmp ult i64 %x, {i}" for i in range(n))
    yield "br label %b0"
    yield from (f"b{i}:\nbr i1 %c{i}, label %b{i + 1}, label %b{n}" for i in range(n))
    yield f"b{n}:\nret void\n}}"


def counted_loops(n: int) -> Iterator[str]:
    yield "define void @f(ptr %out) {\nl0:\nbr label %l1"
    for i in range(1, n):
        yield f"l{i}:\n%i{i} = phi i64 [0, %l{i - 1}], [%n{i}, %l{i}]\nstore i64 %i{i}, ptr %out"
        yield f"%n{i} = add i64 %i{i}, 1\n%c{i} = icmp ult i64 %n{i}, {100 + i}"
        yield f"br i1 %c{i}, label %l{i}, label %l{i + 1}"
    yield f"l{n}:\nret void\n}}"


def bounds_checks(n: int) -> Iterator[str]:
    yield "define void @f(i64 %length) {\nbr label %b0"
    for i in range(n):
        yield f"b{i}:\n%c{i} = icmp ugt i64 %length, {i}\nbr i1 %c{i}, label %b{i + 1}, label %b{n}"
    yield f"b{n}:\nret void\n}}"


SCCP_SHAPES = [wide_phi, phi_web, call_chain, counted_loops, bounds_checks]
SINK_SHAPES = [compare_users, many_compares]
HVX_SHAPES = [
    one_long_stream,
    many_taps,
    many_rows,
    many_loops,
    many_noalias_loops,
    chained_loops,
    chained_noalias_loops,
    unguarded_loops,
]


def stack_objects(n: int) -> Iterator[str]:
    yield SHARED_POINTER
    for i in range(n):
        yield f"%s{i} = alloca [4 x ptr], addrspace(5)"
        yield f"%e{i} = getelementptr inbounds ptr, ptr addrspace(5) %s{i}, i32 %x"
        yield f"store ptr %p{i}, ptr addrspace(5) %e{i}\n%p{i + 1} = load ptr, ptr addrspace(5) %s{i}"
        yield f"store i32 0, ptr %p{i + 1}"
    yield "ret void\n}"


POINTER_SHAPES = [offset_chain, wide_phi, phi_web, call_chain, stack_objects]


STATE = "{ i32, i32 }"


def state_helper(name: str, callee: str | None = None) -> Iterator[str]:
    yield f"define internal void @{name}(ptr %p) noinline {{\n%q = getelementptr inbounds i8, ptr %p, i64 4"
    yield "%a = load i32, ptr %p\n%b = load i32, ptr %q\n%c = mul i32 %a, %b\n%d = xor i32 %c, %a"
    yield "store i32 %c, ptr %p\nstore i32 %d, ptr %q"
    if callee:
        yield f"call void @{callee}(ptr %p)"
    yield "ret void\n}"


def state_owner(objects: int) -> Iterator[str]:
    """The helper `@g0`, and the start of a function with those objects."""
    yield from state_helper("g0")
    yield "define void @f(ptr %out, i64 %x) {\nentry:"
    yield from (f"%s{i} = alloca {STATE}, align 8" for i in range(objects))


def state_use(i: int, helper: str = "g0") -> Iterator[str]:
    yield f"store i64 %x, ptr %s{i}\ncall void @{helper}(ptr %s{i})"
    yield f"%v{i} = load i32, ptr %s{i}\nstore volatile i32 %v{i}, ptr %out"


def chain_with_state(n: int) -> Iterator[str]:
    yield from state_owner(1)
    yield from state_use(0, f"g{n}")
    yield "ret void\n}"
    for i in range(n):
        yield from state_helper(f"g{i + 1}", f"g{i}")


def many_objects(n: int) -> Iterator[str]:
    yield from state_owner(n)
    for i in range(n):
        yield from state_use(i)
    yield "ret void\n}"


def many_calls(n: int) -> Iterator[str]:
    yield from state_owner(1)
    yield "store i64 %x, ptr %s0"
    yield from ["call void @g0(ptr %s0)"] * n
    yield "%v = load i64, ptr %s0\nstore i64 %v, ptr %out\nret void\n}"


def wide_phi_of_fields(n: int) -> Iterator[str]:
    yield from state_owner(0)
    yield "%s0 = alloca [18 x i32], align 8\ncall void @llvm.memset.p0.i64(ptr %s0, i8 1, i64 72, i1 false)"
    yield f"switch i64 %x, label %c0 [{' '.join(f'i64 {i}, label %c{i}' for i in range(1, n))}]"
    for i in range(n):
        yield f"c{i}:\n%g{i} = getelementptr inbounds i32, ptr %s0, i64 {2 + i % 16}\nbr label %join"
    yield f"join:\n%q = phi ptr {', '.join(f'[%g{i}, %c{i}]' for i in range(n))}"
    yield "%chosen = load i32, ptr %q\nstore volatile i32 %chosen, ptr %out"
    yield from state_use(0)
    yield "ret void\n}"


def long_lifetimes(n: int) -> Iterator[str]:
    """Each object starts in a block of its own, and is first used n blocks later."""
    size = "i64 8, " * (LLVM_MAJOR < 22)
    yield from state_owner(n)
    yield "br label %b0"
    for i in range(n):
        yield f"b{i}:\ncall void @llvm.lifetime.start.p0({size}ptr %s{i})\nbr label %b{i + 1}"
    for i in range(n):
        yield f"b{n + i}:"
        yield from state_use(i)
        yield f"call void @llvm.lifetime.end.p0({size}ptr %s{i})\n%c{i} = load volatile i1, ptr %out"
        yield f"br i1 %c{i}, label %b{n + i + 1}, label %b{2 * n}"
    yield f"b{2 * n}:\nret void\n}}"


SROA_SHAPES = [chain_with_state, many_objects, many_calls, wide_phi_of_fields, long_lifetimes]


def report(passes: str, triple: str, shapes: Sequence[Shape], size: int = 4000) -> None:
    def seconds(shape: Shape, n: int) -> float:
        module = WORK / "shape.ll"
        module.write_text("\n".join(shape(n)))
        return min(pass_seconds(passes, module, f"-mtriple={triple}") for _ in range(3))

    rows = (
        [shape.__name__.replace("_", " "), f"{seconds(shape, 10 * size) / seconds(shape, size):.1f}"]
        for shape in shapes
    )
    print_table(f"{passes}: time at size {10 * size:,} over time at {size:,}", ["shape", "ratio"], rows)
