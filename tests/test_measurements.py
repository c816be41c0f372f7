"""Holds the analyzer to what was measured on GPUs: the records in data/, and the tool that checks the samples'."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import program

sys.path.insert(0, str(program.ROOT / "tools"))
from generator.probe import PRELUDE
from generator.probe_cases import FAMILIES, FULL_MASK

DATA = program.ROOT / "tests/data"


def wavefronts_of(text, toolkit):
    """The wavefronts of each launch, in the order of the source."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probes.cu")
        source.write_text(text)
        report = program.report_of(*toolkit, "--arch=sm_90", source)
    kernels = sorted(report["kernels"], key=lambda kernel: kernel["launch"]["line"])
    return [kernel["wavefronts"] if kernel["status"] == "analysed" else kernel["status"] for kernel in kernels]


class Patterns(unittest.TestCase):
    """The unit tests have every batch. These also pass through the compiler and the inline PTX."""

    def check(self, op, instruction):
        batches = map(json.loads, (DATA / "patterns.jsonl").read_text().splitlines())
        batch = next(batch for batch in batches if batch["op"] == op)
        table = ",\n".join("{" + ",".join(map(str, pattern["offsets"])) + "}" for pattern in batch["patterns"])
        access = f'asm volatile("{instruction};" : "+r"(x), "+r"(y), "+r"(z), "+r"(w) : "r"(a));'
        steps = "".join(
            f"a = base + offsets[{index}][t]; if ({pattern['mask']}u >> t & 1) {access} __syncthreads();\n"
            for index, pattern in enumerate(batch["patterns"])
        )
        text = f"""static __device__ const unsigned offsets[][32] = {{{table}}};
            __global__ void probe(unsigned* out) {{
              __shared__ __align__(1024) char tile[32768];
              unsigned t = threadIdx.x, base = __cvta_generic_to_shared(tile), a, x = t, y = t, z = t, w = t;
              {steps} out[t] = x ^ y ^ z ^ w;
            }}
            void launch(unsigned* out) {{ probe<<<1, 32>>>(out); }}"""
        self.assertEqual(wavefronts_of(text, program.BUNDLED), [batch["wavefronts"]])

    def test_byte_stores(self):
        self.check("st8", "st.volatile.shared.u8 [%4], %0")

    def test_paired_vector_loads(self):
        self.check("ld128", "ld.volatile.shared.v4.u32 {%0, %1, %2, %3}, [%4]")

    def test_atomic_additions(self):
        self.check("atom.add32", "atom.shared.add.u32 %0, [%4], %1")

    def test_matrix_loads(self):
        self.check("ldmatrix.x2", "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%4]")


def probe_source(operations, rows):
    """The measured programs pass each probe as an argument. Here its arrays are constants, and so are known."""
    table = ",\n".join(
        str([row.get("mask", FULL_MASK), 0, row.get("offsets", []), row.get("sources", [])]) for row in rows
    ).translate(str.maketrans("[]", "{}"))
    kernels = "".join(
        f"""__global__ void {operation.name}(int index, unsigned stride, const void* input, void* output) {{
          using T = {operation.element};
          const struct {{ unsigned mask, stride; const unsigned short *offsets, *sources; }}
              probe{{probes[index].mask, stride, probes[index].offsets, probes[index].sources}};
          const int lane = threadIdx.x;
          T *shared = (T*)pool, *p = shared + probe.offsets[lane], *out = (T*)output + lane;
          const T *source = (const T*)input + probe.sources[lane], v = ((const T*)input)[lane + 4096];
          if (probe.mask >> lane & 1) {{ {operation.code} }}
        }}\n"""
        for operation in operations
    )
    launches = "".join(
        f"{row['op']}<<<1, 32, kSharedBytes>>>({index}, {row.get('stride', 0)}, in, out);\n"
        for index, row in enumerate(rows)
    )
    host = f"void launch(void* in, void* out) {{\n{launches}}}\n"
    return f"{PRELUDE}static __device__ const Probe probes[] = {{{table}}};\n{kernels}{host}"


