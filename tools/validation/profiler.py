"""Counts a program's shared-memory wavefronts and global-memory sectors with Nsight Compute."""

import csv
from pathlib import Path

from .process import ValidationError, run
from .record import Profile
from .toolkit import tool

COUNTERS = {
    "load": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "store": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "atomic": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum",
    "all": "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum",
}
BLOCKS = "launch__grid_size"
WAVEFRONTS = "memory_l1_wavefronts_shared"
IDEAL = "memory_l1_wavefronts_shared_ideal"
SECTOR_COUNTERS = [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in ("ld", "st")]
IDEAL_SECTORS = "memory_l2_theoretical_sectors_global_ideal"
CONTROLS = ("--clock-control", "none", "--cache-control", "none")


def profile(program: Path) -> Profile:
    """Profiles the program's first launch."""
    metrics = ",".join([*COUNTERS.values(), BLOCKS, WAVEFRONTS, IDEAL, *SECTOR_COUNTERS, IDEAL_SECTORS])
    report = ["--csv", "--page", "raw", "--print-units", "base", "--section", "LaunchStats", "--metrics", metrics]
    return parse(run([tool("ncu"), *CONTROLS, "--launch-count", "1", *report, program]).text)


def check_permission(text: str) -> None:
    if "ERR_NVGPUCTRPERM" in text:
        raise ValidationError(
            "no permission for the GPU's counters: run as root, or see https://developer.nvidia.com/ERR_NVGPUCTRPERM"
        )


def parse(text: str) -> Profile:
    check_permission(text)
    rows = list(csv.DictReader(line for line in text.splitlines() if line.startswith('"')))

    def number(metric: str) -> int:
        try:
            return round(float(rows[-1][metric].replace(",", "")))
        except (LookupError, ValueError) as error:
            raise ValidationError(f"ncu gave no value for {metric}:\n{text}") from error

    return Profile(
        blocks=number(BLOCKS),
        wavefronts=number(WAVEFRONTS),
        ideal_wavefronts=number(IDEAL),
        counters={name: number(metric) for name, metric in COUNTERS.items()},
        sectors=sum(map(number, SECTOR_COUNTERS)),
        ideal_sectors=number(IDEAL_SECTORS),
    )
