"""Whole PTX modules as input."""

import json
import shutil

import program
from scratch import CLEAN, InFolder

HEAD = ".version 8.7\n.target sm_90a\n.address_size 64\n"
START = """.extern .shared .align 16 .b8 pool[];
.visible .entry k(.param .u64 out, .param .u32 n)
.reqntid 64
{
  .reg .pred %p<4>;
  .reg .b32 %r<20>;
  .reg .b64 %rd<9>;
  ld.param.u64 %rd1, [out];
  ld.param.u32 %r9, [n];
  mov.u32 %r1, %tid.x;
  mov.u32 %r2, pool;
"""
END = "  st.global.u32 [%rd1], %r5;\n  ret;\n}\n"
STORE = "  mad.lo.s32 %r3, %r1, 4, %r2;\n  st.shared.u32 [%r3], %r1;\n"
BARRIER = "  bar.sync 0;\n"
LOAD = "  xor.b32 %r4, %r3, 128;\n  ld.shared.u32 %r5, [%r4];\n"
REVERSE = HEAD + START + STORE + BARRIER + LOAD + END
RACY = REVERSE.replace(BARRIER, "")
LOCATED = (
    HEAD + START + "  .loc 1 2 4\n" + STORE + "  .loc 2 7 0 // standard.py:7 @[ k.py:3:8 ]\n" + LOAD + END
) + '.file 1 "k.py"\n.file 2 "site-packages/triton/language/standard.py"\n'
PYTHON = "def k(out):\n    buffer.store(a // 2)\n    x = tl.sum(buffer)\n"
TRITON = program.ROOT / "tests/data/triton"


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


class Reading(InFolder):
    def analyse(self, text, *options, status):
        return self.report(*options, self.write("k.ptx", text), status=status)

    def kernel(self, text, *options, status=0):
        (kernel,) = self.analyse(text, *options, status=status)["kernels"]
        return kernel

    def finding(self, text, *options):
        (finding,) = self.analyse(text, *options, status=1)["findings"]
        return finding


