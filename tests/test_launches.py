"""Launches across files, and what a proof says of those that it did not see."""

import json

from scratch import COLUMNS, InFolder

# It races in any block of more than one warp.
KERNEL = """__global__ void reverse(float* data) {
  __shared__ float stage[1024];
  stage[threadIdx.x] = data[threadIdx.x];
  __syncwarp();
  data[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];
}
"""
SAFE = KERNEL.replace("__syncwarp", "__syncthreads")
LAUNCHER = "void run(float* data, int threads) { reverse<<<1, threads>>>(data); }\n"
MAIN = '#include "run.h"\nint main() { run(nullptr, 96); }\n'
ONE_WARP = "int main() { reverse<<<1, 32>>>(nullptr); }\n"


def blocks(report):
    return sorted((kernel["block"][0], kernel["block_from"]) for kernel in report["kernels"])


class AcrossFiles(InFolder):
    def setUp(self):
        super().setUp()
        self.write("app/Makefile", "")
        self.write("app/include/run.h", "void run(float* data, int threads);\n")
        self.write("app/gpu/kernel.cu", KERNEL + LAUNCHER)
        self.write("app/main.cpp", MAIN)

    def test_launcher_is_called_from_a_cpp_file(self):
        for source in "app", "app/gpu/kernel.cu":
            report = self.report(source, status=1)
            self.assertEqual(blocks(report), [(96, "launch")])
            self.assert_has(report["findings"][0], rule="smem-missing-barrier", severity="error")

    def test_caller_gets_the_flags_of_its_host_compiler(self):
        self.write("app/sizes/size.h", "#define THREADS (WARPS * 32)\n")
        for caller, compiler in ("main.cpp", "g++ -std=c++14"), ("main.c", "gcc -std=gnu11"):
            with self.subTest(compiler=compiler):
                self.write("app/main.cpp", "")
                self.write(f"app/{caller}", "#include <size.h>\n" + MAIN.replace("nullptr, 96", "0, THREADS"))
                commands = {"gpu/kernel.cu": "nvcc -DWARPS=1", caller: f"{compiler} -DWARPS=3 -Iinclude -Isizes"}
                entries = [{"directory": ".", "file": f, "command": f"{c} -c {f}"} for f, c in commands.items()]
                self.write("app/compile_commands.json", json.dumps(entries))
                self.assertEqual(blocks(self.report("app/gpu/kernel.cu", status=1)), [(96, "launch")])

    def test_no_proof_relies_on_a_caller_that_is_also_built_in_another_way(self):
        caller = MAIN.replace("96", "32 * WARPS")
        choice = "#ifndef __CUDACC__\n#undef WARPS\n#define WARPS 3\n#endif\n"
        for text, builds, status in (caller, "11", 0), (caller, "13", 1), (choice + caller, "1", 1):
            with self.subTest(text=text, builds=builds):
                self.write("app/main.cpp", text)
                commands = [f"g++ -Iinclude -DWARPS={warps} -c main.cpp" for warps in builds]
                entries = [{"directory": ".", "file": "main.cpp", "command": command} for command in commands]
                self.write("app/compile_commands.json", json.dumps(entries))
                self.lint("--require-proof", "app/gpu/kernel.cu", status=status)

    def test_kernel_is_launched_from_another_file(self):
        self.write("app/gpu/kernel.cu", KERNEL)
        self.write("app/main.cpp", "")
        self.write("app/main.cu", "__global__ void reverse(float*);\n" + ONE_WARP.replace("32", "64"))
        (kernel,) = self.report("app", status=1)["kernels"]
        self.assert_has(kernel, block=[64, 1, 1], source="app/gpu/kernel.cu")
        self.assertEqual(kernel["launch"]["file"], "app/main.cu")

    def lint_beside_huge(self, text, status):
        """To parse that file is to fail."""
        self.write("app/huge.cpp", text + "// padding\n" * 120_000)
        return self.report("--limit=file-size=1", "app/gpu/kernel.cu", status=status)

    def test_callers_of_kernels_without_shared_memory_are_not_parsed(self):
        self.write("app/gpu/kernel.cu", "__global__ void reverse(float* data) { *data = 1; }\n" + LAUNCHER)
        self.write("app/main.cpp", "")
        self.assert_has(self.lint_beside_huge(MAIN, status=0)["files"][0], status="analysed")
        self.write("app/gpu/kernel.cu", SAFE + LAUNCHER)
        self.assert_has(self.lint_beside_huge(MAIN, status=2)["files"][0], status="failed")

    def test_other_instantiations_of_a_header_are_not_parsed(self):
        start = "template <int N> void start(float* data) { reverse<N><<<1, N>>>(data); }\n"
        self.write("app/gpu/all.cuh", "template <int N> " + SAFE + start)
        instance = '#include "all.cuh"\ntemplate void start<64>(float*);\n'
        self.write("app/gpu/kernel.cu", instance)
        self.assertEqual(blocks(self.lint_beside_huge(instance.replace("64", "32"), status=0)), [(64, "launch")])

    def test_callers_that_only_instantiate_a_header_are_read_after_the_others(self):
        self.write("app/all.h", '#include "run.h"\ntemplate <int N> void start() { run(nullptr, N); }\n')
        for threads in range(10, 30):
            self.write(f"app/instance{threads}.cpp", f'#include "all.h"\ntemplate void start<{threads}>();\n')
        found = blocks(self.report("app/gpu/kernel.cu", status=1))
        self.assertLessEqual({(threads, "launch") for threads in (*range(10, 21), 96)}, set(found))

    def test_namesake_of_a_static_kernel_is_not_parsed(self):
        self.write("app/gpu/kernel.cu", "static " + SAFE + "int main() { reverse<<<1, 64>>>(nullptr); }\n")
        other = "void reverse(float*);\nvoid other() { reverse(nullptr); }\n"
        self.assertEqual(blocks(self.lint_beside_huge(other, status=0)), [(64, "launch")])

    def test_definition_is_found_after_sections_that_each_open_a_brace(self):
        sections = "void first(int n) {\n#ifdef A\n  if (n) {\n#else\n  if (!n) {\n#endif\n  }\n}\n"
        self.write("app/gpu/kernel.cu", KERNEL + "int width();\nint main() { reverse<<<1, width()>>>(nullptr); }\n")
        self.write("app/main.cpp", sections + "int width() { return 48; }\n")
        self.assertEqual(blocks(self.report("app/gpu/kernel.cu", status=1)), [(48, "launch")])

    def test_definitions_that_no_launch_rests_on_are_not_parsed(self):
        main = "int width(); int check();\nint main() { reverse<<<1, width()>>>(nullptr); return check(); }\n"
        self.write("app/gpu/kernel.cu", KERNEL + main)
        self.write("app/main.cpp", "int width() { return 48; }\n")
        self.assertEqual(blocks(self.lint_beside_huge("int check() { return 0; }\n", status=1)), [(48, "launch")])

    def test_block_that_another_file_sets_on_the_side(self):
        main = "int width = 32; void set();\nint main() { set(); reverse<<<1, width>>>(nullptr); }\n"
        self.write("app/gpu/kernel.cu", KERNEL + main)
        self.write("app/main.cpp", "extern int width;\nvoid set() { width = 80; }\n")
        self.assertEqual(blocks(self.report("app", status=1)), [(80, "launch")])

    def test_what_other_files_say_of_a_launch(self):
        sweep = "for (int b = 32; b <= 64; b *= 2)"
        start = "reverse<<<1, b>>>(nullptr);"
        member = "struct C { static inline int b = 64; }; void load();"
        out = "void get(int* b); void log();"
        for declared, defined, body, widths in (
            ("extern const int most;", "const int most = 32;", f"for (int b = 32; b <= most; b *= 2) {start}", [32]),
            ("bool fits(int);", "bool fits(int b) { return b < 64; }", f"{sweep} if (fits(b)) {start}", [32]),
            (
                "void check(int);",
                "void check(int b) { if (b > 32) exit(1); }",
                f"{sweep} {{ check(b); {start} }}",
                [32],
            ),
            ("void die();", "void die() { exit(1); }", f"{sweep} {{ if (b > 32) die(); {start} }}", [32]),
            (
                "int steps();",
                "int steps() { return 2; }",
                f"for (int b = 32; b <= 32 * steps(); b *= 2) {start}",
                [32, 64],
            ),
            (member, "", f"int b = C::b; {start}", [64]),
            (member, "void load() { C::b = 96; }", f"load(); int b = C::b; {start}", [96]),
            (out, "void get(int* b) { *b = 96; } void log() {}", f"int b; get(&b); log(); {start}", [96]),
        ):
            with self.subTest(body=body):
                self.write("app/include/run.h", f"#include <stdlib.h>\n{declared}\n")
                self.write("app/gpu/kernel.cu", f'#include "run.h"\n{SAFE}int main() {{ {body} }}\n')
                self.write("app/main.cpp", f'#include "run.h"\n{defined}\n')
                self.assertEqual(blocks(self.report("app", status=0)), [(width, "launch") for width in widths])

    def test_library_gets_its_block_through_a_parameter_of_another_file(self):
        launcher = "void get(int* b);\nvoid run(float* data) { int b; get(&b); reverse<<<1, b>>>(data); }\n"
        self.write("app/gpu/kernel.cu", SAFE + launcher)
        self.write("app/main.cpp", "void get(int* b) { *b = 96; }\n")
        self.assertEqual(blocks(self.report("app", status=0)), [(96, "launch")])

    def test_block_comes_from_a_function_of_another_file(self):
        self.write("app/gpu/kernel.cu", KERNEL + "int width();\n" + ONE_WARP.replace("32", "width()"))
        self.write("app/main.cpp", "int width() { return 3 * 16; }\n")
        self.assertEqual(blocks(self.report("app", status=1)), [(48, "launch")])

    def test_static_object_of_another_file_sets_the_block(self):
        self.write("app/gpu/kernel.cu", KERNEL + "int width = 32;\n" + ONE_WARP.replace("32", "width"))
        self.write("app/main.cpp", "extern int width;\nstruct Tune { Tune() { width = 128; } } tune;\n")
        self.assertEqual(blocks(self.report("app", status=1)), [(128, "launch")])

    def test_another_program_keeps_to_its_own_launcher(self):
        self.write("app/other/run.cu", "void run(float*, int) {}\n")
        self.write("app/other/main.cpp", MAIN.replace("96", "512"))
        self.assertEqual(blocks(self.report("app", status=1)), [(96, "launch")])

    def test_cache_notices_a_changed_caller_and_a_new_one(self):
        self.assertEqual(blocks(self.report("--cache-dir=.cache", "app", status=1)), [(96, "launch")])
        self.write("app/main.cpp", MAIN.replace("96", "32"))
        self.assertEqual(blocks(self.report("--cache-dir=.cache", "app", status=0)), [(32, "launch")])
        self.write("app/bench.cpp", MAIN.replace("96", "256"))
        cached = self.report("--cache-dir=.cache", "app", status=1)
        self.assertEqual(blocks(cached), [(32, "launch"), (256, "launch")])
        self.assertEqual(cached, self.report("--no-cache", "app", status=1))

    def test_shards_give_the_whole_run(self):
        self.write("app/second.cu", SAFE.replace("reverse", "other"))
        for shard in "12":
            self.lint("--fail-on=never", "--format=json", f"--shard={shard}/2", "-o", f"{shard}.json", "app", status=0)
        self.assertEqual(self.report("--merge", "1.json", "2.json", status=1), self.report("app", status=1))


