"""Measures single operations of one warp, one launch for each case.

In a row, `offsets` and `sources` are each lane's place in shared and global memory, and `stride` is a matrix's leading
dimension, all in elements. Both memories start on a 128-byte boundary. `load`, `store` and `atomic` are hardware
counters of wavefronts, and `all` is the counter for shared memory as a whole. `issued` counts atomic instructions.
`by_instruction` and `ideal` are Nsight Compute's per-instruction figures.
"""

import tempfile
from pathlib import Path

from .probe_cases import FAMILIES, FULL_MASK, Operation
from .record import Row, write_record
from .toolkit import CONFLICT_COUNTER, NVCC_FLAGS, WAVEFRONT_COUNTER, environment, profile, run

LOAD = {"load": f"{WAVEFRONT_COUNTER}_op_ld.sum"}
ACCESSES = LOAD | {"store": f"{WAVEFRONT_COUNTER}_op_st.sum", "all": f"{WAVEFRONT_COUNTER}.sum"}
COUNTERS = {
    "atomics": LOAD
    | {"atomic": f"{WAVEFRONT_COUNTER}_op_atom.sum", "issued": "smsp__inst_executed_op_shared_atom.sum"},
    "cp_async": ACCESSES | {"conflicts": f"{CONFLICT_COUNTER}_op_ldgsts.sum"},
    "wmma": ACCESSES,
}

PRELUDE = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;
constexpr int kSharedBytes = 16384;
struct Probe { unsigned mask, stride; unsigned short offsets[32], sources[32]; };
extern __shared__ __align__(128) int pool[];
"""

# Memory is cleared for atomics, so that every addition changes its word and no compare-and-swap succeeds by luck.
KERNEL = """__global__ void {name}(const __grid_constant__ Probe probe, const void* input, void* output) {{
  using T = {element};
  const int lane = threadIdx.x;
  for (int n = lane; n < {cleared} / 4; n += 32) pool[n] = 0;
  __syncwarp();
  T *shared = (T*)pool, *p = shared + probe.offsets[lane], *out = (T*)output + lane;
  const T *source = (const T*)input + probe.sources[lane], v = ((const T*)input)[lane + 4096];
  if (probe.mask >> lane & 1) {{ {code} }}
}}
"""

MAIN = """int main() {{
  void *input, *output;
  cudaMalloc(&input, 1 << 17);
  cudaMalloc(&output, 1 << 17);
  cudaMemset(input, 0x3c, 1 << 17);
{launches}  return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
}}
"""


def launch(operation: Operation, case: Row) -> str:
    lanes = ", ".join("{" + ",".join(map(str, case.get(key, []))) + "}" for key in ("offsets", "sources"))
    probe = f"{{{case.get('mask', FULL_MASK)}u, {case.get('stride', 0)}, {lanes}}}"
    return f"  {operation.name}<<<1, 32, kSharedBytes>>>({probe}, input, output);\n"


def source_of(family: str, operations: list[Operation]) -> str:
    cleared = "kSharedBytes" if family == "atomics" else "0"
    kernels = (KERNEL.format(name=op.name, element=op.element, code=op.code, cleared=cleared) for op in operations)
    launches = "".join(launch(op, case) for op in operations for case in op.cases)
    return PRELUDE + "".join(kernels) + MAIN.format(launches=launches)


def probe(family: str, output: Path) -> None:
    header = environment()
    operations = list(FAMILIES[family]())
    # No counter sees all of an asynchronous copy, so there the slower per-instruction figure is taken too.
    per_instruction = family == "cp_async"
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder) / "probes.cu", Path(folder) / "probes"
        source.write_text(source_of(family, operations))
        run("nvcc", *NVCC_FLAGS, source, "-o", program)
        profiles = profile(program, COUNTERS[family], per_instruction)
    rows = [{"op": operation.name, **case} for operation in operations for case in operation.cases]
    for row, measured in zip(rows, profiles, strict=True):
        row |= measured.counters
        if per_instruction:
            row["by_instruction"] = sum(one.wavefronts for one in measured.instructions)
            row["ideal"] = sum(one.ideal for one in measured.instructions)
    write_record(output, header, "probes", rows)
