"""Layout fixes for the arrays that are not plain tiles, and one finding for each array."""

import json

import program
from scratch import COLUMNS, InFolder
from test_fixes import Fixing

FLAT = COLUMNS.replace("[32][32]", "[32 * 32]").replace("[y][x]", "[y * 32 + x]").replace("[x][y]", "[x * 32 + y]")
DYNAMIC = FLAT.replace("__shared__ float tile[32 * 32]", "extern __shared__ float tile[]").replace(
    "dim3(32, 32)>", "dim3(32, 32), 4096>"
)
MEMBER = "struct Storage { float tile[32][32]; };\n" + COLUMNS.replace("float tile[32][32]", "Storage s").replace(
    " tile[", " s.tile["
)
PARAMETER = "__device__ float at(float rows[][32], int x, int y) { return rows[x][y]; }\n" + COLUMNS.replace(
    "tile[x][y]", "at(tile, x, y)"
)
ROW_POINTER = COLUMNS.replace("  out[", "  const float* row = tile[x];\n  out[").replace("tile[x][y]", "row[y]")
SEVENTEEN = COLUMNS.replace("[32][32]", "[16][17]").replace("32", "16")
CARVED = """__global__ void transpose(const float* in, float* out) {
  extern __shared__ char pool[];
  int* marks = (int*)pool;
  float* tile = (float*)(marks + 32);
  const int x = threadIdx.x, y = threadIdx.y;
  if (y == 0) marks[x] = x;
  *(tile + y * 32 + x) = in[y * 32 + x];
  __syncthreads();
  out[y * 32 + x] = tile[x * 32 + y] + marks[y];
}
void launch(const float* in, float* out) { transpose<<<1, dim3(32, 32), 128 + 4096>>>(in, out); }
"""
STRUCTS = """struct Body { float x, y, z, mass; };
__global__ void k(Body* out) {
  __shared__ Body bodies[32];
  bodies[threadIdx.x].mass = out[threadIdx.x].x;
  __syncthreads();
  out[threadIdx.x].y = bodies[31 - threadIdx.x].mass;
}
void launch(Body* out) { k<<<1, 32>>>(out); }
"""
TWO_ACCESSES = """__global__ void k(int* out) {
  __shared__ volatile int s[1024];
  s[threadIdx.x * 32] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x % 8 * 32];
}
void launch(int* out) { k<<<1, 32>>>(out); }
"""


def under_false_if(text, statement):
    return text.replace("  __sync", f"#ifdef DEBUG\n  {statement}\n#endif\n  __sync")


