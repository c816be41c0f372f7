"""What `smemlint --fix` makes of each faulty sample, and what a GPU showed for the result."""

from __future__ import annotations

import difflib
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict

from .analyzer import Analyzer, Report, check_cost, cost_text, predicted_cost
from .evidence import alarms
from .measure import Measurement, blank_run, run_plans
from .record import Machine, Run
from .samples import FOLDER, Sample, without_comments

PATH = FOLDER / "fixes.json"


class Edit(TypedDict):
    """Replaces the lines from `start` up to `end`, counted from 0."""

    start: int
    end: int
    lines: list[str]


class Measured(TypedDict):
    machine: Machine
    hashes: dict[str, str]
    # Timed again beside the fixed version.
    faulty: Run
    fixed: Run


class Fixed(TypedDict):
    edits: list[Edit]
    measured: Measured | None


Fixes = dict[str, Fixed]


def load() -> Fixes:
    fixes: Fixes = json.loads(PATH.read_text()) if PATH.exists() else {}
    return fixes


def save(fixes: Fixes) -> None:
    PATH.write_text(json.dumps(dict(sorted(fixes.items())), indent=1) + "\n")


def fix(sample: Sample, analyzer: Analyzer) -> tuple[list[Edit], Report]:
    """The edits, and the report on the fixed sample."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(sample.path, folder))
        report = analyzer.analyse(copy, "faulty", fix=True)
        before, after = (without_comments(path.read_text()).splitlines() for path in (sample.path, copy))
    steps = difflib.SequenceMatcher(a=before, b=after, autojunk=False).get_opcodes()
    return [Edit(start=i, end=j, lines=after[k:m]) for tag, i, j, k, m in steps if tag != "equal"], report


def prepare(samples: Sequence[Sample], analyzer: Analyzer, jobs: int) -> None:
    """Records the edits, so that a machine without smemlint can measure them."""
    fixes = load()
    with ThreadPoolExecutor(jobs) as pool:
        for sample, (edits, _) in zip(samples, pool.map(lambda each: fix(each, analyzer), samples)):
            if not edits:
                fixes.pop(sample.name, None)
            elif sample.name not in fixes or fixes[sample.name]["edits"] != edits:
                fixes[sample.name] = Fixed(edits=edits, measured=None)
                print(f"{sample.name}: new edits; run 'tools/validate --only-fixes {sample.name}' on a GPU")
    save(fixes)


def write_fixed(sample: Sample, edits: list[Edit], folder: Path) -> Path:
    lines = sample.path.read_text().splitlines()
    for edit in reversed(edits):
        lines[edit["start"] : edit["end"]] = edit["lines"]
    path = folder / f"{sample.name}_fixed.cu"
    path.write_text("\n".join(lines) + "\n")
    return path


def measure(samples: Sequence[Sample], machine: Machine, folder: Path, jobs: int) -> bool:
    fixes = load()
    plans = {}
    for sample in samples:
        if sample.name in fixes:
            plan, faulty, fixed = Measurement(sample, machine, folder), blank_run(), blank_run()
            plan.plan_run(write_fixed(sample, fixes[sample.name]["edits"], folder), "faulty", fixed)
            if sample.cost:
                plan.plan_run(sample.path, "faulty", faulty)
            plans[sample.name] = (plan, Measured(machine=machine, hashes=sample.hashes(), faulty=faulty, fixed=fixed))
    run_plans([plan for plan, _ in plans.values()], jobs)
    problems = []
    for sample in samples:
        if sample.name in plans and plans[sample.name][0].error is None:
            fixes[sample.name]["measured"] = plans[sample.name][1]
            problems += [f"{sample.name}: {text}" for text in contradictions(sample, plans[sample.name][1]["fixed"])]
    save(fixes)
    print(*problems, f"measured the fixes of {len(plans)} samples into {PATH}", sep="\n")
    return not problems and all(plan.error is None for plan, _ in plans.values())


def contradictions(sample: Sample, run: Run) -> Iterator[str]:
    if run["output"] != "ok":
        yield f"fixed: it failed on the GPU: {run['output']}"
    for name in alarms(sample, run):
        if name not in sample.false_alarms_after_fix:
            yield f"fixed: {name} flags it: {run['sanitizer'][name]['first']}"


def check(sample: Sample, fixed: Fixed | None, analyzer: Analyzer) -> Iterator[str]:
    edits, report = fix(sample, analyzer)
    if edits != (fixed["edits"] if fixed else []):
        yield f"--fix makes other edits than the recorded ones; run 'tools/validate fix {sample.name}'"
    elif fixed and (not fixed["measured"] or fixed["measured"]["hashes"] != sample.hashes()):
        yield f"its fix was not measured; run 'tools/validate --only-fixes {sample.name}' on a GPU"
    elif fixed and fixed["measured"]:
        yield from contradictions(sample, fixed["measured"]["fixed"])
        yield from (f"fixed: {text}" for text in check_cost(sample, report, fixed["measured"]["fixed"]["profile"]))


def table(samples: Sequence[Sample], analyzer: Analyzer | None) -> Iterator[str]:
    fixes = load()
    yield "| Sample | Predicted after `--fix` | Measured | Output | Speed-up |"
    yield "| --- | --- | --- | --- | --- |"
    others = []
    for sample in samples:
        measured = fixes[sample.name]["measured"] if sample.name in fixes else None
        if measured is None:
            continue
        faulty, fixed = measured["faulty"], measured["fixed"]
        if fixed["profile"] and faulty["microseconds"] and fixed["microseconds"]:
            predicted = cost_text(predicted_cost(sample, fix(sample, analyzer)[1])) if analyzer else "not run"
            wavefronts = fixed["profile"]["wavefronts"] / fixed["profile"]["blocks"]
            speed_up = faulty["microseconds"] / fixed["microseconds"]
            yield f"| `{sample.name}` | {predicted} | {wavefronts:g} | {fixed['output']} | {speed_up:.2f}x |"
        else:
            others.append(not any(contradictions(sample, fixed)))
    yield ""
    yield f"Of {len(others)} samples with a fix for ordering, {sum(others)} then run right and pass the sanitizer."
    yield "The manifest names the sanitizer's verdicts that do not count, with the reason."
    for gpu in sorted({each["measured"]["machine"]["gpu"] for each in fixes.values() if each["measured"]}):
        yield f"Measured on {gpu}."
