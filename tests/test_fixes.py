"""Fixes: what is proposed, what is declined, and how files are written."""

import shutil

import program
from scratch import CLEAN, COLUMNS, RACY, InFolder

SWIZZLED = COLUMNS.replace("tile[y][x]", "tile[y][x ^ (y & 31)]").replace("tile[x][y]", "tile[x][y ^ (x & 31)]")
ORDERED = RACY.replace("  out[", "  __syncthreads();\n  out[")


def kernel(body, threads=64, before=""):
    return (
        f"{before}__global__ void k(int* out, int n) {{\n  __shared__ int s[256];\n  const int t = threadIdx.x;\n"
        f"{body}}}\nvoid launch(int* out, int n) {{ k<<<1, {threads}>>>(out, n); }}\n"
    )


class Fixing(InFolder):
    def fixed(self, text, *options, status=0):
        self.lint("--fix", *options, self.write("a.cu", text), status=status)
        return self.read("a.cu")

    def fixes(self, text, *options):
        report = self.report(*options, self.write("a.cu", text), status=1)
        return [fix for finding in report["findings"] for fix in finding["fixes"]]

    def assert_declined(self, text, reason):
        (advice,) = self.fixes(text)
        self.assertEqual(advice["edits"], [])
        self.assertIn(reason, advice["message"])
        self.assertEqual(self.fixed(text, status=1), text)


