"""Numerical kernels (numba and BLAS) that operate on plain arrays."""
