"""Runs a program under compute-sanitizer."""

import re
from pathlib import Path

from .process import ValidationError, run
from .record import Verdict
from .toolkit import tool

TOOLS = ("racecheck", "synccheck", "memcheck")
# The banner, and what a program that traps or fails gets. They say nothing of shared memory.
NOT_A_REPORT = re.compile(
    r"COMPUTE-SANITIZER|Error: process didn't terminate|Target application returned|Trace/breakpoint"
)


def sanitize(name: str, program: Path) -> Verdict:
    """Leaves the tool's full output beside the program."""
    text = run([tool("compute-sanitizer"), "--tool", name, "--report-api-errors", "no", program], seconds=60).text
    program.with_name(f"{program.name}.{name}.log").write_text(text + "\n")
    if " SUMMARY: " not in text or re.search(r"Device not supported|Internal Sanitizer Error|Unable to find", text):
        raise ValidationError(f"{name} could not check {program.name}:\n{text}")
    return parse(text)


def parse(text: str) -> Verdict:
    headlines = re.findall(r"^========= (\S.*)", text, re.MULTILINE)
    reports = [line for line in headlines if " SUMMARY: " not in line and not NOT_A_REPORT.match(line)]
    return Verdict(reports=len(reports), first=reports[0] if reports else None)
