"""Compares the text report of some cases with text/. SMEMLINT_BLESS=1 rewrites those files instead.

The cases' markers are checked on their own, so blessing cannot hide a lost finding.
"""

import os
import re
import unittest

import program

TEXTS = program.ROOT / "tests/text"


class Blessed(unittest.TestCase):
    maxDiff = None

    def test_reports_are_as_blessed(self):
        paths = sorted(TEXTS.rglob("*.txt"))
        self.assertTrue(paths)
        for path in paths:
            case = path.relative_to(TEXTS).with_suffix(".cu")
            with self.subTest(case=case):
                finished = program.run(*program.BUNDLED, case, cwd=program.ROOT / "tests/cases")
                text = re.sub(r" // (expect|note|kernel|compile-error):.*", "", finished.stdout)
                if os.environ.get("SMEMLINT_BLESS"):
                    path.write_text(text)
                self.assertEqual(text, path.read_text())
