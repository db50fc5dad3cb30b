"""Whole programs at -O2, with and without the default pipeline: their results, run time, size and compile time."""

import re
from collections.abc import Callable
from pathlib import Path

import real_programs
from address_spaces import clang_arguments
from programs import C_PROGRAMS, FOLDER, c_source, crate
from tools import IN_CLANG, IN_OPT, PLUGIN, WORK, ToolFailed, executed_instructions, peak_kib, print_table, run

PIPELINE = "ferrule-ipsccp<tidy>,ferrule-infer-as,function(ferrule-hvx-align,ferrule-hexagon-sext)"
# By default, only GPUs get that pass.
WITH_SROA = PIPELINE.replace("ferrule-infer-as", "ferrule-sroa,ferrule-infer-as")
CYCLES = "cycles:shade_surface"
WAYS = ["with Ferrule", "with ferrule-sroa too"]

Build = Callable[[Path, bool, str], object]
"""Takes where to put the program, whether to load the plugin, and the passes that replace its default ones, if any."""


def build_c(program: str) -> Build:
    return lambda path, ours, passes: run(
        "clang", "-O2", *IN_CLANG * ours, *c_source(program), "-lm", "-o", path, passes=passes
    )


def build_rust_tests(path: Path, ours: bool, passes: str) -> None:
    options = ["--test", "--edition=2021", "--cap-lints=allow", "-Copt-level=2", '--cfg=feature="std"']
    options += [f"-Zllvm-plugins={PLUGIN}"] * ours
    run("rustup", "run", "nightly", "rustc", *options, crate("regex-syntax") / "src/lib.rs", "-o", path, passes=passes)


def measure(executable: Path, arguments: list[object]) -> tuple[str, int, int]:
    output = re.sub("finished in .*", "", run(executable, *arguments).text)
    size = int(run("llvm-size", executable).text.splitlines()[1].split()[0])
    return output, executed_instructions(executable, *arguments), size


def row(name: str, build: Build, *arguments: object) -> list[object]:
    # One path serves all, since the length of a program's name moves its stack.
    executable, results = WORK / f"{name}-whole", []
    for ours, passes in (False, ""), (True, ""), (True, WITH_SROA):
        build(executable, ours, passes)
        results.append(measure(executable, list(arguments)))
    (wanted, steps, size), *changed = results
    step_changes, size_changes = [], []
    for way, (got, our_steps, our_size) in zip(WAYS, changed, strict=True):
        if got != wanted:
            raise ToolFailed(f"{name} prints something else {way}")
        step_changes.append(f"{our_steps / steps - 1:+.2%}")
        size_changes.append(f"{our_size / size - 1:+.2%}")
    return [name, steps, *step_changes, size, *size_changes]


def check_repeats(name: str, arguments: list[object]) -> None:
    """It looks at the passes alone, since under -g clang itself names types and allocates registers differently."""
    debug = run("clang", *arguments, "-g", "-c", "-emit-llvm").output
    modules = [debug, debug, run("opt", "-strip-debug", stdin=debug).output]
    first, again, plain = (run("opt", *IN_OPT, f"-passes={PIPELINE}", stdin=module).output for module in modules)
    listings = (run("opt", "-strip-debug", "-S", stdin=module).text for module in (first, plain))
    with_debug, without = (re.sub(r"^[!;].*\n|,? ![\w.]+ !\d+", "", listing, flags=re.M) for listing in listings)
    if first != again or with_debug != without:
        raise ToolFailed(f"{name} comes out differently {'under -g' if first == again else 'the second time'}")
    print(f"{name}: the same bytes twice, and the same IR under -g")


def repeats() -> None:
    for program in C_PROGRAMS:
        check_repeats(program, ["-O2", *c_source(program), "-o", "-"])
    for kernel in ("ptx:m00500", "amd:m00100_a3"):
        check_repeats(kernel, clang_arguments(kernel))


def main() -> None:
    programs: list[tuple[str, Build, object]] = [
        ("lua", build_c("lua"), FOLDER / "lua.workload"),
        ("sqlite", build_c("sqlite"), FOLDER / "sqlite.workload"),
        ("zstd", build_c("zstd"), crate("libsqlite3-sys") / "sqlite3/sqlite3.c"),
        ("regex-syntax", build_rust_tests, "--test-threads=1"),
    ]
    header = ["program", "instructions", *WAYS, "bytes of code and constants", *WAYS]
    print_table("Whole programs", header, (row(*program) for program in programs))


def compile_cost(name: str, arguments: list[object]) -> list[object]:
    ways: list[list[object]] = [arguments, [*arguments, *IN_CLANG]]
    stock, ours = (executed_instructions("clang", "-fintegrated-cc1", *way) for way in ways)
    stock_memory, our_memory = (peak_kib("clang", "-fintegrated-cc1", *way) for way in ways)
    return [name, stock, f"{ours / stock - 1:+.2%}", f"{our_memory / stock_memory - 1:+.2%}"]


def compile_time() -> None:
    programs = {"sqlite": ["-O2", "-c", *c_source("sqlite"), "-o", WORK / "sqlite.o"]}
    if real_programs.can_have_cuda():
        programs[CYCLES] = [*real_programs.clang_arguments(CYCLES), "-S"]
    header = ["program", "instructions", "with Ferrule", "peak memory with Ferrule"]
    print_table("What clang executes", header, (compile_cost(*program) for program in programs.items()))
