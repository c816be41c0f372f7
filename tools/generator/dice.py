"""Seeded choices that come out the same on every Python version."""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Draws only through `random()`, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: str) -> None:
        self._source = random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self._source.random() < probability

    def below(self, limit: int) -> int:
        return int(self._source.random() * limit)

    def among(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def pick(self, *options: T) -> T:
        return self.among(options)