class Launches(Reading):
    def test_directives_give_the_block_and_the_architecture(self):
        report = self.analyse(REVERSE, status=0)
        self.assert_has(report["kernels"][0], block=[64, 1, 1], block_from="launch", wavefronts=4, fully_analysed=True)
        self.assert_has(report["files"][0], architecture="sm_90a", optimised=True)
        self.assertIn("can hide a race", self.lint("k.ptx", status=0).stdout)
        self.assertEqual(self.kernel(REVERSE, "--arch=sm_80")["architecture"], "sm_80")
        self.assert_has(self.kernel(REVERSE.replace(".reqntid 64", ".maxntid 64, 2")), block_from="launch_bounds")
        self.assertEqual(self.kernel(REVERSE.replace(".reqntid 64", ""), "--block=128")["wavefronts"], 8)

    def test_cluster_comes_from_its_directive(self):
        remote = "  mapa.shared::cluster.u32 %r6, %r3, 3;\n  ld.shared::cluster.u32 %r5, [%r6];\n"
        meet = "  barrier.cluster.arrive;\n  barrier.cluster.wait;\n"
        text = REVERSE.replace(BARRIER + LOAD, meet + remote + meet).replace("64\n{", "64\n.reqnctapercluster 4\n{")
        self.assertEqual(self.kernel(text)["assumptions"], [])
        self.assertIn("cluster barrier", self.finding(text.replace(meet + remote, BARRIER + remote))["message"])

    def test_json_of_triton_gives_the_block_and_the_size(self):
        text = REVERSE.replace(".reqntid 64", "")
        self.write("k.json", '{"num_warps": 4, "shared": 512}')
        self.assert_has(self.kernel(text), block=[128, 1, 1], block_from="launch")
        self.write("k.json", '{"num_warps": 4, "shared": 256}')
        self.assertEqual(set(self.rules("k.ptx", status=1)), {"smem-out-of-bounds"})
        self.write("k.json", '{"num_warps": "four"}')
        self.assertIn("k.json:1:1: error: 'num_warps' must be a number", self.lint("k.ptx", status=2).stderr)

    def test_json_of_triton_gives_the_box_of_a_tensor_map(self):
        copy = "  cvta.param.u64 %rd2, map;\n  setp.eq.u32 %p1, %r1, 0;\n  fence.proxy.async;\n" + BARRIER
        copy += "  @%p1 cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%rd2, {%r9}], [%r2];\n"
        copy += "  cp.async.bulk.commit_group;\n  cp.async.bulk.wait_group.read 0;\n"
        text = REVERSE.replace(BARRIER, copy).replace(".u32 n)", ".u32 n, .param .align 64 .b8 map[128])")
        described = '{"shared": 256, "tensordesc_meta": [{"elem_size": 4, "block_size": [%d]}]}'
        self.write("k.json", described % 64)
        self.assertEqual(self.kernel(text)["assumptions"], [])
        self.write("k.json", described % 128)
        self.assertIn("512 bytes", self.finding(text)["message"])

    def test_copy_over_the_address_of_tensor_memory_is_a_note(self):
        code = """  setp.lt.u32 %p1, %r1, 32;
  @%p1 tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [pool], 32;
  setp.eq.u32 %p2, %r1, 0;
  @%p2 mbarrier.init.shared.b64 [pool+64], 1;
  bar.sync 0;
  ld.shared.u32 %r5, [pool];
  bar.sync 0;
  @%p2 mbarrier.arrive.expect_tx.shared.b64 _, [pool+64], 16;
  @%p2 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [pool], [%rd1], 16, [pool+64];
  again: mbarrier.try_wait.parity.shared.b64 %p3, [pool+64], 0;
  @!%p3 bra again;
  @%p1 tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r5, 32;
"""
        text = HEAD.replace("sm_90a", "sm_100a") + START + code + END
        self.assertEqual({f["severity"] for f in self.analyse(text, "--notes", status=0)["findings"]}, {"note"})
        other = text.replace("  bar.sync 0;\n", "  @%p2 st.shared.u32 [pool+4], 1;\n  bar.sync 0;\n", 1)
        self.assertIn("proxy fence", self.finding(other)["message"])

    def test_warpgroups_that_repeat_a_product_store_the_same(self):
        code = """  cvt.u64.u32 %rd2, %r2; shr.u64 %rd2, %rd2, 4;
  wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%r5, %r6}, {A, A, A, A}, %rd2, 0, 1, 1, 0;
  wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
  and.b32 %r4, %r1, 127; mad.lo.s32 %r3, %r4, 4, %r2; st.shared.u32 [%r3+4096], %r5;
"""
        text = HEAD + START.replace("64\n", "256\n") + code + END
        self.analyse(text.replace("A", "%r9"), status=0)
        self.assertEqual(self.finding(text.replace("A", "%r1"))["rule"], "smem-race")

    def test_arguments_have_their_names_in_the_ptx(self):
        text = REVERSE.replace(STORE + BARRIER + LOAD, STORE.replace("%r1, 4,", "%r1, %r9,"))
        self.assertEqual(self.kernel(text, "--arg=n=4")["wavefronts"], 2)
        self.assertEqual(self.finding(text, "--arg=n=32")["ways"], 8)
        text = text.replace(".u32 n)", ".align 4 .b8 n[12])").replace("[n]", "[n+8]")
        self.assertEqual(self.finding(text, "--arg=n+8=16")["ways"], 4)

    def test_trace_gives_the_block_of_its_instantiation(self):
        def entry(size):
            return (START + STORE + END).replace(" k(", f" _Z1kILi{size}ELb1EEvPii(").replace(".reqntid 64", "")

        launch = {"grid": [1, 1, 1], "block": [96, 1, 1]}
        event = {"ph": "X", "cat": "kernel", "name": "void k<8, true>(int*, int)", "args": launch}
        trace = self.write("trace.json", json.dumps({"traceEvents": [event]}))
        kernels = self.analyse(HEAD + entry(4) + entry(8), "--launches", trace, status=0)["kernels"]
        self.assertEqual(
            [(k["name"], k["block_from"]) for k in kernels], [("k<4, true>", "guess"), ("k<8, true>", "launch")]
        )
        self.assertEqual(kernels[1]["block"], [96, 1, 1])

    def test_proof(self):
        loop = "again:\n" + STORE + BARRIER + LOAD + BARRIER
        loop += "  add.s32 %r10, %r10, 1;\n  setp.lt.s32 %p1, %r10, %r9;\n  @%p1 bra again;\n"
        self.assertEqual(self.kernel(HEAD + START + loop + END, "--prove")["races"], "none-proved")
        racy = HEAD + START + loop.replace(LOAD + BARRIER, LOAD) + END
        self.assertEqual(self.kernel(racy, "--prove", status=1)["races"], "found")


