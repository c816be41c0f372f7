"""Shows that run_case.py fails when a case and the analyzer disagree."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUNNER = Path(__file__).with_name("run_case.py")
RACE = """__global__ void k(int* out) {{
  __shared__ int s[32];
  s[threadIdx.x % 32] = threadIdx.x; {store}
}}
void host(int* out) {{ k<<<1, 64>>>(out); }} {launch}
"""
RIGHT = '// expect: error smem-race "thread 32"'
PARTIAL = """__device__ void elsewhere(int*);
__global__ void k() { // kernel: block=[32,1,1]
  __shared__ int s[32];
  elsewhere(s); // expect: warning smem-incomplete
}
void host() { k<<<1, 32>>>(); }
"""


class Markers(unittest.TestCase):
    def check(self, text, status, *complaints, **environment):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "case.cu")
            source.write_text(text)
            command = [sys.executable, RUNNER, source]
            finished = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
        self.assertEqual(finished.returncode, status, finished.stdout + finished.stderr)
        for complaint in complaints:
            self.assertIn(complaint, finished.stdout)

    def test_right_markers_pass(self):
        self.check(RACE.format(store=RIGHT, launch='// note: "launched here" // kernel: block=[64,1,1] races=found'), 0)

    def test_finding_without_a_marker_fails(self):
        self.check(RACE.format(store="", launch=""), 1, "unexpected, on line 3: error smem-race")

    def test_each_wrong_marker_fails(self):
        store = ["expect: warning smem-race", "expect: error smem-misaligned", 'expect: error smem-race "thread 99"']
        launch = ["expect: error smem-race", 'note: "guessed"', "kernel: block=[32,1,1]", 'compile-error: "x"']
        text = RACE.format(store=" // ".join([RIGHT, *store]), launch=" // ".join(["", *launch]))
        self.check(text, 1, *(f"nothing matches '{marker}'" for marker in store + launch))

    def test_malformed_marker_fails(self):
        self.check(RACE.format(store="// expect: race", launch=""), 1, "malformed marker")

    def test_partial_kernel_must_be_declared(self):
        self.check(PARTIAL, 1, "status=partial")

    def test_mended_version_must_be_clean(self):
        self.check(RACE.format(store=RIGHT, launch="\n#ifdef MENDED\n#endif"), 1, "mended) unexpected")

    def test_notes_need_markers_when_the_case_asks_for_them(self):
        agreeing = RACE.format(store="", launch="").replace("= threadIdx.x", "= 1")
        self.check(agreeing, 0)
        self.check("// options: --notes\n" + agreeing, 1, "unexpected, on line 4: note smem-race")

    def test_broken_case_fails(self):
        self.check('#include "absent.h"\nint f() { return x; }\n', 1, "no kernel", "absent.h", "undeclared")

    def test_run_without_a_report_fails(self):
        self.check("// options: --no-such-option\n", 1, "no report")

    def test_case_that_needs_a_toolkit_is_skipped_without_one(self):
        self.check("// needs: toolkit\n", 77, "skipped", SMEMLINT_TEST_TOOLKIT="none")