class Layouts(Fixing):
    def test_no_padding_that_breaks_a_template_which_only_the_host_instantiates(self):
        helper = "__device__ float at(float (*m)[32], int x, int y) { return m[x][y]; }\n"
        other = "template <class T> __global__ void j(T* o) { T r[2][32] = {}; *o = at(r, 1, 1); }\n"
        text = helper + COLUMNS.replace("tile[x][y]", "at(tile, x, y)") + other
        self.assert_declined(text + "void also(float* o) { j<<<1, 1>>>(o); }\n", "does not compile")

    def test_swizzle_wins_over_padding_by_memory(self):
        (fix,) = self.fixes(COLUMNS)
        self.assert_has(fix["saving"], wavefronts_before=1056, wavefronts_after=64, extra_bytes=0)
        self.assertEqual(set(fix["bank_map"]["turn"]), {0})
        self.assertEqual(self.fixed(COLUMNS), SWIZZLED)
        self.assertEqual(self.report("a.cu", status=0)["kernels"][0]["wavefronts"], 64)

    def test_swap_where_every_access_walks_a_column(self):
        text = COLUMNS.replace("tile[y][x]", "tile[x][y]").replace("[32][32]", "[32][64]")
        self.assertEqual(self.fixed(text), text.replace("[x][y]", "[y][x]").replace("[32][64]", "[64][32]"))

    def test_padding_where_a_macro_holds_the_subscripts(self):
        text = "#define AT(r, c) tile[r][c]\n" + COLUMNS.replace("tile[x][y]", "AT(x, y)")
        self.assertEqual(self.fixes(text)[0]["saving"]["extra_bytes"], 128)
        self.assertEqual(self.fixed(text), text.replace("[32][32]", "[32][32 + 1]"))

    def test_lost_resident_blocks_are_stated(self):
        text = "#define AT(r, c) tile[r][c]\n" + COLUMNS.replace("tile[x][y]", "AT(x, y)")
        text = text.replace("[32][32]", "[356][32]").replace("dim3(32, 32)", "dim3(32, 2)")
        text = text.replace("tile[y][x] =", "for (int r = y; r < 32; r += 2) tile[r][x] =")
        (fix,) = self.fixes(text, "--arch=sm_90")
        self.assert_has(fix["saving"], resident_blocks_before=5, resident_blocks_after=4)
        self.assertIn("room for 4 resident blocks in place of 5", fix["message"])

    def test_named_extent_gets_a_check(self):
        fixed = self.fixed("constexpr int width = 32;\n" + COLUMNS.replace("[32][32]", "[32][width]"))
        self.assertIn("[width];\n  static_assert(width % 32 == 0,", fixed)

    def test_other_ways_into_the_array_forbid_an_edit(self):
        for use, reason in (
            ("((size_t)&tile[0][0] & 1)", "address is taken on line 6"),
            ("[](float* all) { return all[40]; }((float*)tile)", "used as a pointer"),
            ("[](float& first) { return (&first)[40]; }(tile[0][0])", "address is taken"),
            ("[](float (&all)[32][32]) { return all[0][0]; }(tile)", "used as a whole"),
            ("tile[0][32 + x]", "a subscript may leave its row"),
        ):
            with self.subTest(use=use):
                self.assert_declined(COLUMNS.replace("tile[x][y];", f"tile[x][y] + {use};"), reason)

    def test_inactive_code_forbids_an_edit(self):
        text = COLUMNS.replace("  __sync", "#ifdef DEBUG\n  out[0] = tile[0][1];\n#endif\n  __sync")
        self.assert_declined(text, "not compiled here names it on line 6")

    def test_no_instantiation_gets_slower(self):
        text = "template <int Pad> " + COLUMNS.replace("[32][32]", "[32][32 + Pad]").replace(
            "transpose<<<", "transpose<1><<<1, dim3(32, 32)>>>(in, out); transpose<0><<<"
        )
        self.assert_declined(text, "every instantiation")

    def test_no_edit_in_a_system_header(self):
        head, launch = COLUMNS.split("void launch")
        self.write("library/tile.h", head.replace("__global__", "__device__"))
        caller = "__global__ void k(const float* in, float* out) { transpose(in, out); }\n"
        text = f"#include <tile.h>\n{caller}void launch{launch.replace('transpose', 'k')}"
        self.lint(
            "--fix", self.write("a.cu", text), "--notes", "--fail-on=never", "--", "-isystem", "library", status=0
        )
        self.assertEqual(self.read("library/tile.h"), head.replace("__global__", "__device__"))

    def test_header_is_not_fixed_at_the_cost_of_another_file(self):
        head = "#define AT(r, c) tile[r][c]\ntemplate <int Pad> " + COLUMNS.split("void launch")[0]
        head = head.replace("[32][32]", "[32][32 + Pad]").replace("tile[x][y]", "AT(x, y)")
        self.write("p/tile.cuh", head)
        for pad in (0, 31):
            launch = f"void f(float* p) {{ transpose<{pad}><<<1, dim3(32, 32)>>>(p, p); }}"
            self.write(f"p/{pad}.cu", f'#include "tile.cuh"\n{launch}\n')
        self.assertTrue(self.report("p/0.cu", status=1)["findings"][0]["fixes"][0]["edits"])
        self.assertFalse(self.report("p", status=1)["findings"][0]["fixes"][0]["edits"])
        self.lint("--fix", "p", status=1)
        self.assertEqual(self.read("p/tile.cuh"), head)

    def test_flat_array_gets_advice_whose_figure_holds(self):
        text = COLUMNS.replace("[32][32]", "[1024]").replace("[y][x]", "[y * 32 + x]").replace("[x][y]", "[x * 32 + y]")
        text = text.replace("  const int x", "  out[0] = (size_t)tile & 1;\n  const int x")
        (advice,) = self.fixes(text)
        self.assertIn("column ^ (row & 31) in rows of 32 elements", advice["message"])
        by_hand = text.replace("tile[y * 32 + x]", "tile[y * 32 + (x ^ y)]").replace("x * 32 + y", "x * 32 + (y ^ x)")
        entry = self.report(self.write("b.cu", by_hand), status=0)["kernels"][0]
        self.assertEqual((advice["edits"], advice["saving"]["wavefronts_after"]), ([], entry["wavefronts"]))

    def test_advice_keeps_the_vectors_that_the_source_asks_for(self):
        body = "  ((int4*)s)[t] = ((int4*)out)[t];\n  __syncthreads();\n"
        body += "  out[t] = ((volatile int*)s)[t % 8 * 32 + t / 8];\n"
        self.assertIn("<< 2)", self.fixes(kernel(body))[0]["message"])
        self.assertEqual(self.fixes(kernel(body.replace("t % 8 * 32 + t / 8", "t * 4")), "--fixes=thorough"), [])

    def test_own_runs_get_advice_whose_figure_holds(self):
        runs = "  for (int i = 0; i < 8; ++i) ((volatile int*)s)[t * 8 + i] = out[i];\n"
        text = kernel(runs + "  out[0] = (size_t)s & 1;\n", threads=32)
        advice = self.fixes(text)[-1]
        self.assertIn("own run of 8 elements", advice["message"])
        entry = self.report(self.write("b.cu", text.replace("t * 8 + i", "i * 32 + t")), status=0)["kernels"][0]
        self.assertEqual(advice["saving"]["wavefronts_after"], entry["wavefronts"])


