"""A few small sources in a temporary folder, for the tests of the command line."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import program

CLEAN = """__global__ void reverse(int* out) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = s[63 - threadIdx.x];
}
void launch(int* out) { reverse<<<1, 64>>>(out); }
"""
RACY = CLEAN.replace("__syncthreads();", "")
EXITING = CLEAN.replace("__syncthreads();", "if (threadIdx.x == 63) return; __syncthreads();").replace("63 - ", "")
STRIDED = """namespace demo {
template <class T> __global__ void spread(T* out, int stride) {
  extern __shared__ T s[];
  s[threadIdx.x * stride] = threadIdx.x;
}
}
void launch(int* out) { demo::spread<<<1, 32, 4096>>>(out, 2); }
"""
COLUMNS = """__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 32 + x];
  __syncthreads();
  out[y * 32 + x] = tile[x][y];
}
void launch(const float* in, float* out) { transpose<<<1, dim3(32, 32)>>>(in, out); }
"""
FILES = {"clean.cu": CLEAN, "racy.cu": RACY, "strided.cu": STRIDED}


class InFolder(unittest.TestCase):
    """Gives each test a folder with FILES in it."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for name, text in FILES.items():
            self.write(name, text)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def call(self, *command, status=0, **keywords):
        """Runs another program in the folder, and skips the test if that is not installed."""
        if shutil.which(command[0]) is None:
            self.skipTest(f"{command[0]} is not installed")
        keywords = {"cwd": self.folder, "capture_output": True, "text": True, "timeout": 300} | keywords
        finished = subprocess.run(command, **keywords)
        self.assertEqual(finished.returncode, status, finished.stdout + finished.stderr)
        return finished

    def lint(self, *arguments, status):
        finished = program.run(*program.BUNDLED, *arguments, cwd=self.folder)
        self.assertEqual(finished.returncode, status, finished.stdout + finished.stderr)
        return finished

    def report(self, *arguments, status):
        return json.loads(self.lint("--format", "json", *arguments, status=status).stdout)

    def rules(self, *arguments, status):
        return [finding["rule"] for finding in self.report(*arguments, status=status)["findings"]]

    def git(self, *arguments, folder="."):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]
        return self.call("git", "-C", folder, *settings, *arguments).stdout

    def commit(self, folder="."):
        """Commits everything, in a new repository if need be."""
        self.git("init", "--quiet", folder=folder)
        self.git("add", ".", folder=folder)
        self.git("commit", "--quiet", "-m", "All", folder=folder)

    def assert_has(self, item, **fields):
        self.assertEqual({key: item.get(key) for key in fields}, fields)
