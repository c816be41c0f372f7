"""Input that is too large, too deep, endless or hostile gets a quick answer that is never "clean"."""

import json
import os
import resource
import signal
import subprocess
import unittest
from pathlib import Path

import program
from scratch import CLEAN, RACY, InFolder

SECONDS = 200 if program.SANITIZER else 40


def kernel(body, before="", threads=64):
    start = "__global__ void k(int* out) {\n__shared__ int s[2048];\nconst unsigned t = threadIdx.x;\n"
    return f"{before}\n{start}{body}\n}}\nvoid launch(int* out) {{ k<<<1, {threads}>>>(out); }}\n"


def doubling(first, step, levels):
    return first + "".join(step.format(level, level - 1) for level in range(1, levels + 1))


class Capped(InFolder):
    """Runs under a cap on processor time and, but for ASan's shadow memory, on the address space."""

    def run_capped(self, *arguments, mebibytes=4096, **keywords):
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
            if not program.SANITIZER:
                resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

        return program.run(*program.BUNDLED, "--no-cache", *arguments, cwd=self.folder, preexec_fn=cap, **keywords)

    def assert_answer(self, text, status, words, *arguments, **keywords):
        finished = self.run_capped(self.write("a.cu", text), *arguments, **keywords)
        self.assertIn(words, finished.stdout + finished.stderr)
        self.assertEqual(finished.returncode, status)


class Limits(Capped):
    def test_file_size(self):
        self.write("large.h", "/" * (3 << 20))
        for text in (CLEAN + "/" * (3 << 20), CLEAN + '#include "large.h"\n'):
            self.assert_answer(text, 2, "more than 2 MiB; --limit file-size=N", "--limit=file-size=2")
            self.assert_answer(text, 0, "", "--limit=file-size=4")

    def test_nesting(self):
        deep = kernel(f"s[{'(' * 100_000}t{')' * 100_000}] = 0;")
        self.assert_answer(deep, 2, "--limit nesting=N")
        self.assert_answer(kernel(f"s[{'(' * 2100}t{')' * 2100}] = 0;"), 0, "", "--limit=nesting=2200")

    def test_recursion(self):
        templates = "template <int N> struct A { enum { n = A<N - 1>::n }; }; template <> struct A<0> { enum { n }; };"
        calls = "constexpr int f(int n) { return n ? f(n - 1) : 0; }"
        for text in (kernel("s[t] = A<1100>::n;", templates), kernel("constexpr int n = f(1100); s[t] = n;", calls)):
            self.assert_answer(text, 2, "--limit recursion=N")
            self.assert_answer(text, 0, "", "--limit=recursion=1200")
        endless = "__device__ int f(int* s, int n) { return s[n] + f(s, n + 1); }"
        self.assert_answer(kernel("out[t] = f(s, t);", endless), 1, "recursive")

    def test_macros(self):
        macros = doubling("#define M0\n", "#define M{0} M{1} M{1}\n", 50)
        self.assert_answer(kernel("M50", macros), 2, "--limit macros=N")

    def test_kernel_size(self):
        step = "__device__ void f{0}(int* s) {{ f{1}(s); f{1}(s); }}\n"
        calls = doubling("__device__ void f0(int* s) { s[threadIdx.x] += 1; }\n", step, 50)
        self.assert_answer(kernel("f50(s);", calls), 2, "--limit kernel-size=N", "--limit=kernel-size=50000")

    def test_kernel_without_shared_memory_is_not_inlined(self):
        step = "__device__ void f{0}(int* s) {{ f{1}(s); f{1}(s); }}\n"
        calls = doubling("__device__ void f0(int* s) { s[threadIdx.x] += 1; }\n", step, 50)
        self.assert_answer(kernel("f50(out);", calls), 0, "", "--limit=kernel-size=100")

    def test_memory(self):
        macros = doubling("#define M0 s[t] += t * t + 1;\n", "#define M{0} M{1} M{1}\n", 50)
        self.assert_answer(kernel("M50", macros), 2, "300 MiB of memory; --limit memory=N", "--limit=memory=300")
        if not program.SANITIZER:
            self.assert_answer(kernel("M50", macros), 2, "no more memory", mebibytes=1024)

    def test_shared_size(self):
        self.assert_answer(kernel("__shared__ char big[64ull << 30]; big[t] = 0;"), 1, "fit on no GPU")

    def test_wrong_limit(self):
        self.assert_answer(CLEAN, 2, "'size' is none of file-size, nesting", "--limit=size=1")
        self.assert_answer(CLEAN, 2, "NAME=N", "--limit=memory=0")


