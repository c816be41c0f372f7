"""What a user gets who gives no flag, or nvcc's own."""

import json
import os
import re

import program
from scratch import CLEAN, RACY, InFolder

MISSING = ["smem-missing-barrier"]


def guarded(condition, body=RACY):
    return f"#if {condition}\n{body}#endif\n"


def with_inner_guard(condition, otherwise=""):
    return RACY.replace("  __shared__", f"#if {condition}\n  __shared__").replace("];\n}", f"];\n{otherwise}#endif\n}}")


class CommandLines(InFolder):
    def has_kernel(self, condition, *flags, **environment):
        self.write("k.cu", guarded(condition, CLEAN))
        arguments = (*program.BUNDLED, "--arch=sm_90", "k.cu", "--", *flags)
        return bool(program.report_of(*arguments, cwd=self.folder, env=os.environ | environment)["kernels"])

    def architecture(self, *flags):
        return self.report("clean.cu", "--", *flags, status=0)["architecture"]

    def test_virtual_architecture_decides(self):
        self.assertEqual(self.architecture("-arch=compute_80", "-code=sm_90"), "sm_80")
        self.assertEqual(self.architecture("-gencode", "arch=compute_86,code=sm_90"), "sm_86")
        both = ("-gencode=arch=compute_100a,code=sm_100a", "-gencode=arch=compute_90a,code=sm_90a")
        self.assertEqual(self.architecture(*both), "sm_100a")

    def test_family(self):
        self.write("k.cu", guarded("__CUDA_ARCH_FAMILY_SPECIFIC__ == 1000 && !defined(__CUDA_ARCH_SPECIFIC__)"))
        self.assertEqual(self.report("k.cu", "--", "-arch=sm_100f", status=1)["architecture"], "sm_100f")

    def test_all_and_native_leave_it_to_the_source(self):
        self.write("k.cu", with_inner_guard("__CUDA_ARCH__ >= 900"))
        for name in ("all", "all-major", "native"):
            self.assertEqual(self.report("k.cu", "--", f"-arch={name}", status=1)["architecture"], "sm_90a")

    def test_relocatable_code(self):
        self.assertTrue(self.has_kernel("defined(__CUDACC_RDC__)", "-rdc", "true"))
        self.assertFalse(self.has_kernel("defined(__CUDACC_RDC__)", "-rdc=true", "-rdc=false"))

    def test_lists(self):
        self.assertTrue(self.has_kernel("A && B", "-Xcompiler", "-fPIC -DA=1 '-DB=1'"))
        self.assertTrue(self.has_kernel("A && B", '-Xcompiler="-DA=1,-DB=1"'))
        self.assertTrue(self.has_kernel("SECOND(PAIR) == 2", r"-DPAIR=1\,2", "-DOF(a,b)=b", "-DSECOND(p)=OF(p)"))

    def test_flags_from_the_environment(self):
        environment = {"NVCC_PREPEND_FLAGS": "-DA=1 -DB=1", "NVCC_APPEND_FLAGS": "-UC"}
        self.assertTrue(self.has_kernel("A && !B && !C", "-UB", "-DC=1", **environment))

    def database(self, *commands):
        entries = [{"directory": str(self.folder), "file": "k.cu", "command": f"{each} k.cu"} for each in commands]
        self.write("compile_commands.json", json.dumps(entries))

    def test_each_distinct_entry_of_the_database(self):
        self.write("k.cu", CLEAN.replace("__syncthreads();", "\n#if !FAST\n__syncthreads();\n#endif"))
        self.database("nvcc -o a.o", "nvcc -o b.o", "nvcc -DFAST=1")
        report = self.report("k.cu", status=1)
        self.assertEqual([each["macros"] for each in report["files"][0]["variants"]], [[], ["-DFAST=1"]])
        self.assertEqual(report["findings"][0]["related"][-1]["message"], "when compiled for sm_80 -DFAST=1")
        self.assertEqual(report["files"][0]["removed"], [])

    def test_build_with_clang_is_read_as_clang_reads_it(self):
        self.write("k.cu", guarded("defined(__clang__) && !defined(__NVCC__)"))
        self.database("clang++-22 -x cuda")
        self.assertEqual(self.rules("k.cu", status=1), MISSING)


