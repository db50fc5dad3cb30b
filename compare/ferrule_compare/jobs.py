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
GENERATES_CODE = {"-emit-obj", "-S"}
WITHOUT_LTO = ["-fno-lto", "-fno-offload-lto"]
OWN_PLUGIN = re.compile(r"-fpass-plugin=(.*libferrule[^/]*\.so)")

# These name a file to write, or one that an earlier job would have written, or change how remarks are printed.
DROPPED_WITH_VALUE = set(
    """-o -dependency-file -dependency-dot -module-dependency-dir -header-include-file -split-dwarf-output
    -opt-record-file -serialize-diagnostic-file -diagnostic-log-file -stack-usage-file -fcuda-include-gpubinary
    -fdiagnostics-format""".split()
)
DROPPED_PREFIXES = tuple(
    """-ftime-trace -stats-file= -coverage-notes-file= -fmodule-output -fmodules-cache-path= -fembed-offload-object=
    -Rpass -fcolor-diagnostics -fmessage-length= -fno-show-source-location -fno-show-column -fno-verbose-asm
    -fno-diagnostics-show-option -fdiagnostics-show-hotness -fdiagnostics-hotness-threshold=""".split()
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
    """For NVPTX, the assembler and its options, with no input and no output."""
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
    kept = [word for word in words if word != "-emit-llvm" and not re.match("--?save-temps", word)]
    return ["-c" if word == "-S" and before != "-Xclang" else word for before, word in zip(["", *kept], kept)]


def ask_driver(words: Sequence[str], more: Sequence[str], folder: Path, scratch: Path) -> list[list[str]]:
    end = words.index("--") if "--" in words else len(words)
    # Even a dry run deletes the file that the last -MJ names.
    question = ["-###", "-Qunused-arguments", "-MJ", str(scratch / "entry.json"), *more]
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


def make_job(compilation: Sequence[str], steps: Sequence[Sequence[str]], folder: Path, awaits_link: bool) -> Job:
    kept: list[str] = []
    plugin_options: list[str] = []
    own_plugin = None
    words = iter(compilation)
    for word in words:
        if word in DROPPED_WITH_VALUE:
            next(words)
        elif word == "-mllvm":
            option = next(words)
            (plugin_options if re.search("^--?ferrule-|=ferrule-", option) else kept).extend([word, option])
        elif plugin := OWN_PLUGIN.fullmatch(word):
            own_plugin = plugin[1]
        elif word not in GENERATES_CODE and not word.startswith(DROPPED_PREFIXES):
            kept.append(word)
    source = kept[kept.index("-x") + 2]
    if source == "-":
        raise Failure("it reads its source from standard input, which cannot be read twice")
    ptxas = ptxas_for(compilation, steps)
    return Job(shown(source, folder), folder, tuple(kept), own_plugin, tuple(plugin_options), ptxas, awaits_link)


def leaves_bitcode(steps: Sequence[Sequence[str]]) -> list[Sequence[str]]:
    return [step for step in steps if "-cc1" in step and {"-emit-llvm-bc", "-emit-llvm"} & set(step)]


def jobs_of(command: Command, scratch: Path) -> list[Job]:
    """Code that a link would generate is generated for the file alone, since the link is not known."""
    words = driver_words(command)
    steps = ask_driver(words, [], command.folder, scratch)
    left_to_link = {values(step, "-triple")[-1] for step in leaves_bitcode(steps)}
    if left_to_link:
        is_amd = any(triple.startswith("amdgcn") for triple in left_to_link)
        whole_device = ["-fno-gpu-rdc", "--no-offload-new-driver"] if is_amd else []
        steps = ask_driver(words, WITHOUT_LTO + whole_device, command.folder, scratch)
    if leaves_bitcode(steps):
        raise NothingToCompare("its code is generated in a later step, as with OpenMP offloading or -fembed-bitcode")
    compilations = [step for step in steps if "-cc1" in step and GENERATES_CODE & set(step)]
    if not compilations:
        raise NothingToCompare("the command generates no code from source: it only preprocesses, assembles or links")
    return [make_job(step, steps, command.folder, values(step, "-triple")[-1] in left_to_link) for step in compilations]
