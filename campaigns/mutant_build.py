"""Builds the mutants that cargo-mutants lists into one plugin, in which a variable chooses among them.

A build for each would take more than ten hours. So each function gets a `match` with its own body and one for each of
its mutants, and the arms that do not compile are taken out until the rest do.
"""

import json
import re
import shutil
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools import ROOT, ToolFailed, run

WORK = ROOT / "target/mutants"
TREE = WORK / "tree"
SOURCES = ["src", "cpp_shim", "spirv", "build.rs", "find_llvm.rs", "Cargo.toml", "Cargo.lock"]
PROFILE = [f"--config=profile.release.{setting}" for setting in ("opt-level=1", "lto=false", "codegen-units=16")]
CARGO = ["--release", "--package=ferrule", "--message-format=json", *PROFILE]

# With no mutant chosen, FERRULE_REACHED gets a line for each function that runs.
SWITCH = """
pub(crate) fn mutant(function: usize, first: usize, last: usize) -> usize {
    use std::io::Write;
    use std::sync::atomic::{AtomicBool, Ordering};
    static CHOSEN: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::env::var("FERRULE_MUTANT").map_or(0, |text| text.parse().unwrap()));
    static REACHED: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; 1 << 16];
    if *CHOSEN == 0 && !REACHED[function].load(Ordering::Relaxed) {
        REACHED[function].store(true, Ordering::Relaxed);
        if let Ok(path) = std::env::var("FERRULE_REACHED") {
            let mut file = std::fs::OpenOptions::new().append(true).create(true).open(path).unwrap();
            file.write_all(format!("{function}\\n").as_bytes()).unwrap();
        }
    }
    if (first..=last).contains(&*CHOSEN) { *CHOSEN } else { 0 }
}
"""


@dataclass(frozen=True)
class Function:
    number: int
    file: str
    # Of its body, with the braces.
    start: int
    end: int
    gives_iterator: bool


@dataclass(frozen=True)
class Mutant:
    number: int
    name: str
    # Stays the same when lines move.
    key: str
    function: Function
    body: str


def offset(text: str, place: dict[str, int]) -> int:
    return sum(map(len, text.splitlines(keepends=True)[: place["line"] - 1])) + place["column"] - 1


def listed(files: list[str]) -> list[Mutant]:
    """Those inside functions. Mutants of constants have no body to switch."""
    command = ["mutants", "--list", "--json", "--package=ferrule", *(f"--file={file}" for file in files)]
    entries: list[dict[str, Any]] = json.loads(run(WORK / "bin/cargo-mutants", *command, cwd=ROOT).text)
    entries = sorted((entry for entry in entries if entry["function"]), key=lambda entry: entry["file"])
    functions: dict[tuple[str, int], Function] = {}
    mutants: list[Mutant] = []
    repeats: Counter[str] = Counter()
    for entry in entries:
        file, text = entry["file"], (ROOT / entry["file"]).read_text()
        head, end = (offset(text, entry["function"]["span"][side]) for side in ("start", "end"))
        signature = re.compile(r"^ *(pub\S* )?(const )?fn [^{]*", re.MULTILINE).search(
            text, text.rfind("\n", 0, head) + 1
        )
        assert signature, entry["name"]
        gives_iterator = bool(re.search(r"-> impl \w*Iterator", signature[0]))
        function = functions.setdefault(
            (file, end), Function(len(functions), file, signature.end(), end, gives_iterator)
        )
        first, last = (offset(text, entry["span"][side]) for side in ("start", "end"))
        last += entry["genre"] == "StructField" and text[last] == ","
        change = f"{file}: {entry['name'].split(': ', 1)[1]}"
        repeats[change] += 1
        body = text[function.start : first] + entry["replacement"] + text[last:end]
        mutants.append(Mutant(len(mutants) + 1, entry["name"], f"{change} #{repeats[change]}", function, body))
    return mutants


def write_file(file: str, mutants: list[Mutant]) -> dict[int, list[Mutant]]:
    """Returns the mutants to blame for an error on each line."""
    by_function: dict[Function, list[Mutant]] = defaultdict(list)
    for mutant in mutants:
        by_function[mutant.function].append(mutant)
    text, done = (ROOT / file).read_text(), 0
    pieces: list[tuple[str, list[Mutant]]] = []
    for function, own in sorted(by_function.items(), key=lambda item: item[0].start):
        # The arms of a match must have one type.
        ending = ".collect::<Vec<_>>().into_iter(),\n" if function.gives_iterator else ",\n"
        switch = f"{{ match crate::mutant({function.number}, {own[0].number}, {own[-1].number}) {{\n"
        pieces.append((f"{text[done : function.start]}\n", []))
        pieces.append((f"{switch}0 => ({text[function.start : function.end]}){ending}", own))
        pieces += [(f"{mutant.number} => ({mutant.body}){ending}", [mutant]) for mutant in own]
        pieces.append(("_ => unreachable!() } }\n", own))
        done = function.end
    pieces.append((text[done:], []))
    (TREE / file).write_text("".join(piece for piece, _ in pieces))
    owners = [blamed for piece, blamed in pieces for _ in range(piece.count("\n"))]
    return dict(enumerate(owners, start=1))


def messages(*command: str) -> list[dict[str, Any]]:
    output = run("cargo", *command, *CARGO, cwd=TREE, check=False).text
    return [json.loads(line) for line in output.splitlines()]


def without_unviable(mutants: list[Mutant]) -> list[Mutant]:
    files = {mutant.function.file for mutant in mutants}
    while True:
        owners = {file: write_file(file, [one for one in mutants if one.function.file == file]) for file in files}
        reports = [line["message"] for line in messages("check") if "message" in line]
        errors = [report for report in reports if report["level"] == "error" and report["spans"]]
        if not errors:
            return mutants
        blamed: set[Mutant] = set()
        for span in (span for error in errors for span in error["spans"] if span["is_primary"]):
            while span["expansion"]:
                span = span["expansion"]["span"]
            blamed.update(owners.get(span["file_name"], {}).get(span["line_start"], []))
        if not blamed:
            raise ToolFailed(errors[0]["rendered"])
        mutants = [mutant for mutant in mutants if mutant not in blamed]


def build(mutants: list[Mutant]) -> tuple[list[Mutant], Path, Path]:
    """The mutants that compile, the plugin, and the program of unit tests."""
    for name in SOURCES:
        if (ROOT / name).is_dir():
            shutil.rmtree(TREE / name, ignore_errors=True)
            shutil.copytree(ROOT / name, TREE / name)
        else:
            shutil.copy2(ROOT / name, TREE / name)
    library = TREE / "src/lib.rs"
    # These two lints are errors that `cargo check` does not give.
    library.write_text("#![allow(warnings, arithmetic_overflow, unconditional_panic)]\n" + library.read_text() + SWITCH)
    viable = without_unviable(mutants)
    run("cargo", "build", *CARGO, cwd=TREE)
    tests = next(line["executable"] for line in messages("test", "--lib", "--no-run") if line.get("executable"))
    return viable, TREE / "target/release/libferrule.so", Path(tests)
