"""Reads piglit's OpenCL program tests, and compares results with what they expect."""

import math
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from opencl_host import Launch, Sizes
from tools import WORK, debian_files

CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "long": "q", "ulong": "Q"}
CODES |= {"half": "e", "float": "f", "double": "d"}
Section = dict[str, list[str]]


class Unsupported(Exception):
    """The test needs something that the host runtime lacks."""


@dataclass(frozen=True)
class Argument:
    code: str
    lanes: int
    is_buffer: bool
    count: int
    values: list[float]
    tolerance: float
    in_ulps: bool

    @property
    def stride(self) -> int:
        return 4 if self.lanes == 3 else self.lanes

    def pack(self, value: float) -> bytes:
        size = struct.calcsize(self.code)
        if self.code not in "efd":
            return (int(value) % (1 << 8 * size)).to_bytes(size, "little")
        try:
            return struct.pack(self.code, value)
        except OverflowError:
            return struct.pack(self.code, math.copysign(math.inf, value))

    def data(self) -> bytes:
        rows = (self.values[at : at + self.lanes] for at in range(0, self.count * self.lanes, self.lanes))
        return b"".join(self.pack(value) for row in rows for value in row + [0] * (self.stride - len(row)))

    def is_close(self, got: bytes, wanted: bytes) -> bool:
        (left,), (right,) = struct.unpack(self.code, got), struct.unpack(self.code, wanted)
        if left == right or (math.isnan(left) and math.isnan(right)):
            return True
        if self.in_ulps and self.code in "efd":
            steps = abs(int.from_bytes(got, "little") - int.from_bytes(wanted, "little"))
            return steps <= self.tolerance
        return bool(abs(left - right) <= self.tolerance)

    def matches(self, result: bytes) -> bool:
        size, wanted = struct.calcsize(self.code), self.data()
        places = (size * (row * self.stride + lane) for row in range(self.count) for lane in range(self.lanes))
        return all(self.is_close(result[at : at + size], wanted[at : at + size]) for at in places)


def number(word: str, code: str) -> float:
    if code in "efd":
        return float.fromhex(word) if "x" in word.lower() else float(word)
    return int(word, 16 if "x" in word.lower() else 10)


def parse_argument(text: str) -> tuple[int, Argument]:
    shape = re.fullmatch(
        r"(\d+)\s+(buffer\s+)?([a-z]+)(\d*)(?:\[(\d+)\])?\s+(.*?)(?:\s+tolerance\s+(\S+)(\s+ulp)?)?", text
    )
    if not shape or shape[3] not in CODES:
        raise Unsupported("it needs images or samplers")
    code, lanes, count, words = CODES[shape[3]], int(shape[4] or 1), int(shape[5] or 1), shape[6].split()
    values = [number(word, code) for word in words if word not in ("NULL", "repeat")]
    if "repeat" in words:
        values *= count * lanes
    argument = Argument(code, lanes, bool(shape[2]), count, values, float(shape[7] or 0), bool(shape[8]))
    return int(shape[1]), argument


@dataclass(frozen=True)
class Test:
    name: str
    launch: Launch
    expected: dict[int, Argument]

    def is_met_by(self, results: list[bytes]) -> bool:
        return all(argument.matches(results[position]) for position, argument in self.expected.items())


def parse_test(own: Section, config: Section) -> Test:
    if "device_regex" in config:
        raise Unsupported("it is for one kind of GPU")
    settings = config | own
    dimensions = int(settings.get("dimensions", ["1"])[0])

    def sizes(key: str, default: int) -> Sizes:
        given = [int(word) for word in settings.get(key, ["0 0 0"])[0].split()][:dimensions]
        x, y, z = (size or default for size in given + [0] * (3 - len(given)))
        return x, y, z

    inputs, outputs = (dict(map(parse_argument, own.get(key, []))) for key in ("arg_in", "arg_out"))
    arguments: list[bytes | bytearray] = []
    for position, argument in sorted((outputs | inputs).items()):
        data = argument.data() if position in inputs else bytes(len(argument.data()))
        arguments.append(bytearray(data) if argument.is_buffer else data)
    global_size = sizes("global_size", 1)
    local_size = sizes("local_size", 1) if "local_size" in settings else global_size
    if any(whole % part for whole, part in zip(global_size, local_size, strict=True)) or math.prod(local_size) > 4096:
        raise Unsupported("its work-groups are too large or uneven")
    launch = Launch(
        settings["kernel_name"][0], arguments, global_size, local_size, sizes("global_offset", 0), dimensions
    )
    return Test(own.get("name", ["unnamed"])[0], launch, outputs)


def read_sections(path: Path) -> list[Section]:
    """The configuration, and then each test. Empty if the file is not a test."""
    text = path.read_text(errors="replace")
    if path.suffix == ".cl":
        text = "".join(re.findall(r"/\*!(.*?)!\*/", text, re.S))
    sections: list[Section] = []
    for line in re.sub(r"\\\s*\n(?!\s*(?:arg_|\[))|\\(?=\s*\n)", " ", re.sub(r"#.*", "", text)).splitlines():
        key, _, value = line.strip().partition(":")
        if key in ("[config]", "[test]"):
            sections.append({})
        elif value and sections:
            sections[-1].setdefault(key.strip(), []).append(value.strip())
    return sections


def test_files(pattern: str) -> list[Path]:
    """Those whose paths match a regular expression."""
    WORK.mkdir(parents=True, exist_ok=True)
    root = next(debian_files("piglit").glob("usr/lib/*/piglit"))
    files = [*root.glob("tests/cl/program/execute/**/*"), *root.glob("generated_tests/cl/**/*")]
    return sorted(path for path in files if path.suffix in (".cl", ".program_test") and re.search(pattern, str(path)))


def source_of(path: Path, config: Section) -> Path:
    return path.with_name(config["program_source_file"][0]) if "program_source_file" in config else path


def clang_arguments(path: Path, config: Section) -> list[object]:
    standard = "CL2.0" if config.get("clc_version_min") == ["20"] else "CL1.2"
    options = [f"-cl-std={standard}", f"-I{path.parent}", *config.get("build_options", [""])[0].split()]
    return ["-Wno-everything", *options, "-c", "-x", "cl", source_of(path, config)]