class Choices(InFolder):
    def variants(self, text, *arguments, status=1):
        (file,) = self.report(self.write("k.cu", text), *arguments, status=status)["files"]
        return [" ".join(each["chosen"]) for each in file["variants"]], [each["line"] for each in file["removed"]]

    def test_standard(self):
        self.assertEqual(self.variants("template <class T> concept Any = true;\n" + RACY), (["-std=gnu++20"], []))
        self.assertIn("k.cu: -std=gnu++20\n", self.lint("k.cu", status=1).stdout)

    def test_oldest_architecture_that_has_the_code(self):
        self.assertEqual(self.variants(with_inner_guard("__CUDA_ARCH__ >= 900")), (["-arch=sm_90a"], []))
        self.assertEqual(self.variants(guarded("__CUDA_ARCH__ == 1000")), (["-arch=sm_100a"], []))

    def test_both_architectures_when_each_has_its_own(self):
        text = with_inner_guard("__CUDA_ARCH__ >= 900", "#else\n__shared__ int t[2]; t[0] = threadIdx.x;\n")
        self.assertEqual(self.variants(text), (["-arch=sm_90a", "-arch=sm_80"], []))
        self.assertEqual(sorted(self.rules("k.cu", status=1)), [*MISSING, "smem-race"])

    def test_wrapper_that_only_a_newer_architecture_enters(self):
        body = RACY[: RACY.index("void launch")].replace(
            "__global__ void reverse", "template <int> __device__ void run"
        )
        call = guarded("__CUDA_ARCH__ >= 900", "run<1>(out);\n")
        text = body + f"__global__ void reverse(int* out) {{\n{call}}}\n" + RACY[RACY.index("void launch") :]
        self.assertEqual(self.variants(text), (["-arch=sm_90a"], []))

    def test_constant_that_differs(self):
        size = guarded("__CUDA_ARCH__ >= 900", "constexpr int Size = 64;\n#else\nconstexpr int Size = 32;\n")
        self.assertEqual(self.variants(size + CLEAN.replace("[64]", "[Size]")), (["", "-arch=sm_90a"], []))
        both = ("-gencode=arch=compute_86,code=sm_86", "-gencode=arch=compute_90,code=sm_90")
        self.assertEqual(set(self.rules("k.cu", "--", *both, status=1)), {"smem-out-of-bounds"})

    def test_barrier_that_a_newer_architecture_loses(self):
        text = CLEAN.replace("  __syncthreads();\n", guarded("__CUDA_ARCH__ < 900", "__syncthreads();\n"))
        self.assertEqual(self.variants(text), (["", "-arch=sm_90a"], []))

    def test_difference_that_does_not_touch_shared_memory(self):
        wait = guarded("__CUDA_ARCH__ >= 900", 'asm volatile("griddepcontrol.wait;");\n')
        self.assertEqual(self.variants(CLEAN.replace("  __shared__", wait + "__shared__"), status=0), ([""], []))

    def test_removed_use_of_a_pointer_to_shared_memory(self):
        helper = "__device__ void put(int* to) {\nint i = 0;\n" + guarded("FAST", "to[i] = threadIdx.x;\n") + "}\n"
        text = helper + CLEAN.replace("__syncthreads();", "__syncthreads(); put(ARGUMENT);")
        self.assertEqual(self.variants(text.replace("ARGUMENT", "s + 1"), status=0), ([""], [3]))
        self.assertEqual(self.variants(text.replace("ARGUMENT", "out"), status=0), ([""], []))

    def test_instruction_names_its_architecture(self):
        text = RACY.replace("  s[threadIdx.x] =", '  asm volatile("wgmma.fence.sync.aligned;"); s[threadIdx.x] =')
        self.assertEqual(self.variants(text.replace("64>>>", "128>>>").replace("[64]", "[128]"))[0], ["-arch=sm_90a"])

    def test_code_that_no_architecture_has_is_listed(self):
        self.assertEqual(self.variants(with_inner_guard("defined(FAST)"), status=0), ([""], [2]))
        self.assertRegex(
            self.lint("k.cu", status=0).stdout, r"preprocessor removes it.*\n  k.cu:2: #if defined\(FAST\)"
        )

    def test_macro_that_only_a_newer_architecture_defines(self):
        text = with_inner_guard("FAST").replace("#if FAST", "#ifdef FAST")
        self.assertEqual(self.variants(text, status=0), ([""], [2]))
        self.write("fast.h", "#define FAST\n")
        for definition in ("#  define FAST\n", '#include "fast.h"\n'):
            with self.subTest(definition=definition):
                self.assertEqual(self.variants(guarded("__CUDA_ARCH__ >= 900", definition) + text)[0], ["-arch=sm_90a"])
        later_branch = text.replace("#ifdef FAST", "#ifdef FAST\n#elif __CUDA_ARCH__ >= 900")
        self.assertEqual(self.variants(later_branch)[0], ["-arch=sm_90a"])

    def test_named_architecture_is_kept(self):
        text = with_inner_guard("__CUDA_ARCH__ >= 900")
        self.assertEqual(self.variants(text, "--arch=sm_86", status=0), ([""], [2]))

    def test_include_guard_and_if_0_remove_nothing(self):
        self.write("k.cuh", "#ifndef K\n#define K\n" + RACY + "#endif\nstruct Outside;\n")
        text = '#include "k.cuh"\n#include "k.cuh"\n' + guarded("0")
        self.assertEqual(self.variants(text), ([""], []))

    def test_macro_for_a_generation_comes_from_the_build_files(self):
        text = "#ifdef DEMO_HOPPER\nconstexpr int Last = 63;\n#endif\n" + RACY.replace("63", "Last")
        self.assertEqual(self.variants(text, "--no-cache", status=2)[0], [""])
        self.write("Makefile", "FLAGS += -DDEMO_HOPPER\n")
        self.assertEqual(self.variants(text)[0], ["-arch=sm_90a -DDEMO_HOPPER"])

    def test_switch_that_instantiates_a_kernel(self):
        text = "template <class T> " + RACY.replace("reverse<<<1, 64>>>(out);", "\n{}\n")
        self.write("setup.py", 'flags = ["-DENABLE_HALF", "-DENABLE_PROFILER"]\n')
        launch = guarded("defined(ENABLE_HALF) && !defined(ENABLE_PROFILER)", "reverse<short><<<1, 64>>>(out);\n")
        self.assertEqual(self.variants(text.replace("{}", launch))[0], ["-DENABLE_HALF"])


