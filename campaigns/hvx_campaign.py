"""Random HVX loops, compiled with the plugin and checked under qemu by hvx_driver.c."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from hexagon import VECTOR, compile_driver, emulate, link
from seeds import run_campaign
from tools import IN_CLANG, IN_OPT, run

ALL, CONSTANT, PREFIX, BETWEEN = range(4)
BUFFERS = ["d", "a", "b"]


@dataclass(frozen=True)
class Step:
    is_store: bool
    buffer: int
    offset: int
    lanes: int
    factor: int
    mask: int
    bits: int


@dataclass(frozen=True)
class Kernel:
    element: int
    stride: int
    may_overlap: bool
    aligned_buffers: int
    steps: list[Step]


def generate(rng: random.Random) -> Kernel:
    element = rng.choice([1, 1, 2, 4])
    is_odd = rng.random() < 0.4
    size = rng.choice([128, 128, 256, 64, 96, 40, 192, 384]) if is_odd else rng.choice([128, 128, 128, 256])
    lanes = size // element

    def step(is_store: bool, buffer: int, offset: int) -> Step:
        mask = rng.choice([ALL, ALL, ALL, CONSTANT, PREFIX, BETWEEN]) if is_odd else ALL
        low, high = sorted(rng.randrange(lanes // 2 + 1) for _ in range(2))
        bits = rng.choice([(1 << high) - (1 << low), (1 << high) - 1, rng.getrandbits(lanes // 2)])
        return Step(is_store, buffer, offset // element * element, lanes, rng.choice([1, 1, 1, 2, 3]), mask, bits)

    def distance() -> int:
        return rng.choice([0, rng.randrange(9), rng.randrange(9), rng.randrange(-140, 300), 128])

    buffers = rng.choice([[1], [1, 2], [1, 2], [0, 1], [0]])
    statement = [step(False, rng.choice(buffers), distance()) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 6]))]
    statement.append(step(True, 0, rng.choice([0, 0, distance()])))
    copies, pitch = rng.choice([1, 1, 2, 3, 4]), rng.choice([size] * 6 + [size - 4 * element, size + 8, size + 128])
    order = rng.sample(range(copies), copies) if rng.random() < 0.2 else list(range(copies))
    steps = [replace(one, offset=one.offset + pitch * copy) for copy in order for one in statement]
    if rng.random() < 0.2:
        steps[-1] = replace(steps[-1], factor=5)
    if rng.random() < 0.2:
        steps += [step(False, rng.choice(buffers), distance()), step(True, rng.choice([0, 2]), distance())]
    stride = rng.choice([pitch * copies] * 8 + [-pitch * copies, 128, pitch * copies // 2 & -4])
    return Kernel(element, stride, rng.random() < 0.2, rng.choice([0, 0, 0, rng.randrange(8)]), steps)


def mask_of(step: Step, name: str, element: int) -> tuple[list[str], str]:
    if step.mask == CONSTANT:
        return [], f"<{', '.join(f'i1 {step.bits >> lane // 2 & 1}' for lane in range(step.lanes))}>"
    lane = f"i{8 * element}" if step.lanes < 200 else "i16"
    numbers = f"<{step.lanes} x {lane}> <{', '.join(f'{lane} {number}' for number in range(step.lanes))}>"
    lines = []
    for limit, predicate in (("to", "ult"), ("from", "uge")):
        vector = f"<{step.lanes} x {lane}>"
        lines += [
            f"{name}.{limit}.n = {'bitcast' if lane == 'i32' else 'trunc'} i32 %{limit} to {lane}",
            f"{name}.{limit}.i = insertelement {vector} poison, {lane} {name}.{limit}.n, i32 0",
            f"{name}.{limit}.s = shufflevector {vector} {name}.{limit}.i, {vector} poison, "
            f"<{step.lanes} x i32> zeroinitializer",
            f"{name}.{limit} = icmp {predicate} {numbers}, {name}.{limit}.s",
        ]
    lines.append(f"{name} = and <{step.lanes} x i1> {name}.to, {name}.from")
    return lines, name if step.mask == BETWEEN else f"{name}.to"


def body(kernel: Kernel) -> Iterator[str]:
    total = "zeroinitializer"
    for n, step in enumerate(kernel.steps):
        lane = f"i{8 * kernel.element}"
        vector, align = f"<{step.lanes} x {lane}>", f"align {kernel.element}"
        yield f"%p{n} = getelementptr i8, ptr %{BUFFERS[step.buffer]}.i, i32 {step.offset}"
        lines, mask = mask_of(step, f"%m{n}", kernel.element) if step.mask else ([], "")
        yield from lines
        masked = f"ptr %p{n}, i32 {kernel.element}, <{step.lanes} x i1> {mask}"
        if step.is_store:
            yield f"%v{n} = add {vector} {total}, splat ({lane} {step.factor})"
            plain = f"store {vector} %v{n}, ptr %p{n}, {align}"
            yield f"call void @llvm.masked.store({vector} %v{n}, {masked})" if mask else plain
            total = "zeroinitializer"
        else:
            plain = f"load {vector}, ptr %p{n}, {align}"
            yield f"%v{n} = " + (
                f"call {vector} @llvm.masked.load({masked}, {vector} splat ({lane} 9))" if mask else plain
            )
            yield f"%w{n} = mul {vector} %v{n}, splat ({lane} {step.factor})\n%s{n} = add {vector} {total}, %w{n}"
            total = f"%s{n}"


def module(kernel: Kernel) -> Iterator[str]:
    def parameter(k: int) -> str:
        alignment = 128 if kernel.aligned_buffers >> k & 1 else 1
        return f"ptr {'' if kernel.may_overlap else 'noalias'} align {alignment} %{BUFFERS[k]}"

    def row(step: Step) -> str:
        fields = [step.is_store, step.buffer, step.offset, step.lanes, step.factor, step.mask]
        fields += [step.bits >> 32 * word & 0xFFFFFFFF for word in range(8)]
        return f"[14 x i32] [{', '.join(f'i32 {int(field)}' for field in fields)}]"

    facts = [kernel.element, kernel.stride, kernel.may_overlap, kernel.aligned_buffers, len(kernel.steps)]
    yield 'target triple = "hexagon-unknown-linux-musl"'
    yield f"@description = constant [5 x i32] [{', '.join(f'i32 {int(fact)}' for fact in facts)}]"
    yield f"@steps = constant [{len(kernel.steps)} x [14 x i32]] [{', '.join(map(row, kernel.steps))}]"
    yield f"define void @kernel({', '.join(map(parameter, range(3)))}, i32 %trips, i32 %from, i32 %to) #0 {{"
    yield "entry:\n%any = icmp sgt i32 %trips, 0\nbr i1 %any, label %loop, label %exit"
    yield f"loop:\n%trip = phi i32 [0, %entry], [%next, %loop]\n%i = mul i32 %trip, {kernel.stride}"
    yield from (f"%{name}.i = getelementptr i8, ptr %{name}, i32 %i" for name in BUFFERS)
    yield from body(kernel)
    yield "%next = add i32 %trip, 1\n%done = icmp eq i32 %next, %trips\nbr i1 %done, label %exit, label %loop"
    yield "exit:\nret void\n}"
    yield 'attributes #0 = { nounwind "target-cpu"="hexagonv67" "target-features"="+hvxv67,+hvx-length128b" }'


def trial(seed: int, folder: Path) -> str | None:
    rng = random.Random(seed)
    source, output = folder / "kernel.ll", folder / "kernel.o"
    source.write_text("\n".join(module(generate(rng))))
    if passes := rng.choice([None, "ferrule-hvx-align", "ferrule-hvx-align<force>"]):
        realigned = run("opt", *IN_OPT, f"-passes={passes}", "-verify-analysis-invalidation", source).output
        run(
            "llc", "-mcpu=hexagonv67", "-hexagon-small-data-threshold=0", "-filetype=obj", "-o", output, stdin=realigned
        )
    else:
        run("clang", *VECTOR, *IN_CLANG, "-fverify-intermediate-code", source, "-o", output)
    outcome = emulate(link(folder))
    return None if outcome == "ok" else f"{outcome} with {passes or 'clang'}"


if __name__ == "__main__":
    run_campaign(trial, lambda folder: compile_driver(Path(__file__).with_name("hvx_driver.c"), folder))
