"""Runs a drawn kernel, to size its arrays and to reject it unless it is a correct program."""

from itertools import compress

from .expression import InvalidKernelError, Threads
from .program import Array, Barrier, Guard, Kernel, Let, Line, Loop, Place, Statement

MOST_SHARED_BYTES = 40 * 1024
SEVERAL_THREADS = -1


def size_and_check(kernel: Kernel) -> None:
    """Sets each array's length. Raises on a race, an uninitialised read, a bad subscript or an unused array."""
    width, height, _ = kernel.block
    ranks = list(range(kernel.threads))
    run = Run(kernel)
    run.execute(kernel.body, {"t": ranks, "x": [t % width for t in ranks], "y": [t // width % height for t in ranks]})
    for array in kernel.arrays:
        if array not in run.read:
            raise InvalidKernelError(f"{array.name} is never read")
        row = array.columns or 1
        array.length = (max(run.written[array]) // row + 1) * row
    if sum(array.size for array in kernel.arrays) > MOST_SHARED_BYTES:
        raise InvalidKernelError("too much shared memory")


def select(threads: Threads, keep: list[int]) -> Threads:
    return {name: list(compress(values, keep)) for name, values in threads.items()}


def touched(place: Place, threads: Threads) -> list[tuple[int, int]]:
    """Pairs of a thread and an element's index in the flattened array."""
    indices = place.subscripts[-1].evaluate(threads)
    count = place.element.size // place.array.element.size
    if columns := place.array.columns:
        if max(indices) + count > columns:
            raise InvalidKernelError(f"{place} leaves its row")
        indices = [row * columns + i for row, i in zip(place.subscripts[0].evaluate(threads), indices, strict=True)]
    if any(index % count for index in indices):
        raise InvalidKernelError(f"{place} is misaligned")
    return [(t, index + i) for t, index in zip(threads["t"], indices, strict=True) for i in range(count)]


class Run:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.read: set[Array] = set()
        self.written: dict[Array, set[int]] = {array: set() for array in kernel.arrays}
        # Who has touched each element since the last barrier.
        self.readers: dict[Array, dict[int, int]] = {}
        self.writers: dict[Array, dict[int, int]] = {}

    def execute(self, body: list[Statement], outer: Threads) -> None:
        if not outer["t"]:
            return
        threads = dict(outer)
        for statement in body:
            match statement:
                case Line(_, reads, writes):
                    for place in reads:
                        self.load(place, threads)
                    for place in writes:
                        self.store(place, threads)
                case Let(name, value):
                    threads[name] = value.evaluate(threads)
                case Guard(condition, taken, otherwise):
                    holds = condition.evaluate(threads)
                    self.execute(taken, select(threads, holds))
                    self.execute(otherwise, select(threads, [not value for value in holds]))
                case Loop():
                    self.iterate(statement, threads)
                case Barrier():
                    if len(threads["t"]) != self.kernel.threads:
                        raise InvalidKernelError("divergent barrier")
                    self.readers.clear()
                    self.writers.clear()

    def iterate(self, loop: Loop, outer: Threads) -> None:
        threads = outer | {loop.name: loop.start.evaluate(outer)}
        while (threads := select(threads, loop.condition.evaluate(threads)))["t"]:
            self.execute(loop.body, threads)
            threads[loop.name] = loop.following.evaluate(threads)

    def load(self, place: Place, threads: Threads) -> None:
        self.read.add(place.array)
        written = self.written[place.array]
        readers, writers = self.readers.setdefault(place.array, {}), self.writers.get(place.array, {})
        for t, index in touched(place, threads):
            if index not in written or writers.get(index, t) != t:
                raise InvalidKernelError(f"{place} is read before it is ready")
            if readers.setdefault(index, t) != t:
                readers[index] = SEVERAL_THREADS

    def store(self, place: Place, threads: Threads) -> None:
        written = self.written[place.array]
        readers, writers = self.readers.get(place.array, {}), self.writers.setdefault(place.array, {})
        for t, index in touched(place, threads):
            if writers.setdefault(index, t) != t or readers.get(index, t) != t:
                raise InvalidKernelError(f"the store to {place} races")
            written.add(index)
