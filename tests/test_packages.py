"""The archive, the wheel and the conda package, each run with nothing but glibc 2.28, and the GitHub Action."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import program
from scratch import COLUMNS, InFolder

TOOLS = program.ROOT / ".release-tools"
GLIBC = TOOLS / "x86_64-conda-linux-gnu/sysroot/lib64"
GLIBC_FILES = ("ld-linux-x86-64.so.2", "libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "librt.so.1")
HOST_CODE = "#include <iostream>\n#include <vector>\n#include <math.h>\n#include <sys/time.h>\n#include <cuda_fp16.h>\n"
ENTER = 'mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && exec unshare --root "$0" --wd /work "$@"'


class Packages(InFolder):
    @classmethod
    def setUpClass(cls):
        if program.PROGRAM != program.ROOT / "build/bin/smemlint" or not GLIBC.exists():
            raise unittest.SkipTest("the packages come from the default build, with the release tools")
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.packages = Path(folder.name)
        subprocess.run([program.ROOT / "tools/release", "--no-build", cls.packages], check=True)

    def package(self, pattern):
        (path,) = self.packages.glob(pattern)
        self.assertLess(path.stat().st_size, 60e6)
        return path

    def check_in_bare_root(self):
        """Runs the smemlint that is installed under root/opt."""
        root = self.folder / "root"
        for name in ("dev", "lib64", "proc", "tmp", "work"):
            (root / name).mkdir()
        for name in GLIBC_FILES:
            shutil.copy(GLIBC / name, root / "lib64")
        if subprocess.run(["unshare", "--map-root-user", "--mount", "true"], capture_output=True).returncode != 0:
            self.skipTest("this machine allows no user namespace")

        def run(*arguments, status):
            enter = ["unshare", "--map-root-user", "--mount", "sh", "-c", ENTER, root]
            return self.call(*enter, "/opt/bin/smemlint", *arguments, status=status, env={"PATH": os.environ["PATH"]})

        self.write("root/work/columns.cu", HOST_CODE + COLUMNS)
        self.write("root/work/racy.cu", self.read("racy.cu"))
        findings = json.loads(run("--format=json", ".", status=1).stdout)["findings"]
        self.assertCountEqual([each["rule"] for each in findings], ["smem-bank-conflict", "smem-missing-barrier"])
        run("--fix", ".", status=0)
        self.assertIn("__syncthreads();", self.read("root/work/racy.cu"))
        kernels = json.loads(run("--format=json", "--prove", ".", status=0).stdout)["kernels"]
        self.assertEqual([each["races"] for each in kernels], ["none-proved", "none-proved"])

    def test_archive(self):
        (self.folder / "root/opt").mkdir(parents=True)
        self.call("tar", "-xf", self.package("*.tar.gz"), "-C", "root/opt", "--strip-components=1")
        self.check_in_bare_root()

    def test_wheel(self):
        install = ["install", "--no-index", "--prefix", "root/opt", self.package("*.whl")]
        self.call(TOOLS / "bin/python", "-m", "pip", *install)
        self.check_in_bare_root()

    def test_conda_package(self):
        create = ["create", "--yes", "--offline", "--always-copy", "--prefix", self.folder / "root/opt"]
        private = {"MAMBA_ROOT_PREFIX": str(self.folder / "mamba"), "HOME": str(self.folder)}
        self.call("micromamba", *create, self.package("*.conda"), env=os.environ | private)
        self.check_in_bare_root()

    def test_action(self):
        archive = self.package("*.tar.gz")
        self.assertIn("packaging/action.sh", (program.ROOT / "action.yml").read_text())

        def step(status, **inputs):
            runner = {"RUNNER_TEMP": str(self.folder), "GITHUB_PATH": str(self.folder / "path")}
            given = {"ARCHIVE": str(archive), "SHA256": "", "ARGUMENTS": ""} | inputs
            script = program.ROOT / "packaging/action.sh"
            return self.call(script, status=status, env=os.environ | runner | given).stdout

        checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
        self.assertIn(checksum, (self.packages / "SHA256SUMS").read_text())
        arguments = "--toolkit=none --format github\nracy.cu"
        self.assertIn("::error file=racy.cu,line=", step(1, SHA256=checksum, ARGUMENTS=arguments))
        self.assertTrue((Path(self.read("path").strip()) / "smemlint").is_file())
        self.assertEqual(step(0, ARCHIVE=archive.as_uri()), "")
        self.assertIn("SHA-256", step(2, SHA256="0" * 64))
        self.assertIn("names no file", step(2, ARCHIVE="missing.tar.gz"))
