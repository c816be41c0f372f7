"""Integer expressions that print as CUDA and evaluate for many threads at once."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass

Threads = dict[str, list[int]]
"""Each variable's value in each active thread. `t`, the thread's rank, is always there."""

ATOM, PRODUCT, SUM, BITWISE, COMPARISON = 5, 4, 3, 2, 1
OPERATORS: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "*": (PRODUCT, operator.mul),
    "/": (PRODUCT, operator.floordiv),
    "%": (PRODUCT, operator.mod),
    "+": (SUM, operator.add),
    "-": (SUM, operator.sub),
    ">>": (BITWISE, operator.rshift),
    "&": (BITWISE, operator.and_),
    "^": (BITWISE, operator.xor),
    "<": (COMPARISON, operator.lt),
    ">": (COMPARISON, operator.gt),
    ">=": (COMPARISON, operator.ge),
    "==": (COMPARISON, operator.eq),
}
NEUTRAL = {"*": "1", "/": "1", "+": "0", "-": "0", ">>": "0", "^": "0"}


class InvalidKernelError(Exception):
    """The kernel that was drawn is not a correct program."""


@dataclass(frozen=True)
class Expr:
    text: str
    evaluate: Callable[[Threads], list[int]]
    precedence: int = ATOM

    def __str__(self) -> str:
        return self.text

    def __add__(self, other: Expr | int) -> Expr:
        return binary(self, "+", other)

    def __sub__(self, other: Expr | int) -> Expr:
        return binary(self, "-", other)

    def __rsub__(self, other: int) -> Expr:
        return binary(other, "-", self)

    def __mul__(self, other: Expr | int) -> Expr:
        return binary(self, "*", other)

    def __floordiv__(self, other: Expr | int) -> Expr:
        return binary(self, "/", other)

    def __mod__(self, other: Expr | int) -> Expr:
        return binary(self, "%", other)

    def __rshift__(self, other: Expr | int) -> Expr:
        return binary(self, ">>", other)

    def __and__(self, other: Expr | int) -> Expr:
        return binary(self, "&", other)

    def __xor__(self, other: Expr | int) -> Expr:
        return binary(self, "^", other)

    def __lt__(self, other: Expr | int) -> Expr:
        return binary(self, "<", other)

    def __gt__(self, other: Expr | int) -> Expr:
        return binary(self, ">", other)

    def __ge__(self, other: Expr | int) -> Expr:
        return binary(self, ">=", other)

    def equals(self, other: Expr | int) -> Expr:
        return binary(self, "==", other)


def variable(name: str) -> Expr:
    return Expr(name, lambda threads: threads[name])


def uniform(text: str, value: int, precedence: int = ATOM) -> Expr:
    """Something that has one value in the whole block: a literal, an argument, `blockDim.x`."""
    return Expr(text, lambda threads: [value] * len(threads["t"]), precedence)


def lift(value: Expr | int) -> Expr:
    return value if isinstance(value, Expr) else uniform(str(value), value)


def binary(first: Expr | int, symbol: str, second: Expr | int) -> Expr:
    left, right = lift(first), lift(second)
    if NEUTRAL.get(symbol) == right.text:
        return left
    precedence, apply = OPERATORS[symbol]

    def evaluate(threads: Threads) -> list[int]:
        values = list(map(apply, left.evaluate(threads), right.evaluate(threads)))
        # Without negative values, int, unsigned and Python arithmetic all agree.
        if symbol == "-" and min(values, default=0) < 0:
            raise InvalidKernelError(f"{left} - {right} is negative")
        return values

    def operand(side: Expr, lowest_bare: int) -> str:
        bare = side.precedence >= (ATOM if precedence == BITWISE else max(lowest_bare, SUM))
        return side.text if bare else f"({side})"

    return Expr(f"{operand(left, precedence)} {symbol} {operand(right, precedence + 1)}", evaluate, precedence)
