"""Runs one job, with the plugin or without, in a scratch folder, and counts its final code."""

from __future__ import annotations

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import assembly, causes, nvidia
from .counts import Counts, with_copies_merged
from .jobs import Job
from .process import Failure, run

NOT_ELF = re.compile("^(spir|wasm|dxil|r600)|-(apple|windows|uefi|ibm)")


@dataclass(frozen=True)
class Built:
    functions: dict[str, Counts]
    remarks: list[causes.Remark]


def can_count(job: Job) -> bool:
    return not NOT_ELF.search(job.triple)


def cuda_tools(job: Job) -> tuple[list[str], str] | None:
    """A ptxas with its options, by preference the command's own; and an nvdisasm, by preference the one beside that."""
    name, *options = job.ptxas or ("ptxas", "--compile-only", "--gpu-name", job.target)
    if not (job.triple.startswith("nvptx") and (ptxas := shutil.which(job.folder / name) or shutil.which(name))):
        return None
    nvdisasm = shutil.which(Path(ptxas).with_name("nvdisasm")) or shutil.which("nvdisasm")
    return ([ptxas, *options], nvdisasm) if nvdisasm else None


def counts_ptx(job: Job) -> bool:
    return job.triple.startswith("nvptx") and cuda_tools(job) is None


def function_sizes(job: Job, listing: Path) -> dict[str, int]:
    binary = listing.with_suffix(".o")
    target = ["-triple", "-target-cpu", "-target-feature", "-target-abi"]
    options = [word for option in target for value in job.values(option) for word in (option, value)]
    try:
        run([job.words[0], "-cc1as", *options, "-filetype", "obj", "-o", binary, listing], job.folder)
    except Failure:
        # For a few targets, LLVM cannot read all the assembly that it writes.
        return {}
    symbols = run(["nm", "--defined-only", "--print-size", "--radix=d", binary]).output
    return {symbol: int(size) for size, symbol in re.findall(r"^\d+ (\d+) \w (.+)$", symbols, re.MULTILINE)}


def count(job: Job, listing: Path) -> dict[str, Counts]:
    if tools := cuda_tools(job):
        return nvidia.count_machine_code(listing, *tools)
    text = listing.read_text(encoding="utf-8", errors="surrogateescape")
    if job.triple.startswith("nvptx"):
        return nvidia.count_ptx(text, is_whole_program="-fgpu-rdc" not in job.words)
    if job.triple.startswith("amdg"):
        return assembly.count_amd(text)
    return assembly.count_cpu(text, job.triple, function_sizes(job, listing))


def build(job: Job, plugin: str | None, scratch: Path) -> Built:
    with_plugin = [f"-fpass-plugin={plugin}", *job.plugin_options, *causes.FLAGS] if plugin else []
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        listing = Path(folder, "code.s")
        modules = [f"-fmodules-cache-path={scratch}/modules"] if "-fmodules" in job.words else []
        printed = run([*job.words, *with_plugin, *modules, "-S", "-o", listing], job.folder)
        return Built(with_copies_merged(count(job, listing)), causes.remarks_in(printed.errors, job.folder))
