"""Projects as people keep them: build databases, scattered headers, odd encodings and unused code."""

import json
import os
import pty
import signal
import subprocess
import time

import program
from scratch import CLEAN, RACY, STRIDED, InFolder

GUARDED = CLEAN.replace("__syncthreads();", "\n#if !RACE\n__syncthreads();\n#endif")
MISSING = ["smem-missing-barrier"]


class Databases(InFolder):
    def database(self, **entry):
        self.write("build/compile_commands.json", json.dumps([{"directory": str(self.folder / "build"), **entry}]))

    def test_response_file_launcher_and_relative_folders(self):
        self.write("elsewhere/.config/race.h", "#define RACE (A && B)\n")
        self.write("src/k.cu", "#include <race.h>\n" + GUARDED)
        self.write("build/flags.rsp", '-isystem="../elsewhere/.config" -DA=1\n')
        generate = "--generate-code=arch=compute_86,code=[compute_86,sm_86]"
        command = f"ccache nvcc --options-file flags.rsp -Xcompiler=-Wall,-DB=1 {generate} -c ../src/k.cu"
        self.database(file="../src/k.cu", command=command)
        report = self.report("src/k.cu", status=1)
        self.assert_has(report["files"][0], architecture="sm_86", missing=[], inferred=[])

    def test_cpp_file_that_is_compiled_as_cuda(self):
        self.write("src/k.cpp", GUARDED)
        self.database(file="../src/k.cpp", arguments=["clang++", "-x", "cuda", "-DRACE", "-c", "../src/k.cpp"])
        self.assertEqual(self.rules("-p", "build", status=1), MISSING)

    def test_header_on_its_own_borrows_the_nearest_flags(self):
        self.write("src/k.cuh", GUARDED)
        self.database(file="../src/other.cu", command="nvcc -DRACE ../src/other.cu")
        self.assertEqual(self.rules("src/k.cuh", status=1), MISSING)

    def test_missing_response_file_fails_only_its_source(self):
        self.database(file="../clean.cu", command="nvcc @gone.rsp ../clean.cu")
        self.assertIn("gone.rsp", self.lint("clean.cu", status=2).stderr)

    def test_database_that_is_cut_short(self):
        self.write("compile_commands.json", '[{"directory": "/", "file": "a.cu"')
        self.assertIn("is no compile database", self.lint("clean.cu", status=2).stderr)


class Headers(InFolder):
    def test_nearest_header_is_found_whatever_its_case_and_slashes(self):
        self.write("Makefile", "")
        self.write("app/include/util/Race.h", "#define RACE 1\n")
        self.write("other/util/race.h", "#define RACE 0\n")
        self.write("app/src/k.cu", '#include "UTIL\\race.h"\n' + GUARDED)
        report = self.report("app/src/k.cu", status=1)
        self.assert_has(report["files"][0], missing=[], inferred=["app/include/util/Race.h"])

    def test_folder_takes_kernels_that_no_source_includes(self):
        self.write("src/used.cuh", CLEAN)
        self.write("src/part.cu", "int lacks_context = FROM_MAIN;\n")
        self.write("src/main.cu", '#define FROM_MAIN 1\n#include "used.cuh"\n#include "part.cu"\n')
        self.write("src/unused.h", RACY)
        report = self.report("src", status=1)
        self.assertEqual([file["path"] for file in report["files"]], ["src/main.cu", "src/unused.h"])

    def test_header_reached_by_two_paths_is_reported_once(self):
        self.write("src/k.cuh", RACY)
        self.write("src/a/one.cu", '#include "../k.cuh"\n')
        self.write("src/two.cu", '#include "k.cuh"\n')
        self.assertEqual([finding["file"] for finding in self.report("src", status=1)["findings"]], ["src/k.cuh"])


