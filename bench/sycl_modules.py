"""The SPIR-V modules that Intel's SYCL libraries carry. Nothing from their wheels is executed."""

import re
import struct
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import packages
from tools import run

WHEELS = [
    "dpnp==0.20.0",
    "dpctl==0.22.1",
    "dpctl==0.20.2",
    "daal-gpu==2026.2.0",
    "oneccl==2022.2.0",
    "onemkl-sycl-blas==2025.3.0",
    "onemkl-sycl-dft==2025.3.0",
    "intel-sycl-rt==2025.3.1",
]
MOST_PER_WHEEL = 300
HEADER = re.compile(rb"\x03\x02\x23\x07\x00[\x00-\x06]\x01\x00")
FUNCTION_END = 56
# OpFunction, OpLine and OpNoLine, each with its count of words.
BETWEEN_FUNCTIONS = [(54, 5), (8, 4), (317, 1)]


def embedded(data: bytes) -> Iterator[bytes]:
    """A module ends at the first OpFunctionEnd that no other function follows."""
    for header in HEADER.finditer(data):
        at, previous = header.start() + 20, 0
        while at + 4 <= len(data):
            opcode, words = struct.unpack_from("<HH", data, at)
            if previous == FUNCTION_END and (opcode, words) not in BETWEEN_FUNCTIONS:
                yield data[header.start() : at]
                break
            if not words:
                break
            at, previous = at + 4 * words, opcode


def sample(requirement: str) -> list[Path]:
    """Evenly spaced among the different modules of a wheel."""

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as work:
            run(sys.executable, "-m", "venv", work)
            platform = "--only-binary=:all: --python-version 3.12 --platform manylinux_2_28_x86_64".split()
            run(Path(work, "bin/pip"), "download", "--no-deps", *platform, "--dest", work, requirement)
            with zipfile.ZipFile(next(Path(work).glob("*.whl"))) as wheel:
                names = [name for name in sorted(wheel.namelist()) if re.search(r"\.(so|spv)", name)]
                found = list(dict.fromkeys(one for name in names for one in embedded(wheel.read(name) + bytes(4))))
        folder.mkdir()
        for number, module in enumerate(found[:: -(-len(found) // MOST_PER_WHEEL)]):
            (folder / f"{number:03}.spv").write_bytes(module)

    return sorted(packages.cached(f"spirv-of-{requirement}", fill).glob("*.spv"))
