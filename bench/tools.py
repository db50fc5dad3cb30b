"""LLVM's tools, with and without the plugin, and the tables that the benchmarks print."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
PLUGIN = Path(os.environ.get("FERRULE_PLUGIN", BUILD / "libferrule.so"))
READER = PLUGIN.with_name("ferrule-spirv")
WORK = ROOT / "target/bench"
PTXAS = ROOT / "target/ptxas/nvidia/cuda_nvcc/bin/ptxas"
IN_CLANG = [f"-fpass-plugin={PLUGIN}"]
IN_LINKER = [f"-Wl,--load-pass-plugin={PLUGIN}"]
IN_OPT = [f"-load-pass-plugin={PLUGIN}"]
BIN = Path(subprocess.check_output([ROOT / "scripts/llvm-bindir"], text=True).strip())
LLVM_MAJOR = int(subprocess.check_output([BIN / "llvm-config", "--version"], text=True).split(".")[0])


class ToolFailed(Exception):
    """A tool is missing, or exited with an error."""


@dataclass(frozen=True)
class Finished:
    output: bytes
    errors: str
    cpu_seconds: float

    @property
    def text(self) -> str:
        return self.output.decode(errors="replace")


def located(tool: object) -> object:
    return BIN / str(tool) if (BIN / str(tool)).exists() else tool


def run(
    tool: object, *args: object, stdin: bytes = b"", cwd: Path | None = None, check: bool = True, passes: str = ""
) -> Finished:
    """Runs one of LLVM's tools, or else a program on the path. `passes` replaces the plugin's default pipeline."""
    environment = {**os.environ, "FERRULE_PASSES": passes} if passes else None
    command = [str(word) for word in (located(tool), *args)]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(command, stdin=given, stdout=output, stderr=errors, cwd=cwd, env=environment)
        except FileNotFoundError as error:
            raise ToolFailed(f"{tool} is not installed; run scripts/install-deps bench") from error
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        message = errors.read().decode(errors="replace")
        if check and process.returncode:
            raise ToolFailed(f"{' '.join(command)}\nexited with {process.returncode}: {message[:2000]}")
        return Finished(output.read(), message, usage.ru_utime + usage.ru_stime)


def debian_files(package: str) -> Path:
    """The folder into which a package has been unpacked. It is not installed, since only its data is needed."""
    folder = WORK / package
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=WORK) as scratch:
            run("apt-get", "download", package, cwd=Path(scratch))
            run("dpkg", "--extract", *Path(scratch).glob("*.deb"), Path(scratch, "files"))
            Path(scratch, "files").rename(folder)
    return folder


def executed_instructions(tool: object, *args: object) -> int:
    """The host instructions that a run executes. Unlike its time, this repeats on a busy machine."""
    counter = ["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    report = run("valgrind", *counter, located(tool), *args).errors
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", report)[0].replace(",", ""))


def peak_kib(tool: object, *args: object) -> int:
    """A process's peak memory starts from its parent's size, so its parent is GNU time, which is small."""
    return int(run("time", "--format=\\n%M", located(tool), *args).errors.split()[-1])


def pass_seconds(passes: str, module: Path, *flags: str) -> float:
    """The CPU time of a pipeline and of the analyses that it asks for."""
    options = ["-time-passes", "-disable-verify", "-disable-output", *flags]
    report = run("opt", *IN_OPT, f"-passes={passes}", *options, module).errors
    return sum(map(float, re.findall(r"(?:Pass|Analysis) execution timing report\n.*\n.*Time: ([\d.]+)", report)))


def time_ratio(ours: str, stock: str, modules: Iterable[Path]) -> float:
    """Best of nine for each module. The two sides alternate, so that a drifting machine favours neither."""
    rounds = [[(pass_seconds(ours, module), pass_seconds(stock, module)) for _ in range(9)] for module in modules]
    our_total, stock_total = (sum(min(pair[side] for pair in pairs) for pairs in rounds) for side in (0, 1))
    return our_total / stock_total


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        cells = (
            f"{cell:,}" if isinstance(cell, int) else f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row
        )
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


def stand_in() -> Path:
    """The reader, under the name that makes it stand in for llvm-spirv."""
    link = WORK / "llvm-spirv"
    if link.resolve() != READER.resolve():
        WORK.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(READER.resolve())
    return link