class Frameworks(InFolder):
    def test_real_headers_win_and_bring_their_macros(self):
        self.write(".torch/c10/macros/Macros.h", "#define REAL 1\n")
        self.write(".torch/torch/csrc/api/include/torch/all.h", "#include <c10/macros/Macros.h>\n")
        self.write("k.cu", "#include <torch/all.h>\n" + guarded("REAL && defined(__CUDA_NO_HALF_OPERATORS__)"))
        self.assert_has(self.report("k.cu", "--", "-I.torch", status=1)["files"][0], stand_ins=[], missing=[])
        self.assertEqual(self.rules("k.cu", "--", "-I.torch", "-U__CUDA_NO_HALF_OPERATORS__", status=0), [])

    def test_installed_package_in_the_project_is_passed_over(self):
        self.write("venv/lib/site-packages/torch/include/ATen/ATen.h", "#error it needs its flags\n")
        self.write("k.cu", "#include <ATen/ATen.h>\nat::Tensor x;\n" + RACY)
        self.assert_has(self.report("k.cu", status=1)["files"][0], stand_ins=["PyTorch"], errors=[], inferred=[])

    def test_manual_shows_what_happens(self):
        page = (program.ROOT / "docs/guide/pytorch.md").read_text()
        source, output = re.findall(r"```(?:cuda|text)\n(.*?)```", page, re.DOTALL)[:2]
        lines = self.lint(self.write("csrc/normalise.cu", source), status=1).stdout.splitlines()
        self.assertEqual([line for line in output.splitlines() if line not in [*lines, "..."]], [])


