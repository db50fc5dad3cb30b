"""A mesh of triangles, and the two queries on it. They use no hierarchy, so they also check the one in bvh.py."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Vector(NamedTuple):
    x: float
    y: float
    z: float

    def plus(self, other: "Vector", times: float = 1) -> "Vector":
        return Vector(self.x + times * other.x, self.y + times * other.y, self.z + times * other.z)

    def minus(self, other: "Vector") -> "Vector":
        return self.plus(other, -1)

    def scaled(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: "Vector") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vector") -> "Vector":
        (a, b, c), (d, e, f) = self, other
        return Vector(b * f - c * e, c * d - a * f, a * e - b * d)

    def unit(self) -> "Vector":
        return self.scaled(1 / math.hypot(*self))


def closest_on_edge(start: Vector, end: Vector, point: Vector) -> Vector:
    along = end.minus(start)
    return start.plus(along, min(max(point.minus(start).dot(along) / along.dot(along), 0), 1))


class Triangle(NamedTuple):
    """Its corners go anticlockwise, as seen from outside."""

    a: Vector
    b: Vector
    c: Vector

    def edges(self) -> list[tuple[Vector, Vector]]:
        return [(self.a, self.b), (self.b, self.c), (self.c, self.a)]

    def normal(self) -> Vector:
        return self.b.minus(self.a).cross(self.c.minus(self.a)).unit()

    def covers(self, point: Vector) -> bool:
        """Whether the point lies in it, or straight above or below."""
        normal = self.normal()
        return all(end.minus(start).cross(point.minus(start)).dot(normal) >= 0 for start, end in self.edges())

    def closest(self, point: Vector) -> Vector:
        if self.covers(point):
            return point.plus(self.normal(), self.a.minus(point).dot(self.normal()))
        on_edges = (closest_on_edge(start, end, point) for start, end in self.edges())
        return min(on_edges, key=lambda near: math.dist(near, point))

    def distance_along(self, origin: Vector, direction: Vector) -> float:
        """Infinite if the ray misses it."""
        if not (slope := direction.dot(self.normal())):
            return math.inf
        distance = self.a.minus(origin).dot(self.normal()) / slope
        return distance if distance >= 0 and self.covers(origin.plus(direction, distance)) else math.inf


@dataclass(frozen=True)
class Mesh:
    points: list[Vector]
    faces: list[tuple[int, int, int]]

    @cached_property
    def triangles(self) -> list[Triangle]:
        return [Triangle(*(self.points[corner] for corner in face)) for face in self.faces]

    @cached_property
    def edge_lengths(self) -> list[float]:
        return [math.dist(*edge) for triangle in self.triangles for edge in triangle.edges()]

    @cached_property
    def longest_edge(self) -> float:
        """No point of a triangle is further from its first corner, which rules most of them out cheaply."""
        return max(self.edge_lengths)

    def closest(self, point: Vector) -> Vector:
        distances = [math.dist(triangle.a, point) for triangle in self.triangles]
        reach = min(distances) + self.longest_edge
        near = (triangle for triangle, distance in zip(self.triangles, distances, strict=True) if distance <= reach)
        return min((triangle.closest(point) for triangle in near), key=lambda on_mesh: math.dist(on_mesh, point))

    def hits(self, origin: Vector, direction: Vector) -> list[Triangle]:
        """The triangles that a ray with a unit direction meets, nearest first."""
        offsets = (math.hypot(*point.minus(origin).cross(direction)) for point in self.points)
        is_near = [offset <= self.longest_edge for offset in offsets]
        near = (triangle for triangle, face in zip(self.triangles, self.faces, strict=True) if is_near[face[0]])
        distances = sorted((triangle.distance_along(origin, direction), triangle) for triangle in near)
        return [triangle for distance, triangle in distances if distance < math.inf]

    def contains(self, point: Vector) -> bool:
        return len(self.hits(point, Vector(1, 2, 3).unit())) % 2 == 1


def rippled_ring(centre: Vector, segments: int) -> Mesh:
    """A closed surface, about 3.5 across, that faces along z. It has `segments` squared triangles."""
    sides = segments // 2

    def point(segment: int, side: int) -> Vector:
        around, across = math.tau * segment / segments, math.tau * side / sides
        thickness = 0.5 + 0.08 * math.sin(5 * around) * math.cos(3 * across)
        radius = 1.2 + thickness * math.cos(across)
        return centre.plus(Vector(radius * math.cos(around), radius * math.sin(around), thickness * math.sin(across)))

    def index(segment: int, side: int) -> int:
        return segment % segments * sides + side % sides

    cells = [(segment, side) for segment in range(segments) for side in range(sides)]
    faces = []
    for segment, side in cells:
        corner, opposite = index(segment, side), index(segment + 1, side + 1)
        faces += [(corner, index(segment + 1, side), opposite), (corner, opposite, index(segment, side + 1))]
    return Mesh([point(*cell) for cell in cells], faces)
