"""Runs bench/gpu_time.py on a stand-in for libcuda. Usage: mock_driver.py THREADS ARGUMENT...

Its functions are called through C, with cuda.h's prototypes. The PTX interpreter runs the first THREADS threads of each
launch, and each instruction takes a microsecond.
"""

import ctypes
import sys
import traceback
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import gpu_time
from gpu_jobs.device import DeviceFailed
from gpu_jobs.interpreter import InterpretedModule, Interpreter
from gpu_jobs.job import Launch

ERRORS = {1: b"CUDA_ERROR_INVALID_VALUE", 719: b"CUDA_ERROR_LAUNCH_FAILED"}
# A handle that is cut to 32 bits is no longer one.
FIRST_HANDLE = 0xABC << 32
Out = POINTER(c_void_p)

THREADS = range(int(sys.argv.pop(1)))
library = SimpleNamespace()
state = SimpleNamespace(is_initialised=False, context=None, device=None)
objects: dict[int, Any] = {}


def new_handle(value: object) -> int:
    handle = FIRST_HANDLE + len(objects)
    objects[handle] = value
    return handle


def exported(*parameters: Any) -> Callable[[Callable[..., None]], None]:
    def export(function: Callable[..., None]) -> None:
        def with_status(*arguments: object) -> int:
            try:
                function(*arguments)
            except DeviceFailed:
                return 719
            except Exception:
                traceback.print_exc()
                return 1
            return 0

        setattr(library, function.__name__, CFUNCTYPE(c_int, *parameters)(with_status))

    return export


@exported(c_int, POINTER(c_char_p))
def cuGetErrorName(error: int, name: Any) -> None:
    name[0] = ERRORS[error]


@exported(c_uint)
def cuInit(flags: int) -> None:
    state.is_initialised = flags == 0


@exported(POINTER(c_int))
def cuDriverGetVersion(version: Any) -> None:
    version[0] = 12080


@exported(POINTER(c_int), c_int)
def cuDeviceGet(device: Any, ordinal: int) -> None:
    assert state.is_initialised and ordinal == 0
    device[0] = 0


@exported(c_void_p, c_int, c_int)
def cuDeviceGetName(name: int, length: int, device: int) -> None:
    (ctypes.c_char * length).from_address(name).value = b"Mock GPU"


@exported(POINTER(c_int), c_int, c_int)
def cuDeviceGetAttribute(value: Any, attribute: int, device: int) -> None:
    # The interpreter takes no machine code, so its compute capability is one for which none is built.
    value[0] = {75: 10}[attribute]


@exported(Out, c_int)
def cuDevicePrimaryCtxRetain(context: Any, device: int) -> None:
    assert not state.context
    context[0] = state.context = new_handle(Interpreter(THREADS))


@exported(c_int)
def cuDevicePrimaryCtxRelease_v2(device: int) -> None:
    objects.clear()
    state.context = state.device = None


@exported(c_void_p)
def cuCtxSetCurrent(context: int) -> None:
    state.device = objects[context]


@exported()
def cuCtxSynchronize() -> None:
    assert state.device


@exported(POINTER(c_uint64), c_size_t)
def cuMemAlloc_v2(address: Any, size: int) -> None:
    assert size
    address[0] = state.device.allocate(size)


@exported(c_uint64, c_void_p, c_size_t)
def cuMemcpyHtoD_v2(address: int, source: int, size: int) -> None:
    memory = state.device.memory
    memory.initialise(address, 0, ctypes.string_at(source, size))


@exported(c_void_p, c_uint64, c_size_t)
def cuMemcpyDtoH_v2(destination: int, address: int, size: int) -> None:
    ctypes.memmove(destination, state.device.read(address, size), size)


@exported(Out, c_char_p)
def cuModuleLoadData(module: Any, image: bytes) -> None:
    module[0] = new_handle(InterpretedModule(state.device, image.decode()))


@exported(Out, c_void_p, c_char_p)
def cuModuleGetFunction(function: Any, module: int, name: bytes) -> None:
    function[0] = new_handle((objects[module], name.decode()))


@exported(POINTER(c_uint64), POINTER(c_size_t), c_void_p, c_char_p)
def cuModuleGetGlobal_v2(address: Any, size: Any, module: int, name: bytes) -> None:
    machine = objects[module].machine
    variable = machine.program.variables[name.decode()]
    address[0], size[0] = machine.memory.cast(machine.value(variable.name, {}), variable.space, 0), variable.size


@exported(c_void_p, *[c_uint] * 7, c_void_p, Out, Out)
def cuLaunchKernel(function: int, *rest: Any) -> None:
    blocks, grid_y, grid_z, block_size, block_y, block_z, shared_bytes, stream, values, extra = rest
    assert grid_y == grid_z == block_y == block_z == 1 and not (shared_bytes or stream or extra)
    module, name = objects[function]
    parameters = module.machine.program.functions[name].parameters
    arguments = [ctypes.string_at(values[i], parameter.size) for i, parameter in enumerate(parameters)]
    module.prepare(name, Launch(name, blocks * block_size, block_size, []), arguments)()


@exported(Out, c_uint)
def cuEventCreate(event: Any, flags: int) -> None:
    assert state.device and flags == 0
    event[0] = new_handle(SimpleNamespace(time=None, is_complete=False))


@exported(c_void_p, c_void_p)
def cuEventRecord(event: int, stream: int | None) -> None:
    objects[event].time = state.device.executed_instructions


@exported(c_void_p)
def cuEventSynchronize(event: int) -> None:
    objects[event].is_complete = True


@exported(POINTER(c_float), c_void_p, c_void_p)
def cuEventElapsedTime(milliseconds: Any, start: int, end: int) -> None:
    assert objects[end].is_complete
    milliseconds[0] = (objects[end].time - objects[start].time) / 1000


@exported(c_void_p)
def cuEventDestroy_v2(event: int) -> None:
    objects[event] = None


with patch("ctypes.CDLL", {"libcuda.so.1": library}.__getitem__):
    sys.exit(gpu_time.main())