class Edits(Fixing):
    def test_flat_array_gets_a_wider_pitch(self):
        wider = FLAT.replace("32 * 32]", "32 * (32 + 1)]").replace("tile[y * 32", "tile[y * (32 + 1)")
        self.assertEqual(self.fixed(FLAT), wider.replace("tile[x * 32", "tile[x * (32 + 1)"))

    def test_layout_that_removes_most_of_a_conflict(self):
        text = """__global__ void k(int* out) {
  __shared__ volatile int s[4096];
  for (int i = threadIdx.x; i < 4096; i += 32) s[i] = i;
  __syncthreads();
  for (int stride = 1; stride <= 128; stride *= 2) out[threadIdx.x] += s[threadIdx.x * stride];
}
void launch(int* out) { k<<<1, 32>>>(out); }
"""
        (fix,) = self.fixes(text)
        self.assertIn("removes most of the conflict", fix["message"])
        # The stores take 128 and the eight loads 8 at best. One swizzle leaves the two widest strides 2 and 4 ways.
        self.assert_has(fix["saving"], wavefronts_before=128 + 63 + 2 * 32, wavefronts_after=128 + 6 + 2 + 4)
        self.assertNotEqual(fix["edits"], [])

    def test_swizzle_keeps_pairs_that_are_read_as_one(self):
        fixed = self.fixed(COLUMNS.replace("[x][y];", "[x][y] + float2((float2&)tile[0][0]).y;"), status=1)
        self.assertIn("byte ^ (byte / 128 % 16 * 8)", fixed)
        self.assertIn("tile_at((float2&)tile[0][0])", fixed)

    def test_column_that_an_argument_bounds_gets_a_function(self):
        loop = "for (int j = 0; j < n; ++j) out[y * 32 + x] += tile[x * 32 + j];"
        text = FLAT.replace("out[y * 32 + x] = tile[x * 32 + y];", loop).replace("out) {\n", "out, int n) {\n")
        fixed = self.fixed(text.replace("(in, out)", "(in, out, 3)"))
        self.assertIn("tile[tile_index(x * 32 + j)]", fixed)
        self.assertIn("tile[32 * 32];", fixed)

    def test_dynamic_array_stays_within_a_size_that_is_no_whole_group(self):
        fixed = self.fixed(DYNAMIC)
        self.assertIn("tile[tile_index(x * 32 + y)]", fixed)
        smaller = fixed.replace("4096", "28 * 28 * 4").replace("* 32 +", "* 28 +").replace("32, 32", "28, 28")
        self.lint("--checks=-smem-bank-conflict", self.write("b.cu", smaller), status=0)

    def test_macro_that_two_kernels_share_gets_a_function_in_both(self):
        one = FLAT.replace("tile[y * 32 + x]", "AT(y, x)").replace("tile[x * 32 + y]", "AT(x, y)")
        other = one.replace("transpose", "again").replace("launch", "relaunch")
        fixed = self.fixed("#define AT(r, c) tile[(r) * 32 + (c)]\n" + one + other)
        self.assertIn("#define AT(r, c) tile[tile_index((r) * 32 + (c))]", fixed)
        self.assertEqual(fixed.count("const auto tile_index"), 2)

    def test_swizzled_array_grows_to_whole_groups(self):
        text = FLAT.replace("32 * 32]", "1030]").replace("tile[x * 32 + y]", "tile[x * 32 + y] + tile[1000 + y % 2]")
        self.assertIn("tile[(1030 + 31) / 32 * 32];", self.fixed(text))

    def test_helper_may_take_one_element(self):
        for parameter, use, argument in (("float& p", "p", "tile[x][y]"), ("float* p", "*p", "&tile[x][y]")):
            with self.subTest(parameter=parameter):
                helper = f"__device__ float get({parameter}) {{ return {use}; }}\n"
                self.assertIn("[y ^ (x & 31)])", self.fixed(helper + COLUMNS.replace("tile[x][y]", f"get({argument})")))

    def test_member_of_a_struct(self):
        self.assertIn("s.tile[x][y ^ (x & 31)]", self.fixed(MEMBER))

    def test_struct_that_is_copied_whole_keeps_its_layout(self):
        copy = "*(Storage*)(out + 1024) = s;"
        self.assert_declined(MEMBER.replace("  out[", f"  {copy}\n  out["), "struct is used as a whole")
        self.assert_declined(under_false_if(MEMBER, copy), "not compiled here")

    def test_parameter_follows_the_rows(self):
        self.assertEqual(self.fixed(PARAMETER), PARAMETER.replace("][32]", "][32 + 1]"))

    def test_parameter_that_other_code_relies_on_stays(self):
        self.assert_declined(under_false_if(PARAMETER, "float b[1][32]; at(b, 0, 0);"), "not compiled here")
        self.assert_declined("__device__ float at(float[][32], int, int);\n" + PARAMETER, "rely on the type")

    def test_row_pointer_leaves_padding(self):
        for start in ("tile[x]", "&tile[x][0]"):
            with self.subTest(start=start):
                text = ROW_POINTER.replace("= tile[x];", f"= {start};")
                self.assertEqual(self.fixed(text), text.replace("[32][32]", "[32][32 + 1]"))

    def test_row_pointer_that_becomes_a_number_forbids_an_edit(self):
        self.assert_declined(ROW_POINTER.replace("row[y]", "row[y] + ((size_t)row & 1)"), "more than a subscript")

    def test_row_pointer_with_an_unbounded_column_is_not_padded(self):
        for condition, use in (("false", "row[y + 32]"), ("x < 31", "row[32]")):
            with self.subTest(use=use):
                fixed = self.fixed(ROW_POINTER.replace("row[y]", f"row[y] + ({condition} ? {use} : 0)"))
                self.assertIn("tile[32][32];", fixed)
                self.assertIn(f"tile_at({use})", fixed)

    def test_unused_padding_gives_way_to_a_swizzle(self):
        fixed = self.fixed(SEVENTEEN)
        self.assertIn("tile[16][16];", fixed)
        self.assertEqual(self.report("a.cu", status=0)["kernels"][0]["wavefronts"], 16)

    def test_padding_that_the_text_names_stays(self):
        text = SEVENTEEN.replace("  __sync", "  if (false) tile[y][16] = 0;\n  __sync")
        self.lint("--fix", "--fail-on=never", self.write("a.cu", text), status=0)
        self.assertIn("tile[16][17", self.read("a.cu"))

    def test_macro_that_only_inactive_code_uses_forbids_an_edit(self):
        text = "#define AT(r, c) tile[(r) * 32 + (c)]\n" + under_false_if(FLAT, "AT(1, 0) = 0;")
        self.assert_declined(text, "not compiled here names it on line 1")

    def test_edit_that_changes_a_value_is_refused(self):
        text = COLUMNS.replace("tile[x][y]", "tile[x][y] + __builtin_COLUMN()")
        self.assert_declined(text, "compute other values")


