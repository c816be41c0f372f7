"""Prints kernels as CUDA source."""

import re
from collections.abc import Iterator, Sequence

from .elements import STRUCTS
from .program import Array, Barrier, Guard, Kernel, Let, Line, Loop, Statement

BUFFER_BYTES = 1 << 20


def statements(body: list[Statement], index_type: str, indent: str) -> Iterator[str]:
    for statement in body:
        match statement:
            case Line(text):
                yield indent + text
            case Let(name, value):
                yield f"{indent}const {index_type} {name} = {value};"
            case Barrier():
                yield f"{indent}__syncthreads();"
            case Guard(condition, taken, otherwise):
                yield f"{indent}if ({condition}) {{"
                yield from statements(taken, index_type, indent + "  ")
                if otherwise:
                    yield f"{indent}}} else {{"
                    yield from statements(otherwise, index_type, indent + "  ")
                yield indent + "}"
            case Loop(name, start, condition, following, inner, pragma):
                if pragma:
                    yield f"#pragma {pragma}"
                yield f"{indent}for ({index_type} {name} = {start}; {condition}; {name} = {following}) {{"
                yield from statements(inner, index_type, indent + "  ")
                yield indent + "}"


def type_of(array: Array) -> str:
    return "volatile " * array.volatile + array.element.name


def declarations(kernel: Kernel) -> tuple[list[str], int]:
    """The shared declarations, and the launch's dynamic size."""
    lines = []
    for array in kernel.arrays:
        if not array.dynamic:
            shape = f"[{array.length // array.columns}][{array.columns}]" if array.columns else f"[{array.length}]"
            lines.append(f"__shared__ {'__align__(16) ' * array.aligned}{type_of(array)} {array.name}{shape};")
    dynamic = [array for array in kernel.arrays if array.dynamic]
    if not dynamic:
        return lines, 0
    # Extern arrays of one name must agree across the file, so each kernel names its own.
    pool = f"{kernel.name}_pool"
    if len(dynamic) == 1 and not dynamic[0].aligned:
        (array,) = dynamic
        lines += [f"extern __shared__ {array.element.name} {pool}[];", f"{type_of(array)}* {array.name} = {pool};"]
        return lines, array.size
    lines.append(f"extern __shared__ __align__(16) unsigned char {pool}[];")
    offset = 0
    for array in dynamic:
        offset += -offset % (16 if array.aligned else array.element.size & -array.element.size)
        lines.append(f"{type_of(array)}* {array.name} = reinterpret_cast<{array.element.name}*>({pool} + {offset});")
        offset += array.size
    return lines, offset


def definition_and_launch(kernel: Kernel) -> tuple[str, str]:
    body = "\n".join(statements(kernel.body, kernel.index_type, "  "))

    def used(name: str) -> bool:
        return re.search(rf"(?<![\w.]){name}\b", body) is not None

    restrict = " __restrict__" * kernel.restrict
    parameters = {
        f"const {array.element.name}*{restrict} in_{array.name}": f"({array.element.name}*)in"
        for array in kernel.arrays
        if used(f"in_{array.name}")
    }
    parameters[f"float*{restrict} out"] = "out"
    parameters |= {f"int {name}": str(value) for name, value in kernel.arguments.items() if used(name)}
    opening, dynamic_bytes = declarations(kernel)
    opening += [f"const {kernel.index_type} {axis} = threadIdx.{axis};" for axis in "xy" if used(axis)]
    opening += [f"const {kernel.index_type} t = {kernel.rank};", "float acc = 0;"]
    head = f"__global__ void {kernel.name}({', '.join(parameters)}) {{"
    definition = "\n".join([head, *(f"  {line}" for line in opening), body, "  out[t] = acc;", "}"])
    configuration = f"1, dim3{kernel.block}" + (f", {dynamic_bytes}" if dynamic_bytes else "")
    return definition, f"  {kernel.name}<<<{configuration}>>>({', '.join(parameters.values())});"


def source_file(kernels: Sequence[Kernel]) -> str:
    definitions, launches = zip(*map(definition_and_launch, kernels), strict=True)
    main = [
        "int main() {",
        "  void* in;",
        "  float* out;",
        f"  cudaMalloc(&in, {BUFFER_BYTES});",
        f"  cudaMalloc(&out, {BUFFER_BYTES});",
        f"  cudaMemset(in, 1, {BUFFER_BYTES});",
        *launches,
        "  cudaFree(in);",
        "  cudaFree(out);",
        "  return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;",
        "}",
    ]
    structs = "\n".join(element.definition for element in STRUCTS)
    return "\n\n".join(["#include <cuda_runtime.h>", structs, *definitions, "\n".join(main)]) + "\n"
