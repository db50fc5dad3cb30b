"""Turns a compile command into jobs that each generate code for one file and one target.

clang's driver is asked what it would run. That settles response files, wrappers and a GPU's many targets, and leaves
one spelling of each option that writes a file. Those are taken out, so a job writes only where it is later told to.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .commands import Command, shown
from .process import Failure, run

LAUNCHERS = {"ccache", "sccache", "distcc", "icecc"}
QUOTED = r'"((?:\\.|[^"\\])*)"'
JOB_LINE = re.compile(rf"^(?: {QUOTED})+$", re.MULTILINE | re.DOTALL)
MAKES_BITCODE = {"-emit-llvm-bc", "-emit-llvm", "-ffat-lto-objects"}
ACTIONS = {"-emit-obj", "-S", "-emit-module-interface", *MAKES_BITCODE}
OWN_PLUGIN = re.compile(r"-fpass-plugin=(.*ferrule[^/]*\.so)")
# These work only with a link that optimises.
FOR_LTO = (
    "-flto",
    "-fwhole-program-vtables",
    "-fvirtual-function-elimination",
    "-fthin-link-bitcode",
    "-fsanitize-cfi",
)

# These name a file to write, or one that an earlier job would have written, or change how remarks are printed.
DROPPED_WITH_VALUE = set(
    """-o -dependency-file -dependency-dot -module-dependency-dir -header-include-file -split-dwarf-output
    -opt-record-file -serialize-diagnostic-file -diagnostic-log-file -stack-usage-file -fcuda-include-gpubinary
    -fdiagnostics-format""".split()
)
DROPPED_PREFIXES = tuple(
    """-ftime-trace -ftime-report -stats-file= -coverage-notes-file= -fmodule-output -fmodules-cache-path=
    -fembed-offload-object= -Rpass -fcolor-diagnostics -fmessage-length= -fno-show-source-location -fno-show-column
    -fno-verbose-asm -fno-diagnostics-show-option -fdiagnostics-show-hotness -fdiagnostics-hotness-threshold=""".split()
)


class NothingToCompare(Failure):
    """The command is fine, but the plugin has no part in it."""


@dataclass(frozen=True)
class Job:
    file: str
    folder: Path
    words: tuple[str, ...]
    """A `clang -cc1` with no plugin of Ferrule's, no action and no output."""
    own_plugin: str | None
    plugin_options: tuple[str, ...]
    """Those that clang refuses without the plugin."""
    ptxas: tuple[str, ...]
    """The assembler that the command runs for NVPTX, if any, with its options but no input and no output."""
    awaits_link: bool

    def values(self, option: str) -> list[str]:
        return values(self.words, option)

    @property
    def triple(self) -> str:
        return self.values("-triple")[-1]

    @property
    def target(self) -> str:
        processor = ["", *self.values("-target-cpu")][-1]
        return processor if processor.startswith(("sm_", "gfx", "hexagon")) else self.triple.split("-")[0]

    @property
    def is_optimised(self) -> bool:
        return ["-O0", *(word for word in self.words if re.fullmatch(r"-O\w*", word))][-1] != "-O0"


def values(words: Sequence[str], option: str) -> list[str]:
    return [words[index + 1] for index, word in enumerate(words[:-1]) if word == option]


@cache
def is_clang(compiler: str, folder: Path) -> bool:
    # Another program might take no notice of -###, and build.
    return "clang" in run([compiler, "--version"], folder).output.lower()


def driver_words(command: Command) -> list[str]:
    words = list(command.words)
    if Path(words[0]).name in LAUNCHERS and words[1:]:
        del words[0]
    if not command.folder.is_dir():
        raise Failure(f"its folder {command.folder} does not exist")
    if not is_clang(words[0], command.folder):
        raise NothingToCompare(f"{words[0]} is not clang, and only clang's commands can be compared")
    if words[1:2] == ["-cc1"]:
        raise NothingToCompare("it is an inner step of clang's; give the command that led to it")
    kept = [word for word in words if not re.match("--?save-temps", word)]
    # Only then does the driver say how it runs ptxas.
    return ["-c" if word == "-S" and before != "-Xclang" else word for before, word in zip(["", *kept], kept)]