class Pointers(Fixing):
    def assert_stays(self, text):
        self.assertEqual(self.fixed(text, "--checks=-*,smem-bank-conflict", status=1), text)

    def test_parts_carved_from_dynamic_memory(self):
        fixed = self.fixed(CARVED)
        for access in ("marks[x]", "*(tile + y * 32 + x)", "tile[x * 32 + y]", "marks[y]"):
            self.assertIn(f"pool_at({access})", fixed)
        self.assertIn("dim3(32, 32), 128 + 4096>>>", fixed)
        self.assertEqual(self.report("a.cu", status=0)["kernels"][0]["wavefronts"], 1 + 3 * 32)

    def test_other_views_of_a_tile_are_moved_with_it(self):
        for use in ("(&tile[0][0])[x]", "((float*)tile)[x]", "*(tile[1] + x)", "reinterpret_cast<int&>(tile[0][x])"):
            with self.subTest(use=use):
                fixed = self.fixed(COLUMNS.replace("tile[x][y];", f"tile[x][y] + {use} + sizeof(tile);"))
                self.assertIn(f"tile_at(tile[x][y]) + tile_at({use}) + sizeof(tile);", fixed)

    def test_size_that_is_no_whole_group_is_not_left(self):
        fixed = self.fixed(CARVED)
        smaller = fixed.replace("4096", "28 * 28 * 4").replace("* 32 +", "* 28 +").replace("32, 32", "28, 28")
        self.lint("--checks=-smem-bank-conflict", self.write("b.cu", smaller), status=0)

    def test_pointer_may_move_and_be_chosen(self):
        moving = "const float* at = y < 8 ? tile : tile + 0; at += y; for (int i = 0; i < x; ++i) at = at + 32;\n  out["
        fixed = self.fixed(CARVED.replace("out[", moving).replace("tile[x * 32 + y]", "*at++"))
        self.assertIn("pool_at(*at++)", fixed)

    def test_pointer_may_be_null(self):
        optional = "const float* extra = nullptr; if (!in) extra = tile; if (extra) out[0] = extra[1];\n  out["
        self.assertIn("pool_at(extra[1])", self.fixed(CARVED.replace("out[", optional)))

    def test_vector_from_a_macro_stays_whole(self):
        text = "#define VECTOR(v) (reinterpret_cast<float4*>(&(v))[0])\n" + COLUMNS.replace(
            "tile[y][x] = in[y * 32 + x];", "if (x < 8) VECTOR(tile[y][4 * x]) = ((float4*)in)[y * 8 + x];"
        ).replace("tile[x][y]", "tile[x % 8][x / 8]")
        fixed = self.fixed(text)
        self.assertIn("tile_at(VECTOR(tile[y][4 * x])) =", fixed)
        self.assertIn("sizeof(element) <= 16", fixed)

    def test_pointer_that_leaves_or_may_point_elsewhere_forbids_an_edit(self):
        for statement in (
            "if (!in) tile = out;",
            "float* other = in ? tile : out; out[1] = other[0];",
            "if (!in) *(float**)out = tile;",
            "if (!in) out[0] = *(float*)(size_t)tile;",
            "if (!in) out[0] = first(tile);",
            "float*& other = tile; if (!in) other[1] = 0;",
            "if (!in) { Three copy = *(Three*)tile; out[0] = copy.z; }",
            "if (!in) BOTH(tile[0]);",
            "\n#ifdef DEBUG\n  tile[1] = 0;\n#endif\n",
        ):
            with self.subTest(statement=statement):
                head = """__device__ float first(float* p) { return p[0]; }
                struct Three { float x, y, z; };
                #define BOTH(v) v = (&v)[1]
                """
                self.assert_stays(head + CARVED.replace("  out[y", f"  {statement}\n  out[y"))

    def test_second_name_for_dynamic_memory_forbids_an_edit(self):
        second = CARVED.replace("  const int x", "  extern __shared__ int words[];\n  const int x")
        self.assert_stays(second.replace("marks[y]", "words[y]"))
        self.assert_stays(under_false_if(second, "words[40] = 0;"))
        self.assert_stays(under_false_if(CARVED, "extern __shared__ int words[]; words[40] = 0;"))
        self.assert_stays("extern __shared__ int words[];\n" + under_false_if(DYNAMIC, "words[40] = 0;"))

    def test_other_build_that_declares_a_name_otherwise_forbids_an_edit(self):
        pointer, array = "  float* tile = (float*)(marks + 32);\n", "  extern __shared__ char pool[];\n"
        for own, text in (
            (pointer, f"#ifdef GLOBAL\n  float* tile = out;\n#else\n{pointer}#endif\n"),
            (pointer, "  float* tile =\n#ifdef GLOBAL\n  out\n#else\n  (float*)(marks + 32)\n#endif\n  ;\n"),
            (array, f"#ifndef GLOBAL\n{array}#endif\n"),
        ):
            with self.subTest(text=text):
                self.assert_stays(CARVED.replace(own, text))

    def test_file_that_another_build_includes_forbids_an_edit(self):
        self.assert_declined(under_false_if(COLUMNS, '#include "debug.inc"'), "includes a file on line 6")

    def test_advice_names_the_line_at_which_a_pointer_is_lost(self):
        self.assert_declined(CARVED.replace("+ marks[y]", "+ ((size_t)marks & 1)"), "cannot be followed on line 9")


