"""The samples, as cuda_samples/manifest.json and their sources describe them."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from .process import ValidationError

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "cuda_samples"

Version = Literal["faulty", "mended"]
VERSIONS: tuple[Version, Version] = ("faulty", "mended")


def flags_of(version: Version) -> list[str]:
    return ["-std=c++17", "-DMENDED"] if version == "mended" else ["-std=c++17"]


def without_comments(text: str) -> str:
    return re.sub(r"[ \t]*//.*", "", text)


@dataclass(frozen=True)
class Sample:
    """The fields after the name are the keys of a manifest entry."""

    name: str
    shows: str
    # Includes headers that only a CUDA toolkit has.
    toolkit: bool = False
    # Runs only on compute capability 9.0.
    hopper: bool = False
    # Profiled and timed. The prediction must equal the measurement, or be a range that holds it. "sectors" is exact
    # too, and counts the sectors of global memory beyond the ideal in place of wavefronts.
    cost: Literal["exact", "range", "sectors"] | None = None
    # Its finding is a note that only a proof gives.
    prove: bool = False
    # Why a GPU shows nothing wrong with the faulty version.
    unconfirmed: str | None = None
    # The sanitizer's tools that flag the mended version, each with the reason. Their verdicts here count for nothing.
    false_alarms: dict[str, str] = field(default_factory=dict)
    # The same for what `smemlint --fix` makes of the faulty version.
    false_alarms_after_fix: dict[str, str] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.cu"

    @property
    def shrinks(self) -> bool:
        """Whether -DSMALL gives a grid that is small enough for the sanitizer."""
        return "sample::kSmall" in self.path.read_text()

    def lines(self, version: Version) -> Iterator[tuple[int, str]]:
        """The numbered lines that the version compiles. Samples have no conditionals but those on MENDED."""
        active = True
        for number, line in enumerate(self.path.read_text().splitlines(), 1):
            if line in ("#ifdef MENDED", "#ifndef MENDED"):
                active = (line == "#ifdef MENDED") == (version == "mended")
            elif line == "#else":
                active = not active
            elif line == "#endif":
                active = True
            elif line.startswith(("#if", "#elif")):
                raise ValidationError(f"{self.path}:{number}: only #ifdef MENDED and #ifndef MENDED are understood")
            elif active:
                yield number, line

    def expected(self) -> dict[str, set[int]]:
        """For each rule that the faulty version breaks, the lines where its finding belongs."""
        marked: dict[str, set[int]] = {}
        for number, line in self.lines("faulty"):
            if match := re.search(r"// expect: ([sg]mem-[a-z-]+)", line):
                marked.setdefault(match[1], set()).add(number)
        if not marked:
            raise ValidationError(f"{self.path} has no line marked '// expect: smem-...'")
        return marked

    def hashes(self) -> dict[str, str]:
        """SHA-256 of the source and its headers. A comment's text is left out: rewording one should need no GPU."""
        hashes = {}
        pending = [self.path.name]
        while pending:
            name = pending.pop()
            code = without_comments((FOLDER / name).read_text())
            hashes[name] = hashlib.sha256(code.encode()).hexdigest()
            pending += [header for header in re.findall(r'#include "(.+)"', code) if header not in hashes]
        return dict(sorted(hashes.items()))


def load(names: Sequence[str] = ()) -> list[Sample]:
    """The named samples, or all of them."""
    manifest = json.loads((FOLDER / "manifest.json").read_text())
    if unmatched := {path.stem for path in FOLDER.glob("*.cu")} ^ manifest.keys():
        raise ValidationError(f"manifest.json and the sources disagree on: {', '.join(sorted(unmatched))}")
    if unknown := set(names) - manifest.keys():
        raise ValidationError(f"no such sample: {', '.join(sorted(unknown))}")
    return [Sample(name, **entry) for name, entry in manifest.items() if not names or name in names]
