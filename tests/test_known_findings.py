"""What --baseline and --since call old stays old when code moves, and what is new is never hidden."""

import json
import shutil

import program
from scratch import CLEAN, COLUMNS, RACY, InFolder

MISSING = ["smem-missing-barrier"]
HELPER = """__device__ inline int mirrored() {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  return s[63 - threadIdx.x];
}
"""
RACY_HELPER = HELPER.replace("__syncthreads();", "")
TWO_CONFLICTS = """__global__ void k(int* out) {
  __shared__ int s[1024];
  s[threadIdx.x * 32] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 8 * 32];
}
void launch(int* out) { k<<<1, 32>>>(out); }
"""


def caller(name, header="helper.cuh"):
    return (
        f'#include "{header}"\n' * bool(header)
        + f"__global__ void {name}(int* out) {{ out[threadIdx.x] = mirrored(); }}\n"
        + f"void start_{name}(int* out) {{ {name}<<<1, 64>>>(out); }}\n"
    )


class BothWays(InFolder):
    def accept(self):
        self.commit()
        self.lint("--write-baseline=known.json", "src", status=0)

    def assert_new(self, wanted, inputs=("src",)):
        for option in ("--baseline=known.json", "--since=HEAD"):
            with self.subTest(option=option):
                report = self.report("--fixes=none", option, *inputs, status=int(bool(wanted)))
                self.assertEqual([finding["file"] for finding in report["findings"]], wanted)
                self.assertGreater(report["known_findings"] + len(wanted), 0)


class Moves(BothWays):
    def test_renamed_source(self):
        self.write("src/a.cu", RACY + TWO_CONFLICTS.replace("launch", "go"))
        self.accept()
        (self.folder / "src/deep").mkdir()
        self.git("mv", "src/a.cu", "src/deep/b.cu")
        self.assert_new([])

    def test_renamed_header_and_folder(self):
        self.write("src/old/helper.cuh", RACY_HELPER)
        self.write("src/old/a.cu", caller("first"))
        self.accept()
        self.git("mv", "src/old", "src/new")
        self.git("mv", "src/new/helper.cuh", "src/new/mirror.cuh")
        self.write("src/new/a.cu", caller("first", "mirror.cuh"))
        self.assert_new([])

    def test_race_that_comes_with_the_move_is_new(self):
        self.write("src/old/helper.cuh", HELPER)
        self.write("src/a.cu", caller("first"))
        self.accept()
        self.git("mv", "src/old", "src/new")
        self.write("src/new/helper.cuh", RACY_HELPER)
        self.assert_new(["src/new/helper.cuh"])

    def test_kernel_that_moves_to_another_file(self):
        self.write("src/a.cu", RACY + COLUMNS)
        self.accept()
        self.write("src/a.cu", RACY)
        self.write("src/b.cu", COLUMNS)
        self.assert_new([])

    def test_copy_is_new(self):
        self.write("src/b.cu", RACY)
        self.accept()
        self.write("src/a.cu", RACY)
        self.assert_new(["src/a.cu"])
        self.assert_new(["src/a.cu"], inputs=["src/a.cu"])


class Edits(BothWays):
    def test_wrapped_and_joined_lines(self):
        text = RACY + TWO_CONFLICTS.replace("launch", "go")
        self.write("src/a.cu", text)
        self.accept()
        self.write("src/a.cu", text.replace("] = ", "] = // wrapped; {\n").replace(" * 32]", " /* ; */\n * 32]"))
        self.assert_new([])
        self.write("src/a.cu", text.replace("\n", " "))
        self.assert_new([])

    def test_changed_statement_is_new(self):
        self.write("src/a.cu", RACY)
        self.accept()
        self.write("src/a.cu", RACY.replace("63 - threadIdx.x", "threadIdx.x ^ 32"))
        self.assert_new(["src/a.cu"])

    def test_second_kernel_calls_the_same_function(self):
        self.write("src/helper.cuh", RACY_HELPER)
        self.write("src/m.cu", caller("first"))
        self.accept()
        self.write("src/m.cu", caller("first") + caller("another", header=""))
        self.assert_new([])
        self.write("src/m.cu", caller("first"))
        self.write("src/a.cu", caller("another"))
        self.assert_new([])


