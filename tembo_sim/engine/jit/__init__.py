"""Compiling with numba: kernels, entry points, the compile cache and low-level operations.

Nothing outside this folder may touch numba's or LLVM's internals.
"""