class ManyLaunchers(InFolder):
    def test_the_last_is_followed_as_far_as_the_first(self):
        start = "struct Node { Node* next; int size; };\nvoid report();\n"
        start += SAFE.replace("__global__", "template <int N> __global__")
        steps = "node = node->next; node->size = 1; report();\n" * 100
        launchers = "".join(
            f"void run{n}(Node* node) {{ {steps} reverse<{n}><<<1, {32 + n}>>>(nullptr); }}\n" for n in range(60)
        )
        report = self.report(self.write("a.cu", start + launchers), status=0)
        self.assertEqual(blocks(report), [(32 + n, "launch") for n in range(60)])

    def test_no_proof_where_an_earlier_call_can_bring_a_race_about(self):
        kernel = "static " + KERNEL.replace("data)", "data, int m)").replace("__syncwarp", "if (m != 77) __syncthreads")
        launch = "reverse<<<1, 64>>>(nullptr, {});".format
        after_other_code = f"void other();\nvoid go() {{ *m = 0; other(); {launch('*m')} }}"
        handed_out = "bool keep(void (*)());\nstatic bool kept = keep(set);\n"
        for host in (
            f"static int* const m = new int(0);\nvoid go() {{ {launch('*m')} }}\nvoid set() {{ *m = 77; }}",
            f"static int* const m = new int(0);\nvoid set() {{ *m = 77; }}\n{after_other_code}",
            f"static int* const m = new int(0);\nstatic void set() {{ *m = 77; }}\n{handed_out}{after_other_code}",
            f"extern int* const m = new int(0);\n{after_other_code}",
            f"static int m, *p;\nvoid go() {{ m = 0; *p = 77; {launch('m')} }}\nvoid set() {{ p = &m; }}",
            f"static int m;\nvoid go(int* p) {{ m = 0; *p = 77; {launch('m')} }}\nint* get() {{ return &m; }}",
            f"static void y(int m) {{ {launch('m')} }}\nvoid (*table[])(int) = {{y}};\nvoid go() {{ y(0); }}",
        ):
            with self.subTest(host):
                rules = self.rules("--prove", self.write("a.cu", kernel + host), status=1)
                self.assertIn("smem-missing-barrier", rules)


