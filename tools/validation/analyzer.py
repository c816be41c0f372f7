"""Runs smemlint on a sample and reads its JSON report."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from .evidence import SECTOR_RULE, measured_cost
from .process import ValidationError, run
from .record import Profile
from .samples import FOLDER, Sample, Version, flags_of


class Place(TypedDict):
    file: str
    line: int


class Finding(Place):
    rule: str
    severity: str
    message: str
    related: list[Place]
    kernel: str
    also_in: list[str]
    # Only for gmem-uncoalesced.
    sectors: int
    ideal_sectors: int


class Access(Place):
    wavefronts: int
    ideal_wavefronts: int
    typical_wavefronts: int


class Kernel(TypedDict):
    name: str
    mangled: str
    block: list[int]
    accesses: list[Access]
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

    def analyse_sample(self, sample: Sample, version: Version) -> Report:
        return self.analyse(sample.path, version, prove=sample.prove, sectors=sample.cost == "sectors")

    def analyse(
        self, source: Path, version: Version, *, prove: bool = False, fix: bool = False, sectors: bool = False
    ) -> Report:
        # A mutant lies outside the folder that holds its headers.
        includes = [] if source.parent == FOLDER else [f"-I{FOLDER}"]
        options = ["--format", "json", "--arch", "sm_90a", *self.options, *(["--prove", "--notes"] if prove else [])]
        options += ["--fix" if fix else "--fixes=none", *(["--checks", SECTOR_RULE] if sectors else [])]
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


def predicted_cost(sample: Sample, report: Report) -> tuple[int, int] | None:
    """The best and worst cost of a block, for a sample with one kernel and one launch."""
    if len(report["kernels"]) != 1 or report["kernels"][0]["status"] != "analysed":
        return None
    if sample.cost == "sectors":
        waste = sum(f["sectors"] - f["ideal_sectors"] for f in report["findings"] if f["rule"] == SECTOR_RULE)
        return waste, waste
    kernel = report["kernels"][0]
    return kernel["wavefronts"], kernel["worst_wavefronts"] if kernel["cost"] == "range" else kernel["wavefronts"]


def cost_text(cost: tuple[int, int] | None) -> str:
    if cost is None:
        return "nothing"
    best, worst = cost
    return str(best) if best == worst else f"{best} to {worst}"


def check_cost(sample: Sample, report: Report, profile: Profile | None) -> Iterator[str]:
    if sample.cost is None or profile is None:
        return
    measured = measured_cost(sample, profile)
    cost = predicted_cost(sample, report)
    if cost is None or not (cost[0] <= measured <= cost[1] if sample.cost == "range" else cost == (measured, measured)):
        unit = "wasted sectors" if sample.cost == "sectors" else "wavefronts"
        yield f"predicted {cost_text(cost)}, measured {measured:g} {unit} a block"
