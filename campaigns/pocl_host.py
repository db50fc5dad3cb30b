"""Runs kernels in PoCL, which reads SPIR-V by calling the command that it is given."""

import ctypes
import os
import pickle
import signal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import packages
from opencl_host import Launch
from tools import ToolFailed, run

DEVICE_TYPE_CPU, MEM_COPY_HOST_PTR, PROGRAM_BUILD_LOG = 1 << 1, 1 << 5, 0x1183
ARGUMENT_SPACE, SPACE_LOCAL = 0x1196, 0x119C
SECONDS_PER_LAUNCH = 120
Outcome = list[bytes] | str
"""A launch's arguments afterwards, or why it did not run."""


class Image(bytearray):
    """The texels of an image of four channels. `kind` and `channel` are OpenCL's numbers."""

    def __init__(self, texels: bytes, kind: int, channel: int, size: tuple[int, int, int]) -> None:
        super().__init__(texels)
        self.kind, self.channel, self.size = kind, channel, size


@dataclass(frozen=True)
class Program:
    """SPIR-V with the values of its specialization constants, or else OpenCL C."""

    code: bytes | str
    constants: Mapping[int, bytes] = field(default_factory=dict)


def installation() -> Path:
    return packages.conda("pocl-7.1", "pocl-cpu=7.1", "ocl-icd", "llvm-spirv-19")


def llvm_spirv() -> Path:
    return installation() / "bin/llvm-spirv-19"


def to_spirv(*clang_arguments: object, source: str = "", writing: Sequence[str] = ()) -> bytes:
    """Compiles as most applications do: with clang, and then llvm-spirv."""
    bitcode = run(
        "clang", "--target=spir64", "-c", "-emit-llvm", "-o", "-", *clang_arguments, stdin=source.encode()
    ).output
    return run(llvm_spirv(), "--spirv-max-version=1.4", *writing, "-", "-o", "-", stdin=bitcode).output


def sizes(numbers: Sequence[int]) -> Any:
    return (c_size_t * len(numbers))(*numbers)


class Device:
    def __init__(self) -> None:
        self.library = ctypes.CDLL(str(installation() / "lib/libOpenCL.so.1"))
        platform, self.id = c_void_p(), c_void_p()
        self.call("GetPlatformIDs", 1, byref(platform), None)
        self.call("GetDeviceIDs", platform, c_uint64(DEVICE_TYPE_CPU), 1, byref(self.id), None)
        self.context = self.create("Context", None, 1, byref(self.id), None, None)
        self.queue = self.create("CommandQueueWithProperties", self.context, self.id, None)

    def call(self, name: str, *arguments: object) -> None:
        if status := self.library[f"cl{name}"](*arguments):
            raise ToolFailed(f"cl{name} gives {status}")

    def create(self, kind: str, *arguments: object) -> c_void_p:
        function, status = self.library[f"clCreate{kind}"], c_int32()
        function.restype = c_void_p
        made = c_void_p(function(*arguments, byref(status)))
        if status.value:
            raise ToolFailed(f"clCreate{kind} gives {status.value}")
        return made

    def build(self, program: Program) -> c_void_p:
        if isinstance(program.code, str):
            made = self.create("ProgramWithSource", self.context, 1, byref(c_char_p(program.code.encode())), None)
        else:
            made = self.create("ProgramWithIL", self.context, program.code, c_size_t(len(program.code)))
        for number, value in program.constants.items():
            self.call("SetProgramSpecializationConstant", made, number, c_size_t(len(value)), value)
        try:
            self.call("BuildProgram", made, 0, None, b"-cl-std=CL3.0 -cl-kernel-arg-info", None, None)
        except ToolFailed as error:
            log = ctypes.create_string_buffer(1 << 20)
            self.call("GetProgramBuildInfo", made, self.id, PROGRAM_BUILD_LOG, c_size_t(len(log)), log, None)
            raise ToolFailed(f"{error}: {' '.join(log.value.decode(errors='replace').split())[:300]}") from error
        return made

    def upload(self, data: bytearray) -> c_void_p:
        flags = c_uint64(MEM_COPY_HOST_PTR)
        if not isinstance(data, Image):
            return self.create("Buffer", self.context, flags, c_size_t(len(data)), bytes(data))
        rgba, (width, height, depth) = 0x10B5, data.size
        description = sizes([data.kind, width, height, depth, depth, 0, 0, 0, 0])
        return self.create("Image", self.context, flags, (c_uint32 * 2)(rgba, data.channel), description, bytes(data))

    def download(self, memory: c_void_p, given: bytearray) -> bytes:
        data, zero, no_events = ctypes.create_string_buffer(len(given)), c_size_t(0), (0, None, POINTER(c_void_p)())
        if isinstance(given, Image):
            region = sizes([0, 0, 0]), sizes(given.size)
            self.call("EnqueueReadImage", self.queue, memory, 1, *region, zero, zero, data, *no_events)
        else:
            self.call("EnqueueReadBuffer", self.queue, memory, 1, zero, c_size_t(len(given)), data, *no_events)
        return data.raw

    def is_local(self, kernel: c_void_p, position: int) -> bool:
        space = c_uint32()
        self.call("GetKernelArgInfo", kernel, position, ARGUMENT_SPACE, c_size_t(4), byref(space), None)
        return space.value == SPACE_LOCAL

    def launch(self, program: c_void_p, launch: Launch) -> list[bytes]:
        kernel, memories = self.create("Kernel", program, launch.kernel.encode()), {}
        for position, given in enumerate(launch.arguments):
            value: bytes | None = bytes(given)
            if self.is_local(kernel, position):
                value = None
            elif isinstance(given, bytearray):
                memories[position] = self.upload(given), given
                value = bytes(memories[position][0])
            self.call("SetKernelArg", kernel, position, c_size_t(len(value or given)), value)
        ranges = map(sizes, (launch.offset, launch.global_size, launch.local_size))
        self.call("EnqueueNDRangeKernel", self.queue, kernel, launch.dimensions, *ranges, 0, None, None)
        arguments = enumerate(launch.arguments)
        return [self.download(*memories[at]) if at in memories else bytes(given) for at, given in arguments]


def execute_here(program: Program, launches: Sequence[Launch]) -> Iterator[Outcome]:
    signal.alarm(SECONDS_PER_LAUNCH)
    device = Device()
    try:
        built = device.build(program)
    except ToolFailed as error:
        yield from [str(error)] * len(launches)
        return
    for launch in launches:
        signal.alarm(SECONDS_PER_LAUNCH)
        try:
            yield device.launch(built, launch)
        except ToolFailed as error:
            yield str(error)


def execute(reader: Path, program: Program, launches: Sequence[Launch]) -> list[Outcome]:
    """PoCL runs in a child process, since it may crash or never end. It has an empty cache, so it must read."""
    vendors, outcomes = installation() / "etc/OpenCL/vendors", list[Outcome]()
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as answers:
        if (child := os.fork()) == 0:
            try:
                os.environ.update(OCL_ICD_VENDORS=str(vendors), POCL_DEVICES="basic", POCL_CACHE_DIR=cache)
                os.environ.update(POCL_PATH_LLVM_SPIRV=str(reader))
                for outcome in execute_here(program, launches):
                    pickle.dump(outcome, answers)
                    answers.flush()
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        answers.seek(0)
        while answers.peek():
            outcomes.append(pickle.load(answers))
    return outcomes + [f"PoCL ended with status {status}"] * (len(launches) - len(outcomes))
