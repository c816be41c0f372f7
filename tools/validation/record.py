"""The shape of cuda_samples/measured.json."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NotRequired, TypedDict

from .samples import FOLDER

DEFAULT_PATH = FOLDER / "measured.json"


class Machine(TypedDict):
    gpu: str
    compute_capability: str
    driver: str
    nvcc: str
    ncu: str
    compute_sanitizer: str


class Profile(TypedDict):
    """The counts of one launch, over all its blocks."""

    blocks: int
    # Of shared memory, summed over the instructions.
    wavefronts: int
    ideal_wavefronts: int
    # The hardware counters: load, store, atomic, and all shared traffic.
    counters: dict[str, int]
    # Of global memory: the hardware counters of loads and stores, and the instructions' ideal.
    sectors: NotRequired[int]
    ideal_sectors: NotRequired[int]


class Verdict(TypedDict):
    """What one tool of compute-sanitizer reported."""

    reports: int
    first: str | None


class Run(TypedDict):
    # "ok", or the program's complaint.
    output: str
    microseconds: float | None
    profile: Profile | None
    sanitizer: dict[str, Verdict]


class MutantRun(TypedDict):
    line: int
    removed: str
    racecheck: Verdict


class Entry(TypedDict):
    machine: Machine
    hashes: dict[str, str]
    faulty: Run
    mended: Run
    mutants: list[MutantRun]


Record = dict[str, Entry]


def load(path: Path) -> Record:
    record: Record = json.loads(path.read_text()) if path.exists() else {}
    return record


def save(record: Record, path: Path) -> None:
    path.write_text(json.dumps(dict(sorted(record.items())), indent=1) + "\n")
