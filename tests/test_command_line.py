"""The options, the exit statuses and the JSON report, as a user's script sees them."""

import json
import os
import pty
import re
import subprocess
import unittest
from pathlib import Path

import program
from scratch import CLEAN, EXITING, FILES, RACY, InFolder


class Usage(InFolder):
    def test_help_lists_only_our_options(self):
        text = self.lint("--help", status=0).stdout
        self.assertIn("--bank-model", text)
        self.assertLess(len(text.splitlines()), 110)

    def test_version(self):
        self.assertRegex(self.lint("--version", status=0).stdout, r"^smemlint \d+\.\d+\.\d+\n$")

    def test_no_input(self):
        self.assertIn("no file", self.lint(status=2).stderr)

    def test_bad_option_is_named(self):
        for *arguments, cause in (
            ("--frobnicate", "--frobnicate"),
            ("--format=yaml", "yaml"),
            ("--color=red", "red"),
            ("--bank-model=fermi", "fermi"),
            ("--fail-on=note", "note"),
            ("--arch=hopper", "hopper"),
            ("--arch=sm_11", "sm_11"),
            ("--block=0", "cannot be launched"),
            ("--block=64,32", "cannot be launched"),
            ("--block=32x8", "32x8"),
            ("--block=1,1,1,1", "1,1,1,1"),
            ("--arg=n", "NAME=NUMBER"),
            ("--arg=nothing=1", "nothing"),
            ("--kernel=nothing", "nothing"),
            ("--kernel=[", "no glob"),
            ("--checks=smem-rice", "smem-rice"),
            ("--shared-bytes=-1", "shared-bytes"),
            ("--max-steps=0", "max-steps"),
            ("--solver-limit=0", "solver-limit"),
            ("--grid=0", "at least 1"),
            ("--block-index=-1", "block-index"),
            ("--grid=4", "--block-index=4", "outside the grid"),
            ("--shard=3/2", "3/2"),
            ("--time-limit=soon", "soon"),
            ("-p", "absent", "absent"),
            ("-j", "many", "many"),
            ("--toolkit=.", "no CUDA toolkit"),
            ("--", "-I", "needs a value"),
            ("--", "-std=c++4", "c++4"),
        ):
            with self.subTest(arguments=arguments):
                self.assertIn(cause, self.lint("clean.cu", *arguments, status=2).stderr)