class Libraries(InFolder):
    def setUp(self):
        super().setUp()
        self.write("Makefile", "")
        self.write("third_party/lib.cuh", "__device__ inline int get(const int* s, int i) {\n  return s[i];\n}\n")
        text = RACY.replace("s[63 - threadIdx.x]", "get(s, 63 - threadIdx.x)")
        self.write("k.cu", '#include "third_party/lib.cuh"\n' + text)

    def test_finding_stands_at_the_call(self):
        (finding,) = self.report("k.cu", status=1)["findings"]
        self.assert_has(finding, file="k.cu", line=6)
        inside = [(note["line"], note["message"]) for note in finding["related"] if note["file"] != "k.cu"]
        self.assertEqual(inside, [(2, "the call ends here, in a library")])

    def test_baseline_with_the_line_of_the_library_still_silences_it(self):
        baseline = program.ROOT / "tests/data/baseline_in_a_library.json"
        self.assertEqual(self.report("--baseline", baseline, "k.cu", status=0)["known_findings"], 1)

    def test_comment_in_the_library_still_silences_it(self):
        self.write("third_party/lib.cuh", self.read("third_party/lib.cuh").replace("s[i];", "s[i]; // NOLINT"))
        self.assertEqual(self.rules("k.cu", status=0), [])

    def test_witness_names_only_what_matters(self):
        text = RACY.replace("int* out) {\n", "int* out, Many many, int n) {\n").replace(
            "\n  out[", "\n  if (n > 3) out["
        )
        launch = "void launch(int* out, Many many, int n) { reverse<<<1, 64>>>(out, many, n); }\n"
        self.write("k.cu", "struct Many { int a[15], b[15]; };\n" + text[: text.index("void launch")] + launch)
        notes = [note["message"] for note in self.report("k.cu", status=1)["findings"][0]["related"]]
        self.assertRegex(next(note for note in notes if note.startswith("seen with")), r"^seen with n = \d+$")


class NothingAnalysed(InFolder):
    def first_line(self, text, status):
        return self.lint(self.write("k.cu", text), status=status).stdout.splitlines()[0]

    def test_missing_header(self):
        line = self.first_line("#include <gone.h>\n" + RACY.replace("[64]", "[Size]"), 2)
        self.assertRegex(line, "^Nothing was analysed: the header 'gone.h' was not found.*-I")

    def test_template(self):
        line = self.first_line("template <class T> " + RACY[: RACY.index("void launch")], 1)
        self.assertRegex(line, r"k.cu:1: nothing instantiates 'reverse'.*--launches.*instantiate\(T\)")

    def test_removed_code(self):
        self.assertRegex(self.first_line(guarded("defined(FAST)"), 0), r"k.cu:1: '#if defined\(FAST\)' removes.*-D")

    def test_file_without_a_kernel_is_no_error(self):
        self.assertEqual(self.first_line("int main() {}\n", 0), "Nothing was analysed: there is no kernel")
        self.assertIn("'gone.h'", self.first_line("#include <gone.h>\nint main() { gone(); }\n", 0))
        self.assertIn("no kernel calls 'lane'", self.first_line("__device__ int lane() { return threadIdx.x; }\n", 0))

    def test_kernel_may_lie_in_the_missing_header(self):
        self.assertIn("'kernels.cuh'", self.first_line('#include "kernels.cuh"\nint main() {}\n', 2))


class Loading(InFolder):
    def test_no_library_comes_from_the_working_folder(self):
        for name in ("libfmt.so.9", "libstdc++.so.6", "libz3.so.4"):
            self.write(name, "This is no library, and the loader would say so.\n" * 9)
        self.assertEqual(self.rules("racy.cu", status=1), MISSING)
