"""Runs smemlint on a sample and reads its JSON report."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from .process import ValidationError, run
from .samples import FOLDER, Version, flags_of


class Place(TypedDict):
    file: str
    line: int


class Finding(Place):
    rule: str
    severity: str
    message: str
    related: list[Place]


class Kernel(TypedDict):
    name: str
    status: str
    cost: str
    wavefronts: int
    # Only read where the cost is a range.
    worst_wavefronts: int


class Report(TypedDict):
    toolkit: str | None
    kernels: list[Kernel]
    findings: list[Finding]


@dataclass(frozen=True)
class Analyzer:
    program: Path
    options: Sequence[str]

    def analyse(self, source: Path, version: Version, *, prove: bool = False) -> Report:
        # A mutant lies outside the folder that holds its headers.
        includes = [] if source.parent == FOLDER else [f"-I{FOLDER}"]
        options = ["--format", "json", "--arch", "sm_90a", *self.options, *(["--prove", "--notes"] if prove else [])]
        finished = run([self.program, *options, source, "--", *flags_of(version), *includes])
        try:
            report: Report = json.loads(finished.stdout)
        except json.JSONDecodeError as error:
            raise ValidationError(
                f"no report on {source.name} ({version}), exit status {finished.status}:\n{finished.text}"
            ) from error
        return report


def serious(report: Report) -> list[Finding]:
    """The errors and warnings, and the notes of the rule that has nothing else."""
    return [f for f in report["findings"] if f["severity"] != "note" or f["rule"] == "smem-redundant-barrier"]


def lines_in(source: Path, finding: Finding) -> set[int]:
    """The finding's line and those of its other access and call sites, as far as they lie in the source."""
    return {place["line"] for place in [finding, *finding["related"]] if Path(place["file"]).name == source.name}


def predicted_cost(report: Report) -> tuple[int, int] | None:
    """The best and worst wavefronts of a block, for a sample with one kernel and one launch."""
    if len(report["kernels"]) != 1 or report["kernels"][0]["status"] != "analysed":
        return None
    kernel = report["kernels"][0]
    return kernel["wavefronts"], kernel["worst_wavefronts"] if kernel["cost"] == "range" else kernel["wavefronts"]


def cost_text(cost: tuple[int, int] | None) -> str:
    if cost is None:
        return "nothing"
    best, worst = cost
    return str(best) if best == worst else f"{best} to {worst}"
