"""Compiles several generated kernels into one Hexagon program, with their references and hvx_driver.c."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hexagon import RUNTIME, SCALAR, VECTOR
from hvx_accesses import ModelAccesses, VectorAccesses
from hvx_control import define
from hvx_loops import Access, Kernel, Operation
from tools import BIN, IN_CLANG, IN_OPT, run

TRIPLE = 'target triple = "hexagon-unknown-linux-musl"\n'
TO_OBJECT = ["-hexagon-small-data-threshold=0", "-filetype=obj"]
# The sizes of `struct access` and `struct loop` in hvx_model.h.
MASK_WORDS, LOOP_WORDS = 6, 31
ACCESS, LOOP = f"[{7 + MASK_WORDS} x i32]", f"{{ ptr, ptr, ptr, [{LOOP_WORDS} x i32] }}"
SUPPORT = [Path(__file__).with_name("hvx_driver.c"), Path(__file__).with_name("hvx_model.c"), RUNTIME / "rt.c"]
OUT_OF_TIME = "exited with -9"

Kernels = dict[int, Kernel]


@dataclass(frozen=True)
class Build:
    processor: str
    # An optimisation level for clang, or passes for opt.
    way: str
    has_plugin: bool = True
    # Whether LLVM's Hexagon Vector Combine realigns accesses.
    combines: bool = True
    has_packets: bool = True
    # LLVM's code generator never finishes some loops.
    cpu_seconds: int = 5

    @property
    def is_clang(self) -> bool:
        return self.way.startswith("-O")

    @property
    def llvm_options(self) -> list[str]:
        return ["-hvc-va=0"] * (not self.combines) + ["-disable-packetizer"] * (not self.has_packets)

    def __str__(self) -> str:
        return f"{'clang' if self.is_clang else 'opt'} {self.way} for {self.processor}"


def run_limited(build: Build, tool: str, *args: object) -> None:
    run("prlimit", f"--cpu={build.cpu_seconds}", "--core=0", BIN / tool, *args)


def name_of(seed: int) -> str:
    return f"seed{seed}"


def words(values: Iterable[int]) -> str:
    return f"[{', '.join(f'i32 {int(value)}' for value in values)}]"


def kernel_module(kernels: Kernels, build: Build) -> str:
    target = f'"target-cpu"="hexagon{build.processor}" "target-features"="+hvx{build.processor},+hvx-length128b"'
    functions = [define(kernel, name_of(seed), VectorAccesses, "#0") for seed, kernel in kernels.items()]
    return "".join(
        [TRIPLE, *functions, f"attributes #0 = {{ nounwind {'optsize ' * (build.way == '-Os')}{target} }}\n"]
    )


def described_access(access: Access) -> str:
    fields = [access.operation, access.buffer, access.factor, access.mask, access.keeps_total, access.size, access.flaw]
    return f"{ACCESS} {words([*fields, *(access.bits >> 32 * word & 0xFFFFFFFF for word in range(MASK_WORDS))])}"


def described_loop(seed: int, kernel: Kernel) -> str:
    written = {it.buffer for it in kernel.accesses if it.operation not in (Operation.LOAD, Operation.SCALAR_LOAD)}
    likeliest = next((kernel.buffers[k].stride for k in kernel.used if kernel.buffers[k].has_run_time_stride), 0)
    fields = [seed, kernel.lanes, kernel.element, kernel.copies, kernel.has_remainder_loop, kernel.reports_sum]
    fields.append(likeliest & -kernel.element)
    for k, buffer in enumerate(kernel.buffers):
        fields += [buffer.element, buffer.stride, buffer.is_noalias, buffer.is_aligned, k in kernel.used, k in written]
    pointers = f"ptr @{name_of(seed)}, ptr @reference{seed}, ptr @accesses{seed}"
    return f"{LOOP} {{ {pointers}, [{LOOP_WORDS} x i32] {words(fields)} }}"


def reference_module(kernels: Kernels) -> str:
    lines = [TRIPLE, "declare void @model_access(i32, ptr, i32)", "declare void @model_report_sum(ptr)"]
    for seed, kernel in kernels.items():
        accesses = kernel.accesses
        lines += [
            f"declare void @{name_of(seed)}()",
            define(kernel, f"reference{seed}", ModelAccesses, "nounwind"),
            f"@accesses{seed} = constant [{len(accesses)} x {ACCESS}] [{', '.join(map(described_access, accesses))}]",
        ]
    loops = ", ".join(described_loop(seed, kernel) for seed, kernel in kernels.items())
    lines += [f"@loops = constant [{len(kernels)} x {LOOP}] [{loops}]", f"@loop_count = constant i32 {len(kernels)}"]
    return "\n".join(lines)


class Workshop:
    """A folder, in which each step leaves its files for the next."""

    def __init__(self, folder: Path, driver: list[Path]) -> None:
        self.folder, self.driver = folder, driver
        self.source, self.optimised = folder / "kernel.ll", folder / "optimised.ll"
        self.remarks, self.object, self.reference = folder / "remarks.yaml", folder / "kernel.o", folder / "reference.o"
        folder.mkdir(parents=True, exist_ok=True)

    @classmethod
    def with_driver(cls, folder: Path) -> "Workshop":
        workshop = cls(folder, [folder / f"{source.stem}.o" for source in SUPPORT])
        for source, compiled in zip(SUPPORT, workshop.driver, strict=True):
            run("clang", *SCALAR, "-O2", source, "-o", compiled)
        return workshop

    def another(self, name: str) -> "Workshop":
        return Workshop(self.folder / name, self.driver)

    def write(self, kernels: Kernels, build: Build) -> None:
        run("opt", "-passes=mem2reg", "-S", "-o", self.source, stdin=kernel_module(kernels, build).encode())
        options = ["-O0", "-mcpu=hexagonv67", *TO_OBJECT, "-o", self.reference]
        run("llc", *options, stdin=reference_module(kernels).encode())

    def compile_with_clang(self, build: Build) -> None:
        options = [f"-m{build.processor}", build.way, "-fverify-intermediate-code", "-fno-crash-diagnostics"]
        options += [f"-foptimization-record-file={self.remarks}", "-foptimization-record-passes=ferrule-hvx-align"]
        options += IN_CLANG * build.has_plugin + [f"-mllvm={option}" for option in build.llvm_options]
        run_limited(build, "clang", *VECTOR, *options, self.source, "-o", self.object)

    def optimise(self, build: Build) -> None:
        passes = [name for name in build.way.split(",") if build.has_plugin or "ferrule" not in name]
        options = [f"-passes={','.join(passes) or 'verify'}", "-verify-analysis-invalidation", "-S"]
        options += [f"-pass-remarks-output={self.remarks}", "-pass-remarks-filter=ferrule-hvx-align"]
        run_limited(build, "opt", *IN_OPT * build.has_plugin, *options, self.source, "-o", self.optimised)

    def generate_code(self, build: Build) -> None:
        options = [f"-mcpu=hexagon{build.processor}", *TO_OBJECT, *build.llvm_options]
        run_limited(build, "llc", *options, self.optimised, "-o", self.object)

    def link(self) -> Path:
        run(
            "ld.lld", "-static", "--threads=1", self.object, self.reference, *self.driver, "-o", self.folder / "program"
        )
        return self.folder / "program"
