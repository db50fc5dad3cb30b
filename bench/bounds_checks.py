"""Three Rust crates and a hardened C++ program: the bounds checks that are left in them, and what they execute."""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ir_checks import NEEDS, count_checks
from programs import FOLDER, UNOPTIMISED, crate
from tools import IN_CLANG, PLUGIN, ROOT, WORK, ToolFailed, executed_instructions, print_table, run

PACKAGE = ROOT / "bench/checked_programs"
# One folder serves every build, since the length of a program's name moves its stack.
BUILD = WORK / "checked"
CRATES = ["miniz_oxide", "pulldown-cmark", "zune-jpeg"]
NIGHTLY = ["rustup", "run", "nightly"]


@dataclass(frozen=True)
class Outcome:
    output: str
    checks: Counter[str]
    instructions: int


def inputs(name: str) -> list[Path]:
    if name == "miniz_oxide":
        return [crate("libsqlite3-sys") / "sqlite3/sqlite3.c"]
    if name == "zune-jpeg":
        return sorted(crate("jpeg-decoder").glob("benches/tower*.jpg"))
    # Its tests are Markdown, quoted in Rust.
    return sorted(crate(name, PACKAGE).glob("tests/suite/*.rs"))


def outcome(executable: Path, arguments: list[Path], listings: Iterator[Path]) -> Outcome:
    checks = sum((count_checks(listing.read_text()) for listing in listings), Counter[str]())
    return Outcome(run(executable, *arguments).text, checks, executed_instructions(executable, *arguments))


def build_crates(level: int, ours: bool) -> Path:
    shutil.rmtree(BUILD, ignore_errors=True)
    flags = ["--emit=llvm-ir", *[f"-Zllvm-plugins={PLUGIN}"] * ours]
    settings = [f"--config=build.rustflags={flags}", f"--config=profile.release.opt-level={level}"]
    run(
        *NIGHTLY,
        "cargo",
        "build",
        "--release",
        "--examples",
        "--locked",
        f"--target-dir={BUILD}",
        *settings,
        cwd=PACKAGE,
    )
    return BUILD / "release"


def build_guetzli(level: int, ours: bool) -> Path:
    library, folder = crate("guetzli-sys") / "lib/guetzli", BUILD / "guetzli"
    sources = [file for file in sorted(library.glob("guetzli/*.cc")) if file.stem != "guetzli"]
    sources += [library / "third_party/butteraugli/butteraugli/butteraugli.cc", FOLDER / "guetzli_main.cpp"]
    options = [f"-O{level}", "-w", "-std=c++11", "-D_GLIBCXX_ASSERTIONS", *IN_CLANG * ours]
    folder.mkdir()
    run(
        "clang++",
        *options,
        f"-I{library}",
        f"-I{library}/third_party/butteraugli",
        "-S",
        "-emit-llvm",
        *sources,
        cwd=folder,
    )
    run("clang++", f"-O{level}", *UNOPTIMISED, *sorted(folder.glob("*.ll")), "-o", folder / "guetzli")
    return folder


def measure(level: int, ours: bool) -> dict[str, Outcome]:
    folder, outcomes = build_crates(level, ours), {}
    for name in CRATES:
        # A program has its crate's name, so this finds both.
        program = name.replace("-", "_")
        outcomes[name] = outcome(folder / "examples" / program, inputs(name), folder.glob(f"*/{program}-*.ll"))
    folder = build_guetzli(level, ours)
    return outcomes | {"guetzli": outcome(folder / "guetzli", [], folder.glob("*.ll"))}


def row(name: str, stock: Outcome, ours: Outcome) -> list[object]:
    if ours.output != stock.output:
        raise ToolFailed(f"{name} prints something else with Ferrule")
    before, after = stock.checks.total(), ours.checks.total()
    change = ours.instructions / stock.instructions - 1
    return [name, before, after, f"{after / before - 1:+.1%}", stock.instructions, f"{change:+.2%}"]


def main() -> None:
    for level in (2, 3):
        stock, ours = measure(level, False), measure(level, True)
        header = ["program", "checks", "with Ferrule", "change", "instructions", "with Ferrule"]
        print_table(f"Bounds checks at -O{level}", header, (row(name, stock[name], ours[name]) for name in stock))
    needs = ([name, *(one.checks[need] for need in NEEDS)] for name, one in ours.items())
    print_table("What the checks that are left at -O3 are computed from", ["program", *NEEDS], needs)


def run_crate_tests() -> None:
    """The tests that each crate is published with, and that need no crate but its own dependencies."""
    libraries = build_crates(3, True) / "deps"
    externs = [f"--extern={file.name[3:].split('-')[0]}={file}" for file in libraries.glob("*.rlib")]
    features = [f'--cfg=feature="{feature}"' for feature in ("html", "with-alloc", "std")]
    options = ["--test", "--edition=2021", "-Copt-level=3", "--cap-lints=allow", f"-Zllvm-plugins={PLUGIN}"]
    roots = [crate(name, PACKAGE) / "src/lib.rs" for name in CRATES]
    for root in [*roots, crate("pulldown-cmark", PACKAGE) / "tests/lib.rs"]:
        run(*NIGHTLY, "rustc", *options, *features, f"-L{libraries}", *externs, root, "-o", BUILD / "tests")
        print(f"{root.relative_to(root.parents[2])}: {run(BUILD / 'tests').text.strip().splitlines()[-1]}")
