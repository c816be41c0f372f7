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
from .mutants import Mutant, mutants_of
from .process import ValidationError, run
from .profiler import profile
from .record import Entry, Machine, MutantRun, Record, Run
from .samples import VERSIONS, Sample, Version, flags_of
from .toolkit import build

Step = Callable[[], None]


def blank_run() -> Run:
    return Run(output="", microseconds=None, profile=None, sanitizer={})


@dataclass
class Measurement:
    """The steps that fill one sample's entry, grouped by whether they can share the machine."""

    sample: Sample
    machine: Machine
    folder: Path

    def __post_init__(self) -> None:
        self.entry = Entry(
            machine=self.machine, hashes=self.sample.hashes(), faulty=blank_run(), mended=blank_run(), mutants=[]
        )
        self.error: str | None = None
        self.builds: list[Step] = []
        self.alone: list[Step] = []
        self.together: list[Step] = []
        for version in VERSIONS:
            self.plan_version(version)
        for mutant in mutants_of(self.sample):
            program = self.plan_build(mutant.write(self.folder), "mended", small=True)
            self.together.append(partial(self.check_mutant, mutant, program))

    def plan_build(self, source: Path, version: Version, small: bool) -> Path:
        program = self.folder / f"{source.stem}.{version}{'.small' if small else ''}"
        flags = flags_of(version) + (["-DSMALL"] if small else [])
        self.builds.append(partial(build, source, flags, self.machine, program))
        return program

    def plan_version(self, version: Version) -> None:
        program = self.plan_build(self.sample.path, version, small=False)
        if self.sample.cost:
            self.alone += [partial(self.count, version, program), partial(self.execute, version, program)]
        else:
            self.together.append(partial(self.execute, version, program))
        if self.sample.shrinks:
            program = self.plan_build(self.sample.path, version, small=True)
        self.together += [partial(self.sanitize, version, name, program) for name in sanitizer.TOOLS]

    def execute(self, version: Version, program: Path) -> None:
        finished = run([program], seconds=30)
        verdict = re.search(r"^(ok|wrong output: .*|CUDA error: .*)$", finished.stdout, re.MULTILINE)
        if verdict is None or (verdict[1] == "ok") != (finished.status == 0):
            raise ValidationError(f"{program.name} ended with status {finished.status}:\n{finished.text}")
        self.entry[version]["output"] = verdict[1]
        if timing := re.search(r"time: ([\d.]+) us", finished.stdout):
            self.entry[version]["microseconds"] = float(timing[1])

    def count(self, version: Version, program: Path) -> None:
        self.entry[version]["profile"] = profile(program)

    def sanitize(self, version: Version, name: str, program: Path) -> None:
        self.entry[version]["sanitizer"][name] = sanitizer.sanitize(name, program)

    def check_mutant(self, mutant: Mutant, program: Path) -> None:
        verdict = sanitizer.sanitize("racecheck", program)
        self.entry["mutants"].append(MutantRun(line=mutant.line, removed=mutant.removed, racecheck=verdict))

    def attempt(self, step: Step) -> None:
        """A failure ends this sample only, so that the others' measurements are not lost."""
        if self.error is not None:
            return
        try:
            step()
        except ValidationError as error:
            self.error = str(error)
            print(f"{self.sample.name}: {error}", file=sys.stderr)

    def finished_entry(self) -> Entry:
        """The entry, in an order that does not depend on which step ended first."""
        self.entry["mutants"].sort(key=lambda mutant: mutant["line"])
        for version in VERSIONS:
            self.entry[version]["sanitizer"] = dict(sorted(self.entry[version]["sanitizer"].items()))
        return self.entry


def run_phase(title: str, steps: Sequence[tuple[Measurement, Step]], jobs: int) -> None:
    start = time.monotonic()
    print(f"{title}: {len(steps)} steps", file=sys.stderr)
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(lambda pair: pair[0].attempt(pair[1]), steps))
    print(f"{title}: done in {time.monotonic() - start:.0f} s", file=sys.stderr)


def measure(samples: Sequence[Sample], machine: Machine, folder: Path, jobs: int) -> Record:
    """Entries for the samples that could be measured. Why the others could not goes to standard error."""
    plans = [Measurement(sample, machine, folder) for sample in samples]
    run_phase("building", [(plan, step) for plan in plans for step in plan.builds], jobs)
    run_phase("profiling and timing", [(plan, step) for plan in plans for step in plan.alone], 1)
    run_phase("checking", [(plan, step) for plan in plans for step in plan.together], jobs)
    return {plan.sample.name: plan.finished_entry() for plan in plans if plan.error is None}
