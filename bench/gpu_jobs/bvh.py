"""A hierarchy of boxes around triangles, made by splitting each box at the median along its longest side."""

from collections.abc import Sequence
from dataclasses import dataclass

from .geometry import Triangle, Vector

LEAF_SIZE = 4


@dataclass(frozen=True)
class Node:
    lower: Vector
    upper: Vector
    is_leaf: bool
    contents: tuple[int, int]
    """A leaf's start and end in `order`, or else the two children."""


class Hierarchy:
    def __init__(self, triangles: Sequence[Triangle]) -> None:
        self.triangles = triangles
        self.nodes: list[Node] = []
        self.order: list[int] = []
        self.root = self.add(list(range(len(triangles))))

    def add(self, members: list[int]) -> int:
        coordinates = list(zip(*(corner for member in members for corner in self.triangles[member]), strict=True))
        lower, upper = Vector(*map(min, coordinates)), Vector(*map(max, coordinates))
        is_leaf = len(members) <= LEAF_SIZE
        if is_leaf:
            contents = len(self.order), len(self.order) + len(members)
            self.order += members
        else:
            axis = max(range(3), key=upper.minus(lower).__getitem__)
            members.sort(key=lambda member: sum(corner[axis] for corner in self.triangles[member]))
            middle = len(members) // 2
            contents = self.add(members[:middle]), self.add(members[middle:])
        self.nodes.append(Node(lower, upper, is_leaf, contents))
        return len(self.nodes) - 1