class Orderings(Fixing):
    def test_cheapest_primitive(self):
        for threads, barrier in ((32, "__syncwarp"), (64, "__syncthreads")):
            text = kernel("  s[t] = t;\n  out[t] = s[blockDim.x - 1 - t];\n", threads)
            self.assertEqual(self.fixed(text), text.replace("  out[t]", f"  {barrier}();\n  out[t]"))

    def test_barrier_stays_out_of_a_branch_and_above_comments_and_pragmas(self):
        reads = "  // Half of them.\n#pragma unroll\n  for (int i = 0; i < 2; ++i)\n"
        reads += "    if (t < 32) out[t] += s[63 - t - i];\n"
        self.assertEqual(
            self.fixed(kernel("  s[t] = t;\n" + reads)), kernel("  s[t] = t;\n  __syncthreads();\n" + reads)
        )

    def test_body_gets_braces(self):
        helper = "__device__ void pass(int* s, int* out) {\n  s[threadIdx.x] = 1;\n  __syncthreads();\n"
        helper += "  *out += s[63 - threadIdx.x];\n}\n"
        mended = kernel(
            "  for (int i = 0; i < 3; ++i) {\n    pass(s, out); // again\n    __syncthreads();\n  }\n", 64, helper
        )
        for gap in (" ", "\n    "):
            with self.subTest(gap=gap):
                text = kernel(f"  for (int i = 0; i < 3; ++i){gap}pass(s, out); // again\n", 64, helper)
                self.assertEqual(self.fixed(text), mended)

    def test_one_run_makes_every_fix_and_a_second_none(self):
        text = kernel("  for (int i = 0; i < n; ++i) {\n    s[t] = i;\n    out[t] += s[63 - t];\n  }\n")
        fixed = self.fixed(text)
        self.assertEqual(fixed.count("__syncthreads();"), 2)
        self.assertIn("applied 0 fixes", self.lint("--fix", "a.cu", status=0).stderr)
        self.assertEqual(self.read("a.cu"), fixed)

    def test_no_barrier_that_only_some_threads_reach(self):
        text = kernel("  if (t < 64) {\n    s[t] = t;\n    out[t] = s[63 - t];\n  }\n  __syncthreads();\n", 128)
        self.assertEqual(self.fixed(text, "--checks=-*,smem-missing-barrier", status=1), text)

    def test_no_barrier_where_each_thread_s_data_decides_whether_it_comes(self):
        for guard in ("if (out[t] == -100) return;", "if (n == 7 && out[t] * out[t] == 1 << 20) return;"):
            with self.subTest(guard=guard):
                text = kernel(f"  {guard}\n  s[t] = t;\n  out[t] = s[63 - t];\n")
                self.assertEqual(self.fixed(text, status=1), text)

    def test_barrier_goes_before_a_continue_that_only_some_threads_take(self):
        loop = "  int sum = 0;\n  for (int i = 0; i < 8; ++i) {\n    s[t] = out[t + i];\n    __syncthreads();\n"
        text = kernel(loop + "    if (sum == 123456789) continue;\n    sum += s[63 - t];\n  }\n  out[t] = sum;\n")
        self.assertEqual(self.fixed(text), text.replace("    s[t] =", "    __syncthreads();\n    s[t] ="))

    def test_no_warp_barrier_where_an_argument_can_part_the_threads(self):
        text = kernel("  s[t] = t;\n  out[t] = s[t ^ (n == 77777 ? 32 : 1)];\n")
        self.assertEqual(self.fixed(text), text.replace("  out[t]", "  __syncthreads();\n  out[t]"))

    def test_barrier_in_host_device_code_is_for_the_device_only(self):
        helper = "__host__ __device__ int pass(int* p, int own) {\n  p[own] = own;\n  return p[63 - own];\n}\n"
        text = kernel("  out[t] = pass(s, t);\n", 64, helper)
        guarded = "#ifdef __CUDA_ARCH__\n  __syncthreads();\n#endif\n  return"
        self.assertEqual(self.fixed(text), text.replace("  return", guarded))

    def test_no_barrier_inside_an_operator(self):
        swap = "struct P { int* p; };\n__device__ int NAME(P s, int t) {\n  s.p[t] = t;\n  return s.p[63 - t];\n}\n"
        text = kernel("  out[t] = NAME(P{s}, t);\n", 64, swap)
        self.assertEqual(self.fixes(text.replace("NAME", "operator+")), [])
        self.assertEqual(len(self.fixes(text.replace("NAME", "operator_of"))), 1)

    def test_no_barrier_in_a_helper_that_the_host_evaluates_while_compiling(self):
        helper = "template <class T> __host__ __device__ constexpr T pass(T* p, int t) {\n"
        helper += "  p[t] = t;\n  return p[63 - t];\n}\n"
        check = "constexpr int test() { int p[64] = {}; return pass(p, 1); }\n"
        check += "void f() { static_assert(test() == 0); }\n"
        self.assertEqual(self.fixes(kernel("  out[t] = pass(s, t);\n", 64, helper) + check), [])

    def test_fix_is_checked_in_the_templates_that_only_the_host_instantiates(self):
        helper = "__device__ void pass(int* p, int* out) {\n  p[threadIdx.x] = 1;\n  *out = p[63 - threadIdx.x];\n}\n"
        other = "template <int N> __global__ void j(int* o) { if (threadIdx.x < N) pass(o, o); __syncthreads(); }\n"
        text = kernel("  pass(s, out);\n", 64, helper + other) + "void also(int* out) { j<32><<<1, 64>>>(out); }\n"
        self.assertEqual(self.fixes(text), [])
        self.assertEqual(len(self.fixes(text.replace("j<32>", "j<64>"))), 1)

    def test_shared_helper_is_left_when_another_kernel_would_diverge(self):
        helper = "__device__ void pass(int* p, int* out) {\n  p[threadIdx.x] = 1;\n  *out = p[63 - threadIdx.x];\n}\n"
        other = "__global__ void j(int* out) { if (threadIdx.x < 32) pass(out, out); __syncthreads(); }\n"
        text = kernel("  pass(s, out);\n", 64, helper + other) + "void also(int* out) { j<<<1, 64>>>(out); }\n"
        self.assertEqual(self.fixed(text, "--kernel=k", status=1), text)
        self.assertIn("__syncthreads();\n  *out", self.fixed(kernel("  pass(s, out);\n", 64, helper)))

    def test_no_fix_for_a_kernel_that_was_not_understood(self):
        text = kernel('  s[t] = t;\n  out[t] = s[63 - t];\n  __syncthreads();\n  asm volatile("frob.shared;");\n')
        self.assertIn("smem-missing-barrier", self.rules(self.write("a.cu", text), status=1))
        self.assertEqual(self.fixed(text, status=1), text)

    def test_wait_count_in_inline_ptx(self):
        text = kernel(
            '  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"'
            ' ::"r"((unsigned)__cvta_generic_to_shared(s + t)),'
            ' "l"(out + t));\n  asm volatile("cp.async.commit_group;");\n  asm volatile("cp.async.wait_group 1;");\n'
            "  out[t] = s[t];\n"
        )
        self.assertEqual(self.fixed(text), text.replace("wait_group 1", "wait_group 0"))

    def test_cases_of_the_suite(self):
        for name in ("async_barrier_without_wait", "async_wait_count_off_by_one", "named_barrier_aliased_results"):
            with self.subTest(name=name):
                shutil.copy(program.ROOT / f"tests/cases/sync/{name}.bug.cu", self.folder / "a.cu")
                self.assertIn("applied 1 fix ", self.lint("--fix", "a.cu", status=0).stderr)


