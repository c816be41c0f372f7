"""Holds the analyzer to the record. Needs no GPU."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import fixes
from .analyzer import Analyzer, Report, check_cost, lines_in, serious
from .evidence import CONFLICT_RULE, RACE_RULES, contradictions, flagged_lines, staleness
from .mutants import mutants_of
from .process import ValidationError
from .record import Entry, Record
from .samples import Sample


@dataclass(frozen=True)
class Outcome:
    problems: list[str]
    skipped: bool = False
    mutants: int = 0


def check_faulty(sample: Sample, report: Report) -> Iterator[str]:
    for rule, marked in sample.expected().items():
        if not any(f["rule"] == rule and lines_in(sample.path, f) & marked for f in serious(report)):
            found = ", ".join(f"{f['rule']} at {Path(f['file']).name}:{f['line']}" for f in serious(report))
            yield f"faulty: expected {rule} on one of lines {sorted(marked)}, found {found or 'nothing'}"


def check_mended(sample: Sample, report: Report) -> Iterator[str]:
    if not report["kernels"]:
        yield "mended: no kernel was found"
    for kernel in report["kernels"]:
        if kernel["status"] != "analysed":
            yield f"mended: {kernel['name']} is {kernel['status']}"
    for f in serious(report):
        if f["rule"] != CONFLICT_RULE or CONFLICT_RULE in sample.expected():
            yield f"mended: {Path(f['file']).name}:{f['line']}: {f['message']} [{f['rule']}]"


def check_mutants(sample: Sample, lines: set[int], analyzer: Analyzer) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        for mutant in mutants_of(sample):
            if mutant.line not in lines:
                continue
            report = analyzer.analyse(mutant.write(Path(folder)), "mended")
            if not any(finding["rule"] in RACE_RULES for finding in serious(report)):
                yield f"mended without {mutant.removed} on line {mutant.line}: racecheck finds a race, smemlint none"


def compare_sample(sample: Sample, entry: Entry | None, analyzer: Analyzer) -> Outcome:
    if entry is None:
        return Outcome([f"it was never measured; run 'tools/validate {sample.name}' on a GPU"])
    if problems := list(staleness(sample, entry)) or list(contradictions(sample, entry)):
        return Outcome(problems)
    flagged = flagged_lines(sample, entry)
    try:
        faulty = analyzer.analyse_sample(sample, "faulty")
        if sample.toolkit and faulty["toolkit"] is None:
            return Outcome([], skipped=True)
        mended = analyzer.analyse_sample(sample, "mended")
        problems += check_faulty(sample, faulty)
        problems += check_mended(sample, mended)
        problems += (f"faulty: {text}" for text in check_cost(sample, faulty, entry["faulty"]["profile"]))
        problems += (f"mended: {text}" for text in check_cost(sample, mended, entry["mended"]["profile"]))
        problems += fixes.check(sample, fixes.load().get(sample.name), analyzer)
        problems += check_mutants(sample, flagged, analyzer)
    except ValidationError as error:
        return Outcome([*problems, str(error)])
    return Outcome(problems, mutants=len(flagged))


def compare(samples: Sequence[Sample], record: Record, analyzer: Analyzer, jobs: int) -> bool:
    with ThreadPoolExecutor(jobs) as pool:
        outcomes = list(pool.map(lambda sample: compare_sample(sample, record.get(sample.name), analyzer), samples))
    for sample, outcome in zip(samples, outcomes):
        if outcome.skipped:
            print(f"{sample.name}: skipped, as it needs a CUDA toolkit")
        for problem in outcome.problems:
            print(f"{sample.name}: {problem}")
    failed = sum(bool(outcome.problems) for outcome in outcomes)
    skipped = sum(outcome.skipped for outcome in outcomes)
    mutants = sum(outcome.mutants for outcome in outcomes)
    print(f"samples: {len(samples) - failed - skipped} passed, {failed} failed, {skipped} skipped; mutants: {mutants}")
    return failed == 0
