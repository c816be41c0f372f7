"""The manual's recipes for CI, run as they are written, and the machines that they meet."""

import json
import re
import resource

import program
from scratch import CLEAN, RACY, InFolder

KERNEL, LAUNCH = CLEAN.replace("s[64]", "s[SIZE]").split("void launch")


class Shards(InFolder):
    def test_recipe_reaches_the_merge(self):
        section = (program.ROOT / "docs/guide/ci.md").read_text().split("## Shards")[1]
        script = section.split("```")[1].partition("\n")[2].replace("smemlint ", '"$0" --toolkit=none ')
        self.assertIn("1 error, 1 warning.", self.call("sh", "-ec", script, program.PROGRAM, status=1).stdout)


class PreCommit(InFolder):
    def setUp(self):
        super().setUp()
        self.write("Makefile", "")
        self.write("include/k.cuh", KERNEL)
        self.write("src/a.cu", f'#define SIZE 64\n#include "k.cuh"\nvoid launch{LAUNCH}')
        self.hook = re.search(r"entry: smemlint(.*)", (program.ROOT / ".pre-commit-hooks.yaml").read_text())[1].split()

    def test_header_is_analysed_where_it_is_included(self):
        files = self.report(*self.hook, "include/k.cuh", status=0)["files"]
        self.assertEqual([file["path"] for file in files], ["src/a.cu"])
        self.write("include/k.cuh", KERNEL.replace("__syncthreads();", ""))
        self.assertEqual(self.rules(*self.hook, "include/k.cuh", status=1), ["smem-missing-barrier"])

    def test_template_that_only_one_includer_instantiates(self):
        self.write("include/t.cuh", "template <int SIZE> " + KERNEL.replace("__syncthreads();", ""))
        self.write("include/near.cu", '#include "t.cuh"\n')
        self.write("src/far.cu", '#include "t.cuh"\nvoid go(int* out) { reverse<64><<<1, 64>>>(out); }\n')
        self.assertEqual(self.rules(*self.hook, "include/t.cuh", status=1), ["smem-missing-barrier"])

    def test_launch_of_a_kernel_in_another_file(self):
        self.write("lib/k.cu", KERNEL.replace("reverse", "apart").replace("SIZE", "64"))
        self.write("lib/block.h", "#define BLOCK 128\n")
        launch = "__global__ void apart(int* out);\nvoid go(int* out) { apart<<<1, BLOCK>>>(out); }\n"
        self.write("lib/go.cu", '#include "block.h"\n' + launch)
        for changed in ("lib/block.h", "lib/go.cu"):
            report = self.report(*self.hook, changed, status=1)
            self.assertEqual([file["path"] for file in report["files"]], ["lib/go.cu", "lib/k.cu"])
            self.assertIn("smem-out-of-bounds", [finding["rule"] for finding in report["findings"]])

    def test_header_that_nothing_includes(self):
        self.write("part.cuh", '#include "gone.cuh"\nT twice(T x);\n')
        self.assertIn("no source includes them", self.lint(*self.hook, "part.cuh", status=0).stderr)
        self.assertEqual(self.rules(*self.hook, self.write("own.cuh", RACY), status=1), ["smem-missing-barrier"])


class UnwritableCache(InFolder):
    def test_folder_that_cannot_be_made(self):
        self.assertEqual(self.rules("--cache-dir=clean.cu/cache", "racy.cu", status=1), ["smem-missing-barrier"])

    def test_limit_on_the_size_of_files(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512))

        command = [program.PROGRAM, *program.BUNDLED, "--format=json", "--cache-dir=cache", "racy.cu"]
        for edit in ("", "\n"):
            self.write("racy.cu", RACY + edit)
            (finding,) = json.loads(self.call(*command, status=1, preexec_fn=limit).stdout)["findings"]
            self.assertTrue(finding["fixes"][0]["edits"])
        self.assertEqual(list((self.folder / "cache").rglob("llvmcache-*")), [])
