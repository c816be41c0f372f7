"""The Markdown table of predictions beside measurements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .analyzer import Analyzer, cost_text, predicted_cost, serious
from .evidence import CONFLICT_RULE, evidence, flagged_lines, measured_cost, staleness
from .process import ValidationError
from .record import Entry, Record
from .samples import VERSIONS, Sample

HEADINGS = ("Rule", "Sample", "Predicted", "Measured", "Evidence", "Speed-up of mended")


def predicted(sample: Sample, analyzer: Analyzer | None) -> str:
    if analyzer is None:
        return "not run"
    reports = [analyzer.analyse_sample(sample, version) for version in VERSIONS]
    if sample.toolkit and reports[0]["toolkit"] is None:
        return "not run"
    if sample.cost:
        return " → ".join(cost_text(predicted_cost(sample, report)) for report in reports)
    severities = [{f["severity"] for f in serious(report) if f["rule"] != CONFLICT_RULE} for report in reports]
    return " → ".join(min(found, default="clean") for found in severities)


def measured(sample: Sample, entry: Entry) -> str:
    cells = []
    for version in VERSIONS:
        profile = entry[version]["profile"]
        cells.append(f"{measured_cost(sample, profile):g}" if profile else entry[version]["output"])
    return " → ".join(cells)


def speed_up(entry: Entry) -> str:
    faulty, mended = entry["faulty"]["microseconds"], entry["mended"]["microseconds"]
    return f"{faulty / mended:.2f}x" if faulty and mended else ""


def row(sample: Sample, entry: Entry, analyzer: Analyzer | None) -> Sequence[str]:
    return (
        ", ".join(f"`{rule}`" for rule in sample.expected()),
        f"`{sample.name}`: {sample.shows}",
        predicted(sample, analyzer),
        measured(sample, entry),
        ", ".join(evidence(sample, entry)) or f"none: {sample.unconfirmed or 'unexplained'}",
        speed_up(entry),
    )


def table(samples: Sequence[Sample], record: Record, analyzer: Analyzer | None) -> Iterator[str]:
    if stale := [s.name for s in samples if s.name not in record or any(staleness(s, record[s.name]))]:
        raise ValidationError(f"no current measurement of: {', '.join(stale)}")
    ordered = sorted(samples, key=lambda sample: list(sample.expected()))
    for cells in (HEADINGS, ["---"] * len(HEADINGS), *(row(s, record[s.name], analyzer) for s in ordered)):
        yield f"| {' | '.join(cells)} |"
    entries = [record[sample.name] for sample in samples]
    yield ""
    yield "Cells read faulty → mended. Bare numbers are shared-memory wavefronts for each block, and for"
    yield "`gmem-uncoalesced` the sectors beyond the ideal."
    flagged = sum(len(flagged_lines(sample, record[sample.name])) for sample in samples)
    judged = sum(len(record[sample.name]["mutants"]) for sample in samples if "racecheck" not in sample.false_alarms)
    yield f"racecheck flagged {flagged} of the {judged} mutants that it can judge."
    machine = "{gpu}, driver {driver}, nvcc {nvcc}, Nsight Compute {ncu}, compute-sanitizer {compute_sanitizer}"
    for text in sorted({machine.format_map(entry["machine"]) for entry in entries}):
        yield f"Measured on {text}."
