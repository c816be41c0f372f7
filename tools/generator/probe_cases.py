"""What is probed: single operations of one warp, and the lane patterns or strides to run them with."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from .dice import Dice
from .record import Row

LANES = range(32)
FULL_MASK = 0xFFFFFFFF


@dataclass(frozen=True)
class Operation:
    """`code` sees `T* shared`, this lane's `T* p`, `const T* source` and `T v`, `T* out`, and `probe`."""

    name: str
    element: str
    code: str
    cases: list[Row]


def strided(stride: int, start: int = 0) -> list[int]:
    return [start + lane * stride for lane in LANES]


def shuffled(dice: Dice, limit: int) -> list[int]:
    remaining = list(range(limit))
    return [remaining.pop(dice.below(len(remaining))) for _ in LANES]


def draw_mask(dice: Dice) -> int:
    return dice.pick(FULL_MASK, FULL_MASK, FULL_MASK, dice.below(FULL_MASK) + 1, (2 << dice.below(31)) - 1)


def atomics() -> Iterator[Operation]:
    dice = Dice("atomics")
    regular = [strided(stride) for stride in (0, 1, 2, 3, 4, 16, 32)]
    regular += [[lane // 2 for lane in LANES], [lane % 16 for lane in LANES], [lane % 4 * 32 for lane in LANES]]
    cases: list[Row] = [{"mask": FULL_MASK, "offsets": offsets} for offsets in regular]
    cases += [{"mask": mask, "offsets": strided(1)} for mask in (1, 0xFFFF)]
    for limit in (4, 16, 32, 64, 128, 1024) * 2:
        cases.append({"mask": draw_mask(dice), "offsets": [dice.below(limit) for _ in LANES]})
    wide = "unsigned long long"
    for name, element, code in (
        ("add_one", "unsigned", "atomicAdd(p, 1);"),
        ("add_one_used", "unsigned", "*out = atomicAdd(p, 1);"),
        ("add", "unsigned", "atomicAdd(p, v);"),
        ("max", "int", "atomicMax(p, v);"),
        ("or", "unsigned", "atomicOr(p, v);"),
        ("inc", "unsigned", "atomicInc(p, 99);"),
        ("cas", "unsigned", "*out = atomicCAS(p, 0, v);"),
        ("add_f32", "float", "atomicAdd(p, v);"),
        ("add_f64", "double", "atomicAdd(p, v);"),
        ("add_f16", "half", "atomicAdd(p, v);"),
        ("add_f16x2", "half2", "atomicAdd(p, v);"),
        ("add_u64", wide, "atomicAdd(p, v);"),
        ("exch_u64", wide, "*out = atomicExch(p, v);"),
        ("cas_u64", wide, "*out = atomicCAS(p, 0, v);"),
    ):
        yield Operation(f"atomic_{name}", element, code, cases)
    one_word: list[Row] = [{"mask": mask, "offsets": strided(0)} for mask in (FULL_MASK, 0x0F0F)]
    for name, code in (("add", "atomicAdd"), ("add_used", "*out = atomicAdd"), ("max_used", "*out = atomicMax")):
        yield Operation(f"atomic_uniform_{name}", "unsigned", f"{code}(shared + probe.stride, v);", one_word)


def async_copies() -> Iterator[Operation]:
    dice = Dice("copies")
    pairs = [(strided(stride), strided(1)) for stride in (1, 2, 3, 8)]
    pairs += [(strided(1, 1), strided(1)), (strided(1, 2), strided(1)), (strided(1), strided(1, 1))]
    pairs += [(strided(1), strided(stride)) for stride in (0, 2, 8, 32)]
    pairs += [([lane ^ swizzle for lane in LANES], strided(1)) for swizzle in (1, 2, 7)]
    for row, pad in ((2, 0), (2, 1), (4, 0), (4, 1), (8, 0), (8, 1), (16, 1)):
        matrix = [lane // row * 64 + lane % row for lane in LANES]
        pairs.append(([lane // row * (row + pad) + lane % row for lane in LANES], matrix))
    pairs.append(([lane ^ lane >> 3 for lane in LANES], [lane // 8 * 64 + lane % 8 for lane in LANES]))
    cases: list[Row] = [{"mask": FULL_MASK, "offsets": offsets, "sources": sources} for offsets, sources in pairs]
    for _ in range(18):
        offsets = dice.pick(strided(1), shuffled(dice, 32), shuffled(dice, 128))
        sources = dice.pick(strided(1), shuffled(dice, 32), shuffled(dice, 256))
        cases.append({"mask": draw_mask(dice), "offsets": offsets, "sources": sources})
    for cache, size, element in (("ca", 4, "int"), ("ca", 8, "int2"), ("ca", 16, "int4"), ("cg", 16, "int4")):
        copy = f"cp.async.{cache}.shared.global [%0], [%1], {size}; cp.async.wait_all;"
        code = f'asm volatile("{copy}" :: "r"((unsigned)__cvta_generic_to_shared(p)), "l"(source) : "memory");'
        yield Operation(f"cp_async_{cache}_{size}", element, code, cases)


def matrix_accesses() -> Iterator[Operation]:
    usual = ((16, 16, 16), (32, 8, 16), (8, 32, 16))
    keep = "for (int n = 0; n < f.num_storage_elements; ++n) out[32 * n] = f.x[n];"
    for kind, element, size, shapes, roles in (
        ("f16", "half", 2, usual, "abcd"),
        ("bf16", "nv_bfloat16", 2, usual, "ab"),
        ("tf32", "float", 4, ((16, 16, 8),), "ab"),
        ("s8", "signed char", 1, usual, "ab"),
        ("f32", "float", 4, (*usual, (16, 16, 8)), "cd"),
        ("s32", "int", 4, usual[:1], "cd"),
        ("f64", "double", 8, ((8, 8, 4),), "abcd"),
    ):
        cases: list[Row] = [{"stride": pitch // size} for pitch in (128, 144, 160)]
        for (m, n, k), role, order in product(shapes, roles, ("row", "col")):
            if role in "ab":
                precision = "precision::tf32" if kind == "tf32" else element
                code = f"fragment<matrix_{role}, {m}, {n}, {k}, {precision}, {order}_major> f; "
                code += f"load_matrix_sync(f, shared, probe.stride); {keep}"
            else:
                code = f"fragment<accumulator, {m}, {n}, {k}, {element}> f; "
                if role == "c":
                    code += f"load_matrix_sync(f, shared, probe.stride, mem_{order}_major); {keep}"
                else:
                    code += f"fill_fragment(f, v); store_matrix_sync(shared, f, probe.stride, mem_{order}_major);"
            yield Operation(f"wmma_{role}_m{m}n{n}k{k}_{kind}_{order}", element, code, cases)


FAMILIES = {"atomics": atomics, "cp_async": async_copies, "wmma": matrix_accesses}
