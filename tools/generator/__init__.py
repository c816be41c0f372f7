"""Generates CUDA kernels from a seed, measures them on a GPU and compares the analyzer with the measurements."""
