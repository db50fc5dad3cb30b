"""Runs the OpenCL kernels of an LLVM module on this machine."""

import ctypes
import os
import pickle
import re
import signal
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools import ToolFailed, run

SLOT_BYTES = 128
Sizes = tuple[int, int, int]


@dataclass(frozen=True)
class Launch:
    """An argument is a value, or else a bytearray that the kernel gets the address of."""

    kernel: str
    arguments: Sequence[bytes | bytearray]
    global_size: Sizes = (1, 1, 1)
    local_size: Sizes = (1, 1, 1)
    offset: Sizes = (0, 0, 0)
    dimensions: int = 1


def launchers(module: str) -> str:
    """For each kernel, a function that takes its arguments from a row of slots."""
    text = ""
    for name, parameters in re.findall(
        r"^define .*void @([\w.]+)\((.*)\) (?:\w+ )?#\d+ .*!kernel_arg_addr_space", module, re.M
    ):
        flat = re.sub(r"\b(?!addrspace)\w+\((?:[^()]|\([^()]*\))*\)", "", parameters)
        typed = re.findall(r"(?:^|, )(ptr addrspace\(\d+\)|<\d+ x \w+>|\w+)(?: noundef)?( signext| zeroext)?", flat)
        text += f"\ndefine void @launch.{name}(ptr %slots) {{\n"
        for n, (ty, _) in enumerate(typed):
            text += f"  %s{n} = getelementptr i8, ptr %slots, i64 {n * SLOT_BYTES}\n  %a{n} = load {ty}, ptr %s{n}\n"
        passed = ", ".join(f"{ty}{extension} %a{n}" for n, (ty, extension) in enumerate(typed))
        text += f"  call void @{name}({passed})\n  ret void\n}}\n"
    return text


def build(module: str, library: Path, level: str) -> Path:
    """Makes a shared library of a module in text form."""
    source, runtime = library.with_suffix(".ll"), library.with_name("opencl_runtime.o")
    if not runtime.exists():
        run("clang", "-O1", "-fPIC", "-c", Path(__file__).with_name("opencl_runtime.c"), "-o", runtime)
    source.write_text(re.sub(" (dso_local|spir_kernel)(?= )", "", module) + launchers(module))
    options = ["-w", "-shared", "-fPIC", "-fuse-ld=lld", "-Wl,--no-undefined,-Bsymbolic"]
    run("clang", level, *options, source, runtime, "-lm", "-o", library)
    return library


def aligned_copy(data: bytes | bytearray, keep: list[object]) -> int:
    store = ctypes.create_string_buffer(len(data) + 2 * SLOT_BYTES)
    address = -(-ctypes.addressof(store) // SLOT_BYTES) * SLOT_BYTES
    ctypes.memmove(address, bytes(data), len(data))
    keep.append(store)
    return address


def execute_here(library: Path, launch: Launch) -> list[bytes]:
    loaded, keep = ctypes.CDLL(str(library.resolve())), list[object]()
    addresses = [aligned_copy(argument, keep) for argument in launch.arguments]
    pairs = list(zip(launch.arguments, addresses, strict=True))
    values = [at.to_bytes(8, "little") if isinstance(given, bytearray) else given for given, at in pairs]
    slots = aligned_copy(b"".join(value.ljust(SLOT_BYTES, b"\0") for value in values), keep)
    sizes = (ctypes.c_size_t * 10)(launch.dimensions, *launch.global_size, *launch.local_size, *launch.offset)
    loaded.run_range(loaded[f"launch.{launch.kernel}"], ctypes.c_void_p(slots), sizes)
    return [ctypes.string_at(at, len(given)) for given, at in pairs]


def execute(library: Path, launch: Launch) -> list[bytes]:
    """The arguments afterwards. The kernel runs in a child process, since it may crash or never end."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(20)
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(execute_here(library, launch), pipe)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    _, status = os.waitpid(child, 0)
    if not answer:
        raise ToolFailed(f"the kernel {launch.kernel} ended with status {os.waitstatus_to_exitcode(status)}")
    return list(pickle.loads(answer))
