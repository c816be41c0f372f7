"""The file format of measurements: JSON with one row on a line, so that a new measurement diffs well."""

import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def write_record(path: Path, header: Row, key: str, rows: list[Row]) -> None:
    fields = "".join(f"{json.dumps(name)}: {json.dumps(value)},\n" for name, value in header.items())
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'{{{fields}"{key}": [\n{lines}\n]}}\n')
