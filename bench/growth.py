"""How the instructions that each pass executes grow with a function's size."""

from dataclasses import dataclass
from pathlib import Path

from large_functions import SHAPES, Shape, Work
from programs import HOST
from scaling import HVX, state_helper
from tools import IN_OPT, WORK, executed_instructions, print_table, run

FACTOR = 8


@dataclass(frozen=True)
class Subject:
    """Some passes, and what gives them something to do in each part of a function."""

    passes: list[str]
    triple: str
    entry: str
    work: Work
    attributes: str = ""
    size: int = 400


def scalar_work(name: str, number: str) -> str:
    return f"%{name} = select i1 %odd, i32 {number}, i32 1\nstore volatile i32 %{name}, ptr %p"


def gpu_work(name: str, number: str) -> str:
    return (
        f"%{name} = getelementptr i32, ptr %flat, i32 {number}\nstore i32 0, ptr %{name}\ncall void @step(ptr %object)"
    )


def hvx_work(name: str, number: str) -> str:
    return (
        f"%{name}.wide = sext i16 %short to i32\n%{name}.at = add i32 {number}, %{name}.wide\n"
        f"%{name} = getelementptr i8, ptr %p, i32 %{name}.at\n%{name}.v = load <128 x i8>, ptr %{name}, align 1\n"
        f"store <128 x i8> %{name}.v, ptr %p, align 1"
    )


GPU_ENTRY = "%object = alloca i64\nstore i64 1, ptr %object\n%flat = addrspacecast ptr addrspace(3) @tile to ptr"
SUBJECTS = [
    Subject(["ferrule-sccp", "ferrule-ipsccp", "ferrule-sink"], HOST, "%odd = icmp slt i16 %short, 0", scalar_work),
    Subject(["ferrule-infer-as"], "nvptx64-nvidia-cuda", GPU_ENTRY, gpu_work),
    # It cleans up with LLVM's InstCombine, which is cubic in the size of a dispatch loop.
    Subject(["ferrule-sroa"], "nvptx64-nvidia-cuda", GPU_ENTRY, gpu_work, size=40),
    Subject(["ferrule-hvx-align", "ferrule-hexagon-sext"], "hexagon", "", hvx_work, HVX),
]


def module_of(shape: Shape, size: int, subject: Subject) -> Path:
    lines = [
        "@tile = internal addrspace(3) global [64 x i32] poison",
        *state_helper("step"),
        f"define void @f(i32 noundef %x, ptr %p, i16 signext %short) {subject.attributes} {{\nentry:\n{subject.entry}",
        *shape(size, subject.work),
        "out:\nret void\n}",
    ]
    module = WORK / "large.bc"
    run("opt", f"-mtriple={subject.triple}", "-o", module, stdin="\n".join(lines).encode())
    return module


def costs(module: Path, passes: list[str]) -> list[int]:
    """What opt executes for each pass, beyond reading the module."""
    options = [*IN_OPT, "-disable-verify", "-disable-output", module]
    idle, *busy = (executed_instructions("opt", *options, f"-passes={name}") for name in ["no-op-module", *passes])
    return [total - idle for total in busy]


def row(shape: Shape) -> list[object]:
    ratios = []
    for subject in SUBJECTS:
        sizes = (subject.size, FACTOR * subject.size)
        small, large = (costs(module_of(shape, size, subject), subject.passes) for size in sizes)
        ratios += [f"{more / less:.1f}" for less, more in zip(small, large, strict=True)]
    return [shape.__name__.replace("_", " "), *ratios]


def main() -> None:
    names = [name.removeprefix("ferrule-") for subject in SUBJECTS for name in subject.passes]
    print_table(f"Instructions at {FACTOR} times the size, as a ratio", ["shape", *names], map(row, SHAPES))
