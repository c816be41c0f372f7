"""Profiles any program with Nsight Compute, and reads each line's counts from the report."""

from __future__ import annotations

import importlib
import os
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from .process import ValidationError, run
from .profiler import CONTROLS, IDEAL, IDEAL_SECTORS, WAVEFRONTS, check_permission
from .programs import Launch, Line
from .toolkit import tool

SECTORS = "memory_l2_theoretical_sectors_global"
PER_INSTRUCTION = (WAVEFRONTS, IDEAL, SECTORS, IDEAL_SECTORS)
NANOSECONDS = "gpu__time_duration.sum"


def report_module() -> Any:
    """Nsight Compute's own reader. The `ncu` on PATH is a script beside the installation, or in a toolkit around it."""
    folders = [Path(os.environ.get("CUDA_HOME", "/usr/local/cuda")), Path("/opt/nvidia/nsight-compute")]
    if ncu := shutil.which("ncu"):
        folders.insert(0, Path(ncu).resolve().parents[1])
    sys.path += [str(path) for folder in folders for path in sorted(folder.glob("*/extras/python"), reverse=True)]
    try:
        return importlib.import_module("ncu_report")
    except ImportError as error:
        raise ValidationError(f"put Nsight Compute's extras/python on PYTHONPATH ({error})") from error


def launch_of(action: Any) -> Launch:
    name = action.name(action.NameBase_MANGLED)

    def metric(key: str) -> Any:
        if (found := action.metric_by_name(key)) is None:
            raise ValidationError(f"the report has no {key} for {name}; profile with --set full")
        return found

    counts: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for key in PER_INSTRUCTION:
        values = metric(key)
        for index in range(values.num_instances()):
            if value := values.as_uint64(index):
                place = action.source_info(values.correlation_ids().as_uint64(index))
                counts[(Path(place.file_name()).name, place.line()) if place else ("", 0)][key] += value
    version = (metric(f"device__attribute_compute_capability_{part}").value() for part in ("major", "minor"))
    return Launch(
        mangled=name,
        gpu=metric("device__attribute_display_name").value(),
        architecture="sm_{}{}".format(*version),
        block=[int(metric(f"launch__block_dim_{axis}").value()) for axis in "xyz"],
        blocks=int(metric("launch__grid_size").value()),
        microseconds=round(metric(NANOSECONDS).value() / 1000, 2),
        lines=[
            Line(
                file=file,
                line=line,
                wavefronts=own[WAVEFRONTS],
                ideal_wavefronts=own[IDEAL],
                sectors=own[SECTORS],
                ideal_sectors=own[IDEAL_SECTORS],
            )
            for (file, line), own in sorted(counts.items())
        ],
    )


def read(report: Path) -> list[Launch]:
    """The first launch of each kernel."""
    module = report_module()
    try:
        context = module.load_report(str(report))
    except (OSError, RuntimeError) as error:
        raise ValidationError(f"Nsight Compute cannot read {report}: {error}") from error
    launches: dict[str, Launch] = {}
    for launch in (launch_of(action) for span in context or () for action in span):
        launches.setdefault(launch["mangled"], launch)
    if not launches:
        raise ValidationError(f"{report} is no report of Nsight Compute with a launch in it")
    return list(launches.values())


def profile(command: str, folder: Path, seconds: int) -> list[Launch]:
    # A missing reader should not cost a run.
    report_module()
    first_launches = ["--kernel-name-base", "mangled", "--kernel-id", "::regex:.:1", "--target-processes", "all"]
    metrics = ["--section", "LaunchStats", "--metrics", ",".join([*PER_INSTRUCTION, NANOSECONDS])]
    with tempfile.TemporaryDirectory() as temporary:
        report = Path(temporary, "profile.ncu-rep")
        ncu: list[str | Path] = [tool("ncu"), *CONTROLS, *first_launches, *metrics, "-o", report]
        finished = run(["env", "-C", folder, *ncu, "/bin/sh", "-c", command], seconds)
        check_permission(finished.text)
        if finished.status != 0 or not report.exists():
            why = f"fails with exit status {finished.status}" if finished.status else "launches no kernel"
            raise ValidationError(f"under ncu, {command} {why}:\n{finished.text[-2000:]}")
        return read(report)