class NewFaultAtKnownPlace(BothWays):
    """Each source has a known fault, and gets another at the same statement when the line with `keep` goes."""

    def check(self, text):
        self.write("src/a.cu", text)
        self.accept()
        self.write("src/a.cu", "".join(line for line in text.splitlines(True) if "// keep" not in line))
        self.assert_new(["src/a.cu"])

    def test_other_caller_of_a_function(self):
        self.check("""__device__ float get(float* s) { return s[63 - threadIdx.x]; }
            __global__ void bad(float* o) { __shared__ float a[64];
              a[threadIdx.x] = o[threadIdx.x];
              o[threadIdx.x] = get(a); }
            __global__ void good(float* o) { __shared__ float b[64];
              b[threadIdx.x] = o[threadIdx.x];
              __syncthreads(); // keep
              o[threadIdx.x] = get(b); }
            void go(float* o) { bad<<<1, 64>>>(o); good<<<1, 64>>>(o); }""")

    def test_race_spreads_beyond_the_warp(self):
        self.check("""__global__ void k(float* o) { __shared__ float s[256]; int t = threadIdx.x;
              s[t] = o[t]; __syncthreads();
              for (int d = 128; d > 0; d /= 2) {
                if (t < d) s[t] += s[t + d];
                if (d > 32) __syncthreads(); // keep
              }
              if (t == 0) *o = s[0]; }
            void go(float* o) { k<<<1, 256>>>(o); }""")

    def test_other_array_in_the_statement(self):
        self.check("""__global__ void k(float* o) { __shared__ float a[64], b[64]; int t = threadIdx.x;
              b[t] = o[t];
              __syncthreads(); // keep
              a[t] = o[t + 64];
              o[t] = a[t ^ 32] + b[63 - t]; }
            void go(float* o) { k<<<1, 64>>>(o); }""")

    def test_other_instantiation_overruns(self):
        kernel = "template <int N> __global__ void k() { __shared__ volatile int s[N]; s[threadIdx.x] = 1; }\n"
        text = kernel + "void go() { k<63><<<1, 64>>>(); }\n"
        self.write("src/a.cu", text)
        self.accept()
        self.write("src/a.cu", text + "void more() { k<32><<<1, 256>>>(); }\n")
        self.assert_new(["src/a.cu"])


class Versions(InFolder):
    def test_stored_second_version_follows_a_move(self):
        stored = program.ROOT / "tests/data/baseline_version_2.json"
        self.write("a.cu", TWO_CONFLICTS)
        self.lint("--write-baseline=known.json", "a.cu", "racy.cu", status=0)
        self.assertEqual(json.loads(self.read("known.json")), json.loads(stored.read_text()))
        (self.folder / "racy.cu").rename(self.folder / "moved.cu")
        self.assertEqual(self.report("--baseline", stored, "a.cu", "moved.cu", status=0)["known_findings"], 2)

    def test_merged_shards_keep_what_a_baseline_needs(self):
        self.write("a.cu", TWO_CONFLICTS)
        self.lint("--write-baseline=known.json", "a.cu", status=0)
        (self.folder / "a.cu").rename(self.folder / "b.cu")
        self.lint("--shard=1/1", "--format=json", "-o", "1.json", "b.cu", status=1)
        self.assertEqual(self.report("--merge", "--baseline=known.json", "1.json", status=0)["known_findings"], 1)


class Since(InFolder):
    def new_rules(self, *inputs):
        return self.rules("--fixes=none", "--since=HEAD", *inputs, status=1)

    def test_included_file_of_any_name(self):
        for name in ("helper.inc", "helper"):
            with self.subTest(name=name):
                self.write(name, HELPER)
                self.write("a.cu", caller("first", name))
                self.commit()
                self.write(name, RACY_HELPER)
                self.assertEqual(self.new_rules("a.cu"), MISSING)

    def test_launch_in_a_new_file(self):
        head = "void launch(int* out, int threads)"
        self.write(
            "a.cu",
            RACY.replace("void launch(int* out)", head)
            .replace("1, 64", "1, threads")
            .replace("63 -", "threadIdx.x / 32 +"),
        )
        self.write("b.cu", f"{head};\nvoid one(int* out) {{ launch(out, 32); }}\n")
        self.commit()
        self.lint("a.cu", status=0)
        self.write("c.cu", f"{head};\nvoid two(int* out) {{ launch(out, 63); }}\n")
        self.assertIn(MISSING[0], self.new_rules("a.cu"))

    def test_folder_that_is_linked_from_outside_git(self):
        self.write("p/a.cu", RACY)
        self.write("outside/b.cu", COLUMNS)
        (self.folder / "p/more").symlink_to("../outside")
        self.commit("p")
        self.assertEqual(self.new_rules("p"), ["smem-bank-conflict"])


class Submodules(InFolder):
    def setUp(self):
        super().setUp()
        self.write("lib/helper.cuh", HELPER)
        self.write("lib/own.cu", CLEAN + TWO_CONFLICTS.replace("launch", "go"))
        self.commit("lib")
        self.write("p/a.cu", caller("first", "lib/helper.cuh"))
        self.git("init", "--quiet", "p")
        self.git("submodule", "add", self.folder / "lib", "lib", folder="p")
        self.commit("p")
        self.git("tag", "before", folder="p")

    def test_new_commit_brings_races_and_keeps_its_old_conflict(self):
        self.write("p/lib/helper.cuh", RACY_HELPER)
        self.write("p/lib/own.cu", RACY + TWO_CONFLICTS.replace("launch", "go"))
        self.commit("p/lib")
        self.commit("p")
        report = self.report("--fixes=none", "--since=before", "p", status=1)
        self.assertEqual([finding["file"] for finding in report["findings"]], ["p/a.cu", "p/lib/own.cu"])
        self.assertEqual(report["known_findings"], 1)

    def test_commit_that_was_not_fetched_is_an_error(self):
        self.write("p/lib/helper.cuh", RACY_HELPER)
        (self.folder / "p/lib/.git").unlink()
        shutil.rmtree(self.folder / "p/.git/modules")
        self.commit("p/lib")
        self.assertIn("fetch that commit in the submodule", self.lint("--since=before", "p/a.cu", status=2).stderr)
