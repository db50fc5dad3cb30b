"""Puts a job on a device, which is a GPU or the interpreter."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from .job import AddressOf, Data, Job, Launch, Outputs

Start = Callable[[], None]


class DeviceFailed(Exception):
    """A module does not load, or a kernel cannot be launched or faults."""


class Module(Protocol):
    def set_constant(self, name: str, data: bytes) -> None: ...

    def prepare(self, kernel: str, launch: Launch, arguments: Sequence[bytes]) -> Start:
        """Does all that can be done ahead, so that it is not timed."""


class Device(Protocol):
    def allocate(self, size: int) -> int: ...

    def write(self, address: int, data: bytes) -> None: ...

    def read(self, address: int, size: int) -> bytes: ...


def kernel_name(pattern: str, ptx: str) -> str:
    names: list[str] = re.findall(rf"\.entry\s+({pattern})\s*\(", ptx)
    if len(names) != 1:
        raise DeviceFailed(f"{len(names)} kernels are named {pattern}")
    return names[0]


class PlacedJob:
    """A job's buffers in a device's memory. All builds use the same ones, so that none has better addresses."""

    def __init__(self, job: Job, device: Device) -> None:
        self.job, self.device = job, device
        sizes = {name: len(data) for name, data in job.outputs.items()}
        for name, data in job.inputs.items():
            sizes[name] = sum(8 if isinstance(part, AddressOf) else len(part) for part in data)
        self.addresses = {name: device.allocate(size) for name, size in sizes.items()}
        for name, data in job.inputs.items():
            device.write(self.addresses[name], self.resolved(data))

    def resolved(self, data: Data) -> bytes:
        return b"".join(
            self.addresses[part.buffer].to_bytes(8, "little") if isinstance(part, AddressOf) else part for part in data
        )

    def prepare(self, module: Module, ptx: str) -> Start:
        """Returns what launches the job's kernels, one after another."""
        for name, data in self.job.constants.items():
            module.set_constant(name, data)
        starts = [
            module.prepare(kernel_name(launch.kernel, ptx), launch, list(map(self.resolved, launch.arguments)))
            for launch in self.job.launches
        ]

        def start_all() -> None:
            for start in starts:
                start()

        return start_all

    def reset(self) -> None:
        for name, data in self.job.outputs.items():
            self.device.write(self.addresses[name], data)

    def verified_run(self, start: Start) -> Outputs:
        self.reset()
        start()
        outputs = {name: self.device.read(self.addresses[name], len(data)) for name, data in self.job.outputs.items()}
        self.job.verify(outputs)
        return outputs