class Places(Reading):
    def test_without_a_line_table_findings_stand_in_the_ptx(self):
        finding = self.finding(RACY)
        self.assert_has(finding, file="k.ptx", line=line_of(RACY, "ld.shared"), severity="error", fixes=[])
        self.assertIn("put bar.sync between", json.dumps(finding["related"]))
        self.lint("--fix", "k.ptx", status=1)
        self.assertEqual(self.read("k.ptx"), RACY)

    def test_finding_stands_at_the_users_line_of_python(self):
        self.write("k.py", PYTHON)
        finding = self.finding(LOCATED)
        self.assert_has(finding, file="k.py", line=3, column=9, rule="smem-missing-barrier", fixes=[])
        in_ptx = {place["line"] for place in finding["related"] if place["file"] == "k.ptx"}
        self.assertLessEqual({line_of(LOCATED, "ld.shared"), line_of(LOCATED, "st.shared")}, in_ptx)
        text = self.lint("k.ptx", status=1).stdout
        self.assertIn("3 |     x = tl.sum(buffer)", text)
        self.assertIn("tl.debug_barrier()", text)
        self.assertNotIn("__syncthreads", text)

    def test_nvcc_names_one_call_at_a_time(self):
        chain = "  .loc 1 3 9\n  .loc 2 5 1, function_name $L, inlined_at 1 3 9\n  .loc 2 9 1, inlined_at 2 5 1\n"
        text = HEAD + START + STORE + chain + LOAD + END + '.file 1 "a.cu"\n.file 2 "/usr/local/cuda/include/b.h"\n'
        self.assert_has(self.finding(text), file="a.cu", line=3, column=9)

    def test_comments_and_baselines_silence_it_and_the_cache_notices(self):
        self.write("k.py", PYTHON)
        self.lint("--write-baseline", "known.json", self.write("k.ptx", LOCATED), status=0)
        self.write("k.py", PYTHON.replace("(buffer)", "(buffer)  # of each row"))
        self.lint("--baseline", "known.json", "k.ptx", status=0)
        self.lint("k.ptx", status=1)
        self.write("k.py", PYTHON.replace("(buffer)", "(buffer)  # NOLINT(smem-missing-barrier)"))
        self.lint("k.ptx", status=0)

    def test_cache_of_triton_has_one_finding_for_all_variants(self):
        source = self.folder / self.write("k.py", PYTHON)
        for variant, size in ("A", 256), ("B", 512), ("C", 300_000):
            self.write(f".triton/cache/{variant}/k.ptx", LOCATED.replace('"k.py"', f'"{source}"'))
            self.write(f".triton/cache/{variant}/k.json", json.dumps({"shared": size}))
        report = self.report(".triton/cache", status=1)
        self.assertEqual((len(report["kernels"]), len(report["findings"])), (2, 1))
        self.assertIn("needs 300000 bytes", report["files"][2]["refused"][0]["message"])
        self.assertIn("Triton cannot launch", self.lint(".triton/cache", status=1).stdout)

    def test_folder_with_sources_leaves_its_ptx_alone(self):
        self.write("app/a.cu", CLEAN)
        self.write("app/build/a.ptx", RACY)
        self.assertEqual([file["path"] for file in self.report("app", status=0)["files"]], ["app/a.cu"])
        self.assertIn("would be overwritten", self.lint("app", "-o", "app/build/a.ptx", status=2).stderr)


