"""Compiles every operation that ferrule-infer-as rewrites, in every space and pair of spaces, for every processor.

Wherever stock LLVM compiles a case, it must compile with the pass too: through llc, and PTX through ptxas. Its effect
must still be in the code, in the right memory, and as strongly ordered. It must also compile once a link without the
plugin has optimised it again, whether or not the first pipeline knew of that link.
"""

import argparse
import itertools
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from gpu_body import Target
from matrix_assembly import Behaviour, behaviours
from matrix_operations import Effect, Operation, operations
from tools import BIN, IN_OPT, LLVM_MAJOR, PTXAS, ToolFailed, run

# By the first version of LLVM that compiles for them.
PROCESSORS_SINCE = {
    19: """gfx803 gfx900 gfx908 gfx90a gfx942 gfx1010 gfx1030 gfx1100 gfx1150 gfx1200
        sm_52 sm_60 sm_70 sm_75 sm_80 sm_89 sm_90""",
    20: "gfx950 sm_100 sm_120",
    21: "sm_100a",
    22: "gfx1250",
    23: "gfx1310",
}
PROCESSORS = [name for since, names in PROCESSORS_SINCE.items() if since <= LLVM_MAJOR for name in names.split()]
PTX = "+ptx87" if LLVM_MAJOR >= 20 else "+ptx85"
BATCH = 200

# The arguments of each run of opt.
Route = list[list[str]]
STOCK: Route = []
OURS: Route = [[*IN_OPT, "-passes=ferrule-infer-as"]]
# Stock's routes through two optimisers. On ours, the first has the plugin.
TWICE: list[Route] = [[[f"-passes={first}<O2>"], ["-passes=lto<O2>"]] for first in ("lto-pre-link", "default")]

KERNEL = """
@tile = addrspace(3) global [2048 x i8] poison, align 32
@table = addrspace(4) externally_initialized global [2048 x i8] zeroinitializer, align 32
define {convention} void @kernel(ptr addrspace(1) %buffer, i64 %n, i1 %runs) {{
  %cells = alloca [2048 x i8], align 32, addrspace({stack})
  %generic = load ptr, ptr addrspace(1) %buffer
  %global = addrspacecast ptr addrspace(1) %buffer to ptr
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  ; With this in the buffer, what was loaded from there has no known space.
  store ptr %shared, ptr addrspace(1) %buffer
  %constant = addrspacecast ptr addrspace(4) @table to ptr
  {more}
  {calls}
  ret void
}}"""
AMDGPU_POINTERS = "%stack = addrspacecast ptr addrspace(5) %cells to ptr"
NVPTX_POINTERS = "%stack = bitcast ptr %cells to ptr"
CLUSTER_POINTER = """%peer = call ptr addrspace(7) @llvm.nvvm.mapa.shared.cluster(ptr addrspace(3) @tile, i32 1)
  %cluster = addrspacecast ptr addrspace(7) %peer to ptr"""

# The operation need not run, so a write to constant memory is a right program.
CASE = """
define {linkage} {result} @{name}(ptr %to, ptr %from, i64 %n, i1 %runs) noinline {{
  %p = getelementptr inbounds [32 x i8], ptr %to, i64 %n
  %q = getelementptr inbounds [32 x i8], ptr %from, i64 %n
  br i1 %runs, label %run, label %skip
run:
{lines}
  ret {returned}
skip:
  {skipped}
}}"""


@dataclass(frozen=True)
class Case:
    operation: Operation
    spaces: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.operation.name} in {' from '.join(self.spaces)}"


class MatrixTarget(Target):
    @property
    def spaces(self) -> list[str]:
        # Before 21, a cluster's shared memory has no address space of its own.
        has_clusters = not self.is_amdgpu and not self.is_before_sm(90) and LLVM_MAJOR >= 21
        return ["global", "shared", "stack", "constant", *["cluster"] * has_clusters]

    def cases_of(self, operation: Operation) -> Iterator[Case]:
        for spaces in itertools.product([*self.spaces, "generic"], repeat=len(operation.effects)):
            if set(spaces) != {"generic"}:
                yield Case(operation, spaces)

    def module(self, cases: list[Case], is_linked: bool) -> str:
        """Before a link each function has other callers, so that only a copy can tell LLVM its one caller's spaces."""
        functions, calls = [], []
        for number, case in enumerate(cases):
            result, to, source = case.operation.result, case.spaces[0], case.spaces[-1]
            ending = "ret void" if result == "void" else f"ret {result} zeroinitializer"
            text = CASE.format(
                linkage="" if is_linked else "internal",
                result=result,
                name=f"case{number}",
                lines=case.operation.lines,
                returned="void" if result == "void" else f"{result} %r",
                skipped=ending,
            )
            functions.append(text)
            calls.append(
                f"%r{number} = " * (result != "void")
                + f"call {result} @case{number}(ptr %{to}, ptr %{source}, i64 %n, i1 %runs)"
            )
            if is_linked and result != "void":
                calls.append(f"store volatile {result} %r{number}, ptr addrspace(1) %buffer")
        if self.is_amdgpu:
            convention, stack, more = "amdgpu_kernel", 5, AMDGPU_POINTERS
        else:
            convention, stack, more = "ptx_kernel", 0, NVPTX_POINTERS
            more += f"\n  {CLUSTER_POINTER}" * ("cluster" in self.spaces)
        kernel = KERNEL.format(convention=convention, stack=stack, more=more, calls="\n  ".join(calls))
        return "\n".join([f'target triple = "{self.triple}"', *functions, kernel])

    def compile(self, cases: list[Case], route: Route) -> str:
        target = [f"-mcpu={self.processor}", *[f"-mattr={PTX}"] * (not self.is_amdgpu)]
        module = self.module(cases, is_linked=len(route) > 1).encode()
        for arguments in route:
            module = run("opt", *target, *arguments, stdin=module).output
        # Stock's code generator never ends on some operations.
        limit = f"--cpu={2 + len(cases) // 20}"
        assembly = run("prlimit", limit, "--core=0", BIN / "llc", *target, "-disable-symbolication", stdin=module).text
        if not self.is_amdgpu:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "cases.ptx").write_text(assembly)
                run(PTXAS, f"-arch={self.processor}", "-O1", "cases.ptx", cwd=Path(folder))
        return assembly


