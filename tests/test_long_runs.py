"""What a user gets from an analysis that takes long."""

import json
import os
import pty
import subprocess
import sys

import program
from scratch import COLUMNS, RACY, InFolder

ENDLESS = """__global__ void endless(int* out) {
  __shared__ int t[64];
  for (unsigned long long i = 1; i != 0; i = i * 6364136223846793005ull + 1) t[threadIdx.x] = 0;
}
void start(int* out) { endless<<<1, 64>>>(out); }
"""
SEARCH = """__global__ void best(const float* in, float* out) {
  __shared__ float scores[256];
  float most = 0;
  for (int round = 0; round < 1000000; ++round) {
    scores[threadIdx.x] = in[round * 256 + threadIdx.x];
    __syncthreads();
    if (scores[255 - threadIdx.x] > most) most = scores[255 - threadIdx.x];
    __syncthreads();
  }
  scores[threadIdx.x] = most;
  out[threadIdx.x] = scores[0];
}
void launch(const float* in, float* out) { best<<<1, 256>>>(in, out); }
"""
NESTED = """__global__ void walk(const unsigned* in, int* out) {
  __shared__ unsigned seen[256];
  seen[threadIdx.x] = 0;
  for (unsigned a = 0; in[a] != 0; ++a)
    for (unsigned b = 0; in[a + b] != 0; ++b)
      for (unsigned c = 0; in[a + b + c] != 0; ++c) seen[threadIdx.x] = seen[threadIdx.x] * 3 + 1;
  out[threadIdx.x] = seen[0];
}
void launch(const unsigned* in, int* out) { walk<<<1, 64>>>(in, out); }
"""
CROWDED = """__global__ void crowd(int* out) {
  __shared__ int total, other[256];
  unsigned state = 1;
  for (int round = 0; round < 3000; ++round) {
    state = state * state + round;
    total = threadIdx.x;
    if (state == 0 || round == 2817) out[0] = total;
    __syncthreads();
  }
  other[threadIdx.x] = 1;
  out[threadIdx.x] = other[255 - threadIdx.x];
}
void launch(int* out) { crowd<<<1, 256>>>(out); }
"""
# In each round that is tried, `state` moves by 8, and so looks as if it would soon wrap.
FLICKER = """__global__ void flicker(const unsigned char* in, int* out) {
  __shared__ int seen[256];
  unsigned char state = 100 + (in[0] & 1);
  for (int round = 0; round < 20000000; ++round) {
    if (state == 101) seen[threadIdx.x] = 1;
    if (in[round] > 7) seen[threadIdx.x] = 3;
    state ^= 8;
  }
  seen[threadIdx.x] = 2;
  out[threadIdx.x] = seen[0];
}
void launch(const unsigned char* in, int* out) { flicker<<<1, 256>>>(in, out); }
"""
UNLIMITED = ["--max-steps=99999999999999", "--no-cache"]
# Only the first warp gives `sums` any data, and the arrays stay in local memory.
TILED = """__global__ void tiled(const float* in, float* out) {
  __shared__ float scores[256];
  float most[4] = {};
  int lap[2] = {};
  for (int round = 0; round < 1000000; ++round) {
    float sums[4];
    for (int i = 0; i < 4; ++i) sums[i] = 0;
    scores[threadIdx.x] = in[round * 256 + threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32)
      for (int i = 0; i < 4; ++i) sums[i] += scores[32 * i + threadIdx.x];
    for (int i = 0; i < 4; ++i)
      if (sums[i] > most[i]) most[i] = sums[i];
    // more
    __syncthreads();
  }
  if (most[threadIdx.x % 4] > 0) scores[threadIdx.x] = 1;
  out[threadIdx.x] = scores[0];
}
void launch(const float* in, float* out) { tiled<<<1, 256>>>(in, out); }
"""