class Code(Reading):
    def with_stride(self, code, declarations=""):
        """The conflict of a store whose lanes lie %r6 words apart."""
        store = "  mul.lo.s32 %r7, %r1, %r6;\n  mad.lo.s32 %r3, %r7, 4, %r2;\n  st.shared.u32 [%r3], %r1;\n"
        return self.finding(HEAD + declarations + START + code + store + END)["ways"]

    def test_functions_take_registers_parameters_and_structs(self):
        functions = """.func (.reg .b32 twice) double(.reg .b32 x) { add.u32 twice, x, x; ret; }
.func (.param .align 4 .b8 three[12]) spread(.param .b32 x) {
  .reg .b32 %v;
  ld.param.u32 %v, [x];
  call (%v), double, (%v);
  st.param.b32 [three+8], %v;
}
"""
        call = """{ .param .b32 in; .param .align 4 .b8 all[12];
  st.param.b32 [in], 4;
  call.uni (all), spread, (in);
  ld.param.b32 %r6, [all+8]; }
"""
        self.assertEqual(self.with_stride(call, functions), 8)

    def test_tables_and_the_stack_keep_their_values(self):
        code = """.local .align 4 .b8 depot[8];
  ld.const.u32 %r8, [table+4];
  mov.u64 %rd2, depot;
  cvta.local.u64 %rd3, %rd2;
  st.u32 [%rd3+4], %r8;
  ld.local.u32 %r6, [%rd2+4];
"""
        self.assertEqual(self.with_stride(code, ".const .align 4 .b8 table[12] = {1, 0, 0, 0, 16};\n"), 16)

    def test_pointer_that_an_argument_turns_to_shared_memory(self):
        code = """  cvt.u64.u32 %rd2, %r2; cvta.shared.u64 %rd2, %rd2;
  setp.eq.u32 %p1, %r9, 7; selp.b64 %rd3, %rd2, %rd1, %p1; ld.u32 %r5, [%rd3];
"""
        self.assertEqual(self.kernel(HEAD + START + STORE + code + END, "--prove")["races"], "found")

    def test_size_that_is_added_to_an_address_is_no_pointer(self):
        code = """  ld.param.u64 %rd4, [n]; cvta.shared.u64 %rd2, pool; add.s64 %rd3, %rd2, %rd4;
  mad.wide.u32 %rd3, %r1, 4, %rd3; ld.u32 %r5, [%rd3];
"""
        text = (HEAD + START + STORE + code + END).replace(".u32 n)", ".u64 n)")
        self.kernel(text, "--arg=n=0")
        self.assertEqual(self.kernel(text, "--arg=n=4", status=1)["races"], "found")

    def test_bytes_that_the_compiler_reads_and_discards(self):
        writes = "  setp.eq.u32 %p1, %r1, 0;\n  @%p1 st.shared.v2.u32 [pool], {%r1, %r1};\n" + BARRIER
        writes += "  @%p1 st.shared.u8 [pool+7], %r1;\n"
        wide = "  ld.shared.v2.u32 {%r5, %r6}, [pool];\n  add.u32 %r5, %r5, %r6;\n"
        hoisted = "  ld.shared.u32 %r6, [pool+4];\n  selp.b32 %r5, %r6, 1, %p1;\n"
        for harmless, racy in (
            ('  .pragma "used_bytes_mask 127";\n' + wide, '  .pragma "used_bytes_mask 0x8f";\n' + wide),
            (hoisted, hoisted.replace("%r6, 1,", "1, %r6,")),
        ):
            with self.subTest(code=harmless):
                self.assertEqual(self.kernel(HEAD + START + writes + harmless + END)["wavefronts"], 4)
                self.assertEqual(self.kernel(HEAD + START + writes + racy + END, status=1)["races"], "found")

    def test_stack_with_addresses_of_32_bits(self):
        code = ".local .align 4 .b8 depot[8];\nmov.u32 %r8, depot;\nand.b32 %r10, %r1, 4;\nadd.s32 %r8, %r8, %r10;\n"
        self.assertEqual(self.with_stride(code + "st.local.u32 [%r8], 2;\nld.local.u32 %r6, [%r8];\n"), 2)

    def test_each_copy_of_a_line_is_sought(self):
        code = (
            "  .loc 1 3 1\n" + STORE + BARRIER + "  setp.eq.u32 %p1, %r9, 1234567;\n  @%p1 st.shared.u32 [pool], %r1;\n"
        )
        text = HEAD + START + code + END + '.file 1 "k.py"\n'
        self.assertIn("n = 1234567", json.dumps(self.finding(text)["related"]))

    def test_labels_belong_to_their_scope(self):
        doubling = "{ again: shl.b32 %%r6, %%r6, 1; setp.lt.u32 %%p1, %%r6, %d; @%%p1 bra again; }\n"
        self.assertEqual(self.with_stride("mov.u32 %r6, 1;\n" + doubling % 2 + doubling % 8), 8)

    def test_jump_through_a_table(self):
        code = (
            "all: .branchtargets a, b, c;\nbrx.idx 1, all;\na: ret;\nb: mov.u32 %r6, 4;\nbra done;\nc: trap;\ndone:\n"
        )
        self.assertEqual(self.with_stride(code), 4)

    def test_arithmetic(self):
        for code, stride in (
            ("add.cc.u32 %r8, 0xffffffff, 2; addc.u32 %r6, 3, 0;", 4),
            ("sub.cc.u32 %r8, 1, 2; subc.u32 %r6, 9, 0;", 8),
            ("mad.lo.cc.u32 %r8, 0x80000000, 3, 0x80000000; madc.hi.u32 %r6, 0x80000000, 6, 0;", 4),
            ("sad.s32 %r6, -3, 4, 9;", 16),
            ("slct.u32.s32 %r6, 1, 8, -1;", 8),
            ("cnot.b32 %r8, 0; shl.b32 %r6, 2, %r8;", 4),
            ("dp4a.u32.s32 %r6, 0x0302, 0xff05, 1;", 8),
            ("bfind.s32 %r6, -17;", 4),
            ("bfind.shiftamt.u32 %r6, 0x8000;", 16),
            ("copysign.f32 %r8, 0f3F800000, 0fC0800000; cvt.rzi.u32.f32 %r6, %r8;", 4),
        ):
            with self.subTest(code=code):
                self.assertEqual(self.with_stride(code + "\n"), stride)

    def test_unknown_instruction_or_function_makes_it_partial(self):
        for code in "shuffle.everything [%r3];", "call.uni elsewhere, ();":
            with self.subTest(code=code):
                text = HEAD + ".extern .func elsewhere();\n" + START + STORE + code + "\n" + END
                self.assertEqual(self.kernel(text, status=1)["status"], "partial")

    def test_kernels_of_triton_have_the_wavefronts_and_races_of_the_gpu(self):
        for row in map(json.loads, (TRITON / "measured.jsonl").read_text().splitlines()):
            lines = (TRITON / row["file"]).read_text().splitlines(keepends=True)
            shutil.copy((TRITON / row["file"]).with_suffix(".json"), self.folder / "k.json")
            options = [
                "--checks=-smem-bank-conflict",
                *(f"--arg={name}={value}" for name, value in row["args"].items()),
            ]
            with self.subTest(file=row["file"]):
                kernel = self.kernel("".join(lines), *options)
                accesses = [access for access in kernel["accesses"] if access["op"] != "cp.async"]
                self.assertEqual(sum(access["wavefronts"] for access in accesses), row["wavefronts"])
                for barrier in row["needed_barriers"]:
                    report = self.analyse("".join(lines[: barrier - 1] + lines[barrier:]), *options, status=1)
                    self.assertIn("smem-missing-barrier", [finding["rule"] for finding in report["findings"]])


