"""Runs piglit's OpenCL program tests through SPIR-V, and says why each that does not pass does not.

libclc has no build for a CPU. Its nvptx64 build is portable code, so the kernels are translated for nvptx64, linked
with it, and then compiled for this machine. A test that fails is compiled again without SPIR-V, to place the fault.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from opencl_host import build, execute
from piglit_format import Section, Test, Unsupported, clang_arguments, parse_test, read_sections, source_of, test_files
from tools import READER, ROOT, ToolFailed, run

LIBCLC = run(ROOT / "examples/spirv/find-libclc", "nvptx64").text.strip()
# What opencl_runtime.c provides in place of libclc, which defines more of it from 23 on.
RUNTIME_NAMES = "get_(?:work_dim|global_(?:id|size|offset)|local_(?:id|size)|group_id|num_groups)|barrier|mem_fence"
OF_THE_RUNTIME = re.compile(rf"^define [^\n]*? ((?:i\d+|void) @_Z\d+(?:{RUNTIME_NAMES})([jv]))\(.*?^}}", re.M | re.S)
UNEXPLAINED = "fail: only through SPIR-V, for no known fault of clang's"
# What clang's SPIR-V back end gets wrong: a call in the source, and the wrong instruction that it becomes.
CLANG_FAULTS = [
    ("vloada_half3", "vload_halfn", "fail: clang drops the 'a' of vloada_half"),
    ("convert_char4_sat", "OpSatConvertUToS", "fail: clang saturates a signed integer as an unsigned one"),
]


def for_this_machine(module: str) -> str:
    module = re.sub(r'^target .*|ptx_kernel |"target-(?:cpu|features)"="[^"]*"', "", module, flags=re.M)
    return OF_THE_RUNTIME.sub(lambda found: f"declare {found[1]}({'i32' if found[2] == 'j' else ''})", module)


class Program:
    def __init__(self, path: Path, config: Section, folder: Path) -> None:
        self.folder, self.compiling = folder, clang_arguments(path, config)
        self.source = source_of(path, config).read_text(errors="replace")

    def through_spirv(self) -> Path:
        binary = self.folder / "program.spv"
        try:
            run(ROOT / "examples/spirv/clang-to-spirv", *self.compiling, "-O2", "-o", binary)
        except ToolFailed as error:
            raise Unsupported("clang cannot compile it to SPIR-V") from error
        module = run(READER, binary, "--target=nvptx64", "--link", LIBCLC, "-S", "-o", "-").text
        return build(for_this_machine(module), self.folder / "spirv.so", "-O0")

    def fault_of_clang(self) -> str | None:
        listing = run("spirv-dis", self.folder / "program.spv").text
        return next((why for call, wrong, why in CLANG_FAULTS if call in self.source and wrong in listing), None)

    def direct(self) -> Path:
        linked = ["-Xclang", "-cl-ext=+all", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBCLC]
        module = run("clang", *self.compiling, "-O2", "--target=nvptx64", *linked, "-S", "-emit-llvm", "-o", "-").text
        return build(for_this_machine(module), self.folder / "direct.so", "-O0")


def attempt(make: Callable[[], Path]) -> Callable[[Test], list[bytes] | str]:
    """Builds when first asked. The answer for a test is its outputs, or why there are none."""

    @cache
    def library() -> Path | str:
        try:
            return make()
        except Unsupported as reason:
            return f"skip: {reason}"
        except ToolFailed as error:
            return next((line for line in str(error).splitlines() if "error" in line), str(error))

    def outputs(test: Test) -> list[bytes] | str:
        built = library()
        try:
            return built if isinstance(built, str) else execute(built, test.launch)
        except ToolFailed as error:
            return str(error)

    return outputs


def verdicts(path: Path, folder: Path) -> Iterator[tuple[str, str]]:
    config, *sections = read_sections(path) or [{}]
    program = Program(path, config, folder)
    through_spirv, direct = attempt(program.through_spirv), attempt(program.direct)
    for section in sections:
        try:
            test = parse_test(section, config)
        except Unsupported as reason:
            yield f"skip: {reason}", ""
            continue
        got = through_spirv(test)
        detail = f"{test.name}: {got if isinstance(got, str) else 'wrong values'}"
        if isinstance(got, list) and test.is_met_by(got):
            yield "pass", ""
        elif isinstance(got, str) and got.startswith("skip"):
            yield got, test.name
        elif direct(test) != got:
            yield program.fault_of_clang() or UNEXPLAINED, detail
        elif isinstance(got, list):
            yield "fail: the same values come without SPIR-V", detail
        else:
            yield (
                "fail: libclc lacks a builtin"
                if "undefined symbol" in got
                else "fail: the same error comes without SPIR-V",
                detail,
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pattern", nargs="?", default="", help="run only the files whose paths match this regular expression"
    )
    pattern, totals = parser.parse_args().pattern, Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for path in test_files(pattern):
            found = list(verdicts(path, Path(folder)))
            totals.update(verdict for verdict, _ in found)
            for verdict, count in Counter(verdict for verdict, _ in found if verdict != "pass").items():
                example = next(detail for one, detail in found if one == verdict)
                print(f"{path.name}: {count} x {verdict}" + (f" ({example})" if example else ""), flush=True)
    print("".join(f"\n{count:6,} {verdict}" for verdict, count in sorted(totals.items())))
    return 1 if totals[UNEXPLAINED] or not totals else 0


if __name__ == "__main__":
    sys.exit(main())