class Loops(Capped):
    def entry(self, body, status=0):
        finished = self.run_capped("--format=json", "--max-steps=300000", self.write("a.cu", kernel(body)))
        self.assertEqual(finished.returncode, status, finished.stdout + finished.stderr)
        report = json.loads(finished.stdout)
        return report["kernels"][0], report["findings"]

    def test_billion_periodic_rounds_are_counted_exactly(self):
        for step, ways in (("", 1), ("__syncthreads();", 1), ("", 2)):
            loop = (
                f"for (int i = 0; i < 1000000000; ++i) {{ ((volatile int*)s)[{ways} * t + i % 4 * 128] = i; {step} }}"
            )
            entry, _ = self.entry(loop, status=int(ways > 1))
            self.assert_has(entry, status="analysed", wavefronts=2 * ways * 10**9)

    def test_fault_in_a_late_round_names_it(self):
        loop = "for (int i = 0; i < 1000000000; ++i) { s[i == 765432109 ? 0 : t] = t; __syncthreads(); }"
        _, (finding,) = self.entry(loop, status=1)
        self.assertIn("iteration 765432109", json.dumps(finding))

    def test_unwritten_value_is_followed_through_the_loop(self):
        _, findings = self.entry("int sum = 0; for (int i = 0; i < 1000000000; ++i) sum += s[t]; out[t] = sum;", 1)
        self.assertEqual([finding["rule"] for finding in findings], ["smem-uninitialized-read"])

    def test_endless_loop(self):
        for body in ("for (;;) s[t] = 0;", "for (unsigned i = 0;; ++i) { s[t + i % 2 * 64] = i; __syncthreads(); }"):
            self.assert_answer(kernel(body), 1, "this loop never ends")

    def test_loop_that_does_not_repeat_is_not_guessed(self):
        loop = "for (unsigned i = 0, x = 1; i < 1000000000; ++i) { x = x * x + i; s[t + x % 3 * 64] = i; }"
        self.assert_has(self.entry(loop, status=1)[0], status="partial")


class BadInput(Capped):
    def test_binary_file(self):
        (self.folder / "a.cu").write_bytes(program.PROGRAM.read_bytes()[:200_000])
        self.assertEqual(self.run_capped("a.cu").returncode, 2)

    def test_unknown_asm(self):
        self.assert_answer(kernel('s[t] = 0; asm volatile("frob {{[;");'), 1, "smem-incomplete")

    def test_include_cycle(self):
        self.write("b.h", '#include "c.h"\n')
        self.write("c.h", '#include "b.h"\n')
        self.assert_answer('#include "b.h"\n', 2, "nested too deeply")

    def test_full_disk(self):
        with Path("/dev/full").open("w") as full:
            command = [program.PROGRAM, *program.BUNDLED, "racy.cu"]
            finished = subprocess.run(command, cwd=self.folder, stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual((finished.returncode, "No space left" in finished.stderr), (2, True))

    def test_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        finished = subprocess.run([program.PROGRAM, *program.BUNDLED, "racy.cu"], cwd=self.folder, stdout=writing)
        self.assertEqual(finished.returncode, -signal.SIGPIPE)

    @unittest.skipIf(program.SANITIZER, "LeakSanitizer does not work under strace")
    def test_database_runs_and_writes_nothing(self):
        self.write("cc", "#!/bin/sh\ntouch ran\n")
        (self.folder / "cc").chmod(0o755)
        flags = "-ccbin ./cc -fplugin=./p.so -Xclang -load -Xclang ./p.so -fpass-plugin=./p.so -MD -MF out.d -o out.o"
        flags += " -Xcompiler -fplugin=./p.so,-ftime-trace=out.t --config=./p.so -B. -wrapper ./cc $(./cc)"
        entry = {"directory": str(self.folder), "file": "a.cu", "command": f"./cc {flags} -c a.cu"}
        self.write("compile_commands.json", json.dumps([entry]))
        self.write("a.cu", RACY)
        tracing = ["strace", "-f", "-o", "calls", "-e", "trace=execve,openat"]
        self.call(*tracing, program.PROGRAM, *program.BUNDLED, "--no-cache", "a.cu", status=1)
        self.assertEqual(self.read("calls").count("execve("), 1)
        # Precompiled headers go to a file in memory.
        calls = [line for line in self.read("calls").splitlines() if '"/proc/self/fd/' not in line]
        self.assertNotRegex("\n".join(calls), r'O_WRONLY|O_CREAT|/p\.so"')