class Structs(Fixing):
    def test_each_element_is_padded(self):
        text = STRUCTS.replace(
            "bodies[threadIdx.x].mass = out[threadIdx.x].x", "bodies[threadIdx.x] = out[threadIdx.x]"
        )
        padded = text.replace("Body bodies", "struct { Body value; char padding[4]; } bodies")
        self.assertEqual(
            self.fixed(text), padded.replace("x] = out", "x].value = out").replace("].mass", "].value.mass")
        )

    def test_members_of_an_aligned_struct_are_swizzled(self):
        fixed = self.fixed(STRUCTS.replace("struct Body", "struct alignas(16) Body"))
        self.assertIn("bodies_at(bodies[31 - threadIdx.x].mass)", fixed)
        self.assertEqual(self.report("a.cu", status=0)["kernels"][0]["wavefronts"], 2)

    def test_member_function_is_read(self):
        def with_method(body):
            method = f"mass; __device__ float weight() const {{ return {body}; }} }};"
            return STRUCTS.replace("mass; };", method).replace(
                "  out[thr", "  if (!out) bodies[0].weight();\n  out[thr"
            )

        self.assertIn("bodies[0].value.weight()", self.fixed(with_method("2 * mass")))
        for body in ("((const float4*)this)->w", "this[1].x", "(&x)[5]"):
            with self.subTest(body=body):
                self.assert_declined(with_method(body), "address is taken")

    def test_type_that_another_array_shares_stays(self):
        self.assertIn("Body bodies[32], spare[2];", self.fixed(STRUCTS.replace("[32];", "[32], spare[2];")))


