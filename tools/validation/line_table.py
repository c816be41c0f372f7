"""Sets what smemlint predicts for a whole program beside its profile, line by line.

smemlint counts one block on its own sample, and the profile a whole launch, so costs are compared as factors: the count
over its ideal.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .analyzer import Access, Analyzer, Finding, Kernel, Report
from .evidence import CONFLICT_RULE, SECTOR_RULE
from .process import ValidationError, run
from .programs import Launch, Line, Program, digest_of

TOLERANCE = 0.1
# The factor from which a kernel counts as one that conflicts.
CONFLICTING = 1.25
# The factor from which gmem-uncoalesced reports an access.
UNCOALESCED = 2
# A configuration would be a hint.
OPTIONS = ("-j1", "--fixes=none", "--format", "json", "--notes", "--config", "none", "--checks", SECTOR_RULE)

Key = tuple[str, int]


@dataclass(frozen=True)
class Score:
    """Of one kernel that used shared memory."""

    name: str
    predicted: float | None
    measured: float
    warned: bool

    @property
    def error(self) -> float:
        return float("inf") if self.predicted is None else abs(self.predicted / self.measured - 1)


@dataclass(frozen=True)
class Compared:
    text: list[str]
    score: Score | None


def key_of(place: Access | Finding | Line) -> Key:
    return Path(place["file"]).name, place["line"]


def factor(count: float, ideal: float) -> float | None:
    return count / ideal if ideal else None


def measured_factor(lines: Sequence[Line]) -> float | None:
    return factor(sum(line["wavefronts"] for line in lines), sum(line["ideal_wavefronts"] for line in lines))


def predicted_factor(accesses: Sequence[Access]) -> float | None:
    return factor(sum(a["typical_wavefronts"] for a in accesses), sum(a["ideal_wavefronts"] for a in accesses))


def cell(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def row(label: str, predicted: float | None, measured: float | None) -> str:
    agrees = predicted and measured and abs(predicted / measured - 1) <= TOLERANCE
    return f"  {label:<44} {cell(predicted):>9} {cell(measured):>9}{'' if agrees else '  differs'}"


def label_of(key: Key) -> str:
    return "{}:{}".format(*key) if key[0] else "built without -lineinfo"


def entry_for(launch: Launch, report: Report) -> Kernel | None:
    """The first with the profiled block, if there is one. The measured cost takes no part in the choice."""
    # Clang marks a static kernel in its name, and nvcc does not.
    entries = [
        k for k in report["kernels"] if launch["mangled"] in (k["mangled"], k["mangled"].replace("_ZL", "_Z", 1))
    ]
    return min(entries, key=lambda entry: entry["block"] != launch["block"], default=None)


def findings_of(entry: Kernel, report: Report, rule: str) -> list[Finding]:
    return [f for f in report["findings"] if f["rule"] == rule and entry["name"] in (f["kernel"], *f["also_in"])]


def wavefront_rows(lines: Sequence[Line], accesses: Sequence[Access]) -> Iterator[str]:
    keys = {key_of(line) for line in lines if line["wavefronts"]} | {key_of(a) for a in accesses if a["wavefronts"]}
    for key in sorted(keys):
        predicted = predicted_factor([access for access in accesses if key_of(access) == key])
        yield row(label_of(key), predicted, measured_factor([line for line in lines if key_of(line) == key]))


def sector_rows(lines: Sequence[Line], findings: Sequence[Finding]) -> Iterator[str]:
    """Only for the lines that either side finds uncoalesced, as the report has no count for the others."""
    measured = {key_of(line): line["sectors"] / line["ideal_sectors"] for line in lines if line["ideal_sectors"]}
    for key in sorted({key for key, value in measured.items() if value >= UNCOALESCED} | set(map(key_of, findings))):
        here = [finding for finding in findings if key_of(finding) == key]
        predicted = factor(sum(f["sectors"] for f in here), sum(f["ideal_sectors"] for f in here))
        yield row(f"{label_of(key)}, global sectors", predicted, measured.get(key))


def compare_launch(folder: str, launch: Launch, report: Report | str) -> Compared:
    entry = None if isinstance(report, str) else entry_for(launch, report)
    name = f"{folder}: {entry['name'] if entry else launch['mangled']}"
    text = [f"{name}, block {'x'.join(map(str, launch['block']))}, {launch['microseconds']:g} us on {launch['gpu']}"]
    predicted, warned = None, False
    if isinstance(report, str) or entry is None:
        text.append(f"  {report if isinstance(report, str) else 'the report has no such kernel'}")
    else:
        if entry["block"] != launch["block"]:
            text.append(f"  predicted for the block {'x'.join(map(str, entry['block']))}")
        if entry["status"] == "analysed":
            predicted = predicted_factor(entry["accesses"])
        else:
            text.append(f"  its analysis is {entry['status']}")
        warned = any(f["severity"] != "note" for f in findings_of(entry, report, CONFLICT_RULE))
        text += wavefront_rows(launch["lines"], entry["accesses"])
        text += sector_rows(launch["lines"], findings_of(entry, report, SECTOR_RULE))
    measured = measured_factor(launch["lines"])
    if measured is None:
        return Compared(text if entry and len(text) > 1 else [], None)
    return Compared([*text, row("whole kernel", predicted, measured)], Score(name, predicted, measured, warned))


def compare_program(program: Program, root: Path, analyzer: Analyzer, seconds: int) -> list[Compared]:
    folder = root / program["folder"]
    if digest_of(folder) != program["digest"]:
        raise ValidationError(f"the sources in {folder} are not the ones that were profiled")
    options = [*OPTIONS, "--arch", program["launches"][0]["architecture"], *analyzer.options]
    report: Report | str
    try:
        finished = run(["env", "-C", folder, analyzer.program, *options, ".", "--", *program["flags"]], seconds)
        report = json.loads(finished.stdout)
    except ValidationError:
        report = f"no report after {seconds} s"
    except json.JSONDecodeError:
        report = f"no report, and exit status {finished.status}: {finished.stderr.strip()[-300:]}"
    return [compare_launch(program["folder"], launch, report) for launch in program["launches"]]


def share_within_tolerance(scores: Sequence[Score]) -> float:
    return sum(score.error <= TOLERANCE for score in scores) / len(scores)


def summary(scores: Sequence[Score]) -> Iterator[str]:
    share = share_within_tolerance(scores)
    yield f"{round(share * len(scores))} of {len(scores)} kernels ({share:.1%}) are within {TOLERANCE:.0%}"
    if unpredicted := sum(score.predicted is None for score in scores):
        yield f"{unpredicted} of the misses have no prediction"
    if worst := max((s for s in scores if s.predicted is not None), key=lambda s: s.error, default=None):
        yield f"worst: {worst.name}, predicted {cell(worst.predicted)}, measured {cell(worst.measured)}"
    conflicting = [score for score in scores if score.measured >= CONFLICTING]
    yield f"warned of: {sum(s.warned for s in conflicting)} of {len(conflicting)} that take {CONFLICTING} times or more"
    free = [score for score in scores if score.measured <= 1]
    yield f"warned of: {sum(s.warned for s in free)} of {len(free)} that have no conflict"