class Options(InFolder):
    def test_fail_on(self):
        for level, on_warning, on_error in (("warning", 1, 1), ("error", 0, 1), ("never", 0, 0)):
            with self.subTest(level=level):
                self.assertIn("warning:", self.lint("--fail-on", level, "strided.cu", status=on_warning).stdout)
                self.assertIn("error:", self.lint(f"--fail-on={level}", "racy.cu", status=on_error).stdout)

    def test_checks_apply_in_order(self):
        files = ("racy.cu", "strided.cu")
        self.assertEqual(self.rules("--checks=-*,smem-bank-*", *files, status=1), ["smem-bank-conflict"])
        self.assertEqual(self.rules("--checks=-smem-bank-conflict", *files, status=1), ["smem-missing-barrier"])
        self.assertEqual(self.rules("--checks=smem-bank-conflict,-*", *files, status=0), [])

    def test_kernel_matches_the_plain_name(self):
        report = self.report("--kernel=spr?ad", "racy.cu", "strided.cu", status=1)
        self.assertEqual([kernel["name"] for kernel in report["kernels"]], ["demo::spread<int>"])

    def test_block(self):
        (kernel,) = self.report("--block=1,1,2", "--checks=-*", "racy.cu", status=0)["kernels"]
        self.assert_has(kernel, block=[1, 1, 2], block_from="option")

    def test_arg(self):
        self.assert_has(self.report("--arg", "stride=0x10", "strided.cu", status=1)["findings"][0], ways=16)

    def test_shared_bytes(self):
        self.assertNotIn("smem-out-of-bounds", self.rules("--shared-bytes=252", "strided.cu", status=1))
        self.assertIn("smem-out-of-bounds", self.rules("--shared-bytes=251", "strided.cu", status=1))

    def test_bank_model(self):
        self.assertEqual(self.rules("--bank-model=kepler64", "strided.cu", status=0), [])

    def test_notes_are_counted_when_hidden_and_never_fail(self):
        name = self.write("flag.cu", CLEAN.replace("s[threadIdx.x] = threadIdx.x", "s[0] = 1").replace("63 -", "0 *"))
        self.assertIn("1 note hidden", self.lint(name, status=0).stdout)
        self.assertEqual(self.rules("--notes", name, status=0), ["smem-race"])

    def test_allow_exited_threads(self):
        name = self.write("exiting.cu", EXITING)
        self.assertEqual(self.rules(name, status=1), ["smem-divergent-barrier"])
        self.assertEqual(self.rules("--allow-exited-threads", name, status=0), [])

    def test_max_steps(self):
        name = self.write(
            "long.cu", CLEAN.replace("__syncthreads();", "for (int i = 0; i < 999; ++i) __syncthreads();")
        )
        report = self.report("--max-steps=50", name, status=1)
        self.assert_has(report["kernels"][0], status="partial", races="none-found")
        self.assertEqual([finding["rule"] for finding in report["findings"]], ["smem-incomplete"])

    def test_time_limit(self):
        endless = "for (unsigned i = 1; i != 0; i += 2) s[threadIdx.x ^ i * i >> 26] = i;"
        name = self.write("endless.cu", CLEAN.replace("__syncthreads();", endless))
        finished = program.run(*program.BUNDLED, "--time-limit=1", "--max-steps=99999999999", name, cwd=self.folder)
        self.assertIn(finished.returncode, (1, 2))
        self.assertIn("--time-limit", finished.stdout + finished.stderr)

    def test_architecture_comes_from_the_option_then_the_flags(self):
        name = self.write(
            "arch.cu", CLEAN.replace("__syncthreads();", "#if __CUDA_ARCH__ < 900\n__syncthreads();\n#endif")
        )
        flags = ("--", "-gencode", "arch=compute_90,code=sm_90", "-gencode=arch=compute_75,code=sm_75")
        self.assert_has(self.report("clean.cu", status=0), architecture="sm_80")
        self.assert_has(self.report(name, *flags, status=1), architecture="sm_90")
        self.assert_has(self.report("--arch=sm_86", name, *flags, status=0), architecture="sm_86")

    def test_nvcc_flags_reach_the_parse(self):
        self.write("include/wait.h", "#define WAIT __syncthreads();\n")
        name = self.write(
            "flags.cu", '#include "wait.h"\n' + CLEAN.replace("__syncthreads();", "WAIT").replace("64", "N")
        )
        flags = ("-I", "include", "-Xcompiler", "-fPIC,-DN=64", "-O3", "--use_fast_math", "-o", "flags.o")
        self.assert_has(self.report(name, "--", *flags, status=0)["kernels"][0], block=[64, 1, 1], status="analysed")
        self.assertFalse((self.folder / "flags.o").exists())

    def test_print_flags(self):
        flags = self.lint("--print-flags", "--arch=sm_90", "--", "--std=c++20", "-lineinfo", status=0).stdout.split()
        self.assertLessEqual({"--cuda-gpu-arch=sm_90", "-std=c++20"}, set(flags))
        self.assertNotIn("-lineinfo", flags)