class Advice(Fixing):
    def test_array_of_structs(self):
        helper = "};\n__device__ float mass(const Body* all, int i) { return all[i].mass; }\n"
        text = STRUCTS.replace("};\n", helper, 1).replace(
            "bodies[31 - threadIdx.x].mass", "mass(bodies, 31 - threadIdx.x)"
        )
        advice = self.fixes(text)[0]
        self.assertIn("splitting 'bodies' into an array for each member", advice["message"])
        self.assert_has(advice["saving"], wavefronts_before=8, wavefronts_after=2)

    def test_swizzle_for_cute_has_the_cost_that_is_promised(self):
        self.write("library/cute/tensor.hpp", "__device__ inline float get(const float* p, int i) { return p[i]; }\n")
        text = "#include <cute/tensor.hpp>\n" + FLAT.replace("tile[x * 32 + y]", "get(tile, x * 32 + y)")
        report = self.report(self.write("a.cu", text), "--", "-isystem", "library", status=1)
        (advice,) = report["findings"][0]["fixes"]
        self.assertIn("Swizzle<5, 2, 5> of the offset in bytes", advice["message"])
        swizzle = "__device__ int moved(int i) { return (4 * i ^ (4 * i & 31 << 2 + 5) >> 5) / 4; }\n"
        by_hand = FLAT.replace("tile[y * 32 + x]", "tile[moved(y * 32 + x)]").replace("x * 32 + y", "moved(x * 32 + y)")
        entry = self.report(self.write("b.cu", swizzle + by_hand), status=0)["kernels"][0]
        self.assertEqual(advice["saving"]["wavefronts_after"], entry["wavefronts"])


class OneForEachArray(InFolder):
    def setUp(self):
        super().setUp()
        self.write("a.cu", TWO_ACCESSES)

    def test_worst_access_stands_for_the_others(self):
        (finding,) = self.report("a.cu", status=1)["findings"]
        self.assert_has(finding, line=3, ways=32, total_waste=31 + 7, share=38 / 40)
        self.assertIn(5, [note["line"] for note in finding["related"]])

    def test_text_ends_with_the_worst_arrays(self):
        last = self.lint("a.cu", status=1).stdout.splitlines()[-1]
        self.assertEqual(last, "  a.cu:3: 's' in 'k': 38, 95% of the kernel's")

    def test_small_share_is_a_note(self):
        self.lint("--min-waste=94", "a.cu", status=1)
        (finding,) = self.report("--min-waste=96", "--notes", "a.cu", status=0)["findings"]
        self.assertEqual(finding["severity"], "note")
        self.write(".smemlint", "min-waste: 96\n")
        self.lint("a.cu", status=0)
        self.lint("--min-waste=0", "a.cu", status=1)
        self.assertIn("from 0 to 100", self.lint("--min-waste=101", "a.cu", status=2).stderr)

    def test_comment_silences_only_its_own_access(self):
        self.write("a.cu", TWO_ACCESSES.replace("= 1;", "= 1; // NOLINT"))
        self.assertEqual([finding["line"] for finding in self.report("a.cu", status=1)["findings"]], [5])

    def test_baseline_with_a_finding_for_each_access_still_silences_them(self):
        baseline = program.ROOT / "tests/data/baseline_of_two_conflicts.json"
        self.assertEqual(len(json.loads(baseline.read_text())["findings"]), 2)
        self.lint("--baseline", baseline, "a.cu", status=0)

    def test_baseline_holds_when_the_worst_access_goes_and_not_when_another_comes(self):
        self.lint("--write-baseline=known.json", "a.cu", status=0)
        self.write("a.cu", TWO_ACCESSES.replace("= 1;", "= 1; // NOLINT"))
        self.lint("--baseline=known.json", "a.cu", status=0)
        self.write("a.cu", TWO_ACCESSES.replace("}\nvoid", "  out[32] += s[threadIdx.x % 2 * 32];\n}\nvoid"))
        self.lint("--baseline=known.json", "a.cu", status=1)

    def test_cost_on_varied_data_lies_inside_the_range(self):
        text = TWO_ACCESSES.replace(
            "s[threadIdx.x * 32] = 1;", "for (int i = 0; i < 32; ++i) s[32 * i + threadIdx.x] = 1;"
        )
        self.write("a.cu", text.replace("threadIdx.x % 8 * 32", "out[threadIdx.x] & 1023"))
        (entry,) = self.report("a.cu", status=0)["kernels"]
        self.assertLess(entry["wavefronts"], entry["typical_wavefronts"])
        self.assertLess(entry["typical_wavefronts"], entry["worst_wavefronts"])
