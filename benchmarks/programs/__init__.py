"""Ordinary Numba programs, which `benchmarks.numba_programs` times.

Each module has PROGRAMS: {name: (function, create_arguments, small_size, large_size)}. A run of a program is
`function(*create_arguments(size))`, and leaves its arguments unchanged. The functions have no annotations, as in most
Numba code, so that the build has to trace their types.
"""
