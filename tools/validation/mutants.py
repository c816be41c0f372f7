"""Copies of a mended sample, each without one of its barriers, waits or fences."""

import re
from dataclasses import dataclass
from pathlib import Path

from .samples import Sample

CALLS = (
    r"__syncthreads",
    r"__syncwarp",
    r"__threadfence\w*",
    r"\w+\.(sync|arrive_and_wait|producer_acquire)",
    r"[\w.:]+wait(<\w+>)?",
    r"ptx::bar_sync<.+>",
    r"ptx::fence_proxy_async",
    r"spin_until",
)
# A line that ends in a '// keep: REASON' comment is left alone, because its mutant could hang the GPU.
STATEMENT = re.compile(rf"\s*((?:{'|'.join(CALLS)})\(.*\));\s*(//(?! keep:).*)?")


@dataclass(frozen=True)
class Mutant:
    sample: Sample
    line: int
    removed: str

    def write(self, folder: Path) -> Path:
        lines = self.sample.path.read_text().splitlines(keepends=True)
        lines[self.line - 1] = ";\n"
        path = folder / f"{self.sample.name}_without_{self.line}.cu"
        path.write_text("".join(lines))
        return path


def mutants_of(sample: Sample) -> list[Mutant]:
    matches = ((number, STATEMENT.fullmatch(line)) for number, line in sample.lines("mended"))
    return [Mutant(sample, number, match[1]) for number, match in matches if match]
