"""What nvcc makes of each sample has the verdicts and the wavefronts of its source."""

import json
import shutil
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import program

SAMPLES = program.ROOT / "cuda_samples"
OPTIONS = ["--fixes=none", "--no-cache", "-j1", "--arch=sm_90a", "--checks=gmem-uncoalesced"]

# What the host code tells the analysis of the source, besides the block. A number is that of a parameter, and a
# pair has the values for the faulty and the mended version.
LAUNCHES = {
    "atomic_against_plain": {2: 32},
    "bulk_size": {2: (200, 208)},
    "cp_async_ignore_source": {2: 50},
    "cp_async_zero_fill": {2: 50},
    "double_buffering": {2: 6},
    "dynamic_size_in_elements": {2: 2048, "shared-bytes": (2048, 8192)},
    "proxy_fence": {2: 4},
}

# What the PTX gives where that differs. docs/measurements.md has the cause of each.
DIFFERENCES = {
    "barrier_in_branches.faulty": ([], [("analysed", 4, 4)]),
    "large_static_array.faulty": ([], [("analysed", 1024, 1024)]),
    "recursive_sum.mended": ([], [("analysed", 36, 36)]),
    "redundant_barrier.faulty": ([], [("analysed", 1064, 1064)]),
    "redundant_barrier.mended": ([], [("analysed", 64, 64)]),
    "shuffle_orders_nothing.faulty": (["smem-missing-barrier"], [("analysed", 7, 7)]),
    "tensor_box.faulty": ([], [("analysed", 16, 16)]),
    "volatile_flag.faulty": (["smem-missing-barrier"], [("analysed", 44, 44)]),
    "volatile_orders_nothing.faulty": (["smem-missing-barrier", "smem-race"], [("analysed", 17, 17)]),
    "wide_atomic.faulty": (["smem-missing-barrier"], [("analysed", 146, 34)]),
    "wide_atomic.mended": ([], [("analysed", 146, 34)]),
}


def verdict_of(report):
    findings = {finding["rule"] for finding in report["findings"]}
    return sorted(findings), sorted({(k["status"], k["wavefronts"], k["ideal_wavefronts"]) for k in report["kernels"]})


def verdicts(name, version, folder):
    """Of the source and of the PTX."""
    source, ptx = SAMPLES / f"{name}.cu", folder / f"{name}.{version}.ptx"
    flags = ["-std=c++17", *(["-DMENDED"] if version == "mended" else [])]
    subprocess.run(["nvcc", "-ptx", "-lineinfo", "-arch=sm_90a", *flags, source, "-o", ptx], check=True)
    expected = program.report_of(*OPTIONS, *program.TOOLKIT, source, "--", *flags)
    # The others come from headers, and only prepare the GPU.
    (kernel,) = expected["kernels"] = [k for k in expected["kernels"] if Path(k["file"]) == source]
    options = ["--kernel", kernel["name"], "--block", ",".join(map(str, kernel["block"]))]
    for key, value in LAUNCHES.get(name, {}).items():
        value = value[version == "mended"] if isinstance(value, tuple) else value
        options.append(f"--arg={kernel['mangled']}_param_{key}={value}" if isinstance(key, int) else f"--{key}={value}")
    return verdict_of(expected), verdict_of(program.report_of(*OPTIONS, *options, ptx))


class Samples(unittest.TestCase):
    maxDiff = None

    def test_each_agrees_with_its_source(self):
        if shutil.which("nvcc") is None or not program.has_toolkit():
            self.skipTest("it needs nvcc")
        names = json.loads((SAMPLES / "manifest.json").read_text())
        cases = [(name, version) for name in names for version in ("faulty", "mended")]
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
            results = pool.map(lambda case: verdicts(*case, Path(folder)), cases)
            found = {".".join(case): ptx for case, (source, ptx) in zip(cases, results) if source != ptx}
        self.assertEqual(found, DIFFERENCES)
