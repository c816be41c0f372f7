"""What smemlint leaves out of a parse, or takes over from an earlier one, changes no result."""

import program
from scratch import COLUMNS, RACY, InFolder

# It races in any block of more than one warp.
KERNEL = """__global__ void reverse(float* data) {
  __shared__ float stage[1024];
  stage[threadIdx.x] = data[threadIdx.x];
  __syncwarp();
  data[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];
}
"""
MAIN = "int main() { reverse<<<1, width()>>>(nullptr); }\n"


class HeaderFunctions(InFolder):
    def block_with(self, header, later=""):
        self.write("width.h", header)
        report = self.report(self.write("a.cu", '#include "width.h"\n' + later + KERNEL + MAIN), status=1)
        self.assertEqual(report["files"][0]["status"], "analysed")
        return report["kernels"][0]["block"][0]

    def test_used_ones_are_followed(self):
        for header in (
            "inline int half() { return 48; }\nstatic int width() { return 2 * half(); }\n",
            "struct A { virtual int get() { return 96; } };\ninline int width() { A a; A* p = &a; return p->get(); }\n",
            "inline int base() { return 96; }\ntemplate <class T> T as() { return base(); }\n"
            "inline int width() { return as<int>(); }\n",
        ):
            with self.subTest(header=header):
                self.assertEqual(self.block_with(header), 96)

    def test_later_text_does_not_change_what_they_mean(self):
        header = "#define N 96\ninline int pick(long) { return N; }\ninline int width() { return pick(1); }\n"
        for later in (
            "#undef N\n#define N 128\n",
            "int pick(int) { return 128; }\n",
            "namespace other { int pick(long); }\nusing namespace other;\n",
            "namespace other { int pick(int) { return 128; } }\nusing other::pick;\n",
        ):
            with self.subTest(later=later):
                self.assertEqual(self.block_with(header, later), 96)

    def test_one_that_nothing_calls_gives_a_launch(self):
        self.write(
            "go.h", "template <int N> void start(float* data);\ninline void go(float* data) { start<96>(data); }\n"
        )
        start = "template <int N> void start(float* data) { reverse<<<1, N>>>(data); }\n"
        report = self.report(self.write("a.cu", '#include "go.h"\n' + KERNEL + start), status=1)
        self.assertEqual(report["kernels"][0]["block"][0], 96)

    def test_toolkit_function_does_not_see_the_user_s_later_overload(self):
        header = "namespace early { inline int pick(int) { return 128; } }\ninline int pick(long) { return 96; }\n"
        self.write("cccl/width.h", header + "inline int width() { return pick(1); }\n")
        for later in (
            "",
            "int pick(int) { return 128; }\n",
            "using early::pick;\n",
            "namespace other { int pick(long); }\nusing namespace other;\n",
        ):
            with self.subTest(later=later):
                self.write("a.cu", "#include <width.h>\n" + later + KERNEL + MAIN)
                report = self.report("a.cu", "--", "-isystem", self.folder / "cccl", status=1)
                self.assertEqual(report["kernels"][0]["block"][0], 96)
                self.assertEqual(report["files"][0]["status"], "analysed")

    def test_kernel_may_launch_another(self):
        if not program.has_toolkit():
            self.skipTest("there is no CUDA toolkit")
        text = "__global__ void child() {}\n" + RACY.replace("  out[", "  child<<<1, 1>>>();\n  out[")
        report = program.report_of(*program.TOOLKIT, self.write("a.cu", text), cwd=self.folder)
        self.assertEqual({kernel["status"] for kernel in report["kernels"]}, {"analysed"})


class Resuming(InFolder):
    def readings_of(self, header, *arguments):
        self.call("strace", "-f", "-o", "calls", "-e", "trace=openat", program.PROGRAM, *arguments, status=1)
        return self.read("calls").count(header + '"')

    def test_fixes_and_other_files_do_not_read_the_headers_again(self):
        options = [*program.BUNDLED, "--no-cache"]
        self.write("app/Makefile", "")
        alone = self.write("app/a.cu", KERNEL + MAIN.replace("width()", "96"))
        once = self.readings_of("smemlint_atomics.h", *options, "--fixes=none", alone)
        self.assertGreater(once, 0)
        self.write("app/width.cpp", "int width() { return 96; }\n")
        self.write("app/a.cu", "int width();\n" + KERNEL + MAIN)
        self.assertEqual(self.readings_of("smemlint_atomics.h", *options, "app/a.cu"), once)
        report = self.report("app/a.cu", status=1)
        self.assertEqual(report["kernels"][0]["block"][0], 96)
        self.assertIn("__syncthreads", report["findings"][0]["fixes"][0]["edits"][0]["text"])

    def test_other_file_s_code_does_not_see_the_headers_that_follow_it(self):
        self.write("app/Makefile", "")
        headers = "#include <algorithm>\n#include <sys/param.h>\n"
        for early in (
            "#ifndef NBBY\n#define NBBY 96\n#endif\nint width() { return NBBY; }\n",
            "using namespace std;\nint clamp(long, long, long) { return 96; }\n"
            "int width() { return clamp(1, 2, 3); }\n",
        ):
            with self.subTest(early=early):
                self.write("app/width.cpp", early + headers)
                report = self.report(self.write("app/a.cu", headers + "int width();\n" + KERNEL + MAIN), status=1)
                self.assert_has(report["kernels"][0], block=[96, 1, 1], block_from="launch")

    def test_other_file_is_read_as_the_host_compiler_would(self):
        self.write("app/Makefile", "")
        self.write("app/size.h", "#ifdef __CUDA_ARCH__\n#define SIZE 32\n#else\n#define SIZE 96\n#endif\n")
        self.write("app/width.cu", '#include "size.h"\nint width() { return SIZE; }\n')
        report = self.report(self.write("app/a.cu", "int width();\n" + KERNEL + MAIN), status=1)
        self.assertEqual(report["kernels"][0]["block"][0], 96)

    def test_fix_is_found_however_the_file_ends(self):
        for end in "", "\r\n", " // the end", "\n#define LAST \\\n":
            with self.subTest(end=end):
                (finding,) = self.report(self.write("a.cu", COLUMNS.rstrip() + end), status=1)["findings"]
                self.assertTrue(finding["fixes"][0]["edits"])

    def test_error_at_the_end_keeps_its_place(self):
        report = self.report(self.write("a.cu", RACY + "void open() {\n"), status=1)
        self.assertEqual({(e["line"], e["column"]) for e in report["files"][0]["errors"]}, {(8, 14)})
