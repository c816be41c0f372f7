"""Drives nvcc and Nsight Compute."""

import importlib
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

ARCH = "sm_90"
NVCC_FLAGS = ("-O3", f"-arch={ARCH}", "-lineinfo")
PER_INSTRUCTION = ("memory_l1_wavefronts_shared", "memory_l1_wavefronts_shared_ideal")
WAVEFRONT_COUNTER = "l1tex__data_pipe_lsu_wavefronts_mem_shared"
CONFLICT_COUNTER = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared"


class ToolError(Exception):
    """A tool is missing or failed, or an input is unusable."""


@dataclass(frozen=True)
class Instruction:
    line: int
    opcode: str
    wavefronts: int
    ideal: int


@dataclass(frozen=True)
class Profile:
    """What was measured in one launch."""

    kernel: str
    counters: dict[str, int]
    instructions: list[Instruction]


def run(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode not in statuses:
        raise ToolError(f"{command[0]} ended with status {done.returncode}:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


def environment() -> dict[str, str]:
    """The GPU and tool versions. Fails when there is no GPU."""

    def version(tool: str) -> str:
        found = re.search(r"\d+\.\d+\.\d+", run(tool, "--version"))
        return found[0] if found else "unknown"

    gpu, driver = run("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader", "--id=0").split(",")
    versions = {"gpu": gpu.strip(), "driver": driver.strip(), "nvcc": version("nvcc"), "ncu": version("ncu")}
    return versions | {"flags": " ".join(NVCC_FLAGS)}


def report_reader() -> ModuleType:
    """Nsight Compute's own module for reading reports, which ships beside it."""
    ncu = Path(shutil.which("ncu") or "ncu").resolve()
    installs = [
        ncu.parent,
        *sorted(ncu.parent.parent.glob("nsight-compute*"), reverse=True),
        *sorted(Path("/opt/nvidia/nsight-compute").glob("*"), reverse=True),
    ]
    sys.path += [folder for install in installs if (folder := str(install / "extras/python")) not in sys.path]
    try:
        return importlib.import_module("ncu_report")
    except ImportError as error:
        raise ToolError("cannot import ncu_report: put Nsight Compute's extras/python on PYTHONPATH") from error


def instructions_of(action: Any) -> list[Instruction]:
    measured, ideal = (action.metric_by_name(name) for name in PER_INSTRUCTION)
    if measured is None or not measured.has_correlation_ids():
        return []
    ideal_at = {ideal.correlation_ids().as_uint64(n): ideal.as_uint64(n) for n in range(ideal.num_instances())}
    instructions = []
    for n in range(measured.num_instances()):
        if wavefronts := measured.as_uint64(n):
            address = measured.correlation_ids().as_uint64(n)
            opcode = next(word for word in action.sass_by_pc(address).split() if not word.startswith("@"))
            source = action.source_info(address)
            instructions.append(Instruction(source.line() if source else 0, opcode, wavefronts, ideal_at[address]))
    return instructions


def read_report(report: Path, counters: dict[str, str]) -> list[Profile]:
    context = report_reader().load_report(str(report))
    return [
        Profile(
            action.name(),
            {key: round(action.metric_by_name(metric).as_double()) for key, metric in counters.items()},
            instructions_of(action),
        )
        for launches in context
        for action in launches
    ]


def profile(
    program: Path, counters: dict[str, str], per_instruction: bool = False, kernels: str = ".*"
) -> list[Profile]:
    """Profiles the launches whose kernel matches `kernels`. `counters` maps our short names to metrics."""
    metrics = [*counters.values(), *(PER_INSTRUCTION if per_instruction else ())]
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.ncu-rep"
        run(
            "ncu",
            *("--clock-control", "none", "--cache-control", "none", "--kernel-name", f"regex:^({kernels})$"),
            *("--section", "LaunchStats", "--metrics", ",".join(metrics), "--export", report, program),
        )
        profiles = read_report(report, counters)
    print(f"profiled {len(profiles)} launches in {time.monotonic() - started:.0f} s", file=sys.stderr)
    return profiles
