"""The choices that all kernel families share: block, arrays, loops, guards, and the text of loads and stores."""

from collections.abc import Callable

from .dice import Dice
from .elements import AGGREGATES, SCALARS, Element
from .expression import PRODUCT, Expr, lift, uniform, variable
from .program import Array, Guard, Kernel, Line, Loop, Place, Statement

t, x, y, i, j, k = map(variable, "txyijk")

LINEAR_BLOCKS = [(n, 1, 1) for n in (32, 32, 64, 64, 96, 128, 128, 128, 192, 256, 256, 512)]
RAGGED_BLOCKS = [(n, 1, 1) for n in (16, 24, 48, 80, 100, 200)]
PLANAR_BLOCKS = [
    (*shape, 1)
    for shape in ((32, 8), (32, 4), (16, 16), (16, 16), (16, 8), (8, 8), (8, 16), (4, 32), (64, 2), (32, 32), (32, 16))
]
RAGGED_PLANAR_BLOCKS = [(10, 10, 1), (12, 12, 1), (18, 6, 1), (24, 4, 1), (5, 7, 1)]
SOLID_BLOCKS = [(8, 4, 4), (4, 4, 4), (8, 8, 2), (16, 2, 4), (6, 5, 3)]
ALL_BLOCKS = LINEAR_BLOCKS * 2 + RAGGED_BLOCKS + PLANAR_BLOCKS + RAGGED_PLANAR_BLOCKS + SOLID_BLOCKS
PRAGMAS = ("",) * 7 + ("unroll",) * 3 + ("unroll 1", "unroll 1", "unroll 2", "unroll 4")

Tile = Callable[[Expr, Expr], Place]


class Draft:
    """A kernel while it is being drawn."""

    def __init__(self, dice: Dice, name: str, block: tuple[int, int, int]) -> None:
        self.dice = dice
        width, height, depth = block
        across, down = dice.pick((str(width), str(height)), ("blockDim.x", "blockDim.y"))
        row = f"(threadIdx.z * {down} + threadIdx.y)" if depth > 1 else "threadIdx.y"
        rank = f"{row} * {across} + threadIdx.x" if height > 1 else "threadIdx.x"
        self.kernel = Kernel(name, block, dice.pick("int", "int", "unsigned"), rank, restrict=dice.chance(0.5))
        self.threads = self.kernel.threads

    def element(self) -> Element:
        return self.dice.among(AGGREGATES if self.dice.chance(0.3) else SCALARS)

    def array(self, element: Element, columns: int = 0) -> Array:
        array = Array(f"s{len(self.kernel.arrays)}", element, columns)
        array.dynamic = not columns and self.dice.chance(0.18)
        array.volatile = not element.fields and self.dice.chance(0.08)
        array.aligned = self.dice.chance(0.12)
        self.kernel.arrays.append(array)
        return array

    def tile(self, element: Element, columns: int) -> Tile:
        """A matrix that is plain, padded, swizzled or skewed, declared with two dimensions or flattened."""
        dice = self.dice
        style = dice.pick("plain", "plain", "padded", "padded", "swizzled", "skewed")
        pitch = columns + (dice.pick(1, 1, 1, 2, 3, 4, 8) if style == "padded" else 0)
        flat_pitch = self.size(pitch) if dice.chance(0.35) else None
        array = self.array(element, 0 if flat_pitch else pitch)
        period = min(columns & -columns, dice.pick(8, 32))

        def place(row: Expr, column: Expr) -> Place:
            if style == "swizzled" and period > 1:
                column = column ^ (row % period)
            elif style == "skewed":
                column = (column + row) % columns
            return Place(array, (row * flat_pitch + column,) if flat_pitch else (row, column))

        return place

    def size(self, value: int, as_argument: float = 0.2) -> Expr:
        """A literal, or sometimes a kernel argument, which the compiler cannot see through."""
        if not self.dice.chance(as_argument):
            return lift(value)
        name = f"n{len(self.kernel.arguments)}"
        self.kernel.arguments[name] = value
        return uniform(name, value)

    def block_size(self) -> Expr:
        if self.dice.chance(0.6):
            return lift(self.threads)
        axes = [f"blockDim.{axis}" for axis, extent in zip("xyz", self.kernel.block, strict=True) if extent > 1]
        return uniform(" * ".join(axes), self.threads, PRODUCT)

    def loop(self, counter: Expr, start: Expr | int, stop: Expr | int, step: Expr | int, *body: Statement) -> Loop:
        return Loop(counter.text, lift(start), counter < stop, counter + step, list(body), self.dice.among(PRAGMAS))

    def repeat(self, counter: Expr, count: int, *body: Statement) -> Loop:
        return self.loop(counter, 0, self.size(count, 0.12), 1, *body)

    def condition(self) -> Expr:
        """A test that only some threads pass."""
        dice = self.dice
        match dice.below(7):
            case 0 | 1:
                return t < self.size(1 + dice.below(self.threads), 0.5)
            case 2:
                return t < max(self.threads // dice.pick(2, 4), 1)
            case 3:
                return (t % dice.pick(2, 3, 4, 8)).equals(0)
            case 4:
                return (t & 31) < dice.pick(1, 8, 16, 20)
            case 5:
                return t >= dice.pick(1, 4, 13)
            case _:
                return (t & dice.pick(1, 2, 8, 16)).equals(0)

    def maybe_guarded(self, *body: Statement) -> list[Statement]:
        return [Guard(self.condition(), list(body))] if self.dice.chance(0.25) else list(body)

    def store(self, place: Place, source: Expr) -> Line:
        """Fills `place` from element `source` of the array's input."""
        value = f"in_{place.array.name}[{source}]"
        if place.vector:
            value = f"*reinterpret_cast<const {place.vector.name}*>(&{value})"
        elif place.element.fields and self.dice.chance(0.3):
            fields = (f"{place}.{name} = {value}.{name};" for name in place.element.fields)
            return Line(" ".join(fields), writes=(place,))
        elif not place.element.fields and self.dice.chance(0.25):
            value = self.dice.pick(f"{value} * 2 + acc", f"{source < self.size(50, 1)} ? {value} : 0")
        return Line(f"{place} = {value};", writes=(place,))

    def load(self, place: Place) -> Line:
        """Adds the element, or some or all of its fields, to the thread's result."""
        dice, fields = self.dice, place.element.fields
        if not fields:
            form = dice.pick("acc += {};", "acc += {};", "acc = acc * 0.5f + {};", "acc = fmaxf(acc, (float){});")
            return Line(form.format(place), reads=(place,))
        if dice.chance(0.5):
            fields = tuple(name for name in fields if dice.chance(0.55)) or (dice.among(fields),)
        if dice.chance(0.5):
            return Line(f"acc += {' + '.join(f'{place}.{name}' for name in fields)};", reads=(place,))
        total = " + ".join(f"v.{name}" for name in fields)
        return Line(f"{{ {place.element.name} v = {place}; acc += {total}; }}", reads=(place,))