def in_batches(
    cases: list[Case], compile_all: Callable[[list[Case]], str]
) -> Iterator[tuple[list[Case], str | ToolFailed]]:
    """Groups of cases with their assembly, and single cases with their failure."""
    pending = [cases[start : start + BATCH] for start in range(0, len(cases), BATCH)]
    while pending:
        batch = pending.pop()
        try:
            yield batch, compile_all(batch)
        except ToolFailed as failure:
            if len(batch) == 1:
                yield batch, failure
            else:
                step = max(1, len(batch) // 4)
                pending += [batch[start : start + step] for start in range(0, len(batch), step)]


def lost_effects(case: Case, ours: Behaviour, stock: Behaviour, is_amdgpu: bool) -> Iterator[str]:
    def as_named(space: str) -> set[str]:
        """AMDGPU has the same instructions for constant as for global memory."""
        return {"generic", "global" if is_amdgpu and space == "constant" else space}

    operation = case.operation
    is_undefined = case.spaces[0] == "constant" and operation.effects[0] != Effect.READ
    if is_undefined or (operation.only_in and case.spaces[0] not in operation.only_in):
        return
    if stock.calls_library and ours.calls_library:
        return
    accessed = (operation.lands_in,) if operation.lands_in else case.spaces
    for effect, space in zip(operation.effects, accessed, strict=True):
        # No other thread sees the stack, and an atomic store may be an exchange.
        if effect == Effect.ATOMIC and space == "stack":
            allowed = {Effect.ATOMIC, Effect.WRITE}
        else:
            allowed = {effect, Effect.ATOMIC} if effect else set()
        if effect and not ours.accesses & set(itertools.product(allowed, as_named(space))):
            yield f"no {effect.value} of {space} memory is left"
    places = set().union(*map(as_named, accessed))
    for effect, space in ours.accesses - stock.accesses:
        if space not in places:
            yield f"there is a new {effect.value} of {space} memory"
    # Only global memory has caches to flush, and the stack has no order to keep.
    if case.spaces[0] in (["global"] if is_amdgpu else ["global", "shared", "cluster"]):
        for ordering in stock.orderings - ours.orderings:
            yield f"{ordering} is lost"


def cause(failure: ToolFailed) -> str:
    lines = str(failure).splitlines()
    return next((line for line in lines[1:] if re.search("error|ERROR|fatal", line)), lines[1])[:200]


def check(target: MatrixTarget, chosen: list[Operation]) -> int:
    """Prints the faults and a line of totals, and returns the number of faults."""

    def compiled(cases: list[Case], route: Route) -> Iterator[tuple[Case, Behaviour | ToolFailed]]:
        for batch, outcome in in_batches(cases, lambda batch: target.compile(batch, route)):
            found = {} if isinstance(outcome, ToolFailed) else behaviours(outcome, target.is_amdgpu)
            for number, case in enumerate(batch):
                yield case, outcome if isinstance(outcome, ToolFailed) else found[f"case{number}"]

    # Stock's code generator does not look across calls, so the spaces make no difference to it.
    generic = [Case(operation, ("generic",)) for operation in chosen]
    # A mistake in an operation's text must not pass for something that stock cannot compile.
    run("opt", "-disable-output", stdin=target.module(generic, is_linked=False).encode())
    stock = {case.operation: outcome for case, outcome in compiled(generic, STOCK) if isinstance(outcome, Behaviour)}
    cases = [case for operation in chosen if operation in stock for case in target.cases_of(operation)]

    faults, narrowed = [], 0
    for case, ours in compiled(cases, OURS):
        if isinstance(ours, ToolFailed):
            faults.append(f"{case}: {cause(ours)}")
        else:
            faults += [f"{case}: {loss}" for loss in lost_effects(case, ours, stock[case.operation], target.is_amdgpu)]
            narrowed += ours.accesses != stock[case.operation].accesses
    for first, second in TWICE:
        outcomes = compiled(cases, [[*IN_OPT, *first], second])
        failed = {case: outcome for case, outcome in outcomes if isinstance(outcome, ToolFailed)}
        for case, outcome in compiled(list(failed), [first, second]):
            if isinstance(outcome, Behaviour):
                faults.append(f"{case}, after {first[0]} and a link: {cause(failed[case])}")

    for fault in sorted(faults):
        print(f"{target.processor}: {fault}")
    totals = f"{len(stock)} of {len(generic)} operations, {len(cases)} cases, {narrowed} narrowed, {len(faults)} faults"
    print(f"{target.processor}: {totals}", flush=True)
    return len(faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("processors", nargs="*", default=PROCESSORS)
    parser.add_argument("--only", default="", help="a regular expression that the operation's IR must match")
    options = parser.parse_args()
    faults = 0
    for target in map(MatrixTarget, options.processors):
        chosen = [one for one in operations(target.is_amdgpu) if re.search(options.only, one.name)]
        faults += check(target, list(dict.fromkeys(chosen)))
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
