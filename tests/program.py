"""Runs the smemlint under test.

SMEMLINT names the program. SMEMLINT_TEST_TOOLKIT names the CUDA toolkit for the tests that use one, and with `none`
they behave as on a machine without.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("SMEMLINT", ROOT / "build/bin/smemlint")).absolute()

TEST_TOOLS = ROOT / ".test-tools"

# The path of the sanitizer's runtime, in a build that has one.
SANITIZER = os.environ.get("SMEMLINT_SANITIZER")

BUNDLED = ["--toolkit=none"]
TOOLKIT = [f"--toolkit={name}"] if (name := os.environ.get("SMEMLINT_TEST_TOOLKIT")) else []


def run(*arguments, **keywords) -> subprocess.CompletedProcess:
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=300, **keywords)


def report_of(*arguments, **keywords) -> dict:
    """The JSON report, with the exit status as `exit`."""
    finished = run("--format=json", *arguments, **keywords)
    if finished.returncode not in (0, 1, 2) or not finished.stdout:
        raise AssertionError(f"no report, and exit status {finished.returncode}:\n{finished.stderr}")
    return json.loads(finished.stdout) | {"exit": finished.returncode}


def language_server(*options, **keywords):
    sys.path.insert(0, str(ROOT / "tools"))
    from lsp_client import Client

    return Client(PROGRAM, *BUNDLED, *options, **keywords)


def has_toolkit() -> bool:
    return run(*TOOLKIT, "--print-flags", check=True).stdout != run(*BUNDLED, "--print-flags", check=True).stdout
