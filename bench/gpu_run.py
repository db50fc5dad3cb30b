"""Runs gpu/kernels.cu on an NVIDIA GPU, built with and without Ferrule: the same results, and the time of each."""

import ctypes
import time
from array import array
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

from tools import IN_CLANG, ROOT, ToolFailed, print_table, run

KERNELS = ["arguments", "in_memory"]
BLOCKS, THREADS, REPEATS = 4096, 256, 10


class Driver:
    """CUDA's driver API, on the first GPU."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libcuda.so.1")
        device, context, name = c_int(), c_void_p(), ctypes.create_string_buffer(256)
        self.call("cuInit", 0)
        self.call("cuDeviceGet", byref(device), 0)
        self.call("cuDeviceGetName", name, len(name), device)
        self.call("cuDevicePrimaryCtxRetain", byref(context), device)
        self.call("cuCtxSetCurrent", context)
        self.name = name.value.decode()

    def call(self, function: str, *arguments: object) -> None:
        if status := getattr(self.library, function)(*arguments):
            raise ToolFailed(f"{function} failed with CUDA error {status}")

    def measure(self, ptx: bytes, kernel: str) -> tuple[bytes, float]:
        """The kernel's output, and its best time in milliseconds."""
        module, function, buffer = c_void_p(), c_void_p(), c_uint64()
        words = array("I", range(BLOCKS * THREADS)).tobytes()
        size, output, times = c_size_t(len(words)), ctypes.create_string_buffer(len(words)), []
        self.call("cuModuleLoadData", byref(module), ptx)
        self.call("cuModuleGetFunction", byref(function), module, kernel.encode())
        self.call("cuMemAlloc_v2", byref(buffer), size)
        parameters = (c_void_p * 1)(ctypes.addressof(buffer))
        for _ in range(REPEATS):
            self.call("cuMemcpyHtoD_v2", buffer, words, size)
            self.call("cuCtxSynchronize")
            start = time.perf_counter()
            self.call("cuLaunchKernel", function, BLOCKS, 1, 1, THREADS, 1, 1, 0, None, parameters, None)
            self.call("cuCtxSynchronize")
            times.append(time.perf_counter() - start)
        self.call("cuMemcpyDtoH_v2", output, buffer, size)
        self.call("cuMemFree_v2", buffer)
        return output.raw, 1000 * min(times)


def main() -> None:
    try:
        driver = Driver()
    except (OSError, ToolFailed) as error:
        print(f"\nThe gpu benchmark needs an NVIDIA GPU and its driver ({error}).")
        return
    options = "--offload-device-only --offload-arch=sm_80 --cuda-feature=+ptx80 -nogpuinc -nogpulib -O3 -S -o -".split()
    builds = [run("clang", *options, *plugin, ROOT / "bench/gpu/kernels.cu").output for plugin in ([], IN_CLANG)]
    rows = []
    for kernel in KERNELS:
        (wanted, stock), (got, ours) = (driver.measure(ptx, kernel) for ptx in builds)
        if got != wanted:
            raise ToolFailed(f"{kernel} gives other results with Ferrule")
        rows.append([kernel, stock, ours, ours / stock])
    print_table(f"Run time on {driver.name}", ["kernel", "stock, ms", "Ferrule, ms", "ratio"], rows)
