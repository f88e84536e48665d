"""Compiles kernels to WebAssembly. It sets Numba up for that alone, so it runs in a process of its own."""
