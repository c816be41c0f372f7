"""Code and configuration that could be passed over without a word."""

import os

import program
from scratch import CLEAN, RACY, STRIDED, InFolder


class LinkedFolders(InFolder):
    def setUp(self):
        super().setUp()
        self.write("p/own/a.cu", CLEAN)
        self.write("outside/b.cu", RACY)
        (self.folder / "p/more").symlink_to("../outside")

    def test_each_is_entered_once_and_none_leads_upward(self):
        for link, target in (("p/alias", "own"), ("p/own/up", "../.."), ("outside/back", "../p"), ("p/loop", "loop")):
            (self.folder / link).symlink_to(target)
        files = self.report("p", status=1)["files"]
        self.assertEqual([file["path"] for file in files], ["p/more/b.cu", "p/own/a.cu"])

    def test_configuration_reaches_through_the_link(self):
        for text in ("exclude: [more]\n", "exclude: ['*/b.cu']\n", "checks: [-smem-missing-barrier]\n"):
            with self.subTest(text=text):
                self.write("p/.smemlint", text)
                self.assertEqual(self.rules("p", status=0), [])

    def test_header_is_found_there(self):
        self.write("outside/size.h", "#define SIZE 64\n")
        self.write("p/k.cu", "#include <size.h>\n" + CLEAN.replace("64", "SIZE"))
        self.assertEqual(self.report("p/k.cu", status=0)["files"][0]["missing"], [])


class IdleConfiguration(InFolder):
    def warnings(self, *arguments):
        return self.lint("--fail-on=never", "--fixes=none", *arguments, status=0).stderr

    def test_glob_that_matches_nothing(self):
        self.write(".smemlint", "kernels:\n  spred*: {block: [32]}\n  spread: {block: [32]}\n  rev*: {block: [64]}\n")
        (warning,) = self.warnings(".").splitlines()
        self.assertIn("warning: .smemlint: kernels: 'spred*' matches no kernel", warning)

    def test_argument_that_no_kernel_has(self):
        self.write(".smemlint", "kernels:\n  spread: {args: {stride: 1, strid: 2}}\n")
        (warning,) = self.warnings(self.write("a.cu", STRIDED)).splitlines()
        self.assertIn("'spread' has no parameter named 'strid'", warning)

    def test_shards_leave_it_to_the_merge(self):
        self.write(".smemlint", "kernels:\n  spread: {block: [32]}\n  typo: {block: [32]}\n")
        for index in "12":
            self.assertEqual(self.warnings(f"--shard={index}/2", "--format=json", "-o", f"{index}.json", "."), "")
        (warning,) = self.warnings("--merge", "1.json", "2.json").splitlines()
        self.assertIn("'typo'", warning)

    def test_misnamed_file(self):
        self.write("deep/a.cu", CLEAN)
        for name in (".smemlint.yaml", "deep/.smemlint.yml"):
            self.write(name, "min-waste: 5\n")
            self.assertIn(f"'{name}' is not read; name it '.smemlint'", self.warnings("deep"))
        self.assertEqual(self.warnings("--config=.smemlint.yaml", "deep"), "")


class PartialToolkit(InFolder):
    def setUp(self):
        super().setUp()
        self.write("cuda/include/cuda.h", "#define CUDA_VERSION 12080\n")
        self.write("cuda/include/cuda_runtime.h", '#include "crt/host_config.h"\n')

    def test_named_one_is_refused(self):
        finished = program.run("--toolkit=cuda", "clean.cu", cwd=self.folder)
        self.assertEqual(finished.returncode, 2)
        self.assertIn("include/crt/host_config.h", finished.stderr)

    def test_found_one_is_passed_over_until_it_is_whole(self):
        environment = os.environ | {"CUDA_PATH": str(self.folder / "cuda")}
        self.assertNotIn(str(self.folder), program.run("--print-flags", env=environment, check=True).stdout)
        self.write("cuda/include/crt/host_config.h", "")
        self.assertIn(str(self.folder), program.run("--print-flags", env=environment, check=True).stdout)
