"""Builds the samples and their mutants, and runs them on the GPU."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import sanitizer
from .mutants import mutants_of
from .process import ValidationError, run
from .profiler import profile
from .record import Entry, Machine, MutantRun, Record, Run, Verdict
from .samples import VERSIONS, Sample, Version, flags_of
from .toolkit import build

Step = Callable[[], None]


def blank_run() -> Run:
    return Run(output="", microseconds=None, profile=None, sanitizer={})


def execute(into: Run, program: Path) -> None:
    finished = run([program], seconds=30)
    verdict = re.search(r"^(ok|wrong output: .*|CUDA error: .*)$", finished.stdout, re.MULTILINE)
    if verdict is None or (verdict[1] == "ok") != (finished.status == 0):
        raise ValidationError(f"{program.name} ended with status {finished.status}:\n{finished.text}")
    into["output"] = verdict[1]
    if timing := re.search(r"time: ([\d.]+) us", finished.stdout):
        into["microseconds"] = float(timing[1])


def count(into: Run, program: Path) -> None:
    into["profile"] = profile(program)


def sanitize(into: Run, name: str, program: Path) -> None:
    into["sanitizer"][name] = sanitizer.sanitize(name, program)


def check_mutant(into: MutantRun, program: Path) -> None:
    into["racecheck"] = sanitizer.sanitize("racecheck", program)


@dataclass
class Measurement:
    """The steps that measure one sample, grouped by whether they can share the machine."""

    sample: Sample
    machine: Machine
    folder: Path

    def __post_init__(self) -> None:
        self.error: str | None = None
        self.builds: list[Step] = []
        self.alone: list[Step] = []
        self.together: list[Step] = []

    def plan_entry(self) -> Entry:
        entry = Entry(
            machine=self.machine, hashes=self.sample.hashes(), faulty=blank_run(), mended=blank_run(), mutants=[]
        )
        for version in VERSIONS:
            self.plan_run(self.sample.path, version, entry[version])
        for mutant in mutants_of(self.sample):
            program = self.plan_build(mutant.write(self.folder), "mended", small=True)
            into = MutantRun(line=mutant.line, removed=mutant.removed, racecheck=Verdict(reports=0, first=None))
            entry["mutants"].append(into)
            self.together.append(partial(check_mutant, into, program))
        return entry

    def plan_build(self, source: Path, version: Version, small: bool) -> Path:
        program = self.folder / f"{source.stem}.{version}{'.small' if small else ''}"
        flags = flags_of(version) + (["-DSMALL"] if small else [])
        self.builds.append(partial(build, source, flags, self.machine, program))
        return program

    def plan_run(self, source: Path, version: Version, into: Run) -> None:
        program = self.plan_build(source, version, small=False)
        if self.sample.cost:
            self.alone += [partial(count, into, program), partial(execute, into, program)]
        else:
            self.together.append(partial(execute, into, program))
        if self.sample.shrinks:
            program = self.plan_build(source, version, small=True)
        # The keys are set now, so that their order does not depend on which step ends first.
        into["sanitizer"] = {name: Verdict(reports=0, first=None) for name in sorted(sanitizer.TOOLS)}
        self.together += [partial(sanitize, into, name, program) for name in sanitizer.TOOLS]

    def attempt(self, step: Step) -> None:
        """A failure ends this sample only, so that the others' measurements are not lost."""
        if self.error is not None:
            return
        try:
            step()
        except ValidationError as error:
            self.error = str(error)
            print(f"{self.sample.name}: {error}", file=sys.stderr)


def run_phase(title: str, steps: Sequence[tuple[Measurement, Step]], jobs: int) -> None:
    start = time.monotonic()
    print(f"{title}: {len(steps)} steps", file=sys.stderr)
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda pair: pair[0].attempt(pair[1]), steps))
    print(f"{title}: done in {time.monotonic() - start:.0f} s", file=sys.stderr)


def run_plans(plans: Sequence[Measurement], jobs: int) -> None:
    run_phase("building", [(plan, step) for plan in plans for step in plan.builds], jobs)
    run_phase("profiling and timing", [(plan, step) for plan in plans for step in plan.alone], 1)
    run_phase("checking", [(plan, step) for plan in plans for step in plan.together], jobs)


def measure(samples: Sequence[Sample], machine: Machine, folder: Path, jobs: int) -> Record:
    """Entries for the samples that could be measured. Why the others could not goes to standard error."""
    plans = [Measurement(sample, machine, folder) for sample in samples]
    entries = [plan.plan_entry() for plan in plans]
    run_plans(plans, jobs)
    return {plan.sample.name: entry for plan, entry in zip(plans, entries) if plan.error is None}