class LongRuns(InFolder):
    def test_endless_racing_hides_no_later_race(self):
        report = self.report("--fixes=none", self.write("a.cu", CROWDED), status=1)
        places = {each["line"] for finding in report["findings"] for each in (finding, *finding["related"])}
        self.assertLessEqual({6, 7, 11}, places)
        self.assertIn("fewer samples: crowd", self.lint("--fixes=none", "a.cu", status=1).stdout)

    def test_kernels_that_finished_before_a_limit_are_reported(self):
        report = self.report("--time-limit=3", *UNLIMITED, self.write("a.cu", RACY + ENDLESS), status=2)
        self.assertEqual(
            {k["name"]: k["status"] for k in report["kernels"]}, {"reverse": "analysed", "endless": "failed"}
        )
        messages = {finding["rule"]: finding["message"] for finding in report["findings"]}
        self.assertEqual(messages.keys(), {"smem-missing-barrier", "smem-incomplete"})
        self.assertIn("--time-limit", messages["smem-incomplete"])

    def test_terminal_gets_findings_while_other_files_run(self):
        ours, theirs = pty.openpty()
        command = [program.PROGRAM, *program.BUNDLED, *UNLIMITED, "--time-limit=4", "-j2", "--color=never"]
        command += [self.write("a.cu", ENDLESS), "racy.cu"]
        with subprocess.Popen(command, cwd=self.folder, stdout=theirs, stderr=subprocess.DEVNULL) as running:
            early = os.read(ours, 1 << 16)
            self.assertIsNone(running.poll())
        os.close(theirs)
        late = os.read(ours, 1 << 16)
        os.close(ours)
        self.assertIn(b"missing block barrier", early)
        self.assertNotIn(b"Fully analysed", early)
        self.assertNotIn(b"missing block barrier", late)
        self.assertIn(b"1 error", late)

    def test_rounds_that_differ_only_by_data_are_sampled_and_the_rest_is_run(self):
        report = self.report("--fixes=none", self.write("a.cu", SEARCH), status=1)
        self.assert_has(report["kernels"][0], status="analysed", samples_cut_short=True)
        self.assertEqual([(f["rule"], f["line"]) for f in report["findings"]], [("smem-missing-barrier", 11)])

    def test_data_that_moves_steadily_by_chance_does_not_shorten_the_skips(self):
        report = self.report("--fixes=none", self.write("a.cu", FLICKER), status=1)
        self.assert_has(report["kernels"][0], status="analysed")
        self.assertEqual({f["rule"] for f in report["findings"]}, {"smem-missing-barrier"})

    def test_local_arrays_that_stay_the_same_let_rounds_be_skipped(self):
        report = self.report("--fixes=none", self.write("a.cu", TILED), status=1)
        self.assert_has(report["kernels"][0], status="analysed")
        self.assertEqual([(f["rule"], f["line"]) for f in report["findings"]], [("smem-missing-barrier", 18)])

    def test_counter_in_a_local_array_is_not_sampled_away(self):
        counts = "for (int i = 0; i < 2; ++i) if (lap[i] == 900) scores[256 + i] = 0;"
        for step in "lap[threadIdx.x % 2]++;", "lap[threadIdx.x % 2] = round;", "lap[round % 2] = round;":
            for more in counts + step, step + counts:
                with self.subTest(more=more):
                    text = TILED.replace("// more", more).replace("1000000", "2000")
                    self.assertIn("smem-out-of-bounds", self.rules("--fixes=none", self.write("a.cu", text), status=1))

    def test_store_to_a_local_array_that_data_brings_about_late_is_not_sampled_away(self):
        late = "if (scores[threadIdx.x] > 0 && ++hits == 1000) lap[threadIdx.x % 2] = 1;"
        use = "if (lap[threadIdx.x % 2]) scores[256] = 0;"
        for more in late + use, use + late, "lap[threadIdx.x % 2] = 0;" + late + use:
            with self.subTest(more=more):
                text = TILED.replace("// more", more).replace("1000000", "3000").replace("int lap", "int hits = 0, lap")
                rules = self.rules("--fixes=none", "--notes", self.write("a.cu", text), status=1)
                self.assertIn("smem-out-of-bounds", rules)

    def test_code_after_nested_loops_on_data_is_run(self):
        report = self.report("--fixes=none", self.write("a.cu", NESTED), status=1)
        self.assert_has(report["kernels"][0], status="analysed", samples_cut_short=True)
        self.assertEqual({f["rule"] for f in report["findings"]}, {"smem-missing-barrier"})

    def test_test_of_a_moving_pointer_s_space_lets_rounds_be_skipped(self):
        text = SEARCH.replace(
            "    if (scores[255", "    if (__isGlobal(in + round * 256)) most += 1;\n    // if (scores[255"
        )
        text = text.replace("most += 1;", "most += scores[255 - threadIdx.x];")
        report = self.report("--fixes=none", self.write("a.cu", text), status=1)
        self.assert_has(report["kernels"][0], status="analysed")

    def test_address_that_moves_on_is_not_sampled_away(self):
        text = SEARCH.replace("    scores[threadIdx.x] = in[", "    scores[threadIdx.x + round / 30000] = in[")
        self.assertIn("smem-out-of-bounds", self.rules("--fixes=none", self.write("a.cu", text), status=1))

    def test_fix_in_a_header_behind_other_headers(self):
        kernel, launch = COLUMNS.split("void launch")
        self.write("inner.cuh", kernel)
        self.write("outer.cuh", '#include "inner.cuh"\n')
        for top in '#include "inner.cuh"\n', '#include <cstdio>\n#if 1\n#include "outer.cuh"\n#endif\n':
            with self.subTest(top=top):
                (finding,) = self.report(self.write("a.cu", top + "void launch" + launch), status=1)["findings"]
                self.assertEqual(
                    {edit["file"] for edit in finding["fixes"][0]["edits"]}, {"inner.cuh"}, json.dumps(finding)
                )

    def test_fix_that_moves_the_launch_and_its_lambda(self):
        text = RACY.replace(
            "__global__ void reverse(int* out)", "template <class F> __global__ void reverse(int* out, F)"
        )
        text = text.replace(">>>(out)", ">>>(out, [] __device__() {})")
        (finding,) = self.report(self.write("a.cu", text), status=1)["findings"]
        self.assertIn("__syncthreads", finding["fixes"][0]["edits"][0]["text"])

    def test_benchmark_names_the_percentiles_and_the_phases(self):
        options = ["--cold", "--runs=1", f"--smemlint={program.PROGRAM}", *program.BUNDLED]
        text = self.call(sys.executable, program.ROOT / "tools/benchmark", *options, "clean.cu", "racy.cu").stdout
        for part in "median", "90th percentile", "highest", "seconds of all files: other", "instructions a second":
            self.assertIn(part, text)
