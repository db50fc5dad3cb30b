"""The first NVIDIA GPU, through the driver's own library."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

from .device import DeviceFailed, Start
from .job import Launch

Handle, Address = c_void_p, c_uint64
PARAMETERS: dict[str, list[Any]] = {
    "cuGetErrorName": [c_int, POINTER(c_char_p)],
    "cuInit": [c_uint],
    "cuDriverGetVersion": [POINTER(c_int)],
    "cuDeviceGet": [POINTER(c_int), c_int],
    "cuDeviceGetName": [c_void_p, c_int, c_int],
    "cuDeviceGetAttribute": [POINTER(c_int), c_int, c_int],
    "cuDevicePrimaryCtxRetain": [POINTER(Handle), c_int],
    "cuDevicePrimaryCtxRelease_v2": [c_int],
    "cuCtxSetCurrent": [Handle],
    "cuCtxSynchronize": [],
    "cuMemAlloc_v2": [POINTER(Address), c_size_t],
    "cuMemcpyHtoD_v2": [Address, c_void_p, c_size_t],
    "cuMemcpyDtoH_v2": [c_void_p, Address, c_size_t],
    "cuModuleLoadData": [POINTER(Handle), c_void_p],
    "cuModuleGetFunction": [POINTER(Handle), Handle, c_char_p],
    "cuModuleGetGlobal_v2": [POINTER(Address), POINTER(c_size_t), Handle, c_char_p],
    "cuLaunchKernel": [Handle, *[c_uint] * 7, Handle, POINTER(c_void_p), POINTER(c_void_p)],
    "cuEventCreate": [POINTER(Handle), c_uint],
    "cuEventRecord": [Handle, Handle],
    "cuEventSynchronize": [Handle],
    "cuEventElapsedTime": [POINTER(c_float), Handle, Handle],
    "cuEventDestroy_v2": [Handle],
}
COMPUTE_CAPABILITY_MAJOR = 75
DEFAULT_STREAM = None


class NoGpu(Exception):
    """There is no driver, or it finds no device."""


class Gpu:
    def __init__(self) -> None:
        self.device, major, version, name = c_int(), c_int(), c_int(), ctypes.create_string_buffer(256)
        try:
            library = ctypes.CDLL("libcuda.so.1")
            self.functions = {function: getattr(library, function) for function in PARAMETERS}
            for function, parameters in PARAMETERS.items():
                self.functions[function].argtypes = parameters
            self.call("cuInit", 0)
            self.call("cuDeviceGet", byref(self.device), 0)
        except (OSError, DeviceFailed) as error:
            raise NoGpu(error) from error
        self.call("cuDeviceGetName", name, len(name), self.device)
        self.call("cuDeviceGetAttribute", byref(major), COMPUTE_CAPABILITY_MAJOR, self.device)
        self.call("cuDriverGetVersion", byref(version))
        self.name, self.generation = name.value.decode(), major.value
        self.cuda_version = f"{version.value // 1000}.{version.value % 1000 // 10}"

    def call(self, function: str, *arguments: object) -> None:
        if status := self.functions[function](*arguments):
            name = c_char_p()
            self.functions["cuGetErrorName"](status, byref(name))
            raise DeviceFailed(f"{function} failed with {name.value.decode() if name.value else status}")

    @contextmanager
    def context(self) -> Iterator[None]:
        """Buffers and modules last until it ends."""
        context = Handle()
        self.call("cuDevicePrimaryCtxRetain", byref(context), self.device)
        try:
            self.call("cuCtxSetCurrent", context)
            yield
        finally:
            # After a fault this may fail as well, which must not hide the fault.
            self.functions["cuDevicePrimaryCtxRelease_v2"](self.device)

    def allocate(self, size: int) -> int:
        address = Address()
        self.call("cuMemAlloc_v2", byref(address), size)
        return address.value

    def write(self, address: int, data: bytes) -> None:
        self.call("cuMemcpyHtoD_v2", address, data, len(data))

    def read(self, address: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self.call("cuCtxSynchronize")
        self.call("cuMemcpyDtoH_v2", data, address, size)
        return data.raw

    def milliseconds(self, start: Start) -> float:
        before, after, elapsed = Handle(), Handle(), c_float()
        for event in before, after:
            self.call("cuEventCreate", byref(event), 0)
        self.call("cuCtxSynchronize")
        self.call("cuEventRecord", before, DEFAULT_STREAM)
        start()
        self.call("cuEventRecord", after, DEFAULT_STREAM)
        self.call("cuEventSynchronize", after)
        self.call("cuEventElapsedTime", byref(elapsed), before, after)
        for event in before, after:
            self.call("cuEventDestroy_v2", event)
        return elapsed.value


class GpuModule:
    def __init__(self, gpu: Gpu, image: bytes) -> None:
        """The image is PTX or machine code."""
        self.gpu, self.handle = gpu, Handle()
        self.argument_values: list[object] = []
        gpu.call("cuModuleLoadData", byref(self.handle), image)

    def set_constant(self, name: str, data: bytes) -> None:
        address, size = Address(), c_size_t()
        self.gpu.call("cuModuleGetGlobal_v2", byref(address), byref(size), self.handle, name.encode())
        if len(data) > size.value:
            raise DeviceFailed(f"{name} has {size.value} bytes, not {len(data)}")
        self.gpu.write(address.value, data)

    def prepare(self, kernel: str, launch: Launch, arguments: Sequence[bytes]) -> Start:
        function = Handle()
        self.gpu.call("cuModuleGetFunction", byref(function), self.handle, kernel.encode())
        values = [ctypes.create_string_buffer(argument) for argument in arguments]
        # The array of their addresses does not keep them alive.
        self.argument_values += values
        pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
        grid, block, shared_bytes = (launch.blocks, 1, 1), (launch.block_size, 1, 1), 0

        def start() -> None:
            self.gpu.call("cuLaunchKernel", function, *grid, *block, shared_bytes, DEFAULT_STREAM, pointers, None)

        return start
