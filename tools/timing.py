"""Runs commands for the benchmarks, and says what each one cost."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build/bin/smemlint"
# Status 1 only says that there were findings.
ANALYSED = (0, 1)


class CommandError(Exception):
    """A command failed, so its time would mean nothing."""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    # Of the largest process.
    peak_bytes: int
    output: str


def cost_of(command: Sequence[str], accepted: Container[int] = (0,)) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(command, stdout=log, stderr=log)
        except OSError as error:
            raise CommandError(f"cannot run {command[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode not in accepted:
        raise CommandError(f"status {process.returncode} from {shlex.join(command)}\n{output.rstrip()}")
    return Cost(seconds, usage.ru_maxrss * 1024, output)