class Writing(Fixing):
    def test_encoding_line_ends_and_permissions_stay(self):
        for encoding, end in (("utf-8-sig", "\r\n"), ("latin-1", "\n"), ("utf-16", "\r\n"), ("utf-8", "\n")):
            with self.subTest(encoding=encoding):
                before, after = (
                    text.replace("  out[y", "  /* é */ out[y").replace("\n", end).encode(encoding)
                    for text in (COLUMNS + RACY.replace("launch", "go"), SWIZZLED + ORDERED.replace("launch", "go"))
                )
                path = self.folder / "a.cu"
                path.write_bytes(before)
                path.chmod(0o750)
                self.lint("--fix", "a.cu", status=0)
                self.assertEqual((path.read_bytes(), path.stat().st_mode & 0o777), (after, 0o750))
                self.assertEqual(list(self.folder.glob("a.cu.*")), [])

    def test_link_stays_a_link(self):
        (self.folder / "link.cu").symlink_to("racy.cu")
        self.lint("--fix", "link.cu", status=0)
        self.assertTrue((self.folder / "link.cu").is_symlink())
        self.assertEqual(self.read("racy.cu"), ORDERED)

    def test_diff_changes_nothing_and_applies(self):
        self.write("two kinds.cu", (COLUMNS + "\n" * 9 + RACY.replace("launch", "go")).rstrip())
        diff = self.lint("--diff", "two kinds.cu", "racy.cu", "clean.cu", status=1).stdout
        self.assertEqual(self.read("racy.cu"), RACY)
        self.call("patch", "-p1", "--fuzz=0", input=diff)
        self.assertEqual(self.read("two kinds.cu"), (SWIZZLED + "\n" * 9 + ORDERED.replace("launch", "go")).rstrip())
        self.assertEqual((self.read("racy.cu"), self.read("clean.cu")), (ORDERED, CLEAN))

    def test_export_for_clang_apply_replacements(self):
        self.write("a.cu", "// é\n" + COLUMNS)
        (self.folder / "fixes").mkdir()
        self.lint("--export-fixes", "fixes/all.yaml", "a.cu", "racy.cu", status=1)
        self.call("clang-apply-replacements-22", "fixes")
        self.assertEqual((self.read("a.cu"), self.read("racy.cu")), ("// é\n" + SWIZZLED, ORDERED))

    def test_search_can_be_turned_off(self):
        self.assertEqual(self.fixes(COLUMNS, "--fixes=none"), [])

    def test_quick_search_says_when_it_stops(self):
        self.write("a.cu", "".join(RACY.replace("reverse", f"k{n}").replace("launch", f"f{n}") for n in range(12)))
        self.assertIn("cut short", self.lint("a.cu", status=1).stdout)
        self.assertIn("--fix mends 12 findings", self.lint("--fixes=thorough", "a.cu", status=1).stdout)
