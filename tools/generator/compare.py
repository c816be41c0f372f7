"""Compares the analyzer's predictions with a record. Needs no GPU."""

import json
import tempfile
from pathlib import Path

from .corpus import source_hash, write_corpus
from .record import Row
from .toolkit import ARCH, ToolError, run


def predict(program: Path, source: Path) -> dict[str, Row]:
    # Findings and failed kernels set the status, but still leave a report.
    report = run(program, "--format", "json", "--fixes=none", "--arch", ARCH, source, statuses=(0, 1, 2))
    try:
        return {kernel["name"]: kernel for kernel in json.loads(report)["kernels"]}
    except (ValueError, KeyError) as error:
        raise ToolError(f"{program} wrote no report for {source.name}") from error


def compare(record_path: Path, program: Path, need_exact: float, need_verdict: float) -> bool:
    """Prints each miss and the two shares. A kernel that was not fully analysed misses both."""
    try:
        record = json.loads(record_path.read_text())
        seed, count, recorded_hash, rows = (record[key] for key in ("seed", "count", "source_sha256", "kernels"))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ToolError(f"{record_path} is no record of generated kernels: {error}") from error
    predictions: dict[str, Row] = {}
    with tempfile.TemporaryDirectory() as folder:
        sources = write_corpus(seed, count, Path(folder))
        if source_hash(sources) != recorded_hash:
            raise ToolError(f"the generator has changed since {record_path} was measured: measure again")
        for source in sources:
            predictions |= predict(program.absolute(), source)

    exact = right = 0
    for row in rows:
        kernel = predictions.get(row["name"], {"status": "missing"})
        if kernel["status"] != "analysed":
            print(f"{row['name']}: {kernel['status']}")
            continue
        wavefronts, ideal = kernel["wavefronts"], kernel["ideal_wavefronts"]
        same_count = wavefronts == row["wavefronts"]
        same_verdict = (wavefronts > ideal) == (row["wavefronts"] > row["ideal"])
        exact += same_count
        right += same_verdict
        if not (same_count and same_verdict):
            figures = f"predicted {wavefronts} (ideal {ideal}), measured {row['wavefronts']} (ideal {row['ideal']})"
            print(f"{row['name']}: {figures}{'' if same_verdict else ', wrong on whether it conflicts'}")
    total = len(rows)
    print(f"exact: {exact} of {total} ({exact / total:.1%})")
    print(f"right on whether they conflict: {right} of {total} ({right / total:.1%})")
    return exact / total >= need_exact and right / total >= need_verdict
