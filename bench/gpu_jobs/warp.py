"""Jobs for two of NVIDIA Warp's examples: rays that are cast at a mesh, and particles that collide with one."""

import math
import random
import struct
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from .geometry import Mesh, Vector, rippled_ring
from .job import AddressOf, Data, Job, Launch, Outputs, Size, WrongResult
from .warp_layout import VECTOR_BYTES, array_t, launch_bounds, mesh_buffers, vectors

BLOCK_SIZE, FULL_SAMPLES = 256, 64
CENTRE, CAMERA = Vector(0.03, 1.05, -0.4), Vector(0, 1, 2)
# The first two are arguments. The others are in the example's kernel.
MARGIN, TIME_STEP, GRAVITY, DRAG, FURTHEST = 0.1, 1 / 60, Vector(0, -9.8, 0), 0.1, 1.5
TOLERANCE = 1e-3
# Compilers fuse different multiplications, so a query that ties between two triangles may go either way.
MOST_TIES = 1e-3

Tolerances = Mapping[str, float]
"""For each output, which has a vector for each thread."""


@cache
def scene(size: Size) -> tuple[Mesh, dict[str, Data]]:
    mesh = rippled_ring(CENTRE, segments=16 if size is Size.SMALL else 192)
    return mesh, mesh_buffers(mesh)


def watched(threads: int, size: Size) -> Sequence[int]:
    return range(threads) if size is Size.SMALL else sorted(random.Random(0).sample(range(threads), FULL_SAMPLES))


def verify(wanted: Mapping[int, Mapping[str, Vector]], tolerances: Tolerances, outputs: Outputs) -> None:
    for thread, results in wanted.items():
        for name, result in results.items():
            got = struct.unpack_from("<3f", outputs[name], thread * VECTOR_BYTES)
            # Written so that a NaN fails.
            if not math.dist(got, result) <= tolerances[name]:
                raise WrongResult(f"{name}[{thread}] is {got}, not {tuple(result)}")


def compare(tolerances: Tolerances, one: Outputs, other: Outputs) -> None:
    for name, tolerance in tolerances.items():
        ours, theirs = array("f", one[name]), array("f", other[name])
        apart = sum(not abs(a - b) <= tolerance for a, b in zip(ours, theirs, strict=True))
        if apart > MOST_TIES * len(ours):
            raise WrongResult(f"{apart} of the {len(ours)} numbers in {name} differ")


def query_job(
    kernel: str,
    threads: int,
    arguments: Sequence[Data],
    outputs: Outputs,
    reference: Callable[[int], Mapping[str, Vector]],
    tolerances: Tolerances,
    size: Size,
) -> Job:
    name = f"{kernel}_[0-9a-f]+_cuda_kernel_forward"
    launch = Launch(name, threads, BLOCK_SIZE, [launch_bounds(threads), *arguments])
    wanted = {thread: reference(thread) for thread in watched(threads, size)}
    checks = partial(verify, wanted, tolerances), partial(compare, tolerances)
    return Job(scene(size)[1], outputs, [launch], list(wanted), *checks)


def raycast(size: Size) -> Job:
    mesh, side = scene(size)[0], 6 if size is Size.SMALL else 2048

    def pixel(thread: int) -> dict[str, Vector]:
        row, column = divmod(thread, side)
        hits = mesh.hits(CAMERA, Vector(2 * column / side - 1, 2 * row / side - 1, -1).unit())
        return {"pixels": Vector(0.5, 0.5, 0.5).plus(hits[0].normal(), 0.5) if hits else Vector(0, 0, 0)}

    threads, width = side * side, [struct.pack("<i", side)]
    pixels = array_t("pixels", threads, VECTOR_BYTES)
    arguments: list[Data] = [[AddressOf("mesh")], [vectors([CAMERA])], width, width, pixels]
    # No colour is negative, so a pixel that is not written is noticed.
    outputs = {"pixels": vectors([Vector(-1, -1, -1)]) * threads}
    return query_job("draw", threads, arguments, outputs, pixel, {"pixels": TOLERANCE}, size)


def pushed_out(mesh: Mesh, position: Vector) -> Vector:
    """Where a particle ends that is inside the mesh, or within the margin of it."""
    closest = mesh.closest(position)
    distance = math.dist(position, closest)
    is_inside = mesh.contains(position)
    if distance >= FURTHEST or (distance >= MARGIN and not is_inside):
        return position
    return closest.plus(position.minus(closest).unit(), -MARGIN if is_inside else MARGIN)


def particles(size: Size) -> Job:
    mesh, threads, rng = scene(size)[0], 16 if size is Size.SMALL else 1 << 20, random.Random("particles")

    def random_vector(x: float, y: float, z: float) -> Vector:
        return Vector(rng.uniform(-x, x), rng.uniform(-y, y), rng.uniform(-z, z))

    positions = [CENTRE.plus(random_vector(1.8, 1.8, 0.7)) for _ in range(threads)]
    velocities = [random_vector(1, 1, 1) for _ in range(threads)]

    def step(thread: int) -> dict[str, Vector]:
        start, velocity = positions[thread], velocities[thread]
        velocity = velocity.plus(GRAVITY.plus(velocity, -DRAG), TIME_STEP)
        end = pushed_out(mesh, start.plus(velocity, TIME_STEP))
        return {"positions": end, "velocities": end.minus(start).scaled(1 / TIME_STEP)}

    outputs = {"positions": vectors(positions), "velocities": vectors(velocities)}
    arguments: list[Data] = [array_t(name, threads, VECTOR_BYTES) for name in outputs]
    arguments += [[AddressOf("mesh")], [struct.pack("<f", MARGIN)], [struct.pack("<f", TIME_STEP)]]
    tolerances = {"positions": TOLERANCE, "velocities": TOLERANCE / TIME_STEP}
    return query_job("simulate", threads, arguments, outputs, step, tolerances, size)