class EndOfProgram(InFolder):
    def test_handler_that_is_set_after_an_earlier_check_is_followed(self):
        host = """#include <cstdlib>
static void (*handler)();
[[noreturn]] static void die() { if (handler) handler(); abort(); }
static void dump() { reverse<<<1, 96>>>(nullptr); }
int main(int argc, char**) {
  if (argc == 2) die();
  reverse<<<1, 32>>>(nullptr);
  handler = dump;
  if (argc == 3) die();
}
"""
        report = self.report(self.write("a.cu", KERNEL + host), status=1)
        self.assertEqual(blocks(report), [(32, "launch"), (96, "launch")])

    def test_each_check_guards_the_launch(self):
        host = """#include <cstdlib>
[[noreturn]] void die(const char*);
int main(int, char** argv) {
  int threads = atoi(argv[1]);
  if (threads < 1) die("few");
  if (threads > 32) die("many");
  reverse<<<1, threads>>>(nullptr);
}
"""
        self.assertEqual(max(blocks(self.report(self.write("a.cu", KERNEL + host), status=0))), (32, "launch"))


class Coverage(InFolder):
    def test_proof_lists_its_launches(self):
        text = KERNEL + ONE_WARP.replace("; }", ";\n  reverse<<<1, 16>>>(nullptr); }")
        summary = self.lint("--require-proof", self.write("two.cu", text), status=0).stdout
        self.assertIn("'reverse' for these 2 launches: two.cu:7 (32x1x1), two.cu:8 (16x1x1)", summary)
        self.assertEqual({k["proved_for"] for k in self.report("--prove", "two.cu", status=0)["kernels"]}, {"launch"})

    def test_escaped_address_fails_the_proof_until_a_comment_closes_the_gap(self):
        text = KERNEL + "void bench(void (*)(float*));\n" + ONE_WARP.replace("; }", "; bench(reverse); }")
        complaint = self.lint("--require-proof", self.write("escapes.cu", text), status=1).stderr
        self.assertIn("its address goes to code that was not followed", complaint)
        self.assertIn("// smemlint: block", complaint)
        self.lint("--require-proof", self.write("escapes.cu", "// smemlint: block(32)\n" + text), status=0)

    def test_proof_for_any_block_needs_no_launch(self):
        self.write("offered.h", "__global__ void reverse(float*);\n")
        host = "void warm_up() { reverse<<<1, 32>>>(nullptr); }\n"
        self.lint("--require-proof", self.write("offered.cu", '#include "offered.h"\n' + KERNEL + host), status=1)
        self.write("offered.cu", '#include "offered.h"\n' + SAFE + host)
        self.assertIn("'reverse' for any block", self.lint("--require-proof", "offered.cu", status=0).stdout)
        report = json.loads(self.lint("--prove", "--format=json", "offered.cu", status=0).stdout)
        self.assertEqual([kernel["proved_for"] for kernel in report["kernels"]], ["launch", "any-block"])
        self.assertIn("'main' is not in sight", report["kernels"][0]["unseen_launches"][0]["message"])

    def test_missing_file_may_call_a_launcher(self):
        host = LAUNCHER + "void rest();\nint main() { run(nullptr, 32); rest(); }\n"
        self.assertEqual(blocks(self.report(self.write("part.cu", KERNEL + host), status=0)), [(32, "launch")])
        self.lint("--require-proof", "part.cu", status=1)
        self.write("rest.cpp", "void rest() {}\n")
        self.lint("--require-proof", "part.cu", status=0)


class Allowance(InFolder):
    def test_padding_stays_within_what_the_launch_may_use(self):
        roomy = COLUMNS.replace("dim3(32, 32)>>>", "dim3(32, 32), 44 * 1024>>>")
        self.lint("--fix", "--fail-on=never", self.write("full.cu", roomy), status=0)
        self.assertNotIn("[33]", self.read("full.cu"))
        self.assertNotIn("smem-out-of-bounds", self.lint("--fail-on=never", "full.cu", status=0).stdout)
        self.lint("--fix", self.write("free.cu", roomy.replace("44 *", "40 *")), status=0)