class BadInput(Reading):
    def error(self, text, *options):
        (file,) = self.analyse(text, *options, status=2)["files"]
        self.assertEqual(file["status"], "failed")
        return file["errors"][0]

    def test_saved_in_other_ways(self):
        expected = self.analyse(LOCATED, status=1)
        for data in LOCATED.replace("\n", "\r\n").encode(), LOCATED.encode("utf-8-sig"), LOCATED.encode() + b"\0":
            (self.folder / "k.ptx").write_bytes(data)
            self.assertEqual(self.report("k.ptx", status=1), expected)

    def test_errors_have_their_lines(self):
        line = line_of(REVERSE, BARRIER)
        for code, message in (
            ("bar.sync 0", "after this statement"),
            ("bra nowhere;", "'nowhere' is not defined"),
            ("a: a: bar.sync 0;", "'a' is defined twice"),
            ("mov.u32 %r20, 0;", "'%r20' is not declared"),
            (".shared .q7 x;", "unknown type"),
            (".local .b8 x[99999999999];", "larger than any GPU allows"),
            (".loc 4 1 1", "no .file"),
        ):
            with self.subTest(code=code):
                error = self.error(REVERSE.replace(BARRIER, code + "\n"))
                self.assertEqual(error["line"], line)
                self.assertIn(message, error["message"])
        self.assertIn("must begin with .version", self.error(CLEAN)["message"])

    def test_no_beginning_of_a_file_passes(self):
        for length in range(0, len(LOCATED) - 2, 23):
            with self.subTest(length=length):
                self.assertEqual(self.analyse(LOCATED[:length], status=2)["kernels"], [])

    def test_limits(self):
        self.assertIn("kernel-size", self.error(REVERSE, "--limit", "kernel-size=5")["message"])
        self.assertIn("nesting", self.error(REVERSE.replace(BARRIER, "{" * 3000 + "}" * 3000))["message"])
        self.assertIn("file-size", self.error(REVERSE + " " * (1 << 20), "--limit", "file-size=1")["message"])
