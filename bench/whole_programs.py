"""Whole programs at -O2, with and without the default pipeline: their results, run time, size and compile time."""

import re
from collections.abc import Callable
from pathlib import Path

from address_spaces import clang_arguments
from programs import C_PROGRAMS, FOLDER, c_source, crate
from tools import IN_CLANG, IN_OPT, PLUGIN, WORK, ToolFailed, executed_instructions, print_table, run

PIPELINE = "ferrule-ipsccp,ferrule-infer-as,function(ferrule-hvx-align,ferrule-hexagon-sext,ferrule-sink)"


def build_c(program: str) -> Callable[[Path, bool], object]:
    return lambda path, ours: run("clang", "-O2", *IN_CLANG * ours, *c_source(program), "-lm", "-o", path)


def build_rust_tests(path: Path, ours: bool) -> None:
    options = ["--test", "--edition=2021", "--cap-lints=allow", "-Copt-level=2", '--cfg=feature="std"']
    options += [f"-Zllvm-plugins={PLUGIN}"] * ours
    run("rustup", "run", "nightly", "rustc", *options, crate("regex-syntax") / "src/lib.rs", "-o", path)


def measure(executable: Path, arguments: list[object]) -> tuple[str, int, int]:
    output = re.sub("finished in .*", "", run(executable, *arguments).text)
    size = int(run("llvm-size", executable).text.splitlines()[1].split()[0])
    return output, executed_instructions(executable, *arguments), size


def row(name: str, build: Callable[[Path, bool], object], *arguments: object) -> list[object]:
    # One path serves both, since the length of a program's name moves its stack.
    executable, results = WORK / f"{name}-whole", []
    for ours in (False, True):
        build(executable, ours)
        results.append(measure(executable, list(arguments)))
    (wanted, steps, size), (got, our_steps, our_size) = results
    if got != wanted:
        raise ToolFailed(f"{name} prints something else with Ferrule")
    return [name, steps, f"{our_steps / steps - 1:+.2%}", size, f"{our_size / size - 1:+.2%}"]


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
    programs: list[tuple[str, Callable[[Path, bool], object], object]] = [
        ("lua", build_c("lua"), FOLDER / "lua.workload"),
        ("sqlite", build_c("sqlite"), FOLDER / "sqlite.workload"),
        ("zstd", build_c("zstd"), crate("libsqlite3-sys") / "sqlite3/sqlite3.c"),
        ("regex-syntax", build_rust_tests, "--test-threads=1"),
    ]
    header = ["program", "instructions", "with Ferrule", "bytes of code and constants", "with Ferrule"]
    print_table("Whole programs", header, (row(*program) for program in programs))


def compile_time() -> None:
    arguments = ["-O2", "-c", *c_source("sqlite"), "-o", WORK / "sqlite.o"]
    stock, ours = (executed_instructions("clang", *arguments, *plugin) for plugin in ([], IN_CLANG))
    print_table(
        "clang -O2", ["program", "instructions", "with Ferrule"], [["sqlite", stock, f"{ours / stock - 1:+.2%}"]]
    )
