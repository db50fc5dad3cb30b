"""Functions of any size, in the shapes that interpreters and generated code have.

Each shape has `@f(i32 %x, ptr %p)`, and calls `work` for each of its parts with a name and an integer that is at hand.
"""

from collections.abc import Callable, Iterator

Work = Callable[[str, str], str]
Shape = Callable[[int, Work], Iterator[str]]


def cases(n: int, label: Callable[[int], str]) -> str:
    return "[" + " ".join(f"i32 {i}, label %{label(i)}" for i in range(n)) + "]"


def dispatch_loop(n: int, work: Work) -> Iterator[str]:
    yield "br label %top\ntop:\n%pc = phi i32 [0, %entry]" + "".join(f", [%pc{i}, %c{i}]" for i in range(n))
    yield f"%op = load volatile i32, ptr %p\nswitch i32 %op, label %out {cases(n, 'c{}'.format)}"
    for i in range(n):
        yield f"c{i}:\n%pc{i} = add nsw i32 %pc, {n - i}\n{work(f'w{i}', f'%pc{i}')}"
        yield f"%k{i} = icmp slt i32 %pc{i}, {3 * (n - i) + 5}\nbr i1 %k{i}, label %top, label %out"


def state_machine(n: int, work: Work) -> Iterator[str]:
    """Each state names the next, so the analysis finds them one by one."""
    yield "br label %top\ntop:\n%state = phi i32 [0, %entry]" + "".join(f", [{i + 1}, %c{i}]" for i in range(n))
    yield f"switch i32 %state, label %out {cases(n, 'c{}'.format)}"
    for i in range(n):
        yield f"c{i}:\n{work(f'w{i}', '%state')}\nbr label %top"


def two_way_states(n: int, work: Work) -> Iterator[str]:
    yield f"%e = icmp eq i32 %x, 0\nbr i1 %e, label %s0, label %s{n - 1}"
    for i in range(n):
        yield f"s{i}:\n{work(f'w{i}', '%x')}\n%c{i} = load volatile i1, ptr %p"
        yield f"br i1 %c{i}, label %s{min(i + 1, n - 1)}, label %{f's{i - 1}' if i else 'out'}"


def half_dead_switch(n: int, work: Work) -> Iterator[str]:
    """The odd cases cannot be taken, and all lead to one phi."""
    yield f"%even = shl i32 %x, 1\nswitch i32 %even, label %join {cases(n, 'c{}'.format)}"
    for i in range(n):
        yield f"c{i}:\n{work(f'w{i}', '%even')}\nbr label %join"
    yield "join:\n%v = phi i32 [0, %entry]" + "".join(f", [{i}, %c{i}]" for i in range(n))
    yield "store i32 %v, ptr %p\nbr label %out"


def selects_of_a_wide_phi(n: int, work: Work) -> Iterator[str]:
    yield f"switch i32 %x, label %other {cases(n, lambda _: 'join')}\nother:\nbr label %join"
    yield "join:\n%v = phi i32 [0, %other]" + ", [%x, %entry]" * n
    for i in range(n):
        yield f"%c{i} = icmp slt i32 %v, {i}\n%s{i} = select i1 %c{i}, i32 %v, i32 7\n%z{i} = freeze i32 %s{i}"
        yield work(f"w{i}", f"%z{i}")
    yield "br label %out"


def many_phis(n: int, work: Work) -> Iterator[str]:
    yield "%wide = zext i32 %x to i64"
    yield from (f"%q{i} = inttoptr i64 %wide to ptr" for i in range(n))
    yield "%c = icmp eq i32 %x, 0\nbr i1 %c, label %side, label %join\nside:\nbr label %join\njoin:"
    yield from (f"%h{i} = phi i32 [0, %entry], [{i}, %side]" for i in range(n))
    yield from (f"store volatile i32 %h{i}, ptr %q{i}\n{work(f'w{i}', f'%h{i}')}" for i in range(n))
    yield "br label %out"


def shift_register(n: int, work: Work) -> Iterator[str]:
    """A value moves on by one phi in each trip, and all of them are summed."""
    yield "br label %loop\nloop:\n%r0 = phi i32 [0, %entry], [%x, %loop]"
    yield from (f"%r{i + 1} = phi i32 [0, %entry], [%b{i}, %loop]" for i in range(n))
    yield "%sum0 = and i32 %r0, 1"
    for i in range(n):
        yield f"%b{i} = and i32 %r{i}, 1\n%sum{i + 1} = add i32 %sum{i}, %b{i}\n{work(f'w{i}', f'%sum{i}')}"
    yield "%c = load volatile i1, ptr %p\nbr i1 %c, label %loop, label %out"


def chain_of_loops(n: int, work: Work) -> Iterator[str]:
    """Each goes on counting where the last one stopped."""
    yield "br label %l0\nl0:\n%n0 = and i32 %x, 3\nbr label %l1"
    for i in range(1, n):
        yield f"l{i}:\n%i{i} = phi i32 [%n{i - 1}, %l{i - 1}], [%n{i}, %l{i}]\n{work(f'w{i}', f'%i{i}')}"
        yield f"%n{i} = add nuw i32 %i{i}, 1\n%c{i} = icmp ult i32 %n{i}, {100 * i}"
        yield f"br i1 %c{i}, label %l{i}, label %l{i + 1}"
    yield f"l{n}:\nbr label %out"


def chain_of_checks(n: int, work: Work) -> Iterator[str]:
    """An index moves on by unknown steps, and is checked each time."""
    yield "%i0 = load i32, ptr %p\nbr label %b0"
    for i in range(n):
        yield f"b{i}:\n%d{i} = load volatile i32, ptr %p\n%m{i} = call i32 @llvm.umin(i32 %d{i}, i32 %x)"
        yield f"%i{i + 1} = add i32 %i{i}, %m{i}\n{work(f'w{i}', f'%i{i}')}\n%c{i} = icmp ult i32 %i{i + 1}, %x"
        yield f"br i1 %c{i}, label %b{i + 1}, label %fail"
    yield f"b{n}:\nbr label %out\nfail:\ncall void @llvm.trap()\nunreachable"


def many_compares(n: int, work: Work) -> Iterator[str]:
    """They are all made first, of values that nothing else needs."""
    for i in range(n):
        yield f"%a{i} = load volatile i32, ptr %p\n%e{i} = load volatile i32, ptr %p\n%c{i} = icmp ult i32 %a{i}, %e{i}"
    yield "br label %b0"
    yield from (f"b{i}:\n{work(f'w{i}', '%x')}\nbr i1 %c{i}, label %b{i + 1}, label %out" for i in range(n))
    yield f"b{n}:\nbr label %out"


SHAPES: list[Shape] = [
    dispatch_loop,
    state_machine,
    two_way_states,
    half_dead_switch,
    selects_of_a_wide_phi,
    many_phis,
    shift_register,
    chain_of_loops,
    chain_of_checks,
    many_compares,
]