class Inputs(InFolder):
    def test_missing_file(self):
        finished = self.lint("--fail-on=never", "absent.cu", status=2)
        self.assertRegex(finished.stderr, "absent.cu.*No such file")
        self.assertEqual(finished.stdout, "")

    def test_missing_file_does_not_hide_the_others(self):
        report = self.report("absent.cu", "racy.cu", status=2)
        self.assertEqual([file["status"] for file in report["files"]], ["failed", "analysed"])
        self.assertEqual(len(report["findings"]), 1)

    def test_kernel_that_does_not_compile(self):
        name = self.write("broken.cu", "__global__ void broken(int* out) { *out = undeclared; }\n" + RACY)
        finished = self.lint("--format=json", "--checks=-smem-incomplete", "--fail-on=never", name, status=2)
        self.assertRegex(finished.stderr, "'broken'.*undeclared")
        kernels = json.loads(finished.stdout)["kernels"]
        self.assertEqual({k["name"]: k["status"] for k in kernels}, {"broken": "failed", "reverse": "analysed"})

    def test_file_that_is_not_cuda(self):
        name = self.write("prose.cu", "This is no program.\n")
        self.assertIn("prose.cu:1:1: error:", self.lint(name, status=2).stderr)

    def test_file_without_kernels(self):
        self.assertEqual(self.report(self.write("empty.cu", ""), status=0)["kernels"], [])

    def test_host_error_and_missing_header_harm_no_kernel(self):
        name = self.write("host.cu", '#include "absent.h"\n' + CLEAN + "int host() { return absent(); }\n")
        report = self.report(name, status=0)
        self.assert_has(report["files"][0], missing=["absent.h"])
        self.assert_has(report["kernels"][0], status="analysed", block_from="launch")
        self.assertRegex(self.lint(name, status=0).stdout, r"(?s)not found.*absent\.h.*host\.cu:9")

    def test_folder_gives_its_cu_files_once_and_in_order(self):
        for name in ("src/b.cu", "src/a/deep.cu", "src/.hidden/c.cu", "src/other.txt"):
            self.write(name, CLEAN)
        report = self.report("src", "./src/b.cu", status=0)
        self.assertEqual([file["path"] for file in report["files"]], ["src/a/deep.cu", "src/b.cu"])

    def test_folder_without_sources(self):
        self.write("docs/readme.txt", "")
        self.assertIn("no .cu file", self.lint("docs", status=2).stderr)

    def test_each_kernel_that_does_not_compile_is_counted(self):
        self.write("a.cu", "".join(f"__global__ void {name}(Unknown x) {{ __syncthreads(); }}\n" for name in "abc"))
        self.assertEqual([kernel["name"] for kernel in self.report("a.cu", status=2)["kernels"]], ["a", "b", "c"])

    def test_finding_in_a_header_is_reported_once(self):
        self.write("kernel.cuh", RACY)
        names = [self.write(name, '#include "kernel.cuh"\n') for name in ("one.cu", "two.cu")]
        (finding,) = self.report(*names, status=1)["findings"]
        self.assertEqual((Path(finding["file"]).name, finding["line"]), ("kernel.cuh", 5))

    def test_output_is_the_same_for_any_number_of_jobs(self):
        outputs = {self.lint("--no-cache", *jobs, ".", status=1).stdout for jobs in (["-j1"], ["-j", "3"], [])}
        self.assertEqual(len(outputs), 1)


class Projects(InFolder):
    def test_database_gives_a_file_its_flags(self):
        name = self.write("sized.cu", CLEAN.replace("64", "N"))
        entry = {"directory": str(self.folder), "file": name, "command": f"nvcc -DN=64 -arch=sm_90 -c {name}"}
        self.write("out/compile_commands.json", json.dumps([entry]))
        self.lint(name, status=2)
        self.assert_has(self.report("-p", "out", name, status=0)["kernels"][0], block=[64, 1, 1])
        (self.folder / "out").rename(self.folder / "build")
        self.assert_has(self.report(name, status=0)["kernels"][0], block=[64, 1, 1])

    def test_merged_shards_equal_one_run(self):
        for index in (1, 2):
            self.lint("--format=json", "--fail-on=never", f"--shard={index}/2", "-o", f"{index}.json", ".", status=0)
        self.assertEqual(self.report("--merge", "1.json", "2.json", status=1), self.report(".", status=1))

    def test_cache_follows_headers_and_options(self):
        self.write("kernel.cuh", CLEAN)
        arguments = ("--cache-dir=kept", self.write("main.cu", '#include "kernel.cuh"\n'))
        first = self.report(*arguments, status=0)
        self.assertTrue(any((self.folder / "kept").iterdir()))
        self.assertEqual(self.report(*arguments, status=0), first)
        self.assertIn("smem-out-of-bounds", self.rules("--block=128", *arguments, status=1))
        self.write("kernel.cuh", RACY)
        self.assertEqual(self.rules(*arguments, status=1), ["smem-missing-barrier"])

    def test_cached_run_without_notes_costs_a_later_one_no_precondition(self):
        body = "__shared__ int s[200];\nfor (int i = threadIdx.x; i < n; i += 64) s[i] = i;"
        source = self.write("a.cu", f"// smemlint: block(64)\n__global__ void fill(int n) {{\n{body}\n}}\n")
        self.lint("--cache-dir=kept", source, status=0)
        self.assertIn("while n <= 200", self.lint("--cache-dir=kept", "--notes", source, status=0).stdout)

    def test_no_cache_writes_none(self):
        self.lint("--no-cache", "--cache-dir=kept", "clean.cu", status=0)
        self.assertEqual({path.name for path in self.folder.iterdir()}, FILES.keys())


