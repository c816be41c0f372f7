"""Families that follow well-known shared-memory algorithms."""

from .draft import Draft, i, j, k, t, x, y
from .elements import DOUBLE, FLOAT, INT, SCALARS, SHORT
from .expression import Expr, lift
from .program import Barrier, Guard, Let, Line, Loop, Place, Statement
from .staging import draw_layout, fill


def add_into(target: Place, source: Place) -> Line:
    return Line(f"{target} = {target} + {source};", reads=(target, source), writes=(target,))


def halving(draft: Draft, start: int, *body: Statement) -> Loop:
    return Loop("j", draft.size(start, 0.4), j > 0, j >> 1, list(body), draft.dice.pick("", "", "unroll"))


def doubling(draft: Draft, stop: int, *body: Statement) -> Loop:
    return Loop("j", lift(1), j < draft.size(stop, 0.4), j * 2, list(body), draft.dice.pick("", "", "unroll"))


def transpose(draft: Draft) -> list[Statement]:
    width, height, _ = draft.kernel.block
    side = max(width, height)
    at = draft.tile(draft.element(), side)

    def sweep(line: Line) -> list[Statement]:
        """Visits the whole square as (j, k), whichever side of the block is shorter."""
        if width >= height:
            return [draft.loop(j, y, side, height, Let("k", x), line)]
        return [draft.loop(k, x, side, width, Let("j", y), line)]

    first, second = draft.dice.pick((at(j, k), at(k, j)), (at(k, j), at(j, k)))
    return [*sweep(draft.store(first, j * side + k)), Barrier(), *draft.maybe_guarded(*sweep(draft.load(second)))]


def matrix_product(draft: Draft) -> list[Statement]:
    dice = draft.dice
    width, height, _ = draft.kernel.block
    element = dice.pick(FLOAT, FLOAT, FLOAT, DOUBLE, INT, SHORT)
    depth, run = dice.pick(4, 8, 16, 32), dice.pick(1, 1, 2, 4)
    transposed = dice.chance(0.3)
    left = draft.tile(element, depth)
    right = draft.tile(element, depth if transposed else width * run)

    def right_at(row: Expr, column: Expr) -> Place:
        return right(column, row) if transposed else right(row, column)

    a, b = left(y, k), right_at(k, x if run == 1 else dice.pick(x * run + i, i * width + x))
    product = Line(f"acc += {a} * {b};", reads=(a, b))
    columns = width * run
    body: list[Statement] = [
        draft.loop(i, t, height * depth, draft.threads, draft.store(left(i // depth, i % depth), i)),
        draft.loop(i, t, depth * columns, draft.threads, draft.store(right_at(i // columns, i % columns), i)),
        Barrier(),
        draft.repeat(k, depth, product if run == 1 else draft.loop(i, 0, run, 1, product)),
    ]
    return [draft.loop(j, 0, draft.size(2, 1), 1, *body, Barrier())] if dice.chance(0.4) else body


def stencil(draft: Draft) -> list[Statement]:
    dice = draft.dice
    width, height, _ = draft.kernel.block
    radius = dice.pick(1, 1, 2)
    run = dice.pick(1, 1, 2, 4)
    span, columns = 2 * radius + 1, width * run + 2 * radius
    at = draft.tile(draft.element(), columns)
    cells = columns * (height + 2 * radius)
    stage = draft.loop(i, t, cells, draft.block_size(), draft.store(at(i // columns, i % columns), i))
    if dice.chance(0.5):
        window = draft.repeat(j, span, draft.repeat(k, span + run - 1, draft.load(at(y + j, x * run + k))))
        return [stage, Barrier(), *draft.maybe_guarded(window)]
    cross = [(radius, n) for n in range(span)] + [(n, radius) for n in range(span) if n != radius]
    taps = [draft.load(at(y + down, x * run + across)) for down, across in cross]
    return [stage, Barrier(), *draft.maybe_guarded(*taps)]


def reduction(draft: Draft) -> list[Statement]:
    dice, threads = draft.dice, draft.threads
    at = draw_layout(draft, dice.among(SCALARS))
    match dice.below(3):
        case 0:
            half = 1 << (threads - 1).bit_length() - 1
            step = Guard(t < j, [add_into(at(t), at(t + j))])
            tree = halving(draft, half, step if threads == 2 * half else Guard(t + j < threads, [step]), Barrier())
        case 1:
            step = Guard(i + j < threads, [add_into(at(i), at(i + j))])
            tree = doubling(draft, threads, Let("i", t * j * 2), step, Barrier())
        case _:
            step = Guard(t + j < threads, [add_into(at(t), at(t + j))])
            tree = doubling(draft, threads, Guard((t % (j * 2)).equals(0), [step]), Barrier())
    result = draft.load(at(lift(0)))
    return [draft.store(at(t), t), Barrier(), tree, Guard(t.equals(0), [result]) if dice.chance(0.5) else result]


def scan(draft: Draft) -> list[Statement]:
    """Each thread scans a run in place, and then the runs' totals are scanned across the block."""
    dice = draft.dice
    at, run = draw_layout(draft, dice.among(SCALARS)), dice.pick(1, 2, 4, 4, 7, 8)
    last, earlier = at(t * run + (run - 1)), at((t - j) * run + (run - 1))
    body = [*fill(draft, at, run), Barrier()]
    if run > 1:
        body += [draft.loop(k, 1, run, 1, add_into(at(t * run + k), at(t * run + k - 1))), Barrier()]
    fetch = Guard(t >= j, [Line(f"acc = {earlier};", reads=(earlier,))])
    update = Guard(t >= j, [Line(f"{last} = {last} + acc;", reads=(last,), writes=(last,))])
    across = doubling(draft, draft.threads, fetch, Barrier(), update, Barrier())
    return [*body, across, draft.repeat(k, run, draft.load(at(k * draft.threads + t)))]


def private_rows(draft: Draft) -> list[Statement]:
    """Per-thread accumulators in shared memory, where the compiler may drop loads and stores."""
    dice = draft.dice
    count, by_row = dice.pick(2, 3, 4, 4, 6, 8), dice.chance(0.7)
    tile = draft.tile(dice.among(SCALARS), count if by_row else draft.threads)

    def slot(owner: Expr) -> Place:
        return tile(owner, k) if by_row else tile(k, owner)

    own = slot(t)
    clear = draft.repeat(k, count, Line(f"{own} = 0;", writes=(own,)))
    term = f"in_{own.array.name}[{(j * count + k) * draft.threads + t}]"
    gather = draft.repeat(k, count, Line(f"{own} = {own} + {term};", reads=(own,), writes=(own,)))
    rounds = draft.repeat(j, dice.pick(1, 2, 3, 5), gather)
    result = draft.repeat(k, count, draft.load(slot(dice.pick(draft.threads - 1 - t, t // 2))))
    return [clear, rounds, Barrier(), *draft.maybe_guarded(result)]


def repack(draft: Draft) -> list[Statement]:
    """Copies one shared array to another in a different order."""
    dice, threads = draft.dice, draft.threads
    element, run = draft.element(), dice.pick(2, 3, 4, 4, 8)
    source, target = draw_layout(draft, element), draw_layout(draft, element)
    orders = (t * run + k, t * run + k, k * threads + t, (threads - 1 - t) * run + k)
    taken, put = source(dice.among(orders)), target(dice.among(orders))
    copy = draft.repeat(k, run, Line(f"{put} = {taken};", reads=(taken,), writes=(put,)))
    result = draft.repeat(k, run, draft.load(target(dice.among(orders))))
    return [*fill(draft, source, run), Barrier(), copy, Barrier(), result]