def ask_driver(words: Sequence[str], folder: Path, scratch: Path) -> list[list[str]]:
    end = words.index("--") if "--" in words else len(words)
    # Even a dry run deletes the file that the last -MJ names.
    question = ["-###", "-Qunused-arguments", "-MJ", str(scratch / "entry.json")]
    answer = run([*words[:end], *question, *words[end:]], folder).errors
    lines = (line[0] for line in JOB_LINE.finditer(answer))
    return [[re.sub(r"(?s)\\(.)", r"\1", word) for word in re.findall(QUOTED, line, re.DOTALL)] for line in lines]


def ptxas_for(compilation: Sequence[str], steps: Sequence[Sequence[str]]) -> tuple[str, ...]:
    (ptx,) = values(compilation, "-o")
    for step in steps:
        if ptx in step and "--gpu-name" in step:
            files = {ptx, "--output-file", *values(step, "--output-file")}
            return tuple(word for word in step if word not in files)
    return ()


def without_cfi(word: str) -> str:
    """Those checks need LTO."""
    option, _, checks = word.partition("=")
    if option not in ("-fsanitize", "-fsanitize-trap", "-fsanitize-recover", "-fsanitize-merge"):
        return word
    return f"{option}={','.join(check for check in checks.split(',') if not check.startswith('cfi'))}"


def make_job(compilation: Sequence[str], steps: Sequence[Sequence[str]], folder: Path) -> Job:
    """Code that a link would generate is generated for the file alone, since the link is not known."""
    kept: list[str] = []
    plugin_options: list[str] = []
    own_plugin = None
    words = iter(compilation)
    for word in words:
        if word in DROPPED_WITH_VALUE:
            next(words)
        elif word == "-mllvm":
            option = next(words)
            if re.search("^--?ferrule-|=ferrule-", option):
                plugin_options += [word, option]
            elif not re.match("--?info-output-file=", option):
                kept += [word, option]
        elif plugin := OWN_PLUGIN.fullmatch(word):
            own_plugin = plugin[1]
        elif word not in ACTIONS and not word.startswith(DROPPED_PREFIXES + FOR_LTO):
            kept.append(without_cfi(word))
    source = kept[kept.index("-x") + 2]
    if source == "-":
        raise Failure("it reads its source from standard input, which cannot be read twice")
    if values(kept, "-triple")[-1].startswith("amdg") and "-amdgpu-internalize-symbols" not in kept:
        # Where this option is absent, the plugin leaves its work on HIP to a link.
        kept += ["-mllvm", "-amdgpu-internalize-symbols=false"]
    ptxas, awaits_link = ptxas_for(compilation, steps), bool(MAKES_BITCODE & set(compilation))
    return Job(shown(source, folder), folder, tuple(kept), own_plugin, tuple(plugin_options), ptxas, awaits_link)


def jobs_of(command: Command, scratch: Path) -> list[Job]:
    steps = ask_driver(driver_words(command), command.folder, scratch)
    compilations = [step for step in steps if "-cc1" in step]
    if any("-fopenmp-is-target-device" in step for step in compilations):
        raise NothingToCompare("OpenMP's offloaded code cannot be generated for one file alone")
    # Where clang takes several steps to a file's code, the first can do it all.
    outputs = {output for step in compilations for output in values(step, "-o")} - {"-"}
    from_source = [step for step in compilations if ACTIONS & set(step) and step[step.index("-x") + 2] not in outputs]
    if not from_source:
        raise NothingToCompare(
            "the command generates no code from source: it only preprocesses, assembles or links, "
            "or has -save-temps in a response file"
        )
    return [make_job(step, steps, command.folder) for step in from_source]
