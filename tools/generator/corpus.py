"""From a seed to source files."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from . import algorithms
from .dice import Dice
from .draft import ALL_BLOCKS, PLANAR_BLOCKS, RAGGED_PLANAR_BLOCKS, Draft
from .expression import InvalidKernelError
from .program import Kernel, Statement
from .render import source_file
from .simulate import size_and_check
from .staging import staging

KERNELS_PER_FILE = 50
TILE_BLOCKS = PLANAR_BLOCKS + RAGGED_PLANAR_BLOCKS

Family = tuple[Callable[[Draft], list[Statement]], list[tuple[int, int, int]]]
FAMILIES: list[Family] = [
    *[(staging, ALL_BLOCKS)] * 11,
    *[(algorithms.transpose, TILE_BLOCKS)] * 2,
    *[(algorithms.stencil, TILE_BLOCKS)] * 2,
    (algorithms.matrix_product, TILE_BLOCKS),
    (algorithms.reduction, ALL_BLOCKS),
    (algorithms.scan, ALL_BLOCKS),
    (algorithms.private_rows, ALL_BLOCKS),
    (algorithms.repack, ALL_BLOCKS),
]


def draw_kernel(seed: int, number: int) -> Kernel:
    """Draws from one family until the result is a correct program. It does not depend on the other kernels."""
    dice = Dice(f"{seed}/{number}")
    family, blocks = dice.among(FAMILIES)
    while True:
        draft = Draft(dice, f"{family.__name__}_{number}", dice.among(blocks))
        draft.kernel.body = family(draft)
        try:
            size_and_check(draft.kernel)
        except InvalidKernelError:
            continue
        return draft.kernel


def write_corpus(seed: int, count: int, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for first in range(0, count, KERNELS_PER_FILE):
        kernels = [draw_kernel(seed, number) for number in range(first, min(first + KERNELS_PER_FILE, count))]
        path = folder / f"seed{seed}_{first // KERNELS_PER_FILE:02}.cu"
        path.write_bytes(source_file(kernels).encode())
        paths.append(path)
    return paths


def source_hash(paths: list[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
