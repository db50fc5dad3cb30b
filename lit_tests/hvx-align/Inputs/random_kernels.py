"""Prints one module with the first COUNT of the hvx campaign's kernels that compare.py can run."""

import sys
from itertools import count, islice

from hvx_accesses import VectorAccesses
from hvx_control import define
from hvx_generator import generate
from hvx_loops import Kernel, Walk

# compare.py has room for this much below a pointer, and makes up to nine trips.
ROOM_BELOW, MOST_TRIPS = 1800, 9
MOST_BYTES_PER_TRIP = 1024


def can_be_interpreted(kernel: Kernel) -> bool:
    """compare.py fills no table of pointers, draws large numbers of rows, and has only three buffers for `noalias`."""
    if kernel.is_nest or kernel.buffers[-1].is_noalias or kernel.counter.constant_trips is not None:
        return False
    copies = 1 if kernel.has_remainder_loop else kernel.copies
    return all(
        buffer.walk != Walk.TABLE
        and not buffer.has_run_time_stride
        and -ROOM_BELOW <= buffer.stride * copies * MOST_TRIPS
        and buffer.stride * copies <= MOST_BYTES_PER_TRIP
        for buffer in (kernel.buffers[k] for k in kernel.used)
    )


kernels = ((seed, kernel) for seed in count() if can_be_interpreted(kernel := generate(seed)))
for seed, kernel in islice(kernels, int(sys.argv[1])):
    print(define(kernel, f"seed{seed}", VectorAccesses))
