"""Runs other programs, always with a time limit."""

import os
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class ValidationError(Exception):
    """A failure whose message is enough for the user."""


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def text(self) -> str:
        return (self.stdout + self.stderr).strip()


def run(command: Sequence[str | Path], seconds: int = 120) -> Finished:
    words = [str(word) for word in command]
    try:
        # A group of its own lets a time-out also end the program that a profiler or sanitizer started.
        child = subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, errors="replace", start_new_session=True
        )
    except OSError as error:
        raise ValidationError(f"cannot run {words[0]}: {error.strerror}") from error
    with child:
        try:
            stdout, stderr = child.communicate(timeout=seconds)
        except subprocess.TimeoutExpired as error:
            raise ValidationError(f"no end after {seconds} s: {' '.join(words)}") from error
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
    return Finished(child.returncode, stdout, stderr)


def output_of(command: Sequence[str | Path]) -> str:
    finished = run(command)
    if finished.status != 0:
        raise ValidationError(f"{' '.join(map(str, command))} failed:\n{finished.text}")
    return finished.stdout
