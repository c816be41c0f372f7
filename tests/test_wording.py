"""Reports and --help explain their words, and say each thing once."""

import re

from scratch import COLUMNS, RACY, STRIDED, InFolder

MEANING = "a wavefront is one pass over shared memory"


class Wording(InFolder):
    def test_every_format_says_what_a_wavefront_is(self):
        for form in ("text", "json", "sarif", "gitlab", "github", "html"):
            self.assertIn(MEANING, self.lint(f"--format={form}", "strided.cu", status=1).stdout, form)
        self.assertIn(MEANING, self.lint("--show=3", "clean.cu", status=0).stdout)
        self.assertNotIn("wavefront", self.lint("racy.cu", status=1).stdout)

    def test_text_gives_the_same_advice_once(self):
        collision = RACY.replace("s[threadIdx.x] =", "s[0] =").replace("s[63 - threadIdx.x]", "1")
        self.write("p/a.cu", COLUMNS + collision.replace("launch", "go"))
        self.write("p/b.cu", STRIDED + collision.replace("launch", "start"))
        text = self.lint("p", status=1).stdout
        self.assertIn("2 errors, 2 warnings.", text)
        self.assertEqual((text.count(MEANING), text.count("give each thread its own element")), (1, 1))

    def test_verified_fix_takes_the_place_of_the_remedy(self):
        self.assertNotIn("put __syncthreads()", self.lint("racy.cu", status=1).stdout)
        self.write("copy.cu", RACY)
        text = self.lint("--fixes=none", "racy.cu", "copy.cu", status=1).stdout
        self.assertEqual(text.count("put __syncthreads() between line 3 and line 5"), 2)

    def test_reason_stays_beside_a_fix(self):
        text = self.lint(self.write("a.cu", RACY.replace("64", "32").replace("63", "31")), status=1).stdout
        self.assertIn("note: lanes of a warp do not run in lock step\n", text)
        self.assertIn("inserting '__syncwarp()'", text)

    def test_help_has_examples_statuses_and_inputs(self):
        head, options = self.lint("--help", status=0).stdout.split("OPTIONS:")
        self.assertRegex(head, r"(?s)\.ptx.*EXAMPLES:.*EXIT STATUS:\n  0 .*\n  1 .*\n  2 ")
        used = set(re.findall(r" (--[a-z-]+)", head))
        self.assertIn("--since", used)
        self.assertLessEqual(used, set(re.findall(r"--[a-z-]+", options)))
