"""Runs kernels that use constants, groups, atomics and images in PoCL: from their source, and through each reader."""

import random
import re
import struct
from pathlib import Path

import pocl_host
from opencl_host import Launch
from pocl_host import Image, Outcome, Program
from tools import stand_in

SOURCE = Path(__file__).with_name("pocl_kernels.cl")
WORK_ITEMS = 32
PLANE, VOLUME, LAYERS, LINE = 0x10F1, 0x10F2, 0x10F3, 0x10F4
SIGNED_BYTES, UNSIGNED_BYTES, FLOATS = 0x10D7, 0x10DA, 0x10DE
# As in the source. The eighth keeps its default.
CONSTANTS = {
    1: ("?", 1),
    2: ("b", -3),
    3: ("h", -300),
    4: ("i", -70000),
    5: ("q", -0x123456789),
    6: ("f", 1.5),
    7: ("d", 0.25),
}


def launch(kernel: str) -> Launch:
    choices = random.Random(kernel)

    def image(kind: int, channel: int, size: tuple[int, int, int]) -> Image:
        count = 4 * size[0] * size[1] * size[2]
        floats = struct.pack(f"{count}f", *(choices.randrange(256) for _ in range(count)))
        return Image(floats if channel == FLOATS else choices.randbytes(count), kind, channel, size)

    others: dict[str, list[bytes | bytearray]] = {
        "float_images": [
            image(PLANE, FLOATS, (8, 4, 1)),
            image(VOLUME, FLOATS, (8, 4, 2)),
            image(PLANE, FLOATS, (8, 4, 1)),
        ],
        "integer_images": [
            image(LAYERS, SIGNED_BYTES, (8, 4, 2)),
            image(LINE, UNSIGNED_BYTES, (8, 1, 1)),
            image(PLANE, UNSIGNED_BYTES, (8, 4, 1)),
        ],
        "structs": [struct.pack("bfq", -5, 2.5, 0x1234567890)],
    }
    buffers = [bytearray(choices.randbytes(8 * WORK_ITEMS)), bytearray(128 * WORK_ITEMS)]
    return Launch(kernel, [*buffers, *others.get(kernel, [])], (WORK_ITEMS, 1, 1), (16, 1, 1))


def source_of(kernel: str) -> str:
    """Each is a program of its own, so that a builtin that PoCL lacks fails only that kernel."""
    return re.sub(rf"^KERNEL\((?!{kernel}\b).*?^}}", "", SOURCE.read_text(), flags=re.M | re.S)


def verdict(got: Outcome, wanted: Outcome) -> str:
    return got if isinstance(got, str) else "pass" if got == wanted else "wrong values"


def compare() -> bool:
    failures = 0
    constants = {number: struct.pack(code, value) for number, (code, value) in CONSTANTS.items()}
    for kernel in re.findall(r"^KERNEL\((\w+)", SOURCE.read_text(), re.M):
        source, launches = source_of(kernel), [launch(kernel)]
        (wanted,) = pocl_host.execute(stand_in(), Program(source), launches)
        if isinstance(wanted, str) or not any(wanted[1]):
            print(f"{kernel}: no result from the source: {wanted if isinstance(wanted, str) else 'only zeros'}")
            failures += 1
            continue
        for level in ("-O0", "-O2"):
            options = ["-cl-std=CL3.0", level, "-cl-no-stdinc", "-include", "opencl-c.h", "-w", "-x", "cl", "-"]
            module = pocl_host.to_spirv(*options, source=source, writing=["--spirv-ext=+SPV_INTEL_subgroups"])
            program = Program(module, constants if kernel == "constants" else {})
            readers = stand_in(), pocl_host.llvm_spirv()
            ours, theirs = (verdict(pocl_host.execute(reader, program, launches)[0], wanted) for reader in readers)
            print(f"{kernel} at {level}: ferrule-spirv: {ours}; llvm-spirv: {theirs}", flush=True)
            failures += ours != "pass"
    return not failures