class Output(InFolder):
    def test_file_gets_what_standard_output_would(self):
        self.write("report.txt", "an older and longer report\n" * 99)
        self.assertEqual(self.lint("-o", "report.txt", "racy.cu", status=1).stdout, "")
        self.assertEqual((self.folder / "report.txt").read_text(), self.lint("racy.cu", status=1).stdout)

    def test_unwritable_file(self):
        self.assertIn("absent/report.txt", self.lint("-o", "absent/report.txt", "clean.cu", status=2).stderr)

    def test_source_is_not_overwritten(self):
        self.assertIn("source file", self.lint("-o", "clean.cu", "racy.cu", status=2).stderr)
        self.assertEqual((self.folder / "clean.cu").read_text(), CLEAN)

    def test_colour_adds_only_escapes(self):
        plain = self.lint("racy.cu", status=1).stdout
        coloured = self.lint("--color=always", "racy.cu", status=1).stdout
        self.assertNotEqual(coloured, plain)
        self.assertEqual(re.sub(r"\x1b\[[0-9;]*m", "", coloured), plain)

    def on_terminal(self, *options, no_colour=""):
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        command = [program.PROGRAM, *program.BUNDLED, *options, "racy.cu"]
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}
        self.assertEqual(subprocess.run(command, stdout=writer, cwd=self.folder, env=environment).returncode, 1)
        return os.read(reader, 4096)

    def test_terminal_gets_colour_unless_refused(self):
        self.assertIn(b"\x1b[", self.on_terminal())
        self.assertNotIn(b"\x1b[", self.on_terminal("--color=never"))
        self.assertNotIn(b"\x1b[", self.on_terminal(no_colour="1"))

    def test_errors_come_first_then_conflicts_by_wasted_wavefronts(self):
        name = self.write(
            "ranked.cu",
            """__global__ void ranked() {
              __shared__ volatile int s[1024], a[1024], b[1024];
              a[threadIdx.x * 4] = 1; __syncthreads();
              b[threadIdx.x * 32] = 1; __syncthreads();
              for (int i = 0; i < 10; ++i) { s[threadIdx.x * 2] = i; __syncthreads(); }
              s[0] = threadIdx.x;
            }
            void launch() { ranked<<<1, 32>>>(); }""",
        )
        self.assertEqual([finding["line"] for finding in self.report(name, status=1)["findings"]], [6, 4, 5, 3])


class Json(InFolder):
    def test_conflict(self):
        report = self.report("strided.cu", status=1)
        (file,), (kernel,), (finding,) = report["files"], report["kernels"], report["findings"]
        self.assert_has(report, schema=1, toolkit=None)
        self.assert_has(file, path="strided.cu", status="analysed", missing=[])
        self.assert_has(kernel, name="demo::spread<int>", mangled="_ZN4demo6spreadIiEEvPT_i", file="strided.cu", line=2)
        self.assert_has(kernel, block=[32, 1, 1], block_from="launch", status="analysed", races="none-proved")
        self.assert_has(kernel, wavefronts=2, ideal_wavefronts=1)
        self.assert_has(kernel["launch"], file="strided.cu", line=7)
        (access,) = kernel["accesses"]
        self.assert_has(access, file="strided.cu", line=4, op="store", bytes=4, wavefronts=2, ideal_wavefronts=1)
        self.assert_has(finding, rule="smem-bank-conflict", severity="warning", kernel="demo::spread<int>", ways=2)
        self.assert_has(finding, file="strided.cu", line=4, column=3)
        self.assertIn("2-way", finding["message"])

    def test_race_lists_its_other_access(self):
        report = self.report("racy.cu", status=1)
        self.assert_has(report["kernels"][0], races="found")
        other = report["findings"][0]["related"][0]
        self.assert_has(other, file="racy.cu", line=3, column=3)
        self.assertIn("writes", other["message"])

    def test_kernel_without_a_launch(self):
        (kernel,) = self.report(self.write("bare.cu", CLEAN[: CLEAN.index("void launch")]), status=0)["kernels"]
        self.assertIsNone(kernel["launch"])
        self.assert_has(kernel, block=[64, 1, 1], block_from="guess", races="none-found")


@unittest.skipUnless(program.has_toolkit(), "needs a CUDA toolkit")
class Toolkit(InFolder):
    def test_toolkit_that_was_found_can_be_named(self):
        found = program.report_of(*program.TOOLKIT, "racy.cu", cwd=self.folder)
        self.assertTrue(Path(found["toolkit"], "include/cuda.h").exists())
        self.assertEqual(program.report_of("--toolkit", found["toolkit"], "racy.cu", cwd=self.folder), found)
        self.assertEqual(found["findings"], self.report("racy.cu", status=1)["findings"])
