"""docs/tutorial.md, followed from top to bottom as a reader would."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import program

PAGE = program.ROOT / "docs/tutorial.md"
BLOCK = re.compile(r"(?:`(?P<name>[^`\n]+)`:\n\n)?^```(?P<kind>\w*)\n(?P<text>.*?)^```$", re.DOTALL | re.MULTILINE)
STATUS = "echo $?"


def lines_of(text):
    return [line.rstrip() for line in text.splitlines()]


def commands_in(block):
    """Each command with its output and its exit status, which is 0 unless `echo $?` follows."""
    commands = []
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, output = entry.partition("\n")
        if command == STATUS:
            commands[-1] = (*commands[-1][:2], int(output))
        else:
            commands.append((command, lines_of(output), 0))
    return commands


class Tutorial(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        top = Path(temporary.name)
        self.folder = top / "work"
        self.folder.mkdir()

        # The page shows the output of a machine without a toolkit.
        wrapper = top / "smemlint"
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([str(program.PROGRAM), *program.BUNDLED])} "$@"\n')
        wrapper.chmod(0o755)
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("NVCC_")}
        self.environment |= {"PATH": f"{top}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(top / "cache")}

    def check(self, command, output, status):
        finished = subprocess.run(
            ["sh", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        self.assertEqual(lines_of(finished.stdout), output, command)
        self.assertEqual(finished.returncode, status, command)

    def test_every_command_prints_what_the_page_shows(self):
        page = PAGE.read_text()
        checked = 0
        for block in BLOCK.finditer(page):
            if block["kind"] == "cuda":
                self.assertTrue(block["name"], "a source must follow its file's name and a colon")
                (self.folder / block["name"]).write_text(block["text"])
                continue
            self.assertEqual(block["kind"], "console", "this block would not be tested")
            for command in commands_in(block["text"]):
                self.check(*command)
                checked += 1
        self.assertGreater(checked, 0)
        self.assertEqual(checked, page.count("\n$ ") - page.count(f"\n$ {STATUS}"))
