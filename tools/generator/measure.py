"""Measures a seed's kernels on the GPU.

There are two sources of figures, and each has a flaw. Nsight Compute's per-instruction figure is computed from the
addresses, and is wrong on some 8- and 16-byte accesses. The hardware counters also count cycles lost to other warps'
traffic, so they can run high. A row holds both, as [wavefronts, ideal]; a counter's ideal is its wavefronts less its
bank conflicts. The row's reference follows a rule that never consults the analyzer, for loads and stores apart:

- Where none of the kernel's instructions moves 8 or 16 bytes, it is the per-instruction figure.
- Otherwise it is the counters'. Where they differ from the per-instruction figure, they are read again and the least
  reading is kept.
"""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from pathlib import Path

from .corpus import source_hash, write_corpus
from .record import Row, write_record
from .toolkit import CONFLICT_COUNTER, NVCC_FLAGS, WAVEFRONT_COUNTER, Profile, ToolError, environment, profile, run

COUNTERS = {
    "load": f"{WAVEFRONT_COUNTER}_op_ld.sum",
    "store": f"{WAVEFRONT_COUNTER}_op_st.sum",
    "load_conflicts": f"{CONFLICT_COUNTER}_op_ld.sum",
    "store_conflicts": f"{CONFLICT_COUNTER}_op_st.sum",
}
OPCODE_PREFIXES = {"load": "LD", "store": "ST"}
RECOUNTS = 2


def build(sources: list[Path], folder: Path) -> Path:
    """Links all the files into one program, because the profiler takes seconds to start."""

    def compile_one(source: Path) -> Path:
        run("nvcc", *NVCC_FLAGS, f"-Dmain={source.stem}", "-c", source, "-o", source.with_suffix(".o"))
        return source.with_suffix(".o")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, sources))
    calls = [f"{source.stem}()" for source in sources]
    driver, program = folder / "main.cpp", folder / "kernels"
    driver.write_text(f"int {', '.join(calls)};\nint main() {{ return {' || '.join(calls)}; }}\n")
    run("nvcc", *NVCC_FLAGS, driver, *objects, "-o", program)
    return program


def row_of(launch: Profile) -> Row:
    row: Row = {"name": launch.kernel, "wavefronts": 0, "ideal": 0}
    for kind, prefix in OPCODE_PREFIXES.items():
        instructions = [one for one in launch.instructions if one.opcode.startswith(prefix)]
        by_instruction = [sum(one.wavefronts for one in instructions), sum(one.ideal for one in instructions)]
        counted = [launch.counters[kind], launch.counters[kind] - launch.counters[f"{kind}_conflicts"]]
        wide = any(one.opcode.endswith((".64", ".128")) for one in instructions)
        wavefronts, ideal = counted if wide else by_instruction
        row["wavefronts"] += wavefronts
        row["ideal"] += ideal
        row[kind] = {"wide": wide, "by_instruction": by_instruction, "counters": counted}
    return row


def sources_disagree(launch: Profile) -> bool:
    row = row_of(launch)
    return any(row[kind]["counters"][0] != row[kind]["by_instruction"][0] for kind in OPCODE_PREFIXES)


def recount(program: Path, launches: list[Profile]) -> None:
    doubtful = {launch.kernel: launch.counters for launch in launches if sources_disagree(launch)}
    for again in profile(program, COUNTERS, kernels="|".join(doubtful)) if doubtful else []:
        counters = doubtful[again.kernel]
        counters |= {key: min(count, again.counters[key]) for key, count in counters.items()}


def measure(seed: int, count: int, output: Path, detail: Path | None) -> None:
    header: Row = {**environment(), "seed": seed, "count": count}
    with tempfile.TemporaryDirectory() as name:
        sources = write_corpus(seed, count, Path(name))
        header["source_sha256"] = source_hash(sources)
        program = build(sources, Path(name))
        launches = profile(program, COUNTERS, per_instruction=True)
        if len(launches) != count:
            raise ToolError(f"{len(launches)} of {count} kernels were profiled")
        for _ in range(RECOUNTS):
            recount(program, launches)
    write_record(output, header, "kernels", [row_of(launch) for launch in launches])
    if detail:
        listing = [{"name": one.kernel, "instructions": list(map(astuple, one.instructions))} for one in launches]
        write_record(detail, header | {"columns": ["line", "opcode", "wavefronts", "ideal"]}, "kernels", listing)
