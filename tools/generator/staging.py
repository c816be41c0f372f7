"""The free-form family: an array is filled in one pattern, through some layout, and read in others."""

from collections.abc import Callable
from dataclasses import replace

from .draft import Draft, i, j, k, t
from .elements import VECTORS, Element
from .expression import Expr
from .program import Barrier, Guard, Let, Place, Statement

Layout = Callable[[Expr], Place]


def draw_layout(draft: Draft, element: Element) -> Layout:
    """A one-to-one map from logical indices to elements."""
    dice = draft.dice
    style = dice.pick("plain", "plain", "plain", "plain", "shifted", "padded", "swizzled", "rows")
    period, pad = dice.pick(8, 16, 32, 32), dice.pick(1, 1, 2, 4)
    array = draft.array(element, period + dice.pick(0, pad) if style == "rows" else 0)
    by_shift, unit = dice.chance(0.5), dice.pick(1, 4)

    def place(index: Expr) -> Place:
        row = index >> period.bit_length() - 1 if by_shift else index // period
        match style:
            case "shifted":
                return Place(array, (index + pad,))
            case "padded":
                return Place(array, (index + row * pad,))
            case "swizzled":
                return Place(array, (index ^ (row & period // unit - 1) * unit,))
            case "rows":
                return Place(array, (row, index % period))
            case _:
                return Place(array, (index,))

    return place


def as_vector(draft: Draft, place: Place) -> tuple[Place, int]:
    """The same place through a vector cast where the type has one, and how many elements that covers."""
    element = place.array.element
    if element not in VECTORS or place.array.volatile:
        return place, 1
    place.array.aligned = True
    vector = draft.dice.among(VECTORS[element])
    return replace(place, vector=vector), vector.size // element.size


def fill(draft: Draft, at: Layout, run: int) -> list[Statement]:
    """Writes each of the `run * threads` logical elements once."""
    dice, threads = draft.dice, draft.threads
    total = run * threads
    store = draft.store(at(i), i)
    match dice.below(10):
        case 0 | 1:
            return [draft.loop(i, t, draft.size(total), draft.block_size(), store)]
        case 2:
            place, width = as_vector(draft, at(i))
            return [draft.loop(i, t * width, total, threads * width, draft.store(place, i))]
        case 3:
            writers = min(threads, dice.pick(16, 32, 64))
            return [Guard(t < writers, [draft.loop(i, t, total, writers, store)])]
        case 4:
            index = dice.pick(total - 1 - (k * threads + t), (t * dice.pick(7, 11, 17)) % threads * run + k)
        case 5:
            index = k * draft.block_size() + t
        case 6 if threads % 32 == 0:
            index = t // 32 * (32 * run) + k * 32 + t % 32
        case _:
            index = t * run + k
    return [draft.repeat(k, run, Let("i", index), store)]


def read(draft: Draft, at: Layout, run: int) -> list[Statement]:
    dice, threads = draft.dice, draft.threads
    total = run * threads
    owner = dice.pick(t, t, t, threads - 1 - t, t // dice.pick(2, 4, 8, 32), t % dice.pick(2, 4, 8, 16), t ^ 1)
    load = draft.load(at(i))
    match dice.below(13):
        case 0 | 1 | 2:
            return [draft.repeat(k, run, Let("i", owner * run + k), load)]
        case 3:
            offsets = [offset for offset in range(run) if dice.chance(0.65)] or [run - 1]
            return [draft.load(at(owner * run + offset)) for offset in offsets]
        case 4:
            shift = dice.pick(1, 2, 3)
            window = draft.repeat(k, run + dice.below(3), Let("i", t * run + k + shift), load)
            return [Guard(t < threads - 5, [window])]
        case 5:
            return [draft.repeat(k, run, Let("i", k * threads + owner), load)]
        case 6:
            stride = draft.size(dice.pick(2, 3, 4, 5, 6, 8, 12, 16, 17, 32, 33))
            return [draft.load(at((t * stride + dice.below(3)) % total))]
        case 7:
            return [draft.repeat(i, min(total, dice.pick(3, 4, 8, 10, 16, 32)), load)]
        case 8:
            ragged = Guard(i < draft.size(total - 1 - dice.below(total // 3), 0.7), [load])
            return [draft.repeat(k, run, Let("i", dice.pick(t * run + k, k * threads + t)), ragged)]
        case 9:
            place, width = as_vector(draft, at(i))
            return [draft.loop(k, 0, run, width, Let("i", owner * run + k), draft.load(place))]
        case 10:
            other = draft.load(at(dice.pick(t, t // 2, total - 1 - t)))
            return [Guard(draft.condition(), [draft.load(at(owner * run))], [other])]
        case 11:
            return [draft.loop(k, 0, t % run + 1, 1, Let("i", dice.pick(t * run + k, k * threads + t)), load)]
        case _:
            neighbour = Let("i", (t + j) % threads * run + k)
            return [draft.repeat(j, dice.pick(2, 3, 4), draft.repeat(k, run, neighbour, load))]


def staging(draft: Draft) -> list[Statement]:
    dice = draft.dice
    writes: list[Statement] = []
    reads: list[Statement] = []
    for _ in range(dice.pick(1, 1, 1, 2, 2, 3)):
        at, run = draw_layout(draft, draft.element()), dice.pick(1, 2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 12, 16)
        writes += fill(draft, at, run)
        for _ in range(dice.pick(1, 1, 2)):
            reads += draft.maybe_guarded(*read(draft, at, run))
    return [*writes, Barrier(), *reads]
