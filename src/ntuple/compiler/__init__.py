"""Internal: everything that touches Numba's machinery, so that kernels need not."""