class Encodings(InFolder):
    def test_every_way_of_saving_gives_the_same_text(self):
        text = RACY.replace("  out[", "  /* größe */ out[")
        name = self.write("my kernels/é.cu", text)
        expected = self.lint(name, status=1).stdout
        for encoding, line_end in (("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("latin-1", "\n"), ("utf-16", "\r\n")):
            with self.subTest(encoding=encoding, line_end=line_end):
                (self.folder / name).write_bytes(text.replace("\n", line_end).encode(encoding))
                self.assertEqual(self.lint(name, status=1).stdout, expected)


class UnusedCode(InFolder):
    TEMPLATE = "template <class T, int N> __global__ void fill() { __shared__ T s[N]; s[threadIdx.x] = 1; }\n"

    def unused(self, *arguments, status):
        files = self.report(*arguments, status=status)["files"]
        return [(code["name"], code["comment"]) for file in files for code in file["not_analysed"]]

    def test_it_is_listed_with_the_comment_to_add(self):
        name = self.write("k.cu", CLEAN + self.TEMPLATE + "__device__ int lane() { return threadIdx.x % 32; }\n")
        expected = [("fill", "// smemlint: block(256) instantiate(T, N)"), ("lane", "// smemlint: block(256)")]
        self.assertEqual(self.unused(name, status=0), expected)

    def test_another_file_may_use_it(self):
        self.write("k.cuh", self.TEMPLATE)
        self.write("a.cu", '#include "k.cuh"\n')
        self.write("b.cu", '#include "k.cuh"\nvoid launch() { fill<int, 32><<<1, 32>>>(); }\n')
        self.assertEqual(len(self.unused("a.cu", status=0)), 1)
        self.assertEqual(self.unused("a.cu", "b.cu", status=0), [])

    def test_file_with_nothing_else_is_not_clean(self):
        self.assertEqual(self.rules(self.write("k.cu", self.TEMPLATE), status=1), ["smem-incomplete"])

    def test_wrong_comment_names_the_cause(self):
        for comment, cause in (
            ("blok(32)", "'blok' is none of"),
            ("block(2048)", "expected block("),
            ("instantiate(int, 32) arg(n = 1)", "names no parameter: 'n'"),
            ("instantiate(nothing, 32)", "does not compile"),
        ):
            with self.subTest(comment=comment):
                name = self.write("k.cu", f"// smemlint: {comment}\n{self.TEMPLATE}")
                self.assertIn(cause, self.lint(name, status=2).stderr)


class Cache(InFolder):
    def test_new_header_that_was_missing_is_noticed(self):
        name = self.write("k.cu", '#include "race.h"\n' + GUARDED)
        self.assertEqual(self.rules("--cache-dir=.cache", name, status=0), [])
        self.write("deep/race.h", "#define RACE 1\n")
        self.assertEqual(self.rules("--cache-dir=.cache", name, status=1), MISSING)

    def test_precompiled_headers_change_no_report(self):
        self.write("p/Makefile", "")
        self.write("p/in/size.h", "#pragma once\n#include <utility>\ninline __device__ int last() { return 63; }\n")
        self.write(
            "p/k.cuh", '#include "size.h"\n#include "gone.h"\n' + RACY.replace("63", "last()").split("void launch")[0]
        )
        source = '#ifndef OFF\n#include "k.cuh"\n#define GO reverse<<<1, 64>>>\nvoid f(int* p) { GO(p); }\n#endif\n'

        def compare():
            self.write("p/a.cu", self.read("p/a.cu") + "\n")
            cached = self.report("--cache-dir=cache", "p/a.cu", status=1)
            self.assertEqual(cached, self.report("--no-cache", "p/a.cu", status=1))

        self.write("p/a.cu", source + STRIDED)
        compare()
        self.assertFalse((self.folder / "cache/preambles").exists())
        compare()
        compare()
        (data,) = (self.folder / "cache/preambles").glob("*-data")
        data.write_bytes(data.read_bytes()[:9000])
        compare()
        self.write("p/in/size.h", "inline __device__ int last() { return 2 * threadIdx.x; }\n")
        compare()

    def test_damaged_entry_is_not_used(self):
        expected = self.lint("--cache-dir=.cache", "racy.cu", status=1).stdout
        (entry,) = (self.folder / ".cache").glob("llvmcache-*")
        entry.write_bytes(entry.read_bytes().replace(b'"error"', b'"note" '))
        self.assertEqual(self.lint("--cache-dir=.cache", "racy.cu", status=1).stdout, expected)


class Progress(InFolder):
    def test_only_a_terminal_gets_the_line(self):
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        command = [program.PROGRAM, *program.BUNDLED, "--no-cache", "-j1", "clean.cu", "racy.cu"]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=writer, cwd=self.folder, check=False)
        self.assertIn(b"1 of 2 files", os.read(reader, 4096))
        self.assertEqual(self.lint("clean.cu", "racy.cu", status=1).stderr, "")


class Interruption(InFolder):
    def test_old_report_survives_and_nothing_is_left(self):
        endless = "for (unsigned i = 1; i != 0; i += 2) s[threadIdx.x ^ i * i >> 26] = 1;"
        self.write("slow.cu", f"__global__ void spin() {{ __shared__ int s[1024]; {endless} }}\n")
        self.write("report.txt", "old")
        before = sorted(self.folder.iterdir())
        command = [program.PROGRAM, *program.BUNDLED, "--no-cache", "-o", "report.txt", "slow.cu"]
        with subprocess.Popen(command, cwd=self.folder, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as process:
            time.sleep(1)
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual((self.folder / "report.txt").read_text(), "old")
        self.assertEqual(sorted(self.folder.iterdir()), before)