def probe_misses(family, counters, toolkit, only=""):
    """The recorded probes whose predicted wavefronts differ from the sum of the counters."""
    rows = [row for row in json.loads((DATA / f"probes_{family}.json").read_text())["probes"] if only in row["op"]]
    operations = [operation for operation in FAMILIES[family]() if only in operation.name]
    predictions = wavefronts_of(probe_source(operations, rows), toolkit)
    return [
        row | {"predicted": predicted}
        for row, predicted in zip(rows, predictions, strict=True)
        if predicted != sum(row[counter] for counter in counters)
    ]


class Probes(unittest.TestCase):
    def test_atomics_are_exact_but_for_two_gaps(self):
        def is_known(row):
            # On half2 the counters show one wavefront more than the model, whatever the pattern.
            if row["op"] == "atomic_add_f16x2":
                return row["load"] + row["atomic"] == row["predicted"] + 1
            # The compiler sums the lanes' values first only in a full warp, if the result is used.
            return row["op"] == "atomic_uniform_add_used" and row["mask"] != FULL_MASK

        misses = probe_misses("atomics", ["load", "atomic"], program.BUNDLED)
        self.assertEqual([row for row in misses if not is_known(row)], [])

    def test_half_matrix_accesses_are_exact(self):
        self.assertEqual(probe_misses("wmma", ["load", "store"], program.BUNDLED, only="_f16_"), [])

    def test_asynchronous_copies_are_mostly_exact(self):
        misses = [row["op"] for row in probe_misses("cp_async", ["by_instruction"], program.BUNDLED)]
        self.assertLessEqual(sum("_ca_" in op for op in misses), 30, "of 120")
        self.assertLessEqual(sum("_cg_" in op for op in misses), 12, "of 40")


@unittest.skipUnless(program.has_toolkit(), "needs a CUDA toolkit")
class ProbesWithToolkit(unittest.TestCase):
    def test_all_matrix_accesses_are_exact(self):
        self.assertEqual(probe_misses("wmma", ["load", "store"], program.TOOLKIT), [])


class Validation(unittest.TestCase):
    """Works on a copy of the samples and of the tool."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        for name in ("tools", "cuda_samples"):
            shutil.copytree(program.ROOT / name, self.root / name)
        self.samples = self.root / "cuda_samples"

    def validate(self, *arguments, **environment):
        command = [sys.executable, self.root / "tools/validate", *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)

    def compare(self, *options):
        return self.validate("compare", "tile_16x16", "--program", program.PROGRAM, "--", *program.BUNDLED, *options)

    def append(self, name, text):
        with (self.samples / name).open("a") as file:
            file.write(text)

    def test_unchanged_sample_passes(self):
        finished = self.compare()
        self.assertEqual(finished.returncode, 0, finished.stdout)
        self.assertIn("1 passed", finished.stdout)

    def test_changed_sample_fails(self):
        self.append("tile_16x16.cu", "int added;\n")
        finished = self.compare()
        self.assertEqual(finished.returncode, 1)
        self.assertRegex(finished.stdout, r"tile_16x16\.cu.*changed")

    def test_changed_header_fails(self):
        self.append("sample.cuh", "int added;\n")
        finished = self.compare()
        self.assertEqual(finished.returncode, 1)
        self.assertRegex(finished.stdout, r"sample\.cuh.*changed")

    def test_wrong_prediction_fails(self):
        finished = self.compare("--bank-model=tesla16")
        self.assertEqual(finished.returncode, 1)
        self.assertRegex(finished.stdout, r"predicted \d+, measured \d+")

    def test_measuring_without_a_gpu_fails_and_keeps_the_record(self):
        record = (self.samples / "measured.json").read_bytes()
        # With nothing on PATH there is no nvidia-smi, so a machine that has a GPU does not use it.
        finished = self.validate("measure", PATH=str(self.root))
        self.assertEqual(finished.returncode, 2)
        self.assertIn("needs an NVIDIA GPU", finished.stderr)
        self.assertEqual((self.samples / "measured.json").read_bytes(), record)
