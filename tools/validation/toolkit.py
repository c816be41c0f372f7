"""Finds the GPU and the CUDA tools, and builds programs with nvcc."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from .process import ValidationError, output_of
from .record import Machine
from .samples import FOLDER


def tool(name: str) -> str:
    home = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    path = shutil.which(name) or shutil.which(name, path=f"{home}/bin")
    if path is None:
        raise ValidationError(f"{name} is neither on PATH nor in {home}/bin; measuring needs the full CUDA toolkit")
    return path


def version_of(name: str) -> str:
    text = output_of([tool(name), "--version"])
    match = re.search(r"(?:Version |, V)([\d.]+)", text)
    return match[1] if match else text.strip()


def describe_machine() -> Machine:
    try:
        gpus = output_of(["nvidia-smi", "--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader"])
    except ValidationError as error:
        raise ValidationError(f"measuring needs an NVIDIA GPU, and none was found ({error})") from error
    kinds = set(gpus.strip().splitlines())
    if len(kinds) != 1:
        raise ValidationError(f"measuring needs GPUs of exactly one kind, and nvidia-smi lists {len(kinds)}")
    gpu, capability, driver = kinds.pop().split(", ")
    if float(capability) < 8:
        raise ValidationError(f"the samples need compute capability 8.0 or later, and the {gpu} has {capability}")
    return Machine(
        gpu=gpu,
        compute_capability=capability,
        driver=driver,
        nvcc=version_of("nvcc"),
        ncu=version_of("ncu"),
        compute_sanitizer=version_of("compute-sanitizer"),
    )


def is_hopper(machine: Machine) -> bool:
    return machine["compute_capability"] == "9.0"


def build(source: Path, flags: Sequence[str], machine: Machine, program: Path) -> None:
    arch = "90a" if is_hopper(machine) else machine["compute_capability"].replace(".", "")
    target = f"-gencode=arch=compute_{arch},code=sm_{arch}"
    output_of([tool("nvcc"), "-O3", "-lineinfo", target, f"-I{FOLDER}", *flags, source, "-o", program])
