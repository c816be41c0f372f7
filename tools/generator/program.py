"""A generated kernel as data."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from .elements import Element
from .expression import Expr


@dataclass(eq=False)
class Array:
    """A shared array. `columns` is 0 for one dimension; `length`, in elements, is found by running the kernel."""

    name: str
    element: Element
    columns: int = 0
    dynamic: bool = False
    volatile: bool = False
    aligned: bool = False
    length: int = 0

    @property
    def size(self) -> int:
        return self.length * self.element.size


@dataclass(frozen=True)
class Place:
    """An element of an array, or with `vector` several of them through a cast."""

    array: Array
    subscripts: tuple[Expr, ...]
    vector: Element | None = None

    @property
    def element(self) -> Element:
        return self.vector or self.array.element

    def __str__(self) -> str:
        text = self.array.name + "".join(f"[{subscript}]" for subscript in self.subscripts)
        return f"(*reinterpret_cast<{self.vector.name}*>(&{text}))" if self.vector else text


@dataclass(frozen=True)
class Line:
    """A line of CUDA and the shared elements that it touches."""

    text: str
    reads: tuple[Place, ...] = ()
    writes: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Let:
    name: str
    value: Expr


@dataclass(frozen=True)
class Guard:
    condition: Expr
    body: list[Statement]
    otherwise: list[Statement] = field(default_factory=list)


@dataclass(frozen=True)
class Loop:
    name: str
    start: Expr
    condition: Expr
    following: Expr
    body: list[Statement]
    pragma: str = ""


@dataclass(frozen=True)
class Barrier:
    pass


Statement = Line | Let | Guard | Loop | Barrier


@dataclass
class Kernel:
    name: str
    block: tuple[int, int, int]
    index_type: str
    rank: str
    restrict: bool
    arrays: list[Array] = field(default_factory=list)
    arguments: dict[str, int] = field(default_factory=dict)
    body: list[Statement] = field(default_factory=list)

    @property
    def threads(self) -> int:
        return math.prod(self.block)
