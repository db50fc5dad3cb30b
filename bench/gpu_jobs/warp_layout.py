"""Warp 1.20's structs in memory. A field that the queries do not read is zero."""

import struct
from array import array
from collections.abc import Iterable
from itertools import chain
from statistics import fmean

from .bvh import Hierarchy
from .geometry import Mesh, Vector
from .job import NULL, AddressOf, Data

VECTOR_BYTES, ARRAY_T_BYTES = 12, 56
# A corner of a node's box, and an index whose top bit, in the lower corner, marks a leaf.
HALF_NODE = struct.Struct("<3fI")


def vectors(values: Iterable[Vector]) -> bytes:
    return array("f", chain.from_iterable(values)).tobytes()


def integers(values: Iterable[int]) -> bytes:
    return array("i", values).tobytes()


def launch_bounds(threads: int) -> Data:
    threads_per_index = 1
    return [struct.pack("<I4xQQ", threads, threads, threads_per_index)]


def array_t(buffer: str, length: int, stride: int) -> Data:
    gradient, dimensions = NULL, 1
    return [AddressOf(buffer), gradient, struct.pack("<i12xi12xH6x", length, stride, dimensions)]


def mesh_buffers(mesh: Mesh) -> dict[str, Data]:
    """The address of the buffer `mesh` is the handle that a kernel takes."""
    tree = Hierarchy(mesh.triangles)
    parents_and_counts, depth_and_sizes, items_and_context = bytes(16), bytes(16), bytes(48)
    bvh: Data = [
        *(AddressOf("node lowers"), AddressOf("node uppers"), parents_and_counts),
        *(AddressOf("face order"), depth_and_sizes, AddressOf("root"), items_and_context),
    ]
    velocities, face_bounds_and_solid_angles, context = bytes(ARRAY_T_BYTES), bytes(24), NULL
    descriptor: Data = [
        *array_t("points", len(mesh.points), VECTOR_BYTES),
        velocities,
        *array_t("corners", 3 * len(mesh.faces), 4),
        face_bounds_and_solid_angles,
        struct.pack("<2i", len(mesh.points), len(mesh.faces)),
        *bvh,
        context,
        struct.pack("<f4x", fmean(mesh.edge_lengths)),
    ]
    return {
        "mesh": descriptor,
        "points": [vectors(mesh.points)],
        "corners": [integers(chain.from_iterable(mesh.faces))],
        "node lowers": [HALF_NODE.pack(*node.lower, node.contents[0] | node.is_leaf << 31) for node in tree.nodes],
        "node uppers": [HALF_NODE.pack(*node.upper, node.contents[1]) for node in tree.nodes],
        "face order": [integers(tree.order)],
        "root": [integers([tree.root])],
    }
